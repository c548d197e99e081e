"""The project's copies of imported PDF files. Each is private until its YAML says otherwise."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

import yaml

from reproof.check.published import read_published
from reproof.check.records import Check
from reproof.data.provenance.checksum import checksum
from reproof.data.provenance.privacy import update_gitignore
from reproof.errors import InputError, located, quoted
from reproof.importers.table import Box
from reproof.spec.project import Project
from reproof.spec.source import load_provenance, provenance_path

SOURCES = Path("data/sources")
ADVICE = "# The file is kept out of Git and of replication packages unless this says `true`.\n"


class Position(NamedTuple):
    """Where a number stands in a PDF. The user may edit `source` and `page`, but not this."""

    file: str
    page: int
    box: Box

    def __str__(self) -> str:
        return " ".join([self.file, str(self.page), *(f"{edge:.1f}" for edge in self.box)])

    @classmethod
    def parse(cls, text: str) -> "Position":
        found = re.fullmatch(
            r"([^/\\]+) ([1-9][0-9]{0,5})((?: -?[0-9]{1,6}(?:\.[0-9]+)?){4})", text
        )
        if not found:
            advice = "restore what `reproof import` wrote there, or empty the cell"
            raise InputError(f"{quoted(text)} under `position` is not a place in a PDF; {advice}")
        return cls(found[1], int(found[2]), Box(*map(float, found[3].split())))


def positions(published: Path) -> list[Position | None]:
    """For each row of a published file, where it stands in a PDF."""
    found = []
    for value in read_published(published):
        with located(published, f"line {value.line}"):
            found.append(Position.parse(value.position) if value.position else None)
    return found


def sources_named(project: Project, study: str) -> list[Path]:
    """The PDF files that a study's numbers were imported from. They need not be here."""
    published = project.published(study)
    if not published.is_file() or b"position" not in published.read_bytes().lower():
        return []
    try:
        names = {position.file for position in positions(published) if position}
    except InputError:
        return []  # The step that checks the numbers reports a damaged file.
    return [project.root / SOURCES / name for name in sorted(names)]


def mark_sources(project: Project, study: str, checks: list[Check], folder: Path) -> None:
    """Write a marked copy of each of the study's sources that is here into a folder."""
    from reproof.importers.marking import write_marked

    folder.mkdir(parents=True, exist_ok=True)
    marks = list(zip(positions(project.published(study)), checks, strict=True))
    for source in filter(Path.is_file, sources_named(project, study)):
        provenance = load_provenance(source)
        if provenance and provenance.sha256 and provenance.sha256.lower() != checksum(source):
            cause = "is not the file that was imported, so the marks would be in the wrong places"
            raise InputError(f"{cause}; restore that file, or remove this one", source)
        own = [(at, check) for at, check in marks if at and at.file == source.name]
        write_marked(source, own, folder / source.name)


def refuse_other_version(root: Path, source: Path) -> None:
    """Positions in one version of a paper would mark the wrong places in another."""
    copy = root / SOURCES / source.name
    provenance = load_provenance(copy)
    known = checksum(copy) if copy.is_file() else provenance and provenance.sha256
    if known and known != checksum(source):
        cause = f"differs from the {SOURCES / source.name} that was imported before"
        raise InputError(f"{cause}; give this one another name", source)


def keep_source(root: Path, source: Path) -> Path:
    """Copy a PDF into the project, with its checksum, and return its path from the root."""
    relative = SOURCES / source.name
    copy = root / relative
    # Git must ignore the copy before there is one.
    update_gitignore(root, [relative])
    copy.parent.mkdir(parents=True, exist_ok=True)
    if not copy.exists():
        shutil.copyfile(source, copy)
    if not provenance_path(copy).exists():
        facts = yaml.safe_dump({"file": copy.name, "sha256": checksum(copy)}, allow_unicode=True)
        provenance_path(copy).write_text(f"{facts}{ADVICE}redistributable: false\n", "utf-8")
    return relative
