"""The jobs that belong to no one study: getting and preparing data, the check, and the paper."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from reproof.check.records import Check, write_rows
from reproof.errors import InputError
from reproof.pipeline import outcome
from reproof.pipeline.build_record import build_record, read_by_documents, rule_graph
from reproof.pipeline.jobs.job import Job
from reproof.pipeline.planning.plan import Plan, make_plan
from reproof.pipeline.receipts import outputs_with_receipts, receipt_path
from reproof.pipeline.report import write_report_files
from reproof.pipeline.running.leftovers import (
    remove_former_steps,
    remove_former_studies,
)

if TYPE_CHECKING:
    from reproof.spec.config import Config


def run(job: Job, work: Callable[[Plan, Job], None]) -> None:
    plan = make_plan(job.project, job.overrides)
    remove_former_studies(job.project)
    _remove_former_documents(plan)
    for name, study in plan.studies.items():
        remove_former_steps(job.project, name, study.steps)
    if not job.outputs:
        work(plan, job)
        return
    preparation = plan.sources.preparations.get(job.outputs[0])
    scripts = Path(preparation.script).parent if preparation else None
    declarations = [preparation.script] if preparation else [job.project.config.as_posix()]
    with job.recorded(plan.fingerprints.get(job.outputs[0], ""), declarations, scripts):
        work(plan, job)


def fetch(plan: Plan, job: Job) -> None:
    from reproof.data.provenance.fetch import fetch

    files = [file for study in plan.chosen.values() for file in study.reads]
    for file in plan.sources.downloads(files):
        fetch(Path(file))


def prepare(plan: Plan, job: Job) -> None:
    from reproof.pipeline.sources.preparing import run_script

    job.output.write_bytes(run_script(plan.sources, job.outputs[0], {}))


def scorecard(plan: Plan, job: Job) -> None:
    write_rows(job.output, Check, outcome.findings_of(plan, list(plan.studies)).checks)


def check(plan: Plan, job: Job) -> None:
    findings = outcome.findings_of(plan, list(plan.studies))
    if failures := [*outcome.unchecked_values(plan), *findings.failures()]:
        lines = "\n  ".join(["the check fails:", *failures])
        raise InputError("\n".join([lines, *findings.remarks(), *outcome.remarks(plan)]))


def paper(plan: Plan, job: Job) -> None:
    from reproof.paper import assemble

    titles = {name: study.title for name, study in plan.studies.items()}
    not_run = {name: (plan.chosen[name].title, one.remedy) for name, one in plan.not_run.items()}
    assemble(plan.project, _config(plan), titles, not_run)


def pdf(plan: Plan, job: Job) -> None:
    from reproof.paper import compile_pdf

    compile_pdf(plan.project, _config(plan))


def study_paper(plan: Plan, job: Job) -> None:
    from reproof.paper import assemble_study

    name = job.output.parent.name
    assemble_study(plan.project, _config(plan, name), name)


def study_pdf(plan: Plan, job: Job) -> None:
    from reproof.paper import compile_pdf

    compile_pdf(plan.project, _config(plan, job.output.stem), job.output.stem)


def html(plan: Plan, job: Job) -> None:
    from reproof.paper import compile_html

    derived = json.loads(plan.project.build_record.read_bytes())["derived"]
    compile_html(plan.project, _config(plan), rule_graph(plan), derived)


def workbook(plan: Plan, job: Job) -> None:
    from reproof.paper.workbook import write_workbook

    write_workbook(plan.project, plan.studies, job.output)


def report_files(plan: Plan, job: Job) -> None:
    write_report_files(plan, job.output)


def overleaf(plan: Plan, job: Job) -> None:
    from reproof.documents.overleaf import overleaf_files
    from reproof.paper import write_overleaf_zip

    own = {}
    if plan.documents.sources:
        private = [
            name for name, one in plan.studies.items() if plan.sources.are_private(one.reads)
        ]
        own = overleaf_files(plan.documents, read_by_documents(plan), private)
    write_overleaf_zip(plan.project, job.output, own, plan.has_paper)


def latex_package(plan: Plan, job: Job) -> None:
    from reproof.documents.latex_package import ignore_in_git, package_files, write_package
    from reproof.paper.built import BuiltStudy

    project = plan.project
    built = [BuiltStudy(n, study.title, project.output(n)) for n, study in plan.studies.items()]
    files = package_files(
        built, [name for name in project.study_files() if name not in plan.studies]
    )
    ignore_in_git(project.root)
    for folder in plan.documents.folders:
        write_package(files, project.root / folder)


def document(plan: Plan, job: Job) -> None:
    from reproof.documents.latexmk import date_of_first_build
    from reproof.documents.reuse import compile_if_changed

    given = _config(plan).date
    date, started = given or date_of_first_build(plan.project), time.time_ns()
    compiled = compile_if_changed(plan.documents, plan.documents.pdfs[job.outputs[0]], date)
    job.output.write_bytes(compiled.pdf)
    job.note_read(compiled.read, started)
    if not given:
        job.note_read([plan.project.date.as_posix()], time.time_ns())


def paper_in_word(plan: Plan, job: Job) -> None:
    from reproof.documents.word.convert import write_paper_docx

    write_paper_docx(plan.project, job.output)


def table_in_word(plan: Plan, job: Job) -> None:
    from reproof.documents.word.convert import write_table_docx
    from reproof.tables.record import Table

    write_table_docx(Table.read(job.output.parent / f"tables/{job.output.stem}.json"), job.output)


def record_build(plan: Plan, job: Job) -> None:
    text = json.dumps(build_record(plan), indent=1, ensure_ascii=False)
    job.output.write_text(text + "\n", encoding="utf-8")


def _remove_former_documents(plan: Plan) -> None:
    """Remove the PDF of a document, or the Word file of a table, that the project no longer has."""
    project = plan.project
    made = map(Path, outputs_with_receipts(project))
    tables = [p.as_posix() for p in made if p.suffix == ".docx" and p.parent.name in plan.studies]
    for output in (*outputs_with_receipts(project, of_documents=True), *tables):
        if output not in plan.fingerprints:
            (project.root / output).unlink(missing_ok=True)
            receipt_path(project, output).unlink(missing_ok=True)


def _config(plan: Plan, study: str = "") -> "Config":
    """The project's settings; for one study's own paper, with that study's title."""
    from reproof.spec.config import Config

    default = "A replication" if outcome.has_published_values(plan) else "Results"
    title = plan.studies[study].title if study else plan.config["title"] or default
    return Config.model_validate(plan.config | {"title": title})
