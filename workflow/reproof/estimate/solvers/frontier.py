"""The normal/half-normal production frontier, y = xβ + v - u, for a batch of samples."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import scipy
from numpy.typing import ArrayLike

from reproof.estimate.solvers.least_squares import least_squares, weighted_gram
from reproof.estimate.solvers.newton import Batch, maximise, mills_ratio
from reproof.expressions.values import Array

HALF_NORMAL_MEAN = np.sqrt(2 / np.pi)
HALF_NORMAL_THIRD_MOMENT = HALF_NORMAL_MEAN * (4 / np.pi - 1)
LOG_DENSITY_CONSTANT = np.log(HALF_NORMAL_MEAN)
# Past this λ there is no noise to speak of, and the likelihood has no maximum.
LARGEST_LAMBDA = 1e3


@dataclass(frozen=True)
class Frontier:
    """The maximum-likelihood fits of a batch of samples.

    A sample whose residuals are skewed to the right gets the least-squares fit, with λ = 0 and no
    errors. One whose likelihood has no maximum in λ gets NaN.
    """

    parameters: Array
    """(..., k + 4): the coefficients, then λ = σ_u/σ_v, σ = √(σ_u² + σ_v²), σ_u and σ_v."""
    root: Array
    """(..., k + 4, k + 2): `root @ root.mT` is their covariance, from the observed information."""
    loglik: Array
    ols_loglik: Array
    ols_sigma: Array
    ols_skewness: Array
    scores: Array | None
    """(..., n, k + 2), in the basis of `root`, if they were asked for."""

    @property
    def coefficients(self) -> Array:
        return self.parameters[..., :-4]

    @property
    def lambda_(self) -> Array:
        return self.parameters[..., -4]

    @property
    def sigma(self) -> Array:
        return self.parameters[..., -3]

    @property
    def se(self) -> Array:
        """The standard errors of `parameters`."""
        return cast(Array, np.linalg.norm(self.root, axis=-1))


def solve_frontier(
    y: Array, x: Array, weights: Array | None = None, *, with_scores: bool = False
) -> Frontier:
    """Fit y (..., n) on x (..., n, k), which holds a constant, with case weights (..., n)."""
    batch = Batch.of(y, x, weights)
    total = batch.y.shape[1] if weights is None else np.sum(weights, axis=-1)
    total = np.broadcast_to(total, batch.shape).ravel()
    roots = np.sqrt(batch.shares)
    ols = least_squares(batch.y * roots, batch.x * roots[..., None]).coefficients
    residuals = batch.y - np.matvec(batch.x, ols)
    with np.errstate(all="ignore"):
        # The search sees standardised residuals, whatever the outcome's level and units.
        unit = np.sqrt(np.vecdot(batch.shares, residuals**2))
        batch = replace(batch, y=residuals / unit[:, None])
        skewness = np.vecdot(batch.shares * batch.y, batch.y**2)
        found = maximise(_objective, batch, _moment_start(batch, skewness))
        inner = np.where(
            found.parameters[:, -1:] < np.log(LARGEST_LAMBDA), found.parameters, np.nan
        )
        parameters, jacobian = _reported_parameters(inner, batch.root * unit[:, None, None], unit)
        ols_loglik = -total * (np.log(unit) + (1 + np.log(2 * np.pi)) / 2)
        loglik = total * (found.value + LOG_DENSITY_CONSTANT - np.log(unit) + 0 * inner[:, 0])
    is_skewed_right = skewness >= 0
    parameters[is_skewed_right] = 0
    parameters[is_skewed_right, -3] = parameters[is_skewed_right, -1] = unit[is_skewed_right]
    parameters[:, :-4] += np.matvec(batch.root, ols)
    root = found.root / np.sqrt(total)[:, None, None]
    return Frontier(
        parameters=batch.shaped(parameters),
        root=batch.shaped(jacobian @ root),
        loglik=batch.shaped(np.where(is_skewed_right, ols_loglik, loglik)),
        ols_loglik=batch.shaped(ols_loglik),
        ols_sigma=batch.shaped(unit),
        ols_skewness=batch.shaped(skewness),
        scores=batch.shaped(_scores(inner, batch.y, batch.x) @ root) if with_scores else None,
    )


def inefficiency(residuals: Array, lambda_: ArrayLike, sigma: ArrayLike) -> Array:
    """E[u | v - u] (Jondrow, Lovell, Materov and Schmidt, 1982), for residuals (..., n)."""
    lambda_, sigma = np.asarray(lambda_)[..., None], np.asarray(sigma)[..., None]
    index = -residuals * lambda_ / sigma
    return cast(
        Array,
        sigma
        * lambda_
        / (1 + lambda_**2)
        * (index + mills_ratio(index, scipy.special.log_ndtr(index))),
    )


def frontier_density(residuals: Array, lambda_: float, sigma: float) -> Array:
    """The density of v - u (Aigner, Lovell and Schmidt, 1977)."""
    z = residuals / sigma
    return cast(
        Array, HALF_NORMAL_MEAN / sigma * np.exp(-(z**2) / 2) * scipy.special.ndtr(-lambda_ * z)
    )


def _moment_start(batch: Batch, skewness: Array) -> Array:
    """Method-of-moments values of β/σ, 1/σ and log λ, the parameters that the solver uses."""
    sigma_u = np.minimum(np.cbrt(-skewness / HALF_NORMAL_THIRD_MOMENT), 1.55)
    sigma = np.sqrt(1 + (HALF_NORMAL_MEAN * sigma_u) ** 2)
    shift = np.vecmat(batch.shares, batch.x) * (HALF_NORMAL_MEAN * sigma_u / sigma)[:, None]
    return np.column_stack([shift, 1 / sigma, np.log(sigma_u / np.sqrt(sigma**2 - sigma_u**2))])


def _row_terms(parameters: Array, y: Array, x: Array) -> tuple[Array, Array, Array, Array, Array]:
    """λ, and each row's standardised residual z, its index -λz, log Φ and φ/Φ of that index."""
    lambda_ = np.exp(parameters[:, -1:])
    z = parameters[:, -2:-1] * y - np.matvec(x, parameters[:, :-2])
    index = -lambda_ * z
    log_probability = scipy.special.log_ndtr(index)
    return lambda_, z, index, log_probability, mills_ratio(index, log_probability)


def _objective(parameters: Array, y: Array, x: Array, shares: Array) -> tuple[Array, Array, Array]:
    """The mean log-likelihood less a constant, its gradient, and minus its Hessian."""
    lambda_, z, index, log_probability, mills = _row_terms(parameters, y, x)
    precision, mills_slope = parameters[:, -2], mills * (mills + index)

    def along_z(values: Array) -> Array:
        return np.column_stack([-np.vecmat(values, x), np.vecdot(values, y)])

    value = np.log(precision) + np.vecdot(shares, log_probability - 0.5 * z**2)
    gradient = np.column_stack(
        [along_z(shares * (-z - lambda_ * mills)), np.vecdot(shares, mills * index)]
    )
    gradient[:, -2] += 1 / precision
    curvature, cross_derivative = (
        shares * (1 + lambda_**2 * mills_slope),
        shares * (mills - mills_slope * index),
    )
    information = np.empty((*parameters.shape, parameters.shape[1]))
    information[:, :-2, :-2] = weighted_gram(x, curvature)
    information[:, -2, :-1] = information[:, :-1, -2] = along_z(curvature * y)
    information[:, -2, -2] += 1 / precision**2
    information[:, -1, :-1] = information[:, :-1, -1] = lambda_ * along_z(cross_derivative)
    information[:, -1, -1] = -np.vecdot(cross_derivative, index)
    return value, gradient, information


def _scores(parameters: Array, y: Array, x: Array) -> Array:
    """Each row's gradient of the log-likelihood in the solver's parameters, (size, n, k + 2)."""
    lambda_, z, index, _, mills = _row_terms(parameters, y, x)
    residual_score = z + lambda_ * mills
    further = np.stack([1 / parameters[:, -2:-1] - residual_score * y, mills * index], axis=-1)
    return np.concatenate([residual_score[..., None] * x, further], axis=-1)


def _reported_parameters(inner: Array, root: Array, unit: Array) -> tuple[Array, Array]:
    """From the solver's parameters to the reported ones, with the Jacobian of that change.

    The slopes are returned as differences from least squares.
    """
    precision, lambda_, k = inner[:, -2], np.exp(inner[:, -1]), inner.shape[1] - 2
    sigma, share_v = unit / precision, 1 / (1 + lambda_**2)
    sigma_v = sigma * np.sqrt(share_v)
    slopes = np.matvec(root, inner[:, :-2]) / precision[:, None]
    parameters = np.column_stack([slopes, lambda_, sigma, lambda_ * sigma_v, sigma_v])
    jacobian = np.zeros((len(inner), k + 4, k + 2))
    jacobian[:, :k, :k] = root / precision[:, None, None]
    jacobian[:, :, k] = -parameters / precision[:, None]
    jacobian[:, k, k] = 0
    elasticities = np.column_stack([np.ones_like(sigma), 0 * sigma, share_v, share_v - 1])
    jacobian[:, k:, k + 1] = parameters[:, k:] * elasticities
    return parameters, jacobian
