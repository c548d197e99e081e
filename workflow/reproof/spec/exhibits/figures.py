"""Figures, as a study declares them."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from reproof.spec.document import OneOrMany
from reproof.spec.exhibits.common import Reference
from reproof.spec.exhibits.designs import DiscontinuityPlot, EventStudy
from reproof.spec.exhibits.marks import Arrow, DiagramNode, Line
from reproof.spec.exhibits.plots import (
    AddedVariable,
    Binned,
    Coefficients,
    Effect,
    Figure,
    Histogram,
    Quantiles,
    Scatter,
    Share,
    SingleFitExhibit,
    TimeSeries,
)

Side = Annotated[int, Field(ge=1, le=8)]
Diagnostic = Literal["fitted", "normal", "scale", "leverage", "histogram", "order"]


class Diagram(Figure):
    """A small causal diagram."""

    kind: Literal["diagram"]
    nodes: Annotated[dict[str, DiagramNode], Field(min_length=1)]
    """The variables, each with its position as `[x, y]` on any scale."""
    arrows: OneOrMany[Arrow] = []
    """The arrows, each as `cause -> effect`."""


class Diagnostics(SingleFitExhibit, Figure):
    """Plots of a fit's residuals."""

    kind: Literal["diagnostics"]
    show: Annotated[OneOrMany[Diagnostic], Field(min_length=1)] = ["fitted", "normal"]
    """The plots to draw, in order. The residuals are plotted against `fitted` values, `leverage` or
    row `order`, or as a `normal` Q-Q plot, a `scale`-location plot or a `histogram`."""


FigurePanel = (
    Scatter
    | Binned
    | Histogram
    | TimeSeries
    | AddedVariable
    | Effect
    | Quantiles
    | Coefficients
    | DiscontinuityPlot
    | EventStudy
    | Diagram
)


class PanelGrid(Figure):
    """A figure with several panels."""

    columns: Side | None = None
    """The number of panels in each row. Default: up to 3, or 2 for four panels."""
    share: Share = "none"
    """The axes that have the same scale in all panels."""


class Panels(PanelGrid):
    """Several figures in a grid."""

    kind: Literal["panels"]
    panels: Annotated[
        list[Annotated[FigurePanel, Field(discriminator="kind")]],
        Field(min_length=1, max_length=24),
    ]
    """The figures, row by row: diagrams, or any kind that takes `x_label`. Each one's `title` is
    its heading."""

    @model_validator(mode="after")
    def _refuse_what_would_be_ignored(self) -> Self:
        for panel in self.panels:
            if whole := {"height", "figure_width", "notes"} & panel.model_fields_set:
                raise ValueError(f"`{min(whole)}` belongs to the whole figure, not to a panel")
        return self

    def references(self) -> list[Reference]:
        return [reference for panel in self.panels for reference in panel.references()]


class Script(PanelGrid):
    """Drawn by the function of the figure's name in the study's script."""

    kind: Literal["script"]
    panels: Annotated[int, Field(ge=1, le=24)] = 1
    """The number of panels. The function gets one matplotlib `Axes`, or a list if there are
    several."""


class SpecificationCurve(Figure):
    """An entry under `specifications`, which is drawn even where no figure asks for it."""

    kind: Literal["specifications"]
    of: str | None = None
    """The entry under `specifications` to draw. Default: the figure's own name."""
    lines: OneOrMany[Line] = []
    """Horizontal reference lines."""


class InfluencePlot(Figure):
    """An entry under `influence`, which is drawn even where no figure asks for it."""

    kind: Literal["influence"]
    of: str | None = None
    """The entry under `influence` to draw. Default: the figure's own name."""


FigureSpec = Annotated[
    FigurePanel | Diagnostics | Panels | Script | SpecificationCurve | InfluencePlot,
    Field(discriminator="kind"),
]
