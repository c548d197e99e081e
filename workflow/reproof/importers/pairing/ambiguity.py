"""A last review of a pairing, to find the keys that the table does not settle.

If two means were exchanged in a table of means and standard deviations, each of their rows has one
number that agrees with one variable, and one that agrees with the other. Either key could be the
wrong one, and a wrong key can hide an error, so such numbers are left unpaired.

Each fit and each term of the pairing is put to a vote against all the others. Every number that
agrees has a vote. For a fit, so do the other fits in its rows and those in its columns.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reproof.importers.pairing.catalogue import WHOLE_FIT, Catalogue, Floats
from reproof.importers.pairing.labels import label_evidence
from reproof.importers.pairing.scoring import Matcher
from reproof.importers.table import PrintedTable

AXES = ("row", "column")
LEAST_SCORE = 1.0
"""A number that scores less, such as 0.000, is no reason to doubt a choice."""


class _Vote(NamedTuple):
    """The vote on one fit or term, among all the fits or all the terms."""

    numbers: list[int]
    values: Floats
    """What each number would be compared with: shape (numbers, alternatives)."""
    votes: Floats
    rivals: list[int]
    """The alternatives that have as many votes, and some evidence that the choice lacks."""


class Review:
    """Reviews `keys`, the index of a key for each paired number of a table."""

    def __init__(
        self,
        table: PrintedTable,
        catalogue: Catalogue,
        matchers: list[Matcher],
        keys: dict[int, int],
    ) -> None:
        self.table, self.catalogue, self.matchers = table, catalogue, matchers
        self.parts = {at: catalogue.parts(key) for at, key in keys.items()}
        self.agreeing = {
            at for at, key in keys.items() if matchers[at].agrees(catalogue.values[key])
        }
        self.by_fit: dict[int, list[int]] = defaultdict(list)
        self.by_term: dict[int, list[int]] = defaultdict(list)
        self.by_line: dict[tuple[str, int], set[tuple[int, int]]] = defaultdict(set)
        """For each row and each column, the fits and terms that its numbers agree with."""
        for at, (fit, term, _) in self.parts.items():
            self.by_fit[fit].append(at)
            self.by_term[term].append(at)
            for axis in AXES if at in self.agreeing else ():
                self.by_line[axis, getattr(table.numbers[at], axis)].add((fit, term))

    def doubtful(self, named_fits: Collection[int]) -> set[int]:
        """The numbers that should lose their keys. Fits that the user named are not in doubt."""
        catalogue, fits, terms, found = self.catalogue, {}, {}, set()
        for fit in self.by_fit.keys() - set(named_fits):
            numbers = self.by_fit[fit]
            parts = [self.parts[at] for at in numbers]
            values = [catalogue.value_at[catalogue.subjects[:-1, t], s] for _, t, s in parts]
            lines = [self._neighbours(fit, axis) for axis in AXES]
            pattern = sum(self._pattern_votes(fit, line) for line in lines)
            fits[fit] = self._vote(
                fit, numbers, np.array(values), catalogue.outcomes, pattern, list(self.by_fit)
            )
            # If three estimates or more all disagree, the source probably shows another fit.
            estimates = {
                at for at in numbers if catalogue.statistics[self.parts[at][2]] == "estimate"
            }
            if len(estimates) > 2 and not estimates & self.agreeing and not all(lines):
                found.update(numbers)
        for term in self.by_term.keys() - {WHOLE_FIT}:
            parts = [self.parts[at] for at in self.by_term[term]]
            values = [catalogue.value_at[catalogue.subjects[f, :-1], s] for f, _, s in parts]
            terms[term] = self._vote(term, self.by_term[term], np.array(values), catalogue.terms)
        return found.union(_disputed(fits), _disputed(terms))

    def _vote(
        self,
        choice: int,
        numbers: list[int],
        values: Floats,
        names: Sequence[str],
        pattern: Floats | float = 0,
        taken: Sequence[int] = (),
    ) -> _Vote:
        """`names` are what a label would call each alternative, and `pattern` its further votes."""
        rows = list(zip((self.matchers[at] for at in numbers), values, strict=True))
        scores = np.array([matcher.score(row) for matcher, row in rows])
        votes, agrees = (scores > 0).sum(axis=0) + pattern, scores[:, choice] > 0
        has_case = (scores[~agrees] > LEAST_SCORE).any(axis=0)
        # A misprint of a few units may hit the value of a fit that breaks the pattern.
        is_near = np.array([matcher.is_near(row) for matcher, row in rows])[agrees].all(axis=0)
        has_case |= (pattern > 0) & (is_near | (votes > votes[choice]))
        # Two fits of the table may print alike, so that either could stand in the other's place.
        has_case |= (
            np.isin(range(len(names)), taken) & agrees.any() & (scores[agrees] > 0).all(axis=0)
        )
        has_case[choice] = False
        rivals = np.flatnonzero(has_case & (votes >= votes[choice]) & ~np.isnan(values).any(axis=0))
        labelled = self._label_evidence(numbers, names[choice]) if rivals.size else 0
        kept = [
            at for at in rivals.tolist() if self._label_evidence(numbers, names[at]) >= labelled
        ]
        return _Vote(numbers, values, votes, kept)

    def _neighbours(self, fit: int, axis: str) -> set[tuple[int, int]]:
        """The other fits, with their terms, in the rows or in the columns of this fit's numbers."""
        lines = {getattr(self.table.numbers[at], axis) for at in self.by_fit[fit]}
        return {pair for line in lines for pair in self.by_line[axis, line] if pair[0] != fit}

    def _pattern_votes(self, fit: int, neighbours: set[tuple[int, int]]) -> Floats:
        """For each fit, 1 if it is more like the neighbours than this one is, and -1 if less."""
        catalogue, shared = self.catalogue, np.zeros(len(self.catalogue.fits))
        kind = catalogue.features[fit].keys()
        alike = list({other for other, _ in neighbours if catalogue.features[other].keys() == kind})
        for values in catalogue.feature_values.values() if alike else ():
            if (values[alike] == values[alike[0]]).all():
                shared += values == values[alike[0]]
        # Beside its mean, a variable is likely to be the outcome.
        variables = {catalogue.terms[t] for other, t in neighbours if not catalogue.outcomes[other]}
        if has_mean := len(variables) == 1:
            shared += catalogue.feature_values.get("outcome", "") == variables.pop()
        # One other fit may support the chosen one, but is no pattern to set against it.
        return np.asarray(shared - shared[fit]).clip(-1, int(has_mean or len(alike) > 1))

    def _label_evidence(self, numbers: list[int], name: str) -> float:
        printed = [self.table.numbers[at] for at in numbers]
        labels = {self.table.rows[number.row].label for number in printed}
        labels.update(*(self.table.columns[number.column] for number in printed))
        return max(label_evidence(label, name, self.catalogue) for label in labels)


def _disputed(votes: dict[int, _Vote]) -> Iterator[int]:
    """The numbers whose values would change if a rival had been chosen."""
    for choice, vote in votes.items():
        for rival in vote.rivals:
            # Other numbers may have taken the rival, and support it better.
            holder = votes.get(rival)
            if holder and holder.votes[rival] > vote.votes[rival]:
                continue
            for each in filter(None, (vote, holder)):
                is_same = np.isclose(each.values[:, choice], each.values[:, rival], 1e-9, 0)
                yield from np.compress(~is_same, each.numbers).tolist()
