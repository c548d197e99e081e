"""A fit beside what the source printed of it, and a change to try on it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from reproof.check.printed import Printed
from reproof.check.verdicts import Band
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.base import Estimator
from reproof.estimate.fitting import fit_sample
from reproof.estimate.postestimation.numbers import estimate_numbers, fit_numbers, residual_numbers
from reproof.estimate.record import Estimate
from reproof.keyed import canonical
from reproof.results import Results

Values = dict[str, float]
"""Numbers by the part of their canonical key that follows `<model>/<sample>/`."""
# Keys that change the covariance, and so neither the rows nor the design matrix.
_OF_THE_COVARIANCE = {"vcov", "distribution", "cluster_factor", "robust_factor"}
_OF_THE_COVARIANCE |= {"variance_divisor", "nested_effects", "two_way_factor"}


@dataclass(frozen=True, eq=False)
class Cell:
    """One printed number of a fit, with the computed value and its rounding band."""

    key: str
    printed: Printed
    computed: float
    band: Band | None
    matched: bool

    @cached_property
    def interval(self) -> tuple[float, float]:
        return self.printed.interval

    def is_exact(self, value: float) -> bool:
        return self.interval[0] <= value <= self.interval[1]

    def admits(self, value: float) -> bool:
        """Whether a new value matches the print, exactly or within a band rescaled to it."""
        if self.is_exact(value) or not (self.band and self.computed and np.isfinite(value)):
            return self.is_exact(value)
        low, high = sorted(bound * value / self.computed for bound in self.band)
        return low <= self.interval[1] and self.interval[0] <= high

    def chance(self, is_near_miss: bool = False) -> float:
        """The probability of a match by a number that is wrong by up to half its size.

        For a near miss, it is wrong by up to twice as much as ours, if that is less.
        """
        size = abs(self.printed.value)
        spread = min(size, 4 * abs(self.printed.value - self.computed)) if is_near_miss else size
        blur = np.ptp(self.band) * size / abs(self.computed) if self.band and self.computed else 0
        return min(1.0, (blur + self.interval[1] - self.interval[0]) / spread) if spread else 1.0


@dataclass(frozen=True)
class Edit:
    """What to write, in the study file and in the published file, to make a change."""

    model: dict[str, Any] = field(default_factory=dict)
    """Keys of the model. None removes one."""
    sample: str = ""
    """Another sample to fit the model on."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The keys that printed numbers should have had."""
    explained: dict[str, str] = field(default_factory=dict)
    """For printed numbers, the expressions that give them."""


class Change(NamedTuple):
    """One change of convention to try on a fit."""

    phrase: str
    """How a hint describes it, after the words "the numbers match"."""
    edit: Edit
    values: Callable[[], Values]
    """The numbers that it gives. It raises `InputError` where it cannot apply."""


@dataclass(frozen=True, eq=False)
class PrintedFit:
    """A fit, with the numbers that were printed for it."""

    results: Results
    name: str
    """The model's name or, for a first stage or selection equation, `<model>:<stage>`."""
    sample: str
    cells: list[Cell]

    @property
    def model_name(self) -> str:
        return self.results.study.model_of(self.name)

    @cached_property
    def model(self) -> Estimator:
        return self.results.study.fitted_models[self.model_name]

    @property
    def prefix(self) -> str:
        return f"{self.name}/{self.sample}/"

    @property
    def estimate(self) -> Estimate:
        return self.results.estimates[self.name, self.sample]

    @cached_property
    def mismatched(self) -> list[Cell]:
        return [cell for cell in self.cells if not cell.matched]

    @cached_property
    def coefficients(self) -> list[Cell]:
        keys = {canonical(f"{term}/estimate") for term in self.estimate.terms}
        return [cell for cell in self.cells if cell.key in keys]

    @cached_property
    def wrong_coefficients(self) -> list[Cell]:
        return [cell for cell in self.coefficients if not cell.matched]

    @cached_property
    def size(self) -> Cell | None:
        """The printed N; a wrong one, if there are several."""
        return next((cell for cell in (*self.mismatched, *self.cells) if cell.key == "n"), None)

    @property
    def has_wrong_size(self) -> bool:
        return bool(self.size and not self.size.matched)

    @cached_property
    def selected(self) -> Sample:
        return self.model.select(self.results.frame(self.model.data), self.sample)

    def refitted(self, keys: dict[str, Any], sample: str = "") -> Values:
        """The fit's numbers with these keys of its model replaced, or on another sample."""
        model, frame = self.model.changed(**keys), self.results.frame(self.model.data)
        is_same = (
            model.cluster == self.model.cluster and model.needs_order == self.model.needs_order
        )
        if is_same and not sample and keys.keys() <= _OF_THE_COVARIANCE:
            selected = self.selected
        else:
            selected = model.select(frame, sample or self.sample)
        if self.size and self.size.matched and not self.size.admits(selected.n):
            return {"n": selected.n}
        stage = self.name.removeprefix(self.model_name)[1:]
        fit = fit_sample(model, selected, quickly=not stage)
        numbers = estimate_numbers(fit.estimate.stages[stage]) if stage else fit_numbers(fit)
        if any(cell.key.startswith("residual_") for cell in self.cells):
            numbers |= residual_numbers(fit)
        found = {canonical(key): float(value) for key, value in numbers.items()}
        # A number that the change takes away, as the normal takes F, cannot match any more.
        lost = [key for key in map(canonical, self.estimate.statistics) if key not in found]
        lost += [c.key for c in self.coefficients if c.key not in found]
        return dict.fromkeys(lost, np.nan) | found

    def release(self) -> None:
        """Free the design matrix, for a study may have hundreds."""
        vars(self).pop("selected", None)
