"""Tables of kind `balance`: means by treatment group, their differences, and a joint test."""

from functools import partial

from reproof.errors import InputError, listed
from reproof.exhibits.labels import (
    column_in_sentence,
    in_sentence,
    level_label,
    sample_note,
    term_label,
)
from reproof.results import Results
from reproof.spec.exhibits.balance import BalanceTable
from reproof.tables.cells import CellWriter, automatic_format, requested_format, spanners, stars
from reproof.tables.output.layout import padded
from reproof.tables.record import Cell, Panel, Row, Table
from reproof.tables.regression.notes import stars_note

# As mathematics, it cannot break at its hyphen.
P_VALUE = r"\(p\text{-value}\)"


def balance_table(results: Results, name: str, spec: BalanceTable) -> Table:
    declared = spec.keyed_panels(name)
    groups, *others = (_groups(results, spec, start) for start in declared)
    if other := next((other for other in others if other != groups), None):
        found = f"one has {listed(groups)}, and another {listed(other)}"
        raise InputError(f"all panels must have the same groups, but {found}")
    labels = [level_label(results, spec.by, group.removeprefix(f"{spec.by}=")) for group in groups]
    # By the part of the keys that names each difference from the control group.
    differences = (
        dict(zip(groups[1:], labels[1:], strict=True)) if groups[2:] else {"difference": ""}
    )
    shown = list(differences) if "difference" in spec.statistics else []
    has_n = "n" in spec.statistics
    headings: list[Cell] = [*labels, *(differences[each] or "Difference" for each in shown)]
    versus = f"Difference from {in_sentence(labels[0])}" if groups[2:] else ""
    over = ["Mean"] * len(groups) + [versus] * len(shown)
    write = CellWriter(results.numbers, "2").number

    panels = []
    for start, panel in declared.items():
        rows = [
            row
            for variable in panel.variables
            for row in _variable_rows(results, spec, start, variable, groups, shown)
        ]
        sizes = [write(f"{start}/{group}/n") for group in groups]
        rows.append(Row("Observations", sizes, rule_above=not spec.panels))
        for part, label in differences.items():
            stem = f"{start}/{part}/joint" if label else f"{start}/joint"
            cells: list[Cell] = [""] * len(headings)
            cells += [write(f"{stem}/p"), *[write(f"{stem}/n")] * has_n]
            rows.append(Row(f"Joint test{f': {label}' if label else ''}", cells))
        panels.append(Panel(rows, panel.title))
    header = Row("", [*headings, P_VALUE, *[r"\(N\)"] * has_n])
    notes = [*spec.notes, *_notes(results, spec, is_pair=not groups[2:])]
    return padded(Table(spec.title or "Balance", [header], panels, spanners(over), notes))


def _groups(results: Results, spec: BalanceTable, start: str) -> list[str]:
    """Each group as `<by>=<level>`, read from the keys of its size and of its variables' counts."""
    prefix = f"{start}/{spec.by}="
    stems = [
        k.removesuffix("/n") for k in results.numbers if k.startswith(prefix) and k.endswith("/n")
    ]
    groups = [stem for stem in stems if any(other.startswith(f"{stem}/") for other in stems)]
    return [group.removeprefix(f"{start}/") for group in groups]


def _variable_rows(
    results: Results,
    spec: BalanceTable,
    start: str,
    variable: str,
    groups: list[str],
    differences: list[str],
) -> list[Row]:
    """The variable's means, differences, p-value and count; and their SDs and SEs beneath."""
    numbers, own = results.numbers, f"{start}/{variable}"
    means = [f"{start}/{group}/{variable}" for group in groups]
    stems = [f"{own}/{part}" for part in differences]
    error = numbers.get(f"{stems[0]}/se") if stems else None
    automatic = automatic_format(
        error or numbers.get(f"{means[0]}/sd") or numbers[f"{means[0]}/mean"]
    )
    write = CellWriter(numbers, automatic, general=requested_format(spec)).number
    cells = [write(f"{stem}/mean") for stem in means]
    cells += [write(f"{stem}/estimate", stars=stars(numbers, stem, spec.stars)) for stem in stems]
    cells.append(CellWriter(numbers, own="p").number(f"{own}/p"))
    cells += [write(f"{own}/n")] * ("n" in spec.statistics)
    beneath = [write(f"{stem}/sd", "[]") if "sd" in spec.statistics else "" for stem in means]
    beneath += [write(f"{stem}/se", "()") for stem in stems]
    return [Row(term_label(results, variable), cells)] + [Row("", beneath)] * any(beneath)


def _notes(results: Results, spec: BalanceTable, is_pair: bool) -> list[str]:
    named = partial(column_in_sentence, results)
    has_differences = "difference" in spec.statistics
    errors = f"heteroskedasticity-robust ({spec.vcov.upper()})"
    if spec.cluster or spec.vcov == "classical":
        errors = f"clustered by {named(spec.cluster)}" if spec.cluster else "classical"
    pair = "the group" if is_pair else "a dummy for that group, against the control group,"
    notes = [
        spec.sample != "all" and sample_note(results, spec.sample),
        spec.weights and f"Weighted by {named(spec.weights)}.",
        "sd" in spec.statistics and "Standard deviations in brackets.",
        f"Standard errors{', in parentheses,' * has_differences} are {errors}.",
        spec.absorb and f"Differences and tests are within {named(spec.absorb)}.",
        r"A variable’s \(p\)-value tests that its mean is the same in the groups.",
        rf"The joint test is the \(F\) test in a regression of {pair} on all the variables"
        f"{' of the panel' * bool(spec.panels)}.",
    ]
    return [note for note in notes if note] + stars_note(spec.stars if has_differences else [])
