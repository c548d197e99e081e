"""A study's `smoothers`: density estimates and regression curves."""

from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from reproof.analyses.base import DataAnalysis
from reproof.spec.document import OneOrMany

if TYPE_CHECKING:
    from reproof.data.frame import Frame


class Smoother(DataAnalysis):
    """A density or a regression curve, whose bandwidth and heights become keyed numbers."""

    method: Literal["density", "lowess", "kernel", "local_linear"]
    """A kernel density, LOWESS, Nadaraya-Watson kernel regression, or local-linear regression."""
    x: str
    """The regressor, or the variable whose density is estimated: a column or expression."""
    y: str | None = None
    """The outcome, for every method except `density`."""
    bandwidth: float | Literal["silverman", "cv"] | None = None
    """The kernel's standard deviation, Silverman's rule, or cross-validation. For LOWESS, the share
    of points in each window. Default: `silverman`, or 2/3 for LOWESS."""
    at: OneOrMany[float] = Field(default=[])
    """The values of `x` at which to report the curve."""
    frequency: str | None = None
    """A column of frequency weights (Stata's `fweight`)."""

    @field_validator("bandwidth", mode="before")
    @classmethod
    def _number_or_rule(cls, given: object) -> object:
        if given in (None, "silverman", "cv"):
            return given
        try:
            return float(str(given))
        except ValueError:
            raise ValueError("a bandwidth is a number, `silverman` or `cv`") from None

    @model_validator(mode="after")
    def _outcome_suits_method(self) -> Self:
        if (self.method == "density") != (self.y is None):
            raise ValueError("a density takes `x` alone, and a regression curve needs `y` too")
        return self

    def numbers(self, frame: "Frame", sample: str) -> dict[str, Any]:
        from reproof.analyses.smoothers.numbers import smoother_numbers

        return smoother_numbers(self, frame, sample)
