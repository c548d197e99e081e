"""Working on several columns at once, on the cores that the process was granted."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from reproof.expressions.values import Array
from reproof.process import granted_cores

Result = TypeVar("Result")
# On shorter columns, starting the threads takes longer than the work.
LONG_COLUMN = 100_000


def map_columns(function: Callable[..., Result], *matrices: Iterable[Array]) -> list[Result]:
    """Like `map`, over columns. One thread computes each, so the number of cores changes no bit."""
    calls = list(zip(*matrices, strict=True))
    if len(calls) < 2 or len(calls[0][0]) < LONG_COLUMN or granted_cores() == 1:
        return [function(*columns) for columns in calls]
    with ThreadPoolExecutor(granted_cores()) as pool:
        # The context carries numpy's error settings, and the results that can be reused.
        jobs = [pool.submit(copy_context().run, function, *columns) for columns in calls]
        return [job.result() for job in jobs]
