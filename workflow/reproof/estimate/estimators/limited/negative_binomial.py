"""The negative binomial model of counts (NB2): the variance is mean + alpha * mean²."""

from dataclasses import replace
from typing import Literal

import numpy as np
import scipy

from reproof.estimate.covariance import is_robust
from reproof.estimate.design.matrices import Design
from reproof.estimate.estimators.likelihood import require_outcome
from reproof.estimate.estimators.limited.base import MaximumLikelihood, shares_of
from reproof.estimate.estimators.limited.likelihood import Evaluation, Likelihood
from reproof.estimate.estimators.poisson import Poisson
from reproof.estimate.postestimation.response import IndexResponse, Response
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.newton import weighted_gram
from reproof.estimate.terms import Term
from reproof.expressions.values import Array, as_number
from reproof.spec.model import ColumnName

# Where alpha adds less than this share to the variance, it counts as zero.
NEGLIGIBLE = 1e-6
# From here on, four terms of Stirling's series are exact to rounding error.
LARGE = 30.0
STIRLING = {1: 1 / 12, 3: -1 / 360, 5: 1 / 1260, 7: -1 / 1680}


class PoissonLimit(Likelihood):
    """The likelihood at alpha = 0."""

    def __init__(self, y: Array, x: Array, offset: Array) -> None:
        super().__init__(y, x)
        self.offset, self.log_factorial = offset, scipy.special.gammaln(y + 1)

    def evaluate(self, parameters: Array, shares: Array) -> Evaluation:
        loglik, slope, curvature = Poisson.loglik(self.y, self.x @ parameters + self.offset)
        information = weighted_gram(self.x, shares * curvature)
        return Evaluation(loglik - self.log_factorial, self.x * slope[:, None], information)

    def start(self, shares: Array) -> Array:
        index = np.log((self.y + self.y.mean()) / 2) - self.offset
        return np.asarray(index @ self.x / len(index))

    def maximum(self, shares: Array, start: Array | None = None) -> Array:
        # The solver's tolerances assume a curvature near 1, and here it is the mean count.
        return super().maximum(shares / self.y.mean(), start)

    def reported(self, parameters: Array) -> tuple[Array, Array]:
        return self.basis @ parameters, self.basis

    def null_loglik(self, shares: Array) -> float:
        constant = np.ones((len(self.y), 1))
        return PoissonLimit(self.y, constant, self.offset).maximum_loglik(shares)


class NegativeBinomialLikelihood(Likelihood):
    """The last parameter is the log of alpha, which is -inf for counts with no overdispersion."""

    def __init__(self, y: Array, x: Array, offset: Array) -> None:
        super().__init__(y, x)
        self.offset, self.poisson = offset, PoissonLimit(y, x, offset)
        self.counts, self.positions = np.unique(y, return_inverse=True)

    def evaluate(self, parameters: Array, shares: Array) -> Evaluation:
        if np.isneginf(parameters[-1]):
            loglik, scores, information = self.poisson.evaluate(parameters[:-1], shares)
            scores = np.pad(scores, [(0, 0), (0, 1)])
            return Evaluation(loglik, scores, scipy.linalg.block_diag(information, 1))
        y, index = self.y, self.x @ parameters[:-1] + self.offset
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
        return Evaluation(loglik - self.poisson.log_factorial, scores, information)

    def start(self, shares: Array) -> Array:
        """The Poisson fit, with the estimate of alpha from its squared residuals."""
        coefficients = self.poisson.maximum(shares)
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
        constant = np.ones((len(self.y), 1))
        return NegativeBinomialLikelihood(self.y, constant, self.offset).maximum_loglik(shares)


class NegativeBinomial(MaximumLikelihood):
    """Counts with an exponential mean, and more variance than the Poisson has."""

    estimator: Literal["negative_binomial"] = "negative_binomial"
    offset: ColumnName | None = None
    """A column, already in logs, that enters the log mean with a coefficient of 1."""

    labels = {"lr_poisson": "Test against Poisson"}
    test_notes = {"lr_poisson": "The test against Poisson shows the likelihood ratio."}

    def columns(self) -> dict[str, list[str]]:
        return super().columns() | {"offset": [self.offset] if self.offset else []}

    def likelihood(self, design: Design) -> NegativeBinomialLikelihood:
        require_outcome(self, design, design.y >= 0, "not negative", constants=(0,))
        offset = self._offset(design)
        return NegativeBinomialLikelihood(
            design.y, design.x, np.zeros(1) if offset is None else offset
        )

    def terms(self, design: Design) -> list[Term]:
        return [*design.structure, Term("alpha", label=r"Overdispersion, \(\alpha\)")]

    def fit_design(self, design: Design) -> Estimate:
        found = super().fit_design(design)
        statistics, is_poisson = dict(found.statistics), found.coefficients[-1] == 0
        if is_poisson:
            # On the boundary, alpha has no standard error.
            statistics |= {f"alpha/{name}": np.nan for name in ("se", "ci_low", "ci_high")}
        if not is_robust(self):
            average = self.likelihood(design).poisson.maximum_loglik(shares_of(design))
            poisson = self.total_weight(design) * average
            ratio = 0.0 if is_poisson else max(2 * (statistics["loglik"] - poisson), 0)
            # If alpha is zero, so is the statistic in half of all samples.
            p = scipy.special.chdtrc(1, ratio) / 2 if ratio else 1.0
            statistics |= {"lr_poisson/statistic": ratio, "lr_poisson/p": p}
        return replace(found, statistics=statistics)

    def response(self, design: Design, estimate: Estimate) -> Response:
        return IndexResponse(Poisson.inverse_link, estimate.coefficients, self._offset(design))

    def _offset(self, design: Design) -> Array | None:
        return as_number(design.column(self.offset), self.offset) if self.offset else None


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
