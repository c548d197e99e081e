"""`reproof show`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout

from reproof.commands import add_study_argument
from reproof.errors import InputError, unknown
from reproof.spelling import nearest

DESCRIPTION = """\
Print a study's tables, checks or cleaned data.

They are computed now from the current files, so no build is needed and nothing
is written. Without PART, it prints the tables and then any checks."""
EXAMPLES = """\
  reproof show card                  its tables and checks
  reproof show card tables iv        the table named iv
  reproof show card checks --all     every printed number, the exact ones too
  reproof show card data southern    summary statistics for the sample southern"""
PARTS = ("tables", "checks", "data")


def add_arguments(parser: ArgumentParser) -> None:
    add_study_argument(parser)
    parser.add_argument("part", nargs="?", metavar="PART", help="tables, checks or data")
    parser.add_argument(
        "name", nargs="?", metavar="NAME", help="the name of one table, or of one sample"
    )
    parser.add_argument("--all", action="store_true", help="list every check, or every row of data")


def run(arguments: Namespace) -> None:
    part, name = arguments.part, arguments.name
    if part and part not in PARTS:
        error = unknown("part", part, PARTS)
        if not nearest(part, PARTS):
            error.cause += f"; for a table, write `reproof show {arguments.study} tables {part}`"
        raise error
    if name and part == "checks":
        raise InputError("`checks` cannot be followed by a name; --all lists every check")
    from reproof.display.show import show
    from reproof.display.terminal import print_all
    from reproof.spec.project import Project
    from reproof.study.lookup import find_study

    project = Project()
    with redirect_stdout(sys.stderr):
        shown = show(find_study(arguments.study, project), project, part, name, arguments.all)
    print_all(shown)
