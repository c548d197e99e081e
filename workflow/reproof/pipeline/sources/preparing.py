"""Prepared data for a job, or for a study that is computed in memory."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reproof.errors import InputError
from reproof.pipeline.planning.script_files import (
    GENERATED,
    files_named,
    from_project_root,
    model_files,
)
from reproof.pipeline.receipts import Receipts
from reproof.pipeline.sources.origins import PREPARED, PreparationPlan, Sources
from reproof.prepare.declaration import Preparation
from reproof.scripting.script import ScriptSource
from reproof.spec.project import Project
from reproof.study.record import Study
from reproof.study.validate import script_functions

if TYPE_CHECKING:
    import pandas as pd


def run_script(sources: Sources, prepared: str, in_memory: Mapping[Path, "pd.DataFrame"]) -> bytes:
    """The content of this prepared file. `in_memory` takes the place of any of its inputs."""
    from reproof.prepare.run import prepare

    root = sources.project.root
    preparation = Preparation.read(root / sources.preparations[prepared].script)
    assert preparation
    return prepare(preparation, sources.arguments(prepared), root, in_memory)


def use_current_data(study: Study, project: Project) -> None:
    """See that the study reads no derived file that is out of date, writing none of them.

    A preparing script is run in memory. What only Snakemake can bring up to date is refused.
    """
    named = [source for source in study.data_files if source not in study.in_memory]
    data = {source: from_project_root(project.root / source.path, project) for source in named}
    opened = _script_files(study, project)
    sources = _sources_behind([*data.values(), *opened], project)
    scripted = [f for f in sources.upstream([*data.values(), *opened]) if f in sources.preparations]
    receipts = Receipts(project, {file: sources.fingerprint(file) for file in scripted})
    stale = [file for file in scripted if not receipts.is_current(file)]
    # A script that opens a file itself gets what is on the disk.
    opened += [file for prepared in stale for file in sources.preparations[prepared].script_files]
    _refuse([file for file in stale if file in opened])
    others = sources.unprepared([*data.values(), *opened])
    for file in others:
        sources.refuse_left_over(file)
    if made := [file for file in others if file in sources.own_rules.lineage(others)]:
        sources.own_rules.expose_hidden_edits(others)
        _refuse(sources.own_rules.due(made))
    frames: dict[Path, Any] = {}
    for file in stale:
        from reproof.prepare.run import from_parquet

        frames[Path(file)] = from_parquet(run_script(sources, file, frames))
    study.in_memory.update({s: frames[Path(f)] for s, f in data.items() if Path(f) in frames})


def files_behind(study: Study, project: Project) -> list[str]:
    """Every file that decides what `use_current_data` does and what the study's data then hold."""
    named = [from_project_root(project.root / one.path, project) for one in study.data_files]
    # A file that the script opens matters here only if something has to make it.
    named += [file for file in _script_files(study, project) if GENERATED.fullmatch(file)]
    sources = _sources_behind(named, project)
    made = sources.lineage(named)
    rules = sources.own_rules.files if made.keys() - sources.preparations.keys() else []
    return sorted({*named, *rules, *(file for inputs in made.values() for file in inputs)})


def _sources_behind(files: list[str], project: Project) -> Sources:
    """Reading no script if none is needed, so that a broken one stops only those who use it."""
    preparations: dict[str, PreparationPlan] = {}
    for path in project.preparing_scripts() if any(map(PREPARED.fullmatch, files)) else ():
        from reproof.pipeline.planning.validation import plan_preparation

        if plan := plan_preparation(path, project)[0]:
            preparations[from_project_root(project.prepared(path), project)] = plan
    return Sources(project, preparations, {})


def _script_files(study: Study, project: Project) -> list[str]:
    """The files besides the data that the study's models or its script open themselves."""
    read = model_files(study, project)
    if not (functions := script_functions(study)) or not project.script(study.name).is_file():
        return read
    script = ScriptSource.read(project.script(study.name)).used_by(functions.values())
    return [*read, *files_named(script, project)]


def _refuse(files: list[str]) -> None:
    if files:
        command = f"snakemake --cores 4 {' '.join(files)}"
        raise InputError(f"is missing or out of date; run `{command}` first", files[0])
