"""`reproof verify`: rebuild the project from scratch in another folder, and compare."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from reproof.pipeline.digests import files_under
from reproof.pipeline.running.launch import is_up_to_date
from reproof.replicate.builds import Built, build, copy_into, require_project
from reproof.replicate.compare import NOISE, changed_files, listing, moved_numbers
from reproof.spec.project import Project

MADE_BY_A_BUILD = ("results", "logs", "dist")
# A file larger than this is copied only if the build is known to read it.
LARGE_FILE = 100 << 20
STALE = (
    "The project or its results have changed since its last build: run `snakemake --cores 4`, and "
    "verify again."
)
UNREPEATABLE = (
    "A script or a rule gives different results each time. If it draws random numbers, take them "
    "from `rng` or `results.rng(name)`, or set a seed. If it writes the date, remove that."
)


@dataclass
class Verification:
    """The outcome of comparing a build with its rebuild, with the lines to print."""

    lines: list[str] = field(default_factory=list)
    passed: bool = True
    unverified: list[str] = field(default_factory=list)
    """The studies that one of the two builds did not run."""

    @property
    def conclusion(self) -> str:
        if not self.passed:
            return "Not verified."
        return "Verified in part." if self.unverified else "Verified."

    def report(self, faults: Sequence[object], if_none: str, otherwise: str) -> None:
        self.lines += [otherwise, *listing(faults)] if faults else [if_none]
        self.passed &= not faults


def verify(project: Project, against: Path | None, tolerance: float, cores: int) -> Verification:
    """Results that were built here must match byte for byte; any others, within `tolerance`."""
    require_project(project.root)
    stored = Built.at(against or project.root)
    is_strict = against is None and project.scratch.exists()
    with tempfile.TemporaryDirectory(prefix="reproof-verify-") as folder:
        sources = _sources(project, stored)
        copy_into(Path(folder), {file.relative_to(project.root): file for file in sources})
        # Files that the user's rules write among the sources were copied too, so force every rule.
        rebuilt = build(Path(folder), stored.settings, cores, "--forceall")
        found = _compare_numbers(stored, rebuilt, None if is_strict else tolerance)
        if is_strict:
            changed, count = changed_files(project.root, stored.made, Path(folder))
            same = f"All {count:,} files under results/ are the same, byte for byte."
            found.report(changed, same, f"{len(changed):,} of {count:,} files differ:")
    if is_strict and not found.passed:
        found.lines.append(UNREPEATABLE if is_up_to_date(project.root, stored.settings) else STALE)
    return found


def _sources(project: Project, stored: Built) -> Iterator[Path]:
    """The project's files, without its results, derived data, environments and hidden folders.

    Files that the stored build did not read are included, since the project may have changed.
    """
    read = {project.root / file for file in stored.read}
    derived = project.root / "data/derived"
    for entry in project.root.iterdir():
        is_tooling = entry.is_dir() and (entry.name[0] == "." or (entry / "pyvenv.cfg").exists())
        if entry.name in MADE_BY_A_BUILD or is_tooling:
            continue
        for file in files_under(entry):
            only_if_read = file.is_relative_to(derived) or file.stat().st_size > LARGE_FILE
            if not only_if_read or not read or file in read:
                yield file


def _compare_numbers(stored: Built, rebuilt: Built, tolerance: float | None) -> Verification:
    """With a `tolerance` of None, the builds must have exactly the same keys and values."""
    found = Verification()
    studies = [study for study in stored.studies if study in rebuilt.studies]
    moves = moved_numbers(stored.numbers, rebuilt.numbers, studies, tolerance or 0)
    # A package withholds some numbers of a study whose data are private.
    withheld = [] if tolerance is None else [move for move in moves if move.old is None]
    moves = [move for move in moves if move.old is not None] if withheld else moves
    count = sum(len(stored.numbers[study]) for study in studies)
    within = "exactly"
    if tolerance:
        within = f"to a relative {tolerance:g} or an absolute {min(tolerance, NOISE):g}"
    found.report(
        moves,
        f"All {count:,} numbers agree {within}.",
        f"{len(moves):,} of {count:,} numbers do not agree {within} (stored -> rebuilt):",
    )
    if withheld:
        names = ", ".join(dict.fromkeys(move.study for move in withheld))
        numbers = f"{len(withheld):,} number{'s' * (len(withheld) > 1)} of {names}"
        found.lines.append(f"Not compared, because only the rebuild has them: {numbers}.")
    found.unverified = [study for study in stored.chosen if study not in studies]
    if absent := [study for study in found.unverified if study not in rebuilt.studies]:
        found.lines.append(f"Not verified, because their data are missing: {', '.join(absent)}.")
    if new := [study for study in found.unverified if study in rebuilt.studies]:
        names = ", ".join(new)
        found.lines.append(f"Not verified, because the stored build did not run them: {names}.")
    found.passed &= bool(studies)
    return found
