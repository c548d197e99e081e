"""The matplotlib style of all figures, and an empty figure at its printed size."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from reproof.figures.drawing.state import COLOURS

TEXT_WIDTH = 6.3
SINGLE_PANEL_WIDTH = 5.4
TALLEST = 8.0
AXIS_COLOUR = "#555555"
POINTS_PER_INCH = 72

STYLE: dict[str, Any] = {
    # These fonts come with matplotlib, so every machine draws the same figure.
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 9,
    "mathtext.fontset": "stix",
    "text.color": COLOURS["black"],
    "text.hinting": "none",
    "axes.labelsize": 9.5,
    "axes.titlesize": 9.5,
    "axes.titley": 1.0,
    "axes.titlepad": 6,
    "axes.linewidth": 0.6,
    "axes.edgecolor": AXIS_COLOUR,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=list(COLOURS.values())),
    "axes.xmargin": 0.04,
    "axes.ymargin": 0.06,
    **{f"{axis}tick.color": AXIS_COLOUR for axis in "xy"},
    **{f"{axis}tick.labelcolor": COLOURS["black"] for axis in "xy"},
    **{f"{axis}tick.labelsize": 8.5 for axis in "xy"},
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
    "legend.frameon": False,
    "legend.fontsize": 9,
    "legend.handlelength": 2.2,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.6,
    "legend.labelspacing": 0.3,
    "lines.linewidth": 1.5,
    "pdf.fonttype": 42,
    "svg.hashsalt": "reproof",
    "savefig.dpi": 220,
}


@contextmanager
def figure_style() -> Iterator[None]:
    """Apply the figures' style. A user's matplotlibrc is ignored, so all machines draw alike."""
    defaults: Any = {k: v for k, v in matplotlib.rcParamsDefault.items() if k != "backend"}
    with matplotlib.rc_context(defaults | STYLE):
        yield


def new_figure(
    panels: int = 1,
    columns: int | None = None,
    share: str = "none",
    height: float | None = None,
    width: float | None = None,
) -> tuple[Figure, list[Axes]]:
    """A figure with a grid of empty panels, returned row by row. Its size is in inches."""
    columns = min(panels, columns or (2 if panels == 4 else 3))
    rows = math.ceil(panels / columns)
    row_height = {1: 3.3 if rows == 1 else 1.9, 2: 2.7, 3: 2.3}.get(columns, 1.9)
    usual_width = SINGLE_PANEL_WIDTH if panels == 1 else TEXT_WIDTH
    width = width or usual_width
    # The labels keep their size, so the height changes less than the width.
    row_height *= math.sqrt(width / usual_width)
    height = height or min(row_height * (1 + 0.8 * (rows - 1)), TALLEST)
    # At 72 dots to the inch, display coordinates are printer's points.
    figure = Figure((width, height), dpi=POINTS_PER_INCH)
    grid = figure.add_gridspec(rows, columns)
    all_axes: list[Axes] = []
    for index in range(panels):
        first = all_axes[0] if all_axes else None
        shared = {f"share{axis}": first for axis in "xy" if share in (axis, "both")}
        all_axes.append(figure.add_subplot(grid[index], **shared))
    return figure, all_axes
