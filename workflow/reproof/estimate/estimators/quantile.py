"""Quantile regression, with the standard errors that quantreg calls `nid`."""

from dataclasses import replace
from typing import Annotated, Literal, Self, cast

import numpy as np
import scipy
from pydantic import Field, model_validator

from reproof.errors import InputError
from reproof.estimate.covariance import robust_meat, sandwich_root
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.base import MatrixEstimator, Refit
from reproof.estimate.estimators.toolkit import make_estimate
from reproof.estimate.postestimation.response import IndexResponse, Response, identity
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.least_squares import weighted_root
from reproof.estimate.solvers.quantile import check_loss, solve_quantile
from reproof.expressions.values import Array
from reproof.spec.conventions import STATA_REGRESS, Conventions
from reproof.spec.document import OneOrMany
from reproof.spec.model import require_distinct

ERRORS = "Hendricks-Koenker (nid)"
NO_ERRORS = "not available, since neighbouring quantiles are tied; use `bootstrap`"
# quantreg takes this from each spacing, so that a row on both fits has no density.
SPACING_GUARD = np.sqrt(np.finfo(float).eps)


class Quantile(MatrixEstimator):
    """Linear quantile regression, solved exactly as a linear programme."""

    estimator: Literal["quantile"] = "quantile"
    tau: OneOrMany[Annotated[float, Field(gt=0, lt=1)]] = Field(default=[0.5], min_length=1)
    """The quantile. A list gives one model for each quantile, named `<model>@<tau>`."""

    options = ("cluster", "weights", "frequency")
    covariances = ("classical", "robust")
    small_sample = Conventions("t", "G/(G-1)")
    programs = {"stata": replace(STATA_REGRESS, cluster_factor="G/(G-1)", weight_scaling="none")}
    refits_in_batches = True
    labels = {"objective": "Sum of check losses"}

    @model_validator(mode="after")
    def _check_tau(self) -> Self:
        require_distinct("tau", self.tau)
        return self

    @property
    def has_common_density(self) -> bool:
        """Whether the errors are those of Stata's qreg, which gives every row the same density."""
        is_plain = self.vcov == "classical" and not (self.cluster or self.weights)
        return is_plain and self.program == "stata"

    def variants(self) -> dict[str, Self]:
        each = {f"{tau:g}": self.model_copy(update={"tau": [tau]}) for tau in self.tau}
        return each if len(self.tau) > 1 else {}

    def variant_label(self) -> str:
        return f"τ = {self.tau[0]:g}"

    def fit_design(self, design: Design) -> Estimate:
        tau, k = self.tau[0], len(design.terms)
        coefficients = _solve(design, design.y, design.x, tau)
        if coefficients.ndim == 1 and np.isnan(coefficients).any():
            raise InputError(
                "the quantile fit did not converge; look for extreme values in the data"
            )
        residuals = design.y - np.matvec(design.x, coefficients)
        root = _covariance_root(design, self, _signs(design, coefficients, residuals, tau))
        weights = design.counts if design.row_weights is None else design.row_weights
        objective = check_loss(residuals, tau) @ weights
        statistics = {"objective": objective, "tau": tau, "k": k, "df_resid": design.n - k}
        if design.has_intercept:
            centre = _solve(design, design.y, np.ones((len(design.rows), 1)), tau)
            null_objective = check_loss(design.y - centre, tau) @ weights
            with np.errstate(all="ignore"):
                statistics["pseudo_r2"] = 1 - objective / null_objective
        found = make_estimate(self, design, design.structure, coefficients, root, statistics)
        if np.isnan(root).all():
            return replace(found, errors=NO_ERRORS)
        if self.has_common_density:
            return replace(found, errors="classical (iid)")
        return found if design.clusters else replace(found, errors=ERRORS)

    def response(self, design: Design, estimate: Estimate) -> Response:
        """The conditional quantile takes the place of the mean."""
        return IndexResponse(identity, estimate.coefficients)

    def refitter(self, sample: Sample, estimate: Estimate) -> Refit:
        design, tau, start = self.design(sample), self.tau[0], estimate.coefficients
        return lambda counts: solve_quantile(
            design.x, design.y, tau, design.weighted(counts), start
        )


def _solve(design: Design, y: Array, x: Array, tau: float) -> Array:
    """The coefficients (..., k) for each member of a batch."""
    batch, (n, k) = np.broadcast_shapes(y.shape[:-1], x.shape[:-2]), x.shape[-2:]
    y, x = np.broadcast_to(y, (*batch, n)), np.broadcast_to(x, (*batch, n, k))
    coefficients = np.full((*batch, k), np.nan)
    for member in np.ndindex(batch):
        if np.isfinite(x[member]).all() and np.isfinite(y[member]).all():
            coefficients[member] = solve_quantile(x[member], y[member], tau, design.row_weights)
    return coefficients


def _hall_sheather(tau: float, n: float) -> float:
    """Hall and Sheather's bandwidth, halved until tau ± bandwidth lies between 0 and 1."""
    normal = scipy.special.ndtri(tau)
    density = np.exp(-(normal**2) / 2) / np.sqrt(2 * np.pi)
    width = (scipy.special.ndtri(0.975) ** 2 * 1.5 * density**2 / (2 * normal**2 + 1) / n) ** (
        1 / 3
    )
    while width >= min(tau, 1 - tau):
        width /= 2
    return float(width)


def _signs(design: Design, coefficients: Array, residuals: Array, tau: float) -> Array:
    """The check loss's derivative in each row. Rows on the fit get what makes the sum zero."""
    on_fit = np.abs(residuals) <= 1e-11 * np.matvec(np.abs(design.x), np.abs(coefficients))
    signs = np.where(on_fit, 0, tau - (residuals < 0))
    balance = -design.average(signs) / np.maximum(design.average(on_fit), 1e-300)
    return cast(Array, signs + on_fit * np.clip(balance, tau - 1, tau)[..., None])


def _covariance_root(design: Design, model: Quantile, signs: Array) -> Array:
    """The root of Hendricks and Koenker's sandwich.

    Each row's density is estimated from the gap between two fits, just above and below tau.
    """
    tau = model.tau[0]
    width = _hall_sheather(tau, design.n)
    low, high = (_solve(design, design.y, design.x, tau + step) for step in (-width, width))
    x = design.x if design.weights is None else design.x * design.weights[:, None]
    spacing = np.matvec(x, high - low)
    if model.has_common_density:
        spacing[...] = design.average(spacing)[..., None]
    # The guard is kept in proportion, or the errors would depend on the outcome's units.
    typical = np.abs(spacing).mean(axis=-1, keepdims=True)
    rounding = 1e-13 * np.matvec(np.abs(x), np.abs(high)).mean(axis=-1, keepdims=True)
    spacing -= np.maximum(np.clip(SPACING_GUARD, 1e-11 * typical, 1e-6 * typical), rounding)
    density = 2 * width / np.where(spacing > 0, spacing, np.inf)
    root = weighted_root(x, design.counts * density)
    basis = x @ root
    if design.clusters:
        scores = basis * (design.counts * signs)[..., None]
        return sandwich_root(root, robust_meat(scores, design, model, len(design.terms)))
    return sandwich_root(root, tau * (1 - tau) * (basis.mT * design.counts) @ basis)
