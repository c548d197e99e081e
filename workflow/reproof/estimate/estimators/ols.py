"""Least squares, and two-stage least squares where the formula has instruments.

Nearly every study uses this estimator and every job reads its study, so the numerical code, in
`estimate/linear/`, is imported only when a model is fitted.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from reproof.estimate.estimators.base import MatrixEstimator, Refit
from reproof.spec import conventions
from reproof.spec.conventions import Conventions, Program
from reproof.spec.document import OneOrMany
from reproof.spec.model import EVERY_VCOV

if TYPE_CHECKING:
    from reproof.estimate.design.matrices import Design
    from reproof.estimate.design.sample import Sample
    from reproof.estimate.postestimation.response import Response
    from reproof.estimate.record import Estimate


class LeastSquares(MatrixEstimator):
    """The linear model, with weights, absorbed fixed effects and instruments."""

    estimator: Literal["ols"] = "ols"
    serial_correlation: OneOrMany[Annotated[int, Field(ge=1, le=1000)]] = Field(default=[])
    """The lag orders of Breusch-Godfrey tests for serial correlation."""

    options = ("cluster", "absorb", "weights", "frequency", "instruments")
    covariances = EVERY_VCOV
    small_sample = conventions.LINEAR_CONVENTIONS
    is_least_squares = True
    refits_in_batches = True
    labels = {
        "first_stage": "First stage",
        "first_stage_f": r"First-stage \(F\)",
        "first_stage_f:{}": r"First-stage \(F\), {}",
        "n_groups": "Groups",
        "between_r2": r"Between \(R^2\)",
        "overall_r2": r"Overall \(R^2\)",
        "sigma_u": r"\(\sigma_u\)",
        "sigma_e": r"\(\sigma_e\)",
        "rho": r"\(\rho\)",
        "effect_correlation": "Correlation of effects and fit",
        "fixed_effects": "Test of no fixed effects",
        "overid": "Overidentification test",
        "endogeneity": "Endogeneity test",
        "serial_correlation:{}": "Breusch–Godfrey test, order {}",
    }
    test_notes = {
        "overid": r"The overidentification test shows \(\chi^2\).",
        "serial_correlation": r"The Breusch–Godfrey test shows \(\chi^2\).",
    }

    @model_validator(mode="after")
    def _check_serial_correlation(self) -> Self:
        conflicts = {
            "`frequency`: repeated rows have no order": self.frequency,
            "`absorb`: removing fixed effects itself correlates the residuals": self.absorb,
            "instruments": self.has_instruments,
        }
        for conflict, applies in conflicts.items():
            if self.serial_correlation and applies:
                raise ValueError(f"`serial_correlation` does not support {conflict}")
        return self

    def preset(self, program: Program) -> Conventions | None:
        has_instruments = self.has_instruments
        match program:
            case "stata":
                return conventions.STATA_IVREGRESS if has_instruments else conventions.STATA_AREG
            case "ivreg2":
                return conventions.STATA_IVREGRESS
            case "areg" if self.absorb and not has_instruments:
                return conventions.STATA_AREG
            case "xtreg" if self.absorb:
                return conventions.STATA_XTIVREG if has_instruments else conventions.STATA_XTREG
            case "reghdfe":
                return conventions.STATA_IVREGHDFE if has_instruments else conventions.STATA_REGHDFE
            case "fixest":
                return conventions.FIXEST_LINEAR
        return None

    @property
    def needs_order(self) -> bool:
        return super().needs_order or bool(self.serial_correlation)

    def fit_design(self, design: Design) -> Estimate:
        from reproof.estimate.linear.fit import fit_linear

        return fit_linear(self, design, serial_correlation=self.serial_correlation)

    def fit_quickly(self, sample: Sample) -> Estimate:
        from reproof.estimate.design.rank import require_identified
        from reproof.estimate.linear.fit import fit_linear

        require_identified(design := self.design(sample))
        return fit_linear(self, design, by_kernel=True, serial_correlation=self.serial_correlation)

    def response(self, design: Design, estimate: Estimate) -> Response:
        from reproof.estimate.postestimation.response import IndexResponse, identity

        return IndexResponse(identity, estimate.coefficients)

    def refitter(self, sample: Sample, estimate: Estimate) -> Refit:
        from reproof.estimate.linear.resampling import linear_refitter

        return linear_refitter(self.design(sample), estimate.coefficients)
