"""The normal equations of several fixed effects, solved by conjugate gradients.

The effect with the most levels is eliminated, which leaves a small system for the others: the
Schur complement, with their dummies scaled to unit length.
"""

import itertools
from typing import Any

import numpy as np
import scipy

from reproof.estimate.solvers.reuse import reusable
from reproof.expressions.values import Array, distinct_values

# Conjugate gradients are given up after this many iterations, each of which passes over the rows.
QUICK_ITERATIONS = 40
# Once the system is formed as a matrix, the limit is a number of multiplications for each row.
WORK_PER_ROW, MOST_ITERATIONS = 300, 2000
# Forming it may take this many multiplications for each row.
SETUP_PER_ROW = 50


class EffectEquations:
    """The normal equations of the regression of any column on the effects' dummies.

    `groups` holds each effect's codes (n,), starting with the effect that has the most levels.
    `inverse_totals` is one over the total weight of each of that effect's levels.
    """

    def __init__(self, groups: list[Array], weights: Array | None, inverse_totals: Array) -> None:
        from scipy.sparse.linalg import LinearOperator

        totals = [np.bincount(group, weights) for group in groups[1:]]
        self.inverse_totals, self.ends = inverse_totals, np.cumsum([*map(len, totals)])[:-1]
        self.scales = np.sqrt(reciprocal(np.concatenate(totals)))
        self.tables: dict[tuple[int, int], Any] = {}
        """For each pair of effects, the weight that each pair of their levels shares."""
        for i, j in itertools.combinations(range(len(groups)), 2):
            cells, pattern = _cells(groups[i], groups[j])
            shared = np.bincount(cells, weights).astype(float, copy=False)
            self.tables[i, j] = scipy.sparse.csr_array((shared, *pattern))
            self.tables[j, i] = self.tables[i, j].T
        self.others = range(1, len(groups))
        self.system = LinearOperator((len(self.scales),) * 2, self._times, dtype=float)
        self.preconditioner, self.iterations = None, QUICK_ITERATIONS
        # Where most units stay at one level of the next effect, many iterations will be needed.
        if _staying_share(*groups[:2]) > 0.5:
            self._form_system(len(groups[0]))

    def solve(self, sums: list[Array], limit: float) -> list[Array] | None:
        """Each effect's coefficients, from a column's weighted sums over its levels.

        It is None if the residual is still above `limit` after the iterations allowed.
        """
        from scipy.sparse.linalg import cg

        means = sums[0] * self.inverse_totals
        left = np.concatenate([sums[i] - self.tables[i, 0] @ means for i in self.others])
        solution, failure = cg(
            self.system,
            left * self.scales,
            rtol=0,
            atol=limit,
            maxiter=self.iterations,
            M=self.preconditioner,
        )
        return None if failure else self._effects(solution, sums[0])

    def _effects(self, solution: Array, finest_sums: Array | float) -> list[Array]:
        others = np.split(solution * self.scales, self.ends)
        explained = sum(self.tables[0, j] @ other for j, other in enumerate(others, 1))
        return [(finest_sums - explained) * self.inverse_totals, *others]

    def _times(self, vector: Array) -> Array:
        """The system's matrix times a vector, computed from the tables without forming it."""
        effects = self._effects(vector, 0)
        crossed = [
            sum(self.tables[i, j] @ effect for j, effect in enumerate(effects) if j != i)
            for i in self.others
        ]
        return np.asarray(vector + np.concatenate(crossed) * self.scales)

    def _form_system(self, rows: int) -> None:
        """Form the system as a sparse matrix, if that is cheap. An iteration then costs little."""
        sparse = scipy.sparse
        links = sparse.hstack([self.tables[0, j] for j in self.others], format="csr")
        if np.square(np.diff(links.indptr), dtype=float).sum() > SETUP_PER_ROW * rows:
            return
        crossed = -links.T.tocsr() @ (sparse.diags_array(self.inverse_totals) @ links)
        if len(self.others) > 1:
            blocks = [[self.tables.get((i, j)) for j in self.others] for i in self.others]
            crossed += sparse.block_array(blocks)
        scaling = sparse.diags_array(self.scales)
        self.system = (sparse.eye_array(len(self.scales)) + scaling @ crossed @ scaling).tocsr()
        # A level that no unit enters or leaves has a diagonal of zero.
        self.preconditioner = sparse.diags_array(1 / (self.system.diagonal() + 1e-3))
        self.iterations = min(WORK_PER_ROW * rows // (self.system.nnz + 1), MOST_ITERATIONS) + 1


@reusable
def _cells(one: Array, other: Array) -> tuple[Array, tuple[Array, Array]]:
    """Each row's cell (n,) in the cross-table of two effects, and the table's CSR structure."""
    width = other.max() + 1
    occupied, cells = distinct_values(one * width + other)
    starts = np.searchsorted(occupied, np.arange(one.max() + 2) * width)
    # Products with the table are limited by memory, so short indices make them faster.
    return cells, (
        np.remainder(occupied, width, out=occupied).astype(np.int32),
        starts.astype(np.int32),
    )


@reusable
def _staying_share(finest: Array, other: Array) -> float:
    """The share of rows that have the same level of `other` as the last row of their group."""
    last = np.zeros(finest.max() + 1, dtype=other.dtype)
    last[finest] = other
    return np.count_nonzero(last.take(finest) == other) / len(other)


def reciprocal(totals: Array) -> Array:
    """One over each total, and zero for a level whose weights are all zero."""
    return np.asarray(np.divide(1.0, totals, out=np.zeros(len(totals)), where=totals > 0))
