"""From coefficients and their covariance: intervals, the delta method and Wald tests."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import takewhile
from typing import cast

import numpy as np
import scipy

from reproof.errors import unknown
from reproof.estimate.record import Estimate
from reproof.expressions.evaluate import Scope, number
from reproof.expressions.functions import STEP, slope
from reproof.expressions.parser import parse
from reproof.expressions.signatures import CATEGORICAL
from reproof.expressions.tree import Node
from reproof.expressions.values import Array, Value
from reproof.keyed import canonical

LEVEL = 0.95
SINGULAR = 1e-13
STATISTICS = ("estimate", "se", "t", "p", "ci_low", "ci_high")


def critical_value(df: float | None, level: float = LEVEL) -> float:
    """The two-sided critical value of t, or of the normal if `df` is None."""
    upper = (1 + level) / 2
    return float(scipy.special.ndtri(upper) if df is None else scipy.special.stdtrit(df, upper))


@dataclass(frozen=True)
class Inference:
    """An estimate with its standard error, from which t, p and the 95% interval follow."""

    estimate: Array
    se: Array
    df: float | None

    @property
    def t(self) -> Array:
        return self.estimate / np.where(self.se > 0, self.se, np.nan)

    @property
    def p(self) -> Array:
        below = -np.abs(self.t)
        tail = scipy.special.ndtr(below) if self.df is None else scipy.special.stdtr(self.df, below)
        return cast(Array, 2 * tail)

    @property
    def ci_low(self) -> Array:
        return self.estimate - critical_value(self.df) * self.se

    @property
    def ci_high(self) -> Array:
        return self.estimate + critical_value(self.df) * self.se

    def keyed(self, name: str) -> dict[str, Array]:
        return {f"{name}/{statistic}": getattr(self, statistic) for statistic in STATISTICS}


def coefficient(estimate: Estimate, index: int) -> Inference:
    variance = estimate.covariance[..., index, index]
    return Inference(estimate.coefficients[..., index], np.sqrt(variance), estimate.df)


def delta_method(estimate: Estimate, value: Array, gradient: Array) -> Inference:
    """Inference on a function of the coefficients, from its value and gradient (..., terms)."""
    root = estimate.root_of(gradient[..., None, :])[..., 0, :]
    return Inference(value, np.linalg.norm(root, axis=-1), estimate.df)


def square_root(covariance: Array) -> Array:
    """A matrix R such that R R' is the covariance. Negative and negligible eigenvalues become 0."""
    scale = np.sqrt(np.abs(covariance.diagonal(axis1=-2, axis2=-1)))
    divisor = np.where(scale > 0, scale, 1)
    correlation = covariance / divisor[..., None] / divisor[..., None, :]
    sizes, axes = np.linalg.eigh(np.nan_to_num(correlation, posinf=0, neginf=0))
    kept = np.where(sizes > SINGULAR * sizes[..., -1:], sizes, 0)
    return cast(Array, scale[..., None] * axes * np.sqrt(kept)[..., None, :])


def wald(values: Array, covariance: Array, df: float | None) -> tuple[Array, Array]:
    """The Wald test that `values` (..., q) are zero: F, or chi-squared if `df` is None, and p.

    Both are NaN if the covariance is singular.
    """
    return wald_by_root(values, square_root(covariance), df)


def wald_by_root(values: Array, root: Array, df: float | None) -> tuple[Array, Array]:
    """As `wald`, from a root (..., q, m) of the covariance, which is more accurate."""
    count = values.shape[-1]
    with np.errstate(all="ignore"):
        se = np.linalg.norm(root, axis=-1)
        unit_rows = np.nan_to_num(root / se[..., None], posinf=0, neginf=0)
        axes, sizes, _ = np.linalg.svd(unit_rows, full_matrices=False)
        statistic = np.square(np.vecmat(values / se, axes) / sizes).sum(axis=-1)
    is_testable = (sizes > SINGULAR * sizes[..., :1]).sum(axis=-1) == count
    statistic = np.where(is_testable, statistic, np.nan)
    if df is None:
        return statistic, scipy.special.chdtrc(count, statistic)
    return statistic / count, scipy.special.fdtrc(count, df, statistic / count)


@dataclass(frozen=True)
class Coefficients(Scope):
    """What `derived` and `tests` can name: terms, derived values, and aggregates of the data."""

    terms: list[str]
    values: Array
    """(..., terms)"""
    derived: dict[str, str] = field(default_factory=dict)
    data: Scope = field(default_factory=Scope)
    _known: dict[str, Value] = field(default_factory=dict, init=False)

    def named(self, name: str) -> Value:
        if (index := self._index(name)) is not None:
            return self.values[..., index, None]
        if name not in self.derived:
            raise unknown("term", name, [*self.terms, *self.derived])
        if name not in self._known:
            # A derived value sees only those before it, so none can depend on itself.
            earlier = dict(takewhile(lambda entry: entry[0] != name, self.derived.items()))
            inner = replace(self, derived=earlier)
            object.__setattr__(inner, "_known", self._known)
            self._known[name] = number(parse(self.derived[name]), inner)
        return self._known[name]

    def named_call(self, call: Node) -> Value | None:
        is_term = self._index(call.source) is not None or call.value in CATEGORICAL
        return self.named(call.source) if is_term else None

    def across_rows(self, call: Node) -> Value:
        return self.data.across_rows(call)

    def value(self, node: Node) -> Array:
        """The expression's value, (...)."""
        result = number(node, self)
        if result.shape[-1] != 1:
            raise unknown("term", node.source, self.terms)
        return np.broadcast_to(result[..., 0], np.broadcast_shapes(result.shape, (1,))[:-1])

    def gradient(self, node: Node) -> Array:
        """The expression's derivative in each coefficient, (..., terms)."""
        steps = 1j * STEP * np.eye(len(self.terms))
        steps = steps.reshape(len(steps), *[1] * (self.values.ndim - 1), -1)
        stepped = replace(self, values=self.values + steps).value(node)
        return np.moveaxis(
            np.broadcast_to(slope(stepped), (len(steps), *self.values.shape[:-1])), 0, -1
        )

    def _index(self, name: str) -> int | None:
        # In a multinomial model, `bus:car` and `car:bus` are different terms.
        if name in self.terms:
            return self.terms.index(name)
        spellings = [_spelling(term) for term in self.terms]
        return spellings.index(_spelling(name)) if _spelling(name) in spellings else None


@cache
def _spelling(term: str) -> str:
    """A term's name in a standard form, so that I(x^2) matches I(x ** 2) and a:b matches b:a."""
    plain = re.sub(r"`|\bnp\.", "", canonical(term).replace('"', "'"))
    return ":".join(sorted(plain.split(":")))
