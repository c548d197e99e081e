"""From a drawn figure to its files: escape the text, add the legend, lay out once, and save."""

import io
import re
import warnings
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from reproof.errors import InputError
from reproof.figures.drawing.state import POINT_LABELS
from reproof.figures.layout.labels import drop_repeated_labels, wrap_and_escape
from reproof.figures.layout.legends import add_legends
from reproof.figures.layout.point_labels import place_point_labels
from reproof.figures.layout.ticks import format_ticks

COLLAPSED = "constrained_layout not applied"
SVG_REFERENCE = re.compile(r'( id="|href="#|url\(#)')


def finish(figure: Figure, panels: list[Axes], legend: str) -> None:
    """Make a drawn figure ready to save. `legend` is the default place of its legends."""
    drop_repeated_labels(panels)
    for axes in figure.axes:
        wrap_and_escape(axes)
        format_ticks(axes.xaxis)
        format_ticks(axes.yaxis)
    try:
        _lay_out(figure, bottom=add_legends(figure, legend))
    except ValueError:
        _refuse_unknown_mathematics(figure)
        raise
    for axes in [axes for axes in POINT_LABELS if axes.figure is figure]:
        for labels in POINT_LABELS.pop(axes):
            place_point_labels(axes, labels)


def _lay_out(figure: Figure, bottom: float) -> None:
    """Run constrained layout once, leaving the fraction `bottom` free for the legend."""
    layout = ConstrainedLayoutEngine(w_pad=0.04, h_pad=0.04, wspace=0.04, hspace=0.05)
    layout.set(rect=(0, bottom, 1, 1 - bottom))
    with warnings.catch_warnings():
        warnings.filterwarnings("error", COLLAPSED)
        try:
            layout.execute(figure)
        except UserWarning as warning:
            if COLLAPSED not in str(warning):
                raise
            advice = "shorten them, or set a larger `height` or `figure_width`"
            raise InputError(f"the labels leave no room for the plot; {advice}") from None
    for axes in figure.axes:
        # The layout's last bits vary from run to run, and the SVG's ids are hashes of them.
        axes.set_position(Bbox(axes.get_position(original=True).get_points().round(6)))
        axes.apply_aspect()


def _refuse_unknown_mathematics(figure: Figure) -> None:
    """matplotlib knows fewer commands than LaTeX, and finds out when it measures the text."""
    for text in figure.findobj(Text):
        try:
            text.get_window_extent()
        except ValueError:
            cause = f"matplotlib cannot draw the mathematics in {text.get_text()}"
            raise InputError(f"{cause}; write it with simpler commands") from None


def save(figure: Figure, stem: Path, id_prefix: str) -> None:
    """Write PDF and SVG. `id_prefix` keeps the ids of several SVGs in one web page distinct."""
    pdf_metadata = dict.fromkeys(("CreationDate", "Creator", "Producer"))
    figure.savefig(stem.with_suffix(".pdf"), metadata=pdf_metadata)
    svg = io.StringIO()
    figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    prefix = "f-" + re.sub(r"[^\w-]", "_", id_prefix) + "-"
    # Comments repeat users' text, and the style sheet would reach the whole page.
    drawing = re.sub(r"<!--.*?-->|<style.*?</style>", "", svg.getvalue(), flags=re.DOTALL)
    drawing = drawing.replace("<svg ", '<svg stroke-linejoin="round" ', 1)
    drawing = SVG_REFERENCE.sub(lambda found: found[1] + prefix, drawing)
    drawing = re.sub(r"\s*\n\s*", "\n", drawing)
    stem.with_suffix(".svg").write_text(drawing, encoding="utf-8", newline="")
