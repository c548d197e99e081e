"""Compile one of the user's documents with latexmk, in a copy of its folder."""

import datetime
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from reproof.documents.layout import Documents
from reproof.documents.transcript import first_error
from reproof.errors import InputError, located, unknown
from reproof.files import replacing
from reproof.paper.output import tex
from reproof.spec.project import Project

ENGINES = {"pdflatex": "-pdf", "xelatex": "-pdfxe", "lualatex": "-pdflua"}
# The comment by which TeXShop, TeXstudio and VS Code choose an engine.
PROGRAM = re.compile(rb"^\W*%\s*!\s*TeX\s+(?:TS-)?program\s*=\s*(\w+)", re.IGNORECASE | re.M)
# LuaTeX makes the PDF's identifier from the folder's path, so it is told to write none.
WITHOUT_ID = r"-usepretex=\pdfvariable suppressoptionalinfo 512\relax"
# A source file in latexmk's database: its name, time, size and checksum, and the rule that made it.
SOURCE = re.compile(r'^ +"(.+)" [\d.]+ \d+ \w+ ".*"\s*$', re.MULTILINE)
OF_THE_SYSTEM = re.compile(r"texmf|texlive|miktex|tinytex|/fonts/", re.IGNORECASE)
# Of a document in the project's root, these folders are linked to and not copied.
LINKED = ("data", "results", "logs", "dist")


class Compiled(NamedTuple):
    """A document's PDF, and the files that went into it."""

    pdf: bytes
    read: list[str]
    """From the project's root, or in full for any that lie outside it."""
    installed: list[str]
    """The files of the TeX installation, which `read` leaves out."""


def compile_document(documents: Documents, document: str, date: datetime.date) -> Compiled:
    """`date` is what \\today prints."""
    project, source = documents.project, Path(document)
    log = latex_log(project, document)
    log.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="reproof-") as scratch, located(document):
        root = Path(scratch).resolve()
        given = _mirror(documents, root, source.parent)
        chosen = _chosen_engine(root / source)
        try:
            _latexmk(project, root, source, chosen or "pdflatex", date, log)
        except InputError as error:
            # Packages such as fontspec stop pdflatex, and name the engine that they need.
            needed = re.search(r"\b(xe|lua)(?:la)?tex\b", error.cause, re.IGNORECASE)
            if chosen or not needed or error.cause.startswith("unknown"):
                raise
            _latexmk(project, root, source, f"{needed[1].lower()}latex", date, log)
        if not (pdf := root / source.with_suffix(".pdf")).exists():
            raise InputError("the document has no pages")
        return Compiled(pdf.read_bytes(), *_files_read(project, root, source, given))


def latex_log(project: Project, document: str) -> Path:
    return project.logs / "documents" / f"{Path(document).stem}.latex.log"


def date_of_first_build(project: Project) -> datetime.date:
    """The date for \\today if config.yaml has none. It is saved, so later builds use it too."""
    if not project.date.exists():
        # Documents are compiled at the same time, and none may find the file half written.
        with replacing(project.date) as draft:
            draft.write_text(f"{datetime.date.today()}\n", encoding="utf-8")
    try:
        return datetime.date.fromisoformat(project.date.read_text("utf-8-sig").strip())
    except ValueError:
        raise InputError("this file must hold one date, such as 2026-09-30", project.date) from None


def _mirror(documents: Documents, root: Path, folder: Path) -> set[Path]:
    """Copy the document's folder under `root`, and link to the rest of the project.

    Auxiliary files from compiling it by hand are left out, so they cannot affect the result.
    Returns the paths of the copies and links.
    """
    given: set[Path] = set()

    def fill(current: Path, above: tuple[Path, ...]) -> None:
        (root / current).mkdir(exist_ok=True)
        for entry in (documents.project.root / current).iterdir():
            path, target = current / entry.name, entry.resolve()
            is_inside = path.is_relative_to(folder) and path.parts[0] not in LINKED
            is_tooling = entry.name.startswith(".") or (entry / "pyvenv.cfg").exists()
            if entry.is_dir() and folder.is_relative_to(path):
                fill(path, above)
            elif entry.is_dir() and is_inside and not is_tooling and target not in above:
                fill(path, (*above, target))
            elif entry.exists() and not documents.is_by_product(path):
                given.add(path)
                if entry.is_file() and is_inside:
                    shutil.copyfile(entry, root / path)
                else:
                    (root / path).symlink_to(target)

    fill(Path(), ())
    return given


def _chosen_engine(source: Path) -> str | None:
    if not (comment := PROGRAM.search(source.read_bytes())):
        return None
    if (engine := comment[1].decode().lower().removesuffix("mk")) not in ENGINES:
        raise unknown("TeX program", engine, ENGINES)
    return engine


def _latexmk(
    project: Project, root: Path, source: Path, engine: str, date: datetime.date, log: Path
) -> None:
    for program in ("latexmk", engine):
        if not shutil.which(program):
            advice = "it comes with TeX Live, MacTeX and MiKTeX"
            raise InputError(f"this document needs {program}, which is not installed; {advice}")
    noon = datetime.datetime.combine(date, datetime.time(12), datetime.UTC)
    options = ["-norc", "-recorder", *tex.OPTIONS, ENGINES[engine]]
    options += [WITHOUT_ID] if engine == "lualatex" else []
    # Without this, latexmk passes over a missing .bib file. A document may bring its own .bbl.
    options += ["-bibtex"] * (not (root / source.with_suffix(".bbl")).exists())
    command = ["latexmk", *options, "-g", source.name]
    finished = tex.run(command, root / source.parent, int(noon.timestamp()))
    transcript = tex.read_if_written(root / source.with_suffix(".log"))
    others = tex.read_if_written(root / source.with_suffix(".blg"))
    others += finished.stdout if finished.returncode else ""
    log.write_text(f"{transcript}\n{others}", "utf-8")
    if finished.returncode:
        raise first_error(project, source, transcript, others, log)


def _files_read(
    project: Project, root: Path, source: Path, given: set[Path]
) -> tuple[list[str], list[str]]:
    """The user's files and TeX's own, from latexmk's database, which also covers BibTeX's."""
    read, installed = {source}, set[Path]()
    for name in SOURCE.findall(tex.read_if_written(root / source.with_suffix(".fdb_latexmk"))):
        path = Path(os.path.normpath(root / source.parent / name))
        if path.is_relative_to(root):
            inside = path.relative_to(root)
            if given.intersection((inside, *inside.parents)):
                read.add(inside)
        elif path.is_relative_to(project.root.resolve()):
            read.add(path.relative_to(project.root.resolve()))
        else:
            (installed if OF_THE_SYSTEM.search(path.as_posix()) else read).add(path)

    def existing(paths: set[Path]) -> list[str]:
        return sorted(path.as_posix() for path in paths if (project.root / path).is_file())

    return existing(read), existing(installed)
