"""A model's regressors and instruments, without the columns that its fixed effects absorb."""

from reproof.data.frame import SampleScope
from reproof.errors import InputError, listed
from reproof.estimate.design.columns import Column, column_name, expand, is_categorical, variable_of
from reproof.estimate.solvers.fixed_effects import nested
from reproof.expressions.evaluate import evaluate
from reproof.expressions.formula import Factor, Formula, Product
from reproof.expressions.values import Array, encode, take


def columns_of(
    formula: Formula,
    absorbed: list[Array],
    scope: SampleScope,
    rows: Array,
    has_own_constant: bool,
    *,
    keeps_constants: bool = False,
) -> tuple[list[Column], list[Column], int]:
    """The regressors, the instruments, and how many columns they share.

    `keeps_constants` gives a factor with a single level a column, to be dropped as collinear.
    """
    # The absorbed terms take part in the choice of reference levels, and are then left out.
    spanned = (
        _spanned(formula.exogenous, absorbed, scope, rows) if absorbed or has_own_constant else []
    )
    shared = sorted(dict.fromkeys([*spanned, *formula.exogenous]), key=len)

    def after_shared(terms: tuple[Product, ...]) -> tuple[list[Column], list[Column]]:
        expanded = expand([*shared, *terms], scope, rows, keeps_constants)
        by_term = zip(shared, expanded, strict=False)
        first = [column for term, own in by_term if term not in spanned for column in own]
        return first, [column for term in expanded[len(shared) :] for column in term]

    exogenous, endogenous = after_shared(formula.endogenous)
    if not formula.endogenous:
        return exogenous, [], len(exogenous)
    excluded = after_shared(formula.instruments)[1]
    if len(excluded) < len(endogenous):
        raise InputError(
            f"too few instruments: {len(excluded)} for the {len(endogenous)} endogenous "
            f"regressor(s) {listed(map(column_name, endogenous))}"
        )
    return exogenous + endogenous, exogenous + excluded, len(exogenous)


def _spanned(
    terms: tuple[Product, ...], absorbed: list[Array], scope: SampleScope, rows: Array
) -> list[Product]:
    """The terms that the fixed effects absorb.

    They are the constant, and the `x` of an x:C(year) where `x` is constant within one effect.
    """

    def is_fixed(factor: Factor, effect: Array) -> bool:
        values = take(evaluate(variable_of(factor), scope), rows, scope.frame.size)
        return nested(effect, encode(values)[0])

    spanned: list[Product] = [()]
    written = {frozenset(term) for term in terms}
    for term in (term for term in terms if len(term) > 1):
        for categories in (factor for factor in term if is_categorical(factor, scope)):
            rest = tuple(factor for factor in term if factor != categories)
            is_spanned = any(all(is_fixed(one, effect) for one in rest) for effect in absorbed)
            if is_spanned and frozenset(rest) not in written:
                spanned.append(rest)
                written.add(frozenset(rest))
    return spanned
