"""A data file's content, in the three types of column that the engine knows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from reproof.data.conversion import to_series
from reproof.errors import InputError
from reproof.expressions.values import Value

if TYPE_CHECKING:
    import pandas as pd

Wanted = Callable[[str], bool]
"""Says of a column's name whether to read the column."""


def every_column(name: str) -> bool:
    return True


@dataclass(frozen=True)
class Dataset:
    """The columns that were read from a file, and what the file says about all its columns."""

    size: int
    columns: dict[str, Value]
    """Numbers (booleans too) as float64, dates as datetime64, and text."""
    names: list[str]
    """Every column of the file, in order, whether or not it was read."""
    labels: dict[str, str] = field(default_factory=dict)
    """The labels that the file itself gives its columns, as Stata's do."""
    value_labels: dict[str, dict[float, str]] = field(default_factory=dict)
    """What the codes of a numeric column stand for."""
    faults: dict[str, InputError] = field(default_factory=dict)
    """Columns that cannot be read safely. They are not in `columns`, and using one raises this."""
    text: list[str] = field(default_factory=list)
    """The columns that seem to hold text, judged without reading them."""
    skipped: list[str] = field(default_factory=list)
    """Which lines of the file were left out, and why: a sentence for each reason."""

    @cached_property
    def table(self) -> "pd.DataFrame":
        """The columns as a DataFrame, with text as `category`."""
        import pandas as pd

        series = {name: to_series(values) for name, values in self.columns.items()}
        return pd.DataFrame(series, pd.RangeIndex(self.size), copy=False)
