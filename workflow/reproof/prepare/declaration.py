"""What a preparing script says that it reads, found without running it."""

import ast
from dataclasses import dataclass
from pathlib import Path

from pydantic import RootModel

from reproof.errors import InputError, located, quoted
from reproof.scripting.script import ScriptSource
from reproof.spec.document import Document
from reproof.spec.source import DataFile

EXAMPLE = 'INPUTS = {"survey": "data/raw/survey.csv"}'


class Inputs(RootModel[dict[str, DataFile]]):
    """`INPUTS`: a data file, or a pattern of them, for each argument of `prepare`."""


@dataclass(frozen=True)
class Preparation:
    """A preparing script and its inputs."""

    source: ScriptSource
    inputs: dict[str, DataFile]

    @classmethod
    def read(cls, path: Path) -> "Preparation | None":
        """None for a module of helpers, which has neither `INPUTS` nor `prepare`."""
        source = ScriptSource.read(path)
        declared = _assigned(source, "INPUTS")
        if declared is None and "prepare" not in source.functions:
            return None
        if declared is None:
            raise InputError(
                f"a preparing script must list the files that it reads, as in {EXAMPLE}", path
            )
        with located(path, f"line {declared.lineno}"):
            inputs = _typed(declared)
        if "prepare" not in source.names:
            signature = f"def prepare({', '.join(inputs)})"
            raise InputError(
                f"a preparing script needs `{signature}`, which returns a DataFrame", path
            )
        if function := source.functions.get("prepare"):
            with located(path, f"line {function.lineno}"):
                _check_arguments(function.args, list(inputs))
        return cls(source, inputs)


def _assigned(source: ScriptSource, name: str) -> ast.expr | None:
    for node in reversed(source.tree.body):
        match node:
            case ast.Assign([ast.Name(target)], value) | ast.AnnAssign(ast.Name(target), _, value):
                if target == name:
                    return value
    return None


def _typed(declared: ast.expr) -> dict[str, DataFile]:
    try:
        content = ast.literal_eval(declared)
    except (ValueError, TypeError):
        content = None
    if not isinstance(content, dict):
        cause = "write INPUTS out as a plain dict, since it is read without running the script"
        raise InputError(f"{cause}: {EXAMPLE}")
    try:
        return Document.of(content, "INPUTS").typed(Inputs).root
    except InputError as error:
        raise InputError(error.cause, place=f"INPUTS ({error.place})") from None


def _check_arguments(arguments: ast.arguments, inputs: list[str]) -> None:
    names = [argument.arg for argument in (*arguments.args, *arguments.kwonlyargs)]
    required = arguments.args[: len(arguments.args) - len(arguments.defaults)]
    for name in inputs:
        if name not in names and not arguments.kwarg:
            raise InputError(f"INPUTS has {quoted(name)}, but prepare() has no such argument")
    for argument in required:
        if argument.arg not in inputs:
            raise InputError(f"prepare() takes {quoted(argument.arg)}, which INPUTS does not have")
