"""Exact quantile regression, for one set of case weights or a batch of them.

It uses the preprocessing of Portnoy and Koenker (1997): rows far from a pilot fit enter only
through the sign of their residual, which leaves a small programme. Its solution is accepted if none
of those signs has changed.
"""

from dataclasses import replace
from typing import cast

import numpy as np

from reproof.estimate.solvers.least_squares import power_of_two_scale
from reproof.estimate.solvers.quantile_program import Program, optimal_vertices, solve_each
from reproof.estimate.solvers.quantile_simplex import unique_vertices
from reproof.expressions.values import Array
from reproof.spec.simulation import DRAWS_PER_BLOCK

PILOT_FROM_ROWS = 3000
BAND_DEVIATIONS = 2.6
GAPS = (1e-7, 1e-10, 1e-13)
# In place of a gap: use only the simplex method, which leaves out the draws that have ties.
UNIQUE_ONLY = 0.0
CELLS_IN_CACHE = 15_000
CELLS_IN_MEMORY = 2_000_000
# With more cells of regressors than this, the simplex method takes too many steps.
SIMPLEX_CELLS = 1_500


def solve_quantile(
    x: Array, y: Array, tau: float, weights: Array | None = None, start: Array | None = None
) -> Array:
    """The coefficients (..., k) that minimise the check loss, for each of `weights` (..., n).

    `x` (n, k) has full rank; a set of weights that makes it collinear gives NaN. Where several fits
    are equally good, a low one is chosen, so the median of 1, 2, 3, 4 is 2. For resamples, pass the
    whole sample's coefficients as `start`, to save the pilot fit.
    """
    weights = np.ones(len(y)) if weights is None else np.asarray(weights, dtype=float)
    draws = weights.reshape(-1, len(y))
    coefficients = np.full((len(draws), x.shape[1]), np.nan)
    # The rule for ties depends on the mean weights, so ties are always settled a block at a time.
    if len(draws) > DRAWS_PER_BLOCK:
        _fill(coefficients, x, y, tau, draws, start, (UNIQUE_ONLY,))
    for first in range(0, len(draws), DRAWS_PER_BLOCK):
        block = slice(first, first + DRAWS_PER_BLOCK)
        _fill(coefficients[block], x, y, tau, draws[block], start, GAPS)
    return coefficients.reshape(*weights.shape[:-1], -1)


def _fill(
    coefficients: Array,
    x: Array,
    y: Array,
    tau: float,
    draws: Array,
    start: Array | None,
    gaps: tuple[float, ...],
) -> None:
    """Solve the draws whose `coefficients` are still NaN, trying each duality gap in turn."""
    if not len(pending := np.flatnonzero(np.isnan(coefficients[:, 0]))):
        return
    typical = draws.mean(axis=0)
    if not (used := typical > 0).all():
        x, y, draws, typical = x[used], y[used], draws[:, used], typical[used]
    if (problem := _Problem.of(x, y, tau, typical)) is not None:
        pilot, deviation = problem.pilot(draws, start)
        step = max(1, CELLS_IN_MEMORY // len(y))
        for first in range(0, len(pending), step):
            part = pending[first : first + step]
            coefficients[part] = problem.solve(draws[part], pilot, deviation, gaps)


def check_loss(residuals: Array, tau: float) -> Array:
    return cast(Array, residuals * (tau - (residuals < 0)))


class _Problem:
    """One quantile regression, prepared for many sets of weights whose mean is `typical`.

    `basis` is `x` made orthonormal under those mean weights, and `from_basis` converts coefficients
    back.
    """

    def __init__(
        self, x: Array, y: Array, tau: float, typical: Array, triangle: Array, scale: Array
    ) -> None:
        self.x, self.y, self.tau, self.typical = x, y, tau, typical
        self.scale, self.from_basis = scale, np.linalg.inv(triangle) / scale[:, None]
        self.basis = x @ self.from_basis
        self.lengths = np.sqrt(np.vecdot(self.basis, self.basis)) + 1e-100
        self.shares = typical / typical.sum()
        # The second term settles ties that leave the mean of the fit unchanged.
        self.tie_break = -self.shares @ self.basis - 1e-3 / np.sqrt(np.arange(x.shape[1]) + np.pi)

    @classmethod
    def of(cls, x: Array, y: Array, tau: float, typical: Array) -> "_Problem | None":
        """The problem, or None if `x` is collinear."""
        if len(y) < x.shape[1]:
            return None
        triangle = np.linalg.qr(x * np.sqrt(typical / typical.sum())[:, None], mode="r")
        scale = power_of_two_scale(np.asarray(triangle))
        triangle = triangle / scale * np.sign(np.diag(triangle))[:, None]
        full_rank = np.diag(triangle).min() > 1e-13
        return cls(x, y, tau, typical, triangle, scale) if full_rank else None

    def pilot(self, draws: Array, start: Array | None) -> tuple[Array, float]:
        """A first fit, and the share of the rows within one standard deviation of its error."""
        rows, k = self.x.shape
        pilot, informative = np.full(k, np.nan), float(rows)
        if start is not None:
            pilot = start
        elif len(draws) > 1:
            pilot = solve_quantile(self.x, self.y, self.tau, self.typical)
        elif rows >= max(PILOT_FROM_ROWS, 30 * k**2):
            # Rows of high leverage are likelier to be drawn, so that no rare dummy is lost.
            informative = 0.7 * (rows * rows * k) ** (1 / 3)
            chance = np.minimum(informative * self.shares * (1 + self.lengths**2 / k) / 2, 1)
            drawn = np.random.default_rng(0).random(rows) < chance
            weights = self.typical[drawn] / chance[drawn]
            pilot = solve_quantile(self.x[drawn], self.y[drawn], self.tau, weights)
        if np.isnan(pilot).any():
            return self.from_basis @ ((self.shares * self.y) @ self.basis), 1.0
        return pilot, 2 * np.sqrt(self.tau * (1 - self.tau) * k / informative)

    def solve(self, draws: Array, pilot: Array, deviation: float, gaps: tuple[float, ...]) -> Array:
        """The coefficients (draws, k), from a band of rows that widens until it is enough."""
        rows, k = self.x.shape
        coefficients = np.full((len(draws), k), np.nan)
        whole = self._program(draws, pilot)
        # A unique optimum is proof of full rank.
        is_quick = gaps == (UNIQUE_ONLY,)
        pending = np.arange(len(draws)) if is_quick else np.flatnonzero(self._identified(whole))
        distance = np.abs(whole.y) / self.lengths
        band = int(BAND_DEVIATIONS * deviation * rows) + 4 * k
        while len(pending) and band < 0.7 * rows:
            near = distance <= np.partition(distance, band)[band] + whole.noise / self.lengths
            coefficients[pending] = self._solve_near(whole, pending, near, gaps[0])
            pending = pending[np.isnan(coefficients[pending, 0])]
            band *= 2
        for gap in gaps:
            if not len(pending):
                break
            coefficients[pending] = self._solve_near(whole, pending, np.ones(rows, bool), gap)
            pending = pending[np.isnan(coefficients[pending, 0])]
        for draw in () if is_quick else pending.tolist():
            coefficients[draw] = self._by_simplex(whole, draw)
        return coefficients

    def _program(self, draws: Array, pilot: Array) -> Program:
        """The programme on all rows, with the pilot's scaled residuals as its outcome."""
        residuals = self.y - self.x @ pilot
        rounding = 1e-14 * (np.abs(self.y) + np.abs(self.x) @ np.abs(pilot))
        unit = min(_spread(residuals, rounding), _spread(self.y - np.median(self.y), rounding))
        unit = unit if np.isfinite(unit) else float(np.abs(self.y).max()) or 1.0
        weights = draws / self.typical.mean()
        target = (1 - self.tau) * (weights @ self.basis)
        noise = (rounding + rounding.mean()) / unit + 1e-11
        return Program(
            self.basis, residuals / unit, noise, weights, target, self.tau, self.tie_break
        )

    def _identified(self, whole: Program) -> Array:
        """Whether the regressors have full rank under each draw's weights."""
        if len(whole.weights) == 1 and whole.weights.all():
            return np.ones(1, dtype=bool)
        columns = whole.x.T
        gram = np.stack([whole.weights @ (columns * column).T for column in columns], axis=1)
        values = np.linalg.eigvalsh(gram)
        return values[:, 0] > 1e-12 * values[:, -1]

    def _solve_near(self, whole: Program, draws: Array, near: Array, gap: float) -> Array:
        """Solve on the `near` rows. NaN where that fails or another row changes sides."""
        rows, k = np.flatnonzero(near), self.x.shape[1]
        coefficients = np.full((len(draws), k), np.nan)
        if gap == UNIQUE_ONLY and len(rows) * k > SIMPLEX_CELLS:
            return coefficients
        side = np.where(near, 0, np.sign(whole.y))
        above, signed_x, margin = whole.x * (side > 0)[:, None], whole.x.T * side, side * whole.y
        small = replace(whole, x=whole.x[rows], y=whole.y[rows], noise=whole.noise[rows])
        step = max(1, CELLS_IN_CACHE * (3 if gap == UNIQUE_ONLY else 1) // len(rows))
        for start in range(0, len(draws), step):
            part = draws[start : start + step]
            weights = whole.weights[part]
            target = whole.target[part] - weights @ above
            program = replace(small, weights=weights.take(rows, axis=1), target=target)
            vertices, shifts = _vertices(program, gap)
            crossed = (shifts @ signed_x > margin + whole.noise) & (weights > 0)
            good = np.flatnonzero(np.isfinite(shifts[:, 0]) & ~crossed.any(axis=1))
            coefficients[start + good] = self._through(rows[vertices[good]])
        return coefficients

    def _through(self, rows: Array) -> Array:
        """The coefficients of the fits that pass exactly through these rows (draws, k)."""
        rows = np.sort(rows, axis=-1)
        return solve_each(self.x[rows] / self.scale, self.y[rows]) / self.scale

    def _by_simplex(self, whole: Program, draw: int) -> Array:
        """HiGHS's dual simplex: slow, for a draw too degenerate for the interior-point method."""
        from scipy.optimize import linprog

        bounds = np.column_stack([np.zeros(len(self.y)), whole.weights[draw]])
        result = linprog(
            -self.y, A_eq=whole.x.T, b_eq=whole.target[draw], bounds=bounds, method="highs-ds"
        )
        if not result.success:
            return np.full(self.x.shape[1], np.nan)
        return cast(Array, -self.from_basis @ result.eqlin.marginals)


@np.errstate(all="ignore")
def _vertices(program: Program, gap: float) -> tuple[Array, Array]:
    """Small resamples go to the simplex method, and all that are left to the interior point."""
    if gap == UNIQUE_ONLY:
        return unique_vertices(program)[:2]
    if len(program.weights) == 1 or program.x.size > SIMPLEX_CELLS:
        return optimal_vertices(program, gap)
    vertices, shifts, left = unique_vertices(program)
    if left.any():
        rest = replace(program, weights=program.weights[left], target=program.target[left])
        vertices[left], shifts[left] = optimal_vertices(rest, gap)
    return vertices, shifts


def _spread(deviations: Array, rounding: Array) -> float:
    """The median size of the deviations that are not zero: a unit that outliers do not move."""
    sizes = np.abs(deviations)
    sizes = sizes[sizes > 100 * rounding]
    return float(np.median(sizes)) if len(sizes) else np.inf
