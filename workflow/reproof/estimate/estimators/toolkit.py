"""Helpers for writing an estimator: its record, the test of its slopes, and a general bootstrap."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import scipy

from reproof.errors import InputError, quoted
from reproof.estimate.covariance import cluster_count, describe_errors, inference_df
from reproof.estimate.design.columns import term_of
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.resamples import copies_of
from reproof.estimate.design.sample import SEPARATION, SINGLETONS, Sample
from reproof.estimate.estimators.base import Refit
from reproof.estimate.goodness_of_fit import information_criteria
from reproof.estimate.postestimation.inference import critical_value, wald_by_root
from reproof.estimate.record import Estimate
from reproof.estimate.terms import Component, Term
from reproof.expressions.aggregates import aggregate
from reproof.expressions.values import Array
from reproof.spec.model import Model


def make_estimate(
    model: Model,
    sample: Sample,
    terms: Sequence[Term],
    coefficients: Array,
    root: Array,
    statistics: dict[str, Any],
) -> Estimate:
    """The record of a fit. Use `dataclasses.replace` for other `errors`, `df` or `stages`.

    `coefficients` is (..., terms), and `root @ root.mT` is their covariance: `square_root` gives
    it from a library's covariance. `statistics["k"]` counts the parameters, by default the terms.
    """
    names = [term.name for term in terms]
    if len(set(names)) < len(names):
        name = quoted(next(name for name in names if names.count(name) > 1))
        raise InputError(
            f"{name} names a parameter of `estimator: {model.estimator}`, so it cannot also be a "
            "regressor; copy the column to another name under `variables`"
        )
    if isinstance(sample, Design):
        outcome = term_of((sample.outcome,))
    else:
        name = sample.formula.outcome.name if sample.formula else ""
        outcome = Term(name, (Component.plain(name),))
    statistics = statistics | {"k": statistics.get("k", len(terms))}
    se = np.linalg.norm(root, axis=-1, keepdims=True)
    return Estimate(
        estimator=model.estimator,
        outcome=outcome.name,
        terms=names,
        coefficients=coefficients,
        covariance=root @ root.mT,
        correlation_root=root / np.where(se > 0, se, 1),
        df=inference_df(sample, model, statistics["k"]),
        errors=describe_errors(model),
        statistics=statistics,
        structure={term.name: term for term in (outcome, *terms)},
    )


def with_common_statistics(model: Model, sample: Sample, found: Estimate) -> Estimate:
    """Add what every fit reports, such as `n` and `aic`, where the estimator has not set it.

    The engine does this for a model's own estimate, and an estimator for its further stages.
    """
    own, common = found.statistics, dict[str, Any]()
    if isinstance(sample, Design) and not sample.categories:
        weights = sample.weighted(np.ones(len(sample.rows)))
        counts = weights * sample.n / weights.sum()
        common |= {
            f"{name}_y": aggregate(name, counts, sample.y)[..., 0] for name in ("mean", "sd")
        }
    common["t_critical"] = critical_value(found.df)
    if sample.clusters:
        common["n_clusters"] = cluster_count(sample)
    if "loglik" in own:
        common |= information_criteria(own["loglik"], own["k"], own.get("n", sample.n))
    counted = {SINGLETONS: "n_singletons", SEPARATION: "n_separated"}
    common |= {key: sample.dropped[why] for why, key in counted.items() if why in sample.dropped}
    statistics = {"n": sample.n} | own | common | own
    return replace(
        found,
        statistics=statistics,
        absorbed=model.absorb,
        dropped=sample.dropped,
        omitted=sample.omitted if isinstance(sample, Design) else found.omitted,
        conventions=model.describe_conventions(),
    )


def slopes_chi2(design: Design, coefficients: Array, root: Array) -> dict[str, Any]:
    """The Wald chi-squared test that the coefficients of `x` other than the intercept are zero."""
    slopes = slice(int(design.has_intercept), len(design.terms))
    if slopes.start == slopes.stop:
        return {"df_model": 0}
    statistic, p = wald_by_root(coefficients[..., slopes], root[..., slopes, :], None)
    return {"df_model": slopes.stop - slopes.start, "chi2": statistic, "chi2_p": p}


def chi2_test(name: str, statistic: float, df: int) -> dict[str, Any]:
    """The keys of a chi-squared test: `<name>/statistic` and `<name>/p`."""
    return {f"{name}/statistic": statistic, f"{name}/p": scipy.special.chdtrc(df, statistic)}


def boundary_test(name: str, ratio: Any) -> dict[str, Any]:
    """The likelihood-ratio test that a variance is zero: Stata's chibar2(01).

    The null is on the boundary, so under it the statistic is zero in half of all samples.
    """
    p = np.where(ratio == 0, 1.0, scipy.special.chdtrc(1, ratio) / 2)
    return {f"{name}/statistic": ratio, f"{name}/p": p}


def refit_each(estimate: Estimate, coefficients_of: Callable[[Array], Array]) -> Refit:
    """A bootstrap that fits one draw at a time. A draw that raises `InputError` gives NaN."""

    def refit(draws: Array) -> Array:
        found = np.full((len(draws), len(estimate.terms)), np.nan)
        for draw, counts in enumerate(draws):
            with suppress(InputError):
                found[draw] = coefficients_of(counts)
        return found

    return refit


def refit_on_copies(fit: Callable[[Sample], Estimate], sample: Sample, estimate: Estimate) -> Refit:
    """A bootstrap for almost any estimator: repeat the drawn rows, and call `fit` on them.

    Each copy of a cluster is a new one in `sample.clusters`, but keeps its values in the data. So
    this does not suit an estimator that groups the rows by a column of its own.
    """

    def coefficients_of(counts: Array) -> Array:
        found = fit(copies_of(sample, counts))
        if found.terms != estimate.terms:
            raise InputError("this draw has other terms than the sample")
        return found.coefficients

    return refit_each(estimate, coefficients_of)
