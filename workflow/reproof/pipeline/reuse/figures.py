"""Copies of a study's figures from earlier builds, so that an edit redraws only those it touches.

Snakemake removes a job's outputs before it runs, so the copies are kept outside results/.
"""

import logging
import shutil
from pathlib import Path
from typing import Any

from reproof.exhibits.reads import Reads
from reproof.figures import save_figure
from reproof.pipeline.digests import engine_digest, read_json, signature, write_json
from reproof.pipeline.jobs.job import Job
from reproof.pipeline.reuse.inputs import cleaned_from, figure_digest
from reproof.results import Results
from reproof.scripting.opened import imported_from

SUFFIXES = (".pdf", ".svg")
log = logging.getLogger("reproof")


class FigureCache:
    """The kept figures of one study. Each file is named by the digest of what it was drawn from."""

    def __init__(self, results: Results, job: Job) -> None:
        self.results, self.job = results, job
        self.folder = job.project.scratch / job.study / "figures"
        self.index = self.folder / f"{engine_digest()}.json"
        self.earlier = {} if job.is_forced() else read_json(self.index)
        self.sources = {str(source): source for source in results.study.sources}
        self.signatures = [signature(Path(file)) for file in job.inputs]
        self.data_files = cleaned_from(results)
        self.current: dict[str, tuple[Reads, str]] = {}

    def save_figure(self, results: Results, name: str, folder: Path) -> Reads:
        """Copy the figure into the folder if it is kept and still right, and otherwise draw it."""
        reads = self._earlier_reads(name)
        key = reads and self._key(name, reads)
        if reads and key and all((self.folder / f"{key}{end}").exists() for end in SUFFIXES):
            for suffix in SUFFIXES:
                shutil.copyfile(self.folder / f"{key}{suffix}", folder / f"{name}{suffix}")
            log.info("%s: unchanged", name)
        else:
            reads = save_figure(results, name, folder)
            key = self._key(name, reads)
            log.info("%s: drawn", name)
        if key:
            self.current[name] = reads, key
        return reads

    def keep(self, folder: Path) -> None:
        """Replace the copies by this job's figures, unless an input was saved while it ran."""
        shutil.rmtree(self.folder, ignore_errors=True)
        if self.signatures != [signature(Path(file)) for file in self.job.inputs]:
            return
        figures = self.results.study.figures
        # A figure that is copied opens no file, so the job's receipt would no longer list it.
        modules = {path.resolve() for path in imported_from(self.job.project.root)}
        is_tracked = not self.job.opened and modules <= {Path(f).resolve() for f in self.job.inputs}
        self.folder.mkdir(parents=True)
        listed = {}
        for name, (reads, key) in self.current.items():
            if is_tracked or figures[name].kind != "script":
                for suffix in SUFFIXES:
                    shutil.copyfile(folder / f"{name}{suffix}", self.folder / f"{key}{suffix}")
                listed[name] = _to_json(reads)
        # Written last: without it, the files of a job that was interrupted here are never used.
        write_json(self.index, listed)

    def _key(self, name: str, reads: Reads) -> str | None:
        if self.data_files is None:
            return None
        return figure_digest(self.results, name, reads, self.data_files)

    def _earlier_reads(self, name: str) -> Reads | None:
        if not (saved := self.earlier.get(name)) or saved["columns"].keys() - self.sources.keys():
            return None
        return Reads(
            **{part: set(saved[part]) for part in ("numbers", "labels", "terms", "kept")},
            fits={(model, sample) for model, sample in saved["fits"]},
            columns={self.sources[text]: set(asked) for text, asked in saved["columns"].items()},
        )


def _to_json(reads: Reads) -> dict[str, Any]:
    names = {part: sorted(found) for part, found in vars(reads).items() if part != "columns"}
    return names | {"columns": {str(s): sorted(asked) for s, asked in reads.columns.items()}}
