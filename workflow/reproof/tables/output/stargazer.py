"""Have the stargazer library write a regression table's LaTeX from the saved estimates.

stargazer gets each estimate with its standard error or interval and its p-value, and sets the
rows, stars and rules. Rows that it has no notion of, such as tests, are added as custom lines.
Its output is used as it is.
"""

from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Self

from stargazer.stargazer import Stargazer
from stargazer.translators import register_class

from reproof.keyed import Numbers
from reproof.tables.record import Cell, Interval, Number, Row, Table, over_each_column
from reproof.typeset.text import to_latex


class Rounded(float):
    """A number that prints with the table's digits, where stargazer has one count for all."""

    latex: str

    def __new__(cls, number: Number) -> Self:
        rounded = super().__new__(cls, number.value)
        rounded.latex = to_latex(number.shown)
        return rounded

    def __format__(self, _: str) -> str:
        return self.latex


@dataclass(frozen=True)
class SavedFit:
    """One column of the table: by row, an estimate and the cell beneath it."""

    estimates: dict[int, tuple[Number, Cell]]
    numbers: Numbers

    def for_stargazer(self) -> dict[str, Any]:
        """The fit in the form that stargazer's translators return."""
        tops = {row: top for row, (top, _) in self.estimates.items()}
        errors = {row: c for row, (_, c) in self.estimates.items() if isinstance(c, Number)}
        limits = {row: c for row, (_, c) in self.estimates.items() if isinstance(c, Interval)}
        return {
            "dependent_variable": "",
            "cov_names": list(tops),
            "cov_values": {row: Rounded(top) for row, top in tops.items()},
            "cov_std_err": {row: Rounded(error) for row, error in errors.items()},
            "conf_int_low_values": {row: Rounded(both.low) for row, both in limits.items()},
            "conf_int_high_values": {row: Rounded(both.high) for row, both in limits.items()},
            "p_values": {
                row: self.numbers.get(top.key.removesuffix("estimate") + "p")
                for row, top in tops.items()
            },
            # The study chooses the statistics and their order, so they come as custom lines.
            "resid_std_err": None,
            "f_statistic": None,
        }


register_class(SavedFit, SavedFit.for_stargazer)


def stargazer_tabular(table: Table, numbers: Numbers, levels: list[float], intervals: bool) -> str:
    """The `tabular` environment. `intervals` says whether those stand beneath the estimates."""
    body, *foot = (panel.rows for panel in table.panels)
    before, estimates, after = _split(body, Interval if intervals else Number)
    fits = []
    for j in range(table.width):
        pairs = enumerate((top.cells[j], under.cells[j]) for top, under in estimates)
        fits.append(SavedFit({i: (a, b) for i, (a, b) in pairs if isinstance(a, Number)}, numbers))
    stargazer = Stargazer(fits)
    stargazer.rename_covariates({i: to_latex(top.label) for i, (top, _) in enumerate(estimates)})
    # stargazer needs three levels, and no p-value is below zero.
    stargazer.significance_levels([*levels, 0.0, 0.0, 0.0][:3])
    stargazer.show_confidence_intervals(intervals)
    stargazer.show_model_numbers(False)
    stargazer.show_notes, stargazer.cov_spacing, stargazer.dep_var_name = False, 0.25, None
    outer = []
    if table.spanners:
        # stargazer spans columns in one row only, so any row above it repeats its headings.
        *others, inner = table.spanners
        stargazer.custom_columns([to_latex(s.text) for s in inner], [s.span for s in inner])
        outer = [Row("", over_each_column(row)) for row in others]
    for location, rows in {
        "ht": outer,
        "hb": table.header,
        "bt": before,
        "bb": after,
        "fb": [row for part in foot for row in part],
    }.items():
        for row in rows:
            stargazer.add_line(to_latex(row.label), list(map(_latex, row.cells)), location)
    return str(stargazer.render_latex(only_tabular=True))


def _split(rows: list[Row], beneath: type) -> tuple[list[Row], list[tuple[Row, Row]], list[Row]]:
    """The first run of estimates, each with its row of `beneath`; and the rows before and after."""

    def is_estimate(index: int) -> bool:
        top, under = rows[index : index + 2]
        return not under.label and all(
            isinstance(cell, Number)
            and cell.key.endswith("/estimate")
            and isinstance(other, beneath)
            for cell, other in zip(top.cells, under.cells, strict=True)
            if cell
        )

    start = next(filter(is_estimate, range(len(rows) - 1)), 0)
    run = takewhile(is_estimate, range(start, len(rows) - 1, 2))
    pairs = [(rows[index], rows[index + 1]) for index in run]
    return rows[:start], pairs, rows[start + 2 * len(pairs) :]


def _latex(cell: Cell) -> str:
    if isinstance(cell, Number) and cell.stars:
        return f"{to_latex(cell.shown)}$^{{{cell.stars}}}$"
    return to_latex(str(cell))
