"""Tables in LaTeX. The source is only parsed: TeX is never run.

pandoc gives up on much of what real tables hold (tabularx, \\tabularnewline, \\cmidrule(lr)), so
rows and cells are split here, and pylatexenc turns each cell into text.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pylatexenc import latex2text, latexwalker, macrospec

from reproof.errors import InputError
from reproof.importers.readers.grid import WIDEST_SPAN, Cell, Grid
from reproof.importers.readers.text import read_text

MOST_INPUTS = 500
LONGEST_TEXT = 5_000

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"
_OPTION = r"(?:\s*\[[^\]]*\])?"
_COMMENT = re.compile(r"(?<!\\)((?:\\\\)*)%.*|\\begin\{comment\}(?s:.*?)\\end\{comment\}")
_INPUT = re.compile(
    r"\\(?:input|include|est(?:input|auto|wide)|[eE]xpandable[iI]nput)\{([^{}#]+)\}"
)
_CONSTANT = re.compile(r"\\(?:(?:re)?newcommand\*?\{?|def)\\([A-Za-z]+)\}?\s*\{([^{}#\\]{0,60})\}")
_DEFINITION = re.compile(
    rf"\\(?:(?:re)?newcommand\*?\s*\{{?|def)\\[A-Za-z@]+\}}?[#\d]*{_OPTION}{_OPTION}\s*{_GROUP}"
)
_TABULAR = re.compile(
    r"\\(?P<side>begin|end)\{(?P<kind>tabular[*xy]?|longtable\*?|xltabular|(?:long|tall)?tblr|"
    r"supertabular|(?:long)?tabu|NiceTabular)\}"
)
_HAS_WIDTH = ("tabular*", "tabularx", "tabulary", "xltabular")
_FLOAT = re.compile(r"\\(begin|end)\{(?:sideways)?table\*?\}")
_CAPTION = re.compile(rf"\\caption(?:of\{{table\}})?\*?{_OPTION}\s*({_GROUP})")
_OWN_NUMBER = re.compile(r"\\renewcommand\s*\{?\\thetable\}?\s*\{([\w.]+)\}")
_BREAK = re.compile(
    r"(?P<row>(?:\\\\\*?|\\tabularnewline|\\cr\b)(?:\s*\[-?[\d.]*\s*(?:[a-z]{2}|\\\w+)\])?)"
    r"|(?P<open>\{|\\begin\b)|(?P<close>\}|\\end\b)|(?P<cell>&)|\\."
)
_INVISIBLE = re.compile(
    rf"\\(?:(?:top|mid|bottom)rule|addlinespace|hdashline){_OPTION}|\\hline|\\end(?:first)?head"
    rf"|\\(?:cmidrule|cline|cdashline){_OPTION}(?:\([^)]*\))?\s*{_GROUP}"
    rf"|\\(?:noalign|[hv]space\*?|[hv]?phantom|label|hhline|rowcolor|cellcolor|color|footnote|tnote)"
    rf"{_OPTION}\s*{_GROUP}|\\(?:rule|setlength|fontsize){_OPTION}{_GROUP}{_GROUP}"
    rf"|\\specialrule(?:{_GROUP}){{3}}|\\[hv]skip\s*-?[\d.]+\s*[a-z]{{2}}"
    # Commands whose last argument is the text.
    rf"|\\multirow{_OPTION}{_GROUP}{_OPTION}(?:{_GROUP}|\*){_OPTION}"
    rf"|\\(?:textcolor|parbox|raisebox|rotatebox|scalebox){_OPTION}{_GROUP}"
    rf"|\\(?:makecell|shortstack|thead|specialcell|makebox|tablenum|num)\b{_OPTION}{_OPTION}"
    rf"|\\begin\{{(?:tabular|minipage)\}}{_OPTION}{_GROUP}|\\(?:begin|end)\{{[\w*]+\}}{_OPTION}"
)
_SPAN = re.compile(
    rf"\\multicolumn\s*\{{?\s*(\d+)\s*\}}?\s*(?:{_GROUP}|[lcr])|\\SetCell\[c=(\d+)\]"
)
_PLAIN = re.compile(r"[\w .,()\[\]*<>=/:;+-]*")
_POWER = re.compile(r"(?<=10)\^\{?(-?\d+)\}?")
_SYMBOLS = {"ast": "*", "star": "*", "textasteriskcentered": "*", "textminus": "-", "dag": "†"}
_SYMBOLS |= {"textless": "<", "textgreater": ">", "newline": " ", "\\": " ", ",": "", "!": ""}


def read_latex(path: Path) -> list[Grid]:
    """Every tabular of a document or a fragment, with the caption and the notes of its float."""
    source = _with_inputs(path, path.parent, [])
    constants = dict(_CONSTANT.findall(source))
    own_numbers = [found[1] for found in _OWN_NUMBER.finditer(source)]
    source = _DEFINITION.sub("", source)
    source = re.sub(r"\\([A-Za-z]+)", lambda name: constants.get(name[1], name[0]), source)
    spans = list(_tabulars(source))
    if not spans:
        # esttab's `fragment` option writes the rows alone.
        return [Grid(_rows(source))]
    grids, captions = [], [found.start() for found in _CAPTION.finditer(source)]
    for start, body, end in spans:
        first, last = _float_around(source, start, end)
        inside = [at for at in captions if first <= at < last]
        grid = Grid(_rows(_CAPTION.sub("", body)), notes=_text(_notes(source[end:last])))
        if inside:
            at = max((at for at in inside if at < start), default=inside[0])
            caption = _CAPTION.match(source, at)
            grid.caption = _text(caption[1]) if caption else ""
            if len(captions) == len(own_numbers):
                grid.caption = f"Table {own_numbers[captions.index(at)]}: {grid.caption}"
            elif len(spans) > 1 and "\\begin{document}" in source:
                tables = [each for each in captions if _is_of_table(source, each, spans)]
                grid.caption = f"Table {tables.index(at) + 1}: {grid.caption}"
        grids.append(grid)
    return grids


def _with_inputs(path: Path, folder: Path, seen: list[Path]) -> str:
    """The source without comments, and with the files of its own folder that it includes."""
    seen.append(path.resolve())
    if len(seen) > MOST_INPUTS:
        raise InputError(
            f"includes more than {MOST_INPUTS} files; import the tables' files directly"
        )

    def included(command: re.Match[str]) -> str:
        for name in (f"{command[1].strip()}.tex", command[1].strip()):
            file = (folder / name).resolve()
            if file.is_relative_to(folder.resolve()) and file.is_file() and file not in seen:
                return _with_inputs(file, folder, seen)
        return ""

    return _INPUT.sub(included, _COMMENT.sub(lambda found: found[1] or "", read_text(path)))


def _tabulars(source: str) -> Iterator[tuple[int, str, int]]:
    """The start, rows and end of each outermost tabular."""
    opened: list[re.Match[str]] = []
    for found in _TABULAR.finditer(source):
        if found["side"] == "begin":
            opened.append(found)
        elif opened and (begin := opened.pop()) and not opened:
            body = source[begin.end() : found.start()]
            count = 2 if begin["kind"] in _HAS_WIDTH else 1
            arguments = rf"(?:\s*to\s*\S+)?(?:\s*(?:\[(?:[^\]{{}}]|{_GROUP})*\])?\s*{_GROUP})"
            # tabularray takes its notes among those arguments.
            head = re.match(rf"{arguments}{{{count}}}|", body)
            notes = re.findall(rf"note\{{\w*\}}=({_GROUP})", head[0] if head else "")
            body = "\\\\".join([body[head.end() if head else 0 :], *notes])
            # A longtable's footer is written before its body.
            body = re.sub(r"(?s)\\endfirsthead.*?\\endhead", r"\\endhead", body)
            body = re.sub(r"(?s)\\endhead(.*)\\end(?:last)?foot(.*)", r"\2\\\\\1", body)
            yield begin.start(), body, found.end()
    if opened:
        line = source.count("\n", 0, opened[0].start()) + 1
        raise InputError(f"{opened[0][0]} has no matching \\end", place=f"line {line}")


def _float_around(source: str, start: int, end: int) -> tuple[int, int]:
    before = [*_FLOAT.finditer(source, 0, start)][-1:]
    after = _FLOAT.search(source, end)
    if before and before[0][1] == "begin" and after:
        return before[0].start(), after.start()
    following = _TABULAR.search(source, end)
    return start, min(end + 500, following.start() if following else len(source))


def _is_of_table(source: str, caption: int, spans: list[tuple[int, str, int]]) -> bool:
    first, _ = _float_around(source, caption, caption)
    return first < caption or any(start < caption < end for start, _, end in spans)


def _notes(after: str) -> str:
    """What follows the last tabular of a float."""
    ends = [found.end() for found in _TABULAR.finditer(after)]
    return after[ends[-1] if ends else 0 :]


def _rows(body: str) -> list[list[Cell]]:
    rows: list[list[Cell]] = [[]]
    depth = start = column = 0
    for found in _BREAK.finditer(body + " \\\\"):
        depth = max(depth + (found.lastgroup == "open") - (found.lastgroup == "close"), 0)
        if depth or found.lastgroup not in ("row", "cell"):
            continue
        source, start = body[start : found.start()], found.end()
        spanning = _SPAN.search(source)
        # tabularray writes an & for every column that a cell covers, and LaTeX for none.
        span = min(int(spanning[1] or spanning[2]), WIDEST_SPAN) if spanning else 1
        if text := _text(_SPAN.sub("", source)):
            rows[-1].append(Cell(text, column, span))
        column += span if spanning and spanning[1] else 1
        if found.lastgroup == "row":
            rows.append([])
            column = 0
    return rows


def _text(source: str) -> str:
    source = _INVISIBLE.sub("", source[:LONGEST_TEXT]).strip()
    if not _PLAIN.fullmatch(source):
        source = re.sub(r"\\sym\b|\\textsuperscript|(?<!\\)\$|\\[()]", "", source)
        source = _POWER.sub(r"^\1", source)
        converter, macros = _converter()
        source = converter.latex_to_text(source, latex_context=macros)
        source = re.sub(r"(?<!10)\^", "", source)
    return " ".join(source.replace("--", "–").split())


@cache
def _converter() -> tuple[latex2text.LatexNodes2Text, macrospec.LatexContextDb]:
    texts = latex2text.get_default_latex_context_db()
    symbols = [latex2text.MacroTextSpec(name, text) for name, text in _SYMBOLS.items()]
    wrappers = ("mbox", "texttt", "textsf", "textup", "textnormal", "ensuremath")
    symbols += [latex2text.MacroTextSpec(name, discard=False) for name in wrappers]
    texts.add_context_category("tables", symbols, prepend=True)
    macros = latexwalker.get_default_latex_context_db()
    # Or a line break would take an interval that follows it for its option.
    macros.add_context_category("tables", [macrospec.MacroSpec("\\")], prepend=True)
    return latex2text.LatexNodes2Text(texts), macros
