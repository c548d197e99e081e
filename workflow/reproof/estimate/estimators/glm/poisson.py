"""Poisson regression, for any outcome that is not negative."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Literal, cast

import numpy as np
import scipy

from reproof.data.frame import Frame
from reproof.errors import InputError, Place, nowhere
from reproof.estimate.design.collinear import independent_columns, without_separated
from reproof.estimate.design.matrices import Design, design_of
from reproof.estimate.design.rank import require_identified
from reproof.estimate.design.sample import SEPARATION, Sample, select_sample
from reproof.estimate.estimators.base import Refit
from reproof.estimate.estimators.glm.base import IndexLikelihood, Optimum
from reproof.estimate.estimators.likelihood import no_convergence, require_outcome
from reproof.estimate.postestimation.response import IndexResponse, Response
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.fixed_effects import in_informative_groups, without_gaps
from reproof.estimate.solvers.least_squares import weighted_root
from reproof.estimate.solvers.poisson import PoissonFit, solve_poisson
from reproof.expressions.formula import Formula
from reproof.expressions.values import Array, as_number
from reproof.spec.conventions import STATA_PPMLHDFE, STATA_XTPOISSON, Conventions, Program
from reproof.spec.model import ColumnName


@dataclass(frozen=True, kw_only=True)
class CountDesign(Design):
    """A design with an offset. It caches its fit, which the check for separation also needs."""

    offset_column: str | None

    @cached_property
    def offset(self) -> Array:
        """What is added to each row's log mean, (..., n)."""
        name = self.offset_column
        return as_number(self.column(name), name) if name else np.zeros(len(self.rows))

    @property
    def slopes(self) -> Array:
        """The regressors other than the intercept, (..., n, k)."""
        return self.x[..., int(self.has_intercept) :]

    @cached_property
    def solution(self) -> PoissonFit | None:
        """The fit with the effects absorbed. Without any, the intercept is the one effect."""
        groups = self.absorbed or [np.zeros(len(self.rows), dtype=np.intp)]
        weights = self.weighted(np.ones(len(self.rows)))
        return solve_poisson(self.y, self.slopes, groups, weights, self.offset, None)

    @cached_property
    def is_identified(self) -> bool:
        """Whether the fit with effects shows that no row is separated and no term is collinear.

        That is the usual case, and it saves the further sweeps that the checks would take.
        """
        if not self.absorbed or self.n <= self.slopes.shape[-1] + self.absorbed_df:
            return False
        if not self.solution or self.solution.separated.any():
            return False
        lengths = np.sqrt(np.vecdot(self.slopes.T, self.slopes.T))
        return bool(independent_columns(self.solution.swept, 1e3 * lengths).all())


class Poisson(IndexLikelihood):
    """The exponential mean, by (pseudo) maximum likelihood."""

    estimator: Literal["poisson"] = "poisson"
    offset: ColumnName | None = None
    """A column, already in logs, that enters the log mean with a coefficient of 1."""

    options = (*IndexLikelihood.options, "absorb")
    largest_outcome = np.inf

    def preset(self, program: Program) -> Conventions | None:
        if program == "xtreg" and self.absorb:
            return STATA_XTPOISSON
        return STATA_PPMLHDFE if program == "reghdfe" else super().preset(program)

    @property
    def is_robust_by_default(self) -> bool:
        return super().is_robust_by_default or self.program == "reghdfe"

    def columns(self) -> dict[str, list[str]]:
        return super().columns() | ({"offset": [self.offset]} if self.offset else {})

    @staticmethod
    def loglik(y: Array, index: Array) -> tuple[Array, Array, Array]:
        mean = np.exp(index)
        return y * index - mean, y - mean, mean

    @staticmethod
    def inverse_link(index: Array) -> tuple[Array, Array, Array]:
        return (np.exp(index),) * 3

    def check_outcome(self, design: Design) -> None:
        require_outcome(self, design, design.y >= 0, "not negative", constants=(0,))

    def null_loglik(self, design: Design) -> Array:
        # ppmlhdfe and fixest leave the offset out of the model that has only a constant.
        offset = _counts(design).offset * (self.program not in ("reghdfe", "fixest"))
        weights = design.weighted(np.ones(len(design.rows)))
        total, exposure = design.y @ weights, np.exp(offset) @ weights
        return cast(Array, total * (np.log(total / exposure) - 1) + (design.y * offset) @ weights)

    def loglik_constant(self, design: Design) -> Array | float:
        return cast(Array, -design.weighted(scipy.special.gammaln(design.y + 1)).sum(axis=-1))

    def curvature_scale(self, y: Array, shares: Array) -> float:
        return float(np.nanmean(np.vecdot(y, shares))) or 1.0

    def starting_index(self, y: Array, shares: Array) -> Array:
        return np.log((y + self.curvature_scale(y, shares)) / 2)

    def outcome_and_weights(self, design: Design) -> tuple[Array, Array | None]:
        """An offset is handled by fitting the rates, weighted by the exposures."""
        if not self.offset:
            return super().outcome_and_weights(design)
        with np.errstate(over="ignore"):
            exposure = np.exp(_counts(design).offset)
        if not design.is_batch and not (np.isfinite(exposure) & (exposure > 0)).all():
            raise InputError("`offset` is too large to be in logs; take the log of the exposure")
        return design.y / exposure, design.weighted(exposure)

    def select(
        self, frame: Frame, sample: str, at: Place = nowhere, formula: Formula | None = None
    ) -> Design:
        plain = design_of(self, select_sample(self, frame, sample, at, formula))
        matrices = {field.name: getattr(plain, field.name) for field in fields(plain)}
        whole = design = CountDesign(**matrices, offset_column=self.offset)
        if design.is_batch:
            return design
        self.check_outcome(design)
        self.outcome_and_weights(design)
        usual = "drop" if self.absorb else self.conventions.separation
        drops = self.switches_in_force.get("separation", usual) == "drop"
        while True:
            design = self._without_groups_of_zeros(design)
            if design.is_identified and (drops or SEPARATION not in design.dropped):
                return design
            design = without_separated(self, whole, design)
            separated = _separated_rows(design) if drops or self.absorb else np.zeros(0, dtype=bool)
            if not drops and (separated.any() or SEPARATION in design.dropped):
                raise InputError(
                    "separation: the regressors and effects predict some zeros perfectly, so no "
                    "finite estimate exists; `separation: drop` leaves those rows out"
                )
            if not separated.any():
                return design
            design = design.keeping(np.flatnonzero(~separated), SEPARATION)

    def _without_groups_of_zeros(self, design: CountDesign) -> CountDesign:
        """Drop the levels whose outcomes are all zero, and any singletons that this leaves."""
        while True:
            kept = design.keeping(in_informative_groups(design.absorbed, design.y, 0), SEPARATION)
            if SEPARATION in kept.dropped and self.conventions.singletons == "drop":
                kept = kept.without_singletons()
            if kept is design:
                return design
            design = kept

    def fit(self, sample: Sample) -> Estimate:
        design = _counts(self.design(sample))
        is_checked = not design.is_batch and design.is_identified
        return self.fit_design(design) if is_checked else super().fit(design)

    def optimum(self, design: Design) -> Optimum:
        design = _counts(design)
        if not design.absorbed:
            found = super().optimum(design)
            return replace(found, index=found.index + design.offset)
        if not design.is_batch:
            if design.solution is None or design.solution.separated.any():
                raise no_convergence(self)
            return _absorbed_optimum(design, design.solution)
        n, k = design.x.shape[-2:]
        batch = np.broadcast_shapes(design.y.shape, design.x.shape[:-1], design.offset.shape)[:-1]
        found = Optimum(*(np.full((*batch, *s), np.nan) for s in ((k,), (k, k), (n,), (n, k))))
        y, offset = (np.broadcast_to(values, (*batch, n)) for values in (design.y, design.offset))
        x, weights = np.broadcast_to(design.x, (*batch, n, k)), design.weighted(np.ones(n))
        for member in np.ndindex(batch):
            one = replace(design, y=y[member], x=x[member])
            fit = solve_poisson(one.y, one.slopes, one.absorbed, weights, offset[member], None)
            if fit and not fit.separated.any():
                for name, value in vars(_absorbed_optimum(one, fit, offset[member])).items():
                    getattr(found, name)[member] = value
        return found

    def response(self, design: Design, estimate: Estimate) -> Response:
        if not design.absorbed:
            offset = _counts(design).offset if self.offset else None
            return IndexResponse(self.inverse_link, estimate.coefficients, offset)
        found = self.optimum(design)
        effects = found.index - np.matvec(design.x, found.coefficients)
        return IndexResponse(self.inverse_link, estimate.coefficients, effects, design.x - found.x)

    def refitter(self, sample: Sample, estimate: Estimate) -> Refit:
        design = _counts(self.design(sample))
        if not design.absorbed:
            return super().refitter(sample, estimate)
        return lambda draws: np.array([_refit(design, one, estimate.coefficients) for one in draws])


def _counts(design: Design) -> CountDesign:
    assert isinstance(design, CountDesign)
    return design


def _separated_rows(design: CountDesign) -> Array:
    """Whether the regressors and effects predict each row's zero perfectly."""
    none = np.zeros(len(design.rows), dtype=bool)
    if not design.absorbed:
        # Separation needs a combination of the regressors that is zero for all positive outcomes.
        positive = design.x[design.y > 0]
        has_full_rank = independent_columns(positive, np.linalg.norm(design.x, axis=0)).all()
        if has_full_rank or not design.has_intercept:
            return none
    require_identified(design)
    return design.solution.separated if design.solution else none


def _absorbed_optimum(design: CountDesign, fit: PoissonFit, offset: Array | None = None) -> Optimum:
    """The fit as an `Optimum`. Any intercept is the average effect, weighted by fitted means."""
    means, coefficients, x = design.weighted(np.exp(fit.index)), fit.coefficients, fit.swept
    if design.has_intercept:
        offset = design.offset if offset is None else offset
        constant = _average_effect(fit, design.slopes, offset, means)
        coefficients = np.insert(coefficients, 0, constant)
        x = np.insert(x + means @ design.slopes / means.sum(), 0, 1, axis=1)
    root = weighted_root(x, means)
    return Optimum(coefficients, root, fit.index, x)


def _average_effect(fit: PoissonFit, slopes: Array, offset: Array, means: Array) -> float:
    return float(np.average(fit.index - offset - slopes @ fit.coefficients, weights=means))


def _refit(design: CountDesign, counts: Array, start: Array) -> Array:
    """One resample's coefficients, without the rows that it separates; NaN if it has none."""
    weights, rows = design.weighted(counts), np.flatnonzero(counts)
    while True:
        groups = [group[rows] for group in design.absorbed]
        rows = rows[in_informative_groups(groups, design.y[rows], 0)]
        if not len(rows):
            break
        groups = [without_gaps(group[rows]) for group in design.absorbed]
        x, offset, slopes = design.slopes[rows], design.offset[rows], start[design.has_intercept :]
        fit = solve_poisson(design.y[rows], x, groups, weights[rows], offset, slopes)
        if not fit or not independent_columns(fit.swept, np.linalg.norm(x, axis=0)).all():
            break
        if not fit.separated.any():
            constant = _average_effect(fit, x, offset, weights[rows] * np.exp(fit.index))
            return np.concatenate([[constant] * design.has_intercept, fit.coefficients])
        rows = rows[~fit.separated]
    return np.full(len(start), np.nan)
