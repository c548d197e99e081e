"""A fitted model: its residuals, predictions and partial effects, computed without refitting."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from reproof.data.frame import Frame
from reproof.errors import InputError, listed, quoted, require, unknown
from reproof.estimate.design.matrices import Design
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.base import Estimator
from reproof.estimate.postestimation.inference import Inference, delta_method
from reproof.estimate.postestimation.response import Response
from reproof.estimate.record import Estimate
from reproof.estimate.terms import Component, Term
from reproof.expressions.evaluate import evaluate
from reproof.expressions.functions import STEP
from reproof.expressions.values import Array, Text, Value, as_number, encode, level_name

Setting = Mapping[str, float | str]
"""Values at which to hold variables: numbers, levels, or expressions such as mean(age)."""
NEEDS_RESPONSE = "residuals, predictions, partial effects or forecasts"


@dataclass(frozen=True)
class Fit:
    """An estimate together with its sample and model.

    Predictions and effects hold the variables in `at` fixed, and average over the fitted rows.
    """

    estimate: Estimate
    sample: Sample
    model: Estimator
    level: str = ""
    """Where each level of the outcome has its own probability, the one to predict."""

    def __repr__(self) -> str:
        found = self.estimate
        return f"<Fit {found.model}/{found.sample}: {found.outcome} on {listed(found.terms)}>"

    @property
    def frame(self) -> Frame:
        return self.sample.frame

    @property
    def design(self) -> Design:
        if not isinstance(self.sample, Design):
            raise InputError(self.model.unsupported(NEEDS_RESPONSE))
        return self.sample

    @property
    def is_ordinary_least_squares(self) -> bool:
        return self.model.is_least_squares and self.design.z is None

    @cached_property
    def responses(self) -> dict[str, Response]:
        """By the outcome's level, or under "" if there is just one. Some estimators have none."""
        if not isinstance(self.sample, Design):
            return {}
        found = self.model.response(self.sample, self.estimate)
        return found if isinstance(found, dict) else {"": found} if found else {}

    @property
    def response(self) -> Response:
        if not self.responses:
            raise InputError(self.model.unsupported(NEEDS_RESPONSE))
        if self.level not in self.responses:
            raise InputError(
                f"`estimator: {self.model.estimator}` has a probability for each level of the "
                "outcome, so it has no single fitted value or residual"
            )
        return self.responses[self.level]

    def by_level(self) -> list["Fit"]:
        """This fit, or one for each level of the outcome where each has its own probability."""
        return [replace(self, level=level) for level in self.responses] or [self]

    @cached_property
    def residuals(self) -> Array:
        """The outcome less its fitted value, (..., n)."""
        design = self.design
        if design.absorbed and self.model.is_least_squares:
            data = design.whitened
            unexplained = data.y - np.matvec(data.x, self.estimate.coefficients)
            unexplained /= np.sqrt(design.weighted(np.ones(1)))
        else:
            unexplained = design.y - self.response.mean(design.x)
        # What a perfect fit leaves is rounding error.
        return cast(
            Array, unexplained * np.asarray(self.estimate.statistics.get("ssr") != 0)[..., None]
        )

    @property
    def fitted(self) -> Array:
        return self.design.y - self.residuals

    @property
    def efficiency(self) -> Array:
        """Each unit's output as a share of a frontier's, when the outcome is in logs."""
        return self._efficiency_details["efficiency"]

    @property
    def inefficiency(self) -> Array:
        """Each unit's expected shortfall from a frontier, given its residual."""
        return self._efficiency_details["inefficiency"]

    @property
    def _efficiency_details(self) -> dict[str, Array]:
        details = self.model.details(self.sample, self.estimate)
        if "efficiency" not in details:
            raise InputError(self.model.unsupported("measures of efficiency"))
        return details["efficiency"]

    def predict(self, at: Setting) -> Inference:
        """The average predicted outcome."""
        if self.design.absorbed:
            raise InputError("a prediction needs the fixed effects: use C() in place of `absorb`")
        return delta_method(self.estimate, *self._average_in(self.counterfactual(at)))

    def predict_new(self, at: Setting) -> Inference:
        """The prediction of a new observation, whose variance includes the disturbance's."""
        if not self.model.is_least_squares:
            raise InputError("a prediction interval for a new observation needs a linear model")
        mean, variance = self.predict(at), self.estimate.statistics["sigma"] ** 2
        if self.design.weights is not None:
            # The new observation has the average weight, so the weights' units do not matter.
            variance = variance / np.average(self.design.weights, weights=self.design.frequency)
        return Inference(mean.estimate, np.sqrt(mean.se**2 + variance), mean.df)

    def effect(self, variable: str, at: Setting | None = None) -> Inference:
        """The derivative of the mean outcome or, for a 0/1 variable, its change from 0 to 1."""
        effects = self.effects(variable, at or {})
        if len(effects) != 1:
            raise InputError(
                f"{quoted(variable)} has more than two levels, so it has no single partial effect; "
                "list it under `effects` to get one for each level"
            )
        return next(iter(effects.values()))

    def effects(self, variable: str, at: Setting) -> dict[str, Inference]:
        """As `effect`, by key. A categorical variable has one for each level but the first."""
        self._require_regressor(variable)
        frame = self.counterfactual(at)
        if not (levels := self._levels(variable)):
            (term,) = self.effect_terms(variable)
            return {term.name: delta_method(self.estimate, *self._derivative(frame, variable))}
        (base, base_gradient), *others = (
            self._average_in(frame.counterfactual({variable: self._held_at(variable, level)}))
            for level in levels
        )
        return {
            term.name: delta_method(self.estimate, mean - base, gradient - base_gradient)
            for term, (mean, gradient) in zip(self.effect_terms(variable), others, strict=True)
        }

    def effect_terms(self, variable: str) -> list[Term]:
        """The variable's average effects, named as in keys: `ape:x`, or `ape:x[T.<level>]`."""
        others = [level_name(level) for level in self._levels(variable)[1:]]
        parts = [Component(f"{variable}[T.{one}]", variable, variable, one) for one in others]
        parts = parts if len(parts) > 1 else [Component.plain(variable)]
        terms = (Term(f"ape:{part.name}", (part,), is_effect=True) for part in parts)
        return [term.in_equation(self.level) for term in terms]

    def counterfactual(self, at: Setting) -> Frame:
        """The data with these regressors held at these values in every row."""
        for variable in at:
            self._require_regressor(variable)
        return self.frame.counterfactual(
            {name: self._value_of(name, value) for name, value in at.items()}
        )

    def _average_in(self, frame: Frame) -> tuple[Array, Array]:
        return self.response.average(self.design.regressors_in(frame), self.design)

    def _derivative(self, frame: Frame, variable: str) -> tuple[Array, Array]:
        """The average derivative in a variable, by the complex step, and its gradient."""
        stepped = as_number(frame.named(variable), variable) + 1j * STEP
        x = self.design.regressors_in(frame)
        change = self.design.regressors_in(frame.counterfactual({variable: stepped})).imag / STEP
        if not abs(change).sum():
            raise InputError(
                f"{quoted(variable)} enters the model only through dummies or lags, so it has no "
                "derivative; define the dummy or lag under `variables`, and ask for its effect"
            )
        return self.response.average_slope(x, change, self.design)

    def _require_regressor(self, variable: str) -> None:
        named = (name for part in self.design.parts for name in part.expression.names)
        require("regressor", variable, sorted(self.frame.roots(named)))

    def _levels(self, variable: str) -> list[Any]:
        """The values between which a discrete variable changes; none for a continuous one."""
        values = self.sample.column(variable)
        dummies = self._dummies(variable)
        is_stepped = dummies or self.model.conventions.dummy_effects == "change"
        if is_stepped and not isinstance(values, Text) and np.isin(values, (0, 1)).all():
            return [0, 1]
        is_discrete = isinstance(values, Text) or dummies
        # The reference level, which has no dummy, comes first.
        return sorted(encode(values)[1], key=lambda level: level in dummies) if is_discrete else []

    def _dummies(self, variable: str) -> list[Any]:
        """The levels of this variable that have a dummy among the regressors."""
        own = (part for part in self.design.parts if part.expression.value == variable)
        return [part.level for part in own if part.level is not None]

    def _held_at(self, variable: str, level: Any) -> Value:
        """A column that has this level of the variable in every row."""
        column = self.frame.named(variable)
        if isinstance(column, Text):
            return Text(np.array([column.levels.index(level)]), column.levels)
        return np.array([level], dtype=column.dtype)

    def _value_of(self, variable: str, value: float | str) -> Value:
        """What a setting stands for: a number, a level, or an expression such as mean(age)."""
        column = self.frame.named(variable)
        if isinstance(column, Text):
            if value not in column.levels:
                raise unknown(f"value of {variable}", str(value), column.levels)
            return self._held_at(variable, value)
        codes = {label: code for code, label in self.frame.value_labels(variable).items()}
        if isinstance(value, str) and value not in codes:
            held = as_number(
                evaluate(self.frame.expression(value), self.design.scope(self.frame)), value
            )
        else:
            held = np.array([codes[value] if isinstance(value, str) else value], dtype=column.dtype)
        if self._dummies(variable):
            levels = self._levels(variable)
            if not np.isin(held, levels).all():
                raise unknown(f"level of {variable}", str(value), map(level_name, levels))
        return held
