"""What a table's labels suggest: which term, which outcome, which statistic."""

import re
from functools import lru_cache

import numpy as np

from reproof.importers.pairing.catalogue import Catalogue, Floats
from reproof.importers.table import PrintedTable, Role
from reproof.importers.vocabulary import INTERCEPT, plain_label, statistics_named

SAME, SIMILAR = 10.0, 1.5
"""The evidence of a label that equals a name in the study, and of one that contains its words."""
_BY_ROLE = {
    "lower": ("ci_low", "min", "q1"),
    "upper": ("ci_high", "max", "q3"),
    "±": ("se", "sd"),
}
_COSTS = dict.fromkeys(("estimate", "se", "mean"), 0.3) | dict.fromkeys(
    ("t", "p", "sd", "value", "n", "n_clusters", "r2", "mean_y"), 0.8
)
_RARE = re.compile(r"k|df_\w+|t_critical|residual_\w+|ssr|sd_y|ci_\w+")


@lru_cache(maxsize=1)
def statistic_costs(catalogue: Catalogue) -> Floats:
    """For each statistic, the evidence needed to believe it where no label names it."""
    names = catalogue.statistics
    costs = [_COSTS.get(name, 4.0 if _RARE.fullmatch(name) else 1.5) for name in names]
    return np.array([*costs, np.inf])


def named_by_role(role: Role) -> tuple[str, ...]:
    return _BY_ROLE.get(role.name) or statistics_named(role.name)


def named_by_column(table: PrintedTable, column: int) -> tuple[str, ...]:
    headings = table.columns[column]
    tries = (" ".join(headings[-2:]), *headings[::-1])
    return next(filter(None, map(statistics_named, tries)), ())


def p_values_named(label: str, catalogue: Catalogue) -> tuple[str, ...]:
    """The statistics that a label such as `Joint test (p-value)` may stand for."""
    if not re.search(r"\b(p ?val|prob\b)", plain_label(label)):
        return ()
    return ("p", *(name for name in catalogue.statistics if name.endswith("_p")))


def label_evidence(label: str, name: str, catalogue: Catalogue) -> float:
    """Whether a label calls a term or a variable by its name, or by the study's label for it."""
    words = _words(label)
    if not words or not name:
        return 0.0
    if name == "Intercept":
        return SAME if INTERCEPT.fullmatch(plain_label(label)) else 0.0
    best = 0.0
    for spelling in _spellings(name, catalogue):
        if "".join(words) == "".join(spelling):
            return SAME
        shared = sum(any(_starts_alike(word, own) for word in words) for own in spelling)
        if spelling and shared == len(spelling):
            best = SIMILAR
    return best


@lru_cache(maxsize=20_000)
def _words(text: str) -> tuple[str, ...]:
    return tuple(
        word for word in plain_label(text).split() if word not in ("x", "factor") or text == word
    )


@lru_cache(maxsize=20_000)
def _spellings(name: str, catalogue: Catalogue) -> list[tuple[str, ...]]:
    """`C(soil)[T.loam]` may be printed as soil loam, as soilloam or by the label of its level."""
    levels = re.sub(r"(?:C\(([^()]*)\)|(\w+))\[(?:T\.)?([^\]]*)\]", r"\1\2=\3", name)
    labelled = " ".join(catalogue.labels.get(part, part) for part in levels.split(":"))
    spellings = (name, levels, labelled, catalogue.labels.get(name, ""))
    return list(dict.fromkeys(map(_words, spellings)))


def _starts_alike(word: str, own: str) -> bool:
    return word == own or (len(own) > 2 and own.isalpha() and word.startswith(own))
