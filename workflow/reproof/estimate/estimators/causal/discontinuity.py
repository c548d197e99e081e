"""Regression discontinuity by local polynomials, with the authors' own package, rdrobust."""

import io
import logging
import warnings
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, FiniteFloat, model_validator

from reproof.errors import InputError, quoted
from reproof.estimate.design.matrices import Design
from reproof.estimate.estimators.base import MatrixEstimator
from reproof.estimate.estimators.separate_errors import with_separate_errors
from reproof.estimate.estimators.toolkit import with_common_statistics
from reproof.estimate.record import Estimate
from reproof.estimate.terms import Term
from reproof.expressions.values import Array, as_number
from reproof.spec.conventions import LIKELIHOOD_CONVENTIONS
from reproof.spec.document import OneOrMany
from reproof.spec.model import ColumnName

TERMS = (
    Term("conventional", label="Conventional"),
    Term("robust", label="Bias-corrected, robust"),
)
SIDES = ("left", "right")
Bandwidths = Annotated[OneOrMany[Annotated[FiniteFloat, Field(gt=0)]], Field(max_length=2)]
BandwidthRule = Literal[
    "mserd", "msetwo", "msesum", "msecomb1", "msecomb2",
    "cerrd", "certwo", "cersum", "cercomb1", "cercomb2",
]  # fmt: skip


class Discontinuity(MatrixEstimator):
    """The jump in the outcome where a running variable reaches a cutoff."""

    estimator: Literal["rd"] = "rd"
    running: ColumnName
    """The running variable."""
    cutoff: FiniteFloat = 0
    """The cutoff. Observations at or above it are on the treated side."""
    bandwidth: Bandwidths = []
    """One bandwidth for both sides, or `[left, right]`. Default: chosen by `bandwidth_rule`."""
    bias_bandwidth: Bandwidths = []
    """The bandwidth for the bias correction.
    Default: `bandwidth` if given, or else chosen by the rule."""
    bandwidth_rule: BandwidthRule = "mserd"
    """The bandwidth selector (rdrobust's `bwselect`)."""
    order: int = Field(1, ge=0, le=8)
    """The order of the local polynomials. The bias correction uses one order more."""
    derivative: int = Field(0, ge=0)
    """The derivative whose jump is estimated: 1 for a kink design."""
    kernel: Literal["triangular", "uniform", "epanechnikov"] = "triangular"
    """The kernel that weights observations within the bandwidth."""
    mass_points: Literal["adjust", "ignore"] = "adjust"
    """Whether the bandwidth selector adjusts for repeated values of the running variable. rdrobust
    ignored them before 2020."""
    fuzzy: ColumnName | None = None
    """For a fuzzy design, the column of the treatment actually received."""

    options = ("cluster", "weights")
    covariances = ("hc0", "hc1", "hc2", "hc3")
    small_sample = LIKELIHOOD_CONVENTIONS
    programs = {"stata": replace(LIKELIHOOD_CONVENTIONS, collinear="drop")}
    supported_switches = ("collinear",)
    labels = {
        "first_stage": "First stage",
        "bandwidth": "Bandwidth",
        "bias_bandwidth": "Bandwidth for the bias",
        "bandwidth_left": "Bandwidth, left",
        "bandwidth_right": "Bandwidth, right",
        "n_left": "Within the bandwidth, left",
        "n_right": "Within the bandwidth, right",
        "n_effective": "Within the bandwidth",
    }

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        for key in ("bandwidth_rule", "mass_points"):
            if self.bandwidth and getattr(self, key) != type(self).model_fields[key].default:
                raise ValueError(
                    f"`{key}` is for choosing a bandwidth, but `bandwidth` is given; remove one"
                )
        if self.bias_bandwidth and not self.bandwidth:
            raise ValueError("`bias_bandwidth` needs `bandwidth` too")
        if self.derivative > self.order:
            raise ValueError("`derivative` cannot exceed `order`")
        if self.bootstrap:
            reason = ", which would ignore the smoothing bias; use the term `robust`"
            raise ValueError(self.unsupported("`bootstrap`") + reason)
        if self.vcov == "classical" and "vcov" in self.model_fields_set:
            reason = "; leave `vcov` out for nearest-neighbour errors"
            raise ValueError(self.unsupported("`vcov: classical`") + reason)
        if len(self.cluster) > 1:
            raise ValueError(self.unsupported("two `cluster` columns"))
        return self

    def columns(self) -> dict[str, list[str]]:
        own = {"running": [self.running], "fuzzy": [self.fuzzy] if self.fuzzy else []}
        return super().columns() | own

    def fit_design(self, design: Design) -> Estimate:
        fit = self._rdrobust(design)
        statistics: dict[str, Any] = {"n_effective": sum(fit.N_h)}
        statistics |= {f"n_{side}": count for side, count in zip(SIDES, fit.N_h, strict=True)}
        for name, widths in zip(("bandwidth", "bias_bandwidth"), fit.bws.to_numpy(), strict=True):
            statistics |= {f"{name}_{side}": one for side, one in zip(SIDES, widths, strict=True)}
            statistics |= {name: widths[0]} if widths[0] == widths[1] else {}
        statistics |= {"n_clusters": fit.n_clust} if self.cluster else {}

        def estimate(coefficients: Any, errors: Any) -> Estimate:
            pair = [table.iloc[[0, 2], 0].to_numpy() for table in (coefficients, errors)]
            found = with_separate_errors(self, design, TERMS, pair[0], pair[1], statistics)
            is_default = self.vcov == "classical" and not self.cluster
            errors = "heteroskedasticity-robust (nearest-neighbour)" if is_default else found.errors
            return replace(found, df=None, errors=errors)

        found = estimate(fit.coef, fit.se)
        if not (np.isfinite(found.coefficients).all() and np.isfinite(fit.se.to_numpy()).all()):
            raise InputError(
                "the jump cannot be estimated within this bandwidth; widen it, or lower `order`"
            )
        if not self.fuzzy:
            return found
        stage = estimate(fit.tau_T, fit.se_T).with_outcome(self.fuzzy)
        treated = replace(design, y=self._numbers(design, self.fuzzy))
        return replace(found, stages={"first_stage": with_common_statistics(self, treated, stage)})

    def distances(self, design: Design) -> Array:
        """Each row's running variable, less the cutoff."""
        return self._numbers(design, self.running) - self.cutoff

    def polynomials(self, design: Design, estimate: Estimate) -> list[np.polynomial.Polynomial]:
        """The outcome's local fits in the distance from the cutoff, left and right.

        Covariates are held at their mean in the bandwidth, so the gap is the conventional jump.
        """
        distance = self.distances(design)
        is_right = distance >= 0
        widths = [estimate.statistics[f"bandwidth_{side}"] for side in SIDES]
        scaled = distance / np.where(is_right, widths[1], widths[0])
        shapes = {"triangular": 1 - abs(scaled), "uniform": 1, "epanechnikov": 1 - scaled**2}
        weights = design.weighted(shapes[self.kernel] * (abs(scaled) <= 1))
        weights = weights / np.where(is_right, widths[1], widths[0])
        powers = np.vander(scaled, self.order + 1, increasing=True)
        covariates = design.x - np.average(design.x, axis=0, weights=weights)
        covariates = covariates[:, int(design.has_intercept) :]
        x = np.hstack([powers * ~is_right[:, None], powers * is_right[:, None], covariates])
        roots = np.sqrt(weights)
        solved = np.linalg.lstsq(x * roots[:, None], design.y * roots)[0]
        sides = solved[: 2 * self.order + 2].reshape(2, -1)
        return [
            np.polynomial.Polynomial(side, domain=(-width, width))
            for side, width in zip(sides, widths, strict=True)
        ]

    @staticmethod
    def _numbers(design: Design, name: str) -> Array:
        return as_number(design.column(name), name)

    def _rdrobust(self, design: Design) -> Any:
        try:
            from rdrobust import rdrobust
        except ImportError:
            raise InputError(
                "`estimator: rd` needs the package rdrobust, which is optional because its "
                "licence is the GPL; run `make`, or `pip install rdrobust`"
            ) from None
        running = self._numbers(design, self.running)
        if not running.min() < self.cutoff < running.max():
            raise InputError(
                f"the cutoff {self.cutoff:g} must lie inside the range of {quoted(self.running)}, "
                f"which is {running.min():g} to {running.max():g}"
            )
        covariates = design.x[:, int(design.has_intercept) :]
        vce = {"classical": "nn", "robust": "hc1"}.get(self.vcov, self.vcov)
        printed = io.StringIO()
        with redirect_stdout(printed), warnings.catch_warnings(record=True) as caught:
            try:
                fit = rdrobust(
                    design.y,
                    running,
                    c=self.cutoff,
                    fuzzy=self._numbers(design, self.fuzzy) if self.fuzzy else None,
                    deriv=self.derivative,
                    p=self.order,
                    h=self.bandwidth or None,
                    b=self.bias_bandwidth or None,
                    covs=covariates if covariates.size else None,
                    kernel=self.kernel,
                    weights=design.weights,
                    bwselect=self.bandwidth_rule,
                    vce="cr1" if self.cluster else vce,
                    cluster=design.clusters[0] if self.cluster else None,
                    masspoints="adjust" if self.mass_points == "adjust" else "off",
                )
            except Exception as error:
                # The library raises a bare Exception for what is wrong with the data.
                raise InputError(f"rdrobust cannot fit this: {error}") from None
        for remark in [*printed.getvalue().splitlines(), *(one.message for one in caught)]:
            logging.getLogger("reproof").info("rdrobust: %s", remark)
        if self.cluster and min(fit.n_clust_l, fit.n_clust_r) <= self.order + 1:
            raise InputError(
                "too few clusters lie within the bandwidth to give a standard error; widen it"
            )
        return fit
