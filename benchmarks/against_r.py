"""Simulation, the bootstrap, quantiles and staggered adoption against R, in CPU seconds.

Two likelihoods are timed against statsmodels.
It needs Rscript with quantreg and did. Neither side is timed while it starts or reads its data.
"""

from reproof.process import start_lean

start_lean()

# ruff: noqa: E402
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

import reproof
from benchmarks.measure import print_heading, print_row
from reproof.estimate.design.matrices import Design
from reproof.estimate.solvers.quantile import solve_quantile
from reproof.expressions.values import Array
from reproof.pipeline.in_memory import compute
from reproof.results import Results
from reproof.simulate.bootstrap import Resampling, bootstrap
from reproof.simulate.montecarlo import Experiment, simulate
from reproof.spec.config import Config
from reproof.spec.document import Document
from reproof.spec.project import Project
from reproof.study.record import Study, load_study

HERE = Path(__file__).resolve().parent
PROJECT = Project(HERE.parent)
DRAWS = 999
WAGES = """
data: data/raw/psid.csv
models:
  m:
    formula: log(wage) ~ education + experience + I(experience^2) + weeks + gender + union
    estimator: {estimator}
"""
FEW_ROWS = """
data: data/raw/gasoline.csv
models: {{m: {{formula: gas ~ income + price, estimator: {estimator}}}}}
"""
INCOMES = """
data: data/raw/german_income.csv
models: {m: {formula: log(hhninc) ~ age * female + educ + married}}
"""


@dataclass(frozen=True)
class Comparison:
    task: str
    rival: str
    ours: float
    theirs: float
    target: float | None
    """How many times as fast we mean to be."""


def ar1_table(scale: int = 1) -> list[Comparison]:
    config = Config(replications=10_000 * scale)
    study = load_study(PROJECT.study_files()["autoregression"])
    function = Results(study, PROJECT, config).function("ar1")
    ours = _seconds(
        partial(simulate, Experiment("", "", study.simulations["ar1"], function, config))
    )
    task = f"AR(1) table, {config.replications:,} replications"
    return [
        Comparison(task, rival, ours, _in_r("ar1.R", method, config.replications), target)
        for method, rival, target in (("lm", "lm loop", 50), ("vectorised", "vectorised", 2))
    ]


def ols_bootstrap(scale: int = 1) -> list[Comparison]:
    return _bootstrap("ols", "OLS", scale, {"lm.fit": (".lm.fit loop", 10)})


def lad_bootstrap(scale: int = 1) -> list[Comparison]:
    rivals: dict[str, tuple[str, float | None]] = {
        "rq": ("rq loop", 10),
        "fn": ("rq.fit loop, fn", None),
        "boot.rq": ("boot.rq", None),
    }
    return _bootstrap("quantile", "LAD", scale, rivals)


def small_bootstraps(scale: int = 1) -> list[Comparison]:
    """Where both sides take hundredths of a second."""
    rivals: dict[str, tuple[str, float | None]] = {
        "rq": ("rq loop", 10),
        "boot.rq": ("boot.rq", 1),
    }
    least_squares = _bootstrap("ols", "OLS", scale, {"lm.fit": (".lm.fit loop", None)}, FEW_ROWS)
    return least_squares + _bootstrap("quantile", "LAD", scale, rivals, FEW_ROWS)


def nine_quantiles(scale: int = 1) -> list[Comparison]:
    design = _enlarged(_computed(INCOMES).fit("m").design, scale)
    ours = _seconds(lambda: [solve_quantile(design.x, design.y, tau / 10) for tau in range(1, 10)])
    task = f"Nine quantiles, n = {len(design.y):,}"
    return [Comparison(task, "rq.fit, fn", ours, _on_design(design, "quantiles.R"), 2)]


def staggered_adoption(scale: int = 1) -> list[Comparison]:
    """Callaway and Sant'Anna's cells and their averages, for four cohorts in ten periods."""
    rng, units = np.random.default_rng(0), 6_000 * scale
    panel = pd.DataFrame(
        {
            "id": np.arange(units).repeat(10),
            "t": np.tile(np.arange(1, 11), units),
            "g": rng.choice([0, 3, 5, 7, 9], units).repeat(10),
            "x": rng.normal(size=units).repeat(10),
            "y": rng.normal(size=10 * units),
        }
    )
    found = []
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        panel.to_csv(file.name, index=False)
        for covariates, comparison in (("1", "never"), ("x", "not_yet")):
            model = {"estimator": "did", "cohort": "g", "comparison": comparison}
            models = {"m": model | {"formula": f"y ~ {covariates}"}}
            fit = partial(reproof.run, {"entity": "id", "time": "t", "models": models}, panel)
            # The first run pays for the imports, as R's start does.
            ours = [_seconds(fit) for _ in range(2)][-1]
            group = comparison.replace("_", "") + "treated"
            theirs = _in_r("staggered.R", file.name, f"~{covariates}", group)
            task = f"Staggered adoption, y ~ {covariates}, {comparison}, n = {len(panel):,}"
            found.append(Comparison(task, "did", ours, theirs, 3))
    return found


def likelihoods(scale: int = 1) -> list[Comparison]:
    """A whole run of a study of one model, against statsmodels' fit and errors alone."""
    import statsmodels.api as sm

    rng, names = np.random.default_rng(0), ["x1", "x2", "x3", "x4", "x5"]
    data = pd.DataFrame(rng.normal(size=(35_600 * scale, 5)), columns=names)
    index, x = 0.3 * data.sum(axis=1), sm.add_constant(data)
    counts = rng.poisson(np.exp(index) * rng.gamma(2, 0.5, len(data)))
    choices = np.digitize(index + rng.logistic(size=len(data)), [-1, 0, 1, 2])
    found = []
    for estimator, y, rival in (
        ("multinomial", choices, sm.MNLogit),
        ("negative_binomial", counts, sm.NegativeBinomial),
    ):
        study = {"models": {"m": {"estimator": estimator, "formula": f"y ~ {'+'.join(names)}"}}}
        fits = partial(reproof.run, study, data.assign(y=y)), partial(_errors, rival, y, x)
        ours, theirs = ([_seconds(fit) for _ in range(2)][-1] for fit in fits)
        task = f"`{estimator}`, n = {len(data):,}"
        found.append(Comparison(task, "statsmodels", ours, theirs, 1))
    return found


def _errors(model: Any, y: Array, x: pd.DataFrame) -> object:
    return model(y, x).fit(disp=False).bse


def run(scratch: Path, u: float) -> None:
    print_heading("Against R", "task", "rival", "rival, s", "reproof, s", "times as fast", "target")
    tasks = (ar1_table, ols_bootstrap, lad_bootstrap, nine_quantiles, small_bootstraps)
    for compare, scale in product((*tasks, staggered_adoption, likelihoods), (1, 10)):
        for one in compare(scale):
            times = f"{one.theirs:.3f}", f"{one.ours:.3f}", f"{one.theirs / one.ours:.1f}"
            print_row(one.task, one.rival, *times, one.target or "")


def _bootstrap(
    estimator: str,
    name: str,
    scale: int,
    rivals: dict[str, tuple[str, float | None]],
    study: str = WAGES,
) -> list[Comparison]:
    results = _computed(study.format(estimator=estimator))
    fit = results.fit("m")
    design = _enlarged(fit.design, scale)
    large = replace(fit, sample=replace(design, frame=replace(fit.frame, size=len(design.y))))
    work = partial(bootstrap, Resampling("", large, Config(bootstrap_draws=DRAWS)))
    # A run of hundredths of a second is noisy, so both sides take the median of several.
    runs = range(5 if len(design.y) < 1000 else 1)
    ours = median(_seconds(work) for _ in runs)

    def theirs(method: str) -> float:
        return median(_on_design(design, "bootstrap.R", method, DRAWS) for _ in runs)

    task = f"{name} bootstrap, {DRAWS} draws, n = {len(design.y):,}"
    return [
        Comparison(task, rival, ours, theirs(method), target)
        for method, (rival, target) in rivals.items()
    ]


def _computed(text: str) -> Results:
    return compute(Study.from_document(Document.parse(text, "benchmark.yaml")), PROJECT)


def _enlarged(design: Design, scale: int) -> Design:
    """The rows `scale` times over, with a little noise in each copy so that none is a tie."""
    y = np.tile(design.y, scale)
    y[len(design.y) :] += np.random.default_rng(0).normal(0, 0.05, len(y) - len(design.y))
    return replace(design, y=y, x=np.tile(design.x, (scale, 1)), rows=np.arange(len(y)))


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _on_design(design: Design, script: str, *arguments: object) -> float:
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        np.savetxt(file.name, np.column_stack([design.y, design.x]), "%.17g", ",")
        return _in_r(script, file.name, *arguments)


def _in_r(script: str, *arguments: object) -> float:
    command = ["Rscript", script, *map(str, arguments)]
    return float(subprocess.check_output(command, cwd=HERE / "r"))
