"""The manual is run, not only read."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import reproof
from reproof.expressions.signatures import CATEGORICAL, FUNCTIONS

DOCS = Path(__file__).parents[1] / "docs"
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def page(name):
    return (DOCS / name).read_text("utf-8")


def first_block(name, language):
    return next(text for _, kind, text in BLOCK.findall(page(name)) if kind == language)


def words_in_code(text):
    return set(
        re.findall(r"\w+", " ".join(re.findall(r"```.*?```|``.*?``|`[^`]+`", text, re.DOTALL)))
    )


def test_the_tutorial_to_the_letter(tmp_path):
    """Shell blocks run, a block under a file's name is saved, and text blocks are what is printed.

    The one `console` block installs reproof, which test_install.py does.
    """
    folder, printed = tmp_path, ""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for file, language, text in BLOCK.findall(page("tutorial.md")):
        if language == "sh":
            shell = ["bash", "-eo", "pipefail", "-c", f"exec 2>&1\n{text}pwd"]
            done = subprocess.run(
                shell, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stdout
            printed, folder = " ".join(done.stdout.split()), Path(done.stdout.splitlines()[-1])
        elif language == "text":
            for line in text.splitlines():
                assert " ".join(line.split()) in printed
        elif language != "console":
            (folder / file).write_text(text, "utf-8")
    assert (folder / "results/paper.pdf").read_bytes().startswith(b"%PDF")
    paper = re.sub(r"<[^>]*>", "", (folder / "results/paper.html").read_text("utf-8"))
    assert "as the instrument it adds 0.132" in " ".join(paper.split())


def test_the_python_example(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(first_block("reference/commands.md", "python"), {})
    assert "0.0827***" in capsys.readouterr().out


def test_every_function_is_documented():
    assert (
        not FUNCTIONS.keys() - CATEGORICAL.keys() - words_in_code(page("reference/study-file.md"))
    )


def translations():
    for section in page("reference/stata-and-r.md").split("\n## ")[1:4]:
        for cell in re.findall(r"\| `([^`]+)` \|$", section, re.MULTILINE):
            yield section.splitlines()[0], cell


@pytest.mark.parametrize(("section", "cell"), list(translations()))
def test_each_translation_from_stata_and_r_runs(tmp_path, section, cell):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(96, 3)), columns=["x", "y", "z"])
    data = data.assign(y=data.y + 9, d=rng.integers(0, 2, 96), w=rng.integers(1, 5, 96))
    data = data.assign(state=np.arange(96) // 12, year=np.arange(96) % 12)
    (tmp_path / "data/raw").mkdir(parents=True)
    pd.DataFrame({"state": range(8), "tax": 1.0}).to_stata(tmp_path / "data/raw/tax.dta")
    keys, model = yaml.safe_load(cell.replace(" on:", " 'on':")), {"formula": "y ~ x + z"}
    study = {"entity": "state", "time": "year", "models": {"m": model}}
    if section == "In a model":
        model |= keys
    else:
        study |= keys if section == "Data" else {"variables": keys}
    assert reproof.run(study, data, project=tmp_path).numbers["m/all/n"] >= 96
