import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from reproof.errors import InputError
from reproof.estimate.fitting import fit_sample
from reproof.simulate.forecast import forecast
from reproof.spec.config import Config

STUDY = """
data: data.csv
time: year
variables: {{lprice: log(price)}}
samples: {{early: year < 2000, late: year >= 2000}}
models: {{m: {{samples: early, {model}}}}}
forecasts: {{f: {{model: m, {keys}}}}}
"""


def history(seed=4):
    rng, year = np.random.default_rng(seed), np.arange(1920, 2006)
    price = np.exp(np.cumsum(0.03 + 0.1 * rng.normal(size=86)))
    y = 3 - np.log(price) + 0.1 * rng.normal(size=86)
    return pd.DataFrame({"year": year, "price": price, "y": y, "w": rng.uniform(1, 3, 86)})


@pytest.fixture
def run(run_study):
    def results(keys="on: late", model="formula: y ~ lprice", data=None):
        data = history() if data is None else data
        return run_study(STUDY.format(model=model, keys=keys), data=data.astype(object).fillna(""))

    return results


@pytest.mark.parametrize("weighted", [False, True])
def test_a_hold_out_matches_statsmodels(run, weighted):
    data = history() if weighted else history().assign(w=1.0)
    results = run(model="formula: y ~ lprice" + ", weights: w" * weighted, data=data[::-1])
    early, late = data[:80], data[80:]
    model = smf.wls("y ~ np.log(price)", early, weights=early.w).fit()
    expected = model.get_prediction(late, weights=late.w).summary_frame().set_index(late.index)
    error = late.y - expected["mean"]
    assert_allclose(results.draws("f", "time"), late.year)
    assert_allclose(results.draws("f", "low"), expected.obs_ci_lower, rtol=1e-8)
    measures = {
        "n": 6,
        "rmse": np.sqrt((error**2).mean()),
        "mae": error.abs().mean(),
        "theil_u": np.sqrt((error**2).sum() / (late.y**2).sum()),
        "coverage": late.y.between(expected.obs_ci_lower, expected.obs_ci_upper).mean(),
        "2005/high": expected.obs_ci_upper.iloc[-1],
    }
    assert {key: results.numbers[f"f/{key}"] for key in measures} == pytest.approx(measures)


def test_a_logit_forecasts_probabilities(run):
    data = history().assign(high=lambda data: (data.w > 2) * 1)
    results = run(model="formula: high ~ y, estimator: logit", data=data)
    expected = smf.logit("high ~ y", data[:80]).fit(disp=0).predict(data[80:])
    assert_allclose(results.draws("f", "forecast"), expected, rtol=1e-6)


@pytest.mark.parametrize("regressors", ["price: growth", "lprice: drift"])
def test_ex_ante_uses_the_drift_and_nothing_later(run, regressors):
    keys, data = f"on: late, regressors: {{{regressors}}}", history()
    results, level = run(keys), np.log(data.price)
    path = level[79] + (level[79] - level[0]) / 79 * np.arange(1, 7)
    intercept, slope = results.estimate("m").coefficients
    assert_allclose(results.draws("f", "forecast"), intercept + slope * path, rtol=1e-8)
    data.loc[80:, ["price", "y"]] = np.nan
    blind = run(keys, data=data)
    assert blind.numbers["f/n"] == 0
    assert_allclose(blind.draws("f", "high"), results.draws("f", "high"))


def test_ex_ante_with_known_regressors_is_ex_post(run):
    after, before = run(), run("on: late, regressors: {price: known}, draws: 20000")
    assert_allclose(before.draws("f", "forecast"), after.draws("f", "forecast"))
    assert_allclose(before.draws("f", "se"), after.draws("f", "se"), rtol=0.02)


@pytest.mark.parametrize("keys", ["on: late", "on: late, regressors: {price: growth}, draws: 199"])
def test_intervals_cover_as_they_claim(run, keys):
    results, covered = run(keys), []
    fit, model, spec = results.fit("m"), results.study.models["m"], results.study.forecasts["f"]
    for seed in range(400):
        data = history(seed)
        frame = fit.frame.redrawn({name: data[name].to_numpy() for name in ("y", "price")})
        design = fit.design.refilled(frame)
        again = fit_sample(model, design, quickly=True)
        covered.append(forecast("s", "f", spec, again, Config(seed=seed)).numbers["f/coverage"])
    assert np.mean(covered) == pytest.approx(0.95, abs=3 * np.std(covered) / 20)


@pytest.mark.parametrize(
    ("keys", "formula", "message"),
    [
        ("on: all", "y ~ lprice", "80 rows of 'all' were used in the fit"),
        ("on: lat", "y ~ lprice", "did you mean 'late'"),
        ("on: late", "y ~ C(floor(year / 10))", "no fitted row has '200'"),
        ("on: late, draws: 99", "y ~ lprice", "needs `regressors`"),
        ("on: late, regressors: {price: drift}", "y ~ lprice + w + year", "how to forecast 'w':"),
        ("on: late, regressors: {price: drift}", "y ~ price + lag(y)", "how to forecast 'y':"),
        ("on: late, regressors: {prise: drift}", "y ~ price", "did you mean 'price'"),
        ("on: late, regressors: {w: random_walk}", "y ~ log(w)", "must stay positive"),
    ],
)
def test_a_forecast_that_would_mislead_is_refused(run, keys, formula, message):
    with pytest.raises(InputError, match=f"forecasts.f.*{message}"):
        run(keys, f"formula: {formula}")
