"""`reproof verify`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from reproof.commands import add_cores_argument, add_tolerance_argument

DESCRIPTION = """\
Rebuild the project from scratch in another folder, and compare the results.

Results that were built in this folder must be the same byte for byte, including
the PDF and the workbook. Results from elsewhere, such as those in a replication
package, must agree number by number within the tolerance. The exit status is 1
if anything differs."""
EXAMPLES = """\
  reproof verify                             against this project's results/
  reproof verify --against replication.zip   against a package from another machine"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--against", type=Path, metavar="BUILD", help="compare with this package or project"
    )
    add_tolerance_argument(parser)
    add_cores_argument(parser)


def run(arguments: Namespace) -> int:
    from reproof.replicate.verify import verify
    from reproof.spec.project import Project

    found = verify(Project(), arguments.against, arguments.tolerance, arguments.cores)
    print(*found.lines, found.conclusion, sep="\n")
    return int(not found.passed)
