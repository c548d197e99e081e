"""The conditional logit: which rows of a group have the outcome 1, given how many do."""

from dataclasses import replace
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from reproof.data.frame import Frame
from reproof.errors import InputError, Place, nowhere, quoted
from reproof.estimate.covariance import group_sums, is_robust
from reproof.estimate.design.collinear import fitted_design
from reproof.estimate.design.groups import refuse_pairs, require_constant_within
from reproof.estimate.design.matrices import Design, design_of
from reproof.estimate.design.sample import select_sample
from reproof.estimate.estimators.likelihood import require_outcome
from reproof.estimate.estimators.limited.base import Evaluation, Likelihood, MaximumLikelihood
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.least_squares import weighted_gram
from reproof.estimate.terms import Term
from reproof.expressions.formula import Formula
from reproof.expressions.values import Array
from reproof.spec.conventions import Conventions
from reproof.spec.model import ColumnName


class ConditionalLikelihood(Likelihood):
    """The likelihood of each group's outcomes given their sum.

    `groups` (n,) has codes from 0. Groups with the same size and sum are computed as one block.
    """

    def __init__(self, y: Array, x: Array, groups: Array) -> None:
        sizes, ones = np.bincount(groups), np.bincount(groups, y).astype(int)
        x = x - (group_sums(x, groups) / sizes[:, None])[groups]
        # Choosing the zeros is the same event as choosing the ones, and quicker if they are fewer.
        is_mirrored = (2 * ones > sizes)[groups]
        super().__init__(np.where(is_mirrored, 1 - y, y), np.where(is_mirrored[:, None], -x, x))
        self.observed = group_sums(self.x * self.y[:, None], groups)
        order, first = np.argsort(groups, kind="stable"), sizes.cumsum() - sizes
        shapes = np.column_stack([sizes, np.minimum(ones, sizes - ones)])
        self.blocks = []
        for size, chosen in np.unique(shapes, axis=0):
            members = np.flatnonzero((shapes == (size, chosen)).all(axis=1))
            rows = order[first[members, None] + np.arange(size)]
            self.blocks.append((members, self.x[rows], chosen))

    def evaluate(self, parameters: Array, shares: Array) -> Evaluation:
        loglik, scores = self.observed @ parameters, self.observed.copy()
        information = np.zeros((self.k, self.k))
        for members, x, chosen in self.blocks:
            if chosen == 1:
                log_total, mean, variance = _one_choice(x, x @ parameters, shares[members])
            else:
                log_total, mean, variance = _subsets(x, x @ parameters, shares[members], chosen)
            loglik[members] -= log_total
            scores[members] -= mean
            information += variance
        return Evaluation(loglik, scores, information)

    def null_loglik(self, shares: Array) -> float:
        return float(shares @ self.evaluate(self.start(shares), shares).loglik)


class ConditionalLogit(MaximumLikelihood):
    """McFadden's choice model, matched case-control studies, and the logit with fixed effects."""

    estimator: Literal["conditional_logit"] = "conditional_logit"
    group: ColumnName
    """The column that identifies each choice situation, matched set or panel unit."""

    covariances = ("classical", "hc0", "hc1")
    outcome_type = "binary"
    has_own_constant = True
    labels = {"n_groups": "Groups"}

    @model_validator(mode="after")
    def _check_bootstrap_resamples_groups(self) -> Self:
        refuse_pairs(self, self.group)
        return self

    @property
    def conventions(self) -> Conventions:
        # The groups' effects are conditioned out, so there is no average one to report.
        return replace(super().conventions, absorbed_constant="omit")

    def columns(self) -> dict[str, list[str]]:
        return super().columns() | {"group": [self.group]}

    def select(
        self, frame: Frame, sample: str, at: Place = nowhere, formula: Formula | None = None
    ) -> Design:
        """Keep the groups whose outcome varies. Collinearity is judged within groups."""
        rows = select_sample(self, frame, sample, at, formula)
        groups = rows.codes(self.group)
        rows = replace(rows, absorbed=[groups])
        whole = design_of(self, rows)
        require_outcome(self, whole, np.isin(whole.y, (0, 1)), "0 or 1", constants=(0, 1))
        is_constant = np.bincount(groups, whole.y) % np.bincount(groups) == 0
        if is_constant.all():
            outcome, group = quoted(whole.outcome.name), quoted(self.group)
            raise InputError(f"the outcome {outcome} does not vary within any group of {group}")
        cause = f"no variation within {self.group}"
        return fitted_design(self, rows.keeping(np.flatnonzero(~is_constant[groups]), cause))

    def likelihood(self, design: Design) -> Likelihood:
        require_constant_within(self, design, design.absorbed[0], self.group)
        return ConditionalLikelihood(design.y, design.x, design.absorbed[0])

    def terms(self, design: Design) -> list[Term]:
        return design.structure

    def units(self, design: Design) -> Array:
        return np.unique(design.absorbed[0], return_index=True)[1]

    def fit_design(self, design: Design) -> Estimate:
        found = super().fit_design(design)
        counts = {"n_groups": design.counts[self.units(design)].sum()}
        is_by_group = is_robust(self) and not self.cluster
        errors = f"clustered by {self.group}" if is_by_group else found.errors
        return replace(found.with_statistics(counts), errors=errors)


def _one_choice(x: Array, index: Array, shares: Array) -> tuple[Array, Array, Array]:
    """What `_subsets` gives when one row is chosen, without its loop."""
    largest = index.max(axis=1, keepdims=True)
    odds = np.exp(index - largest)
    total = odds.sum(axis=1, keepdims=True)
    mean = np.vecmat(odds / total, x)
    deviations = (x - mean[:, None]).reshape(-1, x.shape[-1])
    variance = weighted_gram(deviations, (shares[:, None] * odds / total).ravel())
    return (largest + np.log(total))[:, 0], mean, variance


def _subsets(x: Array, index: Array, shares: Array, chosen: int) -> tuple[Array, Array, Array]:
    """Sums over every way to choose so many of a group's rows, for `x` (groups, rows, k).

    A subset's odds are exp(the sum of its rows' `index`). The results are the log of all subsets'
    odds (groups,), the mean of a subset's sum of `x` (groups, k), and the variance of that sum,
    added over the groups with their `shares` (k, k).
    """
    groups, rows, k = x.shape
    # The recursion of Gail, Lubin and Rubinstein (1981), in logs. Entry j describes the subsets of
    # j rows among those seen so far: the next row either joins one of j - 1 rows or stays out.
    log_total = np.full((groups, chosen + 1), -np.inf)
    log_total[:, 0] = 0
    mean, steps = np.zeros((groups, chosen + 1, k)), []
    for row in range(rows):
        top = min(row + 1, chosen)
        joined = log_total[:, :top] + index[:, row, None]
        log_total[:, 1 : top + 1] = np.logaddexp(log_total[:, 1 : top + 1], joined)
        chance = np.exp(joined - log_total[:, 1 : top + 1])
        gain = mean[:, :top] + x[:, row, None] - mean[:, 1 : top + 1]
        mean[:, 1 : top + 1] += chance[..., None] * gain
        steps.append((chance, gain))
    # Going back, each decision adds its own variance, times the probability of facing it.
    reached, variance = np.zeros((groups, chosen + 1)), np.zeros((k, k))
    reached[:, chosen] = shares
    for chance, gain in reversed(steps):
        top = chance.shape[1]
        joins = reached[:, 1 : top + 1] * chance
        variance += weighted_gram(gain.reshape(-1, k), (joins * (1 - chance)).ravel())
        reached[:, 1 : top + 1] -= joins
        reached[:, :top] += joins
    return log_total[:, chosen], mean[:, chosen], variance
