"""The term and the statistic of each number, given the fits of some of the table's blocks."""

from collections import Counter, defaultdict
from typing import NamedTuple

from reproof.importers.pairing.blocks import Block, Entry
from reproof.importers.pairing.catalogue import WHOLE_FIT
from reproof.importers.pairing.fields import field_statistics
from reproof.importers.pairing.interpretations import Interpretation, interpretations, likeliest
from reproof.importers.pairing.labels import SAME
from reproof.importers.pairing.layout import Layout
from reproof.importers.table import Role
from reproof.importers.vocabulary import plain_label


class Meaning(NamedTuple):
    """A key without its fit: the indices of a term and of a statistic."""

    term: int
    statistic: int


class Assignment:
    """The term and the statistic of each number that has them, in `meanings` by its index."""

    def __init__(self, layout: Layout, blocks: list[Block]) -> None:
        self.layout, self.table, self.catalogue = layout, layout.table, layout.catalogue
        self.blocks = blocks
        self.entries = [entry for block in blocks for entry in block.entries]
        self.entries_by_row: dict[int, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            self.entries_by_row[entry.row].append(entry)
        self.meanings: dict[int, Meaning] = {}
        self._single_groups = {block.group for block in blocks if not block.is_column}
        self._term_of_label: dict[str, int] = {}
        with_errors = {
            entry.group
            for entry in self.entries
            if len(entry.numbers) > 1 and not self.table.rows[entry.row].statistics
        }
        for entry in self.entries:
            entry.is_bare = entry.group in with_errors and len(entry.numbers) == 1

    def revise(self) -> None:
        """Decide all meanings again, from the fits that the blocks have now."""
        sections: dict[frozenset[int], list[Block]] = defaultdict(list)
        for block in self.blocks:
            sections[block.rows] += [block] if block.is_column else []
            for entry in block.entries:
                entry.fit = block.fit
                if block.is_column and block.fit >= 0 and entry.term < 0:
                    entry.term = self.layout.likeliest_term(entry)
        known = {
            entry
            for entry in self.entries
            if self.catalogue.subjects[entry.fit, entry.term] >= 0 and not entry.is_bare
            if entry.term != WHOLE_FIT or entry.group in self._single_groups
        }
        statistics = field_statistics(self.layout, self.entries, known)
        for entry in self.entries:
            entry.statistics = {field: statistics[entry.group, field] for field in entry.numbers}
        self.meanings = {}
        self._assign_single_entries([b.entries[0] for b in self.blocks if not b.is_column])
        for blocks in sorted(sections.values(), key=lambda found: -sum(b.fit >= 0 for b in found)):
            self._assign_rows([entry for block in blocks for entry in block.entries])

    def assign(self, entry: Entry, term: int, statistics: dict[Role, int] | None = None) -> None:
        """Give an entry its term. Without `statistics`, its numbers have those of their fields."""
        entry.term = term
        for field, number in entry.numbers.items():
            statistic = statistics[field[1]] if statistics else entry.statistics[field]
            if term >= 0 and statistic >= 0:
                self.meanings[number] = Meaning(term, statistic)

    def _assign_single_entries(self, entries: list[Entry]) -> None:
        """Where each entry has its own fit, its term is its column's, or else its row's."""
        known = [entry for entry in entries if entry.fit >= 0 and entry.term >= 0]
        by_group: dict[int, Counter[int]] = defaultdict(Counter)
        by_row: dict[int, Counter[int]] = defaultdict(Counter)
        for entry in known:
            by_group[entry.group][entry.term] += 1
            by_row[entry.row][entry.term] += 1
        in_table = Counter(entry.term for entry in known)
        for entry in entries:
            named = self.catalogue.statistics_called(self.table.rows[entry.row].statistics)
            if named and len(entry.numbers) == 1 and entry.term in (-1, WHOLE_FIT):
                self.assign(entry, WHOLE_FIT, {role: named[0] for _, role in entry.numbers})
                continue
            lines = (by_group[entry.group], by_row[entry.row], in_table)
            # Follow whichever of these is most nearly unanimous. One entry alone shows nothing.
            share, term = max(
                (count / (votes.total() + 1), term)
                for votes in lines
                for term, count in votes.most_common(1) or [(-1, 0)]
            )
            self.assign(entry, term if share >= 0.5 else entry.term)

    def _assign_rows(self, entries: list[Entry]) -> None:
        """The rows of one section take their terms, the surest first, and no two the same."""
        rows: dict[int, list[Entry]] = defaultdict(list)
        for entry in entries:
            rows[entry.row].append(entry)
            entry.term = -1
        options = {row: self.interpretations(found) for row, found in rows.items()}
        taken: dict[int, set[int]] = defaultdict(set)

        def settle(row: int) -> bool:
            groups = {entry.group for entry in rows[row]}
            free = [one for one in options[row] if one.statistics or not groups & taken[one.term]]
            if not (best := likeliest(free)):
                return False
            for entry in rows[row]:
                self.assign(entry, best.term, best.statistics)
            if not best.statistics:
                taken[best.term] |= groups
                if best.agreeing > 1 and (label := plain_label(self.table.rows[row].label)):
                    self._term_of_label.setdefault(label, best.term)
            return True

        surest = {row: max((each.evidence for each in options[row]), default=0) for row in rows}
        waiting = sorted(rows, key=lambda row: -surest[row])
        for _ in range(2):
            waiting = [row for row in waiting if not settle(row)]

    def interpretations(self, entries: list[Entry]) -> list[Interpretation]:
        """Those of one row's entries, given what other rows and columns suggest about its term."""
        row, priors = entries[0].row, {}
        # The same label may have numbers that agree in another section.
        if (label := plain_label(self.table.rows[row].label)) in self._term_of_label:
            priors[self.catalogue.terms[self._term_of_label[label]]] = SAME / 2
        # Beside a regression of its own, a mean is that of the regression's outcome.
        for entry in self.entries_by_row[row]:
            is_single = entry.fit >= 0 and entry.group in self._single_groups
            if is_single and (outcome := self.catalogue.outcomes[entry.fit]):
                priors[outcome] = SAME
        return interpretations(self.layout, entries, priors)
