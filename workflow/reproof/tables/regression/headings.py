"""The column headings, panel titles and dependent variables of a regression table."""

from reproof.exhibits.fits import FitKey
from reproof.exhibits.labels import choices_label, model_label, own_label, sample_label, term_label
from reproof.keyed import canonical
from reproof.results import Results
from reproof.spec.exhibits.tables import ColumnSpec, RegressionTable
from reproof.tables.cells import spanners
from reproof.tables.record import Cell, Row, Spanner, over_each_column
from reproof.tables.regression.rows import RowBuilder

LETTERS_OVER_A_COLUMN = 22


def headings(
    results: Results,
    spec: RegressionTable,
    columns: list[tuple[FitKey, ColumnSpec]],
    builders: list[RowBuilder],
) -> tuple[list[Row], list[list[Spanner]], list[str]]:
    """The header's rows, the spanners over them, and notes for outcomes that fit in neither."""
    numbered = spec.numbered
    if numbered is None:
        numbered = len({results.study.declared_name(fit.model) for fit, _ in columns}) > 1
    header, over = _column_headings(results, columns, numbered)
    written = [row.cells for row in header]
    written += map(over_each_column, over)
    # `outcome` renames the columns' dependent variables, and not a panel's other ones.
    renamed = {results.estimate(*fit).outcome: spec.outcome for fit, _ in columns}
    outcomes, notes = _outcomes(results, builders, renamed, written)
    return header, sorted(outcomes + over, key=_spanner_order), notes


def panel_title(results: Results, fits: list[FitKey], columns: list[FitKey]) -> str:
    """A title for a panel that has none: the models and sample that replace the columns'."""
    pairs = list(zip(fits, columns, strict=True))
    labels = [model_label(results, a.model) for a, b in pairs if a.model != b.model]
    if fits[1:] and (shared := _shared_choices(results, fits)):
        labels = [choices_label(results, shared)]
    labels += [sample_label(results, a.sample) for a, b in pairs if a.sample != b.sample]
    return ", ".join(dict.fromkeys(labels))


def _column_headings(
    results: Results, columns: list[tuple[FitKey, ColumnSpec]], numbered: bool
) -> tuple[list[Row], list[list[Spanner]]]:
    """Head the columns by whichever of model and sample varies; if both do, one is a spanner."""
    fits = [fit for fit, _ in columns]
    models = [_column_label(results, fit.model, fit) for fit in fits]
    samples = [sample_label(results, fit.sample) for fit in fits]
    if len(set(samples)) == 1:
        labels, over = models, [_family_heading(results, fit, fits) for fit in fits]
    elif len(set(models)) == 1:
        labels, over = samples, []
    elif len(spanners(samples)[0]) < len(spanners(models)[0]):
        labels, over = models, samples
    else:
        labels, over = samples, models
    given = [column.label for _, column in columns]
    pairs = zip(given, labels, strict=True)
    header = Row("", [label if own is None else own for own, label in pairs])
    if any(column.spanner for _, column in columns):
        over = [column.spanner or "" for _, column in columns]
    elif None not in given:
        over = []
    numbers = Row("", [f"({place + 1})" for place in range(len(fits))])
    return [header] * any(header.cells) + [numbers] * numbered, spanners(over)


def _shared_choices(results: Results, fits: list[FitKey]) -> list[str]:
    """The `for_each` choices that all these fits have in common."""
    first, *others = (results.study.choices(fit.model) for fit in fits)
    return [c for place, c in enumerate(first) if all(o[place : place + 1] == (c,) for o in others)]


def _column_label(results: Results, model: str, fit: FitKey) -> str:
    """A `for_each` model is labelled by its choices, except the outcome, which has a heading."""
    choices, outcome = results.study.choices(model), results.estimate(*fit).outcome
    if not choices or own_label(results, model) is not None:
        return model_label(results, model)
    return choices_label(results, (c for c in choices if canonical(c) != canonical(outcome)))


def _spanner_order(row: list[Spanner]) -> tuple[bool, int]:
    """Sort key for rows of spanners: the widest spanners first, and a row with gaps last."""
    return not all(spanner.text for spanner in row), len(row)


def _family_heading(results: Results, fit: FitKey, fits: list[FitKey]) -> str:
    """The heading over the columns of a list of quantiles, where other models stand beside it."""
    model, *others = (results.study.declared_name(each.model) for each in (fit, *fits))
    if "@" not in fit.model.removeprefix(model) or all(other == model for other in others):
        return ""
    return _column_label(results, model, fit)


def _outcomes(
    results: Results,
    builders: list[RowBuilder],
    renamed: dict[str, str | None],
    written: list[list[Cell]],
) -> tuple[list[list[Spanner]], list[str]]:
    """The dependent variables, as spanners if all panels share them and they fit, else as notes."""

    def label(fit: FitKey) -> str:
        outcome = results.estimate(*fit).outcome
        return renamed.get(outcome) or term_label(results, outcome)

    by_panel = [[label(fit) for fit in builder.fits] for builder in builders]
    first = by_panel[0]
    if not any(map(any, by_panel)):
        return [], []
    if any(outcomes != first for outcomes in by_panel):
        return [], [
            f"Dependent variable{f' ({builder.title})' if builder.title else ''}: "
            f"{'; '.join(dict.fromkeys(filter(None, outcomes)))}."
            for builder, outcomes in zip(builders, by_panel, strict=True)
            if set(outcomes) not in ({builder.title}, {""})
        ]
    if first in written:
        return [], []
    if len(set(first)) > 1:
        return spanners(first), []
    heading = f"Dependent variable: {first[0]}"
    if len(heading) > LETTERS_OVER_A_COLUMN * (len(first) + 1):
        return [], [f"{heading}."]
    return [[Spanner(heading, len(first))]], []
