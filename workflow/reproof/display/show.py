"""What `reproof show` prints. It is computed afresh, so it is never stale."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.text import Text

from reproof.check.records import Check, Hint
from reproof.check.summary import Findings
from reproof.compute.findings import findings_of
from reproof.display.lost_rows import lost_rows
from reproof.display.terminal import column_blocks, listing, plain, render_table, screen_width
from reproof.display.verdict_tables import has_place, verdict_tables
from reproof.errors import InputError, require
from reproof.pipeline import in_memory
from reproof.results import Results
from reproof.spec.names import ALL
from reproof.spec.project import Project
from reproof.study.record import Study
from reproof.typeset.text import to_plain

if TYPE_CHECKING:
    import pandas as pd

COLOURS = {"exact": "green", "mismatch": "bold red"}
SHORT_LIST, ROWS_SHOWN, LEVELS_SHOWN = 30, 5, 4
DESCRIPTION = ("column", "n", "mean", "sd", "min", "max", "meaning")


def show(
    study: Study, project: Project, part: str | None, name: str | None, everything: bool
) -> list[RenderableType]:
    if part == "data":
        return list(_data(study, project, name or ALL, everything))
    results = in_memory.compute(study, project)
    shown = [] if part == "checks" else _tables(results, name)
    shown += [] if part == "checks" or name else lost_rows(results)
    if part != "tables":
        findings = findings_of(results)
        if part or findings.checks or findings.claims:
            shown += checks_shown(findings, everything)
    shown = shown or [plain(f"{study.file} has no models and no tables.")]
    skipped = [plain(line) for frame in results.frames.values() for line in frame.skipped]
    return [*shown, Group(*skipped)] if skipped else shown


def _tables(results: Results, name: str | None) -> list[RenderableType]:
    from reproof.tables import build_tables

    tables = build_tables(results)
    if name:
        require("table", name, tables)
    line = screen_width()
    return [render_table(table, line) for key, table in tables.items() if name in (None, key)]


def checks_shown(findings: Findings, everything: bool) -> Iterator[RenderableType]:
    yield from verdict_tables(findings.checks, screen_width())
    # Of the numbers that those tables show, only the ones that differ are listed as well.
    short = len(findings.checks) <= SHORT_LIST
    checks = [
        check
        for check in findings.checks
        if everything
        or (check.verdict not in ("exact", "unchecked"))
        or (not has_place(check) and (short or check.verdict != "exact"))
    ]
    if checks:
        rows = map(_check_row, checks)
        yield listing(("key", "printed", "computed", "verdict"), rows, ("printed", "computed"))
    lines = [plain(line, "bold") for line in findings.counts()]
    if len(checks) < len(findings.checks):
        lines.append(plain("--all lists every number with its key", "dim"))
    lines += [plain(f"{check.key}: {check.problem}") for check in findings.checks if check.problem]
    lines += [plain(remark) for remark in findings.remarks()]
    lines += map(plain, _hint_lines(findings.hints))
    lines += [
        plain(f"Does not hold: {claim.claim} ({claim.values})", COLOURS["mismatch"])
        for claim in findings.claims
        if claim.fails
    ]
    yield Group(*lines)


def _hint_lines(hints: list[Hint]) -> Iterator[str]:
    """Each hint once, with all the fits that it is for and each distinct edit."""
    for text in dict.fromkeys(hint.hint for hint in hints):
        same = [hint for hint in hints if hint.hint == text]
        fits = ", ".join(f"{hint.model}/{hint.sample}" for hint in same)
        yield f"Hint for {fits}: {text}"
        yield from dict.fromkeys(line for hint in same for line in hint.remedy)


def _check_row(check: Check) -> list[Text]:
    computed = _cell(float(check.computed), 6) if check.computed else ""
    accepted = " (accepted)" if check.verdict == "mismatch" and not check.fails else ""
    verdict = plain(check.verdict + accepted, COLOURS.get(check.verdict, ""))
    return [plain(check.key or check.place), plain(check.printed), plain(computed), verdict]


def _data(
    study: Study, project: Project, sample: str, everything: bool
) -> Iterator[RenderableType]:
    """Describe the cleaned data. No model is fitted, so this works while one is still wrong."""
    if not study.sources:
        raise InputError("this study has no data to show", study.file)
    require("sample", sample, [ALL, *study.samples])
    import pandas as pd

    from reproof.data.store import to_pandas

    results = in_memory.cleaned(study, project)
    for source, frame in results.frames.items():
        if not frame.has_sample(sample):
            continue
        kept, described, tops = frame.sample(sample), [], []
        faults: dict[str, InputError] = {}
        for names in frame.in_groups(frame.names):
            part = frame.with_columns(names)
            table = to_pandas(part, names)[kept]
            for name in table:
                meaning = to_plain(results.labels.get(name) or frame.definitions.get(name, ""))
                described.append([*map(plain, _describe_column(table[name], meaning))])
            faults |= part.unusable
            tops.append(table if everything else table.head(ROWS_SHOWN).copy())
        within = "" if sample == ALL else f" in the sample {sample}"
        yield Group(
            plain(
                f"{source.path}: {kept.sum():,} rows{within}, {len(described):,} columns", "bold"
            ),
            listing(DESCRIPTION, described, DESCRIPTION[1:-1]),
            *(plain(f"{name} cannot be used: {fault}") for name, fault in faults.items()),
            *map(plain, frame.skipped),
        )
        yield from _data_rows(pd.concat(tops, axis=1))


def _describe_column(values: pd.Series, meaning: str) -> list[object]:
    present = values.dropna()
    start = [values.name, f"{len(present):,}"]
    if values.dtype.kind == "f":
        statistics = (present.mean(), present.std(), present.min(), present.max())
        return [*start, *(_cell(value, 5) for value in statistics), meaning]
    if values.dtype.kind == "M":
        return [*start, "", "", _cell(present.min()), _cell(present.max()), meaning]
    levels = present.cat.remove_unused_categories().cat.categories
    more = f", … ({len(levels):,} values)" if len(levels) > LEVELS_SHOWN else ""
    examples = ", ".join(levels[:LEVELS_SHOWN]) + more
    return [*start, "", "", "", "", ": ".join(filter(None, (meaning, examples)))]


def _cell(value: object, digits: int = 7) -> str:
    # NaN and NaT differ from themselves.
    if value != value:
        return "."
    if isinstance(value, float):
        return f"{value:.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:.{digits}g}"
    return str(value).removesuffix(" 00:00:00")


def _data_rows(table: pd.DataFrame) -> Iterator[RenderableType]:
    """List the rows, in blocks of as many columns as fit the screen."""
    texts = {str(name): [*map(_cell, values)] for name, values in table.items()}
    numbers = [str(row + 1) for row in table.index]
    widths = [max(map(len, [name, *cells])) for name, cells in [("row", numbers), *texts.items()]]
    for block in column_blocks(widths, screen_width()):
        names = [list(texts)[j - 1] for j in block]
        rows = ([*map(plain, row)] for row in zip(numbers, *map(texts.get, names), strict=True))
        numeric = [name for name in names if table[name].dtype.kind == "f"]
        yield listing(["row", *names], rows, ["row", *numeric])
