"""A model that a function of the study's script fits."""

from copy import deepcopy
from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from reproof.errors import InputError
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.base import Refit
from reproof.estimate.estimators.external.common import ExternalEstimator
from reproof.estimate.estimators.external.libraries import read_fitted
from reproof.estimate.estimators.toolkit import make_estimate, refit_on_copies
from reproof.estimate.postestimation.inference import square_root
from reproof.estimate.record import Estimate
from reproof.scripting.faults import script_faults
from reproof.spec.simulation import Parameter


class ScriptFunction(ExternalEstimator):
    """Any estimator that Python has: the function takes the sample, and returns the fit."""

    estimator: Literal["function"] = "function"
    function: str
    """A function in the study's script that takes a DataFrame and returns a fitted model."""
    parameters: dict[str, Parameter | list[Parameter]] = Field(default_factory=dict)
    """More arguments for the function, by name: numbers, words, true or false, or lists."""

    options = ("cluster",)

    @model_validator(mode="after")
    def _check_cluster(self) -> Self:
        if self.cluster and not self.bootstrap:
            raise ValueError(
                "the function computes the standard errors, so cluster them there; in a model with "
                "`function`, `cluster` only says which groups a `bootstrap` resamples"
            )
        return self

    def script_function(self) -> str:
        return self.function

    def fit(self, sample: Sample) -> Estimate:
        return self._fit(sample, self._rows(sample))

    def refitter(self, sample: Sample, estimate: Estimate) -> Refit:
        def fit(resample: Sample) -> Estimate:
            rows = self._rows(resample)
            # Each copy of a cluster is a unit of its own, as with Stata's idcluster().
            for name, codes in zip(self.cluster, resample.clusters, strict=True):
                rows[name] = codes
            return self._fit(resample, rows)

        return refit_on_copies(fit, sample, estimate)

    @staticmethod
    def _rows(sample: Sample) -> Any:
        """The sample as a DataFrame, without unused levels, which would become empty dummies."""
        rows = sample.to_pandas()
        for name in rows.select_dtypes("category"):
            rows[name] = rows[name].cat.remove_unused_categories()
        return rows

    def _fit(self, sample: Sample, rows: Any) -> Estimate:
        function = self.workspace.function(self.function)
        with script_faults(function):
            # A function that changes a list must not change it for the next fit.
            fitted = read_fitted(function(rows, **deepcopy(self.parameters)))
            if (self.derived or self.tests) and fitted.is_indefinite:
                raise InputError("`derived` and `tests` need a positive semi-definite covariance")
        root = square_root(fitted.covariance)
        found = make_estimate(
            self, sample, fitted.terms, fitted.coefficients, root, fitted.statistics
        )
        found = replace(found, covariance=fitted.covariance, df=fitted.df)
        return self.described(found, fitted.outcome, fitted.errors)
