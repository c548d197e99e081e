"""A frame on disk: a CSV that anyone can open, and beside it a JSON file of what CSV cannot say."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from reproof.data.conversion import to_numpy, to_series
from reproof.data.frame import Frame
from reproof.data.on_demand import ColumnReader
from reproof.errors import InputError
from reproof.expressions.values import Text, Value, is_date

if TYPE_CHECKING:
    import pandas as pd

# A spreadsheet would run a cell that starts so; a leading apostrophe keeps it text. Unlike the
# results' cells, a category such as +44 is never a number, and must come back exactly as it was.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def write_frame(frame: Frame, path: Path) -> None:
    """Write the frame. Of a large file, only the columns that cleaning uses are written."""
    stored = frame.reader.to_store(frame) if frame.reader else frame.file_columns
    frame, left_out = frame.with_columns(stored), {*frame.file_columns} - {*stored}
    names = [n for n in dict.fromkeys([*stored, *frame.columns]) if n not in left_out]
    columns = {name: frame.columns[name] for name in names if name in frame.columns}
    faults = {name: frame.faults[name] for name in sorted(frame.faults.keys() - left_out)}
    arrays = {_as_text(name): _to_arrow(values) for name, values in columns.items()}
    csv.write_csv(pa.table(arrays), path)
    description = {
        "rows": frame.size,
        "columns": {name: _describe(values) for name, values in columns.items()},
        "definitions": frame.definitions,
        "labels": frame.labels,
        "level_labels": frame.level_labels,
        "faults": {name: str(fault) for name, fault in faults.items()},
        "time": frame.time,
        "time_step": frame.time_step,
        "entity": frame.entity,
        "file_columns": frame.file_columns,
        "joined_by": frame.joined_by,
        "likely_text": frame.likely_text,
        "skipped": frame.skipped,
    }
    text = json.dumps(description, indent=1, ensure_ascii=False)
    path.with_suffix(".json").write_text(text + "\n", encoding="utf-8")


def read_frame(path: Path, reader: ColumnReader | None = None) -> Frame:
    """`reader` supplies the columns that were not stored."""
    description = json.loads(path.with_suffix(".json").read_bytes())
    kinds: dict[str, Any] = description["columns"]
    table = kinds and csv.read_csv(
        path,
        csv.ReadOptions(column_names=list(kinds), skip_rows_after_names=1),
        csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        csv.ConvertOptions(
            column_types={name: _arrow_type(kind) for name, kind in kinds.items()},
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )
    return Frame(
        size=description["rows"],
        columns={name: _from_arrow(table[name], kind) for name, kind in kinds.items()},
        definitions=description["definitions"],
        faults={name: InputError(cause) for name, cause in description["faults"].items()},
        labels=description["labels"],
        level_labels={
            name: {float(code): label for code, label in labels.items()}
            for name, labels in description["level_labels"].items()
        },
        time=description["time"],
        time_step=description["time_step"],
        entity=description["entity"],
        file_columns=description["file_columns"],
        joined_by=description["joined_by"],
        likely_text=description["likely_text"],
        skipped=description["skipped"],
        reader=reader,
    )


def to_pandas(frame: Frame, names: list[str] | None = None) -> pd.DataFrame:
    """These columns, by default all, leaving out any that cannot be read."""
    import pandas as pd

    frame = frame.with_columns(names := names or frame.names)
    usable = (name for name in names if name not in frame.faults)
    return pd.DataFrame({name: to_series(frame.named(name)) for name in usable})


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell


def _describe(values: Value) -> str | list[str]:
    """A column's type: for text, its levels in order."""
    if isinstance(values, Text):
        return list(values.levels)
    return "date" if is_date(values) else "number"


def _arrow_type(kind: str | list[str]) -> pa.DataType:
    if isinstance(kind, list):
        return pa.dictionary(pa.int32(), pa.string())
    return pa.timestamp("s") if kind == "date" else pa.float64()


def _to_arrow(values: Value) -> pa.Array:
    if isinstance(values, Text):
        levels = pa.array(map(_as_text, values.levels), pa.string())
        return levels.take(pa.array(np.array(values.codes), mask=values.codes < 0))
    return pa.array(np.ascontiguousarray(values), from_pandas=True)


def _from_arrow(column: pa.ChunkedArray, kind: str | list[str]) -> Value:
    whole = column.combine_chunks()
    if not isinstance(kind, list):
        return to_numpy(whole, np.datetime64("NaT", "s") if kind == "date" else np.float64("nan"))
    stored = Text(to_numpy(whole.indices, np.int32(-1)), tuple(whole.dictionary.to_pylist()))
    return Text(stored.recoded(tuple(map(_as_text, kind))).codes, tuple(kind))
