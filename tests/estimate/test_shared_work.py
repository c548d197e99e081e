"""Large fits share work and use threads, and neither changes a number."""

import numpy as np
import pandas as pd
import pytest

import reproof
from reproof.estimate.solvers import fixed_effects, reuse, threads
from reproof.estimate.solvers.fixed_effects import FixedEffects

ROWS = 24_000


def careers(moving, chain=False):
    """Workers, firms and years. In a `chain`, workers move only to the next firm."""
    rng = np.random.default_rng(1)
    worker, year = np.divmod(np.arange(ROWS), 6)
    spell = np.cumsum((year == 0) | (rng.random(ROWS) < moving)) - 1
    firm = worker // 2 + spell % 2 if chain else rng.integers(400, size=ROWS)[spell]
    columns = dict(zip(["x", "z", "y1", "y2"], rng.normal(size=(4, ROWS)), strict=True))
    groups = {"worker": worker, "firm": firm, "year": year}
    return pd.DataFrame(groups | columns | {"w": rng.uniform(0.1, 3, ROWS)})


@pytest.mark.parametrize("effects", [["worker", "firm"], ["worker", "firm", "year"]])
@pytest.mark.parametrize(("moving", "chain"), [(0, False), (0.02, False), (1, False), (0.2, True)])
def test_the_sweep_of_many_rows_agrees_with_the_library(effects, moving, chain, monkeypatch):
    data = careers(moving, chain)
    groups, weights = [data[name].to_numpy() for name in effects], data.w.to_numpy()
    columns = np.column_stack([data.x + np.sin(data.firm), data.firm / 400 + data.worker % 3])
    found = FixedEffects(groups, weights).sweep(columns)
    monkeypatch.setattr(fixed_effects, "MANY_ROWS", 10 * ROWS)
    np.testing.assert_allclose(found, FixedEffects(groups, weights).sweep(columns), atol=1e-9)


@pytest.mark.parametrize("chain", [False, True])
def test_a_model_has_the_same_bits_alone_among_others_and_on_threads(chain, monkeypatch):
    data = careers(0.1, chain)
    data["fewer"] = data.y1.where(data.z < 2)
    common = {"absorb": ["worker", "firm"], "cluster": "firm"}
    models = {
        "first": common | {"formula": "y1 ~ x"},
        "second": common | {"formula": "y2 ~ x + z"},
        "weighted": common | {"formula": "y2 ~ x + z", "weights": "w"},
        "fewer": common | {"formula": "fewer ~ x + z", "weights": "w"},
    }
    alone = {name: reproof.run({"models": {name: one}}, data) for name, one in models.items()}
    monkeypatch.setattr(threads, "LONG_COLUMN", 0)
    monkeypatch.setattr(threads, "granted_cores", lambda: 3)
    together = reproof.run({"models": models}, data)
    for name, results in alone.items():
        expected, found = results.fit(name).estimate, together.fit(name).estimate
        np.testing.assert_array_equal(found.coefficients, expected.coefficients)
        np.testing.assert_array_equal(found.covariance, expected.covariance)


@pytest.fixture
def swept(monkeypatch):
    """The last value of each column that is swept, as it was before."""
    values, sweep = [], FixedEffects.sweep_in_place

    def counted(effects, column):
        values.append(column[-1])
        sweep(effects, column)

    monkeypatch.setattr(FixedEffects, "sweep_in_place", counted)
    return values


def test_each_column_is_swept_once_for_each_sample_in_any_order_of_models(swept):
    data, absorb = careers(0.1), {"absorb": ["worker", "year"], "samples": ["all", "late"]}
    formulas = ["y1 ~ x", "y2 ~ z", "y2 ~ x", "y1 ~ x + z"]
    models = {f"m{at}": absorb | {"formula": formula} for at, formula in enumerate(formulas)}
    found = reproof.run({"samples": {"late": "year > 0"}, "models": models}, data)
    assert sorted(swept) == sorted([*data.iloc[-1][["x", "z", "y1", "y2"]]] * 2)
    assert [*found.results.estimates] == [(name, s) for name in models for s in ("all", "late")]


def test_a_full_cache_keeps_only_the_work_of_the_last_fit(swept, monkeypatch):
    monkeypatch.setattr(reuse, "MOST_BYTES", 0)
    data, formulas = careers(0.1), ["y1 ~ x", "y2 ~ x", "y1 ~ z"]
    models = {f"m{at}": {"absorb": "worker", "formula": one} for at, one in enumerate(formulas)}
    reproof.run({"models": models}, data)
    assert sorted(swept) == sorted(data.iloc[-1][["x", "z", "y1", "y1", "y2"]])


def test_columns_that_differ_in_one_row_are_not_taken_for_each_other():
    data = careers(0.1)
    data["y2"] = data.y1 + (data.index == 5)
    model = {"for_each": {"y": ["y1", "y2"]}, "formula": "{y} ~ x", "absorb": "worker"}
    numbers = reproof.run({"models": {"m": model}}, data).numbers
    x = data.x - data.groupby("worker").x.transform("mean")
    change = numbers["m@y2/all/x/estimate"] - numbers["m@y1/all/x/estimate"]
    assert change == pytest.approx(x[5] / (x @ x))


def test_a_likelihood_in_blocks_is_the_whole_one_and_has_the_same_bits_on_threads(monkeypatch):
    study = {"models": {"m": {"estimator": "logit", "formula": "I(y1 > x) ~ x", "weights": "w"}}}

    def coefficients():
        return reproof.run(study, careers(0)).fit("m").estimate.coefficients

    whole = coefficients()
    monkeypatch.setattr(threads, "BLOCK_ROWS", 1_001)
    np.testing.assert_allclose(in_blocks := coefficients(), whole, rtol=1e-11)
    monkeypatch.setattr(threads, "LONG_COLUMN", 0)
    monkeypatch.setattr(threads, "granted_cores", lambda: 3)
    np.testing.assert_array_equal(coefficients(), in_blocks)
