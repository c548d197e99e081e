"""Read what the pipeline wrote under results/<study>/."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from reproof.check.records import REPRODUCED, Check, Claim, Hint, read_rows
from reproof.exhibits.printed import grouped
from reproof.keyed import Numbers, canonical
from reproof.tables.record import Table

VERDICTS = {
    "exact": "within half a unit of the last printed digit",
    "rounding": "inside the band that the rounding of the data allows",
    "simulation": "within Monte Carlo error",
    "explained": "differs, but another computation gives the printed value",
    "mismatch": "not reproduced",
    "unchecked": "not compared with any computed number",
}
COUNTS = (
    *("studies", "printed", "total", *VERDICTS, "reproduced", "estimates", "estimates_reproduced"),
    *("counts", "counts_reproduced", "accepted", "claims", "claims_holding"),
)
"""What prose can name as scorecard/<count>. `total` counts the numbers that were checked."""
KINDS = ("table", "figure")


@dataclass(frozen=True)
class BuiltStudy:
    """One study's numbers, checks and exhibits, each read when it is first needed."""

    name: str
    title: str
    folder: Path

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers.read(self.folder / "numbers.csv")

    @cached_property
    def checks(self) -> list[Check]:
        return read_rows(self.folder / "checks.csv", Check)

    @cached_property
    def claims(self) -> list[Claim]:
        return read_rows(self.folder / "claims.csv", Claim)

    @cached_property
    def hints(self) -> list[Hint]:
        return read_rows(self.folder / "hints.csv", Hint)

    @cached_property
    def exhibits(self) -> dict[str, dict[str, dict[str, Any]]]:
        """The entries of the two indexes, by kind and name."""
        indexes = {kind: self.folder / f"{kind}s/index.json" for kind in KINDS}
        return {
            kind: {entry["name"]: entry for entry in json.loads(index.read_bytes())}
            if index.exists()
            else {}
            for kind, index in indexes.items()
        }

    def exhibit_file(self, kind: str, name: str, suffix: str) -> Path:
        return self.folder / f"{kind}s/{name}.{suffix}"

    def table(self, name: str) -> Table:
        return Table.read(self.exhibit_file("table", name, "json"))

    def checks_of(self, key: str) -> list[Check]:
        """The checks of a key. A source may print one number in several places."""
        return self._checks_by_key.get(canonical(key), [])

    @cached_property
    def _checks_by_key(self) -> dict[str, list[Check]]:
        keyed = (check for check in self.checks if check.key)
        return grouped(keyed, lambda check: canonical(check.key))

    @cached_property
    def tally(self) -> Counter[str]:
        tally = Counter(name for check in self.checks for name in counted_under(check))
        holding = sum(not claim.fails for claim in self.claims)
        return tally + Counter(studies=1, claims=len(self.claims), claims_holding=holding)


def counted_under(check: Check) -> list[str]:
    """The names in `COUNTS` to which this check adds one."""
    kind = "counts" if check.is_count else "estimates"
    names = ["printed", check.verdict, kind]
    if check.verdict != "unchecked":
        names.append("total")
    if check.verdict in REPRODUCED:
        names += ["reproduced", f"{kind}_reproduced"]
    if check.verdict == "mismatch" and check.accepted:
        names.append("accepted")
    return names


def counts(studies: list[BuiltStudy]) -> dict[str, int]:
    return {name: sum(study.tally[name] for study in studies) for name in COUNTS}
