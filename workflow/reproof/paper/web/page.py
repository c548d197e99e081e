"""Write results/paper.html: the paper with all its checks, in one file that works offline."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from reproof.errors import InputError
from reproof.paper.built import BuiltStudy
from reproof.paper.checks import scorecard
from reproof.paper.output.pandoc import convert, insert_exhibits, with_numbered_caption
from reproof.paper.prose.macros import section_label
from reproof.paper.templates import WEB_TEMPLATES
from reproof.paper.tree import Manifest, PlacedExhibit, ProseNumber, cache_folder, tree_folder
from reproof.paper.web import filters
from reproof.paper.web.dag import draw_steps
from reproof.paper.web.downloads import embedded, table_downloads
from reproof.paper.web.tooltips import Tooltips
from reproof.spec.config import Config
from reproof.spec.project import Project
from reproof.tables.output.render import STYLE_SHEET, table_html, table_latex
from reproof.tables.record import Number, Table
from reproof.typeset.templating import fill
from reproof.typeset.text import to_html, to_plain

Graph = Mapping[str, Sequence[str]]
THIN_SPACE = '<mspace width="0.17em"></mspace>'
FUNCTION = '<mrow><mi mathvariant="normal">[a-z]+</mi><mo>(?:&#8289;|\u2061)'
UNBROKEN = r'<span class="unbroken">\g<0></span>'
CONTENTS = re.compile('<nav aria-label="Contents">(.*?)</nav>', re.DOTALL)
# In an alignment, a row's number is its last cell.
ROW_NUMBER = r"<mtd(?=[^>]*>(?:<mrow>)?<mspace[^>]*>(?:</mspace>)?<mtext[^>]*>\([^<]*\)</mtext>)"


def compile_html(
    project: Project, config: Config, steps: Graph | None = None, derived: Graph | None = None
) -> None:
    """Write results/paper.html from results/paper/.

    `steps` gives the steps that each one needs, and `derived` the files that each generated data
    file is made from.
    """
    tree = tree_folder(project)
    manifest = Manifest.read(tree)
    built = manifest.built(project)
    studies = list(built.values())
    more = {
        filters.CHECKS: ("Every printed number", any(study.checks for study in studies)),
        filters.CLAIMS: ("Every claim", any(study.claims for study in studies)),
        "all-steps": ("How the paper is built", bool(steps)),
    }
    sections = {anchor: title for anchor, (title, wanted) in more.items() if wanted}

    tooltips = Tooltips(project, config, built)

    def number(cited: ProseNumber) -> str:
        shown, (prefix, _, count) = to_html(cited.shown), cited.key.partition("/")
        is_count = prefix == "scorecard" and cited.value
        if is_count and (link := filters.link_attributes(count, cited.study)):
            return f"<a {link}>{shown}</a>"
        return f"<span {tooltips.attributes(cited.study, cited.key, cited.value)}>{shown}</span>"

    cache = cache_folder(project) / "html.txt"
    body = _fix_mathml(convert(tree, manifest, "html", number, cache, sections))
    body = re.sub(r'(?<=<img src=")own/[^"]*', lambda found: _own_picture(tree / found[0]), body)
    before, contents, after = CONTENTS.split(_with_linked_counts(body, studies), maxsplit=1)
    exhibit_html = partial(_exhibit_html, tooltips, derived or {})
    page = fill(
        WEB_TEMPLATES / "paper.html",
        title=to_plain(config.title),
        contents=contents,
        body=insert_exhibits(before + after, manifest, exhibit_html),
        sections=sections,
        studies=studies,
        filters=filters,
        table_css=STYLE_SHEET.read_text("utf-8").rstrip(),
        scorecard=scorecard,
        reason=tooltips.reason,
        steps=draw_steps(steps) if steps else "",
    )
    (project.results / "paper.html").write_text(page, encoding="utf-8", newline="")


def _with_linked_counts(body: str, studies: list[BuiltStudy]) -> str:
    """Turn the counts in the scorecard's sentences into links to the rows that they count."""
    for these, name in [(studies, ""), *(([study], study.name) for study in studies)]:

        def link(count: str, words: str, study: str = name) -> str:
            return f"<a {filters.link_attributes(count, study)}>{words}</a>"

        # Two studies can have the same sentences, so each is looked for under its own heading.
        start = max(body.find(f'id="{section_label(name)}"'), 0) if name else 0
        plain, linked = scorecard.in_words(these), scorecard.in_words(these, link)
        body = body[:start] + body[start:].replace(plain, linked, 1)
    return body


def _fix_mathml(body: str) -> str:
    """Put space around functions such as ln, and keep a formula on a line with its punctuation."""
    body = re.sub(rf"</m(?:i|n|frac|sub|sup)>(?={FUNCTION})", rf"\g<0>{THIN_SPACE}", body)
    body = re.sub(
        r"<mo>(?:&#8289;|\u2061)</mo>(?!(?:</mrow>|<mrow>)*<mo\b[^>]*>[(\[])", THIN_SPACE, body
    )
    body = re.sub(ROW_NUMBER, '<mtd class="number"', body)
    return re.sub(r'\(?<math display="inline".*?</math>[.,;:)]*', UNBROKEN, body)


def _exhibit_html(tooltips: Tooltips, derived: Graph, exhibit: PlacedExhibit, number: str) -> str:
    built = tooltips.built

    def attributes(cell: Number) -> str:
        # The Tab key stops once at a table, and the arrow keys move inside it.
        return tooltips.attributes(exhibit.study, cell.key, cell.value, tab_index=-1)

    if exhibit.kind == "picture":
        picture = scorecard.picture(list(built.values()))
        return fill(WEB_TEMPLATES / "picture.html", built=built, filters=filters, **picture)
    if exhibit.kind == "listing":
        table = Table.from_json(exhibit.record)
        if exhibit.study:
            content = table_html(table, attributes, captioned=False, styled=False)
        else:
            content = filters.scorecard_html(table)
        return fill(
            WEB_TEMPLATES / "listing.html",
            content=content,
            stem="-".join(re.findall(r"\w+", to_plain(table.title).lower())) or "table",
            files=table_downloads(table, table_latex(table)),
        )
    study = built[exhibit.study]
    file = partial(study.exhibit_file, exhibit.kind, exhibit.name)
    if exhibit.kind == "table":
        table = study.table(exhibit.name)
        content = table_html(table, attributes, styled=False)
        files = table_downloads(table, file("tex").read_text("utf-8"))
    else:
        content, files = embedded(file("svg")), {"pdf": embedded(file("pdf"))}
    entry = study.exhibits[exhibit.kind][exhibit.name]
    html = fill(
        WEB_TEMPLATES / "exhibit.html",
        exhibit=exhibit,
        content=content,
        stem=f"{exhibit.study}-{exhibit.name}",
        files=files,
        entry=entry,
        sources=_raw_sources(entry["data"], derived),
    )
    return with_numbered_caption(html, exhibit, number)


def _raw_sources(files: Sequence[str], derived: Graph) -> list[str]:
    """The raw files and scripts from which these files are derived."""
    direct = [source for file in files for source in derived.get(file, ())]
    earlier = _raw_sources(direct, derived) if direct else []
    return [file for file in dict.fromkeys([*earlier, *direct]) if file not in derived]


def _own_picture(path: Path) -> str:
    shown = path.with_suffix(".svg") if path.suffix == ".pdf" else path
    if not shown.exists():
        cause = "the web page cannot show a PDF picture; save an .svg of the same name beside it"
        raise InputError(cause, f"results/paper/own/{path.name}")
    return embedded(shown)
