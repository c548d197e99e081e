"""The summary of one fitted model, as R, statsmodels and linearmodels print it.

It has a table of coefficients, and statistics above and below that are written `name: value`.
"""

import re
from dataclasses import replace
from itertools import accumulate, pairwise

from reproof.importers.readers.cell_numbers import is_numeric
from reproof.importers.readers.grid import Cell, Grid
from reproof.importers.readers.page import Line, text_of
from reproof.importers.readers.words import Word, joined

REACH = 22
"""How many lines above or below the coefficients a statistic may stand."""
_HEADING = re.compile(
    r"Estimate|Std\.? ?Err(?:or|\.)?|Robust S\.?E\.?|[tz][ -]value|Pr\(>\|[tz]\|\)|Value"
    r"|Coef\.|coef|std err|P> ?\|[tz]\||\[0\.025|0\.975\]|Parameter|T-stat|P-value"
    r"|(?:Lower|Upper) CI|\b[tz]\b"
)
_START = re.compile(r"Call:|> |.*(Regression Results|Estimation Summary)|\w+ estimation, Dep")
_NUMBER = r"(?:< ?)?[-−]?(?:\d[\d,]*\d|\d)?\.?\d+(?:e[-+]?\d+)?"
_STATISTIC = re.compile(
    rf"(?P<name>[A-Za-z][^:,\t]*?) ?: +(?P<value>{_NUMBER})(?![\d:/-]|\.\d| [A-Z][a-z]{{2}} \d)"
    rf"(?: +on +(?P<first>\d+)(?: and (?P<second>\d+))? +(?:degrees of freedom|DF))?"
)
_NOT_STATISTICS = re.compile(r"signif|date|time|.*iterations", re.IGNORECASE)


def model_outputs(lines: list[Line]) -> list[tuple[Grid, slice]]:
    """Every such summary on a page, as one grid, with the lines that it covers."""
    texts = list(map(text_of, lines))
    heads = [at for at, text in enumerate(texts) if _is_heading(text)]
    outputs: list[tuple[Grid, slice]] = []
    for head, following in zip(heads, [*heads[1:], len(lines)], strict=False):
        names = _HEADING.findall(texts[head])
        end = head + 1
        while end < following and len(_values(lines[end])) > 1:
            end += 1
        if end == head + 1:
            continue
        floor = max(outputs[-1][1].stop if outputs else 0, head - REACH)
        starts = [at for at in range(floor, head) if _START.match(texts[at])]
        first = starts[-1] if starts else head
        last = end
        for at in range(end, min(end + REACH, following)):
            if _START.match(texts[at]) or len(texts[at].split()) > 18 or at > last + 3:
                break
            if _statistics(lines[at]) or texts[at].startswith("Signif"):
                last = at + 1
        rows = [[Cell(name, at + 1) for at, name in enumerate(names)]]
        rows += [_coefficient(line, len(names)) for line in lines[head + 1 : end]]
        for at in (*range(first, head), *range(end, last)):
            rows += _statistics(lines[at])
            if texts[at].split() == ["Min", "1Q", "Median", "3Q", "Max"]:
                quartiles = zip(texts[at].split(), _values(lines[at + 1]), strict=False)
                rows += [[Cell(f"Residuals {name}", 0), word.cell(1)] for name, word in quartiles]
        notes = " ".join(text for text in texts[end:last] if text.startswith("Signif"))
        outputs.append((Grid(rows, notes=notes, header_rows=1), slice(first, last)))
    return outputs


def joined_summaries(grids: list[Grid]) -> list[Grid]:
    """statsmodels writes its statistics in tables of their own, two `name:` cells to a row."""
    joined_grids: list[Grid] = []
    waiting: list[list[Cell]] = []
    is_open = False
    for grid in grids:
        named = [row for row in grid.rows if 1 < len(row) < 6 and row[0].text.endswith(":")]
        named = named if len(named) > 1 else []
        pairs = [
            [Cell(name.text.rstrip(":"), 0), Cell(value.text, 1)]
            for row in named
            for name, value in pairwise(row)
            if name.text.endswith(":") and not _NOT_STATISTICS.match(name.text)
        ]
        rest = [row for row in grid.rows if row not in named] if named else grid.rows
        has_coefficients = any(_is_heading(" ".join(cell.text for cell in row)) for row in rest[:9])
        if has_coefficients:
            joined_grids.append(replace(grid, rows=[*rest, *waiting, *pairs]))
            waiting, is_open = [], not pairs
        elif pairs and is_open:
            joined_grids[-1].rows += pairs
            is_open = False
        elif pairs and any(row[0].text.startswith("Dep. Variable") for row in named):
            waiting = pairs
        else:
            joined_grids.append(grid)
    return [*joined_grids, Grid(waiting)]


def _is_heading(text: str) -> bool:
    names = _HEADING.findall(text)
    is_console = re.search(r"Pr\(>|P> ?\||[tz] value|T-stat", text)
    return len(names) > 2 and bool(is_console) and not _HEADING.sub("", text).strip()


def _values(line: Line) -> list[Word]:
    """The numbers that end a line, without R's stars, which follow the p-value."""
    words = [word for phrase in line for word in phrase.words if word.text.strip("*∗.")]
    values: list[Word] = []
    while words and is_numeric(words[-1].text):
        count = 2 if words[-2:-1] and words[-2].text == "<" else 1
        values.insert(0, joined(words[-count:]))
        del words[-count:]
    return [] if any(word.text.endswith(":") for word in words) else values


def _coefficient(line: Line, columns: int) -> list[Cell]:
    values = _values(line)[-columns:]
    label = [word for phrase in line for word in phrase.words if word.left < values[0].left]
    cells = [value.cell(at + 1) for at, value in enumerate(values)]
    return [joined(label).cell(0), *cells] if label else cells


def _statistics(line: Line) -> list[list[Cell]]:
    """A row for each `name: value` of a line, and for the degrees of freedom after it."""
    whole = joined([phrase.whole for phrase in line])
    starts = [0, *accumulate(len(phrase.whole.text) + 1 for phrase in line)]

    def row(name: str, found: re.Match[str], group: str) -> list[Cell]:
        boxes = whole.boxes[found.start(group) : found.end(group)]
        return [Cell(name, 0), Cell(found[group], 1, 1, whole.page, boxes)]

    rows: list[list[Cell]] = []
    for found in _STATISTIC.finditer(whole.text):
        # The value of the pair to the left may be a word, as in `Model: OLS   Adj. R-squared: 0.5`.
        begin = max(at for at in (*starts, found.start()) if at < found.end("name"))
        name = whole.text[begin : found.end("name")]
        if _NOT_STATISTICS.match(name):
            continue
        name = "F-statistic p-value" if name == "p-value" and "F-stat" in whole.text else name
        rows.append(row(name, found, "value"))
        if found["second"]:
            rows += [row("Model DF", found, "first"), row("Residual DF", found, "second")]
        elif found["first"]:
            of_null = name.startswith("Null")
            rows.append(row("Null DF" if of_null else "Residual DF", found, "first"))
    return rows
