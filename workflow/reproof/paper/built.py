"""Read what the pipeline wrote under results/<study>/."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from reproof.check.records import REPRODUCED, Check, Claim, Hint, read_rows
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
        keyed = [check for check in self.checks if check.key]
        return grouped(keyed, [canonical(check.key) for check in keyed])


def grouped(records: list[Check], keys: list[str]) -> dict[str, list[Check]]:
    """The records grouped by their corresponding keys, in order of first appearance."""
    groups: dict[str, list[Check]] = {}
    for key, record in zip(keys, records, strict=True):
        groups.setdefault(key, []).append(record)
    return groups


def counts(studies: list[BuiltStudy]) -> dict[str, int]:
    """What prose can name as scorecard/<count>. `total` counts the numbers that were checked."""
    checks = [check for study in studies for check in study.checks]
    claims = [claim for study in studies for claim in study.claims]
    verdicts = Counter(check.verdict for check in checks)
    sizes = [check for check in checks if check.is_count]
    reproduced = sum(verdicts[verdict] for verdict in REPRODUCED)
    sizes_reproduced = sum(check.verdict in REPRODUCED for check in sizes)
    return {
        "studies": len(studies),
        "printed": len(checks),
        "total": len(checks) - verdicts["unchecked"],
        **{verdict: verdicts[verdict] for verdict in VERDICTS},
        "reproduced": reproduced,
        "estimates": len(checks) - len(sizes),
        "estimates_reproduced": reproduced - sizes_reproduced,
        "counts": len(sizes),
        "counts_reproduced": sizes_reproduced,
        "accepted": sum(c.verdict == "mismatch" and bool(c.accepted) for c in checks),
        "claims": len(claims),
        "claims_holding": sum(not claim.fails for claim in claims),
    }
