"""Telling a run that is under way from one that was killed.

Snakemake's own locks are files, which outlive a killed run and then refuse the next. The operating
system releases this lock however the run ends.
"""

import atexit
from typing import Any

from filelock import FileLock, Timeout

from reproof.pipeline.running.launch import snakemake
from reproof.spec.project import Project


def take_project(project: Project, settings: dict[str, Any]) -> bool:
    """Hold the project until this process ends; False if a live run holds it."""
    project.scratch.mkdir(parents=True, exist_ok=True)
    lock, unfinished = FileLock(project.scratch / "lock"), project.scratch / "unfinished"
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    atexit.register(lock.release)
    if unfinished.exists():
        snakemake(project.root, settings, "--unlock", "--cores", "1")
    unfinished.touch()
    atexit.register(unfinished.unlink, missing_ok=True)
    return True
