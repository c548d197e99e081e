"""Reading and validating the files that a plan is made from. `plan` keeps what this returns."""

from pathlib import Path

from reproof.importers.sources import sources_named
from reproof.pipeline.digests import digest, engine_digest
from reproof.pipeline.planning.fingerprints import Declarations
from reproof.pipeline.planning.plan import StepPlan, StudyPlan
from reproof.pipeline.planning.script_files import files_named, from_project_root
from reproof.pipeline.sources.origins import PreparationPlan
from reproof.prepare.declaration import Preparation
from reproof.spec.config import Config
from reproof.spec.project import Project
from reproof.spec.source import provenance_path
from reproof.study.record import load_study
from reproof.study.validate import validate
from reproof.tables import declared_tables


def plan_study(path: Path, project: Project, config: Config) -> tuple[StudyPlan, list[Path]]:
    """The study's plan, and the other files whose content or absence it depends on."""
    study = load_study(path)
    validate(study, project)
    declared = Declarations(study, project, config)
    data = [project.root / source.path for source in study.data_files]
    steps = {
        step: StepPlan(
            declared.fingerprint(step),
            [file.as_posix() for file in declared.files(step)],
            declared.script_files(step),
        )
        for step in declared.steps
    }
    plan = StudyPlan(
        title=study.title or study.name,
        data=list(dict.fromkeys(from_project_root(file, project) for file in data)),
        steps=steps,
        parts=declared.parts(),
        exhibits={"tables": list(declared_tables(study)), "figures": list(study.figures)},
        table_styles=sorted({t.style for t in study.tables.values() if t.kind == "regression"}),
    )
    script = [project.scripts, project.script(study.name)]
    named = [project.root / file for file in plan.script_files]
    printed = sources_named(project, study.name)
    described = map(provenance_path, [*data, *printed])
    return plan, [project.published(study.name), *script, *named, *printed, *described]


def plan_preparation(path: Path, project: Project) -> tuple[PreparationPlan | None, list[Path]]:
    """The script's plan, or None for a module of helpers, and the other files that it names."""
    if not (preparation := Preparation.read(path)):
        return None, []
    inputs = {
        name: from_project_root(project.root / source.path, project)
        for name, source in preparation.inputs.items()
    }
    declared = [source.path.as_posix() for source in preparation.inputs.values()]
    named = files_named(preparation.source, project, besides=declared)
    script = from_project_root(path, project)
    plan = PreparationPlan(script, inputs, named, digest(engine_digest(), preparation.source.code))
    return plan, [path.parent, *(project.root / file for file in named)]
