"""Which row comes a given number of periods before another, within an entity."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from reproof.errors import InputError, quoted
from reproof.expressions.values import Array, Text, Value, as_number, encode, is_date, is_missing

# Months are often stored as 1990.083, 1990.167, …
TOLERANCE = 0.02
# Beyond this an entity and a period would not fit one 64-bit key.
MOST_PERIODS = 2**32


@dataclass(frozen=True)
class Timeline:
    """Each row's entity and period, as whole numbers from 0; both -1 where either is missing."""

    entities: Array
    periods: Array

    @classmethod
    def of(cls, name: str, time: Value, step: float, entity: Value | None) -> "Timeline":
        time = _periods_of_levels(time) if isinstance(time, Text) else time
        entities = np.zeros(len(is_missing(time)), np.intp) if entity is None else encode(entity)[0]
        known = ~is_missing(time) & (entities >= 0)
        if not known.any():
            also = "" if entity is None else " and an entity"
            raise InputError(f"no row has a {quoted(name)}{also}")
        periods = np.full(len(known), -1)
        counted = time[known] if is_date(time) else _dates_if_coded(as_number(time, name)[known])
        if is_date(counted):
            counted = _calendar_periods(counted, entities[known])
        periods[known] = _in_steps(name, counted, step)
        timeline = cls(np.where(known, entities, -1), periods)
        timeline._refuse_repeats(name, entity is not None)
        return timeline

    @classmethod
    def in_row_order(cls, size: int) -> "Timeline":
        return cls(np.zeros(size, np.intp), np.arange(size))

    def take(self, rows: Array) -> "Timeline":
        return Timeline(self.entities[rows], self.periods[rows])

    def earlier(self, periods: int) -> Array:
        """Each row's predecessor by so many periods (successor if negative), or -1 for none."""
        keys, wanted = self._keys, self.periods - periods
        order = np.argsort(keys, kind="stable")
        found = order[np.searchsorted(keys[order], keys - periods).clip(max=len(keys) - 1)]
        is_match = (self.entities[found] == self.entities) & (self.periods[found] == wanted)
        return np.where(is_match & (self.periods >= 0), found, -1)

    def shortest_gap(self) -> int:
        """The fewest periods between two rows of one entity; 0 if no entity has two."""
        order = np.argsort(self._keys)
        gaps = np.diff(self.periods[order])[np.diff(self.entities[order]) == 0]
        return int(gaps[gaps > 0].min()) if gaps.any() else 0

    @property
    def _keys(self) -> Array:
        return np.asarray(self.entities * (self.periods.max() + 1) + self.periods)

    def _refuse_repeats(self, name: str, has_entity: bool) -> None:
        if np.diff(np.sort(self._keys[self.periods >= 0])).all():
            return
        first = self.earlier(0)
        row = ((first >= 0) & (first != np.arange(len(first)))).argmax()
        advice = " within one entity" if has_entity else "; for a panel, declare `entity`"
        raise InputError(f"rows {first[row] + 1} and {row + 1} share one {quoted(name)}{advice}")


def _periods_of_levels(time: Text) -> Value:
    """A factor of years or of dates, as plm's pdata.frame makes of its time column."""
    for kind, missing in ((float, "nan"), ("datetime64[s]", "NaT")):
        with suppress(ValueError):
            return np.array([*time.levels, missing]).astype(kind)[time.codes]
    return time


def _in_steps(name: str, times: Array, step: float) -> Array:
    periods: Array = (times - times.min()) / step
    if periods.max() > MOST_PERIODS or np.abs(periods - periods.round()).max() > TOLERANCE:
        raise InputError(f"{quoted(name)} does not move in steps of {step:g}; set `time_step`")
    return periods.round()


def _dates_if_coded(times: Array) -> Array:
    """Codes such as 19994, 199912 and 19991231 as dates. As numbers they have a gap each year."""
    for per_year, parts, months_each in ((10, 4, 3), (100, 12, 1), (10_000, 12, 1)):
        if not 1700 <= times[0] // per_year <= 2200:
            continue
        year, rest = np.divmod(times, per_year)
        part, day = np.divmod(rest, 100) if per_year == 10_000 else (rest, np.ones(1))
        fits = (year >= 1700) & (year <= 2200) & (part >= 1) & (part <= parts) & (day >= 1)
        if (fits & (day <= 31) & (times % 1 == 0)).all() and np.ptp(year * 12 + part):
            months = (year - 1970) * 12 + (part - 1) * months_each
            return np.asarray(months.astype(int).astype("M8[M]") + (day - 1).astype("m8[D]"))
    return times


def _calendar_periods(dates: Array, entities: Array) -> Array:
    """Dates as counts of the longest period that fits them, from years down to (working) days.

    Entities may differ in the day on which they report, as firms' financial years do.
    """
    order = np.lexsort((dates, entities))
    follows = np.diff(entities[order]) == 0
    days, months = (dates.astype(f"datetime64[{unit}]").astype(np.int64) for unit in "DM")
    is_monthly = np.diff(months[order])[follows].all()
    lengths: tuple[int, ...]
    units, lengths = (months, (12, 6, 3, 1)) if is_monthly else (days, (7, 1))
    years = dates.astype("datetime64[Y]")
    week, weekday = np.divmod(days - years.astype("datetime64[D]").astype(np.int64), 7)
    if not is_monthly and not weekday.any() and week.max() < 52:
        # Stata's weeks start on 1 January, and the 52nd takes the days that are left over.
        units, lengths = years.astype(np.int64) * 52 + week, (1,)
    elif not is_monthly and _are_working_days(days):
        calendar = dates.astype("datetime64[D]")
        units, lengths = np.busday_count(calendar.min(), calendar), (5, 1)
    gaps = np.diff(units[order])[follows]
    return units // next(length for length in lengths if not (gaps % length).any())


def _are_working_days(days: Array) -> bool:
    """Whether the dates span several weeks without a Saturday or a Sunday, as trading days do."""
    return bool(np.ptp(days) >= 14 and np.is_busday(days.astype("datetime64[D]")).all())
