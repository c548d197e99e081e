"""The paper, or one table, as a Word file.

pandoc reads the same HTML as the web page is made from, with plainer tables and figures, and
writes Word's own equations, tables and footnotes. `word_styles` then formats them.
"""

import io
import os
import re
import subprocess
import tempfile
import zipfile
from pathlib import Path

import lxml.html

from reproof.documents.templates import TEMPLATES
from reproof.documents.word.inline_math import as_text
from reproof.documents.word.styles import TEXT_WIDTH, restyle
from reproof.errors import InputError
from reproof.paper.output.overleaf import write_zip
from reproof.paper.output.pandoc import (
    convert,
    insert_exhibits,
    pandoc_program,
    with_numbered_caption,
)
from reproof.paper.tree import Manifest, PlacedExhibit, cache_folder, tree_folder
from reproof.spec.project import Project
from reproof.tables.output.layout import Layout, lay_out
from reproof.tables.record import Table
from reproof.typeset.templating import fill
from reproof.typeset.text import to_html

DOTS_PER_INCH, POINTS_PER_INCH = 300, 72


def write_paper_docx(project: Project, path: Path) -> None:
    """Convert the LaTeX in results/paper/."""
    tree = tree_folder(project)
    manifest = Manifest.read(tree)
    built = manifest.built(project)
    layouts: list[Layout] = []

    def exhibit_html(exhibit: PlacedExhibit, number: str) -> str:
        if exhibit.kind == "picture":
            # The scorecard's table, which follows it, has the same counts.
            return ""
        if exhibit.kind == "listing":
            return _table_html(Table.from_json(exhibit.record), layouts, captioned=False)
        study = built[exhibit.study]
        if exhibit.kind == "table":
            html = _table_html(study.table(exhibit.name), layouts, exhibit.label)
        else:
            file = study.exhibit_file("figure", exhibit.name, "pdf").resolve()
            entry = study.exhibits["figure"][exhibit.name]
            html = fill(TEMPLATES / "word_figure.html", file=file, label=exhibit.label, **entry)
        return with_numbered_caption(html, exhibit, number)

    cache = cache_folder(project) / "word.txt"
    body = convert(tree, manifest, "html", lambda number: to_html(number.shown), cache)
    _write(insert_exhibits(body, manifest, exhibit_html), layouts, tree, path)


def write_table_docx(table: Table, path: Path) -> None:
    layouts: list[Layout] = []
    _write(_table_html(table, layouts), layouts, Path(), path)


def _table_html(
    table: Table, layouts: list[Layout], label: str = "", captioned: bool = True
) -> str:
    """The table as HTML for pandoc. Its layout is appended to `layouts`."""
    layouts.append(layout := lay_out(table, prefer_wrapping=captioned))
    template = TEMPLATES / "word_table.html"
    return fill(template, table=table, blocks=layout.blocks, label=label, captioned=captioned)


def _write(body: str, layouts: list[Layout], pictures: Path, path: Path) -> None:
    """`pictures` is the folder from which the paths of the body's pictures start."""
    page = lxml.html.fragment_fromstring(body, create_parent="div")
    _simplify(page)
    with tempfile.TemporaryDirectory() as scratch:
        for index, image in enumerate(page.iter("img"), start=1):
            _embed(image, pictures / image.get("src"), Path(scratch) / f"picture{index}")
        finished = subprocess.run(
            [pandoc_program(), "--from=html-auto_identifiers", "--to=docx", "--output=-"],
            input=lxml.html.tostring(page, encoding="utf-8"),
            cwd=scratch,
            env=os.environ | {"SOURCE_DATE_EPOCH": "0"},
            capture_output=True,
            check=False,
        )
    if finished.returncode:
        raise InputError(f"pandoc: {finished.stderr.decode(errors='replace').strip()}", path)
    with zipfile.ZipFile(io.BytesIO(restyle(finished.stdout, layouts))) as archive:
        write_zip(path, {name: archive.read(name) for name in archive.namelist()})


def _simplify(page: lxml.html.HtmlElement) -> None:
    """Replace what the web page styles for itself by the names of Word's styles."""

    def restyled(xpath: str, style: str) -> None:
        for element in page.xpath(xpath):
            element.tag = "div"
            element.attrib.clear()
            element.set("custom-style", style)
            if not element.xpath("p"):
                paragraph = lxml.html.Element("p")
                paragraph.text, element.text = element.text, None
                paragraph.extend(element)
                element.append(paragraph)

    for element in page.xpath("//nav | //header/p[not(normalize-space())]"):
        element.drop_tree()
    for name in page.xpath("//header/p[@class='authors']/span[position() < last()]"):
        name.tail = ", "
    restyled("//header/h1", "Title")
    restyled("//header/p", "Author")
    restyled("//div[@class='abstract']/p[1]", "Abstract Title")
    restyled("//div[@class='abstract']/p", "Abstract")
    restyled("//div[@data-exhibit]/figcaption[following-sibling::*[@data-table]]", "Table Caption")
    restyled("//div[@data-exhibit]/figcaption", "Image Caption")
    restyled("//*[self::h2][@class='part']", "Subtitle")
    # The web page keeps <h1> for its title.
    for heading in page.xpath("//h2 | //h3 | //h4 | //h5 | //h6"):
        heading.tag = f"h{int(heading.tag[1]) - 1}"
    for formula in page.xpath("//math[not(@display='block')]"):
        if (text := as_text(formula)) is not None:
            plain = lxml.html.fragment_fromstring(f"<span>{text}</span>")
            plain.tail = formula.tail
            formula.getparent().replace(formula, plain)
    # LibreOffice cannot read a lone bracket with an exponent, unless the brackets are text.
    for bracket in page.xpath("//math[.//msup/*[1][self::mo]]//mo[contains('()[]', .)]"):
        bracket.tag = "mtext"
        bracket.attrib.clear()
    # Word numbers no equations, so the number becomes the end of the formula.
    for number in page.xpath("//span[@class='equation']/span[@class='number']"):
        row = number.xpath("../math/semantics | ../math")[-1]
        numbered = lxml.html.Element("mrow")
        numbered.extend(row)
        lxml.html.etree.SubElement(numbered, "mtext").text = "\N{EM SPACE}" * 2 + number.text
        row.append(numbered)
        number.drop_tree()


def _embed(image: lxml.html.HtmlElement, file: Path, stem: Path) -> None:
    """Copy a picture to where pandoc will find it. Word cannot hold a PDF, so that is rendered."""
    import pypdfium2

    target = stem.with_suffix(".png" if file.suffix == ".pdf" else file.suffix)
    if file.suffix == ".pdf":
        with pypdfium2.PdfDocument(file) as pdf:
            picture = pdf[0].render(scale=DOTS_PER_INCH / POINTS_PER_INCH).to_pil()
            picture.save(target, dpi=(DOTS_PER_INCH, DOTS_PER_INCH))
    else:
        target.write_bytes(file.read_bytes())
    image.set("src", target.name)
    if share := re.search(r"width:\s*([\d.]+)%", image.attrib.pop("style", "")):
        image.set("width", f"{float(share[1]) / 100 * TEXT_WIDTH.inches:.2f}in")
