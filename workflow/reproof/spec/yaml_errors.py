"""PyYAML's syntax errors, reworded to say how to correct the file."""

import re
from pathlib import Path

import yaml

from reproof.errors import InputError

# YAML gives these a meaning of their own at the start of a value.
SPECIAL = set("`%@!&*>|")


def syntax_error(error: yaml.MarkedYAMLError, text: bytes | str, file: Path | str) -> InputError:
    """The error to show. Its advice depends on the characters that PyYAML points at."""
    lines = (text if isinstance(text, str) else text.decode("utf-8-sig", "replace")).splitlines()
    # PyYAML marks where it gave up, and often where the construct that it was reading starts.
    end = error.problem_mark
    start = error.context_mark or end
    if not start or not end:
        return InputError(f"not valid YAML: {error.problem}", file)
    first_line, last_line = ("".join(lines[mark.line : mark.line + 1]) for mark in (start, end))
    opening, found = first_line[start.column :][:1], last_line[end.column :][:1]
    value = re.search(r": +(\S)", last_line[: end.column + 1])

    line = end.line
    if found == "\t":
        advice = "indent with spaces, not tabs"
    elif found == "\\":
        advice = "use single quotes around text with a backslash"
    elif last_line.startswith("---"):
        advice = "a line of dashes starts a second document; remove it, or put # before it"
    elif opening == found == "&":
        advice = f"this anchor is already defined on line {start.line + 1}; rename one of them"
    elif opening in SPECIAL:
        first = value[1] if value and value[1] in SPECIAL else opening
        advice = f"put quotes around a value that starts with {first}"
    elif opening in ("'", '"') and not found:
        line, advice = start.line, f"the quotation mark {opening} is never closed"
    elif opening in ("{", "["):
        advice = "inside { } or [ ], put quotes around a value with brackets or commas"
        if start.line < end.line:
            advice = f"the {opening} on line {start.line + 1} may not be closed; also, {advice}"
    elif error.context == "while scanning a simple key":
        line, advice = start.line, "expected `key: value`, with a space after the colon"
    elif value and value[1] in "{[-":
        advice = f"put quotes around a value that starts with {value[1]}"
    elif value and value[1] in "'\"":
        advice = "put one pair of quotes around the whole value"
    elif value and found == ":":
        advice = "put quotes around a value that contains a colon"
    elif found == ":":
        advice = "check the indentation, and that the line above has a space after its colon"
    else:
        advice = "check the indentation: keys at the same level must start in the same column"
    return InputError(f"not valid YAML: {advice}", file, f"line {line + 1}")
