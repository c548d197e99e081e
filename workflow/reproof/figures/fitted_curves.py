"""Choose the points at which a fit's prediction or marginal effect is drawn along an axis."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from reproof.errors import InputError, quoted
from reproof.estimate.postestimation.fit import Fit
from reproof.estimate.postestimation.inference import Inference
from reproof.expressions.tree import Node, column
from reproof.expressions.values import Array
from reproof.figures.selection import Selection

CURVE_POINTS = 81


@dataclass(frozen=True)
class CurvePoints:
    """The `positions` along an axis, and the `values` of the regressor `variable` at each."""

    fit: Fit
    variable: str
    values: Array
    positions: Array

    def settings(self, others: Mapping[str, float | str]) -> list[dict[str, float | str]]:
        """For each point, the regressor's value there, with the values given for `others`."""
        return [{**others, self.variable: float(value)} for value in self.values]


def evenly_spaced(
    low: float, high: float, logarithmic: bool = False, count: int = CURVE_POINTS
) -> Array:
    return (np.geomspace if logarithmic and low > 0 else np.linspace)(low, high, count)


def curve_points(
    fit: Fit, axis: str, ends: tuple[float, float] | None, logarithmic: bool = False
) -> CurvePoints:
    """Points along `axis`, which is a regressor, a function of one, or a term of the formula."""
    rows = Selection.of_fit(fit).complete(axis)
    positions = rows.numbers(axis)
    if axis not in _regressors(fit):
        if path := _through_regressor(fit, axis, rows):
            return path
        fit = _with_column(fit, axis)
    parts = (part for parts in fit.design.columns for part in parts)
    is_category = any(part.level is not None and part.expression.value == axis for part in parts)
    low, high = ends or (positions.min(), positions.max())
    values = np.unique(positions) if is_category else evenly_spaced(low, high, logarithmic)
    return CurvePoints(fit, axis, values, values)


def _regressors(fit: Fit) -> set[str]:
    parts = (part for parts in fit.design.columns for part in parts)
    return fit.frame.roots(name for part in parts for name in part.expression.names)


def _through_regressor(fit: Fit, axis: str, rows: Selection) -> CurvePoints | None:
    """Points along an axis that is a function of one regressor, such as its log; else None.

    The function is inverted by interpolation, so the points span only the observed range.
    """
    frame, regressors, variable = fit.frame, _regressors(fit), axis
    while variable not in regressors:
        names = frame.expression(frame.definitions.get(variable, variable)).names
        if len(names) != 1 or names == [variable]:
            return None
        variable = names[0]
    observed, inputs = rows.numbers(axis), rows.numbers(variable)
    order = np.argsort(observed)
    values = np.interp(
        evenly_spaced(observed.min(), observed.max()), observed[order], inputs[order]
    )
    positions = []
    for value in values:
        held = Selection(fit.counterfactual({variable: float(value)}), rows.counts).numbers(axis)
        # A lag, a difference or a group's mean depends on other rows, which stay as they are.
        if np.ptp(held) != 0:
            return None
        positions.append(held[0])
    return CurvePoints(fit, variable, values, np.array(positions))


def _with_column(fit: Fit, axis: str) -> Fit:
    """The same fit, with the expression `axis` of its formula replaced by a column of that name."""
    frame = fit.frame
    wanted = frame.expression(frame.definitions.get(axis, axis))

    def swapped(node: Node) -> Node:
        if node == wanted:
            return column(axis)
        return replace(node, operands=tuple(map(swapped, node.operands)))

    columns = [
        tuple(replace(part, expression=swapped(part.expression)) for part in parts)
        for parts in fit.design.columns
    ]
    if columns == fit.design.columns:
        model = quoted(fit.estimate.model)
        raise InputError(f"{quoted(axis)} is not a regressor of {model}, or a function of one")
    extended = frame.redrawn({axis: Selection.of_fit(fit).on_all_rows(axis)})
    return replace(fit, sample=replace(fit.design, columns=columns, frame=extended))


def stack_inferences(found: list[Inference]) -> Inference:
    estimates, errors = zip(*((each.estimate, each.se) for each in found), strict=True)
    return Inference(np.array(estimates), np.array(errors), found[0].df)
