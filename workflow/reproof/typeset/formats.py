"""Number formats, shared by the tables and the prose.

A format is a style with an optional count of digits, then any modifiers, separated by commas:

    2          two decimals                 1,234.57
    sig3       three significant digits     0.0123
    percent1   times 100, with the sign     12.3%
    points1    times 100, without it        12.3
    sci2       scientific                   1.49 × 10⁻¹²
    p3         a p-value                    0.041 or <0.001
    auto       whole numbers whole, others to three significant digits (the default)

    abs        drop the sign      signed   show a plus too      plain   no thousands separator
"""

import math
import re
from collections.abc import Callable

from reproof.errors import InputError, quoted, unknown

MINUS = "−"
MOST_DIGITS = 15
MODIFIERS = ("abs", "signed", "plain")
# Outside these magnitudes, significant digits are written in scientific notation.
SMALLEST_POSITIONAL, LARGEST_POSITIONAL = 1e-5, 1e15
RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def _decimals(magnitude: float, digits: int) -> str:
    return (
        f"{magnitude:,.{digits}f}" if magnitude < LARGEST_POSITIONAL else _scientific(magnitude, 2)
    )


def _scientific(magnitude: float, digits: int) -> str:
    mantissa, exponent = f"{magnitude:.{digits}e}".split("e")
    return f"{mantissa} × 10{str(int(exponent)).translate(RAISED)}" if magnitude else mantissa


def _significant(magnitude: float, digits: int) -> str:
    """Digits before the decimal point are all kept, as economists print them."""
    places = max(digits, 1) - 1
    if magnitude and not SMALLEST_POSITIONAL <= magnitude < LARGEST_POSITIONAL:
        return _scientific(magnitude, places)
    exponent = int(f"{magnitude:.{places}e}".split("e")[1])
    return _decimals(magnitude, max(places - exponent, 0))


def _p_value(magnitude: float, digits: int) -> str:
    smallest = 10.0**-digits
    return f"<{smallest:.{digits}f}" if magnitude < smallest else _decimals(magnitude, digits)


def _automatic(magnitude: float, digits: int) -> str:
    return _decimals(magnitude, 0) if magnitude.is_integer() else _significant(magnitude, digits)


# Each style writes a magnitude (the value without its sign), and has default digits.
STYLES: dict[str, tuple[Callable[[float, int], str], int]] = {
    "auto": (_automatic, 3),
    "decimals": (_decimals, 3),
    "sig": (_significant, 3),
    "percent": (lambda magnitude, digits: _decimals(100 * magnitude, digits) + "%", 0),
    "points": (lambda magnitude, digits: _decimals(100 * magnitude, digits), 0),
    "sci": (_scientific, 2),
    "p": (_p_value, 3),
}


def _style(words: list[str]) -> tuple[Callable[[float, int], str], int]:
    if len(words) > 1:
        raise InputError(f"give one format, not both {quoted(words[0])} and {quoted(words[1])}")
    word = words[0] if words else "auto"
    name, digits = re.findall(r"(?s)\A(.*?)\s*([0-9]{0,9})\Z", word)[0]
    if name and name not in STYLES:
        raise unknown("number format", name, [*STYLES, *MODIFIERS])
    write, default = STYLES[name or "decimals"]
    if digits and int(digits) > MOST_DIGITS:
        raise InputError(f"the format {quoted(word)} asks for more than {MOST_DIGITS} digits")
    return write, int(digits) if digits else default


def format_number(value: float, spec: str | int = "auto") -> str:
    """The value as plain text, with a true minus sign. A value that rounds to zero has no sign."""
    words = [word.strip() for word in str(spec).split(",") if word.strip()]
    write, digits = _style([word for word in words if word not in MODIFIERS])
    if math.isnan(value):
        return ""
    text = "∞" if math.isinf(value) else write(abs(float(value)), digits)
    if "plain" in words:
        text = text.replace(",", "")
    if "abs" in words or not re.search("[1-9∞]", text):
        return text
    return (MINUS if value < 0 else "+" if "signed" in words else "") + text
