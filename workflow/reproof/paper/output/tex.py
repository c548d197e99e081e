"""Run TeX's programs, and read their error messages."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

OPTIONS = ("-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "-file-line-error")
# A long message goes on in lines that begin with the package's name in brackets.
TEX_ERROR = re.compile(r"^(?:(\S[^\n:]*):(\d+):|!) (.*(?:\n\([\w-]+\) .*)*)", re.MULTILINE)
BIBTEX_ERROR = re.compile(r"^(.*)\n?---line (\d+) of file (.+)", re.MULTILINE)


class TexError(NamedTuple):
    """An error in TeX's log. The file is empty, and the line zero, if TeX does not give them."""

    cause: str
    file: str
    line: int
    context: str
    """The source up to and including the token at which TeX stopped."""


def run(command: list[str], folder: Path, epoch: int = 0) -> subprocess.CompletedProcess[str]:
    """Run a program with its clock set to `epoch`, in seconds since 1970."""
    clock = {"SOURCE_DATE_EPOCH": str(epoch), "FORCE_SOURCE_DATE": "1", "TZ": "UTC"}
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | clock | {"max_print_line": "10000", "openout_any": "p"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def read_if_written(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""


def first_tex_error(log: str) -> TexError | None:
    if not (error := TEX_ERROR.search(log)):
        return None
    context = log[error.end() :].strip().partition("\n")[0]
    cause = " ".join(re.sub(r"\n\(.*?\)", "", error[3]).split())
    cause = cause.removeprefix("LaTeX Error: ").rstrip(".")
    if cause == "Undefined control sequence" and (macros := re.findall(r"\\[A-Za-z@]+", context)):
        cause = f"undefined macro {macros[-1]}"
    elif cause == "Missing $ inserted":
        cause = "a $ is missing, or a _ or ^ outside mathematics needs a backslash"
    return TexError(cause, error[1] or "", int(error[2] or 0), context)
