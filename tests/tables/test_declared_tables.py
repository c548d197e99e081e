"""Tables declared in YAML, judged by their cells."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest

from reproof.errors import InputError
from reproof.tables import build_tables, write_tables
from reproof.tables.cells import automatic_format

RNG = np.random.default_rng(7)
X, Z, NOISE = RNG.normal(size=(3, 60))
GROUP = np.arange(60) % 3
DATA = {"y": 1 + 2 * X + 0.5 * NOISE, "x": X, "z": Z, "g": GROUP, "w": X + RNG.normal(size=60)}
STUDY = """
data: data.csv
samples: {low: g == 0, high: g > 0}
labels: {y: Wage ($), x: Schooling (years), g: Region, g=2: South, low: Low, high: High}
models:
  short:
    formula: y ~ x
    samples: [all, low, high]
    derived: {double: 2 * x}
    tests: {two: x = 2}
  long: {formula: y ~ x + z + C(g), vcov: hc1}
  flipped: {formula: y ~ z, samples: [low, high]}
"""


def labels(table):
    return [row.label for row in table.rows if row.label]


def lines(table, label):
    """A row's cells as text, and those of the row beneath."""
    index = [row.label for row in table.rows].index(label)
    return [[str(cell) for cell in row.cells] for row in table.rows[index : index + 2]]


def test_a_study_without_tables_gets_one_of_all_its_fits(run_study):
    results = run_study(STUDY, DATA)
    (table,) = build_tables(results).values()
    assert table.width == 6
    assert labels(table) == [
        *("Constant", "Schooling (years)", "z", "Region: 1", "Region: South", "double"),
        *("Test: Schooling = 2", "Observations", r"\(R^2\)"),
    ]
    assert all(number.value == results.numbers[number.key] for number in table.numbers())


def test_cells_hold_the_estimate_its_stars_and_its_error(table):
    (slope, _), covariance = np.polyfit(X, DATA["y"], 1, cov=True)
    found = table("{columns: short/all, digits: 4}")
    assert lines(found, "Schooling (years)") == [
        [f"{slope:.4f}***"],
        [f"({covariance[0, 0] ** 0.5:.4f})"],
    ]
    assert lines(found, "Observations")[0] == ["60"]


@pytest.mark.parametrize(
    ("below", "keys"), [("t", ["t"]), ("p", ["p"]), ("ci", ["ci_low", "ci_high"]), ("none", [])]
)
def test_what_stands_beneath_is_chosen(table, below, keys):
    found = table(f"{{columns: short/all, rows: x, statistics: [], below: {below}}}")
    assert [n.key for n in found.numbers()] == [f"short/all/x/{k}" for k in ["estimate", *keys]]


def test_stars_follow_the_levels_given_and_can_be_off(table):
    one, off = (table(f"{{columns: short/all, rows: x, stars: {s}}}") for s in ("0.05", "false"))
    assert next(one.numbers()).stars == "*" and one.notes[-1].split() == [
        "*",
        r"\(p",
        "<",
        r"0.05\).",
    ]
    assert next(off.numbers()).stars == "" and "*" not in "".join(off.notes)


def test_notes_state_each_columns_covariance_and_what_is_hidden(table):
    found = table("{columns: [short/all, long], rows: x}")
    notes = " ".join(found.notes)
    assert "classical in (1); heteroskedasticity-robust (HC1) in (2)" in notes
    assert "Not shown: z; Region: 1; Region: South." in notes


@pytest.mark.parametrize(
    ("condition", "told"),
    [
        ("x > 0", "Schooling > 0"),
        ("g == 2", "Region = South"),
        ("x > -1 and g != 2 and z < 2", "Schooling > −1 and Region ≠ South and z < 2"),
        ("x > 0 and (g == 0 or g == 2)", "Schooling > 0 and (Region = 0 or Region = South)"),
    ],
)
def test_a_sample_without_a_label_is_told_by_its_condition(run_study, condition, told):
    text = STUDY.replace("samples: {low:", f"samples: {{part: {condition}, low:")
    text += """  partial: {formula: y ~ x, samples: part}
tables:
  fit: {columns: partial}
  summary: {kind: summary, variables: y, samples: part}
  labelled: {columns: short/low}
"""
    tables = build_tables(run_study(text, DATA))
    assert f"Sample: {told}." in tables["fit"].notes
    assert f"Sample: {told}." in tables["summary"].notes
    assert "Sample: Low." in tables["labelled"].notes


@pytest.mark.parametrize("key", ["spanner", "label"])
@pytest.mark.parametrize("other", ["", ", {{model: m, {key}: z}}"])
def test_a_heading_that_names_the_outcome_is_not_repeated(table, key, other):
    columns = f"{{model: long, {key}: Wage ($)}}{other.format(key=key)}"
    built = table(f"{{columns: [{columns}]}}", "  m: {formula: z ~ x}")
    headings = [spanner.text for row in built.spanners for spanner in row]
    headings += [cell for row in built.header for cell in row.cells]
    assert sum("Wage" in heading for heading in headings) == 1


def test_rows_without_labels_say_what_they_are(table):
    model = (
        "  m: {formula: y ~ x + z, predictions: {a: {x: 12}}, effects_at: {b: {of: z, at: {x: 1}}}}"
    )
    found = table("{columns: m, rows: [z, terms, a, b], statistics: []}", model)
    assert labels(found) == [
        *("z", "Schooling (years)", "Constant"),
        *("Prediction at schooling = 12", "z, effect at schooling = 1"),
    ]


def test_absorbed_and_omitted_factors_are_fixed_effects(table):
    within = "  within: {formula: y ~ x, absorb: g, cluster: g}"
    found = table("{columns: [short/all, long, within], omit: C(g)}", within)
    assert lines(found, "Region fixed effects")[0] == ["No", "Yes", "Yes"]
    assert lines(found, "Clusters")[0] == ["", "", "3"]
    assert "Region: South" not in labels(found)
    assert "clustered by region in (3)" in " ".join(found.notes)


def test_a_panel_reads_another_model_on_the_same_samples(table):
    found = table("""
    columns: short
    samples: [low, high]
    rows: [n, x]
    panels: [{title: Other, model: flipped, rows: [z, {name: two/p, model: short}]}]""")
    assert found.header[0].cells == ["Low", "High"]
    assert [panel.title for panel in found.panels] == ["", "Other"]
    assert [row.cells[1].key for row in found.rows] == [
        *("short/high/n", "short/high/x/estimate", "short/high/x/se"),
        *("flipped/high/z/estimate", "flipped/high/z/se", "short/high/two/p"),
    ]


def test_first_stages_and_quantiles_are_columns(table):
    models = """  iv: {formula: "y ~ [x ~ w]"}
  q: {formula: y ~ x, estimator: quantile, tau: [0.25, 0.75]}"""
    found = table("{columns: [iv, 'iv:first_stage', q]}", models)
    assert found.header[0].cells == ["iv", "First stage", "τ = 0.25", "τ = 0.75"]
    outcomes = [(spanner.text, spanner.span) for spanner in found.spanners[0]]
    assert outcomes == [("Wage ($)", 1), ("Schooling (years)", 1), ("Wage ($)", 2)]


def test_notes_name_each_tests_own_statistic(table):
    found = table(
        "{columns: iv, statistics: [overid, endogeneity]}", "  iv: {formula: 'y ~ [x ~ w + z]'}"
    )
    assert r"overidentification test shows \(\chi^2\). Other tests show \(F\)." in " ".join(
        found.notes
    )


def test_a_regressor_called_n_is_not_the_count_of_observations(run_study):
    study = "data: data.csv\nlabels: {n: Growth}\nmodels: {m: {formula: y ~ n}}"
    (table,) = build_tables(run_study(study, {"y": DATA["y"], "n": X})).values()
    keys = {row.label: row.cells[0].key for row in table.rows}
    assert (keys["Growth"], keys["Observations"]) == ("m/all/n/estimate", "m/all/n")


def test_default_digits_never_show_a_number_as_zero():
    from reproof.typeset.formats import format_number

    rng = np.random.default_rng(1)
    for error, ratio in zip(
        10 ** rng.uniform(-12, 9, 2000), 10 ** rng.uniform(-6, 6, 2000), strict=True
    ):
        spec = automatic_format(error * ratio, error)
        assert all(re.search("[1-9]", format_number(v, spec)) for v in (error * ratio, error))


@pytest.mark.parametrize(
    ("term", "label"),
    [
        ("I(x ** 2)", "Schooling squared"),
        ("log(y)", "Wage (log)"),
        ("lag(log(y), 2)", "Wage (log), lag 2"),
        ("diff(x)", "Schooling, change"),
        ("diff(x, 6)", "Schooling, 6-period change"),
        ("C(g, levels=[1, 2, 0])[T.2]", "Region: South"),
        ("I(g in [1, 2])", "Region in (1, 2)"),
        ("poly(x, 2)[1]", "Schooling, polynomial of degree 1"),
        ("works[yes]", "works: yes"),
        ("x:C(g)[T.2]", "Schooling × Region: South"),
        ("C(g, base=1)[T.0]", "Region: 0"),
        ("I(x > 12)", "Schooling > 12"),
        ("I((x - 3) ** 2)", "(Schooling − 3) squared"),
        ("ape:x", "Schooling, average effect"),
        ("Q1: income", "Q1: income"),
        ("x:Q1: income", "Schooling × Q1: income"),
        ("no such % thing", "no such % thing"),
    ],
)
def test_terms_are_labelled_from_their_columns(run_study, term, label):
    from reproof.exhibits.labels import term_label

    models = """
  levels: {formula: "y ~ C(g, levels=[1, 2, 0]) + poly(x, 2)"}
  base: {formula: "y ~ C(g, base=1) + x:`Q1: income`"}
  slopes: {formula: "works ~ x * C(g)", estimator: logit}
"""
    data = DATA | {"Q1: income": Z, "works": np.where(NOISE > 0, "yes", "no")}
    assert term_label(run_study(STUDY + models, data), term) == label


def test_summary_by_group(table):
    found = table("{kind: summary, variables: x, by: g, statistics: [n, mean], digits: 3}")
    assert [spanner.text for spanner in found.spanners[0]] == ["Region: 0", "Region: 1", "South"]
    expected = [value for level in range(3) for value in (20, X[level == GROUP].mean())]
    assert [number.value for number in found.numbers()] == pytest.approx(expected)


def test_correlations_are_a_lower_triangle(table):
    found = table("{kind: correlation, variables: [x, w]}")
    expected = f"{np.corrcoef(X, DATA['w'])[0, 1]:.2f}"
    assert [[str(c) for c in row.cells] for row in found.rows] == [["1.00", ""], [expected, "1.00"]]


def test_a_grid_fills_its_templates(table):
    found = table("""
    kind: numbers
    key: "short/{column}/{row}/estimate"
    below: "short/{column}/{row}/se"
    rows: {x: Slope, r2: {key: "short/{column}/r2", format: percent}}
    columns: [low, high]""")
    assert found.header[0].cells == ["Low", "High"]
    keys = [row.cells[1].key for row in found.rows]
    assert keys == ["short/high/x/estimate", "short/high/x/se", "short/high/r2"]
    assert re.fullmatch(r"\d\d%", str(found.rows[2].cells[0]))


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        ("{columns: short, rows: [doubel]}", "unknown row 'doubel'; did you mean 'double'"),
        ("{columns: short, rows: [{text: [a]}]}", "one entry for each of the 3 columns"),
        ("{columns: short, panels: [{model: flipped}]}", "not on 'all'"),
        ("{columns: short, omit: zz}", "unknown coefficient 'zz'"),
        ("{columns: short, below: boot_se}", "bootstrap"),
        ("{columns: 'short:first_stage'}", "unknown fit"),
        ("{kind: numbers, key: 'short/all/{row}', rows: [r2, sigm]}", "mean 'short/all/sigma'"),
        ("{kind: numbers, key: '{rwo}', rows: [r2]}", "unknown placeholder 'rwo'"),
        ("{columns: short, rows: [{name: x, format: per cent}]}", "unknown number format"),
    ],
)
def test_faults_name_their_line(table, declaration, cause):
    with pytest.raises(InputError, match=r"study.yaml, line 15 \(tables.t.*" + cause):
        table(declaration)


@pytest.fixture
def stargazer(run_study, tmp_path):
    """The numbers, and the lines of LaTeX without their braces and dollars."""

    def write(options):
        declaration = f"{{columns: [short/all, long], style: stargazer, {options}}}"
        results = run_study(f"{STUDY}tables:\n  t: {declaration}", DATA)
        write_tables(results, tmp_path / "tables")
        latex = (tmp_path / "tables/t.tex").read_text()
        lines = re.sub(r"(?<!\\)[{}$^]", "", latex).splitlines()
        return results.numbers, [line.partition("\\\\")[0].strip() for line in lines]

    return write


def test_stargazer_prints_our_numbers_and_keeps_text_as_text(stargazer, tmp_path):
    numbers, lines = stargazer("rows: [n, {name: x, label: 'In % & $'}, {name: z, digits: 0}, two]")
    slopes, errors = (
        [f"{numbers[f'{model}/all/x/{name}']:.3f}" for model in ("short", "long")]
        for name in ("estimate", "se")
    )
    start = lines.index("Observations & 60 & 60")
    assert lines[start + 1 : start + 4] == [
        r"In \% \& \$ & {}*** & {}***".format(*slopes),
        "& ({}) & ({})".format(*errors),
        "z & & 0",
    ]
    assert lines[start + 5] == f"Test: Schooling = 2 & {numbers['short/all/two/statistic']:.3f} &"
    (entry,) = json.loads((tmp_path / "tables/index.json").read_text())
    assert (entry["name"], entry["data"]) == ("t", ["data.csv"])


@pytest.mark.parametrize("below", ["se", "ci", "t", "none"])
@pytest.mark.parametrize("levels", ["false", "0.05", "[0.5, 0.9]", "true"])
def test_stargazer_gives_the_stars_of_the_other_formats(stargazer, table, below, levels):
    options = f"stars: {levels}, below: {below}"
    _, lines = stargazer(options)
    body = "".join(lines[lines.index(r"\hline") : lines.index(r"\endtabular%")])
    expected = table(f"{{columns: [short/all, long], {options}}}").numbers()
    assert re.findall(r"\d([*]+)", body) == [number.stars for number in expected if number.stars]


def test_tables_and_the_plotting_toolkit_import_no_heavy_library():
    code = "import sys, reproof.tables, reproof.plot; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"pandas", "matplotlib", "stargazer", "scipy"} & set(loaded.stdout.split())
