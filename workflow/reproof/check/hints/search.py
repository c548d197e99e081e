"""Trying changes on a study's fits, and weighing what they fix against chance."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import isclose

import numpy as np

from reproof.check.hints.conventions import refitting_changes
from reproof.check.hints.fits import Cell, Change, Edit, PrintedFit
from reproof.check.hints.misreadings import misreading_changes
from reproof.errors import InputError

MOST_CHANCE = 0.1
ESTABLISHED_BY = 3
"""A change that has fixed this many fits, beyond chance, is tried first and may end the search."""
MOST_FRUITLESS = 40
"""After this many searches that found nothing, only the changes that have helped are refitted."""
MOST_RETRIED = 4
ROWS_PER_SEARCH = 10_000
"""A search counts once more for every so many rows of the data."""


@dataclass(frozen=True, eq=False)
class Trial:
    """One change of one fit, with the new value of each cell that it moves."""

    fit: PrintedFit
    phrase: str
    edit: Edit
    moved: dict[Cell, float]

    @classmethod
    def of(cls, fit: PrintedFit, change: Change) -> "Trial | None":
        try:
            with np.errstate(all="ignore"):
                found = change.values()
        except InputError:
            return None
        values = ((cell, found.get(cell.key, cell.computed)) for cell in fit.cells)
        moved = {c: value for c, value in values if not isclose(value, c.computed, rel_tol=1e-10)}
        return cls(fit, change.phrase, change.edit, moved)

    @cached_property
    def fixed(self) -> list[Cell]:
        return [c for c, value in self.moved.items() if not c.matched and c.admits(value)]

    @cached_property
    def breaks(self) -> bool:
        return any(cell.matched and not cell.admits(value) for cell, value in self.moved.items())

    @property
    def is_complete(self) -> bool:
        return not self.breaks and len(self.fixed) == len(self.fit.mismatched)

    @property
    def exact(self) -> int:
        return sum(cell.is_exact(self.moved.get(cell, cell.computed)) for cell in self.fit.cells)

    @cached_property
    def leaves_coefficients(self) -> bool:
        return not set(self.fit.wrong_coefficients) <= set(self.fixed)

    @cached_property
    def is_plausible(self) -> bool:
        """Whether it helps, and leaves nothing wrong that would also explain what it fixes.

        Every number depends on the sample, and every statistic on the coefficients. So a change
        may leave those wrong only where they look like a lone misprint.
        """
        fit = self.fit
        if self.breaks or not self.fixed:
            return False
        left = set(fit.wrong_coefficients) - set(self.fixed)
        if fit.has_wrong_size and fit.size not in self.fixed and (left or not fit.coefficients):
            return False
        return not left or (2 * len(left) < len(fit.coefficients) and len(self.fixed) > len(left))

    @cached_property
    def chances(self) -> dict[Cell, float]:
        """For each mismatch that it moves, the probability of fixing it by accident."""
        wrong = (cell for cell in self.moved if not cell.matched)
        return {cell: cell.chance(is_near_miss=self.leaves_coefficients) for cell in wrong}

    def comes_near(self, cells: list[Cell]) -> bool:
        """Whether it brings one of these cells within a factor of two of what was printed."""
        near = (cell for cell in cells if cell in self.moved and cell.printed.value)
        return any(0.5 < self.moved[cell] / cell.printed.value < 2 for cell in near)


def chance_of(trials: Iterable[Trial]) -> float:
    """The probability that they fix this many cells, if the cells were wrong at random."""
    # A fit that is printed twice, or under two names, is one piece of evidence.
    cells = {
        (cell.printed.value, cell.computed): (chance, trial.is_plausible and cell in trial.fixed)
        for trial in trials
        for cell, chance in trial.chances.items()
    }
    counts = np.ones(1)
    for chance, _ in cells.values():
        counts = np.convolve(counts, [1 - chance, chance])
    return float(counts[sum(is_fixed for _, is_fixed in cells.values()) :].sum())


class Search:
    """Tries changes on every mismatched fit of a study, and finds the best change for each."""

    def __init__(self, fits: list[PrintedFit]) -> None:
        self.trials: list[dict[str, Trial]] = []
        """For each fit, by phrase."""
        self.is_searched: list[bool] = []
        """For each fit, whether no change was left out to save time."""
        self._successes, self._fruitless = Counter[str](), 0
        for fit in fits:
            self.trials.append(self._search(fit))
            fit.release()
        plausible = [[t for t in trials.values() if t.is_plausible] for trials in self.trials]
        support = Counter(
            trial.phrase for trials in plausible for trial in trials if trial.is_complete
        )

        def score(trial: Trial) -> tuple[bool, int, int, int]:
            fixes_size = trial.fit.size in trial.fixed
            return fixes_size, len(trial.fixed), support[trial.phrase], trial.exact

        self.best = [max(trials, key=score, default=None) for trials in plausible]
        self.shared = Counter(trial.phrase for trial in self.best if trial)
        """How many fits each change is the best for."""
        self._pooled = {phrase for phrase in self.shared if self._holds_when_pooled(phrase)}

    def is_trusted(self, at: int) -> bool:
        """Whether a fit's best change is unlikely to be chance, alone or pooled with other fits."""
        if not (best := self.best[at]):
            return False
        harmless = (trial for trial in self.trials[at].values() if not trial.breaks)
        rivals = max(1, sum(trial.comes_near(best.fixed) for trial in harmless))
        # Every further fit is another opportunity for an accident.
        is_unlikely = chance_of([best]) * rivals * len(self.trials) <= MOST_CHANCE
        return is_unlikely or (best.phrase in self._pooled and best.is_complete)

    def _holds_when_pooled(self, phrase: str) -> bool:
        """Whether a change fixes, beyond chance, most of the fits that no other change explains."""
        pool = [
            trials[phrase]
            for trials, best in zip(self.trials, self.best, strict=True)
            if phrase in trials and trials[phrase].chances
            if not best or best.phrase == phrase or not best.is_complete
        ]
        complete, rivals = sum(trial.is_complete for trial in pool), max(map(len, self.trials))
        return 1 < complete >= len(pool) / 2 and chance_of(pool) * rivals <= MOST_CHANCE

    def _search(self, fit: PrintedFit) -> dict[str, Trial]:
        refits = list(refitting_changes(fit))
        self.is_searched.append(self._fruitless < MOST_FRUITLESS)
        if not self.is_searched[-1]:
            likeliest = dict(self._successes.most_common(MOST_RETRIED))
            refits = [change for change in refits if change.phrase in likeliest]
        changes = [*refits, *misreading_changes(fit)]
        established = [one for one in changes if self._successes[one.phrase] >= ESTABLISHED_BY]
        trials: dict[str, Trial] = {}
        for change in (*established, *(one for one in changes if one not in established)):
            if trial := Trial.of(fit, change):
                trials[change.phrase] = trial
                if change in established and trial.is_complete:
                    break
        # The order of the changes decides ties.
        trials = {one.phrase: trials[one.phrase] for one in changes if one.phrase in trials}
        helpful = [t for t in trials.values() if t.is_plausible and chance_of([t]) <= MOST_CHANCE]
        if best := max(helpful, key=lambda trial: len(trial.fixed), default=None):
            self._successes.update(t.phrase for t in helpful if len(t.fixed) == len(best.fixed))
        elif fit.model.needs_data:
            self._fruitless += 1 + fit.results.frame(fit.model.data).size // ROWS_PER_SEARCH
        return trials
