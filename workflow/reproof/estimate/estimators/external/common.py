"""What `function` and `results` models share: their keys, and the names of foreign terms."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Self

from pydantic import model_validator

from reproof.errors import InputError, quoted
from reproof.estimate.estimators.base import Estimator
from reproof.estimate.record import Estimate
from reproof.estimate.terms import INTERCEPT, Component, Term
from reproof.spec.conventions import LIKELIHOOD_CONVENTIONS
from reproof.spec.model import ColumnName

INTERCEPTS = ("(Intercept)", "_cons", "const", INTERCEPT)
# A colon inside brackets does not separate the factors of a product.
PRODUCT = re.compile(r":(?![^(\[]*[)\]])")
DUMMY = re.compile(r"(?P<factor>C\((?P<inner>[^,]+).*\)|.+)\[(?:T\.)?(?P<level>.+)\]")
UNDESCRIBED = "as the estimator reports them"


class ExternalEstimator(Estimator):
    """A model whose coefficients and standard errors are taken as they are given."""

    formula: str = ""
    """Not allowed here, because your own code specifies the model."""
    outcome: ColumnName | None = None
    """The dependent variable, for table headings."""
    errors: str | None = None
    """The words after "standard errors are" in table notes, such as `clustered by state`."""

    covariances = ("classical",)
    small_sample = LIKELIHOOD_CONVENTIONS
    supported_switches = ()

    @model_validator(mode="after")
    def _refuse_unused_keys(self) -> Self:
        self.refuse("formula", "vcov")
        return self

    def unsupported(self, what: str) -> str:
        return f"a model with `{self.estimator}` does not support {what}"

    def described(self, found: Estimate, outcome: str = "", errors: str = "") -> Estimate:
        """Add the outcome and the kind of errors. The model's keys override the arguments."""
        errors = self.errors or errors or UNDESCRIBED
        # The terms may not be all of the parameters, so AIC and BIC cannot be computed here.
        statistics = {"aic": math.nan, "bic": math.nan} | found.statistics
        found = replace(found, errors=errors, statistics=statistics)
        return found.with_outcome(self.outcome or outcome)


def foreign_terms(names: Iterable[object], equations: Iterable[object] = ()) -> list[Term]:
    """Terms for another program's names, so that they get the labels of their columns."""
    terms = [_term(str(name).strip()) for name in names]
    if equations := list(equations):
        terms = [term.in_equation(str(one)) for term, one in zip(terms, equations, strict=True)]
    seen = set[str]()
    for term in terms:
        if term.name in seen:
            raise InputError(f"the term {quoted(term.name)} occurs twice; give each its own name")
        seen.add(term.name)
    return terms


def _term(name: str) -> Term:
    if name in INTERCEPTS:
        return Term(INTERCEPT)
    return Term(name, tuple(map(_component, PRODUCT.split(name))))


def _component(name: str) -> Component:
    if dummy := DUMMY.fullmatch(name):
        return Component(name, dummy["factor"], dummy["inner"] or dummy["factor"], dummy["level"])
    return Component.plain(name)
