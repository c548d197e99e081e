"""The tobit model: normal regression with an outcome that is censored at one or two limits."""

from dataclasses import replace
from typing import Literal, Self

import numpy as np
import scipy
from pydantic import model_validator

from reproof.errors import InputError, quoted
from reproof.estimate.covariance import is_robust
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.limited.base import Evaluation, Likelihood, MaximumLikelihood
from reproof.estimate.postestimation.response import (
    GeneralResponse,
    IndexResponse,
    Response,
    identity,
)
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.least_squares import weighted_gram
from reproof.estimate.solvers.newton import mills_ratio
from reproof.estimate.terms import Term
from reproof.expressions.values import Array
from reproof.spec.conventions import STATA_LIKELIHOOD


class TobitLikelihood(Likelihood):
    """The tobit likelihood in Olsen's parameters, b / sigma and 1 / sigma, where it is concave.

    `side` is 1 in rows censored from below, -1 in those censored from above, and otherwise 0. The
    outcome is replaced by its standardised least-squares residual, so its units do not matter.
    """

    def __init__(self, y: Array, x: Array, side: Array) -> None:
        super().__init__(y, x)
        self.side, self.least_squares = side, y @ self.x / len(y)
        residuals = y - self.x @ self.least_squares
        self.scale = np.sqrt(np.mean(residuals**2))
        if not self.scale > 1e-13 * np.abs(y).max():
            raise InputError("least squares fits exactly, so `sigma` cannot be estimated")
        self.columns = np.vstack([-self.x.T, residuals / self.scale]).T

    def evaluate(self, parameters: Array, shares: Array) -> Evaluation:
        z, precision, is_seen = self.columns @ parameters, parameters[-1], self.side == 0
        tail = scipy.special.log_ndtr(self.side * z)
        density = np.log(precision / self.scale) - (z**2 + np.log(2 * np.pi)) / 2
        slope = np.where(is_seen, -z, self.side * mills_ratio(z, tail))
        scores = self.columns * slope[:, None]
        scores[:, -1] += is_seen / precision
        curvature = np.where(is_seen, 1, slope * (slope + z))
        information = weighted_gram(self.columns, shares * curvature)
        information[-1, -1] += shares @ is_seen / precision**2
        return Evaluation(np.where(is_seen, density, tail), scores, information)

    def start(self, shares: Array) -> Array:
        return np.append(np.zeros(self.k), 1)

    def reported(self, parameters: Array) -> tuple[Array, Array]:
        sigma = self.scale / parameters[-1]
        change = np.append(self.basis @ parameters[:-1], 1) * sigma
        jacobian = np.column_stack([np.pad(self.basis * sigma, [(0, 1), (0, 0)]), -change])
        jacobian[:, -1] /= parameters[-1]
        return np.append(self.basis @ self.least_squares, 0) + change, jacobian

    def null_loglik(self, shares: Array) -> float:
        return TobitLikelihood(self.y, np.ones((len(self.y), 1)), self.side).maximum_loglik(shares)


class Tobit(MaximumLikelihood):
    """A normal outcome that is recorded as a limit wherever it lies beyond that limit."""

    estimator: Literal["tobit"] = "tobit"
    lower: float | None = None
    """Outcomes at or below this value are censored."""
    upper: float | None = None
    """Outcomes at or above this value are censored."""
    mean: Literal["censored", "truncated", "latent"] | None = None
    """Which mean marginal effects and predictions refer to.
    Default: `censored`, or `latent` with `like: stata`."""

    programs = {"stata": replace(STATA_LIKELIHOOD, distribution="t")}
    labels = {
        "n_left_censored": "Left-censored observations",
        "n_uncensored": "Uncensored observations",
        "n_right_censored": "Right-censored observations",
    }

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        if self.lower is None and self.upper is None:
            raise ValueError("`estimator: tobit` needs `lower`, `upper` or both")
        if self.lower is not None and self.upper is not None and self.lower >= self.upper:
            raise ValueError("`lower` must be less than `upper`")
        return self

    @property
    def is_robust_by_default(self) -> bool:
        return super().is_robust_by_default and not self.program

    def total_weight(self, sample: Sample) -> float:
        """Stata's tobit, unlike its other likelihoods, takes analytic weights, with a mean of 1."""
        return sample.n if self.program and not is_robust(self) else super().total_weight(sample)

    def likelihood(self, design: Design) -> Likelihood:
        if (side := self._side(design.y)).all():
            raise InputError(
                f"the outcome {quoted(design.outcome.name)} is censored in every row; "
                "check `lower` and `upper`"
            )
        return TobitLikelihood(np.clip(design.y, self.lower, self.upper), design.x, side)

    def terms(self, design: Design) -> list[Term]:
        return [*design.structure, Term("sigma", label=r"\(\sigma\)")]

    def test_df(self, design: Design, k: int) -> float | None:
        df = super().test_df(design, k)
        # Stata counts only the slopes, and does so with clusters too.
        return design.n - (k - 1 - design.has_intercept) if df and self.program else df

    def fit_design(self, design: Design) -> Estimate:
        found, side = super().fit_design(design), self._side(design.y)
        sides = {"n_left_censored": 1, "n_uncensored": 0, "n_right_censored": -1}
        counts = {name: design.counts @ (side == one) for name, one in sides.items()}
        return found.with_statistics(counts)

    def response(self, design: Design, estimate: Estimate) -> Response:
        if (self.mean or ("latent" if self.program else "censored")) == "latent":
            return IndexResponse(identity, estimate.coefficients)
        return GeneralResponse(self._mean, estimate)

    def _mean(self, values: Array, x: Array) -> Array:
        """The mean of the censored outcome or, if truncated, of the outcomes within the limits."""
        index, sigma = x @ values[:-1], values[-1]
        inside, at_limits, shift = np.ones_like(index), np.zeros_like(index), np.zeros_like(index)
        for limit, side in ((self.lower, 1), (self.upper, -1)):
            if limit is not None:
                z = side * (limit - index) / sigma
                beyond = scipy.special.ndtr(z)
                inside, at_limits = inside - beyond, at_limits + limit * beyond
                shift += side * sigma * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
        within = inside * index + shift
        return np.asarray(within / inside if self.mean == "truncated" else within + at_limits)

    def _side(self, y: Array) -> Array:
        side = np.zeros(len(y))
        for limit, sign in ((self.lower, 1), (self.upper, -1)):
            if limit is not None:
                # A limit of 0.1 that was stored in single precision is still the limit.
                side[(sign * y <= sign * limit) | (y == np.float32(limit))] = sign
        return side
