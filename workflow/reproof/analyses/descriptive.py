"""Numbers that need no fit: summary statistics, correlations and a study's `values`."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from reproof.analyses.base import StudyView
from reproof.data.frame import Frame, SampleScope
from reproof.errors import InputError, quoted
from reproof.expressions.aggregates import QUARTILES, aggregate, quantile
from reproof.expressions.evaluate import Scope, number
from reproof.expressions.parser import parse
from reproof.expressions.tree import Node
from reproof.expressions.values import Array, Value, encode, level_name
from reproof.keyed import canonical, under, unknown_key
from reproof.spec.exhibits.tables import CorrelationTable, DataTable, SummaryTable
from reproof.spec.source import DataFile

SUMMARIES = {"n": "count", "mean": "mean", "sd": "sd", "min": "min", "max": "max"}


@dataclass
class KeyScope(Scope):
    """The scope of `values` and `claims`: keyed numbers and, inside aggregates, the data."""

    numbers: dict[str, Any]
    """By canonical key. In a batch they are arrays."""
    data: SampleScope | None = None
    used: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, numbers: Mapping[str, Any]) -> "KeyScope":
        return cls({canonical(key): value for key, value in numbers.items()})

    def named(self, name: str) -> Value:
        if canonical(name) in self.numbers:
            self.used[name] = self.numbers[canonical(name)]
            return np.asarray(self.used[name], dtype=float)[..., None]
        if self.data and "/" not in name:
            return self.data.named(name)
        raise unknown_key(name, self.numbers)

    def value_labels(self, name: str) -> dict[float, str]:
        return self.data.value_labels(name) if self.data else {}

    def across_rows(self, call: Node) -> Value:
        return self.data.across_rows(call, self) if self.data else super().across_rows(call)

    def single(self, source: str) -> Array:
        """The value of an expression that must give one number for each data set."""
        result = number(parse(source), self)
        if result.shape[-1] != 1:
            raise InputError(
                f"{quoted(source)} has a value for each row, but one number is needed; "
                "use an aggregate such as mean()"
            )
        return result[..., 0]


def study_values(
    study: StudyView, frames: Mapping[DataFile, Frame], numbers: Mapping[str, Any]
) -> dict[str, Any]:
    """Evaluate the study's `values` in order, so that each can use those before it."""
    scope, found = KeyScope.of(numbers), {}
    for name, entry in study.values.items():
        frame = frames[source] if (source := entry.data or study.data) else None
        for key, expression, sample in entry.each(name):
            with study.at("values", name):
                rows = frame.scope(sample, entry.frequency, entry.weights) if frame else None
                scope.data = _with_percentile_rule(study, rows) if rows else None
                found[key] = scope.numbers[canonical(key)] = scope.single(expression)
                if np.ndim(found[key]) == 0 and np.isnan(found[key]):
                    raise InputError(
                        f"{quoted(key)} is undefined; look for a division by zero, the log of "
                        "zero or less, or a sample with no rows"
                    )
    return found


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
        for key, value in describe(columns, _with_percentile_rule(study, rows)):
            yield f"{table.kind}/{group}/{key}", value[..., 0]


def _with_percentile_rule(study: StudyView, rows: SampleScope) -> SampleScope:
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
