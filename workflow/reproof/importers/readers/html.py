"""Tables in HTML, and in the word processors' files that pandoc turns into HTML."""

import re
import subprocess
from pathlib import Path

import lxml.html
from lxml.html import HtmlElement

from reproof.errors import InputError
from reproof.importers.readers.grid import CAPTION, SUPERSCRIPTS, WIDEST_SPAN, Cell, Grid
from reproof.importers.readers.text import read_text
from reproof.paper.output.pandoc import pandoc_program

LONGEST_CONVERSION = 60


def read_html(path: Path) -> list[Grid]:
    """Every table of a page. Its scripts are never run, and nothing that it links to is opened."""
    content = path.read_bytes()
    if not re.search(rb"<meta[^>]+charset", content[:4000], re.IGNORECASE):
        return _grids(read_text(path).encode(), "utf-8")
    return _grids(content, None)


def read_document(path: Path) -> list[Grid]:
    """Every table of a .docx, .odt or .rtf file."""
    kind = "rtf" if path.suffix.lower() == ".doc" else path.suffix.lower()[1:]
    command = [str(pandoc_program()), "--sandbox", f"--from={kind}", "--to=html"]
    try:
        finished = subprocess.run(
            command, input=path.read_bytes(), capture_output=True, timeout=LONGEST_CONVERSION
        )
    except subprocess.TimeoutExpired:
        raise InputError(
            f"could not be read in {LONGEST_CONVERSION} seconds; save it as PDF"
        ) from None
    if finished.returncode:
        raise InputError(f"is damaged, or is not a .{kind} file; save it as .docx")
    return _grids(finished.stdout, "utf-8")


def _grids(content: bytes, encoding: str | None) -> list[Grid]:
    if not re.search(rb"<table", content, re.IGNORECASE):
        return []
    page = lxml.html.document_fromstring(content, lxml.html.HTMLParser(encoding=encoding))
    for element in page.xpath("//script | //style"):
        element.drop_tree()
    for element in page.iter("br", "p", "div", "td", "th"):
        element.tail = f" {element.tail or ''}"
    for element in page.iter("sup"):
        element.text = (element.text or "").translate(SUPERSCRIPTS)
    return [_grid(table) for table in page.xpath("//table[not(.//table)]")]


def _text(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())


def _span(cell: HtmlElement, attribute: str) -> int:
    given = cell.get(attribute, "").strip()
    return min(max(int(given), 1), WIDEST_SPAN) if given.isdecimal() else 1


def _grid(table: HtmlElement) -> Grid:
    grid = Grid()
    covered: set[tuple[int, int]] = set()
    # A footer may be written before the body.
    rows = sorted(table.iter("tr"), key=lambda row: row.getparent().tag == "tfoot")
    for at, row in enumerate(rows):
        cells, column = [], 0
        for cell in row.iter("td", "th"):
            while (at, column) in covered:
                column += 1
            span = _span(cell, "colspan")
            below = range(at + 1, at + _span(cell, "rowspan"))
            covered.update((line, column + step) for line in below for step in range(span))
            if text := _text(cell):
                cells.append(Cell(text, column, span))
            column += span
        grid.rows.append(cells)
        grid.header_rows += bool(cells) and row.getparent().tag == "thead"
    above = "preceding::*[self::p or self::figcaption or starts-with(name(), 'h')][position() < 3]"
    titles = [_text(each) for each in (*table.xpath("caption"), *table.xpath(above)[::-1])]
    grid.caption = next(filter(CAPTION.match, titles), "")
    below = table.xpath("caption | following-sibling::*[1][not(self::table or .//table)]")
    grid.notes = " ".join(map(_text, below))
    return grid
