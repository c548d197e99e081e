"""The manual's links and reference examples work. test_walks.py follows its walks."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import reproof
from reproof.expressions.signatures import CATEGORICAL, FUNCTIONS

DOCS = Path(__file__).parents[1] / "docs"
PAGES = sorted(path.relative_to(DOCS).as_posix() for path in DOCS.rglob("*.md"))
CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def page(name):
    return (DOCS / name).read_text("utf-8")


def first_block(name, language):
    return next(text for _, kind, text in BLOCK.findall(page(name)) if kind == language)


def words_in_code(text):
    return set(
        re.findall(r"\w+", " ".join(re.findall(r"```.*?```|``.*?``|`[^`]+`", text, re.DOTALL)))
    )


@pytest.mark.parametrize("name", [*PAGES, "../README.md", "../CHANGELOG.md"])
def test_every_link_leads_to_a_file_and_a_heading(name):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", CODE.sub("", page(name))):
        path, _, anchor = link.partition("#")
        target = (DOCS / name).parent / path if path else DOCS / name
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", target.read_text("utf-8")))
            anchors = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in anchors, link


def test_the_index_lists_every_page():
    listed = re.findall(r"\]\(([^)#]+)", page("README.md"))
    assert set(PAGES) - set(listed) == {"README.md"}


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
