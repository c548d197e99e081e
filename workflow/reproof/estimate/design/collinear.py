"""Dropping the columns that are collinear with earlier columns or with the fixed effects."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from reproof.errors import InputError, listed
from reproof.estimate.design.columns import column_name
from reproof.estimate.design.matrices import Design, design_of
from reproof.estimate.design.rank import require_identified, swept_columns, unswept_lengths
from reproof.estimate.design.sample import SEPARATION, Sample
from reproof.estimate.solvers.least_squares import gram_root, scaled_r_factor
from reproof.estimate.solvers.sparse import cross_products
from reproof.expressions.values import Array
from reproof.spec.model import Model

# As in R's lm. It is wide enough for columns that were stored in single precision.
TOLERANCE = 1e-7
AnyDesign = TypeVar("AnyDesign", bound=Design)


def fitted_design(model: Model, sample: Sample) -> Design:
    """The sample's matrices, less any collinear columns if the model's conventions drop them."""
    design = design_of(model, sample)
    if model.conventions.collinear == "drop":
        return without_collinear(design, model.has_own_constant)
    return design


def without_collinear(design: AnyDesign, has_own_constant: bool = False) -> AnyDesign:
    """Drop each column that is collinear with those before it, and name it in `omitted`."""
    if design.is_batch:
        return design
    data, shared = design.whitened, design.exogenous
    in_x = _independent(design, data.x, design.x, has_own_constant)
    in_z = np.zeros(0, dtype=bool)
    if data.z is not None and design.z is not None:
        in_z = _independent(design, data.z, design.z, has_own_constant)
    if in_x.all() and in_z.all():
        return design
    columns = [*zip(design.columns, in_x, strict=True), *zip(design.instruments, in_z, strict=True)]
    omitted = list(dict.fromkeys(column_name(column) for column, kept in columns if not kept))
    if not in_x[int(design.has_intercept) :].any() and (design.absorbed or not in_x.any()):
        cause = "separation" if SEPARATION in design.dropped else "collinearity"
        raise InputError(f"no regressor is left: {listed(omitted)} cannot be estimated ({cause})")
    if design.z is not None and not 0 < in_x[shared:].sum() <= in_z[shared:].sum():
        raise InputError(f"without the collinear {listed(omitted)}, the model is not identified")
    return replace(
        design,
        x=design.x[:, in_x],
        z=None if design.z is None else design.z[:, in_z],
        columns=[design.columns[j] for j in np.flatnonzero(in_x)],
        instruments=[design.instruments[j] for j in np.flatnonzero(in_z)],
        exogenous=int(in_x[:shared].sum()),
        omitted=[*design.omitted, *omitted],
    )


def without_separated(model: Model, whole: Design, design: AnyDesign) -> AnyDesign:
    """Drop the terms that became collinear when `design` lost the separated rows of `whole`.

    Terms that were collinear in `whole` too are dropped or refused, as the model's conventions say.
    """
    if model.conventions.collinear == "drop":
        return without_collinear(design)
    if len(design.rows) == len(whole.rows):
        return design
    if (found := without_collinear(design)) is not design:
        require_identified(whole)
    return found


def independent_columns(x: Array, lengths: Array) -> Array:
    """Which columns of `x` (n, k) are not collinear with earlier ones.

    A column is collinear if its residual on them is shorter than `TOLERANCE` times its `lengths`.
    """
    gram = cross_products(x)
    # Well-conditioned columns each add over a hundredth of their own length to the others.
    is_long = gram.diagonal() > (1e3 * TOLERANCE * lengths) ** 2
    if is_long.all() and not np.isnan(gram_root(gram)).any():
        return np.ones(len(gram), dtype=bool)
    triangle = scaled_r_factor(x, np.where(lengths > 0, lengths, 1))
    basis, kept = np.zeros_like(triangle), np.zeros(len(gram), dtype=bool)
    for j, column in enumerate(triangle.T):
        # Gram-Schmidt is accurate only when it is applied twice.
        for _ in range(2):
            column = column - basis[:, :j] @ (column @ basis[:, :j])
        if (length := np.linalg.norm(column)) > TOLERANCE:
            basis[:, j], kept[j] = column / length, True
    return kept


def _independent(design: Design, whitened: Array, raw: Array, has_own_constant: bool) -> Array:
    if (lengths := unswept_lengths(design, raw)) is not None:
        # Sweeping leaves the rounding error of a column's level, so allow ten times as much.
        first = int(design.has_intercept)
        slopes = independent_columns(swept_columns(design, whitened), 10 * lengths[first:])
        return np.concatenate([np.ones(first, dtype=bool), slopes])
    x = np.insert(raw, 0, 1, axis=1) if has_own_constant else whitened
    return independent_columns(x, np.sqrt(np.vecdot(x.T, x.T)))[int(has_own_constant) :]
