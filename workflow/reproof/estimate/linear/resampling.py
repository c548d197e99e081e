"""Least squares on many resamples at once, from weighted cross-products."""

from collections.abc import Callable
from typing import cast

import numpy as np

from reproof.estimate.design.matrices import Design
from reproof.estimate.linear.solve import solve_batch
from reproof.estimate.solvers.fixed_effects import sweep
from reproof.estimate.solvers.least_squares import gram_root, least_squares
from reproof.expressions.values import Array

# In a basis where the sample's own X'X is the identity, a resample beyond this is collinear.
WORST_CONDITION = 1e5
MOST_PRODUCTS = 16_000_000


def within_clusters(design: Design) -> bool:
    """Whether the fixed effects are nested in the clusters, so that one sweep serves all draws."""
    return design.absorbs_within(design.clusters[0]) if design.clusters else not design.absorbed


def linear_refitter(design: Design, coefficients: Array) -> Callable[[Array], Array]:
    """From the rows' counts (draws, n) to the coefficients (draws, k), NaN where collinear.

    It solves for the change in the coefficients, in bases that are orthonormal in the sample.
    """
    columns, root, instruments = orthonormal_columns(design)
    gram_of = weighted_products(design, columns)

    def refit(counts: Array) -> Array:
        change, _ = solve_resamples(gram_of(counts), len(root), instruments)
        return cast(Array, coefficients + change @ root.T)

    return refit


def orthonormal_columns(design: Design) -> tuple[Array, Array, slice]:
    """The k regressors, the residuals and any instruments, side by side in orthonormal bases.

    It also returns the matrix (k, k) that converts coefficients in that basis to the original ones,
    and the slice of the instruments' columns.
    """
    data = design.whitened
    solution, k = solve_batch(data), data.x.shape[1]
    columns = [data.x @ solution.root, solution.residuals[:, None]]
    if data.z is not None:
        columns.append(data.z @ data.first_stage.root[0])
    return np.hstack(columns), solution.root, slice(k) if data.z is None else slice(k + 1, None)


def solve_resamples(gram: Array, k: int, instruments: slice) -> tuple[Array, Callable[[], Array]]:
    """The change in the coefficients (draws, k), from the cross-products of those columns.

    It also returns a function that computes the bread (draws, k, instruments) of their sandwich.
    """
    gram = gram[:, instruments]
    root = gram_root(gram[..., instruments], WORST_CONDITION)
    root[np.abs(root).max(axis=(1, 2)) > WORST_CONDITION] = np.nan
    projected = root.mT @ gram[..., : k + 1]
    change = least_squares(projected[..., k], projected[..., :k])
    is_identified = np.abs(change.root).max(axis=(1, 2)) < WORST_CONDITION
    change.coefficients[~is_identified] = np.nan
    return change.coefficients, lambda: change.root @ (root @ projected[..., :k] @ change.root).mT


def weighted_products(design: Design, columns: Array) -> Callable[[Array], Array]:
    """A function from counts (draws, n) to the weighted cross-products of `columns` (n, m)."""
    rows, width = columns.shape
    if not within_clusters(design):
        return lambda counts: np.array([_swept_products(design, columns, draw) for draw in counts])
    first, second = np.triu_indices(width)
    across = np.ascontiguousarray(columns.T)
    if rows * len(first) > MOST_PRODUCTS:
        return lambda counts: np.array([(across * draw) @ columns for draw in counts])
    products = np.concatenate([across[index:] * across[index] for index in range(width)])

    def by_one_product(counts: Array) -> Array:
        gram = np.empty((len(counts), width, width))
        gram[:, first, second] = gram[:, second, first] = counts @ products.T
        return gram

    return by_one_product


def _swept_products(design: Design, whitened: Array, counts: Array) -> Array:
    """One draw's cross-products, with the fixed effects swept out again under its weights."""
    own = np.ones(len(counts)) if design.row_weights is None else design.row_weights
    columns = whitened / np.sqrt(own)[:, None]
    swept = sweep(columns, design.absorbed, counts * own)
    if design.has_intercept:
        swept = swept + np.average(columns, axis=0, weights=counts * own)
    return cast(Array, (swept.T * counts * own) @ swept)
