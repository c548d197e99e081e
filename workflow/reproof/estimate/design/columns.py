"""The columns that a formula's terms expand to, and their values in any version of the data."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

import numpy as np

from reproof.data.frame import SampleScope
from reproof.errors import InputError, quoted, unknown
from reproof.estimate.design.polynomial import polynomials
from reproof.estimate.solvers.sparse import from_columns
from reproof.estimate.terms import INTERCEPT, Component, Term
from reproof.expressions.evaluate import evaluate, number
from reproof.expressions.formula import Factor
from reproof.expressions.tree import Node
from reproof.expressions.values import Array, Text, encode, level_name, take

MOST_COLUMNS = 5_000
MOST_CELLS = 250_000_000


@dataclass(frozen=True)
class Part:
    """One factor of a column: a number, or whether a categorical variable is at a level."""

    name: str
    expression: Node
    level: Any = None
    component: Component | None = None
    """Where the name is not just the expression: the variable, and its level or degree."""


Column = tuple[Part, ...]
Block = list[tuple[int, bool]]
"""Factors to multiply: each one's position, and whether it loses its reference level."""


def column_name(column: Column) -> str:
    return ":".join(part.name for part in column) or INTERCEPT


def term_of(column: Column) -> Term:
    """The structure that an estimate keeps for this column."""
    components = (part.component or Component.plain(part.name) for part in column)
    return Term(column_name(column), tuple(components), "" if column else "Constant")


def dummy(factor: Factor, level: Any, mark: str = "") -> Part:
    """Whether the factor is at this level. `mark` is "T." beside a reference level."""
    name = f"{factor.name}[{mark}{level_name(level)}]"
    return Part(name, variable_of(factor), level, _component(name, factor, level_name(level)))


def _component(
    name: str, factor: Factor, level: str | None, degree: int | None = None
) -> Component:
    variable = variable_of(factor)
    source = variable.value if variable.kind == "name" else variable.source
    return Component(name, factor.name, source, level, degree)


def variable_of(factor: Factor) -> Node:
    """The factor's expression, without any C() or poly() around it."""
    is_wrapped = _calls(factor, "C") or _calls(factor, "poly")
    return factor.expression.arguments[0] if is_wrapped else factor.expression


def is_categorical(factor: Factor, scope: SampleScope) -> bool:
    if _calls(factor, "C") or _calls(factor, "poly"):
        return _calls(factor, "C")
    return isinstance(evaluate(factor.expression, scope), Text)


def _calls(factor: Factor, function: str) -> bool:
    return factor.expression.kind == "call" and factor.expression.value == function


def expand(
    terms: Sequence[tuple[Factor, ...]],
    scope: SampleScope,
    rows: Array,
    keeps_constants: bool = False,
) -> list[list[Column]]:
    """Each term's columns. Only the levels that occur in these rows get one."""
    factors = list(dict.fromkeys(factor for term in terms for factor in term))
    levels = {factor: levels_of(factor, scope, rows) for factor in factors}
    shape = tuple(tuple(map(factors.index, term)) for term in terms)
    coding = _coding(shape, tuple(bool(levels[factor]) for factor in factors))

    def parts(index: int, reduced: bool) -> list[Part]:
        factor = factors[index]
        if levels[factor]:
            is_kept = keeps_constants and len(levels[factor]) == 1
            return _dummies(factor, levels[factor], reduced and not is_kept)
        if not _calls(factor, "poly"):
            return [Part(factor.name, factor.expression)]
        found = polynomials(factor.expression, scope, rows)
        named = ((f"{factor.name}[{number}]", node) for number, node in found.items())
        return [
            Part(name, node, component=_component(name, factor, None, degree))
            for degree, (name, node) in enumerate(named, start=1)
        ]

    def block_parts(block: Block) -> list[list[Part]]:
        return [parts(index, reduced) for index, reduced in block]

    choices = [[block_parts(block) for block in term] for term in coding]
    width = sum(math.prod(map(len, block)) for term in choices for block in term)
    if width > MOST_COLUMNS or width * len(rows) > MOST_CELLS:
        widest = max(factors, key=lambda factor: len(levels[factor]))
        raise InputError(
            f"{len(rows):,} rows by {width:,} columns is over the size limit of a design matrix; "
            f"put a variable with many levels, such as {quoted(widest.name)}, under `absorb`"
        )
    return [[column for block in term for column in _products(block)] for term in choices]


def fill(columns: Sequence[Column], scope: SampleScope, rows: Array) -> Array:
    """The values of these columns in these rows, (..., rows, columns)."""
    values = _variables(columns, scope, rows)
    numbers = [value for value in values.values() if not isinstance(value, Text)]
    batch = np.broadcast_shapes(*(value.shape[:-1] for value in numbers))
    kind = complex if any(map(np.iscomplexobj, numbers)) else float
    matrix = np.empty((*batch, len(columns), len(rows)), dtype=kind)
    for index, column in enumerate(columns):
        matrix[..., index, :] = _product(column, values)
    return matrix.mT


def fill_sparse(columns: Sequence[Column], scope: SampleScope, rows: Array) -> Any:
    """As `fill`, as a sparse matrix (rows, columns). A batch stays dense."""
    values = _variables(columns, scope, rows)
    if any(not isinstance(value, Text) and value.ndim > 1 for value in values.values()):
        return fill(columns, scope, rows)
    products = (_product(column, values) for column in columns)
    whole = (np.broadcast_to(one, len(rows)) if one.any() else one[:1] for one in products)
    return from_columns(whole, len(rows)) * 1.0


def _variables(columns: Sequence[Column], scope: SampleScope, rows: Array) -> dict[Node, Any]:
    """The values in these rows of each expression that the columns use. A constant stays one."""
    size = scope.frame.size
    is_every_row = len(rows) == size and (np.diff(rows) == 1).all()
    wanted = slice(None) if is_every_row else rows
    expressions = {part.expression: part.level is None for column in columns for part in column}
    values = {}
    for expression, is_number in expressions.items():
        value = (number if is_number else evaluate)(expression, scope)
        is_constant = (value.codes if isinstance(value, Text) else value).shape[-1:] == (1,)
        values[expression] = value if is_constant else take(value, wanted, size)
    return values


def _product(column: Column, values: dict[Node, Any]) -> Array:
    """One column's values: (..., rows), or (..., 1) if they are the same in every row."""
    parts = [
        values[part.expression]
        if part.level is None
        else _is_at(values[part.expression], part.level)
        for part in column
    ]
    return parts[0] if len(parts) == 1 else math.prod(parts, start=np.ones(1))


def _is_at(value: Any, level: Any) -> Array:
    if not isinstance(value, Text):
        return cast(Array, value.real == level)
    if level not in value.levels:
        return np.zeros(value.codes.shape, dtype=bool)
    return cast(Array, value.codes == value.levels.index(level))


def levels_of(factor: Factor, scope: SampleScope, rows: Array) -> list[Any]:
    """A categorical factor's levels, the reference first; none for a numeric one."""
    if not is_categorical(factor, scope):
        return []
    variable = variable_of(factor)
    levels = encode(take(evaluate(variable, scope), rows, scope.frame.size))[1]
    if not _calls(factor, "C"):
        return levels
    by_name = {level_name(level): level for level in levels}
    if len(by_name) < len(levels):
        cause = f"{quoted(variable.source)} holds the same value in single and double precision"
        raise InputError(f"{cause}, as after appending a Stata float to a double; round it")
    labels = scope.value_labels(variable.value)
    by_name |= {labels[level]: level for level in levels if level in labels}
    if order := factor.expression.keyword("levels"):
        listed = [by_name[name] for name in map(_level, order.operands) if name in by_name]
        if lacking := [level_name(level) for level in levels if level not in listed]:
            raise InputError(f"the `levels` of {variable.source} lack {quoted(lacking[0])}")
        levels = listed
    if base := _reference(factor.expression):
        if base not in by_name:
            raise unknown(f"level of {variable.source}", base, by_name)
        levels = [by_name[base], *levels]
    return list(dict.fromkeys(levels))


def _reference(call: Node) -> str | None:
    """The level named by C(x, base=2), or by formulaic's C(x, contr.treatment(2))."""
    for node in (node for node in call.operands[1:] if node.value != "levels"):
        while node.kind in ("keyword", "call") and node.operands:
            node = node.operands[0]
        if node.value in ("contr.treatment", "Treatment"):
            continue
        if node.kind == "name" and node.value.startswith(("contr.", "Sum", "Helmert")):
            raise InputError(
                f"{quoted(node.value)} is not supported; levels are compared with the `base` level"
            )
        return _level(node)
    return None


def _level(node: Node) -> str:
    return level_name(float(node.value)) if node.kind == "number" else node.source.strip("'\"")


def _dummies(factor: Factor, levels: list[Any], reduced: bool) -> list[Part]:
    variable = variable_of(factor)
    if not (kept := levels[1:] if reduced else levels):
        raise InputError(
            f"{quoted(variable.source)} is {quoted(level_name(levels[0]))} in every row, so it is "
            "collinear with the constant; drop it"
        )
    return [dummy(factor, level, "T." if reduced else "") for level in kept]


def _products(block: list[list[Part]]) -> list[Column]:
    """The columns of an interaction: every combination of one part from each factor."""
    # The first factor varies fastest, as in formulaic and R.
    return [parts[::-1] for parts in itertools.product(*block[::-1])]


@lru_cache(maxsize=256)
def _coding(terms: tuple[tuple[int, ...], ...], has_levels: tuple[bool, ...]) -> list[list[Block]]:
    """For each term, the products of factors that it expands to, with their dummy coding.

    formulaic decides this on placeholder data, so that it never evaluates what a user wrote.
    """
    # Without categories, or with only main effects beside an intercept, there is nothing to decide.
    if not any(has_levels) or (terms[0] == () and max(map(len, terms)) == 1):
        return [[[(index, has_levels[index]) for index in term]] for term in terms]
    import pandas as pd
    from formulaic import Formula

    stand_ins = {f"f{i}": ["a", "b"] if c else [0.0, 1.0] for i, c in enumerate(has_levels)}
    spelled = [":".join(f"f{index}" for index in term) or "1" for term in terms]
    matrix = Formula(spelled, _ordering="none").get_model_matrix(pd.DataFrame(stand_ins))

    def block(scoped_term: Any) -> Block:
        return [(int(one.factor.expr[1:]), one.reduced) for one in scoped_term.factors]

    return [[*map(block, term.scoped_terms)] for term in matrix.model_spec.structure]
