"""The rows of data that a figure draws."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from reproof.data.frame import Frame, SampleScope
from reproof.errors import InputError, quoted
from reproof.exhibits.fits import declaration
from reproof.exhibits.labels import level_label
from reproof.expressions.aggregates import are_counts
from reproof.expressions.evaluate import evaluate
from reproof.expressions.values import (
    Array,
    Value,
    as_number,
    encode,
    is_date,
    is_missing,
    level_name,
    take,
)
from reproof.spec.exhibits.plots import DataPlot

if TYPE_CHECKING:
    from reproof.estimate.postestimation.fit import Fit
    from reproof.results import Results

MOST_GROUPS = 40


@dataclass(frozen=True)
class Selection:
    """Some rows of a frame, on which a figure's expressions are evaluated."""

    frame: Frame
    counts: Array
    """For every row of the frame, how many observations it stands for; zero if it is not drawn."""

    @classmethod
    def of_fit(cls, fit: Fit) -> Selection:
        return cls(fit.frame, fit.design.scope(fit.frame).counts)

    @property
    def weights(self) -> Array:
        return self.counts[self.counts > 0]

    def on_all_rows(self, expression: str) -> Value:
        found = evaluate(self.frame.expression(expression), SampleScope(self.frame, self.counts))
        return take(found, slice(None), self.frame.size)

    def values(self, expression: str) -> Value:
        return take(self.on_all_rows(expression), self.counts > 0, self.frame.size)

    def numbers(self, expression: str) -> Array:
        return as_number(self.values(expression), expression)

    def positions(self, expression: str) -> Array:
        """Positions on an axis: numbers as they are, and dates as fractional years."""
        dates = self.values(expression)
        if not is_date(dates):
            return as_number(dates, expression)
        assert isinstance(dates, np.ndarray)
        year = dates.astype("datetime64[Y]")
        start, end = year.astype(dates.dtype), (year + 1).astype(dates.dtype)
        return np.asarray(1970 + year.astype(float) + (dates - start) / (end - start))

    def texts(self, expression: str) -> list[str]:
        codes, levels = encode(self.values(expression))
        labels = self.frame.value_labels(expression)
        names = [labels.get(level) or level_name(level) for level in levels]
        return [names[code] if code >= 0 else "" for code in codes]

    def complete(self, *expressions: str | None) -> Selection:
        """The selection without the rows on which any of these expressions is missing."""
        counts = self.counts
        for expression in filter(None, expressions):
            counts = counts * ~is_missing(self.on_all_rows(expression))
            if not counts.any():
                raise InputError(f"{quoted(expression)} is missing in every row of the figure")
        return replace(self, counts=counts)

    def groups(self, results: Results, by: str | None) -> Iterator[tuple[str | None, Array]]:
        """For each level of `by`, its label and a mask of the selected rows that have it."""
        if by is None:
            yield None, np.ones(len(self.weights), dtype=bool)
            return
        codes, levels = encode(self.values(by))
        if len(levels) > MOST_GROUPS:
            cause = f"{quoted(by)} has {len(levels):,} different values"
            raise InputError(f"{cause}, and `by` can draw at most {MOST_GROUPS} groups")
        for code, level in enumerate(levels):
            yield level_label(results, by, level_name(level)), codes == code


def selection(results: Results, spec: DataPlot, frequency: str | None = None) -> Selection:
    """The rows of the figure's sample, in its own data, its first fit's, or else the study's."""
    fits = getattr(spec, "fits", None)
    if spec.data and spec.data not in results.study.sources:
        cause = "a figure's `data` must be a file that the study, a model or a value uses"
        raise InputError(f"{cause}, and {quoted(spec.data.path)} is not")
    frame = results.frame(spec.data or (declaration(results, fits[0].model).data if fits else None))
    rows = Selection(frame, frame.counts(spec.sample, frequency))
    # Shares may set the sizes of points and bars, but a standard deviation needs true counts.
    has_spread = getattr(spec, "intervals", False) or getattr(spec, "normal", None) == "fitted"
    if has_spread and not are_counts(rows.counts):
        raise InputError("`intervals` and `normal: fitted` need whole numbers in `frequency`")
    if not rows.counts.any():
        raise InputError(f"the sample {quoted(spec.sample)} has no rows to draw")
    return rows


def require_positive(spec: DataPlot, x: Array, y: Array) -> None:
    """Refuse values that a logarithmic axis would silently drop."""
    for axis, values in (("x", x), ("y", y)):
        if spec.log in (axis, "both") and (count := np.count_nonzero(values <= 0)):
            cause = f"{count:,} of its values are zero or negative"
            raise InputError(f"the {axis} axis cannot be logarithmic, because {cause}")


def number_or_key(results: Results, text: str) -> float:
    """The number written in the text, or else the result that has the text as its key."""
    try:
        return float(text)
    except ValueError:
        return results.numbers[text.strip("`")]
