"""Estimate the width of text in the paper's typeface, in ems, and let overlong words break."""

import re

from reproof.typeset.text import BREAK, MATHEMATICS, remembered, to_plain

DIGIT, POINT = 0.5, 0.28
LONGEST_WORD = 11
"""A word wider than this may be broken across lines."""
GLYPH_WIDTHS = {
    glyph: width
    for glyphs, width in {
        "il.,:;'!|[]": POINT,
        " \xa0fjI-": 0.34,
        "rst()⁰¹²³⁴⁵⁶⁷⁸⁹": 0.4,
        "cez": 0.45,
        "0123456789agov/*${}\\": DIGIT,
        "bdhknpquxy": 0.56,
        "m%—MW": 0.95,
    }.items()
    for glyph in glyphs
}
OTHER_GLYPH = 0.78


@remembered
def text_width(text: str) -> float:
    # Mathematics spaces its operators out.
    spacing = sum(
        len(re.findall(r"[-+=<>]|\\mid", formula)) for formula in MATHEMATICS.findall(text)
    )
    return sum(GLYPH_WIDTHS.get(glyph, OTHER_GLYPH) for glyph in to_plain(text)) + 0.6 * spacing


def _with_unbroken_brackets(text: str) -> str:
    """Keep a short bracket, as in ARDL(2, 2), on one line."""
    return re.sub(r"[(\[][^()\[\]]{1,9}[)\]]", lambda found: found[0].replace(" ", "\xa0"), text)


def with_breaks(text: str, width: float = LONGEST_WORD) -> str:
    """The text, with break points inside any word that is wider than `width`."""

    def broken(word: re.Match[str]) -> str:
        if text_width(word[0]) <= width:
            return word[0]
        parts = re.findall(r".+?(?:[/_,:=]|$)", word[0])
        return BREAK.join(BREAK.join(p) if text_width(p) > width else p for p in parts)

    return "".join(
        f"\\({piece}\\)" if index % 2 else re.sub(r"[^ ]+", broken, _with_unbroken_brackets(piece))
        for index, piece in enumerate(MATHEMATICS.split(text))
    )


def longest_word_width(texts: list[str]) -> float:
    formulas = [f"\\({formula}\\)" for text in texts for formula in MATHEMATICS.findall(text)]
    words = [
        word
        for text in texts
        for word in _with_unbroken_brackets(MATHEMATICS.sub(" ", text)).split(" ")
    ]
    return min(max(map(text_width, words + formulas), default=0), LONGEST_WORD)
