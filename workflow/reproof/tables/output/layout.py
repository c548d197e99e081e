"""Fit a table to the page: choose its column widths and font size, and where to split it.

LaTeX and Typst set the paper in the same typeface, so one layout, in ems, serves both.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from reproof.tables.record import Cell, Number, Panel, Row, Spanner, Table
from reproof.typeset.widths import DIGIT, POINT, longest_word_width, text_width

# By font size in points: the ems in a line of 6.3 inches, less one gap between columns.
# They are not proportional, since the typeface's small sizes have wider letters.
LINE_WIDTH = {10: 44.2, 9: 47.9, 8: 52.2}
SIZE_WHEN_SPLIT = 9
TALLEST_FLOAT = 560  # points
GAP, STAR_WIDTH = 1.2, 0.45
# Notes are as wide as their table, and are hard to read if that is any narrower.
NARROWEST_TABLE = 27
LABELS_WRAP_AT, HEADINGS_WRAP_AT = 14, 10
# Text widths are estimates, and a little spare room looks better than an unneeded line break.
WIDTH_MARGIN, SPARE = 1.04, 0.1
NUMBER_PARTS = re.compile(r"([^0-9.]*[0-9,]*)(\.[0-9]+)?(.*)", re.DOTALL)


def number_parts(number: Number) -> tuple[str, str, str]:
    """Split a number into its integer part, its decimals with the point, and what follows.

    Signs and brackets are included, and stars are not.
    """
    whole, decimals, rest = NUMBER_PARTS.findall(number.shown)[0]
    return number.brackets[:1] + whole, decimals, rest + number.brackets[1:]


def holds_counts(row: Row) -> bool:
    """Whether the row has only whole numbers, which are centred and not aligned on the point."""
    numbers = [str(cell) for cell in row.cells if isinstance(cell, Number)]
    return bool(numbers) and all(re.fullmatch("[0-9,]+", number) for number in numbers)


@dataclass(frozen=True)
class Column:
    """The widths of one column, in ems."""

    width: float
    least_width: float
    whole: float = 0
    """Room for numbers before the decimal point; zero in a column without numbers."""
    fraction: float = 0
    """Room for the point and all after it."""
    flush_left: bool = False


@dataclass(frozen=True)
class Block:
    """As many of a table's columns as fit the line. The first column holds the labels."""

    table: Table
    columns: list[Column]

    def span(self, first: int, count: int) -> float:
        return sum(column.width + GAP for column in self.columns[first : first + count]) - GAP

    @property
    def width(self) -> float:
        return self.span(0, len(self.columns))


@dataclass(frozen=True)
class Layout:
    """A table's font size in points, and the blocks in which it is set, one below another."""

    size: int
    blocks: list[Block]
    is_long: bool
    """Whether it may run over several pages, in which case it cannot float."""


def _column(headings: list[Cell], cells: list[Cell], labels: bool = False) -> Column:
    """Measure one column. `labels` says that it is the first, which holds the rows' labels."""
    numbers = [(cell, *number_parts(cell)) for cell in cells if isinstance(cell, Number)]
    # dcolumn counts in whole digits.
    whole = _rounded_up_to_digits(max((text_width(parts[1]) for parts in numbers), default=0))
    after = [
        text_width(point + rest) + STAR_WIDTH * len(cell.stars) for cell, _, point, rest in numbers
    ]
    fraction = POINT + _rounded_up_to_digits(max(*after, POINT) - POINT) if numbers else 0
    texts = [str(cell) for cell in cells if not isinstance(cell, Number)]
    heads = [str(heading) for heading in headings]
    body = WIDTH_MARGIN * max(map(text_width, texts), default=0)
    head = max(map(text_width, heads), default=0)
    unbroken = max(
        (text_width(str(c)) for c in cells if not isinstance(c, str | Number)), default=0
    )
    least_width = max(
        whole + fraction,
        unbroken,
        longest_word_width(heads + texts),
        min(body if labels else body / 2, LABELS_WRAP_AT),
        min(head / 3, HEADINGS_WRAP_AT),
    )
    width = max(least_width, min(body, LINE_WIDTH[10]), min(head, HEADINGS_WRAP_AT))
    flush_left = labels or (not numbers and body > max(LABELS_WRAP_AT, unbroken))
    least_width = min(least_width, LINE_WIDTH[10] / 2)
    return Column(width + SPARE, least_width + SPARE, whole, fraction, flush_left)


def _rounded_up_to_digits(width: float) -> float:
    return DIGIT * math.ceil(round(width / DIGIT, 6))


def preferred_columns(table: Table) -> list[Column]:
    """Each column at its preferred width. The table must be `padded`."""
    head, body = table.header, table.rows
    columns = [_column([row.label for row in head], [row.label for row in body], labels=True)]
    for j in range(table.width):
        columns.append(_column([row.cells[j] for row in head], [row.cells[j] for row in body]))
    for row in table.spanners:
        for first, spanner in spanner_starts(row):
            gaps = GAP * (spanner.span - 1)
            preferred = min((text_width(spanner.text) - gaps) / spanner.span, HEADINGS_WRAP_AT)
            least = (longest_word_width([spanner.text]) - gaps) / spanner.span
            for j in range(first, first + spanner.span):
                least_width = max(columns[j].least_width, least + SPARE)
                width = max(columns[j].width, preferred + SPARE, least_width)
                columns[j] = replace(columns[j], width=width, least_width=least_width)
    return columns


def spanner_starts(row: list[Spanner]) -> list[tuple[int, Spanner]]:
    """Each spanner with the index of its first column, where the labels are column 0."""
    return list(zip(accumulate((spanner.span for spanner in row), initial=1), row, strict=False))


def padded(table: Table, start: int = 0, stop: int | None = None) -> Table:
    """The columns from `start` to `stop`, with blanks added where rows or spanners are short."""
    end = table.width if stop is None else stop

    def cut(rows: list[Row]) -> list[Row]:
        return [replace(row, cells=[*row.cells, *[""] * end][start:end]) for row in rows]

    def clipped(row: list[Spanner]) -> list[Spanner]:
        spans = [
            Spanner(spanner.text, min(first - 1 + spanner.span, end) - max(first - 1, start))
            for first, spanner in spanner_starts([*row, Spanner("", end)])
        ]
        return [spanner for spanner in spans if spanner.span > 0]

    return replace(
        table,
        header=cut(table.header),
        panels=[Panel(cut(panel.rows), panel.title) for panel in table.panels],
        spanners=[clipped(row) for row in table.spanners],
    )


def _least_width(columns: list[Column]) -> float:
    return sum(column.least_width + GAP for column in columns) - GAP


def _fit_to_line(table: Table, line: float) -> Block:
    """Shrink the columns of a wide table in proportion to their slack, or widen a narrow one."""
    columns = preferred_columns(table)
    preferred = Block(table, columns).width
    if preferred > line:
        slack = sum(column.width - column.least_width for column in columns)
        share = min((preferred - line) / slack, 1) if slack else 0
        widths = [c.width - share * (c.width - c.least_width) for c in columns]
    else:
        titles = max((text_width(panel.title) + 0.5 for panel in table.panels), default=0)
        spare = max(NARROWEST_TABLE - preferred, min(titles, 0.8 * line) - preferred, 0)
        widths = [column.width + spare / len(columns) for column in columns]
    return Block(table, [replace(c, width=w) for c, w in zip(columns, widths, strict=True)])


def _split_columns(table: Table, columns: list[Column], line: float) -> list[Table]:
    """Split the columns into the fewest blocks that fit: between spanners, or else evenly."""

    def fits(start: int, stop: int) -> bool:
        return _least_width([columns[0], *columns[start + 1 : stop + 1]]) <= line

    def blocks(cuts: Iterable[int], most: int) -> list[tuple[int, int]]:
        starts = [0]
        for cut, stop in pairwise([*cuts, table.width]):
            if cut and (stop - starts[-1] > most or not fits(starts[-1], stop)):
                starts.append(cut)
        return list(pairwise([*starts, table.width]))

    every = range(table.width)
    chosen = blocks(every, math.ceil(table.width / len(blocks(every, table.width))))
    for row in table.spanners:
        cuts = [first - 1 for first, _ in spanner_starts(row)]
        whole = blocks(cuts, table.width)
        is_possible = len(whole) <= len(chosen) and all(fits(*block) for block in whole)
        if is_possible and any(start not in cuts for start, _ in chosen):
            chosen = whole
            break
    return [padded(table, start, stop) for start, stop in chosen]


def _line_count(text: object, width: float) -> int:
    return max(math.ceil(text_width(str(text)) / width), 1)


def _estimated_height(block: Block, size: int) -> float:
    table, widths = block.table, [column.width for column in block.columns]
    rows = [row.label_and_cells for row in [*table.header, *table.rows]]
    lines = sum(max(map(_line_count, row, widths)) for row in rows)
    lines += 2 * (
        len(table.spanners) + len(table.panels) + _line_count(table.title, LINE_WIDTH[10])
    )
    return 1.35 * size * (lines + 0.8 * _line_count(" ".join(table.notes), block.width))


def _largest_size(width: float) -> int | None:
    """The largest font size at which a table of this width, in ems, fits the line."""
    return next((size for size, line in LINE_WIDTH.items() if width <= line), None)


def lay_out(table: Table, prefer_wrapping: bool = True) -> Layout:
    """Fit the table by wrapping text and reducing the font size, or else by splitting it.

    Without `prefer_wrapping`, the font is reduced before any text is wrapped.
    """
    table = padded(table)
    columns = preferred_columns(table)
    size = _largest_size(_least_width(columns))
    if size is None:
        line = LINE_WIDTH[SIZE_WHEN_SPLIT]
        blocks = [_fit_to_line(part, line) for part in _split_columns(table, columns, line)]
        return Layout(SIZE_WHEN_SPLIT, blocks, is_long=True)
    if not prefer_wrapping:
        size = _largest_size(Block(table, columns).width) or min(LINE_WIDTH)
    block = _fit_to_line(table, LINE_WIDTH[size])
    return Layout(size, [block], is_long=_estimated_height(block, size) > TALLEST_FLOAT)
