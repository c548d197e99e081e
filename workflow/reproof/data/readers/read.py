"""The one way in for data: any supported file, verified and unpacked, as a `Dataset`."""

import bz2
import gzip
import logging
import lzma
import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from reproof.data.dataset import Dataset, Wanted, every_column
from reproof.data.provenance.verify import verify
from reproof.errors import InputError, listed, located, quoted, unknown
from reproof.process import granted_cores
from reproof.spec.source import DataFile, load_provenance, provenance_path

MOST_UNPACKED_BYTES, MOST_R_BYTES = 5_000_000_000, 1_000_000_000
BLOCK_BYTES = 1 << 22
# R compresses its files in one of these ways, which their first bytes tell apart.
R_COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZ": bz2, b"\xfd7": lzma}


class Format(NamedTuple):
    """A kind of file, and how it is read."""

    name: str
    reader: str
    """Its module and function, imported only when a file needs them."""
    suffixes: str
    options: str
    """The keys of `DataFile` that apply to this format and not to all."""


FORMATS = (
    Format(
        "delimited text",
        "spreadsheets.read_delimited",
        ".csv .tsv .tab .txt .dat",
        "header rows totals encoding",
    ),
    Format(
        "a workbook",
        "spreadsheets.read_workbook",
        ".xlsx .xlsm .xlsb .xls .ods",
        "header rows totals sheet",
    ),
    Format("Stata data", "typed_files.read_stata", ".dta", "encoding"),
    Format("SPSS data", "typed_files.read_spss_or_sas", ".sav .zsav", "encoding"),
    Format("SAS data", "typed_files.read_spss_or_sas", ".sas7bdat .xpt", "encoding"),
    Format("Parquet", "parquet.read_parquet", ".parquet", "timezone"),
    Format("R data", "typed_files.read_r", ".rda .rdata .rds", "table encoding timezone"),
)
BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes.split()}


def read_data(source: DataFile, root: Path = Path(), wanted: Wanted = every_column) -> Dataset:
    """The file's table, with those columns whose names are `wanted`."""
    path = root / source.path
    provenance = load_provenance(path)
    with located(path):
        verify(path, provenance)
        dataset = _read(path, source, wanted)
    for sentence in dataset.skipped:
        logging.getLogger("reproof").info("%s: %s", source.path, sentence)
    # The codebook of a file with several tables may describe them all.
    if provenance and not (source.sheet or source.table):
        with located(provenance_path(path), "columns"):
            for name in provenance.columns:
                if name not in dataset.names:
                    raise unknown("column", name, dataset.names)
    return dataset


def _read(path: Path, source: DataFile, wanted: Wanted) -> Dataset:
    import pyarrow as pa

    # Arrow would follow OMP_NUM_THREADS, which a job sets to 1 for the sake of BLAS.
    pa.set_cpu_count(granted_cores())
    kind = "a compressed file"
    try:
        with _unpacked(path) as plain, warnings.catch_warnings():
            # Libraries warn of what they have dealt with, such as a tibble read as a data frame.
            warnings.simplefilter("ignore")
            kind, reader, *_ = _format(plain.suffix, source)
            module, function = reader.split(".")
            read = getattr(import_module(f"reproof.data.readers.{module}"), function)
            dataset: Dataset = read(plain, source, wanted)
            return dataset
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except MemoryError:
        raise InputError("does not fit in this computer's memory") from None
    except PermissionError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    except UnicodeError:
        raise InputError("has text in another encoding; name it with `encoding`") from None
    except BaseException as error:
        # On a damaged file the libraries raise whatever they run into, even a panic of Rust's.
        cause = f"cannot be read as {kind} ({quoted(error)})"
        raise InputError(f"{cause}; is it damaged, or in another format?") from error


def _format(suffix: str, source: DataFile) -> Format:
    if not (found := BY_SUFFIX.get(suffix.lower())):
        known = f"{', '.join(BY_SUFFIX)}, alone or in a .gz or .zip"
        raise InputError(f"files that end in {quoted(suffix)} are not read; use {known}")
    for option in (option for each in FORMATS for option in each.options.split()):
        if getattr(source, option) and option not in found.options.split():
            raise InputError(f"`{option}` does not apply to {found.name}; remove it")
    return found


@contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    """The file itself or, if it is compressed, a temporary copy of what it holds."""
    suffix, limit = path.suffix.lower(), MOST_UNPACKED_BYTES
    content: Any
    with path.open("rb") as file:
        if suffix == ".zip":
            archive = zipfile.ZipFile(file)
            name = _only_member(archive)
            content, suffix = archive.open(name), Path(name).suffix
        elif suffix == ".gz":
            content, suffix = gzip.open(file), Path(path.stem).suffix or ".csv"  # noqa: SIM115
        elif suffix in FORMATS[-1].suffixes.split() and file.peek()[:2] in R_COMPRESSIONS:
            content, limit = R_COMPRESSIONS[file.peek()[:2]].open(file), MOST_R_BYTES
        else:
            yield path
            return
        with content, tempfile.TemporaryDirectory() as folder:
            with (plain := Path(folder, f"data{suffix}")).open("wb") as copy:
                while block := content.read(BLOCK_BYTES):
                    if copy.tell() + len(block) > limit:
                        raise InputError(f"unpacks to more than {limit / 1e9:g} GB, the limit")
                    copy.write(block)
            yield plain


def _only_member(archive: zipfile.ZipFile) -> str:
    """The one data file in an archive. A README, a codebook and macOS's extras do not count."""
    ignored = re.compile(r"^\.|readme|codebook|licen[cs]e|metadata", re.I)
    names = [name for name in archive.namelist() if Path(name).suffix.lower() in BY_SUFFIX]
    names = [name for name in names if not ignored.search(Path(name).name)] or names
    if len(names) != 1:
        held = f"several data files, {listed(names)}" if names else "no data file"
        raise InputError(f"holds {held}; unpack it, and name the file to read")
    return names[0]
