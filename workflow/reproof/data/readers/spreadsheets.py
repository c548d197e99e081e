"""Delimited text and workbooks: formats that hold a grid of cells, laid out for people to read."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv
from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from reproof.data.dataset import Dataset, Wanted
from reproof.data.readers.cells import Context, Mask, is_too_large, option
from reproof.data.readers.columns import assemble, check_size, column_names, number_text
from reproof.data.readers.numerals import DECIMAL, readings, settled_marks
from reproof.data.readers.observations import COLUMNS_EXAMINED, ROWS_SAMPLED, Grid
from reproof.data.readers.rows import (
    HEAD_ROWS,
    LONGEST_LINE,
    Row,
    TextFile,
    find_header,
    read_lines,
    split,
    tidy,
)
from reproof.errors import InputError, listed, unknown
from reproof.expressions.values import Array
from reproof.process import granted_cores
from reproof.spec.source import DataFile, DecimalMark

MOST_CELLS, MOST_XML_BYTES = 20_000_000, 1_000_000_000
MOST_UNEVEN_ROWS, CELLS_AT_ONCE = 5_000_000, 500_000
MOST_BYTES_AT_ONCE = 200_000_000
# The memory that a row takes besides its cells, for its line number and its place in order.
BYTES_PER_ROW = 40
PLAIN_NUMBER = re.compile(r" *(?:-?[0-9]*[.]?[0-9]+(?:[eE][-+]?[0-9]+)? *|NA)")
# A cell of an .xlsx sheet that is not empty, with its column and row.
FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')
# What may be one value with a comma in it: 1,234 or Korea, Rep.
SPLIT_VALUE = re.compile(r"\d,\d{3}\b|\w, [^\W\d]")


class Collector:
    """Gathers a grid from batches of rows, keeping only the columns that are needed."""

    def __init__(self, header: Row, wanted: Wanted) -> None:
        self.header, self.wanted, self.names = header, wanted, [*map(tidy, header.cells)]
        self.chunks: dict[int, list[pa.Array]] = {
            at: []
            for at, name in enumerate(self.names)
            if at < COLUMNS_EXAMINED or not name or wanted(name)
        }
        self.filled = [np.zeros(0, np.int8)]
        self.has_text: dict[int, bool] = {}
        self.repeats: list[int] = []
        self.size = self.text_bytes = 0

    def add(self, batch: Sequence[pa.Array]) -> None:
        size, first = len(batch[0]), next(at for at, name in enumerate(self.names) if name)
        batch = [*batch, *[pa.repeat("", size)] * (len(self.names) - len(batch))]
        filled = np.zeros(size, np.int8)
        for column in batch:
            if (filled > 2).all():
                break
            filled += _is_filled(column) & (filled < 3)
        self.filled.append(filled)
        if pa.types.is_string(batch[first].type):
            alike = pc.equal(pc.utf8_trim(batch[first], " \ufeff"), self.names[first])
            for at in pc.indices_nonzero(alike).to_pylist():
                cells = (column[at].cast(pa.string()).as_py() or "" for column in batch)
                if [*map(tidy, cells)][: len(self.names)] == self.names:
                    self.repeats.append(self.size + at)
        if size > 1 and not self.has_text:
            middle = Row(0, [str(column[size // 2].as_py() or "") for column in batch])
            self.has_text = {at: bool(middle.words_in([at])) for at in range(len(batch))}
        for at, chunks in self.chunks.items():
            chunks.append(batch[at])
            self.text_bytes += 0 if pa.types.is_floating(batch[at].type) else batch[at].nbytes
        self.size += size
        check_size(self.size, len(self.chunks), self.text_bytes + BYTES_PER_ROW * self.size)

    def add_rows(self, rows: Iterable[Sequence[str]]) -> None:
        """Short rows are filled with empty cells, as Stata and R fill them."""
        width, rows = len(self.names), iter(rows)
        while batch := list(islice(rows, CELLS_AT_ONCE // width + 1)):
            padded = ([*row[:width], *[""] * (width - len(row))] for row in batch)
            self.add([pa.array(cells, pa.string()) for cells in zip(*padded, strict=True)])

    def dataset(
        self, lines: Array, unit: str, context: Context, misfits: dict[int, str]
    ) -> Dataset:
        """`lines` are those of the rows as they were added.

        `misfits` says what is wrong with some lines, should they be observations.
        """
        if not self.size:
            raise InputError("has no rows of data")
        is_sorted, columns = (lines[1:] > lines[:-1]).all(), {}
        order = slice(None) if is_sorted else np.argsort(lines, kind="stable")
        for at in list(self.chunks):
            column = pa.chunked_array([pa.concat_arrays(self.chunks.pop(at))])
            columns[at] = column if is_sorted else column.take(order)
        filled, repeats = np.concatenate(self.filled)[order], np.zeros(self.size, bool)
        repeats[self.repeats] = True
        grid = Grid(self.header, columns, lines[order], filled, repeats[order], unit, context)
        kept = grid.find_observations()
        lines = grid.lines[kept]
        for line in lines[np.isin(lines, list(misfits))]:
            raise InputError(misfits[line], place=f"{unit} {line}")
        # A margin has neither a name nor a value.
        real = [at for at, n in enumerate(self.names) if n or _is_filled(columns[at])[kept].any()]
        names = column_names(self.names[at] for at in real)
        text = [n for n, at in zip(names, real, strict=True) if self.has_text.get(at)]
        skipped, chosen = grid.report(), {}
        for position, at in enumerate(real):
            if self.wanted(names[position]):
                chosen[position] = columns.pop(at) if kept.all() else columns.pop(at).filter(kept)
        context = replace(context, place=lambda row: f"{unit} {lines[row - 1]}")
        return replace(assemble(names, chosen, len(lines), context), skipped=skipped, text=text)


def _is_filled(cells: pa.Array | pa.ChunkedArray) -> Mask:
    if pa.types.is_floating(cells.type):
        return np.ones(len(cells), bool)
    is_blank = pc.or_(pc.equal(pc.binary_length(cells), 0), pc.utf8_is_space(cells))
    return ~np.array(is_blank.fill_null(False))


def read_delimited(path: Path, source: DataFile, wanted: Wanted) -> Dataset:
    file = TextFile.open(path, source.encoding, source.header)
    head = file.head[:ROWS_SAMPLED]
    marks = settled_marks((c for row in head for c in row.cells), file.separator == ",")
    context = Context(source, marks=marks)
    if not head:
        raise InputError("has no rows of data")
    # Arrow converts columns of plain numbers twice as fast if it is told of them.
    if (source.decimal or marks.get(".")) == "point":
        columns = enumerate(zip(file.header.cells, *(row.cells for row in head), strict=False))
        plain = {
            at
            for at, (name, *cells) in columns
            # The first named column shows where the header is repeated, so it may need its text.
            if "".join(file.header.cells[:at]).strip() or (at == 0 and not readings(name))
            if tidy(name) not in ("", *source.text)
            if all(map(PLAIN_NUMBER.fullmatch, cells))
        }
        with suppress(pa.ArrowInvalid, UnicodeError):
            return _parsed(file, plain, wanted, context)
    try:
        return _parsed(file, set(), wanted, context)
    except (pa.ArrowInvalid, UnicodeError):
        list(map(len, read_lines(path, file.encoding)))  # Refuses another encoding more clearly.
        raise


def _parsed(file: TextFile, plain: set[int], wanted: Wanted, context: Context) -> Dataset:
    """Raises `ArrowInvalid` unless the columns at the positions `plain` are numbers throughout."""
    header, collector = file.header, Collector(file.header, wanted)
    widths = Counter(row.extent if file.separator == " " else len(row.cells) for row in file.head)
    width = max(widths, key=widths.__getitem__, default=len(header.cells))
    uneven: dict[int, str] = {}
    overflowing: list[int] = []
    for batch in _batches(file, width, plain, uneven):
        if any(is_too_large(batch[at]) for at in plain):
            raise pa.ArrowInvalid("long identifiers must stay text")
        for column in batch[len(header.cells) :]:
            overflowing += (np.flatnonzero(_is_filled(column))[:1000] + collector.size).tolist()
        collector.add(batch)
    lines = _line_numbers(file, collector.size + len(uneven), uneven.values())
    even = np.delete(lines, list(uneven))
    too_long = Row(0, ["x"] * max(width, len(header.cells) + 1))
    misfits = dict.fromkeys(even[overflowing].tolist(), file.misfit(too_long))

    def uneven_rows() -> Iterator[list[str]]:
        for position, text in uneven.items():
            row = next(split(io.StringIO(text + "\n", None), file.separator))
            is_long = len(row.cells) > max(width, len(header.cells)) and row.extent >= header.extent
            if is_long and file.separator == "," and SPLIT_VALUE.search(text):
                row = Row(0, [cell or "x" for cell in row.cells])
            if cause := file.misfit(row):
                misfits[lines[position]] = cause
            yield row.cells

    collector.add_rows(uneven_rows())
    return collector.dataset(np.append(even, lines[list(uneven)]), "line", context, misfits)


def _batches(
    file: TextFile, width: int, plain: set[int], uneven: dict[int, str]
) -> Iterator[list[pa.Array]]:
    """Arrow's columns. Rows without `width` cells are set aside in `uneven`, by position."""

    def set_aside(row: csv.InvalidRow) -> str:
        uneven[row.number - file.header.line - 1] = row.text
        return "error" if len(uneven) > MOST_UNEVEN_ROWS else "skip"

    content, encoding = pa.OSFile(str(file.path)), file.encoding
    if file.separator == " ":
        # Arrow would end a cell at each of the spaces that align a column.
        text = "".join(line.strip() + "\n" for line in read_lines(file.path, encoding))
        content = pa.BufferReader(re.sub(r'("[^"]*")|( ) +', r"\1\2", text).encode())
        encoding = "utf-8"
    types = {str(at): pa.float64() if at in plain else pa.string() for at in range(width)}
    # Threads need the whole table in memory, and cannot tell an uneven row's number. With `plain`
    # columns, such a row is an error.
    use_threads = bool(plain) and granted_cores() > 1 and content.size() <= MOST_BYTES_AT_ONCE
    reading = csv.ReadOptions(use_threads=use_threads, block_size=LONGEST_LINE, encoding=encoding)
    reading.column_names, reading.skip_rows = list(types), file.header.line - 1
    reading.skip_rows_after_names = 1
    parsing = csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False)
    parsing.delimiter = file.separator
    if not plain:
        parsing.invalid_row_handler = set_aside
    converting = csv.ConvertOptions(column_types=types, quoted_strings_can_be_null=False)
    converting.null_values, converting.strings_can_be_null = ["NA"], file.quotes_text
    options = content, reading, parsing, converting
    with content:
        reader = csv.read_csv(*options).to_reader() if use_threads else csv.open_csv(*options)
        with reader:
            yield from (batch.columns for batch in reader if len(batch))


def _line_numbers(file: TextFile, rows: int, uneven: Iterable[str]) -> Array:
    """Where each row starts. The count of rows is checked against that of the file's lines."""
    count, is_ended = 0, True
    with file.path.open("rb") as stream:
        while block := stream.read(1 << 18):
            count += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            is_ended = block.endswith(b"\n")
    is_open = any(text.count('"') % 2 for text in uneven)
    if count + (not is_ended) == file.header.line + rows and not is_open:
        return np.arange(rows) + file.header.line + 1
    lines = np.fromiter((row.line for row in file.records()), int)[1:]
    if len(lines) != rows:
        causes = "a null character, or a space before the quotes of a cell with a line break"
        raise InputError(f"its rows cannot be told apart; it may have {causes}")
    return lines


def read_workbook(path: Path, source: DataFile, wanted: Wanted) -> Dataset:
    _check_workbook_size(path)
    knows_merges = path.suffix.lower() != ".ods"
    with CalamineWorkbook.from_path(path) as workbook:
        sheet = _sheet(workbook, source.sheet, knows_merges)
    rows = _sheet_rows(sheet, knows_merges)
    top = list(islice(rows, HEAD_ROWS + (source.header or 0)))
    head = [Row(line, [_text(value) for value in row]) for line, row in enumerate(top, 1)]
    header = find_header(head, source.header)
    sample = chain.from_iterable(top[header.line :][:ROWS_SAMPLED])
    marks = settled_marks((cell for cell in sample if isinstance(cell, str)), points_are_usual=True)
    # Numbers that share a column with text are written with the text's decimal mark.
    mark = source.decimal or marks.get(",", "point")
    collector = Collector(header, wanted)
    collector.add_rows([_text(v, mark) for v in row] for row in chain(top[header.line :], rows))
    lines = np.arange(collector.size) + header.line + 1
    return collector.dataset(lines, "row", Context(source, marks=marks), {})


def _check_workbook_size(path: Path) -> None:
    """calamine ends the whole process if a sheet's rectangle of cells does not fit in memory."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_XML_BYTES:
            raise _too_large(f"unpacks to more than {MOST_XML_BYTES / 1e9:g} GB")
        for name in filter(re.compile(r"xl/worksheets/[^/]*\.xml").match, archive.namelist()):
            height = width = count = 0
            with archive.open(name) as part:
                while block := part.read(LONGEST_LINE):
                    count += block.count(b"v>") // 2
                    cells = FILLED_CELL.findall(block) or [(b"A", b"1")]
                    letters = max({column for column, _ in cells}, key=lambda c: (len(c), c))
                    number = sum((c - 64) * 26**power for power, c in enumerate(letters[::-1]))
                    height, width = max(height, int(cells[-1][1])), max(width, number)
                    if max(height * width, count) > MOST_CELLS:
                        raise _too_large(f"has a sheet that spans more than {MOST_CELLS:,} cells")


def _too_large(cause: str) -> InputError:
    return InputError(f"{cause}, which is the limit for a workbook; save the table as CSV")


def _sheet(workbook: CalamineWorkbook, chosen: str | None, merges: bool) -> CalamineSheet:
    """The sheet chosen, or else the only visible table: a sheet of notes has one column."""
    if chosen and chosen not in workbook.sheet_names:
        raise unknown("sheet", chosen, workbook.sheet_names)
    shown = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sizes = {}
    for name in [chosen] if chosen else shown:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=merges)
        sizes[name] = (sheet.height > 1, sheet.height > 1 and sheet.width > 1)
        if sheet.height * sheet.width > MOST_CELLS:
            raise _too_large(f"has a sheet that spans more than {MOST_CELLS:,} cells")
    tables = [name for name, size in sizes.items() if size == max(sizes.values())]
    if len(tables) > 1 and any(sizes[tables[0]]):
        raise InputError(
            f"has the sheets {listed(tables)}; choose one with {option('sheet: NAME')}"
        )
    if sheet.name == tables[0]:
        return sheet
    return workbook.get_sheet_by_name(tables[0], load_merged_cells=merges)


def _sheet_rows(sheet: CalamineSheet, knows_merges: bool) -> Iterator[list[object]]:
    """From row 1. A cell that is merged down a column holds for each of its rows."""
    margin = sheet.start[1] if sheet.start else 0
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if knows_merges else []:
        if left == right and 0 <= left - margin < sheet.width:
            merged.setdefault(top, []).append((left - margin, bottom))
    carried: dict[int, tuple[int, object]] = {}
    for number, cells in enumerate(sheet.iter_rows() if sheet.start else []):
        carried |= {at: (bottom, cells[at]) for at, bottom in merged.get(number, [])}
        row: list[object] = [*cells]
        for at, (bottom, value) in carried.items():
            row[at] = value if number <= bottom else row[at]
        yield row


def _text(value: object, mark: DecimalMark = "point") -> str:
    if isinstance(value, float):
        return number_text(value).replace(".", DECIMAL[mark])
    return str(value)
