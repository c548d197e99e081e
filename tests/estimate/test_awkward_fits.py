"""Fits at the edge of what can be estimated: the right number, no number, or a refusal."""

import numpy as np
import pandas as pd
import pytest

from reproof.errors import InputError
from reproof.estimate.estimators.glm.binary import Logit
from reproof.estimate.solvers.frontier import solve_frontier

LOGIT, PROBIT, POISSON, FRONTIER = (
    {"estimator": name} for name in ("logit", "probit", "poisson", "frontier")
)
REFUSALS = [
    ("I(x > 0.3) ~ z1 + x", LOGIT, "separation: 'x' predicts"),
    ("I(x + z1 > 0) ~ z1 + x", PROBIT, "separation: 'z1', 'x' together"),
    ("chosen ~ x + I(chosen * d)", LOGIT, r"separation: 'I\(chosen \* d\)' predicts"),
    ("chosen ~ x + I(1 - (period == 1))", PROBIT, "separation: 'I"),
    ("I(chosen or kind == 'a') ~ x + kind", LOGIT, r"'kind\[T.b\]', 'kind\[T.c\]' together"),
    ("I(visits * d) ~ x + d", POISSON, "separation: 'd' predicts zeros"),
    ("I(visits * 1e9 * (kind != 'a')) ~ x + kind", POISSON, "together predict zeros"),
    ("visits ~ x", LOGIT, "0 or 1, but 'visits' is"),
    ("y ~ x", POISSON, "not negative"),
    ("I(x > 99) ~ z1", PROBIT, "is 0 in every row"),
    ("chosen ~ x + I(2 * x)", LOGIT, "collinear"),
    ("chosen ~ x + [p ~ z1]", PROBIT, "does not support instruments"),
    ("chosen ~ x", {"estimator": "logit", "absorb": "firm"}, "does not support `absorb`"),
    ("y ~ x", {"estimator": "quantile", "vcov": "hc1"}, "does not support `vcov: hc1`"),
    ("I(-output) ~ x + d", FRONTIER, "skewed the wrong way"),
    ("I(x - exp(z1)) ~ x", FRONTIER, "no maximum"),
    ("I(2 * x + 1) ~ x", FRONTIER, "fits exactly"),
    ("output ~ 0 + x", FRONTIER, "needs an intercept"),
    ("output ~ x", FRONTIER | {"vcov": "hc3"}, "does not support `vcov: hc3`"),
    ("y ~ x", {"cluster": "everyone"}, "two clusters"),
    ("y ~ I(x > 0)", {"effects": "x"}, "no derivative"),
    ("y ~ x + region", {"absorb": "firm"}, "'region' is absorbed"),
    ("y ~ x + period", {"absorb": ["firm", "year"]}, "'period' is absorbed"),
    ("y ~ x", {"absorb": "period"}, "no row is left"),
    ("y ~ x + [p ~ region]", {"absorb": "firm"}, "'region' is absorbed"),
    ("y ~ x + [p + q ~ z1 + I(2 * z1)]", {}, "collinear"),
    ("y ~ x + [p ~ z1]", {"serial_correlation": 1}, "does not support instruments"),
    ("y ~ x", {"serial_correlation": 1, "frequency": "f"}, "no order"),
    ("y ~ x", {"serial_correlation": 239}, "too short"),
]


@pytest.mark.parametrize(("formula", "keys", "cause"), REFUSALS)
def test_refusal(formula, keys, cause, panel, fit):
    with pytest.raises(InputError, match=cause):
        fit(panel.assign(everyone=1), formula, **keys)


@pytest.mark.parametrize("keys", [{}, {"vcov": "hc3"}, {"absorb": "year", "cluster": "firm"}])
def test_a_perfect_fit_tests_nothing(keys, panel, fit):
    found = fit(panel, "I(0.1 + x / 3) ~ x + d", **keys)
    assert (found["x/estimate"], found["r2"]) == pytest.approx((1 / 3, 1))
    assert found["d/se"] == found["sigma"] == 0
    assert not {"d/p", "f", "loglik", "residual_skewness"} & found.keys()


def test_a_constant_outcome_has_no_r2(panel, fit):
    assert "r2" not in fit(panel.assign(y=0.1), "y ~ x")


def test_cluster_means_have_no_clustered_test(panel, fit):
    with pytest.raises(InputError, match="scores cancel within each of the 3 clusters"):
        fit(panel, "y ~ kind", cluster="kind")


def test_a_full_set_of_dummies_gives_the_means_and_an_uncentred_r2(panel, fit):
    found, means = fit(panel, "y ~ 0 + kind"), panel.groupby("kind").y.transform("mean")
    assert found["kind[b]/estimate"] == pytest.approx(means[panel.kind == "b"].iloc[0])
    assert found["r2"] == pytest.approx((means**2).sum() / (panel.y**2).sum())


def test_instruments_tied_by_an_identity_test_what_is_left(panel, fit):
    tied = fit(panel.assign(q=panel.z3 - panel.p), "y ~ [p + q ~ z1 + z2 + z3]")
    alone = fit(panel, "y ~ z3 + [p ~ z1 + z2]")
    for key in ("endogeneity/statistic", "endogeneity/p", "overid/statistic"):
        assert tied[key] == pytest.approx(alone[key])


def test_tied_quantiles_keep_their_estimate_and_give_no_error(panel, fit):
    found = fit(panel, "I(period > 20) ~ d", estimator="quantile")
    assert (found["Intercept/estimate"], found["objective"]) == pytest.approx((1, 10))
    assert "d/se" not in found


@pytest.mark.parametrize("estimator", ["logit", "probit"])
def test_a_row_that_is_predicted_with_certainty_is_no_separation(estimator, panel, fit):
    far = pd.concat([panel, panel[:1].assign(x=1e4, chosen=1)])
    expected = fit(panel, "chosen ~ x", estimator=estimator)["x/se"]
    assert fit(far, "chosen ~ x", estimator=estimator)["x/se"] == pytest.approx(expected)


@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_poisson_slopes_ignore_the_size_of_the_counts(unit, panel, fit):
    expected = fit(panel, "visits ~ x", vcov="hc0", **POISSON)
    found = fit(panel.assign(visits=panel.visits * unit), "visits ~ x", vcov="hc0", **POISSON)
    assert (found["x/estimate"], found["x/se"]) == pytest.approx(
        (expected["x/estimate"], expected["x/se"])
    )


def test_batches_of_weights_give_log_odds_or_nan_when_separated():
    x, y = np.array([[1.0, 0], [1, 0], [1, 1], [1, 1]]), np.array([0.0, 1, 0, 1])
    found = Logit(formula="y ~ x").solve(
        y, x, np.array([[4.0, 1, 2, 3], [4, 1, 0, 3], [4, 1, 0, 0]])
    )
    assert found[0] == pytest.approx(np.log([1 / 4, 6]))
    assert np.isnan(found[1:]).all()


def test_the_frontier_recovers_its_parameters_and_falls_back_on_least_squares():
    rng = np.random.default_rng(0)
    x = np.stack([np.ones((300, 1000)), rng.normal(size=(300, 1000))], axis=-1)
    y = x @ [1, 0.5] + rng.normal(0, 0.1, (300, 1000)) - np.abs(rng.normal(0, 0.2, (300, 1000)))
    y[0] *= -1
    found = solve_frontier(y, x)
    assert found.lambda_[0] == 0
    assert found.coefficients[0] == pytest.approx(np.linalg.lstsq(x[0], y[0])[0])
    truth = [1, 0.5, 2, np.hypot(0.1, 0.2), 0.2, 0.1]
    assert found.parameters[1:].mean(axis=0) == pytest.approx(truth, rel=0.02)
    assert found.se[1:].mean(axis=0) == pytest.approx(found.parameters[1:].std(axis=0), rel=0.15)


def test_each_unit_has_an_efficiency(panel, results_of):
    panel.loc[0, "x"] = np.nan
    results = results_of(panel, models={"m": {"formula": "output ~ x + d", **FRONTIER}})
    table = results.detail("m/all/efficiency")
    assert list(table.row) == list(range(2, 241))
    assert table.efficiency.mean() == pytest.approx(results.numbers["m/all/mean_efficiency"])
    assert table.sort_values("residual").efficiency.is_monotonic_increasing
