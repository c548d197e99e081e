"""`for_each` and named lists give what the same study gives when it is written out."""

import numpy as np
import pytest

from reproof.errors import InputError
from reproof.spec.document import Document
from reproof.study.record import Study
from reproof.tables import build_tables

RNG = np.random.default_rng(8)
OUTCOMES = ["pay", "hours", "visits", "drugs", "sick", "gym"]
DATA = {name: RNG.normal(size=60) for name in (*OUTCOMES, "age", "reg_b", "reg_a", "reg_c d")}
DATA |= {"treat": np.arange(60) % 2, "site": np.arange(60) % 5, "reg": RNG.normal(size=60)}
TRIAL = """\
data: data.csv
labels: {pay: Pay, hours: Hours, short: No controls}
lists:
  outcomes: [pay, hours, visits, drugs, sick, gym]
models:
  itt:
    for_each:
      y: '{outcomes}'
      x: {short: treat, long: treat + age, full: treat + age + C(site)}
    formula: '{y} ~ {x}'
    vcov: hc1
"""


def models(text):
    return Study.from_document(Document.parse(text, "study.yaml")).models


def test_each_combination_is_a_model_with_the_numbers_of_one_written_out(run_study):
    numbers = run_study(TRIAL + "  own: {formula: gym ~ treat + age, vcov: hc1}", DATA).numbers
    fitted = [key.removesuffix("/all/n") for key in numbers if key.endswith("/all/n")]
    assert fitted[:-1] == [f"itt@{y}@{x}" for y in OUTCOMES for x in ("short", "long", "full")]
    for key in (key for key in numbers if key.startswith("own/")):
        assert numbers[key.replace("own", "itt@gym@long")] == numbers[key]


@pytest.mark.parametrize(
    ("formula", "value", "expected"),
    [
        ("y ~ w + {x}", "a + b", "y ~ w + a + b"),
        ("y ~ {x}:w", "a + b", "y ~ (a + b):w"),
        ("y ~ w * {x}", "[a, b]", "y ~ w * (a + b)"),
        ("y ~ I({x}**2)", "a / b", "y ~ I((a / b)**2)"),
        ("y ~ {x}:w", "log(a + b)", "y ~ log(a + b):w"),
        ("y ~ w + {x} + z", "", "y ~ w + z"),
        ("y ~ {x} + z", "''", "y ~ z"),
        ("y ~ pay_{x} + {w}", "2019", "y ~ pay_2019 + {w}"),
        ("y ~ {x}", "'w * {both}'", "y ~ w * (a + `b c`)"),
        ("y ~ w + [{x} ~ z]", "'{both}'", "y ~ w + [a + `b c` ~ z]"),
    ],
)
def test_a_choice_acts_as_one_unit_in_a_formula(formula, value, expected):
    entry = f"{{for_each: {{x: {{it: {value}, other: v}}}}, formula: '{formula}'}}"
    found = models(f"lists: {{both: [a, '`b c`']}}\nmodels: {{m: {entry}}}")
    assert found["m@it"].formula == expected


def test_any_key_may_vary_and_extends_takes_the_whole_family_or_one_copy():
    found = models("""
models:
  m:
    for_each:
      fe: {none: , one: site, two: [site, year]}
    formula: y ~ x
    absorb: {fe}
  clustered: {extends: m, cluster: site}
  single: {extends: m@two, formula: y ~ z}
""")
    assert [model.absorb for model in found.values()] == [
        *[[], ["site"], ["site", "year"]] * 2,
        ["site", "year"],
    ]
    assert list(found)[3:] == ["clustered@none", "clustered@one", "clustered@two", "single"]


def test_a_value_may_be_paired_with_each_choice():
    found = models("""
models:
  m:
    for_each:
      w of y: {pay: months, sick: days}
      y: [pay, sick, gym]
      x: [a, b]
      before of y: {pay: [pay_0, age]}
    formula: '{y} ~ {x} + {before}'
    weights: {w}
""")
    assert len(found) == 6
    assert [(model.formula, model.weights) for model in found.values()][::2] == [
        ("pay ~ a + pay_0 + age", "months"),
        ("sick ~ a", "days"),
        ("gym ~ a", None),
    ]


def test_a_list_gives_a_joint_test_and_a_table_s_variables(run_study):
    study = """
data: data.csv
lists: {regions: [reg_a, '`reg_c d`'], controls: [age, '{regions}']}
models:
  m:
    formula: pay ~ treat + {controls}
    tests: {listed: '{regions}', written: [reg_a = 0, '`reg_c d` = 0']}
tables:
  t: {kind: summary, variables: [pay, '{controls}']}
"""
    numbers = run_study(study, DATA).numbers
    assert numbers["m/all/k"] == 5
    assert numbers["m/all/listed/statistic"] == numbers["m/all/written/statistic"]
    assert numbers["summary/all/reg_c d/mean"] == pytest.approx(DATA["reg_c d"].mean())


def test_a_pattern_matches_the_cleaned_columns_of_each_model_s_own_file(run_study, tmp_path):
    (tmp_path / "other.csv").write_text("pay,reg_z\n1,0\n2,1\n4,3\n")
    study = """
data: data.csv
variables: {reg_a: 2 * reg_a, reg_new: age**2}
lists: {controls: [reg_b, reg_*]}
models:
  m: {formula: 'pay ~ treat * {controls}'}
tables:
  t: {kind: summary, variables: '{controls}'}
"""
    results = run_study(study, DATA)
    assert results.study.tables["t"].variables == ["reg_b", "reg_a", "reg_c d", "reg_new"]
    assert results.numbers["m/all/k"] == 10
    own = "lists: {r: reg_?}\nmodels: {m: {data: other.csv, formula: 'pay ~ {r}'}}"
    assert run_study(f"data: data.csv\n{own}").estimate("m").terms == ["Intercept", "reg_z"]


@pytest.fixture
def tables(run_study):
    return lambda text: build_tables(run_study(f"{TRIAL}tables:\n{text}", DATA))


def test_six_outcomes_by_three_specifications_are_one_table(tables):
    table = tables("  t: {kind: outcomes, columns: itt, term: treat}")["t"]
    assert sum(number.key.endswith("treat/estimate") for number in table.numbers()) == 18


def test_a_family_s_name_selects_columns(tables):
    table = tables("  t: {columns: [itt@pay, itt@*@short], rows: treat}")["t"]
    shown = [n.key.split("/")[0] for n in table.numbers() if n.key.endswith("treat/estimate")]
    assert shown[:3] == ["itt@pay@short", "itt@pay@long", "itt@pay@full"]
    assert shown[3:] == [f"itt@{y}@short" for y in OUTCOMES]
    assert table.header[0].cells[:4] == ["No controls", "long", "full", "No controls"]
    assert [(s.text, s.span) for s in table.spanners[0][:2]] == [("Pay", 4), ("Hours", 1)]


def test_a_panel_or_a_whole_table_may_be_repeated(tables):
    found = tables("""\
  panels:
    columns: itt@pay
    panels:
      - {for_each: {y: [pay, hours]}, model: 'itt@{y}', rows: treat}
  each: {for_each: {y: [pay, gym]}, columns: 'itt@{y}', title: 'Effects on {y}, \\(b_{y}\\)'}
""")
    assert [panel.title for panel in found["panels"].panels] == ["Pay", "Hours"]
    assert found["panels"].panels[1].rows[0].cells[2].key == "itt@hours@full/all/treat/estimate"
    assert list(found)[1:] == ["each-pay", "each-gym"]
    assert found["each-pay"].title == r"Effects on Pay, \(b_{y}\)"


def model(keys):
    return f"  m:\n    {keys}"


@pytest.mark.parametrize(
    ("more", "line", "message"),
    [
        (model("for_each: {y: [pay, pya]}\n    formula: '{y} ~ age'"), 14, "did you mean 'pay'"),
        (model("for_each: {v: [hc1, hc9]}\n    formula: pay ~ 1\n    vcov: {v}"), 15, "'hc9'"),
        (model("for_each: {y: [pay, gym]}\n    formula: pay ~ age"), 13, "nothing here uses {y}"),
        (model("for_each: {y: [pay, pay]}"), 13, "none twice"),
        (model("for_each: {y: [pay], w of y: {pya: age}}"), 13, "did you mean 'pay'"),
        (model("for_each: {y: [pay], w of z: {pay: age}}"), 13, "unknown `for_each` variable 'z'"),
        (model("for_each: {y: [pay], w of y: [age]}"), 13, "values for choices of y"),
        (model("for_each: {y: pay, w of y: {pay: age}}\n    formula: '{y} ~ 1'"), 13, "uses {w}"),
        (model("for_each: {y: []}"), 13, "at least one choice"),
        (model("for_each: [pay, gym]"), 13, "as in {y: [wage, hours]}"),
        (model("foreach: {y: [pay]}"), 13, "did you mean 'for_each'"),
        (model("for_each: {y: [I(pay / 2)]}"), 13, "name the choices"),
        (model("for_each: {y: reg_*}"), 13, "cannot run over the pattern"),
        (model("for_each: {y: '{outcome}'}"), 13, "did you mean 'outcomes'"),
        (model("for_each: {x: {a: , b: age}}\n    formula: pay ~ treat * {x}"), 14, "is empty"),
        (model("formula: age ~ C({outcomes})"), 13, "put it on each item"),
        (model("formula: age ~ {outcomes}\n    tests: {t: '{outcomes} = 0'}"), 14, "stand alone"),
        (
            model("for_each: {" + ", ".join(f"{v}: '{{outcomes}}'" for v in "abcde") + "}"),
            13,
            "limit",
        ),
        ("  itt@pay@long: {formula: pay ~ 1}", 7, "that name is taken"),
        ("tables:\n  t: {columns: itt@pay@lnog}", 13, "did you mean 'long'"),
    ],
)
def test_a_mistake_is_told_at_its_line(run_study, more, line, message):
    with pytest.raises(InputError) as caught:
        run_study(TRIAL + more, DATA)
    assert f"line {line} " in str(caught.value)
    assert message in str(caught.value)


def test_a_pattern_that_matches_nothing_is_refused(run_study):
    with pytest.raises(InputError, match=r"no column matches the pattern 'rge_\*'"):
        run_study("data: data.csv\nlists: {r: rge_*}\nmodels: {m: {formula: 'pay ~ {r}'}}", DATA)
