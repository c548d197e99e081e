"""A regression table with a row for each outcome, as a study declares it."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from reproof.spec.document import OneOrMany, Section, Shorthand
from reproof.spec.exhibits.common import (
    Exhibit,
    FitName,
    Formatted,
    Reference,
    Starred,
    as_entries,
)


class OutcomeRow(Formatted, Shorthand):
    """One outcome."""

    main_key = "name"

    name: str
    """The text that replaces `{row}` in the columns."""
    label: str | None = None
    """The row's label. Default: the label of the name or of the dependent variable."""


OutcomeRows = Annotated[list[OutcomeRow], BeforeValidator(as_entries, json_schema_input_type=Any)]


class OutcomePanel(Section):
    """A group of outcomes under a heading."""

    title: str = ""
    """The panel's heading."""
    name: str = ""
    """The text that replaces `{panel}` in the columns."""
    rows: OutcomeRows = []
    """The panel's outcomes. Default: all that the models have."""


class OutcomeColumn(FitName):
    """A column of estimates, or with `key`, of any numbers."""

    model: str = ""
    """A model that has `for_each`, or a name with `{row}` in it, such as `itt@{row}@short`."""
    term: str | None = None
    """The coefficient to show in this column. Default: the table's `term`."""
    key: str | None = None
    """Instead of `model`, any result key with `{row}` in it."""
    spanner: str | None = None
    """A heading above the column. Adjacent columns with the same spanner share it."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.model) == bool(self.key):
            raise ValueError("a column needs either `model` or `key`")
        if self.key and (self.sample or self.term):
            raise ValueError("a column with `key` cannot have `sample` or `term`")
        return self


class OutcomesTable(Formatted, Starred, Exhibit):
    """One coefficient from many fits, with a row for each outcome."""

    kind: Literal["outcomes"]
    term: str | None = None
    """The coefficient, derived value or marginal effect to show."""
    inference_from: str | None = None
    """Take the stars and the numbers under each estimate from this term instead, such as `robust`
    in a regression discontinuity."""
    columns: Annotated[OneOrMany[OutcomeColumn], Field(min_length=1)] = [
        OutcomeColumn(model="{row}")
    ]
    """The fits in each row. Default: the model named by the row."""
    rows: OutcomeRows = []
    """The outcomes, as a list of names, or `name: label`, or `name: {settings}`.
    Default: all that the models have."""
    panels: list[OutcomePanel] = []
    """Groups of outcomes under headings, instead of `rows`."""
    statistics: OneOrMany[str] = ["mean_y", "n"]
    """Statistics of the fits, such as `r2`. Each gets a column, or goes under the estimates if it
    differs within a row."""
    below: OneOrMany[str] = ["se"]
    """What to print under each estimate: `se`, `ci`, `t`, `p`, `boot_se`, `boot_ci`, `n`, another
    statistic such as `p_holm`, or `none`. The first is in parentheses and a second in brackets."""
    heading: str = "Outcome"
    """The heading of the first column."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.rows and self.panels:
            raise ValueError("give `rows` or `panels`, not both")
        fits = [column for column in self.columns if column.model]
        if not fits:
            raise ValueError(
                "no column has a `model`; for a table of keys alone, use `kind: numbers`"
            )
        if not all(self.term or column.term for column in fits):
            raise ValueError("name the coefficient to show under `term`")
        return self

    def references(self) -> list[Reference]:
        models = [column.model for column in self.columns]
        return [
            *(Reference(model) for model in models if model and "{" not in model),
            *(Reference(None, column.sample) for column in self.columns),
        ]
