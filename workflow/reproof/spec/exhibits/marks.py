"""The parts that a declared figure is drawn from."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from reproof.spec.document import OneOrMany, Section, Shorthand
from reproof.spec.exhibits.common import FitName
from reproof.spec.messages import expecting
from reproof.spec.model import Setting

Pair = Annotated[tuple[float, float], expecting("two numbers, as in [0, 10]")]
THREE_PARTS = r"^[^/]+/[^/]+/.+$"
SimulatedKey = Annotated[
    str, Field(pattern=THREE_PARTS), expecting("<simulation>/<cell>/<quantity>")
]
BootstrapKey = Annotated[str, Field(pattern=THREE_PARTS), expecting("<model>/<sample>/<term>")]


class Line(Section):
    """A reference line. Each value is a number, or the key of one."""

    x: str | None = None
    """The position of a vertical line: a number or a result key."""
    y: str | None = None
    """The position of a horizontal line: a number or a result key."""
    slope: str | None = None
    """The slope of a line through the point (`x`, `y`), where each is 0 unless given."""
    label: str | None = None
    """The line's legend entry."""

    @model_validator(mode="after")
    def _is_one_line(self) -> Self:
        if self.slope is None and (self.x is None) == (self.y is None):
            raise ValueError("give a line one of `x` and `y`, or a `slope`")
        return self


class Curve(FitName):
    """A model's prediction along the horizontal axis."""

    band: OneOrMany[Literal["confidence", "prediction"]] = []
    """95% bands to draw: `confidence` for the mean, `prediction` for a new observation."""
    at: Setting = {}
    """Values to hold other variables at. The remaining variables are averaged over."""


class SmoothedCurve(Shorthand):
    """A nonparametric regression of `y` on `x`."""

    main_key = "method"

    method: Literal["lowess", "kernel", "local_linear"]
    """The smoother. `kernel` is Nadaraya-Watson regression."""
    bandwidth: str | None = None
    """A number, a result key, `silverman`, or `cv` for cross-validation. For LOWESS, the share of
    points in each window. Default: `silverman`, or 2/3 for LOWESS."""
    label: str | None = None
    """The curve's legend entry."""


class Draws(Shorthand):
    """A simulated quantity: `<simulation>/<cell>/<quantity>`, as its keys begin."""

    main_key = "key"

    key: SimulatedKey
    """The simulated quantity, as `<simulation>/<cell>/<quantity>`."""
    label: str | None = None
    """The histogram's legend entry."""


class DiagramNode(Shorthand):
    """A variable in a causal diagram."""

    main_key = "at"

    at: Pair
    """The node's position, as `[x, y]`."""
    label: str | None = None
    """The node's text. Default: the label of its name."""
    style: Literal["observed", "unobserved", "controlled"] = "observed"
    """An unobserved node has a dashed outline, and a controlled one is shaded."""


class Arrow(Shorthand):
    """An arrow between two nodes of a causal diagram."""

    main_key = "arrow"

    arrow: Annotated[str, Field(pattern=r"^.+->.+$"), expecting("`cause -> effect`")]
    """The two nodes, as `cause -> effect`."""
    label: str | None = None
    """Text to print beside the arrow."""
    dashed: bool = False
    """Draw a dashed arrow, for a doubtful or unobserved link."""
    bend: Annotated[float, Field(ge=-1, le=1)] = 0
    """How much the arrow curves. 0.3 is enough to pass around a node."""

    def ends(self) -> list[str]:
        return [end.strip() for end in self.arrow.split("->", 1)]
