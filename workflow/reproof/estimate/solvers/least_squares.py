"""The least-squares kernel: any number of regressions at once, along leading axes."""

from dataclasses import dataclass
from functools import reduce
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from reproof.estimate.solvers.sparse import SPARSE_CONDITION, sparse_gram
from reproof.estimate.solvers.threads import map_blocks
from reproof.expressions.values import Array

# With columns of unit length, a smaller singular value than this means collinearity.
RANK_TOLERANCE = 1e-12
# The normal equations lose the square of the condition number: here at most four digits.
WELL_CONDITIONED = 1e2
# Below this length a column's squares underflow.
SHORTEST_COLUMN = 1e-140
# A matrix with more cells than this is factorised in blocks of rows, since QR copies it.
CELLS_AT_ONCE = 20_000_000
FEW_COLUMNS = 5


@dataclass(frozen=True)
class Solution:
    """The least-squares fits of a batch."""

    coefficients: Array
    """(..., k)"""
    root: Array
    """(..., k, k), upper triangular: `root @ root.mT` is the inverse of X'X."""
    residuals: Array
    """(..., n)"""


def least_squares(y: ArrayLike, x: ArrayLike, gram: Array | None = None) -> Solution:
    """Regress y (..., n) on x (..., n, k). A singular member of the batch alone gives NaN.

    Each member is solved by the normal equations where they are accurate, since they are several
    times as fast, and otherwise by Householder reflections. `gram` is X'X, if it is known.
    """
    y, x = np.asarray(y, dtype=float), np.asarray(x, dtype=float)
    batch, (n, k) = np.broadcast_shapes(y.shape[:-1], x.shape[:-2]), x.shape[-2:]
    with np.errstate(all="ignore"):
        root = gram_root(_gram(x) if gram is None else gram)
        root = np.broadcast_to(root, (*batch, k, k)).copy()
        coefficients = np.matvec(root, np.vecmat(np.vecmat(y, x), root))
        hard = np.isnan(root).any(axis=(-2, -1))
        if hard.any() and not batch and x.size > CELLS_AT_ONCE:
            triangle = scaled_r_factor(x, scale := power_of_two_scale(x), y)
            coefficients, root = _from_triangle(triangle, scale)
        elif hard.any():
            coefficients[hard], root[hard] = _by_qr(
                np.broadcast_to(y, (*batch, n))[hard], np.broadcast_to(x, (*batch, n, k))[hard]
            )
        fitted = np.matvec(x, coefficients)
        return Solution(coefficients, root, np.subtract(y, fitted, out=fitted))


def weighted_root(x: Array, weights: Array, matrix: Any | None = None) -> Array:
    """`Solution.root` for X'WX, from x (..., n, k) and `weights` (..., n).

    `matrix` is `x` in sparse form, if it has one.
    """
    if matrix is not None and weights.ndim == 1:
        root = gram_root(sparse_gram(matrix, weights), SPARSE_CONDITION)
    else:
        with np.errstate(all="ignore"):
            parts = map_blocks(lambda r: weighted_gram(x[..., r, :], weights[..., r]), x.shape[-2])
        root = gram_root(reduce(np.add, parts))
    if np.isfinite(root).all():
        return root
    return least_squares(np.zeros(x.shape[-2]), x * np.sqrt(weights)[..., None]).root


def weighted_gram(x: Array, weights: Array) -> Array:
    """X'WX, for `x` (..., n, k) and `weights` (..., n)."""
    return cast(Array, (x.mT * weights[..., None, :]) @ x)


def gram_root(gram: Array, condition: float = WELL_CONDITIONED) -> Array:
    """`Solution.root` from X'X; NaN where X, once scaled, is worse conditioned than `condition`."""
    # numpy's Cholesky refuses a whole batch for one singular member.
    factor = np.zeros_like(gram)
    with np.errstate(all="ignore"):
        for j in range(gram.shape[-1]):
            row = gram[..., j, j:] - np.vecmat(factor[..., :j, j], factor[..., :j, j:])
            factor[..., j, j:] = row / np.sqrt(row[..., :1])
        lengths = np.sqrt(gram.diagonal(axis1=-2, axis2=-1))
        lengths = np.where(lengths > SHORTEST_COLUMN, lengths, np.nan)
        return _inverse(factor, lengths, condition)


def triangular_root(factor: Array) -> Array:
    """`Solution.root` from the R of X = QR, (..., k, k); NaN where X is collinear."""
    signs = np.sign(factor.diagonal(axis1=-2, axis2=-1))
    inverse = _inverse(factor, np.linalg.norm(factor, axis=-2), 1 / RANK_TOLERANCE)
    return inverse * signs[..., None, :]


def power_of_two_scale(x: Array) -> Array:
    """For each column, a power of two that scales it to about 1 without rounding error."""
    return cast(Array, np.ldexp(1.0, np.frexp(np.maximum(x.max(axis=-2), -x.min(axis=-2)))[1]))


def scaled_r_factor(x: Array, scale: Array, y: Array | None = None) -> Array:
    """The R of the QR decomposition of `x / scale` (n, k), with `y` as a last column if given."""
    step, triangle = CELLS_AT_ONCE // x.shape[1] + 1, np.empty((0, x.shape[1] + (y is not None)))
    for start in range(0, len(x), step):
        rows = slice(start, start + step)
        block = x[rows] / scale if y is None else np.column_stack([x[rows] / scale, y[rows]])
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))
    return triangle


def _gram(x: Array) -> Array:
    """X'X. For a few columns that are stored apart, dot products beat a matrix product."""
    if x.shape[-1] > FEW_COLUMNS or x.strides[-2] != x.itemsize:
        return x.mT @ x
    return cast(Array, np.vecdot(x.mT[..., :, None, :], x.mT[..., None, :, :]))


def _by_qr(y: Array, x: Array) -> tuple[Array, Array]:
    """The coefficients and `Solution.root` by Householder QR, for y (size, n), x (size, n, k)."""
    n, k = x.shape[-2:]
    # Columns lie along the last axis, as LAPACK wants them; zero rows make a wide design singular.
    columns = np.zeros((len(x), k + 1, max(n, k)))
    columns[:, :k, :n], columns[:, k, :n] = x.mT, y
    scale = power_of_two_scale(columns[:, :k].mT)
    columns[:, :k] /= scale[..., None]
    return _from_triangle(np.asarray(np.linalg.qr(columns.mT, mode="r")), scale)


def _from_triangle(triangle: Array, scale: Array) -> tuple[Array, Array]:
    """The coefficients and `Solution.root`, from the R factor of [x / scale, y]."""
    k = scale.shape[-1]
    factor, rotated = triangle[..., :k, :k], triangle[..., :k, k]
    root = triangular_root(factor) / scale[..., None]
    return np.matvec(root, rotated * np.sign(factor.diagonal(axis1=-2, axis2=-1))), root


def _inverse(factor: Array, lengths: Array, condition: float) -> Array:
    """The inverse of an upper triangular factor, or NaN if it is worse conditioned than allowed.

    Conditioning is measured after dividing the columns by `lengths`.
    """
    inverse = np.zeros_like(factor)
    for j in range(factor.shape[-1]):
        inverse[..., j, j] = 1 / factor[..., j, j]
        above = np.matvec(inverse[..., :j, :j], factor[..., :j, j])
        inverse[..., :j, j] = -above * inverse[..., j, j, None]
    usable = np.square(inverse * lengths[..., None]).sum(axis=(-2, -1)) < condition**2
    return np.where(usable[..., None, None], inverse, np.nan)
