"""Least squares on many resamples at once, with each resample's own standard errors."""

from collections.abc import Callable

import numpy as np

from reproof.estimate.covariance import group_sums, is_robust, needs_leverage
from reproof.estimate.linear.resampling import (
    orthonormal_columns,
    solve_resamples,
    weighted_products,
    within_clusters,
)
from reproof.estimate.postestimation.fit import Fit
from reproof.expressions.values import Array

# Up to this many products of an instrument and a column, their second moments are the faster way.
MOST_MOMENTS = 16
# In the sample, the variances that are compared with this are about 1.
NEGLIGIBLE = 1e-12


def can_studentise(fit: Fit) -> bool:
    """Whether `studentised_refitter` applies. If not, each resample is fitted on its own."""
    model = fit.model
    if not model.is_least_squares or model.frequency or needs_leverage(model):
        return False
    return within_clusters(fit.design) and fit.estimate.terms == fit.design.terms


def studentised_refitter(
    fit: Fit, terms: list[int], units: Array
) -> Callable[[Array], tuple[Array, Array]]:
    """From the units' counts (draws, units) to these terms' changes and errors (draws, terms).

    `units` has each row's unit: its cluster, or else a number of its own. An error is the sample's,
    times the resample's sandwich over the sample's, so the small-sample factor carries over.
    """
    design, is_sandwich = fit.design, is_robust(fit.model)
    columns, root, instruments = orthonormal_columns(design)
    k, count = len(root), int(units.max()) + 1
    z, data, wanted = columns[:, instruments], columns[:, : k + 1], root[terms]
    width = z.shape[1] * (k + 1)
    if is_small := is_sandwich and width <= MOST_MOMENTS:
        scores = group_sums((z[:, :, None] * data[:, None, :]).reshape(-1, width), units)
        squares = group_sums((columns[:, :, None] * columns[:, None, :]).reshape(len(z), -1), units)
        first, second = np.triu_indices(width)
        moments = np.hstack([squares, scores[:, first] * scores[:, second]])
        shape = (-1, columns.shape[1], columns.shape[1])
    else:
        gram_of = weighted_products(design, columns)

    def variances(counts: Array) -> tuple[Array, Array]:
        if is_small:
            gram, meat = np.split(counts[:, :count] @ moments, [squares.shape[1]], axis=1)
            gram = gram.reshape(shape)
        else:
            gram = gram_of(rows := counts[:, units])
        change, bread = solve_resamples(gram, k, instruments)
        # A row's influence on a term is (z @ slopes) * (data @ residual).
        slopes = wanted @ bread()
        residual = np.column_stack([-change, np.ones(len(change))])
        if is_small:
            loadings = (slopes[..., None] * residual[:, None, None, :]).reshape(
                -1, len(terms), width
            )
            pairs = loadings[..., first] * loadings[..., second] * np.where(first == second, 1, 2)
            return change @ wanted.T, np.matvec(pairs, meat)
        if not is_sandwich:
            ssr = np.vecdot(residual, np.matvec(gram[:, : k + 1, : k + 1], residual))
            spread = np.vecdot(slopes, slopes @ gram[:, instruments, instruments])
            return change @ wanted.T, spread * (ssr / rows.sum(axis=1))[:, None]
        found, residuals = np.empty((len(counts), len(terms))), residual @ data.T
        for term in range(len(terms)):
            influence = (slopes[:, term] @ z.T) * residuals
            if design.clusters:
                influence, rows = group_sums(influence.T, units).T, counts[:, :count]
            found[:, term] = np.vecdot(rows * influence, influence)
        return change @ wanted.T, found

    in_sample = variances(np.ones((1, count)))[1]
    errors = np.sqrt(fit.estimate.covariance.diagonal()[terms])

    def refit(counts: Array) -> tuple[Array, Array]:
        changes, drawn = variances(counts)
        ratio = drawn / in_sample
        return changes, errors * np.sqrt(np.where(ratio < NEGLIGIBLE, 0, ratio))

    return refit
