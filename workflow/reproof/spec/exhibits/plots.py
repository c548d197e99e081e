"""The declared figures that have one pair of axes."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from reproof.spec.document import OneOrMany
from reproof.spec.exhibits.common import Exhibit, FitName, Reference
from reproof.spec.exhibits.marks import BootstrapKey, Curve, Draws, Line, Pair, SmoothedCurve
from reproof.spec.model import Setting
from reproof.spec.names import ALL
from reproof.spec.source import DataFile

Count = Annotated[int, Field(ge=1, le=1000)]
Share = Literal["x", "y", "both", "none"]
Legend = Literal["below", "none", "upper left", "upper right", "lower left", "lower right"]


class Figure(Exhibit):
    """The keys that every figure takes."""

    height: Annotated[float, Field(ge=1, le=8.5)] | None = None
    """The height in inches. Default: to suit the figure."""
    figure_width: Annotated[float, Field(ge=2, le=12)] | None = None
    """The width in inches, such as 3.3 for one column of two. The type keeps its size.
    Default: 5.4, or 6.3 with several panels."""
    legend: Legend = "below"
    """Where to put the legend."""


class Plot(Figure):
    """A figure with one pair of axes, which may also be a panel."""

    x_label: str | None = None
    """The label of the horizontal axis. Default: the variable's label."""
    y_label: str | None = None
    """The label of the vertical axis. Default: the variable's label."""
    x_range: Pair | None = None
    """The limits of the horizontal axis, as `[low, high]`. Fitted curves extend to them."""
    y_range: Pair | None = None
    """The limits of the vertical axis, as `[low, high]`."""
    log: Share = "none"
    """The axes to draw on a log scale."""
    lines: OneOrMany[Line] = []
    """Reference lines to draw."""

    @model_validator(mode="after")
    def _ranges_can_be_drawn(self) -> Self:
        for axis, ends in (("x", self.x_range), ("y", self.y_range)):
            if ends and ends[0] == ends[1]:
                raise ValueError(f"`{axis}_range` needs two different numbers")
            if ends and min(ends) <= 0 and self.log in (axis, "both"):
                raise ValueError(f"`{axis}_range` must be above zero on a logarithmic axis")
        return self


class DataPlot(Plot):
    """A figure of the rows of a data file."""

    data: DataFile | None = None
    """Another data file, which a model or value must also use.
    Default: the first fit's, or else the study's."""
    sample: str = ALL
    """The sample to draw."""
    by: str | None = None
    """A column or expression that defines groups, each drawn in its own colour."""

    def references(self) -> list[Reference]:
        return [Reference(None, self.sample)]


class XYPlot(DataPlot):
    """A figure of `y` against `x`, with fits and smoothers."""

    x: str
    """The column or expression on the horizontal axis."""
    y: str
    """The column or expression on the vertical axis."""
    frequency: str | None = None
    """A column of frequency weights. It weights means and smoothers, and sets each point's area."""
    fits: OneOrMany[Curve] = []
    """Models of `y` whose predictions are drawn along `x`."""
    smooth: OneOrMany[SmoothedCurve] = []
    """Nonparametric regressions of `y` on `x` to draw."""

    def references(self) -> list[Reference]:
        return [*super().references(), *(fit.reference() for fit in self.fits)]


class Scatter(XYPlot):
    """Points, with fits and smoothers."""

    kind: Literal["scatter"]
    names: str | None = None
    """A column of labels for the points. As many as fit are printed, outliers first."""
    named: str | None = None
    """A condition that selects the points to label."""
    residuals: bool = False
    """Draw a line from each point to the first fit."""
    points: bool = True
    """Draw the observations. `false` leaves only the curves."""


class Binned(XYPlot):
    """The mean of `y` in bins of `x`."""

    kind: Literal["binned"]
    bins: Count = 20
    """The number of bins, with about equal counts. With fewer distinct values, each gets a bin."""
    width: Annotated[float, Field(gt=0)] | None = None
    """Use bins of this width instead, centred on its multiples."""
    label: str | None = None
    """The legend entry for the means."""
    intervals: bool = False
    """Draw a 95% confidence interval for each mean, assuming independent observations."""
    points: bool = False
    """Also draw the observations, faintly."""


class Histogram(DataPlot):
    """The distribution of a column, of residuals, or of simulated or bootstrap draws."""

    kind: Literal["histogram"]
    x: str | None = None
    """The column or expression to draw."""
    residuals: FitName | None = None
    """Instead of `x`, a fit whose residuals are drawn."""
    draws: OneOrMany[Draws] = []
    """Instead of `x`, one or more simulated quantities. Several are overlaid."""
    bootstrap: BootstrapKey | None = None
    """Instead of `x`, the bootstrap draws of `<model>/<sample>/<term or derived value>`."""
    frequency: str | None = None
    """A column of frequency weights for `x`."""
    bins: Count | None = None
    """The number of bins. Default: the Freedman-Diaconis rule."""
    width: Annotated[float, Field(gt=0)] | None = None
    """The width of the bins, instead of `bins`."""
    bars: bool = True
    """Draw the bars. `false` leaves only the curves."""
    normal: Literal["fitted", "standard"] | None = None
    """Add a normal density. `fitted` has the data's mean and variance, and
    `standard` is N(0, 1)."""
    density: bool = False
    """Add a kernel density estimate, with Silverman's bandwidth."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(map(bool, (self.x, self.residuals, self.draws, self.bootstrap))) != 1:
            raise ValueError("give exactly one of `x`, `residuals`, `draws` and `bootstrap`")
        if not self.x and (extra := {"data", "sample", "by", "frequency"} & self.model_fields_set):
            raise ValueError(f"`{min(extra)}` applies only to a histogram of `x`")
        return self

    def references(self) -> list[Reference]:
        if self.bootstrap:
            model, _, rest = self.bootstrap.partition("/")
            return [Reference(model, rest.partition("/")[0])]
        return [self.residuals.reference()] if self.residuals else super().references()


class TimeSeries(DataPlot):
    """Series as lines."""

    kind: Literal["line"]
    x: str | None = None
    """The column or expression on the horizontal axis. Default: the study's `time`."""
    y: Annotated[OneOrMany[str], Field(min_length=1)]
    """The columns or expressions to draw, one line each."""


class SingleFitExhibit(Exhibit):
    """An exhibit of one model on one sample."""

    model: str
    """The model to draw."""
    sample: str | None = None
    """One of the model's samples. Default: its first."""

    def references(self) -> list[Reference]:
        return [Reference(self.model, self.sample)]


class AddedVariable(SingleFitExhibit, Plot):
    """The outcome against one regressor, both net of the others."""

    kind: Literal["added_variable"]
    term: str
    """The regressor on the horizontal axis."""
    names: str | None = None
    """A column of labels for the points."""
    named: str | None = None
    """A condition that selects the points to label."""
    bins: Count | None = None
    """Draw the means in this many bins instead of the observations, as `binscatter` does with
    controls and fixed effects."""

    @model_validator(mode="after")
    def _refuse_names_for_bins(self) -> Self:
        if self.bins and (self.names or self.named):
            raise ValueError("`names` and `named` label observations, which `bins` does not draw")
        return self


class Effect(SingleFitExhibit, Plot):
    """A marginal effect along a variable, with its 95% band."""

    kind: Literal["effect"]
    of: str
    """The variable whose marginal effect is drawn."""
    along: str | None = None
    """The variable on the horizontal axis. Default: the same as `of`."""
    at: Setting = {}
    """Values to hold other variables at. The remaining variables are averaged over."""


class Quantiles(SingleFitExhibit, Plot):
    """A coefficient across the quantiles of a model with a list under `tau`."""

    kind: Literal["quantiles"]
    term: str
    """The coefficient, derived value or marginal effect to draw."""
    against: str | None = None
    """A model of the mean, whose estimate and interval are drawn for comparison."""
    interval: Literal["ci", "boot_ci"] = "ci"
    """`ci` draws the model's confidence interval, and `boot_ci` the bootstrap
    percentile interval."""

    def references(self) -> list[Reference]:
        against = [Reference(self.against, self.sample)] if self.against else []
        return [*super().references(), *against]


class Coefficients(Plot):
    """Estimates with their 95% intervals."""

    kind: Literal["coefficients"]
    fits: Annotated[OneOrMany[FitName], Field(min_length=1)]
    """The fits to compare. A model's name alone stands for all of its samples."""
    terms: OneOrMany[str] = []
    """The coefficients, derived values or marginal effects to draw. Default: every slope."""
    interval: Literal["ci", "boot_ci"] = "ci"
    """`ci` draws the model's confidence interval, and `boot_ci` the bootstrap
    percentile interval."""

    def references(self) -> list[Reference]:
        return [fit.reference() for fit in self.fits]
