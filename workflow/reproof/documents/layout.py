"""Where a project's own documents and their generated files are. It imports nothing heavy."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from reproof.errors import InputError
from reproof.spec.project import LATEX_PACKAGE, Project

OUTPUT_FOLDER = "results/paper.documents"
# What compiling a document by hand leaves beside it, after the document's own name.
BY_PRODUCTS = (
    *(".pdf", ".log", ".out", ".toc", ".lof", ".lot", ".nav", ".snm", ".vrb", ".spl", ".xdv"),
    *(".dvi", ".bcf", ".blg", ".run.xml", ".fls", ".fdb_latexmk", ".synctex.gz", ".idx", ".ind"),
    *(".ilg", ".fff", ".ttt", "-blx.bib", "Notes.bib"),
)
SECTION = re.compile(rb"(?m)^[^%\n]*?\\(?:input|include)\s*\{[^}]*sections/([^}.]+)")
READABLE = (".tex", ".bib", ".pdf", ".png", ".jpg", ".jpeg", ".pgf", ".csv", ".dat", ".txt")


@dataclass(frozen=True)
class Documents:
    """The files under `documents` in config.yaml. Paths start from the project's root."""

    project: Project
    sources: list[str]

    def require(self) -> None:
        for source in self.sources:
            if not (self.project.root / source).is_file():
                raise InputError(f"there is no file {source}", self.project.config, "documents")

    @property
    def pdfs(self) -> dict[str, str]:
        """The source of each PDF."""
        return {f"{OUTPUT_FOLDER}/{Path(source).stem}.pdf": source for source in self.sources}

    @property
    def folders(self) -> list[Path]:
        return sorted({Path(source).parent for source in self.sources})

    @property
    def styles(self) -> list[str]:
        return [(folder / f"{LATEX_PACKAGE}.sty").as_posix() for folder in self.folders]

    @property
    def result_folders(self) -> list[str]:
        return [(folder / LATEX_PACKAGE).as_posix() for folder in self.folders]

    def leave_room_for_paper(self) -> bool:
        """Whether the built-in paper is built as well.

        It is if it has its own main file, and no document includes one of the studies' sections.
        """
        if not self.sources:
            return True
        text = b"".join((self.project.root / source).read_bytes() for source in self.sources)
        sections = {name.decode(errors="replace") for name in SECTION.findall(text)}
        is_shared = sections.intersection(self.project.study_files())
        return bool(self.project.frame(self.sources)) and not is_shared

    def is_by_product(self, path: Path) -> bool:
        """Whether compiling one of the documents by hand made this file."""
        if path.suffix == ".bbl":
            # Without BibTeX's log beside it, it is a bibliography that the author supplied.
            log = path.with_suffix(".blg")
            return self.is_by_product(log) and (self.project.root / log).exists()
        stems = (source.removesuffix(".tex") for source in self.sources)
        made = (stem + ending for stem in stems for ending in BY_PRODUCTS)
        return path.suffix == ".aux" or path.as_posix() in made

    def mentioned(self, source: str, files: Iterable[str]) -> Iterator[str]:
        """Which of these files the LaTeX in `source`'s folder mentions. They need not exist yet."""
        candidates = [file for file in files if Path(file).suffix in READABLE]
        folder = self.project.root / Path(source).parent
        written = (f for f in folder.rglob("*.tex") if not {LATEX_PACKAGE, "results"} & {*f.parts})
        text = b"".join(map(Path.read_bytes, written)) if candidates else b""
        for path in map(Path, candidates):
            name = rf"[{{/]{re.escape(path.stem)}({re.escape(path.suffix)})?\}}"
            if re.search(name.encode(), text):
                yield path.as_posix()
