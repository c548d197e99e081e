"""Preparing scripts, run in memory as `numbers`, `show` and the Python API run them."""

import logging

import pandas as pd
import pytest

import reproof

STUDY = {"data": "data/derived/out.parquet", "values": {"total": "sum(x)", "rows": "count(x)"}}
PASS_ON = 'INPUTS = {"a": "data/raw/a.csv"}\n\n\ndef prepare(a):\n    return a\n'


@pytest.fixture
def run(tmp_path):
    def run(script, files=None, **study):
        texts = {"workflow/prepare/out.py": script, "data/raw/a.csv": "g,x\nu,1\nu,2\nv,4\n"}
        for name, text in (texts | (files or {})).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return reproof.run(STUDY | study, project=tmp_path)

    return run


def test_scripts_are_chained_and_nothing_is_written(run, tmp_path, caplog):
    first = PASS_ON.replace("return a", 'return a.groupby("g").sum()')
    second = PASS_ON.replace("raw/a.csv", "derived/first.parquet").replace("n a", "n a[a.x > 3]")
    with caplog.at_level(logging.INFO, "reproof"):
        found = run(second, {"workflow/prepare/first.py": first})
    assert found.data().to_dict("list") == {"g": ["v"], "x": [4]}
    assert "in: data/raw/a.csv, 3 rows and 2 columns" in caplog.messages
    assert "out: 1 row and 2 columns" in caplog.messages
    assert {path.name for path in tmp_path.rglob("*.*")} == {"out.py", "first.py", "a.csv"}


def test_a_pattern_gives_a_dict_by_stem_without_the_descriptions(run):
    script = """\
import pandas as pd

INPUTS = {"waves": {"path": "data/raw/wave_*", "missing": -9}}


def prepare(waves):
    return pd.concat(waves, names=["wave", None])
"""
    files = {
        "data/raw/wave_2.csv": "x\n5\n-9\n",
        "data/raw/wave_1.csv": "x\n1\n",
        "data/raw/wave_1.yaml": "columns: {x: {label: Hours}}\n",
    }
    found = run(script, files)
    assert list(found.data()["wave"]) == ["wave_1", "wave_2", "wave_2"]
    assert found.numbers["total"] == 6
    assert found.results.label("x") == "Hours"


def test_inputs_have_the_types_that_pandas_would_give(run):
    script = PASS_ON.replace("return a", 'return a.assign(id=a.g + "-" + a.x.astype(str))')
    assert list(run(script).data()["id"]) == ["u-1", "u-2", "v-4"]


def test_a_column_with_stray_text_is_handed_over_and_not_lost(run):
    script = PASS_ON.replace(
        "return a", 'return a.assign(x=a.x.str.removesuffix(" kg").astype(int))'
    )
    found = run(script, {"data/raw/a.csv": "g,x\nu,1\nu,2\nv,3\nv,4 kg\n"})
    assert found.numbers["total"] == 10


@pytest.mark.parametrize(("change", "south"), [("a", "South"), ("a.assign(r=a.r - 1)", "r=2")])
def test_value_labels_survive_unless_the_column_is_recoded(run, tmp_path, change, south):
    (tmp_path / "data/raw").mkdir(parents=True)
    table = pd.DataFrame({"r": [1, 2], "x": [1.5, 2.5]})
    table.to_stata(tmp_path / "data/raw/a.dta", value_labels={"r": {1: "North", 2: "South"}})
    script = PASS_ON.replace("a.csv", "a.dta").replace("return a", f"return {change}")
    assert run(script).results.label("r=2") == south


def test_an_edited_helper_module_is_imported_afresh(run):
    script = "from units import SCALE\n" + PASS_ON.replace("n a", "n a.assign(x=a.x * SCALE)")
    for scale in (2, 3):
        found = run(script, {"workflow/prepare/units.py": f"SCALE = {scale}\n"})
        assert found.numbers["total"] == 7 * scale


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"data/raw/a.csv"', '"data/raw/" + "a.csv"', "line 1: write INPUTS out as a plain dict"),
        ("INPUTS", "FILES", "must list the files that it reads"),
        ("def prepare(a)", "def main(a)", "needs `def prepare(a)`"),
        ("def prepare(a)", "def prepare(b)", "prepare() has no such argument"),
        ('"data/raw/a.csv"', '{"path": "data/raw/a.csv", "shet": "A"}', "did you mean 'sheet'"),
        ("a.csv", "survey_*.csv", "no file matches data/raw/survey_*.csv"),
        ("raw/a.csv", "derived/out.parquet", "made from each other"),
        ("raw/a.csv", "derived/gone.parquet", "there is no workflow/prepare/gone.py"),
        ("return a", "return a['y']", "out.py, line 5 (prepare): KeyError: 'y'"),
        ("return a", "a.dropna()", "must return a pandas DataFrame, not NoneType"),
        ("return a", "return a[a.x > 9]", "has no rows"),
        ("return a", "return a.assign(x=[1, 'two', 3])", "the column 'x' mixes types"),
        ("return a", "return a.groupby('g').agg(['min', 'max'])", "several levels of column names"),
    ],
)
def test_a_mistake_is_refused_by_its_cause(run, old, new, cause):
    with pytest.raises(reproof.InputError) as refusal:
        run(PASS_ON.replace(old, new))
    assert cause in str(refusal.value)
