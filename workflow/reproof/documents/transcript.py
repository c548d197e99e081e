"""Read the logs of TeX, BibTeX and Biber, for the first error and for the exhibits' numbers."""

import os
import re
from pathlib import Path

from reproof.documents.number_index import tex_name
from reproof.errors import InputError, unknown
from reproof.keyed import unknown_key
from reproof.paper.built import BuiltStudy
from reproof.paper.output.tex import BIBTEX_ERROR, first_tex_error
from reproof.spec.project import LATEX_PACKAGE, Project
from reproof.typeset.formats import format_number

UNKNOWN = re.compile(
    rf"Package {LATEX_PACKAGE} Error: Unknown (key|table|figure|claim|number format) '(.*)'"
)
BIBER = re.compile(r"\bERROR - (.*)|^sh: .*\b(biber: .*not found)", re.MULTILINE)
NUMBERED = re.compile(rf"^{LATEX_PACKAGE}: ((?:table|figure) \S+) is ([\w.-]+)$", re.MULTILINE)


def exhibit_numbers(tex: str) -> dict[str, str]:
    """The number that each exhibit got in a document, under "table study::name" and the like."""
    return dict(NUMBERED.findall(tex))


def first_error(project: Project, document: Path, tex: str, others: str, log: Path) -> InputError:
    """`tex` is TeX's transcript, and `others` what the other programs printed."""

    def own_file(name: str) -> Path | None:
        path = Path(os.path.normpath(document.parent / name))
        is_own = not path.is_absolute() and LATEX_PACKAGE not in (path.stem, *path.parts)
        return path if is_own and (project.root / path).is_file() else None

    if error := first_tex_error(tex):
        file, cause = own_file(error.file), error.cause
        line = error.line if file else 0
        if named := UNKNOWN.match(cause):
            cause = _advice(project, named[1], named[2]) or cause
            file = file or document
            line = _line_with(project.root / file, named[2], line)
        elif re.match(r"Command \\(result|showtable|showfigure) already", cause):
            cause += f". Rename yours, or write \\usepackage[prefixed]{{{LATEX_PACKAGE}}}"
        cause = cause.removeprefix(f"Package {LATEX_PACKAGE} Error: ")
        return InputError(
            cause + f" (see {log})" * (not line), file or document, f"line {line}" * bool(line)
        )
    if fault := BIBTEX_ERROR.search(others):
        file = own_file(fault[3])
        return InputError(f"BibTeX: {fault[1]}", file or document, f"line {fault[2]}" * bool(file))
    if fault := BIBER.search(others):
        return InputError(f"Biber: {fault[1] or fault[2]}", document)
    return InputError(f"latexmk failed; see {log}", document)


def _advice(project: Project, kind: str, name: str) -> str:
    """The same message as the built-in paper gives, with the nearest name that exists."""
    if kind == "number format":
        try:
            format_number(0, name)
        except InputError as refusal:
            return refusal.cause
        return ""
    study, marked, _ = name.partition("::")
    if not marked:
        return f"unknown {kind} '{name}'; name its study too, as in study::{name}"
    if not study:
        return ""
    if study not in project.study_files():
        return f"in '{name}': {unknown('study', study, project.study_files()).cause}"
    built, own = BuiltStudy(study, "", project.output(study)), name.partition("::")[2]
    if kind == "claim":
        return unknown(kind, own, [one.claim for one in built.claims]).cause
    error = (
        unknown_key(own, built.numbers)
        if kind == "key"
        else unknown(kind, own, built.exhibits[kind])
    )
    return f"unknown {kind} '{name}'; {error.cause.rpartition('; ')[2]}"


def _line_with(file: Path, name: str, reported: int) -> int:
    """TeX reports the end of a frame, a caption or an equation, so look back for the name."""
    lines = file.read_bytes().decode(errors="replace").split("\n")[: reported or None]
    wanted = re.compile(re.escape(name) + r"(?![\w/])")
    spelled = (tex_name(re.split(r"(?<!\\)%", line)[0].replace("}", "}|")) for line in lines)
    return max((n for n, line in enumerate(spelled, 1) if wanted.search(line)), default=reported)
