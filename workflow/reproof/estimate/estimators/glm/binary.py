"""Logit and probit."""

from collections import defaultdict
from typing import ClassVar, Literal, cast

import numpy as np
import scipy

from reproof.data.frame import Frame
from reproof.errors import Place, nowhere
from reproof.estimate.design.collinear import without_separated
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.sample import SEPARATION
from reproof.estimate.estimators.glm.base import IndexLikelihood
from reproof.estimate.estimators.likelihood import require_outcome
from reproof.estimate.solvers.newton import mills_ratio
from reproof.expressions.formula import Formula
from reproof.expressions.values import Array


class BinaryChoice(IndexLikelihood):
    """What the models of a 0/1 outcome share."""

    outcome_type: ClassVar[Literal["number", "binary"]] = "binary"
    largest_outcome = 1

    def check_outcome(self, design: Design) -> None:
        require_outcome(self, design, np.isin(design.y, (0, 1)), "0 or 1", constants=(0, 1))

    def null_loglik(self, design: Design) -> Array:
        mean = design.average(design.y)
        total = design.weighted(np.ones(len(design.rows))).sum()
        return cast(Array, -total * (scipy.special.entr(mean) + scipy.special.entr(1 - mean)))

    def select(
        self, frame: Frame, sample: str, at: Place = nowhere, formula: Formula | None = None
    ) -> Design:
        whole = design = super().select(frame, sample, at, formula)
        if self.conventions.separation == "refuse" or design.is_batch:
            return design
        self.check_outcome(design)
        while (predicted := _predicted_by_dummies(design)).any():
            design = design.keeping(np.flatnonzero(~predicted), SEPARATION)
            design = without_separated(self, whole, design)
        return design


def _predicted_by_dummies(design: Design) -> Array:
    """The rows of every dummy, and of every reference level, whose outcome is always 0 or always 1.

    These are the rows that Stata drops with the note "predicts failure perfectly".
    """
    groups, by_factor = [], defaultdict(list)
    for term, values in zip(design.structure, design.x.T, strict=True):
        if term.components and np.isin(values, (0, 1)).all():
            groups.append(values == 1)
            by_factor[term.factor].append(groups[-1])
    if design.has_intercept:
        groups += [~np.any(levels, axis=0) for levels in by_factor.values()]
    predicted = np.zeros(len(design.rows), dtype=bool)
    for rows in groups:
        if rows.any() and design.y[rows].mean() in (0, 1):
            predicted |= rows
    return predicted


class Logit(BinaryChoice):
    """Logistic regression."""

    estimator: Literal["logit"] = "logit"

    @staticmethod
    def loglik(y: Array, index: Array) -> tuple[Array, Array, Array]:
        sign = 2 * y - 1
        odds, margin = np.exp(-np.abs(index)), sign * index
        likelier = 1 / (1 + odds)
        # The probability of the other outcome: `np.where` would take twice as long.
        miss = np.maximum(odds, margin <= 0) * likelier
        return np.minimum(margin, 0) - np.log1p(odds), sign * miss, odds * likelier * likelier

    @staticmethod
    def inverse_link(index: Array) -> tuple[Array, Array, Array]:
        mean = scipy.special.expit(index)
        density = mean * scipy.special.expit(-index)
        return mean, density, density * (1 - 2 * mean)


class Probit(BinaryChoice):
    """Binary choice with normal errors."""

    estimator: Literal["probit"] = "probit"

    @staticmethod
    def loglik(y: Array, index: Array) -> tuple[Array, Array, Array]:
        sign = 2 * y - 1
        loglik = scipy.special.log_ndtr(sign * index)
        slope = sign * mills_ratio(index, loglik)
        return loglik, slope, slope * (slope + index)

    @staticmethod
    def inverse_link(index: Array) -> tuple[Array, Array, Array]:
        density = np.exp(-(index**2) / 2) / np.sqrt(2 * np.pi)
        return scipy.special.ndtr(index), density, -index * density

    def expected_curvature(self, y: Array, index: Array) -> Array:
        up, down = (mills_ratio(index, scipy.special.log_ndtr(sign * index)) for sign in (1, -1))
        return up * down
