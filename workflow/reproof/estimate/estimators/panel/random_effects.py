"""Random effects by feasible GLS, with Swamy and Arora's variances as xtreg computes them.

linearmodels' RandomEffects gives the same numbers, and a test compares them. It is not used because
the bootstrap would have to build a relabelled panel for each draw, where here a draw is a weight on
each entity; and a second implementation for the reported fit alone would only add code.
"""

from dataclasses import replace
from typing import Literal

import numpy as np

from reproof.errors import InputError
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.base import Refit
from reproof.estimate.estimators.panel.base import NEGLIGIBLE, Entities, PanelEstimator
from reproof.estimate.estimators.toolkit import refit_each
from reproof.estimate.linear.fit import fit_linear
from reproof.estimate.postestimation.response import IndexResponse, Response, identity
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.least_squares import least_squares
from reproof.expressions.values import Array
from reproof.spec.conventions import LINEAR_CONVENTIONS, STATA_XTREG

XTREG_RE = replace(STATA_XTREG, distribution="normal")
# They describe the transformed regression, and would be mistaken for the model's.
NOT_REPORTED = ("adj_r2", "loglik", "ssr")


class RandomEffects(PanelEstimator):
    """Each entity has an effect that is unrelated to the regressors."""

    estimator: Literal["random_effects"] = "random_effects"

    covariances = ("classical", "hc0", "hc1")
    small_sample = replace(LINEAR_CONVENTIONS, distribution="normal")
    programs = {"stata": XTREG_RE, "xtreg": XTREG_RE}
    labels = PanelEstimator.labels | {"theta": r"\(\theta\)"}

    def fit_design(self, design: Design) -> Estimate:
        entities = Entities(self, design)
        effect, noise = _variances(entities, np.ones(len(entities.sizes)))
        columns, theta = _quasi_demeaned(entities, effect, noise)
        found = fit_linear(self, replace(design, y=columns[:, -1], x=columns[:, :-1]))
        statistics = {k: v for k, v in found.statistics.items() if k not in NOT_REPORTED}
        statistics |= entities.statistics(found.coefficients)
        statistics |= {
            "r2": statistics["overall_r2"],
            "sigma_u": np.sqrt(effect),
            "sigma_e": np.sqrt(noise),
            "rho": effect / (effect + noise),
            "theta": np.median(theta),
        }
        return replace(found, statistics=statistics)

    def response(self, design: Design, estimate: Estimate) -> Response:
        return IndexResponse(identity, estimate.coefficients)

    def refitter(self, sample: Sample, estimate: Estimate) -> Refit:
        """An entity that is drawn twice counts as two, in the variances as well."""
        entities = Entities(self, self.design(sample))

        def coefficients_of(counts: Array) -> Array:
            columns, _ = _quasi_demeaned(
                entities, *_variances(entities, counts[entities.first_rows])
            )
            columns *= np.sqrt(counts)[:, None]
            return least_squares(columns[:, -1], columns[:, :-1]).coefficients

        return refit_each(estimate, coefficients_of)


def _variances(entities: Entities, copies: Array) -> tuple[float, float]:
    """The variances of the entity effects and the errors, counting each entity `copies` times."""
    count, roots = copies.sum(), np.sqrt(copies)[:, None]
    within, within_rank = _unexplained(entities.deviations * roots[entities.codes], entities)
    between, between_rank = _unexplained(entities.means * roots, entities)
    if (within_df := copies @ entities.sizes - count - within_rank) <= 0:
        raise InputError("random effects need more entities that are seen in several periods")
    if count <= between_rank:
        raise InputError(f"{count:g} entities are too few for random effects with these regressors")
    if np.sqrt(within) <= NEGLIGIBLE * entities.lengths[-1]:
        raise InputError(
            "the outcome has no unexplained variation within entities; use `estimator: between`"
        )
    noise, harmonic_size = within / within_df, count / (copies @ (1 / entities.sizes))
    return max(between / (count - between_rank) - noise / harmonic_size, 0), noise


def _unexplained(columns: Array, entities: Entities) -> tuple[float, int]:
    """The residual sum of squares of the last column on the others, and their rank.

    Fixed traits drop out of the within regression, and period dummies out of the between one.
    """
    y, x = columns[:, -1], columns[:, :-1] / entities.lengths[:-1]
    coefficients, _, rank, _ = np.linalg.lstsq(x, y, rcond=NEGLIGIBLE)
    return float(np.square(y - x @ coefficients).sum()), int(rank)


def _quasi_demeaned(entities: Entities, effect: float, noise: float) -> tuple[Array, Array]:
    """The columns less a share theta of their entity's means, and each entity's theta."""
    kept = np.sqrt(noise / (entities.sizes * effect + noise))
    return entities.deviations + (kept[:, None] * entities.means)[entities.codes], 1 - kept
