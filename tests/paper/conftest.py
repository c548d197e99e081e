"""A small project with finished results, full of text and tables that are hard to set."""

import csv
import json
import shutil
import subprocess
from pathlib import Path

import pytest

from reproof.check.records import Check, Claim, Hint
from reproof.keyed import Numbers
from reproof.paper import assemble
from reproof.spec.config import Config
from reproof.spec.project import Project
from reproof.tables.output.render import write_table
from reproof.tables.record import Interval, Number, Panel, Row, Spanner, Table
from reproof.typeset.formats import format_number

AWKWARD = r"""50% & a_b #1 $5 \input{x} <b> ~ ^ -- "q" 's' `t` [x] *y* @z | é ß Ł α Δ R² ≤ −1"""
STUDIES = {"wages": "Wages and schooling", "odd one": f"Odd {AWKWARD}"}
NUMBERS = {"ols/all/educ/estimate": 0.59812, "ols/all/educ/se": 0.0234, "ols/all/n": 1388}
NUMBERS |= {"ols/all/I(x**2)_%/estimate": -1.9749, "ols/all/educ/p": 1.49e-12}
CHECKS = [
    ("ols/all/n", "1,388", "exact", "Table 1", {}),
    ("ols/all/educ/estimate", "0.60", "exact", "Table 1", {}),
    ("ols/all/educ/se", "(0.03)", "rounding", "Table 1", {"low": 0.021, "high": 0.027}),
    ("ols/all/educ/p", "1.5e-11", "simulation", "Text", {"low": 1e-12, "high": 2e-11}),
    ("ols/all/n", "1,389", "explained", "Text", {"explained_by": "rows", "explanation": 1389}),
    ("ols/all/I(x**2)_%/estimate", "-1.79", "mismatch", "p. 3 & 4", {"accepted": "digits swapped"}),
]
PROSE = r"""
Following \citet{solow1956}, the return is \result[2]{ols/all/educ/estimate} (printed:
\printed{ols/all/educ/estimate}) on \result{ols/all/n} workers, with
$p = \result[sci2]{ols/all/educ/p}$
and α ≤ 1 \citep[p.~3]{solow1956}.\footnote{By \citeauthor{solow1956}, in \citeyear{solow1956}.}
% \result{a comment is not read}
\begin{equation}\label{eq:model}
  \ln w_i = \alpha + \result[2]{ols/all/I(x**2)_%/estimate}\, x_i^2 + \frac{u_i}{2}
\end{equation}
\showtable{main}

\subsection{More}\label{more}
\begin{align}
  a &= b + c \label{first} \\
    &= d \nonumber \\
  e &= \begin{cases} 1 & x > 0 \\ 0 & \text{otherwise} \end{cases} \label{last}
\end{align}
See \tableref{main}, \figureref{line}, equations \eqref{eq:model} and \eqref{last},
Section~\ref{more} and \studyref{odd one}. \ifstudy{absent}{\result{absent::x}}{Alone}, there are
\result{scorecard/exact} exact of \result{::scorecard/total}.

\begin{table}[h]\centering\caption{By hand}\label{hand}
\begin{tabular}{lr}\toprule a & b \\ \midrule c & \result{ols/all/n} \\ \bottomrule\end{tabular}
\end{table}
The last is Table~\ref{hand}.
"""
STUDY_FILE = "labels: {ols: Least squares, educ: Schooling, rows: All the rows}\n"
BIB = "@article{solow1956,\n author={Solow, R.},\n title={Growth},\n journal={QJE},\n year=1956}\n"


def number(key, spec=2, **marks):
    return Number(key, NUMBERS[key], format_number(NUMBERS[key], spec), **marks)


def main_table(title):
    estimate = number("ols/all/educ/estimate", stars="***")
    negative, error = (
        number("ols/all/I(x**2)_%/estimate", 3),
        number("ols/all/educ/se", brackets="()"),
    )
    rows = [
        Row(r"Schooling, \(\hat\beta_{1}^2 + \ln(n + 0.05)\)", [estimate, negative, estimate]),
        Row("", [error, error, error]),
        Row(title, [negative, "Yes", Interval(negative, number("ols/all/educ/se"))]),
        Row("Observations", [number("ols/all/n", 0)] * 2, rule_above=True),
    ]
    tests = [Row("p-value", [number("ols/all/educ/p", spec) for spec in ("p", "p2", "sci2")])]
    return Table(
        title,
        [Row("Sample", ["Non-oil", "Intermediate", "OECD"])],
        [Panel(rows, "A. Unrestricted"), Panel(tests, "B. Tests")],
        [[Spanner("Least squares", 2), Spanner("IV")]],
        ["Standard errors in brackets.", title],
    )


def grid(rows, columns, label="Row"):
    def cell(i, j):
        return Number("", 0, f"{1000 + i}.{100 + j}")

    body = [Row(f"{label} {i}", [cell(i, j) for j in range(columns)]) for i in range(rows)]
    header = Row("", [f"A heading for column {j}" for j in range(columns)])
    spanners = [[Spanner("All of the columns", columns)]]
    return Table(f"{rows} by {columns}", [header], [Panel(body)], spanners, ["A note. " * 30])


def write_csv(path, kind, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, kind._fields)
        writer.writeheader()
        writer.writerows(rows)


def write_index(folder, titles):
    behind = {"study_file": "config/studies/s.yaml", "data": ["data/raw/s.csv"], "script": None}
    index = [{"name": n, "title": t, "notes": [f"On {t}"], **behind} for n, t in titles.items()]
    (folder / "index.json").write_text(json.dumps(index))


def write_study(folder, tables, title):
    import typst

    for name, table in tables.items():
        write_table(table, folder / "tables", name)
    write_index(folder / "tables", {name: table.title for name, table in tables.items()})
    (folder / "figures").mkdir()
    drawing = b"#set page(width: 9in, height: 3in); #line(end: (100%, 100%))"
    for suffix in ("pdf", "svg"):
        drawn = typst.compile(drawing, format=suffix, ignore_system_fonts=True, timestamp=0)
        (folder / f"figures/line.{suffix}").write_bytes(drawn)
    write_index(folder / "figures", {"line": title})
    Numbers(NUMBERS).write(folder / "numbers.csv")
    checks = [
        {"key": key, "printed": printed, "computed": NUMBERS[key], "verdict": verdict}
        | {"study": folder.name, "source": source, **more}
        for key, printed, verdict, source, more in CHECKS
    ]
    write_csv(folder / "checks.csv", Check, checks)
    claims = [
        {"claim": "Schooling pays", "condition": "`ols/all/educ/estimate` > 0", "holds": "true"},
        {
            "claim": title,
            "condition": "`ols/all/n` < 5",
            "holds": "false",
            "values": "ols/all/n = 1388",
        },
    ]
    write_csv(folder / "claims.csv", Claim, claims)
    hint = {"model": "ols", "sample": "all", "hint": "Both match with vcov: hc1.", "tried": 14}
    fruitless = hint | {"hint": "No single change helps."}
    write_csv(folder / "hints.csv", Hint, [hint | {"yaml": "vcov: hc1"}, fruitless])


class Sample:
    awkward = AWKWARD
    studies = STUDIES

    def __init__(self, root):
        self.project = Project(root)
        parts = [{"title": "First & best", "studies": ["wages"]}]
        self.config = Config(title=AWKWARD, authors=["Zoë O'Neil", "R&D"], parts=parts)

    def write(self, name, text):
        path = self.project.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def assemble(self, *names):
        studies = {name: STUDIES[name] for name in names or STUDIES}
        assemble(self.project, self.config, studies, {"dairy": ("Dairy", "reproof fetch dairy")})

    def copy(self, root):
        return Sample(Path(shutil.copytree(self.project.root, root)))

    def pdf_text(self, *options):
        command = ["pdftotext", *options, self.project.results / "paper.pdf", "-"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def write_sample(root):
    sample = Sample(root)
    write_study(root / "results/wages", {"main": main_table("Returns")}, "A line")
    hard = {"main": main_table(AWKWARD), "wide": grid(3, 7), "wider": grid(3, 20)}
    hard |= {"long": grid(70, 4), "wordy": grid(2, 2, "A long label " * 12 + "x" * 90)}
    write_study(root / "results/odd one", hard, AWKWARD)
    for name in STUDIES:
        sample.write(f"config/studies/{name}.yaml", STUDY_FILE)
    sample.write("paper/sections/wages.tex", PROSE)
    sample.write("paper/references.bib", BIB)
    sample.write("paper/sections/wages.bib", BIB)
    return sample


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """To be copied, not changed."""
    return write_sample(tmp_path_factory.mktemp("finished"))


@pytest.fixture
def sample(finished, tmp_path):
    return finished.copy(tmp_path / "a project")
