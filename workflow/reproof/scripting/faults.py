"""Errors in a user's script, reported at the script's own line."""

import inspect
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from reproof.errors import InputError

LONGEST_CAUSE = 300


def script_faults(
    function: Callable[..., object], context: str = ""
) -> AbstractContextManager[None]:
    """Anything raised inside becomes an `InputError` in the file that defines this function."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None:
        return nullcontext()
    return faults_in(Path(code.co_filename), code.co_firstlineno, code.co_name, context)


@contextmanager
def faults_in(file: Path, line: int = 1, function: str = "", context: str = "") -> Iterator[None]:
    """Anything raised inside becomes an `InputError` at the last line of `file` that was reached.

    If none was, as when a function returned the wrong thing, it is reported at `line`.
    """
    # The user's code may import their own modules at any time, and must leave no __pycache__.
    setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    except Exception as error:
        if isinstance(error, InputError) and error.file:
            raise
        frames = traceback.extract_tb(error.__traceback__)
        reached = [frame.lineno for frame in frames if Path(frame.filename) == file]
        place = f"line {reached[-1] if reached else line}" + f" ({function})" * bool(function)
        cause = str(error) if isinstance(error, InputError) else _described(error)
        shown = os.path.relpath(file) if file.is_relative_to(Path.cwd()) else file
        raise InputError(cause, shown, ", ".join(filter(None, (place, context)))) from None
    finally:
        sys.dont_write_bytecode = setting


def _described(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:LONGEST_CAUSE]
