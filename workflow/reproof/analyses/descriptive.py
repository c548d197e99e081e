"""The numbers of the tables that describe the data: summary statistics and correlations."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from reproof.analyses.base import StudyView
from reproof.data.frame import Frame, SampleScope
from reproof.errors import InputError, quoted
from reproof.expressions.aggregates import QUARTILES, aggregate, quantile
from reproof.expressions.evaluate import number
from reproof.expressions.values import Array, encode, level_name
from reproof.keyed import under
from reproof.spec.exhibits.tables import CorrelationTable, DataTable, SummaryTable
from reproof.spec.source import DataFile

SUMMARIES = {"n": "count", "mean": "mean", "sd": "sd", "min": "min", "max": "max"}


def descriptive_statistics(study: StudyView, frames: Mapping[DataFile, Frame]) -> dict[str, Any]:
    """What the study's summary, correlation and balance tables show."""
    found: dict[str, Any] = {}
    for name, table in study.described_tables.items():
        with study.at("tables", name):
            if table.kind == "balance":
                # Imported here, since no other table needs the estimators.
                from reproof.analyses.balance import balance_numbers

                for start, panel in table.keyed_panels(name).items():
                    frame = _frame(frames, panel.data or study.data)
                    numbers = balance_numbers(table, panel.variables, frame, study.convention_keys)
                    found |= under(start, numbers)
                continue
            for key, value in _table_numbers(study, table, _frame(frames, study.data)):
                if not np.array_equal(found.setdefault(key, value), value, equal_nan=True):
                    raise InputError(
                        f"an earlier table gives another value for {quoted(key)}; to weight the "
                        "same rows in two ways, give one of the tables a sample of its own"
                    )
    return found


def _table_numbers(
    study: StudyView, table: SummaryTable | CorrelationTable, frame: Frame
) -> Iterator[tuple[str, Array]]:
    """The keys and values of a summary or correlation table."""
    columns = {name: number(frame.expression(name), frame) for name in table.variables}
    describe = _summaries if table.kind == "summary" else _correlations
    for group, rows in _groups(frame, table):
        for key, value in describe(columns, with_percentile_rule(study, rows)):
            yield f"{table.kind}/{group}/{key}", value[..., 0]


def with_percentile_rule(study: StudyView, rows: SampleScope) -> SampleScope:
    """Select Stata's percentiles, if the study asks for them, by giving all rows a weight of 1."""
    if study.averages_percentiles and rows.weights is None:
        return replace(rows, weights=np.ones(rows.frame.size))
    return rows


def _frame(frames: Mapping[DataFile, Frame], source: DataFile | None) -> Frame:
    if not source:
        raise InputError("this table describes the study's `data`, but the study has none")
    return frames[source]


def _groups(frame: Frame, table: DataTable) -> Iterator[tuple[str, SampleScope]]:
    for sample in table.samples:
        rows = frame.scope(sample, table.frequency, table.weights)
        yield sample, rows
        if by := getattr(table, "by", None):
            codes, levels = encode(frame.evaluate(frame.expression(by)))
            for code in np.unique(codes[(rows.counts > 0) & (codes >= 0)]):
                yield (
                    f"{sample}:{by}={level_name(levels[code])}",
                    replace(rows, counts=rows.counts * (codes == code)),
                )


def _summaries(columns: dict[str, Array], rows: SampleScope) -> Iterator[tuple[str, Array]]:
    for name, values in columns.items():
        for key, statistic in SUMMARIES.items():
            yield f"{name}/{key}", aggregate(statistic, rows.counts, values, weights=rows.weights)
        for key, share in QUARTILES.items():
            yield f"{name}/{key}", quantile(rows.counts, values, share, rows.weights)


def _correlations(columns: dict[str, Array], rows: SampleScope) -> Iterator[tuple[str, Array]]:
    for first, second in itertools.product(columns, repeat=2):
        yield (
            f"{first}/{second}",
            aggregate("corr", rows.counts, columns[first], columns[second], weights=rows.weights),
        )
