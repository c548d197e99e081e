"""`reproof init`."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

DESCRIPTION = """\
Start a new project.

By default it gets the bundled studies and their paper. The folder may already
exist. No file is ever overwritten: if one is in the way, nothing is written."""
EXAMPLES = """\
  reproof init course                     the bundled studies and their paper
  reproof init my-paper --blank           one small commented study
  reproof init . --blank                  the same, in this folder
  reproof init my-paper --empty           no study, ready for `reproof add`
  reproof init teens --example driving    a published paper, whose data you fetch"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the project's folder")
    parser.add_argument("--blank", action="store_true", help="start with one small study to edit")
    parser.add_argument("--empty", action="store_true", help="start with no study and no data")
    parser.add_argument(
        "--example",
        metavar="NAME",
        help="replicate a paper: china_shock, driving, temperature, volatility or wellness",
    )


def run(arguments: Namespace) -> None:
    from reproof.scaffold.init import init

    folder = init(
        arguments.folder, blank=arguments.blank, empty=arguments.empty, example=arguments.example
    )
    print(f"Started a project in {folder.resolve()}. Next:")
    if folder.resolve() != Path.cwd():
        print(f"  cd {shlex.quote(str(folder))}")
    if arguments.example:
        print("  snakemake --cores 1 fetch    downloads the paper's data")
    if not arguments.empty:
        print("  snakemake --cores 4          builds results/paper.pdf and results/paper.html")
    if not arguments.example:
        print("  reproof add FILE             adds your own data, and drafts a study")
