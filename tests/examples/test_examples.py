"""Each example, as `init` writes it, reproduces its paper's printed numbers."""

import csv
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import reproof
from reproof.scaffold.init import example_names
from reproof.spec.source import load_provenance

# For each example: how many numbers its source printed, and the keys that do not match exactly.
PRINTED = {
    "china_shock": (60, set()),
    "driving": (414, set()),
    "temperature": (67, {"rain/all/within_r2", "rain/all/wpre_in_poor/estimate"}),
    "volatility": (24, set()),
    "wellness": (376, set()),
}
PINNED = r"https://raw\.githubusercontent\.com/[\w-]+/[\w-]+/[0-9a-f]{40}/.+"


def data_files(project):
    """The files that `fetch` would download, from the project's root."""
    described = sorted((project / "data/raw").glob("*.yaml"))
    addresses = (load_provenance(path.with_suffix(".any")).url for path in described)
    return [
        Path("data/external", path.stem + Path(url).suffix)
        for path, url in zip(described, addresses, strict=True)
    ]


@pytest.fixture
def fetched(tmp_path, downloaded):
    def start(name):
        project = reproof.init(tmp_path / name, example=name)
        downloaded(project, *data_files(project))
        return project

    return start


def test_every_example_is_tested_and_listed(root):
    assert example_names() == list(PRINTED)
    gallery = (root / "docs/reference/examples.md").read_text("utf-8")
    assert all(f"| `{name}` |" in gallery for name in PRINTED)


@pytest.mark.parametrize("name", PRINTED)
def test_an_example_has_pinned_addresses_and_no_data(name, tmp_path):
    project = reproof.init(tmp_path, example=name)
    assert {path.suffix for path in (project / "data").rglob("*.*")} == {".yaml", ".csv"}
    assert [path.name for path in (project / "data").rglob("*.csv")] == [f"{name}.csv"]
    for file in data_files(project):
        provenance = load_provenance(project / file)
        assert re.fullmatch(PINNED, provenance.url) and provenance.sha256 and provenance.source


@pytest.mark.parametrize("name", PRINTED)
def test_an_example_reproduces_its_paper(name, fetched):
    project = fetched(name)
    # Fewer resamples than the example's own; their Monte Carlo error is part of the verdict.
    (project / "config/config.yaml").write_text("bootstrap_draws: 500\n")
    replication = reproof.run(name, project=project)
    checks, (count, inexact) = replication.checks, PRINTED[name]
    resampled = checks.key.str.endswith("p_westfall_young")

    assert len(checks) == count
    assert resampled.sum() == 26 * (name == "wellness")
    assert set(checks.key[~resampled & (checks.verdict != "exact")]) == inexact
    assert replication.failures == []
    assert replication.claims and all(replication.claims.values())
    assert all(table.latex for table in replication.tables.values())


def test_an_example_builds_once_its_data_are_in_place(fetched):
    project = fetched("volatility")
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "all", "check"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    with (project / "results/scorecard.csv").open(encoding="utf-8") as file:
        assert Counter(row["verdict"] for row in csv.DictReader(file)) == {"exact": 24}
    assert (project / "results/paper.pdf").read_bytes().startswith(b"%PDF")


def test_the_gallery_shows_the_study_file_as_it_is(root):
    gallery = (root / "docs/reference/examples.md").read_text("utf-8")
    shown = re.search(r"```yaml\n(.*?)```", gallery, re.DOTALL)[1]
    study = root / "examples/temperature/config/studies/temperature.yaml"
    assert all(part in study.read_text("utf-8") for part in shown.split("\n\n"))
