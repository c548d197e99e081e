"""The base of the generalised linear models: a single-index likelihood, by Newton's method."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from reproof.errors import InputError, quoted
from reproof.estimate.covariance import (
    is_robust,
    needs_leverage,
    regression_meat,
    repaired,
    sandwich_root,
    times_root,
)
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.base import MatrixEstimator, Refit
from reproof.estimate.estimators.likelihood import against_null, no_convergence, separation_error
from reproof.estimate.estimators.toolkit import make_estimate, slopes_chi2
from reproof.estimate.postestimation.response import IndexResponse, Response
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.least_squares import weighted_root
from reproof.estimate.solvers.newton import Batch, Maximum, SparseBatch, by_blocks, maximise
from reproof.estimate.solvers.sparse import sparse_form
from reproof.expressions.values import Array
from reproof.spec.conventions import FIXEST_LIKELIHOOD, LIKELIHOOD_CONVENTIONS, STATA_LIKELIHOOD
from reproof.spec.model import EVERY_VCOV, Option


@dataclass(frozen=True)
class Optimum:
    """The maximum-likelihood estimate, with what is needed to compute its covariance."""

    coefficients: Array
    """(..., k)"""
    root: Array
    """(..., k, k): `root @ root.mT` is the inverse of the information."""
    index: Array
    """(..., n), with any offset and absorbed effects."""
    x: Array
    """(..., n, k): the regressors, with any absorbed effects swept out."""


class IndexLikelihood(MatrixEstimator):
    """A model whose likelihood depends on the index x'b alone. Errors use observed information."""

    options: ClassVar[tuple[Option, ...]] = ("cluster", "weights", "frequency")
    covariances = EVERY_VCOV
    small_sample = LIKELIHOOD_CONVENTIONS
    programs = {"stata": STATA_LIKELIHOOD, "fixest": FIXEST_LIKELIHOOD}
    finds_separation = True
    largest_outcome: ClassVar[float]
    """The upper bound of the outcome. Only this value and zero can be predicted perfectly."""

    @staticmethod
    @abstractmethod
    def loglik(y: Array, index: Array) -> tuple[Array, Array, Array]:
        """Each row's log-likelihood, its derivative in the index, and minus its second."""

    @staticmethod
    @abstractmethod
    def inverse_link(index: Array) -> tuple[Array, Array, Array]:
        """The mean outcome, with its first and second derivatives in the index."""

    @abstractmethod
    def check_outcome(self, design: Design) -> None:
        """Raise `InputError` if the outcome does not suit the model."""

    @abstractmethod
    def null_loglik(self, design: Design) -> Array:
        """The sum of `loglik` in the model that has only a constant."""

    def loglik_constant(self, design: Design) -> Array | float:
        """The part of the log-likelihood that no parameter changes, which `loglik` leaves out."""
        return 0.0

    def curvature_scale(self, y: Array, shares: Array) -> float:
        """The typical curvature. The solver divides by it, since its tolerances assume 1."""
        return 1.0

    def starting_index(self, y: Array, shares: Array) -> Array:
        return np.zeros_like(y)

    def expected_curvature(self, y: Array, index: Array) -> Array:
        """The expectation of `loglik`'s curvature. With a canonical link they are the same."""
        return self.loglik(y, index)[2]

    def outcome_and_weights(self, design: Design) -> tuple[Array, Array | None]:
        """The outcome (..., n) and any weights (..., n) that the solver is given."""
        return design.y, design.row_weights

    @property
    def is_robust_by_default(self) -> bool:
        # Classical errors would take sampling weights for numbers of observations.
        return bool(self.weights) and self.program != "fixest"

    @property
    def has_ratio_test(self) -> bool:
        """Whether to report the likelihood-ratio test of the slopes."""
        # With weights the ratio is not chi-squared, and with effects it would test them too.
        return not (self.weights or self.absorb)

    def optimum(self, design: Design) -> Optimum:
        y, weights = self.outcome_and_weights(design)
        batch, found = self._search(y, design.x, weights)
        if not batch.shape and np.isnan(found.value[0]):
            raise self._no_maximum(design, batch.root[0] @ found.last_step[0])
        coefficients = batch.shaped(np.matvec(batch.root, found.parameters))
        total = np.asarray(design.n if weights is None else weights.sum(axis=-1))
        scale = np.sqrt(total * self.curvature_scale(batch.y, batch.shares))[..., None, None]
        root = batch.shaped(batch.root @ found.root) / scale
        return Optimum(coefficients, root, np.matvec(design.x, coefficients), design.x)

    def fit_design(self, design: Design) -> Estimate:
        if not design.is_batch:
            self.check_outcome(design)
        found, k = self.optimum(design), len(design.terms)
        k += design.absorbed_df - design.has_intercept if design.absorbed else 0
        loglik, slope, curvature = self.loglik(design.y, found.index)
        root, meat = found.root, np.eye(len(design.terms))
        if self.conventions.has_fixest_errors:
            curvature = self.expected_curvature(design.y, found.index)
            root = weighted_root(found.x, design.weighted(curvature), sparse_form(found.x))
            meat *= (design.n - 1) / (design.n - k)
        if is_robust(self):
            leverage = None
            if needs_leverage(self):
                leverage = _leverage(design, times_root(found.x, root), design.weighted(curvature))
            meat = regression_meat(found.x, root, design.weighted(slope), design, self, k, leverage)
            meat = repaired(root, meat, design, self)
        root = sandwich_root(root, meat)
        statistics = self._statistics(design, design.weighted(loglik).sum(axis=-1), k)
        statistics |= slopes_chi2(design, found.coefficients, root)
        return make_estimate(self, design, design.structure, found.coefficients, root, statistics)

    def response(self, design: Design, estimate: Estimate) -> Response:
        return IndexResponse(self.inverse_link, estimate.coefficients)

    def refitter(self, sample: Sample, estimate: Estimate) -> Refit:
        design = self.design(sample)
        y, weights = self.outcome_and_weights(design)
        return lambda counts: self.solve(
            y, design.x, counts if weights is None else counts * weights
        )

    def solve(self, y: Array, x: Array, weights: Array | None = None) -> Array:
        """The coefficients (..., k) for y (..., n), x (..., n, k) and case weights (..., n).

        A member of the batch that has no maximum gives NaN.
        """
        batch, found = self._search(y, x, weights)
        return batch.shaped(np.matvec(batch.root, found.parameters))

    def _search(self, y: Array, x: Array, weights: Array | None) -> tuple[Batch, Maximum]:
        """Maximise with sparse products if `x` suits them, and with dense ones if that fails."""
        found = self._maximum(batch := Batch.of(y, x, weights, sparsely=True))
        if isinstance(batch, SparseBatch) and np.isnan(found.value).any():
            found = self._maximum(batch := Batch.of(y, x, weights))
        return batch, found

    def _maximum(self, batch: Batch) -> Maximum:
        def objective(
            parameters: Array, y: Array, x: Array, shares: Array
        ) -> tuple[Array, Array, Array]:
            loglik, slope, curvature = self.loglik(y, batch.index(x, parameters))
            information = batch.gram(x, shares * curvature)
            return np.vecdot(shares, loglik), batch.sums(x, shares * slope), information

        start = np.zeros((int(np.prod(batch.shape)), batch.x.shape[-1]))
        start += batch.sums(batch.x, batch.shares * self.starting_index(batch.y, batch.shares))
        scaled = replace(batch, shares=batch.shares / self.curvature_scale(batch.y, batch.shares))
        is_sparse = isinstance(batch, SparseBatch)
        return maximise(objective if is_sparse else by_blocks(objective), scaled, start)

    def _statistics(self, design: Design, varying_loglik: Array, k: int) -> dict[str, Any]:
        constant = self.loglik_constant(design)
        loglik = varying_loglik + constant
        statistics = {"loglik": loglik, "k": k, "df_resid": design.n - k}
        if design.has_intercept or design.absorbed:
            null = self.null_loglik(design) + constant if k > 1 else loglik
            statistics |= against_null(loglik, null, k - 1 if self.has_ratio_test else 0)
        return statistics

    def _no_maximum(self, design: Design, last_step: Array) -> InputError:
        """The error for a failed fit. It names any regressors that separate the outcomes."""
        alone = np.eye(len(design.terms))
        for direction in (*alone, *-alone, last_step):
            if self._separates(design, design.x @ direction):
                outcome = quoted(design.outcome.name)
                what = f"zeros of {outcome}" if np.isinf(self.largest_outcome) else outcome
                return separation_error(self, design, direction, what)
        return no_convergence(self)

    def _separates(self, design: Design, index: Array) -> bool:
        """Whether the likelihood rises for ever as the fit moves along this index."""
        # Only zeros may fall and only the largest outcomes may rise. Those between must stay put.
        highest, lowest = index[design.y < self.largest_outcome].max(), index[design.y > 0].min()
        threshold, slack = lowest if design.has_intercept else 0.0, 1e-6 * np.ptp(index)
        return bool(slack and highest - slack <= threshold <= lowest + slack)


def _leverage(design: Design, basis: Array, weights: Array) -> Array:
    """Each row's leverage (..., n) in the last weighted least-squares step."""
    leverage: Array = weights * np.vecdot(basis, basis)
    for member in np.ndindex(weights.shape[:-1]) if design.absorbed else ():
        leverage[member] += design.absorbed_leverage(np.nan_to_num(weights[member]))
    return leverage
