"""A copy of a source PDF in which every imported number is marked with its verdict.

Each mark is a highlight annotation with its own appearance, so that all viewers draw it alike, and
with a note that gives the key and our value. Verdicts differ in outline as well as in colour.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, cast

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.annotations import Highlight
from pypdf.errors import PyPdfError
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    NameObject,
    NumberObject,
    PdfObject,
    TextStringObject,
)

from reproof.check.records import VERDICTS, Check
from reproof.errors import InputError
from reproof.importers.sources import Position
from reproof.importers.table import Box

MARGIN = 2.5
"""Around a number's own box, in points: room for the outline."""
PRINTABLE = 4
LEGEND = "Legend. Open a mark's note for its key and value."
LEGEND_SIZE, LEGEND_STEP, LEGEND_INSET = 7, 66, 12


class Style(NamedTuple):
    """How one verdict is drawn. The colours of the fill and of the outlines are RGB."""

    tint: tuple[float, float, float]
    ink: tuple[float, float, float]
    outlines: tuple[tuple[float, float], ...] = ()
    """The width of each, and its distance from the number's box."""
    dashes: str = ""


_BLUE = ((0.78, 0.89, 1.0), (0.0, 0.35, 0.7))
STYLES = {
    "exact": Style((0.76, 0.94, 0.8), (0.0, 0.45, 0.25)),
    "rounding": Style(*_BLUE, ((0.5, 0.6),)),
    "simulation": Style(*_BLUE, ((0.5, 0.6),)),
    "explained": Style((1.0, 0.94, 0.68), (0.55, 0.4, 0.0), ((0.4, 0.3), (0.4, 1.5))),
    "mismatch": Style((1.0, 0.76, 0.72), (0.75, 0.0, 0.0), ((1.6, 1.0),)),
    "unchecked": Style((1.0, 1.0, 1.0), (0.35, 0.35, 0.35), ((0.6, 0.6),), dashes="1.6 1.4"),
}


def write_marked(source: Path, marks: Iterable[tuple[Position, Check]], target: Path) -> None:
    """Write the copy. The same source and verdicts always give the same bytes."""
    by_page: dict[int, list[tuple[Box, Check]]] = defaultdict(list)
    for position, check in marks:
        by_page[position.page].append((position.box, check))
    try:
        writer = PdfWriter(clone_from=PdfReader(source))
        if (last := max(by_page, default=0)) > len(writer.pages):
            raise InputError(
                f"has no page {last}, but a `position` in the published file names it", source
            )
        # Marks of the same size and verdict share one drawing, which viewers move into place.
        appearance = cache(partial(_appearance, writer))
        for number, found in sorted(by_page.items()):
            page = writer.pages[number - 1]
            for box, check in found:
                size = Box(0, 0, round(box.right - box.left, 2), round(box.top - box.bottom, 2))
                mark = appearance(_grown(size, MARGIN), _drawn(size, STYLES[check.verdict]))
                highlight = _highlight(_grown(box, MARGIN), mark, check.verdict, _note(check))
                writer.add_annotation(page, highlight)
            place, drawing = _legend(page, {check.verdict for _, check in found})
            writer.add_annotation(page, _highlight(place, appearance(place, drawing), "", LEGEND))
        writer.write(target)
    except PyPdfError as error:
        raise InputError(f"cannot be marked, as it is damaged: {error}", source) from None


def _note(check: Check) -> str:
    if not check.key:
        return f"unchecked: {check.printed} was not matched to a result of the study"
    lines = [
        f"{check.verdict}: printed {check.printed}, computed {float(check.computed):.6g}",
        check.key,
        check.problem,
        f"Explained by {check.explained_by}" if check.verdict == "explained" else "",
        f"Accepted: {check.accepted}" if check.accepted else "",
    ]
    return "\n".join(filter(None, lines))


def _grown(box: Box, by: float) -> Box:
    return Box(box.left - by, box.bottom - by, box.right + by, box.top + by)


def _figures(*values: float) -> str:
    return " ".join(f"{value:.2f}" for value in values)


def _drawn(box: Box, style: Style) -> str:
    """PDF's drawing commands for one mark."""

    def rectangle(by: float) -> str:
        left, bottom, right, top = _grown(box, by)
        return f"{_figures(left, bottom, right - left, top - bottom)} re"

    commands = [f"{_figures(*style.tint)} rg {rectangle(0.6)} f", f"{_figures(*style.ink)} RG"]
    commands += [
        f"[{style.dashes}] 0 d {width} w {rectangle(by)} S" for width, by in style.outlines
    ]
    return " ".join(commands)


def _legend(page: PageObject, verdicts: set[str]) -> tuple[Box, str]:
    """The place and the drawing of a page's legend, along its foot however it is rotated."""
    shown = [verdict for verdict in VERDICTS if verdict in verdicts]
    commands = []
    for at, verdict in enumerate(shown):
        start = at * LEGEND_STEP + MARGIN
        box = Box(start, MARGIN, start + 0.55 * LEGEND_SIZE * len(verdict) + 4, MARGIN + 9)
        origin = _figures(start + 2, MARGIN + 2)
        text = f"0 g BT /Font {LEGEND_SIZE} Tf {origin} Td ({verdict}) Tj ET"
        commands += [_drawn(box, STYLES[verdict]), text]
    width, height = len(shown) * LEGEND_STEP, 9 + 2 * MARGIN
    left, bottom, right, top = _grown(Box(*map(float, page.cropbox)), -LEGEND_INSET)
    turn, corner, place = (
        ("1 0 0 1", (left, bottom), Box(left, bottom, left + width, bottom + height)),
        ("0 1 -1 0", (right, bottom), Box(right - height, bottom, right, bottom + width)),
        ("-1 0 0 -1", (right, top), Box(right - width, top - height, right, top)),
        ("0 -1 1 0", (left, top), Box(left, top - width, left + height, top)),
    )[page.rotation // 90 % 4]
    return place, " ".join([f"{turn} {_figures(*corner)} cm", *commands])


def _appearance(writer: PdfWriter, box: Box, drawing: str) -> PdfObject:
    """Add a drawing to the file, and return a reference to it."""
    stream = DecodedStreamObject()
    stream.set_data(f"/Tint gs {drawing}".encode())
    font = _named(Type="Font", Subtype="Type1", BaseFont="Helvetica")
    resources = _named(ExtGState=_named(Tint=_named(BM="Multiply")), Font=_named(Font=font))
    stream.update(_named(Subtype="Form", BBox=_array(*box), Resources=resources))
    # A stream must be an indirect object, and cloning makes one of whatever has this attribute.
    stream.indirect_reference = None
    return cast(PdfObject, stream.clone(writer).indirect_reference)


def _highlight(box: Box, appearance: PdfObject, verdict: str, note: str) -> Highlight:
    left, bottom, right, top = box
    corners = _array(left, top, right, top, left, bottom, right, bottom)
    annotation = Highlight(rect=box, quad_points=corners)
    entries = _named(
        AP=_named(N=appearance),
        C=_array(*STYLES[verdict or "unchecked"].tint),
        F=NumberObject(PRINTABLE),
        T=TextStringObject("reproof"),
        Subj=TextStringObject(verdict or "legend"),
        Contents=TextStringObject(note),
    )
    annotation.update(entries)
    return annotation


def _array(*values: float) -> ArrayObject:
    return ArrayObject(FloatObject(round(value, 2)) for value in values)


def _named(**entries: PdfObject | str) -> DictionaryObject:
    """A PDF dictionary, in which a plain string stands for a name."""
    named = {k: v if isinstance(v, PdfObject) else NameObject(f"/{v}") for k, v in entries.items()}
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in named.items()})
