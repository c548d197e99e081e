"""The subcommands, listed in `reproof.cli.COMMANDS`.

Each module has `DESCRIPTION` (its first line is the summary), `EXAMPLES`, `add_arguments(parser)`
and `run(arguments)`, which may return an exit status. Slow imports go inside `run`, so that
`--help` is immediate.
"""

from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress


def add_study_argument(parser: ArgumentParser) -> None:
    """Add STUDY, which `reproof.study.lookup.find_study` loads."""
    parser.add_argument(
        "study", metavar="STUDY", help="a name from config/studies/, or the path of a YAML file"
    )


def add_cores_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cores", type=int, default=4, metavar="N", help="how many cores to use (default: 4)"
    )


def add_tolerance_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--tolerance",
        type=_tolerance,
        default=1e-8,
        metavar="R",
        help="ignore relative differences up to this size (default: 1e-8)",
    )


def _tolerance(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < 1:
            return float(text)
    raise ArgumentTypeError(f"give a number between 0 and 1, such as 1e-6, not {text!r}")
