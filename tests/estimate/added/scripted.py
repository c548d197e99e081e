"""An estimator with no formula, whose fit is a function of the study's script."""

from typing import Literal

from reproof.estimate.estimators.base import Estimator
from reproof.estimate.estimators.toolkit import make_estimate
from reproof.estimate.postestimation.inference import square_root
from reproof.estimate.terms import Term
from reproof.spec.conventions import LINEAR_CONVENTIONS


class Scripted(Estimator):
    estimator: Literal["scripted"] = "scripted"
    formula: str = ""
    scripted: str
    """A function that takes a DataFrame and returns a fitted model of statsmodels."""

    options = ()
    covariances = ("classical",)
    small_sample = LINEAR_CONVENTIONS

    def script_function(self):
        return self.scripted

    def fit(self, sample):
        fit = self.workspace.function(self.scripted)(sample.to_pandas())
        terms, root = [*map(Term, fit.params.index)], square_root(fit.cov_params().to_numpy())
        return make_estimate(self, sample, terms, fit.params.to_numpy(), root, {})
