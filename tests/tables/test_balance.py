"""Balance tables, against R's lm and sandwich."""

import pytest

from reproof.errors import InputError
from reproof.tables import build_tables
from reproof.typeset.text import to_plain

STUDY = """
variables: {female: 1 - male, north: stratum < 3}
labels: {treated=0: Control, treated=1: Treatment, age: Age, village: Village}
tables:
"""
USUAL = "kind: balance, variables: [age, income, male]"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("plain", f"{USUAL}, by: treated"),
        # A full set of categories, and what defines the strata, add nothing to the joint test.
        ("plain", "kind: balance, variables: [female, age, income, male], by: treated"),
        (
            "strata",
            "kind: balance, variables: [north, age, income, male], by: treated, absorb: stratum",
        ),
        ("arms", f"{USUAL}, by: arm, control: control, weights: w, cluster: village"),
    ],
)
def test_numbers_match_r(trial, from_r, name, options):
    results, expected = trial(f"{STUDY}  {name}: {{{options}}}"), from_r(f"balance/{name}/")
    assert len(expected) > 5
    assert {key: results.numbers[key] for key in expected} == pytest.approx(expected, rel=1e-9)
    assert all(n.value == results.numbers[n.key] for n in build_tables(results)[name].numbers())


@pytest.mark.parametrize("conventions", ["", "like: stata", "like: fixest", "distribution: normal"])
def test_the_tests_are_those_of_a_model_under_the_studys_conventions(trial, conventions):
    keys = "absorb: cell, cluster: village"
    numbers = trial(f"""{conventions}
variables: {{cell: 'where(row() < 4, -row(), group(village))'}}
models: {{m: {{formula: age ~ treated, {keys}}}}}
tables: {{t: {{kind: balance, by: treated, variables: age, {keys}}}}}
""").numbers
    for ours, models in {"difference/se": "treated/se", "p": "treated/p", "n": "n"}.items():
        assert numbers[f"balance/t/age/{ours}"] == pytest.approx(numbers[f"m/all/{models}"])
    assert numbers["balance/t/age/statistic"] == pytest.approx(numbers["m/all/treated/t"] ** 2)


def test_the_table_has_means_differences_and_a_joint_test(trial):
    table = build_tables(trial(f"{STUDY}  t: {{{USUAL}, by: treated}}"))["t"]
    assert [*map(to_plain, table.header[0].cells)] == [
        "Control",
        "Treatment",
        "Difference",
        "p-value",
        "N",
    ]
    keys = [[cell and cell.key.removeprefix("balance/t/") for cell in r.cells] for r in table.rows]
    assert keys[:2] == [
        ["treated=0/age/mean", "treated=1/age/mean", "age/difference/estimate", "age/p", "age/n"],
        ["treated=0/age/sd", "treated=1/age/sd", "age/difference/se", "", ""],
    ]
    assert keys[-2:] == [
        ["treated=0/n", "treated=1/n", "", "", ""],
        ["", "", "", "joint/p", "joint/n"],
    ]


def test_each_panel_has_its_own_data_and_joint_test(trial, tmp_path):
    (tmp_path / "other.csv").write_text("treated,x\n0,1\n0,2\n0,4\n1,3\n1,7\n")
    panels = "[{title: A, variables: [age, income]}, {title: B, variables: x, data: other.csv}]"
    results = trial(
        f"tables:\n  t: {{kind: balance, by: treated, panels: {panels}, statistics: n}}"
    )
    first, second = (panel.rows for panel in build_tables(results)["t"].panels)
    assert [str(rows[-1].cells[-1]) for rows in (first, second)] == ["138", "5"]
    assert [str(cell) for cell in second[-2].cells[:2]] == ["3", "2"]
    assert results.numbers["balance/t/2/x/difference/estimate"] == pytest.approx(5 - 7 / 3)


def test_a_variable_that_is_constant_within_strata_gets_no_test(trial):
    numbers = trial(
        f"{STUDY}  t: {{kind: balance, variables: north, by: treated, absorb: stratum}}"
    ).numbers
    assert numbers["balance/t/north/n"] == 150 and "balance/t/north/p" not in numbers


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (f"{USUAL}, by: age", "compares 2 to 12 groups"),
        (f"{USUAL}, by: arm, control: contrl", "did you mean 'control'"),
        (f"{USUAL}, by: arm, cluster: village, vcov: hc3", "cannot be combined"),
        ("kind: balance, by: arm", "either `variables` or `panels`"),
        ("kind: balance, by: treated, variables: village", "holds text"),
        ("kind: balance, by: treated, variables: 'where(treated, age)'", "whole group 'treated=0'"),
    ],
)
def test_faults_name_their_line(trial, options, cause):
    with pytest.raises(InputError, match=r"study.yaml, line 6 \(tables.t.*" + cause):
        trial(f"{STUDY}  t: {{{options}}}")
