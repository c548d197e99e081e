"""A study's cleaned data: columns as read, derived columns and samples."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from reproof.data.on_demand import ColumnReader
from reproof.data.timeline import Timeline
from reproof.errors import InputError, quoted, unknown
from reproof.expressions.aggregates import aggregate, aggregate_by, are_counts
from reproof.expressions.evaluate import Scope, evaluate, number
from reproof.expressions.parser import parse
from reproof.expressions.signatures import SHIFTS
from reproof.expressions.tokens import renamed
from reproof.expressions.tree import Node, column
from reproof.expressions.values import (
    Array,
    Text,
    Value,
    as_number,
    encode,
    group_numbers,
    is_missing,
    is_same,
    take,
    take_or_missing,
)
from reproof.spec.names import ALL

SAMPLE_PREFIX = "sample:"
CELLS_AT_ONCE = 50_000_000
BEFORE = " (before)"
STATA_PREFIXES = {"i": "C({})", "c": "{}", "l": "lag({})", "f": "lead({})", "d": "diff({})"}


@dataclass
class Frame(Scope):
    """A table of columns, in which expressions are evaluated.

    Derived columns keep their definitions, so changing one column recomputes those that use it.
    """

    size: int
    columns: dict[str, Value]
    """The columns in memory. `names` lists every column, and `named` gives any of them."""
    definitions: dict[str, str] = field(default_factory=dict)
    faults: dict[str, InputError] = field(default_factory=dict)
    """Columns that cannot be used, and why. A fault is raised only when its column is used."""
    labels: dict[str, str] = field(default_factory=dict)
    level_labels: dict[str, dict[float, str]] = field(default_factory=dict)
    time: str | None = None
    time_step: float = 1
    entity: str | None = None
    observed: "Frame | None" = None
    """In a what-if frame, the real data, from which aggregates and lags still come."""
    file_columns: list[str] = field(default_factory=list)
    """Every column of the data files, in order, whether or not it has been read."""
    joined_by: dict[str, int] = field(default_factory=dict)
    """For each column that a join added, that join's index."""
    likely_text: list[str] = field(default_factory=list)
    """The columns of the files that seem to hold text."""
    skipped: list[str] = field(default_factory=list)
    """Which lines of the files were left out, and why."""
    reader: ColumnReader | None = None

    def named(self, name: str) -> Value:
        if name not in self.columns and self.reader and name in self.unread:
            self._add(name, self.reader.column(name, self))
        if name in self.faults:
            raise self.faults[name]
        if name not in self.columns:
            if name not in self.definitions:
                raise self._unknown(name)
            # In order, so that a long chain of definitions is no deep recursion.
            needed = self.roots([name]) - self.columns.keys()
            for derived, source in self.definitions.items():
                if derived in needed:
                    self.columns[derived] = self.evaluate(parse(source))
        return self.columns[name]

    @property
    def unread(self) -> list[str]:
        known = {*self.columns, *self.definitions, *self.faults}
        return [name for name in self.file_columns if name not in known]

    def with_columns(self, names: Iterable[str]) -> "Frame":
        """A copy in which these columns have been read, in few passes over the files."""
        other = replace(self, columns=dict(self.columns), faults=dict(self.faults))
        if self.reader:
            for group in self.in_groups(sorted(set(names).intersection(self.unread))):
                for name, found in self.reader.read(group, self.size).items():
                    other._add(name, found)
        return other

    def in_groups(self, names: list[str]) -> list[list[str]]:
        """The names in groups of columns that are small enough to be read at once."""
        step = CELLS_AT_ONCE // self.size + 1
        return [names[start : start + step] for start in range(0, len(names), step)]

    def _add(self, name: str, found: Value | InputError) -> None:
        if isinstance(found, InputError):
            self.faults[name] = found
        else:
            self.columns[name] = found

    def is_usable(self, name: str) -> bool:
        try:
            self.named(name)
        except InputError:
            return False
        return True

    def text_columns(self) -> Iterator[str]:
        """The columns of text, in order. Of those unread, only the likely ones are read."""
        is_whole = not self.reader or self.reader.to_store(self) == self.file_columns
        unlikely = set() if is_whole else {*self.file_columns} - {*self.likely_text}
        for name in self.names:
            is_likely = name in self.definitions or name not in unlikely
            if is_likely and self.is_usable(name) and isinstance(self.named(name), Text):
                yield name

    def _unknown(self, name: str) -> InputError:
        prefix, _, rest = name.partition(".")
        if prefix.lower() in STATA_PREFIXES and rest in self.names:
            form = STATA_PREFIXES[prefix.lower()].format(rest)
            return InputError(f"unknown column {quoted(name)}; write {form}")
        if len(words := name.split()) > 1 and set(words) <= set(self.names):
            return InputError(
                f"unknown column {quoted(name)}; for several, write [{', '.join(words)}]"
            )
        if len(parts := re.split(r"\s*[\^#:*]+\s*", name)) > 1:
            parts = [part if part in self.names else part.removeprefix("i.") for part in parts]
            if set(parts) <= set(self.names):
                definition = f"`{'_'.join(parts)}: group({', '.join(parts)})`"
                advice = f"for their combinations, define {definition} under `variables`"
                return InputError(f"unknown column {quoted(name)}; {advice}")
        return unknown("column", name, self.names)

    @property
    def unusable(self) -> dict[str, InputError]:
        """The columns that are known to have a fault."""
        return {n: fault for n, fault in self.faults.items() if not n.startswith(SAMPLE_PREFIX)}

    @property
    def names(self) -> list[str]:
        every = dict.fromkeys([*self.file_columns, *self.columns, *self.definitions])
        return [name for name in every if not name.startswith(SAMPLE_PREFIX)]

    def value_labels(self, name: str) -> dict[float, str]:
        return self.level_labels.get(name, {})

    def expression(self, text: str) -> Node:
        """A column's bare name, however it is spelled, or else an expression."""
        is_name = text in self.columns or text in self.faults or text in self.file_columns
        return column(text) if is_name else parse(text)

    def numbers(self, text: str) -> Array:
        """A numeric column or expression, for every row."""
        return as_number(self.evaluate(self.expression(text)), text)

    def evaluate(self, node: Node) -> Value:
        return take(evaluate(node, self), slice(None), self.size)

    def define(self, name: str, source: str) -> None:
        """Add a derived column. A column that it replaces stays, as `<name> (before)`."""
        values = self.evaluate(parse(source))
        if name in self.columns:
            former = name + BEFORE
            while former in self.columns:
                former += "'"
            self._rename(name, former)
            source = renamed(source, name, former)
        self.faults.pop(name, None)
        self.columns[name], self.definitions[name] = values, source

    def _rename(self, old: str, new: str) -> None:
        self.columns[new] = self.columns.pop(old)
        if old in self.labels:
            self.labels[new] = self.labels.pop(old)
        if old in self.level_labels:
            self.level_labels[new] = self.level_labels.pop(old)
        self.definitions = {
            new if name == old else name: renamed(source, old, new)
            for name, source in self.definitions.items()
        }

    def as_read(self, name: str) -> str:
        """The name that a column of the file has now, since a variable may have replaced it."""
        return name + BEFORE if name in self.definitions else name

    def has_sample(self, name: str) -> bool:
        return name == ALL or SAMPLE_PREFIX + name in self.columns

    def sample(self, name: str) -> Array:
        """Whether each row is in the sample. Where its condition is missing, it is not."""
        if name == ALL:
            return np.ones(self.size, dtype=bool)
        if (key := SAMPLE_PREFIX + name) not in self.columns and key not in self.faults:
            known = [key.removeprefix(SAMPLE_PREFIX) for key in self.columns.keys() - self.names]
            raise unknown("sample", name, [ALL, *sorted(known)])
        return np.asarray(number(column(key), self) == 1)

    def counts(self, sample: str, frequency: str | None = None) -> Array:
        """How many of the sample's observations each row stands for."""
        each = self.weights(frequency) if frequency else 1.0
        return np.nan_to_num(self.sample(sample) * each)

    def scope(self, sample: str, frequency: str | None, weights: str | None) -> "SampleScope":
        """The sample's rows, for statistics that depend on the number of observations."""
        counts = self.counts(sample, frequency)
        if counts.ndim == 1 and not are_counts(counts):
            row = np.argmax(counts % 1 > 0)
            raise InputError(
                f"`frequency` must count observations, but {quoted(frequency)} is "
                f"{counts[row]:g} in row {row + 1}; for sampling weights or shares, use `weights`"
            )
        return SampleScope(self, counts, self.weights(weights) if weights else None)

    def weights(self, name: str) -> Array:
        values = number(column(name), self)
        if (negative := values < 0).any():
            row = negative.argmax()
            raise InputError(f"the weight {quoted(name)} is negative in row {row + 1}")
        return values

    def roots(self, names: Iterable[str]) -> set[str]:
        """These columns and all that they are derived from."""
        found = set(names)
        for name in reversed(self.definitions):
            if name in found:
                found.update(parse(self.definitions[name]).names)
        return found

    def redrawn(self, values: Mapping[str, Value]) -> "Frame":
        """A copy with these columns replaced. Derived columns follow; samples keep their rows."""
        stale = set(values)
        for name, source in self.definitions.items():
            if stale.intersection(parse(source).names):
                stale.add(name)
        kept = {name: value for name, value in self.columns.items() if name not in stale}
        definitions = {name: text for name, text in self.definitions.items() if name not in values}
        other = replace(self, columns={**kept, **values}, definitions=definitions)
        if self.time and "timeline" in vars(self):
            other.timeline = self.timeline
        return other

    def counterfactual(self, values: dict[str, Value]) -> "Frame":
        """A what-if copy with these columns replaced, where aggregates and lags stay real."""
        other = self.redrawn(values)
        other.observed = self.observed or self
        return other

    @cached_property
    def timeline(self) -> Timeline:
        if not self.time:
            raise InputError("this needs the study's `time` column (and `entity`, for a panel)")
        entity = self.named(self.entity) if self.entity else None
        return Timeline.of(self.time, self.named(self.time), self.time_step, entity)

    def across_rows(self, call: Node) -> Value:
        return SampleScope(self, np.ones(self.size)).across_rows(call)


@dataclass
class SampleScope(Scope):
    """A frame whose aggregates run over some rows only, each counted so many times."""

    frame: Frame
    counts: Array
    weights: Array | None = None
    """Analytic weights, for every row."""

    def named(self, name: str) -> Value:
        return self.frame.named(name)

    def value_labels(self, name: str) -> dict[float, str]:
        return self.frame.value_labels(name)

    def across_rows(self, call: Node, outer: Scope | None = None) -> Value:
        """`outer` is a wider scope, in which to evaluate the call's arguments."""
        if call.value == "row":
            return np.arange(1.0, self.frame.size + 1)
        observed = outer or replace(self, frame=self.frame.observed or self.frame)
        if call.value == "group":
            return self._group(call, observed)
        if call.value not in SHIFTS:
            return self._aggregate(call, observed)
        operand, periods = call.arguments[0], _periods(call)
        timeline = (self.frame.observed or self.frame).timeline
        rows = timeline.earlier(-periods if call.value == "lead" else periods)
        if (rows < 0).all():
            time, gap = quoted(self.frame.time), timeline.shortest_gap()
            advice = "set `time_step`"
            if gap > 1:
                advice += f" to {gap * self.frame.time_step:g}, the shortest gap"
            raise InputError(f"no two rows are {periods} apart in {time}; {advice}")
        current = outer or self
        shifted = take_or_missing(
            evaluate(operand, observed if periods else current), rows, len(rows)
        )
        if call.value == "diff":
            return number(operand, current) - as_number(shifted, operand.source)
        return shifted

    def _group(self, call: Node, observed: Scope) -> Array:
        columns = [evaluate(argument, observed) for argument in call.arguments]
        if self.frame.observed:
            for argument, real in zip(call.arguments, columns, strict=True):
                if not is_same(evaluate(argument, self), real):
                    cause = f"{quoted(argument.source)} cannot be varied inside group()"
                    raise InputError(f"{cause}; write an interaction in the formula instead")
        return group_numbers(columns)

    def _aggregate(self, call: Node, scope: Scope) -> Array:
        if call.value == "count":
            columns = [np.where(is_missing(evaluate(call.arguments[0], scope)), np.nan, 1.0)]
        else:
            columns = [number(argument, scope) for argument in call.arguments]
        if call.value == "quantile" and not ((columns[1] >= 0) & (columns[1] <= 1)).all():
            raise InputError("quantile() takes a probability between 0 and 1")
        if by := call.keyword("by"):
            groups = encode(take(evaluate(by, scope), slice(None), self.frame.size))[0]
            return aggregate_by(call.value, groups, self.counts, *columns, weights=self.weights)
        return aggregate(call.value, self.counts, *columns, weights=self.weights)


def _periods(call: Node) -> int:
    given = call.arguments[1:]
    if given and not (given[0].kind == "number" and given[0].value.isdecimal()):
        raise InputError(
            f"{call.value}() takes a whole number of periods, as in {call.value}(x, 2)"
        )
    return min(int(given[0].value[:12]), 2**31) if given else 1
