"""Translating `if` and `in` into a sample's condition.

In Stata a missing value is larger than every number, and a comparison is always true or false. In a
study, a comparison with a missing value is missing, and the row is left out. So each negation is
first moved inwards to its comparisons, and then each comparison that Stata finds true of a missing
value gets `or missing(x)`.
"""

import re
from typing import NamedTuple

import numpy as np

from reproof.errors import InputError, quoted
from reproof.importers.stata.variables import TIME_OPERATORS, Variables

_TOKEN = re.compile(
    r'"[^"]*"|\b(?:tin|t[dmqy]|y[mq]|[dmqy])\([^()]*\)|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?'
    rf"|(?:{TIME_OPERATORS}\.)?[^\W\d]\w*|\.[a-z]?|[<>=!~]=|\S"
)
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_WEAKEST_FIRST = (("|",), ("&",), _COMPARISONS, ("+", "-"), ("*", "/"))
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_SAME_FUNCTIONS = ("abs", "ln", "log", "log10", "exp", "sqrt", "floor", "ceil")
_DATE_PARTS = ("year", "quarter", "month")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class Node(NamedTuple):
    """An operator or a function with its operands; or else a constant, a date or a variable."""

    kind: str
    operands: tuple["Node", ...] = ()
    text: str = ""


MISSING, ZERO = Node("constant", text="."), Node("constant", text="0")


def sample_condition(condition: str, rows: str, variables: Variables, time: str | None) -> str:
    """The condition that holds in the rows that Stata would use; empty if it would use all."""
    nodes = []
    try:
        if condition:
            nodes.append(_Parser(condition, variables, time).whole())
        if rows:
            nodes.append(_row_range(rows, variables.frame.size))
        return _Writer(variables).truth(_positive(Node("&", tuple(nodes)))) if nodes else ""
    except RecursionError:
        raise InputError("its condition is nested too deeply") from None


def number_expression(text: str, variables: Variables) -> str:
    """An expression that gives a number, such as a weight."""
    return _Writer(variables).value(_Parser(text, variables, None).whole(), bare=True)


def _row_range(rows: str, size: int) -> Node:
    ends = [{"f": "1", "l": "-1"}.get(end.strip().lower(), end.strip()) for end in rows.split("/")]
    if len(ends) > 2 or not all(re.fullmatch(r"-?\d{1,12}", end) for end in ends):
        raise InputError(f"{quoted(f'in {rows}')} is not understood")
    first, last = (str(int(end) + (size + 1) * (int(end) < 0)) for end in (ends[0], ends[-1]))
    row = Node("constant", text="row()")
    return _within(row, Node("constant", text=first), Node("constant", text=last))


def _within(value: Node, low: Node, high: Node) -> Node:
    """Stata's inrange(): false of a missing value, and open at an end that is missing."""
    above = Node("|", (Node(">=", (value, low)), Node("==", (low, MISSING))))
    parts = [Node(">=", (value, low)) if low.kind in ("constant", "date") else above]
    parts = [*(parts if low != MISSING else []), Node("!=", (value, MISSING))]
    return Node("&", (*parts, *([Node("<=", (value, high))] if high != MISSING else [])))


class _Parser:
    """Recursive descent, with Stata's precedence: `!` binds most tightly, and `|` least."""

    def __init__(self, source: str, variables: Variables, time: str | None) -> None:
        self.source, self.variables, self.time = source, variables, time
        spellings = {"~=": "!=", "~": "!"}
        self.tokens = [spellings.get(token, token) for token in _TOKEN.findall(source)][::-1]

    def whole(self) -> Node:
        node = self.binary(0)
        if self.tokens:
            raise self.refusal(self.tokens[-1])
        return node

    def refusal(self, token: str) -> InputError:
        return InputError(f"{quoted(token)} in {quoted(self.source)} is not understood")

    def take(self, *wanted: str) -> str:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in wanted else ""

    def binary(self, level: int) -> Node:
        if level == len(_WEAKEST_FIRST):
            return self.power()
        node = self.binary(level + 1)
        while operator := self.take(*_WEAKEST_FIRST[level]):
            node = Node(operator, (node, self.binary(level + 1)))
        return node

    def power(self) -> Node:
        if self.take("-"):
            inner = self.power()
            is_number = inner.kind == "constant" and inner != MISSING
            return inner._replace(text=f"-{inner.text}") if is_number else Node("-", (ZERO, inner))
        node = self.atom()
        while self.take("^"):
            node = Node("**", (node, self.atom()))
        return node

    def atom(self) -> Node:
        token = self.tokens.pop() if self.tokens else ""
        if token == "!":
            return Node("!", (self.atom(),))
        if token == "(":
            (node, *more) = self.arguments()
            if more:
                raise self.refusal(",")
            return node
        if re.fullmatch(r'"[^"]*"|\.?\d.*|\.|_n', token):
            return Node("constant", text={'""': ".", "_n": "row()"}.get(token, token))
        if token.startswith("tin(") and self.time and token.count(",") == 1:
            ends = (end.strip() for end in token[4:-1].split(","))
            low, high = (Node("date", text=end) if end else MISSING for end in ends)
            return _within(Node("variable", text=self.variables.one(self.time)), low, high)
        if period := re.fullmatch(r"y([mq])\( ?(\d+) ?, ?(\d+) ?\)", token):
            return Node("date", text=f"{period[2]}{period[1]}{period[3]}")
        if date := re.fullmatch(r"t?[dmqy]\((.*)\)", token):
            return Node("date", text=date[1].strip())
        if not re.fullmatch(r"[^\W\d][\w.]*", token) or token == "_N":
            raise self.refusal(token)
        if self.take("("):
            return self.call(token)
        operators, _, name = token.rpartition(".")
        return Node("variable", text=self.variables.shifted(self.variables.one(name), operators))

    def arguments(self) -> list[Node]:
        found = [self.binary(0)]
        while self.take(","):
            found.append(self.binary(0))
        if not self.take(")"):
            raise self.refusal(self.tokens[-1] if self.tokens else "(")
        return found

    def call(self, name: str) -> Node:
        counts = {"inrange": 3, "mod": 2} | dict.fromkeys((*_SAME_FUNCTIONS, *_DATE_PARTS), 1)
        if name not in (*counts, "missing", "mi", "inlist"):
            raise self.refusal(f"{name}()")
        first, *rest = given = self.arguments()
        if len(given) != counts.get(name, len(given)) or (name == "inlist" and not rest):
            raise self.refusal(f"{name}()")
        if name in ("missing", "mi"):
            return Node("|", tuple(Node("==", (one, MISSING)) for one in given))
        if name == "inlist":
            return Node("|", tuple(Node("==", (first, one)) for one in rest))
        if name == "inrange":
            return _within(first, *rest)
        return Node("%", tuple(given)) if name == "mod" else Node("function", (first,), name)


def _positive(node: Node, negated: bool = False) -> Node:
    """The same condition as comparisons joined by `&` and `|`, each with any constant last."""
    if node.kind == "!":
        return _positive(node.operands[0], not negated)
    if node.kind in ("&", "|"):
        kind = "&" if (node.kind == "&") != negated else "|"
        parts = [_positive(operand, negated) for operand in node.operands]
        flat = [one for part in parts for one in (part.operands if part.kind == kind else [part])]
        return Node(kind, tuple(flat)) if len(flat) > 1 else flat[0]
    if node.kind not in _COMPARISONS:
        node = Node("!=", (node, ZERO))
    kind, (left, right) = _OPPOSITE[node.kind] if negated else node.kind, node.operands
    if not _may_be_missing(left) and _may_be_missing(right):
        kind, left, right = _MIRRORED.get(kind, kind), right, left
    return Node(kind, (left, right))


def _may_be_missing(node: Node) -> bool:
    return node.kind not in ("constant", "date", "!", "&", "|", *_COMPARISONS)


class _Writer:
    """Writes a parsed expression in the study file's syntax."""

    def __init__(self, variables: Variables) -> None:
        self.variables = variables

    def truth(self, node: Node, present: frozenset[Node] = frozenset()) -> str:
        """1 where Stata finds it true, and else 0 or missing. `present` cannot be missing here."""
        if node.kind == "|":
            return " or ".join(dict.fromkeys(self.truth(part, present) for part in node.operands))
        if node.kind != "&":
            return self.comparison(node, present)
        present |= {part.operands[0] for part in node.operands if _excludes_missing(part)}
        parts = dict.fromkeys(self.truth(part, present) for part in node.operands)
        return " and ".join(f"({part})" if " or " in part else part for part in parts)

    def comparison(self, node: Node, present: frozenset[Node]) -> str:
        left, right = node.operands
        first = self.value(left, bare=True)
        if right == MISSING:
            if node.kind in (">", "<="):
                raise InputError(
                    "its condition depends on Stata's extended missing values, .a to .z"
                )
            return f"{'not ' * (node.kind in ('!=', '<'))}missing({first})"
        if right.text.startswith('"') and node.kind not in ("==", "!="):
            raise InputError("strings can be compared only with == and !=")
        second = self.date(right.text, left) if right.kind == "date" else self.value(right, True)
        plain = f"{first} {node.kind} {second}"
        if not _may_be_missing(right):
            holds = node.kind in (">", ">=", "!=") and _may_be_missing(left) and left not in present
            return f"{plain} or missing({first})" if holds else plain
        a, b = f"missing({first})", f"missing({second})"
        when_missing = {"==": f"{a} and {b}", "!=": f"{a} != {b}", ">=": a, "<=": b}
        when_missing |= {">": f"{a} and not {b}", "<": f"{b} and not {a}"}
        return f"{plain} or {when_missing[node.kind]}"

    def value(self, node: Node, bare: bool = False) -> str:
        if node == MISSING or node.kind == "date":
            raise InputError("arithmetic on a date or on the missing value is not supported")
        if node.kind in ("constant", "variable"):
            return f"({node.text})" if node.text.startswith("-") and not bare else node.text
        if node.kind == "function":
            return f"{node.text}({self.value(node.operands[0], bare=True)})"
        if not _may_be_missing(node):
            truth = self.truth(_positive(node))
            return f"where(missing({truth}), 0, {truth})"
        text = f" {node.kind} ".join(map(self.value, node.operands))
        return text if bare else f"({text})"

    def date(self, literal: str, beside: Node) -> str:
        """A date such as 1990q2: as text beside a column of dates, and else as Stata's number."""
        text = literal.lower().replace(" ", "")
        if period := re.fullmatch(r"(\d{4})(?:q([1-4])|m(0?[1-9]|1[0-2]))", text):
            months = 3 if period[2] else 1
            number = (int(period[1]) - 1960) * 12 // months + int(period[2] or period[3]) - 1
            day = str(np.datetime64("1960-01") + number * months) + "-01"
        elif found := re.fullmatch(rf"([0-2]?\d|3[01])({'|'.join(_MONTHS)})(\d{{4}})", text):
            start = np.datetime64(f"{found[3]}-{_MONTHS.index(found[2]) + 1:02}-01")
            day = str(start + int(found[1]) - 1)
            number = int((np.datetime64(day) - np.datetime64("1960-01-01")).astype(int))
        elif re.fullmatch(r"\d{1,4}", text):
            number, day = int(text), f"{text}-01-01"
        else:
            raise InputError(f"the date {quoted(literal)} is not understood")
        is_column = beside.text in self.variables.columns and beside.kind == "variable"
        values = self.variables.frame.named(beside.text) if is_column else None
        is_dated = isinstance(values, np.ndarray) and values.dtype.kind == "M"
        return f'"{day}"' if is_dated else str(number)


def _excludes_missing(node: Node) -> bool:
    """Whether a comparison is false wherever its left side is missing."""
    if node.kind not in _COMPARISONS:
        return False
    if node.operands[1] == MISSING:
        return node.kind in ("!=", "<")
    return node.kind in ("<", "<=", "==") and not _may_be_missing(node.operands[1])
