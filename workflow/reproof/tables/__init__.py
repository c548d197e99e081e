"""The tables that a study declares, built from its keyed numbers."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reproof.exhibits.fits import INTERVALS
from reproof.exhibits.index import write_index
from reproof.exhibits.origins import Origins
from reproof.spec.exhibits.tables import RegressionTable, TableSpec
from reproof.tables.balance import balance_table
from reproof.tables.descriptive import correlation_table, summary_table
from reproof.tables.numbers import numbers_table
from reproof.tables.output.render import write_table
from reproof.tables.record import Table
from reproof.tables.regression.outcomes import outcomes_table
from reproof.tables.regression.table import regression_table

if TYPE_CHECKING:
    from reproof.results import Results
    from reproof.study.record import Study

BUILDERS: dict[str, Callable[[Results, str, Any], Table]] = {
    "regression": regression_table,
    "outcomes": outcomes_table,
    "summary": summary_table,
    "correlation": correlation_table,
    "balance": balance_table,
    "numbers": numbers_table,
}


def declared_tables(study: Study) -> dict[str, TableSpec]:
    """The study's tables. One with models and no `tables` key gets a table of all its fits."""
    if study.models and "tables" not in study.model_fields_set:
        return {"estimates": RegressionTable()}
    return study.tables


def build_tables(results: Results) -> dict[str, Table]:
    tables = {}
    for name, spec in declared_tables(results.study).items():
        with results.study.at("tables", name):
            tables[name] = BUILDERS[spec.kind](results, name, spec)
    return tables


def write_tables(results: Results, folder: Path) -> None:
    """Write each table as LaTeX, HTML, Typst and JSON, and an index of them."""
    tables = build_tables(results)
    for name, spec in declared_tables(results.study).items():
        with results.study.at("tables", name):
            tabular = None
            if spec.kind == "regression" and spec.style == "stargazer":
                # stargazer imports statsmodels and linearmodels, which takes a second.
                from reproof.tables.output.stargazer import stargazer_tabular

                intervals = spec.below in INTERVALS
                tabular = stargazer_tabular(tables[name], results.numbers, spec.stars, intervals)
            write_table(tables[name], folder, name, tabular)
    origins = Origins(results)
    listed = [
        (name, table.title, table.notes, origins.of_keys(one.key for one in table.numbers()))
        for name, table in tables.items()
    ]
    write_index(results, folder, listed)
