"""The numbers of a balance table: means by group, and least-squares tests that they are equal."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.linalg

from reproof.data.frame import Frame
from reproof.errors import InputError, quoted, require
from reproof.estimate.estimators.registry import parse_model
from reproof.estimate.fitting import fit_sample
from reproof.estimate.postestimation.inference import coefficient
from reproof.estimate.record import Estimate
from reproof.expressions.aggregates import aggregate, aggregate_by
from reproof.expressions.values import Array, Value, encode, level_name
from reproof.keyed import under
from reproof.spec.conventions import ConventionKeys
from reproof.spec.exhibits.balance import BalanceTable
from reproof.spec.names import ALL

MOST_GROUPS = 12
# The share of a column's length below which what is left of it is rounding error.
COLLINEAR = 1e-9


def balance_numbers(
    table: BalanceTable, variables: list[str], frame: Frame, conventions: ConventionKeys
) -> dict[str, Any]:
    """The numbers of one panel of a balance table, keyed as in `<by>=<level>/<variable>/mean`.

    In a batch of data sets, which gives rounding bands, only the means and deviations are computed.
    """
    columns = {name: frame.numbers(name) for name in variables}
    weights = frame.weights(table.weights) if table.weights else np.ones(frame.size)
    options = {
        key: encode(frame.evaluate(frame.expression(name)))[0]
        for key, name in (("cluster", table.cluster), ("absorb", table.absorb))
        if name
    }
    # The means are of the same rows as the tests.
    used = frame.sample(table.sample) & (weights > 0)
    for codes in options.values():
        used = used & (codes >= 0)
    groups = _groups(table, frame, used)

    found: dict[str, Any] = {}
    for group, rows in groups.items():
        found[f"{group}/n"] = rows.sum(axis=-1)
        for name, values in columns.items():
            for key, statistic in (("n", "count"), ("mean", "mean"), ("sd", "sd")):
                result = aggregate(statistic, rows * 1.0, values, weights=weights)
                found[f"{group}/{name}/{key}"] = result[..., 0]
    if any(values.ndim > 1 for values in (weights, *columns.values())):
        return found

    tests = _Tests(table, conventions, weights, options)
    control, *treated = groups
    for name, values in columns.items():
        found |= under(name, tests.equal_means(name, values, groups))
    for group in treated:
        joint = tests.joint(groups[group], groups[control], np.column_stack([*columns.values()]))
        found |= under(f"{group}/joint" if treated[1:] else "joint", joint)
    return found


def _groups(table: BalanceTable, frame: Frame, used: Array) -> dict[str, Array]:
    """A mask of each group's rows, by `<by>=<level>`, with the control group first."""
    codes, levels = encode(frame.evaluate(frame.expression(table.by)))
    present = np.unique(codes[used & (codes >= 0)])
    if not 2 <= len(present) <= MOST_GROUPS:
        raise InputError(
            f"a balance table compares 2 to {MOST_GROUPS} groups, "
            f"but {quoted(table.by)} has {len(present):,}"
        )
    masks = {level_name(levels[code]): used & (codes == code) for code in present}
    if table.control is not None:
        require("group", table.control, masks)
    ordered = sorted(masks, key=lambda level: level != table.control)
    return {f"{table.by}={level}": masks[level] for level in ordered}


@dataclass(frozen=True)
class _Tests:
    """Regressions with the table's weights, covariance and strata. Arrays have a value per row."""

    table: BalanceTable
    conventions: ConventionKeys
    """The study's `like` and switches."""
    weights: Array
    options: dict[str, Array]
    """The codes of the clusters and the strata, under `cluster` and `absorb`."""

    def equal_means(self, name: str, values: Array, groups: dict[str, Array]) -> dict[str, Any]:
        """Regress a variable on dummies for all groups but the first, and test them by F."""
        present = np.isfinite(values)
        if empty := [group for group, rows in groups.items() if not (rows & present).any()]:
            raise InputError(f"{quoted(name)} is missing for the whole group {quoted(empty[0])}")
        rows = present & np.any([*groups.values()], axis=0)
        _, *treated = groups
        if not self._independent(values[:, None], rows).size:
            # It is constant within strata, so the groups are equal by construction.
            return {"n": rows.sum()}
        fit = self._regress(values, np.column_stack([groups[group] for group in treated]), rows)
        found = _f_test(fit)
        for j, group in enumerate(treated):
            difference = coefficient(fit, fit.terms.index(f"x{j}"))
            numbers = {key: getattr(difference, key) for key in ("estimate", "se", "p")}
            found |= under(group if treated[1:] else "difference", numbers)
        return found

    def joint(self, treated: Array, control: Array, variables: Array) -> dict[str, Any]:
        """Regress treatment on the (rows, k) variables, and test by F that none predicts it."""
        rows = (treated | control) & np.isfinite(variables).all(axis=1)
        if not (treated & rows).any() or not (control & rows).any():
            raise InputError(
                "the joint test needs rows with no missing variable in both groups, and one group "
                "has none; put the variables that are often missing in a panel of their own"
            )
        if not (kept := self._independent(variables, rows)).size:
            return {"n": rows.sum()}
        return _f_test(self._regress(treated, variables[:, kept], rows)) | {"df": len(kept)}

    def _independent(self, columns: Array, rows: Array) -> Array:
        """The indices of a largest set of columns that are not collinear, given the strata.

        A table may well list every category of a variable, or the variables that define the strata.
        Which of them is left out does not change the F test.
        """
        x, strata = columns[rows].T, self.options.get("absorb", np.zeros(len(rows), int))[rows]
        within = x - aggregate_by("mean", strata, np.ones(len(strata)), x)
        length = np.linalg.norm(x, axis=1, keepdims=True)
        scaled = within / np.where(length > 0, length, 1)
        triangle, order = scipy.linalg.qr(scaled.T, mode="r", pivoting=True)
        return np.sort(order[: np.count_nonzero(np.abs(triangle.diagonal()) > COLLINEAR)])

    def _regress(self, y: Array, x: Array, rows: Array) -> Estimate:
        """The regression of y on the columns of x, which are named x0, x1, ..."""
        regressors = {f"x{j}": column for j, column in enumerate(x.T)}
        columns = {"y": y, **regressors, "weights": self.weights, **self.options}
        data: dict[str, Value] = {name: each[rows].astype(float) for name, each in columns.items()}
        keys = {key: key for key in self.options} | {"formula": f"y ~ {' + '.join(regressors)}"}
        keys |= {"weights": "weights"} if self.table.weights else {}
        model = parse_model(keys | ({} if self.table.cluster else {"vcov": self.table.vcov}))
        model = model.under(self.conventions)
        sample = model.select(Frame(int(rows.sum()), data), ALL)
        return fit_sample(model, sample, quickly=True).estimate


def _f_test(fit: Estimate) -> dict[str, Any]:
    """The F test of all slopes. Without degrees of freedom, F is chi-squared over their number."""
    found = fit.statistics
    if "f" in found:
        return {"n": found["n"], "statistic": found["f"], "p": found["f_p"]}
    return {"n": found["n"], "statistic": found["chi2"] / found["df_model"], "p": found["chi2_p"]}
