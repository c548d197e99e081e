"""The choices on which statistical programs differ, and the presets that `like` selects."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from reproof.spec.document import Section

Program = Literal["stata", "areg", "xtreg", "reghdfe", "ivreg2", "fixest", "reproof"]
STATA_COMMANDS: tuple[Program, ...] = ("stata", "areg", "xtreg", "reghdfe", "ivreg2")
PROGRAM_NAMES = {"stata": "Stata", "fixest": "R’s fixest"} | {
    command: f"Stata’s {command}" for command in STATA_COMMANDS[1:]
}

Distribution = Literal["t", "normal"]
ClusterFactor = Literal["none", "G/(G-1)", "G/(G-1) * (N-1)/(N-K)"]
TwoWayFactor = Literal["smaller", "each"]
RobustFactor = Literal["none", "N/(N-1)", "N/(N-K)"]
VarianceDivisor = Literal["N", "N-K"]
NestedEffects = Literal["count", "ignore"]
EffectCount = Literal["rank", "pairs", "levels"]
RSquared = Literal["total", "within"]
Singletons = Literal["drop", "keep"]
AbsorbedConstant = Literal["omit", "report"]
WeightScaling = Literal["none", "mean"]
Percentiles = Literal["interpolate", "average"]
DummyEffects = Literal["change", "derivative"]
Remedy = Literal["refuse", "drop"]


class ConventionKeys(Section):
    """`like` and the switches that it presets. A study and each of its models may set them."""

    like: Program | None = None
    """The program or Stata command whose numbers you want. It sets all of the switches below.
    `reproof` restores the defaults for one model."""
    distribution: Distribution | None = None
    """Whether tests and confidence intervals use t and F, or the normal and chi-squared."""
    cluster_factor: ClusterFactor | None = None
    """The small-sample correction of clustered errors, with G clusters and K parameters."""
    two_way_factor: TwoWayFactor | None = None
    """With two-way clustering, `smaller` uses the smaller number of clusters in the correction.
    `each` corrects each of the three covariance matrices with its own."""
    robust_factor: RobustFactor | None = None
    """The small-sample correction of `vcov: robust` and `vcov: hac`."""
    variance_divisor: VarianceDivisor | None = None
    """The divisor of the residual sum of squares, in `sigma` and classical errors."""
    nested_effects: NestedEffects | None = None
    """Whether K includes absorbed fixed effects that are nested within the clusters."""
    effect_count: EffectCount | None = None
    """How K counts absorbed fixed effects. `rank` leaves out the redundant levels, `pairs` looks
    for them as reghdfe does, and `levels` drops one level of each effect after the first."""
    r_squared: RSquared | None = None
    """With `absorb`, whether `r2`, `adj_r2` and `sigma` are those of the full model or of the
    within regression."""
    singletons: Singletons | None = None
    """Whether to drop observations that are alone in their group of an absorbed effect."""
    absorbed_constant: AbsorbedConstant | None = None
    """With `absorb`, whether to report the average fixed effect as `Intercept`."""
    weight_scaling: WeightScaling | None = None
    """Whether a linear model uses `weights` as given, or rescales them to a mean of 1."""
    percentiles: Percentiles | None = None
    """In summary tables and `values`, `interpolate` follows R and `average` follows Stata's
    `summarize`. Set it for the whole study, not in a model. Default: `interpolate`."""
    dummy_effects: DummyEffects | None = None
    """Whether the marginal effect of a 0/1 column not written as `C(x)` is the change from 0 to 1
    or a derivative."""
    collinear: Remedy | None = None
    """Whether a collinear regressor is an error, or is dropped and reported."""
    separation: Remedy | None = None
    """In logit, probit and Poisson models, whether perfectly predicted observations are an error,
    or are dropped and counted."""

    @property
    def switches(self) -> dict[str, Any]:
        """The switches of a fit that are set here."""
        keys = (key for key in ConventionKeys.model_fields if key not in ("like", "percentiles"))
        return {key: value for key in keys if (value := getattr(self, key))}


@dataclass(frozen=True)
class Conventions:
    """A value for every switch. `ConventionKeys` describes those that a study can set."""

    distribution: Distribution
    cluster_factor: ClusterFactor
    robust_factor: RobustFactor = "N/(N-K)"
    variance_divisor: VarianceDivisor = "N-K"
    nested_effects: NestedEffects = "ignore"
    singletons: Singletons = "drop"
    absorbed_constant: AbsorbedConstant = "omit"
    weight_scaling: WeightScaling = "none"
    dummy_effects: DummyEffects = "change"
    collinear: Remedy = "refuse"
    separation: Remedy = "refuse"
    two_way_factor: TwoWayFactor = "smaller"
    effect_count: EffectCount = "rank"
    r_squared: RSquared = "total"

    robust_is_clustered: bool = False
    """Whether `vcov: robust` means errors clustered by the panel's entity, as in xtreg."""
    has_small_first_stage: bool = False
    """Whether first stages and F tests have the factors of least squares, whatever the model's."""
    counts_nested_constant: bool = True
    """Whether K counts a constant for the effects nested in clusters. ivreghdfe's does not."""
    repairs_standardised: bool = False
    """Whether negative eigenvalues are removed with the regressors standardised, as in reghdfe."""
    has_fixest_errors: bool = False
    """Whether a likelihood has fixest's errors: expected information, times (N - 1)/(N - K)."""


LINEAR_CONVENTIONS = Conventions("t", "G/(G-1) * (N-1)/(N-K)")
LIKELIHOOD_CONVENTIONS = Conventions("normal", "G/(G-1)")

STATA_REGRESS = replace(
    LINEAR_CONVENTIONS,
    two_way_factor="each",
    singletons="keep",
    absorbed_constant="report",
    weight_scaling="mean",
    dummy_effects="derivative",
    collinear="drop",
    separation="drop",
)
STATA_AREG = replace(STATA_REGRESS, nested_effects="count")
STATA_XTREG = replace(STATA_REGRESS, r_squared="within", robust_is_clustered=True)
STATA_REGHDFE = replace(
    STATA_REGRESS,
    two_way_factor="smaller",
    singletons="drop",
    effect_count="pairs",
    repairs_standardised=True,
)
STATA_IVREGHDFE = replace(
    STATA_REGHDFE,
    absorbed_constant="omit",
    r_squared="within",
    counts_nested_constant=False,
    repairs_standardised=False,
)
STATA_XTIVREG = replace(STATA_XTREG, distribution="normal", has_small_first_stage=True)
# Both ivregress and ivreg2, without their option `small`.
STATA_IVREGRESS = replace(
    STATA_AREG,
    distribution="normal",
    cluster_factor="none",
    robust_factor="none",
    variance_divisor="N",
    has_small_first_stage=True,
)
LIKELIHOOD_FACTORS: dict[str, Any] = {
    "distribution": "normal",
    "cluster_factor": "G/(G-1)",
    "robust_factor": "N/(N-1)",
    "weight_scaling": "none",
}
STATA_LIKELIHOOD = replace(STATA_REGRESS, **LIKELIHOOD_FACTORS)
STATA_PPMLHDFE = replace(STATA_REGHDFE, **LIKELIHOOD_FACTORS)
STATA_XTPOISSON = replace(
    STATA_LIKELIHOOD,
    cluster_factor="none",
    singletons="drop",
    absorbed_constant="omit",
    robust_is_clustered=True,
)
FIXEST_LINEAR = replace(LINEAR_CONVENTIONS, collinear="drop", effect_count="levels")
FIXEST_LIKELIHOOD = replace(FIXEST_LINEAR, distribution="normal", has_fixest_errors=True)


def small_option(is_clustered: bool, is_robust: bool) -> dict[str, str]:
    """The switches that give the option `small` of Stata's ivregress and ivreg2."""
    switches = {"distribution": "t", "variance_divisor": "N-K"}
    if is_clustered:
        return switches | {"cluster_factor": "G/(G-1) * (N-1)/(N-K)"}
    return switches | {"robust_factor": "N/(N-K)"} if is_robust else switches
