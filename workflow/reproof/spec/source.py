"""Where data come from: the file that a study names, and the YAML that describes that file."""

import codecs
import math
import re
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, field_validator

from reproof.errors import InputError, quoted
from reproof.spec.document import Document, OneOrMany, Section, Shorthand, as_list
from reproof.spec.messages import expecting

# Git ignores this folder, so its files are described in the raw folder beside it.
EXTERNAL, RAW = "external", "raw"
COMPRESSED = (".gz", ".zip")
ROW_RANGE = re.compile(r"(\d{1,9})(?: ?([-–]) ?(\d{1,9})?)?")

DecimalMark = Literal["point", "comma"]
DateOrder = Literal["dmy", "mdy"]
Checksum = Annotated[
    str, Field(pattern="^[0-9a-fA-F]{64}$"), expecting("a checksum of 64 hexadecimal digits")
]
Url = Annotated[
    str, Field(pattern="^https?://"), expecting("an address that starts with https:// or http://")
]

# Like `OneOrMany`, but hashable.
Words = Annotated[tuple[str, ...], BeforeValidator(as_list, json_schema_input_type=Any)]


class DataFile(Shorthand):
    """A data file. The path alone is usually enough; the other keys resolve ambiguities."""

    main_key = "path"

    path: Path
    """The path from the project's root to a text, Excel, Stata, SPSS, SAS, R or Parquet file."""
    sheet: str | None = None
    """The sheet to read, if a workbook has several."""
    table: str | None = None
    """The data frame to read, if an R file has several."""
    header: int | None = Field(None, ge=1)
    """The number of the line or spreadsheet row that has the column names."""
    rows: Words = ()
    """The lines or spreadsheet rows that hold the observations, counted from the top of the file,
    such as `5-76` or `[2-9, 12-]`."""
    totals: Literal["keep", "drop"] | None = None
    """Whether to keep rows labelled as totals or averages."""
    decimal: DecimalMark | None = None
    """The decimal mark, for files in which a number such as 1,234 is ambiguous."""
    missing: Words = ()
    """More values that mean missing in every column, such as -99."""
    text: Words = ()
    """Columns to read as text even though they look like numbers, such as postal codes."""
    flags: Words = ()
    """Footnote marks to ignore after numbers, such as the b in `125 b`."""
    serial_dates: Words = ()
    """Columns of spreadsheet day numbers to read as dates, where 45292 is 1 January 2024."""
    timezone: str | None = None
    """The time zone of an R or Parquet file's times, such as Europe/Berlin. Needed
    if R saved none."""
    dates: DateOrder | None = None
    """Whether the day or the month comes first in dates such as 01/02/2024."""
    encoding: str | None = None
    """The encoding of a file that is not in UTF-8, such as windows-1252 or utf-16."""

    @property
    def stem(self) -> str:
        return data_stem(self.path)

    @property
    def row_ranges(self) -> list[tuple[int, float]]:
        """The first and last line of each range of `rows`."""
        found = (match.groups() for match in map(ROW_RANGE.fullmatch, self.rows) if match)
        return [(int(a), float(b or math.inf) if dash else int(a)) for a, dash, b in found]

    @field_validator("rows")
    @classmethod
    def _are_ranges(cls, ranges: tuple[str, ...]) -> tuple[str, ...]:
        for text in ranges:
            found = ROW_RANGE.fullmatch(text)
            if not found or int(found[3] or found[1]) < int(found[1]):
                raise ValueError(f"{quoted(text)} is not a range of lines, such as 5-76 or 5-")
        return ranges

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError(
                f"unknown time zone {quoted(name)}; write one like Europe/Berlin"
            ) from None

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            "".encode(name)
        except LookupError:
            raise ValueError(f"unknown encoding {quoted(name)}; try windows-1252") from None
        return codecs.lookup(name).name


class ColumnEntry(Section):
    """A column's entry in a codebook."""

    label: str | None = None
    """The column's name in tables and figures, with its unit in parentheses."""
    description: str | None = None
    """A longer explanation, for the codebook."""
    rounding: float | None = Field(None, gt=0)
    """The unit that the values were rounded to, such as 0.1. Give it only if the source computed
    its results from more precise data, because it widens what counts as a match."""


class Provenance(Section):
    """The YAML beside a data file: who made the data, on what terms, and what the columns mean."""

    file: str | None = None
    """The name of the data file. Needed only if two files differ just in their extension."""
    title: str | None = None
    """The name of the data set."""
    authors: OneOrMany[str] = Field(default_factory=list)
    """Who collected or published the data."""
    source: str | None = None
    """The publication or survey that the data come from."""
    package: str | None = None
    """The software package that the file was extracted from."""
    version: str | None = None
    """The version of that package."""
    licence: str | None = None
    """The terms under which the data may be used."""
    redistributable: bool = False
    """Whether the file may be shared. If not, it is left out of replication packages."""
    sha256: Checksum | None = None
    """The file's SHA-256 checksum, which is verified whenever the file is read."""
    url: Url | None = None
    """The address to download the file from, if it belongs in `data/external/`."""
    notes: OneOrMany[str] = Field(default_factory=list)
    """Anything else that users of the data should know."""
    columns: dict[str, ColumnEntry] = Field(default_factory=dict)
    """The codebook, with an entry under each column's name."""


def data_stem(data_path: Path) -> str:
    """A file's name without its endings: `pay` for both pay.csv and pay.csv.gz."""
    is_compressed = data_path.suffix.lower() in COMPRESSED
    return Path(data_path.stem).stem if is_compressed else data_path.stem


def is_external(data_path: Path) -> bool:
    return data_path.parent.name == EXTERNAL


def provenance_path(data_path: Path) -> Path:
    folder = data_path.parent.with_name(RAW) if is_external(data_path) else data_path.parent
    return folder / f"{data_stem(data_path)}.yaml"


def load_provenance(data_path: Path) -> Provenance | None:
    """What the file's YAML says, or None where it has none or that describes another file."""
    path = provenance_path(data_path)
    if not path.is_file():
        return None
    document = Document.read(path)
    # Outside data/raw/, a study may share its data file's folder and name.
    if isinstance(document.content, dict) and "data" in document.content:
        return None
    provenance = document.typed(Provenance)
    if provenance.file and provenance_path(Path(provenance.file)) != Path(path.name):
        with document.at("file"):
            raise InputError(f"must be the name of a file such as {quoted(data_path.name)}")
    return provenance if provenance.file in (None, data_path.name) else None
