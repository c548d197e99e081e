"""The edits of a published file that explain or accept some of its mismatches."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reproof.check.published import PublishedValue
from reproof.check.reasons import why_no_reason
from reproof.check.verdicts import Judge
from reproof.errors import InputError, quoted, unknown
from reproof.keyed import canonical

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
Selected = dict[PublishedValue, dict[str, str]]
"""Rows of the file, each with the part of its key that each placeholder stands for."""


def selected_mismatches(judge: Judge, patterns: Sequence[str]) -> Selected:
    """The mismatches that the patterns name. Each pattern must name at least one.

    A pattern is a key or its first parts, in which `{name}` stands for any one part.
    """
    selected: Selected = {}
    for pattern in patterns:
        pieces = _PLACEHOLDER.split(canonical(pattern).rstrip("/"))
        expression = re.compile("([^/]+)".join(map(re.escape, pieces[::2])) + "(?:/.*)?")
        named = {
            value: dict(zip(pieces[1::2], found.groups(), strict=True))
            for value in judge.published
            if value.key and (found := expression.fullmatch(canonical(value.key)))
        }
        if not named:
            raise unknown("published key", pattern, (v.key for v in judge.published if v.key))
        wrong = {v: parts for v, parts in named.items() if judge.verdict(v).name == "mismatch"}
        if not wrong:
            raise InputError(f"{quoted(pattern)} has no mismatch to resolve")
        selected |= wrong
    return selected


def acceptances(selected: Selected, reason: str) -> dict[int, dict[str, str]]:
    """The new cells, by line, that accept these mismatches."""
    reason = " ".join(reason.split())
    if problem := why_no_reason(reason):
        raise InputError(problem)
    return {value.line: {"accepted": reason} for value in selected}


def explanations(selected: Selected, template: str, judge: Judge) -> dict[int, dict[str, str]]:
    """The new cells, by line, that explain these mismatches. Every explanation must hold."""
    cells = {}
    for value, parts in selected.items():
        key = template
        for name, part in parts.items():
            key = key.replace(f"{{{name}}}", part)
        verdict = judge.verdict(replace(value, explained_by=key))
        if verdict.name == "mismatch":
            cause = f"it is {judge.numbers[key]:.6g}, and {value.printed.text} was printed"
            raise InputError(
                f"{quoted(key)} does not explain {value.key}: {verdict.problem or cause}"
            )
        cells[value.line] = {"explained_by": key}
    return cells
