"""Histograms of a variable, of residuals, or of simulated or bootstrap draws."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from reproof.exhibits.fits import one_fit
from reproof.exhibits.labels import own_label, term_label
from reproof.expressions.aggregates import aggregate
from reproof.expressions.values import Array
from reproof.figures.drawing import annotation, distributions
from reproof.figures.drawing.distributions import bin_edges, finite_values
from reproof.figures.selection import Selection, selection
from reproof.results import Results
from reproof.spec.exhibits.plots import Histogram

Series = tuple[str | None, Array, Array | None]
"""A label, the values, and how many observations each stands for."""


def histogram(results: Results, axes: Axes, spec: Histogram) -> None:
    series = [(label, *finite_values(x, counts)) for label, x, counts in _series(results, spec)]
    pooled = np.concatenate([values for _, values, _ in series])
    edges = bin_edges(pooled, spec.bins, spec.width, spec.x_range)
    for label, values, counts in series:
        if spec.bars:
            distributions.histogram(axes, values, label, bins=edges, weights=counts)
        if spec.density:
            name = label or "Kernel density"
            distributions.density(axes, values, name, weights=counts, within=spec.x_range)
        if spec.normal == "fitted":
            mean, sd = (aggregate(name, counts, values)[0] for name in ("mean", "sd"))
            style = "dashed" if label and spec.density else None
            name = label or "Normal with the same mean and SD"
            distributions.normal(axes, mean, sd, name, style=style)
    if spec.normal == "standard":
        distributions.normal(axes, label="Standard normal", colour="black", style="dashed")
    annotation.labels(axes, _quantity(results, spec), "Density")


def _series(results: Results, spec: Histogram) -> Iterator[Series]:
    if spec.x:
        rows = selection(results, spec, spec.frequency).complete(spec.x, spec.by)
        for label, members in rows.groups(results, spec.by):
            yield label, rows.positions(spec.x)[members], rows.weights[members]
    if spec.residuals:
        fit = results.fit(*one_fit(results, spec.residuals.model, spec.residuals.sample))
        yield spec.residuals.label, fit.residuals, Selection.of_fit(fit).weights
    if spec.bootstrap:
        model, sample, term = spec.bootstrap.split("/", 2)
        yield None, results.draws(f"{model}/{sample}", term), None
    cells = {draws.key.split("/")[1] for draws in spec.draws}
    for draws in spec.draws:
        experiment, cell, quantity = draws.key.split("/", 2)
        parameters = dict(
            pair.split("=", 1) for pair in cell.replace(" ", "").split(",") if "=" in pair
        )
        in_cell = own_label(results, cell) or cell.replace("=", " = ").replace(",", ", ")
        name = in_cell if len(cells) > 1 else term_label(results, quantity)
        label = draws.label or (name if spec.draws[1:] else None)
        yield label, results.draws(experiment, quantity, **parameters), None


def _quantity(results: Results, spec: Histogram) -> str:
    if spec.residuals:
        return "Residual"
    if spec.bootstrap:
        return f"{term_label(results, spec.bootstrap.split('/', 2)[-1])}, bootstrap draws"
    names = {spec.x} if spec.x else {draws.key.split("/", 2)[2] for draws in spec.draws}
    return term_label(results, names.pop()) if len(names) == 1 else "Simulated value"
