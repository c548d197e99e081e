"""Regression discontinuity, against weighted regressions that give the same numbers."""

import re
import sys

import numpy as np
import pytest
import statsmodels.formula.api as smf

import reproof
from reproof.errors import InputError

RD = {"estimator": "rd", "running": "x", "cutoff": 0.5}


@pytest.fixture
def data(panel):
    rows = panel.sample(frac=0.9, random_state=2)
    rows = rows.assign(
        u=rows.x - 0.5, right=1.0 * (rows.x >= 0.5), firm="f" + rows.firm.astype(str)
    )
    return rows.assign(
        y=(rows.y + 2 * rows.right).mask(rows.z3 > 1.5), taken=1.0 * (2 * rows.right + rows.z2 > 1)
    )


def local(data, formula, kernel=lambda u: 1 - abs(u), weights=1):
    """The regression within a bandwidth of 1.5."""
    rows = data.assign(k=kernel(data.u / 1.5) * weights)[abs(data.u) < 1.5].dropna(subset="y")
    return smf.wls(formula, rows, weights=rows.k).fit(cov_type="HC0")


@pytest.mark.parametrize(
    ("name", "kernel"),
    [
        ("triangular", lambda u: 1 - abs(u)),
        ("uniform", lambda u: 1),
        ("epanechnikov", lambda u: 1 - u**2),
    ],
)
def test_with_one_bandwidth_the_robust_estimate_is_the_quadratics(data, fit, name, kernel):
    keys = {"bandwidth": 1.5, "vcov": "hc0", "kernel": name, "weights": "w"}
    found = fit(data, "y ~ 1", **RD, **keys, derived={"half": "robust / 2"})
    for term, polynomial in (("conventional", "u"), ("robust", "(u + I(u**2))")):
        expected = local(data, f"y ~ right * {polynomial}", kernel, data.w)
        assert found[f"{term}/estimate"] == pytest.approx(expected.params["right"], rel=1e-9)
        assert found[f"{term}/p"] == pytest.approx(expected.pvalues["right"], rel=1e-8)
    assert found["n_left"] + found["n_right"] == expected.nobs < found["n"] == data.y.count()
    assert found["half/se"] == pytest.approx(found["robust/se"] / 2)


def test_clustered_errors_are_those_of_a_regression_on_each_side(data, fit):
    found = fit(data, "y ~ 1", **RD, bandwidth=1.5, cluster="firm")
    variance = 0
    for _, rows in data[abs(data.u) < 1.5].dropna(subset="y").groupby("right"):
        side, groups = smf.wls("y ~ u", rows, weights=1.5 - abs(rows.u)), rows.firm.factorize()[0]
        variance += side.fit(cov_type="cluster", cov_kwds={"groups": groups}).bse["Intercept"] ** 2
    assert found["conventional/se"] == pytest.approx(np.sqrt(variance), rel=1e-9)


def test_fuzzy_designs_kinks_and_covariates(data, numbers_of):
    model = RD | {"formula": "y ~ z1 + kind", "bandwidth": 1.5}
    models = {"fuzzy": model | {"fuzzy": "taken"}, "kink": model | {"derivative": 1}}
    numbers = numbers_of(data, models=models)
    outcome, treatment = (
        local(data, f"{y} ~ right * u + z1 + kind").params for y in ("y", "taken")
    )
    expected = {
        "fuzzy": outcome["right"] / treatment["right"],
        "fuzzy:first_stage": treatment["right"],
        "kink": outcome["right:u"],
    }
    found = {name: numbers[f"{name}/all/conventional/estimate"] for name in expected}
    assert found == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("rule", ["mserd", "msetwo"])
def test_the_gap_in_the_figure_is_the_estimate(data, rule, tmp_path):
    study = {
        "models": {"m": RD | {"formula": "y ~ z1", "bandwidth_rule": rule}},
        "figures": {"f": {"kind": "discontinuity", "model": "m", "bins": 8, "intervals": True}},
    }
    found = reproof.run(study, data, project=tmp_path)
    lines = found.figures["f"].figure.axes[0].lines
    left, right = (line.get_xydata()[0] for line in lines if len(line.get_xdata()) == 100)
    assert right - left == pytest.approx([0, found.numbers["m/all/conventional/estimate"]])
    assert ("m/all/bandwidth" in found.numbers) == (rule == "mserd")
    assert "nearest-neighbour" in str(next(iter(found.tables.values())))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"cutoff": 9}, "must lie inside the range of 'x'"),
        ({"bandwidth": 0.001}, "rdrobust cannot fit this: Not enough"),
        ({"running": "kind"}, "kind"),
        ({"bootstrap": "pairs"}, "does not support `bootstrap`"),
        ({"absorb": "firm"}, "does not support `absorb`"),
        ({"effects": "z1"}, "does not support `effects`"),
        ({"cluster": ["firm", "year"]}, "two `cluster` columns"),
        ({"cluster": "d"}, "too few clusters"),
        ({"bandwidth": 1, "bandwidth_rule": "cerrd"}, "`bandwidth` is given"),
        ({"derived": {"bias": "conventional - robust"}}, "covariances between terms"),
    ],
)
def test_what_cannot_be_done_is_refused(data, fit, keys, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        fit(data, "y ~ z1", **RD | keys)


def test_without_the_extra_the_message_gives_the_command(data, fit, monkeypatch):
    monkeypatch.setitem(sys.modules, "rdrobust", None)
    with pytest.raises(InputError, match="pip install rdrobust"):
        fit(data, "y ~ 1", **RD)
