"""Changes to try where a printed number may be another statistic than its key says."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from reproof.analyses.values import study_values
from reproof.check.hints.fits import Cell, Change, Edit, PrintedFit, Values
from reproof.estimate.postestimation.numbers import fit_numbers
from reproof.expressions.parser import parse
from reproof.expressions.tokens import tokens
from reproof.keyed import canonical
from reproof.spec.value import ValueSpec

OTHER_STATISTICS = (
    ("if what is printed as R² is the adjusted R²", "r2", "adj_r2"),
    ("if what is printed as the adjusted R² is R²", "adj_r2", "r2"),
    ("if what is printed as R² is the within R²", "r2", "within_r2"),
    ("if t statistics are printed in place of standard errors", "se", "t"),
    ("if p-values are printed in place of standard errors", "se", "p"),
    ("if standard errors are printed in place of t statistics", "t", "se"),
)
"""A phrase, the statistic that the key names, and the one that was printed."""
CONVERSIONS = (
    ("if absolute t statistics are printed in place of standard errors", "se", "abs(`{}t`)"),
    ("if t statistics are printed without their signs", "t", "abs(`{}t`)"),
    ("if the p-values are one-sided", "p", "`{}p` / 2"),
)
SCALES = {
    "in percent, 100 times ours": "100 * `{}`",
    "as fractions, a hundredth of ours": "`{}` / 100",
}


def misreading_changes(fit: PrintedFit) -> Iterator[Change]:
    """Each misreading that would move one of the fit's mismatches."""
    numbers = fit.results.numbers

    def stems(statistic: str) -> dict[str, str]:
        own = [cell for cell in fit.cells if cell.key.rpartition("/")[2] == statistic]
        is_relevant = not all(cell.matched for cell in own)
        return {c.key: fit.prefix + c.key.removesuffix(statistic) for c in own if is_relevant}

    for phrase, named, printed in OTHER_STATISTICS:
        renamed = {
            k: stem + printed for k, stem in stems(named).items() if stem + printed in numbers
        }
        if values := {key: numbers[other] for key, other in renamed.items()}:
            yield Change(phrase, Edit(renamed=renamed), values.copy)
    expressions = {
        phrase: {key: form.format(stem) for key, stem in stems(named).items()}
        for phrase, named, form in CONVERSIONS
    }
    for words, form in SCALES.items():
        scaled = {cell.key: form.format(fit.prefix + cell.key) for cell in fit.mismatched}
        expressions[f"if they are printed {words}"] = scaled
    rounded = {cell.key: _from_rounded(fit, cell) for cell in fit.mismatched}
    expressions["if they were computed from the rounded numbers beside them"] = {
        key: expression for key, expression in rounded.items() if expression
    }
    expressions["if the source rounded twice, as from 0.4449 to 0.445 to 0.45"] = _rounded_twice(
        fit
    )
    for phrase, explained in expressions.items():
        if explained:
            yield Change(phrase, Edit(explained=explained), partial(_evaluated, fit, explained))


def _evaluated(fit: PrintedFit, expressions: dict[str, str]) -> Values:
    """The values that these expressions would have in the study file."""
    specs = {key: ValueSpec(value=expression) for key, expression in expressions.items()}
    study, numbers = fit.results.study.model_copy(update={"values": specs}), fit.results.numbers
    used = {name: numbers[name] for one in expressions.values() for name in parse(one).names}
    return {key: float(v) for key, v in study_values(study, fit.results.frames, used).items()}


def _rounded_twice(fit: PrintedFit) -> dict[str, str]:
    """Our numbers to one digit more than was printed, if that ends in the 5 that explains them all.

    One in ten of the numbers that are off by a unit would pass, so some among others prove nothing.
    """
    digits = {cell: 1 - int(cell.printed.digits.as_tuple().exponent) for cell in fit.mismatched}
    for cell, count in digits.items():
        is_rounded_up = abs(cell.printed.value) > abs(cell.computed)
        if not (is_rounded_up and cell.printed.admits(round(cell.computed, count))):
            return {}
    return {cell.key: f"round(`{fit.prefix}{cell.key}`, {n})" for cell, n in digits.items()}


def _as_printed(fit: PrintedFit, key: str) -> str:
    """Our number, rounded as the source has it; empty unless that gives what the source printed.

    The source's own numbers are never used: they agree with each other even if all are wrong.
    """
    for cell in fit.cells:
        if cell.key == canonical(key) and cell.is_exact(cell.computed) and not cell.printed.bound:
            return f"round(`{fit.prefix}{key}`, {-int(cell.printed.digits.as_tuple().exponent)})"
    return ""


def _from_rounded(fit: PrintedFit, cell: Cell) -> str:
    """The expression for a t, a derived value or an effect from the numbers printed beside it."""
    name, _, statistic = cell.key.rpartition("/")
    if statistic == "t":
        parts = [_as_printed(fit, f"{name}/{part}") for part in ("estimate", "se")]
        return " / ".join(parts) if all(parts) else ""
    if statistic != "estimate" or cell in fit.coefficients or fit.wrong_coefficients:
        return ""

    def coefficient(term: str) -> str:
        return _as_printed(fit, f"{term}/estimate") or f"`{fit.prefix}{term}/estimate`"

    if source := fit.model.derived.get(name):
        terms = {canonical(term) for term in (*fit.estimate.terms, *fit.model.derived)}
        expression, done = "", 0
        for token in tokens(source):
            if token.kind != "name" or token.start < done:
                continue
            # A term such as I(x**2) spans several tokens, so take the longest that fits.
            ends = range(len(source), token.end - 1, -1)
            texts = (source[token.start : end].rstrip() for end in ends)
            if term := next((text for text in texts if canonical(text.strip("`")) in terms), ""):
                expression += source[done : token.start] + coefficient(term.strip("`"))
                done = token.start + len(term)
        expression += source[done:]
    elif fit.model.is_least_squares and fit.coefficients:
        weights = _linear_weights(fit, cell.key)
        expression = " + ".join(f"{w:.10g} * {coefficient(t)}" for t, w in weights.items() if w)
    else:
        return ""
    is_usable = "round(" in expression and all(
        n in fit.results.numbers for n in parse(expression).names
    )
    return expression if is_usable else ""


def _linear_weights(fit: PrintedFit, key: str) -> dict[str, float]:
    """The weight of each coefficient in an effect or a prediction of a linear model."""
    whole, weights = fit.results.fit(fit.name, fit.sample), {}
    whole = replace(whole, model=whole.model.model_copy(update={"derived": {}, "tests": {}}))
    for term, unit in zip(fit.estimate.terms, np.eye(len(fit.estimate.terms)), strict=True):
        numbers = fit_numbers(replace(whole, estimate=replace(fit.estimate, coefficients=unit)))
        weights[term] = float({canonical(k): v for k, v in numbers.items()}.get(key, 0))
    return weights
