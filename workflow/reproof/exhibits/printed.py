"""Arrange checked numbers in the rows and columns in which their source printed them."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from reproof.check.records import Check


class PrintedRow(NamedTuple):
    """A row of a source's table. Each cell lists its numbers from top to bottom."""

    label: str
    cells: dict[str, list[Check]]


def grouped(checks: Iterable[Check], key: Callable[[Check], str]) -> dict[str, list[Check]]:
    """The checks grouped by a key, in order of first appearance."""
    groups: dict[str, list[Check]] = {}
    for check in checks:
        groups.setdefault(key(check), []).append(check)
    return groups


def rows_and_columns(checks: list[Check]) -> tuple[list[PrintedRow], list[str]]:
    """The rows of one table, and the names of its columns from left to right.

    Consecutive numbers with the same row and column share a cell, as an estimate and its standard
    error do. A row label that comes back later, as in a second panel, starts a new row.
    """
    rows: dict[tuple[str, int], PrintedRow] = {}
    latest_row: dict[str, str] = {}
    repeats: Counter[tuple[str, str]] = Counter()
    for check in checks:
        repeats[check.row, check.column] += latest_row.get(check.column) != check.row
        latest_row[check.column] = check.row
        place = check.row, repeats[check.row, check.column]
        row = rows.setdefault(place, PrintedRow(check.row, {}))
        row.cells.setdefault(check.column, []).append(check)
    return list(rows.values()), _column_order([list(row.cells) for row in rows.values()])


def _column_order(rows: list[list[str]]) -> list[str]:
    """An order that agrees with every row's, although the first rows may have gaps."""
    order: list[str] = []
    for row in sorted(rows, key=len, reverse=True):
        for at, column in enumerate(row):
            if column not in order:
                following = [order.index(later) for later in row[at:] if later in order]
                order.insert(min(following, default=len(order)), column)
    return order
