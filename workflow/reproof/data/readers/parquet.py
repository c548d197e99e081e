"""Parquet files. Columns of numbers are read by Arrow alone, which saves importing pandas."""

import json
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from reproof.data.dataset import Dataset, Wanted
from reproof.data.readers.columns import Column, check_size, typed_dataset
from reproof.spec.source import DataFile


def read_parquet(path: Path, source: DataFile, wanted: Wanted) -> Dataset:
    """An index that pandas saved becomes the first columns, if it has names or holds dates."""
    with pq.ParquetFile(path, pre_buffer=False) as file:
        schema = file.schema_arrow
        levels = (schema.pandas_metadata or {}).get("index_columns", [])
        fields = [field for field in schema if field.name not in levels]
        has_index = not all(_is_row_number(level, schema) for level in levels)
        index = _index(path, {field.name for field in fields}) if has_index else []

        def read(positions: list[int]) -> list[Column]:
            check_size(file.metadata.num_rows, len(positions))
            chosen = [fields[at - len(index)] for at in positions if at >= len(index)]
            columns = _columns(file, path, chosen)
            return [index[at] for at in positions if at < len(index)] + columns

        holds_text = [(level.name, level.dtype.kind == "O") for level in index]
        holds_text += [(field.name, not pa.types.is_primitive(field.type)) for field in fields]
        attrs = json.loads((schema.metadata or {}).get(b"PANDAS_ATTRS", "{}"))
        return typed_dataset(holds_text, attrs, source, wanted, read)


def _is_row_number(level: str | dict[str, Any], schema: pa.Schema) -> bool:
    """Whether a level of pandas' index is unnamed whole numbers. A dict describes a range."""
    if isinstance(level, dict):
        return level["name"] is None
    field = schema.field(level)
    is_unnamed = level.startswith("__index_level_")
    return is_unnamed and _is_plain(field) and pa.types.is_integer(field.type)


def _index(path: Path, other_columns: set[str]) -> list[Any]:
    import pandas as pd

    from reproof.data.readers.typed_files import index_as_columns

    frame = pd.read_parquet(path, columns=[])
    is_repeated = set(frame.index.names) <= other_columns
    return [] if is_repeated else [level for _, level in index_as_columns(frame).items()]


def _columns(file: pq.ParquetFile, path: Path, fields: list[pa.Field]) -> list[Column]:
    """pandas reads the columns that are not plain, restoring categories, periods and time zones."""
    plain = file.read([field.name for field in fields if _is_plain(field)])
    columns = dict(zip(plain.column_names, plain.columns, strict=True))
    if others := [field.name for field in fields if not _is_plain(field)]:
        import pandas as pd

        frame = pd.read_parquet(path, columns=others)
        columns |= {name: frame.iloc[:, at] for at, name in enumerate(others)}
    return [columns[field.name] for field in fields]


def _is_plain(field: pa.Field) -> bool:
    """Whether it holds numbers or text. Until pandas is imported, its periods look like numbers."""
    kind, types = field.type, pa.types
    is_number = types.is_integer(kind) or types.is_floating(kind) or types.is_boolean(kind)
    is_extension = b"ARROW:extension:name" in (field.metadata or {})
    return (is_number or kind in (pa.string(), pa.large_string())) and not is_extension
