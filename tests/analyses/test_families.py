"""Adjusted p-values, against R and against a plain loop over statsmodels' fits."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.stats

import reproof
from reproof.analyses.families import westfall_young
from reproof.errors import InputError

HERE = Path(__file__).parent
PANEL = pd.read_csv(HERE.parent / "estimate/oracle/panel.csv")
FROM_R = pd.read_csv(HERE / "oracle/families.csv", index_col="outcome")
OUTCOMES = ["q", "z1", "z2"]
UNEVEN = PANEL.sample(frac=0.8, random_state=1).reset_index(drop=True)
UNEVEN = UNEVEN.assign(firm="f" + UNEVEN.firm.astype(str), q=UNEVEN.q.mask(UNEVEN.z3 > 1))
WY = {"method": "westfall_young"}


@pytest.fixture
def run(tmp_path):
    def study(model=None, family=None, data=UNEVEN, outcomes=OUTCOMES, **sections):
        models = {"m": {"for_each": {"y": outcomes}, "formula": "{y} ~ d", **(model or {})}}
        families = {"f": {"fits": "m", "terms": "d", **(family or {})}}
        return reproof.run(
            {"models": models, "families": families} | sections, data, project=tmp_path
        )

    return study


def adjusted(found, term="d", key="p_westfall_young"):
    return [found.numbers[f"m@{y}/all/{term}/{key}"] for y in OUTCOMES]


def test_the_closed_forms_are_rs(run):
    numbers = run(None, {"method": list(FROM_R)}, PANEL, list(FROM_R.index)).numbers
    for (outcome, method), expected in FROM_R.stack().items():
        assert numbers[f"m@{outcome}/all/d/p_{method}"] == pytest.approx(expected, rel=1e-8)
    assert numbers["families/f/count"] == 6


def test_westfall_young_is_that_of_a_plain_loop(run):
    import statsmodels.api as sm

    def slopes(rows):
        x = sm.add_constant(rows.d)
        fits = (sm.OLS(rows[y], x, missing="drop").fit(cov_type="HC1") for y in OUTCOMES)
        return np.array([(fit.params["d"], fit.bse["d"], fit.df_resid) for fit in fits]).T

    found = run({"vcov": "hc1"}, WY | {"draws": 60})
    rng, n = found.results.rng("families/f/0"), len(UNEVEN)
    b, se, df = slopes(UNEVEN)
    p, exceeded = 2 * scipy.stats.t.sf(abs(b / se), df), np.zeros(3)
    for _ in range(60):
        drawn, error, freedom = slopes(UNEVEN.iloc[rng.integers(n, size=n)])
        null = 2 * scipy.stats.t.sf(abs(drawn - b) / error, freedom)
        exceeded += [null[p >= own].min() <= own for own in p]
    expected = [exceeded[p <= own].max() / 60 for own in p]
    assert adjusted(found) == pytest.approx(expected)
    assert 0 < min(expected) < 1


@pytest.mark.parametrize(
    "model",
    [
        {},
        {"vcov": "hc0", "weights": "w"},
        {"vcov": "hc1", "formula": "{y} ~ d + x + kind + p"},
        {"vcov": "hc0", "formula": "{y} ~ d + [p ~ y]"},
        {"formula": "{y} ~ d + [p ~ y + x]"},
        {"cluster": "firm"},
        {"cluster": "firm", "absorb": "firm", "formula": "{y} ~ d + x + kind"},
    ],
)
def test_all_draws_at_once_are_the_draws_refitted_one_by_one(run, model, monkeypatch):
    drawn, step_down = [], westfall_young.step_down
    monkeypatch.setattr(
        westfall_young, "step_down", lambda p, x: drawn.append(x) or step_down(p, x)
    )
    # A derived value takes the general way. Equal clusters keep the small-sample factor fixed.
    model = model | {"derived": {"same": "d"}}
    for term in ("d", "same"):
        run(model, WY | {"draws": 8, "terms": term}, PANEL, ["q", "z1"])
    assert drawn[0] == pytest.approx(drawn[1], rel=1e-7)


def test_copies_of_one_hypothesis_cost_nothing(run):
    twins = UNEVEN.assign(z1=2 * UNEVEN.q, z2=UNEVEN.q + 1)
    found = run({"vcov": "hc1"}, WY | {"draws": 2000}, twins)
    error = adjusted(found, key="p_westfall_young_mcse")[0]
    assert adjusted(found) == pytest.approx(adjusted(found, key="p"), abs=4 * error)


def test_tables_and_checks_use_them(run, tmp_path):
    shown = {"below": "p_holm", "stars_from": "p_holm"}
    tables = {"wide": shown, "long": shown | {"kind": "outcomes", "columns": "m", "term": "d"}}
    family = {"method": ["holm", "westfall_young"], "draws": 400}
    found = run(None, family, PANEL, list(FROM_R.index), tables=tables)
    for table in found.tables.values():
        text = " ".join(str(table).split())
        assert f"({FROM_R.holm['q']:.3f})" in text and "after the Holm adjustment" in text
        assert text.count("*") - 6 == sum(
            (FROM_R.holm < level).sum() for level in (0.1, 0.05, 0.01)
        )
    key = "m@z1/all/d/p_westfall_young"
    near, far = found.numbers[key] - 0.011, found.numbers[key] - 0.3
    published = found.results.project.published(found.results.study.name)
    published.parent.mkdir(parents=True)
    published.write_text(f"key,printed,draws\n{key},{near:.3f},500\n{key},{far:.3f},500\n")
    assert list(found.checks.verdict) == ["simulation", "mismatch"]


@pytest.mark.parametrize(
    ("model", "family", "sections", "cause"),
    [
        ({}, {"fits": "n"}, {}, "unknown model 'n'"),
        ({}, {"fits": "m/men"}, {}, "unknown sample of m@q 'men'"),
        ({}, {"terms": "dd"}, {}, "did you mean 'd'"),
        ({}, {"terms": ["d", "x"]}, {}, "none of these fits has 'x'"),
        ({}, {"draws": 99}, {}, "`draws` applies only to"),
        ({"cluster": ["firm", "year"]}, WY, {}, "use `method: holm`"),
        ({"estimator": "rd", "running": "x"}, WY | {"terms": "robust"}, {}, "`bootstrap`"),
        ({"tests": {"t": "d = 1"}}, WY | {"terms": "t"}, {}, "'t' is a test"),
        ({}, {}, {"tables": {"t": {"stars_from": "p_sidak_holm"}}}, "method `sidak_holm`"),
    ],
)
def test_mistakes_are_named(run, model, family, sections, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        dict(run(model, family, **sections).tables)
