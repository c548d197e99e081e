"""The README of a package for an original paper, which is a document of the author's own."""

import re
import shutil
import zipfile

import pytest

import reproof

STUDY = """\
data: data/raw/line.csv
models: {main: {formula: y ~ x}}
tables: {unused: {title: Unused}, last: {title: Last}, first: {title: First}}
claims: {It rises: "`main/all/x/estimate` > 0"}
"""
MANUSCRIPT = r"""\documentclass{article}\usepackage{reproof-results}
\begin{document}\showtable{line::first}\showtable{line::last}\end{document}
"""
FILES = {
    "config/config.yaml": "documents: paper/main.tex\n",
    "config/studies/line.yaml": STUDY,
    "data/raw/line.csv": "x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n",
    "data/raw/line.yaml": "redistributable: true\n",
    "paper/main.tex": MANUSCRIPT,
}


@pytest.mark.skipif(not shutil.which("latexmk"), reason="latexmk is not installed")
def test_it_has_the_manuscripts_numbers_and_mentions_no_source(reproof_in, tmp_path):
    root = reproof.init(tmp_path / "project", empty=True)
    (root / "paper/paper.tex").unlink()
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    reproof_in(root, "package")
    with zipfile.ZipFile(root / "dist/replication.zip") as archive:
        readme = archive.read("replication/README.md").decode()
    listed = re.findall(r"\| line \| (Table.*?) \|", readme)
    assert listed == ["Table 1: First", "Table 2: Last", "Table: Unused"]
    assert "1 of 1 claims hold" in readme
    assert "printed" not in readme
