"""Importing sources into a study: reading their tables, pairing them, and reporting on both."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from reproof.check.printed import Printed
from reproof.check.published import PublishedValue
from reproof.check.review import judge_of
from reproof.check.stars import parse_levels
from reproof.check.verdicts import Band
from reproof.errors import InputError, listed, quoted, unknown
from reproof.importers.pairing.catalogue import Catalogue
from reproof.importers.pairing.pair import pair
from reproof.importers.readers.read import read_tables
from reproof.importers.rows import Record, published_rows
from reproof.importers.table import PrintedTable
from reproof.importers.vocabulary import plain_label
from reproof.results import Results

NO_MODEL = "matches none of the study's models"
_OWN_FEATURES = {"formula", "extends", "samples", "derived", "tests", "effects", "predictions"}


class SourceTable(NamedTuple):
    """A table, with the file that it was read from."""

    path: Path
    table: PrintedTable


class Imported(NamedTuple):
    """A table's rows for the published file, and what the user should know about them."""

    rows: list[Record]
    report: list[str]


def distinct_sources(sources: Sequence[Path]) -> list[Path]:
    """The sources without repeats. Their file names must differ, since rows record only those."""
    paths = list({path.resolve(): path for path in sources}.values())
    if twins := [name for name, count in Counter(p.name for p in paths).items() if count > 1]:
        raise InputError(f"two sources are called {quoted(twins[0])}; rename one")
    return paths


def read_sources(paths: Sequence[Path], pages: Sequence[int] | None) -> list[SourceTable]:
    return [SourceTable(path, table) for path in paths for table in read_tables(path, pages)]


def import_tables(
    sources: list[SourceTable], results: Results, bands: dict[str, Band], named_fits: Sequence[str]
) -> list[Imported]:
    """Pair each table with the study. A named fit has the form `[TABLE:]COLUMN=MODEL[/SAMPLE]`."""
    catalogue = catalogue_of(results)
    named: dict[int, dict[int, str]] = defaultdict(dict)
    for text in named_fits:
        at, column, fit = _named_fit(text, [source.table for source in sources], results)
        named[at][column] = fit
    imported = []
    for at, (path, table) in enumerate(sources):
        if named[at]:
            _refuse_columns_of_several_models(table, pair(table, catalogue), named[at])
        keys = pair(table, catalogue, named[at])
        rows = published_rows(table, keys, path.name, results.numbers)
        wrong = mismatched(rows, results, bands)
        imported.append(Imported(rows, _report(table, rows, wrong)))
    return imported


def _refuse_columns_of_several_models(
    table: PrintedTable, keys: list[str], columns: Iterable[int]
) -> None:
    """`--fit` would give the keys of one model to all the estimates in such a column."""
    for column in columns:
        own = (key for key, one in zip(keys, table.numbers, strict=True) if one.column == column)
        models = {re.split("[/:]", key)[0] for key in own if key.endswith("/estimate")}
        if len(models) > 1:
            raise InputError(
                f"column {quoted(table.column_name(column))} of {table.name} shows several models "
                f"({listed(sorted(models))}), but --fit names one for a whole column; import "
                "without it, and write the missing keys in the published file"
            )


def catalogue_of(results: Results) -> Catalogue:
    """The study's keys, with what sets each fit apart from the others."""
    models, fits = results.study.fitted_models, {}
    for (name, sample), estimate in results.estimates.items():
        model = models.get(name) or models[name.partition(":")[0]]
        options = model.model_dump(exclude=_OWN_FEATURES, exclude_defaults=True)
        fits[f"{name}/{sample}"] = {
            "outcome": estimate.outcome,
            "regressors": " ".join(estimate.terms),
            "errors": f"{model.vcov} {model.cluster}",
            "method": f"{estimate.estimator} {name.partition(':')[2]} {estimate.absorbed}",
            "options": repr(options),
        }
    return Catalogue(results.numbers, results.labels, fits)


def _named_fit(text: str, tables: list[PrintedTable], results: Results) -> tuple[int, int, str]:
    place, _, fit = text.partition("=")
    name, _, column = place.rpartition(":")
    if not column or not fit:
        raise InputError(
            f"--fit takes [TABLE:]COLUMN=MODEL[/SAMPLE], as in 2:3=iv, not {quoted(text)}"
        )
    wanted = {plain_label(name), plain_label(f"Table {name}")}
    chosen = [
        at for at, table in enumerate(tables) if not name or plain_label(table.name) in wanted
    ]
    if not chosen:
        raise unknown("table", name, (table.name for table in tables))
    if len(chosen) > 1:
        names = listed(tables[at].name for at in chosen)
        raise InputError(
            f"--fit {text} could mean any of {names}; name the table, as in 2:{column}={fit}"
        )
    model, _, sample = fit.strip().partition("/")
    estimate = results.estimate(model, sample or None)
    return chosen[0], _column(tables[chosen[0]], column), f"{model}/{estimate.sample}"


def _column(table: PrintedTable, given: str) -> int:
    """The column with this printed number or heading; else the one at this position."""
    label, columns = plain_label(given), range(len(table.columns))
    for found in (
        [at for at in columns if plain_label(table.column_name(at)) == label],
        [at for at in columns if label in map(plain_label, table.columns[at])],
        [at for at in columns if label == _column_word(table, at)],
    ):
        if len(found) == 1:
            return found[0]
    raise unknown(f"column of {table.name}", given, map(table.column_name, columns))


def _column_word(table: PrintedTable, column: int) -> str:
    """The shortest name for a column: its printed number, or else its position."""
    numbers = (re.fullmatch(r"\((\d+)\)", heading) for heading in table.columns[column])
    return next((found[1] for found in numbers if found), str(column + 1))


def mismatched(rows: list[Record], results: Results, bands: dict[str, Band]) -> list[bool]:
    """For each row, whether it will get the verdict `mismatch`."""
    values = [
        PublishedValue(
            key=row["key"],
            printed=Printed.parse(row["printed"]),
            table=row["table"],
            stars=parse_levels(row["stars"]) if row["stars"] else (),
            stars_from=row["stars_from"],
        )
        for row in rows
    ]
    judge = judge_of(results, values, bands)
    return [bool(value.key) and judge.verdict(value).name == "mismatch" for value in values]


def pairing_summary(rows: list[Record], wrong: list[bool]) -> str:
    line = f"{sum(bool(row['key']) for row in rows):,} of {len(rows):,} numbers paired"
    return f"{line}, with {sum(wrong):,} mismatch{'es' * (sum(wrong) > 1)}" if any(wrong) else line


def _report(table: PrintedTable, rows: list[Record], wrong: list[bool]) -> list[str]:
    """A line for the table, and one for each column that has no key or mostly disagrees."""
    page, is_paired = table.numbers[0].page, any(row["key"] for row in rows)
    title = table.name if not page or "page" in table.name else f"{table.name}, page {page}"
    nothing = "" if is_paired else f"; the table {NO_MODEL}"
    lines = [f"{title}: {pairing_summary(rows, wrong)}{nothing}"]
    if table.unread:
        lines.append(f"  these cells could not be read, and were left out: {listed(table.unread)}")
    for name in map(table.column_name, range(len(table.columns)) if is_paired else ()):
        inside = [at for at, row in enumerate(rows) if row["column"] == name]
        count = sum(wrong[at] for at in inside)
        if not any(rows[at]["key"] for at in inside):
            lines.append(f"  column {quoted(name)} {NO_MODEL}")
        elif 2 * count >= len(inside) > 2:
            lines.append(f"  column {quoted(name)} differs in {count} of its {len(inside)} numbers")
    return lines
