"""Histograms and densities, all on the scale of a density so that they can be overlaid."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from reproof.errors import InputError
from reproof.figures.drawing.marks import as_floats, line
from reproof.figures.drawing.state import colour_code, legend_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

MOST_BINS, MOST_AUTOMATIC_BINS, FEWEST_AUTOMATIC_BINS = 1000, 60, 8
CURVE_POINTS = 200

Limits = tuple[float, float]


def finite_values(values: ArrayLike, weights: ArrayLike | None) -> tuple[np.ndarray, np.ndarray]:
    """The finite values that have a positive weight, and those weights."""
    data = as_floats(values).ravel()
    counts = np.ones(len(data)) if weights is None else as_floats(weights).ravel()
    kept = np.isfinite(data) & (counts > 0)
    if not kept.any():
        raise InputError("there are no values to draw")
    return data[kept], counts[kept]


def centred_edges(low: float, high: float, width: float, origin: float = 0) -> np.ndarray:
    """The edges of bins that cover a range, centred on `origin` plus multiples of their width."""
    first, last = (np.floor((end - origin) / width + 0.5) for end in (low, high))
    if last - first >= MOST_BINS:
        raise InputError(f"a bin width of {width:g} gives more than {MOST_BINS:,} bins")
    return origin + (np.arange(first, last + 2) - 0.5) * width


def bin_edges(
    values: np.ndarray, bins: int | None, width: float | None, within: Limits | None = None
) -> np.ndarray:
    """Bin edges for a count or a width of bins, or else by the Freedman-Diaconis rule.

    For evenly spaced (discrete) data, that rule's width is rounded to a multiple of the spacing.
    """
    low, high = within or (values.min(), values.max())
    if width or low == high:
        # Data that are already spaced by this width stay at the centres of their bins.
        steps = (values - values[0]) / (width or 1)
        origin = values[0] if np.allclose(steps, np.round(steps), rtol=0) else 0
        return centred_edges(low, high, width or 1, origin)
    if bins:
        return np.linspace(low, high, bins + 1)
    spread = np.subtract(*np.percentile(values, [75, 25]))
    wanted = 2 * spread / np.cbrt(len(values)) or high - low
    bins = int(np.clip((high - low) / wanted, FEWEST_AUTOMATIC_BINS, MOST_AUTOMATIC_BINS))
    gaps = np.diff(np.unique(values))
    step = gaps.min() if len(gaps) else high - low
    if step * MOST_BINS > high - low and np.allclose(gaps / step, np.round(gaps / step), rtol=0):
        # Every bin must cover the same number of distinct values, or the bars would alternate.
        steps = 1 if high - low <= 30 * step else max(round((high - low) / bins / step), 1)
        return centred_edges(low, high, steps * step, values.min() + (steps - 1) * step / 2)
    return np.linspace(low, high, bins + 1)


def histogram(
    axes: Axes,
    values: ArrayLike,
    label: str | None = None,
    *,
    colour: str | None = None,
    bins: int | ArrayLike | None = None,
    width: float | None = None,
    weights: ArrayLike | None = None,
    within: Limits | None = None,
) -> None:
    """A histogram on the density scale.

    `bins` is a count or the edges. Values outside `within` still count towards the total.
    """
    data, counts = finite_values(values, weights)
    if bins is None or isinstance(bins, int):
        edges = bin_edges(data, bins, width, within)
    else:
        edges = as_floats(bins)
    heights = np.histogram(data, edges, weights=counts)[0] / counts.sum() / np.diff(edges)
    code = colour_code(axes, label, colour, "grey")
    axes.stairs(
        heights,
        edges,
        fill=True,
        facecolor=(code, 0.32),
        edgecolor=code,
        linewidth=0.6,
        label=legend_label(label),
    )


def density(
    axes: Axes,
    values: ArrayLike,
    label: str | None = None,
    *,
    colour: str | None = None,
    style: str | None = None,
    weights: ArrayLike | None = None,
    within: Limits | None = None,
) -> None:
    """A Gaussian kernel density estimate, with Silverman's bandwidth."""
    from reproof.analyses.smoothers.kernels import kernel_density, silverman

    data, counts = finite_values(values, weights)
    bandwidth = silverman(data, counts)
    low, high = data.min() - 3 * bandwidth, data.max() + 3 * bandwidth
    if within:
        low, high = max(low, within[0]), min(high, within[1])
    grid = np.linspace(low, high, CURVE_POINTS)
    heights = kernel_density(data, grid, bandwidth, counts)
    line(axes, grid, heights, label, colour=colour, style=style)
    axes.lines[-1].sticky_edges.y.append(0)


def normal(
    axes: Axes,
    mean: float = 0,
    sd: float = 1,
    label: str | None = None,
    *,
    colour: str | None = None,
    style: str | None = None,
) -> None:
    """A normal density, out to four standard deviations."""
    if not sd > 0:
        raise InputError("a normal curve needs a standard deviation above zero")
    z = np.linspace(-4, 4, CURVE_POINTS + 1)
    heights = np.exp(-(z**2) / 2) / (sd * np.sqrt(2 * np.pi))
    line(axes, mean + sd * z, heights, label, colour=colour, style=style)
    axes.lines[-1].sticky_edges.y.append(0)
