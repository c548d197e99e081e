"""Whether a number depends on the data or a simulation, or is a constant that someone typed.

Reading its formula cannot tell, since `0 * mean(x) + 9.5` names the data. So the number is computed
again with the data, estimates and draws perturbed at random, and is a constant if it never moves.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from reproof.analyses.values import KeyScope
from reproof.data.frame import Frame, SampleScope
from reproof.errors import InputError
from reproof.expressions.evaluate import Scope, number
from reproof.expressions.parser import parse
from reproof.expressions.signatures import AGGREGATES, CATEGORICAL
from reproof.expressions.tree import Node, column
from reproof.expressions.values import Array, Value
from reproof.keyed import Numbers, canonical
from reproof.results import Results
from reproof.spec.names import ALL

if TYPE_CHECKING:
    import pandas as pd

    from reproof.estimate.record import Estimate

# Each trial multiplies numbers by a factor between these limits, and keeps this share of the rows.
# The first keeps a script's assumptions true; the last moves even a comparison or a rounded value.
TRIALS = ((0.6, 0.9, 1.0), (1.1, 1.6, 0.7), (0.001, 0.1, 1.0), (10.0, 1000.0, 0.1))
# Numbers that repeat a setting of the study.
SETTINGS = ("replications", "boot_draws")


class Dependence:
    """Tests the keys of one study, reusing the same perturbed results for all of them."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self._trials = [PerturbedResults(results, trial) for trial in range(len(TRIALS))]

    def is_constant(self, key: str, tolerance: float) -> bool:
        """Whether the number stays within `tolerance` in every trial that can compute it."""
        actual, was_computed = self.results.numbers[key], False
        for trial in self._trials:
            with np.errstate(all="ignore"):
                value = trial.number(key)
            if abs(value - actual) > tolerance:
                return False
            was_computed |= not math.isnan(value)
        return was_computed


class PerturbedResults(Results):
    """A study's results with everything that comes from data or random draws changed."""

    def __init__(self, actual: Results, trial: int) -> None:
        config = actual.config.model_copy(update={"seed": actual.config.seed + 1 + trial})
        super().__init__(actual.study, actual.project, config)
        self.actual = actual
        self.low, self.high, self.share_of_rows = TRIALS[trial]
        self._known: dict[str, float] = {}
        self._values = {
            canonical(key): (entry, expression, sample)
            for name, entry in self.study.values.items()
            for key, expression, sample in entry.each(name)
        }

    def number(self, key: str) -> float:
        """The key's number in this trial; NaN if it cannot be computed from perturbed inputs."""
        key = canonical(key)
        if key not in self._known:
            if key in self._values:
                self._known[key] = self._value(key)
            elif not self._is_from_engine(key) and key in self._computations:
                self._known[key] = self._computations[key]
            else:
                self._known[key] = self._engine_number(key)
        return self._known[key]

    def perturbed(self, name: str, values: Any) -> Array:
        """The values, each with a factor of its own. The same name gives the same factors."""
        factors = self.rng(name).uniform(self.low, self.high, np.shape(values))
        return np.asarray(np.where(values == 0, factors, values * factors))

    def _is_from_engine(self, key: str) -> bool:
        """Whether it is plainly an estimate or a simulated number, so that no script need run."""
        numbers, owners = self.actual.numbers, [*self.study.fitted_models, *self.study.simulations]
        has_error = f"{key.rpartition('/')[0]}/se" in numbers or f"{key}_mcse" in numbers
        return has_error and key.partition("/")[0] in map(canonical, owners)

    def _engine_number(self, key: str) -> float:
        numbers = self.actual.numbers
        parent, _, last = key.rpartition("/")
        # A simulated quantity or a column that never varies. A rate may well be always 0 or 1.
        never_varies = numbers.get(f"{parent}/sd", math.inf) <= 1e-12 * abs(numbers[key])
        is_typed = never_varies and last != "n" and numbers[key] not in (0, 1)
        if is_typed or last in SETTINGS or self._is_constant_derived_value(parent):
            return numbers[key]
        return float(self.perturbed(key, numbers[key]))

    def _is_constant_derived_value(self, prefix: str) -> bool:
        """Whether `<model>/<sample>/<name>` is a `derived` value that ignores the data."""
        # Only a value with no standard error can be constant, but so can one that is rounded.
        if self.actual.numbers.get(f"{prefix}/se", 0) > 1e-9:
            return False
        for model_name, model in self.study.fitted_models.items():
            for sample in model.samples:
                for name in model.derived:
                    if canonical(f"{model_name}/{sample}/{name}") == prefix:
                        terms = self.actual.estimate(model_name, sample).terms
                        scope = ArbitraryCoefficients(self, model.derived, terms)
                        value = float(number(column(name), scope)[0])
                        return math.isclose(value, self.actual.numbers[f"{prefix}/estimate"])
        return False

    def _value(self, key: str) -> float:
        entry, expression, sample = self._values[key]
        tree = parse(expression)
        # A value may take the name of a column, and sees only the values before it.
        later = list(self._values)[list(self._values).index(key) :]
        keys = [n for n in tree.names if n in self.actual.numbers and canonical(n) not in later]
        scope = KeyScope.of({name: self.number(name) for name in keys})
        source = entry.data or self.study.data
        if source and any(node.kind == "call" and node.value in AGGREGATES for node in tree.walk()):
            frame = self.actual.frame(source)
            counts = frame.counts(sample, entry.frequency) * self._kept_rows(frame.size)
            scope.data = SampleScope(self._perturbed_frame(frame, tree.names), counts)
        try:
            return float(scope.single(expression))
        except InputError:
            return math.nan

    def _perturbed_frame(self, frame: Frame, names: list[str]) -> Frame:
        """The frame with these columns, or those that they are derived from, perturbed."""
        fixed = {*frame.definitions, *frame.faults, frame.time, frame.entity}
        measured = sorted(frame.roots(names).intersection(frame.names) - fixed)
        return frame.redrawn({n: self._perturbed_column(n, frame.named(n)) for n in measured})

    def _perturbed_column(self, name: str, values: Any) -> Any:
        """Text, dates and dummies are unchanged. So are integer codes, in trials that drop rows."""
        if not isinstance(values, np.ndarray) or values.dtype.kind not in "fiu":
            return values
        known = values[np.isfinite(values)]
        is_code = self.share_of_rows < 1 and (known == known.round()).all()
        return values if is_code or np.isin(known, (0, 1)).all() else self.perturbed(name, values)

    def _kept_rows(self, size: int) -> Array:
        return np.asarray(self.rng("rows").random(size) < self.share_of_rows)

    @cached_property
    def _computations(self) -> dict[str, float]:
        """What the script's computations return, by canonical key, when given these results."""
        if not self.study.computations:
            return {}
        spellings = {canonical(key): key for key in self.actual.numbers}
        inputs = {key: self._engine_number(key) for key in spellings if key not in self._values}
        found: dict[str, float] = {}
        for name in self.study.computations:
            self.numbers = Numbers({spellings[key]: v for key, v in (inputs | found).items()})
            function = self.actual.function(name)
            try:
                returned = {key: float(value) for key, value in function(self).items()}
            except Exception:
                # The script relies on something that the perturbation broke.
                returned = dict.fromkeys(function(self.actual), math.nan)
            found |= {canonical(str(k)): v for k, v in returned.items() if k in self.actual.numbers}
        return found

    # What a script reads.

    @cached_property
    def frames(self) -> dict[Any, Frame]:
        return self.actual.frames

    @cached_property
    def estimates(self) -> dict[tuple[str, str], Estimate]:
        return {
            fit: replace(
                estimate,
                coefficients=self.perturbed("/".join(fit), estimate.coefficients),
                covariance=estimate.covariance * self.high,
                statistics={k: self.perturbed(k, v) for k, v in estimate.statistics.items()},
            )
            for fit, estimate in self.actual.estimates.items()
        }

    def data(self, sample: str = ALL) -> pd.DataFrame:
        data = self._perturbed_table(self.actual.data(sample))
        return data[self._kept_rows(len(data))].reset_index(drop=True)

    def column(self, expression: str, sample: str = ALL) -> Array:
        values = self._perturbed_column(expression, self.actual.column(expression, sample))
        return np.asarray(values[self._kept_rows(len(values))])

    def draws(self, experiment: str, quantity: str, /, **cell: object) -> Array:
        return self.perturbed(quantity, self.actual.draws(experiment, quantity, **cell))

    def detail(self, name: str) -> pd.DataFrame:
        return self._perturbed_table(self.actual.detail(name))

    def _perturbed_table(self, table: pd.DataFrame) -> pd.DataFrame:
        numeric = table.select_dtypes("number")
        return table.assign(
            **{n: self._perturbed_column(n, numeric[n].to_numpy()) for n in numeric}
        )


@dataclass
class ArbitraryCoefficients(Scope):
    """The scope of a model's `derived`, with a random number for each term and each aggregate."""

    trial: PerturbedResults
    derived: dict[str, str]
    terms: list[str]

    def named(self, name: str) -> Value:
        if name in self.derived:
            others = {other: source for other, source in self.derived.items() if other != name}
            return number(parse(self.derived[name]), replace(self, derived=others))
        return self.trial.perturbed(canonical(name), np.ones(1))

    def spelled(self, call: Node) -> Value | None:
        is_term = canonical(call.source) in map(canonical, self.terms) or call.value in CATEGORICAL
        return self.named(call.source) if is_term else None

    def across_rows(self, call: Node) -> Value:
        return self.named(call.source)
