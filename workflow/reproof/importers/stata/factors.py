"""Stata's lists of variables, with factor and time-series operators, as the terms of a formula."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from itertools import product
from typing import NamedTuple

from reproof.errors import InputError, quoted
from reproof.importers.stata.syntax import split
from reproof.importers.stata.variables import TIME_OPERATORS, Variables

MOST_TERMS = 5_000
_OPERATOR = re.compile(
    r"(?P<continuous>c)|i?b(?P<base>n|\d+|\((?:first|last|freq\w*|#?\d+)\))"
    r"|i?(?P<levels>\d+|\([\d /]+\))|(?P<indicators>i)"
    r"|(?P<shift>[lfds])\((?P<periods>[-\d /(),]+)\)"
    rf"|(?P<time>{TIME_OPERATORS})",
    re.IGNORECASE,
)
Levels = Callable[[str], dict[str, int]]
"""From an expression to its values in the estimation sample, in order, with their frequencies."""


class Factor(NamedTuple):
    """A variable under its operators."""

    expression: str
    is_categorical: bool | None = None
    """None if no operator says so: then it is categorical only in an interaction."""
    base: str = ""
    level: str = ""
    """The one level whose indicator is meant, as in `2.region`."""


Term = tuple[Factor, ...]


def parse_terms(text: str, variables: Variables, operators: tuple[str, ...] = ()) -> list[Term]:
    """The terms of a list of variables, with `##`, brackets, patterns and ranges expanded."""
    terms: list[Term] = []
    for item in split(re.sub(r" ?(##?|-) ?", r"\1", re.sub(r"\. ", ".", text)), " "):
        crossed: list[Term] = []
        groups = split(item, "##")
        for group in groups:
            parts = [_operand(part, variables, operators) for part in split(group, "#")]
            if not parts:
                raise InputError(f"{quoted(item)} is not understood as a variable")
            own: list[Term] = [()]
            for part in parts:
                own = _products(own, part)
            if len(parts) > 1 or len(groups) > 1:
                own = [tuple(map(_interacted, term)) for term in own]
            crossed += [*own, *_products(crossed, own)]
        terms += crossed
    # a#b and b#a are one term.
    return list({tuple(sorted(term, key=str)): term for term in terms}.values())


def without_xi(text: str) -> str:
    """The interactions of the prefix `xi`, in the syntax that replaced them."""
    text = re.sub(r"\b([iI]\.\w+)\*([iI]\.\w+)", r"\1##\2", text)
    text = re.sub(r"\b([iI]\.\w+)\*(\w+)", r"\1##c.\2", text)
    return re.sub(r"\b([iI]\.\w+)\|(\w+)", r"\2 \1#c.\2", text)


def _interacted(factor: Factor) -> Factor:
    return factor._replace(is_categorical=factor.is_categorical is not False)


def _products(first: list[Term], second: list[Term]) -> list[Term]:
    if len(first) * len(second) > MOST_TERMS:
        raise InputError(f"it expands to more than {MOST_TERMS:,} terms, which is the limit")
    return [(*a, *b) for a, b in product(first, second)]


def _operand(text: str, variables: Variables, operators: tuple[str, ...]) -> list[Term]:
    *own, name = split(text, r"\.") or [""]
    operators = (*operators, *own)
    if name.startswith("(") and name.endswith(")"):
        return parse_terms(name[1:-1], variables, operators)
    shifts, levels, factor = [""], [""], Factor("")
    for operator in operators:
        found = list(_OPERATOR.finditer(operator))
        if "".join(one[0] for one in found) != operator:
            raise InputError(f"the operator {quoted(operator + '.')} is not understood")
        for one in found:
            if one["shift"] or one["time"]:
                more = [f"{one['shift']}{n}" for n in _numbers(one["periods"] or "")]
                shifts = [a + b for a, b in product(shifts, more or [one["time"]])]
            else:
                base = (one["base"] or factor.base).strip("()")
                factor = factor._replace(is_categorical=not one["continuous"], base=base)
                levels = [*map(str, _numbers((one["levels"] or "").strip("()")))] or levels
    return [
        (factor._replace(expression=variables.shifted(column, shift), level=level),)
        for column in variables.several(name)
        for shift, level in product(shifts, levels)
    ]


def _numbers(text: str) -> list[int]:
    """A list of whole numbers such as `1 3`, `1/4` or `0(2)6`."""
    numbers: list[int] = []
    for item in text.replace(",", " ").split():
        found = re.fullmatch(r"(\d{1,9})(?:(?:/|\(([1-9]\d?)\))(\d{1,9}))?", item)
        run = found and range(int(found[1]), int(found[3] or found[1]) + 1, int(found[2] or 1))
        if not run or len(run) > MOST_TERMS:
            raise InputError(f"the list of numbers {quoted(text)} is not understood")
        numbers += run
    return numbers


def written_terms(
    terms: list[Term], others: Collection[Term], levels: Levels, has_constant: bool = True
) -> list[str]:
    """The terms as a formula has them. `others` are the model's further regressors.

    `C()` is used where it gives Stata's columns. Elsewhere, as for `a#b` without `a` or `b`, each
    indicator is written out.
    """
    every = [*terms, *others]
    bases = {f.expression: f.base for term in every for f in term if f.base}
    present = {_shape(term) for term in every} | ({()} if has_constant else set())

    def base_of(factor: Factor) -> str:
        given, counts = bases.get(factor.expression, "first"), levels(factor.expression)
        if given.isdecimal() or given == "n":
            return given
        place = {"first": 0, "last": -1}.get(given, int(given[1:]) - 1 if "#" in given else None)
        if place is not None and place >= len(counts):
            raise InputError(f"the sample lacks the base level of {quoted(factor.expression)}")
        return max(counts, key=counts.__getitem__) if place is None else list(counts)[place]

    def spelled(factor: Factor, power: int) -> str:
        if factor.level:
            return f"I({factor.expression} == {factor.level})"
        if factor.is_categorical:
            has_base = bases.get(factor.expression, "n") != "n"
            return f"C({factor.expression}{f', base={base_of(factor)}' if has_base else ''})"
        return f"I({factor.expression}**{power})" if power > 1 else factor.expression

    written = []
    for term in terms:
        whole = [factor for factor in term if factor.is_categorical and not factor.level]
        has_margin = any(_shape([f for f in term if f != one]) in present for one in whole)
        if len(whole) == 1 and (has_margin or len(term) == 1):
            # C() has a base level exactly if the term without it is present; Stata, unless `ibn.`.
            is_spelled_out = has_margin == (bases.get(whole[0].expression) == "n")
        else:
            is_spelled_out = len(whole) > 1 and not has_margin
        cells = [term]
        if is_spelled_out:
            cells = [()]
            for f in term:
                own = [f._replace(level=one) for one in levels(f.expression)] if f in whole else [f]
                cells = _products(cells, [(one,) for one in own])
            rest = _shape([factor for factor in term if factor not in whole])
            if not rest or rest in present:
                base = tuple(f._replace(level=base_of(f)) if f in whole else f for f in term)
                cells = [cell for cell in cells if cell != base]
        for cell in cells:
            written.append(":".join(spelled(*each) for each in Counter(cell).items()))
    return list(dict.fromkeys(written))


def _shape(term: Collection[Factor]) -> tuple[tuple[str, bool, str], ...]:
    return tuple(sorted((f.expression, bool(f.is_categorical), f.level) for f in term))
