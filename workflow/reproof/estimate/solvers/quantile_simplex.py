"""Barrodale and Roberts's simplex method, for a batch of resamples whose fits lie near a pilot's.

It needs only a few steps from there. It gives up on any draw whose optimum may not be unique,
since the interior-point method has the rule for ties.
"""

import numpy as np

from reproof.estimate.solvers.quantile_program import RANK_SLACK, Program
from reproof.expressions.values import Array

STEPS_PER_COLUMN = 10
# A row whose fit moves more slowly than this is parallel to the step, but for rounding error.
PARALLEL = 1e-7


def unique_vertices(program: Program) -> tuple[Array, Array, Array]:
    """As `optimal_vertices`, for a programme whose `y` holds the residuals of the pilot.

    It also says which draws are undecided: neither solved, nor shown to have no solution.
    """
    x, y, weights, target = program.x, program.y, program.weights, program.target
    vertices, coefficients = np.zeros(target.shape, dtype=np.intp), np.full(target.shape, np.nan)
    is_undecided = np.ones(len(weights), dtype=bool)
    nearest = np.argsort(np.abs(y), kind="stable")[: x.shape[1]]
    if np.linalg.svd(x[nearest], compute_uv=False)[-1] < PARALLEL:
        return vertices, coefficients, is_undecided
    active, basis = np.arange(len(weights)), np.tile(nearest, (len(weights), 1))
    inverse = np.tile(np.linalg.inv(x[nearest]), (len(weights), 1, 1))
    for _ in range(STEPS_PER_COLUMN * x.shape[1]):
        fit = np.einsum("dij,dj->di", inverse, y[basis])
        residuals = y - fit @ x.T
        residuals.put(on_fit := _flat(basis, len(y)), 0)
        # At the optimum, each row on the fit has a weighted rank between 0 and its weight.
        ranks = np.einsum("di,dij->dj", target - (weights * (residuals > 0)) @ x, inverse)
        excess = np.maximum(-ranks, ranks - weights.take(on_fit))
        worst = excess.argmax(axis=1)
        gain = excess[np.arange(len(worst)), worst]
        solved = active[is_unique := gain < -RANK_SLACK]
        vertices[solved], coefficients[solved] = basis[is_unique], fit[is_unique]
        is_undecided[solved] = False
        if not len(going := np.flatnonzero(gain > RANK_SLACK)):
            break
        state: tuple[Array, ...] = active, basis, inverse, weights, target, residuals, worst, gain
        active, basis, inverse, weights, target, residuals, worst, gain = (
            values.take(going, axis=0) for values in state
        )
        # The fit leaves the worst row, and moves on for as long as the loss falls.
        each = np.arange(len(going))
        edge = inverse[each, :, worst]
        rates = (edge * -np.sign(ranks[going, worst])[:, None]) @ x.T
        rates.put(_flat(basis, len(y)), 0)
        entering, is_bounded = _last_crossed(residuals, rates, weights, gain)
        basis[each, worst] = entering
        # The inverse of the new basis, by the Sherman-Morrison formula.
        loadings = np.einsum("di,dij->dj", x[entering], inverse)
        pivot = np.where(is_bounded, loadings[each, worst], np.nan)
        loadings[each, worst] -= 1
        inverse -= edge[:, :, None] * (loadings / pivot[:, None])[:, None, :]
        # A draw whose loss falls for ever has no solution, and its NaN ends its search.
        is_undecided[active[~is_bounded]] = False
    return vertices, coefficients, is_undecided


def _last_crossed(
    residuals: Array, rates: Array, weights: Array, gain: Array
) -> tuple[Array, Array]:
    """The row (draws,) at which the loss stops falling, and whether there is one (draws,).

    The loss falls at the rate `gain`, and each row that the fit crosses takes from that rate.
    """
    speeds, rows = np.abs(rates), rates.shape[1]
    is_ahead = ((residuals > 0) == (rates > 0)) & (speeds > PARALLEL)
    order = _rough_argsort(np.abs(residuals) / (speeds + PARALLEL**2))
    slowing = (weights * speeds * is_ahead).take(_flat(order, rows))
    has_stopped = np.cumsum(slowing, axis=1) >= gain[:, None]
    return order[np.arange(len(order)), has_stopped.argmax(axis=1)], has_stopped[:, -1]


def _rough_argsort(distances: Array) -> Array:
    """The order of each row of `distances`, which are not negative, to about four digits.

    Sorting single-precision keys with their positions in the last bits is much faster than
    `argsort`. A wrong order of two close rows costs at most another step of the search.
    """
    positions = np.arange(distances.shape[1], dtype=np.int32)
    mask = (1 << len(positions).bit_length()) - 1
    keys = distances.astype(np.float32).view(np.int32) & ~mask | positions
    keys.sort(axis=1)
    return keys & mask


def _flat(columns: Array, width: int) -> Array:
    """Each draw's columns (draws, m) as positions in a flattened array (draws, width)."""
    return columns + width * np.arange(len(columns))[:, None]
