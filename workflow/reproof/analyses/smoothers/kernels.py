"""Kernel density estimates, Nadaraya-Watson and local-linear regression, and their bandwidths.

The kernel is Gaussian, and a bandwidth is its standard deviation. `x`, `y` and the frequency
weights `counts` have shape (n,) and no missing values. Results have the shape of `at`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reproof.analyses.smoothers.lowess import SPAN, lowess
from reproof.errors import InputError
from reproof.expressions.aggregates import aggregate, quantile
from reproof.expressions.values import Array

Method = Literal["lowess", "kernel", "local_linear"]
Bandwidth = float | Literal["silverman", "cv"] | None

# Beyond this many bandwidths a weight is below 1e-15.
REACH = 8.5
WEIGHTS_AT_ONCE = 50_000
# Cross-validation is exact up to this many distinct values, and pools close ones beyond it.
EXACT_VALUES = 1000
POOLS_PER_BANDWIDTH = 25


def silverman(x: Array, counts: Array | None = None) -> float:
    """Silverman's rule-of-thumb bandwidth, as R's `bw.nrd0`."""
    counts = np.ones(len(x)) if counts is None else counts
    if counts.sum() < 2 or np.ptp(x[counts > 0]) == 0:
        raise InputError("smoothing needs at least two observations with different values")
    low, high = (quantile(counts, x, p)[0] for p in (0.25, 0.75))
    sd = aggregate("sd", counts, x)[0]
    return float(0.9 * (min(sd, (high - low) / 1.34) or sd) * counts.sum() ** -0.2)


def kernel_density(x: Array, at: Array, bandwidth: float, counts: Array | None = None) -> Array:
    return _density(_Groups.of(x, x, counts), np.asarray(at, dtype=float), bandwidth)


def regression_curve(
    method: Method,
    x: Array,
    y: Array,
    at: Array,
    bandwidth: Bandwidth = None,
    counts: Array | None = None,
) -> Array:
    """The curve's heights `at` these points. LOWESS has none outside the data: they are NaN."""
    width, at = choose_bandwidth(method, x, y, bandwidth, counts), np.asarray(at, dtype=float)
    if method == "lowess":
        knots, heights = lowess(*_positive_counts(x, y, counts), span=width)
        return np.interp(at, knots, heights, left=np.nan, right=np.nan)
    groups, heights = _Groups.of(x, y, counts), np.empty(len(at))
    for rows, window in _windows(groups.x, at, width):
        weights = _equivalent_kernel(method, groups.x[window], at[rows], width, groups.n[window])
        heights[rows] = weights @ groups.mean[window]
    return heights


def choose_bandwidth(
    method: Method | Literal["density"],
    x: Array,
    y: Array,
    bandwidth: Bandwidth = None,
    counts: Array | None = None,
) -> float:
    """The number that `bandwidth` stands for; by default Silverman's, or 2/3 for LOWESS."""
    rule_of_thumb = silverman(x, counts)
    if method == "lowess":
        if isinstance(bandwidth, str) or not (bandwidth is None or 0 < bandwidth <= 1):
            raise InputError("for LOWESS, the bandwidth is a share of the points, between 0 and 1")
        return bandwidth or SPAN
    if bandwidth is None or bandwidth == "silverman":
        return rule_of_thumb
    if bandwidth != "cv":
        if not 0 < bandwidth < np.inf:
            raise InputError("a bandwidth is a positive number, `silverman` or `cv`")
        return bandwidth
    groups = _Groups.of(x, y, counts)
    narrowest, widest = rule_of_thumb / 20, 2 * np.ptp(groups.x)
    best = _minimise(lambda width: _score(method, groups, width), narrowest, widest)
    if method == "density" and best < 1.01 * narrowest:
        raise InputError("tied values drive the cross-validated bandwidth to zero; use `silverman`")
    return best


def cross_validation(
    method: Method | Literal["density"],
    x: Array,
    y: Array,
    bandwidth: float,
    counts: Array | None = None,
) -> float:
    """The mean squared error of predicting each observation from all the others.

    For a density it is the least-squares criterion: the integrated squared error, less a constant.
    """
    return _score(method, _Groups.of(x, y, counts), bandwidth)


@dataclass(frozen=True)
class _Groups:
    """The observations grouped by value of x, in order, with y's count, mean and sum of squares."""

    x: Array
    n: Array
    mean: Array
    squares: Array

    @classmethod
    def of(cls, x: Array, y: Array, counts: Array | None) -> "_Groups":
        x, y, counts = _positive_counts(x, y, counts)
        values, place = np.unique(x, return_inverse=True)
        return cls(x, counts, y, np.zeros(len(x)))._merged(place, values)

    def pooled(self, width: float) -> "_Groups":
        """Merge the groups that fall in the same bin of this width."""
        place = np.cumsum(np.diff((self.x - self.x[0]) // width, prepend=0) > 0)
        return self._merged(place, np.bincount(place, self.n * self.x) / np.bincount(place, self.n))

    def _merged(self, place: Array, values: Array) -> "_Groups":
        n = np.bincount(place, self.n)
        mean = np.bincount(place, self.n * self.mean) / n
        squares = np.bincount(place, self.squares + self.n * (self.mean - mean[place]) ** 2)
        return _Groups(values, n, mean, squares)


def _positive_counts(x: Array, y: Array, counts: Array | None) -> tuple[Array, Array, Array]:
    counts = np.ones(len(x)) if counts is None else counts
    return x[counts > 0], y[counts > 0], counts[counts > 0]


def _windows(values: Array, at: Array, bandwidth: float) -> Iterator[tuple[Array, slice]]:
    """Blocks of the points `at`, each with the values that have any weight there."""
    order = np.argsort(at)
    # Two neighbours on each side always count, so that a gap in the data is bridged.
    places = np.searchsorted(values, at[order])
    lows = np.searchsorted(values, values[np.maximum(places - 2, 0)] - REACH * bandwidth)
    last = values[np.minimum(places + 2, len(values) - 1)]
    highs = np.searchsorted(values, last + REACH * bandwidth, side="right")
    start = 0
    while start < len(at):
        widths = highs[start : start + 200] - lows[start]
        sizes = widths * np.arange(1, len(widths) + 1)
        stop = start + max(1, int(np.searchsorted(sizes, WEIGHTS_AT_ONCE)))
        yield order[start:stop], slice(lows[start], highs[stop - 1])
        start = stop


def _density(groups: _Groups, at: Array, bandwidth: float) -> Array:
    heights = np.empty(len(at))
    for rows, window in _windows(groups.x, at, bandwidth):
        distances = (groups.x[window] - at[rows, None]) / bandwidth
        heights[rows] = np.exp(-0.5 * distances**2) @ groups.n[window]
    return np.asarray(heights / (groups.n.sum() * bandwidth * np.sqrt(2 * np.pi)))


def _equivalent_kernel(method: str, x: Array, at: Array, bandwidth: float, n: Array) -> Array:
    """The weights, of shape (points, groups), that turn the groups' means into fitted values."""
    exponents = np.where(n > 0, ((x - at[:, None]) / bandwidth) ** 2, np.inf)
    # Weights and offsets are taken from the nearest value, so that none underflows or cancels.
    nearest = x[exponents.argmin(axis=1), None]
    weights: Array = n * np.exp(0.5 * (exponents.min(axis=1, keepdims=True) - exponents))
    weights /= weights.sum(axis=1, keepdims=True)
    if method == "kernel":
        return weights
    offsets = x - nearest
    centre = np.vecdot(weights, offsets)[:, None]
    offsets -= centre
    weighted_offsets = weights * offsets
    variance = np.vecdot(weighted_offsets, offsets)[:, None]
    variance[variance < 1e-250 * bandwidth**2] = np.inf
    return np.asarray(weights + weighted_offsets / variance * (at[:, None] - nearest - centre))


def _score(method: str, groups: _Groups, bandwidth: float) -> float:
    """The leave-one-out cross-validation criterion at this bandwidth."""
    if len(groups.x) > EXACT_VALUES:
        groups = groups.pooled(
            min(bandwidth / POOLS_PER_BANDWIDTH, np.ptp(groups.x) / EXACT_VALUES)
        )
    total, others = groups.n.sum(), np.maximum(groups.n - 1, 0)
    if method == "density":
        own = (groups.n - others) / (bandwidth * np.sqrt(2 * np.pi))
        left_out = (total * _density(groups, groups.x, bandwidth) - own) / (total - 1)
        return float(
            groups.n @ (_density(groups, groups.x, bandwidth * np.sqrt(2)) - 2 * left_out) / total
        )
    squares = 0.0
    for rows, window in _windows(groups.x, groups.x, bandwidth):
        itself = np.arange(len(rows)), rows - window.start
        n = np.tile(groups.n[window], (len(rows), 1))
        n[itself] = others[rows]
        weights = _equivalent_kernel(method, groups.x[window], groups.x[rows], bandwidth, n)
        # Leaving one observation out moves its group's mean away from it.
        own_weight = weights[itself] / np.where(others[rows] > 0, others[rows], 1)
        squares += groups.n[rows] @ (groups.mean[rows] - weights @ groups.mean[window]) ** 2
        squares += groups.squares[rows] @ (1 + own_weight) ** 2
    return float(squares / total)


def _minimise(score: Callable[[float], float], low: float, high: float) -> float:
    """Search a wide grid, since there may be several minima, and refine around its best point."""
    grid = np.geomspace(high, low, 21)
    scores = np.array([score(width) for width in grid])
    # Among scores equal but for rounding, the widest bandwidth wins.
    best = float(grid[np.argmax(scores <= scores.min() + 1e-12 * abs(scores.min()))])
    least, ratio = score(best), grid[0] / grid[1]
    while (ratio := np.sqrt(ratio)) > 1.0001:
        for width in (min(best * ratio, high), max(best / ratio, low)):
            if (found := score(width)) < least - 1e-12 * abs(least):
                best, least = float(width), found
    return best
