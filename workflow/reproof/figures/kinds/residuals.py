"""Residual diagnostics and the added-variable plot."""

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from reproof.analyses.smoothers.kernels import regression_curve
from reproof.errors import InputError, quoted, unknown
from reproof.estimate.postestimation.fit import Fit
from reproof.estimate.solvers.least_squares import least_squares
from reproof.exhibits.fits import one_fit
from reproof.exhibits.labels import term_label
from reproof.expressions.aggregates import aggregate
from reproof.expressions.values import Array
from reproof.figures.drawing import annotation, distributions, marks
from reproof.figures.fitted_curves import evenly_spaced
from reproof.figures.kinds.scatter import bin_means, label_points
from reproof.figures.selection import Selection
from reproof.keyed import canonical
from reproof.results import Results
from reproof.spec.exhibits.figures import Diagnostics
from reproof.spec.exhibits.plots import AddedVariable

STANDARDISED = "Standardised residual"


def diagnostics(results: Results, panels: list[Axes], spec: Diagnostics) -> None:
    fit = results.fit(*one_fit(results, spec.model, spec.sample))
    if not fit.residuals.any() or fit.estimate.statistics.get("sigma") == 0:
        raise InputError(f"{quoted(spec.model)} fits exactly, so it has no residuals to draw")
    for axes, name in zip(panels, spec.show, strict=True):
        if name == "order":
            _against_order(results, axes, fit)
        else:
            PLOTS[name](axes, fit)


def _require_least_squares(fit: Fit, what: str) -> None:
    if not fit.is_ordinary_least_squares:
        raise InputError(f"{what} needs an OLS model, and {quoted(fit.estimate.model)} is not one")


def leverage(fit: Fit) -> Array:
    """The diagonal of the hat matrix, (n,). With frequency weights, that of one observation."""
    _require_least_squares(fit, "leverage")
    design = fit.design
    basis = np.linalg.qr(design.whitened.x)[0]
    total = np.vecdot(basis, basis) + design.absorbed_leverage()
    return np.asarray(total / Selection.of_fit(fit).weights)


def standardised(fit: Fit) -> Array:
    """Residuals as R's `rstandard` gives them for least squares; otherwise divided by their SD."""
    if not fit.is_ordinary_least_squares:
        return fit.residuals / aggregate("sd", Selection.of_fit(fit).weights, fit.residuals)
    root_weights = 1.0 if fit.design.weights is None else np.sqrt(fit.design.weights)
    one_minus_leverage = 1 - leverage(fit)
    sd = fit.estimate.statistics["sigma"] * np.sqrt(
        np.where(one_minus_leverage > 1e-10, one_minus_leverage, np.nan)
    )
    return np.asarray(fit.residuals * root_weights / sd)


def _scatter(axes: Axes, fit: Fit, x: Array, y: Array, smoothed: bool = False) -> None:
    counts = fit.design.frequency
    marks.points(axes, x, y, size=counts)
    kept = np.isfinite(y)
    if smoothed and len(np.unique(x[kept].round(10))) > 3:
        at = evenly_spaced(x.min(), x.max())
        heights = regression_curve(
            "lowess", x[kept], y[kept], at, None, None if counts is None else counts[kept]
        )
        marks.line(axes, at, heights, "LOWESS")


def _against_fitted(axes: Axes, fit: Fit) -> None:
    _scatter(axes, fit, fit.fitted, fit.residuals, smoothed=True)
    marks.reference(axes, y=0)
    annotation.labels(axes, "Fitted value", "Residual")


def _scale_location(axes: Axes, fit: Fit) -> None:
    _scatter(axes, fit, fit.fitted, np.sqrt(np.abs(standardised(fit))), smoothed=True)
    annotation.labels(axes, "Fitted value", "Root of absolute standardised residual")


def _against_leverage(axes: Axes, fit: Fit) -> None:
    _scatter(axes, fit, leverage(fit), standardised(fit))
    marks.reference(axes, y=0)
    annotation.labels(axes, "Leverage", STANDARDISED)


def _normal_quantiles(axes: Axes, fit: Fit) -> None:
    values = standardised(fit)
    order = np.argsort(values)[: np.isfinite(values).sum()]
    counts = Selection.of_fit(fit).weights[order]
    marks.points(axes, special.ndtri((counts.cumsum() - counts / 2) / counts.sum()), values[order])
    marks.reference(axes, slope=1, label="Normal errors")
    annotation.labels(axes, "Quantile of the standard normal", STANDARDISED)


def _histogram(axes: Axes, fit: Fit) -> None:
    counts = Selection.of_fit(fit).weights
    distributions.histogram(axes, fit.residuals, weights=counts)
    mean, sd = (aggregate(name, counts, fit.residuals)[0] for name in ("mean", "sd"))
    distributions.normal(axes, mean, sd, "Normal errors", colour="black", style="dashed")
    annotation.labels(axes, "Residual", "Density")


def _against_order(results: Results, axes: Axes, fit: Fit) -> None:
    time = fit.frame.time
    _scatter(axes, fit, Selection.of_fit(fit).positions(time or "row()"), fit.residuals)
    marks.reference(axes, y=0)
    annotation.labels(axes, term_label(results, time) if time else "Row of the data", "Residual")


PLOTS = {
    "fitted": _against_fitted,
    "normal": _normal_quantiles,
    "scale": _scale_location,
    "leverage": _against_leverage,
    "histogram": _histogram,
}


def added_variable(results: Results, axes: Axes, spec: AddedVariable) -> None:
    """The outcome against a regressor, both net of the other regressors.

    By the Frisch-Waugh-Lovell theorem, the slope through these points is the coefficient.
    """
    fit = results.fit(*one_fit(results, spec.model, spec.sample))
    _require_least_squares(fit, "an added-variable plot")
    design, terms = fit.design, [canonical(term) for term in fit.design.terms]
    if canonical(spec.term) not in terms:
        raise unknown("term", spec.term, design.terms)
    index, whitened = terms.index(canonical(spec.term)), design.whitened.x
    others, x = np.delete(whitened, index, axis=1), whitened[:, index]
    if others.size:
        x = least_squares(x, others).residuals
    x = x if design.row_weights is None else x / np.sqrt(design.row_weights)
    slope = fit.estimate.coefficients[index]
    y = slope * x + fit.residuals
    if spec.bins:
        weights = np.ones(len(x)) if design.row_weights is None else design.row_weights
        # Values that differ only by rounding error belong in the same bin.
        unit = np.abs(x).max()
        x, y, _ = bin_means((x / unit).round(10) * unit, y, weights, spec.bins)
        marks.estimates(axes, x, y, None, colour="black")
    else:
        marks.points(axes, x, y, size=design.row_weights)
    ends = np.array([x.min(), x.max()])
    marks.line(axes, ends, slope * ends)
    label_points(axes, Selection.of_fit(fit), x, y, spec.names, spec.named)
    names = (term_label(results, name) for name in (spec.term, fit.estimate.outcome))
    removed = "the other regressors"
    if design.absorbed:
        has_controls = len(terms) > 1 + design.has_intercept
        removed = "controls and fixed effects" if has_controls else "fixed effects"
    annotation.labels(axes, *(f"{name}, net of {removed}" for name in names))
