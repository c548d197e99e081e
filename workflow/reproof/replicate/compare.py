"""Which numbers, and which files, differ between two builds."""

import filecmp
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from reproof.keyed import Numbers, written
from reproof.pipeline.digests import files_under

# The absolute tolerance. A number that should be zero is rounding error, and may differ by 100%.
NOISE = 1e-12
MOST_LISTED = 30


@dataclass(frozen=True)
class Move:
    """A number's value in two builds. It is None in a build that lacks the number."""

    study: str
    key: str
    old: float | None
    new: float | None

    @property
    def size(self) -> float:
        """The change relative to the larger value; infinite if one build lacks the number."""
        if self.old is None or self.new is None:
            return math.inf
        return abs(self.new - self.old) / max(abs(self.old), abs(self.new))

    def exceeds(self, tolerance: float) -> bool:
        if self.old is None or self.new is None:
            return True
        noise = min(tolerance, NOISE)
        return not math.isclose(self.old, self.new, rel_tol=tolerance, abs_tol=noise)

    def __str__(self) -> str:
        old, new = ("absent" if value is None else written(value) for value in (self.old, self.new))
        return f"{self.study}: {self.key}  {old} -> {new}"


def moved_numbers(
    old: Mapping[str, Numbers], new: Mapping[str, Numbers], studies: list[str], tolerance: float
) -> list[Move]:
    """The numbers of these studies that differ by more than a relative `tolerance`.

    The largest change comes first, and the numbers that only one build has come last.
    """
    moves = [
        Move(study, key, old[study].get(key), new[study].get(key))
        for study in studies
        for key in (*old[study], *(key for key in new[study] if key not in old[study]))
    ]
    moved = (move for move in moves if move.exceeds(tolerance))
    return sorted(moved, key=lambda move: (math.isinf(move.size), -move.size))


def result_files(root: Path, made: list[str]) -> set[Path]:
    """The files at or under the paths in `made`, relative to results/, without hidden files."""
    files = (file for path in made for file in files_under(root / path))
    return {file.relative_to(root / "results") for file in files if not file.name.startswith(".")}


def changed_files(stored: Path, made: list[str], rebuilt: Path) -> tuple[list[str], int]:
    """The result files that differ or that only one project has, and how many were compared.

    `made` lists the results of the stored build, whose folder may also hold older files.
    """
    names = result_files(stored, made) | result_files(rebuilt, ["results"])
    files = sorted(name.as_posix() for name in names)
    same = set(filecmp.cmpfiles(stored / "results", rebuilt / "results", files, shallow=False)[0])
    return [file for file in files if file not in same], len(files)


def listing(items: Sequence[object], most: int | None = MOST_LISTED) -> list[str]:
    """An indented line for each of the first `most` items, and a line that counts the rest."""
    shown = [f"  {item}" for item in items[:most]]
    return shown + [f"  … and {len(items) - len(shown):,} more"] * (len(items) > len(shown))
