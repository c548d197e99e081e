"""The names that a study file may give to its entries."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import AfterValidator

from reproof.errors import InputError, quoted, require

ALL = "all"
"""The sample that holds every row."""


def _plain_name(name: str) -> str:
    if not name.strip() or any(mark in name for mark in "/`"):
        raise ValueError(f"{quoted(name)} cannot be a name: it is blank, or contains / or `")
    return name


Name = Annotated[str, AfterValidator(_plain_name)]


def _file_name(name: str) -> str:
    if not re.fullmatch(r"[\w-]+", name):
        raise ValueError(f"{quoted(name)} will name a file, so use only letters, digits, _ and -")
    return name


FileName = Annotated[str, AfterValidator(_file_name)]


def require_sample(name: str, declared: Collection[str]) -> None:
    """Refuse a sample that is neither `all` nor declared under the study's `samples`."""
    if name not in declared and re.search("[<>=]", name):
        advice = "name the condition under the study's `samples`, and give that name here"
        raise InputError(f"unknown sample {quoted(name)}; {advice}")
    require("sample", name, [ALL, *declared])


@contextmanager
def naming_sample(sample: str) -> Iterator[None]:
    """Add the name of the sample to any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        if sample != ALL and "sample" not in error.cause:
            error.cause += f" (in the sample {quoted(sample)})"
        raise


def is_pattern(item: str) -> bool:
    """Whether an item of a named list, such as `reg_*`, stands for the columns that it matches."""
    return bool(re.fullmatch(r"[\w.]*[*?][\w.*?]*", item)) and "**" not in item
