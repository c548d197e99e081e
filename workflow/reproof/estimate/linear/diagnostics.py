"""Specification tests of linear models: instruments, and serial correlation."""

from dataclasses import replace
from typing import Any

import numpy as np
import scipy

from reproof.data.timeline import Timeline
from reproof.errors import InputError
from reproof.estimate.covariance import (
    cluster_count,
    inference_df,
    is_robust,
    score_variance,
    times_root,
)
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.whitened import Whitened, beside
from reproof.estimate.goodness_of_fit import r_squared
from reproof.estimate.linear.covariance import last_terms_test, linear_meat, zero_if_perfect
from reproof.estimate.postestimation.inference import wald
from reproof.estimate.solvers.least_squares import gram_root, least_squares
from reproof.expressions.values import Array
from reproof.spec.model import Model

# A direction shorter than this share of its regressor is rounding error.
NEGLIGIBLE = 1e-8


def instrument_tests(design: Design, model: Model, residuals: Array) -> dict[str, Any]:
    """The tests of endogeneity and overidentification, from the whitened residuals (..., n)."""
    return _endogeneity(design, model) | _overidentification(design, model, residuals)


def lagged(values: Array, timeline: Timeline, periods: int, absent: float) -> Array:
    """Each row's value some periods earlier, or `absent` where there is no such row."""
    earlier = timeline.earlier(periods)
    return np.where(earlier >= 0, values[..., earlier], absent)


def _endogeneity(design: Design, model: Model) -> dict[str, Any]:
    """The Wu-Hausman test: the F of the first stages' residuals when added to the equation."""
    data = design.whitened
    lengths = np.linalg.norm(data.x[..., design.exogenous :], axis=-2, keepdims=True)
    unexplained = np.nan_to_num(data.first_stage.residuals.mT / lengths)
    axes, sizes, _ = np.linalg.svd(unexplained, full_matrices=False)
    # Identities such as experience = age - schooling - 6 make the residuals collinear.
    count = int((sizes > NEGLIGIBLE).sum(axis=-1).max())
    k = len(design.terms) + count + data.absorbed_df
    if not count or design.n <= k:
        return {}
    controlled = replace(data, x=beside(data.x, axes[..., :count]), z=None)
    solution = zero_if_perfect(design, controlled, least_squares(controlled.y, controlled.x))
    meat = linear_meat(design, model, controlled, solution)
    statistic, p = last_terms_test(
        solution, meat, len(design.terms), inference_df(design, model, k)
    )
    return {"endogeneity/statistic": statistic, "endogeneity/p": p}


def _overidentification(design: Design, model: Model, residuals: Array) -> dict[str, Any]:
    """Sargan's test of the overidentifying restrictions or, with robust errors, Hansen's J."""
    z, explained = design.whitened.z, design.whitened.projected
    assert z is not None
    count = z.shape[-1] - explained.shape[-1]
    # With no more clusters than restrictions, J is a constant whatever the data.
    if not count or (design.clusters and cluster_count(design) <= count):
        return {}
    # The combinations of the instruments that are orthogonal to the projected regressors.
    root = design.whitened.first_stage.root[..., 0, :, :]
    basis = times_root(z, root)
    unused = np.linalg.qr(basis.mT @ explained, mode="complete")[0][..., -count:]
    spare = times_root(basis, unused)
    spare = times_root(spare, gram_root(spare.mT @ spare))
    scores = spare * residuals[..., None]
    if is_robust(model):
        variance = score_variance(scores, design, model)
    else:
        variance = (np.vecdot(residuals, residuals) / design.n)[..., None, None] * np.eye(count)
    statistic, p = wald(scores.sum(axis=-2), variance, None)
    return {"overid/statistic": statistic, "overid/p": p}


def breusch_godfrey(design: Design, data: Whitened, residuals: Array, order: int) -> dict[str, Any]:
    """The test of serial correlation up to this order, as N R² and as F.

    A residual from before the sample, a gap or another entity counts as zero.
    """
    assert design.timeline is not None
    df = design.n - len(design.terms) - order
    if df <= 0 or (design.timeline.earlier(order) < 0).all():
        raise InputError(f"the series is too short to test for serial correlation of order {order}")
    lags = [lagged(residuals, design.timeline, lag, 0.0) for lag in range(1, order + 1)]
    left = least_squares(residuals, beside(data.x, np.stack(lags, axis=-1))).residuals
    with np.errstate(all="ignore"):
        r2 = r_squared(residuals, np.vecdot(left, left), None, centred=False)
        f = r2 / order / ((1 - r2) / df)
    name = f"serial_correlation:{order}"
    return {
        f"{name}/statistic": design.n * r2,
        f"{name}/p": scipy.special.chdtrc(order, design.n * r2),
        f"{name}/f": f,
        f"{name}/f_p": scipy.special.fdtrc(order, df, f),
    }
