"""results/paper.pdf, by pdflatex or by Typst."""

import json
import re
import shutil
import tempfile
from pathlib import Path
from typing import cast

from reproof.errors import InputError
from reproof.paper.checks import scorecard
from reproof.paper.output.floats import Placement, choose_in_place
from reproof.paper.output.pandoc import convert, insert_exhibits
from reproof.paper.output.pdflatex import compile_latex
from reproof.paper.templates import TEMPLATES
from reproof.paper.tree import Manifest, PlacedExhibit, ProseNumber, cache_folder, tree_folder
from reproof.spec.config import Config
from reproof.spec.project import Project
from reproof.tables.output.render import table_typst
from reproof.tables.record import Table
from reproof.typeset.mathematics import typst_string
from reproof.typeset.templating import fill
from reproof.typeset.text import MISSING_GLYPH, to_plain


def compile_pdf(project: Project, config: Config, study: str = "") -> None:
    """Write results/paper.pdf or, for one study as a paper of its own, results/<study>.pdf."""
    pdf = None if config.pdf_engine == "typst" else _by_pdflatex(project, config, study)
    output = project.results / f"{study or 'paper'}.pdf"
    output.write_bytes(pdf or _by_typst(project, config, study))


def _by_pdflatex(project: Project, config: Config, study: str) -> bytes | None:
    """The PDF, or None if the engine is `auto` and the installed TeX cannot set this paper."""
    tree, forced = tree_folder(project, study), config.pdf_engine == "pdflatex"
    if not (shutil.which("pdflatex") and shutil.which("bibtex")):
        if forced:
            cause = "pdflatex and bibtex are not both installed; choose auto or typst"
            raise InputError(cause, project.config, "pdf_engine")
        return None
    style = (tree / "reproof.sty").read_text(encoding="utf-8")
    sources = [style, *(path.read_text(encoding="utf-8") for path in tree.rglob("*.tex"))]
    if not forced and any(MISSING_GLYPH in source for source in sources):
        return None
    log = project.logs / study / "pdflatex.log"
    try:
        return compile_latex(tree, log, cache_folder(project, study) / "pdflatex")
    except InputError as error:
        missing = re.match(r"File `(.*)\.sty' not found", error.cause)
        if forced or not missing or not re.search(rf"[{{,]{re.escape(missing[1])}[}},]", style):
            raise
        return None


def _by_typst(project: Project, config: Config, study: str) -> bytes:
    tree = tree_folder(project, study)
    manifest = Manifest.read(tree)
    built = manifest.built(project)
    files = {exhibit: Path(file) for file, exhibit in manifest.exhibits.items()}

    def content(exhibit: PlacedExhibit) -> str:
        if exhibit.kind == "picture":
            return fill(TEMPLATES / "picture.typ", **scorecard.picture(list(built.values())))
        if exhibit.kind == "listing":
            return table_typst(Table.from_json(exhibit.record), captioned=False)
        study = built[exhibit.study]
        if exhibit.kind == "table":
            return study.exhibit_file("table", exhibit.name, "typ").read_text(encoding="utf-8")
        file = files[exhibit].with_suffix(".pdf").as_posix()
        return fill(TEMPLATES / "figure.typ", file=file, **study.exhibits["figure"][exhibit.name])

    def placed(exhibit: PlacedExhibit, number: str) -> str:
        if not number:
            return content(exhibit)
        body = f'[#set figure(numbering: _ => "{number}")\n{content(exhibit)}]'
        # A table that runs over pages cannot float.
        if "set block(breakable: true)" in body:
            return f'#metadata(none)#label("{exhibit.label}")\n#{body}'
        return f'#exhibit("{exhibit.label}", {body})'

    body = convert(tree, manifest, "typst", _escaped, cache_folder(project, study) / "typst.txt")
    source = fill(
        TEMPLATES / "paper.typ",
        title=typst_string(to_plain(config.title)),
        authors=[typst_string(to_plain(author)) for author in config.authors],
        body=insert_exhibits(body, manifest, placed),
    )
    kept = project.logs / study / "paper.typ"
    kept.parent.mkdir(parents=True, exist_ok=True)
    kept.write_text(source, encoding="utf-8")

    try:
        with tempfile.TemporaryDirectory() as scratch:
            return _typeset(source, Path(shutil.copytree(tree, Path(scratch) / "paper")))
    except RuntimeError as error:
        raise InputError(f"Typst: {error}", kept) from None


def _typeset(source: str, folder: Path) -> bytes:
    import typst  # A build with TeX need not load it.

    # The choices go through a file, so that the compiler can reuse the unchanged pages.
    main, choices = folder / "paper.typ", folder / "staying.json"
    main.write_text(source, encoding="utf-8")
    inputs = {"staying": f"/{choices.name}"}
    compiler = typst.Compiler(main, folder, ignore_system_fonts=True, sys_inputs=inputs)

    def typeset_with(in_place: list[str]) -> list[Placement]:
        choices.write_text(json.dumps(in_place), encoding="utf-8")
        found = compiler.query("<landings>", field="value", one=True)
        return [Placement(*placement) for placement in json.loads(found)]

    choices.write_text(json.dumps(choose_in_place(typeset_with)), encoding="utf-8")
    return cast(bytes, compiler.compile())


def _escaped(number: ProseNumber) -> str:
    """The number as Unicode escapes, which Typst reads alike in markup and in mathematics."""
    return "".join(f"\\u{{{ord(character):x}}}" for character in number.shown.replace(" ", "\xa0"))
