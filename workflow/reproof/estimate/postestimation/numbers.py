"""A fit's keyed numbers: its terms, derived values, tests, effects and predictions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from reproof.errors import InputError, Place, nowhere, quoted
from reproof.estimate.postestimation.fit import Fit
from reproof.estimate.postestimation.inference import (
    Coefficients,
    Inference,
    coefficient,
    delta_method,
    wald_by_root,
)
from reproof.estimate.record import Estimate
from reproof.estimate.terms import Term
from reproof.expressions.aggregates import FIVE_NUMBERS, aggregate, quantile
from reproof.expressions.restrictions import joint_restrictions
from reproof.expressions.tree import column
from reproof.keyed import under

Keyed = dict[str, Any]
"""Numbers, or arrays of them in a batch, by the part of the key after `<model>/<sample>/`."""


def estimate_numbers(estimate: Estimate) -> Keyed:
    """Each term's estimate, error, t, p and interval, and the fit's statistics."""
    numbers: Keyed = {}
    for index, term in enumerate(estimate.terms):
        numbers |= coefficient(estimate, index).keyed(term)
    for term in estimate.degenerate:
        numbers |= under(term, dict.fromkeys(("se", "ci_low", "ci_high"), np.nan))
    return numbers | estimate.statistics


def fit_numbers(fit: Fit, at: Place = nowhere) -> Keyed:
    """`estimate_numbers`, with the model's derived values, tests, effects and predictions."""
    numbers = estimate_numbers(fit.estimate)
    sections = {
        "derived": _derived,
        "tests": _test,
        "effects": _average_effect,
        "effects_at": _effect_at,
        "predictions": _prediction,
    }
    for key, compute in sections.items():
        for name in getattr(fit.model, key):
            with at(key, name):
                found = compute(fit, name)
                if found.keys() & numbers.keys():
                    raise InputError(
                        f"the name {quoted(name)} is already in use in this model; choose another"
                    )
                numbers |= found
    return numbers


def residual_numbers(fit: Fit) -> Keyed:
    """The residuals' quartiles, weighted as R prints them, and their skewness."""
    if "" not in fit.responses:
        return {}
    design = fit.design
    residuals = fit.residuals if design.weights is None else fit.residuals * np.sqrt(design.weights)
    counts = design.counts
    if design.frequency is None:
        quartiles = list(np.quantile(residuals, list(FIVE_NUMBERS.values()), axis=-1))
    else:
        quartiles = [quantile(counts, residuals, share)[..., 0] for share in FIVE_NUMBERS.values()]
    named = zip(FIVE_NUMBERS, quartiles, strict=True)
    numbers = {f"residual_{name}": value for name, value in named}
    return numbers | {"residual_skewness": aggregate("skewness", counts, residuals)[..., 0]}


def coefficients_of(fit: Fit) -> Coefficients:
    """The scope in which the model's `derived` values and `tests` are evaluated."""
    estimate = fit.estimate
    data = fit.sample.scope(fit.frame)
    return Coefficients(estimate.terms, estimate.coefficients, fit.model.derived, data)


def _defined(fit: Fit, found: Inference) -> Inference:
    if np.ndim(found.estimate) == 0 and np.isnan(found.estimate):
        raise InputError(f"this is undefined in the sample {quoted(fit.estimate.sample)}")
    return found


def _derived(fit: Fit, name: str) -> Keyed:
    scope, node = coefficients_of(fit), column(name)
    found = delta_method(fit.estimate, scope.value(node), scope.gradient(node))
    return _defined(fit, found).keyed(name)


def _test(fit: Fit, name: str) -> Keyed:
    scope = coefficients_of(fit)
    nodes = joint_restrictions(fit.model.tests[name], fit.estimate.terms)
    values = np.stack(np.broadcast_arrays(*map(scope.value, nodes)), axis=-1)
    jacobian = np.stack([scope.gradient(node) for node in nodes], axis=-2)
    statistic, p = wald_by_root(values, fit.estimate.root_of(jacobian), fit.estimate.df)
    if np.ndim(statistic) == 0 and np.isnan(statistic):
        if not np.nan_to_num(fit.estimate.covariance).any():
            raise InputError("this fit has no standard errors, so nothing can be tested")
        raise InputError(
            "these restrictions cannot be tested, because their covariance is singular: one "
            "follows from the others or involves no coefficient, or there are too few clusters"
        )
    return {f"{name}/statistic": statistic, f"{name}/p": p}


def _average_effect(fit: Fit, variable: str) -> Keyed:
    numbers: Keyed = {}
    for one in fit.by_level():
        for name, effect in one.effects(variable, {}).items():
            numbers |= _defined(fit, effect).keyed(name)
    return numbers


def _effect_at(fit: Fit, name: str) -> Keyed:
    wanted = fit.model.effects_at[name]
    return _for_each_level(fit, name, lambda one: one.effect(wanted.of, wanted.at))


def _prediction(fit: Fit, name: str) -> Keyed:
    setting = fit.model.predictions[name]
    numbers = _for_each_level(fit, name, lambda one: one.predict(setting))
    if not fit.model.is_least_squares:
        return numbers
    new = fit.predict_new(setting)
    return numbers | under(name, {"se_new": new.se, "new_low": new.ci_low, "new_high": new.ci_high})


def _for_each_level(fit: Fit, name: str, compute: Callable[[Fit], Inference]) -> Keyed:
    """Keyed by `name`, or by `<level>:<name>` where each outcome level has a probability."""
    numbers: Keyed = {}
    for one in fit.by_level():
        numbers |= _defined(fit, compute(one)).keyed(Term(name).in_equation(one.level).name)
    return numbers
