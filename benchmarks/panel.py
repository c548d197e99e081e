"""Write a made-up panel: `python -m benchmarks.panel ROWS FILE`.

It runs as a process of its own, because a child's peak memory starts from its parent's.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

YEARS = 20


def panel(rows: int) -> pd.DataFrame:
    """Firms over twenty years, with a continuous, a count and an ordered outcome."""
    rng = np.random.default_rng(rows)
    firm, year = np.divmod(rng.permutation(rows), YEARS)
    effect = rng.normal(size=rows)[firm] + year / YEARS
    z, w, shock = rng.normal(size=(3, rows))
    x = z + 0.5 * effect + 0.3 * shock
    y = x - 0.5 * w + effect + shock - 2 * np.abs(rng.normal(size=rows))
    visits = rng.poisson(np.exp(0.3 * x + 0.5 * shock))
    grade = np.digitize(y + rng.normal(size=rows), [-3, -1, 1])
    cohort = np.array([5, 10, 15, np.nan])[firm % 4]
    numbers = {"y": y, "x": x, "w": w, "z": z, "visits": visits, "grade": grade, "cohort": cohort}
    return pd.DataFrame({"firm": firm, "year": year, **numbers}).round(6)


def write(table: pd.DataFrame, path: Path) -> None:
    if path.suffix == ".csv":
        csv.write_csv(pa.Table.from_pandas(table), path)
    elif path.suffix == ".dta":
        table.to_stata(path, write_index=False)
    else:
        (table.to_excel if path.suffix == ".xlsx" else table.to_parquet)(path, index=False)


if __name__ == "__main__":
    write(panel(int(sys.argv[1])), Path(sys.argv[2]))
