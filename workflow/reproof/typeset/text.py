r"""Escape users' text for each output format. Only what stands inside \( \) is mathematics."""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from reproof.typeset.mathematics import Formula, parse_formula, typst_string
from reproof.typeset.symbols import ACCENTS, COMMANDS, LOWERED, RAISED

MATHEMATICS = re.compile(r"\\\((.+?)\\\)", re.DOTALL)
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u200c-\u200f\ue000-\uf8ff\ufeff]")
LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "%&_#${}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        # After \\ or \item, a bare bracket or star would be read as an option.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)
# An apostrophe inside a word or after a plural. Group 1 matches a quotation, which is left alone.
APOSTROPHE = re.compile(r"(?<!\w)('[^']*'(?!\w))|(?<=[^\W\d])'(?=[A-Z]?[a-z])|(?<=[a-z]s)'")
LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=,)(?=,)")
# What pdflatex reads as it is, with T1 fonts.
NATIVE = re.compile(r"(?![ĦħĸĿŀŉŦŧſ])[\x00-\x7f\xa0-\u017fȘșȚț–—‘’‚“”„†‡•…‰‹›€™№₩₦₫₱]")
TEXT_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328",
        "`'^~=u.\"rHvdck",
        strict=True,
    )
)
MATH_ACCENTS = {mark: name for name, (mark, _) in reversed(ACCENTS.items())}
# A run of raised or of lowered characters, a letter with its marks, or any other beyond ASCII.
BEYOND_ASCII = re.compile(
    f"[{''.join(RAISED)}]+|[{''.join(LOWERED)}]+|\\w[\u0300-\u036f]+|[^\\x00-\\x7f]"
)
MISSING_GLYPH = r"\mbox{[U+"
BREAK = "\u200b"
"""Where a line may break, with no hyphen."""

# A table's texts are measured and written many times over, for its layout and its four formats.
remembered = lru_cache(maxsize=8192)


def _convert(text: str, plain: Callable[[str], str], formula: Callable[[Formula], str]) -> str:
    """Write the text's plain pieces with one function and its formulas with the other."""
    pieces = MATHEMATICS.split(CONTROLS.sub("", unicodedata.normalize("NFC", text)))
    return "".join(
        formula(parse_formula(piece)) if index % 2 else plain(piece)
        for index, piece in enumerate(pieces)
        if piece
    )


def _normalised(plain: str) -> str:
    """The text on one line, with typographic apostrophes."""
    return APOSTROPHE.sub(
        lambda found: found[1] or "’", re.sub(r"[ \t-\r\u2028\u2029]+", " ", plain)
    )


def latex_glyph(characters: str) -> str:
    """LaTeX for one match of `BEYOND_ASCII`, or its code point where pdflatex's fonts lack it."""
    if NATIVE.fullmatch(characters):
        return characters
    if characters == BREAK:
        return r"\allowbreak{}"
    for script, command in ((RAISED, "textsuperscript"), (LOWERED, "textsubscript")):
        if characters[0] in script:
            return f"\\{command}{{{portable(''.join(script[each] for each in characters))}}}"
    base, *marks = list(unicodedata.normalize("NFD", characters))
    if characters in COMMANDS:
        return f"\\ensuremath{{{COMMANDS[characters]}}}"
    if base in COMMANDS and all(mark in MATH_ACCENTS for mark in marks):
        accents = "".join(f"\\{MATH_ACCENTS[mark]}{{" for mark in reversed(marks))
        return f"\\ensuremath{{{accents}{COMMANDS[base]}{'}' * len(marks)}}}"
    if base.isascii() and base.isalpha() and all(mark in TEXT_ACCENTS for mark in marks):
        accents = "".join(f"\\{TEXT_ACCENTS[mark]}{{" for mark in reversed(marks))
        return accents + base + "}" * len(marks)
    simpler = unicodedata.normalize("NFKC", characters).replace("⁄", "/").replace("‐", "-")
    if simpler != characters:
        return portable(_escape_latex(simpler))
    return "".join(f"{MISSING_GLYPH}{ord(each):04X}]}}" for each in characters)


def portable(latex: str) -> str:
    """Replace Greek letters and other symbols by commands, so that any document can input it."""
    return BEYOND_ASCII.sub(lambda found: latex_glyph(found[0]), latex)


def _escape_latex(plain: str) -> str:
    return LIGATURE.sub("{}", _normalised(plain).translate(LATEX_ESCAPES))


def to_unicode_latex(text: str) -> str:
    """LaTeX that leaves characters beyond ASCII as they are, for a preamble that declares them."""
    return _convert(text, _escape_latex, lambda formula: f"\\({formula.latex}\\)")


@remembered
def to_latex(text: str) -> str:
    """LaTeX that pdflatex reads with no special preamble."""
    return portable(to_unicode_latex(text))


@remembered
def to_html(text: str) -> str:
    return _convert(
        text,
        lambda plain: html.escape(_normalised(plain)),
        lambda formula: f"<math>{formula.mathml}</math>",
    )


def to_typst(text: str) -> str:
    """Typst markup, to go between square brackets."""
    return _convert(
        text,
        lambda plain: f"#{typst_string(_normalised(plain))}",
        lambda formula: f"${formula.typst}$",
    )


@remembered
def to_plain(text: str) -> str:
    """For terminals and spreadsheets: mathematics becomes its nearest plain characters."""
    return _convert(text, str, lambda formula: formula.plain.strip())


def to_matplotlib(text: str) -> str:
    def plain(piece: str) -> str:
        # A final backslash would escape the dollar that opens the mathematics.
        return piece.replace("$", r"\$") + BREAK * piece.endswith("\\")

    def mathtext(formula: Formula) -> str:
        # matplotlib knows these two only as characters.
        latex = formula.latex.replace(r"\surd", "√").replace(r"\&", "&")
        return f"${latex}$" if latex else ""

    return _convert(text, plain, mathtext)


def slug(name: str) -> str:
    """A name that is safe as a file name, a label and an anchor; different names stay different."""
    return re.sub(r"[^A-Za-z0-9_]", lambda found: f"-{ord(found[0]):x}-", name)
