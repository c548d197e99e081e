"""The keys of a table's numbers."""

import math
from collections import Counter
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
from reproof.importers.pairing.scoring import Comparison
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
    exact = Comparison.of(table, catalogue, lenient=False)
    keys = _in_passes(exact, fits)
    if 2 * len(keys) < len(table.numbers):
        # Where the data were distributed with fewer digits, few numbers agree to their last.
        lenient = Comparison.of(table, catalogue, lenient=True)
        near, least = _in_passes(lenient, fits), max(LEAST_NEAR_SHARE * len(table.numbers), 7)
        if len(near) > 2 * len(keys) and len(lenient.agreeing(near)) > least:
            keys = near
    keys = _labelled_values(exact) | keys
    return [catalogue.keys[keys[at]] if at in keys else "" for at in range(len(table.numbers))]


def _in_passes(comparison: Comparison, named: dict[int, int]) -> dict[int, int]:
    """Pair the table, and then what is left, such as a row of control means, as a new table."""
    keys, _, _, left, tied = _one_pass(comparison, named)
    for _ in range(FURTHER_PASSES):
        left = [at for at in left if at not in keys]
        further = _one_pass(comparison.only(left), {}).keys if left else {}
        found = dict(_new_keys({left[at]: key for at, key in further.items()}, keys, comparison))
        # Leftovers have no structure around them to confirm their keys, so most must agree.
        if not found or len(comparison.agreeing(found)) < 0.75 * len(found):
            break
        keys |= found
    doubtful = Review(comparison, tied | keys).doubtful(named.values())
    return {at: key for at, key in keys.items() if at not in doubtful}


def _new_keys(
    found: dict[int, int], earlier: dict[int, int], comparison: Comparison
) -> Iterator[tuple[int, int]]:
    """The keys that a later pass found, less those that the earlier keys speak against."""
    table, catalogue, _ = comparison
    used, fits = set(earlier.values()), {at: catalogue.parts(k)[0] for at, k in earlier.items()}
    shown = {(table.numbers[at].column, catalogue.outcomes[fit]) for at, fit in fits.items()}
    columns, outcomes = {column for column, _ in shown}, {outcome for _, outcome in shown} - {""}
    sizes = Counter((table.numbers[at].row, catalogue.parts(key)[:2]) for at, key in found.items())
    for at, key in found.items():
        number, (fit, term, _) = table.numbers[at], catalogue.parts(key)
        is_lone = sizes[number.row, (fit, term)] == 1 and fit in fits.values()
        # Such as the mean of one column's outcome, printed under another column.
        column, name = number.column, catalogue.terms[term]
        is_misplaced = column in columns and name in outcomes and (column, name) not in shown
        if not (key in used or is_lone or is_misplaced):
            yield at, key


def _one_pass(comparison: Comparison, named: dict[int, int]) -> _Pairing:
    """The best pairing over the table's possible layouts, and its transpose if need be."""
    best, size = _Pairing({}, 0.0, 0, [], {}), len(comparison.matchers)
    layout = Layout(comparison, named)
    for blocks in layout.partitions() if named or layout.strength >= LEAST_STRENGTH else []:
        if (found := _paired(layout, blocks)) and (not best.keys or found.evidence > best.evidence):
            best = found
        is_complete = len(best.keys) == size <= best.agreeing / 0.8
        # A fit for each entry can explain anything, so then the transpose is still worth trying.
        if named or (is_complete and all(block.is_column for block in blocks)):
            return best
        if is_complete:
            break
    if best.agreeing > max(0.75 * size, 100):
        return best
    layout = Layout(comparison._replace(table=_transposed(comparison.table)), {})
    blocks = layout.blocks((True,) * len(layout.groups))
    if layout.strength < LEAST_STRENGTH or not (turned := _paired(layout, blocks)):
        return best
    is_better = turned.evidence > best.evidence + 2 and turned.agreeing >= 0.85 * best.agreeing
    return turned if is_better or not best.keys else best


def _paired(layout: Layout, blocks: list[Block]) -> _Pairing | None:
    """The pairing for one division into blocks, unless chance could explain it.

    Terms and statistics are decided given the fits, and the fits given those, in turn.
    """
    assignment = Assignment(layout, blocks)
    for _ in range(2):
        guesses = [block.fit for block in blocks]
        assignment.revise()
        FitChooser(assignment).choose()
        if guesses == [block.fit for block in blocks]:
            break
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
    # A key that is used again is no further evidence.
    scores = {key: layout.comparison.score(at, key) for at, key in keys.items()}
    cost = sum(block.fit >= 0 for block in blocks) * (1 + math.log(1 + len(catalogue.fits)))
    # A few cells picked out of a large table may well agree by chance.
    least = LEAST_STRENGTH + cost * (2 * len(keys) < len(layout.table.numbers))
    if not keys or not (
        _is_convincing(scores, catalogue, least) or any(b.is_named for b in blocks)
    ):
        return None
    evidence = sum(min(max(score, 0), 4) for score in scores.values()) + len(keys) - cost
    return _Pairing(keys, evidence, len(layout.comparison.agreeing(keys)), sorted(leftovers), tied)


def _is_convincing(scores: dict[int, float], catalogue: Catalogue, least: float) -> bool:
    """Whether several keys agree, with this much evidence, besides those that fits share."""
    names = {key: catalogue.statistic_name(key) for key in scores}
    informative = [score for key, score in scores.items() if names[key] not in SHARED]
    means = {catalogue.values[key]: scores[key] for key in scores if names[key] == "mean_y"}
    if len(means) > 2 and not informative:
        informative = list(means.values())
    return sum(score > 0 for score in informative) > 1 and sum(informative) > least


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
    return next((int(k) for k in others if assignment.layout.comparison.score(number, k) > 0), -1)


def _transposed(table: PrintedTable) -> PrintedTable:
    """For tables with a fit in each row and a term in each column."""
    rows = [Row(headings[-1] if headings else "") for headings in table.columns]
    numbers = [replace(each, row=each.column, column=each.row) for each in table.numbers]
    return replace(table, rows=rows, columns=[(row.label,) for row in table.rows], numbers=numbers)


def _labelled_values(comparison: Comparison) -> dict[int, int]:
    """Numbers that are among the study's `values`. Both their label and their value must agree."""
    table, catalogue, _ = comparison
    is_value = catalogue.statistic_of == catalogue.statistic_index.get("value", -1)
    found = {}
    for key in is_value.nonzero()[0]:
        name = catalogue.terms[catalogue.parts(key)[1]]
        is_named = [label_evidence(row.label, name, catalogue) >= SAME for row in table.rows]
        for at, number in enumerate(table.numbers):
            if is_named[number.row] and comparison.score(at, key) > 0:
                found[at] = int(key)
    return found
