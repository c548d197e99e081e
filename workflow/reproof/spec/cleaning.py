"""The sections of a study file that say how its data are read and cleaned."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from pydantic import Field, PrivateAttr

from reproof.spec.document import Document, OneOrMany, Section
from reproof.spec.names import Name, is_pattern
from reproof.spec.source import DataFile


class Join(Section):
    """Columns from a second file, matched to the study's rows."""

    data: DataFile
    """The file to merge in."""
    on: OneOrMany[str] = Field(min_length=1)
    """The columns to match on. Write `year = Year` if the second file has another name for one."""
    rename: dict[str, str] = {}
    """New names for the second file's columns, as `old: new`. `on` uses the new names."""
    multiply: bool = False
    """Allow a row to match several rows of the second file, and repeat it for each match."""


class DataSections(Section):
    """The part of a `Study` that cleaning needs, with the file that it was read from."""

    data: DataFile | None = None
    """The study's data file."""
    join: OneOrMany[Join] = Field(default=[])
    """Other files to merge in, before `variables` are computed. Unmatched rows are kept."""
    time: str | None = None
    """The time variable, for `lag`, `lead`, `diff`, `vcov: hac` and panel estimators."""
    time_step: float = Field(1, gt=0)
    """The gap between periods, like Stata's `delta()`: 5 for five-yearly data. For dates it counts
    the data's own unit, such as quarters."""
    entity: str | None = None
    """The panel identifier, such as the firm or country. It needs `time`."""
    variables: dict[str, str] = Field(default_factory=dict)
    """New columns, as `name: expression`. They are computed in order, and may replace existing
    columns."""
    samples: dict[Name, str] = Field(default_factory=dict)
    """Subsets of the rows, as `name: condition`. A row whose condition is missing is left out. The
    sample `all` always exists."""
    lists: dict[str, OneOrMany[str]] = Field(default_factory=dict)
    """Named lists of columns, terms or patterns such as `reg_*`. Refer to one as `{name}`."""

    _document: Document = PrivateAttr(default_factory=lambda: Document("study"))
    _in_memory: dict[DataFile, Any] = PrivateAttr(default_factory=dict)

    @property
    def in_memory(self) -> dict[DataFile, Any]:
        """DataFrames that take the place of data files: the caller's, or freshly prepared ones."""
        return self._in_memory

    @property
    def file(self) -> Path:
        return Path(self._document.file)

    @property
    def name(self) -> str:
        return self.file.stem

    def at(self, *address: str | int) -> AbstractContextManager[None]:
        """Locate any `InputError` raised inside at this path of keys in the study file."""
        return self._document.at(*address)

    @property
    def patterns(self) -> list[str]:
        """The patterns in `lists`. The study may use any column that matches one, by `fnmatch`."""
        return [item for items in self.lists.values() for item in items if is_pattern(item)]

    @property
    def sources(self) -> list[DataFile]:
        """The files that become cleaned data. `Study` adds those that other sections name."""
        return [self.data] if self.data else []

    @property
    def data_files(self) -> list[DataFile]:
        return list(dict.fromkeys([*self.sources, *(join.data for join in self.join)]))
