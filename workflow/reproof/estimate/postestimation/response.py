"""Response functions: a fitted model's mean outcome as a function of its regressors.

Each gives averages over the rows together with their gradients in the coefficients, from which the
delta method makes the errors of predictions and partial effects. `x` is (..., n, k) throughout.
With many dummies it is a sparse matrix, so a response should only multiply by it, with `@`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from reproof.estimate.design.sample import Sample
from reproof.estimate.record import Estimate
from reproof.expressions.functions import STEP, slope
from reproof.expressions.values import Array

InverseLink = Callable[[Array], tuple[Array, Array, Array]]
"""The mean outcome at an index, with its first and second derivatives."""
# In standard errors. A central difference with this step is accurate to about nine digits.
DIFFERENCE_STEP = 1e-4


class Response(Protocol):
    """What residuals, predictions, partial effects and forecasts need from an estimator."""

    @property
    def is_tied_to_rows(self) -> bool:
        """Whether it uses the fitted rows' offsets or fixed effects, and so cannot forecast."""

    def mean(self, x: Array) -> Array:
        """Each row's mean outcome, (..., n)."""

    def average(self, x: Array, sample: Sample) -> tuple[Array, Array]:
        """The average of `mean` (...), and its gradient (..., terms)."""

    def average_slope(self, x: Array, change: Array, sample: Sample) -> tuple[Array, Array]:
        """The average derivative of `mean` as `x` moves at the rate `change`, and its gradient."""


def identity(index: Array) -> tuple[Array, Array, Array]:
    return index, np.ones_like(index), np.zeros_like(index)


@dataclass(frozen=True)
class IndexResponse:
    """A mean that depends on x'b alone. Any ancillary parameters follow b in `coefficients`."""

    inverse_link: InverseLink
    coefficients: Array
    offset: Array | None = None
    """Added to each fitted row's index, (n,)."""
    absorbed: Array | None = None
    """Each regressor's projection on the fixed effects, which adjust as b changes, (n, k)."""

    @property
    def is_tied_to_rows(self) -> bool:
        return self.offset is not None

    def mean(self, x: Array) -> Array:
        return self._at(x)[0]

    def average(self, x: Array, sample: Sample) -> tuple[Array, Array]:
        mean, first, _ = self._at(x)
        return sample.average(mean), self._padded(self._through_index(x, first, sample))

    def average_slope(self, x: Array, change: Array, sample: Sample) -> tuple[Array, Array]:
        _, first, second = self._at(x)
        shift = self._index(change)
        gradient = self._through_index(x, second * shift, sample) + _average(change, first, sample)
        return sample.average(first * shift), self._padded(gradient)

    def _through_index(self, x: Array, rates: Array, sample: Sample) -> Array:
        """The average of `rates` times the index's derivative in the coefficients."""
        found = _average(x, rates, sample)
        return found if self.absorbed is None else found - _average(self.absorbed, rates, sample)

    def _index(self, x: Array) -> Array:
        return np.asarray(x @ self.coefficients[..., : x.shape[-1], None])[..., 0]

    def _at(self, x: Array) -> tuple[Array, Array, Array]:
        index = self._index(x)
        return self.inverse_link(index if self.offset is None else index + self.offset)

    def _padded(self, gradient: Array) -> Array:
        ancillary = self.coefficients.shape[-1] - gradient.shape[-1]
        return np.pad(gradient, [(0, 0)] * (gradient.ndim - 1) + [(0, ancillary)])


def _average(x: Array, factors: Array, sample: Sample) -> Array:
    """The average of the rows of `x`, each times its factor, (..., k)."""
    weights = sample.weighted(np.ones(factors.shape[-1]))
    return np.asarray((factors * (weights / weights.sum()))[..., None, :] @ x)[..., 0, :]


@dataclass(frozen=True)
class GeneralResponse:
    """A mean that depends on the coefficients in any way, as with cut points or a variance.

    `function(coefficients, x)` gives each row's mean. It must accept a complex `x`, since slopes
    are taken by the complex step. Gradients are central differences. It does not take a batch.
    """

    function: Callable[[Array, Array], Array]
    estimate: Estimate
    is_tied_to_rows: bool = False

    def mean(self, x: Array) -> Array:
        return self.function(self.estimate.coefficients, x)

    def average(self, x: Array, sample: Sample) -> tuple[Array, Array]:
        return self._with_gradient(lambda values: sample.average(self.function(values, x)))

    def average_slope(self, x: Array, change: Array, sample: Sample) -> tuple[Array, Array]:
        moved = x + 1j * STEP * change
        return self._with_gradient(lambda b: sample.average(slope(self.function(b, moved))))

    def _with_gradient(self, function: Callable[[Array], Array]) -> tuple[Array, Array]:
        values = self.estimate.coefficients
        se = np.sqrt(self.estimate.covariance.diagonal())
        sizes = DIFFERENCE_STEP * np.where(se > 0, se, 1)
        differences = [function(values + step) - function(values - step) for step in np.diag(sizes)]
        return function(values), np.array(differences) / (2 * sizes)
