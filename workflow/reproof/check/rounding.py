"""Rounding bands: how far each number can move, given that the data were rounded.

Every datum is redrawn uniformly within its rounding interval, and all linear models are refitted.
"""

from collections.abc import Iterator
from typing import Any, cast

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
DESCRIPTIVE = "summary/correlation tables"
"""The part of a study that is redone besides its models. No model's name has a slash."""

Refits = dict[str, Array]
"""By key, a number's value in each draw."""


def refitted_parts(results: Results) -> list[str]:
    """The linear models, by name, and the summary statistics."""
    study = results.study
    models = study.fitted_models.items()
    return [*(n for n, m in models if m.is_least_squares and (m.data or study.data)), DESCRIPTIVE]


def rounding_bands(results: Results, refits: dict[str, Refits] | None = None) -> dict[str, Band]:
    """The central 99% of the refits, for each number that the rounding moves.

    `refits` holds the parts that need not be redone, and the others are added to it.
    """
    study, parts = results.study, refitted_parts(results)
    refits = {} if refits is None else refits
    batches: dict[str, list[Refits]] = {part: [] for part in parts if part not in refits}
    values = []
    for draws, frames in _redrawn_frames(results):
        numbers: dict[str, Any] = dict(results.numbers)
        with np.errstate(all="ignore"):
            for part in parts:
                if part in batches:
                    batches[part].append(_varying(_refitted(results, part, frames), draws))
                    numbers |= batches[part][-1]
                else:
                    numbers |= {key: drawn[draws] for key, drawn in refits[part].items()}
            values.append(_varying(study_values(study, frames, numbers), draws))
    refits |= {part: _joined(found) for part, found in batches.items()}
    every = (*(refits[part] for part in parts), _joined(values))
    bands = {k: _central(one[k]) for one in every for k in one if k in results.numbers}
    return {key: band for key, band in bands.items() if band}


def _varying(numbers: dict[str, Any], draws: slice) -> Refits:
    """The numbers that have a value for each of a batch's draws."""
    shape = (draws.stop - draws.start,)
    return {key: values for key, values in numbers.items() if np.shape(values) == shape}


def _joined(batches: list[Refits]) -> Refits:
    return {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}


def _central(draws: Array) -> Band | None:
    defined = np.sort(draws[np.isfinite(draws)])
    if 2 * len(defined) < len(draws) or defined[0] == defined[-1]:
        return None
    low, high = np.interp(CENTRAL, np.linspace(0, 1, len(defined)), defined)
    return float(low), float(high)


def _redrawn_frames(results: Results) -> Iterator[tuple[slice, dict[DataFile, Frame]]]:
    """Batches of redrawn data: which draws each batch holds, and its frames by data file."""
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
        yield slice(start, start + size), redrawn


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


def _refitted(results: Results, part: str, frames: dict[DataFile, Frame]) -> dict[str, Any]:
    """One part's numbers for a batch of redrawn data."""
    study = results.study
    if part == DESCRIPTIVE:
        return descriptive_statistics(study, frames)
    model, numbers = study.fitted_models[part], dict[str, Any]()
    frame = frames[cast(DataFile, model.data or study.data)]
    for sample in model.samples:
        design = results.fit(part, sample).design.refilled(frame)
        if design.is_batch:
            numbers |= fit_model(part, model, design).numbers
    return numbers
