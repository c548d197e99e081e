"""One job, and the receipt that it leaves."""

import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reproof.errors import InputError
from reproof.pipeline.digests import signature
from reproof.pipeline.receipts import Digests, Receipt, digest_now, receipt_path
from reproof.spec.project import Project

# The environment variable in which a run hands its `--config` values to its jobs, as JSON.
OVERRIDES = "REPROOF_CONFIG"
GENERATED = ("results/", "data/derived/")


@dataclass(frozen=True)
class Job:
    """What a rule asked for. Paths start from the project's root, which is the working folder."""

    name: str
    study: str
    overrides: dict[str, Any]
    inputs: list[str]
    outputs: list[str]
    parameter: str
    project: Project = field(default_factory=Project)
    opened: Digests = field(default_factory=dict)
    """What the work has read besides the inputs, for the receipt."""

    @property
    def output(self) -> Path:
        return Path(self.outputs[0])

    @property
    def parts(self) -> list[str]:
        """The inputs that other jobs made as their share of this one's work."""
        return [file for file in self.inputs if Path(file).is_relative_to(self.project.scratch)]

    def is_forced(self) -> bool:
        """Whether the job runs although nothing has changed, as under `--forcerun`."""
        last = Receipt.read(self.project, self.outputs[0])
        if not last or last.parameter != self.parameter:
            return False
        return all(digest_now(self.project, file) == was for file, was in last.inputs.items())

    def note_read(self, files: Iterable[str], since: int) -> None:
        """Note what another program has read. `since` is when it started, in nanoseconds."""
        for file in files:
            # No digest matches a file that was saved meanwhile, so the job will run again.
            was_edited = (self.project.root / file).stat().st_ctime_ns > since
            self.opened[file] = "edited" if was_edited else digest_now(self.project, file)

    @contextmanager
    def recorded(
        self, fingerprint: str, declarations: Collection[str] = (), scripts: Path | None = None
    ) -> Iterator[None]:
        """Write the receipt once the work inside has succeeded.

        `fingerprint` is that of the files as this job found them, and stands for its
        `declarations`. `scripts` is the folder of any user's script that the work runs.
        """
        inputs = [file for file in self.inputs if file not in (*declarations, *self.parts)]
        receipt = Receipt(self.name, self.parameter, opened=self.opened)
        signatures = {file: signature(Path(file)) for file in inputs}
        receipt.inputs = {file: digest_now(self.project, file) for file in inputs}
        with self._noting_reads(receipt, scripts):
            yield
        is_untouched = all(signature(Path(file)) == was for file, was in signatures.items())
        receipt.is_sound = fingerprint == receipt.fingerprint and is_untouched
        for part in self.parts:
            theirs = Receipt.read(self.project, part)
            receipt.is_sound &= bool(theirs and theirs.is_sound)
            receipt.opened |= theirs.opened if theirs else {}
            receipt_path(self.project, part).unlink(missing_ok=True)
        if not receipt.is_sound:
            subject = f"the study {self.study}" if self.study else "the project"
            print(f"reproof: {subject} was edited during this run; run it again", file=sys.stderr)
        receipt.outputs = {file: digest_now(self.project, file) for file in self.outputs}
        receipt.write(self.project, self.outputs[0])

    @contextmanager
    def _noting_reads(self, receipt: Receipt, scripts: Path | None) -> Iterator[None]:
        """Add to the receipt whatever a script reads that is not among the job's inputs."""
        if not scripts:
            yield
            return
        from reproof.pipeline.planning.script_files import from_project_root
        from reproof.scripting.opened import imported_from, watch_scripts

        def note(path: Path) -> None:
            file = from_project_root(path, self.project) + "/" * path.is_dir()
            is_known = any(Path(file).is_relative_to(one) for one in (*self.inputs, *self.outputs))
            if not is_known and file not in receipt.opened:
                receipt.opened[file] = digest_now(self.project, file)

        watch_scripts(scripts, note)
        yield
        for module in imported_from(self.project.root):
            note(module)
        for file in receipt.opened:
            if file.startswith(GENERATED):
                cause = f"a script here reads {file}, which the build may not have made yet"
                raise InputError(f"{cause}; write its whole path out in the script", scripts)
