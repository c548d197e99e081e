"""The verdict on each printed number and its stars."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from statistics import NormalDist
from typing import NamedTuple

from reproof.check.published import PLACE, PublishedValue
from reproof.check.records import VERDICTS, WRONG_STARS, Check
from reproof.check.stars import allowed_p_values, describe_wrong_stars, own_p_value
from reproof.errors import InputError, located, quoted
from reproof.keyed import Numbers, canonical, written

FAMILY_LEVEL = 0.01
Band = tuple[float, float]
IsConstant = Callable[[str, float], bool]
"""Says whether a key's number stays within a tolerance whatever the data and the draws are."""


class Verdict(NamedTuple):
    """The result of comparing a computed number with a printed one."""

    name: str
    band: Band | None = None
    """The last band that was tried."""
    problem: str = ""


class Judge:
    """Compares the rows of one published file with a study's numbers."""

    def __init__(
        self,
        published: Sequence[PublishedValue],
        numbers: Numbers,
        bands: dict[str, Band],
        is_constant: IsConstant,
    ) -> None:
        """`bands` are the rounding bands, by canonical key."""
        self.published, self.numbers, self.bands = published, numbers, bands
        self.is_constant = is_constant

    def verdict(self, value: PublishedValue) -> Verdict:
        """The first verdict that applies to a row that has a key."""
        own = self._with_stars(value, value.key)
        if not value.explained_by:
            return own
        # Computed even when it is not needed, so that a wrong key is always refused.
        other = self._with_stars(value, value.explained_by)
        if own.name != "mismatch":
            return own
        if other.name == "mismatch":
            if other.problem and not own.problem:
                return own._replace(
                    problem=f"`explained_by` gives this number, but {other.problem}"
                )
            return own
        low, high = value.printed.interval
        tolerance = min((high - low) / 2, abs(self.numbers[value.explained_by]) / 100)
        if self.is_constant(value.explained_by, tolerance):
            return own._replace(problem=_typed(value.explained_by, "explained_by"))
        return Verdict("explained", own.band)

    def p_value_key(self, value: PublishedValue, key: str = "") -> str | None:
        """The p-value that the row's stars follow, if its number is the one under `key`."""
        own = (own_p_value(one, self.numbers) for one in (key, value.key) if one)
        return value.stars_from or next(filter(None, own), None)

    def _with_stars(self, value: PublishedValue, key: str) -> Verdict:
        """The worse of the verdicts on the number under `key` and on the stars."""
        is_exact, p_key = value.printed.admits(self.numbers[key]), self.p_value_key(value, key)
        # `draws` may be meant for the p-value alone, as when only the test was bootstrapped.
        if value.draws and not any(map(self._has_monte_carlo_error, (key, value.stars_from))):
            raise InputError(
                f"{quoted(key)} has no Monte Carlo error, so `draws` cannot apply; empty it"
            )
        number = self._compare(key, is_exact, value.printed.interval, value.draws)
        stars = self._stars(value, p_key) if p_key else Verdict("exact")
        if number.name == "mismatch" or VERDICTS.index(stars.name) <= VERDICTS.index(number.name):
            return number
        # The band that is reported stays the number's own, never the p-value's.
        return stars._replace(band=number.band)

    def _compare(self, key: str, is_exact: bool, allowed: Band, draws: int | None) -> Verdict:
        """The verdict on the number under `key`, where the source allows a range of values."""
        if is_exact:
            return Verdict("exact")
        rounding = self.bands.get(canonical(key))
        simulated = self._monte_carlo_band(key, draws) if draws else None
        for name, band in (("rounding", rounding), ("simulation", simulated)):
            # The source rounded its number, so any value that prints the same may be in the band.
            if band and band[0] <= allowed[1] and allowed[0] <= band[1]:
                return Verdict(name, band)
        return Verdict("mismatch", simulated or rounding)

    def _stars(self, value: PublishedValue, p_key: str) -> Verdict:
        p, stars = self.numbers[p_key], value.printed.stars
        if value.stars_from and not 0 <= p <= 1:
            raise InputError(f"`stars_from` must name a p-value, and {quoted(p_key)} is {p:.6g}")
        if not stars and not self._would_carry_stars(value, p_key):
            return Verdict("exact")
        low, high = allowed = allowed_p_values(stars, value.stars)
        verdict = self._compare(p_key, low <= p <= high, allowed, value.draws)
        if verdict.name == "mismatch":
            cause = describe_wrong_stars(stars, value.stars, p_key, p)
        elif value.stars_from and self.is_constant(p_key, p / 100):
            cause = _typed(p_key, "stars_from")
        else:
            return verdict
        return Verdict("mismatch", problem=f"{WRONG_STARS}: {cause}")

    def _would_carry_stars(self, value: PublishedValue, p_key: str) -> bool:
        """Whether a lack of stars on this row says that the p-value is above every level.

        A source stars an estimate or, less often, its standard error, but not both.
        """
        last = value.key.rpartition("/")[2].strip()
        is_companion = last in ("se", "boot_se", "t", "p", "ci_low", "ci_high")
        is_estimate = last == "estimate" or (bool(value.stars_from) and not is_companion)
        others = self._starred_keys.get(_term(value, p_key), set()) - {canonical(value.key)}
        return bool(value.stars) and is_estimate and not others

    @cached_property
    def _starred_keys(self) -> dict[tuple[str, ...], set[str]]:
        """For each term, the keys of the rows that carry stars."""
        starred: dict[tuple[str, ...], set[str]] = {}
        for value in self.published:
            if value.key and value.printed.stars and (p_key := self.p_value_key(value)):
                starred.setdefault(_term(value, p_key), set()).add(canonical(value.key))
        return starred

    def _has_monte_carlo_error(self, key: str) -> bool:
        return f"{key}_mcse" in self.numbers and self._our_draws(key) is not None

    def _our_draws(self, key: str) -> float | None:
        fit = "/".join(key.split("/")[:2])
        counts = (f"{key}_draws", f"{key.partition('/')[0]}/replications", f"{fit}/boot_draws")
        return next((self.numbers[count] for count in counts if count in self.numbers), None)

    def _monte_carlo_band(self, key: str, their_draws: int) -> Band | None:
        if (ours := self._our_draws(key)) is None or not self._has_monte_carlo_error(key):
            return None
        z = NormalDist().inv_cdf(1 - FAMILY_LEVEL / self._simulated_cells / 2)
        reach = z * self.numbers[f"{key}_mcse"] * math.sqrt(1 + ours / their_draws)
        return self.numbers[key] - reach, self.numbers[key] + reach

    @cached_property
    def _simulated_cells(self) -> int:
        return sum(bool(value.key and value.draws) for value in self.published)


def _term(value: PublishedValue, p_key: str) -> tuple[str, ...]:
    """What an estimate and its standard error have in common, in one table of one source."""
    return value.source, value.table, canonical(p_key)


def _typed(key: str, column: str) -> str:
    return (
        f"{quoted(key)} under `{column}` is a typed constant: it does not depend on the data or "
        "on a simulation"
    )


def check_values(study: str, judge: Judge, file: Path) -> list[Check]:
    """A check for each row of the published file, in its order."""
    checks = []
    for value in judge.published:
        with located(file, f"line {value.line}"):
            checks.append(_check(study, value, judge))
    return checks


def _check(study: str, value: PublishedValue, judge: Judge) -> Check:
    verdict, band, problem = judge.verdict(value) if value.key else Verdict("unchecked")
    other = value.explained_by if value.key else ""
    problems = (problem, value.not_accepted) if verdict == "mismatch" else ()
    return Check(
        study=study,
        key=value.key,
        printed=value.printed.text,
        computed=written(judge.numbers[value.key]) if value.key else "",
        verdict=verdict,
        explained_by=other,
        explanation=written(judge.numbers[other]) if other else "",
        low=written(band[0]) if band else "",
        high=written(band[1]) if band else "",
        problem="; ".join(filter(None, problems)),
        **{name: getattr(value, name) for name in ("source", "note", "accepted", *PLACE)},
    )
