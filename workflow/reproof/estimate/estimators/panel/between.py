"""The between estimator: least squares on the entities' means, each counted once.

linearmodels' BetweenOLS has no HC2 or HC3 errors, and forming the means is all that it would save.
"""

from dataclasses import replace
from typing import Literal

from reproof.data.frame import Frame
from reproof.errors import Place, nowhere
from reproof.estimate.design.matrices import Design
from reproof.estimate.estimators.panel.base import Entities, FixedTransformation
from reproof.estimate.goodness_of_fit import information_criteria
from reproof.estimate.postestimation.response import IndexResponse, Response, identity
from reproof.estimate.record import Estimate
from reproof.expressions.formula import Formula
from reproof.expressions.values import Array
from reproof.spec.conventions import STATA_REGRESS


class Between(FixedTransformation):
    """Uses only the differences between entities. As in Stata, `n` counts the rows."""

    estimator: Literal["between"] = "between"

    covariances = ("classical", "hc0", "hc1", "hc2", "hc3")
    programs = {"stata": STATA_REGRESS, "xtreg": STATA_REGRESS}
    transformation = "the entities' means"

    def select(
        self, frame: Frame, sample: str, at: Place = nowhere, formula: Formula | None = None
    ) -> Design:
        return self.without_collinear(super().select(frame, sample, at, formula))

    def transformed(self, design: Design) -> tuple[Design, Array]:
        entities = Entities(self, design)
        rows, means = entities.first_rows, entities.means
        return replace(design.take(rows), y=means[:, -1], x=means[:, :-1]), rows

    def fit_design(self, design: Design) -> Estimate:
        found = self.least_squares(means := self.transformed(design)[0])
        criteria = information_criteria(found.statistics["loglik"], found.statistics["k"], means.n)
        r_squared = Entities(self, design).statistics(found.coefficients)
        return found.with_statistics(r_squared | criteria)

    def response(self, design: Design, estimate: Estimate) -> Response:
        return IndexResponse(identity, estimate.coefficients)
