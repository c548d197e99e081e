"""From a study's data files to its frames: read, join, derive variables and mark samples."""

from pathlib import Path

import numpy as np

from reproof.data.dataset import Wanted, every_column
from reproof.data.frame import SAMPLE_PREFIX, Frame
from reproof.data.on_demand import ColumnReader, mentioned_in
from reproof.data.readers.read import read_data
from reproof.errors import InputError, quoted
from reproof.expressions.evaluate import number
from reproof.expressions.parser import parse
from reproof.expressions.values import Value, is_date
from reproof.spec.cleaning import DataSections
from reproof.spec.source import DataFile

SMALL_FILES_BYTES = 2_000_000


def clean(study: DataSections, root: Path) -> dict[DataFile, Frame]:
    """A frame for each source. A variable or sample applies to every file that can compute it."""
    frames, wanted = {}, _wanted_at_first(study, root)
    for file in study.sources:
        frames[file] = read_and_join(study, file, root, wanted)
        frames[file].reader = ColumnReader(study, file, root)
    for name, source in study.variables.items():
        with study.at("variables", name):
            _define_where_possible(list(frames.values()), name, source)
    for name, source in study.samples.items():
        with study.at("samples", name):
            _define_where_possible(list(frames.values()), SAMPLE_PREFIX + name, source)
    if study.time and frames:
        with study.at("time"):
            next(iter(frames.values())).timeline  # noqa: B018 (refuses repeated periods)
    return frames


def read_and_join(study: DataSections, source: DataFile, root: Path, wanted: Wanted) -> Frame:
    """The wanted columns of a source and, if it is the study's own, of the files joined to it."""
    joins = study.join if source == study.data else []
    is_for_joining = mentioned_in([[join.on, join.rename] for join in joins])

    def is_needed(name: str) -> bool:
        return wanted(name) or is_for_joining(name)

    frame = _read(study, source, root, is_needed)
    for index, join in enumerate(joins):
        from reproof.data.join import joined

        with study.at("join", index), study.at("join"):
            earlier = set(frame.file_columns)
            frame = joined(frame, _read(study, join.data, root, is_needed), join)
        frame.joined_by |= {name: index for name in frame.file_columns if name not in earlier}
    return frame


def _read(study: DataSections, source: DataFile, root: Path, wanted: Wanted) -> Frame:
    if (table := study.in_memory.get(source)) is not None:
        from reproof.data.readers.typed_files import from_frame

        dataset = from_frame(table, source, wanted)
    else:
        dataset = read_data(source, root, wanted)
    return Frame(
        size=dataset.size,
        columns={name: _to_seconds(values) for name, values in dataset.columns.items()},
        faults=dict(dataset.faults),
        labels=dict(dataset.labels),
        level_labels=dict(dataset.value_labels),
        time=study.time,
        time_step=study.time_step,
        entity=study.entity,
        file_columns=dataset.names,
        likely_text=dataset.text,
        skipped=[f"{source.path}: {sentence}" for sentence in dataset.skipped],
    )


def _wanted_at_first(study: DataSections, root: Path) -> Wanted:
    """Reading every column of small files costs less than reading them twice."""
    paths = [root / each.path for each in study.data_files if each not in study.in_memory]
    is_small = sum(path.stat().st_size for path in paths if path.is_file()) <= SMALL_FILES_BYTES
    return every_column if is_small else mentioned_in(study.model_dump())


def _to_seconds(values: Value) -> Value:
    return values.astype("datetime64[s]") if is_date(values) else values


def _define_where_possible(frames: list[Frame], name: str, source: str) -> None:
    failures = []
    for frame in frames:
        try:
            if name.startswith(SAMPLE_PREFIX):
                _mark_sample(frame, name, source)
            else:
                frame.define(name, source)
        except InputError as error:
            failures.append(error)
            frame.faults[name] = error
    if failures and len(failures) == len(frames):
        raise failures[0]


def _mark_sample(frame: Frame, name: str, source: str) -> None:
    holds = np.broadcast_to(number(parse(source), frame), frame.size)
    if not np.isin(holds[~np.isnan(holds)], (0, 1)).all():
        raise InputError(
            f"{quoted(source)} is not a condition; write a comparison, such as: {source} > 0"
        )
    if not (holds == 1).any():
        raise InputError(f"the sample is empty: no row has {quoted(source)}")
    frame.columns[name] = (holds == 1).astype(float)
