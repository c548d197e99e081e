"""reproof-results.sty and its folder of numbers, tables and figures, written beside a document."""

import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from reproof.documents.number_index import format_entries, index_text, number_entry
from reproof.documents.templates import TEMPLATES
from reproof.paper.built import KINDS, BuiltStudy, counts
from reproof.paper.checks import scorecard
from reproof.spec.project import LATEX_PACKAGE
from reproof.tables.output.render import table_latex
from reproof.tables.record import Table
from reproof.typeset.text import slug, to_latex

TABULAR = re.compile(r"\\begin\{tabular\}.*\\end\{tabular\}", re.DOTALL)
IGNORED = (f"{LATEX_PACKAGE}.sty", f"{LATEX_PACKAGE}/")


def package_files(studies: Sequence[BuiltStudy], skipped: Iterable[str]) -> dict[str, bytes]:
    """The files, by their paths from the document's folder. `skipped` studies were not run."""
    files = {"scorecard.tex": _scorecard(list(studies)).encode()}
    index = format_entries() | _number_entries("", list(studies))
    index |= {f"skipped@{name}": "yes" for name in skipped}
    for study in studies:
        index[f"study@{study.name}"] = "yes"
        entries = _number_entries(study.name, [study])
        for one in study.claims:
            entries[f"claim@{study.name}::{one.claim}"] = "fails" if one.fails else "holds"
        files[numbers_file(study.name)] = index_text(entries).encode()
        for kind in KINDS:
            for name in study.exhibits[kind]:
                stem = f"{slug(study.name)}/{kind}-{slug(name)}"
                index[f"{kind}@{study.name}::{name}"] = stem
                files |= _exhibit_files(study, kind, name, stem)
    if studies:
        index["numbers"] = ",".join(numbers_file(study.name) for study in studies)
    files["index.tex"] = index_text(index).encode()
    style = {f"{LATEX_PACKAGE}.sty": (TEMPLATES / "package.sty").read_bytes()}
    return style | {f"{LATEX_PACKAGE}/{file}": content for file, content in files.items()}


def numbers_file(study: str) -> str:
    return f"{slug(study)}/numbers.tex"


def write_package(files: dict[str, bytes], folder: Path) -> None:
    shutil.rmtree(folder / LATEX_PACKAGE, ignore_errors=True)
    for file, content in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)


def ignore_in_git(root: Path) -> None:
    """Add the generated files to the project's .gitignore, unless it has them."""
    path = root / ".gitignore"
    text = path.read_bytes() if path.exists() else b""
    if missing := [line for line in map(str.encode, IGNORED) if line not in text.splitlines()]:
        text += b"\n" * (bool(text) and not text.endswith(b"\n"))
        path.write_bytes(text + b"".join(line + b"\n" for line in missing))


def _number_entries(owner: str, studies: list[BuiltStudy]) -> dict[str, str]:
    """A study's numbers and scorecard or, with no owner, the whole project's scorecard."""
    numbers: dict[str, float] = dict(studies[0].numbers) if owner else {}
    numbers |= {f"scorecard/{name}": count for name, count in counts(studies).items()}
    return {f"number@{owner}::{key}": number_entry(value) for key, value in numbers.items()}


def _exhibit_files(study: BuiltStudy, kind: str, name: str, stem: str) -> dict[str, bytes]:
    if kind == "table":
        # The study's own LaTeX has the table in its chosen style, if it fits one page.
        styled = TABULAR.search(study.exhibit_file(kind, name, "tex").read_text("utf-8"))
        return {f"{stem}.tex": _table(study.table(name), styled[0] if styled else None).encode()}
    entry = study.exhibits[kind][name]
    title, notes = to_latex(entry["title"]), to_latex(" ".join(entry["notes"]))
    latex = f"\\ReproofFigure{{{title}}}{{{notes}}}{{{LATEX_PACKAGE}/{stem}.pdf}}%\n"
    picture = study.exhibit_file(kind, name, "pdf").read_bytes()
    return {f"{stem}.tex": latex.encode(), f"{stem}.pdf": picture}


def _table(table: Table, tabular: str | None = None) -> str:
    return table_latex(table, "unused", tabular, template="parts.tex")


def _scorecard(studies: list[BuiltStudy]) -> str:
    words = to_latex(scorecard.in_words(studies))
    if not any(study.checks or study.claims for study in studies):
        return f"{words}\n"
    return f"{words}\\par\\medskip\n{_table(scorecard.summary(studies))}"
