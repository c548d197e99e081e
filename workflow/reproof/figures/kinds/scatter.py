"""Scatter plots and binned scatter plots, with fitted curves and smoothers."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from reproof.analyses.smoothers.kernels import regression_curve
from reproof.errors import InputError, quoted
from reproof.estimate.postestimation.fit import Fit
from reproof.estimate.postestimation.inference import critical_value
from reproof.exhibits.fits import declaration, distinguishing_labels, fits_of, one_fit
from reproof.exhibits.labels import term_label
from reproof.expressions.values import Array
from reproof.figures.drawing import annotation, marks
from reproof.figures.drawing.distributions import centred_edges
from reproof.figures.drawing.state import colour_name
from reproof.figures.fitted_curves import curve_points, evenly_spaced, stack_inferences
from reproof.figures.selection import Selection, number_or_key, require_positive, selection
from reproof.results import Results
from reproof.spec.exhibits.marks import Curve
from reproof.spec.exhibits.plots import Binned, Scatter, XYPlot

SMOOTHERS = {"lowess": "LOWESS", "kernel": "Kernel regression", "local_linear": "Local linear"}
SMOOTH_POINTS = 300


def scatter(results: Results, axes: Axes, spec: Scatter) -> None:
    rows = selection(results, spec, spec.frequency).complete(spec.x, spec.y, spec.by)
    x, y = rows.positions(spec.x), rows.numbers(spec.y)
    require_positive(spec, x, y)
    for label, members in rows.groups(results, spec.by) if spec.points else ():
        sizes = rows.weights[members] if spec.frequency else None
        marks.points(axes, x[members], y[members], label, size=sizes, largest=rows.weights.max())
    _draw_curves(results, axes, spec, rows)
    if spec.residuals:
        _draw_residuals(results, axes, spec)
    label_points(axes, rows, x, y, spec.names, spec.named)


def label_points(
    axes: Axes, rows: Selection, x: Array, y: Array, names: str | None, named: str | None
) -> None:
    """Label points by the column `names`; only those that meet the condition `named`, if given."""
    if named and not names:
        raise InputError("`named` needs `names`, the column with which to label the points")
    if names:
        texts = np.array(rows.texts(names))
        chosen = (texts != "") & (rows.numbers(named) == 1 if named else True)
        annotation.names(axes, x[chosen], y[chosen], texts[chosen], all=bool(named))


def binned(results: Results, axes: Axes, spec: Binned) -> None:
    rows = selection(results, spec, spec.frequency).complete(spec.x, spec.y, spec.by)
    x, y, counts = rows.positions(spec.x), rows.numbers(spec.y), rows.weights
    if spec.points:
        marks.points(axes, x, y, size=counts if spec.frequency else None, faint=True)
    for label, members in rows.groups(results, spec.by):
        xs, means, half_width = bin_means(
            x[members], y[members], counts[members], spec.bins, spec.width
        )
        require_positive(spec, xs, means)
        has_other_layers = spec.fits or spec.smooth or spec.points
        colour = "black" if has_other_layers and not label else None
        label = label or spec.label or ("Mean in each bin" if has_other_layers else None)
        ends = (means - half_width, means + half_width) if spec.intervals else None
        marks.estimates(axes, xs, means, ends, label, colour=colour)
    _draw_curves(results, axes, spec, rows)


def bin_means(
    x: Array, y: Array, counts: Array, bins: int, width: float | None = None
) -> tuple[Array, Array, Array]:
    """Each bin's mean x, its mean y, and the half-width of the 95% t interval for that mean."""
    values, bin_of = np.unique(x, return_inverse=True)
    if width:
        bin_of = np.digitize(x, centred_edges(values[0], values[-1], width))
    elif len(values) > bins:
        # Tied values stay together, in the bin where the middle of their run falls.
        tied = np.bincount(bin_of, counts)
        bin_of = ((np.cumsum(tied) - tied / 2) / tied.sum() * bins).astype(int)[bin_of]
    bin_of = np.unique(bin_of, return_inverse=True)[1]
    n = np.bincount(bin_of, counts)
    xs, means = (np.bincount(bin_of, counts * each) / n for each in (x, y))
    squares = np.bincount(bin_of, counts * (y - means[bin_of]) ** 2)
    df = np.where(n >= 2, n - 1, np.nan)
    return xs, means, np.vectorize(critical_value)(df) * np.sqrt(squares / df / n)


def _draw_curves(results: Results, axes: Axes, spec: XYPlot, rows: Selection) -> None:
    """Label the axes, and draw the fits and the smoothers."""
    annotation.labels(axes, term_label(results, spec.x), term_label(results, spec.y))
    curves = [
        (key, curve)
        for curve in spec.fits
        for key in fits_of(results, curve, _default_samples(results, spec, curve))
    ]
    is_alone = len(curves) + len(spec.smooth) == 1
    colour = "black" if spec.by and is_alone else None
    labels = distinguishing_labels(results, [key for key, _ in curves])
    by = spec.by if len({key.model for key, _ in curves}) == 1 else None
    needs_label = not is_alone or any(line.label for line in spec.lines)
    for (key, curve), label in zip(curves, labels, strict=True):
        fit = results.fit(*key)
        group = _group_of(results, fit, by, rows)
        shown = curve.label or group or (label if needs_label else None)
        _draw_fit(axes, spec, fit, curve, shown, None if group else colour, len(curves) == 1)
    x, y = rows.positions(spec.x), rows.numbers(spec.y)
    at = evenly_spaced(x.min(), x.max(), spec.log in ("x", "both"), SMOOTH_POINTS)
    counts = rows.weights if spec.frequency else None
    for smoother in spec.smooth:
        bandwidth: Any = smoother.bandwidth
        if bandwidth and bandwidth not in ("silverman", "cv"):
            bandwidth = number_or_key(results, bandwidth)
        heights = regression_curve(smoother.method, x, y, at, bandwidth, counts)
        label = SMOOTHERS[smoother.method]
        if bandwidth and sum(other.method == smoother.method for other in spec.smooth) > 1:
            label += f", bandwidth {smoother.bandwidth}"
        marks.line(axes, at, heights, smoother.label or label, colour=colour)


def _group_of(results: Results, fit: Fit, by: str | None, rows: Selection) -> str | None:
    """The label of the group of `by` that holds all of the fit's rows, if one does."""
    if not by or fit.frame is not rows.frame:
        return None
    is_fitted = Selection.of_fit(fit).counts[rows.counts > 0] > 0
    groups = [label for label, members in rows.groups(results, by) if (members & is_fitted).any()]
    return groups[0] if len(groups) == 1 else None


def _default_samples(results: Results, spec: XYPlot, curve: Curve) -> list[str]:
    """The figure's sample if the model is fitted on it; otherwise none, which means all."""
    return [spec.sample] * (spec.sample in declaration(results, curve.model).samples)


def _draw_fit(
    axes: Axes,
    spec: XYPlot,
    fit: Fit,
    curve: Curve,
    label: str | None,
    colour: str | None,
    is_only_fit: bool,
) -> None:
    """Draw a fit's prediction and bands. A regression of x on y is drawn with the axes swapped."""
    if fit.design.absorbed:
        advice = "write them with C() in place of `absorb`"
        if fit.is_ordinary_least_squares:
            advice = (
                f"use `kind: added_variable`, which nets them out and takes `bins`, or {advice}"
            )
        raise InputError(
            f"{quoted(curve.model)} absorbs its fixed effects, so it has no curve to draw; {advice}"
        )
    is_reversed = not _is_outcome(fit, spec.y)
    if is_reversed and not (_is_outcome(fit, spec.x) and not curve.band):
        outcome = f"the outcome of {quoted(curve.model)} is {quoted(fit.estimate.outcome)}"
        raise InputError(f"{outcome}, so its fit cannot be drawn with `y` set to {quoted(spec.y)}")
    if is_reversed:
        points = curve_points(fit, spec.y, spec.y_range)
    else:
        points = curve_points(fit, spec.x, spec.x_range, spec.log in ("x", "both"))
    settings, along = points.settings(curve.at), points.positions
    mean = stack_inferences([points.fit.predict(at) for at in settings])
    xs, ys = (mean.estimate, along) if is_reversed else (along, mean.estimate)
    marks.line(axes, xs, ys, label, colour=colour)
    shade = colour_name(axes, label, colour)
    for kind in curve.band:
        is_new = kind == "prediction"
        ends = stack_inferences([*map(points.fit.predict_new, settings)]) if is_new else mean
        name = f"95% {kind} band" if is_only_fit else label
        marks.band(axes, along, ends.ci_low, ends.ci_high, name, colour=shade, faint=is_new)


def _is_outcome(fit: Fit, expression: str) -> bool:
    values = Selection.of_fit(fit).positions(expression)
    return np.allclose(values, fit.design.y, rtol=1e-9, atol=1e-12 * np.abs(fit.design.y).max())


def _draw_residuals(results: Results, axes: Axes, spec: Scatter) -> None:
    if not spec.fits:
        raise InputError("`residuals` needs a model under `fits`")
    curve = spec.fits[0]
    sample = curve.sample or next(iter(_default_samples(results, spec, curve)), None)
    fit = results.fit(*one_fit(results, curve.model, sample))
    x = Selection.of_fit(fit).positions(spec.x)
    marks.segments(axes, (x, fit.fitted), (x, fit.design.y), "Residual", colour="red")
