"""Two-step efficient GMM.

Given its weight matrix, the estimate is one least-squares solve, so all the work is in that matrix.
It comes from the engine's covariance code and not from linearmodels' IVGMM, whose weight matrices
take no frequency weights, two-way clusters or gaps in time.
"""

from dataclasses import replace
from typing import Literal

import numpy as np

from reproof.errors import InputError
from reproof.estimate.covariance import is_robust, score_variance
from reproof.estimate.design.matrices import Design
from reproof.estimate.estimators.instruments.base import InstrumentalVariables
from reproof.estimate.estimators.toolkit import chi2_test
from reproof.estimate.linear.fit import linear_estimate
from reproof.estimate.linear.solve import solve_batch
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.least_squares import Solution, gram_root, least_squares
from reproof.expressions.values import Array
from reproof.spec.model import Vcov

WORST_CONDITION = 1e6
SLOPE_TESTS = ("chi2", "chi2_p", "f", "f_p")


class TwoStepGmm(InstrumentalVariables):
    """Weights the moments by the inverse of their variance at the two-stage estimate."""

    estimator: Literal["gmm"] = "gmm"
    vcov: Vcov = "robust"
    """The type of standard errors, which also determines the weight matrix."""

    def coefficients(self, design: Design) -> Array:
        return self._solve(design)[0].coefficients

    def fit_equation(self, design: Design) -> Estimate:
        solution, combined = self._solve(design)
        # The estimate is that of exact identification, with the combinations as instruments.
        data = replace(design.whitened, x=combined, z=None)
        found = linear_estimate(self, design, data, solution)
        if self.program in ("ivreg2", "reghdfe"):
            # ivreg2's covariance keeps the first step's residuals, where ivregress renews them.
            residuals = solve_batch(design.whitened).residuals
        elif self.program and not is_robust(self):
            # ivregress centres them in the variance, which matters only without an intercept.
            ones = np.sqrt(design.weighted(np.ones(len(design.rows))))
            residuals = least_squares(solution.residuals, ones[:, None]).residuals
        else:
            return found
        other = linear_estimate(self, design, data, replace(solution, residuals=residuals))
        tests = {name: value for name, value in other.statistics.items() if name in SLOPE_TESTS}
        if (spare := len(design.instruments) - len(design.terms)) and not is_robust(self):
            explained = np.linalg.qr(np.asarray(design.whitened.z))[0].T @ solution.residuals
            statistic = design.n * (explained @ explained) / (residuals @ residuals)
            tests |= chi2_test("overid", statistic, spare)
        return replace(other, statistics=found.statistics | tests)

    def _solve(self, design: Design) -> tuple[Solution, Array]:
        """The solution, whose `root` is that of X'Z W Z'X, and the combinations Z W Z'X, (n, k)."""
        data = design.whitened
        assert data.z is not None
        first = solve_batch(data)
        if not is_robust(self) or data.z.shape[1] == data.x.shape[1]:
            return first, data.projected
        z = np.linalg.qr(data.z)[0]
        variance = score_variance(z * first.residuals[:, None], design, self)
        weight_root = gram_root(variance, WORST_CONDITION)
        if not np.abs(weight_root).max() * np.sqrt(variance.max()) < WORST_CONDITION:
            raise InputError(
                "the covariance of the moment conditions is singular, so GMM has no weight matrix; "
                "it needs more clusters than instruments and controls, and no dummy that marks a "
                "single row or cluster"
            )
        z = z @ weight_root
        found = least_squares(z.T @ data.y, z.T @ data.x)
        residuals = data.y - data.x @ found.coefficients
        return replace(found, residuals=residuals), z @ (z.T @ data.x)
