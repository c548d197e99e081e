"""A project with one study's finished results, in which documents are compiled without a build."""

import datetime
import json
import shutil
import subprocess
from dataclasses import dataclass

import pytest

from reproof.check.records import Check, Claim, Hint, write_rows
from reproof.documents.latex_package import package_files, write_package
from reproof.documents.latexmk import compile_document
from reproof.documents.layout import Documents
from reproof.keyed import Numbers
from reproof.paper.built import BuiltStudy
from reproof.spec.project import Project
from reproof.tables.output.render import write_table
from reproof.tables.record import Number, Panel, Row, Spanner, Table

NUMBERS = {
    "ols/all/educ/estimate": 0.59812,
    "ols/all/n": 1388,
    "ols/all/I(x**2)/estimate": -1.9749,
    "ols@log_y/all/C(région)[T.Île de France]:a*b/estimate": 12.345,
    "ols/all/share_% & #1; why?!/p": 1.49e-12,
}
TITLE = r"""Wages: 50% & "more"; «ð» α, \(\hat\beta^2 + \operatorname{var}(\boldsymbol{x})\)?"""


def grid(title, rows, columns):
    def cell(i, j):
        return Number("", 0, f"{100 + i}.{100 + j}", stars="*" * (j == 1))

    body = [Row(f"Row {i}", [cell(i, j) for j in range(columns)]) for i in range(rows)]
    header = Row("", [f"Model {j}" for j in range(columns)])
    return Table(title, [header], [Panel(body)], [[Spanner("Outcome", columns)]], ["A note: this."])


TABLES = {"main": grid(TITLE, 3, 3), "tall": grid("Tall", 70, 2), "wide one": grid("Wide", 4, 16)}


@dataclass
class Desk:
    """The project, and ways to compile paper/main.tex in it."""

    project: Project

    def write_results(self, numbers=NUMBERS, claims=()):
        from matplotlib.figure import Figure

        folder = self.project.output("my_study")
        for name, table in TABLES.items():
            write_table(table, folder / "tables", name)
        (folder / "figures").mkdir(exist_ok=True)
        figure = Figure(figsize=(6, 4))
        figure.text(0.5, 0.5, "Drawn")
        figure.savefig(folder / "figures/line.pdf", metadata={"CreationDate": None})
        for kind, names in (("tables", TABLES), ("figures", ["line"])):
            index = [{"name": name, "title": "A line", "notes": ["On it."]} for name in names]
            (folder / kind / "index.json").write_text(json.dumps(index))
        Numbers(numbers).write(folder / "numbers.csv")
        write_rows(folder / "checks.csv", Check, [])
        write_rows(folder / "claims.csv", Claim, list(claims))
        write_rows(folder / "hints.csv", Hint, [])
        self.write("config/studies/my_study.yaml", "")
        files = package_files([BuiltStudy("my_study", "Mine", folder)], ["secret"])
        write_package(files, self.project.paper)

    def write(self, name, text):
        (self.project.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.project.root / name).write_text(text, encoding="utf-8")

    def compile(self, body, preamble="", kind="{article}", before=""):
        """The preamble is line 3 of the file, and the body starts on line 5."""
        self.write(
            "paper/main.tex",
            f"{before}\\documentclass{kind}\n\\usepackage{{reproof-results}}\n{preamble}\n"
            f"\\begin{{document}}\n{body}\n\\end{{document}}\n",
        )
        return self.again()

    def again(self):
        documents = Documents(self.project, ["paper/main.tex"])
        return compile_document(documents, "paper/main.tex", datetime.date(2020, 2, 29))

    def text(self, *arguments, **options):
        return text_of(self.compile(*arguments, **options).pdf)

    @property
    def log(self):
        return (self.project.logs / "documents/main.latex.log").read_text("utf-8")


def text_of(pdf):
    command = ["pdftotext", "-raw", "-", "-"]
    return " ".join(subprocess.run(command, input=pdf, capture_output=True).stdout.decode().split())


@pytest.fixture(scope="session")
def needs():
    """`needs("biber", "beamer.cls")` skips the test unless those programs and TeX files exist."""

    def require(*names):
        for name in ("latexmk", "pdflatex", "pdftotext", *names):
            if "." in name:
                is_there = subprocess.run(["kpsewhich", name], capture_output=True).stdout
            else:
                is_there = shutil.which(name)
            if not is_there:
                pytest.skip(f"{name} is not installed")

    return require


@pytest.fixture(scope="session")
def pdf_text():
    return text_of


@pytest.fixture
def results(tmp_path):
    desk = Desk(Project(tmp_path))
    desk.write_results()
    return desk


@pytest.fixture
def desk(results, needs):
    needs()
    return results
