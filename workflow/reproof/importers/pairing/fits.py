"""The fit of each block, given what its numbers stand for.

A block whose numbers agree with a fit takes it. The others are inferred by analogy: if every known
fit in a column has the same regressors, and every one in a row the same outcome, then the block
where they cross has the fit with both, whatever its numbers say.
"""

import math
from collections import Counter, defaultdict
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reproof.importers.pairing.assignment import Assignment
from reproof.importers.pairing.blocks import Block
from reproof.importers.pairing.catalogue import WHOLE_FIT, Floats, Indices
from reproof.importers.pairing.labels import SAME, label_evidence
from reproof.importers.pairing.layout import SHARED
from reproof.importers.pairing.scoring import MISS

SURE, TIE = 3.0, 0.4
MOST_FOR_FIT = 6.0
"""A number that stands in the wrong place agrees with the wrong fit to all of its digits."""
BLANK_CELL = -1.5
"""For a fit with a term that the table has a row for, but leaves blank in this column."""
AGAINST_ANALOGY = -3.0
Mask = NDArray[np.bool_]


class _Support(NamedTuple):
    """How a block's numbers agree with each fit. Every array has an element for each fit."""

    evidence: Floats
    is_plausible: Mask
    """Enough of the numbers agree, counts apart."""
    is_perfect: Mask
    agreeing: Indices
    informative: Indices
    """How many agree, apart from counts and from numbers such as 0.000."""
    lead_keys: Indices
    """The key that the block's first estimate would get. It shows whether a fit is used twice."""


class FitChooser:
    """Gives every block of a table its fit, or -1 where none is supported."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.blocks = assignment, assignment.blocks
        self.layout, self.catalogue = assignment.layout, assignment.catalogue
        self.row_terms = {
            entry.row: entry.term
            for block in self.blocks
            for entry in block.entries
            if block.is_column and entry.term > WHOLE_FIT and len(entry.numbers) > 1
        }
        self.support = {block: self._support(block) for block in self.blocks}
        self.plausible: dict[int, list[bool]] = defaultdict(list)
        """For each block of each group, whether it agrees with any fit."""
        for block, support in self.support.items():
            self.plausible[block.group].append(bool(support.is_plausible.any()))
        self.uses = np.zeros(len(self.catalogue.values), dtype=np.intp)
        self.by_group: dict[int, list[dict[str, str]]] = defaultdict(list)
        self.by_rows: dict[frozenset[int], list[dict[str, str]]] = defaultdict(list)

    def choose(self) -> None:
        """First the fits that a block's own numbers single out, and then the others by analogy."""
        for block in self.blocks:
            block.rivals = ()
            self._settle(block, block.fit if block.is_named else -1)
        blocks = sorted(self.blocks, key=lambda block: -self.support[block].evidence.max())
        for block in blocks:
            if block.fit < 0:
                self._settle(block, self._sure_fit(block))
        for turn in range(3):
            constant = _constant_features(self.by_group), _constant_features(self.by_rows)
            for block in blocks:
                # A wrong number may have led to the wrong fit, so reconsider it among the others.
                if turn == 1 and self._is_doubtful(block):
                    before = self._withdraw(block)
                    after = self._likely_fit(block, *constant)
                    self._settle(block, after if after >= 0 else before)
                elif block.fit < 0:
                    self._settle(block, self._likely_fit(block, *constant))
        unsettled = [self.support[block].informative for block in blocks if block.fit < 0]
        for block in (block for block in blocks if unsettled and self._is_doubtful(block)):
            # Where one or two numbers decided, a block without a fit may have as good a claim.
            own = max(self.support[block].informative[block.fit], 1)
            if own < 3 and any(informative[block.fit] >= own for informative in unsettled):
                self._withdraw(block)
        # A fit that is certainly shown elsewhere is no rival.
        settled = [(self.support[block], block.fit) for block in blocks if block.fit >= 0]
        certain = {each.lead_keys[fit] for each, fit in settled if each.informative[fit] > 1}
        for block in blocks:
            keys = self.support[block].lead_keys
            block.rivals = tuple(fit for fit in block.rivals if keys[fit] not in certain)

    def _support(self, block: Block) -> _Support:
        catalogue = self.catalogue
        size = len(catalogue.fits)
        evidence, lead_keys = np.zeros(size), np.full(size, -1)
        informative = np.zeros(size, dtype=np.intp)
        # Of all numbers, of those that tell fits apart, and of estimates.
        agreeing, counts = np.zeros((3, size), dtype=np.intp), np.zeros(3)
        for number in block.numbers:
            if not (meaning := self.assignment.meanings.get(number)):
                continue
            keys = catalogue.key_at[catalogue.subjects[:-1, meaning.term], meaning.statistic]
            scores = self.layout.matchers[number].score(catalogue.values[keys])
            name = catalogue.statistics[meaning.statistic]
            kinds = np.array([True, name not in SHARED, name == "estimate"])
            scores = np.minimum(scores, MOST_FOR_FIT)
            evidence += scores if kinds[1] or not block.is_column else np.minimum(scores, 1.0)
            if not counts[0] or (kinds[1] and not counts[1]):
                lead_keys = keys
            agreeing[kinds] += scores > MISS
            counts += kinds
            informative += kinds[1] & (scores > 1)
        blank = block.rows - {entry.row for entry in block.entries}
        for term in (self.row_terms[row] for row in blank if row in self.row_terms):
            evidence += BLANK_CELL * (catalogue.subjects[:-1, term] >= 0)
        shares = agreeing / np.maximum(counts, 1)[:, None]
        by_estimates = shares[2] >= 0.6
        by_all = (shares[1] >= 0.5) & ((counts[2] < 3) | (shares[2] > 0.3))
        is_mean = not block.is_column and not counts[1]
        is_plausible = shares[0] >= 0.5 if is_mean else by_estimates | by_all
        return _Support(
            evidence, is_plausible, shares[0] >= 0.9, agreeing[0], informative, lead_keys
        )

    def _is_doubtful(self, block: Block) -> bool:
        return block.fit >= 0 and not (block.is_named or self.support[block].is_perfect[block.fit])

    def _settle(self, block: Block, fit: int) -> None:
        block.fit = fit
        if fit >= 0:
            self.uses[self.support[block].lead_keys[fit]] += 1
            features = self._features(block)
            self.by_group[block.group].append(features)
            self.by_rows[block.rows].append(features)

    def _withdraw(self, block: Block) -> int:
        self.uses[self.support[block].lead_keys[block.fit]] -= 1
        self.by_group[block.group].remove(self._features(block))
        self.by_rows[block.rows].remove(self._features(block))
        fit, block.fit, block.rivals = block.fit, -1, ()
        return fit

    def _features(self, block: Block) -> dict[str, str]:
        """The features of the block's fit, apart from those in which a rival differs."""
        own, *rivals = (self.catalogue.features[fit] for fit in (block.fit, *block.rivals))
        return {k: v for k, v in own.items() if all(rival.get(k) == v for rival in rivals)}

    def _scores(self, block: Block) -> Floats:
        """A fit that another block shows is taken again only if nearly every number agrees."""
        support = self.support[block]
        is_used = self.uses[support.lead_keys] > 0
        is_open = (support.lead_keys >= 0) & (~is_used | support.is_perfect)
        return np.where(is_open, support.evidence - is_used, -np.inf)

    def _sure_fit(self, block: Block) -> int:
        """The fit that the block's own numbers single out."""
        support = self.support[block]
        scores = np.where(support.is_plausible, self._scores(block), -np.inf)
        best, rivals = int(scores.argmax()), max(np.isfinite(self._scores(block)).sum(), 1)
        is_alone = (scores > scores[best] - 1.5).sum() == 1
        is_sure = scores[best] - math.log(rivals) > SURE and support.agreeing[best] > 1
        return best if is_sure and is_alone else -1

    def _likely_fit(self, block: Block, down: set[str], across: set[str]) -> int:
        """The best fit given the block's neighbours, or -1.

        `down` and `across` are the features that stay the same along columns and along rows.
        """
        catalogue, support = self.catalogue, self.support[block]
        scores, entry = self._scores(block), block.entries[0]
        exists = support.lead_keys >= 0
        in_column = _expected(self.by_group[block.group], down)
        in_row = _expected(self.by_rows[block.rows], across)
        # A feature that is the same down this column is not for the row to decide.
        expected = in_row | in_column
        if not block.is_column and (outcome := self._outcome_of_row(block, exists)):
            in_row = {"outcome": outcome}
            expected = in_row | expected
        is_analogue = exists.copy()
        for feature, value in expected.items():
            is_analogue &= catalogue.feature_values[feature] == value
        is_open = is_analogue & np.isfinite(scores)
        rivals = math.log(max(np.isfinite(scores).sum(), 1))
        costs = np.where(is_open, math.log(max(is_open.sum(), 1)), rivals)
        if is_analogue.any():
            costs -= AGAINST_ANALOGY * ~is_analogue
        # Where the column leaves few fits to choose from, less agreement will do.
        is_plausible = support.is_plausible | (
            is_open & (support.informative > 0) & bool(in_column)
        )
        net = np.where(is_plausible, scores - costs, -np.inf)
        # Between equals, such as one outcome's mean in two models, a fit of the same row wins.
        neighbours = [other.fit for other in self.assignment.entries_by_row[entry.row]]
        net[[fit for fit in neighbours if fit >= 0 and fit != entry.fit]] += 0.01
        best = int(net.argmax())
        is_crossing = bool(in_column and in_row.keys() - in_column.keys())
        is_implied = is_crossing and is_analogue.sum() == 1 and is_open.any()
        if is_implied and not block.is_column:
            return (
                best
                if net[best] > SURE and support.informative[best] > 1
                else int(is_open.argmax())
            )
        if net[best] > 0 and (support.agreeing[best] > 1 or self._column_agrees(block)):
            # If one number speaks for one fit and one for another, either may be the wrong one.
            is_split = (support.informative >= max(support.informative[best], 1)) & is_analogue
            is_split &= support.evidence > support.evidence[best] - SURE
            is_rival = (net > net[best] - TIE) | (is_split & ~support.is_perfect[best])
            is_used = self.uses[support.lead_keys] > 0
            is_rival |= is_used[best] & ~is_used & support.is_perfect & exists
            block.rivals = tuple(np.flatnonzero(is_rival).tolist())
            return best
        if is_implied:
            return int(is_open.argmax())
        if (
            not block.is_column
            and entry.term == WHOLE_FIT
            and self.layout.table.rows[entry.row].statistics
        ):
            return self._common_fit(block)
        return -1

    def _column_agrees(self, block: Block) -> bool:
        """A lone equal value pairs nothing, unless most of the blocks around it agree too."""
        column = self.plausible[block.group]
        around = column if len(column) > 1 else [*chain(*self.plausible.values())]
        return sum(around) > 1 and 2 * sum(around) >= len(around)

    def _outcome_of_row(self, block: Block, exists: Mask) -> str:
        """The outcome that the row's label names, or whose mean the row shows in another column."""
        catalogue, row = self.catalogue, block.entries[0].row
        outcomes = dict.fromkeys(filter(None, compress(catalogue.outcomes, exists)))
        label = self.layout.table.rows[row].label
        named = [name for name in outcomes if label_evidence(label, name, catalogue) >= SAME]
        named += [
            name
            for entry in self.assignment.entries_by_row[row]
            if entry.fit >= 0 and entry.term > WHOLE_FIT and not catalogue.outcomes[entry.fit]
            if (name := catalogue.terms[entry.term]) in outcomes
        ]
        return named[0] if len(set(named)) == 1 else ""

    def _common_fit(self, block: Block) -> int:
        """One N beneath a column of fits stands for them all, if they all have the same."""
        fits = [b.fit for b in self.blocks if b.group == block.group and b.fit >= 0]
        values = self.catalogue.values[self.support[block].lead_keys[fits]]
        return fits[0] if fits and (values == values[0]).all() else -1


def _modes(line: list[dict[str, str]]) -> dict[str, str]:
    """The features that nearly all the fits of a row or column have in common."""
    votes = Counter(item for features in line for item in features.items())
    return {feature: value for (feature, value), count in votes.items() if count > 0.8 * len(line)}


def _constant_features(lines: dict[Any, list[dict[str, str]]]) -> set[str]:
    """The features that stay the same along nearly every row, or nearly every column."""
    modes = [_modes(line) for line in lines.values() if len(line) > 1]
    votes = Counter(feature for each in modes for feature in each)
    return {feature for feature, count in votes.items() if count > 0.8 * len(modes)}


def _expected(line: list[dict[str, str]], constant: set[str]) -> dict[str, str]:
    """What a further fit of this row or column should have. One fit alone shows no pattern."""
    modes = _modes(line)
    if len(line) > 2:
        return modes
    if not constant and len(line) == 1:
        return {}
    return {name: value for name, value in modes.items() if name in constant or not constant}
