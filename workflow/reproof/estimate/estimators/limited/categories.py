"""What the ordered and multinomial models share: an outcome with a probability for each level."""

from abc import abstractmethod
from functools import partial

import numpy as np
import scipy

from reproof.errors import InputError, quoted
from reproof.estimate.design.matrices import Design
from reproof.estimate.estimators.limited.base import Likelihood, MaximumLikelihood
from reproof.estimate.postestimation.response import GeneralResponse, Response
from reproof.estimate.record import Estimate
from reproof.expressions.values import Array, level_name

MOST_CATEGORIES = 100


class CategoryLikelihood(Likelihood):
    """A likelihood whose `y` holds the position of each row's level."""

    def null_loglik(self, shares: Array) -> float:
        # Without regressors, each level's probability is its share of the sample.
        return float(-scipy.special.entr(np.bincount(self.y, shares)).sum())


class CategoryModel(MaximumLikelihood):
    """A model of a categorical outcome. Effects and predictions are given for each level."""

    outcome_type = "categories"

    @abstractmethod
    def probability(self, design: Design, level: int, coefficients: Array, x: Array) -> Array:
        """The probability (n,) of the level at this position, for `x` (n, k), real or complex."""

    def response(self, design: Design, estimate: Estimate) -> dict[str, Response]:
        return {
            name: GeneralResponse(partial(self.probability, design, level), estimate)
            for level, name in enumerate(self.levels(design))
        }

    def levels(self, design: Design) -> list[str]:
        """The names of the outcome's levels, of which there must be from 2 to 100."""
        outcome, names = quoted(design.outcome.name), [*map(level_name, design.categories)]
        if len(names) < 2:
            raise InputError(f"the outcome {outcome} is {names[0]} in every row")
        if len(names) > MOST_CATEGORIES:
            raise InputError(
                f"the outcome {outcome} has {len(names):,} distinct values, but "
                f"`estimator: {self.estimator}` takes at most {MOST_CATEGORIES} categories"
            )
        return names
