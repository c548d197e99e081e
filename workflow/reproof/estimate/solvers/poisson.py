"""Poisson regression with absorbed effects, by Newton's method, and its separated rows.

Each step is a weighted least-squares fit from which the effects are swept out, as in Correia,
Guimarães and Zylkin (2020). Early steps are solved roughly, and each sweep starts from the last.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from reproof.errors import InputError
from reproof.estimate.solvers.fixed_effects import TOLERANCE, FixedEffects
from reproof.estimate.solvers.least_squares import weighted_root
from reproof.estimate.solvers.threads import map_columns
from reproof.expressions.values import Array

ITERATIONS, HALVINGS = 200, 40
# The fit has converged when a step moves no row's log mean by more than this.
CONVERGED = 1e-8
# A row whose log mean moves by less than this stays where it is, in the test for separation.
AT_REST = 1e-6


@dataclass(frozen=True)
class PoissonFit:
    """The maximum, unless some rows are `separated`: then there is none until they are dropped."""

    coefficients: Array
    """(k,)"""
    index: Array
    """Each row's log mean, (n,)."""
    swept: Array
    """The regressors less their fit on the effects, weighted by the means, (n, k)."""
    separated: Array
    """Whether each row is a zero whose mean falls for ever as the likelihood rises, (n,)."""


def solve_poisson(
    y: Array, x: Array, groups: list[Array], weights: Array, offset: Array, start: Array | None
) -> PoissonFit | None:
    """Fit y (n,) on x (n, k) and the effects, from the slopes `start`. None if that fails.

    Every level of every effect must have a positive outcome, and every weight be positive.
    """
    coefficients = np.zeros(x.shape[1]) if start is None else start
    weighted_y, size = weights * y, 1.0
    # The regressors and then the working residuals, each swept in place.
    columns = np.empty((x.shape[1] + 1, len(y)))
    columns[:-1], swept, left = x.T, columns[:-1].T, columns[-1]
    targets = [np.bincount(group, weighted_y) for group in groups]
    index = offset + x @ coefficients
    index = index - index.max()
    with np.errstate(all="ignore"), suppress(InputError):
        means = weights * np.exp(index)
        for _ in range(ITERATIONS):
            if size > 0.03:
                # Far from the maximum, each effect's exact solution is a better step than Newton's.
                for group, target in zip(groups, targets, strict=True):
                    means *= (ratio := target / np.bincount(group, means)).take(group)
                    index += np.log(ratio).take(group)
            if not np.isfinite(means).all():
                return None
            residuals = np.divide(weighted_y, means, np.zeros(len(y)), where=y > 0) - 1
            left[:], tolerance = residuals, float(np.clip(1e-3 * size**2, TOLERANCE, 1e-3))
            sweep = partial(FixedEffects(groups, means).sweep_in_place, tolerance=tolerance)
            map_columns(sweep, columns)
            root = weighted_root(swept, means)
            change = root @ ((left * means) @ swept @ root)
            step = residuals - left + swept @ change
            if not np.isfinite(step).all():
                return None
            separated = _separated(y, step, means)
            if separated.any() or (np.abs(step).max() < CONVERGED and size < 1e-3):
                return PoissonFit(coefficients + change, index + step, swept, separated)
            size = float(np.sqrt(means @ step**2 / means.sum()))
            share, means = _ascent(weighted_y, means, step)
            coefficients, index = coefficients + share * change, index + share * step
    return None


def _ascent(weighted_y: Array, means: Array, step: Array) -> tuple[float, Array]:
    """The share of the step that raises the likelihood, and the weighted means after it."""
    share, slope, total = 1.0, weighted_y @ step, means.sum()
    for _ in range(HALVINGS):
        moved = means * np.exp(share * step)
        if share * slope - (moved.sum() - total) > -1e-12 * total:
            break
        share /= 2
    return share, moved


def _separated(y: Array, step: Array, means: Array) -> Array:
    """The zeros that a step shows to be separated.

    A step that moves no positive outcome, and only lowers zeros, raises the likelihood for ever.
    """
    none = np.zeros(len(y), dtype=bool)
    if step.min() > -0.5 or np.abs(step[y > 0]).max() > AT_REST:
        return none
    if step.max() <= AT_REST:
        return step < -1e3 * AT_REST
    # With several such directions, a zero whose mean has all but vanished may move up as well.
    return np.asarray((step < -0.5) & (means < 1e-9 * means.mean()))
