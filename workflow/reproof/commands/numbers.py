"""`reproof numbers`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout

from reproof.commands import add_study_argument

DESCRIPTION = """\
Print every number that a study computes, with its key.

The output is what a build would write to results/STUDY/numbers.csv. It is computed
now, and no file is written. Paths to data are relative to the current folder."""
EXAMPLES = """\
  reproof numbers card
  reproof numbers config/studies/card.yaml | grep educ"""


def add_arguments(parser: ArgumentParser) -> None:
    add_study_argument(parser)


def run(arguments: Namespace) -> None:
    from reproof.api import run

    # What a study's script prints must not end up among the numbers.
    with redirect_stdout(sys.stderr):
        numbers = run(arguments.study).numbers
    sys.stdout.buffer.write(numbers.to_csv().encode())
