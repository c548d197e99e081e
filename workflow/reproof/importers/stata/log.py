"""Reading a Stata log, in text or SMCL, as the commands that it echoes, each with its output."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from reproof.errors import InputError
from reproof.importers.readers.text import require_file

SUFFIXES = (".log", ".smcl")
LARGEST_LOG_MB = 20
WIDEST_LINE = 255
DEFAULT_WIDTH = 79

_ECHO = re.compile(r"\.(?: |$)")
# Stata numbers the lines of a loop or a program as it reads them, and does not echo them again.
_BLOCK_LINE = re.compile(r" *\d+\.(?: |$)")
_OPENS_BLOCK = re.compile(r".*\b(foreach|forv\w*|while)\b.*\{$|(cap\w* )?pr(o|og|ogram)? (?!drop)")
_TEXT_OR_COMMENT = re.compile(
    r'"[^"\n]*"|(?P<comment>/\*.*?\*/|(?<!\S)///[^\n]*\n?|(?<!\S)//[^\n]*)', re.DOTALL
)
_DIRECTIVE = re.compile(r"\{(?P<name>[^\s{}:]+) ?(?P<argument>[^{}:]*)(?::(?P<text>[^{}]*))?\}")
_COLUMN = re.compile(r"\{col (\d+)\}")
# Braces that stand for themselves are kept in Unicode's private area until the directives are gone.
_CHARACTERS = {"|": "|", "-": "-", "+": "+", "-(": "\ue000", ")-": "\ue001", "S|": "$", "'g": "`"}
_CHARACTERS |= dict.fromkeys(("TT", "BT"), "-") | dict.fromkeys(("LT", "RT"), "|")


@dataclass
class Entry:
    """One command of a log, on one line and without comments, and what Stata printed after it."""

    line: int
    command: str
    output: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)
    """The commands inside it, if it is a loop or defines a program."""

    @property
    def failed(self) -> bool:
        return any(re.fullmatch(r"r\(\d+\);", line.strip()) for line in self.output)


def is_log(path: Path) -> bool:
    """Whether a file is a Stata log. A .txt file is one if it has a command after the prompt."""
    if path.suffix.lower() != ".txt" or not path.is_file():
        return path.suffix.lower() in SUFFIXES
    with path.open("rb") as file:
        return bool(re.search(rb"(?m)^(\{com\})?\. [a-z]{2,} [a-z]", file.read(100_000)))


def read_log(path: Path) -> list[Entry]:
    require_file(path, LARGEST_LOG_MB, "a Stata log")
    # Stata wraps long lines by bytes, and so may cut a letter of a label or a comment in two.
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    lines = list(enumerate(text.replace("\N{NO-BREAK SPACE}", " ").split("\n"), start=1))
    is_smcl = text.lstrip().startswith("{smcl}")
    if not (entries := _entries(_rendered(lines) if is_smcl else lines, wraps=not is_smcl)):
        raise InputError("is not a Stata log: no line starts with Stata's prompt '. '", path)
    return entries


def _rendered(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The numbered lines of SMCL as plain text."""
    rendered, begun = [], ""
    for number, line in lines:
        if line.endswith("{...}"):
            begun += line.removesuffix("{...}")
            continue
        line, begun, text = begun + line, "", ""
        for at, part in enumerate(_COLUMN.split(line)):
            if at % 2:
                text = text.ljust(min(int(part[:4]), WIDEST_LINE) - 1)
                continue
            # Directives nest only a few levels deep, and the innermost are replaced first.
            for _ in range(4):
                part = _DIRECTIVE.sub(_directive_text, part)
            text += part
        rendered.append((number, text.replace("\ue000", "{").replace("\ue001", "}")))
    return rendered


def _directive_text(found: re.Match[str]) -> str:
    argument, text = found["argument"].strip(), found["text"] or ""
    width = min(int(argument[:4]), WIDEST_LINE) if argument.isdecimal() else 0
    match found["name"]:
        case "c" | "char":
            return _CHARACTERS.get(argument, "+")
        case "hline" | ".-":
            return "-" * (width or DEFAULT_WIDTH)
        case "space":
            return " " * width
        case "ralign":
            return text.rjust(width)
        case "lalign":
            return text.ljust(width)
        case "center" | "centre" | "rcenter":
            return text.center(width)
    return text


def _entries(lines: list[tuple[int, str]], wraps: bool) -> list[Entry]:
    rule = next((line for _, line in lines[:5] if re.fullmatch("-{40,}", line)), "")
    width, has_semicolons = len(rule) or DEFAULT_WIDTH, False
    entries: list[Entry] = []
    at = depth = 0
    while at < len(lines):
        number, text = lines[at]
        last, at = text, at + 1
        while at < len(lines) and lines[at][1].startswith("> "):
            # Stata marks a line that it wrapped in the same way as one that the user continued.
            may_continue = has_semicolons or "///" in text.rpartition("\n")[2]
            is_full = wraps and len(last) >= width - 1 and not last.rstrip().endswith("///")
            last = lines[at][1]
            text += ("\n" if may_continue and not is_full else "") + last[2:]
            at += 1
        if not (prompt := _ECHO.match(text) or (depth > 0 and _BLOCK_LINE.match(text))):
            if entries:
                entries[-1].output.append(text)
            depth = 0 if text.strip() else depth
            continue
        for command in _commands(text[prompt.end() :], has_semicolons):
            if depth > 0:
                entries[-1].body.append(command)
                depth += command.endswith("{") - (command.startswith("}") or command == "end")
            else:
                entries.append(Entry(number, command))
                depth = int(bool(_OPENS_BLOCK.match(command)))
            if delimiter := re.match(r"#d\w* ?(;|cr)?", command):
                has_semicolons = delimiter[1] != "cr"
            elif size := re.fullmatch(r"set li\w* (\d{2,3})", command):
                width = int(size[1])
    return entries


def _commands(text: str, has_semicolons: bool) -> list[str]:
    """The commands on one echoed line, without comments and with single spaces."""
    bare = _TEXT_OR_COMMENT.sub(lambda found: " " if found["comment"] else found[0], text)
    parts = re.findall(r'(?:"[^"]*"|[^;])+', bare) if has_semicolons else [bare]
    commands = (" ".join(re.findall(r'(?:"[^"]*"|\S)+', part)) for part in parts)
    return [command for command in commands if command and not command.startswith("*")]
