"""Which known names a user may have meant, for the "did you mean" of an error message."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

# Keys and file names are compared part by part, since their shared parts make any two look alike.
SEPARATORS = re.compile(r"[/.@:]")
LETTERS_PER_TYPO = 4
MOST_TYPOS = 3
SHORTEST_ABBREVIATION = 3


def nearest(name: str, known: Iterable[str]) -> list[str]:
    """The known names of which `name` is a plausible misspelling or abbreviation.

    Only the closest are given, so there are several only if they are equally close.
    """
    distances = {
        candidate: distance
        for candidate in known
        if (distance := _distance(name.lower(), candidate.lower())) is not None
    }
    least = min(distances.values(), default=0)
    return [candidate for candidate, distance in distances.items() if distance == least]


def _distance(typed: str, meant: str) -> float | None:
    """The number of typos between two names, or None if they are simply different names."""
    ours, theirs = SEPARATORS.split(typed), SEPARATORS.split(meant)
    if len(ours) != len(theirs):
        return 1 if abs(len(typed) - len(meant)) <= 1 and _typos(typed, meant) == 1 else None
    total = 0.0
    for pair in zip(ours, theirs, strict=True):
        if (distance := _distance_of_words(*pair)) is None:
            return None
        total += distance
    return total


def _distance_of_words(typed: str, meant: str) -> float | None:
    if typed == meant:
        return 0
    if typed.isdigit() and meant.isdigit():
        return None  # A different year or level is not a misspelling.
    if typed[1:] == meant[1:]:
        return None  # A different first letter makes a different word, as in `lower`, `power`.
    shorter, longer = sorted((typed, meant), key=len)
    allowed = min(max(1, len(longer) // LETTERS_PER_TYPO), MOST_TYPOS)
    if len(longer) > 1 and len(longer) - len(shorter) <= allowed:
        typos = _typos(typed, meant)
        if typos <= allowed:
            # Swapping two letters is likelier than any other typo.
            return typos - 0.5 * (sorted(typed) == sorted(meant))
    is_abbreviation = len(shorter) >= SHORTEST_ABBREVIATION and longer.startswith(shorter)
    # `variance` may stand for `var`, but `income_sq` is another variable than `income`.
    is_abbreviation &= typed == shorter or typed.removeprefix(meant).isalpha()
    return MOST_TYPOS + 1 if is_abbreviation else None


def _typos(typed: str, meant: str) -> int:
    """Letters that are wrong, missing, extra or out of place."""
    blocks = SequenceMatcher(None, typed, meant, autojunk=False).get_matching_blocks()
    return max(len(typed), len(meant)) - sum(block.size for block in blocks)
