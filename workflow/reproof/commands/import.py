"""`reproof import`."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import redirect_stdout
from pathlib import Path

from reproof.commands import add_study_argument

DESCRIPTION = """\
Read the tables of a paper, and match their numbers to a study's results.

It works out which model each column shows, and which variable each row shows,
from the numbers that agree. Every cell then gets the key of its row and column,
so a wrong number is checked too. The numbers are added to data/published/STUDY.csv
for you to review; importing again keeps your edits. A PDF is copied to
data/sources/, which is private, and the next build marks the verdicts on its pages.

From a Stata log, it also drafts the models and adds them to the study file."""
EXAMPLES = """\
  reproof import card ~/Downloads/card1995.pdf --pages 12-14
  reproof import card tables/*.tex
  reproof import card run.log                      drafts the models too
  reproof import card table2.csv --fit 3=iv        column (3) shows the model iv
  reproof import config/studies/card.yaml table2.html --print"""
NAMING_ADVICE = (
    "If a column matches none of your models, add its model to the study and import again. If\n"
    "the model is there but its numbers differ, name it with --fit [TABLE:]COLUMN=MODEL."
)
LAST_PAGE = 100_000


def add_arguments(parser: ArgumentParser) -> None:
    add_study_argument(parser)
    parser.add_argument(
        "sources",
        nargs="+",
        type=Path,
        metavar="SOURCE",
        help="PDF, LaTeX, HTML, Word, CSV, Excel, plain text, or a Stata log",
    )
    parser.add_argument("--print", action="store_true", help="print the rows, and write nothing")
    parser.add_argument(
        "--pages",
        type=_pages,
        metavar="12-14,20",
        help="read only these pages of a PDF (the file's first page is 1)",
    )
    parser.add_argument(
        "--fit",
        action="append",
        default=[],
        metavar="[TABLE:]COLUMN=MODEL[/SAMPLE]",
        help="say which model a column shows, even if its numbers differ; may be repeated",
    )


def _pages(text: str) -> list[int]:
    pages: set[int] = set()
    for part in text.split(","):
        found = re.fullmatch(r" *([0-9]+)(?: *[-–] *([0-9]+))? *", part)
        if not found or not 0 < int(found[1]) <= int(found[2] or found[1]) < LAST_PAGE:
            raise ArgumentTypeError(f"write pages as in 12-14,20, not {text!r}")
        pages.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return sorted(pages)


def run(arguments: Namespace) -> None:
    from reproof.compute.findings import bands_of
    from reproof.importers.importing import NO_MODEL, import_tables, read_sources
    from reproof.importers.merge import as_csv, merged, write_published
    from reproof.importers.sources import keep_source, refuse_other_version
    from reproof.importers.stata.importing import draft_models, import_results, read_logs
    from reproof.pipeline.in_memory import cleaned, compute
    from reproof.spec.project import Project
    from reproof.study.lookup import find_study

    # A source that cannot be read is refused before the study is computed.
    logs, others = read_logs(arguments.sources, arguments.pages)
    tables = read_sources(others, arguments.pages)
    # What a study's script prints must not end up among the rows.
    with redirect_stdout(sys.stderr):
        study = find_study(arguments.study, Project())
        drafts = draft_models(logs, cleaned(study, Project())) if logs else None
        results = compute(drafts.study if drafts else study, Project())
        bands = bands_of(results)
    imported = [import_results(log, results, bands) for log in logs]
    imported += import_tables(tables, results, bands, arguments.fit)
    rows = [row for table in imported for row in table.rows]
    report = [line for table in imported for line in table.report]
    if any(NO_MODEL in line for line in report):
        report.append(NAMING_ADVICE)
    if arguments.print:
        print(*report, *(drafts.preview() if drafts else ()), sep="\n", file=sys.stderr)
        sys.stdout.buffer.write(as_csv(rows).encode())
        return

    root, published = results.project.root, results.project.published(results.study.name)
    pdfs = list(dict.fromkeys(path for path, table in tables if table.numbers[0].page))
    for pdf in pdfs:
        refuse_other_version(root, pdf)
    text, added, keyed = merged(published, rows)
    # A log of quiet commands gives models, but no numbers.
    if rows:
        write_published(published, text)
    report += drafts.write() if drafts else []
    print(*report, sep="\n")
    gained = f", and found keys for {keyed:,} of the rows already there" if keyed else ""
    print(f"Added {added:,} rows to {published}{gained}.")
    for pdf in pdfs:
        print(f"The build will mark the verdicts on a copy of {keep_source(root, pdf)}.")
    print(
        f"Next: review the keys, or see the verdicts with `reproof show {arguments.study} checks`"
    )
