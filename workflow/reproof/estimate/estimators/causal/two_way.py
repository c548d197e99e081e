"""Staggered effects from regressions with unit and period effects: Sun–Abraham, and imputation."""

from __future__ import annotations

from typing import Any

import numpy as np
import scipy

from reproof.errors import InputError, listed
from reproof.estimate.estimators.causal.adoption import Adoption, Cells, cell_name
from reproof.expressions.values import Array

# With columns of unit length before the sweep, a smaller eigenvalue than this means collinearity.
COLLINEAR = 1e-11


def sun_abraham(data: Adoption) -> Cells:
    """Sun and Abraham's (2021) regression, with a dummy for each cell but a cohort's base."""
    rows = np.flatnonzero(np.isfinite(data.cohort) & (data.period != data.base_of(data.cohort)))
    keys, cell = data.cells_of(rows)
    every = np.ones(len(data.y), bool)
    dummies = _indicators(data, rows, cell)
    fit = _TwoWay(data, every, every, dummies, [cell_name(*key) for key in keys])
    sizes, count = np.bincount(cell, data.weights[rows]), len(keys)
    influence = fit.scores @ fit.bread[:, :count]
    return Cells(keys, fit.coefficients[:count], influence, sizes, k=len(fit.bread) + 1)


def imputation(data: Adoption, not_yet: bool) -> Cells:
    """Borusyak, Jaravel and Spiess's (2024) effects, with their conservative variance.

    A treated row's effect is its residual from a regression on untreated rows.
    """
    fit = _TwoWay(data, ~data.is_treated, ~data.is_treated if not_yet else np.isinf(data.cohort))
    rows = np.flatnonzero(data.is_treated)
    keys, cell = data.cells_of(rows)
    weights, effects = data.weights[rows], fit.residuals[rows]
    sizes = np.bincount(cell, weights)
    shares = _indicators(data, rows, cell, weights / sizes[cell])
    centre = np.bincount(cell, weights**2 * effects) / np.bincount(cell, weights**2)
    noise = _indicators(data, rows, cell, weights / sizes[cell] * (effects - centre[cell]))
    # How each cell's imputed outcome moves with the period effects and the slopes.
    gradient = (fit.x.T @ shares).toarray() - fit.means.T @ (fit.by_unit @ shares)
    influence = (fit.by_unit @ noise).toarray() - fit.scores @ (fit.bread @ gradient)
    return Cells(keys, shares.T @ fit.residuals, influence, sizes)


def leads(data: Adoption, count: int) -> tuple[Array, Array, Array, int]:
    """The pre-trend test of imputation: untreated rows, with dummies for the last `count` leads.

    It returns the leads' event times, coefficients and influence, and the number of parameters.
    """
    event, untreated = data.times[data.period] - data.cohort, ~data.is_treated
    times = np.unique(event[untreated & np.isfinite(event)])
    if count >= len(times):
        raise InputError(
            f"`pretrends` can be at most {len(times) - 1} in these data, since one period before "
            "treatment must remain as the base"
        )
    times = times[-count:]
    rows = np.flatnonzero(untreated & (event >= times[0]))
    dummies = _indicators(data, rows, np.searchsorted(times, event[rows]))
    fit = _TwoWay(data, untreated, untreated, dummies, [f"event:{time:g}" for time in times])
    return times, fit.coefficients[:count], fit.scores @ fit.bread[:, :count], len(fit.bread) + 1


def _indicators(data: Adoption, rows: Array, codes: Array, values: Array | None = None) -> Any:
    """A sparse matrix with these values, by default 1, in these rows and columns."""
    values = np.ones(len(rows)) if values is None else values
    shape = (len(data.y), codes.max(initial=-1) + 1)
    return scipy.sparse.csr_array((values, (rows, codes)), shape=shape)


class _TwoWay:
    """The outcome on some dummies, period effects and covariates, with unit effects swept out.

    The unit effects are means over the rows `centred`, and the rest is fitted on the rows `fitted`.
    Hundreds of dummies are usual, so the regressors stay sparse and only their moments are swept.
    """

    def __init__(
        self,
        data: Adoption,
        centred: Array,
        fitted: Array,
        dummies: Any = None,
        names: list[str] | None = None,
    ) -> None:
        everyone = np.arange(len(data.y))
        self.by_unit = _indicators(data, everyone, data.unit).T.tocsr()
        totals = self.by_unit @ (data.weights * centred)
        average = self.by_unit * (data.weights * centred / totals[data.unit])
        swept = np.column_stack([data.y, data.x])
        lengths = np.sqrt((data.weights * fitted) @ np.square(swept - swept.mean(axis=0)))
        swept -= (average @ swept)[data.unit]
        periods = _indicators(data, everyone, data.period)[:, 1:]
        blocks = [dummies, periods, scipy.sparse.csr_array(swept[:, 1:])]
        self.x = scipy.sparse.hstack([one for one in blocks if one is not None], format="csr")
        self.means = (average @ self.x).toarray()

        weights = data.weights * fitted
        products = (self.x.T @ (self.x * weights[:, None])).toarray()
        gram = products - (self.means.T * (self.by_unit @ weights)) @ self.means
        scale = np.sqrt(products.diagonal())
        scale[len(scale) - len(data.covariates) :] = lengths[1:]
        scale[scale == 0] = 1
        sizes, axes = np.linalg.eigh(gram / np.outer(scale, scale))
        if len(null := axes[:, sizes < COLLINEAR].T):
            labels = [*(names or []), *(f"period {t:g}" for t in data.times[1:]), *data.covariates]
            involved = [labels[j] for j in np.flatnonzero(np.abs(null).max(axis=0) > 1e-4)]
            cause = (
                "a covariate that is constant over time needs `method: callaway_santanna`"
                if set(involved) <= set(data.covariates)
                else "check that each cohort is observed in its base period, and that each period "
                "has comparison units"
            )
            raise InputError(f"the fixed effects leave {listed(involved)} unidentified; {cause}")
        self.bread = (axes / sizes) @ axes.T / np.outer(scale, scale)
        self.coefficients = self.bread @ (self.x.T @ (weights * swept[:, 0]))
        explained = self.x @ self.coefficients - (self.means @ self.coefficients)[data.unit]
        self.residuals = swept[:, 0] - explained
        self.scores = ((self.by_unit * (weights * self.residuals)) @ self.x).toarray()
