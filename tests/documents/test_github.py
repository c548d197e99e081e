"""The GitHub Actions workflow that `reproof init` writes."""

import shutil
import subprocess

import pytest
import yaml

import reproof


@pytest.fixture
def workflow(tmp_path):
    return reproof.init(tmp_path, empty=True) / ".github/workflows/check.yml"


@pytest.mark.parametrize(("source", "status"), [("file:///a", 1), ("git+https://example.org/a", 0)])
def test_it_says_what_to_change_when_reproof_is_a_local_path(workflow, tmp_path, source, status):
    steps = yaml.safe_load(workflow.read_text())["jobs"]["check"]["steps"]
    (install,) = (step["run"] for step in steps if step.get("name") == "Install reproof")
    (tmp_path / "pyproject.toml").write_text(f'dependencies = [\n  "reproof[rd] @ {source}",\n]\n')
    before_installing = install[: install.index("python -m pip")]
    done = subprocess.run(["bash", "-ec", before_installing], cwd=tmp_path, capture_output=True)
    assert done.returncode == status
    assert (b"@ git+https://" in done.stdout) == bool(status)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_passes_it(workflow):
    done = subprocess.run(["actionlint", workflow], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
