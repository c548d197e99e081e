"""From any reader's columns to a `Dataset`, whose columns are numbers, dates or text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reproof.data.conversion import to_numpy
from reproof.data.dataset import Dataset, Wanted
from reproof.data.readers.cells import (
    Cells,
    Context,
    as_numbers,
    is_too_large,
    option,
    plain_numbers,
    without_flags,
)
from reproof.data.readers.dates import DATE_TYPE, as_dates
from reproof.data.readers.numerals import MISSING_AMONG_NUMBERS, MISSING_ANYWHERE
from reproof.data.readers.rows import tidy
from reproof.errors import InputError, quoted, unknown
from reproof.expressions.values import Text, Value
from reproof.spec.source import DataFile

if TYPE_CHECKING:
    import pandas as pd

Column: TypeAlias = "pa.ChunkedArray | pd.Series"

MOST_ROWS, MOST_BYTES = 50_000_000, 2_000_000_000
# Stata's value labels give .a to .z the codes from here on.
FIRST_MISSING_CODE = 2_147_483_621
# Spreadsheets count days from here, and wrongly include 29 February 1900.
SERIAL_ORIGIN, SERIALS = np.datetime64("1899-12-30", "us"), (61, 2_958_466)

# ISO 3166-1 codes, and the codes of regions among which NA is North America.
PLACE_CODES = """
AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR BS BT
BV BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG EH
ER ES ET FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK HM HN HR HT
HU ID IE IL IM IN IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS
LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN MO MP MQ MR MS MT MU MV MW MX MY MZ NC NE NF NG NI NL
NO NP NR NU NZ OM PA PE PF PG PH PK PL PM PN PR PS PT PW PY QA RE RO RS RU RW SA SB SC SD SE SG SH
SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC TD TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG UM
US UY UZ VA VC VE VG VI VN VU WF WS YE YT ZA ZM ZW EL UK XK AN EU OC APAC EMEA LATAM
"""
# Half of the US states share their code with a country.
SHARE_OF_PLACES = 0.75


def column_names(written: Iterable[object]) -> list[str]:
    return [tidy(str(name)) or f"column_{at}" for at, name in enumerate(written, 1)]


def check_size(rows: int, columns: int, text_bytes: int = 0) -> None:
    """Refuse a table that is too large, before it fills the memory."""
    if rows > MOST_ROWS:
        raise InputError(f"has more than {MOST_ROWS:,} rows, which is the limit")
    if 8 * rows * columns + text_bytes > MOST_BYTES:
        cause = f"the {columns:,} columns needed take more than {MOST_BYTES / 1e9:g} GB"
        raise InputError(f"{cause}, which is the limit; use fewer columns at a time")


def assemble(
    names: Sequence[str], columns: dict[int, Column], size: int, context: Context
) -> Dataset:
    """`columns` holds those to convert, by position. It is emptied, to free their memory."""
    if not names or not size:
        raise InputError("has no rows of data")
    for key in ("text", "serial_dates"):
        for name in set(getattr(context.source, key)).difference(names):
            raise unknown(f"column under `{key}`,", name, names)
    counts, table, faults = Counter(names), {}, {}
    for position in sorted(columns):
        name, column = names[position], columns.pop(position)
        try:
            if counts[name] > 1:
                places = " and ".join(str(at) for at, other in enumerate(names, 1) if other == name)
                raise InputError(f"columns {places} have the same name, {quoted(name)}; rename one")
            table[name] = convert(name, column, context)
        except InputError as fault:
            # Without its traceback, a fault does not keep the file's cells in memory.
            faults[name] = InputError(fault.cause, context.source.path, fault.place)
    return Dataset(size, table, [*counts], faults=faults)


def typed_dataset(
    holds_text: Sequence[tuple[object, bool]],
    attrs: Mapping[Any, Any],
    source: DataFile,
    wanted: Wanted,
    read: Callable[[list[int]], list[Column]],
) -> Dataset:
    """The wanted columns of a file whose columns have types of their own.

    `holds_text` gives each column's name, and whether its type is text. `attrs` may have `labels`
    and `value_labels` by name. `read` returns the columns at the positions that it is given.
    """
    names = column_names(written for written, _ in holds_text)
    positions = [at for at, name in enumerate(names) if wanted(name)]
    # Without a column, some libraries do not count the rows.
    columns = dict(zip(positions or [0], read(positions or [0]), strict=False))
    size = max(map(len, columns.values()), default=0)
    labels: dict[str, str] = {}
    value_labels: dict[str, dict[float, str]] = {}
    for (written, _), name in zip(holds_text, names, strict=True):
        if label := tidy(str(attrs.get("labels", {}).get(str(written)) or "")):
            labels[name] = label
        for code, text in attrs.get("value_labels", {}).get(str(written), {}).items():
            # Codes that are not numbers are those of missing values or of text.
            with suppress(ValueError):
                if float(code) < FIRST_MISSING_CODE:
                    value_labels.setdefault(name, {})[float(code)] = tidy(str(text))
    text = [name for name, (_, is_text) in zip(names, holds_text, strict=True) if is_text]
    dataset = assemble(names, columns if positions else {}, size, Context(source))
    return replace(dataset, labels=labels, value_labels=value_labels, text=text)


def number_text(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def convert(name: str, column: Column, context: Context) -> Value:
    source = context.source
    if not isinstance(column, pa.ChunkedArray) and column.dtype.name == "category":
        return _factor(column, source.missing)
    try:
        values = _typed(name, _to_arrow(column, source.timezone), context)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, TypeError, OverflowError):
        raise InputError(f"column {quoted(name)} holds neither numbers, text nor dates") from None
    if isinstance(values, Text) or values.dtype != np.float64:
        return values
    for mark in source.missing:
        # `missing: -99` covers -99.0 too, and -99.9 covers its value in single precision.
        with suppress(ValueError), np.errstate(over="ignore"):
            code = float(mark)
            single = code if code.is_integer() else float(np.float32(code))
            values = np.where((values == code) | (values == single), np.nan, values)
    if name in source.text:
        texts = [None if np.isnan(value) else number_text(value) for value in values]
        return _categories(Cells.of(name, pa.chunked_array([texts], pa.string()), context))
    if (infinite := np.isinf(values)).any():
        advice = f"correct it, or write {option('missing: [Inf, -Inf]')}"
        raise context.fault(name, int(infinite.argmax()), f"the value is infinite; {advice}")
    if name in source.serial_dates:
        if (outside := (values < SERIALS[0]) | (values >= SERIALS[1])).any():
            raise context.fault(name, int(outside.argmax()), "the value is not a date's serial")
        return np.asarray(SERIAL_ORIGIN + np.round(values * 86_400).astype("timedelta64[s]"))
    return values


def _to_arrow(column: Column, timezone: str | None) -> pa.ChunkedArray:
    """Times with a zone become those of its clock, since in UTC they may fall on another day."""
    if isinstance(column, pa.ChunkedArray):
        return column
    if column.dtype.name.startswith("period"):
        column = column.dt.start_time
    elif column.dtype.kind == "M" and column.dt.tz:
        column = column.dt.tz_convert(timezone or column.dt.tz).dt.tz_localize(None)
    array = pa.array(column, from_pandas=True)
    return array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])


def _typed(name: str, column: pa.ChunkedArray, context: Context) -> Value:
    kind, source = column.type, context.source
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return np.asarray(column.to_numpy(), DATE_TYPE)
    is_exact_integer = pa.types.is_integer(kind) and not is_too_large(column)
    if pa.types.is_floating(kind) or pa.types.is_boolean(kind) or is_exact_integer:
        column = column.cast(pa.uint8()) if pa.types.is_boolean(kind) else column
        whole = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        return to_numpy(whole, np.float64("nan"))
    column = column.cast(pa.string())
    if name not in source.text and (numbers := plain_numbers(column, context)) is not None:
        return numbers
    cells = Cells.of(name, column, context)
    cells = cells.without(cells.among(("", *source.missing)))
    if name in source.text:
        return _categories(cells)
    present = without_flags(cells)
    present = present.without(present.among([*MISSING_AMONG_NUMBERS, *source.missing]))
    for read in (as_numbers, as_dates):
        if (values := read(present)) is not None:
            return values
    cells = cells.without(cells.among(MISSING_ANYWHERE))
    _refuse_mixed_case(cells)
    return _categories(cells if _keeps_na(cells) else cells.without(cells.among(["NA"])))


def _factor(column: pd.Series, missing: Sequence[str]) -> Text:
    """A column that its file declares to be categories keeps their order."""
    names = [
        number_text(level) if isinstance(level, float) else tidy(str(level))
        for level in column.cat.categories
    ]
    levels = [name for name in dict.fromkeys(names) if name not in missing]
    positions = {level: at for at, level in enumerate(levels)}
    codes = np.array([*(positions.get(name, -1) for name in names), -1], np.int32)
    return Text(codes[column.cat.codes], tuple(levels))


def _categories(cells: Cells) -> Text:
    """With sorted levels, so that the order of the rows does not choose a reference level."""
    untidy = ~cells.matching("[!-~]+(?: [!-~]+)*")
    tidied = pa.array(map(tidy, cells.values.filter(untidy).to_pylist()), pa.string())
    names = pc.replace_with_mask(cells.values, untidy, tidied)
    levels = names.unique().sort()
    codes = pc.index_in(names, levels).to_numpy()
    return Text(cells.spread(codes, -1), tuple(levels.to_pylist()))


def _keeps_na(cells: Cells) -> bool:
    """Whether NA is Namibia or North America here, rather than missing."""
    na = cells.among(["NA"])
    if not na.any() or cells.among(PLACE_CODES.split())[~na].mean() > SHARE_OF_PLACES:
        return True
    if cells.matching("[A-Z0-9]{2}").all():
        advice = f"write {option('missing: [NA]')} or {cells.keep_as_text}"
        raise cells.fault(na, f"may be one of the codes or a missing value; {advice}")
    return False


def _refuse_mixed_case(cells: Cells) -> None:
    """Female and female would become two categories. Codes such as aB3 and Ab3 are two."""
    spellings: dict[str, str] = {}
    for word in cells.values.filter(cells.matching(r"[^0-9]{2,}")).to_pylist():
        if (first := spellings.setdefault(word.lower(), word)) != word:
            advice = f"spell them alike or, if they are two categories, write {cells.keep_as_text}"
            cause = f"differs from {quoted(first)} only in its capitals; {advice}"
            raise cells.fault(cells.among([word]), cause)
