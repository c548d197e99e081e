"""Limited-information maximum likelihood, the k-class estimator that suits weak instruments.

linearmodels' IVLIML is not used, because it raises an error when an identity, such as experience =
age - schooling - 6, ties the endogenous regressors to the instruments, as in Card's (1995) model.
"""

from typing import Literal

import numpy as np

from reproof.errors import InputError
from reproof.estimate.covariance import is_robust
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.whitened import Whitened
from reproof.estimate.estimators.instruments.base import InstrumentalVariables
from reproof.estimate.estimators.toolkit import chi2_test
from reproof.estimate.linear.fit import linear_estimate
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.least_squares import Solution, gram_root, least_squares
from reproof.expressions.values import Array

WORST_CONDITION = 1e7


class LimitedInformation(InstrumentalVariables):
    """The k-class estimator whose kappa is the smallest variance ratio."""

    estimator: Literal["liml"] = "liml"

    labels = InstrumentalVariables.labels | {"kappa": r"\(\kappa\)"}

    def coefficients(self, design: Design) -> Array:
        return _solve(design.whitened)[0].coefficients

    def fit_equation(self, design: Design) -> Estimate:
        solution, kappa = _solve(design.whitened)
        statistics = {"kappa": kappa}
        if (spare := len(design.instruments) - len(design.terms)) and not is_robust(self):
            # Anderson and Rubin's test, as Stata's `estat overid` gives it.
            statistics |= chi2_test("overid", design.n * (kappa - 1), spare)
        return linear_estimate(self, design, design.whitened, solution).with_statistics(statistics)


def _solve(data: Whitened) -> tuple[Solution, float]:
    """The solution, whose `root` is that of X'(I - kappa M)X, and kappa."""
    assert data.z is not None
    both = np.column_stack([data.x, data.y])
    unexplained = both - (instruments := np.linalg.qr(data.z)[0]) @ (instruments.T @ both)
    # The largest share of any combination of x and y that the instruments leave unexplained.
    shares = unexplained @ least_squares(data.y, both).root
    if np.isnan(shares).any():
        raise InputError("the regressors fit the outcome exactly, so `liml` is undefined")
    is_exactly_identified = data.z.shape[1] == data.x.shape[1]
    kappa = 1.0 if is_exactly_identified else 1 / np.linalg.eigvalsh(shares.T @ shares)[-1]
    # In the basis where the projected regressors are orthonormal, kappa = 1 gives the identity.
    two_stage = least_squares(data.y, data.projected)
    left = unexplained[:, :-1] @ two_stage.root
    change = gram_root(np.eye(left.shape[1]) - (kappa - 1) * left.T @ left, WORST_CONDITION)
    if np.isnan(change).any():
        raise InputError("the instruments are too weak for `liml` to have a finite estimate")
    moments = (data.projected @ two_stage.root - (kappa - 1) * left).T @ data.y
    root = two_stage.root @ change
    coefficients = root @ (moments @ change)
    return Solution(coefficients, root, data.y - data.x @ coefficients), kappa
