"""The rows of a regression table, from the names that a study gives them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, get_args

from reproof.errors import InputError, require, unknown
from reproof.exhibits.fits import INTERVALS, FitKey, declaration
from reproof.exhibits.labels import bare_label
from reproof.keyed import Numbers, canonical
from reproof.results import Results
from reproof.spec.exhibits.common import AdjustedP
from reproof.spec.exhibits.tables import RegressionTable, RowSpec
from reproof.tables.cells import (
    CellWriter,
    aligned_formats,
    automatic_format,
    fill_placeholders,
    requested_format,
    stars,
    statistic_format,
)
from reproof.tables.record import Cell, Row
from reproof.tables.regression.row_labels import row_label

TERMS, FIXED_EFFECTS = "terms", "fixed_effects"
BELOW = ("se", "t", "p", "boot_se", *INTERVALS, "none", *get_args(AdjustedP))
DEFAULT_STATISTICS = ("n", "n_clusters", "r2", "within_r2", "pseudo_r2", "first_stage_f")


class ShownFit(NamedTuple):
    """A fit whose estimate a table shows, and where it stands."""

    part: str
    """The panel's title, or the row's label."""
    column: int
    fit: FitKey


def default_rows(results: Results, fits: list[FitKey]) -> list[RowSpec]:
    """The coefficients, then the models' derived values, effects, predictions and tests."""
    declared = results.study.fitted_models
    models = [declared[fit.model] for fit in fits if fit.model in declared]
    names = [name for m in models for name in (*m.derived, *m.effects_at, *m.predictions)]
    terms = (term for fit in fits for term in results.estimate(*fit).structure.values())
    names += [term.name for term in terms if term.is_effect]
    names += [name for model in models for name in model.tests]
    return [RowSpec(name=[name]) for name in dict.fromkeys([TERMS, *names])]


def default_statistics(results: Results, fits: list[FitKey], above: list[RowSpec]) -> list[RowSpec]:
    """The usual statistics that these fits have and the rows `above` do not already show."""
    present = [
        name for name in DEFAULT_STATISTICS if any(f.key(name) in results.numbers for f in fits)
    ]
    terms = {term for fit in fits for term in results.estimate(*fit).terms}
    shown = {name for row in above for name in row.name} - terms
    return [RowSpec(name=[name]) for name in (FIXED_EFFECTS, *present) if name not in shown]


def is_named(results: Results, term: str, name: str) -> bool:
    """Whether `name` is the term, or the categorical factor of which the term is a level."""
    return canonical(name) in (canonical(term), canonical(results.terms[canonical(term)].factor))


@dataclass
class RowBuilder:
    """Builds the rows of one panel, from one fit for each column.

    It records what the rows show, from which the table's notes are written.
    """

    results: Results
    spec: RegressionTable
    fits: list[FitKey]
    title: str = ""
    below: set[str] = field(default_factory=set)
    """The kinds of number shown beneath estimates."""
    tested: list[tuple[FitKey, str]] = field(default_factory=list)
    """The tests shown, by fit and name."""
    estimated: list[ShownFit] = field(default_factory=list)
    estimates_shown: set[str] = field(default_factory=set)
    """Their canonical keys, without `/estimate`."""

    @cached_property
    def terms(self) -> list[str]:
        terms = (term for fit in self.fits for term in self.results.estimate(*fit).terms)
        return list(dict.fromkeys(terms))

    def rows(self, rows: list[RowSpec], address: tuple[str | int, ...]) -> list[Row]:
        """The panel's own rows. `address` is where they stand in the study file."""
        built = []
        for index, row in enumerate(rows):
            with self.results.study.at(*address, index):
                for each in self._expanded(row, rows):
                    if each.name == [FIXED_EFFECTS]:
                        built += self.fixed_effect_rows(self.fixed_effect_names)
                    elif found := self._row(each):
                        built += found
                    else:
                        raise self.unknown_row(each)
        return built

    def statistic_rows(self, row: RowSpec, siblings: list[RowSpec]) -> list[Row]:
        """Rows for an entry of `statistics`, or none if no fit has it.

        Here `n` is the number of observations, even in a model with a regressor of that name.
        """
        expanded = self._expanded(row, siblings)
        return [built for each in expanded for built in self._row(each, is_statistic=True)]

    def _expanded(self, row: RowSpec, siblings: list[RowSpec]) -> list[RowSpec]:
        """A row for each coefficient that `terms`, or a factor's name, stands for."""
        if row.name == [TERMS]:
            named = [name for other in siblings if not other.model for name in other.name]
            named += self.spec.omit
            terms = [t for t in self.terms if not any(is_named(self.results, t, n) for n in named)]
            terms = [t for t in terms if not self.results.terms[canonical(t)].is_detail]
            # After chosen coefficients, the constant would otherwise stand among the slopes.
            terms.sort(key=lambda term: bool(self.estimates_shown) and term == "Intercept")
        elif len(row.name) != 1 or not (terms := self._standing_for(row.name[0])):
            return [row]
        return [row.model_copy(update={"name": [term]}) for term in terms]

    def _standing_for(self, name: str) -> list[str]:
        """A factor's terms, or the `<level>:<name>` of a prediction for each outcome level."""
        if terms := [term for term in self.terms if is_named(self.results, term, name)]:
            return terms
        models = ((fit, declaration(self.results, fit.model)) for fit in self.fits)
        starts = tuple(
            fit.key("")
            for fit, model in models
            if model.outcome_type == "categories" and name in model.predictions | model.effects_at
        )
        keys = (key for key in self.results.numbers if key.startswith(starts)) if starts else ()
        stems = (key.split("/", 2)[2].rpartition("/")[0] for key in keys)
        return list(dict.fromkeys(stem for stem in stems if stem.endswith(f":{name}")))

    @property
    def fixed_effect_names(self) -> list[str]:
        return list(dict.fromkeys(name for fit in self.fits for name in self._fixed_effects(fit)))

    def fixed_effect_rows(self, names: Iterable[str]) -> list[Row]:
        """For each name, a row that says Yes where the fit has those fixed effects."""
        return [
            Row(
                f"{bare_label(self.results, name)} fixed effects",
                ["Yes" if name in self._fixed_effects(fit) else "No" for fit in self.fits],
            )
            for name in names
        ]

    def _fixed_effects(self, fit: FitKey) -> list[str]:
        """The columns that the fit absorbs, and its categorical factors that `omit` hides."""
        estimate = self.results.estimate(*fit)
        hidden = (estimate.structure[t] for t in estimate.terms if self.is_fixed_effect(t))
        return [*estimate.absorbed, *(str(term.category) for term in hidden)]

    def is_fixed_effect(self, name: str) -> bool:
        term = self.results.terms[canonical(name)]
        return bool(term.category) and canonical(term.factor) in map(canonical, self.spec.omit)

    def _row(self, row: RowSpec, is_statistic: bool = False) -> list[Row]:
        """The row and any row beneath it; nothing if no column has such a number."""
        if row.text is not None:
            if len(row.text) != len(self.fits):
                raise InputError(f"`text` needs one entry for each of the {len(self.fits)} columns")
            return [Row(row.label or "", list(row.text))]
        below = row.below or self.spec.below
        require("statistic", below, BELOW)
        numbers, fits = self.results.numbers, self._fits_for(row)
        keys = [self._key(row, fit, is_statistic) for fit in fits]
        if not any(keys):
            return []
        is_term = bool(row.name) and row.name[0] in self.terms and not is_statistic
        label = row_label(self.results, row, fits, is_term)
        formats = aligned_formats([_automatic_format(numbers, *key) if key else "" for key in keys])
        cells: list[Cell] = [""] * len(fits)
        beneath = cells.copy()
        for column, (fit, found) in enumerate(zip(fits, keys, strict=True)):
            if not found:
                continue
            stem, key = found
            write = CellWriter(numbers, formats[column], *map(requested_format, (row, self.spec)))
            if key == f"{stem}/estimate":
                marks = stars(numbers, stem, self.spec.stars, self.spec.stars_from)
                cells[column] = write.number(key, stars=marks)
                beneath[column] = write.beneath(stem, below)
                self.below |= {below} if beneath[column] else set()
                self.estimated.append(ShownFit(label if row.model else self.title, column, fit))
                self.estimates_shown.add(canonical(stem))
                continue
            cells[column] = write.number(key)
            if key != stem and row.below != "none":
                beneath[column] = write.number(f"{stem}/p", "[]")
                self.tested.append((fit, stem.rpartition("/")[2]))
        return [Row(label, cells)] + [Row("", beneath)] * any(beneath)

    def _fits_for(self, row: RowSpec) -> list[FitKey]:
        return [fit._replace(model=row.model or fit.model) for fit in self.fits]

    def _key(self, row: RowSpec, fit: FitKey, is_statistic: bool) -> tuple[str, str] | None:
        """The cell's stem, and its key: the stem alone, or with `/estimate` or `/statistic`."""
        endings = ("",) * is_statistic + ("/estimate", "/statistic", "")
        pairs = ((stem, stem + ending) for stem in _stems(row, fit) for ending in endings)
        return next((pair for pair in pairs if pair[1] in self.results.numbers), None)

    def unknown_row(self, row: RowSpec) -> InputError:
        """The error for a row that has no number in any column."""
        fits = self._fits_for(row)
        if row.key:
            return unknown("key", _stems(row, fits[0])[0], self.results.numbers)
        if not row.name:
            return InputError("a row needs `name`, `key` or `text`")
        starts = tuple(fit.key("") for fit in fits)
        rests = [key.split("/", 2)[2] for key in self.results.numbers if key.startswith(starts)]
        names = (rest.rpartition("/")[0] or rest for rest in rests)
        return unknown("row", row.name[0], [*names, *rests, TERMS, FIXED_EFFECTS])


def _stems(row: RowSpec, fit: FitKey) -> list[str]:
    if row.key:
        return [fill_placeholders(row.key, model=fit.model, sample=fit.sample)]
    return [fit.key(name) for name in row.name]


def _automatic_format(numbers: Numbers, stem: str, key: str) -> str:
    if key == f"{stem}/estimate":
        return automatic_format(numbers[key], numbers.get(f"{stem}/se"))
    return statistic_format(numbers, key)
