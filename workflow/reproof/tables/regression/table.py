"""Tables of kind `regression`, with a column for each fit."""

from reproof.errors import InputError, unknown
from reproof.exhibits.fits import FitKey, checked_fit, declaration, fits_of
from reproof.keyed import canonical
from reproof.results import Results
from reproof.spec.exhibits.tables import ColumnSpec, PanelSpec, RegressionTable, RowSpec
from reproof.tables.record import Number, Panel, Row, Table
from reproof.tables.regression.headings import headings, panel_title
from reproof.tables.regression.notes import regression_notes
from reproof.tables.regression.rows import (
    FIXED_EFFECTS,
    TERMS,
    RowBuilder,
    default_rows,
    default_statistics,
    is_named,
)


def regression_table(results: Results, name: str, spec: RegressionTable) -> Table:
    columns = _columns(results, name, spec)
    fits = [fit for fit, _ in columns]
    address = ("tables", name)
    builders, panels = [], []
    if spec.rows or not spec.panels:
        builders.append(builder := RowBuilder(results, spec, fits))
        rows = builder.rows(spec.rows or default_rows(results, fits), (*address, "rows"))
        panels.append(Panel(rows))
    for index, panel in enumerate(spec.panels):
        with results.study.at(*address, "panels", index):
            panel_fits = _panel_fits(results, panel, fits)
        title = panel_title(results, panel_fits, fits) if panel.title is None else panel.title
        builders.append(builder := RowBuilder(results, spec, panel_fits, title))
        rows = builder.rows(
            panel.rows or [RowSpec(name=[TERMS])], (*address, "panels", index, "rows")
        )
        if not panel.rows:
            rows += builder.statistic_rows(RowSpec(name=["n"]), [])
        panels.append(Panel(rows, title))

    statistics = spec.statistics
    if statistics is None:
        statistics = [] if spec.panels else default_statistics(results, fits, spec.rows or [])
    foot: list[Row] = []
    for index, statistic in enumerate(statistics):
        with results.study.at(*address, "statistics", index):
            _add_statistic(_statistic_by_panel(builders, statistic, statistics), panels, foot)
    panels += [Panel(foot)] * bool(foot)

    _refuse_unused_options(results, name, spec, builders)
    header, spanners, outcome_notes = headings(results, spec, columns, builders)
    column_names = [str(cell) for cell in header[-1].cells] if header else []
    notes = [*spec.notes, *outcome_notes, *regression_notes(results, spec, builders, column_names)]
    return Table(spec.title or "Estimates", header, panels, spanners, notes)


def _statistic_by_panel(
    builders: list[RowBuilder], statistic: RowSpec, statistics: list[RowSpec]
) -> list[list[Row]]:
    """For each panel, the rows for one entry of `statistics`."""
    if statistic.name == [FIXED_EFFECTS]:
        names = dict.fromkeys(name for builder in builders for name in builder.fixed_effect_names)
        return [builder.fixed_effect_rows(names) for builder in builders]
    by_panel = [builder.statistic_rows(statistic, statistics) for builder in builders]
    if not any(by_panel) and statistic.name != [TERMS]:
        raise builders[0].unknown_row(statistic)
    return by_panel


def _add_statistic(by_panel: list[list[Row]], panels: list[Panel], foot: list[Row]) -> None:
    """Put a statistic at the foot if it is true of every panel, and otherwise in each panel."""

    def values(row: Row) -> list[object]:
        return [row.label, *(c.value if isinstance(c, Number) else c for c in row.cells)]

    first, *others = ([*map(values, rows)] for rows in by_panel)
    if all(other == first for other in others):
        foot += by_panel[0]
        return
    for panel, rows in zip(panels, by_panel, strict=True):
        # The panel may already show it, as it does `n` by default.
        shown = [values(row) for row in panel.rows]
        if any(values(row) not in shown for row in rows):
            panel.rows.extend(rows)


def _columns(results: Results, name: str, spec: RegressionTable) -> list[tuple[FitKey, ColumnSpec]]:
    columns = []
    asked = spec.columns or [ColumnSpec(model=model) for model in results.study.models]
    for index, column in enumerate(asked):
        with results.study.at("tables", name, "columns", index):
            samples = spec.samples
            if samples and not spec.columns:
                samples = [s for s in samples if s in declaration(results, column.model).samples]
                if not samples:
                    continue
            fits = fits_of(results, column, samples)
        if len(fits) > 1 and column.label:
            spanner = column.spanner or column.label
            column = column.model_copy(update={"label": None, "spanner": spanner})
        columns += [(fit, column) for fit in fits]
    if not columns:
        raise InputError("a regression table needs a model, and none is fitted on these samples")
    return columns


def _refuse_unused_options(
    results: Results, name: str, spec: RegressionTable, builders: list[RowBuilder]
) -> None:
    terms = [term for builder in builders for term in builder.terms]
    for index, omitted in enumerate(spec.omit):
        if not any(is_named(results, term, omitted) for term in terms):
            with results.study.at("tables", name, "omit", index):
                factors = (results.terms[canonical(term)].factor for term in terms)
                raise unknown("coefficient", omitted, factors)
    shown = [stem for builder in builders for stem in builder.estimates_shown]
    for option, asked in (("below", spec.below), ("stars_from", spec.stars_from)):
        if asked.startswith("p_") and not any(f"{s}/{asked}" in results.numbers for s in shown):
            with results.study.at("tables", name, option):
                advice = f"list them under `families`, with the method `{asked.removeprefix('p_')}`"
                raise InputError(f"none of these estimates has that adjusted p-value; {advice}")
    if spec.below.startswith("boot") and not any(spec.below in one.below for one in builders):
        with results.study.at("tables", name, "below"):
            raise InputError(f"`{spec.below}` needs a model with `bootstrap`, and none has it")


def _panel_fits(results: Results, panel: PanelSpec, fits: list[FitKey]) -> list[FitKey]:
    named = [model for name in panel.model for model in results.study.models_named(name)]
    if len(named) not in (0, 1, len(fits)):
        raise InputError(f"a panel takes one model, or one for each of the {len(fits)} columns")
    models = named * (len(fits) // len(named)) if named else None
    return [
        checked_fit(results, models[index] if models else fit.model, panel.sample or fit.sample)
        for index, fit in enumerate(fits)
    ]
