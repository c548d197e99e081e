"""Assemble the user's prose and the studies' results into a self-contained LaTeX tree."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path

from reproof.errors import InputError
from reproof.paper.built import KINDS, BuiltStudy
from reproof.paper.checks import appendix, scorecard
from reproof.paper.checks.source_tables import source_tables
from reproof.paper.prose.bibliography import Bibliography
from reproof.paper.prose.macros import Prose, exhibit_label, section_label
from reproof.paper.prose.scanner import Macro, read_source
from reproof.paper.templates import TEMPLATES
from reproof.paper.tree import MAIN, LatexTree, Manifest, PlacedExhibit, tree_folder
from reproof.spec.config import Config
from reproof.spec.project import LATEX_PACKAGE, Project
from reproof.tables.output.render import table_latex
from reproof.tables.record import Table
from reproof.typeset.templating import fill
from reproof.typeset.text import NATIVE, latex_glyph, slug, to_plain, to_unicode_latex

NotRun = Mapping[str, tuple[str, str]]
STUDIES, REFERENCES = "generated/studies.tex", "generated/references.tex"
LOADS_PACKAGE = rf"(?m)^[^%\n]*\\usepackage[^%\n]*{LATEX_PACKAGE}"
SHOWS_ANSWERS = r"(?m)^[^%\n]*\\showanswers"
BEGINNING = r"(?m)^[^%\n]*?\\begin\{document\}"


def assemble(project: Project, config: Config, studies: Mapping[str, str], not_run: NotRun) -> None:
    """Write results/paper/.

    `studies` gives each built study's title, in order. `not_run` gives the title of each study
    that lacks its data, and the command that gets it.
    """
    main = _main_file(project, config)
    _tree(project, config, studies, not_run, read_source(main)).write(tree_folder(project))


def assemble_study(project: Project, config: Config, study: str) -> None:
    """Write results/<study>/paper/: that study alone, under `config.title`.

    The paper's abstract and introduction speak of the whole, so only its preamble is kept, which
    may define what the study's prose uses. Answers are printed only if the paper prints them.
    """
    frame = read_source(_main_file(project, config))
    body = read_source(TEMPLATES / "study.tex")
    if not re.search(SHOWS_ANSWERS, frame):
        body = body.replace("\\showanswers\n", "")
    text = re.split(BEGINNING, frame)[0] + body
    _tree(project, config, {study: config.title}, {}, text).write(tree_folder(project, study))


def _main_file(project: Project, config: Config) -> Path:
    main = project.frame(config.documents)
    if main and re.search(LOADS_PACKAGE, read_source(main)):
        advice = f"add `documents: [paper/{MAIN}]` to {project.config}"
        raise InputError(
            f"this file loads {LATEX_PACKAGE}, so it is a document of your own; {advice}", main
        )
    return main or TEMPLATES / "default.tex"


def _tree(
    project: Project, config: Config, studies: Mapping[str, str], not_run: NotRun, main_text: str
) -> LatexTree:
    """Build the tree in memory. `main_text` is the LaTeX of the paper's main file."""
    tree = LatexTree(Manifest(dict(studies)))
    prose = Prose(project, tree.manifest.built(project), tree, Bibliography())
    databases = _add_databases(prose)
    built = list(prose.built.values())
    parts: dict[str, Callable[[], str]] = {
        "papertitle": lambda: to_unicode_latex(config.title),
        "paperauthors": lambda: " \\and ".join(map(to_unicode_latex, config.authors)),
        "showcontents": lambda: "\\keeproom\\tableofcontents{}" * (len(built) > 1),
        "showscorecard": lambda: _scorecard(tree, built),
        "showstudies": lambda: _studies(prose, config, not_run),
        "showanswers": lambda: _answers(prose),
        "showappendix": lambda: _appendix(project, config, tree, built),
        "showreferences": lambda: tree.add(REFERENCES, ""),
    }
    main = _main_file(project, config)
    macros = dict.fromkeys(parts, Macro(lambda call: parts[call.name](), named=False))
    prose.add(main, MAIN, "", macros, main_text)
    for file, needed, macro in (
        (STUDIES, built, "showstudies"),
        (REFERENCES, prose.cites, "showreferences"),
    ):
        if needed and file not in tree.texts:
            raise InputError(f"the paper needs \\{macro} before \\end{{document}}", main)
    prose.check_references()
    if prose.cites:
        style = f"\\bibliographystyle{{{prose.citation_style}}}"
        tree.add(REFERENCES, f"\\floatbarrier\n\n{style}\n\\bibliography{{{databases}}}\n")
    for pattern in ("*.sty", "*.cls", "*.bst"):
        tree.copies |= {path.name: path for path in sorted(project.paper.glob(pattern))}
    tree.copies.pop(f"{LATEX_PACKAGE}.sty", None)
    for file, source in tree.copies.items():
        if source.is_relative_to(project.paper):
            tree.manifest.origins[file] = source.relative_to(project.root).as_posix()
    _add_style(tree, config)
    return tree


def _add_databases(prose: Prose) -> str:
    """Add the .bib files, and return their names as \\bibliography takes them."""
    paper, names = prose.project.paper, []
    for path in [*sorted(paper.glob("[!.]*.bib")), *sorted(paper.glob("sections/[!.]*.bib"))]:
        name = (path.parent.relative_to(paper) / slug(path.stem)).as_posix()
        prose.tree.texts[f"{name}.bib"] = prose.bibliography.read(path)
        prose.tree.manifest.origins[f"{name}.bib"] = path.relative_to(paper.parent).as_posix()
        names.append(name)
    return ",".join(names)


def _add_generated_table(tree: LatexTree, name: str, table: Table, study: str = "") -> str:
    listing = PlacedExhibit("listing", study, record=table.to_json())
    return tree.add(f"generated/{name}.tex", table_latex(table), listing)


def _scorecard(tree: LatexTree, built: list[BuiltStudy]) -> str:
    pieces = [to_unicode_latex(scorecard.in_words(built))]
    if any(study.checks for study in built):
        picture = fill(TEMPLATES / "picture.tex", **scorecard.picture(built))
        pieces.append(tree.add("generated/picture.tex", picture, PlacedExhibit("picture")))
    if any(study.checks or study.claims for study in built):
        pieces.append(_add_generated_table(tree, "summary", scorecard.summary(built)))
    return tree.add("generated/scorecard.tex", "\n\n".join(pieces) + "\n")


def _studies(prose: Prose, config: Config, not_run: NotRun) -> str:
    part_of = {study: part.title for part in reversed(config.parts) for study in part.studies}
    titles = [part_of.get(study, "") for study in prose.built]
    pieces, current = [], ""
    for study, title in zip(prose.built.values(), titles, strict=True):
        # One part needs no heading. Studies that belong to no part go under "Other studies".
        if title != current and len(set(titles)) > 1:
            pieces.append(prose.exercises.questions())
            pieces.append(f"\\studypart{{{to_unicode_latex(title or 'Other studies')}}}")
        current = title
        pieces += _section(prose, study)
    pieces.append(prose.exercises.questions())
    if not_run:
        pieces.append(fill(TEMPLATES / "not_run.tex", studies=not_run))
    return prose.tree.add(STUDIES, "\n\n".join(filter(None, pieces)) + "\n")


def _answers(prose: Prose) -> str:
    if STUDIES not in prose.tree.texts:
        raise InputError("\\showanswers must come after \\showstudies")
    answers = prose.exercises.answers()
    return answers and prose.tree.add("generated/answers.tex", answers + "\n")


def _section(prose: Prose, study: BuiltStudy) -> list[str]:
    source = prose.project.prose(study.name)
    if source.exists():
        body = prose.add(source, f"sections/{slug(study.name)}.tex", study.name)
    else:
        body = fill(
            TEMPLATES / "plain_section.tex",
            study=study,
            verdicts=scorecard.in_words([study]),
            exhibits=[
                (kind, exhibit_label(study.name, kind, name), entry)
                for kind in KINDS
                for name, entry in study.exhibits[kind].items()
            ],
        )
    heading = f"\\section{{{to_unicode_latex(study.title)}}}\\label{{{section_label(study.name)}}}"
    rest = [prose.place(study, kind, name) for kind, name in prose.unplaced(study)]
    return [heading, body, *rest, "\\floatbarrier"]


def _appendix(project: Project, config: Config, tree: LatexTree, built: list[BuiltStudy]) -> str:
    entries = []
    for study in filter(appendix.is_listed, built):
        name = appendix.namer(project, config, study)
        printed = [
            (table, _add_generated_table(tree, f"source-{slug(study.name)}-{i}", table, study.name))
            for i, table in enumerate(source_tables(study.checks, name), start=1)
        ]
        listings = [
            _add_generated_table(tree, f"{kind}-{slug(study.name)}", t, study.name)
            for kind, t in appendix.tables(study, name).items()
        ]
        entries.append((study, printed, listings, appendix.hints(study)))
    if not entries:
        return ""
    return tree.add("generated/appendix.tex", fill(TEMPLATES / "appendix.tex", entries=entries))


def _add_style(tree: LatexTree, config: Config) -> None:
    """Add reproof.sty, which declares to pdflatex each Unicode symbol that the paper uses."""
    for file, text in tree.texts.items():
        # A combining mark follows its letter, where TeX's accents go first.
        composed = unicodedata.normalize("NFC", text)
        tree.texts[file] = re.sub("\\w[\u0300-\u036f]+", lambda m: latex_glyph(m[0]), composed)
    beyond = set("".join(tree.texts.values()) + to_plain(config.title))
    glyphs = {ord(each): latex_glyph(each) for each in sorted(beyond) if not NATIVE.match(each)}
    tree.texts["reproof.sty"] = fill(
        TEMPLATES / "reproof.sty",
        glyphs=glyphs,
        colours=scorecard.COLOURS,
        title=to_plain(config.title),
        authors=", ".join(map(to_plain, config.authors)),
    )
