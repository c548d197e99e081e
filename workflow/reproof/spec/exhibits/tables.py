"""Tables, as a study declares them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from reproof.spec.document import OneOrMany, Section, Shorthand
from reproof.spec.exhibits.balance import BalanceTable
from reproof.spec.exhibits.common import (
    AdjustedP,
    Digits,
    Exhibit,
    FitName,
    Formatted,
    Reference,
    Starred,
    as_entries,
)
from reproof.spec.exhibits.outcomes import OutcomesTable
from reproof.spec.names import ALL

Statistic = Literal["n", "mean", "sd", "min", "q1", "median", "q3", "max"]


class ColumnSpec(FitName):
    """A column of a regression table. A model without a sample gives one for each sample."""

    spanner: str | None = None
    """A heading above the column. Adjacent columns with the same spanner share it."""


class RowSpec(Formatted, Shorthand):
    """A row of a regression table."""

    main_key = "name"

    name: OneOrMany[str] = []
    """A coefficient, derived value, effect, test or statistic. With a list, each column shows the
    first that it has, so different terms can share a row."""
    label: str | None = None
    """The row's label. Default: the label of the name."""
    model: str | None = None
    """Take this row from another model, fitted on each column's sample."""
    key: str | None = None
    """Instead of `name`, any result key. `{model}` and `{sample}` stand for those of the column."""
    text: list[str] | None = None
    """Text to print instead of numbers, one item for each column, such as Yes and No."""
    below: str | None = None
    """What to print under the estimates in this row, such as `boot_se` or `none`."""


class PanelSpec(Section):
    """Further rows of a regression table, under the same columns."""

    title: str | None = None
    """The panel's heading. Default: the labels of its model and sample."""
    model: OneOrMany[str] = []
    """The model to show in this panel: one for all columns, or one for each.
    Default: each column's."""
    sample: str | None = None
    """The sample to show in this panel. Default: each column's."""
    rows: OneOrMany[RowSpec] = []
    """The rows, in order. Default: `[terms, n]`."""


class RegressionTable(Starred, Exhibit):
    """Fits side by side."""

    kind: Literal["regression"] = "regression"
    columns: OneOrMany[ColumnSpec] = []
    """The fits to show. A model's name alone gives a column for each of its samples and quantiles.
    Default: every fit."""
    samples: OneOrMany[str] = []
    """The samples for columns that do not name one. Default: all of each model's."""
    outcome: str | None = None
    """The heading for the dependent variable. Default: its label."""
    rows: OneOrMany[RowSpec] | None = None
    """The rows, in order. `terms` stands for all coefficients not listed separately.
    Default: `terms`, then derived values, effects, predictions and tests."""
    omit: OneOrMany[str] = []
    """Coefficients to leave out of `terms`. `C(region)` leaves out all of its levels."""
    panels: list[PanelSpec] = []
    """More groups of rows, which may come from other models or samples."""
    statistics: OneOrMany[RowSpec] | None = None
    """The rows at the foot of the table.
    Default: fixed effects, N, clusters, R² and first-stage F; none with `panels`."""
    below: Literal["se", "ci", "t", "p", "boot_se", "boot_ci", "none", AdjustedP] = "se"
    """What to print under each estimate."""
    digits: Digits | None = None
    """The number of decimal places.
    Default: 3, with more for small numbers and fewer for large ones."""
    numbered: bool | None = None
    """Number the columns (1), (2) and so on. Default: if they show different models."""
    style: Literal["journal", "stargazer"] = "journal"
    """`stargazer` has the stargazer library write the LaTeX. It does not support `panels`."""

    @model_validator(mode="after")
    def _refuse_what_stargazer_lacks(self) -> Self:
        if self.style == "stargazer" and self.panels:
            raise ValueError("`style: stargazer` does not support `panels`")
        return self

    def references(self) -> list[Reference]:
        rows = [*(self.rows or []), *(self.statistics or [])]
        rows += [row for panel in self.panels for row in panel.rows]
        models = [row.model for row in rows if row.model]
        models += [model for panel in self.panels for model in panel.model]
        samples = [*self.samples, *(panel.sample for panel in self.panels if panel.sample)]
        return [
            *(column.reference() for column in self.columns),
            *(Reference(model) for model in models),
            *(Reference(None, sample) for sample in samples),
        ]


class DataTable(Exhibit):
    """The keys of the tables that describe data."""

    variables: Annotated[OneOrMany[str], Field(min_length=1)]
    """The columns or expressions to describe."""
    samples: OneOrMany[str] = [ALL]
    """The samples to describe."""
    frequency: str | None = None
    """A column of frequency weights: whole numbers, or halves and quarters for cases that a source
    split between cells."""
    weights: str | None = None
    """A column of analytic or sampling weights (Stata's `aweight`)."""
    digits: Digits | None = None
    """The number of decimal places. Default: to suit each variable, or 2 for correlations."""

    def references(self) -> list[Reference]:
        return [Reference(None, sample) for sample in self.samples]


class SummaryTable(DataTable):
    """Summary statistics, by sample or by group."""

    kind: Literal["summary"]
    by: str | None = None
    """A column that splits each sample into groups."""
    statistics: Annotated[OneOrMany[Statistic], Field(min_length=1)] = [
        "n",
        "mean",
        "sd",
        "min",
        "max",
    ]
    """The statistics to show, in order."""
    groups: Literal["columns", "panels"] | None = None
    """Whether samples and groups go side by side or one above another.
    Default: `columns`, if that makes at most eight."""


class CorrelationTable(DataTable):
    """Correlations, with a panel for each sample."""

    kind: Literal["correlation"]


class Entry(Formatted, Shorthand):
    """A row, column or panel of a table of numbers."""

    main_key = "name"

    name: str = ""
    """The text that replaces `{row}`, `{column}` or `{panel}` in the result key."""
    label: str | None = None
    """The text shown. Default: the label of the name."""
    key: str | None = None
    """The result key for these cells, instead of the table's."""
    below: str | None = None
    """The result key of the number under these cells, or `none`."""
    spanner: str | None = None
    """A heading above a column. Adjacent columns with the same spanner share it."""


Entries = Annotated[list[Entry], BeforeValidator(as_entries, json_schema_input_type=Any)]


class NumbersTable(Formatted, Exhibit):
    """Any grid of the study's numbers."""

    kind: Literal["numbers"]
    key: str = "{row}"
    """The result key of each cell, with `{row}`, `{column}` and `{panel}` as placeholders."""
    below: str | None = None
    """The result key of a number to print in parentheses under each cell. `{key}` stands for the
    cell's own key."""
    rows: Annotated[Entries, Field(min_length=1)]
    """The rows, as a list of names, or `name: label`, or `name: {settings}`."""
    columns: Entries = [Entry(label="Value")]
    """The columns, written like `rows`. Default: one, headed Value."""
    panels: Entries = []
    """The panels, written like `rows`. Each repeats all of the rows."""
    heading: str = ""
    """The heading of the first column."""


DescribingTable = SummaryTable | CorrelationTable | BalanceTable
"""The tables that compute numbers of their own from the data."""


def _regression_by_default(given: Any) -> Any:
    given = {} if given is None else given
    if not isinstance(given, Mapping):
        return given
    return {**given, "kind": given.get("kind") or "regression"}


TableSpec = Annotated[
    RegressionTable | OutcomesTable | SummaryTable | CorrelationTable | BalanceTable | NumbersTable,
    Field(discriminator="kind"),
    BeforeValidator(_regression_by_default),
]
