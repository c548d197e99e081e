"""Tables of kind `numbers`: any grid of keys."""

from reproof.exhibits.labels import own_label, statistic_label, term_label
from reproof.keyed import Numbers
from reproof.results import Results
from reproof.spec.exhibits.tables import Entry, NumbersTable
from reproof.tables.cells import (
    CellWriter,
    automatic_format,
    fill_placeholders,
    requested_format,
    require_any,
    spanners,
)
from reproof.tables.record import Cell, Panel, Row, Table


def numbers_table(results: Results, name: str, spec: NumbersTable) -> Table:
    keyed_panels = [_PanelKeys(results.numbers, spec, panel) for panel in spec.panels or [Entry()]]
    _refuse_empty_parts(results, name, spec, keyed_panels)
    panels, columns = [], range(len(spec.columns))
    for panel in keyed_panels:
        rows = []
        for index, row in enumerate(spec.rows):
            with results.study.at("tables", name, "rows", index):
                cells, beneath = zip(*(panel.cells(index, j) for j in columns), strict=True)
            rows += [Row(_label(results, row), list(cells))] * any(cells)
            rows += [Row("", list(beneath))] * any(beneath)
        panels.append(Panel(rows, _label(results, panel.panel)))
    header = Row(spec.heading, [_label(results, column) for column in spec.columns])
    over = spanners(column.spanner for column in spec.columns)
    errors = [key for panel in keyed_panels for keys in panel.below for key in keys if key]
    is_simulated = bool(errors) and all(key.endswith("_mcse") for key in errors)
    notes = spec.notes or ["Monte Carlo standard errors in parentheses."] * is_simulated
    return Table(spec.title or name, [header], panels, over, list(notes))


def _label(results: Results, entry: Entry) -> str:
    if entry.label is not None or not entry.name:
        return entry.label or ""
    name = entry.name
    return own_label(results, name) or statistic_label(results, name) or term_label(results, name)


class _PanelKeys:
    """The keys of one panel's cells. A row's settings override a column's, and those a panel's."""

    def __init__(self, numbers: Numbers, spec: NumbersTable, panel: Entry) -> None:
        self.numbers, self.spec, self.panel = numbers, spec, panel
        pairs = [[self._keys(row, column) for column in spec.columns] for row in spec.rows]
        self.keys = [[key for key, _ in row] for row in pairs]
        self.below = [[below for _, below in row] for row in pairs]

    def _keys(self, row: Entry, column: Entry) -> tuple[str, str]:
        names = {"row": row.name, "column": column.name, "panel": self.panel.name}
        key = fill_placeholders(row.key or column.key or self.panel.key or self.spec.key, **names)
        below = row.below or column.below or self.panel.below or self.spec.below or "none"
        return key, "" if below == "none" else fill_placeholders(below, **names, key=key)

    def cells(self, row: int, column: int) -> tuple[Cell, Cell]:
        """The number in this row and column, and the one beneath it."""
        numbers, key, below = self.numbers, self.keys[row][column], self.below[row][column]
        if key not in numbers:
            return "", ""
        own = requested_format(self.spec.rows[row], self.spec.columns[column], self.panel)
        general = requested_format(self.spec)
        # A rate of exactly one keeps its decimals among other rates.
        column_keys = [keys[column] for keys in self.keys]
        is_count = self._are_whole(self.keys[row]) or (
            len(column_keys) > 1 and self._are_whole(column_keys)
        )
        automatic = "0" if is_count else automatic_format(numbers[key])
        cell = CellWriter(numbers, automatic, own, general).number(key)
        if below not in numbers:
            return cell, ""
        automatic = automatic_format(numbers[below], numbers[key])
        return cell, CellWriter(numbers, automatic, own, general).number(below, "()")

    def _are_whole(self, keys: list[str]) -> bool:
        return all(self.numbers[key].is_integer() for key in keys if key in self.numbers)


def _refuse_empty_parts(
    results: Results, name: str, spec: NumbersTable, keyed_panels: list[_PanelKeys]
) -> None:
    """A cell may be blank, but a whole row, column or panel of blanks means a misspelled key."""
    rows, columns = range(len(spec.rows)), range(len(spec.columns))
    parts: dict[tuple[str | int, ...], list[str]] = {
        ("key",): [key for panel in keyed_panels for keys in panel.keys for key in keys],
        ("below",): [key for panel in keyed_panels for keys in panel.below for key in keys if key],
    }
    for row in rows:
        parts["rows", row] = [key for panel in keyed_panels for key in panel.keys[row]]
    for column in columns:
        parts["columns", column] = [keys[column] for panel in keyed_panels for keys in panel.keys]
    for place, panel in enumerate(keyed_panels):
        parts["panels", place] = [key for keys in panel.keys for key in keys]
    for address, keys in parts.items():
        with results.study.at("tables", name, *address):
            require_any(results.numbers, keys)
