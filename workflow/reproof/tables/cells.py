"""Turn keyed numbers into cells, and choose their digits when the study does not."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, get_args

from reproof.errors import require
from reproof.exhibits.fits import INTERVALS
from reproof.keyed import Numbers, unknown_key
from reproof.spec.exhibits.common import AdjustedP
from reproof.tables.record import Brackets, Cell, Interval, Number, Spanner
from reproof.typeset.formats import format_number

USUAL_DECIMALS, MOST_DECIMALS = 3, 7
LARGEST_IN_FULL = 1e12
# An estimate this small beside its standard error is zero, but for rounding error.
NOISE = 1e-9
# So is a mean this small beside the standard deviation, since data are often in single precision.
CENTRED = 1e-7
COUNT = re.compile(r".*/(n|n_clusters|k|df_resid|df_model|replications|failed|boot_(draws|failed))")
P_VALUE = re.compile(rf".*/(p|f_p|{'|'.join(get_args(AdjustedP))})")
PLACEHOLDER = re.compile(r"\{(\w+)\}")


def decimals_for(size: float) -> int:
    """Three decimals; fewer from ten upwards, and more if two significant digits need them."""
    if not size or not math.isfinite(size):
        return USUAL_DECIMALS
    exponent = math.floor(math.log10(abs(size)))
    return max(USUAL_DECIMALS - exponent, 0) if exponent > 0 else max(USUAL_DECIMALS, 1 - exponent)


def automatic_format(value: float, error: float | None = None) -> str:
    """One format for an estimate and its standard error, which rounds neither to zero."""
    scale = error or value
    decimals = decimals_for(scale)
    if math.isfinite(value) and abs(value) > NOISE * abs(scale):
        decimals = max(decimals, math.ceil(-math.log10(2 * abs(value)) + 1e-9))
    return str(decimals) if decimals <= MOST_DECIMALS and abs(scale) < LARGEST_IN_FULL else "sci2"


def statistic_format(numbers: Numbers, key: str) -> str:
    """The format of a number that has no standard error. A centred outcome's mean shows as zero."""
    value = numbers.get(key, 0)
    fit, _, name = key.rpartition("/")
    is_centred = name == "mean_y" and abs(value) < CENTRED * numbers.get(f"{fit}/sd_y", 0)
    # A small R² is judged against one, so it needs no second significant digit.
    return automatic_format(0 if is_centred else value, 1 if "r2" in name.split("_") else None)


def aligned_formats(formats: list[str]) -> list[str]:
    """Give all formats the same decimals, the largest, if they differ by no more than one."""
    decimals = [int(spec) for spec in formats if spec.isdecimal()]
    if not decimals or max(decimals) - min(decimals) > 1:
        return formats
    return [str(max(decimals)) if spec.isdecimal() else spec for spec in formats]


def requested_format(*specs: Any) -> str | None:
    """The `format` or `digits` of the first of these declarations that has one."""
    for spec in specs:
        if requested := getattr(spec, "format", None):
            return str(requested)
        if spec.digits is not None:
            return str(spec.digits)
    return None


@dataclass(frozen=True)
class CellWriter:
    """Turns keys into cells, in the most specific format that applies.

    That is the cell's `own` (its row's or column's), then the table's `general` one, then the
    `automatic` one. Only the first applies to counts, and p-values are never rounded to zero.
    """

    numbers: Numbers
    automatic: str = ""
    own: str | None = None
    general: str | None = None

    def _format(self, key: str) -> str:
        if not self.own and COUNT.fullmatch(key):
            return "auto"
        chosen = self.own or self.general
        if P_VALUE.fullmatch(key) and (not chosen or chosen.isdecimal()):
            return f"p{chosen or ''}"
        return chosen or self.automatic

    def number(self, key: str, brackets: Brackets = "", stars: str = "") -> Cell:
        """The key's number, or a blank if there is none."""
        if key not in self.numbers:
            return ""
        value = self.numbers[key]
        return Number(key, value, format_number(value, self._format(key)), brackets, stars)

    def beneath(self, stem: str, statistic: str, brackets: Brackets = "()") -> Cell:
        """The cell under an estimate, whose keys start with `stem`: an interval, or one number."""
        if statistic in INTERVALS:
            low, high = (self.number(f"{stem}/{limit}") for limit in INTERVALS[statistic])
            if isinstance(low, Number) and isinstance(high, Number):
                return Interval(low, high)
            return ""
        fixed = "p" if "p" in statistic.split("_") else "2" if statistic == "t" else None
        return replace(self, own=fixed or self.own).number(f"{stem}/{statistic}", brackets)


def stars(numbers: Numbers, stem: str, levels: list[float], p_value: str = "p") -> str:
    """A star for each significance level that the p-value of the estimate `stem` is below."""
    p = numbers.get(f"{stem}/{p_value}")
    return "*" * sum(p is not None and p < level for level in levels)


def require_any(numbers: Numbers, keys: list[str]) -> None:
    """Some cells may be blank, but if none of these keys exists, one is misspelled."""
    if keys and not any(key in numbers for key in keys):
        raise unknown_key(keys[0], numbers)


def fill_placeholders(template: str, **names: str) -> str:
    def fill(found: re.Match[str]) -> str:
        require("placeholder", found[1], names)
        return names[found[1]]

    return PLACEHOLDER.sub(fill, template)


def spanners(headings: Iterable[str | None]) -> list[list[Spanner]]:
    """A row of spanners that merges equal neighbouring headings; no row if all are empty."""
    row = [Spanner(text or "", len(list(run))) for text, run in groupby(headings)]
    return [row] if any(spanner.text for spanner in row) else []
