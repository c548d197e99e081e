"""Compile a document only if something that it uses has changed since it was last compiled."""

import datetime
import hashlib
import json
import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from reproof.documents.latexmk import Compiled, compile_document, latex_log
from reproof.documents.layout import Documents
from reproof.documents.transcript import exhibit_numbers
from reproof.spec.project import Project, is_generated_latex

# A use of \result, and its key as far as the first character that TeX might expand or drop.
RESULT = re.compile(
    rb"(?:\\|\\csname\s*)(?:reproof)?result(?![A-Za-z])"
    rb"\s*(?:\[[^\]{}%]*\]\s*)?(?:\{([^{}\\#%^~]*))?"
)
PACKAGES = (".sty", ".cls", ".tex")
NUMBER_ENTRY = b"\\entry number@"


def compile_if_changed(documents: Documents, document: str, date: datetime.date) -> Compiled:
    root = documents.project.root
    record = _record(documents.project, document)
    pdf = record.with_suffix(".pdf")

    def digest(compiled: Compiled) -> str:
        parts = document, date, compiled.pdf, *_state(root, compiled)
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    if record.exists() and pdf.exists():
        saved = json.loads(record.read_bytes())
        last = Compiled(pdf.read_bytes(), saved["read"], saved["installed"])
        files = (root / file for file in (*last.read, *last.installed))
        if all(map(Path.is_file, files)) and digest(last) == saved["digest"]:
            return last
    started = time.time_ns()
    compiled = compile_document(documents, document, date)
    saved = {"read": compiled.read, "installed": compiled.installed, "digest": digest(compiled)}
    numbers = exhibit_numbers(latex_log(documents.project, document).read_text("utf-8"))
    # The PDF may not show an edit that was saved while TeX ran.
    if all((root / file).stat().st_ctime_ns <= started for file in compiled.read):
        record.parent.mkdir(parents=True, exist_ok=True)
        pdf.unlink(missing_ok=True)
        record.write_text(json.dumps(saved | {"exhibits": numbers}), encoding="utf-8")
        pdf.write_bytes(compiled.pdf)
    return compiled


def numbers_in(project: Project, document: str) -> dict[str, str]:
    """The `exhibit_numbers` of the document as it was last compiled."""
    record = _record(project, document)
    return dict(json.loads(record.read_bytes()).get("exhibits", {})) if record.exists() else {}


def _record(project: Project, document: str) -> Path:
    return project.scratch / "documents" / f"{Path(document).stem}.json"


def _state(root: Path, compiled: Compiled) -> Iterator[object]:
    """The contents of the files that were read, without the numbers that are never asked for."""
    contents = {Path(file): (root / file).read_bytes() for file in compiled.read}
    installed = [*map(Path, compiled.installed)]
    # A personal package, as in ~/texmf, may define commands that use \result.
    personal = (p for p in installed if p.is_relative_to(Path.home()) and p.suffix in PACKAGES)
    written = (content for path, content in contents.items() if not is_generated_latex(path))
    wanted = _entries_asked_for([*written, *map(Path.read_bytes, personal)])
    for path, content in contents.items():
        lines = content.splitlines() if is_generated_latex(path) else [content]
        yield [one for one in lines if one.startswith(wanted) or not one.startswith(NUMBER_ENTRY)]
    yield [path.stat().st_mtime_ns for path in installed]


def _entries_asked_for(sources: Iterable[bytes]) -> tuple[bytes, ...]:
    """How the index's lines begin for the numbers that these sources can print.

    If a macro completes a key, that is every key with the same beginning.
    """
    starts = {start for source in sources for start in RESULT.findall(source)}
    return tuple(NUMBER_ENTRY + b"".join(start.split()) for start in starts)
