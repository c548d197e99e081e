"""The palette, and what is recorded about a figure while it is drawn.

That is the style given to each series, and the point labels and legends that can only be placed
once the figure is laid out.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from reproof.errors import require

if TYPE_CHECKING:
    import numpy as np
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which the common kinds of colour blindness can tell apart.
COLOURS = {
    "blue": "#0072B2",
    "red": "#D55E00",
    "green": "#009E73",
    "orange": "#E69F00",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "black": "#1A1A1A",
    "grey": "#7A828A",
}
DASHES: dict[str, Any] = {
    "solid": "-",
    "dashed": (0, (4.5, 1.8)),
    "dashdot": (0, (5, 1.5, 1, 1.5)),
    "dotted": (0, (1, 1.5)),
}
MARKERS = "os^Dv<>P"


@dataclass
class SeriesOrder:
    """A figure's labels in order of first use, which decides their colours, markers and dashes.

    A label thus looks the same in every panel, and one legend serves them all.
    """

    series: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    reference_lines: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class PointLabels:
    """Names to write beside points. With `force`, a crowded one gets a leader line."""

    x: np.ndarray
    y: np.ndarray
    names: list[str]
    force: bool


# The keys are weak, so that an entry goes when its figure does.
SERIES_ORDER: WeakKeyDictionary[object, SeriesOrder] = WeakKeyDictionary()
POINT_LABELS: WeakKeyDictionary[Axes, list[PointLabels]] = WeakKeyDictionary()
LEGEND_PLACES: WeakKeyDictionary[Axes, str] = WeakKeyDictionary()


def series_order(axes: Axes) -> SeriesOrder:
    return SERIES_ORDER.setdefault(axes.figure, SeriesOrder())


def position(label: str, labels: list[str]) -> int:
    """The label's index in the list, to which it is appended if it is new."""
    if label not in labels:
        labels.append(label)
    return labels.index(label)


def series_number(axes: Axes, label: str | None, colour: str | None) -> int:
    """The series' index in the cycle of colours and markers; 0 if unlabelled or given a colour."""
    return position(label, series_order(axes).series) if label and not colour else 0


def colour_name(axes: Axes, label: str | None, colour: str | None, default: str = "blue") -> str:
    if label and not colour:
        return list(COLOURS)[series_number(axes, label, colour) % len(COLOURS)]
    require("colour", colour or default, COLOURS)
    return colour or default


def colour_code(axes: Axes, label: str | None, colour: str | None, default: str = "blue") -> str:
    return COLOURS[colour_name(axes, label, colour, default)]


def dash_pattern(style: str | None, number: int = 0) -> Any:
    style = style or list(DASHES)[number % len(DASHES)]
    require("line style", style, DASHES)
    return DASHES[style]


def legend_label(label: str | None) -> str:
    """The label to give matplotlib, which would hide a user's label that starts with `_`."""
    return "_" if not label else "\u200b" * label.startswith("_") + label
