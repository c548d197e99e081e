"""`reproof resolve`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout

from reproof.commands import add_study_argument

DESCRIPTION = """\
Record the explanation of a mismatch, or your reason for accepting it.

It fills in `explained_by` or `accepted` in data/published/STUDY.csv, and changes
only rows that are mismatches now. An explanation that does not give the printed
number is refused."""
EXAMPLES = """\
  reproof resolve card iv/all/educ/se --accept "The authors confirm a misprint"
  reproof resolve card iv/south --accept "The paper used an older extract of the data"
  reproof resolve card 'ols/{sample}/peak/estimate' --explained-by 'as_printed/{sample}'"""


def add_arguments(parser: ArgumentParser) -> None:
    add_study_argument(parser)
    parser.add_argument(
        "keys",
        nargs="+",
        metavar="KEY",
        help="a key or its first parts; {name} stands for any one part",
    )
    how = parser.add_mutually_exclusive_group(required=True)
    how.add_argument(
        "--explained-by",
        metavar="KEY",
        help="the result that gives the printed number; it may use the same {name}",
    )
    how.add_argument("--accept", metavar="REASON", help="why the mismatch may stay")


def run(arguments: Namespace) -> None:
    from reproof.check.published import read_published
    from reproof.check.resolving import acceptances, explanations, selected_mismatches
    from reproof.check.review import judge_of
    from reproof.compute.findings import bands_of
    from reproof.importers.merge import rewritten, write_published
    from reproof.pipeline.in_memory import compute
    from reproof.spec.project import Project
    from reproof.study.lookup import find_study

    with redirect_stdout(sys.stderr):
        results = compute(find_study(arguments.study, Project()), Project())
        path = results.project.published(results.study.name)
        values = read_published(path)
        judge = judge_of(results, values, bands_of(results))
        selected = selected_mismatches(judge, arguments.keys)
        if arguments.accept is None:
            column, changes = "explained_by", explanations(selected, arguments.explained_by, judge)
        else:
            column, changes = "accepted", acceptances(selected, arguments.accept)
    write_published(path, rewritten(path, values, [column], changes))
    print(f"Set `{column}` in {len(selected):,} row{'s' * (len(selected) > 1)} of {path}:")
    print(*(f"  {value.key}, printed as {value.printed.text}" for value in selected), sep="\n")
