"""A table record as LaTeX, HTML and Typst."""

import html
from collections.abc import Callable
from pathlib import Path
from typing import TypeGuard

from reproof.keyed import written
from reproof.tables.output import layout
from reproof.tables.output.layout import Column, lay_out, number_parts
from reproof.tables.record import Cell, Interval, Number, Table
from reproof.typeset.templating import fill
from reproof.typeset.text import slug, to_html, to_latex, to_typst
from reproof.typeset.widths import DIGIT, POINT, with_breaks

TEMPLATES = Path(__file__).with_name("templates")
STYLE_SHEET = TEMPLATES / "table.css"

Attributes = Callable[[Number], str]
"""Gives the attributes of the HTML element that holds a number."""


def write_table(table: Table, folder: Path, name: str, tabular: str | None = None) -> None:
    """Write `name` as .json, .tex, .html and .typ.

    `tabular` is a finished LaTeX environment to use in the .tex, where the table fits one page.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for suffix, text in {
        "json": table.to_json(),
        "tex": table_latex(table, table_label(name), tabular),
        "html": table_html(table),
        "typ": table_typst(table),
    }.items():
        (folder / f"{name}.{suffix}").write_text(text, encoding="utf-8", newline="")


def table_label(name: str) -> str:
    return f"table:{slug(name)}"


def table_latex(
    table: Table, label: str = "", tabular: str | None = None, template: str = "table.tex"
) -> str:
    """The table as LaTeX. Without a label, it has no caption and does not float."""
    return fill(
        TEMPLATES / template,
        table=table,
        plan=lay_out(table, prefer_wrapping=bool(label)),
        label=label,
        tabular=tabular,
        layout=layout,
        column_type=_latex_column,
        cell=_latex_cell,
        paragraph=_latex_paragraph,
    )


def _latex_column(column: Column) -> str:
    if not column.whole:
        return _paragraph_type(column.width, column.flush_left, "p")
    before, after = column.whole, column.fraction - POINT
    return f"D{{.}}{{.}}{{{round(before / DIGIT)}.{round(after / DIGIT)}}}"


def _paragraph_type(width: float, flush_left: bool, anchor: str) -> str:
    align = r"raggedright\hangindent=0.8em" if flush_left else "centering"
    return f">{{\\{align}\\arraybackslash}}{anchor}{{{width:.2f}em}}"


def _latex_paragraph(text: str, width: float, flush_left: bool, span: int, anchor: str) -> str:
    kind = _paragraph_type(width, flush_left, anchor)
    return f"\\multicolumn{{{span}}}{{{kind}}}{{{to_latex(with_breaks(text, width))}}}"


def _is_aligned(cell: Cell, column: Column, among_counts: bool) -> TypeGuard[Number]:
    """Whether the cell is aligned on the decimal point. Counts under decimals are centred."""
    return isinstance(cell, Number) and not (among_counts and column.fraction > POINT)


def _latex_cell(cell: Cell, column: Column, among_counts: bool) -> str:
    if _is_aligned(cell, column, among_counts):
        # dcolumn sets its cells as mathematics, and splits them at the first point.
        whole, decimals, rest = number_parts(cell)
        digits = "".join(_latex_digit(character) for character in whole) + decimals
        stars = f"^{{{'*' * len(cell.stars)}}}" if cell.stars else ""
        after = (rest if rest in ("", ")", "]") else f"\\mbox{{{to_latex(rest)}}}") + stars
        # With no point to split at, what follows the digits must hang past them.
        return digits + (after if decimals or not after else f"\\rlap{{${after}$}}")
    if column.whole and cell:
        return _latex_paragraph(str(cell), column.width, False, 1, "p")
    return to_latex(with_breaks(str(cell), column.width))


def _latex_digit(character: str) -> str:
    if character in "0123456789(−":
        return character.replace("−", "-")
    return f"{{{character}}}" if character in ",<+[" else f"\\mbox{{{to_latex(character)}}}"


def table_typst(table: Table, captioned: bool = True) -> str:
    plan = lay_out(table, prefer_wrapping=captioned)
    return fill(
        TEMPLATES / "table.typ",
        table=table,
        plan=plan,
        captioned=captioned,
        layout=layout,
        cell=_typst_cell,
    )


def _typst_cell(cell: Cell, column: Column, among_counts: bool = False) -> str:
    if not _is_aligned(cell, column, among_counts):
        return f"[{to_typst(with_breaks(str(cell), column.width))}]"
    whole, decimals, rest = number_parts(cell)
    stars = cell.stars and f"#super(typographic: false)[{to_typst('∗' * len(cell.stars))}]"
    widths = f"{column.whole:.2f}em, {column.fraction:.2f}em"
    return f"aligned({widths})[{to_typst(whole)}][{to_typst(decimals + rest)}{stars}]"


def _key_and_value(number: Number) -> str:
    return f'title="{html.escape(number.key)} = {written(number.value)}"' if number.key else ""


def table_html(
    table: Table,
    attributes: Attributes = _key_and_value,
    captioned: bool = True,
    styled: bool = True,
) -> str:
    """A fragment for a page or a notebook. `styled` puts its style sheet in front of it."""
    table = layout.padded(table)
    decimals = [
        max((_decimals(row.cells[j]) for row in table.rows), default=0) for j in range(table.width)
    ]

    def cell(content: Cell, j: int, among_counts: bool) -> str:
        if isinstance(content, Interval):
            ends = (
                f"<span {attributes(n)}>{to_html(str(n))}</span>"
                for n in (content.low, content.high)
            )
            return f'<span class="interval">[{", ".join(ends)}]</span>'
        if isinstance(content, str):
            return to_html(content)
        if among_counts and decimals[j]:
            return f"<span {attributes(content)}>{to_html(content.shown)}</span>"
        # Right-aligned, padded to the column's count of decimals, with brackets and stars hanging.
        whole, point, rest = number_parts(content)
        stars = f"<sup>{to_html(content.stars)}</sup>" if content.stars else ""
        hanging = f'<span class="hang">{to_html(rest)}{stars}</span>' if rest or stars else ""
        padding = decimals[j] - _decimals(content)
        return (
            f'<span class="{"digits" if point else "digits whole"}" style="--pad:{padding}ch">'
            f"<span {attributes(content)}>{to_html(whole + point)}{hanging}</span></span>"
        )

    return fill(
        TEMPLATES / "table.html",
        table=table,
        columns=layout.preferred_columns(table),
        decimals=decimals,
        cell=cell,
        layout=layout,
        captioned=captioned,
        styled=styled,
    )


def _decimals(cell: Cell) -> int:
    return len(number_parts(cell)[1][1:]) if isinstance(cell, Number) else 0
