"""Regressions on a whole batch of simulated samples at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import ArrayLike
from pydantic import ValidationError

from reproof.data.frame import Frame
from reproof.data.timeline import Timeline
from reproof.errors import InputError
from reproof.estimate.covariance import inference_df, sandwich
from reproof.estimate.design.sample import Sample
from reproof.estimate.design.whitened import Whitened
from reproof.estimate.estimators.ols import LeastSquares
from reproof.estimate.goodness_of_fit import information_criteria, normal_loglik, r_squared
from reproof.estimate.linear.covariance import linear_meat
from reproof.estimate.linear.solve import solve_batch
from reproof.estimate.solvers.frontier import Frontier, solve_frontier
from reproof.estimate.solvers.least_squares import Solution
from reproof.expressions.values import Array
from reproof.simulate.toolkit.recorded import Coefficient
from reproof.spec.model import Model


@dataclass(frozen=True)
class Regression:
    """One fit for each replication. The intercept, if any, is coefficient 0."""

    data: Whitened
    solution: Solution
    intercept: bool
    df: float | None
    """The degrees of freedom of t."""
    robust_covariance: Array | None = None

    @property
    def coefficients(self) -> Array:
        return self.solution.coefficients

    @property
    def residuals(self) -> Array:
        return self.solution.residuals

    @property
    def fitted(self) -> Array:
        return self.data.y - self.residuals

    @cached_property
    def ssr(self) -> Array:
        return cast(Array, np.vecdot(self.residuals, self.residuals))

    @property
    def sigma(self) -> Array:
        n, k = self.data.x.shape[-2:]
        return np.sqrt(self.ssr / (n - k if n > k else np.nan))

    @property
    def r2(self) -> Array:
        return r_squared(self.data.y, self.ssr, None, centred=self.intercept)

    @property
    def aic(self) -> Array:
        return self._criteria["aic"]

    @property
    def bic(self) -> Array:
        return self._criteria["bic"]

    @cached_property
    def _criteria(self) -> dict[str, Array]:
        n, k = self.data.x.shape[-2:]
        return information_criteria(normal_loglik(self.ssr, n), k, n)

    @cached_property
    def covariance(self) -> Array:
        root = self.solution.root
        if self.robust_covariance is None:
            return cast(Array, self.sigma[..., None, None] ** 2 * (root @ root.mT))
        return self.robust_covariance

    @property
    def se(self) -> Array:
        return np.sqrt(self.covariance.diagonal(axis1=-2, axis2=-1))

    def coefficient(
        self, index: int, *, truth: ArrayLike | None = None, null: ArrayLike | None = None
    ) -> Coefficient:
        """One coefficient, to record. Its test is of `null`, or else `truth`, or else zero."""
        if not -(k := self.coefficients.shape[-1]) <= index < k:
            raise InputError(
                f"there is no coefficient {index}: they are numbered from 0 to {k - 1}"
            )
        return Coefficient(self.coefficients[..., index], self.se[..., index], truth, null, self.df)

    def predict(self, *regressors: ArrayLike) -> Array:
        """The fitted values (size, m) at other regressors, each (size, m) or (m,)."""
        if len(regressors) != (slopes := self.coefficients.shape[-1] - self.intercept):
            raise InputError(f"this fit has {slopes} regressors, not {len(regressors)}")
        constant = [np.ones(1)] if self.intercept else []
        columns = np.broadcast_arrays(*constant, *regressors)
        return cast(Array, np.matvec(np.stack(columns, axis=-1), self.coefficients))

    def with_errors(
        self, vcov: str = "hc1", *, lags: int | None = None, cluster: ArrayLike | None = None
    ) -> "Regression":
        """The same fit with robust errors, by the conventions of a study's models.

        `cluster` gives each observation's cluster, the same in every replication.
        """
        model, sample = _model(vcov, lags, cluster is not None), _sample(self.data, cluster)
        meat = linear_meat(sample, model, self.data, self.solution)
        covariance = sandwich(self.solution.root, meat)
        df = inference_df(sample, model, self.coefficients.shape[-1])
        return replace(self, df=df, robust_covariance=covariance)


def ols(y: ArrayLike, *regressors: ArrayLike, intercept: bool = True) -> Regression:
    """Least squares. Each argument is (size, n), or (n,) if the same in every replication."""
    y = np.asarray(y, dtype=float)
    return _fit(y, _matrix(y, regressors, intercept), None, intercept)


def iv(
    y: ArrayLike,
    *regressors: ArrayLike,
    instruments: Sequence[ArrayLike] | Array,
    intercept: bool = True,
) -> Regression:
    """Two-stage least squares. An exogenous regressor is listed among the `instruments` too."""
    y = np.asarray(y, dtype=float)
    listed = [instruments] if isinstance(instruments, np.ndarray) else instruments
    if len(listed) < len(regressors):
        counts = f"{len(listed)} for {len(regressors)} regressors"
        raise InputError(f"too few instruments, {counts}; list the exogenous regressors too")
    return _fit(y, _matrix(y, regressors, intercept), _matrix(y, listed, intercept), intercept)


def frontier(y: ArrayLike, *regressors: ArrayLike) -> Frontier:
    """The normal/half-normal production frontier, with an intercept, by maximum likelihood."""
    y = np.asarray(y, dtype=float)
    return solve_frontier(y, _matrix(y, regressors, intercept=True))


def _fit(y: Array, x: Array, z: Array | None, intercept: bool) -> Regression:
    data = Whitened(y, x, z, exogenous=int(intercept), absorbed_df=0)
    return Regression(data, solve_batch(data), intercept, df=x.shape[-2] - x.shape[-1])


def _matrix(y: Array, regressors: Sequence[ArrayLike], intercept: bool) -> Array:
    given = [np.asarray(regressor) for regressor in regressors]
    for regressor in given:
        if regressor.shape[-1:] != y.shape[-1:] or regressor.ndim > max(y.ndim, 2):
            shapes = f"a regressor has shape {regressor.shape} and the outcome {y.shape}"
            raise InputError(f"{shapes}; pass each on its own, as (size, n) or (n,)")
    columns = [np.ones(y.shape[-1]), *given] if intercept else given
    return np.stack(np.broadcast_arrays(*columns), axis=-2, dtype=float).mT


def _model(vcov: str, lags: int | None, is_clustered: bool) -> Model:
    """A placeholder model, so that `vcov` is validated and applied as in a study."""
    keys = {
        "formula": "y ~ x",
        "vcov": vcov,
        "lags": lags,
        "cluster": ["g"] if is_clustered else [],
    }
    try:
        return LeastSquares.model_validate(keys)
    except ValidationError as invalid:
        raise InputError(invalid.errors()[0]["msg"].replace("Input", "vcov")) from None


def _sample(data: Whitened, cluster: ArrayLike | None) -> Sample:
    n = data.y.shape[-1]
    if cluster is not None and np.shape(cluster) != (n,):
        raise InputError(f"cluster has shape {np.shape(cluster)}, not (n,) = {(n,)}")
    clusters = [] if cluster is None else [np.unique_inverse(cluster).inverse_indices]
    timeline = Timeline.in_row_order(n)
    return Sample(frame=Frame(n, {}), rows=np.arange(n), clusters=clusters, timeline=timeline)
