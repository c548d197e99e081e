"""Exceptions to the rule that a row or column keeps to one fit, or to one term."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from reproof.importers.pairing.assignment import Assignment, Meaning
from reproof.importers.pairing.blocks import Entry, Field
from reproof.importers.pairing.catalogue import WHOLE_FIT
from reproof.importers.pairing.fits import SURE
from reproof.importers.pairing.interpretations import likeliest
from reproof.importers.pairing.labels import p_values_named
from reproof.importers.pairing.layout import SHARED


def match_rows_of_other_fits(assignment: Assignment) -> None:
    """A row that its own section's fits do not explain may come from other fits.

    The test of a restriction, say, is printed beneath the restricted regression.
    """
    sections: dict[frozenset[int], dict[int, int]] = defaultdict(dict)
    for block in assignment.blocks:
        if block.is_column and block.fit >= 0:
            sections[block.rows][block.group] = block.fit
    for row, entries in assignment.entries_by_row.items():
        if any(entry.term >= 0 or entry.fit < 0 for entry in entries):
            continue
        others = [fits for rows, fits in sections.items() if row not in rows]
        if p_values_named(assignment.table.rows[row].label, assignment.catalogue):
            others += _on_same_samples(assignment, entries)
        for fits in others:
            if min(fits.get(entry.group, -1) for entry in entries) < 0:
                continue
            for entry in entries:
                entry.fit = fits[entry.group]
            best = likeliest(assignment.interpretations(entries))
            if best and best.statistics and 2 * best.agreeing > max(len(entries), 2):
                for entry in entries:
                    assignment.assign(entry, best.term, best.statistics)
                break


def _on_same_samples(assignment: Assignment, entries: list[Entry]) -> Iterator[dict[int, int]]:
    """For each model, its fit on the sample of each entry's group, or -1."""
    features = assignment.catalogue.features
    fits = {(each.get("model"), each.get("sample")): at for at, each in enumerate(features)}
    for model in dict.fromkeys(model for model, _ in fits if model):
        yield {e.group: fits.get((model, features[e.fit].get("sample")), -1) for e in entries}


def match_other_measures(assignment: Assignment) -> None:
    """One fit of a table may have a term of its own in place of the one that the others show.

    A robustness check that measures the treatment in another way is printed among those that change
    the sample. A block takes such a fit only if all of its numbers then agree, and did not before.
    """
    catalogue, comparison = assignment.catalogue, assignment.layout.comparison
    for block in (block for block in assignment.blocks if not block.is_named):
        meanings = {n: assignment.meanings[n] for n in block.numbers if n in assignment.meanings}
        subjects = catalogue.subjects[block.fit]
        keys = {n: catalogue.key_at[subjects[term], each] for n, (term, each) in meanings.items()}
        if len(keys) < 2 or len(comparison.agreeing(keys)) == len(keys):
            continue
        found = _other_measures(assignment, meanings)
        if len(found) == 1:
            usual, subject = found[0]
            block.fit, block.rivals = int(catalogue.fit_of[subject]), ()
            own = int(catalogue.term_of[subject])
            for entry in block.entries:
                entry.fit, entry.term = block.fit, own if entry.term == usual else entry.term
            assignment.meanings |= {
                n: Meaning(own, each) for n, (term, each) in meanings.items() if term == usual
            }


def _other_measures(assignment: Assignment, meanings: dict[int, Meaning]) -> list[tuple[int, int]]:
    """Each term with a subject to replace it, in a fit that lacks the term and is not yet used."""
    catalogue, matchers = assignment.catalogue, assignment.layout.matchers
    terms = {WHOLE_FIT, *(term for term, _ in meanings.values())}
    is_free = ~np.isin(catalogue.fit_of, [block.fit for block in assignment.blocks])
    is_free &= ~np.isin(catalogue.term_of, list(terms))
    found = []
    for usual in terms - {WHOLE_FIT}:
        subjects = np.flatnonzero(is_free & (catalogue.subjects[catalogue.fit_of, usual] < 0))
        fits, evidence = catalogue.fit_of[subjects], np.zeros(len(subjects))
        for number, (term, statistic) in meanings.items():
            owners = subjects if term == usual else catalogue.subjects[fits, term]
            scores = matchers[number].score(catalogue.value_at[owners, statistic])
            is_telling = catalogue.statistics[statistic] not in SHARED
            evidence += np.where(scores > 0, scores * is_telling, -np.inf)
        least = SURE + math.log(max(len(subjects), 1))
        found += [(usual, int(subject)) for subject in subjects[evidence > least]]
    return found


def match_fields_of_other_terms(assignment: Assignment) -> None:
    """A field whose numbers disagree with their term, in fit after fit, may show another term.

    At a discontinuity, say, the conventional estimate is printed above the robust interval.
    """
    catalogue = assignment.catalogue
    fields: dict[tuple[Field, Meaning], list[tuple[int, int]]] = defaultdict(list)
    for entry in (entry for entry in assignment.entries if entry.fit >= 0):
        for field, number in entry.numbers.items():
            if number in assignment.meanings:
                fields[field, assignment.meanings[number]].append((entry.fit, number))
    for (_, (term, statistic)), members in fields.items():
        agreeing = np.zeros(len(catalogue.terms), dtype=np.intp)
        for fit, number in members:
            values = catalogue.own_values[catalogue.subjects[fit, :-1], statistic]
            agreeing += assignment.layout.matchers[number].score(values) > 1
        best = int(agreeing.argmax())
        # In one or two fits, the numbers may simply have been printed in the wrong row.
        is_clear = agreeing[best] > max(2 * agreeing[term], 2 * len(members) / 3, 2)
        if is_clear and Meaning(best, statistic) not in (meaning for _, meaning in fields):
            assignment.meanings |= {number: Meaning(best, statistic) for _, number in members}
