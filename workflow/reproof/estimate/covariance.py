"""The robust covariances of all estimators, and their small-sample corrections.

A covariance is the sandwich `root @ meat @ root.mT`, where `root @ root.mT` is the bread. Scores
are passed already multiplied by `root`, which keeps the meat well conditioned even when the
regressors are not.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np

from reproof.errors import InputError
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.sample import Sample
from reproof.estimate.postestimation.inference import square_root
from reproof.estimate.solvers.fixed_effects import rank_by_levels, rank_by_pairs
from reproof.estimate.solvers.sparse import (
    dummies,
    scaled_rows,
    sparse_form,
    sparse_gram,
    suits_sparse_products,
)
from reproof.estimate.solvers.threads import map_columns
from reproof.expressions.values import Array, distinct_values
from reproof.spec.model import Model

LEVERAGE_POWER = {"hc2": 1, "hc3": 2}
NEGLIGIBLE = 1e-10
# A standard error below this share of its natural size is rounding error.
DEGENERATE = 1e-8


def is_robust(model: Model) -> bool:
    return bool(model.cluster) or model.vcov != "classical"


def needs_leverage(model: Model) -> bool:
    return model.vcov in LEVERAGE_POWER


@dataclass(frozen=True)
class SparseScores:
    """The scores `matrix @ root`, kept as two factors because their product is dense."""

    matrix: Any
    root: Array

    @property
    def shape(self) -> tuple[int, int]:
        return self.matrix.shape[0], len(self.root)

    def gram(self, weights: Array) -> Array:
        return np.asarray(self.root.T @ sparse_gram(self.matrix, weights) @ self.root)

    def sums(self, codes: Array) -> Array:
        return np.asarray(dummies(codes).T.tocsr() @ self.matrix @ self.root)


def regression_meat(
    x: Array,
    root: Array,
    residuals: Array,
    sample: Sample,
    model: Model,
    k: int,
    leverage: Array | None = None,
) -> Array:
    """`robust_meat`, where a score is a row of `x @ root` (..., n, p) times its residual (..., n).

    hc2 and hc3 need the `leverage` (..., n), multiplied by each row's frequency.
    """
    if leverage is not None:
        # A row that is fitted exactly has no residual, and adds nothing.
        unexplained = np.abs(1 - leverage / sample.counts)
        unexplained = np.where(unexplained > NEGLIGIBLE, unexplained, 1)
        residuals = residuals / unexplained ** (LEVERAGE_POWER[model.vcov] / 2)
    matrix = sparse_form(x) if residuals.ndim == 1 and model.vcov != "hac" else None
    if matrix is not None and suits_sparse_products(root):
        return robust_meat(SparseScores(scaled_rows(matrix, residuals), root), sample, model, k)
    basis = times_root(x, root)
    # A batch of outcomes may share one design, and then the scores have more axes than it has.
    out = basis if basis.shape[:-1] == residuals.shape else None
    return robust_meat(np.multiply(basis, residuals[..., None], out), sample, model, k)


def times_root(x: Array, root: Array) -> Array:
    """`x @ root`. A dense product is stored by column, as the sums over clusters read it."""
    matrix = sparse_form(x) if root.ndim == 2 else None
    return np.asarray((root.mT @ x.mT).mT if matrix is None else matrix @ root)


def robust_meat(scores: Array | SparseScores, sample: Sample, model: Model, k: int) -> Array:
    """The corrected variance of the scores' sum (..., p, p), by the model's `vcov` or `cluster`.

    `scores` (..., n, p) are already multiplied by each row's frequency. `k` counts all parameters,
    including absorbed ones.
    """
    factor = small_sample_factor(sample, model, scores.shape[-1], k)
    rule = model.conventions
    if len(sample.clusters) > 1 and rule.two_way_factor == "each" and rule.cluster_factor != "none":
        count = cluster_count(sample)
        return _clustered(scores, sample, with_factors=True) * factor * (count - 1) / count
    return score_variance(scores, sample, model) * factor


def score_variance(scores: Array | SparseScores, sample: Sample, model: Model) -> Array:
    """The variance of the scores' sum, with no small-sample correction."""
    if sample.clusters:
        return _clustered(scores, sample)
    if isinstance(scores, SparseScores):
        return scores.gram(1 / sample.counts)
    each = scores if sample.frequency is None else scores / sample.frequency[:, None]
    variance = each.mT @ scores
    if model.vcov == "hac":
        return variance + _autocovariances(scores, sample, model.lags or 0)
    return variance


def sandwich(root: Array, meat: Array) -> Array:
    return cast(Array, root @ meat @ root.mT)


def sandwich_root(root: Array, meat: Array) -> Array:
    """A matrix R such that R R' is the sandwich covariance.

    Where the scores of a coefficient cancel, its row is exactly zero and not rounding error.
    """
    middle = meat_root(root, meat)
    found = root @ middle
    size = np.linalg.norm(root, axis=-1) * np.linalg.norm(middle, axis=(-2, -1))[..., None]
    return cast(Array, found * ~(np.linalg.norm(found, axis=-1) < DEGENERATE * size)[..., None])


def meat_root(root: Array, meat: Array) -> Array:
    """R such that R R' is the meat.

    Two-way clustering subtracts, and can leave negative variances. As in fixest, the sandwich's
    negative eigenvalues are then set to zero.
    """
    found = square_root(meat)
    eigenvalues = np.linalg.eigvalsh(np.nan_to_num(meat))
    if (is_indefinite := eigenvalues[..., 0] < -NEGLIGIBLE * eigenvalues[..., -1]).any():
        covariance = sandwich(root, meat)[is_indefinite]
        values, axes = np.linalg.eigh(covariance)
        corrected = covariance - (axes * np.minimum(values, 0)[:, None, :]) @ axes.mT
        roots = np.broadcast_to(root, (*is_indefinite.shape, *root.shape[-2:]))[is_indefinite]
        found[is_indefinite] = np.linalg.pinv(roots, 0) @ square_root(corrected)
    return found


def repaired(root: Array, meat: Array, design: Design, model: Model) -> Array:
    """The meat, with reghdfe's repair of a two-way covariance where the model follows it."""
    if len(design.clusters) < 2 or not model.conventions.repairs_standardised:
        return meat
    deviations = design.x.std(axis=-2, ddof=1)
    found = meat_root(root * np.where(deviations > 0, deviations, 1)[..., None], meat)
    return found @ found.mT


def cluster_count(sample: Sample) -> int:
    """The number of clusters. With two-way clustering it is the smaller one, as in fixest."""
    if (count := min(int(codes.max()) + 1 for codes in sample.clusters)) < 2:
        raise InputError("clustered errors need at least two clusters, and these rows have one")
    return count


def inference_df(sample: Sample, model: Model, k: int) -> float | None:
    """The degrees of freedom of t and F with `k` parameters, or None for the normal."""
    if model.conventions.distribution == "normal":
        return None
    return cluster_count(sample) - 1 if sample.clusters else sample.n - k


def describe_errors(model: Model) -> str:
    """The kind of standard error, in words that follow "standard errors are"."""
    if model.cluster:
        return f"clustered by {' and '.join(model.cluster)}"
    if model.vcov == "hac":
        return f"Newey-West with {model.lags} {'lag' if model.lags == 1 else 'lags'}"
    if model.vcov == "robust":
        known = {"N/(N-K)": " (HC1)", "none": " (HC0)"}
        return "heteroskedasticity-robust" + known.get(model.conventions.robust_factor, "")
    return f"heteroskedasticity-robust ({model.vcov.upper()})" if is_robust(model) else "classical"


def group_sums(values: Array, codes: Array) -> Array:
    """The sums of (..., rows, k) within each group, as (..., groups, k)."""
    columns = values.mT.reshape(-1, len(codes))
    sums = np.array(map_columns(partial(np.bincount, codes), columns))
    return sums.reshape(*values.shape[:-2], values.shape[-1], -1).mT


def _clustered(
    scores: Array | SparseScores, sample: Sample, *, with_factors: bool = False
) -> Array:
    """The clustered variance; with two columns, that of Cameron, Gelbach and Miller.

    `with_factors` multiplies each part by its own G/(G - 1).
    """
    if isinstance(scores, SparseScores):
        squares, sums_by = scores.gram(np.ones(len(sample.rows))).diagonal(), scores.sums
    else:
        squares, sums_by = np.vecdot(scores.mT, scores.mT), partial(group_sums, scores)
    lengths = np.sqrt(np.abs(squares))

    def by(codes: Array) -> Array:
        sums = sums_by(codes)
        # Scores that cancel within every cluster leave only rounding error, which is no variance.
        sums *= (np.linalg.norm(sums, axis=-2) > DEGENERATE * lengths)[..., None, :]
        count = sums.shape[-2]
        return cast(Array, sums.mT @ sums * (count / (count - 1) if with_factors else 1))

    if len(sample.clusters) == 1:
        return by(sample.clusters[0])
    first, second = (codes.astype(np.int64) for codes in sample.clusters)
    return cast(
        Array, by(first) + by(second) - by(distinct_values(first * (second.max() + 1) + second)[1])
    )


def small_sample_factor(sample: Sample, model: Model, slopes: int, k: int) -> float:
    """What the model's robust or clustered covariance is multiplied by.

    `k` counts all parameters, and `slopes` those that are not absorbed.
    """
    n, rule = sample.n, model.conventions
    if not sample.clusters:
        chosen = {"hc1": "N/(N-K)", "robust": rule.robust_factor, "hac": rule.robust_factor}
        return n / (n - {"N/(N-K)": k, "N/(N-1)": 1, "none": 0}[chosen.get(model.vcov, "none")])
    if rule.cluster_factor == "none":
        return 1.0
    count = cluster_count(sample)
    if rule.cluster_factor == "G/(G-1)":
        return count / (count - 1)
    return count / (count - 1) * (n - 1) / (n - counted_parameters(sample, model, slopes, k))


def counted_parameters(sample: Sample, model: Model, slopes: int, k: int) -> int:
    """The K of the small-sample factors: all `k`, or without the effects nested in clusters."""
    rule = model.conventions
    if not sample.clusters or rule.nested_effects == "count":
        return k
    counted = clustered_k(sample, slopes)
    is_mixed = 0 < len(sample.unnested) < len(sample.absorbed)
    return counted - (is_mixed and not rule.counts_nested_constant)


def clustered_k(sample: Sample, slopes: int) -> int:
    """K in the clustered correction, where an effect nested in a cluster is not counted.

    It is the slopes, one constant, and the levels less one of each other effect.
    """
    if not sample.absorbed:
        return slopes
    count = rank_by_pairs if sample.effect_count == "pairs" else rank_by_levels
    return slopes - sample.has_intercept + max(count(sample.unnested), 1)


def _autocovariances(scores: Array, sample: Sample, lags: int) -> Array:
    """Newey and West's sum of the scores' autocovariances, with Bartlett weights."""
    assert sample.timeline is not None
    if lags and (sample.timeline.earlier(1) < 0).all():
        raise InputError("`vcov: hac` finds no two rows one period apart; set `time_step`")
    total = np.zeros(1)
    for lag in range(1, min(lags, np.ptp(sample.timeline.periods)) + 1):
        earlier = sample.timeline.earlier(lag)
        later = np.flatnonzero(earlier >= 0)
        products = scores[..., later, :].mT @ scores[..., earlier[later], :]
        total = total + (1 - lag / (lags + 1)) * (products + products.mT)
    return total
