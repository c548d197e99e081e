"""Keep the result of each of a study's steps until something that the step uses has changed."""

import itertools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from reproof.check.rounding import Refits
from reproof.pipeline.planning.fingerprints import Declarations
from reproof.pipeline.sources.preparing import files_behind
from reproof.scripting.opened import imported_from, watch_scripts
from reproof.spec.project import Project
from reproof.spec.source import provenance_path
from reproof.watch.files import Signatures, WatchedFiles

Value = TypeVar("Value")
# The steps whose results each step reads. Any other step reads those of all the steps before it.
NEEDS = {
    "data": (),
    "estimates": ("data",),
    "robustness": ("data",),
    "bootstraps": ("data", "estimates"),
    "simulations": (),
}


@dataclass(frozen=True)
class Kept:
    """A result, with what it was computed from."""

    value: Any
    version: int
    """Differs between any two results, so that later steps can tell when this one is new."""
    key: object
    files: Signatures


class Steps:
    """The kept results of one study's steps, and of its figures."""

    def __init__(self, project: Project, files: WatchedFiles) -> None:
        self.project, self.files = project, files
        self.kept: dict[str, Kept] = {}
        self.versions: dict[str, int] = {}
        """Of the steps that this update has reached."""
        self.computed: list[str] = []
        """The steps that this update could not reuse."""
        self.refits: dict[str, Refits] = {}
        """Those behind the last rounding bands, by their digests."""
        self._counter = itertools.count()
        self._opened: dict[str, set[Path]] = {"script": set(), "prepare": set()}
        self._data_files: list[Path] = []
        self._modules: Signatures = {}
        watch_scripts(project.scripts, lambda path: self._note("script", path))
        watch_scripts(project.root / "workflow/prepare", lambda path: self._note("prepare", path))

    def _note(self, reader: str, path: Path) -> None:
        self._opened[reader].add(path)
        self.files.signatures([path])

    def start_update(self) -> None:
        self.versions, self.computed = {}, []
        if self.files.signatures(self._modules) != self._modules:
            self.kept, self.refits = {}, {}
            for name, module in list(sys.modules.items()):
                if Path(getattr(module, "__dict__", {}).get("__file__") or "") in self._modules:
                    del sys.modules[name]

    def end_update(self, study_file: Path) -> None:
        """Forget what may have been computed from a file that was saved meanwhile."""
        # Each run of a script imports those in its own folder afresh, but no others.
        own = [(self.project.root / "workflow" / one).resolve() for one in ("scripts", "prepare")]
        modules = imported_from(self.project.root)
        self._modules = self.files.signatures(
            path for path in modules if not any(map(path.is_relative_to, own))
        )
        # The study file is read once, before any step.
        if self.files.changed() - {study_file.absolute()}:
            for step in self.computed:
                self.kept.pop(step, None)
            self.refits = {}

    def run(self, declared: Declarations, step: str, work: Callable[[], Value]) -> Value:
        """The result of one of the pipeline's steps, which `work` computes if it must."""
        project, study = self.project, declared.study
        paths = [project.root / file for file in declared.script_files(step)]
        earlier = [self.versions.get(name) for name in NEEDS.get(step, self.versions)]
        key: list[object] = [declared.fingerprint(step), earlier]
        readers = ["script"] * (project.script(study.name) in declared.files(step))
        if step == "data":
            # It also refuses any out-of-date file that the script or a model opens.
            paths = [project.root / file for file in files_behind(study, project)]
            paths += [provenance_path(path) for path in paths if path.suffix]
            readers = ["prepare"]
        elif step == "checks.csv":
            paths += [project.published(study.name), project.script(study.name)]
        elif step == "bands.csv":
            paths.append(project.published(study.name))
        key.append(self.files.signatures(paths))
        if step == "data":
            self._data_files = paths
        value = self.reuse(step, lambda _: key, work, readers)
        self.versions[step] = self.kept[step].version
        return value

    def data_files(self) -> object:
        """The state of every file behind the study's data, their descriptions too."""
        files = [*self._data_files, *sorted(self._opened["prepare"])]
        return list(self.files.signatures(files).values())

    def reuse(
        self,
        name: str,
        key_of: Callable[[Value], object],
        work: Callable[[], Value],
        readers: list[str],
    ) -> Value:
        """`readers` are the kinds of script whose opened files the result may depend on."""
        kept = self.kept.get(name)
        if not kept or key_of(kept.value) != kept.key or self._has_changed(kept.files):
            self.computed.append(name)
            value = work()
            opened = self.files.signatures([path for one in readers for path in self._opened[one]])
            kept = self.kept[name] = Kept(value, next(self._counter), key_of(value), opened)
        found: Value = kept.value
        return found

    def _has_changed(self, files: Signatures) -> bool:
        return self.files.signatures(files) != files
