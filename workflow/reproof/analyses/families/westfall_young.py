"""Westfall and Young's (1993) free step-down p-values, as Stata's wyoung computes them.

Each bootstrap draw refits every model and tests each estimate against its value in the sample. That
gives the distribution of the smallest p-value when all the hypotheses are true.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

import numpy as np

from reproof.analyses.base import ResultsView
from reproof.errors import InputError, quoted
from reproof.estimate.design.resamples import copies_of, resample_units
from reproof.estimate.design.sample import Sample
from reproof.estimate.fitting import fit_sample
from reproof.estimate.linear.studentised import can_studentise, studentised_refitter
from reproof.estimate.postestimation.fit import Fit
from reproof.estimate.postestimation.inference import Inference
from reproof.estimate.postestimation.numbers import fit_numbers
from reproof.expressions.values import Array

CELLS_PER_BATCH = 1_000_000
# A draw that repeats the sample has the sample's p-value, up to rounding.
TIE = 1e-9

NullPValues = Callable[[Array], Array]
"""From how often each unit is drawn (draws, units) to one fit's p-values (draws, terms)."""


class Hypothesis(NamedTuple):
    """The hypothesis that one term of one fit is zero, with its unadjusted p-value."""

    model: str
    sample: str
    term: str
    estimate: float
    p: float


def westfall_young(
    name: str, hypotheses: Sequence[Hypothesis], draws: int, results: ResultsView
) -> dict[str, Array]:
    """The adjusted p-values, their Monte Carlo errors and the number of draws, by key suffix."""
    by_file: dict[int, list[tuple[Fit, list[int]]]] = {}
    for key, run in groupby(range(len(hypotheses)), lambda index: hypotheses[index][:2]):
        fit = _resamplable(results.fit(*key))
        by_file.setdefault(id(fit.frame), []).append((fit, list(run)))
    null = np.empty((draws, len(hypotheses)))
    # Nothing links the rows of two files, so each file is resampled on its own.
    for number, members in enumerate(by_file.values()):
        pooled, units = _pooled([fit for fit, _ in members])
        tests = [
            (columns, _null_p_values(fit, [hypotheses[i] for i in columns], units[fit.sample.rows]))
            for fit, columns in members
        ]
        rng = results.rng(f"families/{name}/{number}")
        batch = max(1, CELLS_PER_BATCH // len(pooled.rows))
        for first in range(0, draws, batch):
            counts = resample_units(pooled, rng, min(batch, draws - first))
            for columns, test in tests:
                null[first : first + batch, columns] = test(counts)
    failed = np.isnan(null)
    if 2 * len(null := null[~failed.any(axis=1)]) <= draws:
        worst = hypotheses[failed.sum(axis=0).argmax()]
        raise InputError(
            f"{quoted(f'{worst.model}/{worst.sample}')} cannot be fitted in most bootstrap draws; "
            "a rare category is the usual cause: merge it, or absorb it"
        )
    adjusted = step_down(np.array([one.p for one in hypotheses]), null)
    # A share of 0 or 1 is still uncertain.
    share = adjusted.clip(1 / len(null), 1 - 1 / len(null))
    error = np.sqrt(share * (1 - share) / len(null))
    return {"": adjusted, "_mcse": error, "_draws": np.full(len(adjusted), len(null))}


def step_down(observed: Array, null: Array) -> Array:
    """Adjusted p-values (tests), from the sample's and the draws' own (draws, tests)."""
    order = np.argsort(observed, kind="stable")
    smallest = np.minimum.accumulate(null[:, order[::-1]], axis=1)[:, ::-1]
    shares = (smallest <= observed[order] * (1 + TIE)).mean(axis=0)
    return np.maximum.accumulate(shares)[np.argsort(order)]


def _resamplable(fit: Fit) -> Fit:
    model = fit.model
    # A fit that is computed elsewhere may cluster its errors in a way that cannot be seen here.
    has_own_groups = len(fit.sample.absorbed) > len(model.absorb) or not model.formula
    if model.needs_order or len(model.cluster) > 1 or has_own_groups:
        raise InputError(
            "`westfall_young` resamples independent rows or one-way clusters, which does not suit "
            f"the model {quoted(fit.estimate.model)}; use `method: holm`"
        )
    # This refuses an estimator that has no bootstrap.
    model.refitter(fit.sample, fit.estimate)
    return fit


def _pooled(fits: list[Fit]) -> tuple[Sample, Array]:
    """All the rows that these fits of one file use, and the resampled unit of each of its rows."""
    model, frame = fits[0].model, fits[0].frame
    for key in ("cluster", "frequency"):
        if any(getattr(fit.model, key) != getattr(model, key) for fit in fits):
            raise InputError(f"`westfall_young` needs the same `{key}` in all fits of a data file")
    rows = np.unique(np.concatenate([fit.sample.rows for fit in fits]))
    clusters = [Sample(frame=frame, rows=rows).codes(name) for name in model.cluster]
    frequency = frame.weights(model.frequency)[rows] if model.frequency else None
    units = np.full(frame.size, -1)
    units[rows] = clusters[0] if clusters else np.arange(len(rows))
    return Sample(frame=frame, rows=rows, clusters=clusters, frequency=frequency), units


def _null_p_values(fit: Fit, hypotheses: list[Hypothesis], units: Array) -> NullPValues:
    """A function that gives the fit's p-values in each draw. `units` (n,) has each row's unit."""
    estimate = fit.estimate
    for one in hypotheses:
        if np.isnan(one.estimate):
            raise InputError(
                f"`westfall_young` needs an estimate with a standard error, but {quoted(one.term)} "
                "is a test; use `method: holm`"
            )
    if not can_studentise(fit) or any(one.term not in estimate.terms for one in hypotheses):
        return lambda counts: np.array([_refitted(fit, hypotheses, c[units]) for c in counts])
    refit = studentised_refitter(fit, [estimate.terms.index(one.term) for one in hypotheses], units)

    def p_values(counts: Array) -> Array:
        changes, errors = refit(counts)
        return _p(changes, errors, estimate.df)

    return p_values


def _refitted(fit: Fit, hypotheses: list[Hypothesis], counts: Array) -> Array:
    """One draw's p-values, for any estimator, by fitting it from scratch."""
    with suppress(InputError):
        if counts.any():
            refitted = fit_sample(fit.model, copies_of(fit.sample, counts), quickly=True)
            numbers = fit_numbers(refitted)
            values, errors = (
                np.array([numbers.get(f"{one.term}/{name}", np.nan) for one in hypotheses])
                for name in ("estimate", "se")
            )
            return _p(values - [one.estimate for one in hypotheses], errors, refitted.estimate.df)
    return np.full(len(hypotheses), np.nan)


def _p(changes: Array, errors: Array, df: float | None) -> Array:
    """A draw in which a rare outcome never occurs has no error, and rejects at every level."""
    return np.where((errors == 0) & (changes != 0), 0, Inference(changes, errors, df).p)
