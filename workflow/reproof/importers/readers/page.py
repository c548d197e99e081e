"""The lines of a page: its two columns, and which lines are prose, captions or numbers."""

import re
from itertools import pairwise

from reproof.importers.readers.grid import CAPTION
from reproof.importers.readers.words import Phrase, Word

Line = list[Phrase]

PROSE_WORDS = 9
_BARE = re.compile(r"[-−–(\[]*[\d,]*[.,]\d+[*∗)\]]*( [(\[].*[)\]])?")


def without_page_number(lines: list[Line]) -> list[Line]:
    """The lines, less a first or last one that holds the page number or a running head."""

    def is_margin(line: Line) -> bool:
        values = values_of(line)
        is_number = len(values) == 1 and re.fullmatch(r"\d{1,4}", values[0].text)
        return bool(is_number) and all(len(p.words) > 2 or not p.parts[0] for p in line)

    ends = (0, len(lines) - 1)
    return [line for at, line in enumerate(lines) if not (at in ends and is_margin(line))]


def sides(lines: list[Line]) -> list[list[Line]]:
    """The lines of a page, or of each of its two columns.

    A page has two columns wherever text on one side of its middle is running prose or a table with
    labels of its own. Lines elsewhere, such as those of a wide table, go with the left column.
    """
    phrases = [phrase.whole for line in lines for phrase in line]
    if not phrases:
        return []
    left, right = min(word.left for word in phrases), max(word.right for word in phrases)
    tries = [left + (right - left) * share / 100 for share in (50, 49, 51, 48, 52, 46, 54)]
    middle = min(tries, key=lambda x: sum(word.left < x < word.right for word in phrases))
    stretches: list[list[Line]] = [[]]
    for line in lines:
        crosses = any(phrase.whole.left < middle < phrase.whole.right for phrase in line)
        if crosses or _runs_across(line, middle):
            stretches += [[line], []]
        else:
            stretches[-1].append(line)
    first: list[Line] = []
    second: list[Line] = []
    for stretch in stretches:
        lefts = [[p for p in line if p.whole.middle < middle] for line in stretch]
        rights = [[p for p in line if p.whole.middle >= middle] for line in stretch]
        if _stands_alone(rights, (right - left) / 2):
            first += filter(None, lefts)
            second += filter(None, rights)
        else:
            first += stretch
    return [first, second]


def _runs_across(line: Line, middle: float) -> bool:
    """Whether a labelled row of a wide table has numbers on both sides of the page's middle."""
    return bool(line[0].parts[0]) and any(
        left.whole.middle < middle <= right.whole.middle and not left.parts[0] + right.parts[0]
        for left, right in pairwise(line)
    )


def _stands_alone(lines: list[Line], width: float) -> bool:
    """Whether the right half of some lines is prose or has its own labels."""
    prose = sum(
        len(line[0].words) > 4 and line[0].whole.right - line[0].whole.left > 0.75 * width
        for line in lines
        if len(line) == 1 and line[0].parts[0]
    )
    numeric = [line for line in lines if values_of(line)]
    labels = {
        line[0].whole.text for line in numeric if re.search(r"[^\W\d]{4}", line[0].whole.text)
    }
    unlabelled = sum(not line[0].parts[0] and is_estimate(line[0].whole) for line in numeric)
    if len(labels) > max(unlabelled, 1):
        return True
    return prose > 1 and prose > unlabelled


def values_of(line: Line) -> list[Word]:
    """The cells of numbers that stand apart from text, or follow it in a row."""
    cells = []
    for phrase in line:
        words, numbers = phrase.parts
        # A sentence may end in numbers too, but has commas or signs between them.
        is_row = len(numbers) > 1 and all(_BARE.fullmatch(number.text) for number in numbers[-2:])
        cells += numbers if not words or is_row else []
    return cells


def is_estimate(value: Word) -> bool:
    """Whether a cell is a plain number, unlike the (0.03) or N=240 beneath an estimate."""
    return value.text[0] not in "([{" and not value.text[0].isalpha()


def is_prose(line: Line) -> bool:
    return any(len(phrase.parts[0]) >= PROSE_WORDS for phrase in line)


def ends_paragraph(lines: list[Line]) -> bool:
    """Whether the last of two lines ends a sentence that runs on from the first."""
    is_running = all(len(line) == 1 for line in lines) and len(lines[0][0].words) > 4
    return is_running and text_of(lines[-1]).endswith((".", ":"))


def text_of(line: Line) -> str:
    return " ".join(phrase.whole.text for phrase in line)


def gap_between(above: Line, below: Line) -> float:
    """From one baseline to the next, in units of the font's size."""
    upper, lower = above[0].whole, below[0].whole
    return (lower.baseline - upper.baseline) / max(upper.size, lower.size)


def is_caption(line: Line) -> bool:
    """`Table 2: Wages` is a caption, and `Table 2 shows` is not."""
    text = text_of(line)
    found = CAPTION.match(text)
    return found is not None and not re.match(r",|\)| [a-z]", text[found.end() :])
