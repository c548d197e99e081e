"""`reproof diff`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from reproof.commands import add_tolerance_argument

DESCRIPTION = """\
Show which numbers changed between two builds.

Without arguments, it compares this project's results with the last build that
gave different numbers. OLD and NEW may each be a project's folder, a copy of its
results/ folder, or a replication package. Numbers that appear in a table or in
the text are listed first, starting with the largest relative change. The exit
status is 1 if any number changed."""
EXAMPLES = """\
  reproof diff                   what the last edit changed
  reproof diff submitted.zip     what changed since that package
  reproof diff first.zip second.zip --all"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "old", type=Path, nargs="?", metavar="OLD", help="the earlier build (default: the last)"
    )
    parser.add_argument(
        "new",
        type=Path,
        nargs="?",
        default=Path(),
        metavar="NEW",
        help="the later build (default: this project)",
    )
    parser.add_argument("--all", action="store_true", help="list every number that changed")
    add_tolerance_argument(parser)


def run(arguments: Namespace) -> int:
    from reproof.replicate.diff import diff

    lines, has_moved = diff(arguments.old, arguments.new, arguments.tolerance, arguments.all)
    print(*lines, sep="\n")
    return int(has_moved)
