"""Significance stars: which p-value they follow, and which p-values they allow."""

import re
from collections.abc import Container

from reproof.errors import InputError, quoted

Levels = tuple[float, ...]
"""The p-value below which a source prints one star, two stars, and so on."""

# The usual legends are 10, 5 and 1%; 5, 1 and 0.1%; 5 and 1%; and a single star at 10 or 5%. All
# imply that one, two and three stars need a p-value below these. A lack of stars implies nothing.
LOOSEST_LEVELS: Levels = (0.1, 0.05, 0.01)
_LEVEL = re.compile(r"([0-9]*[.,]?[0-9]+(?:e-[0-9]+)?) ?(%?)", re.IGNORECASE)


def parse_levels(text: str) -> Levels:
    """The levels in a legend such as `0.05 0.01`, `10%, 5%, 1%` or `** p<0.01, * p<0.05`."""
    # Beside decimal points or percent signs, a comma can only separate two levels.
    spaced = text.replace(",", " ") if "." in text else text.replace("%,", "% ")
    levels = [
        float(digits.replace(",", ".")) / (100 if percent else 1)
        for digits, percent in _LEVEL.findall(spaced)
    ]
    if not levels or len(set(levels)) < len(levels) or not all(0 < one < 1 for one in levels):
        example = "one level for each star, such as 0.1 0.05 0.01"
        raise InputError(f"`stars` must give {example}, not {quoted(text)}")
    return tuple(sorted(levels, reverse=True))


def own_p_value(key: str, keys: Container[str]) -> str | None:
    """The key of the p-value that stars on this number follow by default, if there is one."""
    parent, _, last = key.rpartition("/")
    if last.strip() == "p" or last.endswith("_p"):
        return key
    return next((one for one in (f"{key}_p", f"{parent}/p") if one in keys), None)


def allowed_p_values(stars: int, levels: Levels) -> tuple[float, float]:
    """The least and the greatest p-value that earn so many stars. `levels` may be empty."""
    if not levels:
        return 0.0, [1.0, *LOOSEST_LEVELS][min(stars, len(LOOSEST_LEVELS))]
    limits = [1.0, *levels, 0.0]
    return limits[stars + 1], limits[stars]


def describe_wrong_stars(stars: int, levels: Levels, p_key: str, p: float) -> str:
    """The cause of a mismatch, as in "m/all/x/p is 0.03, which earns * at the levels 0.05 0.01"."""
    found = f"{p_key} is {p:.4g}"
    if levels:
        earned = "*" * sum(p < level for level in levels) or "no star"
        return f"{found}, which earns {earned} at the levels {written_levels(levels)}"
    return f"{found}, but {'*' * stars} needs a p-value of at most {allowed_p_values(stars, ())[1]}"


def written_levels(levels: Levels) -> str:
    return " ".join(f"{level:g}" for level in levels)
