"""Maximum likelihood for models that have more than one index, or ancillary parameters.

A `Likelihood` gives exact derivatives, and `MaximumLikelihood` turns its maximum into an estimate.
statsmodels has most of these models, but takes no weights in any of them, and differentiates the
ordered and conditional ones numerically.
"""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from reproof.errors import InputError, quoted
from reproof.estimate.covariance import inference_df, is_robust, robust_meat, sandwich_root
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.base import MatrixEstimator, Refit
from reproof.estimate.estimators.likelihood import against_null, separation_error
from reproof.estimate.estimators.toolkit import make_estimate, refit_each
from reproof.estimate.postestimation.inference import wald_by_root
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.least_squares import least_squares
from reproof.estimate.solvers.newton import Batch, maximise
from reproof.estimate.terms import Term
from reproof.expressions.values import Array
from reproof.spec.conventions import LIKELIHOOD_CONVENTIONS, STATA_LIKELIHOOD
from reproof.spec.model import Vcov

# The solver halves any step that lowers the value by more than rounding error in a number near 1.
# These likelihoods are differences of much larger numbers, so their values are scaled down.
VALUE_SCALE = 1e-6


class Evaluation(NamedTuple):
    """A likelihood at some parameters. A unit is a row, or a group of rows."""

    loglik: Array
    """(units,), not weighted."""
    scores: Array
    """(units, parameters), not weighted."""
    information: Array
    """Minus the Hessian of the weighted sum, (parameters, parameters)."""


class NoMaximumError(InputError):
    """The likelihood keeps rising as the coefficients move in one direction (separation)."""

    def __init__(self, direction: Array) -> None:
        super().__init__("the likelihood has no maximum")
        self.direction = direction
        """(k,): how fast each regressor's coefficient diverges, at most over the equations."""


class Likelihood(ABC):
    """One model's likelihood on one data set, in parameters that suit Newton's method.

    The first parameters are the coefficients of `x`, one equation after another.
    """

    equations = 1

    def __init__(self, y: Array, x: Array) -> None:
        self.y, self.k = y, x.shape[1]
        self.basis = least_squares(y, x).root * np.sqrt(len(x))
        """The matrix (k, k) that turns coefficients of `self.x` into those of the given `x`."""
        self.x = (self.basis.T @ x.T).T
        """The regressors, made orthonormal, and stored by column for speed."""

    @abstractmethod
    def evaluate(self, parameters: Array, shares: Array) -> Evaluation:
        """The log-likelihood and its derivatives. `shares` (units,) are weights that sum to 1."""

    def start(self, shares: Array) -> Array:
        """The starting values."""
        return np.zeros(self.equations * self.k)

    def reported(self, parameters: Array) -> tuple[Array, Array]:
        """The coefficients as they are reported, and their Jacobian in the parameters."""
        jacobian = np.kron(np.eye(self.equations), self.basis)
        return jacobian @ parameters, jacobian

    @abstractmethod
    def null_loglik(self, shares: Array) -> float:
        """The greatest average log-likelihood of the model without regressors."""

    def maximum(self, shares: Array, start: Array | None = None) -> Array:
        """The parameters that maximise the weighted likelihood. It raises `NoMaximumError`."""

        def objective(parameters: Array, *_: Array) -> tuple[Array, Array, Array]:
            loglik, scores, information = self.evaluate(parameters[0], shares)
            return VALUE_SCALE * shares[None] @ loglik, shares[None] @ scores, information[None]

        start = self.start(shares) if start is None else start
        batch = Batch(self.y[None], self.x[None], shares[None], self.basis[None], ())
        found = maximise(objective, batch, start[None])
        if np.isnan(found.value[0]):
            step = found.last_step[0, : self.equations * self.k]
            moves = step.reshape(self.equations, self.k) @ self.basis.T
            raise NoMaximumError(np.abs(moves).max(axis=0))
        return np.asarray(found.parameters[0])

    def maximum_loglik(self, shares: Array) -> float:
        return float(shares @ self.evaluate(self.maximum(shares), shares).loglik)


class MaximumLikelihood(MatrixEstimator):
    """An estimator that maximises a `Likelihood`. Its errors use the observed information."""

    options = ("cluster", "weights", "frequency")
    covariances: ClassVar[tuple[Vcov, ...]] = ("classical", "hc0", "hc1", "hac")
    small_sample = LIKELIHOOD_CONVENTIONS
    programs = {"stata": STATA_LIKELIHOOD}

    @property
    def is_robust_by_default(self) -> bool:
        # Classical errors would take sampling weights for numbers of observations.
        return bool(self.weights)

    @abstractmethod
    def likelihood(self, design: Design) -> Likelihood:
        """The model's likelihood. It raises `InputError` if the outcome does not suit it."""

    @abstractmethod
    def terms(self, design: Design) -> list[Term]:
        """The terms whose values `Likelihood.reported` returns, in the same order."""

    def units(self, design: Design) -> Array:
        """The position of one row for each independent contribution to the likelihood."""
        return np.arange(len(design.rows))

    def test_df(self, design: Design, k: int) -> float | None:
        """The degrees of freedom of t and F with `k` parameters, or None for the normal."""
        return inference_df(design, self, k)

    def fit_design(self, design: Design) -> Estimate:
        likelihood, terms = self.likelihood(design), self.terms(design)
        if design.n <= (k := len(terms)):
            raise InputError(f"{design.n:g} observations are too few for {k} parameters")
        units = Sample.take(design, self.units(design))
        shares = _shares(units)
        try:
            parameters = likelihood.maximum(shares)
        except NoMaximumError as failure:
            outcome = quoted(design.outcome.name)
            raise separation_error(self, design, failure.direction, outcome) from None
        loglik, scores, information = likelihood.evaluate(parameters, shares)
        total = self.total_weight(units)
        root = np.linalg.inv(np.linalg.cholesky(information * total)).T
        values, jacobian = likelihood.reported(parameters)
        meat = np.eye(k)
        if is_robust(self):
            meat = robust_meat(scores @ root * (shares * total)[:, None], units, self, k)
        root = sandwich_root(jacobian @ root, meat)

        slopes = np.flatnonzero([bool(term.components) for term in terms])
        df = self.test_df(design, k)
        statistics: dict[str, Any] = {"loglik": total * shares @ loglik}
        statistics |= {"df_model": len(slopes), "df_resid": design.n - k}
        if len(slopes):
            name = "chi2" if df is None else "f"
            statistics[name], statistics[f"{name}_p"] = wald_by_root(
                values[slopes], root[slopes], df
            )
        if design.has_intercept or self.has_own_constant:
            null = total * likelihood.null_loglik(shares) if len(slopes) else statistics["loglik"]
            # With sampling weights the likelihood ratio is not chi-squared.
            tested = 0 if self.weights and is_robust(self) else len(slopes)
            statistics |= against_null(statistics["loglik"], null, tested)
        return replace(make_estimate(self, design, terms, values, root, statistics), df=df)

    def total_weight(self, sample: Sample) -> float:
        """The sum of the weights, by which the average log-likelihood is multiplied."""
        return sample.n if sample.row_weights is None else float(sample.row_weights.sum())

    def refitter(self, sample: Sample, estimate: Estimate) -> Refit:
        """A unit that is drawn twice gets twice the weight, so copies of a group stay apart."""
        design = self.design(sample)
        likelihood, units = self.likelihood(design), self.units(design)
        shares = _shares(Sample.take(design, units))
        start = likelihood.maximum(shares)

        def coefficients_of(counts: Array) -> Array:
            drawn = shares * counts[units]
            return likelihood.reported(likelihood.maximum(drawn / drawn.sum(), start))[0]

        return refit_each(estimate, coefficients_of)


def _shares(sample: Sample) -> Array:
    """Each row's weight as a share of the total."""
    weights = sample.weighted(np.ones(len(sample.rows)))
    return np.asarray(weights / weights.sum())
