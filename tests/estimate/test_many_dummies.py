"""Designs that are mostly dummies give the same numbers in sparse form as in dense."""

import numpy as np
import pandas as pd
import pytest

import reproof
from reproof.errors import InputError
from reproof.estimate.solvers import sparse


@pytest.fixture
def regions():
    rng, rows = np.random.default_rng(2), 3_000
    region, x = rng.integers(50, size=rows), rng.normal(size=rows)
    index = 0.5 * x + np.sin(region) / 2 + rng.logistic(size=rows)
    kind, weight = rng.choice(["a", "b", "c"], rows), rng.uniform(1, 2, rows)
    columns = {"y": 1 * (index > 0), "grade": np.digitize(index, [-1, 1])}
    columns["times"] = rng.integers(1, 90, rows)
    return pd.DataFrame({"region": region, "x": x, "kind": kind, "w": weight} | columns)


@pytest.mark.parametrize(
    ("outcome", "keys"),
    [
        ("y", {"effects": ["x", "region"]}),
        ("y", {"estimator": "logit", "effects": ["x", "region", "kind"], "weights": "w"}),
        ("y", {"vcov": "hc3", "weights": "w"}),
        ("y", {"vcov": "hc1", "frequency": "times"}),
        ("y", {"cluster": "region"}),
        ("y", {"cluster": ["region", "times"], "like": "fixest"}),
        ("y", {"estimator": "logit", "vcov": "hc2"}),
        ("y", {"estimator": "probit", "cluster": "times", "like": "fixest"}),
        ("y", {"estimator": "probit", "predictions": {"p": {"x": 1}}}),
        ("grade", {"estimator": "poisson", "absorb": "kind", "effects": ["x"]}),
        ("grade", {"estimator": "ordered_logit", "effects": ["x"]}),
        ("grade", {"estimator": "multinomial", "effects": ["x"]}),
        ("grade", {"estimator": "tobit", "lower": 0, "effects": ["x"]}),
    ],
)
def test_sparse_products_give_the_dense_numbers(outcome, keys, regions, monkeypatch):
    terms = "x + I(x**2)" if "absorb" in keys else "x * kind"
    study = {"models": {"m": {"formula": f"{outcome} ~ {terms} + C(region)"} | keys}}
    expected = dict(reproof.run(study, regions).numbers)
    monkeypatch.setattr(sparse, "MANY_CELLS", 0)
    assert dict(reproof.run(study, regions).numbers) == pytest.approx(expected, rel=1e-7, abs=1e-9)


def test_separation_is_still_found_in_sparse_form(regions, monkeypatch):
    monkeypatch.setattr(sparse, "MANY_CELLS", 0)
    regions["sure"] = regions.y * (regions.region == 7) * regions.w
    model = {"estimator": "logit", "formula": "y ~ x + sure + C(region)"}
    with pytest.raises(InputError, match=r"separation: .*sure"):
        reproof.run({"models": {"m": model}}, regions)
