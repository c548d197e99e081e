"""Time series for a batch of replications, with time along the last axis."""

import numpy as np
from numpy.typing import ArrayLike

from reproof.expressions.values import Array

PERIODS_AT_ONCE = 16


def autoregression(shocks: ArrayLike, *coefficients: float) -> Array:
    """y[t] = a y[t-1] + b y[t-2] + ... + shocks[t], from zeros, so that y[0] is the first shock."""
    shocks, lags = np.asarray(shocks), len(coefficients)
    periods = shocks.shape[-1]
    series = np.zeros((*shocks.shape[:-1], lags + periods))
    series[..., lags:] = shocks
    # A block of periods is a linear function of the lags before it and of its own shocks. In that
    # product a missing shock would spoil earlier periods too, so then each period is a block.
    block = PERIODS_AT_ONCE if np.isfinite(series.sum()) else 1
    response = np.eye(lags + block)
    for t in range(lags, lags + block):
        response[:, t] += response[:, t - lags : t] @ coefficients[::-1]
    for start in range(0, periods if any(coefficients) else 0, block):
        window = series[..., start : start + lags + block]
        window[..., lags:] = window @ response[: window.shape[-1], lags : window.shape[-1]]
    return series[..., lags:]


def random_walk(steps: ArrayLike, drift: float = 0.0) -> Array:
    """y[t] = drift + y[t-1] + steps[t], where y[0] is the first step."""
    walk = np.cumsum(steps, axis=-1, dtype=float)
    return walk + drift * np.arange(walk.shape[-1]) if drift else walk
