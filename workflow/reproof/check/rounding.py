"""Rounding bands: how far each number can move, given that the data were rounded.

Every datum is redrawn uniformly within its rounding interval, and all linear models are refitted.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from reproof.analyses.descriptive import descriptive_statistics
from reproof.analyses.values import study_values
from reproof.check.verdicts import Band
from reproof.data.frame import Frame
from reproof.errors import located
from reproof.estimate.fitting import fit_model
from reproof.expressions.values import Array, Value, as_number
from reproof.results import Results
from reproof.simulate.streams import stream
from reproof.spec.source import DataFile, Provenance, load_provenance, provenance_path

CENTRAL = (0.005, 0.995)
NUMBERS_PER_BATCH = 250_000
DESCRIPTIVE = ""
"""Stands for the summary statistics where a model's name is expected."""

Refit = Callable[[str, int, Callable[[], dict[str, Any]]], dict[str, Any]]
"""Given a model's name, a batch's index and the function that refits it, returns the numbers."""


def rounding_bands(
    results: Results, refit: Refit = lambda name, batch, work: work()
) -> dict[str, Band]:
    """The central 99% of the refits, for each number that the rounding moves."""
    drawn = defaultdict(list)
    for batch, (size, frames) in enumerate(_redrawn_frames(results)):
        with np.errstate(all="ignore"):
            for key, values in _numbers(results, frames, batch, refit).items():
                if np.shape(values) == (size,):
                    drawn[key].append(values)
    bands = {key: _central(np.concatenate(parts)) for key, parts in drawn.items()}
    return {key: band for key, band in bands.items() if band and key in results.numbers}


def _central(draws: Array) -> Band | None:
    defined = np.sort(draws[np.isfinite(draws)])
    if 2 * len(defined) < len(draws) or defined[0] == defined[-1]:
        return None
    low, high = np.interp(CENTRAL, np.linspace(0, 1, len(defined)), defined)
    return float(low), float(high)


def _redrawn_frames(results: Results) -> Iterator[tuple[int, dict[DataFile, Frame]]]:
    """Batches of redrawn data: each batch's size, and its frames by data file."""
    config, frames = results.config, results.frames
    units = {source: _units(results, source) for source in frames}
    streams = {
        (source, name): stream(config.seed, results.study.name, "rounding", str(source.path), name)
        for source in frames
        for name in units[source]
    }
    largest = max((frames[source].size for source in frames if units[source]), default=1)
    batch = max(1, NUMBERS_PER_BATCH // largest)
    for start in range(0, config.rounding_draws, batch):
        size = min(batch, config.rounding_draws - start)
        redrawn = {}
        for source, frame in frames.items():
            values: dict[str, Value] = {}
            for name, unit in units[source].items():
                noise = streams[source, name].uniform(-unit / 2, unit / 2, (size, frame.size))
                values[name] = as_number(frame.named(name), name) + noise
            redrawn[source] = frame.redrawn(values)
        yield size, redrawn


def _units(results: Results, source: DataFile) -> dict[str, float]:
    """The rounding unit of each column as it was read, under the name that it now has."""
    frame, path = results.frames[source], results.project.root / source.path
    provenance, units = load_provenance(path) or Provenance(), {}
    for name, entry in provenance.columns.items():
        current = frame.as_read(name)
        if entry.rounding and current != frame.time and frame.is_usable(current):
            with located(provenance_path(path)):
                as_number(frame.named(current), name)
            units[current] = entry.rounding
    return units


def _numbers(
    results: Results, frames: dict[DataFile, Frame], batch: int, refit: Refit
) -> dict[str, Any]:
    """The study's numbers for a batch of redrawn data, each an array over the batch."""
    study = results.study
    numbers: dict[str, Any] = {}
    for name, model in study.fitted_models.items():
        if not model.is_least_squares or not (source := model.data or study.data):
            continue
        numbers |= refit(name, batch, partial(_refitted, results, name, frames[source]))
    numbers |= refit(DESCRIPTIVE, batch, partial(descriptive_statistics, study, frames))
    return numbers | study_values(study, frames, dict(results.numbers) | numbers)


def _refitted(results: Results, name: str, frame: Frame) -> dict[str, Any]:
    model, numbers = results.study.fitted_models[name], dict[str, Any]()
    for sample in model.samples:
        design = results.fit(name, sample).design.refilled(frame)
        if design.is_batch:
            numbers |= fit_model(name, model, design).numbers
    return numbers
