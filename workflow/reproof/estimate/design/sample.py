"""The estimation sample: the rows that a model is fitted on, with their weights and groups."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Self

import numpy as np

from reproof.data.conversion import to_series
from reproof.data.frame import Frame, SampleScope
from reproof.data.timeline import Timeline
from reproof.errors import InputError, Place, listed, nowhere, quoted
from reproof.estimate.design.columns import variable_of
from reproof.estimate.solvers.fixed_effects import (
    absorbed_leverage,
    absorbed_rank,
    in_informative_groups,
    nested,
    rank_by_levels,
    rank_by_pairs,
    without_gaps,
)
from reproof.estimate.solvers.reuse import reusable
from reproof.expressions.evaluate import evaluate
from reproof.expressions.formula import Formula, parse_formula
from reproof.expressions.tree import Node, column
from reproof.expressions.values import Array, Value, encode, is_missing, take
from reproof.spec.conventions import EffectCount
from reproof.spec.model import Model

if TYPE_CHECKING:
    import pandas as pd

SINGLETONS, SEPARATION = "singletons", "separation"


@dataclass(frozen=True, kw_only=True)
class Sample:
    """The rows of a frame that a model uses. Every array has one entry for each of them."""

    frame: Frame
    rows: Array
    """Their positions in the frame."""
    name: str = "all"
    """The study's sample from which they come."""
    formula: Formula | None = None
    dropped: dict[str, int] = field(default_factory=dict)
    """How many of that sample's rows each cause dropped."""
    weights: Array | None = None
    frequency: Array | None = None
    clusters: list[Array] = field(default_factory=list)
    """For each `cluster` column, codes from 0."""
    absorbed: list[Array] = field(default_factory=list)
    """For each `absorb` column, codes from 0."""
    effect_count: EffectCount = "rank"
    """How `absorbed_df` counts their levels."""
    timeline: Timeline | None = None
    """The rows' entities and periods, if the model needs their order."""

    @property
    def n(self) -> float:
        """The number of observations."""
        return len(self.rows) if self.frequency is None else float(self.frequency.sum())

    @property
    def counts(self) -> Array:
        """How many observations each row stands for."""
        return np.ones(len(self.rows)) if self.frequency is None else self.frequency

    @cached_property
    def row_weights(self) -> Array | None:
        """Analytic weights times frequencies."""
        given = [values for values in (self.weights, self.frequency) if values is not None]
        return reduce(np.multiply, given) if given else None

    @property
    def has_intercept(self) -> bool:
        """Whether a column of ones is among the regressors. Only a design has regressors."""
        return False

    @cached_property
    def unnested(self) -> list[Array]:
        """The absorbed effects that are not nested in a cluster."""
        return [g for g in self.absorbed if not any(nested(g, codes) for codes in self.clusters)]

    @cached_property
    def absorbed_df(self) -> int:
        """The degrees of freedom that the fixed effects use, including the constant's."""
        if self.effect_count != "pairs":
            return (absorbed_rank if self.effect_count == "rank" else rank_by_levels)(self.absorbed)
        # reghdfe looks for redundant levels only among the effects that are not nested.
        others = [g for g in self.absorbed if not any(g is one for one in self.unnested)]
        levels = sum(int(codes.max()) + 1 for codes in others)
        return levels + rank_by_pairs(self.unnested) - bool(others and self.unnested)

    def weighted(self, values: Array) -> Array:
        return values if self.row_weights is None else values * self.row_weights

    def average(self, values: Array, axis: int = -1) -> Array:
        """The weighted mean over the rows, which lie along `axis`."""
        return np.average(values, axis=axis, weights=self.row_weights)

    def column(self, name: str) -> Value:
        return take(self.frame.named(name), self.rows, self.frame.size)

    def codes(self, name: str) -> Array:
        """The groups that a column forms, numbered from 0."""
        return _codes(self.frame.named(name), self.rows, self.frame.size)

    def to_pandas(self, names: Iterable[str] | None = None) -> "pd.DataFrame":
        """These columns, or else all usable ones, for a library that takes a DataFrame."""
        import pandas as pd

        frame = self.frame if names else self.frame.with_columns(self.frame.names)
        names = names or (name for name in frame.names if name not in frame.faults)
        columns = {name: take(frame.named(name), self.rows, frame.size) for name in names}
        return pd.DataFrame({name: to_series(values) for name, values in columns.items()})

    def scope(self, frame: Frame) -> SampleScope:
        """`frame` as a scope in which aggregates such as mean(x) run over these rows."""
        return SampleScope(frame, _frame_counts(self.rows, self.frequency, frame.size))

    def take(self, positions: Array) -> Self:
        """The rows at these positions among the sample's. A position may be repeated."""
        return replace(
            self,
            rows=self.rows[positions],
            weights=None if self.weights is None else self.weights[positions],
            frequency=None if self.frequency is None else self.frequency[positions],
            clusters=[without_gaps(codes[positions]) for codes in self.clusters],
            absorbed=[without_gaps(codes[positions]) for codes in self.absorbed],
            timeline=None if self.timeline is None else self.timeline.take(positions),
        )

    def keeping(self, positions: Array, cause: str) -> Self:
        """The rows at these positions. The others are counted in `dropped`, under `cause`."""
        if not (count := len(self.rows) - len(positions)):
            return self
        dropped = self.dropped | {cause: self.dropped.get(cause, 0) + count}
        if not len(positions):
            advice = (
                "each is alone in its level of an absorbed effect" if cause == SINGLETONS else ""
            )
            raise InputError(f"no row is left: {advice or f'all are dropped for {cause}'}")
        return replace(self.take(positions), dropped=dropped)

    def without_singletons(self) -> Self:
        """Drop the rows that are alone in their level of an absorbed effect, until none is."""
        # A row with a frequency above 1 is several observations, and so is not alone.
        sizes = np.maximum(self.counts, 1)
        return self.keeping(in_informative_groups(self.absorbed, sizes, 1), SINGLETONS)

    def absorbed_leverage(self, weights: Array | None = None) -> Array | float:
        """What the fixed effects add to each row's leverage, by default under the rows' weights."""
        if not self.absorbed:
            return 0.0
        weights = self.weighted(np.ones(len(self.rows))) if weights is None else weights
        constant = weights / weights.sum() if self.has_intercept else 0.0
        return absorbed_leverage(self.absorbed, weights) - constant

    def absorbs_within(self, groups: Array) -> bool:
        """Whether every fixed effect is nested in these groups of rows."""
        return all(nested(effect, groups) for effect in self.absorbed)


@reusable
def _frame_counts(rows: Array, frequency: Array | None, size: int) -> Array:
    return np.bincount(rows, frequency, size).astype(float, copy=False)


@reusable
def _codes(values: Value, rows: Array, size: int) -> Array:
    return encode(take(values, rows, size))[0]


def select_sample(
    model: Model, frame: Frame, name: str, at: Place = nowhere, formula: Formula | None = None
) -> Sample:
    """The rows of the sample `name` that have everything the model uses.

    `formula` is the model's, where it has been parsed already.
    """
    with at("formula"):
        formula = formula or (parse_formula(model.formula) if model.formula else None)
        used = [variable_of(factor) for factor in formula.factors] if formula else []
        for variable in (variable for node in used for variable in node.names):
            frame.named(variable)
    for key, names in model.columns().items():
        with at(key):
            for variable in names:
                frame.named(variable)
                used.append(column(variable))
    if formula and formula.endogenous and "instruments" not in model.options:
        raise InputError(model.unsupported("instruments"))
    if model.needs_panel and not (frame.entity and frame.time):
        raise InputError(f"`estimator: {model.estimator}` needs the study's `entity` and `time`")
    used += [column(key) for key in (frame.time, frame.entity) if key and model.needs_order]
    weights = [variable for variable in (model.weights, model.frequency) if variable]
    rows, dropped = _complete_rows(frame, name, used, weights)
    sample = Sample(frame=frame, rows=rows, name=name, formula=formula, dropped=dropped)
    conventions = model.conventions
    sample = replace(
        sample,
        effect_count=conventions.effect_count,
        weights=frame.weights(model.weights)[rows] if model.weights else None,
        frequency=frame.weights(model.frequency)[rows] if model.frequency else None,
        clusters=[sample.codes(variable) for variable in model.cluster],
        absorbed=[sample.codes(variable) for variable in model.absorb],
        timeline=timeline_of(frame, rows) if model.needs_order else None,
    )
    if sample.absorbed and conventions.singletons == "drop":
        sample = sample.without_singletons()
    if sample.weights is not None and conventions.weight_scaling == "mean":
        mean = np.average(sample.weights, weights=sample.frequency)
        sample = replace(sample, weights=sample.weights / mean)
    return sample


def timeline_of(frame: Frame, rows: Array) -> Timeline:
    """The rows' periods, from the study's `time` column or else from their order."""
    return frame.timeline.take(rows) if frame.time else Timeline.in_row_order(len(rows))


def _complete_rows(
    frame: Frame, sample: str, used: Sequence[Node], weights: Sequence[str]
) -> tuple[Array, dict[str, int]]:
    """The complete rows, and how many were dropped, each under its first cause."""
    causes = [(f"missing {node.source}", is_missing(evaluate(node, frame))) for node in used]
    causes += [(f"zero {name}", frame.weights(name) == 0) for name in weights]
    kept, dropped = frame.sample(sample), {}
    for cause, applies in causes:
        if count := int(np.count_nonzero(kept & applies)):
            dropped[cause] = count
            kept &= ~applies
    if not kept.any():
        raise InputError(f"no row of the sample {quoted(sample)} is complete: {listed(dropped)}")
    return np.flatnonzero(kept), dropped
