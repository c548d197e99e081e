"""Newton's method with step halving, for a batch of likelihoods at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any, ClassVar, cast

import numpy as np

from reproof.estimate.solvers.least_squares import gram_root, weighted_gram, weighted_root
from reproof.estimate.solvers.sparse import SPARSE_CONDITION, sparse_form, sparse_gram
from reproof.estimate.solvers.threads import map_blocks
from reproof.expressions.values import Array

ITERATIONS = 200
# These suit an average log-likelihood whose curvature is usually near 1.
CONVERGED = 1e-18
FLAT = 1e-13
ROUNDING = 1e-13
CELLS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Batch:
    """Data sets stacked on one leading axis, with regressors made orthonormal for the solver.

    `y` and `shares` are (size, n) and `x` is (size, n, k). An array that all members share has size
    1.
    """

    y: Array
    x: Array
    """Orthonormal under `shares`: the regressors times `root`."""
    shares: Array
    """Each row's weight; they sum to 1."""
    root: Array
    """(size, k, k): it converts coefficients on `x` to those on the original regressors."""
    shape: tuple[int, ...]
    """The leading axes as they were given."""
    least_curvature: ClassVar[float] = FLAT
    """Below this, the likelihood counts as flat and the search fails."""

    @classmethod
    def of(cls, y: Array, x: Array, weights: Array | None, *, sparsely: bool = False) -> "Batch":
        """`sparsely` allows a `SparseBatch`, for an objective that uses only the methods."""
        y, x = np.asarray(y, dtype=float), np.asarray(x, dtype=float)
        n, k = x.shape[-2:]
        weights = np.ones(n) if weights is None else weights
        shape = np.broadcast_shapes(y.shape[:-1], x.shape[:-2], weights.shape[:-1])

        def flat(values: Array, *tail: int) -> Array:
            is_shared = values.ndim == len(tail)
            return np.broadcast_to(values, tail if is_shared else shape + tail).reshape(-1, *tail)

        matrix = sparse_form(x) if sparsely else None
        x, shares = flat(x, n, k), flat(weights / weights.sum(axis=-1, keepdims=True), n)
        if matrix is not None:
            root = gram_root(sparse_gram(matrix, shares.mean(axis=0)), SPARSE_CONDITION)
            if np.isfinite(root).all():
                return SparseBatch(flat(y, n), x, shares, root[None], shape, matrix)
        root = weighted_root(x, shares.mean(axis=0))
        return cls(flat(y, n), (root.mT @ x.mT).mT, shares, root, shape)

    def take(self, members: Array) -> tuple[Array, Array, Array]:
        """y, x and the shares of these members."""
        y, x, shares = (v if len(v) == 1 else v[members] for v in (self.y, self.x, self.shares))
        return y, x, shares

    def index(self, x: Array, parameters: Array) -> Array:
        """Each row's x'b (size, n), for an `x` from `take`."""
        return cast(Array, np.matvec(x, parameters))

    def sums(self, x: Array, values: Array) -> Array:
        """X'v (size, k), for `values` (size, n)."""
        return cast(Array, np.vecmat(values, x))

    def gram(self, x: Array, weights: Array) -> Array:
        """X'WX (size, k, k), for `weights` (size, n)."""
        return weighted_gram(x, weights)

    def shaped(self, values: Array) -> Array:
        """Results (size, ...) with the batch's original leading axes restored."""
        return values.reshape(self.shape + values.shape[1:])


@dataclass(frozen=True)
class SparseBatch(Batch):
    """A batch that shares a sparse `matrix` of regressors, which `root` would make dense.

    So `x` is the regressors as given, and `root` is applied in `index`, `sums` and `gram`.
    """

    matrix: Any
    # Its products are too rough to tell a nearly flat likelihood from one with no maximum.
    least_curvature = 1e-4

    def index(self, x: Array, parameters: Array) -> Array:
        return np.asarray(self.matrix @ (self.root[0] @ parameters.T)).T

    def sums(self, x: Array, values: Array) -> Array:
        return np.asarray(values @ self.matrix @ self.root[0])

    def gram(self, x: Array, weights: Array) -> Array:
        grams = np.array([sparse_gram(self.matrix, one) for one in weights])
        return cast(Array, self.root.mT @ grams @ self.root)


Objective = Callable[[Array, Array, Array, Array], tuple[Array, Array, Array]]
"""From parameters, y, x and shares: the value, its gradient, and minus its Hessian."""


def by_blocks(objective: Objective) -> Objective:
    """An objective that is a sum over rows, computed a block of rows at a time, which is faster."""

    def summed(parameters: Array, y: Array, x: Array, shares: Array) -> tuple[Array, Array, Array]:
        parts = map_blocks(
            lambda rows: objective(parameters, y[:, rows], x[:, rows], shares[:, rows]), y.shape[1]
        )
        value, gradient, information = (reduce(np.add, one) for one in zip(*parts, strict=True))
        return value, gradient, information

    return summed


@dataclass(frozen=True)
class Maximum:
    """The result of `maximise`, with one entry for each member of the batch."""

    parameters: Array
    """NaN for a member that did not converge."""
    value: Array
    root: Array
    """`root @ root.mT` is the inverse of minus the Hessian."""
    last_step: Array
    """Where there is no maximum, the direction in which the likelihood keeps rising."""


def maximise(objective: Objective, batch: Batch, start: Array) -> Maximum:
    """Maximise each member's objective from `start` (size, parameters); NaN starts are skipped."""
    size, width = start.shape
    found = Maximum(
        np.full((size, width), np.nan),
        np.full(size, np.nan),
        np.full((size, width, width), np.nan),
        np.zeros((size, width)),
    )
    wanted = np.flatnonzero(np.isfinite(start).all(axis=1))
    step = max(1, CELLS_AT_ONCE // batch.y.shape[1])
    with np.errstate(all="ignore"):  # a step may overflow, and is then halved
        for first in range(0, len(wanted), step):
            members = wanted[first : first + step]
            _iterate(objective, batch, members, start[members], found)
    return found


def _iterate(
    objective: Objective, batch: Batch, members: Array, trial: Array, found: Maximum
) -> None:
    """Run Newton's method on these members until each converges or fails, and fill `found`."""
    best, best_value = trial.copy(), np.full(len(members), -np.inf)
    is_last = np.zeros(len(members), dtype=bool)
    for _ in range(ITERATIONS):
        value, gradient, information = objective(trial, *batch.take(members))
        improved = value >= best_value - ROUNDING * (1 + np.abs(best_value))
        improved &= np.isfinite(information).all(axis=(1, 2))
        curvature, axes = np.linalg.eigh(np.where(improved[:, None, None], information, 1.0))
        # Where the likelihood is not concave, the curvature's size still gives a step uphill.
        size, slope = np.abs(curvature), np.vecmat(gradient, axes)
        step = np.matvec(axes, slope / size)
        is_flat = improved & (
            size.min(axis=1) < batch.least_curvature * np.maximum(size.max(axis=1), 1)
        )
        is_maximum = improved & is_last & ~is_flat & (curvature[:, 0] > 0)
        done = members[is_maximum]
        found.parameters[done], found.value[done] = trial[is_maximum], value[is_maximum]
        found.root[done] = (axes / np.sqrt(size)[:, None, :])[is_maximum]
        found.last_step[members[improved & ~is_flat]] = step[improved & ~is_flat]

        active = ~is_flat & ~(improved & is_last)
        if not active.any():
            return
        is_last = improved & (np.vecdot(slope, slope / size) < CONVERGED)
        best[improved], best_value[improved] = trial[improved], value[improved]
        trial = np.where(improved[:, None], trial + step, (best + trial) / 2)
        members, trial, best = members[active], trial[active], best[active]
        best_value, is_last = best_value[active], is_last[active]


def mills_ratio(index: Array, log_probability: Array) -> Array:
    """φ/Φ, from log Φ, so that it stays finite in the tail."""
    return cast(Array, np.exp(-0.5 * index**2 - log_probability) / np.sqrt(2 * np.pi))
