"""Figures of kind `diagram`: nodes and arrows."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from reproof.errors import require
from reproof.exhibits.labels import bare_label
from reproof.figures.drawing.state import COLOURS
from reproof.figures.layout.labels import wrap_label
from reproof.results import Results
from reproof.spec.exhibits.figures import Diagram
from reproof.spec.exhibits.marks import Arrow

LONGEST_LINE = 18
BOXES = {
    "observed": {"facecolor": "white", "edgecolor": COLOURS["black"]},
    "unobserved": {"facecolor": "white", "edgecolor": COLOURS["grey"], "linestyle": "--"},
    "controlled": {"facecolor": "#D6E8F3", "edgecolor": COLOURS["blue"]},
}


def diagram(results: Results, axes: Axes, spec: Diagram) -> None:
    boxes = {}
    for name, node in spec.nodes.items():
        box = {"boxstyle": "round,pad=0.45", "linewidth": 0.8, **BOXES[node.style]}
        label = wrap_label(node.label or bare_label(results, name), LONGEST_LINE)
        boxes[name] = axes.text(*node.at, label, ha="center", va="center", bbox=box, fontsize=9.5)
    for arrow in spec.arrows:
        for end in arrow.ends():
            require("node", end, boxes)
        _arrow(axes, arrow, *(boxes[end] for end in arrow.ends()))
    positions = np.array([node.at for node in spec.nodes.values()])
    low, high = positions.min(axis=0), positions.max(axis=0)
    margin = 0.24 * np.where(high > low, high - low, 1)
    axes.set(
        xlim=(low[0] - margin[0], high[0] + margin[0]),
        ylim=(low[1] - margin[1], high[1] + margin[1]),
    )
    axes.set_axis_off()


def _arrow(axes: Axes, arrow: Arrow, cause: Text, effect: Text) -> None:
    patch = FancyArrowPatch(
        cause.get_position(),
        effect.get_position(),
        patchA=cause.get_bbox_patch(),
        patchB=effect.get_bbox_patch(),
        arrowstyle="-|>",
        connectionstyle=f"arc3,rad={arrow.bend}",
        mutation_scale=11,
        linewidth=0.9,
        linestyle=(0, (4, 2.5)) if arrow.dashed else "-",
        color=COLOURS["grey" if arrow.dashed else "black"],
        clip_on=False,
        # A box has its size only once its text is drawn, so arrows come after.
        zorder=4,
    )
    patch.set_in_layout(False)
    axes.add_patch(patch)
    if arrow.label:

        def middle(_: object) -> Bbox:
            ends = axes.transData.transform([cause.get_position(), effect.get_position()])
            dx, dy = ends[1] - ends[0]
            point = ends.mean(axis=0) + arrow.bend / 2 * np.array([dy, -dx])
            return Bbox([point, point + 1])

        background = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
        axes.annotate(
            arrow.label,
            (0, 0),
            xycoords=middle,
            ha="center",
            va="center",
            bbox=background,
            zorder=5,
        )
