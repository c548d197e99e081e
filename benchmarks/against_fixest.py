"""Big models against R's fixest and did, as whole processes that start from a Parquet file.

It needs Rscript with arrow, fixest and did. fixest has two threads, and reads only the columns
that it uses. Both sides must give the same estimates and standard errors.
"""

import csv
import json
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks import projects
from benchmarks.measure import PYTHON, REPROOF, measure, median_cost, print_heading, print_row

SCRIPTS = Path(__file__).resolve().parent / "r"
REPEATS = 3
X = "x1 + x2 + x3 + x4 + x5"
OUTCOMES = [f"y{number}" for number in range(1, 11)]
TWO_EFFECTS = {"like": "fixest", "absorb": ["firm", "market"], "cluster": "firm"}
# fixest stops iterating much sooner than reproof does, so only so many digits can agree.
TOLERANCE = {"estimate": 1e-5, "se": 1e-3}


@dataclass(frozen=True)
class Task:
    """One piece of work, as a model of a study and as R's script with its arguments."""

    name: str
    data: str
    """The function of `big_data` that makes it."""
    outcomes: list[str]
    model: dict[str, Any]
    in_r: list[str]
    target: float
    """How many times as fast we mean to be."""


TASKS = [
    Task(
        "1,000,000 rows, two effects, clustered",
        "two_effects",
        ["y1"],
        TWO_EFFECTS,
        ["fixest.R", f"feols(y1 ~ {X} | firm + market, data, ~firm)"],
        1.2,
    ),
    Task(
        "the same for ten outcomes",
        "two_effects",
        OUTCOMES,
        TWO_EFFECTS,
        [
            "fixest.R",
            f"feols(c({','.join(OUTCOMES)}) ~ {X} | firm + market, data, ~firm)",
        ],
        2,
    ),
    *(
        Task(
            name,
            data,
            ["y1"],
            TWO_EFFECTS | {"absorb": ["worker", "firm", "year"]},
            ["fixest.R", f"feols(y1 ~ {X} | worker + firm + year, data, ~firm)"],
            2,
        )
        for name, data in (
            ("1,000,000 rows, workers, firms and years, 7% move each year", "workers"),
            ("the same where 2% move", "settled_workers"),
        )
    ),
    Task(
        "Poisson, 1,000,000 rows, two effects, clustered",
        "two_effects",
        ["count"],
        TWO_EFFECTS | {"estimator": "poisson"},
        ["fixest.R", f"fepois(count ~ {X} | firm + market, data, ~firm)"],
        1.2,
    ),
    Task(
        "logit, 50,000 rows, 300 dummies (ours with a partial effect)",
        "choices",
        ["chosen"],
        {"estimator": "logit", "formula": f"{{y}} ~ {X} + C(region)", "effects": ["x1"]},
        ["fixest.R", f"feglm(chosen ~ {X} | region, data, 'logit', vcov = 'iid', ssc = NO_FACTOR)"],
        1,
    ),
    Task(
        "staggered adoption, 600,000 rows, against did",
        "adoption",
        ["y"],
        {"estimator": "did", "formula": "{y} ~ 1", "cohort": "cohort"},
        ["did.R"],
        3,
    ),
]


def run(scratch: Path, u: float) -> None:
    times = ("R, s", "reproof, s", "times as fast", "R, CPU s", "reproof, CPU s", "times as fast")
    print_heading("Against fixest", "work", *times, "target", "R, MB", "reproof, MB")
    for task in TASKS:
        _prepare(task, scratch)
        script, *arguments = task.in_r
        in_r = ["Rscript", str(SCRIPTS / script), f"{task.data}.parquet", *arguments]
        commands = {"r.csv": in_r, "reproof.csv": [*REPROOF, "numbers", "study.yaml"]}
        # The two sides take turns, so that a busy spell of the machine slows both.
        turns = [
            [measure(one, scratch, repeats=1, saved=scratch / n) for n, one in commands.items()]
            for _ in range(REPEATS)
        ]
        _require_same(scratch, task)
        theirs, ours = map(median_cost, zip(*turns, strict=True))
        pairs = (theirs.seconds, ours.seconds), (theirs.cpu_seconds, ours.cpu_seconds)
        cells = [f"{value:.2f}" for r, own in pairs for value in (r, own, r / own)]
        memory = f"{theirs.megabytes:,.0f}", f"{ours.megabytes:,.0f}"
        print_row(task.name, *cells, task.target, *memory)


def _prepare(task: Task, folder: Path) -> None:
    if not (data := folder / f"{task.data}.parquet").exists():
        command = [*PYTHON, "-m", "benchmarks.big_data", task.data, str(data)]
        subprocess.run(command, cwd=projects.ROOT, check=True)
    model = {"for_each": {"y": task.outcomes}, "formula": f"{{y}} ~ {X}"} | task.model
    panel = {"entity": "unit", "time": "period"} if task.data == "adoption" else {}
    study = {"data": data.name, "models": {"m": model}} | panel
    projects.write(folder, "study.yaml", json.dumps(study))


def _require_same(folder: Path, task: Task) -> None:
    ours, theirs = (
        [*csv.DictReader((folder / name).read_text(encoding="utf-8").splitlines())]
        for name in ("reproof.csv", "r.csv")
    )
    numbers = {row["key"]: row["value"] for row in ours}
    if {row["outcome"] for row in theirs} != set(task.outcomes):
        raise RuntimeError(f"{task.name}: R did not fit every outcome")
    for row in theirs:
        for statistic, tolerance in TOLERANCE.items():
            key = f"m@{row['outcome']}/all/{row['term']}/{statistic}"
            if not math.isclose(float(numbers[key]), float(row[statistic]), rel_tol=tolerance):
                raise RuntimeError(f"{key} is {numbers[key]}, but {row[statistic]} in R")
