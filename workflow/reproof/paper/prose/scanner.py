"""Expand macros in LaTeX source while keeping line numbers, so that errors name the right line."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from reproof.errors import InputError, located

TOKEN = re.compile(
    r"""(?P<percent>(?<=[0-9])%(?=[ .,;)]+[a-z(]))
    | %[^\n]*
    | \\begin\{verbatim\}.*?\\end\{verbatim\} | \\verb\*?(?P<fence>[^A-Za-z])[^\n]*?(?P=fence)
    | \\(?:url|href)\{[^}]*\}
    | \\(?P<name>[A-Za-z]+) | \\. | (?P<brace>[{}])""",
    re.DOTALL | re.VERBOSE,
)
OPTION = re.compile(r"\s*\[((?:[^\]{}]|\{[^{}]*\})*)\]")
OPENING = re.compile(r"\s*(?:%[^\n]*\n\s*)*\{")
NAME = re.compile(r"(?:[^{}\n]|\n(?!\s*\n)|\{[^{}]*\})*(?=\})")


class Passage(NamedTuple):
    """Some LaTeX, and the line of its file on which it starts."""

    text: str
    line: int


@dataclass(frozen=True)
class Call:
    """One use of a macro."""

    name: str
    star: str
    options: list[str]
    argument: str
    """The first argument, read as it stands: a % in a key starts no comment."""
    passages: list[Passage]
    file: Path
    line: int

    def rewritten(self, argument: str, name: str = "") -> str:
        options = "".join(f"[{option}]" for option in self.options)
        return f"\\{name or self.name}{self.star}{options}{{{argument}}}"


class Macro(NamedTuple):
    """A macro's arguments, and the function that gives its replacement."""

    expand: Callable[[Call], str]
    named: bool = True
    """Whether it takes a name as its first argument."""
    passages: int = 0
    """The number of arguments after that, which are LaTeX."""


def expand(passage: Passage, file: Path, macros: Mapping[str, Macro]) -> str:
    """Replace each use of these macros. Comments and verbatim text are left alone."""
    text = passage.text

    def line_at(position: int) -> int:
        return passage.line + text.count("\n", 0, position)

    pieces, copied, position, opened = [], 0, 0, []
    while token := TOKEN.search(text, position):
        position = token.end()
        if token["brace"] == "{":
            opened.append(position)
        elif token["brace"] and not opened:
            raise InputError("this } has no matching {", file, f"line {line_at(position)}")
        elif token["brace"]:
            opened.pop()
        elif token["percent"]:
            cause = "this % would hide the rest of the line; write \\% for per cent"
            raise InputError(cause, file, f"line {line_at(position)}")
        elif macro := macros.get(token["name"]):
            with located(file, f"line {line_at(token.start())}"):
                call, position = _read_call(text, token, macro, file, line_at)
                replacement = macro.expand(call)
            lost = text.count("\n", token.start(), position) - replacement.count("\n")
            # Bare line ends, or an empty line, would start a paragraph.
            padding = "%\n" * lost + "{}" * (lost > 0 or not replacement)
            pieces += [text[copied : token.start()], replacement, padding]
            copied = position
    if opened:
        raise InputError("this { is never closed", file, f"line {line_at(opened[-1])}")
    return "".join([*pieces, text[copied:]])


def _read_call(
    text: str, token: re.Match[str], macro: Macro, file: Path, line_at: Callable[[int], int]
) -> tuple[Call, int]:
    name, position = token["name"], token.end()
    star, options, argument, passages = "", [], "", []
    wanted = macro.named + macro.passages
    malformed = InputError(f"\\{name} needs {wanted} argument{'s' * (wanted > 1)} in braces")
    if macro.named:
        star = "*" * text.startswith("*", position)
        position += len(star)
        while option := OPTION.match(text, position):
            options.append(option[1])
            position = option.end()
        opening = OPENING.match(text, position)
        if not opening or not (found := NAME.match(text, opening.end())):
            raise malformed
        argument, position = " ".join(found[0].split()), found.end() + 1
    for _ in range(macro.passages):
        opening = OPENING.match(text, position)
        if not opening or (end := _closing_brace(text, opening.end())) is None:
            raise malformed
        passages.append(Passage(text[opening.end() : end], line_at(opening.end())))
        position = end + 1
    return Call(name, star, options, argument, passages, file, line_at(token.start())), position


def _closing_brace(text: str, start: int) -> int | None:
    depth = 1
    for token in TOKEN.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(token["brace"], 0)
        if not depth:
            return token.start()
    return None


def read_source(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            "this file is not in the UTF-8 encoding; save it as UTF-8", path, f"line {line}"
        ) from None
