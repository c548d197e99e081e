"""One entry under a study's `models`: the keys that all estimators share, and their validation."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, Field, PrivateAttr, ValidationInfo, model_validator

from reproof.spec.conventions import (
    PROGRAM_NAMES,
    STATA_COMMANDS,
    ConventionKeys,
    Conventions,
    Program,
)
from reproof.spec.document import OneOrMany, Section
from reproof.spec.names import ALL, Name
from reproof.spec.simulation import Bootstrap
from reproof.spec.source import DataFile

Vcov = Literal["classical", "robust", "hc0", "hc1", "hc2", "hc3", "hac"]
EVERY_VCOV: tuple[Vcov, ...] = ("classical", "hc0", "hc1", "hc2", "hc3", "hac")
Option = Literal["cluster", "absorb", "weights", "frequency", "instruments"]
COVARIANCE_KEYS = ("vcov", "lags", "cluster")
# The context in which a check refits a model with other keys, to which a switch may not apply.
VARIATION = "variation"

ColumnName = Annotated[str, AfterValidator(lambda name: name.strip("`"))]
"""With or without the backticks that it would need in a formula."""
Setting = dict[ColumnName, str]
"""Values at which to hold variables: numbers, levels, or expressions such as mean(age)."""


class EffectAt(Section):
    """A marginal effect at chosen values, like Stata's `margins, dydx() at()`."""

    of: ColumnName
    """The variable whose marginal effect you want."""
    at: Setting = Field(default_factory=dict)
    """The values to hold variables at, such as `{age: 40}`. Other variables are averaged over."""


class Model(ConventionKeys):
    """A model to fit. Each estimator adds its own keys to these."""

    options: ClassVar[tuple[Option, ...]]
    """The shared options that the estimator supports. The others are refused."""
    covariances: ClassVar[tuple[Vcov, ...]]
    """The values of `vcov` that it supports. `robust` goes with `hc1`."""
    small_sample: ClassVar[Conventions]
    """Its conventions without `like`. Computations read `conventions`."""
    programs: ClassVar[Mapping[Program, Conventions]] = {}
    """The conventions of each program that has a command for this estimator."""
    outcome_type: ClassVar[Literal["number", "binary", "categories"]] = "number"
    """A binary outcome may be text with two levels. Categories are coded 0, 1, … in `y`."""
    has_own_constant: ClassVar[bool] = False
    """Whether cut points or group effects take the intercept's place in the design matrix."""
    needs_panel: ClassVar[bool] = False
    """Whether it needs the study's `entity` and `time`."""
    finds_separation: ClassVar[bool] = False
    """Whether it can drop the rows that are predicted perfectly, as `separation: drop` asks."""
    is_least_squares: ClassVar[bool] = False
    """Whether the fit is (two-stage) least squares on the design matrix as it stands.

    The wild bootstrap, leverage, prediction intervals and rounding bands rely on that.
    """

    extends: str | None = None
    """An earlier model to copy. Keys given here override its keys, and a key left empty returns to
    its default."""
    formula: str
    """The outcome and regressors, as in `y ~ x + I(x**2) + C(group) + [endogenous ~
    instruments]`."""
    data: DataFile | None = None
    """Another data file. The study's variables and samples apply wherever it has the columns for
    them. Default: the study's."""
    samples: OneOrMany[str] = Field(default=[ALL], min_length=1)
    """The samples to fit the model on, with one fit for each."""
    estimator: str = "ols"
    """The name of the estimator, such as `logit` or `poisson`."""
    vcov: Vcov = "classical"
    """The type of standard errors. `robust` is `hc1` unless `like` changes it, and `hac` is
    Newey-West. Fractional models and weighted likelihood models default to `robust`."""
    lags: int | None = Field(None, ge=0)
    """The number of lags for `vcov: hac`."""
    cluster: OneOrMany[ColumnName] = Field(default=[], max_length=2)
    """One or two columns to cluster the standard errors by."""
    absorb: OneOrMany[ColumnName] = Field(default=[])
    """Columns whose fixed effects are absorbed, as in reghdfe."""
    weights: ColumnName | None = None
    """A column of weights: Stata's `aweight` in a linear model, `pweight` in a likelihood model."""
    frequency: ColumnName | None = None
    """A column of frequency weights (Stata's `fweight`)."""
    derived: dict[Name, str] = Field(default_factory=dict)
    """Functions of the coefficients, as `name: expression`, with delta-method standard errors
    (Stata's `nlcom`)."""
    tests: dict[Name, Annotated[OneOrMany[str], Field(min_length=1)]] = Field(default_factory=dict)
    """Wald tests, as `name: restriction`, such as `a = b`, `a = b = 0` or `C(year) = 0`. A list of
    restrictions is one joint test."""
    effects: OneOrMany[ColumnName] = Field(default=[])
    """Variables whose average marginal effects you want. Each is reported as `ape:<variable>`."""
    effects_at: dict[Name, EffectAt] = Field(default_factory=dict)
    """Marginal effects at chosen values, each under a name."""
    predictions: dict[Name, Setting] = Field(default_factory=dict)
    """Predicted means at chosen values, as `name: {variable: value}`. Other variables are averaged
    over."""
    bootstrap: Bootstrap | None = None
    """Adds bootstrap standard errors and intervals for the coefficients and derived values."""

    _study: ConventionKeys | None = PrivateAttr(None)
    _entity: str | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _check_options(self, info: ValidationInfo) -> Self:
        for option in ("cluster", "absorb", "weights", "frequency"):
            if getattr(self, option) and option not in self.options:
                advice = "; write C(x) in the formula" if option == "absorb" else ""
                raise ValueError(self.unsupported(f"`{option}`") + advice)
        has_command = not self.like or self.like == "reproof" or self.preset(self.like)
        if not has_command and info.context != VARIATION:
            raise ValueError(f"`like: {self.like}` has no command for this model; remove `like`")
        if self.vcov not in self.vcov_choices():
            raise ValueError(self.unsupported(f"`vcov: {self.vcov}`"))
        if self.vcov == "hac" and self.lags is None:
            raise ValueError("`vcov: hac` needs the number of lags, as in `lags: 4`")
        if self.vcov != "hac" and self.lags is not None:
            raise ValueError("`lags` needs `vcov: hac`; for a lagged regressor, write lag(x)")
        if self.cluster and "vcov" in self.model_fields_set:
            require_clustered(self.vcov)
        if self.vcov == "hac" and self.frequency:
            raise ValueError(
                "`vcov: hac` does not support `frequency`: repeated rows have no order"
            )
        if self.predictions and self.absorb:
            raise ValueError(
                "`predictions` cannot be used with `absorb`; put C(x) in the formula instead"
            )
        for key in ("samples", "cluster", "absorb", "effects"):
            require_distinct(key, getattr(self, key))
        return self

    @model_validator(mode="after")
    def _check_switches(self, info: ValidationInfo) -> Self:
        """Refuse a switch that would change nothing in this model."""
        if info.context == VARIATION:
            return self
        is_linear = self.is_least_squares or "instruments" in self.options
        # Whether robust errors are clustered can depend on the study's `like`.
        may_cluster = self.cluster or self.vcov == "robust"
        needs = {
            "cluster_factor": (may_cluster, "`cluster`"),
            "two_way_factor": (len(self.cluster) > 1, "two `cluster` columns"),
            "robust_factor": (
                self.vcov in ("robust", "hac") and not self.cluster,
                "`vcov: robust` or `vcov: hac`, without `cluster`",
            ),
            "variance_divisor": (is_linear, "a linear model"),
            "nested_effects": (self.absorb and may_cluster, "`absorb` and `cluster`"),
            "effect_count": (self.absorb, "`absorb`"),
            "r_squared": (self.absorb and is_linear, "a linear model with `absorb`"),
            "singletons": (self.absorb, "`absorb`"),
            "absorbed_constant": (self.absorb, "`absorb`"),
            "weight_scaling": (self.weights, "`weights`"),
            "dummy_effects": (self.effects or self.effects_at, "`effects` or `effects_at`"),
            "separation": (self.finds_separation, "a logit, probit or Poisson model"),
        }
        if self.percentiles:
            raise ValueError("`percentiles` applies to the whole study; move it out of the model")
        for switch, (applies, what) in needs.items():
            if switch in self.switches and not applies:
                raise ValueError(f"`{switch}` needs {what}; it would have no effect on this model")
        return self

    @model_validator(mode="after")
    def _check_bootstrap(self) -> Self:
        """Refuse a bootstrap that would give wrong intervals for this model."""
        if not self.bootstrap:
            return self
        method = self.bootstrap.method
        if self.vcov == "hac":
            raise ValueError(
                "the bootstrap assumes independent rows, so it does not support `vcov: hac`"
            )
        if len(self.cluster) > 1:
            raise ValueError("the bootstrap takes one `cluster` column, not two")
        if method == "pairs" and self.cluster:
            raise ValueError("`bootstrap: pairs` would split the clusters; use `cluster` or `wild`")
        if method == "cluster" and not self.cluster:
            raise ValueError("`bootstrap: cluster` needs the model's `cluster` column")
        if method == "wild" and (not self.is_least_squares or self.has_instruments):
            raise ValueError(
                "`bootstrap: wild` needs least squares without instruments; "
                "use `pairs` or `cluster`"
            )
        if method == "wild" and self.frequency and not self.cluster:
            raise ValueError(
                "`bootstrap: wild` does not support `frequency` without `cluster`; use `pairs`"
            )
        return self

    @classmethod
    def vcov_choices(cls) -> list[Vcov]:
        """The values of `vcov` that this estimator accepts."""
        implied = ("classical", "robust") if "hc1" in cls.covariances else ("classical",)
        return [vcov for vcov in get_args(Vcov) if vcov in (*implied, *cls.covariances)]

    def unsupported(self, what: str) -> str:
        """The message that refuses something which this estimator lacks."""
        return f"`estimator: {self.estimator}` does not support {what}"

    def preset(self, program: Program) -> Conventions | None:
        """The conventions of that program's command for this model, if it has one."""
        return self.programs.get(program)

    @property
    def program(self) -> Program | None:
        """The `like` in force: the model's own, or else the study's.

        Where the study names a Stata command that cannot fit this model, Stata's own command stands
        in. Where the program has no command for it at all, there is none.
        """
        asked = self.like or (self._study.like if self._study else None)
        candidates: list[Program | None] = [asked, "stata" if asked in STATA_COMMANDS else None]
        return next((one for one in candidates if one and self.preset(one)), None)

    @property
    def switches_in_force(self) -> dict[str, Any]:
        """The switches set by the study or, with priority, by the model."""
        return (self._study.switches if self._study else {}) | self.switches

    @property
    def _usual_conventions(self) -> Conventions:
        """Those of the program in force, or else the estimator's, before any switch."""
        preset = self.preset(program) if (program := self.program) else None
        return preset or self.small_sample

    @property
    def conventions(self) -> Conventions:
        """The choices in force. Every covariance and test reads them here."""
        return replace(self._usual_conventions, **self.switches_in_force)

    def describe_conventions(self) -> str:
        """For a table's notes: the program that is followed, and any switch set otherwise."""
        changes = ", ".join(
            f"{key.replace('_', ' ')}: {value}"
            for key, value in self.switches_in_force.items()
            if value != getattr(self._usual_conventions, key)
        )
        name = PROGRAM_NAMES[program] if (program := self.program) else ""
        return f"{name or 'reproof'} ({changes})" if changes else name

    def under(self, study: ConventionKeys | None, entity: str | None = None) -> Self:
        """This model in a study, whose `like` and switches hold where the model sets none."""
        found = self.model_copy()
        found._study, found._entity = study, entity
        if "vcov" not in self.model_fields_set and not self.cluster and found.is_robust_by_default:
            found = found.model_copy(update={"vcov": "robust"})
        if found.vcov == "robust" and not self.cluster and found.conventions.robust_is_clustered:
            found = found.model_copy(update={"cluster": [found.panel] if found.panel else []})
        return found

    @property
    def has_instruments(self) -> bool:
        """Whether the formula has an [endogenous ~ instruments] part, without parsing it."""
        return self.formula.count("~") > 1

    @property
    def is_robust_by_default(self) -> bool:
        """Whether the errors are robust where the model has neither `vcov` nor `cluster`."""
        return False

    @property
    def panel(self) -> str | None:
        """The column of a panel's units: the study's `entity`, or else the first absorbed one."""
        return self.absorb[0] if self.absorb and self._entity not in self.absorb else self._entity

    @property
    def needs_order(self) -> bool:
        """Whether the order of the rows in time matters."""
        return self.needs_panel or self.vcov == "hac"

    def formulas(self) -> dict[str, str]:
        """The formulas to check when the study is validated, by the key that holds each."""
        return {"formula": self.formula} if self.formula else {}

    def columns(self) -> dict[str, list[str]]:
        """The columns that options name, by key. A row that lacks one of them is dropped."""
        single = {"weights": self.weights, "frequency": self.frequency}
        named = {key: [name] for key, name in single.items() if name}
        return {"cluster": self.cluster, "absorb": self.absorb} | named

    def variants(self) -> dict[str, Self]:
        """The models, named `<model>@<variant>`, that an option with several values stands for."""
        return {}

    def variant_label(self) -> str:
        """What tables call this model when it is one of several variants."""
        return ""

    def changed(self, **keys: Any) -> Self:
        """This model with some keys replaced, as `extends` would give it."""
        merged = inherit(self.model_dump(exclude_unset=True), keys)
        return self.model_validate(merged, context=VARIATION).under(self._study, self._entity)


def require_distinct(key: str, items: list[Any]) -> None:
    if len(set(items)) < len(items):
        raise ValueError(f"`{key}` lists the same item twice")


def require_clustered(vcov: Vcov) -> None:
    """Refuse a `vcov` that contradicts `cluster`."""
    if vcov not in ("hc1", "robust"):
        raise ValueError(f"`cluster` cannot be combined with `vcov: {vcov}`; remove one of them")


def inherit(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    """The child's keys replace the parent's; a key left empty returns to its default."""
    # Asking for one covariance replaces the other, whichever key named it.
    replaced = COVARIANCE_KEYS if child.get("vcov") or child.get("cluster") else ()
    return {key: value for key, value in parent.items() if key not in replaced} | child
