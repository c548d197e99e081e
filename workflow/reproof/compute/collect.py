"""Gathering every number of a study under its key."""

from reproof.compute.stages import COMPUTE
from reproof.errors import InputError
from reproof.keyed import Numbers
from reproof.results import Results
from reproof.study.record import Study


def stages_of(study: Study) -> list[str]:
    """The stages that the study calls for, in the order in which they are computed."""
    declared = {
        "estimates": study.models,
        "bootstraps": study.bootstrapped or study.forecasts,
        "simulations": study.simulations,
    }
    return [stage for stage in COMPUTE if declared.get(stage) or any(study.analyses(stage))]


def collect(results: Results, stages: list[dict[str, float]]) -> Numbers:
    """Every number of the study: the stages', then those that are computed from them."""
    study = results.study
    numbers = results.numbers = Numbers()
    with study.at():
        for stage in stages:
            numbers.add(stage)
    if study.values or study.described_tables:
        from reproof.analyses.descriptive import descriptive_statistics
        from reproof.analyses.values import study_values

        numbers.add(descriptive_statistics(study, results.frames))
    for name in study.computations:
        _compute(results, name)
    if study.values:
        with study.at("values"):
            numbers.add(study_values(study, results.frames, numbers))
    return numbers


def _compute(results: Results, name: str) -> None:
    from reproof.scripting.faults import script_faults

    function = results.function(name)
    with script_faults(function):
        found = function(results)
        if not isinstance(found, dict):
            raise InputError("a computation returns a dict of numbers by key")
        results.numbers.add({str(key): float(value) for key, value in found.items()})
