"""A balance table, as a study declares it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from reproof.spec.document import OneOrMany, Section
from reproof.spec.exhibits.common import USUAL_STARS, Digits, Exhibit, Reference, Stars
from reproof.spec.model import require_clustered
from reproof.spec.names import ALL
from reproof.spec.source import DataFile


class BalancePanel(Section):
    """A group of variables with a joint test of its own."""

    title: str = ""
    """The panel's heading."""
    variables: Annotated[OneOrMany[str], Field(min_length=1)]
    """The columns or expressions to compare."""
    data: DataFile | None = None
    """Another data file that has these variables. Default: the study's."""


class BalanceTable(Exhibit):
    """Means by treatment group, with tests that they are equal."""

    kind: Literal["balance"]
    by: str
    """The column or expression that defines the treatment groups."""
    control: str | None = None
    """The group that the others are compared with. Default: the first."""
    variables: OneOrMany[str] = []
    """The columns or expressions to compare."""
    panels: list[BalancePanel] = []
    """Groups of variables, instead of `variables`. Each has its own joint test."""
    sample: str = ALL
    """The sample to describe."""
    weights: str | None = None
    """A column of analytic or sampling weights."""
    vcov: Literal["classical", "hc1", "hc2", "hc3"] = "hc1"
    """The type of standard errors for the tests."""
    cluster: str | None = None
    """A column to cluster the standard errors by."""
    absorb: str | None = None
    """A column of strata. Differences and tests are then within strata, but means
    are unadjusted."""
    statistics: OneOrMany[Literal["sd", "difference", "n"]] = ["sd", "difference", "n"]
    """What to show besides the means and the p-values."""
    stars: Stars = USUAL_STARS
    """Up to three significance levels for stars, or `false` for none."""
    digits: Digits | None = None
    """The number of decimal places. Default: to suit each variable."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if bool(self.variables) == bool(self.panels):
            raise ValueError("give either `variables` or `panels`")
        if self.cluster:
            require_clustered(self.vcov)
        return self

    def keyed_panels(self, name: str) -> dict[str, BalancePanel]:
        """The panels of the table with this name, by the start of their keys."""
        if not self.panels:
            return {f"balance/{name}": BalancePanel(variables=self.variables)}
        return {f"balance/{name}/{n}": panel for n, panel in enumerate(self.panels, start=1)}

    def references(self) -> list[Reference]:
        return [Reference(None, self.sample)]
