"""Evaluating an expression's tree, in a scope that supplies the values of its names."""

import re
from contextlib import suppress
from functools import reduce

import numpy as np

from reproof.errors import InputError, quoted, require
from reproof.expressions.functions import BINARY, CALENDAR, COMPARE, NUMERIC, UNARY, unless_missing
from reproof.expressions.signatures import AGGREGATES, CATEGORICAL, NUMBERING, SHIFTS, STANDARDISERS
from reproof.expressions.tree import Node
from reproof.expressions.values import Array, Text, Value, as_number, as_shown, is_date, is_missing

MISSING = Node("number", "nan")
# NumPy would also take 19901231 for a year, and 1990 for its first day.
DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?")


class Scope:
    """Supplies the values of names, and of the functions that work across rows."""

    def named(self, name: str) -> Value:
        raise NotImplementedError

    def named_call(self, call: Node) -> Value | None:
        """The value of a call that is itself a name in this scope, like the coefficient log(x)."""
        return None

    def across_rows(self, call: Node) -> Value:
        """The value of an aggregate, of lag(), lead() or diff(), or of row() or group()."""
        raise InputError(f"{call.value}() works on the data's rows, and there are none here")

    def value_labels(self, name: str) -> dict[float, str]:
        return {}


def evaluate(node: Node, scope: Scope) -> Value:
    """The value of a tree, of shape (..., rows), or (..., 1) if it is constant.

    An undefined result, such as log(0) or 1/0, is missing.
    """
    match node.kind:
        case "name":
            return scope.named(node.value)
        case "text":
            return Text(np.zeros(1, dtype=np.intp), (node.value,))
        case "number":
            result: Value = np.array([float(node.value)])
        case "operator" | "call":
            with np.errstate(all="ignore"):
                result = _operation(node, scope) if node.kind == "operator" else _call(node, scope)
        case _:
            raise InputError(
                f"{quoted(node.source)} cannot stand here; a list is allowed only after `in`, "
                "as in x in [1, 2]"
            )
    if isinstance(result, Text) or is_date(result) or not np.isinf(result).any():
        return result
    return np.where(np.isinf(result), np.nan, result)


def number(node: Node, scope: Scope) -> Array:
    """As `evaluate`, but refusing text and dates."""
    return as_number(evaluate(node, scope), node.source)


def _operation(node: Node, scope: Scope) -> Array:
    symbol, first, last = node.value, node.operands[0], node.operands[-1]
    if len(node.operands) == 1:
        return UNARY[symbol](number(first, scope))
    left = evaluate(first, scope)
    if symbol in BINARY:
        right = evaluate(last, scope)
        if symbol == "-" and is_date(left) and is_date(right):
            return np.asarray((left - right) / np.timedelta64(1, "D"))
        return BINARY[symbol](as_number(left, first.source), as_number(right, last.source))
    if symbol in COMPARE:
        return _compare(symbol, first, left, last, scope)
    matches = (_compare("==", first, left, item, scope) for item in last.operands)
    found = reduce(BINARY["or"], matches, np.zeros(1))
    return found if symbol == "in" else UNARY["not"](found)


def _compare(symbol: str, first: Node, left: Value, last: Node, scope: Scope) -> Array:
    right = evaluate(last, scope)
    if last.kind == "text":
        right = _literal_like(left, first, last.value, scope)
    elif first.kind == "text":
        left = _literal_like(right, last, first.value, scope)
    if isinstance(left, Text) and isinstance(right, Text):
        if symbol not in ("==", "!="):
            raise InputError(
                f"{quoted(first.source)} holds text, which has no order; compare it with == or !=, "
                f"not {symbol}"
            )
        sides = [np.where(t.codes < 0, np.nan, t.codes) for t in _shared_levels(left, right)]
    elif is_date(left) and is_date(right):
        sides = [left, right]
    else:
        sides = _at_one_precision(as_number(left, first.source), as_number(right, last.source))
    return unless_missing(COMPARE[symbol](*sides), *sides)


def _at_one_precision(left: Array, right: Array) -> list[Array]:
    """Prepare a comparison, so that a 0.3 stored in single precision equals a typed 0.3."""
    sides = [left.real, right.real]
    is_close = (sides[0].astype(np.float32) == sides[1].astype(np.float32)) & (sides[0] != sides[1])
    if not is_close.any():
        return sides
    return [np.where(is_close, as_shown(np.where(is_close, side, 0.0)), side) for side in sides]


def _literal_like(other: Value, node: Node, text: str, scope: Scope) -> Value:
    """Convert quoted text to the type of `other`: a date, a level or a labelled code."""
    if is_date(other):
        with suppress(ValueError):
            if DATE.fullmatch(text):
                return np.array([text], dtype="datetime64[s]")
        raise InputError(f"{quoted(text)} is not a date; write dates as in 1990-12-31")
    codes = {label: code for code, label in scope.value_labels(node.value).items()}
    levels = other.levels if isinstance(other, Text) else tuple(codes)
    if not isinstance(other, Text) and not codes:
        raise InputError(
            f"{quoted(node.source)} holds numbers, but is compared with the text {quoted(text)}"
        )
    require(f"value of {node.source}", text, levels)
    if isinstance(other, Text):
        return Text(np.array([levels.index(text)]), levels)
    return np.array([codes[text]])


def _shared_levels(first: Text, second: Text) -> tuple[Text, Text]:
    if first.levels == second.levels:
        return first, second
    levels = tuple(sorted({*first.levels, *second.levels}))
    return first.recoded(levels), second.recoded(levels)


def _call(node: Node, scope: Scope) -> Value:
    if (named := scope.named_call(node)) is not None:
        return named
    function, arguments = node.value, node.arguments
    if function in NUMERIC and (function not in AGGREGATES or len(arguments) > 1):
        if node.keyword("by"):
            raise InputError(
                f"{function}() of several values works row by row, so it takes no `by`"
            )
        return NUMERIC[function](*[number(argument, scope) for argument in arguments])
    if function in AGGREGATES or function in SHIFTS or function in NUMBERING:
        return scope.across_rows(node)
    if function in STANDARDISERS:
        mean, sd = (Node("call", name, node.operands) for name in ("mean", "sd"))
        centred = number(arguments[0], scope) - number(mean, scope)
        return centred / number(sd, scope) if function == "scale" else centred
    if function in CATEGORICAL:
        raise InputError(
            f"{quoted(node.source)} can only be a term of a formula, not part of an expression"
        )
    if function in ("where", "ifelse"):
        return _where(number(arguments[0], scope), *arguments[1:], scope=scope)
    value = evaluate(arguments[0], scope)
    if function in CALENDAR:
        if not is_date(value):
            raise InputError(
                f"{function}() takes dates, but {quoted(arguments[0].source)} does not hold dates"
            )
        return unless_missing(
            CALENDAR[function](value.astype("datetime64[M]").astype(np.int64)), value
        )
    return is_missing(value).astype(float) if function == "missing" else value


def _where(condition: Array, first: Node, second: Node = MISSING, *, scope: Scope) -> Value:
    then, otherwise = evaluate(first, scope), evaluate(second, scope)
    if isinstance(then, Text) and second is MISSING:
        otherwise = Text(np.array([-1]), then.levels)
    if isinstance(then, Text) and isinstance(otherwise, Text):
        then, otherwise = _shared_levels(then, otherwise)
        codes = np.where(condition.real != 0, then.codes, otherwise.codes)
        return Text(np.where(np.isnan(condition), -1, codes), then.levels)
    then, otherwise = as_number(then, first.source), as_number(otherwise, second.source)
    return unless_missing(np.where(condition.real != 0, then, otherwise), condition)
