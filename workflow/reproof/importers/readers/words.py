"""Words with their positions, gathered into lines and phrases. PDF and plain text share them."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from reproof.importers.readers.cell_numbers import PLAIN, is_numeric
from reproof.importers.readers.grid import Cell
from reproof.importers.table import Box

# In units of the font's size. A space is about a third, and half in a typewriter font.
SAME_LINE = 0.35
SAME_WORD = 0.13
SAME_PHRASE = 0.75
HIGHEST_SCRIPT = 0.65
_JOINS_NEXT = re.compile(r"[-<>=$±]|.*=")
_JOINS_PREVIOUS = re.compile(r"[*.%†‡+,;=±]+|to")


class Word(NamedTuple):
    """A word or several. `baseline` grows down the page, and `size` is that of the font."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    page: int | None = None
    boxes: tuple[Box, ...] = ()

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, left: float, right: float) -> float:
        """The width that it shares with a range; if negative, its distance from it."""
        return min(self.right, right) - max(self.left, left)

    def cell(self, column: int, span: int = 1) -> Cell:
        return Cell(self.text, column, span, self.page, self.boxes)


def joined(words: list[Word], between: str = " ") -> Word:
    """Words of one line as one."""
    if len(words) == 1:
        return words[0]
    first, text = words[0], between.join(word.text for word in words)
    boxes = first.boxes
    for word in words[1:]:
        boxes += word.boxes[: len(between)] + word.boxes
    size = max(word.size for word in words)
    return Word(text, first.left, words[-1].right, first.baseline, size, first.page, boxes)


@dataclass(frozen=True)
class Phrase:
    """Words with no more than a space between them."""

    words: list[Word]

    @cached_property
    def whole(self) -> Word:
        return joined(self.words)

    @cached_property
    def parts(self) -> tuple[list[Word], list[Word]]:
        """The leading words, and the cells of numbers after them. Either may be empty."""
        pieces = _pieces(self.words)
        start = len(pieces)
        while start and is_numeric(joined(pieces[start - 1]).text):
            start -= 1
        return [word for piece in pieces[:start] for word in piece], [*map(joined, pieces[start:])]


def _pieces(words: list[Word]) -> list[list[Word]]:
    """Split at each space, except inside a cell such as `19.6 *** (df = 1; 410)` or `< 2e-16`."""
    pieces: list[list[Word]] = []
    before = ""
    for word in words:
        text = word.text.translate(PLAIN)
        is_open = sum(map(before.count, "([{")) > sum(map(before.count, ")]}"))
        follows_estimate = text[0] in "([" and is_numeric(before) and not set(before) & set("([")
        is_thousands = re.fullmatch(r"-?\d{1,3}( \d{3})*", before) and re.fullmatch(
            r"\d{3}([.,]\d+)?", text
        )
        if pieces and (
            is_open
            or follows_estimate
            or (is_thousands and word.left - pieces[-1][-1].right < 0.4 * word.size)
            or _JOINS_NEXT.fullmatch(before.rpartition(" ")[2])
            or (_JOINS_PREVIOUS.fullmatch(text) and (is_numeric(before) or text == "="))
            or before.endswith(" to")
        ):
            pieces[-1].append(word)
            before += f" {text}"
        else:
            pieces.append([word])
            before = text
    return pieces


def cells_touch(before: str, after: str) -> bool:
    """In a crowded table, one cell's stars or bracket may reach the next cell."""
    return before[-1] in "*∗)" and after[0] in "−–-(0123456789" and is_numeric(before)


def lines_of(words: list[Word]) -> list[list[Phrase]]:
    """The lines of a page from the top down, each with its phrases from left to right."""
    lines: list[list[Word]] = []
    for word in sorted((_lowered(word, words) for word in words), key=lambda word: word.baseline):
        if lines and word.baseline - lines[-1][0].baseline < SAME_LINE * word.size:
            lines[-1].append(word)
        else:
            lines.append([word])
    return [_phrases(sorted(line, key=lambda word: word.left)) for line in lines]


def _lowered(word: Word, words: list[Word]) -> Word:
    """Raised stars with a space on either side belong to the line of the word beside them."""
    if word.text.translate(PLAIN).strip("*"):
        return word
    baselines = (
        other.baseline
        for other in words
        if 0 < other.baseline - word.baseline < HIGHEST_SCRIPT * other.size
        and word.size < 0.9 * other.size
        and word.overlap(other.left, other.right) > -SAME_PHRASE * other.size
    )
    return word._replace(baseline=min(baselines, default=word.baseline))


def _phrases(line: list[Word]) -> list[Phrase]:
    groups = [[line[0]]]
    for word in line[1:]:
        last = groups[-1][-1]
        gap = (word.left - last.right) / max(word.size, last.size)
        are_words = last.text[-1].isalpha() and word.text[0].isalpha()
        if -0.5 < gap < SAME_WORD and not are_words and not cells_touch(last.text, word.text):
            # Alignment at the decimal point writes a number in two parts.
            groups[-1][-1] = joined([last, word], "")
        elif gap < SAME_PHRASE:
            groups[-1].append(word)
        else:
            groups.append([word])
    return [Phrase(part) for group in groups for part in _around_other_cells(group)]


def _around_other_cells(words: list[Word]) -> list[list[Word]]:
    """A cell such as `[−∞, ∞]` or `(n.a.)` must not turn the numbers close before it into text."""
    pieces = _pieces(words) if words[0].text[0] in "([" else []
    texts = [joined(piece).text for piece in pieces]
    are_cells = all(text[0] in "([" for text in texts)
    return pieces if are_cells and 0 < sum(map(is_numeric, texts)) < len(texts) else [words]
