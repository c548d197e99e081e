"""The solvers of a linear model: statsmodels and linearmodels, or the batched kernel."""

from dataclasses import replace

import numpy as np

from reproof.estimate.design.whitened import Whitened
from reproof.estimate.solvers.least_squares import (
    Solution,
    least_squares,
    power_of_two_scale,
    triangular_root,
)
from reproof.estimate.solvers.sparse import cross_products
from reproof.expressions.values import Array


def solve_batch(data: Whitened) -> Solution:
    """Solve with the numpy kernel. With instruments, `root` is the projected regressors'."""
    x = data.projected
    solution = least_squares(data.y, x, cross_products(x) if x.ndim == 2 else None)
    if data.z is None:
        return solution
    return replace(solution, residuals=data.y - np.matvec(data.x, solution.coefficients))


def solve_by_library(data: Whitened) -> Solution:
    """As `solve_batch`, for a single data set."""
    return _least_squares(data) if data.z is None else _two_stage(data)


def _least_squares(data: Whitened) -> Solution:
    from statsmodels.regression.linear_model import OLS

    scale = power_of_two_scale(data.x)
    fit = OLS(data.y, data.x / scale, hasconst=False).fit(method="qr")
    # statsmodels' own covariance inverts X'X, which loses twice as many digits as its
    # pseudoinverse P. Since P P' is the same matrix, P's triangular factor is the root.
    root = _r_factor(fit.model.pinv_wexog[::-1].T).T[::-1, ::-1]
    root = root * np.sign(root.diagonal()) / scale[:, None]
    return Solution(fit.params / scale, root, fit.resid)


def _two_stage(data: Whitened) -> Solution:
    from linearmodels.iv import IV2SLS

    assert data.z is not None
    # linearmodels solves the normal equations, so it is given regressors and instruments in
    # orthonormal bases. Both changes of basis are triangular, and keep the exogenous columns apart.
    root, shared = triangular_root(_r_factor(data.projected)), data.exogenous
    x, z = data.x @ root, np.linalg.qr(data.z / power_of_two_scale(data.z))[0]
    model = IV2SLS(data.y, x[:, :shared] if shared else None, x[:, shared:], z[:, shared:])
    fit = model.fit(cov_type="unadjusted")
    return Solution(root @ fit.params.to_numpy(), root, fit.resids.to_numpy())


def _r_factor(matrix: Array) -> Array:
    return np.asarray(np.linalg.qr(matrix, mode="r"))
