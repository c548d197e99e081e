"""Digests of what a job depends on. Content decides, never a timestamp."""

import hashlib
import json
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from reproof.data.provenance.checksum import checksum
from reproof.files import replacing
from reproof.rules import ENGINE

# What a job's results depend on besides the engine.
LIBRARIES = (
    *("formulaic", "linearmodels", "matplotlib", "numpy", "pandas", "pyarrow", "pypandoc_binary"),
    *("pypdf", "pyreadstat", "python_calamine", "rdata", "rdrobust"),
    *("scipy", "stargazer", "statsmodels", "typst", "xlsxwriter"),
    "python_docx",
    "within_py",
)
# A larger file is read again only when its signature changes.
LARGE_FILE = 1 << 20


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:20]


def file_digest(path: Path) -> str | None:
    return checksum(path) if path.is_file() else None


def files_under(path: Path) -> list[Path]:
    """A file itself, or the files in a folder and in the folders that it holds or links to."""
    return sorted(map(Path, _walk(str(path), ()))) if path.is_dir() else [path] * path.is_file()


def _walk(folder: str, above: tuple[int, ...]) -> Iterator[str]:
    # A link may lead back to a folder that holds it.
    if (inode := Path(folder).stat().st_ino) not in above:
        for entry in os.scandir(folder):
            if entry.is_file():
                yield entry.path
            elif entry.is_dir() and entry.name != "__pycache__":
                yield from _walk(entry.path, (*above, inode))


def signature(path: Path) -> list[int] | None:
    """Changes whenever the file does: unlike its modification time, its ctime cannot be set."""
    if not path.exists():
        return None
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]


def content_digest(path: Path, scratch: Path) -> str | None:
    """Of a file, or of all that a folder holds; None if there is no such path."""
    if path.is_dir():
        # Snakemake keeps a hidden time stamp in a folder that is a rule's output.
        files = (file for file in files_under(path) if not file.name.startswith("."))
        return digest([(file.relative_to(path), content_digest(file, scratch)) for file in files])
    found = signature(path)
    if not found or found[0] < LARGE_FILE:
        return file_digest(path)
    memo = scratch / "digests" / f"{digest(path.absolute())}.json"
    if (saved := read_json(memo)).get("signature") != found:
        saved = {"signature": found, "checksum": checksum(path)}
        write_json(memo, saved)
    return str(saved["checksum"])


@cache
def engine_digest() -> str:
    """Of the engine's code and templates, and of the versions of its libraries."""
    parts = (
        part for part in sorted(ENGINE.iterdir()) if part.name not in ("bundled", "__pycache__")
    )
    code = hashlib.sha256(b"".join(f.read_bytes() for part in parts for f in files_under(part)))
    # Reading the folders' names is many times as fast as importlib.metadata.
    installed = (path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
    versions = {name for name in installed if name.partition("-")[0].lower() in LIBRARIES}
    return digest(code.hexdigest(), sorted(versions))


def read_json(path: Path) -> dict[str, Any]:
    """What `write_json` saved, or nothing."""
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def write_json(path: Path, content: dict[str, Any]) -> None:
    """In one step, since other jobs may be reading the file."""
    with replacing(path) as draft:
        draft.write_text(json.dumps(content), encoding="utf-8")
