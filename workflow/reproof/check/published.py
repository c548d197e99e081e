"""data/published/<study>.csv: what a source printed, by key."""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reproof.check.printed import POINTS, Printed, digits_of
from reproof.check.reasons import NOT_ACCEPTED, why_no_reason
from reproof.check.stars import Levels, parse_levels
from reproof.data.readers.numerals import SPACERS, settled_marks
from reproof.data.readers.rows import Row, TextFile, count_notes, tidy
from reproof.errors import InputError, located, quoted, unknown
from reproof.keyed import kept_as_text
from reproof.spec.source import DecimalMark

REQUIRED = ("key", "printed")
PLACE = ("table", "row", "column", "page")
COLUMNS = (
    *(*REQUIRED, "source", "note", "draws", "explained_by", "accepted"),
    *(*PLACE, "stars", "stars_from", "position"),
)
# R writes NA for an empty cell. In other columns, NA may be a label.
NA_IS_EMPTY = ("key", "draws", "explained_by", "page", "stars", "stars_from")
# A number split at its comma, unless the second part is a year, which may well be a source.
SPLIT_NUMBER = re.compile(r"\W*[0-9]+,(?!(19|20)[0-9]{2}$)[0-9][0-9.]*\W*")
WHOLE_NUMBER = re.compile(rf"([1-9][0-9]{{0,2}}(?:[,.{SPACERS}]?[0-9]{{3}}){{0,4}})(?:[.,]0)?")


@dataclass(frozen=True)
class PublishedValue:
    """One row of a published file."""

    key: str
    """Empty for a number that is not paired with one of the study's, and so is not checked."""
    printed: Printed
    source: str = ""
    note: str = ""
    draws: int | None = None
    """The replications behind a simulated value."""
    explained_by: str = ""
    """Another key, whose number would give the printed value."""
    accepted: str = ""
    """A reason to live with a mismatch."""
    line: int = 0
    table: str = ""
    row: str = ""
    column: str = ""
    page: str = ""
    stars: Levels = ()
    """The source's significance levels, if the file gives them."""
    stars_from: str = ""
    """The key of the p-value that the stars follow, if not the term's own."""
    position: str = ""
    """Where `reproof import` found the number in a PDF: the file, the page and a rectangle."""
    not_accepted: str = ""
    """Why the text under `accepted` does not count as a reason."""


def read_published(path: Path) -> list[PublishedValue]:
    """The file's rows in order, without its comments and the notes below the table."""
    with located(path):
        try:
            file = TextFile.open(path)
            rows = list(file.rows())
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}") from None
    with located(path, f"line {file.header.line}"):
        names = _names(file.header)
    records = {row.line: _record(names, row) for row in rows if not _is_aside(row, names)}
    for note in rows[len(rows) - count_notes(rows) :]:
        # A key whose value was forgotten looks like a note, and must not pass for one.
        words = note.filled[0].split()
        if words[1:] and "/" not in words[0] and not digits_of(note.filled[0]):
            records.pop(note.line, None)
    marks = _decimal_marks([record["printed"] for record in records.values()], file.separator)
    spills = _spills(file, names, rows) if "accepted" in names else {}
    values = []
    for line, record in records.items():
        with located(path, f"line {line}"):
            if file.separator == ",":
                _refuse_split_cells(record, names)
            values.append(_value(record, marks, line, spills.get(line, "")))
    return values


def column_name(cell: str) -> str:
    return tidy(cell).lower().replace(" ", "_")


def _names(header: Row) -> list[str]:
    names = [column_name(cell) for cell in header.cells]
    for name in filter(None, names):
        if name not in COLUMNS:
            raise unknown("column", name, COLUMNS)
        if names.count(name) > 1:
            raise InputError(f"the column {quoted(name)} is repeated")
    for name in REQUIRED:
        if name not in names:
            raise InputError(f"the column {quoted(name)} is missing")
    return names


def _is_aside(row: Row, names: list[str]) -> bool:
    """A comment, or the header again where two files were joined."""
    return row.cells[0].startswith("#") or [column_name(cell) for cell in row.cells] == names


def _record(names: list[str], row: Row) -> dict[str, str]:
    record = dict.fromkeys(COLUMNS, "") | dict(zip(names, map(tidy, row.cells), strict=False))
    return record | {name: "" for name in NA_IS_EMPTY if record[name] == "NA"}


def _spills(file: TextFile, names: list[str], rows: list[Row]) -> dict[int, str]:
    """By line, the cell at which unquoted text such as `Card, 1995` spilled towards `accepted`.

    Such a cell starts with a space, where neither the header's names nor the row's number do.
    """
    with file.path.open(encoding=file.encoding) as text:
        reader = csv.reader(text, delimiter=file.separator)
        line, unstripped = 1, {}
        for cells in reader:
            unstripped[line], line = cells, reader.line_num + 1
    if any(name.startswith(" ") for name in unstripped.get(file.header.line, [])[1:]):
        return {}
    spills = {}
    for row in rows:
        cells = unstripped.get(row.line, [])
        # The counts differ where a space stands before a quoted cell, which is no spill.
        if len(cells) == len(row.cells):
            spaced = [
                (name, cell.strip())
                for name, cell in zip(names[: names.index("accepted") + 1], cells, strict=False)
                if re.match(r' +[^ "]', cell) and cell != kept_as_text(cell.lstrip())
            ]
            if spaced and not any(name in REQUIRED for name, _ in spaced):
                spills[row.line] = spaced[0][1]
    return spills


def _decimal_marks(printed: list[str], separator: str) -> Mapping[str, DecimalMark]:
    """In a comma-separated file, "1,388" is 1388 unless other values have decimal commas."""
    marks = settled_marks(map(digits_of, printed), points_are_usual=True)
    return POINTS if separator == "," and "." in marks else marks


def _refuse_split_cells(record: dict[str, str], names: list[str]) -> None:
    """Unquoted, 0,56 would be read as the number 0 and the source 56, and match anything small."""
    if record["key"].count("(") > record["key"].count(")"):
        raise InputError(
            f"the key {quoted(record['key'])} is cut off at a comma; put quotes around it"
        )
    following = [*names, ""][names.index("printed") + 1]
    whole = f"{record['printed']},{record.get(following, '')}"
    if following not in ("draws", *PLACE, "stars") and SPLIT_NUMBER.fullmatch(whole):
        advice = "put quotes around it or, if the second part is a page, write 'p.' before it"
        raise InputError(f"{quoted(whole)} is read as two cells because of its comma; {advice}")


def _value(
    record: dict[str, str], marks: Mapping[str, DecimalMark], line: int, spill: str
) -> PublishedValue:
    if not record["printed"]:
        raise InputError("the column 'printed' is empty")
    printed = Printed.parse(record["printed"], marks)
    levels = parse_levels(record["stars"]) if record["stars"] else ()
    if record["key"] and 0 < len(levels) < printed.stars:
        given = quoted(record["stars"])
        raise InputError(f"{quoted(printed.text)} has more stars than {given} has levels")
    accepted = "" if record["accepted"].lower() in NOT_ACCEPTED else record["accepted"]
    not_accepted = accepted and why_no_reason(accepted)
    if accepted and spill:
        not_accepted = (
            f"{quoted(spill)} starts with a space, so an unquoted comma seems to have pushed text "
            "into `accepted`; put quotes around the text that holds the comma, or remove the space"
        )
    parsed = {"printed": printed, "stars": levels, "draws": _draws(record["draws"])}
    fields: dict[str, Any] = {name: record[name] for name in COLUMNS} | parsed
    fields["accepted"] = "" if not_accepted else accepted
    return PublishedValue(**fields, line=line, not_accepted=not_accepted)


def _draws(text: str) -> int | None:
    if not text:
        return None
    # pandas writes 1000.0 in a column with gaps.
    if not (whole := WHOLE_NUMBER.fullmatch(text)):
        raise InputError(f"`draws` must be a whole number of replications, not {quoted(text)}")
    return int(re.sub(r"\D", "", whole[1]))
