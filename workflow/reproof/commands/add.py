"""`reproof add`."""

import json
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

DESCRIPTION = """\
Copy data files into the project, describe them, and draft a study of each.

For each file it writes the copy and its codebook in data/raw/, a study in
config/studies/ and an empty list of printed numbers in data/published/. No file
is overwritten. The data are private, and are kept out of Git and of replication
packages, until their codebook says `redistributable: true`."""
EXAMPLES = """\
  reproof add ~/Downloads/card.dta
  reproof add ~/survey/wave_*.csv --no-study
  reproof add "Table 3 (final).xlsx" --name prices --sheet Data
  reproof add survey.csv --missing=-99 --missing=-98 --encoding windows-1252"""

# As under a study's `data`.
OPTIONS = {
    "sheet": ("NAME", "the sheet of a workbook that has several"),
    "table": ("NAME", "the data frame of an R file that has several"),
    "header": ("LINE", "the line or row that holds the columns' names"),
    "rows": ("FIRST-LAST", "the lines or rows that hold the observations; may be repeated"),
    "totals": ("keep|drop", "whether rows labelled as totals or averages are observations"),
    "decimal": ("point|comma", "the decimal mark"),
    "dates": ("dmy|mdy", "whether the day or the month comes first"),
    "timezone": ("NAME", "the zone in which to read the times of an R or Parquet file"),
    "encoding": ("NAME", "the encoding of text that is not UTF-8"),
    "missing": ("VALUE", "a further value that means missing; may be repeated"),
    "text": ("COLUMN", "a column to keep as it is written; may be repeated"),
    "flags": ("MARK", "a mark after numbers that is to be ignored; may be repeated"),
    "serial_dates": ("COLUMN", "a column of a spreadsheet's day numbers; may be repeated"),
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
    parser.add_argument("--name", help="the name of the study and the copy; by default the file's")
    parser.add_argument(
        "--no-study", action="store_true", help="add the data alone, as for a preparing script"
    )
    ambiguous = parser.add_argument_group("only where the file is ambiguous")
    for option, (value, meaning) in OPTIONS.items():
        action = "append" if option in REPEATED else "store"
        flag = f"--{option.replace('_', '-')}"
        ambiguous.add_argument(flag, action=action, metavar=value, help=meaning)


def run(arguments: Namespace) -> None:
    from reproof.data.privacy import why_private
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
        print(f"Cannot be used as it is: {fault}")
    if any(why_private(Path(), one.data) for one in added):
        print("Git ignores a data file until its codebook says `redistributable: true`.")
    for file in tracked_private_files(Project(), [*files, *(one.data for one in added)]):
        print(f"But Git already tracks {file}: `git rm --cached {shlex.quote(file)}` stops that.")
    if study := added[0].study:
        name = study.stem
        print(
            f"Next: `reproof show {name}` prints its tables, and `reproof numbers {name}` its keys"
        )
    else:
        first = added[0].data.as_posix()
        source = json.dumps({"path": first, **options} if options else first, ensure_ascii=False)
        print(f"Next: name {source} in a preparing script's INPUTS, or under a study's `data`")
