"""A study's `values`: expressions in its keyed numbers and in aggregates of its data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reproof.analyses.base import StudyView
from reproof.analyses.descriptive import with_percentile_rule
from reproof.data.frame import Frame, SampleScope
from reproof.errors import InputError, quoted
from reproof.expressions.evaluate import Scope, number
from reproof.expressions.parser import parse
from reproof.expressions.tree import Node
from reproof.expressions.values import Array, Value
from reproof.keyed import canonical, unknown_key
from reproof.spec.source import DataFile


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
                scope.data = with_percentile_rule(study, rows) if rows else None
                found[key] = scope.numbers[canonical(key)] = scope.single(expression)
                if np.ndim(found[key]) == 0 and np.isnan(found[key]):
                    raise InputError(
                        f"{quoted(key)} is undefined; look for a division by zero, the log of "
                        "zero or less, or a sample with no rows"
                    )
    return found
