"""Find the fit behind each cell of a table of kind `outcomes`."""

import re
from dataclasses import dataclass, replace

from reproof.errors import InputError, quoted, unknown
from reproof.exhibits.fits import FitKey
from reproof.exhibits.labels import own_label, sample_label, term_label
from reproof.results import Results
from reproof.spec.exhibits.outcomes import OutcomeColumn, OutcomePanel, OutcomeRow, OutcomesTable
from reproof.tables.cells import fill_placeholders, require_any

ROW = "{row}"
Outcome = tuple[OutcomePanel, OutcomeRow]
"""A row of the table, with the panel that it is in."""


@dataclass(frozen=True)
class Column:
    """One printed column. It has `model` and `sample` if it shows estimates, and else `key`."""

    label: str
    spanner: str
    model: str = ""
    sample: str = ""
    term: str = ""
    key: str = ""

    def fit(self, results: Results, outcome: Outcome) -> FitKey | None:
        fit = FitKey(filled(self.model, outcome), self.sample)
        return fit if fit in results.estimates else None


def filled(template: str, outcome: Outcome) -> str:
    return fill_placeholders(template, panel=outcome[0].name, row=outcome[1].name)


def outcomes_of(results: Results, spec: OutcomesTable, panel: OutcomePanel) -> list[Outcome]:
    """The panel's rows; by default, all that can stand for `{row}` in a column's model."""
    if panel.rows:
        return [(panel, row) for row in panel.rows]
    names: list[str] = []
    for column in filter(lambda column: column.model, spec.columns):
        template = fill_placeholders(_template(results, column), panel=panel.name, row=ROW)
        pattern = re.compile(re.escape(template).replace(re.escape(ROW), "([^@:]+)") + "(@.*)?")
        models = (model for model, _ in results.estimates)
        names += [found[1] for found in map(pattern.fullmatch, models) if found]
    if not names:
        raise InputError("no model of the study matches the names under `columns`")
    return [(panel, OutcomeRow(name=name)) for name in dict.fromkeys(names)]


def _template(results: Results, column: OutcomeColumn) -> str:
    """The column's model, with `{row}` put in for the `for_each` variable that sets the outcome."""
    if ROW in column.model:
        return column.model
    family = {
        model: estimate.outcome
        for (model, _), estimate in results.estimates.items()
        if model.startswith(f"{column.model}@")
    }
    if not family:
        raise InputError(f"{quoted(column.model)} needs `for_each`, or `{ROW}` in its name")
    choices = {(model.split("@")[1], outcome) for model, outcome in family.items()}
    if len(choices) > len(dict(choices)):
        example = f"{column.model}@{next(iter(family)).split('@')[1]}@{ROW}"
        raise InputError(
            f"the first `for_each` variable of {quoted(column.model)} is not its outcome; put the "
            f"outcome first, or name the model of each column, as in {quoted(example)}"
        )
    return f"{column.model}@{ROW}"


def columns_of(
    results: Results, name: str, spec: OutcomesTable, outcomes: list[Outcome]
) -> list[Column]:
    """Expand each declared column over its samples and its other `for_each` variables."""
    columns = []
    for index, declared in enumerate(spec.columns):
        label, spanner = declared.label or "", declared.spanner or ""
        with results.study.at("tables", name, "columns", index):
            if declared.key:
                require_any(results.numbers, [filled(declared.key, one) for one in outcomes])
                columns.append(Column(label, spanner, key=declared.key))
                continue
            fits = _fits(results, declared, outcomes)
        if fits[1:]:
            label, spanner = "", spanner or label
        columns += [Column(label, spanner, *fit, declared.term or spec.term or "") for fit in fits]
    fitted = [column for column in columns if column.model]
    return [_with_headings(results, c, fitted) if c.model else c for c in columns]


def _fits(results: Results, column: OutcomeColumn, outcomes: list[Outcome]) -> list[FitKey]:
    """The model templates and samples that the column stands for, grouped by sample."""
    template = _template(results, column)
    stems = [filled(template, outcome) for outcome in outcomes]
    fits = [
        FitKey(template + model.removeprefix(stem), sample)
        for stem in stems
        for model, sample in results.estimates
        if f"{model}@".startswith(f"{stem}@") and column.sample in (None, sample)
    ]
    if not fits:
        wanted = "/".join(filter(None, (stems[0], column.sample)))
        raise unknown("fit", wanted, map("/".join, results.estimates))
    samples = [fit.sample for fit in fits]
    return sorted(dict.fromkeys(fits), key=lambda fit: samples.index(fit.sample))


def _with_headings(results: Results, column: Column, columns: list[Column]) -> Column:
    """Name a column by what sets it apart from the others: its model, term and sample."""
    shared = set.intersection(*(set(other.model.split("@")) for other in columns))
    parts = [part for part in column.model.split("@") if part not in shared and "{" not in part]
    labels = [own_label(results, part) or part for part in parts]
    if not labels or any(other.term != column.term for other in columns):
        labels.append(term_label(results, column.term))
    spanner = column.spanner
    if any(other.sample != column.sample for other in columns):
        sample = sample_label(results, column.sample)
        if not spanner:
            spanner = sample
        elif any(o.spanner == spanner and o.sample != column.sample for o in columns):
            labels.append(sample)
    return replace(column, label=column.label or ", ".join(labels), spanner=spanner)
