"""The YAML examples of the manual's pages on study files are valid, and run where they can.

An example adds to the first one of its page, unless it names its own `data`. It is run, with its
tables and figures, if its files are among the bundled data. Otherwise it is only validated.
"""

import re
from pathlib import Path

import pytest

import reproof
from reproof.spec.config import Config
from reproof.spec.document import Document
from reproof.spec.project import Project
from reproof.spec.source import Provenance
from reproof.study.record import Study
from reproof.study.validate import validate

REFERENCE = Path(__file__).parents[2] / "docs/reference"
PAGES = ["keys", "study-file", "data", "estimators", "inference", "exhibits", "robustness"]
PAGES += ["simulation", "stata-and-r"]
OTHER_FILES = {"# config/config.yaml": Config, "# data/raw/": Provenance}


def blocks(page, language):
    text = (REFERENCE / f"{page}.md").read_text("utf-8")
    found = re.finditer(rf"(?ms)^```{language}\n(.*?)^```$", text)
    return {text.count("\n", 0, block.start()) + 1: block[1] for block in found}


def added_to(first, example):
    shared = {key for key in first.keys() & example.keys() if isinstance(first[key], dict)}
    return first | example | {key: first[key] | example[key] for key in shared}


@pytest.mark.parametrize(
    ("page", "line"), [(page, line) for page in PAGES for line in blocks(page, "yaml")]
)
def test_example(page, line, root, tmp_path):
    examples = blocks(page, "yaml")
    document = Document.parse(examples[line], f"{page}.md")
    for comment, record in OTHER_FILES.items():
        if examples[line].startswith(comment):
            assert document.typed(record).model_fields_set
            return
    if "data" not in document.content:
        first = Document.parse(examples[min(examples)], page)
        document.content = added_to(first.content, document.content)
    project = Project(tmp_path)
    (tmp_path / "data").symlink_to(root / "data")
    project.scripts.mkdir(parents=True)
    project.script("<study>").write_text("\n".join(blocks(page, "python").values()), "utf-8")

    study = Study.from_document(Document.of(document.content, "<study>"))
    validate(study, project)
    files = [source.path for source in study.data_files]
    files += [file for model in study.models.values() for file in model.input_files()]
    if all((root / file).exists() for file in files):
        run = reproof.run(document.content, project=tmp_path)
        assert all(run.claims.values())
        assert all(str(table) for table in run.tables.values())
        assert all(shown.figure.axes for shown in run.figures.values())
