"""Downloading data that may not be redistributed. Nothing else in a build touches a network."""

import tempfile
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from reproof.data.provenance.checksum import checksum
from reproof.data.provenance.verify import DIGITS_SHOWN, verify
from reproof.errors import InputError, located
from reproof.spec.source import is_external, load_provenance, provenance_path

PATIENCE_SECONDS = 60
BLOCK_BYTES = 1 << 20


def fetch(data_path: Path) -> bool:
    """Download a file of data/external/ unless it is there, and say whether that was needed.

    Only a whole file with the recorded checksum ever gets the name, and none is overwritten.
    """
    if not is_external(data_path):
        return False
    provenance = load_provenance(data_path)
    if data_path.exists():
        verify(data_path, provenance)
        return False
    if not (provenance and provenance.url and provenance.sha256):
        cause = f"needs a `url` and a `sha256` before {data_path.name} can be downloaded"
        raise InputError(cause, provenance_path(data_path))
    data_path.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(prefix=".", dir=data_path.parent) as folder,
        located(data_path),
    ):
        partial = Path(folder) / data_path.name
        _download(provenance.url, partial)
        if (found := checksum(partial)) != provenance.sha256.lower():
            sums = f"{found[:DIGITS_SHOWN]}…, not {provenance.sha256[:DIGITS_SHOWN]}…"
            raise _failure(provenance.url, f"its checksum is {sums}")
        partial.replace(data_path)
    return True


def _download(url: str, target: Path) -> None:
    try:
        with urlopen(url, timeout=PATIENCE_SECONDS) as response, target.open("wb") as file:
            while block := response.read(BLOCK_BYTES):
                file.write(block)
            if getattr(response, "length", None):
                raise _failure(url, f"it was cut short after {file.tell():,} bytes")
    except HTTPError as error:
        raise _failure(url, f"the server answered {error.code} {error.reason}") from None
    except (OSError, HTTPException, ValueError) as error:
        raise _failure(url, str(getattr(error, "reason", error))) from None


def _failure(url: str, cause: str) -> InputError:
    advice = "try again, or put a copy of the file there by hand"
    return InputError(f"could not be downloaded from {url}: {cause}; {advice}")
