"""Columns from Arrow, and columns for pandas."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from reproof.expressions.values import Array, Text, Value

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


def to_numpy(array: pa.Array, missing: np.generic) -> Array:
    """Numbers or times, in the type of `missing`, which takes the place of each null.

    It goes through DLPack, since pyarrow's own `to_numpy` imports pandas.
    """
    if missing.dtype.kind == "M":
        array = array.view("int64")
    if not array.null_count:
        return np.from_dlpack(array).astype(missing.dtype, copy=False)
    values = np.full(len(array), missing)
    is_present = np.from_dlpack(array.is_valid().cast("uint8")).view(bool)
    values[is_present] = np.from_dlpack(array.drop_null())
    return values


def to_series(values: Value) -> pd.Series:
    import pandas as pd

    if isinstance(values, Text):
        return pd.Series(pd.Categorical.from_codes(values.codes, pd.Index(values.levels, "str")))
    return pd.Series(values)
