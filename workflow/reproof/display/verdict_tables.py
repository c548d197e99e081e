"""The source's tables with a verdict on each number, for checks that have a row and a column."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.console import Group, RenderableType
from rich.text import Text

from reproof.check.records import VERDICTS, Check
from reproof.display.terminal import LABELS_WRAP_AT, column_blocks, listing, plain
from reproof.exhibits.printed import grouped, rows_and_columns

# Each verdict has a sign as well as a colour, which a file or a pipe would lose.
MARKS = {
    "exact": ("✓", "green"),
    "rounding": ("≈", "cyan"),
    "simulation": ("≈", "cyan"),
    "explained": ("!", "yellow"),
    "mismatch": ("✗", "bold red"),
    "unchecked": ("?", "dim"),
}


def has_place(check: Check) -> bool:
    return bool(check.table and check.row and check.column)


def verdict_tables(checks: list[Check], line_width: int) -> Iterator[RenderableType]:
    """A table for each of the source's, and then the meaning of the signs."""
    tables = grouped(filter(has_place, checks), lambda check: check.source_and_table)
    for title, found in tables.items():
        yield Group(plain(title, "bold"), *_blocks(found, line_width))
    verdicts = {check.verdict for found in tables.values() for check in found}
    if signs := [plain(f"{MARKS[v][0]} {v}", MARKS[v][1]) for v in VERDICTS if v in verdicts]:
        yield Text("   ").join(signs)


def _blocks(checks: list[Check], line_width: int) -> Iterator[RenderableType]:
    """Columns that do not fit the line continue below. A cell's numbers stand under each other."""
    printed, columns = rows_and_columns(checks)
    rows = [
        [[plain(label)], *([*map(_marked, cells.get(column, []))] for column in columns)]
        for label, cells in printed
    ]
    widths = [
        max(map(len, [*name.split(), *(text.plain for row in rows for text in row[j])]))
        for j, name in enumerate(["", *columns])
    ]
    widths[0] = min(widths[0], LABELS_WRAP_AT)
    for block in column_blocks(widths, line_width):
        names = [columns[at - 1] for at in block]
        lines = (
            line
            for row in rows
            for line in zip_longest(*(row[at] for at in (0, *block)), fillvalue=Text())
        )
        table = listing(["", *names], lines, names)
        for shown, at in zip(table.columns, [0, *block], strict=True):
            shown.width, shown.no_wrap = widths[at], False
        yield table


def _marked(check: Check) -> Text:
    sign, colour = MARKS[check.verdict]
    return plain(f"{check.printed} {sign}", colour)
