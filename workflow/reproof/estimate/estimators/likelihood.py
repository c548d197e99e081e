"""What all likelihood models share: the comparison with the null model, and error messages."""

from typing import Any

import numpy as np
import scipy

from reproof.errors import InputError, listed, quoted
from reproof.estimate.design.matrices import Design
from reproof.expressions.values import Array
from reproof.spec.model import Model


def against_null(loglik: Array, null: Array | float, df: int) -> dict[str, Any]:
    """McFadden's pseudo R² and, unless `df` is 0, the likelihood-ratio test of the slopes."""
    found = {"null_loglik": null, "pseudo_r2": 1 - loglik / null}
    if df:
        ratio = 2 * (loglik - null)
        found |= {"lr_chi2": ratio, "lr_chi2_p": scipy.special.chdtrc(df, ratio)}
    return found


def no_convergence(model: Model) -> InputError:
    advice = "look for extreme values in the data"
    return InputError(f"the {model.estimator} fit did not converge; {advice}")


def separation_error(model: Model, design: Design, direction: Array, outcome: str) -> InputError:
    """The error that names the regressors whose coefficients diverge along `direction` (k,)."""
    pull = np.abs(direction) * np.ptp(design.x, axis=0)
    if not len(names := np.compress(pull > 1e-3 * pull.max(), design.terms)):
        return no_convergence(model)
    verb = "predicts" if len(names) == 1 else "together predict"
    merge = ", or merge rare categories" if design.categories else ""
    return InputError(
        f"separation: {listed(names)} {verb} {outcome} perfectly in some or all rows, so no finite "
        f"estimate exists; drop the term or those rows{merge}"
    )


def require_outcome(
    model: Model, design: Design, is_valid: Array, valid: str, constants: tuple[int, ...]
) -> None:
    """Refuse an outcome that is not `valid` in some row, or is one of `constants` in every row."""
    name = quoted(design.outcome.name)
    if not is_valid.all():
        row = is_valid.argmin()
        raise InputError(
            f"{model.estimator} needs an outcome that is {valid}, "
            f"but {name} is {design.y[row]:g} in row {design.rows[row] + 1}"
        )
    if any((design.y == constant).all() for constant in constants):
        raise InputError(f"the outcome {name} is {design.y[0]:g} in every row")
