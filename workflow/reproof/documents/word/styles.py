"""Format a Word file: its page size and fonts, and its tables' rules and decimal alignment."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

import docx
from docx.document import Document
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Inches, Mm, Pt, RGBColor
from docx.table import Table as WordTable
from docx.table import _Cell as WordCell
from docx.table import _Row as WordRow
from docx.text.paragraph import Paragraph

from reproof.tables.output import layout
from reproof.tables.output.layout import Block, Column, Layout
from reproof.tables.record import Cell, Number, Row, Table
from reproof.typeset.widths import text_width

FONT = "Times New Roman"
PAGE_WIDTH, PAGE_HEIGHT, TEXT_WIDTH = Mm(210), Mm(297), Inches(6.3)
SIZES = {
    **{"Normal": 11, "Title": 18, "Subtitle": 15, "Author": 12, "Abstract": 10},
    **{"Heading 1": 14, "Heading 2": 12, "Heading 3": 11, "Footnote Text": 9},
    **{"Table Text": 10, "Table Notes": 9, "Figure Notes": 9, "Bibliography": 10},
}
CENTRED = ("Table Caption", "Image Caption", "Figure", "Figure Notes")
# In eighths of a point.
HEAVY_RULE, LIGHT_RULE = 8, 4
# The width of a raised asterisk in this font, in ems.
STAR_WIDTH = 0.31


def restyle(content: bytes, layouts: Sequence[Layout]) -> bytes:
    """Restyle pandoc's file. `layouts` has that of each generated table, in order."""
    document = docx.Document(io.BytesIO(content))
    _set_page_and_type(document)
    generated = (table for table in document.tables if _is_generated(table))
    for plan in layouts:
        for block in plan.blocks:
            _set_table(next(generated), block, plan.size, plan.is_long)
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def _is_generated(table: WordTable) -> bool:
    return any(p.style and p.style.name == "Table Text" for p in table.rows[0].cells[0].paragraphs)


def _set_page_and_type(document: Document) -> None:
    for section in document.sections:
        section.page_width, section.page_height = PAGE_WIDTH, PAGE_HEIGHT
        section.left_margin = section.right_margin = Emu((PAGE_WIDTH - TEXT_WIDTH) // 2)
        section.top_margin = section.bottom_margin = Inches(1)
    for fonts in document.styles.element.xpath("//w:rFonts[@w:asciiTheme]"):
        fonts.attrib.clear()
        for script in ("ascii", "hAnsi", "cs"):
            fonts.set(qn(f"w:{script}"), FONT)
    for style in document.styles:
        name = style.name or ""
        if name in SIZES:
            style.font.size = Pt(SIZES[name])
        if name.startswith(("Heading", "Title", "Subtitle")):
            style.font.color.rgb, style.font.bold = RGBColor(0, 0, 0), True
        if name in CENTRED:
            style.font.italic = False
            style.paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
            style.paragraph_format.keep_with_next = name in ("Table Caption", "Figure")
        if name == "Table Text":
            style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(1)
        if name in ("Table Notes", "Figure Notes"):
            style.paragraph_format.space_before = Pt(3)
        if name in ("Table Caption", "Figure"):
            style.paragraph_format.space_before = Pt(12)


def _set_table(table: WordTable, block: Block, size: int, is_long: bool) -> None:
    # The layout's widths are in ems, of a typeface that is a little wider than this one.
    widths = [column.width + layout.GAP for column in block.columns]
    em = min(size, TEXT_WIDTH.pt / sum(widths))
    table.alignment, table.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    # Without a style, the table has no rules but those that are set here.
    table.style = None
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width * em)
    whole = Pt(sum(widths) * em)
    for size_given in table._tbl.xpath("w:tblPr/w:tblW"):
        size_given.attrib.update({qn("w:type"): "dxa", qn("w:w"): str(whole.twips)})
    for following in table._tbl.xpath("following-sibling::w:p[1]"):
        notes = Paragraph(following, table).paragraph_format
        notes.left_indent = notes.right_indent = Emu((TEXT_WIDTH - whole) // 2)
    record = block.table
    headings, body = len(record.spanners) + len(record.header), list(_body_rows(record))
    for index, row in enumerate(table.rows):
        source, is_ruled = body[index - headings] if index >= headings else (None, False)
        is_last = index == len(table.rows) - 1
        below = body[index - headings + 1][0] if source and not is_last else None
        stays = not is_long or not source or bool(below and below.is_continuation)
        is_aligned = source is not None and not layout.holds_counts(source)
        for first, cell in _cells(row):
            cell.width = Pt(sum(widths[first : first + cell.grid_span]) * em)
            is_spanner = index < len(record.spanners) and bool(first and _has_content(cell))
            _rule(
                cell,
                top=HEAVY_RULE if not index else LIGHT_RULE * (is_ruled or index == headings),
                bottom=HEAVY_RULE if is_last else LIGHT_RULE * is_spanner,
            )
            if index < headings:
                cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
            content = source.cells[first - 1] if source and first else ""
            for paragraph in cell.paragraphs:
                paragraph.paragraph_format.keep_with_next = stays
                _align(paragraph.paragraph_format, content, block.columns[first], is_aligned, em)
                if size != SIZES["Table Text"]:
                    for run in paragraph.runs:
                        run.font.size = Pt(size)


def _body_rows(table: Table) -> Iterator[tuple[Row | None, bool]]:
    """Each row, or None for a panel's title, and whether it has a rule above it."""
    for number, panel in enumerate(table.panels):
        if panel.title:
            yield None, False
        for index, row in enumerate(panel.rows):
            yield row, row.rule_above if index else bool(number and not panel.title)


def _cells(row: WordRow) -> Iterator[tuple[int, WordCell]]:
    """Each cell once, with its first column. Word lists a wide cell under every one."""
    cells, first = row.cells, 0
    while first < len(cells):
        yield first, cells[first]
        first += cells[first].grid_span


def _has_content(cell: WordCell) -> bool:
    return bool("".join(cell._tc.itertext()).strip())


def _align(paragraph: Any, content: Cell, column: Column, is_aligned: bool, em: float) -> None:
    """Numbers are set flush right, with the indent that lines up their decimal points.

    Word's decimal tabs would follow the reader's own decimal separator.
    """
    if isinstance(content, Number) and is_aligned:
        _, decimals, rest = layout.number_parts(content)
        after = text_width(decimals + rest) + STAR_WIDTH * len(content.stars)
        spare = max(column.width - column.whole - column.fraction, 0) / 2
        paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        paragraph.right_indent = Pt(max(spare + column.fraction - after, 0) * em)
    else:
        side = WD_ALIGN_PARAGRAPH.LEFT if column.flush_left else WD_ALIGN_PARAGRAPH.CENTER
        paragraph.alignment = side


def _rule(cell: WordCell, **widths: int) -> None:
    """python-docx has no interface for a cell's borders, so they are written as XML."""
    borders = OxmlElement("w:tcBorders")
    for side, width in widths.items():
        if width:
            style = {qn("w:val"): "single", qn("w:sz"): str(width), qn("w:color"): "000000"}
            borders.append(OxmlElement(f"w:{side}", style))
    cell._tc.get_or_add_tcPr().append(borders)
