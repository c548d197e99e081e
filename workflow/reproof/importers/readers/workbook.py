"""Tables in spreadsheets, with each number as its cell displays it."""

import re
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from reproof.errors import InputError
from reproof.importers.readers.grid import WIDEST_SPAN, Cell, Grid, row_of, split_at_captions

MOST_CELLS = 200_000
LARGEST_UNPACKED = 20_000_000
TOO_LARGE = "is too large to import; copy the tables of results into a new workbook"
SPREADSHEET_ML = "{urn:schemas-microsoft-com:office:spreadsheet}"


def read_xlsx(path: Path) -> list[Grid]:
    """Excel keeps 0.50 as 0.5 and (0.05) as -0.05, so each cell's number format is applied."""
    import openpyxl

    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
                raise InputError(TOO_LARGE)
        with path.open("rb") as file:
            workbook = openpyxl.load_workbook(file, data_only=True)
    except (BadZipFile, KeyError, SyntaxError):
        raise InputError("is damaged, or is not an Excel workbook") from None
    grids = []
    for sheet in (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"):
        if sheet.max_row * sheet.max_column > MOST_CELLS:
            raise InputError(TOO_LARGE)
        spans = {(r.min_row, r.min_col): r.max_col - r.min_col + 1 for r in sheet.merged_cells}
        rows = [
            [
                Cell(text, cell.column - 1, spans.get((cell.row, cell.column), 1))
                for cell in row
                if (text := _displayed(cell.value, cell.number_format))
            ]
            for row in sheet.iter_rows()
        ]
        grids += split_at_captions(rows)
    return grids


def read_other_workbook(path: Path) -> list[Grid]:
    """Binary .xls and .ods files, whose numbers come without their formats."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as workbook:
            sheets = [workbook.get_sheet_by_name(name) for name in workbook.sheet_names]
    except CalamineError:
        raise InputError("is damaged, encrypted, or not a workbook") from None
    if any(sheet.height * sheet.width > MOST_CELLS for sheet in sheets):
        raise InputError(TOO_LARGE)
    texts = ([[_displayed(value) for value in row] for row in s.to_python()] for s in sheets)
    return [grid for rows in texts for grid in split_at_captions(list(map(row_of, rows)))]


def read_xml_workbook(path: Path) -> list[Grid]:
    """Excel's XML format of 2003, which outreg2 and xml_tab write under the name .xls."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, recover=True)
    root = etree.fromstring(path.read_bytes(), parser)
    if root is None:
        raise InputError("is damaged, or is not an Excel workbook")
    formats = {
        each.getparent().get(f"{SPREADSHEET_ML}ID"): each.get(f"{SPREADSHEET_ML}Format", "")
        for each in root.iter(f"{SPREADSHEET_ML}NumberFormat")
    }
    grids = []
    for table in root.iter(f"{SPREADSHEET_ML}Table"):
        rows: list[list[Cell]] = []
        for row in table.iter(f"{SPREADSHEET_ML}Row"):
            rows.append([])
            column = 0
            for cell in row.iter(f"{SPREADSHEET_ML}Cell"):
                given = {name.removeprefix(SPREADSHEET_ML): text for name, text in cell.items()}
                column = int(given.get("Index", column + 1)) - 1
                span = min(int(given.get("MergeAcross", 0)) + 1, WIDEST_SPAN)
                text = " ".join("".join(cell.itertext()).split())
                style = formats.get(given.get("StyleID"), "")
                if "0" in style and re.fullmatch(r"-?\d*\.?\d+([eE][-+]?\d\d?)?", text):
                    text = _displayed(float(text), style)
                if text:
                    rows[-1].append(Cell(text, column, span))
                column += span
        grids += split_at_captions(rows)
    return grids


def _displayed(value: object, number_format: str = "General") -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else " ".join(str(value).split())
    sections = number_format.split(";")
    if value < 0 and len(sections) > 1:
        value, sections = -value, sections[1:]
    # Colours, padding and the quotes around literal text take up no characters.
    pattern = re.sub(r'\[\w[^\]]*\]|_.|(?<![\\"*])\*[ -]|[\\"]', "", sections[0])
    if not (digits := re.search(r"[#,]*[0#](?:\.([0#]+))?(E[-+]0+)?", pattern)):
        return pattern.replace("General", f"{value:.10g}") if "General" in pattern else f"{value:g}"
    places = len(digits[1] or "")
    shown = Decimal(repr(value)) * (100 if "%" in pattern else 1)
    if digits[2]:
        text = f"{shown:.{places}e}"
    else:
        units = shown.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)
        text = f"{units:{',' if ',' in digits[0] else ''}.{places}f}"
    return f"{pattern[: digits.start()]}{text}{pattern[digits.end() :]}".strip()
