"""A whole estimator in one file: statsmodels' gamma regression, with a known shape."""

from typing import Literal

import numpy as np
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from reproof.estimate.covariance import is_robust, robust_meat, sandwich_root
from reproof.estimate.estimators.base import MatrixEstimator
from reproof.estimate.estimators.toolkit import make_estimate, refit_on_copies
from reproof.estimate.postestimation.inference import square_root
from reproof.estimate.postestimation.response import GeneralResponse
from reproof.spec.conventions import LIKELIHOOD_CONVENTIONS


class Gamma(MatrixEstimator):
    estimator: Literal["gamma"] = "gamma"
    shape: float = 1
    """The shape of the outcome's distribution."""

    options = ("cluster",)
    covariances = ("classical", "hc0")
    small_sample = LIKELIHOOD_CONVENTIONS
    labels = {"deviance": "Residual deviance"}

    def fit_design(self, design):
        model = GLM(design.y, design.x, families.Gamma(families.links.Log()))
        fit = model.fit(scale=1 / self.shape, tol=1e-13, tol_criterion="params")
        root = square_root(fit.cov_params())
        if is_robust(self):
            scores = model.score_obs(fit.params, scale=fit.scale) @ root
            root = sandwich_root(root, robust_meat(scores, design, self, len(root)))
        statistics = {"deviance": fit.deviance}
        return make_estimate(self, design, design.structure, fit.params, root, statistics)

    def response(self, design, estimate):
        return GeneralResponse(lambda coefficients, x: np.exp(x @ coefficients), estimate)

    def refitter(self, sample, estimate):
        return refit_on_copies(self.fit, sample, estimate)
