import json
import os
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import reproof
from reproof.cli import COMMANDS, _parser

REPROOF = Path(sys.executable).with_name("reproof")


def test_help_imports_no_library():
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([REPROOF, "--help"], env=environment, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"numpy", "pandas", "pydantic", "rich", "yaml", "snakemake"}
    assert all(name in done.stdout for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_examples_that_parse_and_is_in_the_manual(name, root):
    lines = import_module(f"reproof.commands.{name}").EXAMPLES.splitlines()
    examples = [line.strip() for line in lines if line.strip().startswith(f"reproof {name}")]
    assert examples
    for example in examples:
        for ending in ("  ", " |", " >", " &&", " #"):
            example = example.partition(ending)[0]
        _parser().parse_args(shlex.split(example)[1:])
    assert f"`reproof {name}" in (root / "docs/reference/commands.md").read_text("utf-8")


def test_version(command, capsys):
    with pytest.raises(SystemExit):
        command("--version")
    assert capsys.readouterr().out == f"reproof {reproof.__version__}\n"


def test_a_study_is_a_name_or_a_path(project, command):
    by_name = command("numbers", "example")
    assert "simple/all/n,526\n" in by_name.out
    assert by_name == command("numbers", "config/studies/example.yaml")


def test_numbers_writes_nothing_though_a_script_imports_another(project, snapshot):
    scripts = project / "workflow/scripts"
    (scripts / "tools").mkdir(parents=True)
    (scripts / "tools/constants.py").write_text("TWO = 2")
    (scripts / "mine.py").write_text(
        "def f(results):\n from tools.constants import TWO\n print('chatter')\n return {'a': TWO}"
    )
    (project / "config/studies/mine.yaml").write_text("computations: f")
    before = snapshot()
    done = subprocess.run([REPROOF, "numbers", "mine"], capture_output=True, text=True)
    assert done.stdout == "key,value\na,2\n"
    assert snapshot() == before


@pytest.mark.parametrize("words", ["show example", "add wage.csv", "verify", "package"])
def test_a_command_in_the_wrong_folder_names_the_right_one(project, refused, monkeypatch, words):
    monkeypatch.chdir(project / "data/raw")
    assert refused(*words.split()).endswith(f"run this in {project}\n")
    monkeypatch.chdir(project.parent)
    assert "`reproof init DIR --blank`" in refused(*words.split())


def test_schema_prints_the_file_that_a_project_starts_with(project, command):
    settings = json.loads((project / ".vscode/settings.json").read_text())
    (schema,) = settings["yaml.schemas"]
    assert command("schema").out == Path(schema).read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("numbrs example", "did you mean 'numbers'?"),
        ("numbers", "required: STUDY"),
        ("numbers example --fast", "unrecognized arguments"),
        ("numbers exmple", "did you mean 'example'?"),
        ("numbers example.yaml", "did you mean config/studies/example.yaml?"),
        ("numbers ~draft.yaml", "no such file"),
        ("numbers config", "is a folder"),
        ("numbers data/raw/wage.csv", "expected `key: value` pairs"),
        ("numbers Makefile/study.yaml", "no such file"),
        (f"numbers {'x' * 300}.yaml", "too long"),
        ("show example tabels", "did you mean 'tables'?"),
        ("show example returns", "`reproof show example tables returns`"),
        ("show example tables retruns", "did you mean 'returns'?"),
        ("show example data woman", "did you mean 'women'?"),
    ],
)
def test_bad_input_gets_one_line(project, refused, words, message):
    assert message in refused(*words.split())
