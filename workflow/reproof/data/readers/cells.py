"""A column of text cells, and the numbers in it: read exactly, and never by a guess."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from reproof.data.conversion import to_numpy
from reproof.data.readers.numerals import (
    CURRENCY_SIGNS,
    DECIMAL,
    MINUS_SIGNS,
    NUMBER,
    SPACERS,
    THOUSANDS,
)
from reproof.errors import InputError, quoted
from reproof.expressions.values import Array
from reproof.spec.source import DataFile, DecimalMark

Mask = NDArray[np.bool_]

# Past this, a double no longer tells neighbouring integers apart.
LARGEST_EXACT_INTEGER = 2**53
# What programs write for a missing number.
USUAL_MISSING = ["", "NA", "."]
UNIT_SIGNS = CURRENCY_SIGNS + "%"
TRUE, FALSE = ("TRUE", "True", "true"), ("FALSE", "False", "false")
# As statistical offices mark a value: 125 b, 12.5p, 12.5*, 12.5 (p) or 12.5 [x].
FLAGGED = (
    r"(?:[-+−]?[0-9][0-9., ]*|:)(?: [a-z]{1,3}| [A-Z]| ?[*†‡]+| ?[(\[][a-zA-Z]{1,2}[)\]])"
    r"|[-+−]?[0-9]+[.,][0-9]+[a-zA-Z]{1,2}"
)


@dataclass(frozen=True)
class Context:
    """What is known about a file when its columns are converted."""

    source: DataFile
    place: Callable[[int], str] = "row {}".format
    """Where a person finds a row of the table, counted from 1."""
    marks: dict[str, DecimalMark] = field(default_factory=lambda: {".": "point"})
    """See `numerals.settled_marks`."""

    def fault(self, column: str, row: int, cause: str) -> InputError:
        return InputError(cause, place=f"column {quoted(column)}, {self.place(row + 1)}")


@dataclass(frozen=True)
class Cells:
    """A column of text, held as its distinct values so that each is examined only once."""

    name: str
    values: pa.Array
    """The distinct values, without padding."""
    codes: Array
    """Each row's position in `values`, or -1 where it is missing."""
    context: Context

    @classmethod
    def of(cls, name: str, column: pa.ChunkedArray, context: Context) -> "Cells":
        encoded = pc.dictionary_encode(column).combine_chunks()
        # Arrow leaves the quotes on a cell if a space comes before them.
        values = pc.replace_substring_regex(encoded.dictionary, '^ +"(.*)" *$', r"\1")
        codes = encoded.indices.fill_null(-1).to_numpy()
        return cls(name, pc.utf8_trim_whitespace(values), codes, context)

    def matching(self, pattern: str) -> Mask:
        return matches(self.values, pattern)

    def among(self, words: Collection[str]) -> Mask:
        return np.array(pc.is_in(self.values, pa.array(list(words), self.values.type)))

    def without(self, missing: Mask) -> "Cells":
        """The same column, with these values missing."""
        if not missing.any():
            return self
        moved = np.where(missing, -1, np.cumsum(~missing) - 1).astype(np.int32)
        return replace(self, values=self.values.filter(~missing), codes=self.spread(moved, -1))

    def spread(self, per_value: Array, missing: object) -> Array:
        """One item for each row, from one for each distinct value."""
        items: Array = np.append(per_value, np.array([missing], per_value.dtype))[self.codes]
        return items

    def count(self, chosen: Mask) -> int:
        """The number of rows that hold one of these values."""
        return int(self.spread(chosen, False).sum())

    def mostly(self, chosen: Mask) -> bool:
        """Whether these are at least half of the distinct values, or of the rows."""
        if 2 * chosen.sum() >= len(chosen):
            return True
        return bool(chosen.any()) and self.count(chosen) >= self.count(~chosen)

    def fault(self, culprits: Mask, cause: str) -> InputError:
        """The error for the first row with one of these values. VALUE in the cause is quoted."""
        row = int(self.spread(culprits, False).argmax())
        value = quoted(self.values[int(self.codes[row])].as_py())
        return self.context.fault(self.name, row, f"{value} {cause.replace('VALUE', value, 1)}")

    @property
    def keep_as_text(self) -> str:
        return f"`text: [{quoted(self.name)}]`"

    def stray(self, culprits: Mask, kind: str) -> InputError:
        advice = f"write {option('missing: [VALUE]')}, or {self.keep_as_text} if these are"
        cause = f"is not a {kind}, unlike most of the column; correct it, or {advice} categories"
        return self.fault(culprits, cause)


def matches(values: pa.Array | pa.ChunkedArray, pattern: str) -> Mask:
    return np.array(pc.match_substring_regex(values, f"^(?:{pattern})$").fill_null(False))


def option(setting: str) -> str:
    """A setting of `DataFile` as a study writes it."""
    return f"`data: {{path: …, {setting}}}`"


def is_too_large(numbers: pa.Array | pa.ChunkedArray) -> bool:
    """Whether an identifier would lose its last digits as a double."""
    chunks = numbers.chunks if isinstance(numbers, pa.ChunkedArray) else [numbers]
    sizes = (abs(to_numpy(chunk, np.float64("nan"))) for chunk in chunks)
    return any((size >= LARGEST_EXACT_INTEGER).any() for size in sizes)


def plain_numbers(column: pa.ChunkedArray, context: Context) -> Array | None:
    """The numbers of a column as programs write one, quickly; None for any other column."""
    mark = context.source.decimal or context.marks.get(".")
    if mark != "point":
        if pc.any(pc.match_substring(column, ".")).as_py():
            return None
        column = pc.replace_substring(column, ",", ".") if mark else column
    if pc.any(is_missing := pc.is_in(column, pa.array(USUAL_MISSING))).as_py():
        column = pc.if_else(is_missing, None, column)
    with suppress(pa.ArrowInvalid):
        column[:100].cast(pa.float64())  # Failing on a whole column of text is slow.
        numbers = column.cast(pa.float64())
        return None if is_too_large(numbers) else np.asarray(numbers)
    return None


def without_flags(cells: Cells) -> Cells:
    """The column less the flags that the study lists. One flag may follow another, as in 3 bp."""
    if not (flags := "|".join(map(re.escape, cells.context.source.flags))):
        return cells
    pattern = rf"^([^a-zA-Z]*[0-9:%]) ?[(\[]?(?:{flags})+[)\]]?$"
    return replace(cells, values=pc.replace_substring_regex(cells.values, pattern, r"\1"))


def as_numbers(cells: Cells) -> Array | None:
    """The column's numbers, or None if it is not a column of numbers."""
    if cells.among(TRUE + FALSE).all():
        return cells.spread(cells.among(TRUE).astype(float), np.nan)
    bare, stated = _without_signs(cells.values), cells.context.source.decimal
    valid = {mark: matches(bare, pattern) for mark, pattern in NUMBER.items()}
    flagged = cells.matching(FLAGGED)
    if not cells.mostly(valid["point"] | valid["comma"] | flagged):
        return None
    if flagged.any():
        found = (re.sub(r"[^a-zA-Z*†‡]", "", v) for v in cells.values.filter(flagged).to_pylist())
        flags = option(f"flags: [{', '.join(map(quoted, sorted(set(found))[:12]))}]")
        advice = f"write {flags} to read the numbers alone, or {cells.keep_as_text} for categories"
        raise cells.fault(flagged, f"is not a number, since a flag or unit follows it; {advice}")
    mark = stated or max(valid, key=lambda mark: cells.count(valid[mark]))
    if not valid[mark].all():
        raise cells.stray(~valid[mark], "number")
    mark = stated or _settled_mark(cells, mark, either=valid["point"] & valid["comma"])
    text = pc.replace_substring_regex(bare, f"[{THOUSANDS[mark]}+]", "")
    text = pc.replace_substring(text, DECIMAL[mark], ".")
    numbers = pc.cast(text, pa.float64()).to_numpy()
    if (abs(numbers) >= LARGEST_EXACT_INTEGER).any() and cells.matching("[0-9]+").all():
        return None
    if _unit_sign(cells, numbers != 0) == "%":
        # Moving the exponent is exact, where dividing by 100 would round twice.
        parts = (number.lower().partition("e") for number in text.to_pylist())
        numbers = np.array([float(f"{digits}e{int(power or 0) - 2}") for digits, _, power in parts])
    return cells.spread(numbers, np.nan)


def _without_signs(values: pa.Array) -> pa.Array:
    """Without currency or percent signs, and with an accountant's (12) as -12."""
    if not matches(values, f".*[{MINUS_SIGNS}{UNIT_SIGNS}(].*").any():
        return values
    for pattern, replacement in (
        (f"[{MINUS_SIGNS}]", "-"),
        (f"^([-+(]?)[{CURRENCY_SIGNS}][{SPACERS}]*", r"\1"),
        (f"[{SPACERS}]*[{UNIT_SIGNS}](\\)?)$", r"\1"),
    ):
        values = pc.replace_substring_regex(values, pattern, replacement)
    # A column that is all in parentheses is more likely to hold standard errors than losses.
    sign = "" if matches(values, r"\(.*\)").all() else "-"
    return pc.replace_substring_regex(values, r"^\((.*)\)$", sign + r"\1")


def _settled_mark(cells: Cells, likely: DecimalMark, either: Mask) -> DecimalMark:
    """Where values such as 1,234 outnumber those that show the mark, the file must settle it."""
    doubtful = {sign: either & cells.matching(f".*[{sign}].*") for sign in DECIMAL.values()}
    culprits = doubtful["."] | doubtful[","]
    if cells.count(culprits) <= cells.count(~either):
        return likely
    marks = {cells.context.marks.get(sign) for sign, found in doubtful.items() if found.any()}
    mark = marks.pop()
    if mark is None or marks or (mark != likely and not either.all()):
        advice = f"write {option('decimal: point')} or `decimal: comma`"
        raise cells.fault(culprits, f"may hold decimals or thousands; {advice}")
    return mark


def _unit_sign(cells: Cells, nonzero: Mask) -> str:
    """The column's currency or percent sign. A currency may go unwritten in some rows."""
    if not cells.matching(f".*[{UNIT_SIGNS}].*").any():
        return ""
    signed = {sign: rows for sign in UNIT_SIGNS if (rows := cells.matching(f".*[{sign}].*")).any()}
    if len(signed) > 1:
        rarest = min(signed.values(), key=np.count_nonzero)
        raise cells.fault(rarest, f"is in a column that mixes {' and '.join(signed)}; use one unit")
    if "%" in signed and (unsigned := nonzero & ~signed["%"]).any():
        raise cells.fault(unsigned, "has no %, unlike other rows; write it in all or in none")
    return "".join(signed)
