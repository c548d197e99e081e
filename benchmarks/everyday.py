"""What people do many times a day, against the targets."""

from functools import partial
from pathlib import Path

from benchmarks import projects
from benchmarks.measure import REPROOF, SNAKEMAKE, Cost, measure, print_heading, print_row

GROWTH = [*SNAKEMAKE, "--config", "studies=growth"]
PANEL = "data: panel.csv\nmodels: {m: {formula: y ~ x + w, absorb: [firm, year], cluster: firm}}\n"


def run(scratch: Path, u: float) -> None:
    def report(task: str, cost: Cost, target: object) -> None:
        print_row(task, f"{cost.seconds / u:.2f} U", target, f"{cost.megabytes:.0f}")

    print_heading("Everyday work", "task", "time", "target", "peak MB")
    folder = projects.bundled(scratch / "bundled")
    cold = partial(projects.forget, folder)
    study, prose = folder / "config/studies/growth.yaml", folder / "paper/sections/growth.tex"
    model = partial(
        projects.toggle, study, "ln_school ~ ln_s + ln_ngd", "ln_school ~ ln_ngd + ln_s"
    )
    sentence = partial(projects.toggle, prose, "others poor?", "others so poor?")
    report("growth alone, cold, to PDF and HTML", measure(GROWTH, folder, before=cold), "5 U")
    report("growth, after one model changes", measure(GROWTH, folder, before=model), "3.3 U")
    report("growth, after a sentence changes", measure(GROWTH, folder, before=sentence), "3 U")
    everything = measure(SNAKEMAKE, folder, before=cold, repeats=1)
    report("every bundled study, cold", everything, "25 U, 1,000 MB")
    report("nothing to do, all studies", measure(SNAKEMAKE, folder, repeats=5), "0.9 U")
    report("`reproof --help`", measure([*REPROOF, "--help"], repeats=5), "0.3 U")
    small = "data: data/raw/cars.csv\nmodels: {m: {formula: dist ~ speed}}\n"
    for task, text, status, target in (
        ("a misspelled key in a study file", small.replace("formula", "formla"), 2, "0.6 U"),
        ("a misspelled column in a study file", small.replace("speed", "sped"), 2, "0.6 U"),
        ("`reproof numbers`, one small regression", small, 0, "1.5 U"),
    ):
        projects.write(folder, "small.yaml", text)
        command = [*REPROOF, "numbers", "small.yaml"]
        report(task, measure(command, folder, repeats=5, status=status), target)
    projects.write_panel(folder / "panel.csv", 1_000_000)
    projects.write(folder, "panel.yaml", PANEL)
    ours = measure([*REPROOF, "numbers", "panel.yaml"], folder)
    report("`reproof numbers`, a million rows, two effects, clustered", ours, "1,000 MB")
