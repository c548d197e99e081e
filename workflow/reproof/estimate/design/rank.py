"""Checks that a design identifies its coefficients. A collinear column is refused by name."""

import numpy as np

from reproof.errors import InputError, listed, quoted
from reproof.estimate.design.columns import column_name
from reproof.estimate.design.matrices import Design
from reproof.estimate.solvers.least_squares import RANK_TOLERANCE, gram_root, scaled_r_factor
from reproof.estimate.solvers.reuse import reusable
from reproof.estimate.solvers.sparse import cross_products
from reproof.estimate.solvers.threads import map_columns
from reproof.estimate.terms import INTERCEPT
from reproof.expressions.values import Array

# Sweeping out fixed effects is iterative, and leaves more noise than arithmetic does.
SWEPT_TOLERANCE = 1e-9


def require_identified(design: Design, has_own_constant: bool = False) -> None:
    """Refuse too few rows, collinear columns, and instruments that explain nothing."""
    if design.is_batch:
        return
    data = design.whitened
    parameters = len(design.terms) + data.absorbed_df
    if design.n <= max(parameters, len(design.instruments) + data.absorbed_df):
        raise InputError(f"{design.n:g} observations are too few for {parameters} coefficients")
    _require_independent(design, data.x, design.x, design.terms)
    if has_own_constant:
        require_full_rank(np.insert(design.x, 0, 1, axis=1), [INTERCEPT, *design.terms])
    if design.z is None or data.z is None:
        return
    names = [column_name(column) for column in design.instruments]
    _require_independent(design, data.z, design.z, names)
    try:
        require_full_rank(data.projected, design.terms, np.linalg.norm(data.x, axis=0))
    except InputError:
        endogenous = quoted(", ".join(design.terms[design.exogenous :]))
        raise InputError(f"the instruments do not identify {endogenous}") from None


def _require_independent(design: Design, whitened: Array, raw: Array, names: list[str]) -> None:
    if (lengths := unswept_lengths(design, raw)) is None:
        require_full_rank(whitened, names)
    elif len(names) > (first := int(design.has_intercept)):
        require_full_rank(swept_columns(design, whitened), names[first:], lengths[first:])


def swept_columns(design: Design, whitened: Array) -> Array:
    """The swept columns, without any intercept and the means that it added back to them."""
    return _without_intercept(whitened) if design.has_intercept else whitened


@reusable
def _without_intercept(whitened: Array) -> Array:
    ones, others = whitened[:, 0], whitened[:, 1:]
    return np.asarray(others - np.outer(ones @ others / (ones @ ones), ones).T)


def unswept_lengths(design: Design, matrix: Array) -> Array | None:
    """Each column's length before the sweep, to judge whether the effects absorbed it."""
    return _unswept_lengths(matrix, design.row_weights) if design.absorbed else None


@reusable
def _unswept_lengths(matrix: Array, weights: Array | None) -> Array:
    return np.array(map_columns(lambda column: _unswept_length(column, weights), matrix.T))


def _unswept_length(column: Array, weights: Array | None) -> float:
    mean = np.average(column, weights=weights)
    total, centred = len(column) if weights is None else weights.sum(), column - mean
    squares = centred @ (centred if weights is None else centred * weights)
    # A large mean is no sign of being absorbed, but it does leave rounding error behind.
    return float(np.sqrt(squares + total * (1e-4 * mean) ** 2))


def require_full_rank(x: Array, names: list[str], unswept: Array | None = None) -> None:
    """Refuse the first column of `x` (n, k) that is zero or depends on those before it.

    `unswept` are the columns' norms before fixed effects were swept out.
    """
    rows, width = x.shape
    gram = cross_products(x)
    lengths = np.sqrt(gram.diagonal())
    is_swept = unswept is not None
    tolerance = SWEPT_TOLERANCE if is_swept else RANK_TOLERANCE
    reference = lengths if unswept is None else unswept
    if (vanishes := lengths <= tolerance * reference).any():
        cause = "is absorbed by the fixed effects" if is_swept else "is zero in every row"
        raise InputError(f"{quoted(names[vanishes.argmax()])} {cause}; drop it")
    # Most designs are plainly well conditioned, and need no factorisation of their rows.
    if (lengths > 1e-3 * reference).all() and not np.isnan(gram_root(gram)).any():
        return
    triangle = np.zeros((width, width))
    triangle[: min(rows, width)] = scaled_r_factor(x, reference)
    inverse = np.zeros_like(triangle)
    for j in range(width):
        combination = inverse[:j, :j] @ triangle[:j, j]
        if abs(triangle[j, j]) <= tolerance * np.hypot(1, np.linalg.norm(combination)):
            involved = np.abs(combination) > 1e-6 * np.abs(combination).max()
            others = listed(name for name, used in zip(names, involved, strict=False) if used)
            effects = " and the fixed effects" if is_swept else ""
            raise InputError(f"{quoted(names[j])} is collinear with {others}{effects}; drop one")
        inverse[:j, j], inverse[j, j] = -combination / triangle[j, j], 1 / triangle[j, j]
