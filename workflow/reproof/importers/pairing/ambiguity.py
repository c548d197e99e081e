"""A last review of a pairing, to find the keys that the table does not settle.

If two means were exchanged in a table of means and standard deviations, each of their rows has one
number that agrees with one variable, and one that agrees with the other. Either key could be the
wrong one, and a wrong key can hide an error, so such numbers are left unpaired.

Each fit and each term of the pairing is put to a vote against all the others. Every number that
agrees has a vote. For a fit, so do the other fits in its rows and those in its columns.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from reproof.importers.pairing.catalogue import WHOLE_FIT, Floats
from reproof.importers.pairing.labels import label_evidence
from reproof.importers.pairing.scoring import Comparison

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
    """The alternatives that have as many votes, and some evidence in their favour."""


class Review:
    """Reviews `keys`, the index of a key for each paired number of a table."""

    def __init__(self, comparison: Comparison, keys: dict[int, int]) -> None:
        self.table, self.catalogue, self.matchers = comparison
        self.keys, self.agreeing = keys, comparison.agreeing(keys)
        self.by_fit: dict[int, list[int]] = defaultdict(list)
        self.by_term: dict[int, list[int]] = defaultdict(list)
        self.by_line: dict[tuple[str, int], set[tuple[int, int]]] = defaultdict(set)
        """For each row and each column, the fits and terms that its numbers agree with."""
        for at, key in keys.items():
            fit, term, _ = self.catalogue.parts(key)
            self.by_fit[fit].append(at)
            self.by_term[term].append(at)
            for axis in AXES if at in self.agreeing else ():
                self.by_line[axis, getattr(self.table.numbers[at], axis)].add((fit, term))

    def doubtful(self, named_fits: Collection[int]) -> set[int]:
        """The numbers that should lose their keys. Fits that the user named are not in doubt."""
        fits, found = {}, set()
        for fit in self.by_fit.keys() - set(named_fits):
            numbers, lines = self.by_fit[fit], [self._neighbours(fit, axis) for axis in AXES]
            fits[fit] = self._vote(fit, sum(self._pattern_votes(fit, line) for line in lines))
            # If three estimates or more all disagree, the source probably shows another fit.
            names = [self.catalogue.statistic_name(self.keys[at]) for at in numbers]
            estimates = {at for at, name in zip(numbers, names, strict=True) if name == "estimate"}
            if len(estimates) > 2 and not estimates & self.agreeing and not all(lines):
                found.update(numbers)
        terms = {
            term: self._vote(term, 0, of_term=True) for term in self.by_term.keys() - {WHOLE_FIT}
        }
        return found.union(_disputed(fits), _disputed(terms))

    def _vote(self, choice: int, pattern: Floats | float, of_term: bool = False) -> _Vote:
        """The vote on a fit or a term. `pattern` has the neighbours' votes for each alternative."""
        catalogue = self.catalogue
        numbers = (self.by_term if of_term else self.by_fit)[choice]
        rows = []
        for fit, term, statistic in (catalogue.parts(self.keys[at]) for at in numbers):
            subjects = catalogue.subjects[fit, :-1] if of_term else catalogue.subjects[:-1, term]
            rows.append(catalogue.value_at[subjects, statistic])
        pairs, values = list(zip(numbers, rows, strict=True)), np.array(rows)
        scores = np.array([self.matchers[at].score(row) for at, row in pairs])
        votes, agrees = (scores > 0).sum(axis=0) + pattern, scores[:, choice] > 0

        has_case = (scores[~agrees] > LEAST_SCORE).any(axis=0)
        # A misprint of a few units may hit the value of a fit that breaks the pattern.
        is_near = np.array([self.matchers[at].is_near(row) for at, row in pairs])[agrees]
        has_case |= (pattern > 0) & (is_near.all(axis=0) | (votes > votes[choice]))
        if not of_term and agrees.any():
            # Two fits of the table may print alike, so that either could be in the other's place.
            others = list(self.by_fit.keys() - {choice})
            has_case[others] |= (scores[agrees][:, others] > 0).all(axis=0)
        rivals = np.flatnonzero(has_case & (votes >= votes[choice]) & ~np.isnan(values).any(axis=0))
        # A label that names the choice settles the matter.
        names = catalogue.terms if of_term else catalogue.outcomes
        own = self._label_evidence(numbers, names[choice]) if rivals.size else 0
        kept = [at for at in rivals.tolist() if self._label_evidence(numbers, names[at]) >= own]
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
