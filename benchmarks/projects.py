"""Scratch projects to time."""

import shutil
import subprocess
from pathlib import Path

from benchmarks.measure import PYTHON

ROOT = Path(__file__).parents[1]
SCRIPT = """\
from reproof.simulate import ols


def slope(rng, size):
    x = rng.normal(size=(size, 100))
    return {"slope": ols(x + rng.normal(size=x.shape), x).coefficient(1, truth=1)}
"""


def copy_of(folder: Path, *parts: str) -> Path:
    """A project with these parts of this one."""
    folder.mkdir()
    for name in ("Snakefile", "profiles", *parts):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


def bundled(folder: Path) -> Path:
    return copy_of(folder, "config", "data", "paper", "workflow/prepare", "workflow/scripts")


def write(folder: Path, name: str, text: str) -> None:
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")


def write_panel(path: Path, rows: int) -> None:
    if not path.exists():
        subprocess.run([*PYTHON, "-m", "benchmarks.panel", str(rows), path], cwd=ROOT, check=True)


def forget(folder: Path) -> None:
    """Make the next build a cold one."""
    for name in ("results", "logs", ".snakemake", "data/derived"):
        shutil.rmtree(folder / name, ignore_errors=True)


def toggle(path: Path, one: str, other: str) -> None:
    text = path.read_text(encoding="utf-8")
    old, new = (other, one) if other in text else (one, other)
    if old not in text:
        raise RuntimeError(f"{path} no longer has {old!r}")
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
