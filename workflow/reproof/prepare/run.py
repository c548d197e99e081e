"""Running a preparing script: its inputs as DataFrames, and its result as a Parquet file."""

import io
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from reproof.data.dataset import Dataset
from reproof.data.readers.read import read_data
from reproof.data.readers.typed_files import from_frame
from reproof.errors import InputError, quoted
from reproof.prepare.declaration import Preparation
from reproof.prepare.patterns import is_pattern
from reproof.scripting.faults import script_faults
from reproof.spec.source import DataFile, load_provenance

log = logging.getLogger("reproof")
LARGEST_EXACT_INTEGER = 2**53


def prepare(
    preparation: Preparation,
    files: Mapping[str, list[str]],
    root: Path,
    in_memory: Mapping[Path, pd.DataFrame],
) -> bytes:
    """The content of the Parquet file.

    `files` has each input's paths, and `in_memory` the DataFrames that take the place of any.
    """
    arguments: dict[str, Any] = {}
    read: list[pd.DataFrame] = []
    for name, declared in preparation.inputs.items():
        sources = (declared.model_copy(update={"path": Path(file)}) for file in files[name])
        frames = {source.stem: _read(source, root, in_memory) for source in sources}
        # Shallow copies, so that a script which edits its arguments leaves these as they were read.
        read += [frame.copy(deep=False) for frame in frames.values()]
        is_several = is_pattern(str(declared.path), root)
        arguments[name] = frames if is_several else frames[declared.stem]
    function = preparation.source.run().prepare
    with script_faults(function):
        table = _as_plain_table(function(**arguments))
        table.attrs = _labels(table, read)
        content = _as_parquet(table)
    log.info("out: %s", _size(table))
    return content


def from_parquet(content: bytes) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(content))


def _read(source: DataFile, root: Path, in_memory: Mapping[Path, pd.DataFrame]) -> pd.DataFrame:
    def read(source: DataFile) -> Dataset:
        if source.path in in_memory:
            return from_frame(in_memory[source.path], source)
        return read_data(source, root)

    dataset = read(source)
    if dataset.faults:
        # Cleaning such columns is a script's job. Leaving them out would lose data in a reshape.
        for name, fault in dataset.faults.items():
            log.info("%s is passed to the script as text: %s", quoted(name), fault)
        dataset = read(source.model_copy(update={"text": (*source.text, *dataset.faults)}))
    for fault in dataset.faults.values():
        raise fault
    table = pd.DataFrame({name: _usual_type(column) for name, column in dataset.table.items()})
    described = load_provenance(root / source.path)
    labels = {n: c.label for n, c in described.columns.items() if c.label} if described else {}
    table.attrs = {"labels": dataset.labels | labels, "value_labels": dataset.value_labels}
    log.info("in: %s, %s", source.path, _size(table))
    return table


def _usual_type(column: pd.Series) -> pd.Series:
    """The type that pandas' own readers would give: text as `str`, whole numbers as integers."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        # Levels in any other order are a factor's, which the file declared.
        return column.astype("str") if column.cat.categories.is_monotonic_increasing else column
    if column.dtype.kind != "f":
        return column
    is_whole = (column % 1 == 0) & (column.abs() < LARGEST_EXACT_INTEGER)
    return column.astype(np.int64) if is_whole.all() else column


def _as_plain_table(result: object) -> pd.DataFrame:
    """Check what prepare() returned, and turn a named index, as from groupby, into columns."""
    if not isinstance(result, pd.DataFrame):
        raise InputError(f"prepare() must return a pandas DataFrame, not {type(result).__name__}")
    if result.columns.nlevels > 1:
        raise InputError("the result has several levels of column names; give each column one name")
    if not len(result):
        raise InputError("the result has no rows")
    named = [name for name in result.index.names if name is not None and name not in result]
    table = (result.reset_index(named) if named else result).reset_index(drop=True)
    table.columns = pd.Index(map(str, table.columns))
    for name in table.columns[table.columns.duplicated()]:
        raise InputError(f"the result has two columns named {quoted(name)}")
    return table


def _labels(table: pd.DataFrame, inputs: list[pd.DataFrame]) -> dict[str, Any]:
    """A column keeps the labels of the input's column of that name, unless the script gave others.

    Value labels are dropped from a column that has gained new codes, since it was recoded.
    """
    labels: dict[str, str] = {}
    value_labels: dict[str, dict[float, str]] = {}
    for frame in (*reversed(inputs), table):
        labels |= frame.attrs.get("labels", {})
        value_labels |= frame.attrs.get("value_labels", {})

    def is_recoded(name: str) -> bool:
        earlier = [frame for frame in inputs if name in frame]
        if not any(
            frame.attrs["value_labels"].get(name) == value_labels[name] for frame in earlier
        ):
            return False
        codes = pd.concat([frame[name] for frame in earlier]).unique()
        return not table[name].dropna().isin(codes).all()

    return {
        "labels": {name: labels[name] for name in table.columns if name in labels},
        "value_labels": {
            name: {float(code): text for code, text in value_labels[name].items()}
            for name in table.columns
            if name in value_labels and not is_recoded(name)
        },
    }


def _as_parquet(table: pd.DataFrame) -> bytes:
    for name, column in table.select_dtypes("object", exclude="str").items():
        try:
            pa.array(column, from_pandas=True)
        except pa.ArrowException:
            advice = "convert it with pd.to_numeric() or .astype(str)"
            raise InputError(
                f"the column {quoted(name)} mixes types, such as numbers and text; {advice}"
            ) from None
    return bytes(table.to_parquet(index=False))


def _size(table: pd.DataFrame) -> str:
    counts = zip(table.shape, ("row", "column"), strict=True)
    return " and ".join(f"{count:,} {noun}{'s' * (count != 1)}" for count, noun in counts)
