"""The statistic that each field of each group shows, in rows of coefficients."""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache

import numpy as np

from reproof.importers.pairing.blocks import Entry, Field
from reproof.importers.pairing.labels import named_by_column, named_by_role, statistic_costs
from reproof.importers.pairing.layout import Layout
from reproof.importers.pairing.scoring import MISS, Matcher

Place = tuple[int, Field]
"""A group, and a field in it."""

_T_IN_NOTES = re.compile(r"\b[tz][ -]?(stat|value|ratio)", re.IGNORECASE)
_P_IN_NOTES = re.compile(r"\bp[ -]?values?\b[\w ]* (paren|bracket)", re.IGNORECASE)
_OTHER_INTERVAL = re.compile(r"\b(?!95)\d\d ?(%|percent) (conf|cred|interval|CI)", re.IGNORECASE)


def field_statistics(layout: Layout, entries: list[Entry], known: set[Entry]) -> dict[Place, int]:
    """Each field takes the statistic that most of its numbers agree with, or -1.

    `known` are the entries whose fit and term are known. A field in which too few numbers agree
    follows the fields that look like it in other groups, or else its name or the usual convention.
    """
    catalogue = layout.catalogue
    members: dict[Place, list[tuple[Matcher, int]]] = defaultdict(list)
    for entry in entries:
        subject = catalogue.subjects[entry.fit, entry.term]
        for field, number in entry.numbers.items():
            members[entry.group, field] += [(layout.matchers[number], subject)] * (entry in known)
    # For each field, the scores of its numbers, with shape (numbers, statistics).
    scores = {
        place: np.reshape(
            [matcher.score(catalogue.value_at[at], MISS - 0.5) for matcher, at in found],
            (-1, catalogue.value_at.shape[1]),
        )
        for place, found in members.items()
    }
    names = {place: _named(layout, place) for place in members}
    peers_of: dict[Hashable, list[Place]] = defaultdict(list)
    for place in members:
        peers_of[place[1], names[place]].append(place)
    chosen: dict[Place, int] = {}
    for place in sorted(members, key=lambda place: -scores[place].sum(axis=0).max()):
        prior = -statistic_costs(catalogue)
        prior[catalogue.statistics_called(names[place])] = 1.0
        prior[[*(chosen[other] for other in chosen if other[0] == place[0]), -1]] = -np.inf
        if subjects := [subject for _, subject in members[place]]:
            # Beside several terms of one fit, no statistic of the whole fit is printed but N.
            is_one_fit = len(set(catalogue.fit_of[subjects])) < len(subjects)
            keys = (catalogue.own_keys if is_one_fit else catalogue.key_at)[subjects]
            is_absent = np.asarray((keys < 0).all(axis=0))
            is_absent[catalogue.statistics_called(["n"])] &= not is_one_fit
            prior[is_absent] = -np.inf
        alike = peers_of[place[1], names[place]]
        for pool, least in (([place], 2), (alike, 1)):
            pooled = np.concatenate([scores[each] for each in pool])
            evidence = pooled.sum(axis=0) + prior
            best = int(evidence.argmax())
            if evidence[best] > 0 and (pooled[:, best] > 0).sum() >= least:
                chosen[place] = best
                break
        else:
            peers = [chosen[other] for other in alike if chosen.get(other, -1) >= 0]
            usual = catalogue.statistics_called(names[place] or _usual(layout, place[1]))
            free = (guess for guess in (*peers[:1], *usual) if prior[guess] > -np.inf)
            chosen[place] = next((g for g in free if _resembles(layout, g, members[place])), -1)
    return chosen


def _named(layout: Layout, place: Place) -> tuple[str, ...]:
    """A column's heading names only the first number in each of its cells."""
    group, (position, role) = place
    is_first = not role.repeat and (not role.brackets or position > 0)
    by_column = named_by_column(layout.table, layout.groups[group][position])
    return named_by_role(role) or (by_column if is_first else ())


def _usual(layout: Layout, field: Field) -> tuple[str, ...]:
    """What an unnamed field holds by convention."""
    position, role = field
    if role.repeat or role.name:
        return ()
    if not role.brackets:
        return () if position else ("estimate", "mean", "value")
    return _in_brackets(layout.table.notes)


@lru_cache(maxsize=1)
def _in_brackets(notes: str) -> tuple[str, ...]:
    if _T_IN_NOTES.search(notes):
        return ("t",)
    return ("p",) if _P_IN_NOTES.search(notes) and "err" not in notes.lower() else ("se", "sd")


def _resembles(layout: Layout, statistic: int, members: list[tuple[Matcher, int]]) -> bool:
    """Whether most of these numbers, though they disagree, have about this statistic's size."""
    catalogue = layout.catalogue
    name = catalogue.statistics[statistic]
    if name.startswith("ci_") and _OTHER_INTERVAL.search(layout.table.notes):
        return False
    factor = 1.3 if name == "p" else 2
    close = [each.resembles(catalogue.value_at[at, statistic], factor) for each, at in members]
    return len(close) < 2 or bool(2 * sum(close) >= len(close))
