"""A table as a source printed it: the one record that every reader gives."""

from dataclasses import dataclass
from typing import NamedTuple

from reproof.check.printed import Printed
from reproof.importers.vocabulary import statistics_named


class Box(NamedTuple):
    """A rectangle on a PDF page, in points from the lower left corner of the unrotated page."""

    left: float
    bottom: float
    right: float
    top: float


class Role(NamedTuple):
    """What distinguishes a number from the others in its cell, such as an error's brackets."""

    brackets: str = ""
    """The opening bracket, if the number stands in brackets."""
    name: str = ""
    """What the table calls it, as in N=3,239; or `lower` or `upper`, for an end of an interval."""
    repeat: int = 0
    """How many numbers before it, in the same row and column, look the same."""


class Row(NamedTuple):
    """A label with its lines: a coefficient and the standard error beneath it are one row."""

    label: str
    panel: int = 0
    heading: str = ""
    """The title of the panel."""

    @property
    def statistics(self) -> tuple[str, ...]:
        """The statistics that its label may name, the usual one first."""
        return statistics_named(self.label)


@dataclass(frozen=True)
class PrintedNumber:
    """One number in the body of a table. `row` and `column` index the table's lists."""

    printed: Printed
    row: int
    column: int
    role: Role
    page: int | None = None
    box: Box | None = None


@dataclass(frozen=True)
class PrintedTable:
    """The numbers of one table, in reading order, with the labels and notes around them."""

    name: str
    """Such as `Table 3`, or the file's name if the table has no number."""
    rows: list[Row]
    columns: list[tuple[str, ...]]
    """Each column's headings, from the top down."""
    numbers: list[PrintedNumber]
    notes: str = ""
    stars: tuple[float, ...] = ()
    """The significance levels of one star, two stars and so on, if the notes give them."""
    unread: tuple[str, ...] = ()
    """Cells among the numbers that have decimals, but also something that could not be read."""

    def column_name(self, column: int) -> str:
        """The column's headings in one line, with its position if another has the same."""
        headings = self.columns[column]
        if headings and self.columns.count(headings) == 1:
            return " ".join(headings)
        return " ".join((*headings, f"[{column + 1}]"))
