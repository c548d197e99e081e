"""The layout of a table: which columns belong together, and which cells share a fit.

Nothing is known yet, so a number may match any key. Each free choice therefore has a cost, the log
of the number of alternatives, and only the evidence left after those costs counts.
"""

import math
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import compress

import numpy as np

from reproof.importers.pairing.blocks import Block, Entry, Field
from reproof.importers.pairing.catalogue import WHOLE_FIT, Floats, Indices
from reproof.importers.pairing.labels import named_by_column, named_by_role, statistic_costs
from reproof.importers.pairing.scoring import MISS, Comparison
from reproof.importers.vocabulary import COMPANIONS, plain_label

SHARED = ("n", "n_clusters", "k", "df_resid", "df_model", "t_critical", "mean_y", "sd_y")
"""Statistics that many fits of the same data have in common, and so identify none."""
UNEXPLAINED_ROW, UNEXPLAINED_FIT = -1.0, -0.4
DOUBT = 6.0
"""The evidence below which it stays open whether a group shows one fit, or one in each row."""
SPREAD = ("sd", "min", "q1", "median", "q3", "max")


class Layout:
    """A table's groups of columns, entries and blocks, with a first guess at their fits."""

    def __init__(self, comparison: Comparison, named: dict[int, int]) -> None:
        """`named` has the fits that the user gave for some columns."""
        table, catalogue, self.matchers = comparison
        self.table, self.catalogue = table, catalogue
        self.comparison, self._named = comparison, named
        self._candidates = self._all_candidates()
        self._cells: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for at, number in enumerate(table.numbers):
            self._cells[number.column][number.row].append(at)
        self._fit_starts = catalogue.subjects[:-1, WHOLE_FIT]
        self._terms_per_fit = np.bincount(catalogue.fit_of)
        self._fit_cost = math.log(len(catalogue.fits))

        self.groups = self._grouped_columns()
        self._entries_of = [self._entries(at, group) for at, group in enumerate(self.groups)]
        self._by_panel: list[dict[int, Floats]] = []
        self._margins: list[float] = []
        self.strength = sum(map(self._weigh_group, self._entries_of))
        """The evidence that the table shows this study at all."""

    def partitions(self) -> list[list[Block]]:
        """The likeliest division into blocks and, where that is in doubt, the alternatives.

        Groups that look alike are taken to be laid out alike, unless one clearly is not.
        """
        shapes = [max((tuple(entry.numbers) for entry in g), key=len) for g in self._entries_of]
        pooled: dict[tuple[Field, ...], float] = defaultdict(float)
        for shape, margin in zip(shapes, self._margins, strict=True):
            pooled[shape] += margin
        margins = [
            margin if abs(margin) > DOUBT else pooled[shape] or sum(self._margins)
            for shape, margin in zip(shapes, self._margins, strict=True)
        ]
        ways = (tuple(margin > least for margin in margins) for least in (-1e-9, DOUBT, -DOUBT))
        return [self.blocks(way) for way in dict.fromkeys(ways)]

    def likeliest_term(self, entry: Entry) -> int:
        """The term of the entry's fit that its numbers agree with best, or -1."""
        own = self.catalogue.fit_of == entry.fit
        evidence = self._evidence(list(entry.numbers.values()))[own]
        return int(self.catalogue.term_of[own][evidence.argmax()]) if evidence.max() > 0 else -1

    def _all_candidates(self) -> list[tuple[Indices, Floats]]:
        catalogue, table = self.catalogue, self.table
        usual = statistic_costs(catalogue)
        by_column = [named_by_column(table, column) for column in range(len(table.columns))]
        matches = []
        for number, matcher in zip(table.numbers, self.matchers, strict=True):
            by_row = table.rows[number.row].statistics
            named = named_by_role(number.role) or (*by_row, *by_column[number.column])
            costs = usual + bool(named and not number.role.brackets)
            costs[[catalogue.statistic_index.get(name, -1) for name in named]] = 0
            keys, evidence = matcher.candidates(catalogue)
            matches.append((keys, evidence - costs[catalogue.statistic_of[keys]]))
        return matches

    def _evidence(self, numbers: list[int]) -> Floats:
        """The evidence of some numbers for each subject, whichever of its statistics they are."""
        catalogue = self.catalogue
        total = np.zeros(len(catalogue.fit_of))
        for at in numbers:
            keys, evidence = self._candidates[at]
            # With the wrong kind of standard errors, only the estimates agree.
            found = np.full(len(total), MISS if at == numbers[0] else MISS / 3)
            np.maximum.at(found, catalogue.subject_of[keys], evidence)
            total += np.maximum(found, found[catalogue.whole_fit_of] - 0.01)
        return total

    def _statistic(self, number: int, subject: int) -> int:
        """The statistic of a subject that a number agrees with best, or -1."""
        catalogue, (keys, evidence) = self.catalogue, self._candidates[number]
        owners = catalogue.subject_of[keys]
        own = (owners == subject) | (owners == catalogue.whole_fit_of[subject])
        return int(catalogue.statistic_of[keys[own][evidence[own].argmax()]]) if own.any() else -1

    def _grouped_columns(self) -> list[list[int]]:
        """Errors, p-values and counts that stand beside an estimate join its column."""
        groups: list[list[int]] = []
        for column in sorted(self._cells):
            # One column that the study does not compute may stand in between.
            near = groups[:-3:-1] if groups and not self._has_errors(groups[-1]) else groups[-1:]
            near = [] if self._has_errors([column]) else near
            home = next((group for group in near if self._agrees_with(group, column)), None)
            if groups and home is not groups[-1] and self._looks_dependent(groups[-1], column):
                home = groups[-1]
            if home is None:
                groups.append([column])
            else:
                home.append(column)
        return groups

    def _has_errors(self, group: list[int]) -> bool:
        """Whether a group begins with estimates that have further numbers in their own cells."""
        cells = self._cells[group[0]].values()
        leads = [self.table.numbers[cell[0]] for cell in cells if len(cell) > 1]
        return any(not lead.role.brackets and not lead.role.name for lead in leads)

    def _agrees_with(self, group: list[int], column: int) -> bool:
        """Whether a column shows a further statistic of the subjects that a group shows."""
        further: Counter[int] = Counter()
        shown: Counter[int] = Counter()
        gained: dict[int, float] = defaultdict(float)
        tried = 0
        for row, numbers in list(self._cells[column].items())[:30]:
            others = [at for each in group for at in self._cells[each].get(row, [])]
            if not others or (before := self._evidence(others)).max() <= 0:
                continue
            tried += 1
            plausible = before > before.max() - 1.5
            added = self._evidence(numbers)
            subject = int(np.where(plausible, before + added, -np.inf).argmax())
            statistic = self._statistic(numbers[0], subject)
            further[statistic] += 1
            gained[statistic] += added[subject] + 1 - math.log(plausible.sum()) / 2
            shown.update({self._statistic(at, subject) for at in others})
        del further[-1]
        if not further:
            return False
        statistic, count = further.most_common(1)[0]
        is_new = 2 * shown[statistic] < count
        return is_new and 2 * count >= tried and gained[statistic] > 2

    def _looks_dependent(self, group: list[int], column: int) -> bool:
        """Whether a column's brackets or its heading, such as `SE`, tie it to the group."""

        def is_bracketed(column: int) -> bool:
            roles = [self.table.numbers[cell[0]].role for cell in self._cells[column].values()]
            return 2 * sum(bool(role.brackets or role.name) for role in roles) > len(roles)

        named = named_by_column(self.table, column)
        if named and named in [named_by_column(self.table, other) for other in group]:
            return False
        if is_bracketed(column):
            return not is_bracketed(group[0])
        if named and named[0] in SPREAD:
            return any("mean" in named_by_column(self.table, other) for other in group)
        if not named or named[0] not in COMPANIONS:
            return False
        # In a balance table, the p-values come from fits of their own.
        alone = [
            self._evidence(cell).max() - self._fit_cost for cell in self._cells[column].values()
        ]
        return named[0] not in ("p", "t") or sum(alone) <= 2

    def _weigh_group(self, group: list[Entry]) -> float:
        """The evidence for a group, whether it shows one fit in each panel or one in each row."""
        evidence = np.array([self._evidence(list(each.numbers.values())) for each in group])
        by_fit = np.maximum.reduceat(evidence, self._fit_starts, axis=1)
        self._by_panel.append(self._fits_by_panel(group, by_fit))
        panels = list(self._by_panel[-1].values())
        apart = sum(max(each.max() - self._fit_cost, -1) for each in panels)
        as_column = max(np.sum(panels, axis=0).max() - self._fit_cost, apart)
        strength = max(as_column, self._guess_each(group, evidence), 0)
        self._margins.append(self._margin_of_one_fit(group, by_fit) if strength > 2 else 0)
        return float(strength)

    def blocks(self, one_fit: tuple[bool, ...]) -> list[Block]:
        """`one_fit` says for each group whether its panels have one fit each."""
        named = [next((self._named[c] for c in g if c in self._named), -1) for g in self.groups]
        is_column = [is_one or fit >= 0 for is_one, fit in zip(one_fit, named, strict=True)]
        sections = self._sections(list(compress(self._by_panel, is_column)))
        blocks = []
        for at, (group, panels) in enumerate(zip(self._entries_of, self._by_panel, strict=True)):
            if not is_column[at]:
                blocks += [Block(at, frozenset([e.row]), [replace(e)], False, e.fit) for e in group]
                continue
            entries = [replace(entry, term=-1, is_named=named[at] >= 0) for entry in group]
            for section in sections:
                rows = frozenset(r for r, row in enumerate(self.table.rows) if row.panel in section)
                if inside := [entry for entry in entries if entry.row in rows]:
                    total = np.sum([panels[panel] for panel in section if panel in panels], axis=0)
                    guess = int(total.argmax()) if total.max() > self._fit_cost / 2 else -1
                    blocks.append(
                        Block(at, rows, inside, True, guess if named[at] < 0 else named[at])
                    )
        return blocks

    def _entries(self, at: int, group: list[int]) -> list[Entry]:
        fields: dict[int, dict[Field, int]] = defaultdict(dict)
        for position, column in enumerate(group):
            for row, numbers in self._cells[column].items():
                fields[row] |= {(position, self.table.numbers[n].role): n for n in numbers}
        return [Entry(row, at, fields[row]) for row in sorted(fields)]

    def _margin_of_one_fit(self, entries: list[Entry], by_fit: Floats) -> float:
        """How much better one fit for each panel explains a group than one for each entry."""
        cost = self._fit_cost + 1
        panels = np.array([self.table.rows[entry.row].panel for entry in entries])
        by_fit = np.maximum(by_fit, 0)
        apart = sum(max(by_fit[panels == p].sum(axis=0).max() - cost, 0) for p in set(panels))
        as_column = max(apart, by_fit.sum(axis=0).max() - cost)
        return float(as_column - np.maximum(by_fit.max(axis=1) - cost, 0).sum() + 0.5)

    def _fits_by_panel(self, entries: list[Entry], by_fit: Floats) -> dict[int, Floats]:
        """The evidence for each fit, if all the entries of a panel are different terms of it."""
        by_fit = np.maximum(by_fit - np.log(self._terms_per_fit), UNEXPLAINED_ROW)
        panels: dict[int, Floats] = {}
        seen = set()
        for entry, found in zip(entries, by_fit, strict=True):
            row = self.table.rows[entry.row]
            texts = row.panel, *(self.table.numbers[n].printed.text for n in entry.numbers.values())
            if texts in seen or set(row.statistics[:1]) & set(SHARED):
                found = np.minimum(found, 1.0)
            seen.add(texts)
            panels[row.panel] = panels.get(row.panel, 0) + found
        return panels

    def _guess_each(self, entries: list[Entry], evidence: Floats) -> float:
        """Give each entry its likeliest subject, and return the evidence for a fit in each row."""
        term_of = self.catalogue.term_of
        fits_per_term = np.bincount(term_of)
        order = np.argsort(term_of, kind="stable")
        starts = np.cumsum(fits_per_term) - fits_per_term
        by_term = np.maximum.reduceat(evidence[:, order], starts, axis=1)
        # Rows that merely repeat a count show nothing new.
        texts = [tuple(self.matchers[n].value for n in e.numbers.values()) for e in entries]
        is_new = np.array([text not in texts[:at] for at, text in enumerate(texts)])
        by_term = np.maximum(by_term - np.log(fits_per_term), UNEXPLAINED_FIT)[is_new].sum(axis=0)
        term = int(by_term.argmax())
        one_term = by_term[term] - math.log(len(by_term))
        costs = np.full(len(term_of), math.log(len(term_of)))
        any_term = np.maximum((evidence - costs).max(axis=1), UNEXPLAINED_FIT)[is_new].sum()
        if one_term >= any_term - 2:
            costs = np.where(term_of == term, math.log(fits_per_term[term]), costs + 2)
        for entry, found in zip(entries, evidence - costs, strict=True):
            if found.max() > UNEXPLAINED_ROW:
                entry.fit = int(self.catalogue.fit_of[found.argmax()])
                entry.term = int(term_of[found.argmax()])
        return float(max(one_term, any_term))

    def _sections(self, columns: list[dict[int, Floats]]) -> list[list[int]]:
        """Runs of panels that show the same fits, such as `Coefficients` and `Fit statistics`."""
        labels: dict[int, set[str]] = defaultdict(set)
        for row in self.table.rows:
            labels[row.panel].add(plain_label(row.label))
        errors = (n for n in self.table.numbers if n.role.brackets and n.role.name != "df")
        has_errors = {self.table.rows[number.row].panel for number in errors}
        sections: list[list[int]] = []
        for panel in labels:
            section = sections[-1] if sections else []
            pairs = [
                (
                    np.sum([column[each] for each in section if each in column], axis=0),
                    column[panel],
                )
                for column in columns
                if panel in column and any(each in column for each in section)
            ]
            lost = sum(a.max() + b.max() - (a + b).max() for a, b in pairs)
            is_foreign = panel in has_errors and all(min(a.max(), b.max()) <= 0 for a, b in pairs)
            repeats = any(labels[panel] & labels[each] for each in section)
            if not pairs or repeats or is_foreign or lost > 2 * len(pairs):
                sections.append([])
            sections[-1].append(panel)
        return sections
