"""The figures that a study declares, drawn from its data and its saved estimates.

matplotlib is imported only inside the functions, since `reproof.plot` imports this package.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from reproof.exhibits.index import write_index
from reproof.exhibits.reads import Reads, noting_reads

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from reproof.results import Results


def build_figure(results: Results, name: str) -> Figure:
    from reproof.figures.draw import draw
    from reproof.figures.layout.canvas import figure_style
    from reproof.figures.layout.finish import finish

    spec = results.study.figures[name]
    with figure_style(), results.study.at("figures", name):
        figure, panels = draw(results, name, spec)
        finish(figure, panels, spec.legend)
    return figure


def save_figure(results: Results, name: str, folder: Path) -> Reads:
    """Write one figure as PDF and SVG, and return what was read to draw it."""
    from reproof.figures.layout.canvas import figure_style
    from reproof.figures.layout.finish import save

    noted, reads = noting_reads(results)
    figure = build_figure(noted, name)
    with figure_style():
        save(figure, folder / name, f"{results.study.name}-{name}")
    return reads


def write_figures(
    results: Results, folder: Path, save: Callable[[Results, str, Path], Reads] = save_figure
) -> None:
    """Write every figure, and an index of them."""
    from reproof.exhibits.origins import Origins

    origins, listed = Origins(results), []
    folder.mkdir(parents=True, exist_ok=True)
    for name, spec in results.study.figures.items():
        origin = origins.of_figure(name, save(results, name, folder))
        listed.append((name, spec.title or name, spec.notes, origin))
    write_index(results, folder, listed)
