"""`reproof schema`."""

import sys
from argparse import ArgumentParser, Namespace

DESCRIPTION = """\
Print the JSON Schema that lets an editor complete and check study files.

A new project has a copy in config/study.schema.json. Write that file again after
you upgrade reproof."""
EXAMPLES = """\
  reproof schema > config/study.schema.json"""


def add_arguments(parser: ArgumentParser) -> None:
    """This command takes no arguments."""


def run(arguments: Namespace) -> None:
    from reproof.study.json_schema import schema_text

    sys.stdout.buffer.write(schema_text().encode())
