"""Readable labels for terms, expressions and fits, built from the labels of their columns."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from reproof.errors import InputError
from reproof.expressions.formula import parse_formula
from reproof.expressions.parser import parse
from reproof.expressions.tree import Node
from reproof.keyed import canonical

if TYPE_CHECKING:
    from reproof.estimate.terms import Component, Term
    from reproof.results import Results

UNITS = re.compile(r"(?<=\S) \([^()\\]*\)$")
POWERS = {"2": "{} squared", "3": "{} cubed"}
FUNCTIONS = {
    "log": "{} (log)",
    "ln": "{} (log)",
    "sqrt": "{} (square root)",
    "center": "{} (centred)",
    "scale": "{} (standardised)",
    "diff": "{}, change",
}
SIGNS = {"-": "−", "*": "×", "**": "^", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
AVERAGE_EFFECT = "{}, average effect"
JOINING = ("and", "or")
STATISTICS = {
    "n": "Observations",
    "n_clusters": "Clusters",
    "r2": r"\(R^2\)",
    "adj_r2": r"Adjusted \(R^2\)",
    "within_r2": r"Within \(R^2\)",
    "pseudo_r2": r"Pseudo \(R^2\)",
    "sigma": "Residual standard error",
    "f": r"\(F\) statistic",
    "f_p": r"\(F\) test, \(p\)-value",
    "loglik": "Log likelihood",
    "aic": "AIC",
    "bic": "BIC",
    "ssr": "Sum of squared residuals",
    "mean_y": "Mean of the outcome",
    "sd_y": "Standard deviation of the outcome",
    "df_resid": "Residual degrees of freedom",
    "df_model": "Model degrees of freedom",
    "k": "Coefficients",
    "residual_skewness": "Skewness of the residuals",
    "chi2": r"Wald \(\chi^2\)",
    "lr_chi2": r"Likelihood-ratio \(\chi^2\)",
    "boot_draws": "Bootstrap draws",
}


def own_label(results: Results, name: str) -> str | None:
    """The label that the study or its data gives to exactly this name, if any."""
    if name in results.labels:
        return results.labels[name]
    labels = results.study.labels.items()
    return next((label for spelled, label in labels if canonical(spelled) == canonical(name)), None)


def statistic_label(results: Results, name: str) -> str | None:
    """The label of a fit's statistic or test: a common one, or one that an estimator declares."""
    stem, _, detail = name.partition(":")
    for model in results.study.models.values():
        if name in model.labels:
            return model.labels[name]
        if template := model.labels.get(f"{stem}:{{}}"):
            return template.replace("{}", bare_label(results, detail))
    return STATISTICS.get(name)


def term_label(results: Results, name: str) -> str:
    """The label of a coefficient, a partial effect, a column or any expression."""
    if (label := own_label(results, name)) is not None:
        return label
    if name == "all":
        return "All"
    if term := results.terms.get(canonical(name)):
        return _from_structure(results, term)
    if name.startswith("ape:"):
        # A robustness check may ask for an effect that no model reports.
        return AVERAGE_EFFECT.format(bare_label(results, name.removeprefix("ape:")))
    return _expression_label(results, name)


def formula_label(results: Results, source: str) -> str:
    """The label of part of a formula, such as a control in a specification curve."""
    if (label := own_label(results, source)) is not None:
        return label
    terms = [term for term in parse_formula(f"`the outcome` ~ {source}").exogenous if term]
    if len(terms) == 1 and len(terms[0]) == 1:
        return term_label(results, terms[0][0].name)
    return ", ".join(" × ".join(bare_label(results, one.name) for one in term) for term in terms)


def _from_structure(results: Results, term: Term) -> str:
    is_bare = len(term.components) > 1 or term.is_effect
    parts = (_component_label(results, one, is_bare) for one in term.components)
    label = " × ".join(parts) or term.label or term.name
    label = AVERAGE_EFFECT.format(label) if term.is_effect else label
    if not term.equation:
        return label
    outcomes = (fit.outcome for fit in results.estimates.values() if term.name in fit.structure)
    return f"{equation_label(results, outcomes, term.equation)}: {label}"


def equation_label(results: Results, outcomes: Iterable[str], level: str) -> str:
    """An equation is named after a level of the outcome, which may have a value label."""
    labels = (own_label(results, f"{outcome}={level}") for outcome in outcomes)
    return next(filter(None, labels), results.label(level))


def _component_label(results: Results, component: Component, is_bare: bool) -> str:
    """`is_bare` leaves out the units, as `bare_label` does."""
    if (label := own_label(results, component.name)) is not None:
        return UNITS.sub("", label) if is_bare else label
    if component.degree is not None:
        return f"{bare_label(results, component.variable)}, polynomial of degree {component.degree}"
    if component.level not in (None, "True"):
        return level_label(results, component.variable, str(component.level), named=True)
    return own_label(results, component.factor) or _expression_label(results, component.factor)


def _expression_label(results: Results, source: str) -> str:
    try:
        return _node_label(results, parse(source))
    except InputError:
        return source


def bare_label(results: Results, term: str) -> str:
    """The label without the units in brackets at its end, for use inside a longer label."""
    label = own_label(results, term)
    return term_label(results, term) if label is None else UNITS.sub("", label)


def in_sentence(label: str) -> str:
    """The label with a lower-case first letter, unless it looks like a name or abbreviation."""
    is_plain = re.match(r"[A-Z][a-z]", label) and label[1:] == label[1:].lower()
    return label[0].lower() + label[1:] if is_plain else label


def capitalised(text: str) -> str:
    """The text with a capital first letter. Unlike `str.capitalize`, it leaves the rest alone."""
    return text[:1].upper() + text[1:]


def joined_with_and(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def column_in_sentence(results: Results, column: str) -> str:
    """A column's label as it reads inside a sentence: in lower case, and without its units."""
    return in_sentence(bare_label(results, column))


def level_label(results: Results, column: str, level: str, named: bool = False) -> str:
    """The label of a column's level.

    The column's label comes first if `named`, or if the level is only a number, yes or no.
    """
    label = own_label(results, f"{column}={level}") or level
    is_obscure = label.lower() in ("yes", "no") or not re.search(r"[^\W\d]", level)
    is_obscure &= label == level
    return f"{bare_label(results, column)}: {label}" if named or is_obscure else label


def sample_label(results: Results, sample: str) -> str:
    return own_label(results, sample) or ("All" if sample == "all" else sample)


def sample_note(results: Results, sample: str) -> str:
    """A note that names the sample by its label, or else by its condition."""
    label = own_label(results, sample) or term_label(results, results.study.samples[sample])
    return f"Sample: {label}."


def model_label(results: Results, model: str) -> str:
    """The label of a model, of one of its variants, or of one of its stages."""
    if (label := own_label(results, model)) is not None:
        return label
    if choices := results.study.choices(model):
        return choices_label(results, choices)
    study, parent = results.study, results.study.model_of(model)
    if model in study.models or parent not in study.fitted_models:
        return model
    declared = study.fitted_models[parent]
    if parent == model:
        return declared.variant_label() or model
    return declared.labels.get(model.removeprefix(f"{parent}:").partition(":")[0], model)


def choices_label(results: Results, choices: Iterable[str]) -> str:
    """The label of some of the choices that `for_each` made for a model."""
    return ", ".join(term_label(results, choice) for choice in choices)


def _node_label(results: Results, node: Node) -> str:
    """An expression in words, from the labels of its columns."""
    if node.kind == "name":
        return own_label(results, node.value) or node.value
    if node.kind == "list":
        return ", ".join(_node_label(results, item) for item in node.operands)
    if not node.arguments:
        return node.value or node.source
    first, last = node.arguments[0], node.arguments[-1]
    if node.kind == "call" and node.value in ("I", "C"):
        return term_label(results, first.source)
    inner = _operand(results, first)
    if node.kind == "operator":
        sign = SIGNS.get(node.value, node.value)
        if node.value == "**" and last.source in POWERS:
            return POWERS[last.source].format(inner)
        if len(node.operands) == 1:
            return f"{sign} {inner}" if sign.isalpha() else sign + inner
        if node.value in JOINING:
            return f"{_clause(results, first, node)} {sign} {_clause(results, last, node)}"
        level = sign in ("=", "≠") and own_label(results, f"{first.source}={last.value}")
        return f"{inner} {sign} {level or _operand(results, last)}"
    if node.value in ("lag", "lead"):
        return f"{inner}, {node.value} {last.source if last is not first else 1}"
    if node.value == "diff" and last is not first:
        return f"{inner}, {last.source}-period change"
    if node.value in FUNCTIONS and last is first:
        return FUNCTIONS[node.value].format(inner)
    return f"{node.value}({', '.join(bare_label(results, each.source) for each in node.arguments)})"


def _clause(results: Results, node: Node, parent: Node) -> str:
    """One side of `and` or `or`, in brackets only where the two are mixed."""
    is_mixed = node.kind == "operator" and node.value in JOINING and node.value != parent.value
    return _operand(results, node) if is_mixed else _node_label(results, node)


def _operand(results: Results, node: Node) -> str:
    if node.kind == "name":
        return UNITS.sub("", _node_label(results, node))
    label = own_label(results, node.source) or _node_label(results, node)
    return f"({label})" if node.kind in ("operator", "list") and len(node.operands) > 1 else label
