"""Tables of summary statistics and of correlations."""

from reproof.exhibits.labels import (
    bare_label,
    column_in_sentence,
    level_label,
    sample_label,
    sample_note,
    term_label,
)
from reproof.results import Results
from reproof.spec.exhibits.tables import CorrelationTable, DataTable, SummaryTable
from reproof.tables.cells import CellWriter, decimals_for, spanners
from reproof.tables.record import Cell, Panel, Row, Table

MOST_COLUMNS = 8
HEADINGS = {
    "n": r"\(N\)",
    "mean": "Mean",
    "sd": "SD",
    "min": "Min.",
    "q1": "25%",
    "median": "Median",
    "q3": "75%",
    "max": "Max.",
}


def summary_table(results: Results, name: str, spec: SummaryTable) -> Table:
    groups = _groups(results, spec)

    def row(variable: str, shown: list[str]) -> Row:
        write = CellWriter(results.numbers, _format(results, spec, groups, variable)).number
        keys = (f"summary/{group}/{variable}/{one}" for group in shown for one in spec.statistics)
        return Row(term_label(results, variable), [*map(write, keys)])

    def panel(shown: list[str], title: str = "") -> Panel:
        return Panel([row(variable, shown) for variable in spec.variables], title)

    title, notes = spec.title or "Summary statistics", [*spec.notes, *_sample_notes(results, spec)]
    headings: list[Cell] = [HEADINGS[statistic] for statistic in spec.statistics]
    fits = len(groups) * len(headings) <= MOST_COLUMNS
    if len(groups) == 1:
        return Table(title, [Row("", headings)], [panel(list(groups))], notes=notes)
    if (spec.groups or ("columns" if fits else "panels")) == "panels":
        panels = [panel([group], label) for group, label in groups.items()]
        return Table(title, [Row("", headings)], panels, notes=notes)
    over = spanners(label for label in groups.values() for _ in headings)
    return Table(title, [Row("", headings * len(groups))], [panel(list(groups))], over, notes)


def _groups(results: Results, spec: SummaryTable) -> dict[str, str]:
    """The label of each sample or group, by the part of the keys that names it."""
    if not spec.by:
        return {sample: sample_label(results, sample) for sample in spec.samples}
    groups, ending = {}, f"/{spec.variables[0]}/n"
    for sample in spec.samples:
        start = f"summary/{sample}:{spec.by}="
        for key in results.numbers:
            if key.startswith(start) and key.endswith(ending):
                level = key[len(start) : -len(ending)]
                label = level_label(results, spec.by, level)
                within = f"{sample_label(results, sample)}, " if spec.samples[1:] else ""
                groups[f"{sample}:{spec.by}={level}"] = within + label
    return groups


def _format(results: Results, spec: SummaryTable, groups: dict[str, str], variable: str) -> str:
    """One number of decimals for all of a variable's statistics, chosen from its spread."""
    if spec.digits is not None:
        return str(spec.digits)
    keys = [f"summary/{group}/{variable}/{size}" for size in ("sd", "mean") for group in groups]
    size = next(filter(None, map(results.numbers.get, keys)), 1.0)
    return str(min(decimals_for(size), 2) if abs(size) >= 0.1 else min(decimals_for(size), 15))


def correlation_table(results: Results, name: str, spec: CorrelationTable) -> Table:
    """The lower triangle, under numbered columns."""
    write = CellWriter(results.numbers, str(2 if spec.digits is None else spec.digits)).number
    panels = []
    for sample in spec.samples:
        rows = []
        for place, variable in enumerate(spec.variables, 1):
            keys = [f"correlation/{sample}/{variable}/{other}" for other in spec.variables[:place]]
            cells = [write(key) for key in keys]
            blanks: list[Cell] = [""] * (len(spec.variables) - place)
            rows.append(Row(f"({place}) {bare_label(results, variable)}", cells + blanks))
        panels.append(Panel(rows, sample_label(results, sample) if spec.samples[1:] else ""))
    header = Row("", [f"({place + 1})" for place in range(len(spec.variables))])
    method = "Pearson's correlations, each on the rows that have both variables."
    notes = [*spec.notes, method, *_sample_notes(results, spec)]
    return Table(spec.title or "Correlations", [header], panels, notes=notes)


def _sample_notes(results: Results, spec: DataTable) -> list[str]:
    notes = []
    if len(spec.samples) == 1 and spec.samples != ["all"]:
        notes.append(sample_note(results, *spec.samples))
    if spec.frequency:
        notes.append("Each row of the data counts as many times as its frequency.")
    if spec.weights:
        notes.append(f"Weighted by {column_in_sentence(results, spec.weights)}.")
    return notes
