"""What LIML and GMM share: their keys, first stages, instrument tests and bootstrap."""

from abc import abstractmethod
from dataclasses import replace
from typing import Self

import numpy as np
from pydantic import model_validator

from reproof.estimate.design.matrices import Design
from reproof.estimate.design.rank import require_identified
from reproof.estimate.design.resamples import copies_of
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.base import MatrixEstimator, Refit
from reproof.estimate.estimators.ols import LeastSquares
from reproof.estimate.estimators.toolkit import refit_each
from reproof.estimate.linear.fit import fit_linear
from reproof.estimate.postestimation.response import IndexResponse, Response, identity
from reproof.estimate.record import Estimate
from reproof.expressions.values import Array
from reproof.spec.conventions import LINEAR_CONVENTIONS, STATA_IVREGHDFE, STATA_IVREGRESS


class InstrumentalVariables(MatrixEstimator):
    """A linear model with instruments. It keeps the first stages and tests of the two-stage fit."""

    options = ("cluster", "absorb", "weights", "frequency", "instruments")
    covariances = ("classical", "hc0", "hc1", "hac")
    small_sample = LINEAR_CONVENTIONS
    programs = {"stata": STATA_IVREGRESS, "ivreg2": STATA_IVREGRESS, "reghdfe": STATA_IVREGHDFE}
    labels = LeastSquares.labels
    test_notes = LeastSquares.test_notes

    @model_validator(mode="after")
    def _check_instruments(self) -> Self:
        if not self.has_instruments:
            raise ValueError(
                f"`estimator: {self.estimator}` needs instruments, as in y ~ w + [x ~ z1 + z2]"
            )
        return self

    @abstractmethod
    def fit_equation(self, design: Design) -> Estimate:
        """The coefficients, their covariance and the statistics that depend on them."""

    @abstractmethod
    def coefficients(self, design: Design) -> Array:
        """The coefficients alone, for the bootstrap."""

    def fit_design(self, design: Design) -> Estimate:
        two_stage, found = fit_linear(self, design, by_kernel=True), self.fit_equation(design)
        statistics = two_stage.statistics | found.statistics
        return replace(found, statistics=statistics, stages=two_stage.stages)

    def response(self, design: Design, estimate: Estimate) -> Response:
        if not design.absorbed:
            return IndexResponse(identity, estimate.coefficients)
        data, slopes = design.whitened, estimate.coefficients
        residuals = (data.y - data.x @ slopes) / np.sqrt(design.weighted(np.ones(1)))
        return IndexResponse(identity, slopes, offset=design.y - design.x @ slopes - residuals)

    def refitter(self, sample: Sample, estimate: Estimate) -> Refit:
        def coefficients_of(counts: Array) -> Array:
            require_identified(drawn := self.design(copies_of(sample, counts)))
            return self.coefficients(drawn)

        return refit_each(estimate, coefficients_of)
