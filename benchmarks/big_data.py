"""Write made-up data for the comparison with fixest: `python -m benchmarks.big_data NAME FILE`.

It runs as a process of its own, because a child's peak memory starts from its parent's.
"""

import sys

import numpy as np
import pandas as pd

from reproof.expressions.values import Array

ROWS = 1_000_000


def _regression(rng: np.random.Generator, effect: Array) -> dict[str, Array]:
    """Five regressors that are correlated with the effect, ten outcomes, and a count."""
    x = rng.normal(size=(5, len(effect))) + 0.3 * effect
    index = np.array([0.3, -0.2, 0.1, 0.05, -0.1]) @ x + 0.5 * effect
    columns = {f"x{j}": values for j, values in enumerate(x, 1)}
    columns |= {f"y{j}": index + rng.normal(size=len(effect)) for j in range(1, 11)}
    return columns | {"count": rng.poisson(np.exp(index))}


def two_effects(rng: np.random.Generator) -> pd.DataFrame:
    """10,000 firms and 1,000 markets, which meet at random."""
    firm, market = rng.integers(10_000, size=ROWS), rng.integers(1_000, size=ROWS)
    effect = rng.normal(size=10_000)[firm] + rng.normal(size=1_000)[market]
    return pd.DataFrame({"firm": firm, "market": market} | _regression(rng, effect))


def workers(rng: np.random.Generator, moving: float = 0.07) -> pd.DataFrame:
    """100,000 workers in ten years. Each year, 7% of them move to any of 10,000 firms."""
    worker, year = np.divmod(np.arange(ROWS), 10)
    spell = np.cumsum((year == 0) | (rng.random(ROWS) < moving)) - 1
    firm = rng.integers(10_000, size=spell[-1] + 1)[spell]
    effect = rng.normal(size=ROWS // 10)[worker] + rng.normal(size=10_000)[firm] + year / 10
    return pd.DataFrame({"worker": worker, "firm": firm, "year": year} | _regression(rng, effect))


def settled_workers(rng: np.random.Generator) -> pd.DataFrame:
    """As `workers`, but only 2% move each year, so that the firms are weakly linked."""
    return workers(rng, 0.02)


def choices(rng: np.random.Generator) -> pd.DataFrame:
    """50,000 binary choices in 300 regions."""
    region = rng.integers(300, size=50_000)
    columns = _regression(rng, 0.5 * rng.normal(size=300)[region])
    chosen = columns["x1"] + columns["y1"] + rng.logistic(size=len(region)) > 0
    return pd.DataFrame({"region": region, "chosen": chosen.astype(int)} | columns)


def adoption(rng: np.random.Generator) -> pd.DataFrame:
    """60,000 units in ten periods: four cohorts, and units that are never treated."""
    unit, period = np.divmod(np.arange(600_000), 10)
    cohort = rng.choice([0.0, 3, 5, 7, 9], 60_000)[unit]
    y = (cohort > 0) * (period + 1 >= cohort) + rng.normal(size=len(unit))
    return pd.DataFrame({"unit": unit + 1, "period": period + 1, "cohort": cohort, "y": y})


if __name__ == "__main__":
    makers = two_effects, workers, settled_workers, choices, adoption
    make = next(one for one in makers if one.__name__ == sys.argv[1])
    make(np.random.default_rng(0)).to_parquet(sys.argv[2], index=False)
