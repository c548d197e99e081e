"""Heckman's two-step correction for an outcome that is seen only in selected rows."""

from dataclasses import replace
from typing import Literal

import numpy as np

from reproof.data.frame import Frame
from reproof.errors import InputError, Place, nowhere, quoted
from reproof.estimate.covariance import is_robust, robust_meat, sandwich_root
from reproof.estimate.design.collinear import fitted_design
from reproof.estimate.design.columns import variable_of
from reproof.estimate.design.matrices import Design, design_of
from reproof.estimate.design.rank import require_full_rank, require_identified
from reproof.estimate.design.sample import Sample, select_sample
from reproof.estimate.estimators.base import Estimator, Refit
from reproof.estimate.estimators.glm.binary import Probit
from reproof.estimate.estimators.toolkit import (
    make_estimate,
    slopes_chi2,
    with_common_statistics,
)
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.least_squares import Solution, least_squares, weighted_gram
from reproof.estimate.terms import Term
from reproof.expressions.evaluate import evaluate
from reproof.expressions.formula import Formula, parse_formula
from reproof.expressions.values import Array, is_missing
from reproof.spec.conventions import LIKELIHOOD_CONVENTIONS, STATA_LIKELIHOOD

MILLS = Term("mills", label="Inverse Mills ratio")


class Heckman(Estimator):
    """A probit for being selected, then least squares with its inverse Mills ratio.

    The sample holds the rows that are not selected too, so it has no single design matrix.
    """

    estimator: Literal["heckman"] = "heckman"
    selection: str
    """The selection equation, such as `works ~ age + children`. Its outcome is 1 if selected."""

    options = ("cluster", "frequency")
    covariances = ("classical", "hc0", "hc1")
    small_sample = LIKELIHOOD_CONVENTIONS
    programs = {"stata": STATA_LIKELIHOOD}
    labels = {
        "selection": "Selection",
        "n_selected": "Selected observations",
        "rho": r"\(\rho\)",
    }

    def formulas(self) -> dict[str, str]:
        return super().formulas() | {"selection": self.selection}

    def select(
        self, frame: Frame, sample: str, at: Place = nowhere, formula: Formula | None = None
    ) -> Sample:
        """A row that is not selected needs only the variables of the selection equation."""
        with at("formula"):
            formula = formula or parse_formula(self.formula)
            variables = [variable_of(factor) for factor in formula.factors]
            missing = {node.source: is_missing(evaluate(node, frame)) for node in variables}
        if formula.endogenous or self.selection.count("~") > 1:
            raise InputError(self.unsupported("instruments"))
        probit = self._probit()
        rows = select_sample(
            probit, frame, sample, lambda key, *rest: at(key.replace("formula", "selection"), *rest)
        )
        choice = design_of(probit, rows)
        with at("selection"):
            probit.check_outcome(choice)
        is_selected = np.zeros(frame.size, dtype=bool)
        is_selected[rows.rows] = choice.y == 1
        for name, is_absent in missing.items():
            is_usable = ~(is_selected & is_absent)[rows.rows]
            rows = rows.keeping(np.flatnonzero(is_usable), f"missing {name}")
        if not is_selected[rows.rows].any():
            outcome = quoted(formula.outcome.name)
            raise InputError(
                f"no selected row has {outcome} and all its regressors; check that "
                "the outcome of `selection` is 1 in the rows where it is observed"
            )
        return replace(rows, formula=formula)

    def fit(self, sample: Sample) -> Estimate:
        probit, (choice, outcome) = self._probit(), self._designs(sample)
        stage = with_common_statistics(probit, choice, probit.fit(choice))
        require_identified(outcome)
        steps = _TwoSteps(choice, outcome, stage.coefficients)
        if outcome.n <= (k := len(outcome.terms) + 1):
            raise InputError(f"{outcome.n:g} selected observations are too few for {k} terms")
        require_full_rank(steps.x, [*outcome.terms, MILLS.name])
        sigma, rho = steps.sigma_and_rho()
        if is_robust(self):
            meat = robust_meat(steps.scores(), sample, self, k)
        else:
            meat = steps.classical_meat(sigma, rho)
        coefficients, root = steps.solution.coefficients, sandwich_root(steps.solution.root, meat)
        statistics = {"n": sample.n, "n_selected": outcome.n, "sigma": sigma, "rho": rho}
        statistics |= slopes_chi2(outcome, coefficients, root)
        # The outcome's mean is over the selected rows, but the clusters are those of all rows.
        outcome = replace(outcome, clusters=sample.clusters)
        terms = [*outcome.structure, MILLS]
        found = make_estimate(self, outcome, terms, coefficients, root, statistics)
        return replace(with_common_statistics(self, outcome, found), stages={"selection": stage})

    def refitter(self, sample: Sample, estimate: Estimate) -> Refit:
        """Both steps are fitted again on each resample."""
        probit, (choice, outcome) = self._probit(), self._designs(sample)
        is_selected = choice.y == 1

        def refit(draws: Array) -> Array:
            weights = choice.weighted(draws)
            index = probit.solve(choice.y, choice.x, weights) @ choice.x[is_selected].T
            pairs = zip(Probit.loglik(np.ones(1), index)[1], weights[:, is_selected], strict=True)
            return np.array([_second_step(outcome, *pair).coefficients for pair in pairs])

        return refit

    def designs(self, sample: Sample) -> dict[str, Design]:
        return dict(zip(("selection", ""), self._designs(sample), strict=True))

    def _probit(self) -> Probit:
        return self.auxiliary(Probit, formula=self.selection)

    def _designs(self, sample: Sample) -> tuple[Design, Design]:
        """The selection equation on all rows, and the outcome's on the selected ones."""
        selection = replace(sample, formula=parse_formula(self.selection))
        choice = fitted_design(self._probit(), selection)
        return choice, fitted_design(self, sample.take(np.flatnonzero(choice.y)))


def _second_step(outcome: Design, mills: Array, counts: Array) -> Solution:
    """Least squares with the inverse Mills ratio added, on rows scaled by the root of `counts`."""
    scale = np.sqrt(counts)
    return least_squares(outcome.y * scale, np.column_stack([outcome.x, mills]) * scale[:, None])


class _TwoSteps:
    """The second step, and the covariances that allow for the estimated probit.

    Meats and scores are in the basis of `solution.root`.
    """

    def __init__(self, choice: Design, outcome: Design, selection: Array) -> None:
        self.outcome, self.is_selected = outcome, choice.y == 1
        _, slope, curvature = Probit.loglik(choice.y, choice.x @ selection)
        scale = np.sqrt(choice.counts * curvature)
        z = choice.x @ least_squares(scale, choice.x * scale[:, None]).root
        self.z = z[self.is_selected]
        """The probit's regressors, in the basis where its covariance is the identity."""
        self.probit_scores = z * (choice.counts * slope)[:, None]
        self.x = np.column_stack([outcome.x, slope[self.is_selected]])
        """The regressors and the inverse Mills ratio, which is the probit's score where y = 1."""
        self.delta = curvature[self.is_selected]
        """Minus that ratio's derivative in the probit's index."""
        self.solution = _second_step(outcome, self.x[:, -1], outcome.counts)
        self.residuals = self.solution.residuals / np.sqrt(outcome.counts)

    def sigma_and_rho(self) -> tuple[float, float]:
        """As in Stata, a correlation beyond ±1 is cut back to it, and sigma is made to agree."""
        mills = self.solution.coefficients[-1]
        variance = self.outcome.average(self.residuals**2 + mills**2 * self.delta)
        sigma = max(float(np.sqrt(variance)), abs(float(mills)))
        return sigma, mills / sigma

    def classical_meat(self, sigma: float, rho: float) -> Array:
        """Heckman's (1979) covariance, with Greene's (1981) correction."""
        basis, counts = self.x @ self.solution.root, self.outcome.counts
        link = (basis.T * counts * self.delta) @ self.z
        own = weighted_gram(basis, counts * (1 - rho**2 * self.delta))
        return np.asarray(sigma**2 * (own + rho**2 * link @ link.T))

    def scores(self) -> Array:
        """Each row's influence through both steps, (all rows, terms)."""
        solution, counts = self.solution, self.outcome.counts
        basis, residuals = self.x @ solution.root, self.residuals[:, None]
        moved = solution.coefficients[-1] * basis - residuals * solution.root[-1]
        scores = self.probit_scores @ (self.z.T * counts * self.delta) @ moved
        scores[self.is_selected] += basis * residuals * counts[:, None]
        return np.asarray(scores)
