"""Discontinuity plots and event studies."""

import re

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from reproof.errors import InputError, listed, quoted, require
from reproof.estimate.estimators.causal.discontinuity import SIDES, Discontinuity
from reproof.estimate.postestimation.inference import critical_value
from reproof.estimate.record import Estimate
from reproof.exhibits.fits import FitKey, distinguishing_labels, fits_of, one_fit
from reproof.exhibits.labels import column_in_sentence, term_label
from reproof.expressions.values import Array
from reproof.figures.drawing import annotation, marks
from reproof.figures.kinds.estimates import with_intervals
from reproof.results import Results
from reproof.spec.exhibits.designs import DiscontinuityPlot, EventStudy

CURVE_POINTS = 100
WHOLE_NUMBER = r"(-?\d+)(?:\.0)?"


def discontinuity(results: Results, axes: Axes, spec: DiscontinuityPlot) -> None:
    """Binned means, and the fitted local polynomials, whose gap at the cutoff is the estimate."""
    fit = results.fit(*one_fit(results, spec.model, spec.sample))
    if not isinstance(model := fit.model, Discontinuity):
        raise InputError(f"{quoted(spec.model)} needs `estimator: rd`")
    design, distance = fit.design, model.distances(fit.design)
    low, high = np.sort(spec.x_range or (-np.inf, np.inf)) - model.cutoff
    is_shown = (distance >= low) & (distance <= high)
    weights = np.broadcast_to(design.weighted(np.ones(1)), distance.shape)
    curves = model.polynomials(design, fit.estimate)
    for side, sign, curve in zip(SIDES, (-1, 1), curves, strict=True):
        rows = is_shown & (distance < 0 if sign < 0 else distance >= 0)
        if not rows.any():
            raise InputError(f"`x_range` leaves no observations to the {side} of the cutoff")
        x, means, margin = _bin_means(distance[rows], design.y[rows], weights[rows], spec.bins)
        x = x + model.cutoff
        marks.points(axes, x, means, "Mean in each bin", colour="grey")
        if spec.intervals:
            marks.segments(axes, (x, means - margin), (x, means + margin), colour="grey")
        width = min(fit.estimate.statistics[f"bandwidth_{side}"], np.abs(distance[rows]).max())
        along = np.linspace(0, sign * width, CURVE_POINTS)
        label = "Local fit, within the bandwidth"
        marks.line(axes, along + model.cutoff, curve(along), label, colour="blue")
    marks.reference(axes, x=model.cutoff)
    running, outcome = (term_label(results, name) for name in (model.running, fit.estimate.outcome))
    annotation.labels(axes, running, outcome)


def _bin_means(distance: Array, y: Array, weights: Array, bins: int) -> tuple[Array, Array, Array]:
    """On one side: each bin's mean distance, its mean outcome, and its interval's half-width."""
    values, bin_of = np.unique(distance, return_inverse=True)
    if len(values) > 2.5 * bins:
        scaled = np.abs(distance) / np.abs(distance).max() * bins
        bin_of = np.unique(np.minimum(scaled.astype(int), bins - 1), return_inverse=True)[1]
    n, total = np.bincount(bin_of), np.bincount(bin_of, weights)
    x, means = (np.bincount(bin_of, weights * each) / total for each in (distance, y))
    df = np.where(n > 1, n - 1, np.nan)
    variance = np.bincount(bin_of, (weights * (y - means[bin_of])) ** 2) / total**2 * n / df
    return x, means, np.vectorize(critical_value)(df) * np.sqrt(variance)


def event_study(results: Results, axes: Axes, spec: EventStudy) -> None:
    """Each fit's effects by event time. Several fits stand side by side at each time."""
    named = [(fit, name) for name in spec.fits for fit in fits_of(results, name)]
    usual = distinguishing_labels(results, [fit for fit, _ in named])
    by_fit = [_event_terms(results.estimate(*fit), spec) for fit, _ in named]
    every = np.unique([time for terms in by_fit for time in terms])
    step = np.diff(every).min() if len(every) > 1 else 1
    for index, ((fit, name), terms) in enumerate(zip(named, by_fit, strict=True)):
        shift = step * (index - (len(named) - 1) / 2) * min(0.18, 0.6 / len(named))
        values, low, high = with_intervals(results, [*map(fit.key, terms.values())], spec.interval)
        label = name.label or (usual[index] if named[1:] else None)
        marks.estimates(axes, np.array([*terms]) + shift, values, (low, high), label)
        base = _base_periods(results, fit, terms, spec)
        marks.estimates(axes, np.array(base) + shift, np.zeros(len(base)), None, label)
    marks.reference(axes, y=0)
    marks.reference(axes, x=-step / 2)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], nbins=14))
    outcomes = {results.estimate(*fit).outcome for fit, _ in named}
    outcome = outcomes.pop() if len(outcomes) == 1 else ""
    on = f" on {column_in_sentence(results, outcome)}" if outcome else ""
    annotation.labels(axes, "Time since treatment", f"Effect{on}, with 95% interval")


def _event_terms(estimate: Estimate, spec: EventStudy) -> dict[int, str]:
    """The fit's coefficients by their event time, in order."""
    times: list[tuple[int, str]] = [(time, term) for term, time in spec.terms.items()]
    for term in spec.terms:
        require("term", term, estimate.terms)
    template = spec.term or "event:{k}"
    pattern = re.compile(re.escape(template).replace(re.escape("{k}"), WHOLE_NUMBER))
    for term in () if spec.terms else estimate.terms:
        if "{k}" in template:
            found = pattern.fullmatch(term)
        else:
            parts = estimate.structure[term].components
            level = next((part.level for part in parts if part.variable == template), None)
            found = re.fullmatch(WHOLE_NUMBER, level or "")
        times += [(int(found[1]), term)] if found else []
    if not times:
        raise InputError(
            f"{quoted(estimate.model)} has no coefficients for {quoted(template)}; under `term`, "
            "name the event-time column, or give a pattern for its dummies, such as `event_{k}`. "
            f"The model's terms are {listed(estimate.terms)}"
        )
    if len(dict(times)) < len(times):
        raise InputError("two coefficients have the same event time; choose them with `terms`")
    return dict(sorted(times))


def _base_periods(
    results: Results, fit: FitKey, terms: dict[int, str], spec: EventStudy
) -> list[int]:
    """The periods whose effect is zero by construction."""
    if spec.base is not None:
        if estimated := terms.keys() & set(spec.base):
            cause = f"{quoted(fit.model)} has a coefficient for period {min(estimated)}"
            raise InputError(f"{cause}, so that cannot be the `base` period")
        return spec.base
    estimate, study = results.estimate(*fit), results.study
    model = study.fitted_models[study.model_of(fit.model)]
    if not spec.term and not spec.terms and model.reports_base_event:
        return [int(base)] if (base := estimate.statistics.get("base_event")) else []
    step = int(np.diff([*terms]).min()) if len(terms) > 1 else 1
    gaps = sorted(set(range(min(*terms, -step), max(terms), step)) - terms.keys())
    if len(gaps) > 1:
        cause = f"the periods {listed(gaps)} have no coefficient"
        raise InputError(f"{cause}; give the omitted reference period under `base`")
    return gaps or [min(terms) - step]
