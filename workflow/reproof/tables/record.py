"""A finished table: one record from which LaTeX, HTML, Typst and the workbook are all written.

Every text in it is users' plain text, with mathematics only inside \\( \\).
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

Brackets = Literal["", "()", "[]"]
INDENT = "\N{NO-BREAK SPACE}" * 3
"""Starts the label of a row that belongs to the one above."""


@dataclass(frozen=True)
class Number:
    """A number in a column, aligned on its decimal point."""

    key: str
    value: float
    shown: str
    """The digits to print, from `format_number`, without brackets or stars."""
    brackets: Brackets = ""
    stars: str = ""

    def __str__(self) -> str:
        return f"{self.brackets[:1]}{self.shown}{self.brackets[1:]}{self.stars}"


@dataclass(frozen=True)
class Interval:
    """Two numbers in one cell, centred, as [low, high]."""

    low: Number
    high: Number

    def __str__(self) -> str:
        return f"[{self.low}, {self.high}]"


Cell = Number | Interval | str
"""Text is centred, and an empty text leaves the cell blank."""


@dataclass(frozen=True)
class Row:
    """A label and the cells to its right."""

    label: str
    cells: list[Cell]
    """One for each column. A row with no label belongs to the one above."""
    rule_above: bool = False

    @property
    def label_and_cells(self) -> list[Cell]:
        return [self.label, *self.cells]

    @property
    def is_continuation(self) -> bool:
        return not self.label or self.label.startswith(INDENT)


@dataclass(frozen=True)
class Panel:
    """A group of rows. Without a title, a rule separates it from the panel above."""

    rows: list[Row]
    title: str = ""


@dataclass(frozen=True)
class Spanner:
    """A heading with a rule under it, over `span` columns. An empty text skips those columns."""

    text: str
    span: int = 1


def over_each_column(spanners: list[Spanner]) -> list[Cell]:
    """The spanners' texts, each repeated for every column that it covers."""
    return [spanner.text for spanner in spanners for _ in range(spanner.span)]


@dataclass(frozen=True)
class Table:
    """A table's content, with no layout."""

    title: str
    header: list[Row]
    """The rows of column headings, in text. A row's label stands over the rows' labels."""
    panels: list[Panel]
    spanners: list[list[Spanner]] = field(default_factory=list)
    """Rows of spanners above the header, outermost first, each from the first column on."""
    notes: list[str] = field(default_factory=list)
    """Sentences, set as one paragraph under the table."""

    @property
    def rows(self) -> list[Row]:
        return [row for panel in self.panels for row in panel.rows]

    @property
    def width(self) -> int:
        """The number of columns, not counting the labels."""
        return max((len(row.cells) for row in [*self.header, *self.rows]), default=0)

    def numbers(self) -> Iterator[Number]:
        for row in self.rows:
            for cell in row.cells:
                if isinstance(cell, Interval):
                    yield from (cell.low, cell.high)
                elif isinstance(cell, Number):
                    yield cell

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, indent=1) + "\n"

    @classmethod
    def from_json(cls, text: str) -> "Table":
        return _table_adapter().validate_json(text)

    @classmethod
    def read(cls, path: Path) -> "Table":
        return cls.from_json(path.read_text(encoding="utf-8"))


@cache
def _table_adapter() -> TypeAdapter[Table]:
    return TypeAdapter(Table)
