"""Tables with a row for each outcome, against least squares in closed form."""

import numpy as np
import pytest
from scipy import stats

from reproof.errors import InputError
from reproof.tables import build_tables

RNG = np.random.default_rng(11)
TREAT, (AGE, U, V) = np.arange(80) % 2, RNG.normal(size=(3, 80))
DATA = {"treat": TREAT, "age": AGE, "pay": 2 * TREAT + U, "days": V, "i": np.arange(80)}
STUDY = """
data: data.csv
variables: {score: 'where(i < 50, age)'}
samples: {young: age < 0, old: age >= 0}
labels: {pay: Pay, days: Sick days, treat: Treated}
models:
  pay_short: {formula: pay ~ treat, samples: [all, young, old]}
  days_short: {formula: days ~ treat, samples: [all, young, old]}
  pay_long: {formula: pay ~ treat + score, vcov: hc1}
"""


@pytest.fixture
def table(table):
    return lambda keys, models="": table(f"{{kind: outcomes, term: treat, {keys}}}", models)


def cells(table):
    return [[row.label.strip(), *map(str, row.cells)] for row in table.rows]


def test_each_row_has_a_mean_an_estimate_with_stars_and_a_count(table):
    found = table("columns: '{row}_short/all', digits: 3")
    assert found.header[0].cells == ["Mean", "Treated", r"\(N\)"]
    expected = []
    for name, label in (("pay", "Pay"), ("days", "Sick days")):
        fit = stats.linregress(TREAT, DATA[name])
        stars = "*" * sum(fit.pvalue < level for level in (0.1, 0.05, 0.01))
        expected += [
            [label, f"{DATA[name].mean():.3f}", f"{fit.slope:.3f}{stars}", "80"],
            ["", "", f"({fit.stderr:.3f})", ""],
        ]
    assert cells(found) == [[text.replace("-", "−") for text in row] for row in expected]
    assert expected[0][2].endswith("***")


def test_a_count_that_differs_between_columns_stands_beneath_each(table):
    columns = "[{model: '{row}_short', sample: all, label: A}, {model: '{row}_long', label: B}]"
    found = table(f"columns: {columns}, statistics: n, below: none")
    assert found.header[0].cells == ["A", "B"]
    assert [row[1:] for row in cells(found) if row[0] == r"\(N\)"] == [["80", "50"], ["80", ""]]
    assert "classical in A; heteroskedasticity-robust (HC1) in B." in " ".join(found.notes)


def test_each_sample_has_its_own_mean_and_count(table):
    found = table("columns: '{row}_short', rows: {pay: Wage}")
    assert [(s.text, s.span) for s in found.spanners[0]] == [("All", 3), ("young", 3), ("old", 3)]
    young, row = AGE < 0, found.rows[0]
    assert row.label == "Wage"
    assert [row.cells[j].value for j in (3, 5)] == pytest.approx(
        [DATA["pay"][young].mean(), young.sum()]
    )


def test_panels_key_columns_and_several_numbers_beneath(table):
    found = table(
        "columns: [{key: '{row}_{panel}/old/mean_y', label: Old}, '{row}_{panel}/all'], "
        "panels: [{title: A, name: short, rows: [days]}], statistics: [], below: [ci, t, p, n]"
    )
    assert [number.key for number in found.numbers()] == [
        "days_short/old/mean_y",
        *(f"days_short/all/treat/{name}" for name in ("estimate", "ci_low", "ci_high", "t", "p")),
        "days_short/all/n",
    ]
    assert r"statistics in parentheses. \(p\)-values in brackets." in " ".join(found.notes)


def test_stars_and_intervals_may_come_from_another_term(table):
    found = table("rows: pay_long, inference_from: score, below: ci, statistics: []")
    estimate, low, _ = found.numbers()
    assert (estimate.key, estimate.stars) == ("pay_long/all/treat/estimate", "")
    assert low.key == "pay_long/all/score/ci_low"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("columns: '{row}_short', rows: [pay, dyas]", "did you mean 'days_short'"),
        ("columns: ['{row}_short', '{row}_lnog']", "unknown fit 'pay_lnog'"),
        ("columns: pay_short", "needs `for_each`"),
        ("columns: {model: '{row}_short', term: traet}", "unknown key .*traet"),
        ("rows: pay_long, statistics: r3", "unknown key .*r3"),
        ("rows: pay_long, below: boot_se", "unknown key .*boot_se"),
        ("rows: pay_long, below: [se, t, p]", "at most"),
        ("columns: ['{row}_long', {key: 'mean_{row}'}]", "unknown key 'mean_pay'"),
        ("columns: {key: x}", "kind: numbers"),
    ],
)
def test_faults_name_their_line(table, options, cause):
    with pytest.raises(InputError, match=r"study.yaml, line \d+ \(tables.t.*" + cause):
        table(options)


FAMILY = """  itt:
    for_each: {y: [pay, days], x: {short: treat, long: treat + age}}
    formula: '{y} ~ {x}'
"""


def test_a_model_with_for_each_gives_the_rows_and_the_columns(table):
    found = table("columns: itt", FAMILY)
    assert found.header[0].cells == ["Mean", "short", "long", r"\(N\)"]
    assert [row.label for row in found.rows] == ["Pay", "", "Sick days", ""]
    design = np.column_stack([np.ones(80), TREAT, AGE])
    assert found.rows[2].cells[2].value == pytest.approx(np.linalg.lstsq(design, V)[0][1])


def test_a_family_whose_first_variable_is_not_the_outcome_is_refused(table):
    swapped = FAMILY.replace(
        "y: [pay, days], x: {short: treat, long: treat + age}", "x: [treat], y: [pay, days]"
    )
    with pytest.raises(InputError, match=r"as in 'itt@treat@\{row\}'"):
        table("columns: itt", swapped)


@pytest.mark.parametrize(
    ("column", "mean"), [("center(pay) + 1e-9", "0.000"), ("(center(pay) + 4) / 1e5", "0.000040")]
)
@pytest.mark.parametrize("keys", ["kind: outcomes, term: treat, rows: m", "statistics: mean_y"])
def test_only_a_centred_outcome_s_mean_shows_as_zero(run_study, column, mean, keys):
    study = f"data: data.csv\nvariables: {{y: {column}}}\nmodels: {{m: {{formula: y ~ treat}}}}\n"
    table = build_tables(run_study(f"{study}tables: {{t: {{{keys}}}}}", DATA))["t"]
    assert any(mean in row for row in cells(table))
