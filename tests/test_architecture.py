"""Imports run one way, the engine knows no study, and scripts use only what users have."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ENGINE = ROOT / "workflow/reproof"
LAYERS = (
    *("spelling", "files"),
    *("errors", "keyed", "process", "rules", "expressions", "scripting", "spec", "data", "prepare"),
    *("estimate", "analyses", "simulate", "study", "results", "check", "typeset", "exhibits"),
    *(
        "tables",
        "figures",
        "plot",
        "paper",
        "documents",
        "importers",
        "compute",
        "pipeline",
        "display",
    ),
    *("watch", "scaffold", "replicate", "api", "commands", "cli", "__init__"),
)
PUBLIC = {"reproof", "reproof.plot", "reproof.results", "reproof.simulate"}
# Names of studies that are also ordinary words of the field, and so may occur in the engine.
ORDINARY = {"autoregression", "endogeneity", "frontier", "growth", "heights", "spurious", "wage"}
ORDINARY |= {"asymptotics", "nonparametric"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            inside = [f"reproof.{a.name}" for a in node.names if a.name in LAYERS]
            yield from inside if node.module == "reproof" else [node.module]


def test_a_package_imports_only_from_those_before_it():
    backwards = [
        f"{path.relative_to(ENGINE)} imports {module}"
        for path in ENGINE.rglob("*.py")
        for module in imports(path)
        if module.startswith("reproof.")
        and LAYERS.index(module.split(".")[1])
        > LAYERS.index(path.relative_to(ENGINE).parts[0].removesuffix(".py"))
    ]
    assert backwards == []


def test_the_engine_names_no_study():
    studies = {path.stem for path in (ROOT / "config/studies").glob("*.yaml")}
    anywhere = "|".join(studies - ORDINARY)
    as_a_study = rf"(studies[/=]|results/|scripts/|study == .)({'|'.join(studies)})"
    pattern = re.compile(rf"\b({anywhere}|{as_a_study})\b")
    files = (path for path in ENGINE.rglob("*") if path.is_file() and path.suffix != ".pyc")
    assert [path.name for path in files if pattern.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    "path", sorted((ROOT / "workflow/scripts").glob("*.py")), ids=lambda p: p.stem
)
def test_a_script_imports_only_public_modules(path):
    assert {module for module in imports(path) if module.startswith("reproof")} <= PUBLIC


def test_snakemake_finds_nothing_to_lint_that_applies(tmp_path):
    for name in ("Snakefile", "config", "data", "paper", "workflow"):
        (tmp_path / name).symlink_to(ROOT / name)
    command = [sys.executable, "-m", "snakemake", "--lint"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    # Every rule runs in the one locked environment, so none has a conda environment of its own.
    assert set(re.findall(r"^ +\* (.*):$", output, re.M)) == {
        "Specify a conda environment or container for each rule."
    }
