"""The rows of a published file for the tables of a source."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from reproof.check.stars import allowed_p_values, own_p_value, written_levels
from reproof.importers.sources import Position
from reproof.importers.table import PrintedNumber, PrintedTable

Record = dict[str, str]
COLUMNS = (
    *("key", "printed", "source", "table", "row", "column", "page"),
    *("stars", "stars_from", "note", "position"),
)
NO_KEY = "no key found"
"""A later import fills in a key only where this note is, and so not one that the user cleared."""


def published_rows(
    table: PrintedTable, keys: list[str], source: str, numbers: Mapping[str, float]
) -> list[Record]:
    """One row for each number, with those of a cell together."""
    names = _row_names(table)
    most_stars = max(number.printed.stars for number in table.numbers)
    # R prints a legend too, but its stars are in a column of their own, which is not read.
    levels = table.stars if 0 < most_stars <= len(table.stars) else ()
    followed = _stars_from(table, keys, numbers) if levels else {}
    rows = []
    for at, number in sorted(enumerate(table.numbers), key=lambda item: _cell(item[1])):
        position = number.page and number.box and Position(source, number.page, number.box)
        cells = (
            *(keys[at], number.printed.text, source),
            *(table.name, names[number.row], table.column_name(number.column)),
            str(number.page or ""),
            written_levels(levels),
            followed.get(at, ""),
            "" if keys[at] else NO_KEY,
            str(position or ""),
        )
        rows.append(dict(zip(COLUMNS, cells, strict=True)))
    return rows


def _cell(number: PrintedNumber) -> tuple[int, int]:
    return number.row, number.column


def _row_names(table: PrintedTable) -> list[str]:
    """A label that occurs twice gets its panel's title, or else a number."""
    counts = Counter(row.label for row in table.rows)
    names, seen = [], Counter[str]()
    for row in table.rows:
        name = f"{row.heading}: {row.label}" if row.heading and counts[row.label] > 1 else row.label
        seen[name] += 1
        names.append(name if name and seen[name] == 1 else f"{name} [{seen[name]}]".strip())
    return names


def _stars_from(
    table: PrintedTable, keys: list[str], numbers: Mapping[str, float]
) -> dict[int, str]:
    """The p-values that the stars follow, if they are those of another number in each cell.

    An estimate may stand above a robust interval, say, and carry the stars of that interval.
    """
    cells: dict[tuple[int, int], list[int]] = defaultdict(list)
    for at, number in enumerate(table.numbers):
        cells[_cell(number)] += [at] if keys[at] else []
    own, other = {}, {}
    for first, *rest in filter(None, cells.values()):
        if keys[first].endswith("/estimate") and (p := own_p_value(keys[first], numbers)):
            beneath = (own_p_value(keys[at], numbers) for at in rest)
            if further := next((key for key in beneath if key and key != p), None):
                own[first], other[first] = p, further

    def wrong(p_keys: dict[int, str]) -> int:
        limits = {
            at: allowed_p_values(table.numbers[at].printed.stars, table.stars) for at in p_keys
        }
        return sum(not low <= numbers[p_keys[at]] <= high for at, (low, high) in limits.items())

    return other if wrong(other) < wrong(own) else {}
