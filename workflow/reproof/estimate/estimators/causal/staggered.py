"""Differences in differences where units adopt a treatment at different times, and keep it."""

from dataclasses import replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from reproof.data.frame import Frame
from reproof.errors import InputError, Place, nowhere, quoted
from reproof.estimate.covariance import cluster_count, group_sums
from reproof.estimate.design.matrices import Design, design_of
from reproof.estimate.design.sample import SINGLETONS, Sample, select_sample
from reproof.estimate.estimators.base import MatrixEstimator, Refit
from reproof.estimate.estimators.causal.adoption import Adoption, Cells, cell_name
from reproof.estimate.estimators.causal.callaway_santanna import Adjustment, callaway_santanna
from reproof.estimate.estimators.causal.two_way import imputation, leads, sun_abraham
from reproof.estimate.estimators.toolkit import make_estimate, refit_each
from reproof.estimate.postestimation.inference import square_root, wald
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.fixed_effects import nested
from reproof.estimate.terms import Term
from reproof.expressions.formula import Formula
from reproof.expressions.values import Array, as_number, encode, level_name
from reproof.spec.conventions import (
    LIKELIHOOD_CONVENTIONS,
    LINEAR_CONVENTIONS,
    Conventions,
    Program,
)
from reproof.spec.model import ColumnName

NO_COMPARISON = "no treated unit can be compared with an untreated one, before and after adoption"
KEYS_OF_A_METHOD = {
    "adjustment": "callaway_santanna",
    "base_period": "callaway_santanna",
    "pretrends": "imputation",
}


class Effects(NamedTuple):
    """The estimated effects: the averages, then those of each cohort in each period."""

    terms: list[Term]
    coefficients: Array
    influence: Array
    """(units, terms), already scaled by any small-sample factor."""
    before: list[int]
    """The positions of the terms that are zero if trends are parallel."""


class StaggeredAdoption(MatrixEstimator):
    """Effects by cohort and period, and their averages overall and by event time."""

    estimator: Literal["did"] = "did"
    cohort: ColumnName
    """The column with the period in which each unit is first treated: 0 or missing if never."""
    method: Literal["callaway_santanna", "sun_abraham", "imputation"] = "callaway_santanna"
    """Callaway and Sant'Anna's estimator, Sun and Abraham's, or the imputation estimator of
    Borusyak, Jaravel and Spiess."""
    comparison: Literal["never", "not_yet"] | None = None
    """The control group: never-treated units only, or not-yet-treated units too.
    Default: `never`, or `not_yet` for `imputation`."""
    adjustment: Adjustment = "doubly_robust"
    """How `callaway_santanna` adjusts for covariates."""
    base_period: Literal["universal", "varying"] = "universal"
    """For `callaway_santanna`. `universal` compares every period with the last one before
    treatment. `varying` compares each pre-treatment period with the one before it."""
    pretrends: int = Field(0, ge=0)
    """For `imputation`, the number of pre-treatment periods to estimate coefficients for."""

    options = ("cluster", "weights")
    covariances = ("hc1",)
    small_sample = LIKELIHOOD_CONVENTIONS
    supported_switches = ()
    needs_panel = True
    reports_base_event = True
    labels = {"pretrend": "Test of parallel trends", "n_units": "Units", "n_cohorts": "Cohorts"}

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        for key, method in KEYS_OF_A_METHOD.items():
            if getattr(self, key) != type(self).model_fields[key].default and self.method != method:
                raise ValueError(f"`{key}` applies only to `method: {method}`")
        if "vcov" in self.model_fields_set and self.vcov != "robust":
            reason = ": its errors are clustered, by default by the study's `entity`"
            raise ValueError(self.unsupported(f"`vcov: {self.vcov}`") + reason)
        if len(self.cluster) > 1:
            raise ValueError(self.unsupported("two `cluster` columns"))
        return self

    def preset(self, program: Program) -> Conventions | None:
        commands = {"callaway_santanna": "stata", "sun_abraham": "fixest"}
        return self.small_sample if commands.get(self.method) == program else None

    @property
    def conventions(self) -> Conventions:
        return LINEAR_CONVENTIONS if self.method == "sun_abraham" else self.small_sample

    @property
    def _uses_not_yet(self) -> bool:
        return self.comparison == "not_yet" if self.comparison else self.method == "imputation"

    def select(
        self, frame: Frame, sample: str, at: Place = nowhere, formula: Formula | None = None
    ) -> Design:
        """Drop the periods that have no control units, and the units that are always treated."""
        design = design_of(self, select_sample(self, frame, sample, at, formula))
        with at("cohort"):
            data = self._adoption(design)
            if not data.is_treated.any():
                raise InputError(
                    f"no row is treated: {quoted(self.cohort)} must hold the period in which each "
                    f"unit is first treated, in the units of {quoted(frame.time)}"
                )
        is_comparison = ~data.is_treated if self._uses_not_yet else np.isinf(data.cohort)
        if not is_comparison.any():
            advice = "" if self._uses_not_yet else "; use `comparison: not_yet`"
            raise InputError(
                f"every unit is treated at some time, so there is no control group{advice}"
            )
        if self.method == "sun_abraham" and self._uses_not_yet:
            # Their regression compares with the last cohort, and so ends when that is treated.
            last = data.cohort[data.is_treated].max()
            is_comparison = (data.cohort >= last) & (data.times[data.period] < last)
        has_comparison = np.bincount(data.period, is_comparison)[data.period] > 0
        is_seen_before = np.bincount(data.unit, ~data.is_treated & has_comparison)[data.unit] > 0
        design = design.keeping(np.flatnonzero(has_comparison), "a period with no comparison")
        kept = np.flatnonzero(is_seen_before[has_comparison])
        design = design.keeping(kept, "a unit that is always treated")
        if self.method == "sun_abraham":
            units = design.codes(str(frame.entity))
            design = design.keeping(np.flatnonzero(np.bincount(units)[units] > 1), SINGLETONS)
        units = design.codes(str(frame.entity))
        if design.clusters and not nested(units, design.clusters[0]):
            raise InputError(f"each unit must lie in one cluster of {quoted(self.cluster[0])}")
        # A level that only dropped rows had must not keep its dummy.
        design = design_of(self, design) if design.dropped else design
        return replace(design, clusters=design.clusters or [units])

    def fit_design(self, design: Design) -> Estimate:
        data = self._adoption(design)
        effects = self._effects(data, cluster_count(design))
        cluster_of = np.zeros(len(data.cohorts), int)
        cluster_of[data.unit] = design.clusters[0]
        sums = group_sums(effects.influence, cluster_of) if self.cluster else effects.influence
        covariance = sums.T @ sums
        cohorts = np.unique(data.cohort[data.is_treated])
        statistics: dict[str, Any] = {"n_units": len(data.cohorts), "n_cohorts": len(cohorts)}
        bases = np.unique(data.times[data.base_of(cohorts)] - cohorts)
        if self.method != "imputation" and self.base_period == "universal" and len(bases) == 1:
            statistics["base_event"] = bases[0]
        root = square_root(covariance)
        found = make_estimate(self, design, effects.terms, effects.coefficients, root, statistics)
        if before := effects.before:
            test = wald(effects.coefficients[before], covariance[np.ix_(before, before)], found.df)
            found.statistics.update(zip(("pretrend/statistic", "pretrend/p"), test, strict=True))
        column = self.cluster[0] if self.cluster else design.frame.entity
        return replace(found, errors=f"clustered by {column}")

    def refitter(self, sample: Sample, estimate: Estimate) -> Refit:
        """A unit that is drawn twice gets twice the weight, which is the same as two copies."""
        design = self.design(sample)

        def coefficients_of(counts: Array) -> Array:
            drawn = replace(design, weights=design.weighted(counts)).take(np.flatnonzero(counts))
            effects = self._effects(self._adoption(drawn), cluster_count(design))
            by_name = dict(zip((t.name for t in effects.terms), effects.coefficients, strict=True))
            return np.array([by_name.get(name, np.nan) for name in estimate.terms])

        return refit_each(estimate, coefficients_of)

    def _adoption(self, design: Design) -> Adoption:
        time, entity = str(design.frame.time), str(design.frame.entity)
        period, levels = encode(as_number(design.column(time), time))
        times = np.array(levels)
        unit, names = encode(design.column(entity))
        given = as_number(design.column(self.cohort), self.cohort)
        if times[0] < 0 and (given == 0).any():
            raise InputError(
                f"a cohort of 0 means never treated, but 0 could also be a period of "
                f"{quoted(time)}; add a constant to both columns so that all periods are positive, "
                "and leave the cohort missing for units that are never treated"
            )
        cohort = np.where(np.isnan(given) | (given == 0), np.inf, given)
        cohorts = np.empty(len(names))
        cohorts[unit] = cohort
        if (differs := cohorts[unit] != cohort).any():
            raise InputError(
                f"{quoted(self.cohort)} must be the same in all of a unit's rows, and is not for "
                f"{quoted(level_name(names[unit[differs.argmax()]]))}"
            )
        # csdid alone keeps apart the units that are first treated after the last period.
        if self.program != "stata":
            cohorts[cohorts > times[-1]] = np.inf
        first = int(design.has_intercept)
        weights = design.weighted(np.ones(len(unit)))
        x, covariates = design.x[:, first:], design.terms[first:]
        return Adoption(design.y, x, covariates, weights, unit, period, times, cohorts)

    def _cells(self, data: Adoption) -> Cells:
        if self.method == "sun_abraham":
            return sun_abraham(data)
        if self.method == "imputation":
            return imputation(data, self._uses_not_yet)
        is_varying, like_csdid = self.base_period == "varying", self.program == "stata"
        return callaway_santanna(data, self._uses_not_yet, is_varying, self.adjustment, like_csdid)

    def _effects(self, data: Adoption, clusters: int) -> Effects:
        def factor(rows: int, k: int) -> float:
            return float(np.sqrt(clusters / (clusters - 1) * (rows - 1) / max(rows - k, 1)))

        if not data.is_treated.any():
            raise InputError(NO_COMPARISON)
        cells = self._cells(data)
        averages = _averages(cells)
        means, influence = cells.averages(np.column_stack([*averages.values()]))
        terms = [*averages, *(_cell_term(*key) for key in cells.keys)]
        coefficients = np.concatenate([means, cells.effects])
        influence = np.hstack([influence, cells.influence])
        influence *= factor(len(data.y), cells.k) if cells.k else 1
        before = np.flatnonzero(cells.keys[:, 1] < cells.keys[:, 0]) + len(averages)
        if self.pretrends:
            times, values, shares, k = leads(data, self.pretrends)
            shares *= factor(int(np.count_nonzero(~data.is_treated)), k)
            terms[1:1] = map(_event_term, times)
            coefficients = np.insert(coefficients, 1, values)
            influence = np.hstack([influence[:, :1], shares, influence[:, 1:]])
            before = np.arange(len(times)) + 1
        return Effects(terms, coefficients, influence, before.tolist())


def _averages(cells: Cells) -> dict[Term, Array]:
    """Each average, with a mask of the cells that go into it."""
    cohort, time = cells.keys.T
    event = np.round(time - cohort, 9)
    if not (after := event >= 0).any():
        raise InputError(NO_COMPARISON)
    found = {Term("att", label="Average effect on the treated"): after}
    found |= {_event_term(one): event == one for one in np.unique(event)}
    for kind, values in (("cohort", cohort), ("period", time)):
        for one in np.unique(values[after]):
            name = level_name(one)
            term = Term(f"{kind}:{name}", label=f"{kind.title()} {name}", is_detail=True)
            found[term] = after & (values == one)
    return found


def _event_term(time: float) -> Term:
    return Term(
        f"event:{level_name(time)}", label=f"Event time {level_name(time)}".replace("-", "−")
    )


def _cell_term(cohort: float, time: float) -> Term:
    label = f"Cohort {level_name(cohort)} in {level_name(time)}"
    return Term(cell_name(cohort, time), label=label, is_detail=True)
