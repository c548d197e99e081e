"""Running Snakemake from a command."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from reproof.errors import InputError
from reproof.pipeline.logs import causes_of_failure
from reproof.spec.project import Project

LINES_SHOWN = 12


def snakemake(
    root: Path, settings: dict[str, Any], *arguments: str, more: dict[str, str] | None = None
) -> str:
    """Run Snakemake in the project at `root`, and give its standard output.

    `settings` are its `--config` values, and `more` are further environment variables.
    """
    words = [f"{key}={json.dumps(value)}" for key, value in settings.items()]
    command = [sys.executable, "-m", "snakemake", *arguments, *["--config"] * bool(words), *words]
    started = time.time()
    done = subprocess.run(
        command,
        cwd=root,
        env=os.environ | (more or {}),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        causes = list(causes_of_failure(Project(root), started).values())
        lines = causes or done.stderr.strip().splitlines()[-LINES_SHOWN:]
        raise InputError("\n".join(["the build failed:", *lines]))
    return done.stdout


def is_up_to_date(root: Path, settings: dict[str, Any]) -> bool:
    """Whether `snakemake` would have nothing to do."""
    rows = summary_rows(snakemake(root, settings, "--summary", "--cores", "1"))
    return all(row["plan"] == "no update" for row in rows)


def summary_rows(output: str) -> list[dict[str, str]]:
    """The table that `--summary` or `--detailed-summary` prints, with a row for each output."""
    header, *rows = (
        line.split("\t") for line in output[output.index("output_file\t") :].split("\n")
    )
    # A shell command may hold tabs, and comes before the last two columns.
    return [
        dict(zip(header, row, strict=False)) | {"plan": row[-1]}
        for row in rows
        if len(row) >= len(header)
    ]
