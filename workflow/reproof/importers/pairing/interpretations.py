"""The possible interpretations of one row of a table, across columns whose fits are known.

In a row of coefficients, each number has the statistic that its field has in the whole column. In a
row such as `Observations` or `F test`, the row itself decides the statistic.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from reproof.importers.pairing.blocks import Entry
from reproof.importers.pairing.catalogue import WHOLE_FIT, Floats, Indices
from reproof.importers.pairing.labels import (
    SAME,
    label_evidence,
    named_by_role,
    p_values_named,
    statistic_costs,
)
from reproof.importers.pairing.layout import Layout
from reproof.importers.pairing.scoring import MISS
from reproof.importers.table import Role

NAMED_FIRST, NAMED_OTHER = 4.0, 1.0
"""The evidence of a label for its usual statistic, and for another that it may mean."""
MOST_FOR_TERM = 5.0
"""A cap on one number's score, so that a label outweighs numbers printed in the wrong row."""
AMBIGUOUS = 3.0


class Interpretation(NamedTuple):
    """A term for a row, with the statistic of each role if the row decides those too."""

    evidence: float
    term: int
    statistics: dict[Role, int] | None
    agreeing: int
    is_labelled: bool
    """Whether the row's label is enough to support it."""


def likeliest(options: list[Interpretation]) -> Interpretation | None:
    """The best, if its label or its numbers support it and no other term is about as likely."""
    cost = math.log(max(sum(not each.statistics for each in options), 1))
    scored = [(each.evidence - cost * (not each.statistics), each) for each in options]
    sound = [(net, each) for net, each in scored if each.is_labelled or (each.agreeing and net > 0)]
    if not sound:
        return None
    (net, best), *others = sorted(sound, key=lambda pair: -pair[0])
    is_tied = any(not each.statistics and net - other < AMBIGUOUS for other, each in others)
    return None if is_tied and not best.statistics and best.agreeing < 2 else best


def interpretations(
    layout: Layout, entries: list[Entry], priors: Mapping[str, float]
) -> list[Interpretation]:
    """`entries` are those of one row, and `priors` further evidence for some terms, by name."""
    catalogue, label = layout.catalogue, layout.table.rows[entries[0].row].label
    fits = [entry.fit for entry in entries if entry.fit >= 0]
    terms = np.flatnonzero((catalogue.subjects[fits or slice(None)] >= 0).any(axis=0))
    names = (catalogue.terms[term] for term in terms)
    labelled = np.array([max(label_evidence(label, n, catalogue), priors.get(n, 0)) for n in names])
    found = _as_coefficients(layout, entries, terms, labelled)
    return found + _as_statistics(layout, entries, terms, labelled)


def _as_coefficients(
    layout: Layout, entries: list[Entry], terms: Indices, labelled: Floats
) -> list[Interpretation]:
    """One interpretation for each of the terms. `labelled` is the label's evidence for each."""
    catalogue, fitted = layout.catalogue, [entry for entry in entries if entry.fit >= 0]
    evidence, agreeing = labelled.copy(), np.zeros(len(terms), dtype=int)
    exists = np.full(len(terms), not fitted)
    for entry in fitted:
        subjects = catalogue.subjects[entry.fit, terms]
        for field, number in entry.numbers.items():
            if (statistic := entry.statistics[field]) < 0:
                continue
            matcher, values = layout.matchers[number], catalogue.value_at[subjects, statistic]
            scores = np.minimum(matcher.score(values), MOST_FOR_TERM)
            if entry.is_named:
                # All of its numbers may be wrong, so being of the right size must do.
                scores = np.maximum(scores, 2 * matcher.resembles(values, 1.3) - 0.7)
            has_key = catalogue.own_keys[subjects, statistic] >= 0
            exists |= has_key
            evidence += scores
            agreeing += has_key & (scores > MISS)
    # An estimate with an error, in a fit that is known, is very likely one of its terms.
    has_companions = any(len(entry.numbers) > 1 for entry in entries)
    is_bare = not has_companions and entries[0].is_bare
    evidence += 1.5 if has_companions else -3.0 if is_bare else 0.0
    is_labelled = (labelled >= SAME / 2) & (not is_bare)
    return [
        Interpretation(evidence[at], int(terms[at]), None, agreeing[at], is_labelled[at])
        for at in np.flatnonzero(exists & (terms != WHOLE_FIT))
    ]


def _as_statistics(
    layout: Layout, entries: list[Entry], terms: Indices, labelled: Floats
) -> list[Interpretation]:
    """The statistics that the row's numbers agree with best, and those that its label names."""
    catalogue, row = layout.catalogue, layout.table.rows[entries[0].row]
    fitted, named = [entry for entry in entries if entry.fit >= 0], row.statistics
    subjects = catalogue.subjects[[entry.fit for entry in fitted] or slice(None)]
    roles: dict[Role, list[tuple[int, int]]] = defaultdict(list)
    for entry in entries:
        if len({role for _, role in entry.numbers}) < len(entry.numbers):
            return []
        for (_, role), number in entry.numbers.items():
            roles[role] += [(entry.fit, number)] if entry.fit >= 0 else []
    if fitted and not named and not all(entry.is_bare for entry in entries):
        # Only a term that has no estimate, such as a test, can be read in this way.
        lead = fitted[0].statistics[next(iter(fitted[0].numbers))]
        lacks_estimate = (catalogue.own_keys[subjects[:, terms], lead] < 0).all(axis=0)
        terms, labelled = terms[lacks_estimate], labelled[lacks_estimate]
    if not len(terms):
        return []
    total = labelled - np.where(terms == WHOLE_FIT, 0, math.log(len(terms)) + 0.5)
    lead_role, choices, agreeing = next(iter(roles)), {}, {}
    for role, members in roles.items():
        names, is_lead = named_by_role(role), role == lead_role
        if is_lead:
            names = names or named or p_values_named(row.label, catalogue)
        scores, counts = _by_statistic(layout, members, terms, names)
        if not is_lead and role.name == "df":
            # In (df = 4; 407), the model's degrees of freedom come first.
            is_first = role._replace(repeat=role.repeat + 1) in roles
            degrees = "df_model" if is_first else "df_resid"
            scores[:, catalogue.statistics_called([degrees])] += NAMED_FIRST
        highest, statistic = scores.max(axis=1), scores.argmax(axis=1)
        agreeing[role] = counts[np.arange(len(terms)), statistic]
        is_supported = (highest > 0) & (bool(names) | (2 * agreeing[role] >= len(members)))
        choices[role] = np.where(is_supported, statistic, -1)
        total += highest if is_lead else np.maximum(highest, 0)
    found, best = [], int(total.argmax())
    statistics = {role: int(choice[best]) for role, choice in choices.items()}
    if statistics[lead_role] >= 0:
        count = int(agreeing[lead_role][best])
        found.append(Interpretation(total[best], int(terms[best]), statistics, count, False))
    usual = catalogue.statistics_called(named[:1])
    if usual and (catalogue.own_keys[subjects[:, WHOLE_FIT], usual[0]] >= 0).any():
        others = {role: int(choice[0]) for role, choice in choices.items()}
        found.append(Interpretation(1.0, WHOLE_FIT, others | {lead_role: usual[0]}, 0, True))
    return found


def _by_statistic(
    layout: Layout, members: list[tuple[int, int]], terms: Indices, names: tuple[str, ...]
) -> tuple[Floats, Indices]:
    """The evidence, and how many numbers agree, as arrays of shape (terms, statistics).

    `members` are pairs of a fit and a number, and `names` the statistics that their label allows.
    """
    catalogue = layout.catalogue
    costs = statistic_costs(catalogue)
    prior = np.full(len(costs), -np.inf) if names else -costs
    prior[catalogue.statistics_called(names)] = NAMED_OTHER
    prior[catalogue.statistics_called(names[:1])] = NAMED_FIRST
    evidence = np.tile(prior, (len(terms), 1))
    counts, seen = np.zeros(evidence.shape, dtype=np.intp), set()
    for fit, number in members:
        matcher = layout.matchers[number]
        scores = matcher.score(catalogue.own_values[catalogue.subjects[fit, terms]], MISS - 1)
        # The same count in every column is hardly more evidence than one.
        evidence += np.where(scores > 0, scores * (0.4 if matcher.value in seen else 1), scores)
        counts += scores > 0
        seen.add(matcher.value)
    return evidence, counts
