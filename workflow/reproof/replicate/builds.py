"""Running a build from a command, and reading what a build left behind."""

import json
import shutil
import stat
import zipfile
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from reproof.errors import InputError
from reproof.keyed import Numbers
from reproof.pipeline.running.launch import snakemake
from reproof.pipeline.sources.withheld import read_withheld
from reproof.spec.project import Project
from reproof.study.lookup import outside_project

RECORD = "build.json"
# The target for everything that reproof's own rules make. Studies that lack data are skipped.
OWN_TARGETS = ("reproof_results",)
Files = dict[Path, Path | bytes]
"""For each path relative to a project's root, the file to copy there or the bytes to write."""


def build(root: Path, settings: dict[str, Any], cores: int, *options: str) -> "Built":
    """Bring the project at `root` up to date. `settings` are its `--config` values."""
    require_project(root)
    # In a package that lacks private data, a rule of the user's own may be unable to run.
    is_complete = all((root / file).exists() for file in read_withheld(Project(root)))
    snakemake(
        root, settings, *(() if is_complete else OWN_TARGETS), "--cores", str(cores), *options
    )
    return Built.at(root)


def require_project(root: Path) -> None:
    if not (root / "Snakefile").exists():
        raise outside_project(Project(root))


def copy_into(folder: Path, files: Mapping[Path, Path | bytes]) -> None:
    """Write copies, not links, so that a build in `folder` cannot change the originals."""
    for path, content in files.items():
        (target := folder / path).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            target.write_bytes(content)
        else:
            shutil.copyfile(content, target)
            target.chmod(file_mode(content))


def file_mode(content: Path | bytes) -> int:
    """Standard permissions. An executable file stays so, since a rule may run it directly."""
    is_executable = isinstance(content, Path) and content.stat().st_mode & stat.S_IXUSR
    return 0o755 if is_executable else 0o644


class Built:
    """The results of a build: a project's folder, its results/ folder, or a package's zip.

    Paths are relative to the project's root. The lists are empty for a build by version 0.1.
    """

    def __init__(self, results: Path | zipfile.Path) -> None:
        self.results = results
        record = json.loads((results / RECORD).read_bytes())
        self.studies: list[str] = record["studies"]
        """The studies that ran."""
        self.chosen: list[str] = record["studies"] + record["not_run"]
        """The studies that were asked for, whether or not they ran."""
        self.settings: dict[str, Any] = record["config"] | {"studies": self.chosen}
        """The `--config` values that repeat the build."""
        self.read: list[str] = record.get("read", [])
        """Every source file that the build read."""
        self.text: list[str] = record.get("text", [])
        """The files that the paper and the project's own documents read."""
        self.made: list[str] = record.get("made", [])
        """The files and folders that reproof's rules made under results/."""
        self.derived: dict[str, list[str]] = record.get("derived", {})
        """For each generated data file, what it was made from."""
        self.reads: dict[str, list[str]] = record.get("reads", {})
        """For each study, its data files and the other files that its script needs."""

    @classmethod
    def at(cls, path: Path) -> "Built":
        if not path.exists():
            raise InputError("there is no such file or folder", path)
        if path.is_file() and not zipfile.is_zipfile(path):
            raise InputError("is neither a folder nor a zip file", path)
        top = zipfile.Path(path) if path.is_file() else path
        inside = [folder / "results" for folder in top.iterdir()] if path.is_file() else []
        for results in (top, top / "results", *inside):
            if (results / RECORD).exists():
                return cls(results)
        raise InputError("has no finished build; run `snakemake --cores 4` first", path.resolve())

    @property
    def has_paper(self) -> bool:
        """Whether the build made reproof's own paper, and not only the user's documents."""
        return "results/paper" in self.made

    @cached_property
    def numbers(self) -> dict[str, Numbers]:
        """The numbers of each study that ran."""
        files: dict[str, Any] = {name: self.results / name / "numbers.csv" for name in self.studies}
        return {name: Numbers.read(f) if f.exists() else Numbers() for name, f in files.items()}
