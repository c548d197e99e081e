"""Draw a declared figure, by handing it to the function for its kind."""

from importlib import import_module
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproof.figures.drawing import annotation, marks
from reproof.figures.layout.canvas import new_figure
from reproof.figures.selection import number_or_key
from reproof.results import Results
from reproof.scripting.faults import script_faults
from reproof.spec.exhibits.figures import FigurePanel, FigureSpec
from reproof.spec.exhibits.plots import Plot

DIAGRAM_HEIGHT = 2.0
# The module and function that draw each kind. They are imported on demand, since some load
# formulaic and pandas, which a study of simulations alone does not need.
DRAW = {
    "scatter": ("scatter", "scatter"),
    "binned": ("scatter", "binned"),
    "line": ("time_series", "time_series"),
    "histogram": ("histograms", "histogram"),
    "added_variable": ("residuals", "added_variable"),
    "diagnostics": ("residuals", "diagnostics"),
    "coefficients": ("estimates", "coefficients"),
    "quantiles": ("estimates", "quantiles"),
    "effect": ("estimates", "effect"),
    "discontinuity": ("designs", "discontinuity"),
    "event_study": ("designs", "event_study"),
    "diagram": ("diagram", "diagram"),
    "specifications": ("robustness", "specification_curve"),
    "influence": ("robustness", "influence"),
}


def _drawing_function(kind: str) -> Any:
    module, function = DRAW[kind]
    return getattr(import_module(f"reproof.figures.kinds.{module}"), function)


def draw(results: Results, name: str, spec: FigureSpec) -> tuple[Figure, list[Axes]]:
    """The figure, not yet laid out, and its panels."""
    width = spec.figure_width
    if spec.kind == "script":
        figure, panels = new_figure(spec.panels, spec.columns, spec.share, spec.height, width)
        with script_faults(function := results.function(name)):
            function(results, panels if panels[1:] else panels[0])
    elif spec.kind == "specifications" or spec.kind == "influence":
        figure, panels = _drawing_function(spec.kind)(results, name, spec)
    elif spec.kind == "diagnostics":
        figure, panels = new_figure(len(spec.show), height=spec.height, width=width)
        _drawing_function(spec.kind)(results, panels, spec)
    elif spec.kind == "panels":
        figure, panels = new_figure(len(spec.panels), spec.columns, spec.share, spec.height, width)
        for index, (axes, panel) in enumerate(zip(panels, spec.panels, strict=True)):
            with results.study.at("figures", name, "panels", index):
                _draw_panel(results, axes, panel)
            annotation.labels(axes, title=panel.title)
            if "legend" in panel.model_fields_set:
                annotation.legend(axes, panel.legend)
    else:
        height = spec.height or (spec.kind == "diagram") * DIAGRAM_HEIGHT
        figure, panels = new_figure(height=height, width=width)
        _draw_panel(results, panels[0], spec)
    return figure, panels


def _draw_panel(results: Results, axes: Axes, spec: FigurePanel) -> None:
    _drawing_function(spec.kind)(results, axes, spec)
    if not isinstance(spec, Plot):
        return
    for line in spec.lines:
        given = {"x": line.x, "y": line.y, "slope": line.slope}
        where: Any = {name: number_or_key(results, text) for name, text in given.items() if text}
        marks.reference(axes, **where, label=line.label)
    annotation.labels(axes, spec.x_label, spec.y_label)
    annotation.scales(axes, spec.x_range, spec.y_range, log=spec.log)
