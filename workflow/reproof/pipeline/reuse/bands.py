"""Keeping the refits behind the rounding bands, so that an edit repeats only those it touches."""

import logging
from pathlib import Path

import numpy as np

from reproof.check.rounding import Refits, refitted_parts, rounding_bands
from reproof.check.verdicts import Band
from reproof.files import replacing
from reproof.pipeline.digests import content_digest, signature
from reproof.pipeline.jobs.job import Job
from reproof.pipeline.reuse.inputs import cleaned_from, refits_digest
from reproof.results import Results
from reproof.spec.source import provenance_path

log = logging.getLogger("reproof")


def bands_from_kept_refits(results: Results, job: Job) -> dict[str, Band]:
    if (data := cleaned_from(results)) is None:
        return rounding_bands(results)
    scratch = job.project.scratch
    descriptions = [provenance_path(source.path) for source in results.study.data_files]
    signatures = list(map(signature, descriptions))
    files = [data, [content_digest(path, scratch) for path in descriptions]]
    folder = scratch / job.study / "refits"
    paths = {
        part: folder / f"{refits_digest(results, part, files)}.npz"
        for part in refitted_parts(results)
    }
    kept = [] if job.is_forced() else [part for part, path in paths.items() if path.exists()]
    refits = {part: _read(paths[part]) for part in kept}
    bands = rounding_bands(results, refits)
    log.info("refitted: %s", ", ".join(part for part in paths if part not in kept))
    folder.mkdir(parents=True, exist_ok=True)
    for path in set(folder.iterdir()) - set(paths.values()):
        path.unlink()
    if signatures == list(map(signature, descriptions)):
        for part in paths.keys() - kept:
            _write(paths[part], refits[part])
    return bands


def _read(path: Path) -> Refits:
    with np.load(path) as saved:
        return dict(zip(saved["keys"].tolist(), saved["draws"], strict=True))


def _write(path: Path, refits: Refits) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, keys=list(refits), draws=list(refits.values()))
