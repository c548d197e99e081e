"""A study's tables and figures as objects that a notebook shows."""

from __future__ import annotations

import html
import io
from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from reproof.errors import unknown
from reproof.tables.output.render import table_html, table_latex
from reproof.tables.record import Table
from reproof.typeset.text import to_html, to_plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from reproof.results import Results


@dataclass(frozen=True, repr=False)
class ShownTable:
    """A table that shows as HTML in a notebook, and as text in a terminal."""

    record: Table

    @property
    def html(self) -> str:
        return table_html(self.record)

    @property
    def latex(self) -> str:
        return table_latex(self.record)

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        from reproof.display.terminal import as_text

        return as_text(self.record)


@dataclass(frozen=True)
class ShownFigure:
    """A matplotlib figure with its title, which a notebook shows as SVG."""

    title: str
    figure: Figure = field(repr=False)

    def save(self, path: str | Path | io.BytesIO, file_format: str | None = None) -> None:
        """The path's ending, such as .pdf, .svg or .png, gives the format."""
        from reproof.figures.layout.canvas import figure_style

        with figure_style():
            self.figure.savefig(path, format=file_format, dpi=200)

    @property
    def address(self) -> str:
        """The figure as SVG, in a data URL."""
        self.save(image := io.BytesIO(), "svg")
        return f"data:image/svg+xml;base64,{b64encode(image.getvalue()).decode()}"

    def _repr_html_(self) -> str:
        return (
            f"<figure><figcaption>{to_html(self.title)}</figcaption>"
            f'<img src="{self.address}" alt="{html.escape(to_plain(self.title))}"></figure>'
        )


Shown = TypeVar("Shown", bound=ShownTable | ShownFigure)


class Exhibits(dict[str, Shown]):
    """Tables or figures by name. Together they show one after another."""

    def __init__(self, kind: str, by_name: dict[str, Shown]) -> None:
        super().__init__(by_name)
        self._kind = kind

    def __missing__(self, name: str) -> Shown:
        raise unknown(self._kind, name, self)

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.values())) or f"<no {self._kind}s>"

    def _repr_html_(self) -> str | None:
        return "\n".join(shown._repr_html_() for shown in self.values()) or None


def tables_of(results: Results) -> Exhibits[ShownTable]:
    from reproof.tables import build_tables

    return Exhibits("table", {name: ShownTable(t) for name, t in build_tables(results).items()})


def figures_of(results: Results) -> Exhibits[ShownFigure]:
    from reproof.figures import build_figure

    figures = {
        name: ShownFigure(spec.title or name, build_figure(results, name))
        for name, spec in results.study.figures.items()
    }
    return Exhibits("figure", figures)
