"""Figures of estimates with their intervals: across fits, across quantiles, along a variable."""

import numpy as np
from matplotlib.axes import Axes

from reproof.errors import InputError, quoted
from reproof.exhibits.fits import INTERVALS, declaration, distinguishing_labels, fits_of, one_fit
from reproof.exhibits.labels import column_in_sentence, in_sentence, model_label, term_label
from reproof.expressions.values import Array
from reproof.figures.drawing import annotation, marks
from reproof.figures.fitted_curves import curve_points, stack_inferences
from reproof.figures.layout.canvas import TALLEST
from reproof.figures.layout.labels import label_rows
from reproof.keyed import canonical
from reproof.results import Results
from reproof.spec.exhibits.common import FitName
from reproof.spec.exhibits.plots import Coefficients, Effect, Quantiles

ROW_HEIGHT = 0.3


def with_intervals(results: Results, stems: list[str], interval: str = "ci") -> Array:
    """An array (3, stems): the estimates whose keys start so, and their lower and upper limits."""
    statistics = ("estimate", *INTERVALS[interval])
    return np.array([[results.numbers[f"{stem}/{name}"] for stem in stems] for name in statistics])


def coefficients(results: Results, axes: Axes, spec: Coefficients) -> None:
    """A coefficient plot, with a row for each term, or for each fit if there is only one term."""
    named = [(fit, name) for name in spec.fits for fit in fits_of(results, name)]
    fits = [fit for fit, _ in named]
    usual = distinguishing_labels(results, fits)
    labels = [name.label or label for (_, name), label in zip(named, usual, strict=True)]
    every = (term for fit in fits for term in results.estimate(*fit).terms if term != "Intercept")
    every = (term for term in every if not results.terms[canonical(term)].is_detail)
    terms = spec.terms or list(dict.fromkeys(every))
    if not terms:
        raise InputError("these models have only a constant; list what to draw under `terms`")
    if len(terms) == 1:
        values, low, high = with_intervals(results, [f.key(terms[0]) for f in fits], spec.interval)
        marks.estimates(axes, range(len(fits)), values, (low, high), horizontal=True)
        rows, quantity = labels, term_label(results, terms[0])
    else:
        for row, term in enumerate(terms):
            has = [i for i, fit in enumerate(fits) if fit.key(term, "estimate") in results.numbers]
            for order, index in enumerate(has or [0]):
                value, low, high = with_intervals(results, [fits[index].key(term)], spec.interval)
                shift = (order - (len(has) - 1) / 2) * min(0.2, 0.7 / len(fits))
                label = labels[index] if fits[1:] else None
                marks.estimates(axes, row + shift, value, (low, high), label, horizontal=True)
        rows, quantity = [term_label(results, term) for term in terms], "Estimate"
    marks.reference(axes, x=0)
    label_rows(axes, rows)
    if not spec.height and len(axes.figure.axes) == 1:
        intervals = len(rows) if len(terms) == 1 else len(rows) * (1 + 0.4 * (len(fits) - 1))
        axes.figure.set_figheight(min(0.8 + ROW_HEIGHT * intervals, TALLEST))  # type: ignore[union-attr]
    annotation.labels(axes, f"{quantity}, with 95% interval")


def quantiles(results: Results, axes: Axes, spec: Quantiles) -> None:
    """A quantile regression's coefficient against the quantile, with its confidence band."""
    taus = getattr(declaration(results, spec.model), "tau", [])
    if len(taus) < 2:
        raise InputError(f"{quoted(spec.model)} needs a list of quantiles under `tau`")
    sample = spec.sample or declaration(results, spec.model).samples[0]
    fits = fits_of(results, FitName(model=spec.model, sample=sample))
    xs, stems = np.sort(taus), [fits[index].key(spec.term) for index in np.argsort(taus)]
    values, low, high = with_intervals(results, stems, spec.interval)
    label = "Quantile regression"
    marks.band(axes, xs, low, high, label)
    marks.line(axes, xs, values, label, marked=True)
    if spec.against:
        against = one_fit(results, spec.against, sample)
        mean, low, high = with_intervals(results, [against.key(spec.term)])
        ends, label = xs[[0, -1]], model_label(results, spec.against)
        marks.band(axes, ends, low.repeat(2), high.repeat(2), label, faint=True)
        marks.line(axes, ends, mean.repeat(2), label)
    annotation.labels(axes, "Quantile", f"{term_label(results, spec.term)}, with 95% band")


def effect(results: Results, axes: Axes, spec: Effect) -> None:
    """A marginal effect along a variable, with its confidence band."""
    fit, along = results.fit(*one_fit(results, spec.model, spec.sample)), spec.along or spec.of
    points = curve_points(fit, along, spec.x_range, spec.log in ("x", "both"))
    found = stack_inferences([points.fit.effect(spec.of, at) for at in points.settings(spec.at)])
    label = "95% confidence band"
    marks.line(axes, points.positions, found.estimate)
    marks.band(axes, points.positions, found.ci_low, found.ci_high, label, colour="blue")
    marks.reference(axes, y=0)
    of = column_in_sentence(results, spec.of)
    on = in_sentence(term_label(results, fit.estimate.outcome))
    annotation.labels(axes, term_label(results, along), f"Effect of {of} on {on}")
