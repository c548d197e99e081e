"""The covariance and Wald tests of a solved linear model."""

from dataclasses import replace

import numpy as np

from reproof.estimate.covariance import (
    is_robust,
    meat_root,
    needs_leverage,
    regression_meat,
    times_root,
)
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.sample import Sample
from reproof.estimate.design.whitened import Whitened
from reproof.estimate.postestimation.inference import wald_by_root
from reproof.estimate.solvers.least_squares import Solution
from reproof.expressions.values import Array
from reproof.spec.model import Model

PERFECT_FIT = 2e-15


def zero_if_perfect(design: Design, data: Whitened, solution: Solution) -> Solution:
    """Set a perfect fit's residuals to zero: they are rounding error, and support no test."""
    size = np.sqrt(np.vecdot(design.weighted(design.y), design.y))
    size = size + np.vecdot(np.sqrt(np.vecdot(data.x.mT, data.x.mT)), np.abs(solution.coefficients))
    is_perfect = np.sqrt(np.vecdot(solution.residuals, solution.residuals)) <= PERFECT_FIT * size
    if not is_perfect.any():
        return solution
    return replace(solution, residuals=solution.residuals * ~is_perfect[..., None])


def linear_meat(sample: Sample, model: Model, data: Whitened, solution: Solution) -> Array:
    """The middle of the sandwich (..., k, k), in the basis of `solution.root`."""
    k = data.x.shape[-1] + data.absorbed_df
    if not is_robust(model):
        divisor = sample.n if model.conventions.variance_divisor == "N" else sample.n - k
        variance: Array = np.vecdot(solution.residuals, solution.residuals) / divisor
        return variance[..., None, None] * np.eye(data.x.shape[-1])
    root, leverage = solution.root, None
    if needs_leverage(model):
        basis = times_root(data.projected, root)
        other = basis if data.z is None else times_root(data.x, root)
        leverage = np.vecdot(basis, other) + sample.absorbed_leverage()
    return regression_meat(data.projected, root, solution.residuals, sample, model, k, leverage)


def last_terms_test(
    solution: Solution, meat: Array, first: int, df: float | None
) -> tuple[Array, Array]:
    """The Wald statistic and p-value for the coefficients from `first` on being zero.

    `root` is triangular, so they are zero in its basis too, where no digits are lost.
    """
    rotated = np.linalg.solve(solution.root, solution.coefficients[..., None])[..., 0]
    return wald_by_root(rotated[..., first:], meat_root(solution.root, meat)[..., first:, :], df)
