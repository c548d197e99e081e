"""Model formulas. formulaic expands the terms, and whatever it would silently drop is refused.

Each factor is replaced by a stand-in name before formulaic sees it. Otherwise formulaic would pass
calls through Python's parser, which binds `^`, `&` and `|` differently, and so would turn
I((a + b)^2) into I(a + b^2).
"""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from reproof.errors import InputError, quoted
from reproof.expressions.parser import LONGEST, parse
from reproof.expressions.tokens import normalised
from reproof.expressions.tree import Node, column

MOST_TERMS = 5_000
SIDES = ("exogenous", "endogenous", "instruments")
FACTOR_START = re.compile(r"(?P<operator>%in%)|`(?P<quoted>[^`]+)`|[\w.]+\(|\{|(?P<word>[\w.]+)")
BRACKET = re.compile(r"""`[^`]*`|"[^"]*"|'[^']*'|(?P<opens>[({])|(?P<closes>[)}])""")
NUMBER = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]*")
STAND_IN = re.compile(r"_factor(\d+)_")
# Common mistakes, as patterns in a formula whose factors are stand-ins, with what to write instead.
ADVICE = {
    r"\|": "put fixed effects under `absorb`, and write instruments as [x ~ z]",
    "#": "write an interaction as a:b or a*b, and a square as I(x**2)",
    "=": "write instruments as [x ~ z]",
    "~.*~(?![^[]*])": "a formula has one ~; write instruments in brackets, as [x ~ z]",
    r"[_)\]]\s+[_(\[]|,": "join terms with +, and put a name that has spaces in backticks",
    r"[^*^\s]\s*\b(?![01]\s*([-+]|$))\d": "arithmetic goes inside I(), as in I(x / 100)",
}


@dataclass(frozen=True)
class Factor:
    """A column or a computed value in a formula, with the name that its coefficient takes."""

    name: str
    expression: Node

    def to_json(self) -> list[str]:
        is_column = self.expression.kind == "name"
        return [self.name, f"`{self.expression.value}`" if is_column else self.expression.source]

    @classmethod
    def from_json(cls, saved: list[str]) -> "Factor":
        node = parse(saved[1])
        return cls(saved[0], column(node.value) if node.kind == "name" else node)


Product = tuple[Factor, ...]
"""One term of a formula: a product of factors. The empty product is the intercept."""


@dataclass(frozen=True)
class Formula:
    """An expanded formula. `instruments` holds only the excluded instruments."""

    outcome: Factor
    exogenous: tuple[Product, ...]
    endogenous: tuple[Product, ...] = ()
    instruments: tuple[Product, ...] = ()

    @property
    def factors(self) -> list[Factor]:
        terms = (*self.exogenous, *self.endogenous, *self.instruments)
        return list(dict.fromkeys([self.outcome, *(factor for term in terms for factor in term)]))

    def to_json(self) -> dict[str, Any]:
        """An estimate keeps this, so that the jobs which read it need not import formulaic."""
        terms = {
            side: [[factor.to_json() for factor in term] for term in getattr(self, side)]
            for side in SIDES
        }
        return {"outcome": self.outcome.to_json(), **terms}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Formula":
        terms = (tuple(tuple(map(Factor.from_json, term)) for term in saved[s]) for s in SIDES)
        return cls(Factor.from_json(saved["outcome"]), *terms)


@lru_cache(maxsize=4096)
def parse_formula(source: str) -> Formula:
    if len(source) > LONGEST:
        raise InputError(f"the formula is longer than the limit of {LONGEST:,} characters")
    if not all(side.strip() for side in source.partition("~")):
        raise InputError("a formula needs an outcome, a ~ and regressors, as in: y ~ x + z")
    reader = _FormulaReader(normalised(source))
    if plain := reader.plain_sum():
        return plain
    from formulaic.errors import FormulaicError

    try:
        return reader.formula()
    except (FormulaicError, SyntaxError, ValueError, NotImplementedError):
        hints = (hint for mistake, hint in ADVICE.items() if re.search(mistake, reader.source))
        advice = next(hints, "check its brackets, and that each operator has its operands")
        raise InputError(f"cannot read the formula {quoted(source)}: {advice}") from None
    except (RecursionError, MemoryError):
        raise InputError(
            "the formula is nested beyond the limit of its parser; shorten it"
        ) from None


@cache
def _parser() -> Any:
    from formulaic.parser import DefaultFormulaParser

    return DefaultFormulaParser(feature_flags={"twosided", "multistage"})


def _is_operation(node: object) -> bool:
    return hasattr(node, "operator")


def _end_of_call(source: str, start: int) -> int:
    depth = 0
    for mark in BRACKET.finditer(source, start):
        if mark["opens"]:
            depth += 1
        elif mark["closes"]:
            depth -= 1
            if not depth:
                return mark.end()
    raise InputError(f"a bracket is not closed in {quoted(source[start:])}")


def _computed_factor(source: str) -> Factor:
    """A factor such as log(x), named as formulaic would name it unless that changes its meaning."""
    tree, name = parse(source), " ".join(source.split())
    try:
        with warnings.catch_warnings(action="ignore"):
            respelled = ast.unparse(ast.parse(name, mode="eval"))
        return Factor(respelled if parse(respelled).is_equivalent(tree) else name, tree)
    except (SyntaxError, ValueError, RecursionError, InputError):
        return Factor(name, tree)


class _FormulaReader:
    """Replaces a formula's factors by stand-ins, has formulaic expand it, and maps them back."""

    def __init__(self, source: str) -> None:
        self.factors: list[Factor] = []
        self._positions: dict[str, int] = {}
        self.source, done = "", 0
        while match := FACTOR_START.search(source, done):
            self.source += source[done : match.start()]
            done = match.end()
            if match[0] == ".":
                raise InputError(
                    "R's `.` for all other columns is not supported; list the regressors by name"
                )
            if match["operator"] or NUMBER.fullmatch(match[0]):
                self.source += match[0]
            elif name := match["quoted"] or match["word"]:
                self.source += self._stand_in(Factor(name, column(name)))
            else:
                done = _end_of_call(source, match.start())
                call = source[match.start() : done]
                self.source += self._stand_in(
                    _computed_factor(call[1:-1] if match[0] == "{" else call)
                )
        self.source += source[done:]

    def _stand_in(self, factor: Factor) -> str:
        if factor.name not in self._positions:
            self._positions[factor.name] = len(self.factors)
            self.factors.append(factor)
        return f" _factor{self._positions[factor.name]}_ "

    def restored(self, text: object) -> str:
        """The text with each stand-in replaced by its factor's name."""
        return STAND_IN.sub(lambda match: self.factors[int(match[1])].name, str(text))

    def plain_sum(self) -> Formula | None:
        """The formula if it is like y ~ a + b, which saves importing formulaic and pandas."""
        terms = [f"_factor{position}_" for position in range(1, len(self.factors))]
        is_plain = "".join(self.source.split()) == f"_factor0_~{'+'.join(terms) or 1}"
        if not is_plain or len(terms) >= MOST_TERMS - 1:
            return None
        return Formula(self.factors[0], ((), *((factor,) for factor in self.factors[1:])))

    def formula(self) -> Formula:
        self._count_terms(_parser().get_ast(self.source))
        sides = _parser().get_terms(self.source)
        outcomes = self._terms(getattr(sides, "lhs", ()))
        if len(outcomes) != 1 or len(outcomes[0]) != 1:
            raise InputError("a formula has one outcome; put arithmetic on it inside I()")
        found = self._right_side(outcomes[0][0], sides.rhs)
        if outcomes[0] in (*found.exogenous, *found.endogenous, *found.instruments):
            raise InputError(f"{quoted(found.outcome.name)} is both the outcome and a regressor")
        return found

    def _right_side(self, outcome: Factor, side: Any) -> Formula:
        stages = getattr(side, "deps", ())
        if len(stages) > 1:
            raise InputError("put all endogenous regressors in one bracket: [x1 + x2 ~ z1 + z2]")
        if not stages:
            return Formula(outcome, self._terms(side))
        exogenous = self._terms([term for term in side.root if not term.origin])
        endogenous = self._terms(stages[0].lhs)
        instruments = [term for term in self._terms(stages[0].rhs) if term not in ((), *exogenous)]
        for term in endogenous:
            if term in (*exogenous, *instruments):
                name = ":".join(factor.name for factor in term)
                raise InputError(f"{quoted(name)} is both endogenous and exogenous")
        return Formula(outcome, exogenous, endogenous, tuple(instruments))

    def _terms(self, terms: Any) -> tuple[Product, ...]:
        if not all(hasattr(term, "factors") for term in terms):
            raise InputError("[endogenous ~ instruments] must be added to the regressors with +")
        products = (
            tuple(self._factor(factor.expr) for factor in term.factors if factor.expr != "1")
            for term in terms
        )
        return tuple(sorted(products, key=len))

    def _factor(self, text: str) -> Factor:
        if match := STAND_IN.fullmatch(text):
            return self.factors[int(match[1])]
        # formulaic derives a name for each endogenous regressor's fitted values.
        if STAND_IN.match(text):
            raise InputError("write interactions inside the bracket: [x + x:w ~ z + z:w]")
        raise InputError(f"{self.restored(text)} cannot be a regressor; arithmetic goes inside I()")

    def _count_terms(self, node: Any) -> int:
        """A bound on the terms that `node` expands to, found before formulaic expands it."""
        # A sum leans left, and may be too long to recurse along.
        spine = []
        while _is_operation(node):
            spine.append(node)
            node = node.args[0]
        count = 1
        for node in reversed(spine):
            count = self._count_after(node, [count, *map(self._count_terms, node.args[1:])])
            if count > MOST_TERMS:
                raise InputError(f"the formula expands past the limit of {MOST_TERMS:,} terms")
        return count

    def _count_after(self, node: Any, sizes: list[int]) -> int:
        symbol, first, last = node.operator.symbol, node.args[0], node.args[-1]
        if symbol in ("**", "^"):
            if sizes[0] == 1 or not str(last).isdigit():
                power = f"{self.restored(first)}**{last}" if sizes == [1, 1] else "x**2"
                raise InputError(
                    f"in a formula, a power goes inside I(): write I({self.restored(power)})"
                )
            return int(sizes[0] ** min(int(str(last)[:3]), 64))
        if symbol in ("*", ":", "%in%"):
            if sizes == [1, 1] and not _is_operation(first) and str(first) == str(last):
                raise InputError(f"write a square as I({self.restored(first)}**2)")
            return sizes[0] * sizes[-1] + (sum(sizes) if symbol == "*" else 0)
        if symbol == "-" and str(last) != "1":
            self._refuse_removing_absent_term(node)
        return sum(sizes)

    def _refuse_removing_absent_term(self, node: Any) -> None:
        def terms(side: Any) -> set[Any]:
            found = side.to_terms()
            return set(getattr(found, "root", found))

        present = terms(node.args[0]) if len(node.args) == 2 else set()
        if absent := terms(node.args[-1]) - present:
            name = min(map(self.restored, absent))
            raise InputError(f"'- {name}' removes no term; write a difference as I(x - {name})")
