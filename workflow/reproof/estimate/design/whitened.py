"""A design's matrices in the form to which plain least squares applies."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reproof.estimate.solvers.fixed_effects import sweep
from reproof.estimate.solvers.least_squares import Solution, least_squares
from reproof.estimate.solvers.reuse import reusable
from reproof.expressions.values import Array


@dataclass(frozen=True)
class Whitened:
    """`y`, `x` and `z` with fixed effects swept out, and each row times the root of its weight."""

    y: Array
    x: Array
    z: Array | None
    exogenous: int
    """How many leading columns `x` and `z` share."""
    absorbed_df: int
    """The degrees of freedom that the fixed effects use, beyond those of the columns."""

    @cached_property
    def first_stage(self) -> Solution:
        """Each endogenous regressor on `z`. The regressors form the last axis of the batch."""
        assert self.z is not None
        return least_squares(self.x[..., self.exogenous :].mT, self.z[..., None, :, :])

    @cached_property
    def projected(self) -> Array:
        """`x` projected on the instruments, (..., n, k). Without instruments it is `x`."""
        if self.z is None:
            return self.x
        fitted = self.x[..., self.exogenous :] - self.first_stage.residuals.mT
        return beside(self.x[..., : self.exogenous], fitted)


def whiten(
    y: Array,
    x: Array,
    z: Array | None,
    exogenous: int,
    absorbed: list[Array],
    weights: Array | None,
    absorbed_df: int = 0,
    has_intercept: bool = False,
) -> Whitened:
    """Sweep the `absorbed` effects out of each column once, and apply the weights.

    With an intercept, each column gets its overall mean back, as in Stata's areg. The slopes are
    the same, and the intercept is the average effect.
    """
    if not absorbed and weights is None:
        return Whitened(y, x, z, exogenous, absorbed_df)
    options = absorbed, weights, has_intercept
    y, x = _whitened(y[..., None], *options)[..., 0], _whitened(x, *options)
    z = None if z is None else beside(x[..., :exogenous], _whitened(z[..., exogenous:], *options))
    return Whitened(y, x, z, exogenous, absorbed_df - bool(absorbed and has_intercept))


@reusable
def _whitened(x: Array, absorbed: list[Array], weights: Array | None, has_intercept: bool) -> Array:
    swept = sweep(x, absorbed, weights) if absorbed else x
    if absorbed and has_intercept:
        swept = swept + np.average(x, axis=-2, weights=weights, keepdims=True)
    return swept if weights is None else swept * np.sqrt(weights)[:, None]


def beside(*matrices: Array) -> Array:
    """The matrices (..., n, columns) side by side, with their leading axes broadcast."""
    batch = np.broadcast_shapes(*(matrix.shape[:-2] for matrix in matrices))
    columns = [np.broadcast_to(m.mT, (*batch, *m.mT.shape[-2:])) for m in matrices]
    return np.concatenate(columns, axis=-2).mT
