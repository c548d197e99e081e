"""Every table in one Excel workbook. Numbers keep their full values, and text stays text."""

import math
import re
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from itertools import count
from pathlib import Path

import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from reproof.paper.built import BuiltStudy
from reproof.spec.project import Project
from reproof.tables.output.layout import number_parts, padded, spanner_starts
from reproof.tables.record import Cell, Number, Row, Table
from reproof.typeset.text import to_plain

LONGEST_SHEET_NAME, WIDEST_COLUMN = 31, 50
CONTENTS = "Contents"
# A workbook must state a date, and a fixed one keeps its bytes the same.
CREATED = datetime(2000, 1, 1)


def sheet_name(wanted: str, taken: Iterable[str]) -> str:
    """A name that Excel allows, and that differs from the others whatever their case."""
    stem = re.sub(r"[\[\]:*?/\\']", "_", wanted)
    name, used, copy = stem[:LONGEST_SHEET_NAME], {each.lower() for each in taken}, 1
    while name.lower() in used:
        copy += 1
        name = f"{stem[: LONGEST_SHEET_NAME - len(str(copy)) - 1]}~{copy}"
    return name


def excel_format(number: Number) -> tuple[float, str]:
    """The number to store, and the format that shows it with the table's digits and marks."""
    whole, point, rest = number_parts(number)
    digits = ("#,##0" if "," in whole else "0") + re.sub("[0-9]", "0", point)
    digits += "E+00" if "×" in rest else "%" if "%" in rest else ""
    value = number.value
    shown = float(re.sub("[^0-9.]", "", whole + point) or 0)
    if digits[-1] == "0" and "E" not in digits and "<" not in whole:
        # Percentage points are shown at a hundred times their value, which no format can do.
        value *= 100 if abs(shown - 100 * abs(value)) < abs(shown - abs(value)) and shown else 1
    before, after = number.brackets[:1], number.brackets[1:] + number.stars
    sign = "-" if "−" in whole else ""
    positive, negative = (f'"{before}{mark}"{digits}"{after}"' for mark in ("", sign))
    if "<" in whole:
        positive = f'"{number}"'
    return value, f"{positive};{negative}".replace('""', "")


class _Writer:
    """Writes cells, and adds each distinct style to the workbook once."""

    def __init__(self, workbook: xlsxwriter.Workbook) -> None:
        self.style = cache(lambda **properties: workbook.add_format(properties))

    def cell(self, sheet: Worksheet, row: int, column: int, cell: Cell, **style: object) -> None:
        if isinstance(cell, Number) and math.isfinite(cell.value):
            value, shown = excel_format(cell)
            sheet.write_number(row, column, value, self.style(num_format=shown, **style))
        else:
            sheet.write_string(row, column, to_plain(str(cell)), self.style(**style))

    def row(self, sheet: Worksheet, index: int, row: Row, **style: object) -> None:
        for j, cell in enumerate(row.label_and_cells):
            self.cell(sheet, index, j, cell, align="right" if j else "left", **style)

    def table(self, sheet: Worksheet, table: Table) -> None:
        self.cell(sheet, 0, 0, table.title, bold=True)
        lines = count(2)
        for spanners in table.spanners:
            line = next(lines)
            for first, spanner in spanner_starts(spanners):
                for j in range(spanner.span if spanner.text else 0):
                    text = "" if j else spanner.text
                    self.cell(sheet, line, first + j, text, align="center_across", bottom=1)
        for row in table.header:
            self.row(sheet, next(lines), row, bold=True, bottom=int(row is table.header[-1]))
        sheet.freeze_panes(2 + len(table.spanners) + len(table.header), 1)
        for panel in table.panels:
            if panel.title:
                self.cell(sheet, next(lines), 0, panel.title, italic=True)
            for row in panel.rows:
                self.row(sheet, next(lines), row, top=int(row.rule_above))
        for line, note in enumerate(table.notes, start=next(lines) + 1):
            self.cell(sheet, line, 0, note, font_size=9)
        rows = [row.label_and_cells for row in [*table.header, *table.rows]]
        for j, cells in enumerate(zip(*rows, strict=True)):
            widest = max(len(to_plain(str(cell))) for cell in cells)
            sheet.set_column(j, j, min(max(widest + 3, 12), WIDEST_COLUMN))


def write_workbook(project: Project, studies: Iterable[str], path: Path) -> None:
    """One sheet for each table of these studies, after a sheet that lists them."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with xlsxwriter.Workbook(path, {"in_memory": True}) as workbook:
        workbook.set_properties({"created": CREATED})
        writer, contents = _Writer(workbook), workbook.add_worksheet(CONTENTS)
        contents.write_row(0, 0, ["Sheet", "Study", "Table", "Title"], writer.style(bold=True))
        for name in studies:
            study = BuiltStudy(name, "", project.output(name))
            for key in study.exhibits["table"]:
                table, row = padded(study.table(key)), len(workbook.sheetnames)
                sheet = sheet_name(f"{name} {key}", workbook.sheetnames)
                writer.table(workbook.add_worksheet(sheet), table)
                contents.write_url(row, 0, f"internal:'{sheet}'!A1", string=sheet)
                for j, text in enumerate([name, key, table.title], start=1):
                    writer.cell(contents, row, j, text)
        contents.autofit()
