import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose, assert_array_equal

from reproof.errors import InputError
from reproof.estimate.fitting import fit_sample
from reproof.estimate.linear import resampling
from reproof.simulate.bootstrap import Resampling, bootstrap, combine, resample, run_part
from reproof.simulate.bootstrap.wild import Wild, random_signs
from reproof.spec.config import Config


def sample(n=240, seed=2):
    rng = np.random.default_rng(seed)
    g, t = np.divmod(np.arange(n), n // 6)[0], np.arange(n) % 5
    z, v, u = rng.normal(size=(3, n))
    x = z + v + rng.normal(size=6)[g]
    y = 1 + 0.1 * x + u * (1 + 0.5 * np.abs(z)) + 0.3 * rng.normal(size=6)[g]
    columns = {"y": y, "x": x, "z": z, "v": v, "g": g, "t": t, "w": rng.uniform(0.5, 2, n)}
    return pd.DataFrame(
        columns
        | {"f": rng.integers(1, 4, n), "k": rng.poisson(2, n), "year": 2000.0 + t + v}
        | {"output": x + 0.5 * u - 1.5 * np.abs(rng.normal(size=n)), "rare": np.arange(n) // 2 == 0}
    ).astype(float)


@pytest.fixture
def fitted(run_study):
    def fit(keys, data=None):
        data = sample() if data is None else data
        results = run_study(f"data: data.csv\nmodels: {{m: {{{keys}}}}}", data=data)
        return results, Resampling("study", results.fit("m"), Config())

    return fit


@pytest.mark.parametrize(
    "keys",
    [
        "formula: y ~ x + year + I(year^2)",
        "formula: y ~ x, weights: w, frequency: f",
        "formula: 'y ~ w + [x ~ z + t]', weights: w",
        "formula: y ~ x, absorb: [g, t], weights: w",
        "formula: y ~ x, absorb: g, cluster: g",
        "formula: 'y ~ [x ~ z]', absorb: [g, t], cluster: g",
        "formula: y ~ x, estimator: quantile, tau: 0.31",
        "formula: I(y > 1) ~ x, estimator: logit, cluster: g",
        "formula: I(y > 1) ~ x, estimator: probit, frequency: f",
        "formula: k ~ x, estimator: poisson",
        "formula: output ~ x, estimator: frontier",
    ],
)
def test_a_draw_is_the_fit_to_a_copy_of_its_rows(fitted, keys):
    data, (_, one) = sample(), fitted(keys)
    counts = resample(one.fit.design, np.random.default_rng(0), 3)
    drawn = one.fit.model.refitter(one.fit.sample, one.fit.estimate)(counts)[2]
    times = np.round(counts[2] * (data.f if "frequency" in keys else 1))
    assert times.sum() == one.fit.design.n
    copied = fitted(keys, data.loc[data.index.repeat(times)].assign(f=1))[1]
    assert_allclose(drawn, copied.fit.estimate.coefficients, rtol=1e-6)


def test_data_too_large_for_a_table_of_products_give_the_same(fitted, monkeypatch):
    results, one = fitted("formula: y ~ x + z, bootstrap: pairs")
    monkeypatch.setattr(resampling, "MOST_PRODUCTS", 0)
    for key, value in bootstrap(one).numbers.items():
        assert value == pytest.approx(results.numbers[key], rel=1e-9)


def test_summaries_are_those_of_the_draws(fitted):
    results, _ = fitted("formula: y ~ x + z, derived: {norm: sqrt(x^2 + z^2)}, bootstrap: pairs")
    norm = np.sort(np.hypot(results.draws("m/all", "x"), results.draws("m/all", "z")))
    numbers = {k.removeprefix("m/all/norm/"): v for k, v in results.numbers.items()}
    assert len(norm) == numbers["m/all/boot_draws"] == 999
    assert_allclose(
        [numbers[f"boot_{name}"] for name in ("low", "high", "se", "normal_high")],
        [norm[24], norm[974], norm.std(ddof=1), numbers["estimate"] + 1.959964 * norm.std(ddof=1)],
        rtol=1e-6,
    )


@pytest.mark.parametrize("method", ["pairs", "wild"])
def test_the_standard_error_is_near_whites(fitted, method):
    keys = f"formula: y ~ x, vcov: hc0, bootstrap: {{method: {method}, draws: 4000}}"
    numbers = fitted(keys, sample(1200))[0].numbers
    reach = 4 * numbers["m/all/x/boot_se_mcse"]
    assert numbers["m/all/x/boot_se"] == pytest.approx(numbers["m/all/x/se"], abs=reach)


def null_imposed_t(data, others, signs, by):
    """|t| of x in each wild sample, by brute force."""
    restricted = smf.wls(f"y ~ {others}", data, weights=data.w).fit()
    for flips in signs:
        drawn = data.assign(y=restricted.fittedvalues + np.array(flips)[by] * restricted.resid)
        model = smf.wls(f"y ~ x + {others}", drawn, weights=data.w)
        yield abs(model.fit(cov_type="cluster", cov_kwds={"groups": by}).tvalues["x"])


@pytest.mark.parametrize(
    ("absorb", "others"), [("[]", "v"), ("g", "v + C(g)"), ("[g, t]", "v + C(g) + C(t)")]
)
def test_the_wild_cluster_p_value_is_that_of_every_pattern_refitted(fitted, absorb, others):
    data = sample()
    keys = f"formula: y ~ x + v, absorb: {absorb}, weights: w, cluster: g, bootstrap: wild"
    numbers = fitted(keys)[0].numbers
    # The other half of the patterns mirror these.
    patterns = [(1, *rest) for rest in itertools.product((1, -1), repeat=5)]
    observed, *drawn = null_imposed_t(data, others, patterns, data.g.astype(int))
    assert numbers["m/all/boot_draws"] == 64
    assert 0 < numbers["m/all/x/boot_p"] == (np.array(drawn) > observed).sum() / 32


def test_wild_t_without_clusters_is_that_of_a_refit(fitted):
    data, (_, one) = sample(), fitted("formula: y ~ x + v, absorb: t, weights: w")
    signs = np.vstack([np.ones(240), random_signs(one.fit.design, np.random.default_rng(1), 4)])
    expected = np.array([*null_imposed_t(data, "v + C(t)", signs, np.arange(240))])
    found = Wild(one.fit).null_t(signs)[:, 0]
    assert_allclose(found / found[0], expected / expected[0])


def test_intervals_cover_as_they_claim(fitted):
    _, one = fitted("formula: y ~ x, bootstrap: {draws: 199}")
    design, rng, covered = one.fit.design, np.random.default_rng(8), []
    for seed in range(400):
        x = rng.normal(size=240)
        y = 2 * x + rng.normal(size=240) * (0.5 + 0.5 * np.abs(x))
        new = replace(design, y=y, x=np.column_stack([np.ones(240), x]))
        fit = fit_sample(one.fit.model, new, quickly=True)
        fit = replace(fit, estimate=replace(fit.estimate, model="m", sample="all"))
        again = replace(one, fit=fit, config=Config(seed=seed))
        numbers = bootstrap(again).numbers
        low, high = "m/all/x/boot_{}low", "m/all/x/boot_{}high"
        covered.append(
            [numbers[low.format(kind)] < 2 < numbers[high.format(kind)] for kind in ("", "normal_")]
        )
    assert_allclose(np.mean(covered, axis=0), 0.95, atol=3 * np.sqrt(0.05 * 0.95 / 400))


@pytest.mark.parametrize(
    "keys",
    [
        "formula: y ~ x + rare, bootstrap: {jobs: 3}",
        "formula: y ~ x, cluster: g, bootstrap: {method: wild, jobs: 3}",
        "formula: y ~ x, estimator: quantile, bootstrap: {draws: 160, jobs: 3}",
    ],
)
def test_no_split_changes_a_bit(fitted, keys, tmp_path, monkeypatch):
    monkeypatch.setattr("reproof.simulate.bootstrap.MOST_BLOCKS", 3)
    _, one = fitted(keys)
    paths = [tmp_path / f"{job}.jsonl" for job in range(3)]
    for job, path in enumerate(paths):
        run_part(one, job, path)
    whole, combined = bootstrap(one), combine(one, paths)
    assert combined.numbers == whole.numbers
    assert_array_equal(combined.draws.select("x"), whole.draws.select("x"))


def test_failed_draws_are_counted_and_reported(fitted, capsys):
    results, _ = fitted("formula: y ~ x + rare, derived: {root: sqrt(x)}, bootstrap: pairs")
    failed, slopes = results.numbers["m/all/boot_failed"], results.draws("m/all", "x")
    # Both rows of the rare dummy are missed with probability exp(-2).
    assert failed == np.isnan(slopes).sum() == pytest.approx(999 * np.exp(-2), abs=40)
    assert results.numbers["m/all/root/boot_failed"] == (slopes < 0).sum() > 0
    assert f"fails in {failed:.0f} of 999" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("formula: y ~ x, bootstrap: cluster", "needs the model's `cluster`"),
        ("formula: y ~ x, cluster: g, bootstrap: pairs", "would split the clusters"),
        ("formula: y ~ x, cluster: [g, t], bootstrap: wild", "not two"),
        ("formula: y ~ x, vcov: hac, lags: 2, bootstrap: pairs", "independent"),
        ("formula: 'y ~ [x ~ z]', bootstrap: wild", "without instruments"),
        ("formula: y ~ x, frequency: f, bootstrap: wild", "frequency"),
        ("formula: y ~ x + C(g), cluster: g, bootstrap: cluster", "absorb it"),
        ("formula: y ~ x, bootstrap: wilde", "did you mean 'wild'"),
    ],
)
def test_a_bootstrap_that_would_mislead_is_refused(fitted, keys, message):
    with pytest.raises(InputError, match=f"line 2.*{message}"):
        fitted(keys)
