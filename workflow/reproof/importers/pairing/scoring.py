"""How well a printed number matches a computed one, as a log likelihood ratio against chance.

A number with more digits is less likely to agree by chance, so it scores more: 0.131 about 4, and
0.02 less than 1. A disagreement costs little, since finding wrong numbers is the purpose.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reproof.check.printed import Printed
from reproof.importers.pairing.catalogue import Catalogue, Floats, Indices
from reproof.importers.table import PrintedTable

MISS = -1.2
ABSENT = -3.0
"""The score of a number that would have no key at all."""
WRONG_SIGN = -2.0
HIGHEST_SCORE = 8.0
NEAR_SHARE = 0.02


class Matcher:
    """Scores computed values against one printed number. If `lenient`, close values count too."""

    def __init__(self, printed: Printed, lenient: bool) -> None:
        self.value = value = printed.value
        # The values that would be printed so are those within `_half` of `_middle`.
        if printed.bound:
            self._middle = value / 2 if printed.bound == "<" else max(1.0, 2 * value)
            self._half, self._exact_score = abs(self._middle - value), 0.7
        else:
            low, high = printed.interval
            self._middle, self._half = value, max((high - low) / 2 * (1 + 1e-9), 1e-300)
            self._exact_score = min(math.log(1.5 + abs(value) / (3 * self._half)), HIGHEST_SCORE)
        self._wrong_sign_score = max(self._exact_score + WRONG_SIGN, MISS)
        self._reach, self._near_score = self._half, self._exact_score
        if lenient and not printed.bound:
            self._reach = max(3 * self._half, NEAR_SHARE * abs(value))
            self._near_score = math.log(1 + abs(value) / (4 * self._reach))

    def score(self, values: Floats, absent: float = ABSENT) -> Floats:
        """The score of each value, where NaN stands for a key that does not exist."""
        distance = np.abs(values - self._middle)
        found = np.where(np.isnan(values), absent, MISS)
        found[np.abs(values + self._middle) <= self._half] = self._wrong_sign_score
        found[distance <= self._reach] = self._near_score
        found[distance <= self._half] = self._exact_score
        return found

    def is_near(self, values: Floats) -> NDArray[np.bool_]:
        """Whether each value is within five units of the last printed digit."""
        return np.abs(values - self._middle) <= 10 * self._half

    def resembles(self, values: Floats, factor: float) -> Floats:
        """1 where a value has the same size as the number to within a factor, and otherwise 0."""
        size, sizes = abs(self.value) + self._half, np.abs(values) + self._half
        return ((sizes < factor * size) & (size < factor * sizes)).astype(float)

    def candidates(self, catalogue: Catalogue) -> tuple[Indices, Floats]:
        """Every key whose value matches the number, with either sign, and its score."""
        size, reach = abs(self._middle), self._reach
        first, last = np.searchsorted(catalogue.sizes, (size - reach, size + reach * 1.001))
        keys = catalogue.by_size[first:last]
        return keys, self.score(catalogue.values[keys])


class Comparison(NamedTuple):
    """A printed table and the study that it is compared with, with a matcher for each number."""

    table: PrintedTable
    catalogue: Catalogue
    matchers: list[Matcher]

    @classmethod
    def of(cls, table: PrintedTable, catalogue: Catalogue, lenient: bool) -> "Comparison":
        return cls(table, catalogue, [Matcher(number.printed, lenient) for number in table.numbers])

    def score(self, number: int, key: int) -> float:
        return float(self.matchers[number].score(self.catalogue.values[[key]])[0])

    def agreeing(self, keys: dict[int, int]) -> set[int]:
        """The numbers that agree with the keys given to them."""
        return {number for number, key in keys.items() if self.score(number, key) > 0}

    def only(self, numbers: list[int]) -> "Comparison":
        table = replace(self.table, numbers=[self.table.numbers[at] for at in numbers])
        return Comparison(table, self.catalogue, [self.matchers[at] for at in numbers])
