import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from reproof.errors import InputError

RNG = np.random.default_rng(3)
DATA = pd.DataFrame({name: RNG.normal(size=48) for name in ("x", "a", "b")})
DATA = DATA.assign(
    firm=[f"firm {i // 4}" for i in range(48)],
    year=np.arange(48) % 4,
    size=RNG.uniform(1, 3, 48),
    y=1 + 2 * DATA.x + DATA.a + RNG.normal(size=48),
    works=(DATA.x + 2 * RNG.normal(size=48) > 0) * 1,
)
CURVE = """
data: data.csv
variables: {shift: 0, outcome: y + shift * x}
samples: {late: year > 0}
models:
  main: {formula: outcome ~ x, derived: {twice: 2 * x}}
specifications:
  curve: {models: main, %s}
"""


def test_each_specification_is_the_fit_that_it_names(run_study):
    choices = "term: twice, controls: [a, b], samples: [all, late], variables: {shift: [0, 5]}"
    results = run_study(CURVE % f"{choices}, covariances: [classical, hc3]", DATA)
    curve = results.detail("specifications/curve")
    assert len(curve) == results.numbers["specifications/curve/count"] == 32
    assert curve.estimate.round(8).is_monotonic_increasing
    for row in curve.to_dict("records"):
        rows = DATA.query("year > 0" if row["sample"] == "late" else "year >= 0")
        terms = ["x", *(name for name in "ab" if row[f"control:{name}"] == "in")]
        model = smf.ols(f"I(y + {row['variable:shift']} * x) ~ {' + '.join(terms)}", rows)
        fit = model.fit(cov_type="HC3" if "HC3" in row["errors"] else "nonrobust")
        assert (row["estimate"], row["se"]) == pytest.approx((2 * fit.params.x, 2 * fit.bse.x))
    medians = [results.numbers[f"specifications/curve/shift={shift}/median"] for shift in (0, 5)]
    assert medians[1] - medians[0] == pytest.approx(10)


def test_a_specification_that_cannot_be_fitted_is_counted_with_its_cause(run_study):
    results = run_study(CURVE % "term: x, controls: [a, I(2 * a)]", DATA)
    assert results.numbers["specifications/curve/failed"] == 1
    assert "collinear" in results.detail("specifications/curve").failure.iloc[-1]


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ("term: twise", "did you mean 'twice'"),
        ("term: x, controls: [aa]", "unknown column 'aa'"),
        ("term: x, variables: {b: [1, 2]}", "does not depend on 'b'"),
        ("term: x, covariances: [hac]", "needs the number of lags"),
    ],
)
def test_a_mistake_is_refused(run_study, choices, cause):
    with pytest.raises(InputError, match=cause):
        run_study(CURVE % choices, DATA)


@pytest.mark.parametrize("by", ["", "by: firm"])
@pytest.mark.parametrize(
    ("model", "oracle"),
    [
        ("y ~ x + a", lambda rows: smf.ols("y ~ x + a", rows)),
        ("y ~ x, weights: size", lambda rows: smf.wls("y ~ x", rows, weights=rows["size"])),
        ("y ~ x, absorb: firm", lambda rows: smf.ols("y ~ x + firm", rows)),
        ("y ~ x, absorb: [firm, year]", lambda rows: smf.ols("y ~ x + firm + C(year)", rows)),
        ("works ~ x, estimator: logit", lambda rows: smf.logit("works ~ x", rows)),
    ],
)
def test_influence_equals_refitting_without_each_unit(run_study, model, oracle, by):
    study = f"data: data.csv\nmodels: {{m: {{formula: {model}, derived: {{cube: x**3}}}}}}\n"
    results = run_study(study + f"influence: {{i: {{model: m, term: cube, {by}}}}}", DATA)
    units = results.detail("influence/i")
    names = DATA.firm if by else "row " + (DATA.index + 1).astype(str)
    for unit in units.iloc[::5].itertuples():
        slope = oracle(DATA[names != unit.unit]).fit(disp=0).params.x
        assert unit.estimate == pytest.approx(slope**3, rel=1e-7)
    assert units.change.abs().is_monotonic_decreasing
    assert results.numbers[f"influence/i/{units.unit[0]}/rank"] == 1


@pytest.mark.parametrize(
    ("model", "term", "by"),
    [
        ("y ~ x, absorb: firm, like: stata", "Intercept", "firm"),
        ("'y ~ poly(x, 2)'", "poly(x, 2)[1]", "year"),
        ("'y ~ a * poly(x, 2)'", "a", "year"),
        ("'y ~ a + poly(x, 2)'", "a", "year"),
        ("'y ~ 0 + a + poly(x, 2)'", "a", "year"),
    ],
)
def test_influence_follows_terms_that_the_rows_define(run_study, model, term, by):
    study = f"data: data.csv\nmodels: {{m: {{formula: {model}}}}}\n"
    results = run_study(study + f"influence: {{i: {{model: m, term: '{term}', by: {by}}}}}", DATA)
    top = results.detail("influence/i").iloc[0]
    refitted = run_study(study, DATA[DATA[by].astype(str) != str(top.unit)])
    assert top.estimate == pytest.approx(refitted.numbers[f"m/all/{term}/estimate"])


def test_a_unit_that_alone_identifies_a_coefficient_is_counted_as_failed(run_study):
    study = "data: data.csv\nmodels: {m: {formula: y ~ x + I(firm == 'firm 3')}}\n"
    results = run_study(study + "influence: {i: {model: m, term: x, by: firm}}", DATA)
    assert results.numbers["influence/i/failed"] == 1
