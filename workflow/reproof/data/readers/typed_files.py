"""Data that are read through pandas: DataFrames, and the files of Stata, SPSS, SAS and R."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import timedelta, timezone
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from reproof.data.dataset import Dataset, Wanted, every_column
from reproof.data.readers.cells import option
from reproof.data.readers.columns import check_size, typed_dataset
from reproof.errors import InputError, listed, quoted, unknown
from reproof.expressions.values import Array, is_date
from reproof.spec.source import DataFile

CELLS_AT_ONCE = 4_000_000
MONTHS_PER_PERIOD = {"m": 1, "q": 3, "h": 6}
# R shows a time without a zone in that of whichever computer it runs on.
NO_ZONE = timezone(timedelta(0), "unknown")


def from_frame(frame: pd.DataFrame, source: DataFile, wanted: Wanted = every_column) -> Dataset:
    """An index with names, or with dates, becomes columns. Labels come from `frame.attrs`."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError("`data` must be a pandas DataFrame; to use a file, name it in the study")
    frame = index_as_columns(frame)
    return _dataset(frame.dtypes, frame.attrs, source, wanted, lambda at: frame.iloc[:, at])


def _dataset(
    types: pd.Series,
    attrs: Mapping[Any, Any],
    source: DataFile,
    wanted: Wanted,
    read: Callable[[list[int]], pd.DataFrame],
) -> Dataset:
    """As `typed_dataset`, from every column's dtype and a reader of DataFrames."""
    holds_text = [(name, dtype.kind == "O") for name, dtype in types.items()]
    return typed_dataset(
        holds_text, attrs, source, wanted, lambda at: [column for _, column in read(at).items()]
    )


def index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    if any(frame.index.names) or isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex):
        return frame.reset_index(drop=set(frame.index.names) <= set(frame.columns))
    return frame


def read_stata(path: Path, source: DataFile, wanted: Wanted) -> Dataset:
    """pandas reads the values, ten times as fast; only pyreadstat tells the columns' formats."""
    import pyreadstat

    _, about = pyreadstat.read_dta(path, metadataonly=True, encoding="latin1", output_format="dict")
    with path.open("rb") as file:
        is_unicode = bool(re.search(rb"<release>(11[89]|12)", file.read(40)))
    if is_unicode and source.encoding:
        raise InputError("`encoding` does not apply to files of Stata 14 or later; remove it")

    def decoded(text: str) -> str:
        """pandas reads older files as Latin-1, which keeps their bytes."""
        return text if is_unicode else text.encode("latin1").decode(source.encoding or "cp1252")

    def opened(**options: Any) -> Any:
        plain = {"convert_dates": False, "convert_categoricals": False}
        return pd.read_stata(path, iterator=True, **plain, **options)

    with opened() as reader:
        labels, label_sets = reader.variable_labels(), reader.value_labels()
    written = list(labels)

    def read(positions: list[int]) -> pd.DataFrame:
        check_size(about.number_rows or 0, len(positions))
        rows = CELLS_AT_ONCE // len(written) + 1
        with opened(columns=[written[at] for at in positions], chunksize=rows) as reader:
            frame = pd.concat([*(chunk.copy() for chunk in reader)] or [pd.DataFrame()])
        for name, at in zip(frame, positions, strict=False):
            if frame[name].dtype.kind == "O":
                frame[name] = frame[name].map({t: decoded(t) for t in frame[name].unique()})
            elif unit := re.match(r"%-?(?:t([cdwmqh])|d)", formats[at] or ""):
                frame[name] = _stata_dates(frame[name].to_numpy(float), unit[1] or "d")
        return frame

    formats = [about.original_variable_types[name] for name in about.column_names]
    names, types = [*map(decoded, written)], _types(about)
    codes = (label_sets.get(about.variable_to_label.get(name), {}) for name in about.column_names)
    attrs = {
        "labels": dict(zip(names, map(decoded, labels.values()), strict=True)),
        "value_labels": {
            name: {code: decoded(text) for code, text in each.items()}
            for name, each in zip(names, codes, strict=True)
        },
    }
    return _dataset(types.set_axis(names), attrs, source, wanted, read)


def _stata_dates(periods: Array, unit: str) -> Array:
    """Stata counts periods from 1960, and gives every year 52 weeks."""
    start = np.datetime64("1960-01")
    if unit in "cd":
        dates = start + periods.astype("timedelta64[ms]" if unit == "c" else "timedelta64[D]")
    elif unit == "w":
        dates = start + (periods // 52 * 12).astype("m8[M]") + (periods % 52 * 7).astype("m8[D]")
    else:
        dates = start + (periods * MONTHS_PER_PERIOD[unit]).astype("timedelta64[M]")
    return np.asarray(dates, "datetime64[ms]")


def _types(about: Any) -> pd.Series:
    kinds = about.readstat_variable_types
    return pd.Series({n: np.dtype(object if kinds[n] == "string" else float) for n in kinds})


def read_spss_or_sas(path: Path, source: DataFile, wanted: Wanted) -> Dataset:
    """The codes that a file declares to be missing are missing."""
    import pyreadstat

    readers = {".sas7bdat": pyreadstat.read_sas7bdat, ".xpt": pyreadstat.read_xport}
    reader: Any = readers.get(path.suffix.lower(), pyreadstat.read_sav)
    _, about = reader(path, metadataonly=True, encoding=source.encoding)

    def read(positions: list[int]) -> pd.DataFrame:
        check_size(about.number_rows or 0, 4 * len(positions))  # Each is a Python object at first.
        chosen = [about.column_names[at] for at in positions]
        return reader(path, usecols=chosen, encoding=source.encoding)[0]

    attrs = {"labels": about.column_names_to_labels, "value_labels": about.variable_value_labels}
    return _dataset(_types(about), attrs, source, wanted, read)


def read_r(path: Path, source: DataFile, wanted: Wanted) -> Dataset:
    import rdata

    classes = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "data.frame": _r_data_frame,
        "factor": _r_factor,
        "ordered": _r_factor,
        "Date": lambda days, _: pd.to_datetime(_r_floats(days), unit="D"),
        "POSIXct": _r_times,
        "integer64": _r_integer64,
        "haven_labelled_spss": _r_declared_missing,
        # rdata would give a column that is a time series an index of its own, and misalign it.
        "ts": lambda values, _: values,
    }
    encoding = source.encoding or "utf-8"
    convert = rdata.conversion.SimpleConverter(classes, default_encoding=encoding).convert

    def members(pairs: Any) -> dict[str, Any]:
        """The items of an R pairlist, such as an object's attributes, not yet converted."""
        found = {}
        while pairs and pairs.tag:
            found[str(convert(pairs.tag))], pairs = pairs.value
        return found

    def attribute(item: Any, name: str) -> Any:
        found = members(item.attributes).get(name)
        return [] if found is None else convert(found)

    # Only data frames are converted, since a workspace's functions and fits may not be.
    saved = rdata.parser.parse_file(path).object
    objects = {source.stem: saved}
    if saved.info.type == rdata.parser.RObjectType.LIST:
        objects = members(saved)
    elif saved.info.type == rdata.parser.RObjectType.VEC and not len(attribute(saved, "class")):
        objects = dict(zip(map(str, attribute(saved, "names")), saved.value, strict=False))
    frames = {n: item for n, item in objects.items() if "data.frame" in attribute(item, "class")}
    chosen = frames[_chosen_frame(frames, source.table)]
    frame = convert(chosen)
    frame.attrs = {"labels": {}, "value_labels": {}}
    for name, column in zip(attribute(chosen, "names"), chosen.value, strict=True):
        frame.attrs["labels"][name] = " ".join(map(str, attribute(column, "label")))
        if codes := members(column.attributes).get("labels"):
            pairs = zip(codes.value, attribute(codes, "names"), strict=False)
            frame.attrs["value_labels"][name] = {str(code): text for code, text in pairs}
    dataset = from_frame(frame, source, wanted)
    for name, values in list(dataset.columns.items()):
        is_zoneless = is_date(values) and getattr(frame.dtypes.get(name), "tz", None) is NO_ZONE
        if is_zoneless and not source.timezone and pd.Series(values).dt.hour.any():
            advice = f"write the zone it was made in, as in {option('timezone: Europe/Berlin')}"
            cause = f"column {quoted(name)} has no time zone, so its days are unclear; {advice}"
            dataset.faults[name] = InputError(cause, source.path)
            del dataset.columns[name]
    return dataset


def _chosen_frame(names: Iterable[str], chosen: str | None) -> str:
    if not (names := list(names)):
        raise InputError("holds no data frame; in R, save as.data.frame() of the object")
    if chosen is None and len(names) > 1:
        advice = f"choose one with {option('table: NAME')}"
        raise InputError(f"has the data frames {listed(names)}; {advice}")
    if chosen is not None and chosen not in names:
        raise unknown("data frame", chosen, names)
    return chosen or names[0]


def _r_floats(values: Any) -> Array:
    return np.ma.filled(np.asanyarray(values).astype(float), np.nan)


def _r_times(seconds: Any, attributes: Mapping[str, Any]) -> pd.DatetimeIndex:
    times = pd.to_datetime(_r_floats(seconds), unit="s", utc=True)
    with suppress(KeyError, ValueError, IndexError):
        return times.tz_convert(ZoneInfo(str(attributes["tzone"][0])))
    return times.tz_convert(NO_ZONE)


def _r_declared_missing(values: Any, attributes: Mapping[str, Any]) -> Array:
    """haven keeps the codes that SPSS declares missing, and R's is.na() honours them."""
    codes = np.asarray(attributes.get("na_values", []))
    if np.asarray(values).dtype.kind in "UO":
        return np.where(np.isin(values, codes), np.array(None), values)
    numbers, (low, high) = _r_floats(values), _r_floats(attributes.get("na_range", [np.nan] * 2))
    is_missing = np.isin(numbers, codes) | ((low <= numbers) & (numbers <= high))
    return np.where(is_missing, np.nan, numbers)


def _r_integer64(values: Array, _: object) -> pd.arrays.IntegerArray:
    """bit64, and so data.table, keeps long integers in the bits of doubles."""
    integers = np.asarray(values, np.float64).view(np.int64)
    return pd.arrays.IntegerArray(integers, integers == np.iinfo(np.int64).min)


def _r_factor(codes: Array, attributes: Mapping[str, Any]) -> pd.Categorical:
    """addNA() makes a level of the missing values, which R then fits like any other."""
    levels = ["NA" if level is None else level for level in attributes["levels"]]
    return pd.Categorical.from_codes(np.ma.filled(codes, 0) - 1, levels)


def _r_data_frame(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> pd.DataFrame:
    """A column may be a matrix, as scale() returns one. R names a wider one's x.1, x.2, …"""
    from rdata.conversion import dataframe_constructor

    if len(columns) < len(attributes["names"]):
        raise InputError("has two columns with the same name; in R, rename one")
    flat: dict[str, Any] = {}
    for name, values in columns.items():
        parts = [values] if getattr(values, "ndim", 1) == 1 else np.asanyarray(values).T
        flat |= {f"{name}.{at}" if len(parts) > 1 else name: p for at, p in enumerate(parts, 1)}
    frame = dataframe_constructor(flat, attributes)
    return frame if pd.api.types.is_numeric_dtype(frame.index) else frame.rename_axis("rownames")
