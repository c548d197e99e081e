"""Wrap and escape titles and axis labels, and drop those that neighbouring panels repeat."""

import math
import re
import textwrap

from matplotlib.axes import Axes
from matplotlib.text import Text

from reproof.figures.layout.ticks import LETTER_WIDTH, axis_length
from reproof.typeset.text import MATHEMATICS, to_matplotlib

LONGEST_NAME = 36


def wrap_label(label: str, letters: int) -> str:
    """Break a label into even lines at its spaces, but never inside mathematics."""
    if "\n" in label:
        return label
    formulas = MATHEMATICS.findall(label)
    masked = MATHEMATICS.sub(lambda found: "\0" * _printed_length(found[1]) + "\1", label)
    lines = math.ceil(len(masked) / letters)
    if lines <= 1:
        return label
    width = min(letters, len(masked) // lines + 6)
    broken = textwrap.fill(masked, width, break_long_words=False, break_on_hyphens=False)
    return re.sub("\0*\1", lambda _: rf"\({formulas.pop(0)}\)", broken)


def label_rows(axes: Axes, names: list[str]) -> None:
    """Replace the vertical axis by names for the rows 0, 1, ..., counted from the top."""
    axes.set_yticks(range(len(names)), [wrap_label(name, LONGEST_NAME) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params("y", length=0)
    axes.spines["left"].set_visible(False)


def _printed_length(formula: str) -> int:
    return len(re.sub(r"[{}_^ ]", "", re.sub(r"\\[a-zA-Z]+", "x", formula)))


def wrap_and_escape(axes: Axes) -> None:
    x_letters, y_letters = (
        int((axis_length(axis) + 14) / LETTER_WIDTH) for axis in (axes.xaxis, axes.yaxis)
    )
    for label, letters in (
        (axes.title, x_letters),
        (axes.xaxis.label, x_letters),
        (axes.yaxis.label, y_letters),
    ):
        label.set_text(wrap_label(label.get_text(), letters))
    own: list[Text] = [axes.title, axes.xaxis.label, axes.yaxis.label, *axes.texts]
    for text in own:
        text.set_text(to_matplotlib(text.get_text()))


def drop_repeated_labels(panels: list[Axes]) -> None:
    """Keep one of equal axis labels in neighbouring panels, and number a shared y axis once."""
    x_labels = [axes.get_xlabel() for axes in panels]
    y_labels = [axes.get_ylabel() for axes in panels]
    columns = panels[0].get_gridspec().ncols  # type: ignore[union-attr]
    for index, axes in enumerate(panels):
        if index % columns:
            axes.tick_params(labelleft=not axes.get_shared_y_axes().joined(axes, panels[index - 1]))
            if y_labels[index] == y_labels[index - 1]:
                axes.set_ylabel("")
        if x_labels[index + columns :][:1] == [x_labels[index]]:
            axes.set_xlabel("")
