r"""Axis labels, scales, ticks and annotations. Text is plain, with mathematics inside \( \)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, get_args

from reproof.errors import InputError, require
from reproof.figures.drawing.marks import as_floats
from reproof.figures.drawing.state import LEGEND_PLACES, POINT_LABELS, PointLabels, colour_code

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

Corner = Literal["upper left", "upper right", "lower left", "lower right"]
CORNERS = get_args(Corner)


def labels(
    axes: Axes, x: str | None = None, y: str | None = None, title: str | None = None
) -> None:
    """Set the axis labels and the panel's title."""
    for write, words in ((axes.set_xlabel, x), (axes.set_ylabel, y), (axes.set_title, title)):
        if words is not None:
            write(words)


def scales(
    axes: Axes,
    x: tuple[float, float] | None = None,
    y: tuple[float, float] | None = None,
    *,
    log: str = "none",
    equal: bool = False,
) -> None:
    """Set the axis limits, make `x`, `y` or `both` logarithmic, or give both axes equal units."""
    require("axis", log, ("x", "y", "both", "none"))
    if log in ("x", "both"):
        axes.set_xscale("log")
    if log in ("y", "both"):
        axes.set_yscale("log")
    if x:
        axes.set_xlim(x)
    if y:
        axes.set_ylim(y)
    if equal:
        axes.set_aspect("equal")


def ticks(
    axes: Axes, axis: Literal["x", "y"], at: ArrayLike, names: Iterable[object] | None = None
) -> None:
    """Put one axis's ticks at these positions, with `names` in place of the numbers if given."""
    require("axis", axis, ("x", "y"))
    chosen = axes.xaxis if axis == "x" else axes.yaxis
    chosen.set_ticks(as_floats(at), None if names is None else [str(name) for name in names])


def names(
    axes: Axes, x: ArrayLike, y: ArrayLike, names: Iterable[object], *, all: bool = False
) -> None:
    """Label points where there is room, outliers first. With `all`, the rest get leader lines."""
    request = PointLabels(as_floats(x), as_floats(y), [str(name) for name in names], all)
    if not len(request.x) == len(request.y) == len(request.names):
        raise InputError("`x`, `y` and `names` must have the same length")
    POINT_LABELS.setdefault(axes, []).append(request)


def text(
    axes: Axes,
    x: float,
    y: float,
    words: str,
    *,
    colour: str = "black",
    side: Literal["right", "left", "above", "below"] = "right",
) -> None:
    """Write text beside the point (x, y)."""
    sides = {
        "right": ((4, 0), "left", "center"),
        "left": ((-4, 0), "right", "center"),
        "above": ((0, 3), "center", "bottom"),
        "below": ((0, -3), "center", "top"),
    }
    require("side", side, sides)
    offset, horizontal, vertical = sides[side]
    code = colour_code(axes, None, colour)
    axes.annotate(
        words, (x, y), offset, textcoords="offset points", ha=horizontal, va=vertical, color=code
    )


def note(axes: Axes, words: str, corner: Corner = "upper left") -> None:
    """Write text in a corner of the panel."""
    require("corner", corner, CORNERS)
    level, side = corner.split()
    x = 0.04 if side == "left" else 0.97
    y, vertical = (0.97, "top") if level == "upper" else (0.04, "bottom")
    axes.text(x, y, words, transform=axes.transAxes, ha=side, va=vertical, zorder=5)


def legend(axes: Axes, where: Corner | Literal["below", "none"]) -> None:
    """Give this panel its own legend in a corner, or none, in place of the shared one below."""
    require("place", where, (*CORNERS, "below", "none"))
    LEGEND_PLACES[axes] = where
