"""Robustness figures: the specification curve, and leave-one-out estimates."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproof.analyses.specifications.curve import CONTROL, VARIABLE, choices_of
from reproof.errors import require
from reproof.exhibits.labels import (
    capitalised,
    column_in_sentence,
    formula_label,
    in_sentence,
    model_label,
    own_label,
    sample_label,
    term_label,
)
from reproof.figures.drawing import annotation, marks
from reproof.figures.drawing.state import COLOURS
from reproof.figures.layout.canvas import TALLEST, new_figure
from reproof.figures.layout.labels import label_rows
from reproof.figures.selection import number_or_key
from reproof.spec.exhibits.figures import InfluencePlot, SpecificationCurve

if TYPE_CHECKING:
    import pandas as pd

    from reproof.results import Results

CURVE_HEIGHT, CHOICE_HEIGHT = 2.2, 0.17
MOST_DRAWN = 2_000


def specification_curve(
    results: Results, name: str, spec: SpecificationCurve
) -> tuple[Figure, list[Axes]]:
    """The sorted estimates in the upper panel, and the choices behind each in the lower one."""
    name, declared = spec.of or name, results.study.specifications
    require("entry under specifications", name, declared)
    curve = results.detail(f"specifications/{name}").dropna(subset="estimate")
    rank = np.unique(np.linspace(1, len(curve), MOST_DRAWN).round().astype(int))
    curve = curve.iloc[rank - 1]
    options = _options(results, curve)
    rows_height = CHOICE_HEIGHT * (len(options) + 1)
    height = spec.height or min(CURVE_HEIGHT + rows_height + 0.8, TALLEST)
    figure, (above, below) = new_figure(2, 1, "x", height, spec.figure_width)
    above.get_gridspec().set_height_ratios([CURVE_HEIGHT, rows_height])  # type: ignore[union-attr]
    marks.band(above, rank, curve.ci_low, curve.ci_high, "95% interval", colour="blue")
    marks.line(above, rank, curve.estimate, "Estimate", colour="blue")
    for line in spec.lines:
        marks.reference(above, y=number_or_key(results, line.y or "0"), label=line.label)
    quantity = _result_label(results, declared[name].models[0], declared[name].term)
    annotation.labels(above, y=quantity)
    for row, (_, is_chosen, group) in enumerate(options):
        code = COLOURS["blue" if group % 2 else "black"]
        at = rank[is_chosen]
        below.plot(at, np.full(len(at), row), "|", color=code, markersize=6, markeredgewidth=0.7)
    label_rows(below, [label for label, _, _ in options])
    annotation.labels(below, "Specifications, in order of the estimate")
    return figure, [above, below]


def _options(results: Results, curve: pd.DataFrame) -> list[tuple[str, np.ndarray, int]]:
    """For each option: its label, a mask of the specifications with it, and its choice's index."""
    options, controls = [], []
    for choice in choices_of(curve):
        taken = curve[choice].astype(str).to_numpy()
        if choice.startswith(CONTROL):
            label = f"With {in_sentence(formula_label(results, choice.removeprefix(CONTROL)))}"
            controls.append((label, taken == "in"))
            continue
        for option in sorted(set(taken)):
            options.append((_option_label(results, choice, option), taken == option, choice))
    groups = list(dict.fromkeys(choice for _, _, choice in options))
    numbered = [(label, taken, groups.index(choice)) for label, taken, choice in options]
    return numbered + [(label, taken, len(groups)) for label, taken in controls]


def _option_label(results: Results, choice: str, option: str) -> str:
    if choice.startswith(VARIABLE):
        return f"{results.label(choice.removeprefix(VARIABLE))} = {results.label(option)}"
    if choice != "errors":
        return (sample_label if choice == "sample" else model_label)(results, option)
    kind, by, columns = option.partition(" by ")
    named = (column_in_sentence(results, name) for name in columns.split(" and ") if name)
    return capitalised(kind) + by + " and ".join(named)


def _result_label(results: Results, model: str, term: str) -> str:
    """The axis label of the estimate: "Coefficient on x" for a slope, or else its own label."""
    label, sample = term_label(results, term), results.study.fitted_models[model].samples[0]
    is_slope = term != "Intercept" and term in results.estimate(model, sample).terms
    return f"Coefficient on {in_sentence(label)}" if is_slope else label


def influence(results: Results, name: str, spec: InfluencePlot) -> tuple[Figure, list[Axes]]:
    """The estimate with each of the most influential units left out in turn."""
    name, declared = spec.of or name, results.study.influence
    require("entry under influence", name, declared)
    wanted = declared[name]
    units = results.detail(f"influence/{name}").head(wanted.top).dropna(subset="estimate")
    height = spec.height or min(1 + 0.2 * len(units), TALLEST)
    figure, (axes,) = new_figure(height=height, width=spec.figure_width)
    interval = units.ci_low, units.ci_high
    marks.estimates(axes, range(len(units)), units.estimate, interval, horizontal=True)
    marks.reference(axes, x=(units.estimate - units.change).iloc[0], label="With none left out")
    names = (own_label(results, f"{wanted.by}={unit}") or unit for unit in units.unit)
    label_rows(axes, [f"Without {name}" for name in names])
    quantity = _result_label(results, wanted.model, wanted.term)
    annotation.labels(axes, f"{quantity}, with 95% interval")
    return figure, [axes]
