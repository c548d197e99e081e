"""What checking finds, as rows of CSV files: checks, claims, hints and remarks."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

from reproof.keyed import read_csv, write_csv

REPRODUCED = ("exact", "rounding", "simulation")
VERDICTS = (*REPRODUCED, "explained", "mismatch", "unchecked")
WRONG_STARS = "the stars are wrong"
# The last part of the key of a sample size, degrees of freedom or another count.
COUNT_KEY = re.compile(r"(n|df)(_\w+)?|k|count|lags|replications|(boot_)?(draws|failed)")
# Statistics that are no counts even when they are whole numbers.
ESTIMATE_KEY = re.compile(r"estimate|se|t|p|ci_\w+|mean|sd|median|min|max|q[0-9.]+|statistic")
PRINTED_COUNT = re.compile(r"[(\[]?(0|[1-9][0-9]{0,2}([,'’ ]?[0-9]{3})*)[)\]]?")


class Check(NamedTuple):
    """A printed number with its verdict: one row of checks.csv."""

    study: str
    key: str
    printed: str
    computed: str
    verdict: str
    source: str
    note: str
    explained_by: str
    explanation: str
    """The number under `explained_by`."""
    accepted: str
    low: str
    high: str
    table: str = ""
    row: str = ""
    column: str = ""
    page: str = ""
    problem: str = ""
    """For a mismatch: wrong stars, or why its explanation or its reason does not count."""

    @property
    def fails(self) -> bool:
        return self.verdict == "mismatch" and not self.accepted

    @property
    def has_wrong_stars(self) -> bool:
        """Whether the number is reproduced, and is a mismatch only for its stars."""
        return self.problem.startswith(WRONG_STARS)

    @property
    def is_count(self) -> bool:
        """Whether it is a sample size or another count, as opposed to an estimate.

        The key decides where it can. Otherwise a count is printed, and computed, as a whole number.
        """
        _, slash, last = self.key.rpartition("/")
        if slash and ESTIMATE_KEY.fullmatch(last):
            return False
        if not float(self.computed or 0).is_integer():
            return False
        return bool((slash and COUNT_KEY.fullmatch(last)) or PRINTED_COUNT.fullmatch(self.printed))

    @property
    def table_name(self) -> str:
        """`Table 2` for the table `2`; a longer name stands as it is."""
        is_number = re.fullmatch(r"[A-Z]?\.?[0-9][0-9.]*[A-Za-z]?|[IVXL]+[a-z]?", self.table)
        return f"Table {self.table}" if is_number else self.table

    @property
    def source_and_table(self) -> str:
        table = "" if self.table_name in self.source else self.table_name
        return ", ".join(filter(None, (self.source, table)))

    @property
    def place(self) -> str:
        """Where the number stands, as far as the published file says."""
        cell = {"page": self.page, "row": self.row, "column": self.column}
        parts = [self.source_and_table, *(f"{name} {at}" for name, at in cell.items() if at)]
        return ", ".join(filter(None, parts))

    @property
    def discrepancy(self) -> str:
        where = f" in {self.place}" if self.place else ""
        found = f"{self.key} is {float(self.computed):.6g}, printed as {self.printed}{where}"
        return f"{found}; {self.problem}" if self.problem else found


class Claim(NamedTuple):
    """A statement that the prose relies on, and whether it holds: one row of claims.csv."""

    study: str
    claim: str
    condition: str
    holds: str
    values: str
    """The numbers that the condition reads."""

    @property
    def fails(self) -> bool:
        return self.holds != "true"


class Hint(NamedTuple):
    """The likely cause of one fit's mismatches: one row of hints.csv."""

    study: str
    model: str
    sample: str
    hint: str
    tried: str
    yaml: str = ""
    """The line that applies the hint, to be merged into the study file."""
    published: str = ""
    """What must change in the published file as well."""

    @property
    def remedy(self) -> list[str]:
        """How to apply the hint, as indented lines."""
        edits = {"In the study file": self.yaml, "In the published file": self.published}
        return [f"  {where}: {edit}" for where, edit in edits.items() if edit]

    @property
    def sentence(self) -> str:
        tried = "1 change was" if self.tried == "1" else f"{self.tried} changes were"
        return f"{self.model}/{self.sample}: {self.hint} ({tried} tried.)"


class Remark(NamedTuple):
    """A warning that does not fail the check: one row of remarks.csv."""

    study: str
    remark: str


Record = TypeVar("Record", Check, Claim, Hint, Remark)


def write_rows(path: Path, kind: type[Record], rows: Iterable[Record]) -> None:
    write_csv(path, kind._fields, rows)


def read_rows(path: Path, kind: type[Record]) -> list[Record]:
    return [kind(*row) for row in read_csv(path)]


def tally(checks: Iterable[Check]) -> dict[str, int]:
    """How many checks have each verdict that occurs, best verdict first."""
    counts = Counter(check.verdict for check in checks)
    return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}
