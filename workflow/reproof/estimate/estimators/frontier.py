"""The stochastic production frontier as an estimator, with its tests against least squares."""

from typing import Any, Literal

import numpy as np
import scipy

from reproof.errors import InputError
from reproof.estimate.covariance import is_robust, robust_meat, sandwich_root
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.base import MatrixEstimator, Refit
from reproof.estimate.estimators.toolkit import boundary_test, make_estimate, slopes_chi2
from reproof.estimate.postestimation.response import IndexResponse, Response, identity
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.frontier import Frontier, inefficiency, solve_frontier
from reproof.estimate.solvers.least_squares import least_squares
from reproof.estimate.terms import Term
from reproof.expressions.values import Array
from reproof.spec.conventions import LIKELIHOOD_CONVENTIONS, STATA_LIKELIHOOD
from reproof.spec.model import Model

ANCILLARY = [
    Term("lambda", label=r"\(\lambda\)"),
    Term("sigma", label=r"\(\sigma\)"),
    Term("sigma_u", label=r"\(\sigma_u\)"),
    Term("sigma_v", label=r"\(\sigma_v\)"),
]


class StochasticFrontier(MatrixEstimator):
    """The normal/half-normal production frontier, by maximum likelihood."""

    estimator: Literal["frontier"] = "frontier"

    options = ("cluster", "frequency")
    covariances = ("classical", "hc0", "hc1", "hac")
    small_sample = LIKELIHOOD_CONVENTIONS
    programs = {"stata": STATA_LIKELIHOOD}
    labels = {
        "mean_efficiency": "Mean efficiency",
        "skewness_test": "Skewness test",
        "lr_ols": "Test against least squares",
    }
    test_notes = {
        "skewness_test": r"The skewness test shows \(z\), and is one-sided.",
        "lr_ols": "The test against least squares shows the likelihood ratio.",
    }

    def fit_design(self, design: Design) -> Estimate:
        k = len(design.terms) + 2
        if not design.has_intercept:
            raise InputError(
                "a frontier needs an intercept; remove `- 1` or `0 +` from the formula"
            )
        if design.n <= k:
            raise InputError(f"{design.n:g} observations are too few for {k} parameters")
        found = solve_frontier(design.y, design.x, design.frequency, with_scores=is_robust(self))
        if found.parameters.ndim == 1:
            _require_maximum(design, found)
        meat = np.eye(k)
        if found.scores is not None:
            meat = robust_meat(found.scores * design.counts[:, None], design, self, k)
        root = sandwich_root(found.root, meat)
        statistics = {
            "loglik": found.loglik,
            "sigma": found.sigma,
            "k": k,
            "df_resid": design.n - k,
        }
        statistics |= slopes_chi2(design, found.parameters, root)
        statistics |= _tests_against_least_squares(design, self, found)
        statistics |= _inefficiency_statistics(design, found)
        terms = [*design.structure, *ANCILLARY]
        return make_estimate(self, design, terms, found.parameters, root, statistics)

    def response(self, design: Design, estimate: Estimate) -> Response:
        """The frontier itself, which lies above the mean outcome."""
        return IndexResponse(identity, estimate.coefficients)

    def refitter(self, sample: Sample, estimate: Estimate) -> Refit:
        design = self.design(sample)
        return lambda counts: solve_frontier(design.y, design.x, design.weighted(counts)).parameters

    def details(self, sample: Sample, estimate: Estimate) -> dict[str, dict[str, Array]]:
        """Each unit's expected shortfall given its residual, by its row of the cleaned data."""
        design = self.design(sample)
        residuals = design.y - self.response(design, estimate).mean(design.x)
        lambda_, sigma = np.moveaxis(estimate.coefficients[..., -4:-2], -1, 0)
        shortfall = inefficiency(residuals, lambda_, sigma)
        measures = {"inefficiency": shortfall, "efficiency": np.exp(-shortfall)}
        return {"efficiency": {"row": design.rows + 1, "residual": residuals, **measures}}


def _inefficiency_statistics(design: Design, found: Frontier) -> dict[str, Any]:
    residuals = design.y - np.matvec(design.x, found.coefficients)
    shortfall = inefficiency(residuals, found.lambda_, found.sigma)
    return {
        "mean_inefficiency": design.average(shortfall),
        "mean_efficiency": design.average(np.exp(-shortfall)),
        "ols_skewness": found.ols_skewness,
    }


def _tests_against_least_squares(design: Design, model: Model, found: Frontier) -> dict[str, Any]:
    """The skewness test of the least-squares residuals and, if valid, the likelihood ratio."""
    robust = is_robust(model)
    z = found.ols_skewness / (_skewness_error(design, model) if robust else np.sqrt(6 / design.n))
    skewness = {"skewness_test/statistic": z, "skewness_test/p": scipy.special.ndtr(z)}
    if robust:
        # A likelihood ratio takes the rows as independent draws from the model.
        return skewness
    return skewness | boundary_test("lr_ols", 2 * (found.loglik - found.ols_loglik))


def _skewness_error(design: Design, model: Model) -> Array:
    """The robust error of the least-squares residuals' skewness, where its true value is zero."""
    scale = np.sqrt(design.counts)

    def unexplained(values: Array) -> Array:
        return least_squares(values * scale, design.x * scale[:, None]).residuals / scale

    residuals = unexplained(design.y)
    z = residuals / np.sqrt(design.average(residuals**2))[..., None]
    # The second term allows for the coefficients' having been estimated.
    influence = z**3 - 3 * z * (z**2 - unexplained(z**2))
    scores = (influence - design.average(influence)[..., None]) * design.counts
    return np.sqrt(robust_meat(scores[..., None], design, model, 1)[..., 0, 0]) / design.n


def _require_maximum(design: Design, found: Frontier) -> None:
    if not found.ols_sigma > 1e-13 * np.abs(design.y).max():
        raise InputError("least squares fits exactly, which leaves no inefficiency to estimate")
    if found.ols_skewness >= 0:
        raise InputError(
            f"the least-squares residuals are skewed the wrong way ({found.ols_skewness:+.3f}), "
            "so they show no inefficiency and the frontier is the `ols` fit; for a cost "
            "frontier, change the outcome's sign"
        )
    if np.isnan(found.lambda_):
        raise InputError(
            "the frontier did not converge: its likelihood has no maximum at which both sigma_u "
            "and sigma_v are positive"
        )
