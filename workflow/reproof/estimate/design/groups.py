"""Checks and row selection for estimators whose unit is a group of rows, such as an entity."""

from reproof.errors import InputError, quoted
from reproof.estimate.design.sample import Sample
from reproof.estimate.solvers.fixed_effects import nested
from reproof.expressions.values import Array
from reproof.spec.model import Model


def require_constant_within(model: Model, sample: Sample, groups: Array, name: str) -> None:
    """Refuse clusters and weights that vary within the groups, which the column `name` forms."""
    for key in ("cluster", "weights", "frequency"):
        for column in model.columns().get(key, []):
            if not nested(groups, sample.codes(column)):
                raise InputError(
                    f"`estimator: {model.estimator}` needs the `{key}` column {quoted(column)} "
                    f"to be the same in all rows of each {quoted(name)}"
                )


def refuse_pairs(model: Model, column: str) -> None:
    """Refuse a bootstrap of single rows when a study is validated."""
    if model.bootstrap and not model.cluster:
        raise ValueError(
            f"`estimator: {model.estimator}` must resample whole groups of rows; "
            f"write `bootstrap: cluster` with `cluster: {column}`"
        )
