"""`reproof package`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from reproof.commands import add_cores_argument

DESCRIPTION = """\
Write the replication package that a journal asks for.

It brings the build up to date, and then zips the code, data and results together
with reproof's own source, the version of every Python package, checksums, and a
README that follows the Social Science Data Editors' template. It lists what it
leaves out. A data file is included only if its codebook says
`redistributable: true`. Otherwise it is left out, along with everything that
could reveal its rows."""
EXAMPLES = """\
  reproof package                    writes dist/replication.zip
  reproof package --studies card     with that study alone
  snakemake --cores 4 overleaf       writes dist/overleaf.zip, the LaTeX alone"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "output",
        type=Path,
        nargs="?",
        default=Path("dist/replication.zip"),
        metavar="FILE.zip",
        help="where to write it (default: dist/replication.zip)",
    )
    parser.add_argument("--studies", metavar="A,B", help="include only these studies")
    add_cores_argument(parser)


def run(arguments: Namespace) -> None:
    from reproof.errors import InputError
    from reproof.replicate.package import package
    from reproof.spec.project import Project

    if arguments.output.suffix != ".zip":
        raise InputError("the package's name must end in .zip", arguments.output)
    remarks = package(Project(), arguments.output, arguments.studies, arguments.cores)
    print(f"Wrote {arguments.output}.", *remarks, sep="\n")
