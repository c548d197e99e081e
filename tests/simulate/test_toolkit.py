import numpy as np
import pytest
import statsmodels.api as sm
from linearmodels.iv import IV2SLS
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from scipy.stats import skewnorm
from statsmodels.tsa.stattools import adfuller

from reproof.errors import InputError
from reproof.simulate import (
    autoregression,
    dickey_fuller,
    frontier,
    frontier_density,
    iv,
    mackinnon,
    ols,
    random_walk,
)

N = 40
Y, X, W, Z = np.random.default_rng(5).normal(size=(4, 3, N)).cumsum(axis=0)
GROUPS = np.arange(N) % 7


@pytest.mark.parametrize("intercept", [True, False])
def test_ols_matches_statsmodels(intercept):
    fit = ols(Y, X, W[0], intercept=intercept)
    expected = sm.OLS(Y[2], np.column_stack([*[np.ones(N)] * intercept, X[2], W[0]])).fit()
    names = {"coefficients": "params", "se": "bse", "r2": "rsquared", "residuals": "resid"}
    for ours, theirs in (names | {"aic": "aic", "bic": "bic", "fitted": "fittedvalues"}).items():
        assert_allclose(getattr(fit, ours)[2], getattr(expected, theirs), rtol=1e-10)
    assert_allclose(fit.coefficient(-1).t[2], expected.tvalues[-1])
    assert_allclose(fit.predict(X[:, :5], W[0, :5])[2], expected.fittedvalues[:5])


@pytest.mark.parametrize(
    ("ours", "kind", "settings", "df"),
    [
        *(({"vcov": f"hc{power}"}, f"HC{power}", {}, N - 2) for power in range(4)),
        ({"vcov": "hac", "lags": 3}, "HAC", {"maxlags": 3, "use_correction": True}, N - 2),
        ({"cluster": GROUPS}, "cluster", {"groups": GROUPS}, 6),
    ],
)
def test_robust_errors_match_statsmodels(ours, kind, settings, df):
    slope = ols(Y, X).with_errors(**ours).coefficient(1)
    expected = sm.OLS(Y[1], sm.add_constant(X[1])).fit(cov_type=kind, cov_kwds=settings)
    assert_allclose(slope.se[1], expected.bse[1], rtol=1e-10)
    assert slope.df == df


def test_iv_matches_linearmodels():
    fit = iv(Y, W, X, instruments=[W, Z, Z**2])
    model = IV2SLS(Y[0], sm.add_constant(W[0]), X[0], np.column_stack([Z[0], Z[0] ** 2]))
    for ours, kind in ((fit, "unadjusted"), (fit.with_errors("hc1"), "robust")):
        expected = model.fit(cov_type=kind, debiased=True)
        assert_allclose(ours.coefficients[0], expected.params)
        assert_allclose(ours.se[0], expected.std_errors)


def test_the_frontier_recovers_its_parameters():
    x, noise, shortfall = np.random.default_rng(1).normal(size=(3, 2, 5000))
    fit = frontier(1 + 0.5 * x + 0.1 * noise - 0.2 * np.abs(shortfall), x)
    assert (np.abs(fit.parameters - [1, 0.5, 2, 0.05**0.5, 0.2, 0.1]) < 4 * fit.se).all()


@pytest.mark.parametrize("coefficients", [(0,), (0.9,), (0.5, 0, -0.3)])
def test_autoregression_is_a_recursive_filter(coefficients):
    expected = lfilter([1], [1, *(-np.array(coefficients))], Y)
    assert_allclose(autoregression(Y, *coefficients), expected)
    assert_allclose(autoregression(Y[0], *coefficients), expected[0])


def test_a_missing_shock_spoils_only_later_periods():
    assert_allclose(autoregression([1, 1, np.nan, 1], 0.5), [1, 1.5, np.nan, np.nan])


def test_a_random_walk_has_its_steps_and_drift():
    assert_allclose(random_walk([1, 2, -1], drift=0.5), [1, 3.5, 3])


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(("ours", "theirs"), [("none", "n"), ("constant", "c"), ("trend", "ct")])
def test_dickey_fuller_matches_statsmodels(ours, theirs):
    walks = random_walk(Y)
    expected = adfuller(walks[1], maxlag=0, autolag=None, regression=theirs)[0]
    assert_allclose(dickey_fuller(walks, ours)[1], expected)


# MacKinnon (2010), Table 2: each critical value's terms in 1/T.
@pytest.mark.parametrize(
    ("terms", "series", "size", "surface"),
    [
        ("none", 1, 0.1, (-1.61682, 0.2656, -2.714, 25.364)),
        ("constant", 1, 0.05, (-2.86154, -2.8903, -4.234, -40.040)),
        ("trend", 1, 0.01, (-3.95877, -9.0531, -28.428, -134.155)),
        ("constant", 2, 0.05, (-3.33613, -6.1101, -6.823)),
    ],
)
def test_critical_values_are_mackinnons(terms, series, size, surface):
    expected = np.polyval(surface[::-1], 1 / 50)
    assert mackinnon(50, terms, series=series)[size] == pytest.approx(expected)


def test_cointegration_without_a_constant_has_no_table():
    with pytest.raises(InputError, match="with a constant"):
        mackinnon(50, "none", series=2)


def test_the_frontiers_disturbance_is_skew_normal():
    e = np.linspace(-2, 1, 7)
    assert_allclose(frontier_density(e, 2, 0.5), skewnorm.pdf(e, -2, scale=0.5))
