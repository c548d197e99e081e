"""Which data files are private, and keeping those out of Git."""

import re
from collections.abc import Iterable
from pathlib import Path

from reproof.data.provenance.checksum import checksum
from reproof.errors import InputError
from reproof.spec.source import EXTERNAL, RAW, data_stem, load_provenance, provenance_path

# What may share a data file's stem without being other data: its description, or code.
NOT_DATA = frozenset(
    {".yaml", ".yml", ".pdf", ".md", ".doc", ".docx", ".py", ".r", ".do", ".dct", ".sps", ".sas"}
)
DERIVED = "data/derived/"
BLOCK_START = (
    "# Private data. reproof drops a file from this list once it is marked redistributable."
)
BLOCK_END = "# End of private data."
_BLOCK = re.compile(
    rf"^{re.escape(BLOCK_START)}\r?\n(.*?)^{re.escape(BLOCK_END)}\r?$\n?", re.M | re.S
)


def why_private(root: Path, file: Path) -> str:
    """Why a data file may not be passed on; empty if it may. `file` starts from `root`."""
    path, description = root / file, provenance_path(file).as_posix()
    provenance = load_provenance(path)
    if provenance is None and (root / description).is_file():
        return f"{description} describes another file"
    if provenance is None or not provenance.redistributable:
        return f"{description} does not say `redistributable: true`"
    if provenance.sha256:
        is_other = path.is_file() and checksum(path) != provenance.sha256.lower()
        return f"it does not have the checksum in {description}" if is_other else ""
    if is_ambiguous(path):
        return (
            f"{description} could just as well describe {same_stem(path)[0].name}; add "
            "`file: NAME` there, with the name of the file that it describes"
        )
    return ""


def is_ambiguous(path: Path) -> bool:
    """Whether the file's YAML licenses a file, and does not say which of several it means."""
    provenance = load_provenance(path)
    if not provenance or not provenance.redistributable or provenance.file or provenance.sha256:
        return False
    return bool(same_stem(path))


def same_stem(path: Path) -> list[Path]:
    """The other data files that this one's YAML could be taken to describe."""
    folder = provenance_path(path).parent
    folders = [folder, folder.with_name(EXTERNAL)] if folder.name == RAW else [folder]
    files = (file for one in folders if one.is_dir() for file in sorted(one.iterdir()))
    return [
        file
        for file in files
        if data_stem(file) == data_stem(path) and file != path and file.is_file()
        if file.suffix.lower() not in NOT_DATA
    ]


def update_gitignore(root: Path, added: Iterable[Path] = ()) -> None:
    """Make the project's .gitignore list its private data files and data/derived/.

    Git cannot read the data's YAML files, so their decisions are copied into one block, and the
    rest of the file is left as it is. The block lists `added` and what it listed before, for as
    long as they are private, and every file of data/raw/ that is marked `redistributable: false`.
    """
    path = root / ".gitignore"
    text = path.read_bytes().decode(errors="surrogateescape") if path.exists() else ""
    block = _BLOCK.search(text)
    before, after = (text[: block.start()], text[block.end() :]) if block else (text, "")
    listed = [re.sub(r"\\(.)", r"\1", line) for line in block[1].splitlines()] if block else []
    files = {Path(line.lstrip("/")) for line in listed if line.strip() and line[-1] != "/"}
    private = [f for f in {*files, *added, *_marked_private(root)} if _stays_private(root, f)]
    lines = sorted("/" + re.sub(r"[\\*?\[\]]| $", r"\\\g<0>", f.as_posix()) for f in private)
    if not {DERIVED, f"/{DERIVED}"} & set((before + after).splitlines()):
        lines.insert(0, f"/{DERIVED}")
    if lines:
        before += "\n" * (not before.endswith("\n") and bool(before))
        before += "".join(f"{line}\n" for line in (BLOCK_START, *lines, BLOCK_END))
    if before + after != text:
        path.write_bytes((before + after).encode(errors="surrogateescape"))


def _marked_private(root: Path) -> Iterable[Path]:
    for path in (root / "data" / RAW).rglob("*.*"):
        if path.suffix.lower() not in NOT_DATA and path.is_file():
            try:
                provenance = load_provenance(path)
            except InputError:
                continue  # Whatever reads the file reports this.
            if provenance and "redistributable" in provenance.model_fields_set:
                yield from [] if provenance.redistributable else [path.relative_to(root)]


def _stays_private(root: Path, file: Path) -> bool:
    try:
        return bool(why_private(root, file))
    except InputError:
        return True
