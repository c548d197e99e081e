"""The stages that compute. Each takes a study's results so far, and returns what it adds."""

from __future__ import annotations

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from reproof.compute.output import Output
from reproof.results import Results

if TYPE_CHECKING:
    from reproof.data.frame import Frame
    from reproof.simulate.bootstrap import Resampling
    from reproof.simulate.montecarlo import Experiment
    from reproof.spec.source import DataFile

log = logging.getLogger("reproof")


def clean(results: Results) -> dict[DataFile, Frame]:
    if not results.study.sources:
        return {}
    from reproof.data.clean import clean

    frames = clean(results.study, results.project.root)
    for source, frame in frames.items():
        log.info("%s: %s rows", source.path, f"{frame.size:,}")
    return frames


def estimate(results: Results) -> Output:
    from reproof.estimate.fitting import fit_models

    study, output = results.study, Output()
    for fitted in fit_models(study.fitted_models, results.frame_of, study.at_model):
        output.estimates += fitted.estimates
        output.numbers |= fitted.numbers
        for key, table in fitted.details.items():
            import pandas as pd

            output.details[key] = pd.DataFrame(table)
    return _analyse(results, "estimates", output)


def robustness(results: Results) -> Output:
    return _analyse(results, "robustness", Output())


def _analyse(results: Results, stage: str, output: Output) -> Output:
    """Add to `output` the results of the analyses that this stage computes."""
    for key, name, analysis in results.study.analyses(stage):
        with results.study.at(key, name):
            found = analysis.compute(name, results)
        output.numbers |= found.numbers
        output.details |= found.details
    return output


def _experiment(results: Results, name: str) -> Experiment:
    from reproof.simulate.montecarlo import Experiment

    spec = results.study.simulations[name]
    function = results.function(spec.function or name)
    return Experiment(results.study.name, name, spec, function, results.config)


def simulate(results: Results, parts: dict[str, list[Path]] | None = None) -> Output:
    """`parts` are the files of the experiments that were spread over jobs."""
    from reproof.simulate import montecarlo

    output = Output()
    for name in results.study.simulations:
        one, files = _experiment(results, name), (parts or {}).get(name)
        output.add(name, montecarlo.combine(one, files) if files else montecarlo.simulate(one))
    return output


def simulate_part(results: Results, name: str, job: int, path: Path) -> None:
    from reproof.simulate.montecarlo import run_part

    run_part(_experiment(results, name), job, path)


def _resampling(results: Results, model: str, sample: str) -> Resampling:
    from reproof.simulate.bootstrap import Resampling

    study = results.study
    fit = results.fit(model, sample)
    return Resampling(study.name, fit, results.config)


def resample(results: Results, parts: dict[str, list[Path]] | None = None) -> Output:
    """Bootstraps, forecasts and adjusted p-values. `parts` are the files of spread-out jobs."""
    from reproof.simulate.bootstrap import bootstrap, combine
    from reproof.simulate.forecast import forecast

    study, output = results.study, Output()
    for name, (model, sample) in study.bootstrapped.items():
        with study.at_model(model, "bootstrap"):
            one, files = _resampling(results, model, sample), (parts or {}).get(name)
            output.add(one.key, combine(one, files) if files else bootstrap(one))
    for name, spec in study.forecasts.items():
        with study.at("forecasts", name):
            fit = results.fit(spec.model, spec.sample)
            output.add(name, forecast(study.name, name, spec, fit, results.config))
    return _analyse(results, "bootstraps", output)


def resample_part(results: Results, name: str, job: int, path: Path) -> None:
    from reproof.simulate.bootstrap import run_part

    model, sample = results.study.bootstrapped[name]
    with results.study.at_model(model, "bootstrap"):
        run_part(_resampling(results, model, sample), job, path)


COMPUTE: dict[str, Callable[..., Output]] = {
    "estimates": estimate,
    "robustness": robustness,
    "bootstraps": resample,
    "simulations": simulate,
}
