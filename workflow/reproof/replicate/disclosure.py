"""Which numbers of a study of private data may go into a replication package.

Only estimation results may, and only those that do not reveal the value of a single unit. A unit is
a row or, in a panel, an entity.
"""

import json
import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from reproof.errors import InputError
from reproof.estimate.design.matrices import Design
from reproof.expressions.signatures import AGGREGATES
from reproof.expressions.values import Array, encode
from reproof.keyed import Numbers
from reproof.results import STAGE_NUMBERS, Results

FITTING_STAGES = ("estimates", "bootstraps")
SIZES = ("n", "n_clusters", "k", "df_resid", "df_model")
# Compared with their values in a sample that lacks one unit, these reveal that unit's outcome.
MOMENTS = ("mean_y", "sd_y")
# A combination of regressors identifies a unit if this share of its sum of squares is in its rows.
CONCENTRATED = 0.99
# With fewer residual degrees of freedom, the estimates and their errors can be solved for the data.
MINIMUM_RESIDUAL_DF = 3
# The name of a term that holds a level of a category, which may be a person's name.
NAMES_A_LEVEL = re.compile(r"\[|^ape:.*=")
AGGREGATE_CALL = re.compile(rf"\b({'|'.join(AGGREGATES)})\s*\(")


def fitted_keys(results: Results) -> list[str]:
    """The keys that estimation produced. A script may define other keys that look like them."""
    files = (results.folder / stage / STAGE_NUMBERS for stage in FITTING_STAGES)
    return [key for file in files if file.exists() for key in json.loads(file.read_bytes())]


def shareable_numbers(results: Results, keys: Iterable[str]) -> Numbers:
    """The numbers under these keys of the study's fits, except those that could reveal a unit."""
    fits = {
        (fit, sample): ScreenedFit(results, fit, sample, design)
        for name, model in results.study.fitted_models.items()
        for sample in model.samples
        for fit, design in _designs(results, name, sample).items()
    }
    for fit in fits.values():
        fit.has_neighbour = any(map(fit.is_one_unit_from, fits.values()))
    kept = {}
    for key in keys:
        owner, _, rest = key.partition("/")
        sample, _, rest = rest.partition("/")
        model, _, stage = (owner, "", "") if (owner, sample) in fits else owner.partition(":")
        if (model, sample) in fits and key in results.numbers:
            term, _, statistic = rest.rpartition("/")
            if fits[model, sample].may_share(stage, term, statistic):
                kept[key] = results.numbers[key]
    return Numbers(kept)


def _designs(results: Results, name: str, sample: str) -> dict[str, Design | None]:
    """The design of the model's fit, and of each stage that has its own, by the fit's name."""
    try:
        fit = results.fit(name, sample)
        found = fit.model.designs(fit.sample)
    except InputError:
        found = {}
    stages = {f"{name}:{stage}": design for stage, design in found.items() if stage}
    return {name: found.get(""), **stages}


class ScreenedFit:
    """One fit, with the tests on its design matrix that decide which numbers may be shared."""

    def __init__(self, results: Results, name: str, sample: str, design: Design | None) -> None:
        self.numbers, self.prefix = results.numbers, f"{name}/{sample}"
        self.model = results.study.fitted_models[results.study.model_of(name)]
        self._outcome = results.estimate(name, sample).outcome
        self.has_neighbour = False
        """Whether another fit of the same outcome uses the same rows, apart from one unit's."""
        self.design = design
        """If it is None, the fit cannot be examined, and only its sample sizes are shared."""

    def may_share(self, stage: str, term: str, statistic: str) -> bool:
        """Whether the number `<model>[:<stage>]/<sample>/[<term>/]<statistic>` may be shared."""
        if not term and statistic in SIZES:
            return True
        if self.design is None or self._is_wholly_unsafe or NAMES_A_LEVEL.search(term):
            return False
        if self._exposed_terms:
            # Only a coefficient that could be estimated without the exposed units is safe.
            if stage or term not in self.design.terms or term in self._exposed_terms:
                return False
        elif stage:
            return self.design.z is not None
        if not term:
            is_moment = statistic in MOMENTS and self.has_neighbour
            return not is_moment and not statistic.startswith("residual_")
        # Other names with a colon, such as a cohort's effect, may stand for a single unit.
        is_cell = ":" in term.removeprefix("ape:") and term not in self.design.terms
        return not (is_cell or self._reads_the_data(term) or self._is_an_outcome(term))

    def is_one_unit_from(self, other: "ScreenedFit") -> bool:
        mine, theirs = self.design, other.design
        if other is self or mine is None or theirs is None or mine.frame is not theirs.frame:
            return False
        if self._outcome != other._outcome:
            return False
        if (unshared := np.setxor1d(mine.rows, theirs.rows, assume_unique=True)).size:
            return len(np.unique(_units(mine, unshared))) == 1
        # Beside a dummy for one unit, the other coefficients are those of a fit without it.
        return not self._exposed_terms and other._has_only_dummies and bool(other._exposed_terms)

    @cached_property
    def _has_only_dummies(self) -> bool:
        return self.design is not None and bool(np.isin(self.design.x, (0, 1)).all())

    @cached_property
    def _is_wholly_unsafe(self) -> bool:
        design = self.design
        assert design is not None
        units = _units(design, design.rows)
        if len(design.rows) - design.x.shape[1] < MINIMUM_RESIDUAL_DF or len(np.unique(units)) < 3:
            return True
        # An outcome that is the same for all, or for all but one unit, has a mean that shows it.
        values, counts = np.unique(design.y, return_counts=True)
        if len(np.unique(units[design.y != values[counts.argmax()]])) <= 1:
            return True
        # The coefficients of dummies alone are group means, and a neighbour's reveal the unit.
        if self.has_neighbour and self._has_only_dummies:
            return True
        return design.z is not None and bool(self._exposed_instruments[design.exogenous :].any())

    @cached_property
    def _exposed_terms(self) -> set[str]:
        design = self.design
        assert design is not None
        exposed = _exposed_columns(design, design.x)
        if design.z is not None:
            exposed[: design.exogenous] |= self._exposed_instruments[: design.exogenous]
        return {term for term, is_exposed in zip(design.terms, exposed, strict=True) if is_exposed}

    @cached_property
    def _exposed_instruments(self) -> Array:
        assert self.design is not None
        assert self.design.z is not None
        return _exposed_columns(self.design, self.design.z)

    def _reads_the_data(self, name: str) -> bool:
        """Whether a derived value, test, effect or prediction uses an aggregate such as max()."""
        model = self.model
        sections = (model.derived, model.tests, model.effects_at, model.predictions)
        texts = [str(section[name]) for section in sections if name in section]
        unseen = dict(model.derived)
        while texts:
            if AGGREGATE_CALL.search(text := texts.pop()):
                return True
            used = [other for other in unseen if re.search(rf"\b{re.escape(other)}\b", text)]
            texts += map(unseen.pop, used)
        return False

    def _is_an_outcome(self, term: str) -> bool:
        """Whether the estimate is some row's outcome, as a median or another quantile is."""
        assert self.design is not None
        estimate = self.numbers.get(f"{self.prefix}/{term}/estimate", np.nan)
        return bool(np.isclose(self.design.y, estimate, rtol=1e-8, atol=0).any())


def _units(design: Design, rows: Array) -> Array:
    """The unit that each of these rows of the frame belongs to, as a whole number from 0."""
    frame = design.frame
    return encode(frame.named(frame.entity))[0][rows] + 1 if frame.entity else rows


def _exposed_columns(design: Design, matrix: Array) -> Array:
    """Whether each column of `matrix` (n, k) helps to single out one unit, as its dummy would.

    A unit is singled out if some combination of the columns is all but zero outside its rows. The
    fit then passes through that unit, and the coefficients in the combination give its outcome.
    """
    count = matrix.shape[1]
    if design.absorbed:
        matrix = np.column_stack([matrix, np.ones(len(matrix))])
    if design.row_weights is not None:
        matrix = matrix * np.sqrt(design.row_weights)[:, None]
    lengths = np.linalg.norm(matrix, axis=0)
    basis, spread, axes = np.linalg.svd(matrix / np.where(lengths, lengths, 1), full_matrices=False)
    rank = int((spread > 1e-10 * spread.max(initial=0)).sum())
    basis, to_coefficients = basis[:, :rank], axes[:rank].T / spread[:rank]
    units, exposed = _units(design, design.rows), np.zeros(matrix.shape[1], dtype=bool)
    leverage = np.bincount(units, (basis**2).sum(axis=1))
    for unit in np.flatnonzero(leverage > CONCENTRATED):
        _, share, directions = np.linalg.svd(basis[units == unit], full_matrices=False)
        for direction in directions[share**2 > CONCENTRATED]:
            loadings = np.abs(to_coefficients @ direction)
            exposed |= loadings > 1e-7 * loadings.max()
    return exposed[:count]
