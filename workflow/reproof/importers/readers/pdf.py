"""Tables in the text layer of a PDF. PDFium gives each character with its position."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from reproof.errors import InputError
from reproof.importers.readers.grid import CAPTION, SUPERSCRIPTS, Grid
from reproof.importers.readers.layout import PlacedGrid, grids_on_page
from reproof.importers.readers.words import Word, cells_touch
from reproof.importers.table import Box

MOST_PAGES = 500
MOST_CHARACTERS = 50_000
"""On one page. A page with more is a map or a plot of text symbols."""
ENCRYPTED = "is encrypted; import a copy that has no password or restrictions"
_ENDS_IN_NUMBER = re.compile(r"\d[^\sa-z]{0,6} ?[\r\n]")
# Asking PDFium for positions is slow, so only the two ends of a run of letters are measured.
_LETTERS_OR_OTHER = re.compile(r"[a-z]+|.", re.DOTALL)
_CONTINUED = re.compile(r"\bcont(inued|\.|’d|'d)", re.IGNORECASE)


class _Character(NamedTuple):
    """A character or a run of letters, with its position measured along its own line of text."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    box: Box


def read_pdf(path: Path, pages: Sequence[int] | None = None) -> list[Grid]:
    """The tables on the given pages, which count from 1, or on all of them."""
    document = _open(path)
    try:
        wanted = range(1, len(document) + 1) if pages is None else pages
        if wanted and max(wanted) > len(document):
            raise InputError(f"has no page {max(wanted)}; it ends at page {len(document)}")
        if len(wanted) > MOST_PAGES:
            raise InputError(f"has more than {MOST_PAGES} pages; choose some with --pages")
        found: list[tuple[int, PlacedGrid]] = []
        has_text = False
        for number in wanted:
            page = document[number - 1].get_textpage()
            text = page.get_text_range()
            has_text = has_text or len(text.split()) > 5
            if len(text) < MOST_CHARACTERS and _may_have_table(text):
                for characters in _characters(page).values():
                    words = list(_words(characters, number))
                    found += [(number, placed) for placed in grids_on_page(words)]
    except pypdfium2.PdfiumError:
        raise InputError("has a damaged page; choose other pages with --pages") from None
    finally:
        document.close()
    if not has_text:
        advice = "run OCR on it first, or type the numbers into a CSV file"
        raise InputError(
            f"has no text layer (no text that can be selected), so it is probably a scan; {advice}"
        )
    return _joined_across_pages(found)


def _may_have_table(text: str) -> bool:
    """Whether some lines end in numbers, or one starts like a caption. Other pages are skipped."""
    return len(_ENDS_IN_NUMBER.findall(text + "\n")) > 1 or any(
        map(CAPTION.match, text.splitlines())
    )


def _open(path: Path) -> pypdfium2.PdfDocument:
    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        raise InputError(ENCRYPTED if is_locked else "is damaged, or is not a PDF file") from None
    # A file may open without a password, and still forbid the copying and marking of its text.
    if pdfium.FPDF_GetSecurityHandlerRevision(document.raw) >= 0:
        document.close()
        raise InputError(ENCRYPTED)
    return document


def _characters(page: pypdfium2.PdfTextPage) -> dict[int, list[_Character]]:
    """The characters of a page by their direction, in quarter turns."""
    turned: dict[int, list[_Character]] = defaultdict(list)
    raw, matrix, box = page.raw, pdfium.FS_MATRIX(), pdfium.FS_RECTF()
    x, y = ctypes.c_double(), ctypes.c_double()
    turn = 0
    codes = "".join(chr(pdfium.FPDFText_GetUnicode(raw, at)) for at in range(page.count_chars()))
    waiting = [(found.start(), found[0]) for found in _LETTERS_OR_OTHER.finditer(codes)][::-1]
    while waiting:
        at, text = waiting.pop()
        if text in "\r\n " and pdfium.FPDFText_IsGenerated(raw, at):
            # The box of an f reaches over the space after it, which only PDFium's guess reveals.
            if text == " " and codes[at - 1] == "f" and turned.get(turn):
                turned[turn].append(turned[turn][-1]._replace(text=" "))
            continue
        pdfium.FPDFText_GetMatrix(raw, at, matrix)
        quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        if abs(quarters - round(quarters)) > 0.05:
            continue  # A watermark, or a slanted label of a figure.
        pdfium.FPDFText_GetLooseCharBox(raw, at, box)
        pdfium.FPDFText_GetCharOrigin(raw, at, x, y)
        turn = round(quarters) % 4
        place = Box(box.left, box.bottom, box.right, box.top)
        left, right, top, _ = _along(place, turn)
        if len(text) > 1:
            pdfium.FPDFText_GetLooseCharBox(raw, at + len(text) - 1, box)
            _, right, last_top, _ = _along(Box(box.left, box.bottom, box.right, box.top), turn)
            if abs(last_top - top) > 0.5:
                # The last letter is a footnote's mark, or stands on another line.
                waiting += [(at + len(text) - 1, text[-1]), (at, text[:-1])]
                continue
        baseline = (-y.value, x.value, y.value, -x.value)[turn]
        size = abs(pdfium.FPDFText_GetFontSize(raw, at)) * math.hypot(matrix.c, matrix.d) or 1
        if "\udc00" <= text < "\ue000" and at:
            # A mathematical letter, such as an italic N, comes as a pair of surrogates.
            halves = codes[at - 1 : at + 1].encode("utf-16", "surrogatepass")
            text = unicodedata.normalize("NFKC", halves.decode("utf-16", "replace"))[0]
        elif text == "2" or not " " <= text < "\x7f":
            text = _by_shape(text, _along(Box(*page.get_charbox(at)), turn), baseline, size)
        if text:
            turned[turn].append(_Character(text, left, right, baseline, size, place))
    return turned


def _along(box: Box, turn: int) -> tuple[float, float, float, float]:
    """The left, right, top and bottom of a box, as seen by a reader of text at this angle."""
    return (
        (box.left, box.right, -box.top, -box.bottom),
        (box.bottom, box.top, box.left, box.right),
        (-box.right, -box.left, box.bottom, box.top),
        (-box.top, -box.bottom, -box.right, -box.left),
    )[turn]


def _by_shape(text: str, edges: tuple[float, ...], baseline: float, size: float) -> str:
    """Some publishers' fonts give a minus sign or a star the code of another character.

    In one common font the minus sign is a 2, so that -.05 would be read as 2.05.
    """
    kind = unicodedata.category(text)
    if kind == "Cs" or (kind == "Cf" and text != "\N{SOFT HYPHEN}"):
        return ""
    if text.isspace() or (kind[0] not in "CLN" and text != "\ufffd"):
        return text
    left, right, top, bottom = edges
    width, height, rise = (right - left) / size, (bottom - top) / size, (baseline - bottom) / size
    if width > 0.2 and height < 0.15 and 0.1 < rise < 0.45:
        return "-"
    if kind[0] in "LN":
        return text
    return "*" if 0.25 < width < 0.45 and 0.25 < height < 0.5 and rise > 0 else "\ufffd"


def _words(characters: list[_Character], page: int) -> Iterator[Word]:
    """Superscripts and subscripts stay with the word that they follow."""
    word: list[_Character] = []
    text = ""
    for character in characters:
        if word:
            first, size = word[0], max(word[0].size, character.size)
            gap = (character.left - max([each.right for each in word[-3:]])) / size
            rise = (first.baseline - character.baseline) / size
            is_script = character.size < 0.9 * first.size or character.text in "*∗"
            leads = first.size < 0.9 * character.size
            on_line = abs(rise) < (0.65 if is_script or leads else 0.2)
            touches = on_line and -1.1 < gap < 0.19 and not character.text.isspace()
            if not touches or cells_touch(text, character.text):
                yield _word(text, word, page)
                word, text = [], ""
            elif is_script and rise > 0.15:
                character = character._replace(text=character.text.translate(SUPERSCRIPTS))
        if not character.text.isspace():
            word.append(character)
            text += character.text
    if word:
        yield _word(text, word, page)


def _word(text: str, characters: list[_Character], page: int) -> Word:
    largest = max(characters, key=lambda character: round(character.size))
    right = max([character.right for character in characters])
    boxes = tuple([character.box for character in characters for _ in character.text])
    return Word(text, characters[0].left, right, largest.baseline, largest.size, page, boxes)


def _joined_across_pages(found: list[tuple[int, PlacedGrid]]) -> list[Grid]:
    """A table goes on where the next page begins with the same columns and no new caption."""
    grids: list[Grid] = []
    for at, (page, placed) in enumerate(found):
        grid = placed.grid
        page_before, before = found[at - 1]
        if at and page == page_before + 1 and placed.columns == before.columns:
            names = [CAPTION.match(each.caption) for each in (grid, grids[-1])]
            is_named_again = names[0] and names[1] and names[0]["name"] == names[1]["name"]
            runs_on = not names[0] and before.ends_page and placed.starts_page
            if is_named_again or runs_on or (not names[0] and _CONTINUED.search(grid.caption)):
                texts = [[cell.text for cell in row] for row in grids[-1].rows[:8]]
                rows = [row for row in grid.rows[:8] if [c.text for c in row] not in texts]
                rows += grid.rows[8:]
                notes = f"{grids[-1].notes} {grid.notes}"
                grids[-1] = replace(grids[-1], rows=grids[-1].rows + rows, notes=notes)
                continue
        grids.append(grid)
    return grids
