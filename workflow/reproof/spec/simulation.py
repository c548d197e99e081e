"""A study's `simulations` and `forecasts`, and a model's `bootstrap`."""

import itertools
import math
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from reproof.errors import quoted, unknown
from reproof.spec.config import Config
from reproof.spec.document import OneOrMany, Section, Shorthand
from reproof.spec.exhibits.common import Reference

# Draws are cut into blocks, each with its own stream, so no split into jobs can change them.
REPLICATIONS_PER_BLOCK = 1_000
DRAWS_PER_BLOCK = 50
REPLICATIONS_PER_JOB = 1_000_000
DRAWS_PER_JOB = 10_000
MOST_JOBS = 256
MOST_CELLS = 10_000


def _typed(given: object) -> object:
    """A parameter as Python would read it, since the YAML reader leaves every scalar as text."""
    if not isinstance(given, str | int | float):
        raise ValueError("a parameter must be a number, a word, true or false")
    if not isinstance(given, str):
        return given
    if given.lower() in ("true", "false"):
        return given.lower() == "true"
    if re.fullmatch(r"[-+]?\d+(_\d+)*", given):
        return int(given)
    return float(given) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", given) else given


Parameter = Annotated[bool | int | float | str, BeforeValidator(_typed)]
Cell = dict[str, Parameter]
Jobs = Annotated[int, Field(ge=1, le=MOST_JOBS)]


def value_name(value: object) -> str:
    """A parameter's value as keys spell it."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value + 0.0:.12g}" if isinstance(value, float) else str(value)


def cell_name(cell: Mapping[str, object]) -> str:
    """A cell as keys spell it: `T=40,beta=0.5`, or `all` where there is no grid."""
    return ",".join(f"{name}={value_name(value)}" for name, value in cell.items()) or "all"


class Simulation(Shorthand):
    """A Monte Carlo experiment: `function(rng, size, **cell)` for each cell of a grid."""

    main_key = "function"

    function: str | None = None
    """The function in the study's script that draws the samples. Default: the simulation's name."""
    grid: dict[str, Annotated[OneOrMany[Parameter], Field(min_length=1)]] = Field(
        default_factory=dict
    )
    """The values of each parameter. The function is run for every combination, called a cell."""
    parameters: dict[str, Parameter] = Field(default_factory=dict)
    """Arguments that are the same in every cell. They do not appear in result keys."""
    common: OneOrMany[str] = Field(default_factory=list)
    """Common random numbers: cells that differ only in these parameters get the same draws."""
    replications: int | None = Field(None, ge=2)
    """The number of replications in each cell. Default: as in config.yaml."""
    quantiles: OneOrMany[Annotated[float, Field(gt=0, lt=1)]] = [0.05, 0.5, 0.95]
    """The quantiles to report, as `q0.05` and so on."""
    jobs: Jobs | None = None
    """The number of parallel jobs. Default: one per million replications, over all cells."""

    @model_validator(mode="after")
    def _check_grid(self) -> Self:
        for name in self.common:
            if name not in self.grid:
                raise ValueError(unknown("grid parameter", name, self.grid).cause)
        for name, values in self.grid.items():
            if name in self.parameters:
                raise ValueError(f"{quoted(name)} is under both `grid` and `parameters`")
            if len({value_name(value) for value in values}) < len(values):
                raise ValueError(f"the grid repeats a value of {quoted(name)}")
        if math.prod(map(len, self.grid.values())) > MOST_CELLS:
            raise ValueError(f"the grid has more than {MOST_CELLS:,} cells")
        return self

    def cells(self) -> list[Cell]:
        combinations = itertools.product(*self.grid.values())
        return [dict(zip(self.grid, values, strict=True)) for values in combinations]

    def replication_count(self, config: Config) -> int:
        return self.replications or config.replications

    def job_count(self, config: Config) -> int:
        cells, replications = len(self.cells()), self.replication_count(config)
        wanted = self.jobs or math.ceil(cells * replications / REPLICATIONS_PER_JOB)
        return min(wanted, MOST_JOBS, cells * math.ceil(replications / REPLICATIONS_PER_BLOCK))


class Bootstrap(Shorthand):
    """How to resample a model. The method alone is enough, as in `bootstrap: wild`."""

    method: Literal["pairs", "cluster", "wild"] | None = None
    """`pairs` resamples rows and `cluster` resamples clusters. `wild` flips the signs of the
    residuals, by cluster if there are any. Default: `cluster` with clusters, or else `pairs`."""
    draws: int | None = Field(None, ge=2)
    """The number of draws. Default: `bootstrap_draws` in config.yaml."""
    jobs: Jobs | None = None
    """The number of parallel jobs. Default: one per 10,000 draws."""

    @classmethod
    def spelled_out(cls, text: Any) -> dict[str, Any]:
        return {} if str(text).lower() in ("true", "yes") else {"method": text}

    def draw_count(self, config: Config) -> int:
        return self.draws or config.bootstrap_draws

    def job_count(self, config: Config) -> int:
        draws = self.draw_count(config)
        wanted = self.jobs or math.ceil(draws / DRAWS_PER_JOB)
        return min(wanted, MOST_JOBS, math.ceil(draws / DRAWS_PER_BLOCK))


class Forecast(Section):
    """A model's out-of-sample forecasts, compared with the actual outcomes."""

    model: str
    """The model that makes the forecasts."""
    sample: str | None = None
    """The sample that it was fitted on. Needed only if the model has several."""
    on: str
    """The sample to forecast. It must not overlap the estimation sample."""
    regressors: dict[str, Literal["known", "random_walk", "drift", "growth"]] = {}
    """For an ex ante forecast, how to forecast each right-hand-side variable. `drift` is a random
    walk with drift, and `growth` is the same in logs."""
    draws: int | None = Field(None, ge=2)
    """The number of bootstrap draws for ex ante intervals.
    Default: `bootstrap_draws` in config.yaml."""

    @model_validator(mode="after")
    def _draws_need_regressors(self) -> Self:
        if self.draws and not self.regressors:
            raise ValueError("`draws` needs `regressors`: only an ex ante forecast is bootstrapped")
        return self

    def references(self) -> list[Reference]:
        return [Reference(self.model, self.sample), Reference(None, self.on)]
