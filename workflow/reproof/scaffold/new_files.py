"""Writing several new files: all of them or none, and never over one that exists."""

import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from reproof.errors import InputError

Content = str | Path
"""A file's text, or the file to copy."""


def write_new(
    files: Mapping[Path, Content], advice: str, then: Callable[[], None] | None = None
) -> None:
    """Write the files and call `then`. If either fails, remove what was written.

    `advice` tells the user what to do if one of the files already exists.
    """
    if taken := [path for path in files if os.path.lexists(path)]:
        others = f" (as do {len(taken) - 1} other files)" if taken[1:] else ""
        raise InputError(f"already exists{others}, so nothing was written; {advice}", taken[0])
    made: list[Path] = []
    path = None
    try:
        for path, content in files.items():
            for folder in reversed(path.parents):
                if not folder.is_dir():
                    folder.mkdir()
                    made.append(folder)
            _write(path, content, made)
        if then:
            then()
    except BaseException as error:
        for new in reversed(made):
            with suppress(OSError):
                new.rmdir() if new.is_dir() else new.unlink()
        if isinstance(error, OSError):
            cause = "is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise InputError(f"{cause}, so nothing was written", error.filename or path) from None
        raise


def _write(path: Path, content: Content, made: list[Path]) -> None:
    with path.open("xb") as target:
        made.append(path)
        if isinstance(content, str):
            target.write(content.encode())
            return
        with content.open("rb") as source:
            shutil.copyfileobj(source, target)
