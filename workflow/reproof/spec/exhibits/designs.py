"""The figures of research designs: a discontinuity, and an event study."""

from typing import Literal, Self

from pydantic import Field, model_validator

from reproof.spec.document import OneOrMany
from reproof.spec.exhibits.common import FitName, Reference
from reproof.spec.exhibits.plots import Count, Plot, SingleFitExhibit


class DiscontinuityPlot(SingleFitExhibit, Plot):
    """The outcome's means in bins of the running variable, and the fit on each side of a cutoff."""

    kind: Literal["discontinuity"]
    bins: Count = 20
    """The number of equal-width bins on each side. With fewer distinct values, each gets a bin."""
    intervals: bool = False
    """Draw a 95% confidence interval for each mean, assuming independent observations."""


class EventStudy(Plot):
    """Effects against the time since treatment, with the base period at zero."""

    kind: Literal["event_study"]
    fits: OneOrMany[FitName] = Field(min_length=1)
    """Models with `estimator: did`, or regressions on event-time dummies."""
    term: str | None = None
    """For a regression, the event-time column, or the dummies' name with `{k}` for
    the event time."""
    terms: dict[str, int] = {}
    """Instead of `term`, each coefficient with its event time, as in `{lead2: -2, lag0: 0}`."""
    base: OneOrMany[int] | None = None
    """The reference periods, which are drawn at zero. Default: the period with no coefficient."""
    interval: Literal["ci", "boot_ci"] = "ci"
    """`ci` draws the model's confidence interval, and `boot_ci` the bootstrap
    percentile interval."""

    @model_validator(mode="after")
    def _check_terms(self) -> Self:
        if self.term and self.terms:
            raise ValueError("give `term` or `terms`, not both")
        return self

    def references(self) -> list[Reference]:
        return [fit.reference() for fit in self.fits]
