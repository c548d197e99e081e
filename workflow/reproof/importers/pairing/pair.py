"""The keys of a table's numbers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from reproof.importers.pairing.ambiguity import Review
from reproof.importers.pairing.assignment import Assignment
from reproof.importers.pairing.blocks import Block
from reproof.importers.pairing.catalogue import WHOLE_FIT, Catalogue
from reproof.importers.pairing.fits import FitChooser
from reproof.importers.pairing.labels import SAME, label_evidence
from reproof.importers.pairing.layout import SHARED, Layout
from reproof.importers.pairing.scoring import Matcher
from reproof.importers.pairing.special_cases import (
    match_fields_of_other_terms,
    match_other_measures,
    match_rows_of_other_fits,
)
from reproof.importers.table import PrintedTable, Row

LEAST_STRENGTH = 4.0
"""The evidence, after all costs, below which a table is taken to show another study."""
LEAST_NEAR_SHARE = 0.6
FURTHER_PASSES = 2


class _Pairing(NamedTuple):
    """The index of a key for some of a table's numbers, and how well those agree."""

    keys: dict[int, int]
    evidence: float
    agreeing: int
    leftovers: list[int]
    """The numbers that have no key although they stand among those of a fit."""
    tied: dict[int, int]
    """Numbers that two fits would explain equally well, with their keys under one of those."""


def pair(
    table: PrintedTable, catalogue: Catalogue, named: Mapping[int, str] | None = None
) -> list[str]:
    """The key of each number of the table, or "". `named` gives the fits of some columns."""
    if not catalogue.keys:
        return [""] * len(table.numbers)
    fits = {column: catalogue.fits.index(fit) for column, fit in (named or {}).items()}
    exact = [Matcher(number.printed, lenient=False) for number in table.numbers]
    keys = _in_passes(table, catalogue, exact, fits)
    if 2 * len(keys) < len(table.numbers):
        # Where the data were distributed with fewer digits, few numbers agree to their last.
        lenient = [Matcher(number.printed, lenient=True) for number in table.numbers]
        near = _in_passes(table, catalogue, lenient, fits)
        close = sum(lenient[at].agrees(catalogue.values[key]) for at, key in near.items())
        if len(near) > 2 * len(keys) and close > max(LEAST_NEAR_SHARE * len(table.numbers), 7):
            keys = near
    keys = _labelled_values(table, catalogue, exact) | keys
    return [catalogue.keys[keys[at]] if at in keys else "" for at in range(len(table.numbers))]


def _in_passes(
    table: PrintedTable, catalogue: Catalogue, matchers: list[Matcher], named: dict[int, int]
) -> dict[int, int]:
    """Pair the table, and then what is left, such as a row of control means, as a new table."""
    keys, _, _, left, tied = _one_pass(table, catalogue, matchers, named)
    for _ in range(FURTHER_PASSES):
        if not (left := [at for at in left if at not in keys]):
            break
        rest = replace(table, numbers=[table.numbers[at] for at in left])
        further = _one_pass(rest, catalogue, [matchers[at] for at in left], {}).keys
        found = dict(_new_keys({left[at]: k for at, k in further.items()}, keys, table, catalogue))
        agreeing = sum(matchers[at].agrees(catalogue.values[key]) for at, key in found.items())
        # Leftovers have no structure around them to confirm their keys, so most must agree.
        if not found or agreeing < 0.75 * len(found):
            break
        keys |= found
    doubtful = Review(table, catalogue, matchers, tied | keys).doubtful(named.values())
    return {at: key for at, key in keys.items() if at not in doubtful}


def _new_keys(
    found: dict[int, int], earlier: dict[int, int], table: PrintedTable, catalogue: Catalogue
) -> Iterator[tuple[int, int]]:
    """The keys that a later pass found, less those that the earlier keys speak against."""
    used, fits, outcomes = set(earlier.values()), set(), defaultdict(set)
    for at, key in earlier.items():
        fits.add(fit := catalogue.parts(key)[0])
        outcomes[table.numbers[at].column].add(catalogue.outcomes[fit])
    sizes = Counter((table.numbers[at].row, catalogue.parts(key)[:2]) for at, key in found.items())
    for at, key in found.items():
        number, (fit, term, _) = table.numbers[at], catalogue.parts(key)
        is_lone = fit in fits and sizes[number.row, (fit, term)] == 1
        # Such as the mean of one column's outcome, printed under another column.
        columns = [
            column for column, own in outcomes.items() if catalogue.terms[term] in own - {""}
        ]
        if (
            key not in used
            and not is_lone
            and (not columns or number.column in columns or number.column not in outcomes)
        ):
            yield at, key


def _one_pass(
    table: PrintedTable, catalogue: Catalogue, matchers: list[Matcher], named: dict[int, int]
) -> _Pairing:
    """The best pairing over the table's possible layouts, and its transpose if need be."""
    best = _Pairing({}, 0.0, 0, [], {})
    layout = Layout(table, catalogue, matchers, named)
    for blocks in layout.partitions() if named or layout.strength >= LEAST_STRENGTH else []:
        found = _paired(layout, blocks)
        if found.keys and (not best.keys or found.evidence > best.evidence):
            best = found
        if named or len(best.keys) == len(table.numbers) <= best.agreeing / 0.8:
            # A fit for each entry explains anything, so the transpose may be the simpler layout.
            if named or all(block.is_column for block in blocks):
                return best
            break
    if best.agreeing > max(0.75 * len(table.numbers), 100):
        return best
    layout = Layout(_transposed(table), catalogue, matchers, {})
    if layout.strength < LEAST_STRENGTH:
        return best
    turned = _paired(layout, layout.blocks((True,) * len(layout.groups)))
    is_better = turned.evidence > best.evidence + 2 and turned.agreeing >= 0.85 * best.agreeing
    return turned if is_better or not best.keys else best


def _paired(layout: Layout, blocks: list[Block]) -> _Pairing:
    assignment = Assignment(layout, blocks)
    for _ in range(2):
        assignment.revise()
        FitChooser(assignment).choose()
    assignment.revise()
    match_rows_of_other_fits(assignment)
    match_other_measures(assignment)
    match_fields_of_other_terms(assignment)
    catalogue, keys, tied, leftovers = layout.catalogue, {}, {}, []
    for block in (block for block in blocks if block.fit >= 0):
        for entry, number in ((e, n) for e in block.entries for n in e.numbers.values()):
            fits = (block.fit, *block.rivals) if entry.fit == block.fit else (entry.fit,)
            key, *others = (_key(assignment, fit, number) for fit in fits)
            if key < 0:
                leftovers.append(number)
            elif all(math.isclose(*catalogue.values[[other, key]]) for other in others):
                keys[number] = key
            else:
                tied[number] = key
    scores = [layout.matchers[at].score(catalogue.values[[key]])[0] for at, key in keys.items()]
    # Neither a key that is used again nor a value that many fits share is further evidence.
    distinct = dict(zip(keys.values(), scores, strict=True))
    statistics = {key: catalogue.statistics[catalogue.statistic_of[key]] for key in distinct}
    informative = [score for key, score in distinct.items() if statistics[key] not in SHARED]
    means = {
        catalogue.values[key]: distinct[key] for key in distinct if statistics[key] == "mean_y"
    }
    if len(means) > 2 and not informative:
        informative = list(means.values())
    choices = sum(block.fit >= 0 for block in blocks) * (1 + math.log(1 + len(catalogue.fits)))
    # A few cells picked out of a large table may well agree by chance.
    least = LEAST_STRENGTH + choices * (2 * len(keys) < len(layout.table.numbers))
    is_sound = sum(score > 0 for score in informative) > 1 and sum(informative) > least
    if not is_sound and not any(block.is_named for block in blocks):
        return _Pairing({}, 0.0, 0, [], {})
    evidence = sum(min(max(score, 0), 4) for score in distinct.values()) + len(keys) - choices
    return _Pairing(keys, evidence, sum(score > 0 for score in scores), sorted(leftovers), tied)


def _key(assignment: Assignment, fit: int, number: int) -> int:
    if number not in assignment.meanings:
        return -1
    table, catalogue = assignment.table, assignment.catalogue
    term, statistic = assignment.meanings[number]
    keys = catalogue.key_at[catalogue.subjects[fit, term]]
    if catalogue.statistics[statistic] == "n" and table.numbers[number].printed.digits % 1:
        return -1
    if keys[statistic] >= 0 or term != WHOLE_FIT:
        return int(keys[statistic])
    # One row may show R² for a linear model and the pseudo-R² for a logit.
    others = keys[catalogue.statistics_called(table.rows[table.numbers[number].row].statistics)]
    matcher = assignment.layout.matchers[number]
    return next((int(key) for key in others if matcher.agrees(catalogue.values[key])), -1)


def _transposed(table: PrintedTable) -> PrintedTable:
    """For tables with a fit in each row and a term in each column."""
    rows = [Row(headings[-1] if headings else "") for headings in table.columns]
    numbers = [replace(each, row=each.column, column=each.row) for each in table.numbers]
    return replace(table, rows=rows, columns=[(row.label,) for row in table.rows], numbers=numbers)


def _labelled_values(
    table: PrintedTable, catalogue: Catalogue, matchers: list[Matcher]
) -> dict[int, int]:
    """Numbers that are among the study's `values`. Both their label and their value must agree."""
    is_value = catalogue.statistic_of == catalogue.statistic_index.get("value", -1)
    found = {}
    for key in is_value.nonzero()[0]:
        name = catalogue.terms[catalogue.parts(key)[1]]
        is_named = [label_evidence(row.label, name, catalogue) >= SAME for row in table.rows]
        for at, number in enumerate(table.numbers):
            if is_named[number.row] and matchers[at].agrees(catalogue.values[key]):
                found[at] = int(key)
    return found
