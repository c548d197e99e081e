"""The numbers in a cell: 0.131***, (0.030), [0.18, 0.38], N=3,239 or 19.6 (df = 1; 4)."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from reproof.check.printed import Printed
from reproof.errors import InputError

LONGEST_CELL = 120
CLOSING = {"(": ")", "[": "]", "{": "}"}
# One character for another, so that positions in the text stay as they are.
PLAIN = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # The full-width forms.
    **str.maketrans("−–‐‑‒—﹣∗⋆⁎★✱\u00a0\u2009\u202f\u2007≤≥⟨⟩", "-------*****    <>{}"),
}

_POINT = r"[1-9]\d{0,2}(?:[,'’]\d{3})+(?!\d)(?:\.\d+)?|\d+\.\d+|\.\d+|\d+"
_SPACED = r"[1-9]\d{0,2}(?: \d{3})+(?!\d)(?:[.,]\d+)?"
_COMMA = r"[1-9]\d{0,2}(?:\.\d{3})+(?!\d)(?:,\d+)?|\d+,\d+|\d+"
_POWER = r"[eE][-+]?\d{1,3}| ?[x×·] ?10(?:\^?-\d+|\^\+?\d+|⁻?[⁰¹²³⁴-⁹]+)"
_NAMES = r"n|obs\.?|df|p|p-val(?:ue)?|q|t|z|f|s\.?e\.?|s\.?d\.?|(?:\d\d ?% ?)?ci"


def _tokens(digits: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<name>{_NAMES}) ?(?:[=:]|(?=[<>]))"
        r"|(?P<range>(?<=[\d%])(?:-{1,2}| - )(?=[\d.])|to\b)"
        r"|(?P<infinity>[-+]?(?:∞|inf(?:inity)?\b))"
        r"|(?P<number>(?P<bound>[<>]=? ?)?(?P<sign>-{1,2} ?|\+)?[$€£]?(?P<late_sign>-)?"
        rf"(?P<digits>{_SPACED}|{digits})(?P<power>{_POWER})?(?P<percent> ?%)?)"
        r"|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<stars>\*+)|(?P<comma>[,;])|(?P<pm>±|\+/-)"
        # Marks of footnotes and of other significance levels.
        r"|(?<=[\d)\]*])[a-d](?:,[a-d])*(?![a-z\d])|[ ^†‡§#+¹²³⁴-⁹]|\.(?!\d)",
        re.IGNORECASE,
    )


_TOKENS = {False: _tokens(_POINT), True: _tokens(_COMMA)}
_ONLY_COMMA = re.compile(r"[(\[]?-?(0,\d+|\d+,(\d{1,2}|\d{4,}))[)\]*% ]*")
_ONLY_POINT = re.compile(r"(?<![\d.,])(0?\.\d|\d+\.(\d{1,2}|\d{4,})(?!\d))")


class CellNumber(NamedTuple):
    """A number, with the range of characters that it takes up in its cell."""

    printed: Printed
    brackets: str
    name: str
    start: int
    end: int


class _Found(NamedTuple):
    token: re.Match[str]
    brackets: str
    name: str
    stars: str = ""


def has_decimal_commas(texts: Iterable[str]) -> bool:
    """Whether more of a table's cells can only be read with a decimal comma than with a point."""
    plain = [text.translate(PLAIN) for text in texts if len(text) <= LONGEST_CELL]
    commas = sum(bool(_ONLY_COMMA.fullmatch(text)) for text in plain)
    return commas > sum(bool(_ONLY_POINT.search(text)) for text in plain)


@lru_cache(maxsize=20_000)
def numbers_in(text: str, decimal_comma: bool = False) -> tuple[CellNumber, ...]:
    """The numbers of a cell that holds nothing else. A label, such as `Age 50+`, has none."""
    if len(text) > LONGEST_CELL or not any(map(str.isdigit, text)):
        return ()
    try:
        return tuple(_number(each, decimal_comma) for each in _scan(text, decimal_comma))
    except InputError:
        return ()


def has_decimals(text: str) -> bool:
    return bool(re.search(r"[.,]\d", text))


def is_numeric(text: str) -> bool:
    """Whether the text is numbers alone, with either decimal mark."""
    return bool(numbers_in(text) or numbers_in(text, True))


def _scan(text: str, decimal_comma: bool) -> list[_Found]:
    plain, at = text.translate(PLAIN), 0
    found: list[_Found] = []
    brackets = name = previous = ""
    while at < len(plain):
        if not (token := _TOKENS[decimal_comma].match(plain, at)):
            return []
        at, kind = token.end(), token.lastgroup
        if kind == "open":
            brackets = token[0]
        elif kind == "close":
            brackets = name = ""
        elif kind == "name":
            name = token["name"].lower()
        elif kind == "pm":
            name = "±"
        elif kind == "infinity":
            # An unbounded interval has only its other end to check.
            if not brackets:
                return []
            if previous != "comma":
                name = "upper"
            elif found and found[-1].brackets == brackets:
                found[-1] = found[-1]._replace(name="lower")
        elif kind == "stars" and found:
            found[-1] = found[-1]._replace(stars=found[-1].stars + token[0])
        elif kind == "number":
            is_upper = found and previous in ("comma", "range") and name != "df"
            if is_upper and found[-1].name != "upper" and found[-1].brackets == brackets:
                found[-1], name = found[-1]._replace(name="lower"), "upper"
            found.append(_Found(token, brackets, name))
            name = name if name == "df" else ""
        previous = kind or previous
    return found


def _number(found: _Found, decimal_comma: bool) -> CellNumber:
    token = found.token
    digits = re.sub("['’ ]", ",", token["digits"])
    if decimal_comma:
        # A published file has one decimal mark, whatever its sources have.
        digits = re.sub("[.' ]", "", token["digits"]).replace(",", ".")
    sign = "-" if "-" in (token["sign"] or "") or token["late_sign"] else ""
    bound, percent = (token["bound"] or "")[:1], "%" if token["percent"] else ""
    text = f"{bound}{sign}{digits}{(token['power'] or '').strip()}{percent}"
    if found.brackets and found.name not in ("lower", "upper", "df"):
        text = f"{found.brackets}{text}{CLOSING[found.brackets]}"
    start, end = token.span()
    start -= token.string[start - 1 : start] in CLOSING
    end += len(token.string[end:]) - len(token.string[end:].lstrip("*)]}"))
    return CellNumber(Printed.parse(text + found.stars), found.brackets, found.name, start, end)
