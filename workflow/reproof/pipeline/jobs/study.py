"""A study's jobs. Each reads what the steps before it wrote under results/<study>/."""

import json
from collections.abc import Callable
from pathlib import Path

from reproof.compute import stages
from reproof.compute.collect import collect, stages_of
from reproof.estimate.estimators.registry import DEFAULT, estimator_class
from reproof.keyed import read_csv, write_csv, written
from reproof.pipeline.jobs.job import Job
from reproof.pipeline.planning.fingerprints import Declarations
from reproof.pipeline.running.leftovers import remove_former_steps
from reproof.results import STAGE_NUMBERS, Results
from reproof.spec.config import Config, load_config
from reproof.spec.conventions import ConventionKeys
from reproof.spec.source import Provenance
from reproof.study.record import Study, load_study


def run(job: Job, work: Callable[[Results, Job], None]) -> None:
    project = job.project
    study = load_study(project.study_files()[job.study])
    settings = {key: value for key, value in job.overrides.items() if key != "studies"}
    config = load_config(project.config, settings)
    declared = Declarations(study, project, config)
    # One job's share of a step is <step>/<experiment>/<job>.jsonl.
    step = job.output.parents[1].name if job.name.endswith("_part") else job.output.name
    remove_former_steps(project, study.name, declared.steps)
    declarations = [file.as_posix() for file in declared.files(step)]
    scripts = project.scripts if project.script(study.name) in declared.files(step) else None
    with job.recorded(declared.fingerprint(step), declarations, scripts):
        results = Results(study, project, config)
        # These two steps run before the cleaned data exist, and use no list of columns.
        if study.patterns and step not in ("data", "simulations"):
            results.study = study.with_patterns_matched(results.frames)
        work(results, job)


def build_validators() -> None:
    """pydantic builds these on first use, which is most of the work of a small study's job."""
    for section in (Study, Config, ConventionKeys, Provenance, estimator_class(DEFAULT)):
        section.model_rebuild()


def clean(results: Results, job: Job) -> None:
    from reproof.data.store import write_frame

    frames = stages.clean(results)
    job.output.mkdir(parents=True, exist_ok=True)
    for source, path in results.cleaned_files.items():
        write_frame(frames[source], path)


def estimate(results: Results, job: Job) -> None:
    stages.estimate(results).write(job.output)


def robustness(results: Results, job: Job) -> None:
    stages.robustness(results).write(job.output)


def bootstrap_part(results: Results, job: Job) -> None:
    stages.resample_part(results, job.output.parent.name, int(job.output.stem), job.output)


def bootstrap(results: Results, job: Job) -> None:
    stages.resample(results, _parts_by_experiment(job)).write(job.output)


def simulate_part(results: Results, job: Job) -> None:
    stages.simulate_part(results, job.output.parent.name, int(job.output.stem), job.output)


def simulate(results: Results, job: Job) -> None:
    stages.simulate(results, _parts_by_experiment(job)).write(job.output)


def numbers(results: Results, job: Job) -> None:
    files = (results.folder / name / STAGE_NUMBERS for name in stages_of(results.study))
    collect(results, [json.loads(path.read_bytes()) for path in files]).write(job.output)


def bands(results: Results, job: Job) -> None:
    from reproof.pipeline.reuse.bands import bands_from_kept_refits

    found = bands_from_kept_refits(results, job)
    rows = [(key, *map(written, band)) for key, band in found.items()]
    write_csv(job.output, ("key", "low", "high"), rows)


def check_study(results: Results, job: Job) -> None:
    from reproof.check.review import review

    rows = read_csv(path) if (path := results.folder / "bands.csv").exists() else []
    found = {key: (float(low), float(high)) for key, low, high in rows}
    review(results, found).write(results.folder)


def mark_sources(results: Results, job: Job) -> None:
    from reproof.check.records import Check, read_rows
    from reproof.importers import sources

    checks = read_rows(results.folder / "checks.csv", Check)
    sources.mark_sources(results.project, results.study.name, checks, job.output)


def tables(results: Results, job: Job) -> None:
    from reproof.tables import write_tables

    write_tables(results, job.output)


def figures(results: Results, job: Job) -> None:
    from reproof.figures import write_figures
    from reproof.pipeline.reuse.figures import FigureCache

    cache = FigureCache(results, job)
    write_figures(results, job.output, cache.save_figure)
    cache.keep(job.output)


def _parts_by_experiment(job: Job) -> dict[str, list[Path]]:
    parts: dict[str, list[Path]] = {}
    for path in map(Path, job.parts):
        parts.setdefault(path.parent.name, []).append(path)
    return parts
