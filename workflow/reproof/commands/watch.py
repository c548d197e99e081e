"""`reproof watch`."""

from argparse import ArgumentParser, Namespace

from reproof.commands import add_study_argument
from reproof.errors import InputError

DESCRIPTION = """\
Show a study's tables, verdicts and figures each time you save a file.

The tables and verdicts appear in the terminal. They also appear, with the figures,
on a web page that only this computer can open. Only what an edit affects is
computed again, and nothing is written to results/. Press Ctrl-C to stop."""
EXAMPLES = """\
  reproof watch card                 then open the address that it prints
  reproof watch card --port 8000     on a fixed port, to forward over SSH"""
HIGHEST_PORT = 65535


def add_arguments(parser: ArgumentParser) -> None:
    add_study_argument(parser)
    parser.add_argument(
        "--port",
        type=int,
        default=0,
        metavar="N",
        help="the web page's port (default: any free port)",
    )
    parser.add_argument("--all", action="store_true", help="list the exact numbers too")


def run(arguments: Namespace) -> None:
    if not 0 <= arguments.port <= HIGHEST_PORT:
        raise InputError(f"--port must be between 0 and {HIGHEST_PORT}")
    from reproof.spec.project import Project
    from reproof.study.lookup import study_path
    from reproof.watch.loop import watch

    project = Project()
    watch(study_path(arguments.study, project), project, arguments.port, arguments.all)
