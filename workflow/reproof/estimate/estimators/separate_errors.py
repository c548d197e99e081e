"""Estimates that come with standard errors but without covariances."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from reproof.errors import InputError, listed, quoted
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.toolkit import make_estimate
from reproof.estimate.postestimation.inference import Coefficients
from reproof.estimate.record import Estimate
from reproof.estimate.terms import Term
from reproof.expressions.restrictions import joint_restrictions
from reproof.expressions.tree import column
from reproof.expressions.values import Array
from reproof.spec.model import Model


def with_separate_errors(
    model: Model,
    sample: Sample,
    terms: Sequence[Term],
    coefficients: Array,
    errors: Array,
    statistics: dict[str, Any],
) -> Estimate:
    """As `make_estimate`. It refuses a derived value or test that involves two coefficients."""
    names = [term.name for term in terms]
    scope = Coefficients(names, coefficients, model.derived, sample.scope(sample.frame))
    expressions = {name: [column(name)] for name in model.derived}
    expressions |= {name: joint_restrictions(test, names) for name, test in model.tests.items()}
    for name, nodes in expressions.items():
        involved = np.flatnonzero(np.any([scope.gradient(node) != 0 for node in nodes], axis=0))
        if len(involved) > 1:
            raise InputError(
                f"{quoted(name)} involves {listed(names[i] for i in involved)}, but "
                + model.unsupported("covariances between terms")
                + "; use one term at a time"
            )
        if np.isnan(errors[involved]).any():
            raise InputError(f"{quoted(name)} involves a term that has no standard error")
    # A zero marks an unknown error (see `Estimate.degenerate`); NaN would spread to other terms.
    root = np.diag(np.nan_to_num(errors))
    found = make_estimate(model, sample, terms, coefficients, root, statistics)
    return replace(found, covariance=np.where(np.eye(len(names)), found.covariance, np.nan))
