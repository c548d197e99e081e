"""Each feature, small and large, through Snakemake, the command and Python."""

import subprocess
from functools import partial
from pathlib import Path

from benchmarks import projects
from benchmarks.measure import PYTHON, REPROOF, SNAKEMAKE, measure, print_heading, print_row

SIZES = (1_000, 100_000)
LINE = "models: {m: {formula: y ~ x + w}}\n"
MODELS = {
    "least squares, hc3": "y ~ x + w, vcov: hc3",
    "Newey-West": "y ~ x + w, vcov: hac, lags: 8",
    "dummies and partial effects": "y ~ x * w + C(year), effects: [x, w]",
    "two effects, two-way clusters": "y ~ x + w, absorb: [firm, year], cluster: [firm, year]",
    "two-stage least squares": "'y ~ w + [x ~ z]', cluster: firm",
    "LIML": "'y ~ w + [x ~ z + I(z**2)]', estimator: liml",
    "GMM": "'y ~ w + [x ~ z + I(z**2)]', estimator: gmm, cluster: firm",
    "probit and its effects": "I(y > 0) ~ x + w, estimator: probit, effects: [x]",
    "Poisson, two effects": "visits ~ x + w, estimator: poisson, absorb: [firm, year]",
    "negative binomial": "visits ~ x + w, estimator: negative_binomial",
    "ordered logit": "grade ~ x + w, estimator: ordered_logit, effects: [x]",
    "multinomial logit": "grade ~ x + w, estimator: multinomial",
    "conditional logit": "I(y > -1) ~ x + w, estimator: conditional_logit, group: firm",
    "tobit": "y ~ x + w, estimator: tobit, lower: -2",
    "Heckman": "y ~ x, estimator: heckman, selection: I(grade > 0) ~ x + w",
    "three quantiles": "y ~ x + w, estimator: quantile, tau: [0.25, 0.5, 0.75]",
    "frontier": "y ~ x + w, estimator: frontier",
    "regression discontinuity": "y ~ 1, estimator: rd, running: z, cutoff: 0",
    "bootstrap, 999 draws": "y ~ x + w, bootstrap: pairs",
    "60 fits by `for_each`": "'{y} ~ x + w', absorb: firm, for_each: {y: [OUTCOMES]}",
}
PANEL_MODELS = {
    "random effects": "y ~ x + w, estimator: random_effects, cluster: firm",
    "first differences": "y ~ x + w, estimator: first_difference, cluster: firm",
    "staggered adoption": "y ~ w, estimator: did, cohort: cohort",
}
FEATURES = {
    **{name: f"models: {{m: {{formula: {model}}}}}\n" for name, model in MODELS.items()},
    **{
        name: f"entity: firm\ntime: year\nmodels: {{m: {{formula: {model}}}}}\n"
        for name, model in PANEL_MODELS.items()
    },
    "local-linear smoother, cross-validated": (
        "smoothers: {s: {method: local_linear, x: x, y: y, bandwidth: cv, at: [0]}}\n"
    ),
    "64 specifications": LINE + "specifications: {s: {models: m, term: x, covariances: "
    "[classical, hc0, hc1, hc3], controls: [z, year, I(w**2), I(z**2)]}}\n",
    "influence of each row": LINE + "influence: {i: {model: m, term: x}}\n",
}
OUTCOMES = {f"y{power}": f"abs(y)**{power / 60}" for power in range(1, 61)}
PREPARE = """\
INPUTS = {"panel": "ROWS.csv"}


def prepare(panel):
    means = panel.groupby("firm", as_index=False)["w"].mean()
    return panel.drop(columns="w").merge(means, on="firm")
"""
# A notebook pays for imports once, so the second run is timed.
IN_PYTHON = """\
import time, reproof
reproof.run("timed")
start = time.perf_counter()
reproof.run("timed")
print(time.perf_counter() - start)
"""


def _studies(rows: int) -> dict[str, str]:
    """The study file that times each feature."""
    studies = {name: f"data: {rows}.csv\n{text}" for name, text in FEATURES.items()}
    for name, text in studies.items():
        if "OUTCOMES" in text:
            studies[name] = text.replace("OUTCOMES", ", ".join(OUTCOMES)) + f"variables: {OUTCOMES}"
    return studies | {
        "simulation, a replication a row": f"simulations: {{slope: {{replications: {rows}}}}}\n",
        "a preparing script": f"data: data/derived/prepared.parquet\n{LINE}",
        **{f"reading .{end}": f"data: {rows}.{end}\n{LINE}" for end in ("dta", "parquet", "xlsx")},
    }


def _times(folder: Path, rows: int, study: str) -> tuple[float, float, float]:
    """Seconds through Snakemake, the command and Python."""
    projects.write(folder, "config/studies/timed.yaml", study)
    projects.write(folder, "workflow/prepare/prepared.py", PREPARE.replace("ROWS", str(rows)))
    for end in ("csv", "dta", "parquet", "xlsx"):
        projects.write_panel(folder / f"{rows}.{end}", rows)
    cold = partial(projects.forget, folder)
    built = measure([*SNAKEMAKE, "results/timed/numbers.csv"], folder, before=cold, repeats=1)
    printed = measure([*REPROOF, "numbers", "timed"], folder, before=cold, repeats=1)
    warm = subprocess.run([*PYTHON, "-c", IN_PYTHON], cwd=folder, capture_output=True, check=True)
    return built.seconds, printed.seconds, float(warm.stdout)


def run(scratch: Path, u: float) -> None:
    title = f"Each feature, to its numbers, on {SIZES[0]:,} / {SIZES[1]:,} rows, in U"
    print_heading(title, "feature", "Snakemake", "command", "Python")
    folder = projects.copy_of(scratch / "features")
    projects.write(folder, "workflow/scripts/timed.py", projects.SCRIPT)
    for name in _studies(0):
        times = [_times(folder, rows, _studies(rows)[name]) for rows in SIZES]
        pairs = zip(*times, strict=True)
        print_row(name, *(f"{small / u:.2f} / {large / u:.2f}" for small, large in pairs))
