"""From a grid of text to a printed table: its headings, panels, row labels, numbers and notes."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from reproof.importers.readers.cell_numbers import (
    CellNumber,
    has_decimal_commas,
    has_decimals,
    numbers_in,
)
from reproof.importers.readers.grid import CAPTION, NOTE, Cell, Grid
from reproof.importers.readers.legend import star_levels
from reproof.importers.table import Box, PrintedNumber, PrintedTable, Role, Row
from reproof.importers.vocabulary import COMPANIONS, statistics_named

COLUMN_NUMBER = re.compile(r"[(\[]?([1-9]\d?)[a-z]?[)\]]?")
YEARS = re.compile(r"(1[89]|20)\d\d([-–]+\d{2,4})?")
PLACEHOLDER = re.compile(r"(yes|no|y|n|x|n/?a|n\.a\.|nan|n ?= ?n/a|ref\.?|\W*)", re.IGNORECASE)
PANEL = re.compile(r"panel\b|\(?[A-H][.):] |[IVX]+\. ", re.IGNORECASE)
LABEL_GOES_ON = re.compile(r"[a-z(\[×*&]")
LABEL_BREAKS_OFF = re.compile(r"(,| and| of| in| the| ×)$")


@dataclass
class _Line:
    """One line of the grid, divided into its label, its numbers and its other cells."""

    label: str
    values: list[tuple[Cell, tuple[CellNumber, ...]]]
    words: list[Cell]

    @property
    def text(self) -> str:
        return " ".join(filter(None, [self.label, *(cell.text for cell in self.words)]))

    @property
    def texts(self) -> list[str]:
        """Those of its cells of numbers."""
        return [cell.text for cell, _ in self.values]

    @property
    def is_one_phrase(self) -> bool:
        return bool(self.label) + len(self.words) == 1

    @property
    def is_centred_title(self) -> bool:
        is_alone = len(self.words) == 1 and not self.label and not self.values
        return is_alone and not PLACEHOLDER.fullmatch(self.text)

    @property
    def is_bracketed(self) -> bool:
        return all(numbers[0].brackets for _, numbers in self.values)


def printed_table(grid: Grid, fallback_name: str) -> PrintedTable | None:
    """The table that a grid shows, or None if it has no numbers."""
    rows = [row for row in grid.rows if row]
    comma = has_decimal_commas(cell.text for row in rows for cell in row)
    first_column = _first_data_column(rows, comma)
    lines = [_divided(row, first_column, comma) for row in rows]
    start = _first_body_line(lines, grid.header_rows)
    headings = [(line.label, line.texts) for line in lines[:start]]
    for line in lines[start:]:
        if _numbers_the_columns(line) or (line.label, line.texts) in headings:
            line.values = []
    filled = [at for at, line in enumerate(lines) if line.values and at >= start]
    if not filled:
        return None
    end = filled[-1] + 1
    used = sorted({cell.column for line in lines[start:end] for cell, _ in line.values})
    # A panel's title may stand between the headings and the first numbers.
    has_titles = any(line.is_centred_title for line in lines[start:end])
    if has_titles and start > 1 and lines[start - 1].is_centred_title:
        start -= _numbers_the_columns(lines[start - 2])
    while start and _is_title(lines[start - 1], is_first=start == 1):
        start -= 1
    body = _Body({column: at for at, column in enumerate(used)}, lines[start:end])
    notes = " ".join(filter(None, [*(line.text for line in lines[end:]), grid.notes]))
    captions = (CAPTION.match(text) for text in (grid.caption, *(ln.text for ln in lines[:start])))
    name = next((" ".join(found["name"].split()) for found in captions if found), fallback_name)
    columns = [_headings(lines[:start], column) for column in used]
    stars = star_levels(notes) or star_levels(grid.caption)
    others = (cell for line in lines[start:end] if line.values for cell in line.words)
    unread = tuple(cell.text for cell in others if re.search(r"\.\d", cell.text))
    return PrintedTable(name, body.rows, columns, body.numbers, notes, stars, unread)


def _first_data_column(rows: list[list[Cell]], comma: bool) -> int:
    """The columns before this one hold the row labels."""
    numeric: Counter[int] = Counter()
    worded: Counter[int] = Counter()
    for row in rows:
        if any(numbers_in(cell.text, comma) for cell in row[1:] or row):
            for cell in row:
                if numbers_in(cell.text, comma):
                    numeric[cell.column] += 1
                elif not PLACEHOLDER.fullmatch(cell.text):
                    worded[cell.column] += 1
    columns = [column for column in sorted(numeric) if numeric[column] >= worded[column]]
    if len(columns) > 1 and not any(worded[column] > 1 for column in range(columns[0])):
        # Years, event times or row numbers serve as labels.
        texts = [cell.text for row in rows for cell in row if cell.column == columns[0]]
        has_labels = any(worded[column] for column in range(columns[0]))
        if not has_labels and not any(re.search(r"\d[.,]\d|^\W*\.\d", text) for text in texts):
            return columns[1]
    return columns[0] if columns else 1


def _divided(row: list[Cell], first_column: int, comma: bool) -> _Line:
    stub = dict.fromkeys(cell.text for cell in row if cell.column < first_column)
    line = _Line(" ".join(stub), [], [])
    is_note = NOTE.match(line.label)
    for cell in row:
        if cell.column >= first_column:
            if not is_note and (numbers := numbers_in(cell.text, comma)):
                line.values.append((cell, numbers))
            else:
                line.words.append(cell)
    return line


def _numbers_the_columns(line: _Line) -> bool:
    """Whether the line is (1) (2) (3), or 1 2 3 without a row's label."""
    figures = [int(found[1]) for found in map(COLUMN_NUMBER.fullmatch, line.texts) if found]
    # A column of differences may be headed (2)-(1).
    if not figures or any(map(has_decimals, line.texts)):
        return False
    counts_up = all(after - before in (0, 1) for before, after in pairwise(figures))
    if len(set(figures)) == 1:
        return line.is_bracketed and figures == [1]
    return counts_up and (line.is_bracketed or not line.label)


def _first_body_line(lines: list[_Line], header_rows: int) -> int:
    """The first line of results. Column numbers, years or quantiles above it are headings."""
    numbered = next((at for at, line in enumerate(lines[:6]) if _numbers_the_columns(line)), 0)
    labelled = sum(bool(line.label) for line in lines if line.values)
    for at, line in enumerate(lines):
        if not line.values or at < header_rows or _numbers_the_columns(line):
            continue
        texts = line.texts
        are_years = all(map(YEARS.fullmatch, texts)) and not statistics_named(line.label)
        words = sum(not PLACEHOLDER.fullmatch(cell.text) for cell in line.words)
        are_whole = not any(map(has_decimals, texts))
        is_among_words = words >= len(texts) and are_whole
        is_counts = all(numbers[0].name == "n" for _, numbers in line.values)
        figures = [numbers[0].printed.value for _, numbers in line.values]
        has_errors = any(below.values and below.is_bracketed for below in lines[at + 1 : at + 2])
        is_scale = are_whole or (figures == sorted(figures) and len(figures) > 1)
        is_estimate = has_errors and not _numbers_the_columns(lines[at + 1])
        is_unlabelled = labelled > 1 and not line.label and is_scale and not is_estimate
        is_above_numbering = at < numbered and not any(ln.is_bracketed for ln in lines[at:numbered])
        if not (are_years or is_among_words or is_counts or is_unlabelled or is_above_numbering):
            return at
    return len(lines)


def _is_title(line: _Line, is_first: bool) -> bool:
    if line.values or CAPTION.match(line.text):
        return False
    return line.is_one_phrase and bool(PANEL.match(line.text) or (line.label and not is_first))


def _headings(lines: list[_Line], column: int) -> tuple[str, ...]:
    cells = (cell for line in lines for cell in (*line.words, *(cell for cell, _ in line.values)))
    over = (cell.text for cell in cells if cell.column <= column < cell.column + cell.span)
    return tuple(text for text in over if not text.endswith(":"))


class _Body:
    """Gathers lines into rows and panels."""

    def __init__(self, columns: dict[int, int], lines: list[_Line]) -> None:
        self.rows: list[Row] = []
        self.numbers: list[PrintedNumber] = []
        self._columns = columns
        self._roles: Counter[tuple[int, int, str, str]] = Counter()
        self._panel, self._heading = 0, ""
        self._titles: list[str] = []
        self._last: _Line | None = None
        self._follows_words = False
        """Whether a row without numbers, such as `Controls  No  Yes`, came after the last row."""
        self._recurring = {
            line.label
            for at, line in enumerate(lines)
            if any(line.label == other.label for other in lines[at + 1 : at + 7])
        }
        for line in lines:
            if line.values:
                self._add(line)
            elif line.is_one_phrase:
                if not PLACEHOLDER.fullmatch(line.text):
                    self._titles.append(line.text)
            elif PANEL.match(line.label):
                self._titles.append(line.label)
            else:
                self._follows_words |= bool(line.label) and not self._titles

    def _add(self, line: _Line) -> None:
        name = ""
        if self._continues(line):
            if statistics_named(line.label):
                name = line.label
            else:
                label = " ".join(filter(None, [self.rows[-1].label, *self._titles, line.label]))
                self.rows[-1] = self.rows[-1]._replace(label=label)
        else:
            self._start_row(line.label)
        self._last, self._titles, self._follows_words = line, [], False
        for cell, numbers in line.values:
            for number in numbers:
                place = (len(self.rows) - 1, self._columns[cell.column])
                look = (number.brackets, number.name or name)
                role = Role(*look, self._roles[*place, *look])
                self._roles[*place, *look] += 1
                box = _around(cell.boxes[number.start : number.end])
                self.numbers.append(PrintedNumber(number.printed, *place, role, cell.page, box))

    def _continues(self, line: _Line) -> bool:
        """Whether the line holds the errors, intervals or counts of the row above."""
        if not self._last or any(map(PANEL.match, self._titles)):
            return False
        named = statistics_named(line.label)
        if line.is_bracketed and not (named and named[0] not in COMPANIONS):
            return not line.label or not self._last.is_bracketed or bool(named)
        if self._titles:
            return False
        if not line.label:
            # In a table with no labels at all, each line is a row.
            return bool(self.rows[-1].label)
        is_below_estimate = not self.rows[-1].statistics
        # A label such as `t` or `p` that occurs only once is a variable or a test, not a statistic.
        is_repeated = line.label in self._recurring
        return bool(named) and is_below_estimate and is_repeated and named[0] in COMPANIONS

    def _start_row(self, label: str) -> None:
        titles = self._titles
        wraps = not label or (LABEL_GOES_ON.match(label) and " " in label)
        if titles and wraps and not PANEL.match(titles[-1]) and not titles[-1].endswith(":"):
            label = f"{titles.pop()} {label}".strip()
        if titles and self.rows and not PANEL.match(titles[0]):
            above = self.rows[-1]
            if LABEL_GOES_ON.match(titles[0]) or LABEL_BREAKS_OFF.search(above.label):
                rest = titles.pop(0)
                if not self._follows_words:
                    self.rows[-1] = above._replace(label=f"{above.label} {rest}")
        is_repeated = label and not statistics_named(label) and self._row(label) in self.rows
        if titles or is_repeated:
            self._panel += bool(self.rows)
            self._heading = " ".join(titles)
        self.rows.append(self._row(label))

    def _row(self, label: str) -> Row:
        return Row(label, self._panel, self._heading)


def _around(boxes: tuple[Box, ...]) -> Box | None:
    if not boxes:
        return None
    left, bottom, right, top = zip(*boxes, strict=True)
    return Box(min(left), min(bottom), max(right), max(top))
