"""A fit's bootstrap: in memory, or as parts that several jobs write and one combines."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
from pydantic_core import from_json, to_json

from reproof.errors import InputError, quoted
from reproof.estimate.design.resamples import resample
from reproof.estimate.postestimation.fit import Fit
from reproof.estimate.postestimation.inference import LEVEL, critical_value
from reproof.estimate.postestimation.numbers import coefficients_of
from reproof.expressions.tree import column
from reproof.expressions.values import Array
from reproof.simulate.blocks import Progress, batches, block_size, report, share
from reproof.simulate.bootstrap.wild import Wild, every_pattern, listed_signs, random_signs
from reproof.simulate.draws import Draws, Outcome, rounded
from reproof.simulate.streams import stream
from reproof.simulate.summaries import Tally, with_errors
from reproof.spec.config import Config
from reproof.spec.simulation import DRAWS_PER_BLOCK, Bootstrap, cell_name, value_name

CELLS_PER_BATCH = 2_500_000
CELLS_PER_GROUP, MOST_BLOCKS = 200_000, 20
KEPT_DRAWS = 10_000

Draw = Callable[[np.random.Generator, int, int], Array]
"""Makes draws, given the random stream, the first draw's number and how many are wanted."""


@dataclass(frozen=True)
class Resampling:
    """A fit to bootstrap, with the study's name and settings that fix its random streams."""

    study: str
    fit: Fit
    config: Config

    @property
    def spec(self) -> Bootstrap:
        return self.fit.model.bootstrap or Bootstrap()

    @property
    def key(self) -> str:
        return f"{self.fit.estimate.model}/{self.fit.estimate.sample}"

    @property
    def patterns(self) -> int | None:
        """The number of sign patterns, if the wild bootstrap has draws enough to list them all."""
        if self.spec.method != "wild":
            return None
        return every_pattern(self.fit.design, self.spec.draw_count(self.config))

    @property
    def draws(self) -> int:
        return self.patterns or self.spec.draw_count(self.config)


def bootstrap(resampling: Resampling) -> Outcome:
    """The whole bootstrap, in memory."""
    return _outcome(resampling, _draws(resampling, 0, 1))


def run_part(resampling: Resampling, job: int, path: Path) -> None:
    """Write one job's share, counted from 0, as a line of JSON for each draw."""
    draws = _draws(resampling, job, resampling.spec.job_count(resampling.config))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join(to_json(draw) + b"\n" for draw in draws.tolist()))


def combine(resampling: Resampling, parts: Sequence[Path]) -> Outcome:
    """What `bootstrap` gives, to the last bit, from every job's part in order."""
    lines = (line for path in parts for line in path.read_bytes().splitlines())
    return _outcome(resampling, np.array([from_json(line) for line in lines], dtype=float))


def _draws(resampling: Resampling, job: int, jobs: int) -> Array:
    """One job's draws: a row of coefficients each, followed for the wild bootstrap by its tests.

    Each block of draws has its own random stream. On a small sample, several blocks are solved
    together. These groups do not depend on the number of jobs, and so neither does any result.
    """
    total, rows = resampling.draws, len(resampling.fit.sample.rows)
    draw, solve = _draw_and_solve(resampling)
    is_quick = resampling.spec.method == "wild" or resampling.fit.model.refits_in_batches
    together = max(CELLS_PER_GROUP // (rows * DRAWS_PER_BLOCK), 1) if is_quick else 1
    blocks, together = range(math.ceil(total / DRAWS_PER_BLOCK)), min(together, MOST_BLOCKS)
    groups = share(math.ceil(len(blocks) / together), job, jobs)
    progress = Progress(f"{resampling.study}, bootstrap of {resampling.key}", len(groups))

    def batches_of(block: int) -> Iterator[Array]:
        rng = stream(resampling.config.seed, resampling.study, "bootstrap", resampling.key, block)
        first, size = block * DRAWS_PER_BLOCK, block_size(block, total, DRAWS_PER_BLOCK)
        for batch in batches(size, CELLS_PER_BATCH // rows):
            yield draw(rng, first, batch)
            first += batch

    solved = []
    for group in groups:
        drawn = chain.from_iterable(map(batches_of, blocks[group * together :][:together]))
        for batch in [np.concatenate([*drawn])] if together > 1 else drawn:
            solved.append(solve(batch))
            progress.advance(len(batch) / (together * DRAWS_PER_BLOCK))
    return np.concatenate(solved) if solved else np.empty(0)


def _draw_and_solve(resampling: Resampling) -> tuple[Draw, Callable[[Array], Array]]:
    """The function that draws counts or signs, and the one that turns them into estimates."""
    fit = resampling.fit
    if resampling.spec.method != "wild":
        refit = fit.model.refitter(fit.sample, fit.estimate)
        return lambda rng, _, size: resample(fit.sample, rng, size), refit
    wild, design = Wild(fit), fit.design
    if resampling.patterns:
        return lambda _, first, size: listed_signs(design, first, size), wild.draw
    return lambda rng, _, size: random_signs(design, rng, size), wild.draw


def _outcome(resampling: Resampling, drawn: Array) -> Outcome:
    """The keyed summaries of all draws, for each term and derived value."""
    fit, key, terms = resampling.fit, resampling.key, resampling.fit.estimate.terms
    coefficients, exceeds = np.split(drawn, [len(terms)], axis=1)
    failed = ~np.isfinite(coefficients.sum(axis=1))
    numbers: dict[str, float] = {"boot_draws": len(drawn)}
    numbers["boot_failed"] = _failures(resampling, "the fit", failed)
    sample = coefficients_of(fit)
    scope = replace(sample, values=np.where(failed[:, None], np.nan, coefficients))
    kept = {}
    for index, name in enumerate([*terms, *fit.model.derived]):
        if index < len(terms):
            estimate, draws = sample.values[index], scope.values[:, index]
        else:
            estimate = sample.value(column(name))
            draws = np.where(failed, np.nan, scope.value(column(name)))
            undefined = np.isnan(draws[~failed])
            numbers[f"{name}/boot_failed"] = _failures(resampling, quoted(name), undefined)
        summaries = _summaries(float(estimate), draws[~np.isnan(draws)])
        if index < exceeds.shape[1]:
            p = exceeds[:, index].mean()
            error = 0.0 if resampling.patterns else math.sqrt(p * (1 - p) / len(drawn))
            summaries |= with_errors(p=(p, error))
        numbers |= {f"{name}/boot_{summary}": value for summary, value in summaries.items()}
        kept[name] = rounded(draws[:KEPT_DRAWS])
    keyed = {f"{key}/{name}": float(value) for name, value in numbers.items()}
    return Outcome(keyed, Draws({cell_name({}): kept}))


def _summaries(estimate: float, draws: Array) -> dict[str, float]:
    tail = (1 - LEVEL) / 2
    found = Tally.of([{"mean": draws}], kept_blocks=0).summaries([tail, 1 - tail])
    half_width, half_width_mcse = (critical_value(None) * found[name] for name in ("sd", "sd_mcse"))
    # Of 999 draws, this method takes the 25th and the 975th.
    low, high = np.quantile(draws, [tail, 1 - tail], method="weibull")
    return with_errors(
        se=(found["sd"], found["sd_mcse"]),
        bias=(found["mean"] - estimate, found["mean_mcse"]),
        normal_low=(estimate - half_width, half_width_mcse),
        normal_high=(estimate + half_width, half_width_mcse),
        low=(low, found[f"q{value_name(tail)}_mcse"]),
        high=(high, found[f"q{value_name(1 - tail)}_mcse"]),
    )


def _failures(resampling: Resampling, what: str, failed: Array) -> int:
    count = int(failed.sum())
    message = f"{what} fails in {count:,} of {len(failed):,} bootstrap draws of {resampling.key}"
    if 2 * count >= len(failed) or len(failed) - count < 2:
        advice = "a rare category is the usual cause: merge it, absorb it, or use `bootstrap: wild`"
        raise InputError(f"{message}; {advice}" if what == "the fit" else message)
    if count:
        report(f"{resampling.study}: {message}, which are left out")
    return count
