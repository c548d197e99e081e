"""Tables and figures as files that are embedded in the page."""

import base64
import csv
import io
import json
import mimetypes
import re
from pathlib import Path

from reproof.keyed import kept_as_text
from reproof.tables.output.layout import padded
from reproof.tables.record import Cell, Number, Table
from reproof.typeset.text import to_plain


def data_address(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def embedded(path: Path) -> str:
    return data_address(path.read_bytes(), mimetypes.types_map[path.suffix])


def table_downloads(table: Table, latex: str) -> dict[str, str]:
    """The table's cells as JSON, for copying, and the addresses of its CSV and LaTeX files."""
    cells, text = spreadsheet_cells(table), io.StringIO()
    csv.writer(text).writerows(cells)
    return {
        "cells": json.dumps(cells, ensure_ascii=False, separators=(",", ":")),
        # Without a byte-order mark, Excel does not read the file as UTF-8.
        "csv": data_address(text.getvalue().encode("utf-8-sig"), "text/csv"),
        "latex": data_address(latex.encode(), "application/x-tex"),
    }


def spreadsheet_cells(table: Table) -> list[list[str]]:
    """A list of cells for each row of the table in HTML. A heading stands in its first column."""
    table = padded(table)
    rows: list[list[Cell]] = [
        ["", *(text for one in spanners for text in [one.text] + [""] * (one.span - 1))]
        for spanners in table.spanners
    ]
    rows += [row.label_and_cells for row in table.header]
    for panel in table.panels:
        rows += [[panel.title]] if panel.title else []
        rows += [row.label_and_cells for row in panel.rows]
    return [[*map(_spreadsheet_cell, row), *[""] * (table.width + 1 - len(row))] for row in rows]


def _spreadsheet_cell(cell: Cell) -> str:
    """A number in a form that a spreadsheet reads, or text that it leaves alone."""
    text = " ".join(to_plain(str(cell)).split())
    if isinstance(cell, Number):
        digits = cell.shown.replace(",", "").replace("−", "-")
        if "×" in digits:
            decimals = len(digits.partition("×")[0].strip().partition(".")[2])
            digits = f"{cell.value:.{decimals}e}"
        text = f"{cell.brackets[:1]}{digits}{cell.brackets[1:]}{cell.stars}"
    # Spreadsheets read (0.25) as -0.25, as accountants do, unless it has a no-break space.
    return f"\xa0{text}" if re.fullmatch(r"\([-0-9.,e+%]+\)", text) else kept_as_text(text)
