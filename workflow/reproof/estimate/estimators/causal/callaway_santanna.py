"""Callaway and Sant'Anna's (2021) effects, each from a comparison of two groups in two periods.

Covariates enter as in Sant'Anna and Zhao (2020). A comparison uses the units that are observed in
both of its periods, with the covariates and weights of the earlier one.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from reproof.errors import InputError, quoted
from reproof.estimate.estimators.causal.adoption import Adoption, Cells, cell_name
from reproof.estimate.estimators.glm.binary import Logit
from reproof.estimate.solvers.least_squares import least_squares
from reproof.expressions.values import Array

Adjustment = Literal["doubly_robust", "regression", "weighting"]
# R's did leaves out a comparison unit that is at least this likely to be treated.
TRIMMED_FROM = 0.995
PROPENSITY_MODEL = Logit(formula="treated ~ covariates")


def callaway_santanna(
    data: Adoption, not_yet: bool, is_varying: bool, adjustment: Adjustment, like_csdid: bool
) -> Cells:
    """The effect ATT(g, t) for each cohort and period that has treated and comparison units."""
    row_of = np.full((len(data.times), len(data.cohorts)), -1)
    row_of[data.period, data.unit] = np.arange(len(data.y))
    is_seen, never = row_of >= 0, np.isinf(data.cohorts)
    sizes = np.bincount(data.unit, data.weights) / np.bincount(data.unit)
    compare = _Comparison(data, adjustment, 1 if like_csdid else TRIMMED_FROM)
    keys, effects, influence, members = [], [], [], []
    for cohort in np.unique(data.cohorts[~never]):
        is_member, last = data.cohorts == cohort, int(data.base_of(cohort))
        for period, time in enumerate(data.times):
            base = period - 1 if is_varying and period <= last else last
            if base in (period, -1):
                continue
            later = max(time, cohort if like_csdid else data.times[base])
            is_compared = (data.cohorts > later) & ~is_member if not_yet else never
            units = np.flatnonzero((is_member | is_compared) & is_seen[period] & is_seen[base])
            if not 0 < np.count_nonzero(treated := is_member[units]) < len(units):
                continue
            change = data.y[row_of[period, units]] - data.y[row_of[base, units]]
            rows = row_of[min(period, base), units]
            effect, shares = compare.effect(rows, treated, change, cell_name(cohort, time))
            keys.append((cohort, time))
            effects.append(effect)
            influence.append(np.bincount(units, shares, len(sizes)))
            members.append(sizes * (is_member & is_seen[period] & is_seen[base]))
    if not keys:
        raise InputError("no treated unit and comparison unit are observed in the same two periods")
    counted = np.array(members).T
    return Cells(np.array(keys), np.array(effects), np.array(influence).T, counted.sum(0), counted)


@dataclass
class _Comparison:
    """Computes one difference in differences. Successive ones often share a propensity score."""

    data: Adoption
    adjustment: Adjustment
    trimmed_from: float
    _last: list[Array] = field(default_factory=list)

    def effect(self, rows: Array, treated: Array, change: Array, name: str) -> tuple[float, Array]:
        """The effect on the treated, and each unit's influence on it."""
        weights = self.data.weights[rows]
        own, others = weights * treated, weights * ~treated
        has_regression = bool(self.data.covariates) and self.adjustment != "weighting"
        has_propensity = bool(self.data.covariates) and self.adjustment != "regression"
        # With each column contiguous, the products below are several times as fast.
        x = np.array([np.ones(len(rows)), *(column[rows] for column in self.data.x.T)]).T
        matched = others
        if has_regression:
            roots = np.sqrt(others)
            outcome = least_squares(change * roots, x * roots[:, None])
            if np.isnan(outcome.root).any():
                raise InputError(
                    f"the covariates are collinear among the comparison units of {quoted(name)}; "
                    "use fewer covariates"
                )
            change = change - x @ outcome.coefficients
        if has_propensity:
            chance, root = self._propensity(x, treated, weights, name)
            matched = others * (chance < self.trimmed_from) * chance / np.maximum(1 - chance, 1e-6)
        own, matched = own / own.sum(), matched / matched.sum()
        gain, trend = own @ change, matched @ change
        influence = own * (change - gain) - matched * (change - trend)
        # The errors of the two first steps.
        if has_regression:
            slopes = outcome.root @ (outcome.root.T @ ((own - matched) @ x))
            influence -= others * change * (x @ slopes)
        if has_propensity:
            slopes = root @ (root.T @ ((matched * (change - trend)) @ x))
            influence -= weights * (treated - chance) * (x @ slopes)
        return float(gain - trend), influence

    def _propensity(self, x: Array, treated: Array, weights: Array, name: str) -> list[Array]:
        """Each unit's chance of treatment by a logit, and the root of its inverse information."""
        given = [x, treated, weights]
        if not self._last or not all(map(np.array_equal, given, self._last)):
            coefficients = PROPENSITY_MODEL.solve(treated, x, weights)
            if np.isnan(coefficients).any():
                raise InputError(
                    f"the propensity score for {quoted(name)} cannot be fitted: the covariates are "
                    "collinear, or predict treatment perfectly (no overlap); "
                    "use fewer covariates, or `adjustment: regression`"
                )
            chance, variance, _ = Logit.inverse_link(x @ coefficients)
            root = least_squares(chance, x * np.sqrt(weights * variance)[:, None]).root
            self._last = [*given, chance, root]
        return self._last[len(given) :]
