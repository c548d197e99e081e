"""Bootstrap resamples: how often each row is drawn, and the sample that those rows make."""

from dataclasses import replace

import numpy as np

from reproof.estimate.design.sample import Sample
from reproof.estimate.solvers.fixed_effects import nested
from reproof.expressions.values import Array, encode

# With fewer units, it is faster to count all the draws in one call.
FEW_UNITS = 1_000


def resample(sample: Sample, rng: np.random.Generator, draws: int) -> Array:
    """How many times each row is drawn, as a multiple of its frequency, (draws, n)."""
    counts = resample_units(sample, rng, draws)
    return counts[:, sample.clusters[0]] if sample.clusters else counts


def resample_units(sample: Sample, rng: np.random.Generator, draws: int) -> Array:
    """As `resample`, but with one count for each cluster, if there are clusters."""
    if sample.frequency is not None and not sample.clusters:
        drawn = rng.multinomial(round(sample.n), sample.frequency / sample.n, draws)
        return np.asarray(drawn / sample.frequency)
    units = int(sample.clusters[0].max()) + 1 if sample.clusters else len(sample.rows)
    drawn = rng.integers(units, size=(draws, units))
    if units < FEW_UNITS:
        drawn += units * np.arange(draws)[:, None]
        return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)
    counts = np.empty((draws, units))
    for draw, chosen in zip(counts, drawn, strict=True):
        draw[:] = np.bincount(chosen, minlength=units)
    return counts


def copies_of(sample: Sample, counts: Array) -> Sample:
    """Each row as often as it is drawn. Every copy of a cluster becomes a cluster of its own."""
    if sample.frequency is not None and not sample.clusters:
        return replace(sample, frequency=counts * sample.frequency).take(np.flatnonzero(counts))
    times = counts.astype(int)
    positions = np.repeat(np.arange(len(times)), times)
    drawn = sample.take(positions)
    if not sample.clusters:
        return drawn
    copy = np.arange(len(positions)) - (np.cumsum(times) - times)[positions]

    def split(codes: Array) -> Array:
        return encode(codes.astype(np.int64) * times.max() + copy)[0]

    absorbed = [
        split(codes) if nested(codes, drawn.clusters[0]) else codes for codes in drawn.absorbed
    ]
    return replace(drawn, clusters=[*map(split, drawn.clusters)], absorbed=absorbed)
