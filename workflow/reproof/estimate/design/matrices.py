"""The one path from a model and a sample to the outcome, regressors and instruments."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from reproof.data.frame import Frame
from reproof.errors import InputError, quoted
from reproof.estimate.design.columns import (
    Column,
    Part,
    column_name,
    dummy,
    fill,
    fill_sparse,
    levels_of,
    term_of,
    variable_of,
)
from reproof.estimate.design.regressors import columns_of
from reproof.estimate.design.sample import Sample
from reproof.estimate.design.whitened import Whitened, whiten
from reproof.estimate.solvers.reuse import reusable
from reproof.estimate.solvers.sparse import sparse_form
from reproof.estimate.terms import Term
from reproof.expressions.evaluate import evaluate
from reproof.expressions.formula import Factor
from reproof.expressions.tokens import backticked
from reproof.expressions.values import Array, Text, encode, take
from reproof.spec.model import Model


@dataclass(frozen=True, kw_only=True)
class Design(Sample):
    """A sample with its matrices. They may have leading axes, for a batch of data sets."""

    y: Array
    """(..., n)"""
    x: Array
    """(..., n, k): the exogenous regressors, then the endogenous ones."""
    z: Array | None = None
    """(..., n, l): the exogenous regressors, then the excluded instruments."""
    outcome: Part
    categories: list[Any] = field(default_factory=list)
    """The levels of a categorical outcome, in order. `y` then holds positions in this list."""
    columns: list[Column]
    instruments: list[Column] = field(default_factory=list)
    """The columns of `z`."""
    exogenous: int
    """How many columns `x` and `z` share."""
    omitted: list[str] = field(default_factory=list)
    """The names of the columns that were dropped as collinear."""

    @cached_property
    def terms(self) -> list[str]:
        """The names of the columns of `x`."""
        return [column_name(column) for column in self.columns]

    @property
    def structure(self) -> list[Term]:
        """What each column of `x` is made of."""
        return [term_of(column) for column in self.columns]

    @property
    def parts(self) -> list[Part]:
        """The factors of all the regressors."""
        return [part for column in self.columns for part in column]

    @property
    def has_intercept(self) -> bool:
        return () in self.columns

    @property
    def is_batch(self) -> bool:
        return self.y.ndim > 1 or self.x.ndim > 2 or (self.z is not None and self.z.ndim > 2)

    @cached_property
    def whitened(self) -> Whitened:
        """The matrices with the fixed effects swept out and the weights applied."""
        matrices = self.y, self.x, self.z, self.exogenous
        return whiten(
            *matrices, self.absorbed, self.row_weights, self.absorbed_df, self.has_intercept
        )

    def regressors_in(self, frame: Frame) -> Any:
        """`x` in another version of the data: a sparse matrix if it is large and mostly dummies."""
        return (fill_sparse if self._is_sparse else fill)(
            self.columns, self.scope(frame), self.rows
        )

    @cached_property
    def _is_sparse(self) -> bool:
        return not self.is_batch and sparse_form(self.x) is not None

    def refilled(self, frame: Frame) -> Self:
        """The same rows and columns, from another version of the data or a batch of versions."""

        def filled(columns: list[Column]) -> Array:
            return _filled(columns, frame, self.rows, self.frequency, sample=self)

        if self.categories:
            levels: list[Column] = [(replace(self.outcome, level=one),) for one in self.categories]
            y = filled(levels) @ np.arange(len(levels))
        else:
            y = filled([(self.outcome,)])[..., 0]
        z = filled(self.instruments) if self.instruments else None
        return replace(self, frame=frame, y=y, x=filled(self.columns), z=z)

    def take(self, positions: Array) -> Self:
        y, x = self.y[..., positions], self.x[..., positions, :]
        z = None if self.z is None else self.z[..., positions, :]
        return replace(super().take(positions), y=y, x=x, z=z)


@reusable
def _filled(
    columns: list[Column], frame: Frame, rows: Array, frequency: Array | None, *, sample: Sample
) -> Array:
    """`fill`, for a sample that has these `rows` and `frequency`, which decide its aggregates."""
    return fill(columns, sample.scope(frame), rows)


def design_of(model: Model, sample: Sample) -> Design:
    """The matrices of the sample's formula. Only the levels that occur in it get a dummy."""
    assert sample.formula is not None
    columns, instruments, exogenous = columns_of(
        sample.formula,
        sample.absorbed,
        sample.scope(sample.frame),
        sample.rows,
        model.has_own_constant,
        keeps_constants=model.conventions.collinear == "drop",
    )
    reports_constant = sample.absorbed and model.conventions.absorbed_constant == "report"
    if reports_constant and () in sample.formula.exogenous:
        columns, instruments = [(), *columns], [(), *instruments] if instruments else []
        exogenous += 1
    if not columns:
        raise InputError("the formula has no regressors")
    outcome, categories = _outcome(model, sample.formula.outcome, sample)
    unfilled = Design(
        **{name: getattr(sample, name) for name in Sample.__dataclass_fields__},
        y=np.empty(0),
        x=np.empty(0),
        outcome=outcome,
        categories=categories,
        columns=columns,
        instruments=instruments,
        exogenous=exogenous,
    )
    return unfilled.refilled(sample.frame)


def _outcome(model: Model, factor: Factor, sample: Sample) -> tuple[Part, list[Any]]:
    """The outcome and its categories. A binary model explains the second level, as R's does."""
    frame, rows = sample.frame, sample.rows
    if model.outcome_type == "categories":
        variable = variable_of(factor)
        levels = levels_of(factor, sample.scope(frame), rows)
        levels = levels or encode(take(evaluate(variable, frame), rows, frame.size))[1]
        return Part(variable.source, variable), levels
    value = evaluate(factor.expression, frame)
    if not isinstance(value, Text):
        return Part(factor.name, factor.expression), []
    levels = encode(take(value, rows, frame.size))[1]
    if model.outcome_type != "binary" or len(levels) != 2:
        example = f"I({backticked(factor.name)} == {quoted(levels[-1])})"
        raise InputError(
            f"the outcome {quoted(factor.name)} holds text; use a condition such as {example}"
        )
    return dummy(factor, levels[1]), []
