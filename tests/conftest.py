import csv
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest

from reproof.process import start_lean

start_lean()

ROOT = Path(__file__).parents[1]
EXTERNAL_DATA = "REPROOF_EXTERNAL_DATA"
PRELOADING, SERVER = ROOT / "tests/preloading", "REPROOF_TEST_SERVER"
# The slowest files start first, so that no worker is left with one of them at the end.
SLOWEST = (
    *("pipeline/test_whole_paper.py", "test_walks.py", "test_install.py", "replicate/", "upgrade/"),
    *("pipeline/", "examples/", "paper/", "documents/"),
)


def pytest_addoption(parser):
    parser.addoption(
        "--no-preloading", action="store_true", help="start every command in a new interpreter"
    )


def pytest_configure(config):
    """Start preloading/server.py, which pytest-xdist's workers share."""
    config.addinivalue_line(
        "markers", "not_preloaded: the test's commands start in new interpreters"
    )
    is_worker = hasattr(config, "workerinput")
    if sys.platform != "linux" or config.getoption("no_preloading") or is_worker:
        return
    # Only this user can open the folder, and so the socket.
    folder = tempfile.TemporaryDirectory(prefix="reproof-tests-")
    paths = filter(None, [str(PRELOADING), os.environ.get("PYTHONPATH")])
    os.environ.update({SERVER: f"{folder.name}/socket", "PYTHONPATH": os.pathsep.join(paths)})
    with socket.create_server(os.environ[SERVER], family=socket.AF_UNIX) as listener:
        command = [sys.executable, "-P", PRELOADING / "server.py", str(listener.fileno())]
        server = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()])
    config.add_cleanup(folder.cleanup)
    config.add_cleanup(server.communicate)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    def rank(item):
        file = item.nodeid.removeprefix("tests/")
        return next((n for n, slow in enumerate(SLOWEST) if file.startswith(slow)), len(SLOWEST))

    items.sort(key=rank)


@pytest.fixture(autouse=True)
def _new_interpreters_if_marked(request, monkeypatch):
    if request.node.get_closest_marker("not_preloaded"):
        monkeypatch.delenv(SERVER, raising=False)


@pytest.fixture(scope="session")
def root():
    """The checkout, which is itself a project."""
    return ROOT


@pytest.fixture(scope="session")
def downloaded():
    """`downloaded(root, *files)` puts copies of these files of data/external/ in a project.

    They are found by checksum, anywhere under the folder that REPROOF_EXTERNAL_DATA names. The test
    is skipped if one is not there.
    """
    from reproof.data.provenance.checksum import checksum
    from reproof.spec.source import load_provenance

    folder = Path(os.environ.get(EXTERNAL_DATA) or ROOT / "data/external").resolve()

    @cache
    def by_checksum(suffix):
        return {checksum(path): path for path in folder.rglob(f"*{suffix}") if path.is_file()}

    def place(project, *files):
        for file in (project / file for file in files):
            if not (copy := by_checksum(file.suffix).get(load_provenance(file).sha256)):
                pytest.skip(f"{file.name} is not downloaded; set {EXTERNAL_DATA}")
            file.parent.mkdir(exist_ok=True)
            shutil.copyfile(copy, file)

    return place


@pytest.fixture(scope="session")
def bundled(tmp_path_factory, downloaded):
    """`bundled("growth")` is that study's results, computed once, in memory.

    A study of downloaded data is skipped unless REPROOF_EXTERNAL_DATA names a folder that has them.
    """
    from reproof.pipeline.in_memory import compute
    from reproof.spec.project import Project
    from reproof.spec.source import is_external
    from reproof.study.record import load_study

    project = Project(tmp_path_factory.mktemp("bundled"))
    (project.root / "data").mkdir()
    for name in ("config", "workflow", "data/raw", "data/published"):
        (project.root / name).symlink_to(ROOT / name)

    @cache
    def results(name):
        study = load_study(project.study_files()[name])
        downloaded(project.root, *(one.path for one in study.data_files if is_external(one.path)))
        return compute(study, project)

    return results


@pytest.fixture
def run_study(tmp_path):
    """`run_study(yaml_text, data={"x": [...]})` computes a study of data.csv, in memory."""
    from reproof.pipeline.in_memory import compute
    from reproof.spec.project import Project
    from reproof.study.record import load_study

    def run(text, data=None, script=None):
        project = Project(tmp_path)
        if data is not None:
            with (tmp_path / "data.csv").open("w", newline="", encoding="utf-8") as file:
                rows = zip(*(list(data[name]) for name in data), strict=True)
                csv.writer(file).writerows([list(data), *rows])
        if script is not None:
            project.scripts.mkdir(parents=True, exist_ok=True)
            project.script("study").write_text(script, encoding="utf-8")
        (tmp_path / "study.yaml").write_text(text, encoding="utf-8")
        return compute(load_study(tmp_path / "study.yaml"), project)

    return run
