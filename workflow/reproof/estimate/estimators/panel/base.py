"""What the linear panel estimators share. Each is least squares on transformed data.

So each transforms its design and calls `fit_linear`, which gives it the same solver, covariances,
`like` presets and bootstrap as any other linear model.
"""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import model_validator

from reproof.errors import InputError
from reproof.estimate.covariance import group_sums
from reproof.estimate.design.collinear import without_collinear
from reproof.estimate.design.groups import refuse_pairs, require_constant_within
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.rank import require_identified
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.base import MatrixEstimator, Refit
from reproof.estimate.estimators.ols import LeastSquares
from reproof.estimate.linear.fit import fit_linear
from reproof.estimate.linear.resampling import linear_refitter
from reproof.estimate.record import Estimate
from reproof.expressions.values import Array
from reproof.spec.conventions import LINEAR_CONVENTIONS
from reproof.spec.model import Option

# Variation below this share of a column's size is rounding error.
NEGLIGIBLE = 1e-10


class PanelEstimator(MatrixEstimator):
    """An estimator that needs the study's `entity` and `time`, and resamples whole clusters."""

    options: ClassVar[tuple[Option, ...]] = ("cluster",)
    small_sample = LINEAR_CONVENTIONS
    needs_panel = True
    labels = LeastSquares.labels | {"n_groups": "Entities"}

    @model_validator(mode="after")
    def _check_resampling(self) -> Self:
        refuse_pairs(self, "<entity column>")
        return self


class FixedTransformation(PanelEstimator):
    """A panel estimator whose transformation is known beforehand: means or differences."""

    transformation: ClassVar[str]
    """What error messages call the transformed data."""

    @abstractmethod
    def transformed(self, design: Design) -> tuple[Design, Array]:
        """The transformed design, and the position in `design` of each of its rows."""

    def least_squares(self, transformed: Design) -> Estimate:
        try:
            require_identified(transformed)
        except InputError as error:
            raise InputError(f"in {self.transformation}, {error.cause}") from None
        return fit_linear(self, transformed)

    def designs(self, sample: Sample) -> dict[str, Design]:
        return {"": self.transformed(self.design(sample))[0]}

    def refitter(self, sample: Sample, estimate: Estimate) -> Refit:
        """The data are transformed before resampling, so two copies of an entity stay apart."""
        transformed, rows = self.transformed(self.design(sample))
        refit = linear_refitter(transformed, estimate.coefficients)
        return lambda counts: refit(counts[:, rows])

    def without_collinear(self, design: Design) -> Design:
        """Drop the columns that are collinear once transformed, under `collinear: drop`."""
        if self.conventions.collinear != "drop":
            return design
        omitted = without_collinear(self.transformed(design)[0]).omitted
        kept = [index for index, name in enumerate(design.terms) if name not in omitted]
        x, columns = design.x[:, kept], [design.columns[index] for index in kept]
        return replace(design, x=x, columns=columns, exogenous=len(kept), omitted=omitted)


class Entities:
    """A design's outcome and regressors, split into entity means and deviations from them.

    In `means` (entities, k + 1) and `deviations` (n, k + 1), the outcome is the last column.
    """

    def __init__(self, model: PanelEstimator, design: Design) -> None:
        assert design.frame.entity is not None
        self.codes = design.codes(design.frame.entity)
        require_constant_within(model, design, self.codes, design.frame.entity)
        self.sizes = np.bincount(self.codes)
        self.first_rows = np.unique(self.codes, return_index=True)[1]
        columns = np.column_stack([design.x, design.y])
        self.lengths = np.linalg.norm(columns, axis=0)
        self.means = group_sums(columns, self.codes) / self.sizes[:, None]
        self.deviations = columns - self.means[self.codes]
        self.deviations *= np.linalg.norm(self.deviations, axis=0) > NEGLIGIBLE * self.lengths

    def statistics(self, coefficients: Array) -> dict[str, Any]:
        """The number of entities and, as in xtreg, three squared correlations of y with x'b."""
        parts = {
            "within_r2": self.deviations,
            "between_r2": self.means,
            "overall_r2": self.deviations + self.means[self.codes],
        }
        statistics: dict[str, Any] = {"n_groups": len(self.sizes)}
        for name, columns in parts.items():
            centred = columns - columns.mean(axis=0)
            fitted, y = centred[:, :-1] @ coefficients, centred[:, -1]
            with np.errstate(invalid="ignore"):
                statistics[name] = (fitted @ y) ** 2 / (fitted @ fitted) / (y @ y)
        return statistics
