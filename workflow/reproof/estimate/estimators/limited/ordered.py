"""Ordered logit and ordered probit: P(y <= j) = F(cut j - x'b)."""

from collections.abc import Callable
from typing import ClassVar, Literal, NamedTuple

import numpy as np
import scipy

from reproof.errors import InputError, quoted
from reproof.estimate.design.matrices import Design
from reproof.estimate.estimators.limited.base import Evaluation, Likelihood
from reproof.estimate.estimators.limited.categories import CategoryLikelihood, CategoryModel
from reproof.estimate.solvers.least_squares import weighted_gram
from reproof.estimate.terms import Term
from reproof.expressions.tokens import backticked
from reproof.expressions.values import Array


class Distribution(NamedTuple):
    """The distribution of the latent error, which is symmetric about zero."""

    cdf: Callable[[Array], Array]
    """It accepts complex numbers, for partial effects."""
    log_cdf: Callable[[Array], Array]
    log_density: Callable[[Array], Array]
    log_density_slope: Callable[[Array], Array]
    quantile: Callable[[Array], Array]


LOGISTIC = Distribution(
    cdf=lambda z: (1 + np.tanh(z / 2)) / 2,
    log_cdf=lambda z: scipy.special.log_expit(z),
    log_density=lambda z: -np.abs(z) - 2 * np.log1p(np.exp(-np.abs(z))),
    log_density_slope=lambda z: -np.tanh(z / 2),
    quantile=lambda p: scipy.special.logit(p),
)
NORMAL = Distribution(
    cdf=lambda z: scipy.special.ndtr(z),
    log_cdf=lambda z: scipy.special.log_ndtr(z),
    log_density=lambda z: -(z**2 + np.log(2 * np.pi)) / 2,
    log_density_slope=lambda z: -z,
    quantile=lambda p: scipy.special.ndtri(p),
)


class OrderedLikelihood(CategoryLikelihood):
    """The ordered likelihood. Its parameters are the slopes, then cut points for centred `x`."""

    def __init__(self, y: Array, x: Array, errors: Distribution) -> None:
        self.centre, self.errors = x.mean(axis=0), errors
        super().__init__(y.astype(int), x - self.centre)
        dummies = np.eye(self.y.max() + 1)[self.y]
        # How the ends of each row's interval move with the parameters.
        self.upper = np.asfortranarray(np.hstack([-self.x, dummies[:, :-1]]))
        self.lower = np.asfortranarray(np.hstack([-self.x, dummies[:, 1:]]))

    def evaluate(self, parameters: Array, shares: Array) -> Evaluation:
        errors, index = self.errors, self.x @ parameters[: self.k]
        cuts = np.r_[-np.inf, parameters[self.k :], np.inf]
        low, high = cuts[self.y] - index, cuts[self.y + 1] - index
        # An interval in the right tail is mirrored into the left, where the cdf keeps its digits.
        larger = errors.log_cdf(np.where(low > 0, -low, high))
        smaller = errors.log_cdf(np.where(low > 0, -high, low))
        loglik = larger + np.log(-np.expm1(smaller - larger))
        scores, hessian = np.zeros_like(self.upper), np.zeros((len(parameters),) * 2)
        for end, moves, sign in ((high, self.upper, 1), (low, self.lower, -1)):
            ratio = sign * np.exp(errors.log_density(end) - loglik)
            bend = errors.log_density_slope(np.where(np.isinf(end), 0, end))
            scores += ratio[:, None] * moves
            hessian += weighted_gram(moves, shares * ratio * bend)
        return Evaluation(loglik, scores, weighted_gram(scores, shares) - hessian)

    def start(self, shares: Array) -> Array:
        below = np.bincount(self.y, shares).cumsum()[:-1]
        return np.append(np.zeros(self.k), self.errors.quantile(below))

    def reported(self, parameters: Array) -> tuple[Array, Array]:
        jacobian = np.eye(len(parameters))
        jacobian[: self.k, : self.k] = self.basis
        jacobian[self.k :, : self.k] = self.centre @ self.basis
        return jacobian @ parameters, jacobian


class OrderedChoice(CategoryModel):
    """What the models of an outcome with ordered levels share."""

    has_own_constant = True
    errors: ClassVar[Distribution]

    def likelihood(self, design: Design) -> Likelihood:
        _require_order(design, self.levels(design))
        return OrderedLikelihood(design.y, design.x, self.errors)

    def terms(self, design: Design) -> list[Term]:
        cuts = range(1, len(design.categories))
        return [*design.structure, *(Term(f"cut{j}", label=f"Cut point {j}") for j in cuts)]

    def probability(self, design: Design, level: int, coefficients: Array, x: Array) -> Array:
        index, cuts = x @ coefficients[: x.shape[1]], coefficients[x.shape[1] :]
        at_most = self.errors.cdf(cuts[level] - index) if level < len(cuts) else 1
        return np.asarray(at_most - (self.errors.cdf(cuts[level - 1] - index) if level else 0))


class OrderedLogit(OrderedChoice):
    """The proportional-odds model."""

    estimator: Literal["ordered_logit"] = "ordered_logit"

    errors = LOGISTIC


class OrderedProbit(OrderedChoice):
    """An ordered outcome with normal errors."""

    estimator: Literal["ordered_probit"] = "ordered_probit"

    errors = NORMAL


def _require_order(design: Design, names: list[str]) -> None:
    """Refuse text that is only in alphabetical order, which would put "high" before "low"."""
    assert design.formula is not None
    outcome = design.formula.outcome.expression
    is_stated = outcome.kind == "call" and outcome.keyword("levels")
    is_alphabetical = names in (sorted(names), sorted(names, key=str.casefold))
    if isinstance(design.categories[0], str) and is_alphabetical and not is_stated:
        example = f"C({backticked(design.outcome.name)}, levels=[{', '.join(map(repr, names))}])"
        raise InputError(
            f"the outcome {quoted(design.outcome.name)} holds text, which has no order; write it "
            f"as {example}, with the levels from lowest to highest"
        )
