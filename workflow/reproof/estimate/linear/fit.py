"""From a design to the estimate of a linear model, with its statistics and first stages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from reproof.estimate.covariance import counted_parameters, inference_df, repaired, sandwich_root
from reproof.estimate.design.columns import Part, term_of
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.whitened import Whitened
from reproof.estimate.estimators.toolkit import make_estimate, with_common_statistics
from reproof.estimate.goodness_of_fit import normal_loglik, r_squared
from reproof.estimate.linear.covariance import last_terms_test, linear_meat, zero_if_perfect
from reproof.estimate.linear.diagnostics import breusch_godfrey, instrument_tests
from reproof.estimate.linear.panel import panel_statistics
from reproof.estimate.linear.solve import solve_batch, solve_by_library
from reproof.estimate.postestimation.inference import wald_by_root
from reproof.estimate.record import Estimate
from reproof.estimate.solvers.least_squares import Solution
from reproof.spec.conventions import LINEAR_CONVENTIONS
from reproof.spec.model import Model

FACTORS = ("distribution", "cluster_factor", "robust_factor", "variance_divisor")
LARGE_DESIGN = 1_000_000


def fit_linear(
    model: Model, design: Design, *, by_kernel: bool = False, serial_correlation: Sequence[int] = ()
) -> Estimate:
    """Least squares, or two-stage least squares if the design has instruments.

    The kernel solves batches, whose singular members give NaN, models with absorbed effects,
    and designs of over a million cells, of which the libraries would keep five copies.
    `by_kernel` makes it solve any model, which saves importing statsmodels.
    """
    data = design.whitened
    by_kernel = by_kernel or data.x.size > LARGE_DESIGN
    solve = solve_batch if by_kernel or design.is_batch or design.absorbed else solve_by_library
    solution = zero_if_perfect(design, data, solve(data))
    found = linear_estimate(model, design, data, solution)
    statistics, stages = dict(found.statistics), {}
    for order in serial_correlation:
        statistics |= breusch_godfrey(design, data, solution.residuals, order)
    if design.z is None:
        return replace(found, statistics=statistics)
    statistics |= instrument_tests(design, with_small_factors(model), solution.residuals)
    excluded = slice(design.exogenous, None)
    for suffix, stage in _first_stages(model, design):
        stages[f"first_stage{suffix}"] = stage
        statistics[f"first_stage_f{suffix}"], _ = wald_by_root(
            stage.coefficients[..., excluded], stage.root[..., excluded, :], stage.df
        )
    return replace(found, estimator="2sls", statistics=statistics, stages=stages)


def linear_estimate(model: Model, design: Design, data: Whitened, solution: Solution) -> Estimate:
    """The estimate of a solved equation, whose scores are `data.projected` times its residuals."""
    found = _estimate(model, design, data, solution)
    if model.program != "ivreg2" or found.df is not None:
        return found
    # Beside its z statistics, ivreg2 prints an F with the small-sample factors.
    small = _estimate(with_small_factors(model), design, data, solution).statistics
    statistics = {key: value for key, value in found.statistics.items() if "chi2" not in key}
    statistics |= {key: small[key] for key in ("f", "f_p") if key in small}
    return replace(found, statistics=statistics)


def with_small_factors(model: Model) -> Model:
    """The model with regress's small-sample factors, as ivregress uses for its first stages."""
    if not model.conventions.has_small_first_stage:
        return model
    return model.model_copy(update={key: getattr(LINEAR_CONVENTIONS, key) for key in FACTORS})


def _first_stages(model: Model, design: Design) -> Iterator[tuple[str, Estimate]]:
    """Each endogenous regressor on all instruments, with `:<regressor>` if there are several."""
    data, endogenous = design.whitened, design.columns[design.exogenous :]
    assert design.z is not None and data.z is not None
    every, model = data.first_stage, with_small_factors(model)
    for index, column in enumerate(endogenous):
        term, position = term_of(column), design.exogenous + index
        stage = replace(
            design,
            y=design.x[..., position],
            x=design.z,
            z=None,
            outcome=Part(term.name, column[0].expression),
            columns=design.instruments,
            instruments=[],
            exogenous=len(design.instruments),
        )
        whitened = replace(data, y=data.x[..., position], x=data.z, z=None)
        solution = Solution(
            every.coefficients[..., index, :],
            every.root[..., index, :, :],
            every.residuals[..., index, :],
        )
        found = _estimate(model, stage, whitened, zero_if_perfect(stage, whitened, solution))
        found = replace(found, structure=found.structure | {term.name: term})
        suffix = f":{term.name}" if len(endogenous) > 1 else ""
        yield suffix, with_common_statistics(model, stage, found)


def _estimate(model: Model, design: Design, data: Whitened, solution: Solution) -> Estimate:
    meat = repaired(solution.root, linear_meat(design, model, data, solution), design, model)
    first, slopes = int(design.has_intercept), len(design.terms) - design.has_intercept
    with np.errstate(all="ignore"):
        statistics = _statistics(model, design, data, solution)
        statistics["df_model"] = slopes
        if slopes:
            df = inference_df(design, model, statistics["k"])
            name = "chi2" if df is None else "f"
            statistics[name], statistics[f"{name}_p"] = last_terms_test(solution, meat, first, df)
    root = sandwich_root(solution.root, meat)
    return make_estimate(model, design, design.structure, solution.coefficients, root, statistics)


def _statistics(model: Model, design: Design, data: Whitened, solution: Solution) -> dict[str, Any]:
    ssr, rule = np.vecdot(solution.residuals, solution.residuals), model.conventions
    n, k = design.n, len(design.terms) + data.absorbed_df
    constants = 1 if design.has_intercept or design.absorbed else 0
    varies = np.ptp(design.y, axis=-1) > 0 if constants else True
    explained = r_squared(design.y, ssr, design.row_weights, centred=bool(constants))
    # A constant alone explains exactly nothing, where the ratio would leave rounding error.
    r2 = np.where(varies, explained if k > constants else 0 * ssr, np.nan)
    statistics = {
        "r2": r2,
        "adj_r2": 1 - (1 - r2) * (n - constants) / (n - k),
        "ssr": ssr,
        "k": k,
        "df_resid": n - k,
    }
    if design.absorbed:
        swept = data.y / np.sqrt(design.weighted(np.ones(1)))
        statistics["within_r2"] = r_squared(swept, ssr, design.row_weights, centred=True)
        if model.program == "xtreg":
            statistics |= panel_statistics(model, design, solution.coefficients, ssr)
        if rule.r_squared == "within":
            k, r2 = counted_parameters(design, model, len(design.terms), k), statistics["within_r2"]
            statistics |= {"r2": r2, "adj_r2": 1 - (1 - r2) * (n - design.has_intercept) / (n - k)}
    statistics["sigma"] = np.sqrt(ssr / (n if rule.variance_divisor == "N" else n - k))
    if design.z is None:
        statistics["loglik"] = normal_loglik(ssr, n)
        # Stata, which scales the weights, leaves their term out of the likelihood.
        if design.weights is not None and rule.weight_scaling == "none":
            mean_log_weight = np.average(np.log(design.weights), weights=design.frequency)
            statistics["loglik"] += n / 2 * mean_log_weight
    return statistics
