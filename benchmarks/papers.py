"""Writing and importing a paper of 6 and of 60 regression tables, and `reproof watch` on it."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import projects
from benchmarks.measure import REPROOF, SNAKEMAKE, measure, print_heading, print_row

SIZES = (6, 60)
REGRESSORS = ("x", "x + w", "x + w + z", "x * w + z")
PDF = "results/paper.documents/main.pdf"


def _write_project(folder: Path, count: int) -> None:
    """Each table has an outcome of its own, four models, and a page of the manuscript."""
    projects.write_panel(folder / "panel.csv", 10_000)
    tables, columns = range(count), range(len(REGRESSORS))
    study = [
        "data: panel.csv\nlabels: {x: Dose}\nvariables:",
        *(f"  y{t}: {t + 1} * sin(y + {t})" for t in tables),
        "models:",
        *(f"  m{t}_{c}: {{formula: y{t} ~ {REGRESSORS[c]}}}" for t in tables for c in columns),
        "tables:",
        *(f"  t{t}: {{columns: {[f'm{t}_{c}' for c in columns]}}}" for t in tables),
        "figures: {f: {kind: binned, x: x, y: y}}",
    ]
    manuscript = [
        r"\documentclass{article}\usepackage{reproof-results}\begin{document}",
        r"The slope is \result{s::m0_0/all/x/estimate}. \showfigure{s::f}",
        *(rf"\showtable{{s::t{t}}}\clearpage" for t in tables),
        r"\end{document}",
    ]
    projects.write(folder, "config/studies/s.yaml", "\n".join(study))
    projects.write(folder, "config/config.yaml", "documents: [paper/main.tex]")
    projects.write(folder, "paper/main.tex", "\n".join(manuscript))


def _times(folder: Path, count: int) -> Iterator[tuple[str, float]]:
    def seconds(*command: str) -> float:
        return measure(command, folder, repeats=1).seconds

    _write_project(folder, count)
    edit_study = partial(projects.toggle, folder / "config/studies/s.yaml")
    yield "the manuscript, cold", seconds(*SNAKEMAKE)
    projects.toggle(folder / "paper/main.tex", "The slope", "Our slope")
    yield "the manuscript, after a sentence changes", seconds(*SNAKEMAKE)
    edit_study("y0 ~ x}", "y0 ~ x + z}")
    yield "the manuscript, after a model changes", seconds(*SNAKEMAKE)
    latex = [f"results/s/tables/t{table}.tex" for table in range(count)]
    yield "`reproof import` of its LaTeX", seconds(*REPROOF, "import", "s", *latex, "--print")
    shutil.copy(folder / PDF, folder / "printed.pdf")
    yield "`reproof import` of its PDF", seconds(*REPROOF, "import", "s", "printed.pdf")
    yield "checking and marking that PDF", seconds(*SNAKEMAKE, "results/s/marked")

    command = [*REPROOF, "watch", "s"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as watch:
        try:
            yield "`reproof watch`, the first view", _until_up_to_date(watch)
            edit_study("Dose", "Amount")
            yield "`reproof watch`, after a label changes", _until_up_to_date(watch)
            edit_study("y1 ~ x}", "y1 ~ x + z}")
            yield "`reproof watch`, after a model changes", _until_up_to_date(watch)
        finally:
            watch.terminate()


def _until_up_to_date(watch: "subprocess.Popen[str]") -> float:
    start = time.perf_counter()
    for line in watch.stdout or ():
        if "is up to date" in line:
            return time.perf_counter() - start
        if "has an error" in line:
            break
    raise RuntimeError("`reproof watch` failed")


def run(scratch: Path, u: float) -> None:
    print_heading("A paper, in U", "task", *(f"{count} tables" for count in SIZES))
    times = [dict(_times(projects.copy_of(scratch / str(count)), count)) for count in SIZES]
    for task in times[0]:
        print_row(task, *(f"{one[task] / u:.2f}" for one in times))
