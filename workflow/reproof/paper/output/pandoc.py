"""Convert the LaTeX tree to Typst or HTML with pandoc.

Numbers, tables and figures pass through as markers, which are replaced afterwards. So pandoc's
input stays the same when only the results change, and its last output can be used again.
"""

import hashlib
import importlib.util
import json
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from reproof.errors import InputError
from reproof.files import replacing
from reproof.paper.templates import TEMPLATES
from reproof.paper.tree import INPUT, MAIN, Manifest, PlacedExhibit, ProseNumber

FILTER = TEMPLATES / "filter/paper.lua"
# The markers are private-use characters, which are removed from users' text.
# A number is one character, so that no fault can leave its index to be read as its value.
FIRST_NUMBER = 0xF0000
NUMBER = re.compile("[\U000f0000-\U000ffffd]|&#(9[89][0-9]{4}|10[0-4][0-9]{4});")
STRAY = re.compile("(?:\ue002|&#57346;)([0-9]+)")
EXHIBIT = re.compile("\ue005([0-9]+):([0-9]*)\ue005")
KEYED = re.compile(r"(?<=\\keyed\{)[0-9]+")
KEYED_DIGITS = re.compile(r"(\\keyed\{[0-9]+\})\{(?:[^{}]|\{[^{}]*\})*\}")
# A larger allocation area spares pandoc most of its garbage collection.
MEMORY = ("+RTS", "-A32m", "-RTS")
DEFINITIONS = (
    "\\newcommand{\\keyed}[2]{#1}\\newcommand{\\studypart}[1]{\\section*{\ue003#1}}"
    "\\newcommand{\\floatlimit}[1]{}"
    "\\newcommand{\\latexonly}[1]{}\\newcommand{\\mbox}[1]{\\textrm{#1}}"
    "\\newcommand{\\keeproom}{}\\newcommand{\\textbar}{|}\\newcommand{\\textasciigrave}{\ue004}"
)
ANNOTATION = re.compile("<annotation .*?</annotation>", re.DOTALL)
COMMENT = re.compile(r"(?<!\\)%")
NOT_CARRIED_OVER = "is undefined, or cannot be converted to HTML and Typst"


class Line(NamedTuple):
    """A line of LaTeX, with the file and line of the tree that it came from."""

    text: str
    file: str
    number: int


def _inlined(tree: Path, file: str, exhibits: list[str]) -> Iterator[Line]:
    r"""The file's lines, with each \input replaced by that file's lines or an exhibit's marker."""
    for number, text in enumerate((tree / file).read_text(encoding="utf-8").split("\n"), start=1):
        # pandoc would read the style's own macros; it has `DEFINITIONS` instead.
        text = text.replace("\\usepackage{reproof}", "")
        while (found := INPUT.search(text)) and not COMMENT.search(text, 0, found.start()):
            if not (tree / found[1]).is_file():
                break
            yield Line(text[: found.start()] + "%", file, number)
            if found[1] in exhibits:
                marker = f"\ue002{exhibits.index(found[1]) + 1}"
                yield from (Line(each, file, number) for each in ("{}", "", marker, ""))
            else:
                yield from _inlined(tree, found[1], exhibits)
            text = "{}" + text[found.end() :]
        yield Line(text, file, number)


def pandoc_program() -> Path:
    """The pandoc that comes with pypandoc. Another version on the PATH would give other output."""
    package = importlib.util.find_spec("pypandoc")
    assert package and package.origin
    return Path(package.origin).parent / "files/pandoc"


def convert(
    tree: Path,
    manifest: Manifest,
    to: str,
    write_number: Callable[[ProseNumber], str],
    cache: Path,
    more_contents: Mapping[str, str] = {},
) -> str:
    """The paper's body in the format `to`, with markers for `insert_exhibits` to replace.

    `more_contents` gives further entries for the contents, as titles by anchor. The file `cache`
    holds pandoc's last output.
    """
    lines = list(_inlined(tree, MAIN, list(manifest.exhibits)))
    source = KEYED_DIGITS.sub(r"\1{}", "\n".join(line.text for line in lines))
    source = DEFINITIONS + KEYED.sub(lambda index: chr(FIRST_NUMBER + int(index[0])), source)
    exhibits = [{"kind": each.kind, "label": each.label} for each in manifest.exhibits.values()]
    given = json.dumps({"exhibits": exhibits, "more": list(more_contents.items())})
    key = _digest(tree, source, given, to)
    cached_key, _, output = cache.read_text("utf-8").partition("\n") if cache.exists() else [""] * 3
    if cached_key != key:
        finished = _run_pandoc(tree, source, given, to)
        if finished.returncode:
            raise _error(finished.stderr, lines, manifest)
        output = ANNOTATION.sub("", finished.stdout)
        with replacing(cache) as draft:
            draft.write_text(f"{key}\n{output}", "utf-8")
    if stray := STRAY.search(output):
        cause = "a table or figure must stand between paragraphs, not inside a command"
        line = next(line for line in lines if line.text == f"\ue002{stray[1]}")
        raise manifest.error(cause, line.file, line.number)

    def written(marker: re.Match[str]) -> str:
        # MathML holds the character as an entity.
        return write_number(manifest.numbers[int(marker[1] or ord(marker[0])) - FIRST_NUMBER])

    return NUMBER.sub(written, output)


def insert_exhibits(
    body: str, manifest: Manifest, write_exhibit: Callable[[PlacedExhibit, str], str]
) -> str:
    """Replace the markers. `write_exhibit` is given each exhibit, and its number if it has one."""
    exhibits = list(manifest.exhibits.values())
    return EXHIBIT.sub(lambda found: write_exhibit(exhibits[int(found[1]) - 1], found[2]), body)


def with_numbered_caption(html: str, exhibit: PlacedExhibit, number: str) -> str:
    lead = f"<figcaption><b>{exhibit.kind.capitalize()} {number}:</b> "
    return html.replace("<figcaption>", lead, 1)


def _digest(tree: Path, *texts: str) -> str:
    """A hash of these texts, of the files that pandoc reads by itself, and of its version."""
    files = [path for path in tree.rglob("*") if path.suffix in (".bib", ".sty")]
    contents = [path.read_bytes() for path in sorted([*files, *FILTER.parent.glob("*.lua")])]
    versions = Path(__file__).read_bytes(), pandoc_program().stat().st_size
    return hashlib.sha256(repr((texts, contents, versions)).encode()).hexdigest()


def _run_pandoc(tree: Path, source: str, given: str, to: str) -> subprocess.CompletedProcess[str]:
    """`given` is the JSON that the filter reads."""
    with tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch) / "given.json").write_text(given)
        options = ["--from=latex+raw_tex-auto_identifiers", f"--to={to}", "--mathml", "--wrap=none"]
        options += [f"--lua-filter={FILTER}", f"--metadata=given:{file}", "--fail-if-warnings"]
        return subprocess.run(
            [pandoc_program(), *MEMORY, *options],
            input=source,
            cwd=tree,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )


def _error(report: str, lines: list[Line], manifest: Manifest) -> InputError:
    """Locate pandoc's complaint in the user's files."""

    def at(snippet: str, cause: str) -> InputError:
        pattern = re.compile(re.escape(snippet) + "(?![A-Za-z])" * snippet[-1:].isalpha())
        line = next((ln for ln in lines if pattern.search(COMMENT.split(ln.text)[0])), None)
        return manifest.error(cause, line.file, line.number) if line else InputError(cause, "paper")

    if leftover := re.search(r"^leftover: (\\begin\{.*?\}|\\[A-Za-z]+|.*)", report, re.MULTILINE):
        return at(leftover[1], f"{leftover[1]} {NOT_CARRIED_OVER}")
    if label := re.search(r"^unnumbered: (.*)", report, re.MULTILINE):
        return at(
            f"{{{label[1]}}}",
            "this \\label does not belong to a numbered section, equation, table or figure",
        )
    if formula := re.search(r"Could not convert TeX math (.*?), rendering as TeX", report, re.S):
        if macro := re.search(r"unexpected control sequence (\\[A-Za-z]+)", report):
            return at(macro[1], f"{macro[1]} {NOT_CARRIED_OVER}")
        longest = max(re.split(r"\\text\{[^ -~]\}|\n", formula[1]), key=len).strip()
        return at(longest, "pandoc cannot convert this formula for the web page or Typst")
    if place := re.search(r"\(line (\d+), column \d+\):\n(.*)", report):
        file = re.search(r"bibliography file (\S+\.bib)", report)
        line = (
            Line("", file[1], int(place[1])) if file else lines[min(int(place[1]), len(lines)) - 1]
        )
        return manifest.error(f"pandoc cannot read this line: {place[2]}", line.file, line.number)
    return InputError(f"pandoc: {report.strip()[:500]}", "paper")
