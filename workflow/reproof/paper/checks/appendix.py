"""The appendix's lists of numbers that are not exact, and that have no place in a printed table."""

import re
from collections.abc import Callable
from functools import partial
from itertools import takewhile

from reproof.check.records import Check, Hint
from reproof.exhibits.labels import capitalised, in_sentence
from reproof.exhibits.printed import grouped
from reproof.keyed import canonical
from reproof.paper.built import BuiltStudy
from reproof.paper.checks.scorecard import as_printed, with_extra_digits
from reproof.spec.config import Config
from reproof.spec.project import Project
from reproof.tables.record import Cell, Number, Panel, Row, Table

KeyNamer = Callable[[str], tuple[str, str]]
"""For a key, gives the label of its model or experiment, and a description of the number."""


def is_listed(study: BuiltStudy) -> bool:
    """Whether the study has anything to report in the appendix."""
    shown = any(check.row or check.verdict != "exact" for check in study.checks)
    return shown or any(claim.fails for claim in study.claims)


def namer(project: Project, config: Config, study: BuiltStudy) -> KeyNamer:
    """A function that describes this study's keys in words."""
    from reproof.paper.checks.key_names import key_in_words
    from reproof.results import Results
    from reproof.study.record import load_study

    declared = load_study(project.study_files()[study.name])
    return partial(key_in_words, Results(declared, project, config))


def hints(study: BuiltStudy) -> list[Hint]:
    """Without those that propose nothing for a fit whose mismatches are all accepted."""
    failing = [canonical(check.key) for check in study.checks if check.fails]
    return [
        hint
        for hint in study.hints
        if hint.remedy
        or any(key.startswith(canonical(f"{hint.model}/{hint.sample}/")) for key in failing)
    ]


def other_computation(check: Check, name: KeyNamer) -> str:
    """The computation that gives an explained number's printed value, in words."""
    whole, part = name(check.explained_by)
    return in_sentence(whole or part)


def mismatch_in_words(check: Check) -> str:
    stars = " in the stars alone" if check.has_wrong_stars else ""
    accepted = f", accepted: {in_sentence(check.accepted.rstrip('.'))}" if check.accepted else ""
    return f"Mismatch{stars}{accepted}"


def tables(study: BuiltStudy, name: KeyNamer) -> dict[str, Table]:
    """The study's tables that have any rows, by kind."""

    def with_verdict(*verdicts: str) -> list[Check]:
        unplaced = [check for check in study.checks if not check.row]
        return [check for verdict in verdicts for check in unplaced if check.verdict == verdict]

    found = {
        "differing": _differing(study, with_verdict("mismatch", "explained"), name),
        "banded": _banded(study, with_verdict("rounding", "simulation"), name),
        "unchecked": _unchecked(study, with_verdict("unchecked")),
    }
    return {kind: table for kind, table in found.items() if table.panels}


def _differing(study: BuiltStudy, checks: list[Check], name: KeyNamer) -> Table:
    """Mismatched and explained numbers, in a panel for each reason."""
    work, explained = _common_work(checks), any(check.explanation for check in checks)

    def reason(check: Check) -> str:
        if check.verdict == "explained":
            return f"Explained by another computation: {other_computation(check, name)}"
        return mismatch_in_words(check) + (f" ({check.note})" if check.note else "")

    def row(check: Check) -> Row:
        place = check.source_and_table.removeprefix(work).lstrip(", ")
        whole, part = name(check.key)
        other = [_number(check.explained_by, check.explanation, check)] * explained
        # A place in the source says which model is meant, and says it more briefly.
        label = _joined_label(place or whole, part)
        return Row(label, [*_compared(check), *other])

    panels = [
        Panel(list(map(row, group)), title) for title, group in grouped(checks, reason).items()
    ]
    header = Row(work, ["Printed", "Computed", *["Other computation"] * explained])
    return Table(study.title, [header], panels)


def _banded(study: BuiltStudy, checks: list[Check], name: KeyNamer) -> Table:
    """Numbers within the rounding or Monte Carlo band, in a panel for each place in the source."""
    work = _common_work(checks)

    def heading(check: Check) -> str:
        place = check.source_and_table.removeprefix(work).lstrip(", ")
        where = _joined_label(place, name(check.key)[0])
        within = "rounding" if check.verdict == "rounding" else "Monte Carlo error"
        return f"{where}: within {within}" if where else f"Within {within}"

    def row(check: Check) -> Row:
        ends = [_number("", end, check) for end in (check.low, check.high)]
        return Row(name(check.key)[1], [*_compared(check), *ends])

    panels = [
        Panel(list(map(row, group)), title) for title, group in grouped(checks, heading).items()
    ]
    header = Row(work, ["Printed", "Computed", "Band, low", "Band, high"])
    return Table(study.title, [header], panels)


def _unchecked(study: BuiltStudy, checks: list[Check]) -> Table:
    """How many numbers are not checked in each place of the source."""

    def row(place: str, group: list[Check]) -> Row:
        sizes = sum(check.is_count for check in group)
        cells: list[Cell] = [Number("", n, f"{n:,}") for n in (len(group) - sizes, sizes)]
        return Row(place, cells)

    places = grouped(checks, lambda check: check.source_and_table or "Source not given")
    rows = [row(place, group) for place, group in places.items()]
    header = Row("Not checked", ["Estimates", "Counts"])
    return Table(study.title, [header], [Panel(rows)] if rows else [])


def _joined_label(wider: str, narrower: str) -> str:
    text = f"{wider}, {in_sentence(narrower)}" if wider and narrower else wider or narrower
    return capitalised(text)


def _common_work(checks: list[Check]) -> str:
    """The citation with which all the checks' sources begin, such as an author and year."""
    parts = zip(*(check.source_and_table.split(", ") for check in checks), strict=False)
    return ", ".join(same[0] for same in takewhile(lambda part: len(set(part)) == 1, parts))


def _compared(check: Check) -> list[Cell]:
    printed = check.printed if check.has_wrong_stars else as_printed(check)
    return [Number("", 0, re.sub("^-", "−", printed)), _number(check.key, check.computed, check)]


def _number(key: str, value: str, check: Check) -> Cell:
    return Number(key, float(value), with_extra_digits(check.printed, value)) if value else ""
