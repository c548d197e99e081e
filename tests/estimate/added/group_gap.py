"""An estimator that takes a DataFrame, and declares no response function and no bootstrap."""

from dataclasses import replace
from typing import Literal

import numpy as np

from reproof.estimate.estimators.base import Estimator
from reproof.estimate.estimators.toolkit import make_estimate, with_common_statistics
from reproof.estimate.terms import Term
from reproof.spec.conventions import LIKELIHOOD_CONVENTIONS
from reproof.spec.model import ColumnName


class GroupGap(Estimator):
    estimator: Literal["group_gap"] = "group_gap"
    between: ColumnName
    """A 0/1 column that marks the two groups."""

    options = ()
    covariances = ("classical",)
    small_sample = LIKELIHOOD_CONVENTIONS
    labels = {"means": "Group means"}

    def columns(self):
        return super().columns() | {"between": [self.between]}

    def fit(self, sample):
        groups = sample.to_pandas().groupby(self.between)[sample.formula.outcome.name]
        means, root = groups.mean().to_numpy(), np.diag(groups.sem())
        stage = make_estimate(self, sample, [Term("first"), Term("second")], means, root, {})
        contrast = np.array([[-1.0, 1.0]])
        terms = [Term("gap", label="Gap in means")]
        found = make_estimate(self, sample, terms, contrast @ means, contrast @ root, {})
        return replace(found, stages={"means": with_common_statistics(self, sample, stage)})
