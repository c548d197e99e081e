"""A study's `unit_roots`: tests for unit roots and cointegration."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from reproof.analyses.base import DataAnalysis
from reproof.spec.document import OneOrMany

if TYPE_CHECKING:
    from reproof.data.frame import Frame

Deterministic = Literal["none", "constant", "trend"]
# MacKinnon's p-values cover up to six series.
MOST_REGRESSORS = 5


class UnitRoot(DataAnalysis):
    """The augmented Dickey-Fuller test or, with `on`, Engle and Granger's test of cointegration."""

    series: str
    """The column or expression to test, such as `diff(log(gdp))`."""
    on: OneOrMany[str] = Field(default=[], max_length=MOST_REGRESSORS)
    """For an Engle-Granger cointegration test: regress the series on these and test
    the residuals."""
    deterministic: Deterministic = "constant"
    """The deterministic terms. `trend` includes a constant."""
    lags: Annotated[int, Field(ge=0, le=1000)] = 0
    """The number of lagged differences or, with `select`, the maximum to try."""
    select: Literal["aic", "bic"] | None = None
    """Choose the number of lags by this information criterion, on a common sample."""

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if self.on and self.deterministic == "none":
            raise ValueError("a test of cointegration needs `deterministic: constant` or `trend`")
        if self.select and not self.lags:
            raise ValueError("`select` needs `lags`, the largest number of lags to try")
        return self

    def numbers(self, frame: "Frame", sample: str) -> dict[str, Any]:
        from reproof.analyses.unit_roots.numbers import unit_root_numbers

        return unit_root_numbers(self, frame, sample)
