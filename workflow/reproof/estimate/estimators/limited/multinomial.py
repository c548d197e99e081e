"""The multinomial logit: one equation for each level of the outcome but the base."""

from typing import Literal

import numpy as np

from reproof.errors import unknown
from reproof.estimate.design.matrices import Design
from reproof.estimate.estimators.limited.base import Evaluation, Likelihood
from reproof.estimate.estimators.limited.categories import CategoryLikelihood, CategoryModel
from reproof.estimate.terms import Term
from reproof.expressions.values import Array, level_name


class MultinomialLikelihood(CategoryLikelihood):
    """The multinomial logit likelihood. `base` is the position of the level with no equation."""

    def __init__(self, y: Array, x: Array, base: int) -> None:
        super().__init__(y.astype(int), x)
        self.base, self.equations = base, int(y.max())
        self.chosen = np.delete(np.arange(self.equations + 1), base)[:, None] == self.y

    def evaluate(self, parameters: Array, shares: Array) -> Evaluation:
        logs = log_probabilities(parameters, self.x, self.base)
        probabilities = np.exp(np.delete(logs, self.base, axis=0))

        def times(values: Array, x: Array) -> Array:
            return np.reshape(values[:, None] * x.T, (-1, len(x))).T

        weighted = self.x * np.sqrt(shares)[:, None]
        spread = times(probabilities, weighted)
        information = -(spread.T @ spread)
        for first in range(0, len(information), self.k):
            own = slice(first, first + self.k)
            information[own, own] += weighted.T @ spread[:, own]
        loglik = logs[self.y, np.arange(len(self.y))]
        return Evaluation(loglik, times(self.chosen - probabilities, self.x), information)


class Multinomial(CategoryModel):
    """An outcome whose levels have no order, explained by what is known of the chooser."""

    estimator: Literal["multinomial"] = "multinomial"
    base: str | None = None
    """The base outcome, as a value or its label. Default: the first level."""

    def likelihood(self, design: Design) -> Likelihood:
        return MultinomialLikelihood(design.y, design.x, self._base_position(design))

    def terms(self, design: Design) -> list[Term]:
        levels = self.levels(design)
        del levels[self._base_position(design)]
        return [term.in_equation(level) for level in levels for term in design.structure]

    def probability(self, design: Design, level: int, coefficients: Array, x: Array) -> Array:
        logs = log_probabilities(coefficients, x, self._base_position(design))
        return np.asarray(np.exp(logs[level]))

    def _base_position(self, design: Design) -> int:
        """`base` may be a level or its value label."""
        names = self.levels(design)
        if self.base is None:
            return 0
        labels = design.frame.value_labels(design.outcome.expression.value)
        codes = {label: level_name(code) for code, label in labels.items()}
        for spelling in (self.base, codes.get(self.base), self.base.removesuffix(".0")):
            if spelling in names:
                return names.index(spelling)
        raise unknown(f"`base` level of {design.outcome.name}", self.base, names)


def log_probabilities(coefficients: Array, x: Array, base: int) -> Array:
    """Each level's log-probability, (levels, n). `x` may be complex."""
    index = np.insert(coefficients.reshape(-1, x.shape[1]) @ x.T, base, 0, axis=0)
    index -= index.real.max(axis=0)
    return np.asarray(index - np.log(np.exp(index).sum(axis=0)))
