"""What the rows of a regression table are called, when the study does not say."""

import re

from reproof.exhibits.fits import FitKey, declaration
from reproof.exhibits.labels import (
    bare_label,
    column_in_sentence,
    equation_label,
    own_label,
    statistic_label,
    term_label,
)
from reproof.results import Results
from reproof.spec.exhibits.tables import RowSpec

# Not the one inside brackets, as in C(age, base=21).
EQUALS = re.compile(r"==?(?![^()]*\))")
PARTS = {
    "estimate": "",
    "statistic": "",
    "p": r"\(p\)-value",
    "t": r"\(t\)",
    "se": "standard error",
    "ci_low": "lower end",
    "ci_high": "upper end",
    "boot_se": "bootstrap error",
}


def row_label(results: Results, row: RowSpec, fits: list[FitKey], is_term: bool) -> str:
    """The row's own label, or else that of its term, statistic, test or prediction."""
    if row.label is not None:
        return row.label
    name = row.name[0] if row.name else str(row.key).partition("/{")[0]
    if is_term:
        return term_label(results, name)
    if (label := statistic_label(results, name)) is not None:
        # A label for a column called `n` or `k` is not meant for the statistic.
        return label if len(name) == 1 else results.study.labels.get(name, label)
    stem, _, part = name.rpartition("/")
    if stem and part in PARTS and own_label(results, name) is None:
        return ", ".join(filter(None, (_named(results, stem, fits), PARTS[part])))
    return _named(results, name, fits)


def _named(results: Results, name: str, fits: list[FitKey]) -> str:
    """The label of a prediction, effect or test: the study's own, or else a description of it."""
    if (label := own_label(results, name) or statistic_label(results, name)) is not None:
        return label
    for fit in fits:
        model = declaration(results, fit.model)
        level, _, own = name.rpartition(":")
        if level and own in model.predictions | model.effects_at:
            equation = equation_label(results, [results.estimate(*fit).outcome], level)
            return f"{equation}: {_named(results, own, fits)}"
        if name in model.predictions:
            return f"Prediction{_at(results, model.predictions[name])}"
        if effect := model.effects_at.get(name):
            return f"{bare_label(results, effect.of)}, effect{_at(results, effect.at)}"
        if restrictions := model.tests.get(name):
            return "Test: " + ", ".join(_restriction(results, each) for each in restrictions)
    return term_label(results, name)


def _at(results: Results, setting: dict[str, str]) -> str:
    held = (f"{column_in_sentence(results, name)} = {to}" for name, to in setting.items())
    return f" at {', '.join(held)}" if setting else ""


def _restriction(results: Results, source: str) -> str:
    sides = [bare_label(results, side.strip()) for side in EQUALS.split(source)]
    return " = ".join(sides if sides[1:] else [*sides, "0"])
