r"""Numbers and their formats, in the form that reproof-results.sty reads.

A document may ask for any number in any format without another build, so TeX does the rounding.
It is given the exact decimal expansion of each floating-point number, cut off where no format can
see the difference, and so it prints the same digits as `typeset.formats.format_number`.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal

from reproof.keyed import canonical
from reproof.typeset.formats import MOST_DIGITS, STYLES

# The power of ten that stands for zero, which is below every p-value's limit.
POWER_OF_ZERO = -999


def tex_name(name: str) -> str:
    """A key or an exhibit's name as the package spells it before looking it up."""
    return re.sub(r"[\\{}]", "", canonical(unicodedata.normalize("NFC", name)))


def index_text(entries: Mapping[str, str]) -> str:
    """A line for each entry. If TeX cannot tell two names apart, both are left out."""
    spellings = Counter(map(tex_name, entries))
    return "".join(
        f"\\entry {tex_name(name)} {value}\n"
        for name, value in entries.items()
        if spellings[tex_name(name)] == 1
    )


def only_named(index: str, document: str) -> str:
    """The lines of an index of numbers whose keys a document names.

    If a macro puts keys together, each part of a key need only stand somewhere in the document.
    """
    written = [group for group in re.split(r"[{}]", document) if "::" in group]
    has_macros = any(re.search(r"#|\\[A-Za-z]|[:/]$", key) for key in written)
    keys, parts = {*map(tex_name, written)}, {*map(tex_name, re.split(r"[/{}]|::", document))}

    def is_named(line: str) -> bool:
        key = line.split()[1].partition("@")[2]
        return key in keys or (has_macros and parts.issuperset(re.split(r"/|::", key)))

    return "".join(filter(is_named, index.splitlines(keepends=True)))


def format_entries() -> dict[str, str]:
    """The style and digits of every format, under each way of writing it."""
    entries = {"format@": f"auto,{STYLES['auto'][1]}"}
    for style, (_, default) in STYLES.items():
        entries[f"format@{style};"] = f"{style},{default}"
        for digits in range(MOST_DIGITS + 1):
            entries[f"format@{style}{digits};"] = f"{style},{digits}"
    return entries | {f"format@{n};": f"decimals,{n}" for n in range(MOST_DIGITS + 1)}


def number_entry(value: float) -> str:
    """The sign, `whole` or `real`, the order of magnitude, and the digits of x and of 100 x."""
    sign, magnitude = "-" if value < 0 else "+", abs(float(value))
    if math.isinf(100 * magnitude):
        return f"{sign},infinite,"
    kind = "whole" if magnitude.is_integer() else "real"
    power = Decimal(repr(magnitude)).adjusted() if magnitude else POWER_OF_ZERO
    return f"{sign},{kind},{power},{_expansion(magnitude)},{_expansion(100 * magnitude)}"


def _expansion(magnitude: float) -> str:
    """The exponent and digits of 0.ddd × 10^exponent. A final 1 stands for any that are cut off."""
    exact = Decimal(magnitude)
    exponent = exact.adjusted() + 1
    digits = "".join(map(str, exact.as_tuple().digits)).rstrip("0") or "0"
    kept = MOST_DIGITS + 2 + min(max(exponent, 0), MOST_DIGITS)
    return f"{exponent},{digits[:kept]}{'1' * (len(digits) > kept)}"
