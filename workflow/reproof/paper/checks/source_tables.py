"""A source's tables as they were printed, with our value beside each number that differs."""

import re
from collections.abc import Iterator
from itertools import count, product, zip_longest
from string import ascii_lowercase

from reproof.check.records import Check
from reproof.exhibits.fits import INTERVALS
from reproof.exhibits.labels import capitalised
from reproof.exhibits.printed import grouped, rows_and_columns
from reproof.paper.checks.appendix import KeyNamer, mismatch_in_words, other_computation
from reproof.paper.checks.scorecard import as_printed
from reproof.tables.record import INDENT, Cell, Interval, Number, Panel, Row, Spanner, Table
from reproof.typeset.formats import format_number

Pair = tuple[Cell, Cell]
"""What was printed, and our value if it differs."""
Marks = dict[Check, str]
"""The mark that leads from a number to its note."""

STANDARD_ERROR = re.compile(r".*[/_](se|mcse)")
BRACKETS = {"(": "()", "[": "[]", "{": "{}"}
MOST_ROWS_NAMED, MOST_NOTES = 3, 4
MARKS = {"explained": "†", "mismatch": "‡"}
NOT_CHECKED = "–"
LEGEND = {
    "rounding": "An unmarked difference is within the rounding of the data.",
    "simulation": "An unmarked difference is within Monte Carlo error.",
    "unchecked": "A dash marks a number that is not checked.",
}


def source_tables(checks: list[Check], name: KeyNamer) -> list[Table]:
    """One table for each that the published file lays out, by giving its numbers a `row`."""
    tables = grouped((check for check in checks if check.row), lambda c: c.source_and_table)
    return [_table(title, cells, name) for title, cells in tables.items()]


def _table(title: str, checks: list[Check], name: KeyNamer) -> Table:
    printed_rows, columns = rows_and_columns(checks)
    marks = _marks(checks, name)
    differing = {check.column for check in checks if check.verdict != "exact"}
    # A column in which anything differs gets a second one, for our values.
    spans = {column: 2 if column in differing else 1 for column in columns}

    def rows_of(label: str, stacks: list[list[Pair]]) -> Iterator[Row]:
        for depth, line in enumerate(zip_longest(*stacks, fillvalue=("", ""))):
            pairs = zip(line, spans.values(), strict=True)
            yield Row("" if depth else label, [c for pair, span in pairs for c in pair[:span]])

    rows: list[Row] = []
    for label, cells in printed_rows:
        stacks, sizes = zip(*(_stack(cells.get(c, []), marks) for c in columns), strict=True)
        rows += [*rows_of(label, list(stacks)), *rows_of(INDENT + r"\(N\)", list(sizes))]

    if differing:
        headings: list[Cell] = [h for c in columns for h in ("Printed", "Ours")[: spans[c]]]
        spanners = [[Spanner(c, spans[c]) for c in columns]] * any(columns)
    else:
        headings, spanners = [column or "Printed" for column in columns], []
    if pages := list(dict.fromkeys(check.page for check in checks if check.page)):
        title = f"{title}, {'pp' if len(pages) > 1 else 'p'}.\xa0{', '.join(pages)}".lstrip(", ")
    notes = list(_notes(checks, marks, name))
    return Table(title, [Row("", headings)], [Panel(rows)], spanners, notes)


def _marks(checks: list[Check], name: KeyNamer) -> Marks:
    """A verdict's mark gains a letter if the table has several reasons for that verdict."""
    marks: Marks = {}
    for verdict, mark in MARKS.items():
        own = (check for check in checks if check.verdict == verdict)
        reasons = grouped(own, lambda check: _reason(check, name))
        letters = ("".join(each) for n in count(1) for each in product(ascii_lowercase, repeat=n))
        for letter, same in zip(letters, reasons.values(), strict=False):
            marks |= dict.fromkeys(same, f"{mark}{letter}" if len(reasons) > 1 else mark)
    return marks


def _stack(checks: list[Check], marks: Marks) -> tuple[list[Pair], list[Pair]]:
    """The lines of one cell and, apart from them, any sample size that stands beneath."""
    lines: list[Pair] = []
    sizes: list[Pair] = []
    for above, check in zip([None, *checks], checks, strict=False):
        if above and _are_interval(above, check):
            lines[-1] = _interval((above, check), marks)
        elif above and check.key.endswith("/n"):
            sizes.append(_pair(check, marks))
        else:
            # Without a key, the second of two numbers is taken for a standard error.
            is_second = len(checks) == 2 and not check.key and not check.is_count
            is_error = above and (STANDARD_ERROR.fullmatch(check.key) or is_second)
            lines.append(_pair(check, marks, "()" if is_error else ""))
    return lines, sizes


def _are_interval(low: Check, high: Check) -> bool:
    stem = low.key.rpartition("/")[0]
    return any((low.key, high.key) == (f"{stem}/{a}", f"{stem}/{b}") for a, b in INTERVALS.values())


def _interval(ends: tuple[Check, Check], marks: Marks) -> Pair:
    printed = Interval(*(Number("", 0, as_printed(end)) for end in ends))
    is_exact = all(end.verdict == "exact" for end in ends)
    return printed, "" if is_exact else Interval(*(_ours(end, marks) for end in ends))


def _pair(check: Check, marks: Marks, brackets: str = "") -> Pair:
    """`brackets` go around a number that the published file gives without any."""
    text = re.sub(r"^([(\[{]?)-", r"\1−", check.printed)
    if text[0] in BRACKETS:
        brackets = BRACKETS[text[0]]
    else:
        text = f"{brackets[:1]}{text}{brackets[1:]}"
    if check.verdict in ("exact", "unchecked"):
        return Number("", 0, text), NOT_CHECKED if check.verdict == "unchecked" else ""
    return Number("", 0, text), _ours(check, marks, brackets)


def _ours(check: Check, marks: Marks, brackets: str = "") -> Number:
    """Our value, to as many digits as were printed."""
    digits = format_number(float(check.computed), _format_of(check.printed))
    shown = f"{brackets[:1]}{digits}{brackets[1:]}{marks.get(check, '')}"
    return Number(check.key, float(check.computed), shown)


def _format_of(printed: str) -> str:
    """The number format that gives as many digits as the source printed."""
    digits, exponent = re.findall(r"([0-9.,]*[0-9])( ?[eEdDx×·])?", printed)[0]
    decimals = len(digits.partition(".")[2])
    if exponent or "%" in printed:
        return f"{'sci' if exponent else 'percent'}{decimals}"
    # A comma may be a decimal mark or a separator of thousands, and this suits either.
    significant = len(digits.replace(",", "").lstrip("0"))
    return str(decimals) if "." in digits else f"sig{max(significant, 1)}"


def _notes(checks: list[Check], marks: Marks, name: KeyNamer) -> Iterator[str]:
    verdicts = {check.verdict for check in checks}
    if verdicts == {"exact"}:
        yield "Every number is reproduced exactly."
    yield from (sentence for verdict, sentence in LEGEND.items() if verdict in verdicts)
    yield from dict.fromkeys(f"{mark}\xa0{_reason(check, name)}" for check, mark in marks.items())

    said: dict[str, list[Check]] = {}
    for check in checks:
        for phrase in filter(None, map(str.strip, check.note.split(";"))):
            said.setdefault(phrase.rstrip("."), []).append(check)
    # More than a few would be a listing again; checks.csv has them all.
    for phrase, some in list(said.items()) * (len(said) <= MOST_NOTES):
        sentence = phrase if len(some) == len(checks) else f"{_which(some)}: {phrase}"
        yield f"{capitalised(sentence)}."


def _reason(check: Check, name: KeyNamer) -> str:
    if check.verdict == "explained":
        return f"The printed value is given by {other_computation(check, name)}."
    return f"{mismatch_in_words(check)}."


def _which(checks: list[Check]) -> str:
    """The rows to which a note applies, or the count of its numbers if the rows are many."""
    rows = list(dict.fromkeys(check.row for check in checks))
    return ", ".join(rows) if len(rows) <= MOST_ROWS_NAMED else f"for {len(checks):,} numbers"
