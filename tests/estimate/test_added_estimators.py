"""An estimator that is added in one file works throughout the engine, or is refused by name."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from reproof.check.review import review
from reproof.errors import InputError
from reproof.estimate.estimators.base import Estimator
from reproof.estimate.estimators.registry import ESTIMATORS, estimator_class
from reproof.exhibits.labels import model_label
from reproof.study.json_schema import schema_text
from reproof.tables import build_tables

HERE = Path(__file__).parent
FROM_R = pd.read_csv(HERE / "oracle/gamma.csv", index_col="key")["value"].to_dict()
GAMMA = {"formula": "w ~ x + d", "estimator": "gamma", "shape": 4}
GAP = {"formula": "y ~ 1", "estimator": "group_gap", "between": "d"}


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.syspath_prepend(HERE / "added")
    monkeypatch.setitem(ESTIMATORS, "gamma", "gamma:Gamma")
    monkeypatch.setitem(ESTIMATORS, "group_gap", "group_gap:GroupGap")
    monkeypatch.setitem(ESTIMATORS, "scripted", "scripted:Scripted")


def test_estimates_errors_and_effects_are_rs(panel, numbers_of):
    models = {"plain": GAMMA | {"effects": "x"}, "clustered": GAMMA | {"cluster": "firm"}}
    numbers = numbers_of(panel, models=models)
    assert {key: numbers[key] for key in FROM_R} == pytest.approx(FROM_R, rel=1e-7)


def test_its_bootstrap_is_that_of_poisson_where_both_fit_group_means(panel, fit):
    keys = {"cluster": "firm", "bootstrap": {"draws": 20}}
    found, expected = (fit(panel, "w ~ d", estimator=name, **keys) for name in ("gamma", "poisson"))
    for key in ("d/boot_se", "d/boot_low", "Intercept/boot_bias"):
        assert found[key] == pytest.approx(expected[key], rel=1e-8)


def test_its_table_uses_its_labels(panel, results_of):
    tables = {"t": {"statistics": ["n", "deviance"]}}
    results = results_of(panel, models={"m": GAMMA | {"effects": "x"}}, tables=tables)
    rows = {row.label: row.cells[0] for row in build_tables(results)["t"].rows}
    assert rows["x, average effect"].value == pytest.approx(FROM_R["plain/all/ape:x/estimate"])
    assert rows["Residual deviance"].value == pytest.approx(FROM_R["plain/all/deviance"])


def test_its_numbers_are_checked_and_its_mismatches_traced(panel, results_of):
    models = {"plain": GAMMA, "other": GAMMA | {"cluster": "firm"}, "gap": GAP}
    results = results_of(panel, models=models)
    rows = [
        f"plain/all/{t}/se,{FROM_R[f'clustered/all/{t}/se']:.5f}" for t in ("Intercept", "x", "d")
    ]
    rows += [f"plain/all/x/estimate,{FROM_R['plain/all/x/estimate']:.4f}", "gap/all/gap/se,7.777"]
    path = results.project.published("study")
    path.parent.mkdir(parents=True)
    path.write_text("\n".join(["key,printed", *rows]))
    findings = review(results, {})
    assert [check.verdict for check in findings.checks] == [*["mismatch"] * 3, "exact", "mismatch"]
    assert [hint.hint for hint in findings.hints] == [
        "All 3 standard errors match with `cluster: firm`.",
        "No single change of standard errors, weights or sample explains the mismatches.",
    ]


def test_robustness_checks_refit_it(panel, numbers_of):
    influence = {"i": {"model": "m", "term": "gap", "by": "year"}}
    numbers = numbers_of(panel, models={"m": GAP}, influence=influence)
    gaps = [np.ptp(panel[panel.year != year].groupby("d").y.mean()) for year in set(panel.year)]
    found = sorted(abs(numbers[f"influence/i/{end}"]) for end in ("min", "max"))
    assert found == pytest.approx([min(gaps), max(gaps)])


def test_an_estimator_of_a_dataframe_has_tests_tables_and_a_second_fit(panel, results_of):
    panel.loc[:4, "d"] = np.nan
    model = GAP | {"derived": {"double": "2 * gap"}}
    results = results_of(panel, models={"m": model}, tables={"t": {"columns": ["m", "m:means"]}})
    zero, one = (panel.y[panel.d == level] for level in (0, 1))
    numbers = results.numbers
    assert numbers["m/all/double/estimate"] == pytest.approx(2 * (one.mean() - zero.mean()))
    assert numbers["m/all/gap/se"] == pytest.approx(np.hypot(zero.sem(), one.sem()))
    assert results.estimate("m").dropped == {"missing d": 5}
    assert model_label(results, "m:means") == "Group means"
    rows = {row.label: row.cells for row in build_tables(results)["t"].rows}
    assert rows["first"][1].value == pytest.approx(zero.mean())
    assert rows["Observations"][1].value == len(panel) - 5


def test_an_estimator_may_call_the_studys_script(panel, numbers_of, tmp_path):
    (tmp_path / "workflow/scripts").mkdir(parents=True)
    (tmp_path / "workflow/scripts/study.py").write_text(
        "from statsmodels.formula.api import ols\ndef line(rows): return ols('y ~ x', rows).fit()\n"
    )
    models = {"own": {"scripted": "line"}, "ols": {"formula": "y ~ x"}}
    influence = {name: {"model": name, "term": "x", "by": "year"} for name in models}
    numbers = numbers_of(panel, models=models, influence=influence)
    for key in ("{}/all/x/p", "influence/{}/max"):
        assert numbers[key.format("own")] == pytest.approx(
            numbers[key.format("ols")], rel=1e-8, abs=0
        )
    with pytest.raises(InputError, match="did you mean 'line'"):
        numbers_of(panel, models={"own": {"scripted": "lin"}})


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (GAP | {"effects": "d"}, "`estimator: group_gap` does not support `effects`"),
        (GAP | {"bootstrap": "pairs"}, "`estimator: group_gap` does not support `bootstrap`"),
        (GAP | {"cluster": "firm"}, "`estimator: group_gap` does not support `cluster`"),
        (GAP | {"shape": 1}, "`estimator: group_gap` does not support `shape`"),
        (GAP | {"between": "dd"}, "(models.m.between): unknown column 'dd'"),
        (GAMMA | {"shape": "low"}, "(models.m.shape): expected a number"),
        (GAMMA | {"vcov": "hc3"}, "`estimator: gamma` does not support `vcov: hc3`"),
        (GAMMA | {"weights": "w"}, "`estimator: gamma` does not support `weights`"),
        (GAMMA | {"bootstrap": "wild"}, "`bootstrap: wild` needs least squares"),
        (GAMMA | {"formula": "w ~ [x ~ z1]"}, "does not support instruments"),
    ],
)
def test_what_it_lacks_is_refused_by_name(model, cause, panel, results_of):
    with pytest.raises(InputError, match=re.escape(cause)):
        results_of(panel, models={"m": model})


def test_an_inherited_key_of_another_estimator_can_be_emptied(panel, run_study):
    models = f"{{m: {GAMMA}, linear: {{extends: m, estimator: ols, shape: ~}}}}"
    assert "linear/all/r2" in run_study(f"data: data.csv\nmodels: {models}", panel).numbers


def test_editors_learn_its_keys():
    keys = json.loads(schema_text())["$defs"]["Model"]["properties"]
    assert keys["shape"]["description"] == "The shape of the outcome's distribution."


def test_an_estimator_must_state_its_options_and_small_sample_rule(monkeypatch):
    monkeypatch.setitem(ESTIMATORS, "bare", f"{Estimator.__module__}:Estimator")
    with pytest.raises(TypeError, match="must declare options, covariances, small_sample"):
        estimator_class("bare")


def test_reading_a_study_loads_no_heavy_library():
    code = """
import sys
from reproof.estimate.estimators.registry import ESTIMATORS, estimator_class
estimator_class("ols")
assert "numpy" not in sys.modules
[*map(estimator_class, ESTIMATORS)]
print(*{"scipy.special", "scipy.sparse", "pandas", "statsmodels"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
