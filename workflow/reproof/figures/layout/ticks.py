"""Choose the number of ticks on an axis, and format their labels."""

import math

from matplotlib.axis import Axis
from matplotlib.category import StrCategoryFormatter
from matplotlib.ticker import (
    FixedFormatter,
    FuncFormatter,
    LogFormatterSciNotation,
    LogLocator,
    MaxNLocator,
    NullLocator,
    ScalarFormatter,
)

from reproof.figures.layout.canvas import POINTS_PER_INCH
from reproof.typeset.formats import format_number
from reproof.typeset.text import to_matplotlib

LETTER_WIDTH = 4.3
"""The mean width of a label's letter, in points."""
MARGIN = 38
"""About what ticks and labels take from a panel's side, in points."""


def axis_length(axis: Axis) -> float:
    """The approximate length that the axis will have after layout, in points."""
    axes = axis.axes
    width, height = axes.figure.bbox.size
    slot = axes.get_subplotspec()
    rows, columns = slot.get_gridspec().get_geometry() if slot else (1, 1)
    length = width / columns if axis is axes.xaxis else height / rows
    if axis is axes.xaxis and not axes.spines["left"].get_visible():
        # Rows have names in place of a vertical axis, and those may be much wider than numbers.
        lines = (line for name in axes.get_yticklabels() for line in name.get_text().split("\n"))
        length -= max(LETTER_WIDTH * max(map(len, lines), default=0) - MARGIN, 0)
    return max(length - MARGIN, POINTS_PER_INCH / 2)


def format_ticks(axis: Axis) -> None:
    """Escape named ticks, and give numeric ones plain formats and enough space."""
    formatter, locator = axis.get_major_formatter(), axis.get_major_locator()
    axis.set_minor_locator(NullLocator())
    if isinstance(formatter, FixedFormatter | FuncFormatter | StrCategoryFormatter):
        if not isinstance(formatter, _EscapedFormatter):
            axis.set_major_formatter(
                _EscapedFormatter(lambda *tick: to_matplotlib(formatter(*tick)))
            )
    elif isinstance(formatter, LogFormatterSciNotation):
        axis.set_major_formatter(_EscapedFormatter(lambda value, _: _log_tick(value)))
        low, high = sorted(axis.get_view_interval())
        if isinstance(locator, LogLocator) and high < 300 * low:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)) if high > 6 * low else MaxNLocator(5))
    elif type(formatter) is ScalarFormatter:
        axis.set_major_formatter(_PositionalFormatter(useOffset=False))
        if isinstance(locator, MaxNLocator):
            locator.set_params(nbins=_most_intervals(axis), steps=[1, 2, 5, 10], min_n_ticks=3)


def _most_intervals(axis: Axis) -> int:
    """The number of tick intervals, from three to nine, that leaves room between the labels."""
    low, high = sorted(axis.get_view_interval())
    decimals = max(-math.floor(math.log10((high - low) / 5 or 1)), 0)
    letters = max(len(f"{end:,.{decimals}f}") for end in (low, high))
    spacing = 8 + LETTER_WIDTH * letters if axis is axis.axes.xaxis else 16
    return min(max(int(axis_length(axis) / spacing), 3), 9)


def _log_tick(value: float) -> str:
    return f"{value:,.10g}" if 1e-4 <= value < 1e8 else format_number(value, "sci0")


class _EscapedFormatter(FuncFormatter):
    """Marks a formatter as escaped, so that panels that share it do not escape it twice."""


class _PositionalFormatter(ScalarFormatter):
    """Writes numbers in full. Thousands separators start at 10,000, so that years have none."""

    def format_ticks(self, values: list[float]) -> list[str]:
        largest = max(map(abs, values), default=0)
        if largest and not 1e-5 < largest < 1e10:
            return [format_number(value, "sci1") if value else "0" for value in values]
        digits = next((d for d in range(12) if _are_whole(values, 10.0**d)), 12)
        return [
            format_number(value, f"{digits}" + ",plain" * bool(largest < 1e4)) for value in values
        ]


def _are_whole(values: list[float], scale: float) -> bool:
    scaled = [value * scale for value in values]
    distinct = len({round(value) for value in scaled}) == len(scaled)
    return distinct and all(abs(value - round(value)) < 1e-3 for value in scaled)
