"""Numbers stored by key, which tables, prose, claims and checks all read, and their CSV files."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from reproof.errors import InputError, listed, quoted, unknown

# BLAS libraries disagree in the last few digits, so those are not saved.
SIGNIFICANT_DIGITS = 12
OTHER_INTERCEPTS = re.compile(r"(?<=/)(_cons|const|constant|\(intercept\))(?=/|$)", re.IGNORECASE)
# A spreadsheet would run such a cell. A leading space keeps it text, and reading strips it.
FORMULA = re.compile(r"[=@]|[-+](?![\d.,]+(e[-+]?\d+)?[%*]*$)", re.IGNORECASE)


def canonical(key: str) -> str:
    """The form in which keys are compared: without spaces, and with `**` for `^`."""
    return "".join(key.split()).replace("^", "**")


def under(prefix: str, numbers: Mapping[str, Any]) -> dict[str, Any]:
    """The same numbers, with `<prefix>/` before each key."""
    return {f"{prefix}/{key}": value for key, value in numbers.items()}


def unknown_key(key: str, known: Iterable[str]) -> InputError:
    """The error for an unknown key. Common mistakes, such as `_cons`, come before typos."""
    spellings = {canonical(name): name for name in known}
    meant = OTHER_INTERCEPTS.sub("Intercept", canonical(key))
    for candidate in (meant, f"{meant}/estimate", f"{meant}/statistic"):
        if candidate in spellings:
            advice = f"did you mean {quoted(spellings[candidate])}?"
            return InputError(f"unknown key {quoted(key)}; {advice}")
    # If no key is close, list first those that share the most parts with this one.
    parts = set(enumerate(meant.split("/")))
    ranked = sorted(spellings, key=lambda other: len(parts - set(enumerate(other.split("/")))))
    return unknown("key", key, (spellings[other] for other in ranked))


def written(value: float) -> str:
    """A number as the CSV files hold it, with -0 written as 0."""
    return f"{value + 0.0:.{SIGNIFICANT_DIGITS}g}"


def kept_as_text(cell: str) -> str:
    """The cell, protected from being run as a formula by a spreadsheet."""
    return f" {cell}" if FORMULA.match(cell) else cell


def csv_text(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(kept_as_text, row) for row in rows)
    return text.getvalue()


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    path.write_text(csv_text(header, rows), encoding="utf-8", newline="")


def read_csv(path: Path) -> list[list[str]]:
    """The rows of a file that `write_csv` wrote, without the header."""
    with path.open(encoding="utf-8", newline="") as file:
        _header, *rows = csv.reader(file)
    return [[cell.strip() for cell in row] for row in rows]


class Numbers(Mapping[str, float]):
    """Numbers by key, in the order added. An unknown key is an `InputError`."""

    def __init__(self, values: Mapping[str, float] | None = None) -> None:
        self._entries: dict[str, tuple[str, float]] = {}
        self.add(values or {})

    def add(self, values: Mapping[str, float]) -> None:
        """Add new keys. A value that is undefined (NaN) gets no key."""
        for key, value in values.items():
            if key in self:
                raise InputError(f"two numbers have the key {quoted(key)}; rename one")
            if not math.isnan(value):
                self._entries[canonical(key)] = (key, float(value))

    def __getitem__(self, key: str) -> float:
        if key not in self:
            raise unknown_key(key, self)
        return self._entries[canonical(key)][1]

    def get(self, key: str, default: Any = None) -> Any:
        # Mapping.get catches only KeyError, and an unknown key raises InputError.
        return self[key] if key in self else default  # noqa: SIM401

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and canonical(key) in self._entries

    def __iter__(self) -> Iterator[str]:
        return (key for key, _ in self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"<{len(self):,} numbers: {listed(self)}>"

    def to_csv(self) -> str:
        rows = ((key, written(value)) for key, value in self._entries.values())
        return csv_text(("key", "value"), rows)

    def write(self, path: Path) -> None:
        path.write_text(self.to_csv(), encoding="utf-8", newline="")

    @classmethod
    def read(cls, path: Path) -> "Numbers":
        return cls({key: float(value) for key, value in read_csv(path)})
