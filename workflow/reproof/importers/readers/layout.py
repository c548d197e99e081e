"""Finding tables among positioned words, from the alignment of their numbers alone.

Rules are not needed, so a table without them reads as well as one with them. Lines that hold
numbers set apart from other text are gathered into blocks. A block's columns are where its numbers
overlap, its labels are the text to their left, and its headings and notes are the lines above
and below.
"""

import re
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from reproof.importers.readers.cell_numbers import has_decimals
from reproof.importers.readers.columns import (
    Column,
    columns_of,
    heading_cells,
    nearest,
    value_cells,
)
from reproof.importers.readers.console import model_outputs
from reproof.importers.readers.grid import CAPTION, NOTE, Cell, Grid
from reproof.importers.readers.page import (
    Line,
    ends_paragraph,
    gap_between,
    is_caption,
    is_estimate,
    is_prose,
    sides,
    text_of,
    values_of,
    without_page_number,
)
from reproof.importers.readers.words import Phrase, Word, joined, lines_of

WIDEST_GAP = 4.5
"""Between two lines of one table, in units of the font's size."""
MOST_HEADINGS = 8
MOST_NOTES = 15
_FIGURE = re.compile(r"fig(ure|\.) ?[A-Z]?\.?\d", re.IGNORECASE)


class PlacedGrid(NamedTuple):
    """A grid with its place on the page, which shows whether it continues on the next one."""

    grid: Grid
    columns: int
    starts_page: bool = False
    ends_page: bool = False


_Block = dict[int, list[Word]]
"""The cells of numbers of one table, by the index of their line."""


def grids_on_page(words: list[Word], monospaced: bool = False) -> list[PlacedGrid]:
    """The tables of one page, or of a whole text file."""
    lines = lines_of(words)
    found = []
    for grid, covered in model_outputs(lines):
        lines[covered] = [[] for _ in lines[covered]]
        found.append(PlacedGrid(grid, 0))
    lines = [line for line in lines if line]
    if not monospaced:
        lines = without_page_number(lines)
    for side in sides(lines):
        taken = -1
        for block in _blocks(side):
            if placed := _placed(side, block, taken, monospaced):
                found.append(placed)
                taken = max(block)
    return found


def _blocks(lines: list[Line]) -> list[_Block]:
    blocks: list[_Block] = []
    last = None
    for at, line in enumerate(lines):
        if is_caption(line) or NOTE.match(text_of(line)) or not (values := values_of(line)):
            continue
        if last is None or _separates(lines[last : at + 1], values, blocks[-1]):
            blocks.append({})
        blocks[-1][at] = values
        last = at
    return blocks


def _separates(lines: list[Line], values: list[Word], block: _Block) -> bool:
    """Whether the first and the last of these lines belong to different tables."""
    between = lines[1:-1]
    if any(gap_between(*pair) > WIDEST_GAP for pair in pairwise(lines)):
        return True
    texts = map(text_of, between)
    if any(map(is_caption, between)) or any(NOTE.match(t) or _FIGURE.match(t) for t in texts):
        return True
    left = min(cells[0].left for cells in block.values())
    right = max(cells[-1].right for cells in block.values())
    wide = [line for line in between if is_prose(line) and line[0].whole.right > left]
    is_beside = values[-1].right < left or values[0].left > right
    return len(wide) > 1 or (is_beside and bool(wide))


def _placed(lines: list[Line], block: _Block, taken: int, monospaced: bool) -> PlacedGrid | None:
    """The grid of a block, unless it is a figure's axis, a formula or a table of contents."""
    first, last = min(block), max(block)
    columns = _data_columns(lines, block)
    if not columns:
        return None
    top, caption = _top(lines, first, taken)
    cells = [cell for values in block.values() for cell in values]
    decimals = [cell for cell in cells if has_decimals(cell.text)]
    body = [_row(lines[at], columns, monospaced) for at in range(top, last + 1)]
    _raise_centred_labels(body, lines[top : last + 1])
    labelled = sum(len(row) > 1 and row[0].column == 0 for row in body[first - top :])
    bottom = last + 1
    while bottom < min(len(lines), last + MOST_NOTES) and not is_caption(lines[bottom]):
        if gap_between(lines[bottom - 1], lines[bottom]) > WIDEST_GAP:
            break
        bottom += 1
    if not caption and bottom < len(lines) and is_caption(lines[bottom]):
        is_below = gap_between(lines[bottom - 1], lines[bottom]) < WIDEST_GAP and bottom - last < 8
        caption = text_of(lines[bottom]) if is_below else ""
    leads = sum(is_estimate(values[0]) for values in block.values())
    is_table = len(cells) > 1 if caption else len(decimals) > 2 and 3 * labelled >= max(leads, 1)
    if not is_table or (not caption and _is_axis(block, columns)):
        return None
    notes = " ".join(map(text_of, lines[last + 1 : bottom]))
    grid = Grid(body, caption, notes)
    return PlacedGrid(grid, len(columns), top < 3, len(lines) - last < 5)


def _data_columns(lines: list[Line], block: _Block) -> list[Column]:
    """The columns of numbers, less any that lie among the labels, such as years or row numbers."""
    columns = columns_of(list(block.values()))
    labels = [
        joined(words)
        for at, values in block.items()
        for phrase in [each for each in lines[at] if each.parts[0]][:1]
        if (words := phrase.parts[0]) and words[0].left < values[-1].left
        if re.search(r"[^\W\d]{4}", phrase.whole.text)
    ]
    if not labels:
        return columns
    edge = median(label.left + min(label.right - label.left, 2 * label.size) for label in labels)
    return [column for column in columns if column.left > edge]


def _top(lines: list[Line], first: int, taken: int) -> tuple[int, str]:
    """The first line of the headings, and the caption above them."""
    top = first
    while top - 1 > taken and first - top < MOST_HEADINGS:
        above = lines[top - 1]
        is_text = is_prose(above) or ends_paragraph(lines[max(top - 2, 0) : top])
        is_text &= not text_of(above).lower().startswith("panel")
        if is_caption(above) or is_text or gap_between(above, lines[top]) > WIDEST_GAP:
            break
        if NOTE.match(text_of(above)):
            return top, ""
        top -= 1
    # A long caption, or a description, may stand between the table's number and its headings.
    for at in range(top - 1, max(taken, top - MOST_NOTES), -1):
        if gap_between(lines[at], lines[at + 1]) > 1.5 * WIDEST_GAP:
            break
        if is_caption(lines[at]):
            # The title may have a line of its own, below the table's number.
            has_title_below = CAPTION.fullmatch(text_of(lines[at]).rstrip(".:")) and at + 1 == top
            top += bool(has_title_below and top < first and len(lines[top]) == 1)
            return top, " ".join(map(text_of, lines[at:top]))
    return top, ""


def _row(line: Line, columns: list[Column], monospaced: bool) -> list[Cell]:
    """The label in column 0, and the other cells from column 1 on."""
    label: list[Word] = []
    cells: list[Cell] = []
    headings: list[Phrase] = []
    for phrase in line:
        words, numbers = phrase.parts
        size = phrase.whole.size
        is_label = phrase.whole.left < columns[0].left - size and not cells and not headings
        inside = [n for n in numbers if nearest(n, columns)[1] > (0 if words else -2 * size)]
        has_results = any(has_decimals(number.text) for number in inside)
        is_in_stub = is_label and phrase.whole.middle < columns[0].left - size
        runs_into_numbers = len(inside) > 1 or (is_label and has_results)
        if words and not is_in_stub and not runs_into_numbers:
            headings.append(phrase)
            continue
        if words and not has_results and len(line) == 1:
            inside = []
        if is_label:
            label += [*words, *(number for number in numbers if number not in inside)]
        cells += [cell for number in inside for cell in value_cells(number, columns)]
    cells += heading_cells(headings, columns, monospaced, may_span=not cells)
    cells += [joined(label).cell(0)] if label else []
    return sorted(cells, key=lambda cell: cell.column)


def _raise_centred_labels(rows: list[list[Cell]], lines: list[Line]) -> None:
    """A label that is centred between an estimate and its error belongs to the estimate."""
    for at in range(1, len(rows)):
        is_label = len(rows[at]) == 1 and rows[at][0].column == 0
        is_free = rows[at - 1] and rows[at - 1][0].column > 0
        if is_label and is_free and gap_between(lines[at - 1], lines[at]) < 0.9:
            rows[at - 1].insert(0, rows[at].pop())


def _is_axis(block: _Block, columns: list[Column]) -> bool:
    """The ticks of a figure go in equal steps, along a line or up a column."""

    def has_equal_steps(cells: list[Word]) -> bool:
        texts = [cell.text.replace("−", "-").rstrip("%") for cell in cells]
        figures = [float(text) for text in texts if re.fullmatch(r"-?\d*\.?\d+", text)]
        steps = [round(after - before, 9) for before, after in pairwise(figures)]
        return (
            len(steps) > 1 and bool(usual := median(steps)) and steps.count(usual) > len(steps) / 2
        )

    cells = [cell for values in block.values() for cell in values]
    down = [[cell for cell in cells if cell.overlap(*column) > 0] for column in columns]
    ticks = {id(c) for run in (*block.values(), *down) if has_equal_steps(run) for c in run}
    return len(ticks) > len(cells) / 2
