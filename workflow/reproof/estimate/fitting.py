"""Fitting models on their samples, whatever their estimators, and keying the numbers."""

import logging
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from reproof.data.frame import Frame
from reproof.errors import InputError, Place, listed, nowhere
from reproof.estimate.covariance import cluster_count, is_robust
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.base import Estimator
from reproof.estimate.estimators.toolkit import with_common_statistics
from reproof.estimate.postestimation.fit import Fit
from reproof.estimate.postestimation.numbers import estimate_numbers, fit_numbers, residual_numbers
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.reuse import Reuse
from reproof.estimate.terms import INTERCEPT
from reproof.expressions.values import Array, encode, take
from reproof.keyed import under
from reproof.spec.names import naming_sample

log = logging.getLogger("reproof")


class ModelOutput(NamedTuple):
    """All that is saved of one model on one sample."""

    estimates: list[Estimate]
    """The model's, then those of its further stages."""
    numbers: dict[str, Any]
    """By their whole keys."""
    details: dict[str, dict[str, Array]]
    """The estimator's own tables, as columns, by `<model>/<sample>/<name>`."""


def fit_sample(model: Estimator, sample: Sample, *, quickly: bool = False) -> Fit:
    """Fit the sample that `model.select` gave. `quickly` is for work that fits many times."""
    found = model.fit_quickly(sample) if quickly else model.fit(sample)
    if is_robust(model):
        _require_errors(found, sample)
    return Fit(with_common_statistics(model, sample, found), sample, model)


def fit_model(
    name: str, model: Estimator, sample: Sample, at: Place = nowhere, *, quickly: bool = False
) -> ModelOutput:
    """As `fit_sample`, with the model's tests, derived values, effects and predictions."""
    fit = fit_sample(model, sample, quickly=quickly)
    found = replace(fit.estimate, model=name, sample=sample.name)
    fit, prefix = replace(fit, estimate=found), f"{name}/{sample.name}"
    numbers = under(prefix, fit_numbers(fit, at) | residual_numbers(fit))
    effects = {
        term.name: term
        for one in fit.by_level()
        for variable in model.effects
        for term in one.effect_terms(variable)
    }
    formula = sample.formula.to_json() if sample.formula else {}
    lost = {} if quickly else _lost_groups(model, sample)
    structure = found.structure | effects
    estimates = [replace(found, structure=structure, formula=formula, lost_groups=lost)]
    for suffix, stage in found.stages.items():
        estimates.append(replace(stage, model=f"{name}:{suffix}", sample=sample.name))
        numbers |= under(f"{name}:{suffix}/{sample.name}", estimate_numbers(stage))
    return ModelOutput(estimates, numbers, under(prefix, model.details(sample, found)))


def fit_models(
    models: Mapping[str, Estimator],
    frame_of: Callable[[Estimator], Frame],
    at_model: Callable[..., AbstractContextManager[None]],
) -> list[ModelOutput]:
    """Every model on each of its samples, in the order given.

    Fits that have the same data, sample, weights and absorbed effects are computed one after
    another, so that each can reuse the work of those before it.
    """
    fits = [(name, sample) for name, model in models.items() for sample in model.samples]
    alike: dict[object, list[tuple[str, str]]] = {}
    for name, sample in fits:
        model = models[name]
        shared = (model.data, sample, model.weights, model.frequency, *model.absorb)
        alike.setdefault(shared, []).append((name, sample))
    reuse, outputs = Reuse(), {}
    for name, sample in (fit for group in alike.values() for fit in group):
        model, at = models[name], partial(at_model, name)
        frame = frame_of(model)
        with at(), naming_sample(sample), reuse.next_fit():
            selected = model.select(frame, sample, at)
            outputs[name, sample] = fit_model(name, model, selected, at)
        causes = "".join(f"; {n:,} dropped for {why}" for why, n in selected.dropped.items())
        log.info("%s/%s: %s rows fitted%s", name, sample, f"{len(selected.rows):,}", causes)
        del selected  # Its matrices would otherwise stay in memory throughout the next fit.
    return [outputs[fit] for fit in fits]


def _require_errors(found: Estimate, sample: Sample) -> None:
    """Refuse a robust covariance that is zero for every regressor, dummies for levels aside.

    Otherwise a term whose variance is zero, such as a cluster's own dummy, just has no error.
    """
    has_effects = sample.absorbed or any(term.category for term in found.structure.values())
    if has_effects and len(sample.clusters) == 1 and cluster_count(sample) == 2:
        # With weights or a nonlinear model the scores nearly cancel, which is harder to notice.
        raise InputError(
            "2 clusters are too few for a model with fixed effects or dummies: its clustered "
            "errors would be zero, or meaningless; cluster by a finer column"
        )
    slopes = [term for term in found.terms if term != INTERCEPT] or found.terms
    parts = {term: found.structure[term].components for term in slopes if term in found.structure}
    numeric = [term for term in parts if parts[term] and not any(p.level for p in parts[term])]
    if not set(main := numeric or slopes) <= set(found.degenerate):
        return
    if not sample.clusters:
        cause = "the rows that determine it are fitted exactly"
    elif len(sample.clusters) > 1:
        cause = "the two-way variance is not positive; cluster by one column"
    else:
        cause = (
            f"the scores cancel within each of the {cluster_count(sample)} clusters; "
            "there are too few clusters for this model"
        )
    raise InputError(f"the standard error of {listed(main)} would be zero: {cause}")


def _lost_groups(model: Estimator, sample: Sample) -> dict[str, list[int]]:
    """For each column that groups the rows, how many groups lost all of theirs, and of how many."""
    frame, lost = sample.frame, {}
    names = dict.fromkeys(filter(None, (frame.entity, *model.cluster, *model.absorb)))
    for name in names if sample.dropped else ():
        codes, levels = encode(take(frame.named(name), slice(None), frame.size))
        offered, fitted = (
            np.count_nonzero(np.bincount(codes[rows] + 1, minlength=len(levels) + 1)[1:])
            for rows in (frame.sample(sample.name), sample.rows)
        )
        if fitted < offered:
            lost[name] = [int(offered - fitted), int(offered)]
    return lost
