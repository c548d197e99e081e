"""A file's SHA-256. It stands alone because every start of Snakemake imports it."""

import hashlib
from pathlib import Path


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
