"""Designs that are mostly dummies, whose products cost little in sparse form."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import scipy

from reproof.estimate.solvers.reuse import reusable
from reproof.expressions.values import Array

# Below these sizes, or above this share of cells that are not zero, dense products are as fast.
MANY_COLUMNS, MANY_CELLS, DENSITY = 50, 500_000, 0.1
# Sparse products lose the square of the condition number: here at most six digits.
SPARSE_CONDITION = 1e3


def sparse_form(x: Array) -> Any | None:
    """`x` as a sparse matrix, or None if it is a batch, small, or not mostly zeros."""
    if x.ndim > 2 or x.shape[1] < MANY_COLUMNS or x.size < MANY_CELLS:
        return None
    return _by_rows(x) if np.mean(x[:: len(x) // 100 + 1] != 0) < DENSITY else None


def suits_sparse_products(root: Array) -> bool:
    """Whether X is well enough conditioned, judged by a root (k, k) of the inverse of X'X."""
    if not np.isfinite(root).all():
        return False
    lengths = np.linalg.norm(np.linalg.inv(root), axis=0)
    return bool(np.linalg.norm(root * lengths[:, None]) < SPARSE_CONDITION)


@reusable
def _by_rows(x: Array) -> Any:
    return from_columns(x.T, len(x)).tocsr()


def from_columns(columns: Iterable[Array], rows: int) -> Any:
    """The sparse matrix of these columns, each (rows,) or a single zero."""
    positions, values = [], []
    for column in columns:
        positions.append(np.flatnonzero(column != 0))
        values.append(column[positions[-1]])
    parts = np.concatenate(values), np.concatenate(positions), np.cumsum([0, *map(len, values)])
    return scipy.sparse.csc_array(parts, shape=(rows, len(values)))


@reusable
def cross_products(x: Array) -> Array:
    """X'X, for `x` (n, k)."""
    matrix = sparse_form(x)
    return x.T @ x if matrix is None else sparse_gram(matrix, np.ones(len(x)))


def sparse_gram(matrix: Any, weights: Array) -> Array:
    """X'WX, for a sparse `matrix` (n, k) and `weights` (n,)."""
    return np.asarray((_transposed(matrix) @ scaled_rows(matrix, weights)).toarray())


@reusable
def _transposed(matrix: Any) -> Any:
    return matrix.T.tocsr()


def scaled_rows(matrix: Any, factors: Array) -> Any:
    """A matrix from `sparse_form`, with each row times its factor (n,)."""
    values = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return scipy.sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def dummies(codes: Array) -> Any:
    """The sparse matrix (n, levels) of the dummies for codes (n,) from 0."""
    return scipy.sparse.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))
