"""`reproof add`."""

import json
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

DESCRIPTION = """\
Copy data files into the project, and draft a codebook and a study for each.

The copy and its codebook go in data/raw/, the study in config/studies/, and an
empty list of printed numbers in data/published/. No file is overwritten. The
data are treated as private, and kept out of Git and of replication packages,
until you write `redistributable: true` in their codebook."""
EXAMPLES = """\
  reproof add ~/Downloads/card.dta
  reproof add ~/survey/wave_*.csv --no-study
  reproof add "Table 3 (final).xlsx" --name prices --sheet Data
  reproof add survey.csv --missing=-99 --missing=-98 --encoding windows-1252"""

# The same options as under a study's `data`: for each, its placeholder and its help.
OPTIONS = {
    "sheet": ("NAME", "which sheet to read, if the workbook has several"),
    "table": ("NAME", "which data frame to read, if the R file has several"),
    "header": ("LINE", "the line or row that holds the variable names"),
    "rows": ("FIRST-LAST", "the lines or rows that hold the observations; may be repeated"),
    "totals": ("keep|drop", "what to do with rows that are labelled as totals or averages"),
    "decimal": ("point|comma", "the decimal mark"),
    "dates": ("dmy|mdy", "whether the day or the month comes first"),
    "timezone": ("NAME", "the time zone for the times in an R or Parquet file"),
    "encoding": ("NAME", "the character encoding, if it is not UTF-8"),
    "missing": ("VALUE", "a code for missing values, such as -99; may be repeated"),
    "text": ("COLUMN", "a column to read as text, such as a ZIP code; may be repeated"),
    "flags": ("MARK", "a mark to ignore after numbers, such as * or e; may be repeated"),
    "serial_dates": ("COLUMN", "a column of dates stored as Excel's day numbers; may be repeated"),
}
REPEATED = ("rows", "missing", "text", "flags", "serial_dates")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="CSV, TSV, Excel, Stata, SPSS, SAS, R or Parquet, perhaps in a .gz or .zip",
    )
    parser.add_argument("--name", help="a name for the study and the copy (default: the file's)")
    parser.add_argument(
        "--no-study", action="store_true", help="add the data, but draft no study of them"
    )
    ambiguous = parser.add_argument_group("how to read the file (needed only if reproof asks)")
    for option, (value, meaning) in OPTIONS.items():
        action = "append" if option in REPEATED else "store"
        flag = f"--{option.replace('_', '-')}"
        ambiguous.add_argument(flag, action=action, metavar=value, help=meaning)


def run(arguments: Namespace) -> None:
    from reproof.data.provenance.privacy import why_private
    from reproof.scaffold.add import add, tracked_private_files
    from reproof.spec.project import Project

    options = {option: value for option in OPTIONS if (value := getattr(arguments, option))}
    files: list[Path] = arguments.files
    added = add(files, name=arguments.name, study=not arguments.no_study, **options)
    lines = {}
    for one in added:
        lines[one.data] = f"{one.rows:,} rows and {one.columns:,} columns"
        lines[one.codebook] = (
            "their checksum and labels; add the source and the licence"
            if one.is_codebook_draft
            else "the codebook that came with them"
        )
        if one.study and one.published:
            lines[one.study] = "a draft; write your models here"
            lines[one.published] = "the numbers that the source printed go here"
    width = max(len(str(path)) for path in lines)
    for path, meaning in lines.items():
        print(f"{path!s:{width}}  {meaning}")
    for one in added:
        for sentence in one.skipped:
            print(f"{one.data}: {sentence}")
    for fault in (fault for one in added for fault in one.faults):
        print(f"A column cannot be used yet: {fault}")
    if any(why_private(Path(), one.data) for one in added):
        print("Git ignores a data file until its codebook says `redistributable: true`.")
    for file in tracked_private_files(Project(), [*files, *(one.data for one in added)]):
        print(
            f"Git already tracks {file}. To stop that, run `git rm --cached {shlex.quote(file)}`."
        )
    if study := added[0].study:
        name = study.stem
        print(
            f"Next: `reproof show {name}` prints its tables, and `reproof numbers {name}` its keys"
        )
    else:
        first = added[0].data.as_posix()
        source = json.dumps({"path": first, **options} if options else first, ensure_ascii=False)
        print(f"Next: name {source} in a preparing script's INPUTS, or under a study's `data`")
