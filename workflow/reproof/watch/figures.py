"""Draw a figure again only if something that it read has changed."""

from typing import NamedTuple

from reproof.display.notebook import ShownFigure
from reproof.exhibits.reads import Reads, noting_reads
from reproof.figures import build_figure
from reproof.pipeline.planning.fingerprints import Declarations
from reproof.pipeline.reuse.inputs import figure_digest
from reproof.results import Results
from reproof.watch.steps import Steps


class Drawing(NamedTuple):
    """A figure as the address of an SVG, and what was read to draw it."""

    address: str
    reads: Reads


def picture(steps: Steps, declared: Declarations, results: Results, name: str) -> str:
    """The address of the figure's SVG."""
    root = results.project.root

    def draw() -> Drawing:
        noted, reads = noting_reads(results)
        return Drawing(ShownFigure(name, build_figure(noted, name)).address, reads)

    def inputs(drawing: Drawing) -> object:
        if found := figure_digest(results, name, drawing.reads, steps.data_files()):
            return found
        everything = results.study.model_dump(), dict(results.labels), dict(steps.versions)
        return everything, declared.fingerprint("figures"), script_files

    is_scripted = results.study.figures[name].kind == "script"
    # Taking a file's signature is also what makes a change to it start an update.
    script_files = steps.files.signatures(root / f for f in declared.script_files("figures"))
    return steps.reuse(f"figure {name}", inputs, draw, ["script"] * is_scripted).address
