"""The negative binomial model of counts (NB2): the variance is mean + alpha * mean²."""

from typing import Literal

import numpy as np
import scipy

from reproof.data.frame import Frame
from reproof.errors import Place, nowhere
from reproof.estimate.covariance import is_robust
from reproof.estimate.design.matrices import Design
from reproof.estimate.estimators.glm.poisson import CountDesign, Poisson
from reproof.estimate.estimators.limited.base import (
    Evaluation,
    Likelihood,
    MaximumLikelihood,
)
from reproof.estimate.estimators.toolkit import boundary_test
from reproof.estimate.postestimation.response import Response
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.least_squares import weighted_gram
from reproof.estimate.terms import Term
from reproof.expressions.formula import Formula
from reproof.expressions.values import Array
from reproof.spec.model import ColumnName

# Where alpha adds less than this share to the variance, it counts as zero.
NEGLIGIBLE = 1e-6
# From here on, four terms of Stirling's series are exact to rounding error.
LARGE = 30.0
STIRLING = {1: 1 / 12, 3: -1 / 360, 5: 1 / 1260, 7: -1 / 1680}


class NegativeBinomialLikelihood(Likelihood):
    """The NB2 likelihood. Its last parameter is log(alpha): -inf if there is no overdispersion."""

    def __init__(self, y: Array, x: Array, offset: Array, poisson: Poisson) -> None:
        super().__init__(y, x)
        self.offset, self.poisson = offset, poisson
        self.log_factorial = scipy.special.gammaln(y + 1)
        self.counts, self.positions = np.unique(y, return_inverse=True)

    def evaluate(self, parameters: Array, shares: Array) -> Evaluation:
        y, index = self.y, self.x @ parameters[:-1] + self.offset
        if np.isneginf(parameters[-1]):
            loglik, slope, curvature = Poisson.loglik(y, index)
            scores = np.pad(self.x * slope[:, None], [(0, 0), (0, 1)])
            information = scipy.linalg.block_diag(weighted_gram(self.x, shares * curvature), 1)
            return Evaluation(loglik - self.log_factorial, scores, information)
        mean, size = np.exp(index), np.exp(-parameters[-1])
        # The gamma functions of size = 1 / alpha nearly cancel, so Stirling's formula is taken out.
        errors = _stirling_error(np.append(self.counts, 0) + size)
        rest = (errors[:, :-1] - errors[:, -1:]).take(self.positions, axis=1)
        log_ratio, gap = np.log1p(y / size) - np.log1p(mean / size), (y - mean) / (mean + size)
        loglik = (y + size) * log_ratio - np.log1p(y / size) / 2 + y * (index - 1) + rest[0]
        share = y / (y + size)
        first = size * (log_ratio - gap + rest[1]) + share / 2
        second = size**2 * (gap**2 / (y + size) + rest[2]) - share * (2 - share) / 2 + first
        damping = size * mean / (mean + size)
        information = np.empty((self.k + 1,) * 2)
        information[:-1, :-1] = weighted_gram(self.x, shares * damping * (1 + gap))
        information[-1, :-1] = information[:-1, -1] = (shares * damping * gap) @ self.x
        information[-1, -1] = -shares @ second
        scores = np.vstack([self.x.T * (size * gap), -first]).T
        return Evaluation(loglik - self.log_factorial, scores, information)

    def start(self, shares: Array) -> Array:
        """The Poisson fit, with the estimate of alpha from its squared residuals."""
        exposure = np.exp(self.offset)
        coefficients = self.poisson.solve(self.y / exposure, self.x, shares * exposure)
        mean = np.exp(self.x @ coefficients + self.offset)
        excess = shares @ ((self.y - mean) ** 2 - self.y)
        if excess <= NEGLIGIBLE * shares @ mean:
            return np.append(coefficients, -np.inf)
        return np.append(coefficients, np.log(excess / (shares @ mean**2)))

    def maximum(self, shares: Array, start: Array | None = None) -> Array:
        # Any resample may have its maximum at alpha = 0, so each starts from its own Poisson fit.
        start = self.start(shares)
        return start if np.isneginf(start[-1]) else super().maximum(shares, start)

    def reported(self, parameters: Array) -> tuple[Array, Array]:
        alpha = np.exp(parameters[-1])
        values = np.append(self.basis @ parameters[:-1], alpha)
        return values, scipy.linalg.block_diag(self.basis, alpha)

    def null_loglik(self, shares: Array) -> float:
        null = NegativeBinomialLikelihood(
            self.y, np.ones((len(self.y), 1)), self.offset, self.poisson
        )
        return null.maximum_loglik(shares)


class NegativeBinomial(MaximumLikelihood):
    """Counts with an exponential mean, and more variance than the Poisson has."""

    estimator: Literal["negative_binomial"] = "negative_binomial"
    offset: ColumnName | None = None
    """A column, already in logs, that enters the log mean with a coefficient of 1."""

    labels = {"lr_poisson": "Test against Poisson"}
    test_notes = {"lr_poisson": "The test against Poisson shows the likelihood ratio."}

    def columns(self) -> dict[str, list[str]]:
        return super().columns() | {"offset": [self.offset] if self.offset else []}

    def select(
        self, frame: Frame, sample: str, at: Place = nowhere, formula: Formula | None = None
    ) -> Design:
        return self._poisson().select(frame, sample, at, formula)

    def likelihood(self, design: Design) -> Likelihood:
        assert isinstance(design, CountDesign)
        return NegativeBinomialLikelihood(design.y, design.x, design.offset, self._poisson())

    def terms(self, design: Design) -> list[Term]:
        return [*design.structure, Term("alpha", label=r"Overdispersion, \(\alpha\)")]

    def fit_design(self, design: Design) -> Estimate:
        # The same regressors separate both models, and the Poisson fit names them.
        poisson, found = self._poisson().fit_design(design), super().fit_design(design)
        if is_robust(self):
            return found
        ratio = 2 * (found.statistics["loglik"] - poisson.statistics["loglik"])
        is_overdispersed = found.coefficients[-1] > 0
        return found.with_statistics(
            boundary_test("lr_poisson", max(ratio, 0) if is_overdispersed else 0.0)
        )

    def response(self, design: Design, estimate: Estimate) -> Response:
        return self._poisson().response(design, estimate)

    def _poisson(self) -> Poisson:
        """The model with alpha = 0. It has this one's name, for error messages."""
        keys = {"formula": self.formula, "offset": self.offset, "separation": "refuse"}
        return self.auxiliary(Poisson, **keys).model_copy(update={"estimator": self.estimator})


def _stirling_error(x: Array) -> Array:
    """log Γ(x) less Stirling's formula, and its first two derivatives, (3, len(x))."""
    exact = [
        scipy.special.gammaln(x) - (x - 0.5) * np.log(x) + x - np.log(2 * np.pi) / 2,
        scipy.special.digamma(x) - np.log(x) + 0.5 / x,
        scipy.special.polygamma(1, x) - 1 / x - 0.5 / x**2,
    ]
    series = sum(
        factor * np.array([x**-n, -n * x ** -(n + 1), n * (n + 1) * x ** -(n + 2)])
        for n, factor in STIRLING.items()
    )
    return np.where(x < LARGE, exact, series)
