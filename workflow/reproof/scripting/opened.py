"""Which files and folders a user's script reads while it runs, from Python's audit events."""

import inspect
import os
import site
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

READING_EVENTS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
ENGINE = f"{Path(__file__).parents[1]}{os.sep}"
SYSTEM_FOLDERS = ("/dev", "/etc", "/proc", "/sys", "/usr/share")


def watch_scripts(folder: Path, on_read: Callable[[Path], None]) -> None:
    """From now on, call `on_read` with each path that is read for a script in this folder.

    That includes what a library opens for the script, as `pandas.read_csv` does, but not the
    libraries' own files, nor what the engine reads. An audit hook cannot be removed, so this is
    only for a process that runs one job.
    """
    scripts = f"{folder.absolute()}{os.sep}", f"{folder.resolve()}{os.sep}", f"{folder}{os.sep}"
    libraries = [*map(sysconfig.get_path, ("stdlib", "purelib")), *site.getsitepackages()]
    ignored = [Path(each) for each in (*libraries, *SYSTEM_FOLDERS)]
    written: set[Path] = set()

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in READING_EVENTS or not isinstance(arguments[0], str | os.PathLike):
            return
        frame = inspect.currentframe()
        if not _is_for_a_script(frame and frame.f_back, scripts):
            return
        path = Path(os.path.abspath(arguments[0]))  # noqa: PTH100 (a link keeps its own name)
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT):
            written.add(path)
        elif path not in written and not any(map(path.is_relative_to, ignored)):
            on_read(path)

    sys.addaudithook(hook)


def imported_from(root: Path) -> list[Path]:
    """The files of the user's own modules that have been imported from inside this folder."""
    files = (getattr(module, "__dict__", {}).get("__file__") for module in sys.modules.values())
    inside, outside = f"{root.resolve()}{os.sep}", (ENGINE, f"{sys.prefix}{os.sep}")
    own = (file for file in files if isinstance(file, str) and not file.startswith(outside))
    return [Path(file) for file in own if file.startswith(inside)]


def _is_for_a_script(frame: FrameType | None, scripts: tuple[str, ...]) -> bool:
    """Whether the nearest caller is a script, rather than the engine or an import."""
    while frame:
        file = frame.f_code.co_filename
        if file.startswith((ENGINE, "<frozen importlib")):
            return False
        if file.startswith(scripts):
            return True
        frame = frame.f_back
    return False
