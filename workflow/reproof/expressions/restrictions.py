"""Hypotheses such as `educ = exper = 0`, as expressions that are zero when they hold."""

import re
from collections.abc import Iterable
from itertools import pairwise

from reproof.expressions.parser import COMPARING, Parser
from reproof.expressions.tree import Node, column

LEVEL = re.compile(r"\[[^\[\]]*\](?=:|$)")


def parse_restrictions(source: str) -> list[Node]:
    """The expressions that a hypothesis sets to zero: a - b and b - 0 for `a = b = 0`."""
    parser = Parser(source)
    sides = [parser.expression(COMPARING)]
    while parser.accept("=") or parser.accept("=="):
        sides.append(parser.expression(COMPARING))
    parser.expect("")
    return [Node("operator", "-", pair, source) for pair in pairwise(sides)] or sides


def joint_restrictions(sources: Iterable[str], terms: list[str]) -> list[Node]:
    """All the restrictions of one test, on a fit that has these terms."""
    written = (node for source in sources for node in parse_restrictions(source))
    return [one for node in written for one in _by_level(node, terms)]


def _by_level(restriction: Node, terms: Iterable[str]) -> list[Node]:
    """Expand a restriction on a factor, such as `C(year) = 0`, into one for each of its levels."""
    is_equation = restriction.kind == "operator" and restriction.value == "-"
    subject, *others = restriction.operands if is_equation else [restriction]

    def factors(name: str) -> list[str]:
        return sorted(re.sub(r"[\s`]", "", name).replace('"', "'").split(":"))

    levels = [
        column(term)
        for term in terms
        if LEVEL.search(term) and factors(LEVEL.sub("", term)) == factors(subject.source)
    ]
    if not levels:
        return [restriction]
    return [Node("operator", "-", (level, *others)) if others else level for level in levels]
