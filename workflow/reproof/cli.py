"""The `reproof` command. Each subcommand is a module of `reproof.commands`."""

import argparse
import os
import sys
from importlib import import_module
from typing import NoReturn

import reproof
from reproof.errors import InputError, described, unknown
from reproof.process import start_lean

COMMANDS = (
    "init",
    "add",
    "import",
    "show",
    "watch",
    "numbers",
    "explain",
    "resolve",
    "diff",
    "verify",
    "package",
    "schema",
)
BUILDING = {"build": "", "run": "", "check": " check", "fetch": " fetch"}
BAD_INPUT, INTERRUPTED = 2, 130
EXAMPLES = """\
from a data file to a checked paper:
  reproof init my-paper --blank && cd my-paper
  reproof add ~/card.dta       then write the models in config/studies/card.yaml
  reproof show card            and the printed numbers in data/published/card.csv
  snakemake --cores 4          builds results/paper.pdf and results/paper.html
  snakemake --cores 4 check    fails while a printed number is not reproduced

`reproof COMMAND --help` says more. Bad input ends a command with status 2."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> NoReturn:
        print(f"reproof {reproof.__version__}")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = _Parser("reproof", None, reproof.__doc__, EXAMPLES, formatter_class=layout)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"reproof.commands.{name}")
        command = commands.add_parser(
            name,
            help=module.DESCRIPTION[0].lower() + module.DESCRIPTION.splitlines()[0][1:-1],
            description=module.DESCRIPTION,
            epilog=f"examples:\n{module.EXAMPLES}",
            formatter_class=layout,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    parser.set_defaults(run=lambda arguments: parser.print_help())
    return parser


def _run_job(words: list[str]) -> int:
    from reproof.pipeline.jobs.fork_client import run_in_fork_server

    # A preparing script may do anything that a program can, so it gets an interpreter of its own.
    if words[:1] != ["prepare"] and (status := run_in_fork_server(words)) is not None:
        return status
    from reproof.pipeline.jobs.command import main

    return main(words)


def _run(words: list[str]) -> int:
    if words[:1] == ["job"]:
        return _run_job(words[1:])
    if words and not words[0].startswith("-") and words[0] not in COMMANDS:
        if words[0] in BUILDING:
            raise InputError(f"Snakemake does that: run `snakemake --cores 4{BUILDING[words[0]]}`")
        raise unknown("command", words[0], COMMANDS)
    arguments = _parser().parse_args(words)
    start_lean()
    # Whatever the locale, a table's minus signs and a user's accents must come out.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    status = arguments.run(arguments) or 0
    sys.stdout.flush()
    return status


def main(words: list[str] | None = None) -> int:
    try:
        return _run(sys.argv[1:] if words is None else words)
    except BrokenPipeError:
        # The reader has seen enough, as `head` does; Python's last flush must not complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except (InputError, OSError, MemoryError) as error:
        print(f"reproof: {described(error)}", file=sys.stderr)
        return BAD_INPUT
