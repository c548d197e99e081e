"""Absorbing fixed effects: sweeping them out of columns, and their rank and leverage.

Each effect is an array of codes from 0, one for each row. Sweeping effects out of a column replaces
it by its residuals on their dummies. The finest effect is the one that has the most levels.
"""

import os
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from reproof.errors import InputError
from reproof.estimate.solvers.effect_equations import EffectEquations, reciprocal
from reproof.estimate.solvers.reuse import reusable
from reproof.estimate.solvers.sparse import dummies
from reproof.estimate.solvers.threads import blocks_of, map_columns
from reproof.expressions.values import Array

TOLERANCE = 1e-14
MOST_ITERATIONS = 10_000
# Conjugate gradients are tried from this many rows.
MANY_ROWS = 20_000
# With unit-length dummies, a smaller eigenvalue than this comes from their collinearity.
ZERO_EIGENVALUE = 1e-11
LEVERAGE_LEVELS = 4000
LEVERAGE_OPERATIONS = 2e10
CELLS_AT_ONCE = 4_000_000


class FixedEffects:
    """Effects that are set up once, and then swept out of any number of columns.

    One effect is removed by subtracting group means. Several are removed by the `within` library:
    preconditioned LSMR, which also converges where few units link the levels. On many rows, plain
    conjugate gradients are tried first, being several times as fast where they converge.
    """

    def __init__(self, groups: list[Array], weights: Array | None = None) -> None:
        self.groups, self.weights = _finest_first(groups), weights
        self.inverse_totals = reciprocal(np.bincount(self.groups[0], weights))
        self._is_large = len(self.groups) > 1 and len(self.groups[0]) >= MANY_ROWS

    def sweep(self, columns: Array) -> Array:
        """The residuals of each of `columns` (..., n, m) on the dummies of all the effects."""
        swept, rows = np.empty(columns.mT.shape), columns.shape[-2]

        def fill(column: Array, out: Array) -> None:
            out[:] = _swept(self, column, out=out[:])

        map_columns(fill, columns.mT.reshape(-1, rows), swept.reshape(-1, rows))
        swept.flags.writeable = False  # The cache holds views of it.
        return swept.mT

    def sweep_in_place(self, column: Array, tolerance: float | None = None) -> None:
        """As `sweep`, for one column (n,).

        A `tolerance`, relative to the column's length, is for a column that is nearly swept.
        """
        # The first means carry the rounding error of the column's level: a second pass follows.
        if tolerance is None:
            self._subtract_means(column)
        if len(self.groups) == 1:
            self._subtract_means(column)
        elif not np.isfinite(column).all():
            column[:] = np.nan
        elif not (self._is_large and self._by_gradients(column, tolerance or TOLERANCE)):
            self._subtract_means(column)
            column[:] = self._residuals(column, tolerance or TOLERANCE)

    def _subtract_means(self, column: Array) -> None:
        """Subtract the column's mean within each level of the finest effect."""
        weighted = column if self.weights is None else column * self.weights
        means = np.bincount(self.groups[0], weighted) * self.inverse_totals
        _subtract(column, [means], self.groups[:1])

    def _by_gradients(self, column: Array, tolerance: float) -> bool:
        """Sweep the column in place by conjugate gradients, and say whether they converged."""
        weighted = column if self.weights is None else column * self.weights
        sums = [np.bincount(group, weighted) for group in self.groups]
        effects = self._equations.solve(sums, tolerance * np.sqrt(column @ weighted))
        if effects is not None:
            _subtract(column, effects, self.groups)
        return effects is not None

    @cached_property
    def _equations(self) -> EffectEquations:
        return EffectEquations(self.groups, self.weights, self.inverse_totals)

    def _residuals(self, column: Array, tolerance: float) -> Array:
        import within

        found = self._solver.solve(column, within.LsmrOptions(tolerance, MOST_ITERATIONS))
        if not found.converged:
            raise InputError(
                "the absorbed effects could not be removed accurately: their levels are barely "
                "linked, or the weights differ by too many orders of magnitude"
            )
        return np.asarray(found.demeaned)

    @cached_property
    def _solver(self) -> Any:
        import within

        # `within` reads this when it first solves. Only on one thread is the last bit reproducible.
        os.environ["RAYON_NUM_THREADS"] = "1"
        # The default adapts as it goes, so a column's last bits would depend on those before it.
        method = within.PreconditionerConfig.Additive() if self._is_large else None
        return within.Solver(np.array(self.groups, dtype=np.uint32).T, self.weights, method)


def _subtract(column: Array, effects: list[Array], groups: list[Array]) -> None:
    """Subtract each row's effects, in blocks of rows so that no whole column is allocated."""
    for rows in blocks_of(len(column)):
        for effect, group in zip(effects, groups, strict=True):
            column[rows] -= effect.take(group[rows])


def sweep(columns: Array, groups: list[Array], weights: Array | None = None) -> Array:
    """As `FixedEffects.sweep`. A study's models share the set-up, and their common columns."""
    return _effects(groups, weights).sweep(columns)


@reusable
def _effects(groups: list[Array], weights: Array | None) -> FixedEffects:
    return FixedEffects(groups, weights)


@reusable
def _swept(effects: FixedEffects, column: Array, *, out: Array) -> Array:
    out[:] = column
    effects.sweep_in_place(out)
    return out


def absorbed_rank(groups: list[Array]) -> int:
    """The degrees of freedom that the dummies use, including the constant's.

    It is exact for two effects and for nested ones, and never too few for more.
    """
    return rank_by_pairs(_finest_first(groups))


def rank_by_pairs(groups: list[Array]) -> int:
    """The number of levels, less those that pairs of effects make redundant, as in reghdfe.

    An effect loses one level for each connected component that it forms with an earlier effect,
    taking the earlier effect that gives the most components.
    """
    return sum(
        _levels(group) - max((_components(one, group) for one in groups[:place]), default=0)
        for place, group in enumerate(groups)
    )


def rank_by_levels(groups: list[Array]) -> int:
    """The number of levels, less one for each effect after the first, as in fixest."""
    return sum(_levels(group) - 1 for group in groups) + bool(groups)


@reusable
def in_informative_groups(groups: list[Array], sizes: Array, least: float) -> Array:
    """The rows that remain after dropping each level whose `sizes` (n,) sum to `least` or less.

    Removing a level of one effect can shrink a level of another, so this repeats.
    """
    rows = np.arange(len(sizes))
    while True:
        kept = np.ones(len(rows), dtype=bool)
        for group in groups:
            if (is_small := np.bincount(group, sizes) <= least).any():
                kept &= ~is_small[group]
        if kept.all():
            return rows
        rows, sizes, groups = rows[kept], sizes[kept], [group[kept] for group in groups]


@reusable
def nested(group: Array, cluster: Array) -> bool:
    """Whether every level of `group` lies within one cluster."""
    cluster_of = np.zeros(_levels(group), dtype=cluster.dtype)
    cluster_of[group] = cluster
    return bool(np.array_equal(cluster_of[group], cluster))


def absorbed_leverage(groups: list[Array], weights: Array | None = None) -> Array:
    """Each row's leverage in the regression on the dummies alone, (n,)."""
    finest, *others = _finest_first(groups)
    weights = np.ones(len(finest)) if weights is None else weights
    leverage: Array = reciprocal(np.bincount(finest, weights))[finest]
    if others:
        leverage += _partial_leverage(finest, others, weights)
    return leverage * weights


def _partial_leverage(finest: Array, others: list[Array], weights: Array) -> Array:
    """What the other effects' dummies add to the leverage, once the finest is partialled out."""
    diagonal = scipy.sparse.diags_array
    scaled = scipy.sparse.hstack([dummies(group) for group in others], format="csr")
    scaled = scaled @ diagonal(np.sqrt(reciprocal(weights @ scaled)))
    weighted = diagonal(weights) @ scaled
    sums = dummies(finest).T @ weighted
    means = (diagonal(reciprocal(np.bincount(finest, weights))) @ sums).tocsr()
    rows, levels = scaled.shape
    operations = levels * float(np.diff(means.indptr)[finest].sum())
    if levels > LEVERAGE_LEVELS or operations > LEVERAGE_OPERATIONS:
        raise InputError(
            "hc2 and hc3 need each row's leverage, which is too much to compute for absorbed "
            "effects with so many levels; use hc1 or cluster"
        )
    values, vectors = np.linalg.eigh((scaled.T @ weighted - sums.T @ means).toarray())
    kept = values > ZERO_EIGENVALUE
    root = vectors[:, kept] / np.sqrt(values[kept])
    leverage, step = np.empty(rows), CELLS_AT_ONCE // levels
    for part in (slice(start, start + step) for start in range(0, rows, step)):
        orthonormal = (scaled[part] - means[finest[part]]) @ root
        leverage[part] = np.vecdot(orthonormal, orthonormal)
    return leverage


@reusable
def _components(one: Array, other: Array) -> int:
    """The number of connected components, where a row links its levels of the two effects."""
    size = _levels(one) + _levels(other)
    links = np.ones(len(one), dtype=bool), (one, _levels(one) + other)
    graph = scipy.sparse.csr_array(links, shape=(size, size))
    return int(scipy.sparse.csgraph.connected_components(graph, directed=False)[0])


def _levels(group: Array) -> int:
    return int(group.max()) + 1


@reusable
def _finest_first(groups: list[Array]) -> list[Array]:
    """The effects by falling number of levels, each recoded so that no code is unused."""
    return sorted(map(without_gaps, groups), key=_levels, reverse=True)


def without_gaps(group: Array) -> Array:
    """The same groups, in the same order, with codes from 0 of which none is unused."""
    used = np.bincount(group) > 0
    return group.astype(np.intp, copy=False) if used.all() else (np.cumsum(used) - 1)[group]
