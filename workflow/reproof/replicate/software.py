"""The software in a replication package: reproof's source, and the versions of its libraries."""

import json
import tomllib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from reproof.pipeline.digests import files_under
from reproof.replicate.builds import OWN_TARGETS, Files
from reproof.rules import ENGINE, RULES_FOLDER
from reproof.spec.project import Project

ENGINE_HOME = Path("workflow/reproof")
# The rules go where a wheel has them, since the project's workflow/rules/ may use the same names.
RULES_HOME = ENGINE_HOME / "bundled/workflow/rules"
LOGGER_PLUGIN = ENGINE.with_name("snakemake_logger_plugin_reproof")
SOURCE_SUFFIXES = (".py", ".typed", ".smk", ".rst", ".jinja", ".html")
PYPROJECT = """\
[project]
name = "reproof"
version = "{version}"
license = "MIT"
requires-python = ">=3.11"
dependencies = {dependencies}

[project.scripts]
reproof = "reproof.cli:main"

[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[tool.hatch.build.targets.wheel]
packages = ["{home}", "workflow/{plugin}"]
"""
MAKEFILE = """\
# `make` installs the recorded versions into .venv, and builds everything.
PYTHON ?= python3
CORES ?= 4
# The project's own rules find this environment's python.
export PATH := $(CURDIR)/.venv/bin:$(PATH)
{targets}
.PHONY: all check

all: .venv/bin/reproof
\t.venv/bin/snakemake $(TARGETS) --cores $(CORES) $(OPTIONS)

check: .venv/bin/reproof
\t.venv/bin/snakemake --cores $(CORES) check $(OPTIONS)

# Snakemake needs `immutables`, which has no wheel for Python 3.14 or newer. These options build
# its pure-Python version, so that no C compiler is needed.
PURE_PYTHON := --config-settings=--global-option=build_py
PURE_PYTHON += --config-settings=--build-option=--skip-build

.venv/bin/reproof:
\t$(PYTHON) -m venv .venv
\t.venv/bin/pip install --quiet --constraint requirements.lock $(PURE_PYTHON) immutables
\t.venv/bin/pip install --quiet --requirement requirements.lock --editable .
"""
WITHOUT_WITHHELD_DATA = f"""\
# Until all the withheld data are in place, only the paper is built: other rules may need them.
ABSENT := $(shell cut -f1 {Project().withheld} | while read -r f; do test -e "$$f" || echo 1; done)
TARGETS := $(if $(ABSENT),{" ".join(OWN_TARGETS)})
"""


def software_files(project: Project, has_withheld_data: bool) -> Files:
    """reproof's source, with the pyproject.toml, lock file and Makefile that install it."""
    versions = installed_versions(project)
    needs = [line for line in metadata.requires("reproof") or () if "extra ==" not in line]
    pyproject = PYPROJECT.format(
        version=metadata.version("reproof"),
        dependencies=json.dumps(needs, indent=4),
        home=ENGINE_HOME.as_posix(),
        plugin=LOGGER_PLUGIN.name,
    )
    makefile = MAKEFILE.format(targets=WITHOUT_WITHHELD_DATA if has_withheld_data else "")
    homes = {
        ENGINE: ENGINE_HOME,
        RULES_FOLDER: RULES_HOME,
        LOGGER_PLUGIN: ENGINE_HOME.with_name(LOGGER_PLUGIN.name),
    }
    files: Files = {
        home / file.relative_to(folder): file
        for folder, home in homes.items()
        for file in files_under(folder)
        if _is_software(file.relative_to(folder))
    }
    return files | {
        Path("pyproject.toml"): pyproject.encode(),
        Path("Makefile"): makefile.encode(),
        Path("requirements.lock"): "".join(f"{n}=={v}\n" for n, v in versions.items()).encode(),
    }


def _is_software(path: Path) -> bool:
    """In a checkout, the engine's folders lie inside the project and may hold stray files."""
    is_source = path.suffix in SOURCE_SUFFIXES or "templates" in path.parts
    return path.parts[0] != "bundled" and is_source


def installed_versions(project: Project) -> dict[str, str]:
    """The installed version of every package that reproof or the project's pyproject.toml needs."""
    pyproject = project.root / "pyproject.toml"
    declared = tomllib.loads(pyproject.read_text("utf-8")) if pyproject.exists() else {}
    versions: dict[str, str] = {}
    _add_versions(
        ["reproof[rd]", *declared.get("project", {}).get("dependencies", [])], [""], versions
    )
    return {name: versions[name] for name in sorted(versions) if name != "reproof"}


def _add_versions(lines: Iterable[str], extras: list[str], versions: dict[str, str]) -> None:
    """Add to `versions` the installed packages that these requirements need, recursively."""
    for wanted in map(Requirement, lines):
        name = canonicalize_name(wanted.name)
        applies = not wanted.marker or any(wanted.marker.evaluate({"extra": e}) for e in extras)
        if applies and (name not in versions or wanted.extras):
            for found in metadata.distributions(name=name):
                versions[name] = found.version
                _add_versions(found.requires or (), ["", *wanted.extras], versions)
                break
