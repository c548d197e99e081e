"""`reproof explain`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout

from reproof.commands import add_study_argument

DESCRIPTION = """\
Suggest why a study's results differ from the printed numbers.

For each model with mismatches, it tries other standard errors, other programs'
conventions, other weights and samples, and likely misreadings of the table. It
reports the change that fixes the most numbers without breaking any, and the YAML
that makes that change. It edits no file and changes no verdict."""
EXAMPLES = "  reproof explain card"


def add_arguments(parser: ArgumentParser) -> None:
    add_study_argument(parser)


def run(arguments: Namespace) -> None:
    from reproof.compute.findings import findings_of
    from reproof.pipeline.in_memory import compute
    from reproof.spec.project import Project
    from reproof.study.lookup import find_study

    with redirect_stdout(sys.stderr):
        findings = findings_of(compute(find_study(arguments.study, Project()), Project()))
    print(*findings.explanation(), sep="\n")
