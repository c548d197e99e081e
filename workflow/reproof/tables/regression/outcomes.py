"""Tables of kind `outcomes`: one coefficient from many fits, with a row for each outcome."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from reproof.errors import InputError, unknown
from reproof.exhibits.fits import INTERVALS, FitKey
from reproof.exhibits.labels import own_label, sample_note, statistic_label, term_label
from reproof.results import Results
from reproof.spec.exhibits.outcomes import OutcomePanel, OutcomesTable
from reproof.tables.cells import (
    CellWriter,
    aligned_formats,
    automatic_format,
    requested_format,
    require_any,
    spanners,
    stars,
    statistic_format,
)
from reproof.tables.record import INDENT, Brackets, Cell, Panel, Row, Table
from reproof.tables.regression.notes import BENEATH, convention_notes, describe_errors, stars_note
from reproof.tables.regression.outcome_fits import Column, Outcome, columns_of, filled, outcomes_of
from reproof.tables.regression.rows import ShownFit

HEADINGS = {"mean_y": "Mean", "sd_y": "SD", "n": r"\(N\)"}
BEFORE_THE_ESTIMATES = ("mean_y", "sd_y")
BRACKETS: dict[Brackets, str] = {"()": "parentheses", "[]": "brackets"}


class StatisticColumn(NamedTuple):
    """A statistic that is the same for all fits under one spanner, and so is shown once."""

    name: str
    label: str
    of: list[Column]

    @property
    def spanner(self) -> str:
        return self.of[0].spanner


def _heading(results: Results, statistic: str) -> str:
    return HEADINGS.get(statistic) or statistic_label(results, statistic) or statistic


def outcomes_table(results: Results, name: str, spec: OutcomesTable) -> Table:
    panels = spec.panels or [OutcomePanel(rows=spec.rows)]
    by_panel = [outcomes_of(results, spec, panel) for panel in panels]
    outcomes = [outcome for each in by_panel for outcome in each]
    builder = _Builder(results, spec, outcomes, columns_of(results, name, spec, outcomes))
    builder.refuse_unknown_names(name)
    return Table(
        spec.title or "Estimates",
        [Row(spec.heading, [column.label for column in builder.printed_columns])],
        [
            Panel([row for outcome in each for row in builder.rows(outcome)], panel.title)
            for panel, each in zip(panels, by_panel, strict=True)
        ],
        spanners(column.spanner for column in builder.printed_columns),
        [*spec.notes, *builder.notes()],
    )


@dataclass
class _Builder:
    """Builds the rows and notes, once the outcomes and the columns of estimates are known."""

    results: Results
    spec: OutcomesTable
    outcomes: list[Outcome]
    columns: list[Column]

    def fits(self, outcome: Outcome, columns: list[Column]) -> list[tuple[Column, FitKey]]:
        return [(c, fit) for c in columns if (fit := c.fit(self.results, outcome))]

    @cached_property
    def groups(self) -> list[list[Column]]:
        """Neighbouring columns under one spanner."""
        return [list(run) for _, run in groupby(self.columns, lambda column: column.spanner)]

    @cached_property
    def statistics_beneath(self) -> list[str]:
        """Those that differ between fits in one row and group, and so cannot share a column."""

        def differs(name: str, outcome: Outcome, group: list[Column]) -> bool:
            keys = (fit.key(name) for _, fit in self.fits(outcome, group))
            values = [self.results.numbers.get(key) for key in keys]
            return len({None if value is None else float(f"{value:.10g}") for value in values}) > 1

        pairs = [(outcome, group) for outcome in self.outcomes for group in self.groups]
        names = [n for n in self.spec.statistics if any(differs(n, *pair) for pair in pairs)]
        return list(dict.fromkeys(names + ["n"] * ("n" in self.spec.below)))

    @cached_property
    def printed_columns(self) -> list[Column | StatisticColumn]:
        shared = [name for name in self.spec.statistics if name not in self.statistics_beneath]
        printed: list[Column | StatisticColumn] = []
        for group in self.groups:
            names = shared if any(column.model for column in group) else []
            added = [StatisticColumn(n, _heading(self.results, n), group) for n in names]
            printed += [each for each in added if each.name in BEFORE_THE_ESTIMATES]
            printed += group
            printed += [each for each in added if each.name not in BEFORE_THE_ESTIMATES]
        return printed

    @cached_property
    def below(self) -> dict[str, Brackets]:
        """What stands beneath the estimates, and in which brackets."""
        names = [name for name in dict.fromkeys(self.spec.below) if name not in ("n", "none")]
        single = [name for name in names if name not in INTERVALS]
        if len(single) > len(BRACKETS) or len(names) - len(single) > 1:
            raise InputError(
                "`below` takes at most one interval and two other numbers, besides `n`"
            )
        brackets = dict(zip(single, BRACKETS, strict=False))
        return {name: brackets.get(name, "[]") for name in names}

    def label(self, outcome: Outcome) -> str:
        """By default, that of the dependent variable, if all of the row's fits have the same."""
        row, fits = outcome[1], self.fits(outcome, self.columns)
        if row.label is not None:
            return row.label
        dependent = {self.results.estimate(*fit).outcome for _, fit in fits}
        name = row.name if len(dependent) > 1 else dependent.pop()
        return own_label(self.results, row.name) or term_label(self.results, name)

    def rows(self, outcome: Outcome) -> list[Row]:
        """The row of estimates, and the rows beneath it."""
        numbers, fits = self.results.numbers, self.fits(outcome, self.columns)
        fits = [(c, fit) for c, fit in fits if fit.key(c.term, "estimate") in numbers]
        stems = [fit.key(column.term) for column, fit in fits]
        formats = [
            automatic_format(numbers[f"{s}/estimate"], numbers.get(f"{s}/se")) for s in stems
        ]
        own, general = requested_format(outcome[1]), requested_format(self.spec)

        def plain(key: str) -> Cell:
            # A row's own digits are not meant for its counts.
            write = CellWriter(numbers, statistic_format(numbers, key), general=own or general)
            return write.number(key)

        stacks: dict[Column, list[Cell]] = {}
        for (column, fit), automatic in zip(fits, aligned_formats(formats), strict=True):
            write = CellWriter(numbers, automatic, own, general)
            tested = fit.key(self.spec.inference_from or column.term)
            marks = stars(numbers, tested, self.spec.stars, self.spec.stars_from)
            stacks[column] = [
                write.number(fit.key(column.term, "estimate"), stars=marks),
                *(write.beneath(tested, name, brackets) for name, brackets in self.below.items()),
                *(plain(fit.key(name)) for name in self.statistics_beneath),
            ]

        def stack(column: Column | StatisticColumn) -> list[Cell]:
            if isinstance(column, StatisticColumn):
                return [plain(fit.key(column.name)) for _, fit in self.fits(outcome, column.of)[:1]]
            return [plain(filled(column.key, outcome))] if column.key else stacks.get(column, [])

        labels = [self.label(outcome), *[""] * len(self.below)]
        labels += [INDENT + _heading(self.results, name) for name in self.statistics_beneath]
        columns = [stack(column) for column in self.printed_columns]
        rows = [
            Row(label, [cells[i] if cells[i:] else "" for cells in columns])
            for i, label in enumerate(labels)
        ]
        return [row for row in rows if any(row.cells)]

    def refuse_unknown_names(self, table: str) -> None:
        """A cell may be blank, but a name that fills no cell at all is misspelled."""
        results, spec = self.results, self.spec
        for outcome in self.outcomes:
            if not self.fits(outcome, self.columns):
                model = filled(next(c.model for c in self.columns if c.model), outcome)
                raise unknown("model", model, (model for model, _ in results.estimates))
        fits = [pair for outcome in self.outcomes for pair in self.fits(outcome, self.columns)]
        tested = [fit.key(spec.inference_from or column.term) for column, fit in fits]

        def require_keys(option: str, keys: Iterable[str]) -> None:
            with results.study.at("tables", table, option):
                require_any(results.numbers, list(keys))

        for column in self.columns:
            require_keys("term", (f.key(c.term, "estimate") for c, f in fits if c == column))
        require_keys("inference_from", (f"{stem}/estimate" for stem in tested))
        if spec.stars_from != "p":
            require_keys("stars_from", (f"{stem}/{spec.stars_from}" for stem in tested))
        for name in spec.statistics:
            require_keys("statistics", (fit.key(name) for _, fit in fits))
        for name in self.below:
            require_keys("below", (f"{stem}/{INTERVALS.get(name, [name])[0]}" for stem in tested))

    def notes(self) -> list[str]:
        results, spec = self.results, self.spec
        fitted = [column for column in self.columns if column.model]
        notes = []
        terms = {term_label(results, column.term) for column in fitted}
        if len(terms) == 1 and not terms & {column.label for column in fitted}:
            notes.append(f"Estimate shown: {terms.pop()}.")
        if len(samples := {column.sample for column in fitted}) == 1 and samples != {"all"}:
            notes.append(sample_note(results, *samples))
        only_errors = list(self.below) == ["se"]
        for name, brackets in () if only_errors else self.below.items():
            note = BENEATH.get(name) or f"{term_label(results, name)} in parentheses."
            notes.append(note.replace("parentheses", BRACKETS[brackets]))
        if spec.inference_from:
            notes.append(f"Inference is based on: {term_label(results, spec.inference_from)}.")
        if spec.stars or self.below:
            sources = [
                ShownFit(self.label(outcome), fitted.index(column), fit)
                for outcome in self.outcomes
                for column, fit in self.fits(outcome, fitted)
            ]
            names = [": ".join(filter(None, (c.spanner, c.label))) for c in fitted]
            errors = describe_errors(results, sources, names)
            notes.append(f"Standard errors{', in parentheses,' * only_errors} are {errors}.")
            notes += convention_notes(results, sources, names)
        return notes + stars_note(spec.stars, spec.stars_from)
