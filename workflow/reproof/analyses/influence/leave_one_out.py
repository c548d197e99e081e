"""Leave-one-out influence: one result without each row, or without each group of rows."""

import numpy as np
import pandas as pd

from reproof.analyses.influence import Influence
from reproof.analyses.reestimate import only_for, refit
from reproof.data.frame import SAMPLE_PREFIX, Frame
from reproof.errors import InputError, quoted
from reproof.estimate.covariance import group_sums
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.base import Estimator
from reproof.estimate.linear.solve import solve_batch
from reproof.estimate.postestimation.inference import STATISTICS, Coefficients
from reproof.estimate.solvers.least_squares import gram_root
from reproof.expressions.formula import parse_formula
from reproof.expressions.parser import parse
from reproof.expressions.signatures import AGGREGATES, STANDARDISERS
from reproof.expressions.tree import column
from reproof.expressions.values import Array, encode, level_name
from reproof.keyed import under

MOST_REFITS = 5_000
# Past this condition number a unit may identify a coefficient alone, so the model is refitted.
CONDITION = 1e4
OTHERS = "the others"


def leave_one_out(spec: Influence, model: Estimator, frame: Frame) -> pd.DataFrame:
    """One row for each unit, the most influential first. Only the top units get standard errors."""
    sample = spec.sample or model.samples[0]
    whole, design = refit(spec.term, model, frame, sample), model.select(frame, sample)
    model = only_for(spec.term, model)
    codes, names = _units(spec, design, frame)

    def without(unit: int) -> dict[str, float]:
        kept = np.zeros(frame.size)
        kept[design.rows[codes != unit]] = 1
        try:
            return refit(spec.term, model, frame.redrawn({SAMPLE_PREFIX + OTHERS: kept}), OTHERS)
        except InputError:
            return dict.fromkeys(whole, np.nan)

    estimates = _updated_estimates(spec.term, model, design, frame, codes)
    if len(to_refit := np.flatnonzero(np.isnan(estimates))) > MOST_REFITS:
        raise InputError(
            f"leaving out each unit would take {len(to_refit):,} fits, and the limit is "
            f"{MOST_REFITS:,}; use `by` to leave out whole groups of rows"
        )
    estimates[to_refit] = [without(unit)["estimate"] for unit in to_refit.tolist()]
    units = pd.DataFrame({"unit": names, "rows": np.bincount(codes), "estimate": estimates})
    units["change"] = estimates - whole["estimate"]
    units["change_in_se"] = units["change"] / whole["se"]
    units = units.loc[(-units["change_in_se"].abs().round(9)).sort_values(kind="stable").index]
    top = units.index[: spec.top]
    refitted = pd.DataFrame([without(unit) for unit in top], top).drop(columns="estimate")
    return units.join(refitted).reset_index(drop=True)


def influence_numbers(spec: Influence, units: pd.DataFrame) -> dict[str, float]:
    numbers = {
        "units": len(units),
        "failed": units["estimate"].isna().sum(),
        "min": units["estimate"].min(),
        "max": units["estimate"].max(),
    }
    for rank, unit in enumerate(units.head(spec.top).to_dict("records"), start=1):
        own = {name: unit[name] for name in (*STATISTICS, "change", "change_in_se")}
        numbers |= under(unit["unit"], own | {"rank": rank})
    return numbers


def _units(spec: Influence, design: Sample, frame: Frame) -> tuple[Array, list[str]]:
    """Each fitted row's unit, as a code, and the units' names."""
    if not spec.by:
        return np.arange(len(design.rows)), [f"row {row + 1}" for row in design.rows]
    codes, levels = encode(design.column(spec.by))
    if (missing := codes < 0).any():
        row = design.rows[missing][0]
        raise InputError(
            f"{quoted(spec.by)} is missing in row {row + 1}, which is in the model's sample"
        )
    labels = frame.value_labels(spec.by)
    return codes, [labels.get(level) or level_name(level) for level in levels]


def _updated_estimates(
    term: str, model: Estimator, design: Sample, frame: Frame, codes: Array
) -> Array:
    """The estimate without each unit, by the Woodbury identity; NaN where a refit is needed."""
    count = int(codes.max()) + 1
    if not (model.is_least_squares and isinstance(design, Design)) or design.z is not None:
        return np.full(count, np.nan)
    if model.effects or model.effects_at or model.predictions or _uses_aggregates(model):
        return np.full(count, np.nan)
    data = design.whitened
    solution = solve_batch(data)
    basis, residuals = data.x @ solution.root, solution.residuals
    if count == len(codes):
        leverage = np.vecdot(basis, basis) + design.absorbed_leverage()
        unexplained = np.where(1 - leverage > CONDITION**-2, 1 - leverage, np.nan)
        shifts = (basis * (residuals / unexplained)[:, None])[np.argsort(codes)]
    elif design.absorbs_within(codes):
        # Leaving a unit out then leaves the others' fixed effects as they are.
        gram = np.stack([group_sums(basis * basis[:, [j]], codes) for j in range(len(basis.T))], -1)
        root = gram_root(np.eye(len(basis.T)) - gram, CONDITION)
        root[~(np.abs(root).max(axis=(-2, -1)) < CONDITION)] = np.nan
        shifts = np.matvec(root, np.vecmat(group_sums(basis * residuals[:, None], codes), root))
    else:
        return np.full(count, np.nan)
    coefficients = solution.coefficients - shifts @ solution.root.T
    coefficients[:, _redefined_terms(design)] = np.nan
    return Coefficients(design.terms, coefficients, model.derived).value(column(term)).copy()


def _redefined_terms(design: Design) -> Array:
    """Which coefficients (k,) change their meaning with the rows, and so cannot be updated.

    They are the average fixed effect, and an orthogonal polynomial with the terms that take up its
    centring: the intercept and whatever it is interacted with, or without a constant, any term.
    """
    terms = design.structure
    polynomials = [term for term in terms if any(part.degree for part in term.components)]
    if not design.absorbed and not (polynomials and design.has_intercept):
        return np.full(len(terms), bool(polynomials))
    factors = {part.factor for term in polynomials for part in term.components}
    return np.array([all(part.factor in factors for part in term.components) for term in terms])


def _uses_aggregates(model: Estimator) -> bool:
    """Whether the model uses an aggregate of the fitted rows, which leaving one out would move."""
    trees = [factor.expression for factor in parse_formula(model.formula).factors]
    calls = (node for tree in [*trees, *map(parse, model.derived.values())] for node in tree.walk())
    return any(node.kind == "call" and node.value in AGGREGATES | STANDARDISERS for node in calls)
