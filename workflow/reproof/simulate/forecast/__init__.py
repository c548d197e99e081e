"""Forecasts for rows that a model was not fitted on, and how well they did."""

import numpy as np

from reproof.errors import InputError, listed, quoted
from reproof.estimate.design.columns import fill
from reproof.estimate.postestimation.fit import Fit
from reproof.estimate.postestimation.inference import Inference, delta_method
from reproof.expressions.evaluate import evaluate
from reproof.expressions.values import Array, encode, is_date, is_missing, level_name, take
from reproof.simulate.draws import Draws, Outcome, rounded
from reproof.simulate.forecast.ex_ante import ex_ante
from reproof.simulate.streams import stream
from reproof.spec.config import Config
from reproof.spec.simulation import Forecast, cell_name

MOST_PERIODS_KEYED = 200

Columns = dict[str, Array]


def forecast(study: str, name: str, spec: Forecast, fit: Fit, config: Config) -> Outcome:
    """Forecast the sample `spec.on`: measures of accuracy, and each row's forecast for figures."""
    if fit.design.absorbed:
        raise InputError("a forecast needs the fixed effects: use C() in place of `absorb`")
    if fit.response.is_tied_to_rows:
        raise InputError(fit.model.unsupported("forecasts with an offset"))
    rows = _new_rows(fit, spec.on)
    if spec.regressors:
        rng = stream(config.seed, study, "forecast", name)
        columns = ex_ante(fit, rows, spec.regressors, rng, spec.draws or config.bootstrap_draws)
    else:
        columns = _ex_post(fit, rows)
    actual = fill([(fit.design.outcome,)], fit.design.scope(fit.frame), rows)[:, 0]
    counts = (
        fit.frame.weights(fit.model.frequency)[rows] if fit.model.frequency else np.ones(len(rows))
    )
    if not (usable := np.isfinite(columns["forecast"])).any():
        raise InputError(f"no row of the sample {quoted(spec.on)} has every regressor")
    columns = {part: values[usable] for part, values in ({"actual": actual} | columns).items()}
    numbers = _accuracy(columns, counts[usable]) | _by_period(fit, rows[usable], columns)
    frame = {"row": rows[usable] + 1.0} | _time(fit, rows[usable]) | columns
    kept = {cell_name({}): {part: rounded(values) for part, values in frame.items()}}
    return Outcome({f"{name}/{key}": float(value) for key, value in numbers.items()}, Draws(kept))


def _new_rows(fit: Fit, sample: str) -> Array:
    """The rows to forecast, in time order. None may be fitted, or have an unseen level."""
    frame, design = fit.frame, fit.design
    wanted = frame.sample(sample)
    if shared := np.count_nonzero(wanted[design.rows]):
        raise InputError(
            f"{shared:,} rows of {quoted(sample)} were used in the fit, so cannot be forecast"
        )
    for weights in filter(None, (fit.model.weights, fit.model.frequency)):
        wanted &= frame.weights(weights) > 0
    # A dummy is zero at a missing or unseen level, which would pass for the reference level.
    parts = (part for part in design.parts if part.level is not None)
    for variable in dict.fromkeys(part.expression for part in parts):
        values = take(evaluate(variable, design.scope(frame)), slice(None), frame.size)
        wanted &= ~is_missing(values)
        fitted, new = (
            set(encode(take(values, rows, frame.size))[1])
            for rows in (design.rows, np.flatnonzero(wanted))
        )
        if unseen := sorted(map(level_name, new - fitted)):
            raise InputError(f"no fitted row has {listed(unseen)} for {quoted(variable.source)}")
    if not wanted.any():
        raise InputError(f"the sample {quoted(sample)} has no row to forecast")
    rows = np.flatnonzero(wanted)
    return rows[np.argsort(frame.timeline.periods[rows], kind="stable")] if frame.time else rows


def _ex_post(fit: Fit, rows: Array) -> Columns:
    """Forecasts from the actual regressors. Only least squares gives an interval."""
    estimate = fit.estimate
    x = fill(fit.design.columns, fit.design.scope(fit.frame), rows)
    index = fit.response.mean(x)
    if not fit.model.is_least_squares:
        return {"forecast": index}
    mean = delta_method(estimate, index, x)
    precision = fit.frame.weights(fit.model.weights)[rows] if fit.model.weights else 1.0
    se = np.sqrt(mean.se**2 + estimate.statistics["sigma"] ** 2 / precision)
    new = Inference(index, se, mean.df)
    return {"forecast": index, "se": se, "low": new.ci_low, "high": new.ci_high}


def _accuracy(columns: Columns, counts: Array) -> dict[str, float]:
    """Accuracy where the outcome is known. Theil's U is the RMSE over the outcome's own RMS."""
    actual = columns["actual"]
    if not (known := ~np.isnan(actual)).any():
        return {"n": 0}

    def mean(values: Array) -> float:
        return float(np.average(values[known], weights=counts[known]))

    error = actual - columns["forecast"]
    numbers = {
        "n": counts[known].sum(),
        "mean_error": mean(error),
        "rmse": np.sqrt(mean(error**2)),
        "mae": mean(np.abs(error)),
        "theil_u": np.sqrt(mean(error**2) / (mean(actual**2) or np.nan)),
    }
    if "low" in columns:
        numbers["coverage"] = mean((columns["low"] <= actual) & (actual <= columns["high"]))
        numbers["mean_width"] = mean(columns["high"] - columns["low"])
    return numbers


def _by_period(fit: Fit, rows: Array, columns: Columns) -> dict[str, float]:
    """Each period's forecast as keyed numbers, for a single short time series."""
    frame = fit.frame
    if not frame.time or frame.entity or len(rows) > MOST_PERIODS_KEYED:
        return {}
    codes, periods = encode(take(frame.named(frame.time), rows, frame.size))
    return {
        f"{level_name(periods[code])}/{part}": values[index]
        for index, code in enumerate(codes)
        for part, values in columns.items()
        if code >= 0
    }


def _time(fit: Fit, rows: Array) -> Columns:
    """Dates become years with a fraction."""
    if not fit.frame.time or not isinstance(time := fit.frame.named(fit.frame.time), np.ndarray):
        return {}
    if not is_date(time):
        return {"time": time[rows]}
    return {"time": 1970 + (time[rows] - np.datetime64("1970")) / np.timedelta64(1, "D") / 365.2425}
