"""The files, titles and captions that `snakemake --report` shows.

That report's search looks only at paths. So the rule `report_files` copies each table and figure to
a path that holds its title and its study's.
"""

import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from reproof.paper.built import BuiltStudy
    from reproof.pipeline.planning.plan import Plan

REPORT_FILES = ".snakemake/reproof/report"
OVERVIEW = ("Paper and scorecard", "Overview")
SHOWN_AS = {"table": "html", "figure": "svg"}
# File systems allow 255 bytes in a name.
LONGEST_TITLE_BYTES = 150


class Entry(NamedTuple):
    """Where the report lists a file, and what it says about it, in plain text."""

    category: str
    subcategory: str
    title: str
    caption: str


@dataclass(frozen=True)
class ReportIndex:
    """Read only when the report is made, after the job has written it."""

    def __getitem__(self, file: str) -> Entry:
        return Entry(*self._entries[file])

    def caption(self, file: str) -> str:
        """As reStructuredText, in which a backslash makes any mark plain."""
        return re.sub(r"([^\w\s]|_)", r"\\\1", self[file].caption)

    @cached_property
    def _entries(self) -> dict[str, list[str]]:
        return dict(json.loads(Path(REPORT_FILES, "index.json").read_bytes()))


def write_report_files(plan: "Plan", folder: Path) -> None:
    """Write each file under `folder`/files, and an index of their entries."""
    from reproof.paper.built import BuiltStudy
    from reproof.typeset.text import to_plain

    built = [BuiltStudy(n, one.title, plan.project.output(n)) for n, one in plan.studies.items()]
    shutil.rmtree(folder / "files", ignore_errors=True)
    index = {}
    for file, content, entry in [*_overview(plan, built), *_exhibits(built)]:
        (folder / "files" / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / "files" / file).write_bytes(content)
        index[file] = [" ".join(to_plain(text).split()) for text in entry]
    (folder / "index.json").write_text(json.dumps(index), encoding="utf-8")


def _overview(plan: "Plan", built: list["BuiltStudy"]) -> Iterator[tuple[str, bytes, Entry]]:
    from reproof.paper.checks import scorecard
    from reproof.paper.web.dag import draw_steps
    from reproof.pipeline.build_record import rule_graph
    from reproof.tables.output.render import table_html

    for paper in map(Path, plan.papers):
        path = paper.relative_to("results").as_posix()
        yield path, paper.read_bytes(), Entry(*OVERVIEW, paper.name, f"A copy of {paper}.")
    if any(study.checks or study.claims for study in built):
        verdicts = scorecard.in_words(built)
        page = _page(f"<p>{verdicts}</p>{table_html(scorecard.summary(built))}")
        yield "scorecard.html", page, Entry(*OVERVIEW, "Scorecard", verdicts)
    if steps := rule_graph(plan):
        caption = "Each step of the build, to the right of the steps that it needs."
        yield "steps.html", _page(draw_steps(steps)), Entry(*OVERVIEW, "Steps", caption)


def _exhibits(built: list["BuiltStudy"]) -> Iterator[tuple[str, bytes, Entry]]:
    for study in built:
        for kind, suffix in SHOWN_AS.items():
            for name, one in study.exhibits[kind].items():
                content = study.exhibit_file(kind, name, suffix).read_bytes()
                said = [f"{one['title']}.", *one["notes"], f"Declared in {one['study_file']}."]
                yield (
                    f"{study.name}/{_words(study.title)}/{name} {_words(one['title'])}.{suffix}",
                    _page(content.decode()) if kind == "table" else content,
                    Entry(study.title, f"{kind.capitalize()}s", one["title"], " ".join(said)),
                )


def _page(body: str) -> bytes:
    return f'<!DOCTYPE html>\n<meta charset="utf-8">\n{body}'.encode()


def _words(title: str) -> str:
    """The title's words, which any file system allows in a name."""
    from reproof.typeset.text import to_plain

    words = " ".join(re.findall(r"\w[\w-]*", to_plain(title)))
    return words.encode()[:LONGEST_TITLE_BYTES].decode(errors="ignore").strip() or "untitled"
