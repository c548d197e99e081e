"""A whole study in one process, by the same functions as the jobs, writing no result."""

from collections.abc import Callable
from functools import partial
from typing import Any

from reproof.compute import stages
from reproof.compute.collect import collect, stages_of
from reproof.pipeline.sources.preparing import use_current_data
from reproof.results import Results
from reproof.spec.config import load_config
from reproof.spec.project import Project
from reproof.study.record import Study
from reproof.study.validate import validate

RunStep = Callable[[str, Callable[[], Any]], Any]
"""Given a step's name and the function that computes it, returns its result, perhaps a kept one."""


def _afresh(step: str, work: Callable[[], Any]) -> Any:
    return work()


def cleaned(study: Study, project: Project, run: RunStep = _afresh) -> Results:
    """The study's results as far as its cleaned data."""
    results = Results(study, project, load_config(project.config))

    def clean() -> tuple[Any, Any]:
        use_current_data(study, project)
        return stages.clean(results), study.in_memory

    results.frames, prepared = run("data", clean)
    study.in_memory.update(prepared)
    if study.patterns:
        results.study = study.with_patterns_matched(results.frames)
    return results


def compute(study: Study, project: Project, run: RunStep = _afresh) -> Results:
    validate(study, project)
    results = cleaned(study, project, run)
    results.estimates = {}
    found = []
    for stage in stages_of(study):
        output = run(stage, partial(stages.COMPUTE[stage], results))
        results.estimates |= {(one.model, one.sample): one for one in output.estimates}
        results.kept_draws |= output.draws
        results.details |= output.details
        found.append(output.defined_numbers)
    results.numbers = run("numbers.csv", partial(collect, results, found))
    return results
