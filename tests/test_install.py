"""reproof as a user gets it: installed outside the checkout, from a wheel and from a Git URL."""

import csv
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

UV = Path(sys.executable).with_name("uv")
PRIVATE = ("data/external/private.csv", "examples/driving/data/external/private.csv")


def run(*command, cwd, **options):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(root, tmp_path_factory):
    """The working tree as a repository of its own, with files that must never ship."""
    copy = tmp_path_factory.mktemp("the source")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=root)
    for name in (name for name in listed.split("\0") if (root / name).is_file()):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / name, copy / name)
    for name in PRIVATE:
        (copy / name).parent.mkdir()
        (copy / name).write_text("x\n1\n")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Everything"]):
        run(*git, *step, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    """Built from the source distribution, which stays beside it."""
    folder = tmp_path_factory.mktemp("the wheel")
    run(UV, "build", "--out-dir", folder, cwd=source)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def install(source, tmp_path_factory):
    """`install(requirement)` installs reproof, and returns a function that runs its commands.

    The environment has none of the test tools. It is shared, so that its libraries compile once.
    """
    home = tmp_path_factory.mktemp("installed") / "my environment"
    run(UV, "venv", "--python", sys.executable, home, cwd=source)
    # The locked versions are in uv's cache already.
    locked = run(UV, "export", "--frozen", "--no-emit-project", "--no-hashes", cwd=source)
    options = ["--python", home, "--no-compile-bytecode", "--reinstall-package", "reproof"]
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "VIRTUAL_ENV"))}
    clean["PATH"] = os.pathsep.join([str(home / "bin"), os.defpath])

    def install(requirement):
        run(UV, "pip", "install", *options, "-c", "-", requirement, cwd=source, input=locked)
        return lambda *command, cwd: run(*command, cwd=cwd, env=clean)

    return install


def requirement_of(project):
    return tomllib.loads((project / "pyproject.toml").read_text())["project"]["dependencies"][0]


def verdicts(project):
    assert (project / "results/paper.pdf").read_bytes().startswith(b"%PDF")
    assert (project / "results/paper.html").stat().st_size
    with (project / "results/scorecard.csv").open(encoding="utf-8") as file:
        return [row["verdict"] for row in csv.DictReader(file)]


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_the_source_distribution_builds_the_same_wheel(source, wheel, tmp_path):
    run(UV, "build", "--wheel", "--out-dir", tmp_path, cwd=source)
    assert (tmp_path / wheel.name).read_bytes() == wheel.read_bytes()
    shipped = zipfile.ZipFile(wheel).namelist()
    shipped += run("tar", "-tf", next(wheel.parent.glob("*.tar.gz")), cwd=tmp_path).splitlines()
    assert not [name for name in shipped if "data/external" in name or "__pycache__" in name]


def test_a_wheel_builds_the_bundled_project(install, wheel, source, tmp_path):
    command, project = install(wheel), tmp_path / "a course"
    command("reproof", "init", project, cwd=tmp_path)
    assert requirement_of(project) == f"reproof[rd] @ {wheel.as_uri()}"
    for part in ("config/studies", "data/raw", "data/published", "paper", "workflow/scripts"):
        assert contents(project / part) == contents(source / part)
    command("snakemake", "--cores", "4", "--config", "studies=growth", cwd=project)
    assert len(verdicts(project)) == 298

    command("reproof", "init", "an example", "--example", "temperature", cwd=tmp_path)
    for part in ("config/studies", "data/raw", "data/published", "paper", "workflow"):
        shipped = contents(source / "examples/temperature" / part)
        assert shipped and contents(tmp_path / "an example" / part) == shipped


def test_a_git_url_builds_the_blank_project(install, source, tmp_path):
    command, project = install(f"git+{source.as_uri()}"), tmp_path / "my paper"
    command("reproof", "init", project, "--blank", cwd=tmp_path)
    commit = run("git", "rev-parse", "HEAD", cwd=source).strip()
    assert requirement_of(project) == f"reproof[rd] @ git+{source.as_uri()}@{commit}"
    command("snakemake", "--cores", "4", "all", "check", cwd=project)
    assert set(verdicts(project)) == {"exact"}
