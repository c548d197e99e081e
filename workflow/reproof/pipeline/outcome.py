"""The verdict on a whole build: what `check` fails on, and what the end of a run reports."""

import re
from collections.abc import Iterator
from pathlib import Path

from reproof.check.summary import Findings
from reproof.errors import NAMES_LISTED
from reproof.pipeline.planning.plan import Plan

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


def findings_of(plan: Plan, studies: list[str]) -> Findings:
    return Findings.read([plan.project.output(name) for name in studies])


def unchecked_values(plan: Plan) -> Iterator[str]:
    """Why published values have escaped the check. Each reason fails it."""
    project, names = plan.project, plan.project.study_files()
    for path in sorted(project.published("any").parent.glob("[!.~]*")):
        own = project.published(path.stem)
        if path.suffix.lower() == ".csv" and path.stem not in names and _has_values(path):
            advice = "rename it after its study, or remove it"
            yield f"{path} is not checked, as there is no study '{path.stem}'; {advice}"
        elif path.suffix.lower() in TABLE_SUFFIXES and path.stem in names and not own.exists():
            yield f"{path} is not checked; save it as {own}"
    for name, missing in plan.not_run.items():
        is_excused = missing.is_expected or plan.config["skip_private"]
        if not is_excused and _has_values(project.published(name)):
            yield f"{name} has published values, and did not run for want of data: {missing.remedy}"
    if not plan.studies:
        yield "no study ran, so nothing was checked"


def remarks(plan: Plan) -> Iterator[str]:
    """What a build left out, which is named and fails nothing."""
    not_run = plan.not_run
    if plan.config["skip_private"]:
        if skipped := [name for name, missing in not_run.items() if not missing.is_expected]:
            yield f"Skipped, as their data are private: {', '.join(skipped)}"
        not_run = {name: missing for name, missing in not_run.items() if missing.is_expected}
    for remedy in dict.fromkeys(missing.remedy for missing in not_run.values()):
        waiting = ", ".join(name for name, one in not_run.items() if one.remedy == remedy)
        yield f"Not run, for want of data: {waiting}. To get the data: {remedy}"
    names = plan.project.study_files()
    if left_out := [name for name in names if name not in plan.chosen]:
        yield f"Left out by --config studies: {', '.join(left_out)}"
    unused = [str(path) for path in _unused_prose(plan) if path.stem not in names]
    if unused and plan.has_paper:
        yield f"Not in the paper, as no study has that name: {', '.join(unused)}"


def summary(plan: Plan, current: list[str]) -> Iterator[str]:
    """The lines that end a run. `current` names the studies whose checks are up to date."""
    if current:
        findings = findings_of(plan, current)
        if behind := [name for name in plan.studies if name not in current]:
            names = ", ".join(behind) if len(behind) <= NAMES_LISTED else f"{len(behind)} studies"
            yield f"Not counted here, as their checks are not up to date: {names}"
        yield from findings.counts()
        yield from findings.remarks()
        if findings.failures():
            yield "`snakemake --cores 1 check` lists what fails"
    yield from (f"The check fails: {reason}" for reason in unchecked_values(plan))
    yield from remarks(plan)


def has_published_values(plan: Plan) -> bool:
    return any(_has_values(plan.project.published(name)) for name in plan.chosen)


def _has_values(published: Path) -> bool:
    """Whether any line follows the header."""
    lines = published.read_bytes().splitlines() if published.is_file() else []
    return sum(bool(line.strip(b' \t,;"')) for line in lines) > 1


def _unused_prose(plan: Plan) -> list[Path]:
    """The sections that no other file of the paper reads."""
    sources = [
        Path(file) for file in (*plan.prose, *plan.documents.sources) if file.endswith(".tex")
    ]
    text = b"".join(path.read_bytes() for path in sources).decode(errors="replace")
    read = {Path(name).stem for name in re.findall(r"\\(?:input|include)\s*\{([^}]*)\}", text)}
    return [p for p in sources if p == plan.project.prose(p.stem) and p.stem not in read]
