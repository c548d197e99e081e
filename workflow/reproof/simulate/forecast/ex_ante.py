"""Forecasts whose regressors are forecast too, with intervals from a bootstrap of both stages."""

from collections.abc import Mapping
from typing import cast

import numpy as np

from reproof.data.frame import Frame
from reproof.errors import InputError, listed, quoted, unknown
from reproof.estimate.design.columns import fill
from reproof.estimate.postestimation.fit import Fit
from reproof.estimate.postestimation.inference import LEVEL
from reproof.estimate.solvers.least_squares import least_squares
from reproof.expressions.parser import parse
from reproof.expressions.values import Array, as_number
from reproof.simulate.blocks import batches

CELLS_PER_BATCH = 200_000
FEWEST_CHANGES = 3


def ex_ante(
    fit: Fit, rows: Array, methods: Mapping[str, str], rng: np.random.Generator, draws: int
) -> dict[str, Array]:
    """Forecasts of these rows, with bootstrap errors and intervals.

    Each draw re-estimates the coefficients and drifts from resampled residuals, forecasts with
    them, and simulates a future. The difference between the two is one forecast error.
    """
    design, walks = fit.design, _RandomWalks(fit, rows, methods)
    coefficients, root = fit.estimate.coefficients, least_squares(design.y, design.x).root
    n, k = design.x.shape
    residuals = (fit.residuals - fit.residuals.mean()) * np.sqrt(n / (n - k))
    influence = design.x @ root @ root.T

    def regressors(steps: Array) -> Array:
        return fill(design.columns, design.scope(walks.continued(steps)), rows)

    def errors(size: int) -> Array:
        refitted = coefficients + rng.choice(residuals, (size, n)) @ influence
        drift = walks.drifts * walks.resampled(rng, size, len(walks.shocks)).mean(1, keepdims=True)
        expected = np.matvec(regressors(walks.drift + drift), refitted)
        future = regressors(walks.drift + walks.resampled(rng, size, walks.horizon))
        return cast(
            Array, future @ coefficients + rng.choice(residuals, (size, len(rows))) - expected
        )

    drawn = np.vstack([errors(size) for size in batches(draws, CELLS_PER_BATCH // fit.frame.size)])
    forecast, tail = regressors(walks.drift[None]) @ coefficients, (1 - LEVEL) / 2
    if np.isnan(drawn[:, np.isfinite(forecast)]).any():
        advice = "forecast a variable that must stay positive by `growth`"
        raise InputError(f"a regressor is undefined in some simulated futures; {advice}")
    low, high = forecast + np.quantile(drawn, [tail, 1 - tail], axis=0, method="weibull")
    return {"forecast": forecast, "se": drawn.std(axis=0, ddof=1), "low": low, "high": high}


class _RandomWalks:
    """The variables to forecast, as random walks whose shocks keep their joint distribution."""

    def __init__(self, fit: Fit, rows: Array, methods: Mapping[str, str]) -> None:
        _require_one_series(fit)
        _require_every_regressor(fit, methods)
        self.frame, periods = fit.frame, fit.frame.timeline.periods
        self.methods = {name: method for name, method in methods.items() if method != "known"}
        fitted = fit.design.rows
        last = fitted[periods[fitted].argmax()]
        if periods[rows].min() <= periods[last]:
            raise InputError("an ex ante forecast must be for periods after the last fitted one")
        self.ahead = periods - periods[last]
        self.horizon = int(self.ahead[rows].max())
        levels = np.reshape([self._level(name) for name in self.methods], (-1, len(periods))).T
        earlier = self.frame.timeline.earlier(1)[fitted]
        changes = (levels[fitted] - levels[earlier])[earlier >= 0]
        changes = changes[np.isfinite(changes).all(axis=1)]
        self.origin = levels[last]
        if len(changes) < FEWEST_CHANGES or not np.isfinite(self.origin).all():
            raise InputError(f"the fitted periods have too few values of {listed(self.methods)}")
        self.drifts = np.array([method != "random_walk" for method in self.methods.values()])
        self.drift = self.drifts * changes.mean(axis=0)
        self.shocks = (changes - changes.mean(axis=0)) * np.sqrt(len(changes) / (len(changes) - 1))

    def resampled(self, rng: np.random.Generator, draws: int, periods: int) -> Array:
        return cast(Array, self.shocks[rng.integers(len(self.shocks), size=(draws, periods))])

    def continued(self, steps: Array) -> Frame:
        """The data with the walks continued by these steps (..., periods or 1, variables)."""
        steps = np.broadcast_to(steps, (*steps.shape[:-2], self.horizon, len(self.methods)))
        paths = (self.origin + steps.cumsum(axis=-2))[..., self.ahead.clip(1, self.horizon) - 1, :]
        values = {}
        for (name, method), path in zip(
            self.methods.items(), np.unstack(paths, axis=-1), strict=True
        ):
            future = np.exp(path) if method == "growth" else path
            values[name] = np.where(self.ahead > 0, future, self._observed(name))
        return self.frame.redrawn(values)

    def _observed(self, name: str) -> Array:
        return as_number(self.frame.named(name), name)

    def _level(self, name: str) -> Array:
        if self.methods[name] != "growth":
            return self._observed(name)
        past = np.where(self.ahead > 0, np.nan, self._observed(name))
        if (past <= 0).any():
            raise InputError(f"`growth` needs {quoted(name)} to be positive; use `drift`")
        return np.log(past)


def _require_one_series(fit: Fit) -> None:
    if not fit.is_ordinary_least_squares or fit.design.row_weights is not None or fit.frame.entity:
        raise InputError("an ex ante forecast needs unweighted least squares on one time series")


def _require_every_regressor(fit: Fit, methods: Mapping[str, str]) -> None:
    """A variable left out would enter the forecast with values that nobody could have known."""
    frame = fit.frame
    pending, reached = [name for part in fit.design.parts for name in part.expression.names], set()
    while pending:
        reached.add(name := pending.pop())
        if name not in methods and name in frame.definitions:
            pending += parse(frame.definitions[name]).names
    for name in methods:
        if name not in reached:
            raise unknown("regressor", name, sorted(reached))
    if left := sorted(reached - {*methods, *frame.definitions, frame.time}):
        choices = "`random_walk`, `drift`, `growth` or, if known in advance, `known`"
        raise InputError(f"say under `regressors` how to forecast {listed(left)}: {choices}")
