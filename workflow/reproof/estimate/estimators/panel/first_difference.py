"""The first-difference estimator: least squares on each entity's changes between periods.

linearmodels' FirstDifferenceOLS refuses an intercept, which Stata and plm include, and takes any
two successive dates in the data to be one period apart.
"""

from dataclasses import replace
from typing import Literal

import numpy as np

from reproof.data.frame import Frame
from reproof.errors import InputError, Place, nowhere, quoted
from reproof.estimate.design.matrices import Design, design_of
from reproof.estimate.design.sample import Sample, select_sample
from reproof.estimate.estimators.panel.base import NEGLIGIBLE, FixedTransformation
from reproof.estimate.estimators.toolkit import with_common_statistics
from reproof.estimate.goodness_of_fit import r_squared
from reproof.estimate.record import Estimate
from reproof.expressions.formula import Formula
from reproof.expressions.values import Array
from reproof.spec.conventions import STATA_REGRESS
from reproof.spec.model import EVERY_VCOV


class FirstDifference(FixedTransformation):
    """Least squares on changes. None spans a gap in time, and the intercept is a common trend."""

    estimator: Literal["first_difference"] = "first_difference"

    options = ("cluster", "weights")
    covariances = EVERY_VCOV
    programs = {"stata": STATA_REGRESS}
    has_own_constant = True
    transformation = "first differences"

    def select(
        self, frame: Frame, sample: str, at: Place = nowhere, formula: Formula | None = None
    ) -> Design:
        """The rows that enter a difference, in levels."""
        rows = select_sample(self, frame, sample, at, formula)
        assert rows.timeline is not None
        is_alone = (rows.timeline.earlier(1) < 0) & (rows.timeline.earlier(-1) < 0)
        if is_alone.all():
            raise InputError(
                "no entity has complete rows one period apart; if a period is longer than one "
                "unit of `time`, set `time_step`"
            )
        rows = rows.keeping(np.flatnonzero(~is_alone), "no adjacent period")
        return self.without_collinear(design_of(self, rows))

    def transformed(self, design: Design) -> tuple[Design, Array]:
        """Each difference takes the position, weight and cluster of its later row."""
        assert design.timeline is not None
        earlier = design.timeline.earlier(1)
        later = np.flatnonzero(earlier >= 0)
        now, before = design.take(later), earlier[later]
        y, x, columns = now.y - design.y[before], now.x - design.x[before], design.columns
        if _has_intercept(design) and not _spans_a_constant(x):
            x, columns = np.insert(x, 0, 1, axis=1), [(), *columns]
        return replace(now, y=y, x=x, columns=columns, exogenous=len(columns)), later

    def fit(self, sample: Sample) -> Estimate:
        """The rank is checked in differences, not in levels."""
        return self.fit_design(self.design(sample))

    def fit_design(self, design: Design) -> Estimate:
        changes = self.transformed(design)[0]
        if (is_fixed := ~changes.x.any(axis=0)).any():
            name = quoted(changes.terms[is_fixed.argmax()])
            raise InputError(f"{name} never changes within an entity; drop it")
        found = with_common_statistics(self, changes, self.least_squares(changes))
        assert design.frame.entity is not None
        own = {"n_groups": design.codes(design.frame.entity).max() + 1}
        if _has_intercept(design) and not changes.has_intercept:
            r2 = r_squared(changes.y, found.statistics["ssr"], changes.weights, centred=True)
            adjusted = 1 - (1 - r2) * (changes.n - 1) / found.statistics["df_resid"]
            own |= {"r2": r2, "adj_r2": adjusted}
        return found.with_statistics(own)


def _has_intercept(design: Design) -> bool:
    """Whether the formula has one. The design in levels never does."""
    return design.formula is not None and () in design.formula.exogenous


def _spans_a_constant(x: Array) -> bool:
    """Whether the changes hold the common trend already, as those of period dummies do."""
    ones, lengths = np.ones(len(x)), np.linalg.norm(x, axis=0)
    scaled = x / np.where(lengths > 0, lengths, 1)
    return bool(np.abs(ones - scaled @ np.linalg.lstsq(scaled, ones)[0]).max() < NEGLIGIBLE)
