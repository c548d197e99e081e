"""A panel whose units adopt a treatment at different times, and averages of its effects."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reproof.expressions.values import Array, level_name


@dataclass(frozen=True)
class Adoption:
    """The data of a staggered design. Arrays have shape (n,), unless another is given."""

    y: Array
    x: Array
    """(n, covariates), without an intercept."""
    covariates: list[str]
    weights: Array
    unit: Array
    """Codes from 0, as is `period`."""
    period: Array
    times: Array
    """(periods): the time of each period, in order."""
    cohorts: Array
    """(units): the time at which each unit is first treated, or infinity."""

    @cached_property
    def cohort(self) -> Array:
        return np.asarray(self.cohorts[self.unit])

    @cached_property
    def is_treated(self) -> Array:
        return np.asarray(self.times[self.period] >= self.cohort)

    def base_of(self, cohort: Array | float) -> Array:
        """The last period before this cohort is treated."""
        return np.asarray(np.searchsorted(self.times, cohort) - 1)

    def cells_of(self, rows: Array) -> tuple[Array, Array]:
        """The distinct pairs of cohort and time (cells, 2) in these rows, and each row's pair."""
        cohorts, codes = np.unique(self.cohorts, return_inverse=True)
        count = len(self.times)
        keys, cell = np.unique(
            codes[self.unit[rows]] * count + self.period[rows], return_inverse=True
        )
        return np.column_stack([cohorts[keys // count], self.times[keys % count]]), cell


class Cells(NamedTuple):
    """The average effect on each cohort in each period."""

    keys: Array
    """(cells, 2): the cohort and the time."""
    effects: Array
    influence: Array
    """(units, cells): the influence function, summed over each unit's rows."""
    sizes: Array
    """Each cell's weight in averages."""
    members: Array | None = None
    """(units, cells): each unit's part of `sizes`, if the errors allow for estimating them."""
    k: int | None = None
    """The number of parameters, if the covariance takes a regression's small-sample factor."""

    def averages(self, chosen: Array) -> tuple[Array, Array]:
        """The means of the cells that each column of `chosen` marks, and their influence."""
        totals = self.sizes @ chosen
        shares = self.sizes[:, None] * chosen / totals
        means, influence = self.effects @ shares, self.influence @ shares
        if self.members is not None:
            influence += self.members @ (chosen * (self.effects[:, None] - means) / totals)
        return means, influence


def cell_name(cohort: float, time: float) -> str:
    return f"att:{level_name(cohort)},{level_name(time)}"
