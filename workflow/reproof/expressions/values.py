"""What a column holds: numbers (NaN is missing), dates (NaT is missing) or text."""

from dataclasses import dataclass
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from reproof.errors import InputError, quoted

Array = NDArray[Any]


@dataclass(frozen=True)
class Text:
    """A text column: each row's position in `levels`, or -1 where it is missing."""

    codes: Array
    levels: tuple[str, ...]

    @property
    def strings(self) -> Array:
        return np.array([*self.levels, None], dtype=object)[self.codes]

    def recoded(self, levels: tuple[str, ...]) -> "Text":
        position = {level: index for index, level in enumerate(levels)}
        return Text(np.array([*map(position.get, self.levels), -1])[self.codes], levels)


Value = Array | Text
"""Rows run along the last axis. Numbers may have leading axes, for a batch of data sets."""


def is_date(value: Value) -> TypeGuard[Array]:
    return not isinstance(value, Text) and value.dtype.kind == "M"


def is_missing(value: Value) -> Array:
    return value.codes < 0 if isinstance(value, Text) else np.isnan(value)


def is_same(first: Value, second: Value) -> bool:
    if isinstance(first, Text) and isinstance(second, Text):
        return first.levels == second.levels and np.array_equal(first.codes, second.codes)
    if isinstance(first, Text) or isinstance(second, Text):
        return False
    return np.array_equal(first, second, equal_nan=True)


def as_number(value: Value, source: str) -> Array:
    if isinstance(value, Text):
        example = f" such as {quoted(value.levels[0])}" if value.levels else ""
        raise InputError(f"{quoted(source)} holds text{example}, where a number is needed")
    if is_date(value):
        raise InputError(f"{quoted(source)} holds dates; use year(), quarter() or month() of it")
    return value


def take(value: Value, rows: Array | slice, size: int) -> Value:
    """Select rows of a column of `size` rows. A constant is first repeated to that size."""
    if isinstance(value, Text):
        return Text(np.broadcast_to(value.codes, size)[rows], value.levels)
    return np.broadcast_to(value, (*value.shape[:-1], size))[..., rows]


def take_or_missing(value: Value, rows: Array, size: int) -> Value:
    """As `take`, where row -1 gives a missing value."""
    found = take(value, rows, size)
    if isinstance(found, Text):
        return Text(np.where(rows < 0, -1, found.codes), found.levels)
    return np.where(rows < 0, np.datetime64("NaT") if is_date(found) else np.nan, found)


def as_shown(numbers: Array) -> Array:
    """Undo storage in single precision, as in Stata's floats: 0.30000001192092896 becomes 0.3.

    A value is changed only if it is exactly a single-precision number with over ten digits.
    """
    with np.errstate(all="ignore"):
        is_single = (numbers.astype(np.float32) == numbers) & (numbers % 1 != 0)
    if not is_single.any():
        return numbers
    distinct, positions = np.unique(numbers[is_single], return_inverse=True)
    shown = numbers.copy()
    digits = [v if float(f"{v:.10g}") == v else float(str(np.float32(v))) for v in distinct]
    shown[is_single] = np.array(digits)[positions]
    return shown


def level_name(level: object) -> str:
    """A level as keys and labels spell it: 2 for 2.0, and a date without its midnight."""
    if isinstance(level, float):
        return str(int(level)) if level.is_integer() else repr(as_shown(np.array([level])).item())
    return str(level).removesuffix("T00:00:00")


def encode(value: Value) -> tuple[Array, list[Any]]:
    """Codes 0, 1, … for the distinct values that occur (-1 where missing), and those values."""
    keys = value.codes if isinstance(value, Text) else value
    present = ~is_missing(value)
    if present.all() and keys.ndim == 1:
        distinct, codes = distinct_values(keys)
    else:
        codes = np.full(keys.shape, -1, dtype=np.intp)
        distinct, codes[present] = distinct_values(keys[present])
    levels = [value.levels[code] for code in distinct] if isinstance(value, Text) else distinct
    return codes, list(levels)


def group_numbers(columns: list[Value]) -> Array:
    """Number the combinations of values 1, 2, … in sorted order, as Stata's `egen group` does.

    A row in which any column is missing gets no number.
    """
    numbers = np.zeros(1)
    for value in columns:
        codes, levels = encode(value)
        ranks = encode(np.where(codes < 0, np.nan, numbers * len(levels) + codes))[0]
        numbers = np.where(ranks < 0, np.nan, ranks)
    return numbers + 1


def distinct_values(keys: Array) -> tuple[Array, Array]:
    """The sorted distinct values, and each key's position among them."""
    if not keys.size or keys.dtype.kind == "M":
        return np.unique(keys, return_inverse=True)
    # Identifiers are nearly always whole numbers, for which there are faster ways.
    least, row_bits = keys.min(), keys.size.bit_length()
    span = float(keys.max()) - float(least)
    if not span < 2.0 ** (62 - row_bits):
        return np.unique(keys, return_inverse=True)
    offsets = np.subtract(keys, least, np.empty(keys.shape, np.intp), casting="unsafe")
    if keys.dtype.kind == "f" and not np.array_equal(offsets + least, keys):
        return np.unique(keys, return_inverse=True)
    if span <= 4 * keys.size:
        occurs = np.bincount(offsets) > 0
        codes = offsets if occurs.all() else (np.cumsum(occurs) - 1).take(offsets)
        return np.flatnonzero(occurs) + least, codes
    # Sorting values with their rows in the low bits is several times as fast as `argsort`.
    offsets <<= row_bits
    offsets |= (codes := np.arange(keys.size))
    offsets.sort()
    rows, is_first = offsets & (1 << row_bits) - 1, np.ones(keys.size, dtype=bool)
    offsets >>= row_bits
    is_first[1:] = offsets[1:] != offsets[:-1]
    distinct, is_first[0] = offsets[is_first] + least, False
    codes[rows] = np.cumsum(is_first, out=offsets)
    return distinct, codes
