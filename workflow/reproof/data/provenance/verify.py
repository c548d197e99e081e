"""Checking that a data file is the one that its provenance YAML describes."""

from pathlib import Path

from reproof.data.provenance.checksum import checksum
from reproof.errors import InputError, quoted, unknown
from reproof.spec.source import Provenance, data_stem, is_external, provenance_path

FETCH_COMMAND = "snakemake --cores 1 fetch"
DIGITS_SHOWN = 12


def verify(path: Path, provenance: Provenance | None) -> None:
    """Refuse a file that is absent, or has changed since its checksum was recorded."""
    if not path.is_file():
        raise _absent(path, provenance)
    if provenance and provenance.sha256 and (found := checksum(path)) != provenance.sha256.lower():
        recorded = f"{provenance.sha256[:DIGITS_SHOWN]}… in {provenance_path(path)}"
        advice = f"restore the file or, if the change is meant, write `sha256: {found}` there"
        raise InputError(f"does not have the checksum {recorded}; {advice}", path)


def _absent(path: Path, provenance: Provenance | None) -> InputError:
    if provenance and provenance.url and is_external(path):
        return InputError(f"has not been downloaded; run `{FETCH_COMMAND}`", path)
    if path.is_dir():
        return InputError("is a folder, not a data file", path)
    if "*" in str(path) or "?" in str(path):
        advice = "to stack several, write a script in workflow/prepare/"
        return InputError(f"is a pattern, but one data file is expected here; {advice}", path)
    beside = [each.name for each in sorted(path.parent.glob("[!.]*")) if each.suffix != ".yaml"]
    if alike := [name for name in beside if data_stem(Path(name)) == data_stem(path)]:
        return InputError(f"no such data file; did you mean {quoted(alike[0])}?", path)
    cause = unknown("data file", path.name, beside).cause if beside else "no such data file"
    return InputError(cause, path)
