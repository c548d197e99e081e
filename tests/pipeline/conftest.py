import csv
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import pytest

FIRST_BUILD = pytest.StashKey()
FILES = {
    "config/config.yaml": "title: A small project\nreplications: 200\nrounding_draws: 200\n",
    "config/studies/line.yaml": """\
title: A line
data: data/raw/line.csv
labels: {x: Dose}
models:
  main: {formula: y ~ x}
simulations:
  noise: {}
claims:
  The slope is positive: "`main/all/x/estimate` > 0"
figures:
  cloud: {kind: script, title: The data}
""",
    "config/studies/other.yaml": "data: data/raw/other.csv\nmodels: {main: {formula: y ~ x}}\n",
    "data/raw/line.csv": "x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n5,10.1\n",
    "data/raw/line.yaml": "columns:\n  y: {label: Response, rounding: 0.1}\n",
    "data/raw/other.csv": "x,y\n1,1\n2,3\n3,2\n4,5\n",
    "data/published/line.csv": "key,printed,source,note\nmain/all/x/estimate,1.99,A textbook,\n",
    "paper/sections/line.tex": "The slope is \\result[2]{main/all/x/estimate}.\n",
    "workflow/scripts/line.py": """\
from reproof import plot


def noise(rng, size):
    return {"mean": rng.normal(size=(size, 10)).mean(axis=1)}


def cloud(results, axes):
    plot.points(axes, results.column("x"), results.column("y"))
    plot.labels(axes, "Dose", "Response")
""",
}


@dataclass
class Checkout:
    """A project folder, and real Snakemake runs in it."""

    root: Path
    environment: dict = field(default_factory=dict)

    def start(self, *arguments, **options):
        command = [sys.executable, "-m", "snakemake", "--cores", "2", *arguments]
        return subprocess.Popen(
            command,
            cwd=self.root,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )

    def run(self, *arguments, status=0):
        process = self.start(*arguments)
        output = process.communicate()[0]
        assert process.returncode == status, output
        return output

    def due(self, *arguments):
        """The jobs that a run would start, as `rule` or `rule:study`."""
        logs = re.findall(
            r"^ +log: logs/(?:(\w+)/)?([\w-]+)\.log",
            self.run(*arguments, "-n", "--quiet", "host"),
            re.M,
        )
        return {f"{rule}:{study}" if study else rule for study, rule in logs}

    def edit(self, name, old, new):
        """Change a file, and leave it with an older timestamp than it had."""
        path = self.root / name
        text, modified = path.read_text(encoding="utf-8"), path.stat().st_mtime
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")
        os.utime(path, (modified - 1000, modified - 1000))

    def rows(self, name):
        with (self.root / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def number(self, study, key):
        rows = self.rows(f"results/{study}/numbers.csv")
        return next(float(row["value"]) for row in rows if row["key"] == key)


@pytest.fixture(scope="session")
def new_checkout(root, tmp_path_factory):
    """`new_checkout(*names)` holds the Snakefile, the profiles, and these parts of this project."""

    def make(*names, files=None):
        folder = tmp_path_factory.mktemp("a project")
        for name in ("Snakefile", "profiles", *names):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if (root / name).is_dir() else shutil.copy)(root / name, folder / name)
        for name, text in (files or {}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        return Checkout(folder)

    return make


@pytest.fixture
def unbuilt(new_checkout):
    return new_checkout(files=FILES)


@pytest.fixture(scope="session")
def first_build(new_checkout, pytestconfig):
    # pytest takes each import of this fixture for a new one, and would build the project for each.
    if FIRST_BUILD not in pytestconfig.stash:
        checkout = new_checkout(files=FILES)
        pytestconfig.stash[FIRST_BUILD] = checkout, checkout.run()
    return pytestconfig.stash[FIRST_BUILD]


@pytest.fixture
def built(first_build):
    """The small project, built. It is put back in the same place, where its records expect it."""
    checkout = first_build[0]
    saved = checkout.root.with_name(checkout.root.name + " as built")
    if not saved.exists():
        shutil.copytree(checkout.root, saved)
    shutil.rmtree(checkout.root)
    shutil.copytree(saved, checkout.root)
    return Checkout(checkout.root)
