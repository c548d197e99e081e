"""Reading the tables of a source, whatever its format."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from reproof.errors import InputError, located
from reproof.importers.readers import html, latex, pdf, text, workbook
from reproof.importers.readers.console import joined_summaries
from reproof.importers.readers.grid import CAPTION, Grid
from reproof.importers.readers.structure import printed_table
from reproof.importers.table import PrintedTable

LARGEST_SOURCE_MB = 100
NOT_PDF = "is not a PDF file, so --pages cannot apply to it"
MOST_CELLS = 40_000


def _read_xls(path: Path) -> list[Grid]:
    """Stata's commands write XML, HTML or tab-separated text under this suffix."""
    with path.open("rb") as file:
        start = file.read(2000)
    if start.startswith(b"\xd0\xcf"):
        return workbook.read_other_workbook(path)
    if b"<Workbook" in start:
        return workbook.read_xml_workbook(path)
    return html.read_html(path) if b"<table" in start.lower() else text.read_plain(path)


READERS: dict[str, Callable[[Path], list[Grid]]] = {
    ".pdf": pdf.read_pdf,
    ".tex": latex.read_latex,
    **dict.fromkeys((".html", ".htm"), html.read_html),
    **dict.fromkeys((".docx", ".odt", ".rtf", ".doc"), html.read_document),
    **dict.fromkeys((".csv", ".tsv"), text.read_delimited),
    **dict.fromkeys((".txt", ".md", ".out", ".rout"), text.read_plain),
    **dict.fromkeys((".xlsx", ".xlsm"), workbook.read_xlsx),
    ".xls": _read_xls,
    ".xml": workbook.read_xml_workbook,
    ".ods": workbook.read_other_workbook,
}
"""By suffix. A reader for a further format needs only to return grids, and a line here."""


def read_tables(path: Path, pages: Sequence[int] | None = None) -> list[PrintedTable]:
    """Every table with numbers in a source, each under a name of its own."""
    suffix = path.suffix.lower()
    text.require_file(path, LARGEST_SOURCE_MB, "a source")
    with located(path):
        if suffix not in READERS:
            raise InputError(
                f"this type of file cannot be imported; use one of {' '.join(READERS)}"
            )
        if pages is not None and suffix != ".pdf":
            raise InputError(NOT_PDF)
        grids = READERS[suffix](path) if pages is None else pdf.read_pdf(path, pages)
        if sum(len(row) for grid in grids for row in grid.rows) > MOST_CELLS:
            raise InputError(
                f"has more than {MOST_CELLS:,} cells; if it is a data set, use `reproof add`"
            )
        tables = [
            table for grid in joined_summaries(grids) if (table := printed_table(grid, path.stem))
        ]
        if not tables:
            raise InputError("has no table of numbers" + " on those pages" * (pages is not None))
    return _named_apart(tables)


def _named_apart(tables: list[PrintedTable]) -> list[PrintedTable]:
    """Tables of one name are told apart by their page, or else by their order."""
    named, seen = [], Counter[str]()
    for table in tables:
        name = table.name
        if (page := table.numbers[0].page) and not CAPTION.match(name):
            name = f"{name}, page {page}"
        seen[name] += 1
        named.append(replace(table, name=name if seen[name] == 1 else f"{name} ({seen[name]})"))
    return named
