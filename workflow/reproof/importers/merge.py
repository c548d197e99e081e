"""Adding imported rows to a published file. What the user wrote there stays as it is."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from reproof.check.printed import Printed
from reproof.check.published import PLACE, PublishedValue, column_name, read_published
from reproof.data.readers.rows import TextFile
from reproof.errors import InputError
from reproof.importers.rows import COLUMNS, NO_KEY, Record
from reproof.keyed import canonical, csv_text, kept_as_text

_DECIMAL_COMMA = re.compile(r"\b0,\d|\d,(\d\d?|\d{4,})\b")


class Merged(NamedTuple):
    """The file's new text, how many rows are new, and how many old ones have gained a key."""

    text: str
    added: int
    keyed: int


def as_csv(rows: list[Record]) -> str:
    """The rows as a file of their own, without the optional columns that are all empty."""
    names = _used_columns(rows)
    return csv_text(names, ([row[name] for name in names] for row in rows))


def merged(path: Path, rows: list[Record]) -> Merged:
    """The published file with the new rows added, and missing keys and places filled in."""
    if not path.exists():
        return Merged(as_csv(rows), len(rows), 0)
    values = read_published(path)
    matched, new = _matched(values, rows)
    if any(_DECIMAL_COMMA.search(value.printed.text) for value in values):
        swap = str.maketrans(".,", ",.")
        new = [row | {"printed": row["printed"].translate(swap)} for row in new]
    changes = {v.line: _changes(v, matched[v.line]) for v in values if v.line in matched}
    text = rewritten(path, values, _used_columns(rows), changes, new)
    return Merged(text, len(new), sum("key" in each for each in changes.values()))


def rewritten(
    path: Path,
    values: list[PublishedValue],
    columns: list[str],
    changes: dict[int, Record],
    new: Sequence[Record] = (),
) -> str:
    """The text of the file that holds `values`, with changes by line and with new rows.

    It gains those of `columns` that it lacks. Its comments, notes and separator stay as they are.
    """
    file = TextFile.open(path)
    lines = dict(_lines(path, file.separator))
    names = list(map(column_name, file.header.cells))
    missing = [name for name in columns if name not in names]
    names += missing

    def written(cells: list[str]) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=file.separator, lineterminator="\n").writerow(cells)
        return text.getvalue()

    texts = {number: text for number, (text, _) in lines.items()}
    if missing:
        texts[file.header.line] = written([*file.header.cells, *missing])
    for value in values:
        cells = (lines[value.line][1] + [""] * len(names))[: len(names)]
        own = {name: kept_as_text(text) for name, text in changes.get(value.line, {}).items()}
        if own or missing:
            texts[value.line] = written([*map(own.get, names, cells)])
    # Notes may stand below the last row.
    last = values[-1].line if values else file.header.line
    texts[last] += "".join(written([kept_as_text(row.get(n, "")) for n in names]) for row in new)
    return "".join(texts.values())


def write_published(path: Path, text: str) -> None:
    """Replace the file atomically, once the new text is known to be valid."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}")
    try:
        draft.write_text(text, encoding="utf-8")
        read_published(draft)
        draft.replace(path)
    except InputError as error:
        raise InputError(
            f"was left unchanged, as the new rows would make it invalid: {error.cause}", path
        ) from None
    finally:
        draft.unlink(missing_ok=True)


def _used_columns(rows: list[Record]) -> list[str]:
    return [name for name in COLUMNS if name == "key" or any(row[name] for row in rows)]


def _lines(path: Path, separator: str) -> Iterator[tuple[int, tuple[str, list[str]]]]:
    """Each row's text and cells, by the line that it starts on."""
    with path.open(encoding="utf-8-sig") as file:
        lines = [line.rstrip("\n") + "\n" for line in file]
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for cells in reader:
        yield start + 1, ("".join(lines[start : reader.line_num]), [*map(kept_as_text, cells)])
        start = reader.line_num


def _matched(
    values: list[PublishedValue], rows: list[Record]
) -> tuple[dict[int, Record], list[Record]]:
    """The imported row for each line of the file that has one, and the rows that are new.

    The user may have changed a row's key, its number or its labels, so several ways are tried.
    """
    old = {value.line: _record(value) for value in values}
    left = dict(enumerate(row | {"digits": _digits(Printed.parse(row["printed"]))} for row in rows))
    # Two sources may each have a Table 1 with a row `Observations`.
    sources = {row["source"] for row in rows}
    cell = ("table", "row", "column")
    ways = (
        ("position",),
        ("source", *cell, "digits"),
        ("source", *cell),
        (*cell, "digits"),
        ("source", "table", "row", "digits"),
        ("source", "table", "column", "digits"),
        ("source", "row", "column", "digits"),
        ("key", "digits"),
    )
    matched = {}
    for way in ways:
        waiting: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for line, record in old.items():
            is_of_other_file = Path(record["source"]).suffix[1:].isalpha() and record["table"]
            if line not in matched and (record["source"] in sources or not is_of_other_file):
                waiting[tuple(record[name] for name in way)].append(line)
        for at, row in list(left.items()):
            marks = tuple((canonical(row[n]) if n == "key" else row[n]) for n in way)
            if all(marks) and waiting[marks]:
                matched[waiting[marks].pop(0)] = left.pop(at)
    return matched, list(left.values())


def _digits(printed: Printed) -> str:
    return f"{printed.bound}{printed.digits}"


def _record(value: PublishedValue) -> Record:
    record = {name: getattr(value, name) for name in ("source", "position", *PLACE)}
    return record | {"key": canonical(value.key), "digits": _digits(value.printed)}


def _changes(value: PublishedValue, row: Record) -> Record:
    """Only what the old row lacks: a key that was not found before, and its place in the source."""
    changes = {}
    if value.note == NO_KEY and (value.key or row["key"]):
        changes["note"] = ""
        if not value.key:
            changes["key"] = row["key"]
            changes |= {"stars_from": row["stars_from"]} if not value.stars_from else {}
    if not value.position and not value.row and not value.column:
        empty = (name for name in (*PLACE, "position") if not getattr(value, name))
        changes |= {name: row[name] for name in empty if row[name]}
    return changes
