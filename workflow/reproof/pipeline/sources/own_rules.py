"""The user's own Snakemake rules: which data files they make, from what, and whether they are due.

Only Snakemake knows, so it is asked through `snakemake --detailed-summary`. That takes a second,
and so is done only for a project that has rules of its own, and the answer is kept.
"""

import json
import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from reproof.errors import InputError
from reproof.pipeline.digests import digest, read_json, signature, write_json
from reproof.pipeline.running.launch import snakemake, summary_rows
from reproof.spec.project import Project

# Set for the Snakemake that is being asked: the inputs of the rule `data_files`, as JSON.
ASKED_ABOUT = "REPROOF_ASKED_ABOUT"
UNKNOWN = "(inputs not recorded)"
"""Stands for the inputs of a file that Snakemake has no record of making."""
OWN_RULE = re.compile(
    r"^\s*((rule|checkpoint)\b(?!\s+all\b)[\s\w]*:|use rule|module\s+\w+:|include:(?!\s*RULES))",
    re.MULTILINE,
)
COMMENT = re.compile(r"^\s*#.*", re.MULTILINE)
QUOTED, WORD = re.compile(r"""["']([^"'\n]{1,250})["']"""), re.compile(r"[\w./+@-]{1,250}")
CODE_SUFFIXES = {".smk", ".py", ".r", ".rmd", ".qmd", ".do", ".ado", ".sh", ".jl", ".m", ".sql"}


class OwnRules:
    """The rules in a project's Snakefile besides `all`. Paths start from the project's root."""

    def __init__(self, project: Project, settings: dict[str, Any]) -> None:
        self.project, self.settings = project, settings
        self.snakefile = project.root / "Snakefile"

    @cached_property
    def exist(self) -> bool:
        return self.snakefile.is_file() and bool(OWN_RULE.search(_text_of(self.snakefile)))

    @cached_property
    def named_paths(self) -> list[str]:
        """The files that the Snakefile names, and those that its scripts name in turn.

        Snakemake does not list a rule's script. A path under data/ counts even if it is absent.
        """
        found: set[str] = set()
        pending = [self.snakefile] * self.exist
        while pending:
            for path in set(self._named_in(pending.pop())) - found:
                found.add(path)
                if is_code(path) and (self.project.root / path).is_file():
                    pending.append(self.project.root / path)
        return sorted(found)

    @property
    def files(self) -> list[str]:
        """The Snakefile, and the code that its own rules run."""
        code = (file for file in self.named_paths if is_code(file))
        return ["Snakefile", *(file for file in code if (self.project.root / file).is_file())]

    def named_sources(self) -> list[str]:
        """The `named_paths` that no rule makes, whether or not the others have been made yet."""
        present = [f for f in self.named_paths if (self.project.root / f).exists()]
        made = self.lineage(present) if present else {}
        return [file for file in self.named_paths if file not in made]

    def can_make(self, file: str) -> bool:
        """Whether a rule makes this file, and has all that it needs."""
        if not self.exist:
            return False
        return ASKED_ABOUT in os.environ or file in self._kept([file], "can_make")

    def lineage(self, files: list[str]) -> dict[str, list[str]]:
        """For each file behind these that a rule makes, the inputs that it was last made from."""
        return self._kept(files, "lineage") if self.exist and ASKED_ABOUT not in os.environ else {}

    def lineage_of_everything(self, files: list[str]) -> dict[str, list[str]]:
        """As `lineage`, and also for all that the default target makes."""
        if not self.exist:
            return {}
        summary = snakemake(self.project.root, self.settings, "--detailed-summary", "--cores", "1")
        rows = [*summary_rows(summary), *self._summary(files)]
        return {row["output_file"]: self._paths(row["input-file(s)"]) for row in rows}

    def due(self, files: list[str]) -> list[str]:
        """Those of these files that a rule makes, and would make again."""
        if not self.exist or not files:
            return []
        rows = self._summary(files)
        pending = {row["output_file"] for row in rows if row["plan"] != "no update"}
        return [file for file in files if file in pending]

    def expose_hidden_edits(self, files: list[str]) -> None:
        """Make Snakemake look again at a rule whose input changed but kept an older timestamp.

        That happens when a file is unzipped or restored. Dating the output before that input makes
        Snakemake compare their checksums.
        """
        root = self.project.root
        scripts = [file for file in self.named_paths if is_code(file)]
        for made, inputs in self.lineage(files).items():
            if made.startswith("results/") or not (root / made).exists():
                continue
            output = (root / made).stat()
            sources = [(root / f).stat() for f in (*inputs, *scripts) if (root / f).exists()]
            hidden = [
                source.st_mtime
                for source in sources
                if source.st_ctime > output.st_ctime and source.st_mtime <= output.st_mtime
            ]
            if hidden or (inputs == [UNKNOWN] and output.st_mtime > 1):
                earlier = min(hidden, default=2) - 1
                os.utime(root / made, (earlier, earlier))

    def _kept(self, files: list[str], question: str) -> dict[str, list[str]]:
        watched = (self.project.root / f for f in ("Snakefile", *files, *self.named_paths))
        version = digest(files, [*map(signature, watched)])
        path = self.project.scratch / f"own-rules/{question}-{digest(files)}.json"
        if (saved := read_json(path)).get("version") != version:
            saved = {"version": version, "made": self._made(files, question == "can_make")}
            write_json(path, saved)
        return dict(saved["made"])

    def _made(self, files: list[str], may_fail: bool) -> dict[str, list[str]]:
        try:
            rows = self._summary(files)
        except InputError:
            if may_fail:
                return {}
            raise
        return {row["output_file"]: self._paths(row["input-file(s)"]) for row in rows}

    def _summary(self, files: list[str]) -> list[dict[str, str]]:
        asking = {ASKED_ABOUT: json.dumps(files)}
        options = "--detailed-summary", "--cores", "1", "data_files"
        return summary_rows(snakemake(self.project.root, self.settings, *options, more=asking))

    def _paths(self, joined: str) -> list[str]:
        """Snakemake joins the inputs with commas, which a file's name may hold too."""
        if joined == "-":
            return [UNKNOWN]
        paths: list[str] = []
        for piece in filter(None, joined.split(",")):
            is_unfinished = paths and not (self.project.root / paths[-1]).exists()
            if is_unfinished and "/" not in piece:
                paths[-1] += f",{piece}"
            else:
                paths.append(piece)
        return paths

    def _named_in(self, file: Path) -> Iterator[str]:
        text, root = _text_of(file), self.project.root
        for name in {*QUOTED.findall(text), *WORD.findall(text)}:
            for folder in (root, file.parent):
                path = Path(os.path.relpath(folder / name, root)).as_posix()
                is_data = re.fullmatch(r"data/[^\s{}*]+\.\w+", path)
                if not path.startswith(("../", "results/")) and (
                    is_data or (root / path).is_file()
                ):
                    yield path


def is_code(file: str) -> bool:
    return Path(file).suffix.lower() in CODE_SUFFIXES


def _text_of(file: Path) -> str:
    return COMMENT.sub("", file.read_text(encoding="utf-8", errors="replace"))
