"""Points, lines, bands and bars, in the style that all figures share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from reproof.errors import InputError
from reproof.figures.drawing.state import (
    COLOURS,
    MARKERS,
    colour_code,
    colour_name,
    dash_pattern,
    legend_label,
    position,
    series_number,
    series_order,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

# Past this many marks, a layer is stored as an image, and the rest of the figure stays vector.
MOST_VECTOR_MARKS = 2500
MOST_VECTOR_VERTICES = 20_000
LARGEST_POINT_AREA = 90


def as_floats(values: ArrayLike) -> np.ndarray:
    return np.atleast_1d(np.asarray(values, dtype=float))


def points(
    axes: Axes,
    x: ArrayLike,
    y: ArrayLike,
    label: str | None = None,
    *,
    colour: str | None = None,
    size: ArrayLike | None = None,
    largest: float | None = None,
    faint: bool = False,
) -> None:
    """A scatter of points, which are smaller and more transparent the more there are.

    Marker areas are proportional to `size`. Calls with the same `largest` size share one scale.
    """
    xs, ys = as_floats(x).ravel(), as_floats(y).ravel()
    log_count = np.log10(max(len(xs), 1))
    opacity = np.interp(log_count, [1.3, 2, 3, 4, 5], [1, 0.85, 0.55, 0.25, 0.1])
    diameter = np.interp(log_count, [1.3, 2, 3, 5], [4.6, 3.8, 2.6, 1.2])
    number = series_number(axes, label, colour)
    options: dict[str, Any] = {
        "color": colour_code(axes, label, colour, "grey"),
        "marker": MARKERS[number % len(MARKERS)],
        "alpha": float(opacity / 2.5 if faint else opacity),
        "label": legend_label(label),
        "rasterized": len(xs) > MOST_VECTOR_MARKS,
        "zorder": 1.5 if faint else 2,
    }
    if size is None:
        axes.plot(xs, ys, linestyle="", markersize=diameter, markeredgewidth=0, **options)
    else:
        areas = as_floats(size) / (largest or np.nanmax(as_floats(size))) * LARGEST_POINT_AREA
        axes.scatter(xs, ys, areas, linewidths=0, **options)


def estimates(
    axes: Axes,
    at: ArrayLike,
    values: ArrayLike,
    interval: tuple[ArrayLike, ArrayLike] | None = None,
    label: str | None = None,
    *,
    colour: str | None = None,
    horizontal: bool = False,
) -> None:
    """Point estimates at the positions `at`, with error bars from `interval` (low, high)."""
    order = -1 if horizontal else 1
    code, number = colour_code(axes, label, colour), series_number(axes, label, colour)
    if interval:
        start, end = ((limit, at) if horizontal else (at, limit) for limit in interval)
        segments(axes, start, end, colour=colour_name(axes, label, colour))
    axes.plot(
        *(as_floats(at), as_floats(values))[::order],
        linestyle="",
        marker=MARKERS[number % len(MARKERS)],
        markersize=5,
        markeredgecolor="white",
        markeredgewidth=0.4,
        color=code,
        label=legend_label(label),
        zorder=4,
    )


def line(
    axes: Axes,
    x: ArrayLike,
    y: ArrayLike,
    label: str | None = None,
    *,
    colour: str | None = None,
    style: str | None = None,
    marked: bool = False,
) -> None:
    """A curve, with its points if `marked`. A two-dimensional `y` gives a faint curve per row."""
    xs, ys = as_floats(x), as_floats(y)
    many = ys.ndim == 2
    number = series_number(axes, label, colour)
    is_plain = many or marked or colour or style or _is_jagged(ys)
    pattern = position(label, series_order(axes).lines) if label and not is_plain else 0
    drawn = axes.plot(
        xs.T,
        ys.T,
        color=colour_code(axes, label, colour),
        linestyle=dash_pattern(style, pattern),
        linewidth=0.6 if many else 0.9 if _is_jagged(ys) else 1.5,
        alpha=float(np.clip(2.2 / np.sqrt(len(ys)), 0.05, 0.8)) if many else 1,
        marker=MARKERS[number % len(MARKERS)] if marked else "",
        markersize=3.8,
        rasterized=ys.size > MOST_VECTOR_VERTICES,
        zorder=1.8 if many else 3,
    )
    drawn[0].set_label(legend_label(label))


def _is_jagged(values: np.ndarray) -> bool:
    """Whether the series changes direction so often that it needs a thin, solid line."""
    steps = np.diff(values)
    turns = steps[..., 1:] * steps[..., :-1] < -1e-12 * np.nanmax(steps**2, initial=0)
    return bool(turns.sum() > max(12, values.size // 10))


def band(
    axes: Axes,
    x: ArrayLike,
    low: ArrayLike,
    high: ArrayLike,
    label: str | None = None,
    *,
    colour: str | None = None,
    faint: bool = False,
) -> None:
    """The area between two curves. Give it its line's label, and the two share a legend entry."""
    axes.fill_between(
        as_floats(x),
        as_floats(low),
        as_floats(high),
        color=colour_code(axes, label, colour),
        alpha=0.1 if faint else 0.24,
        linewidth=0,
        label=legend_label(label),
        zorder=1,
    )


def segments(
    axes: Axes,
    start: tuple[ArrayLike, ArrayLike],
    end: tuple[ArrayLike, ArrayLike],
    label: str | None = None,
    *,
    colour: str | None = None,
) -> None:
    """Thin straight lines, each from a point of `start` (x, y) to one of `end`."""
    x0, y0, x1, y1 = np.broadcast_arrays(*map(as_floats, (*start, *end)))
    gaps = np.full(len(x0), np.nan)
    axes.plot(
        np.column_stack([x0, x1, gaps]).ravel(),
        np.column_stack([y0, y1, gaps]).ravel(),
        color=colour_code(axes, label, colour),
        linewidth=0.9,
        label=legend_label(label),
        rasterized=len(x0) > MOST_VECTOR_MARKS,
        zorder=1.9,
    )


def bars(
    axes: Axes, x: ArrayLike, y: ArrayLike, label: str | None = None, *, colour: str | None = None
) -> None:
    """A bar from zero to each `y`."""
    xs = as_floats(x)
    spacing = np.diff(np.unique(xs))
    width = 0.8 * (spacing.min() if len(spacing) else 1)
    code = colour_code(axes, label, colour)
    drawn = axes.bar(xs, as_floats(y), width, color=code, alpha=0.75, linewidth=0)
    drawn[0].set_label(legend_label(label))


def contours(
    axes: Axes,
    x: ArrayLike,
    y: ArrayLike,
    z: ArrayLike,
    levels: ArrayLike | int = 5,
    *,
    colour: str = "grey",
) -> None:
    """Level curves of `z`, which has a row for each `y` and a column for each `x`."""
    code = colour_code(axes, None, colour)
    axes.contour(x, y, z, levels=levels, colors=code, linewidths=0.7, linestyles="solid")


def reference(
    axes: Axes,
    *,
    x: float | None = None,
    y: float | None = None,
    slope: float | None = None,
    label: str | None = None,
    colour: str | None = None,
) -> None:
    """A line across the axes: vertical at `x`, horizontal at `y`, or through both at a `slope`."""
    number = position(label, series_order(axes).reference_lines) if label else 0
    options: dict[str, Any] = {
        "color": colour_code(axes, None, colour, "black") if label or colour else COLOURS["grey"],
        "linestyle": dash_pattern(None, number + 1 if label else 0),
        "linewidth": 1.0 if label else 0.6,
        "label": legend_label(label),
        "zorder": 2.5 if label else 1.2,
    }
    if slope is not None:
        # The point that fixes the line, often the origin, must not stretch the axes to reach it.
        limits = axes.dataLim.frozen()
        axes.axline((x or 0, y or 0), slope=slope, **options)
        axes.dataLim.set(limits)
    elif x is not None and y is None:
        axes.axvline(x, **options)
    elif y is not None and x is None:
        axes.axhline(y, **options)
    else:
        raise InputError("a reference line needs either `x` or `y`, or else a `slope`")
