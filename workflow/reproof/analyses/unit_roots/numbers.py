"""The keyed numbers of an augmented Dickey-Fuller or Engle-Granger test on a study's data."""

from typing import Any

import numpy as np

from reproof.analyses.unit_roots import UnitRoot
from reproof.analyses.unit_roots.dickey_fuller import (
    deterministic_terms,
    mackinnon,
    mackinnon_p,
    t_ratio,
)
from reproof.data.frame import Frame
from reproof.data.timeline import Timeline
from reproof.errors import InputError, quoted
from reproof.estimate.design.rank import require_full_rank
from reproof.estimate.design.sample import timeline_of
from reproof.estimate.goodness_of_fit import information_criteria, normal_loglik
from reproof.estimate.linear.diagnostics import lagged
from reproof.estimate.solvers.least_squares import least_squares
from reproof.expressions.values import Array


def unit_root_numbers(test: UnitRoot, frame: Frame, sample: str) -> dict[str, Any]:
    """Test the series or, with `on`, the residuals of its regression on the other series."""
    timeline = timeline_of(frame, np.arange(frame.size))
    wanted = frame.sample(sample) & (timeline.periods >= 0)
    if len(np.unique(timeline.entities[wanted])) > 1:
        raise InputError(
            f"this test is for a single series, but the sample {quoted(sample)} has several "
            "entities; use a sample that holds one"
        )
    level, *others = map(frame.numbers, (test.series, *test.on))
    fixed = deterministic_terms(test.deterministic, timeline.periods)
    if others:
        x, rows = _complete_rows(level, fixed | dict(zip(test.on, others, strict=True)), wanted)
        residuals = np.full(frame.size, np.nan)
        residuals[rows] = least_squares(level[rows], x).residuals
        _require_noise(residuals[rows], level[rows])
        level, fixed = residuals, {}
    return _augmented_test(test, level, fixed, timeline, wanted)


def _augmented_test(
    test: UnitRoot, level: Array, fixed: dict[str, Array], timeline: Timeline, wanted: Array
) -> dict[str, Any]:
    """Regress the change on the `fixed` terms, the lagged level and the lagged changes."""
    previous = lagged(level, timeline, 1, np.nan)
    change = level - previous

    def regression(lags: int) -> tuple[Array, Array]:
        past = {
            f"change {j} before": lagged(change, timeline, j, np.nan) for j in range(1, lags + 1)
        }
        return _complete_rows(change, fixed | {test.series: previous} | past, wanted)

    lags, (x, rows) = test.lags, regression(test.lags)
    if test.select:
        lags = _best_lags(change[rows], x, len(fixed) + 1, test.select)
        x, rows = regression(lags)
    solution, n, series = least_squares(change[rows], x), len(rows), 1 + len(test.on)
    _require_noise(solution.residuals, change[rows])
    statistic = float(t_ratio(solution, len(fixed)))
    critical = mackinnon(n, test.deterministic, series=series)
    return {
        "statistic": statistic,
        "rho": 1 + solution.coefficients[len(fixed)],
        "lags": lags,
        "n": n,
        "p": mackinnon_p(statistic, test.deterministic, series),
        **{f"critical_{100 * size:.0f}": value for size, value in critical.items()},
    }


def _complete_rows(y: Array, columns: dict[str, Array], wanted: Array) -> tuple[Array, Array]:
    """The regressors on the wanted rows where nothing is missing, and those rows."""
    x = np.column_stack(list(columns.values()))
    rows = np.flatnonzero(wanted & ~np.isnan(y) & ~np.isnan(x).any(axis=1))
    if len(rows) <= len(columns):
        raise InputError(
            f"{len(rows)} complete periods are too few for {len(columns)} coefficients"
        )
    require_full_rank(x[rows], list(columns))
    return x[rows], rows


def _require_noise(residuals: Array, y: Array) -> None:
    if np.linalg.norm(residuals) <= 1e-10 * np.linalg.norm(y):
        raise InputError("the test's regression fits exactly, so there is nothing to test")


def _best_lags(y: Array, x: Array, always: int, criterion: str) -> int:
    """The number of columns after the first `always` that minimises AIC or BIC."""
    scores = []
    for k in range(always, x.shape[1] + 1):
        ssr = np.square(least_squares(y, x[:, :k]).residuals).sum()
        scores.append(information_criteria(normal_loglik(ssr, len(y)), k, len(y))[criterion])
    return int(np.argmin(scores))
