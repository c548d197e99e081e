"""The paper's "tree": the folder results/paper/, which holds all of its LaTeX and pictures.

The tree's manifest lists the numbers and exhibits in it, from which HTML and Typst are written.
"""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from reproof.errors import InputError
from reproof.paper.built import BuiltStudy
from reproof.spec.project import Project

MAIN, MANIFEST = "paper.tex", "manifest.json"
INPUT = re.compile(r"\\input\{([^{}]*)\}")


def tree_folder(project: Project, study: str = "") -> Path:
    """The whole paper's LaTeX, or that of one study as a paper of its own."""
    return project.results / study / "paper"


def cache_folder(project: Project, study: str = "") -> Path:
    """Where pdflatex and pandoc leave what may speed up their next run on that tree."""
    return project.scratch / "paper" / (study or "paper")


class ProseNumber(NamedTuple):
    """A number in the prose. `\\keyed{3}{0.60}` in the tree is the one at index 3."""

    study: str
    key: str
    value: float | None
    shown: str


class PlacedExhibit(NamedTuple):
    """A table or figure in the paper. Typst and HTML set it natively, not from its LaTeX."""

    kind: str
    """A study's `table` or `figure`, the scorecard's `picture`, or a `listing`.

    A listing is a table without a caption: the scorecard's, or one of a study in the appendix.
    """
    study: str = ""
    name: str = ""
    label: str = ""
    record: str = ""
    """A listing's table, as JSON."""


@dataclass
class Manifest:
    """The paper's studies, numbers and exhibits, and the origin of each of its files."""

    studies: dict[str, str]
    numbers: list[ProseNumber] = field(default_factory=list)
    exhibits: dict[str, PlacedExhibit] = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)
    """For each file of the tree that a user wrote, its path from the project's root."""

    def built(self, project: Project) -> dict[str, BuiltStudy]:
        return {n: BuiltStudy(n, title, project.output(n)) for n, title in self.studies.items()}

    def error(self, cause: str, file: str, line: int | None = None) -> InputError:
        """An error at a line of the tree, reported with the name of the user's own file."""
        origin = self.origins.get(file.removeprefix("./"), f"results/paper/{file}")
        return InputError(cause, origin, f"line {line}" if line else "")

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, indent=1) + "\n"

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        saved = json.loads((folder / MANIFEST).read_bytes())
        return cls(
            saved["studies"],
            [ProseNumber(*number) for number in saved["numbers"]],
            {file: PlacedExhibit(*exhibit) for file, exhibit in saved["exhibits"].items()},
            saved["origins"],
        )


@dataclass
class LatexTree:
    """The paper's files, held in memory so that nothing is written if assembly fails."""

    manifest: Manifest
    texts: dict[str, str] = field(default_factory=dict)
    copies: dict[str, Path] = field(default_factory=dict)

    def add(self, file: str, latex: str, exhibit: PlacedExhibit | None = None) -> str:
        """Add a LaTeX file, and return the \\input command for it."""
        self.texts[file] = latex
        if exhibit:
            self.manifest.exhibits[file] = exhibit
        return f"\\input{{{file}}}"

    def write(self, folder: Path) -> None:
        texts = self.texts | {MANIFEST: self.manifest.to_json()}
        contents = {file: text.encode() for file, text in texts.items()}
        contents |= {file: source.read_bytes() for file, source in self.copies.items()}
        for stale in [path for path in folder.rglob("*") if path.is_file()]:
            # Snakemake keeps a hidden time stamp in a folder that is a rule's output.
            if not stale.name.startswith("."):
                stale.unlink()
        for file, content in contents.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(content)
