import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reproof

STUDY = {
    "samples": {2019: "year == 2019"},
    "labels": {"x": "<b>x</b> & co"},
    "models": {"ols": {"formula": "y ~ x", "samples": ("all", 2019), "cluster": None}},
    "tables": {"main": {"stars": False, "digits": np.int64(2)}},
}


@pytest.fixture
def frame():
    x, noise = np.random.default_rng(0).normal(size=(2, 40))
    return pd.DataFrame({"x": x, "y": 1 + 2 * x + noise, "year": [2018, 2019] * 20})


@pytest.fixture
def project(tmp_path):
    return reproof.init(tmp_path / "my paper", blank=True)


def test_importing_the_package_imports_nothing_else():
    code = "import sys, reproof; print([m for m in sys.modules if m.startswith('reproof.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_dict_on_a_data_frame_gives_what_its_files_would(frame, tmp_path):
    untouched = frame.copy()
    in_memory = reproof.run(STUDY, frame, project=tmp_path)
    slope = np.polyfit(frame.x[1::2], frame.y[1::2], 1)[0]
    assert in_memory.numbers["ols/2019/x/estimate"] == pytest.approx(slope)
    assert len(in_memory.data("2019")) == len(in_memory.fit("ols", "2019").residuals) == 20
    pd.testing.assert_frame_equal(frame, untouched)
    assert not list(tmp_path.iterdir())
    frame.to_csv(tmp_path / "data.csv", index=False)
    from_file = reproof.run(STUDY | {"data": Path("data.csv")}, project=tmp_path)
    assert from_file.numbers.to_csv() == in_memory.numbers.to_csv()


def test_coefficients_are_a_data_frame_by_term(frame, tmp_path):
    found = reproof.run(STUDY, frame, project=tmp_path).coefficients("ols", "2019")
    fitted, covariance = np.polyfit(frame.x[1::2], frame.y[1::2], 1, cov=True)
    assert list(found) == ["estimate", "se", "t", "p", "ci_low", "ci_high"]
    assert list(found.estimate[["x", "Intercept"]]) == pytest.approx(fitted)
    assert list(found.se[["x", "Intercept"]]) == pytest.approx(np.sqrt(np.diag(covariance)))


def test_a_table_shows_as_html_text_and_latex(frame, tmp_path):
    replication = reproof.run(STUDY, frame, project=tmp_path)
    table = replication.tables["main"]
    slope = f"{replication.numbers['ols/all/x/estimate']:.2f}"
    assert "&lt;b&gt;x&lt;/b&gt; &amp; co" in table._repr_html_()
    assert table.html in replication._repr_html_()
    assert all(slope in form for form in (table.html, table.latex, str(table)))
    with pytest.raises(reproof.InputError, match="did you mean 'main'"):
        replication.tables["mian"]


def test_a_project_s_study_has_checks_claims_and_figures(project, tmp_path):
    replication = reproof.run("example", project=project)
    assert list(replication.checks.verdict) == ["exact"] * 13
    assert replication.checks.set_index("key").computed["simple/all/n"] == 526
    assert list(replication.claims.values()) == [True]
    assert replication.failures == []
    figure = replication.figures["wages"]
    assert "image/svg+xml" in figure._repr_html_()
    figure.save(tmp_path / "wages.pdf")
    assert (tmp_path / "wages.pdf").read_bytes().startswith(b"%PDF")


def test_a_data_frame_takes_the_place_of_a_study_s_file(project):
    fewer = pd.read_csv(project / "data/raw/wage.csv").head(100)
    replication = reproof.run("config/studies/example.yaml", fewer, project=project)
    assert "simple/all/n is 100, printed as 526" in "\n".join(replication.failures)


def test_add_then_run(project, frame, tmp_path):
    frame.to_parquet(tmp_path / "mine.parquet")
    added = reproof.add(tmp_path / "mine.parquet", project=project)
    assert (added.rows, added.columns) == (40, 3)
    numbers = reproof.run(added.study, project=project).numbers
    assert numbers["summary/all/y/mean"] == pytest.approx(frame.y.mean())


def test_a_mistake_in_a_dict_is_told_with_its_keys(frame):
    with pytest.raises(reproof.InputError, match=r"models\.m\.clustre: .*did you mean 'cluster'"):
        reproof.run({"models": {"m": {"formula": "y ~ x", "clustre": "year"}}}, frame)
    with pytest.raises(reproof.InputError, match="must be a pandas DataFrame"):
        reproof.run(STUDY, "data.csv")
