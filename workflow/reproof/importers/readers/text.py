"""Tables in text files: separated by commas, semicolons, tabs or bars, or aligned with spaces."""

import csv
import io
import re
from pathlib import Path

from reproof.errors import InputError
from reproof.importers.readers.cell_numbers import is_numeric
from reproof.importers.readers.grid import Grid, row_of, split_at_captions
from reproof.importers.readers.layout import grids_on_page
from reproof.importers.readers.words import Word

LARGEST_TEXT_MB = 5
# esttab writes ="0.50", so that a spreadsheet keeps the cell as text.
_KEPT_AS_TEXT = re.compile(r'(^|[,;\t])=(?=")', re.MULTILINE)
_RULES = re.compile(r"[-=_+:]{4,}|[|\u2500-\u257f]+(?![tz]\|)(?<![tz]\|)")


def require_file(path: Path, megabytes: int, kind: str) -> None:
    """Refuse a source that does not exist, or is too large for its kind."""
    if not path.is_file():
        cause = "is a folder; name the files in it" if path.is_dir() else "there is no such file"
        raise InputError(cause, path)
    if path.stat().st_size > megabytes * 10**6:
        cause = f"is larger than {megabytes} MB, the limit for {kind}"
        raise InputError(f"{cause}; save the part with the results as a file of its own", path)


def read_text(path: Path) -> str:
    """The content of a source that is text."""
    require_file(path, LARGEST_TEXT_MB, "a text, LaTeX or HTML file")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise InputError("is not text in UTF-8; save it with that encoding", path) from None


def read_delimited(path: Path) -> list[Grid]:
    """A CSV or TSV file, split by the separator that leaves most cells with numbers."""
    text = _KEPT_AS_TEXT.sub(r"\1", read_text(path))
    # Decimal commas would split each number of a semicolon file in two, so whole lines count.
    rows = max((_split(text, separator) for separator in "\t;,"), key=_lines_with_numbers)
    return split_at_captions([row_of(row) for row in rows])


def read_plain(path: Path) -> list[Grid]:
    """A program's output, a Markdown file, or tab-separated text such as outreg2's."""
    text = read_text(path)
    lines = [re.sub(r"^(##|#>) ?", "", line) for line in text.splitlines()]
    with_digits = [line for line in lines if re.search(r"\d\.\d|\.\d\d", line)]
    if 2 * sum("\t" in line for line in with_digits) > len(with_digits):
        return read_delimited(path)
    if 2 * sum(line.count("|") > 2 for line in with_digits) > len(with_digits):
        return _markdown_tables(lines)
    return aligned_tables(lines)


def aligned_tables(lines: list[str]) -> list[Grid]:
    """The tables among lines of text whose columns are aligned with spaces."""
    words = [
        Word(found[0], found.start() / 2, found.end() / 2, 1.2 * at, size=1.0)
        for at, line in enumerate(lines)
        for found in re.finditer(r"\S+", _RULES.sub(lambda r: " " * len(r[0]), line.expandtabs()))
    ]
    return [found.grid for found in grids_on_page(words, monospaced=True)]


def _split(text: str, separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    except csv.Error:
        raise InputError("has a quotation mark that is never closed") from None


def _lines_with_numbers(rows: list[list[str]]) -> int:
    return sum(any(is_numeric(cell.strip()) for cell in row[1:]) for row in rows)


def _markdown_tables(lines: list[str]) -> list[Grid]:
    grids = [Grid()]
    for line in lines:
        if line.count("|") > 1:
            cells = re.sub(r"\\(?=\W)", "", line.strip().removeprefix("|")).split("|")
            grids[-1].rows.append(row_of([cell.strip(" -:=") and cell for cell in cells]))
        elif grids[-1].rows and not re.fullmatch(r"\s*\+[-=+:]+\s*", line):
            grids.append(Grid(caption=line))
        elif line.strip(" +-=:"):
            grids[-1].caption = line
    return grids
