"""The parser of expressions. It builds a tree, runs no code, and limits the tree's size."""

from functools import lru_cache

from reproof.errors import InputError, quoted
from reproof.expressions.signatures import check_call, depth_cost, evaluation_count
from reproof.expressions.tokens import BOOLEANS, Token, normalised, tokens
from reproof.expressions.tree import Kind, Node

LONGEST = 20_000
DEEPEST = 200
MOST_STEPS = 20_000

ADVICE = {"=": "; compare with ==", ".": "; test for a missing value with missing(x)"}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# An operator with a higher precedence binds more tightly.
NOT, COMPARING, SIGN = 3, 4, 7
PRECEDENCE = {
    **{"or": 1, "and": 2},
    **dict.fromkeys((*COMPARISONS, "in", "not in"), COMPARING),
    **{"+": 5, "-": 5, "*": 6, "/": 6, "//": 6, "%": 6, "**": 8, ":": 9},
}


class Parser:
    """Precedence climbing, with Python's precedences and R's and Stata's spellings besides."""

    def __init__(self, source: str) -> None:
        if len(source) > LONGEST:
            raise InputError(f"the expression is longer than the limit of {LONGEST:,} characters")
        self.source = normalised(source)
        self.tokens = list(tokens(self.source))
        self.position = self.nesting = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    @property
    def symbol(self) -> str | None:
        return self.next.value if self.next.kind == "symbol" else None

    def take(self) -> Token:
        if self.symbol == "":
            raise self.unexpected()
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, symbol: str) -> bool:
        if self.symbol != symbol:
            return False
        self.position += 1
        return True

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            raise self.unexpected()

    def unexpected(self) -> InputError:
        if self.symbol == "":
            return InputError(f"the expression {quoted(self.source)} ends too soon")
        advice = ADVICE.get(self.next.value, "")
        if self.next.kind == "name":
            advice = "; a name with spaces goes in backticks"
        return InputError(f"unexpected {quoted(self.next.value)} in {quoted(self.source)}{advice}")

    def node(self, kind: Kind, value: str, start: int, *operands: Node) -> Node:
        """Build a node from `start` to the last token taken, and enforce the limits."""
        function = value if kind == "call" else ""
        depth = depth_cost(function) + max((operand.depth for operand in operands), default=0)
        self.limit(depth)
        steps = 1 + evaluation_count(function) * sum(operand.steps for operand in operands)
        if steps > MOST_STEPS:
            raise InputError(
                f"the expression takes more than the limit of {MOST_STEPS:,} steps to evaluate; "
                "split it into several `variables`"
            )
        source = self.source[start : self.tokens[self.position - 1].end]
        return Node(kind, value, operands, source, depth, steps)

    def limit(self, depth: int) -> None:
        if depth > DEEPEST:
            raise InputError(f"the expression is deeper than the limit of {DEEPEST} levels")

    def expression(self, weakest: int = 0) -> Node:
        """Parse operands and operators for as long as their precedence is above `weakest`."""
        self.nesting += 1
        self.limit(self.nesting)
        start = self.next.start
        left, compared = self.operand(), None
        while PRECEDENCE.get(self.symbol or "", 0) > weakest:
            symbol = self.take().value
            right = self.expression(SIGN if symbol == "**" else PRECEDENCE[symbol])
            if symbol in COMPARISONS and compared:
                # 1 < x <= 5 is 1 < x and x <= 5.
                link = self.node("operator", symbol, start, compared, right)
                left = self.node("operator", "and", start, left, link)
            else:
                left = self.combined(symbol, start, left, right)
            compared = right if symbol in COMPARISONS else None
        self.nesting -= 1
        return left

    def combined(self, symbol: str, start: int, left: Node, right: Node) -> Node:
        if symbol == ":":
            return self.term(start)
        if symbol in ("in", "not in") and right.kind != "list":
            raise InputError(f"'{symbol}' takes a list, as in: x {symbol} [1, 2]")
        return self.node("operator", symbol, start, left, right)

    def term(self, start: int) -> Node:
        """A coefficient's name as the formula spells it, such as educ:age or C(region)[T.2]."""
        written = self.source[start : self.tokens[self.position - 1].end]
        return self.node("name", written.replace("`", ""), start)

    def operand(self) -> Node:
        token = self.take()
        kind, value, start, _ = token
        if kind == "number" or value in BOOLEANS:
            return self.node("number", str(BOOLEANS.get(value, value)), start)
        if kind == "text":
            return self.node("text", value[1:-1], start)
        if kind == "name":
            return self.named(token)
        if value in ("-", "+", "not"):
            operand = self.expression(NOT if value == "not" else SIGN)
            return operand if value == "+" else self.node("operator", value, start, operand)
        if value in ("(", "["):
            items = self.items(")" if value == "(" else "]")
            is_group = value == "(" and len(items) == 1
            return items[0] if is_group else self.node("list", "", start, *items)
        self.position -= 1
        raise self.unexpected()

    def named(self, token: Token) -> Node:
        name = token.value.strip("`")
        if not self.accept("("):
            found = self.node("name", name, token.start)
        elif name == "c":
            found = self.node("list", "", token.start, *self.items(")"))
        else:
            found = self.node("call", name.removeprefix("np."), token.start, *self.items(")"))
            check_call(found.value, len(found.arguments), found.keywords)
        if not self.accept("["):
            return found
        # A level, as in C(region)[T.2], is part of the name whatever it holds.
        while self.take().value != "]":
            pass
        return self.term(token.start)

    def items(self, closer: str) -> list[Node]:
        found: list[Node] = []
        while not self.accept(closer):
            if found:
                self.expect(",")
            if self.next.kind == "name" and self.tokens[self.position + 1].value == "=":
                name, _ = self.take(), self.take()
                value = self.expression()
                if name.value == "by" and value.kind == "list":
                    check_call("group", len(value.arguments), value.keywords)
                    value = self.node("call", "group", name.start, *value.operands)
                found.append(self.node("keyword", name.value, name.start, value))
            else:
                found.append(self.expression())
        return found


@lru_cache(maxsize=4096)
def parse(source: str) -> Node:
    """The tree of a whole expression."""
    parser = Parser(source)
    tree = parser.expression()
    parser.expect("")
    return tree
