import csv
import os
import shutil
from functools import cache
from pathlib import Path

import pytest

from reproof.process import start_lean

start_lean()

ROOT = Path(__file__).parents[1]
EXTERNAL_DATA = "REPROOF_EXTERNAL_DATA"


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
