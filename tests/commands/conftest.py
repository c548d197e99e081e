import shutil
from typing import NamedTuple

import pytest

import reproof
from reproof.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def blank(tmp_path_factory):
    return reproof.init(tmp_path_factory.mktemp("blank") / "my paper", blank=True)


@pytest.fixture
def project(blank, tmp_path, monkeypatch):
    """A blank project, as the working directory."""
    folder = shutil.copytree(blank, tmp_path / blank.name)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def command(capsys):
    def run(*words):
        return Outcome(main([str(word) for word in words]), *capsys.readouterr())

    return run


@pytest.fixture
def snapshot(tmp_path):
    """Every file and folder of the test, with its content."""
    return lambda: {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}


@pytest.fixture
def refused(command, snapshot):
    """The message of a command that must end with status 2, one line, and nothing written."""

    def run(*words):
        before = snapshot()
        status, out, err = command(*words)
        assert (status, out, err.count("\n")) == (2, "", 1), err
        assert snapshot() == before
        return err

    return run
