"""Reading a fitted model of statsmodels, linearmodels or pyfixest, or plain numbers."""

import math
from collections.abc import Mapping
from contextlib import suppress
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import scipy

from reproof.errors import InputError, listed
from reproof.estimate.estimators.external.common import foreign_terms
from reproof.estimate.postestimation.inference import critical_value
from reproof.estimate.terms import Term
from reproof.expressions.values import Array

# For each key, the attributes in which the libraries keep that statistic.
STATISTICS = {
    "n": ("nobs", "_N"),
    "df_resid": ("df_resid",),
    "r2": ("rsquared", "_r2"),
    "adj_r2": ("rsquared_adj", "_adj_r2"),
    "within_r2": ("rsquared_within", "_r2_within"),
    "pseudo_r2": ("prsquared", "_pseudo_r2"),
    "loglik": ("llf", "loglik"),
    "aic": ("aic",),
    "bic": ("bic_llf", "bic"),
}
# The libraries' names for kinds of covariance, with the words for a table's notes.
ERRORS = {
    **dict.fromkeys(("nonrobust", "unadjusted", "iid"), "classical"),
    **{f"hc{kind}": f"heteroskedasticity-robust (HC{kind})" for kind in range(4)},
    **dict.fromkeys(("cluster", "clustered", "crv"), "clustered"),
    "hetero": "heteroskedasticity-robust",
    "robust": "robust",
    "hac": "robust to heteroskedasticity and autocorrelation",
}
ROUNDING = 1e-6


class Fitted(NamedTuple):
    """The numbers read from the user's fitted model."""

    terms: list[Term]
    coefficients: Array
    covariance: Array
    df: float | None
    statistics: dict[str, Any]
    outcome: str = ""
    errors: str = ""

    @property
    def correlation(self) -> Array:
        scale = np.sqrt(np.where(self.covariance.diagonal() > 0, self.covariance.diagonal(), 1))
        return np.asarray(self.covariance / np.outer(scale, scale))

    @property
    def is_indefinite(self) -> bool:
        """Whether a combination of the terms has a negative variance, as two-way clusters allow."""
        return bool(np.linalg.eigvalsh(self.correlation)[0] < -ROUNDING)


def read_fitted(returned: Any) -> Fitted:
    """The numbers in whatever the user's function returned, checked to be usable."""
    if isinstance(returned, tuple) and len(returned) == 2:
        found = _plain(*returned)
    elif isinstance(returned, Mapping) and {"coefficients", "covariance"} <= returned.keys():
        found = _plain(**returned)
    elif hasattr(returned, "cov_params"):
        found = _statsmodels(returned)
    elif hasattr(returned, "std_errors"):
        found = _linearmodels(returned)
    elif hasattr(returned, "coef") and hasattr(returned, "confint"):
        found = _pyfixest(returned)
    else:
        advice = "; call its fit()" if hasattr(returned, "fit") else ""
        raise InputError(
            "the function must return a fitted model of statsmodels, linearmodels or pyfixest, or "
            f"the coefficients and their covariance, not {type(returned).__name__}{advice}"
        )
    _check(found)
    return found


def _plain(coefficients: Any, covariance: Any, df: Any = None, **statistics: Any) -> Fitted:
    if not hasattr(coefficients, "keys"):
        raise InputError("the coefficients need names: return them as a dict or a pandas Series")
    named = dict(coefficients)
    if hasattr(covariance, "loc") and set(named) <= set(covariance.index):
        covariance = covariance.loc[[*named], [*named]]
    if df is not None and not df > 0:
        raise InputError(f"`df` must be positive, and is {df}")
    return Fitted(
        foreign_terms(named),
        np.array([*named.values()], float),
        np.atleast_2d(np.asarray(covariance, float)),
        None if df is None or math.isinf(df) else float(df),
        {key: float(value) for key, value in statistics.items()},
    )


def _statsmodels(fit: Any) -> Fitted:
    if not getattr(fit, "mle_retvals", {}).get("converged", getattr(fit, "converged", True)):
        raise InputError("statsmodels says that this fit did not converge")
    covariance, coefficients = fit.cov_params(), np.asarray(fit.params, float)
    if coefficients.ndim == 1:
        terms = foreign_terms(getattr(fit.params, "index", fit.model.exog_names))
    elif getattr(getattr(covariance, "index", None), "nlevels", 1) == 2:
        terms = foreign_terms(*map(covariance.index.get_level_values, (1, 0)))
    else:
        raise InputError("this fit has several equations; return its coefficients and covariance")
    df = getattr(fit, "df_resid_inference", None) or getattr(fit, "df_resid", None)
    outcome = getattr(fit.model, "endog_names", "")
    return Fitted(
        terms,
        coefficients.ravel(order="F"),
        np.asarray(covariance, float),
        float(df) if df and getattr(fit, "use_t", False) else None,
        _statistics(fit),
        outcome if isinstance(outcome, str) else "",
        _errors(getattr(fit, "cov_type", "")),
    )


def _linearmodels(fit: Any) -> Fitted:
    dependent = getattr(fit.model, "dependent", None)
    outcome = getattr(dependent, "vars", None) or getattr(dependent, "cols", [""])
    return Fitted(
        foreign_terms(fit.params.index),
        fit.params.to_numpy(),
        np.asarray(fit.cov, float),
        _degrees_of_freedom(fit.conf_int(), fit.std_errors),
        _statistics(fit),
        str(outcome[0]),
        _errors(getattr(fit, "cov_type", "")),
    )


def _pyfixest(fit: Any) -> Fitted:
    """pyfixest has no method that returns the covariance, N or R².

    It documents them as attributes of `Feols`, with a leading underscore, so those are read. The
    covariance is checked against the public standard errors, in case a new version changes it.
    """
    covariance = np.asarray(getattr(fit, "_vcov", np.full((1, 1), np.nan)), float)
    if not np.allclose(covariance.diagonal().clip(0), fit.se().fillna(0) ** 2, atol=0):
        raise InputError(
            "cannot read the covariance of this pyfixest fit; return the coefficients and their "
            "covariance from the function instead"
        )
    return Fitted(
        foreign_terms(fit.coef().index),
        fit.coef().to_numpy(),
        covariance,
        _degrees_of_freedom(fit.confint(), fit.se()),
        _statistics(fit),
        getattr(fit, "_fml", "").partition("~")[0].strip(),
        _errors(getattr(fit, "_vcov_type", "")),
    )


def _degrees_of_freedom(intervals: Any, errors: Any) -> float | None:
    """The degrees of freedom that give the library's 95% intervals, or None for the normal."""
    critical = np.nanmedian(np.diff(np.asarray(intervals))[:, 0] / np.asarray(errors) / 2)
    if not critical > critical_value(None) + 1e-8:
        return None
    return float(np.round(scipy.special.stdtridf(0.975, critical)))


def _errors(kind: str) -> str:
    return ERRORS.get(kind.lower(), "")


def _statistics(fit: Any) -> dict[str, float]:
    found: dict[str, float] = {}
    for key, attributes in STATISTICS.items():
        for attribute in attributes:
            # A library computes these when asked, and raises where one has no meaning.
            with suppress(AttributeError, NotImplementedError, ValueError):
                if key not in found and isinstance(value := getattr(fit, attribute), Real):
                    found[key] = float(value)
    return {key: value for key, value in found.items() if math.isfinite(value)}


def _check(found: Fitted) -> None:
    count, covariance = len(found.terms), found.covariance
    if not count:
        raise InputError("this fit has no coefficients")
    if found.coefficients.shape != (count,) or covariance.shape != (count, count):
        raise InputError(
            f"{count} coefficients need a covariance of shape {(count, count)}, "
            f"not {covariance.shape}"
        )
    variances = covariance.diagonal()
    is_defined = np.isfinite(found.coefficients) & np.isfinite(variances) & (variances >= 0)
    if not is_defined.all():
        names = (term.name for term, ok in zip(found.terms, is_defined, strict=True) if not ok)
        raise InputError(f"there is no estimate or no variance for {listed(names)}")
    if not np.allclose(found.correlation, found.correlation.T, rtol=0, atol=ROUNDING):
        raise InputError("the covariance is not a symmetric matrix")
