"""config/config.yaml: what holds for the whole project."""

import datetime
import posixpath
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, field_validator

from reproof.spec.document import Document, OneOrMany, Section
from reproof.spec.messages import expecting

Date = Annotated[
    datetime.date,
    Field(ge=datetime.date(1970, 1, 1)),
    expecting("a date from 1970 on, written as YYYY-MM-DD"),
]


class Part(Section):
    """A group of studies under one heading of the paper."""

    title: str = ""
    """The heading of this part of the paper."""
    studies: OneOrMany[str]
    """The names of its studies, in order."""


class Config(Section):
    """The settings that apply to every study of a project."""

    title: str = ""
    """The paper's title.
    Default: "A replication", or "Results" if no study has published values."""
    authors: OneOrMany[str] = Field(default_factory=list)
    """The paper's authors."""
    parts: list[Part] = Field(default_factory=list)
    """Groups the studies under headings, in order. Unlisted studies follow alphabetically."""
    seed: int = Field(1992, ge=0)
    """The seed for all random numbers."""
    replications: int = Field(10_000, ge=2)
    """The number of replications of each simulation."""
    bootstrap_draws: int = Field(999, ge=2)
    """The number of draws of each bootstrap."""
    rounding_draws: int = Field(2_000, ge=200)
    """The number of refits used to compute each rounding band."""
    pdf_engine: Literal["auto", "pdflatex", "typst"] = "auto"
    """The program that typesets the paper. `auto` uses pdflatex if installed, or else Typst."""
    documents: OneOrMany[str] = Field(default_factory=list)
    """Your own LaTeX documents. Each is compiled into `results/paper.documents/`."""
    date: Date | None = None
    """What `\\today` prints in those documents, as YYYY-MM-DD.
    Default: the day of their first build."""
    skip_private: bool = False
    """Let `check` pass when private data are absent. Their studies are reported as skipped."""

    @field_validator("documents")
    @classmethod
    def _documents_inside_project(cls, given: list[str]) -> list[str]:
        paths = [Path(posixpath.normpath(name)) for name in given]
        for index, path in enumerate(paths):
            if path.suffix != ".tex":
                raise ValueError(f"{path} is not a .tex file")
            if path.is_absolute() or path.parts[0] in ("..", "results", "data", "logs", "dist"):
                raise ValueError(f"{path} must be in the project, in a folder such as paper/")
            if path.stem in (other.stem for other in paths[:index]):
                raise ValueError(f"two documents would both make {path.stem}.pdf; rename one")
        return [path.as_posix() for path in paths]

    def ordered(self, studies: list[str]) -> list[str]:
        """The studies in the order of `parts`, and then the others by name."""
        placed = [name for part in self.parts for name in part.studies if name in studies]
        return list(dict.fromkeys([*placed, *sorted(studies)]))


def load_config(path: Path, overrides: dict[str, object] | None = None) -> Config:
    """The project's settings, or the defaults where it has no such file."""
    document = Document.read(path) if path.exists() else Document(path, {})
    config = document.typed(Config)
    if not overrides:
        return config
    return Document("--config", config.model_dump() | overrides).typed(Config)
