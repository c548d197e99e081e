"""Importing Stata logs in two steps: drafting their models, and giving their numbers keys."""

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

from reproof.check.published import read_published
from reproof.check.verdicts import Band
from reproof.errors import InputError, quoted
from reproof.importers.importing import (
    Imported,
    catalogue_of,
    distinct_sources,
    mismatched,
    pairing_summary,
)
from reproof.importers.pairing.pair import pair
from reproof.importers.readers.read import NOT_PDF
from reproof.importers.readers.structure import printed_table
from reproof.importers.readers.text import aligned_tables
from reproof.importers.rows import NO_KEY, published_rows
from reproof.importers.stata.drafts import Drafter
from reproof.importers.stata.history import DataState, require_expanded
from reproof.importers.stata.keys import table_keys
from reproof.importers.stata.log import is_log
from reproof.importers.stata.steps import FitName, Log, Step
from reproof.importers.stata.study_text import DraftedStudy, study_text
from reproof.importers.stata.variables import LackingVariablesError
from reproof.importers.table import PrintedTable
from reproof.keyed import Numbers
from reproof.results import Results

MOST_NAMED = 5


def read_logs(sources: list[Path], pages: list[int] | None) -> tuple[list[Log], list[Path]]:
    """The logs among the sources, and the paths of the other sources."""
    paths = distinct_sources(sources)
    logs = list(filter(is_log, paths))
    if logs and pages is not None:
        raise InputError(NOT_PDF, logs[0])
    return [*map(Log.read, logs)], [path for path in paths if path not in logs]


def draft_models(logs: list[Log], results: Results) -> DraftedStudy:
    """Give each estimation its fit. `results` need only have the study's cleaned data."""
    study = results.study
    text = study_text(study.file)
    loaded = {step.data.file for log in logs for step in log.steps if step.is_estimation}
    drafter, earlier = Drafter(results, loaded), _earlier_fits(results)
    commented = dict(re.findall(r"^ *# (.*?)\r?\n *([^\s#:]+):", text, re.MULTILINE))
    for log in logs:
        before: DataState | None = None
        for step in log.steps:
            if not step.is_estimation:
                why = "loops are not interpreted" if step.entry.body else "reproof does not know it"
                log.notes += [_no_model(step, why)] * bool(step.tables)
                continue
            log.notes += _data_notes(before, step)
            before, comment = step.data, f"{log.path.name}: {step.title}"
            if (log.path.name, step.title) in earlier:
                step.fit = earlier[log.path.name, step.title]
            elif model := study.fitted_models.get(commented.get(comment, "")):
                step.fit = FitName(commented[comment], model.samples[0])
            else:
                _draft(drafter, log, step, comment)
    return DraftedStudy(study.file, drafter.additions.added_to(text, study.file), drafter.additions)


def _draft(drafter: Drafter, log: Log, step: Step, comment: str) -> None:
    try:
        require_expanded(step.text)
        step.fit = drafter.draft(step, comment)
    except InputError as error:
        log.notes.append(_no_model(step, error.cause))
        if isinstance(error, LackingVariablesError):
            log.lacking |= {name: step.data.made.get(name) for name in error.names}


def _no_model(step: Step, cause: str) -> tuple[int, str]:
    return step.entry.line, f"no model was drafted for {quoted(step.entry.command)}: {cause}"


def _earlier_fits(results: Results) -> dict[tuple[str, str], FitName | None]:
    """The fit of each command that was imported before; None if the user has cleared its keys."""
    published, models = results.project.published(results.study.name), results.study.fitted_models
    fits: dict[tuple[str, str], FitName | None] = {}
    values = read_published(published) if published.exists() else []
    keyed = {(value.source, value.table) for value in values if value.key}
    for value in values:
        model, sample, *_ = (*value.key.split("/"), "")
        if model in models and sample in models[model].samples:
            fits.setdefault((value.source, value.table), FitName(model, sample))
        elif (value.source, value.table) not in keyed and value.note != NO_KEY:
            fits[value.source, value.table] = None
    return fits


def _data_notes(before: DataState | None, step: Step) -> list[tuple[int, str]]:
    """What happened to the data between the last estimation and this one."""
    notes, now = [], step.data
    if before and before.file != now.file:
        notes.append(f"the log now uses the data set {quoted(now.file)}")
    elif before and not set(before.changes) <= set(now.changes):
        notes.append("the data were restored or loaded again")
    if changes := [change for change in now.changes if not before or change not in before.changes]:
        changes.sort(key=lambda change: change.is_new)
        notes.append(
            f"the data were changed before this line, by {_first_few(changes)}; "
            "the drafted models do not repeat these changes"
        )
    return [(step.entry.line, note) for note in notes]


def _first_few(items: Sequence[object]) -> str:
    more = f" and {len(items) - MOST_NAMED} more" if len(items) > MOST_NAMED else ""
    return ", ".join(map(str, items[:MOST_NAMED])) + more


def import_results(log: Log, results: Results, bands: dict[str, Band]) -> Imported:
    """The log's rows for the published file. `results` are those of the study with its drafts."""
    rows = []
    # A command without a model must not take another command's fit, however alike their numbers.
    unclaimed = _without(results, {step.fit for step in log.steps if step.fit})
    catalogues = {True: catalogue_of(unclaimed), False: catalogue_of(results)}
    for step in log.steps:
        for at, (table, keys) in enumerate(_tables(step, results)):
            table = replace(table, name=f"{step.title}, table {at + 1}" if at else step.title)
            if keys is None and step.tables and not unclaimed.estimates:
                keys = [""] * len(table.numbers)
            keys = pair(table, catalogues[bool(step.tables)], {}) if keys is None else keys
            rows += published_rows(table, keys, log.path.name, results.numbers)
    fits = [step.fit for step in log.steps if step.is_estimation]
    models = f"{sum(map(bool, fits)):,} of {len(fits):,} estimations have a model"
    report = [
        f"{log.path.name}: {models}; {pairing_summary(rows, mismatched(rows, results, bands))}"
    ]
    report += [f"  line {line}: {note}" for line, note in sorted(log.notes, key=lambda n: n[0])]
    for name, lines in log.not_understood.items():
        where = f"line{'s' * (len(lines) > 1)} {_first_few(lines)}"
        report.append(f"  the command {quoted(name)} is not supported, and was skipped ({where})")
    if log.lacking:
        report.append(
            "  The data lack these variables. Define them under `variables`, and import again:"
        )
        report += [f"    {n}{f', made by {by}' if by else ''}" for n, by in log.lacking.items()]
    return Imported(rows, report)


def _without(results: Results, fits: set[FitName]) -> Results:
    """The results less these fits and their stages."""

    def is_kept(model: str, sample: str = "", *_: str) -> bool:
        return (model.partition(":")[0], sample) not in fits

    rest = copy(results)
    rest.estimates = {fit: one for fit, one in results.estimates.items() if is_kept(*fit)}
    rest.numbers = Numbers({k: v for k, v in results.numbers.items() if is_kept(*k.split("/"))})
    return rest


def _tables(step: Step, results: Results) -> list[tuple[PrintedTable, list[str] | None]]:
    """A step's tables, each with its keys if its command says what it shows."""
    if step.tables:
        fit = step.fit
        return [
            (table.printed(step.title), table_keys(table, results, *fit) if fit else None)
            for table in step.tables
        ]
    if step.is_estimation:
        return []
    tables = (printed_table(grid, step.title) for grid in aligned_tables(step.entry.output))
    return [(table, None) for table in tables if table]
