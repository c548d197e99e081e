"""The scorecard: the verdicts of all checks as sentences, as a table and as a picture."""

import re
from collections import Counter
from collections.abc import Callable

from reproof.check.records import Check
from reproof.exhibits.labels import joined_with_and
from reproof.paper.built import VERDICTS, BuiltStudy, counts
from reproof.tables.record import Cell, Number, Panel, Row, Table
from reproof.typeset.formats import format_number

MOST_SOURCES, MARKS_IN_A_LINE = 8, 40
MOST_ROWS_WITHOUT_CHECKS = 3
# More columns of verdicts leave no room on the page for their sum.
MOST_VERDICTS_WITH_A_SUM = 4


# Okabe and Ito's colours, and a grey. Each verdict also has its own shape, in the templates.
COLOURS = {
    "exact": "0072B2",
    "rounding": "56B4E9",
    "simulation": "009E73",
    "explained": "E69F00",
    "mismatch": "D55E00",
    "unchecked": "767676",
}


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def in_words(studies: list[BuiltStudy], link: Callable[[str, str], str] | None = None) -> str:
    """The verdicts and the claims, as plain sentences.

    `link` is given the name of each count and its digits, and returns what to write for them.
    """
    tally = counts(studies)

    def counted(name: str, one: str = "", many: str = "") -> str:
        digits, space, noun = plural(tally[name], one, many).partition(" ")
        return (link(name, digits) if link and tally[name] else digits) + (space + noun) * bool(one)

    phrases = {
        "exact": ("matches to the last digit", "match to the last digit"),
        "rounding": ("is within the rounding of the data", "are within the rounding of the data"),
        "simulation": ("is within Monte Carlo error", "are within Monte Carlo error"),
        "explained": ("comes from another computation", "come from another computation"),
        "mismatch": ("is not reproduced", "are not reproduced"),
    }
    parts = [counted(verdict, *words) for verdict, words in phrases.items() if tally[verdict]]
    sentences = [] if tally["printed"] else ["No printed numbers were given to check against."]
    if parts:
        sentences.append(
            f"Of {counted('total', 'printed number')} checked, {joined_with_and(parts)}."
        )
    if tally["unchecked"]:
        unchecked = counted("unchecked", "printed number is", "printed numbers are")
        sentences.append(f"{'A further' if parts else 'In all,'} {unchecked} not checked.")
    if tally["counts"] and parts:
        sentences.append(_estimates_and_counts(tally, counted))
    if tally["claims"]:
        holding = counted("claims_holding", "holds", "hold")
        sentences.append(f"Of {counted('claims', 'claim')} tested, {holding}.")
    return " ".join(sentences)


def _estimates_and_counts(tally: dict[str, int], counted: Callable[..., str]) -> str:
    """Estimates are counted apart from sample sizes, which are far easier to reproduce."""
    if not tally["estimates"]:
        return "The printed numbers include no estimates, only sample sizes and other counts."
    estimates = f"{counted('estimates_reproduced')} of {counted('estimates', 'estimate')}"
    noun = ("sample size or other count", "sample sizes and other counts")
    sizes = f"{counted('counts_reproduced')} of {counted('counts', *noun)}"
    return f"In all, {estimates} and {sizes} are reproduced."


def summary(studies: list[BuiltStudy]) -> Table:
    """The verdicts and claims of each study, as a table."""
    overall = counts(studies)
    verdicts = [v for v in VERDICTS if overall[v] or (v == "mismatch" and overall["total"])]
    shown = ["printed"] * (0 < len(verdicts) <= MOST_VERDICTS_WITH_A_SUM) + verdicts
    # All six verdicts leave no room for the claims, which `in_words` still counts.
    with_claims = overall["claims"] > 0 and len(verdicts) < len(VERDICTS)

    def row(label: str, these: list[BuiltStudy], rule_above: bool = False) -> Row:
        tally, key = counts(these), f"{these[0].name if len(these) == 1 else ''}::scorecard/"
        cells: list[Cell] = [
            Number(key + name, tally[name], format_number(tally[name]) if tally[name] else "–")
            for name in shown
        ]
        claims = f"{tally['claims_holding']}\xa0of\xa0{tally['claims']}" if tally["claims"] else "–"
        return Row(label, cells + [claims] * with_claims, rule_above)

    headings: list[Cell] = [name.capitalize() for name in shown]
    reported = [study for study in studies if study.checks or (study.claims and with_claims)]
    others = [study for study in reported if not study.checks]
    pooled = others if verdicts and len(others) > MOST_ROWS_WITHOUT_CHECKS else []
    listed = [study for study in reported if study not in pooled]
    rows = [row(study.title, [study]) for study in listed]
    if pooled:
        rows.append(row(f"{len(pooled)} other studies, with claims only", pooled))
    if len(rows) > 1:
        rows.append(row("All studies", studies, rule_above=True))
    notes = [f"{verdict.capitalize()}: {VERDICTS[verdict]}." for verdict in verdicts]
    if overall["accepted"]:
        accepted = plural(overall["accepted"], "mismatch is", "mismatches are")
        notes.append(f"{accepted} accepted, with the reason stated, and still counted here.")
    notes += ["Claims: how many of the paper's own assertions hold."] * with_claims
    header = Row("Study", headings + ["Claims"] * with_claims)
    return Table("Scorecard", [header], [Panel(rows)], notes=notes)


def _grouped_for_picture(studies: list[BuiltStudy]) -> dict[str, list[Check]]:
    """Group the checks by source or, if that gives too many groups, by work or by study."""
    sources = {check.source_and_table for study in studies for check in study.checks}
    # "Solow (1957), Table 1" and "Solow (1957), Table 2" are places in one work.
    starts = {source: source.rpartition(", ")[0] for source in sources}
    places = Counter(starts.values())
    works = {s: start if start and places[start] > 1 else s for s, start in starts.items()}
    labels = {source: source for source in sources} if len(sources) <= MOST_SOURCES else works
    if len(set(labels.values())) > MOST_SOURCES:
        labels = {}
    groups: dict[str, list[Check]] = {}
    for study in studies:
        for check in study.checks:
            groups.setdefault(labels.get(check.source_and_table) or study.title, []).append(check)
    return groups


def picture(studies: list[BuiltStudy]) -> dict[str, object]:
    """The values for the picture's templates: a mark for each check, by group and verdict."""
    tally, order = counts(studies), list(VERDICTS)
    return {
        "groups": {
            label: sorted(checks, key=lambda check: order.index(check.verdict))
            for label, checks in _grouped_for_picture(studies).items()
        },
        "marks_in_a_line": MARKS_IN_A_LINE,
        "colours": COLOURS,
        "legend": [verdict for verdict in VERDICTS if tally[verdict]],
    }


def with_extra_digits(printed: str, value: str) -> str:
    """A computed value, with two more digits than the source printed."""
    if not value:
        return ""
    mantissa, exponent = re.findall(r"(?:\.([0-9]*))?([eE][-+−]?[0-9]+)?\D*$", printed)[0]
    digits = min(len(mantissa) + 2, 12)
    if exponent:
        return format_number(float(value), f"sci{digits}")
    return format_number(float(value), 0 if float(value).is_integer() and not mantissa else digits)


def as_printed(check: Check) -> str:
    """The printed number without its brackets and stars, with a true minus."""
    return re.sub(r"^-", "−", check.printed.strip("()[]{}* "))
