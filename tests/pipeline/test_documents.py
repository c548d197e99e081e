"""A project whose manuscript and slides are its own, built by Snakemake and then handed in."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

pytestmark = pytest.mark.skipif(
    not (shutil.which("latexmk") and shutil.which("pdftotext")),
    reason="latexmk or pdftotext is not installed",
)

PROGRAMS = str(Path(sys.executable).parent)
STUDY = """\
data: data/raw/{name}.csv
models: {{main: {{formula: y ~ x}}}}
figures: {{cloud: {{kind: scatter, title: The {name} cloud, x: x, y: y}}}}
tables: {{fit: {{title: The {name} fit}}}}
"""
MANUSCRIPT = r"""\documentclass{article}
\usepackage[margin=1in]{geometry}\usepackage[numbers]{natbib}
\usepackage{reproof-results}
\begin{document}
\today. Slopes \result[2]{open::main/all/x/estimate} and \result[2]{secret::main/all/x/estimate}.
\showtable{secret::fit} \showfigure{open::cloud} \input{sections/open} \input{made}
\input{../results/open/tables/fit}\label{here} Page \pageref{here}.
\end{document}
"""
TALK = r"""\documentclass{beamer}
\usepackage{reproof-results}
\begin{document}
\begin{frame}{Slope \result[2]{open::main/all/x/estimate}}\showtable{open::fit}\end{frame}
\end{document}
"""
OWN_RULE = """
rule sentence:
    output:
        "paper/made.tex",
    shell:
        "echo From a rule. > {output}"
"""
FILES = {
    "config/config.yaml": "documents: [paper/paper.tex, slides/talk.tex]\ndate: 2020-02-29\n",
    "config/studies/open.yaml": STUDY.format(name="open"),
    "config/studies/secret.yaml": STUDY.format(name="secret"),
    "data/raw/open.csv": "x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n5,10.1\n",
    "data/raw/open.yaml": "redistributable: true\n",
    "data/raw/secret.csv": "x,y\n1,7\n2,15\n3,22\n4,28\n5,37\n6,44\n",
    "data/raw/secret.yaml": "redistributable: false\n",
    "data/published/secret.csv": "key,printed,source,note\nmain/all/n,6,A book,\n",
    "paper/paper.tex": MANUSCRIPT,
    "paper/sections/open.tex": "First draft, \\today.\n",
    "slides/talk.tex": TALK,
    ".gitignore": "/results/*",
}
PAPER, SLIDES = "results/paper.documents/paper.pdf", "results/paper.documents/talk.pdf"


def text_of(pdf):
    content = pdf if isinstance(pdf, bytes) else pdf.read_bytes()
    done = subprocess.run(["pdftotext", "-raw", "-", "-"], input=content, capture_output=True)
    return " ".join(done.stdout.decode().split())


def by_hand(file):
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", file.name]
    done = subprocess.run(command, cwd=file.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    return text_of(file.with_suffix(".pdf"))


def reproof(checkout, *words):
    command = [shutil.which("reproof", path=PROGRAMS), *words]
    done = subprocess.run(command, cwd=checkout.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def first(new_checkout):
    checkout = new_checkout(files=FILES)
    with (checkout.root / "Snakefile").open("a") as file:
        file.write(OWN_RULE)
    checkout.run("all", "overleaf", "results/open/fit.docx")
    shutil.copytree(checkout.root, saved := checkout.root.with_name("documents as built"))
    return checkout, saved


@pytest.fixture
def own(first):
    checkout, saved = first
    shutil.rmtree(checkout.root)
    shutil.copytree(saved, checkout.root)
    return checkout


def test_the_documents_take_the_place_of_the_built_in_paper(own):
    text = text_of(own.root / PAPER)
    for expected in ("February 29, 2020. Slopes 1.99 and 7.34.", "The secret fit", "From a rule."):
        assert expected in text
    assert "Slope 1.99" in text_of(own.root / SLIDES)
    assert not (own.root / "results/paper.html").exists()
    assert (own.root / "paper/paper.tex").read_text() == MANUSCRIPT
    ignored = (own.root / ".gitignore").read_text().splitlines()
    assert {"/results/*", "reproof-results.sty", "reproof-results/"} <= set(ignored)


def test_a_new_result_compiles_by_hand_and_a_build_follows_what_is_read(own):
    own.edit("paper/sections/open.tex", "First draft", r"On \result{open::main/all/n} rows")
    assert "On 5 rows" in by_hand(own.root / "paper/paper.tex")
    talk = (own.root / SLIDES).stat().st_mtime_ns
    own.run()
    assert "On 5 rows" in text_of(own.root / PAPER)
    assert (own.root / SLIDES).stat().st_mtime_ns == talk
    own.edit("data/raw/open.csv", "10.1", "15.1")
    own.run()
    assert "Slopes 2.99" in text_of(own.root / PAPER)
    assert "Slope 2.99" in text_of(own.root / SLIDES)


@pytest.mark.not_preloaded
def test_the_documents_are_rebuilt_byte_for_byte(own):
    assert "the same, byte for byte" in reproof(own, "verify")


def test_each_compiles_from_the_overleaf_zip_alone(own, tmp_path):
    with zipfile.ZipFile(own.root / "dist/overleaf.zip") as archive:
        archive.extractall(tmp_path)
    assert "Slopes 1.99 and 7.34" in by_hand(tmp_path / "paper/paper.tex")
    assert "Slope 1.99" in by_hand(tmp_path / "slides/talk.tex")
    assert (tmp_path / "slides/reproof-results/open/figure-cloud.pdf").exists()
    assert not list(tmp_path.rglob("secret/figure-*"))
    entries = (tmp_path / "paper/reproof-results/secret/numbers.tex").read_text().splitlines()
    assert [entry.split()[1] for entry in entries] == ["number@secret::main/all/x/estimate"]


def test_a_package_has_the_documents_and_nothing_of_the_private_study(own):
    by_hand(own.root / "paper/paper.tex")
    reproof(own, "package")
    with zipfile.ZipFile(own.root / "dist/replication.zip") as archive:
        names = {name.removeprefix("replication/") for name in archive.namelist()}
        text = text_of(archive.read(f"replication/{PAPER}"))
    sources = {name for name in names if name.startswith(("paper/", "slides/"))}
    assert sources == {"paper/paper.tex", "paper/sections/open.tex", "slides/talk.tex"}
    assert "Slopes 1.99 and ??." in text
    assert SLIDES in names


def test_the_github_workflow_names_a_private_study_as_skipped(own, root):
    file = root / "workflow/templates/project/.github/workflows/check.yml"
    job = yaml.safe_load(file.read_text())["jobs"]["check"]
    (own.root / "data/raw/secret.csv").unlink()
    assert "did not run for want of data" in own.run("check", status=1)
    commands = [step["run"] for step in job["steps"] if step.get("run", "").startswith("snakemake")]
    path = os.pathsep.join([PROGRAMS, os.environ["PATH"]])
    environment = os.environ | job["env"] | {"GITHUB_STEP_SUMMARY": "summary.md", "PATH": path}
    script = ["bash", "-eo", "pipefail", "-c", "\n".join(commands)]
    done = subprocess.run(script, cwd=own.root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Skipped, as their data are private: secret" in (own.root / "summary.md").read_text()
