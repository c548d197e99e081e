"""Removing the results of studies and steps that the project no longer has."""

import shutil
from collections.abc import Collection
from pathlib import Path

from reproof.pipeline.receipts import Receipt, outputs_with_receipts, receipt_path
from reproof.spec.project import Project

# The steps that a study may have or not. Tables and figures are replaced a whole folder at a time.
OPTIONAL_STEPS = (
    *("data", "estimates", "robustness", "bootstraps", "simulations", "bands.csv", "figures"),
    "marked",
)


def remove_former_steps(project: Project, study: str, steps: Collection[str]) -> None:
    for step in OPTIONAL_STEPS:
        if step not in steps:
            _remove(project.output(study) / step)


def remove_former_studies(project: Project) -> None:
    """Only what a job's receipt lists: the user's own rules may write under results/ too."""
    current = {*project.study_files(), "paper"}
    for output in outputs_with_receipts(project):
        match Path(output).parts:
            case ("results", study, _):
                pass
            case ("results", file) if file.endswith(".pdf"):
                study = file.removesuffix(".pdf")
            case _:
                continue
        if study not in current and (receipt := Receipt.read(project, output)):
            for file in receipt.outputs:
                _remove(project.root / file)
            receipt_path(project, output).unlink(missing_ok=True)
            if project.output(study).is_dir() and not any(project.output(study).iterdir()):
                _remove(project.output(study))


def _remove(path: Path) -> None:
    """Several jobs may be removing the same thing."""
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
