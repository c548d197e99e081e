"""Fractional logit and probit: Papke and Wooldridge's quasi-likelihood for a share."""

from dataclasses import replace
from typing import ClassVar, Literal

import numpy as np

from reproof.estimate.design.matrices import Design
from reproof.estimate.estimators.glm.binary import BinaryChoice, Logit, Probit
from reproof.estimate.estimators.likelihood import require_outcome
from reproof.expressions.values import Array
from reproof.spec.conventions import STATA_LIKELIHOOD


class Fractional(BinaryChoice):
    """A binary model's likelihood, with each row counted as y of a one and 1 - y of a zero."""

    binary: ClassVar[type[BinaryChoice]]
    """The model of a 0/1 outcome that has the same link."""

    outcome_type = "number"
    programs = {"stata": replace(STATA_LIKELIHOOD, separation="refuse")}

    @property
    def is_robust_by_default(self) -> bool:
        # A share varies less than a 0/1 outcome, so classical errors would be too large.
        return True

    @property
    def has_ratio_test(self) -> bool:
        # A ratio of quasi-likelihoods is not chi-squared.
        return False

    def check_outcome(self, design: Design) -> None:
        is_share = (design.y >= 0) & (design.y <= 1)
        require_outcome(self, design, is_share, "between 0 and 1", constants=(0, 1))

    @classmethod
    def loglik(cls, y: Array, index: Array) -> tuple[Array, Array, Array]:
        ones, zeros = (cls.binary.loglik(np.array(outcome), index) for outcome in (1, 0))
        parts = zip(ones, zeros, strict=True)
        loglik, slope, curvature = (y * one + (1 - y) * zero for one, zero in parts)
        return loglik, slope, curvature

    @classmethod
    def inverse_link(cls, index: Array) -> tuple[Array, Array, Array]:
        return cls.binary.inverse_link(index)


class FractionalLogit(Fractional):
    """An outcome between 0 and 1 whose mean is logistic in x'b."""

    estimator: Literal["fractional_logit"] = "fractional_logit"
    binary = Logit


class FractionalProbit(Fractional):
    """An outcome between 0 and 1 whose mean is the normal distribution function of x'b."""

    estimator: Literal["fractional_probit"] = "fractional_probit"
    binary = Probit
