"""A number as a source printed it. Its digits say which values it could stand for."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from reproof.data.readers.numerals import CURRENCY_SIGNS, DECIMAL, MINUS_SIGNS, plain, readings
from reproof.errors import InputError, quoted
from reproof.spec.source import DecimalMark

POINTS: Mapping[str, DecimalMark] = {".": "point", ",": "point"}
LONGEST_NUMBER = 100

_PLAIN_SIGNS = str.maketrans(
    MINUS_SIGNS + "⁻⁰¹²³⁴⁵⁶⁷⁸⁹≤≥", "-" * len(MINUS_SIGNS) + "-0123456789<>", CURRENCY_SIGNS + "\\"
)
# The ways to make a spreadsheet keep 0.50 as it is.
_KEPT_AS_TEXT = re.compile(r"""^'|^="|"$""")
# Significance marks, also as LaTeX writes them, and the lone dot that R prints for p < 0.1.
_STARS = re.compile(r"(\^\{?)?[*∗⁎†‡]+\}?| \.$")
_BRACKETED = re.compile(r"\((.*)\)|\[(.*)\]|\{(.*)\}")
_PARTS = re.compile(
    r"(?:(?P<bound>[<>])=? ?)?(?P<sign>[-+]?) ?(?P<digits>[0-9.,][0-9.,'’ ]*?) ?"
    r"(?:(?:[eEdD]|[x×·] ?10\^?\{?)(?P<exponent>[-+]?[0-9]{1,3})\}?)? ?(?P<percent>%?)"
)


@dataclass(frozen=True)
class Printed:
    """A printed number. (0.56) is positive, whatever its brackets, and 12.5% is 0.125."""

    text: str
    digits: Decimal
    """The value, with as many digits as were printed."""
    bound: str = ""
    """< or > where only a bound was printed."""

    @classmethod
    def parse(cls, text: str, marks: Mapping[str, DecimalMark] = POINTS) -> "Printed":
        """`marks` gives the decimal mark for numbers such as 1,388 and 1.388."""
        shown = _KEPT_AS_TEXT.sub("", " ".join(text.split()))
        parts = _parts(shown)
        if not parts or not readings(parts["digits"]):
            examples = "write one number as it was printed, such as -1.97, (0.56) or <2e-16"
            raise InputError(f"{quoted(text)} is not a printed number; {examples}")
        number = plain(parts["digits"], _decimal_mark(parts["digits"], marks))
        exponent = int(parts["exponent"] or 0) - (2 if parts["percent"] else 0)
        digits = Decimal(f"{parts['sign']}{number}e{exponent}")
        if math.isinf(float(digits)):
            raise InputError(f"{quoted(text)} is too large to be a result")
        return cls(shown, digits, parts["bound"] or "")

    @property
    def value(self) -> float:
        return float(self.digits)

    @property
    def stars(self) -> int:
        """How many asterisks it carries. Daggers and other marks are not counted."""
        return len(re.findall("[*∗⁎]", self.text))

    @property
    def interval(self) -> tuple[float, float]:
        """The least and the greatest value that would be printed so."""
        low, high = self._limits
        return float(low), float(high)

    def admits(self, value: float) -> bool:
        """Whether a value rounds to this number. A tie, such as 2.675, may round either way."""
        low, high = self._limits
        exact = Fraction(repr(float(value))) if math.isfinite(value) else float(value)
        return low <= exact <= high

    @cached_property
    def _limits(self) -> tuple[Fraction | float, Fraction | float]:
        middle = Fraction(self.digits)
        if self.bound:
            return (-math.inf, middle) if self.bound == "<" else (middle, math.inf)
        half_unit = Fraction(10) ** int(self.digits.as_tuple().exponent) / 2
        return middle - half_unit, middle + half_unit


def digits_of(text: str) -> str:
    """A printed number's digits and separators alone: they show its decimal mark."""
    parts = _parts(_KEPT_AS_TEXT.sub("", " ".join(text.split())))
    return parts["digits"] if parts else ""


def _parts(shown: str) -> re.Match[str] | None:
    if len(shown) > LONGEST_NUMBER:
        return None
    bare = _STARS.sub("", shown.translate(_PLAIN_SIGNS)).strip()
    if inside := _BRACKETED.fullmatch(bare):
        bare = "".join(inside.groups("")).strip()
    return _PARTS.fullmatch(bare)


def _decimal_mark(digits: str, marks: Mapping[str, DecimalMark]) -> DecimalMark:
    possible = readings(digits)
    signs = [sign for sign in DECIMAL.values() if sign in digits]
    if len(possible) == 1 or not signs:
        return possible[0]
    if signs[0] not in marks:
        other = "," if signs[0] == "." else "."
        either = f"{digits.replace(signs[0], '')} or {digits.replace(signs[0], other)}"
        raise InputError(
            f"the mark in {quoted(digits)} could separate thousands or decimals; write {either}"
        )
    return marks[signs[0]]
