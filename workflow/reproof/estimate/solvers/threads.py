"""Sharing columns, or blocks of rows, among the cores that the process was granted."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

from reproof.expressions.values import Array
from reproof.process import granted_cores

Result = TypeVar("Result")
# On shorter columns, starting the threads takes longer than the work.
LONG_COLUMN = 100_000
# The arrays of so many rows stay in the processor's cache.
BLOCK_ROWS = 32_768


def map_columns(function: Callable[..., Result], *matrices: Iterable[Array]) -> list[Result]:
    """Like `map`, over columns. One thread computes each, so the number of cores changes no bit."""
    calls = list(zip(*matrices, strict=True))
    return _map(function, calls, len(calls[0][0]) if calls else 0)


def map_blocks(function: Callable[[slice], Result], rows: int) -> list[Result]:
    """The function of each block of rows, in order. The blocks do not depend on the cores."""
    return _map(function, [(block,) for block in blocks_of(rows)], rows)


def blocks_of(rows: int) -> list[slice]:
    return [slice(start, start + BLOCK_ROWS) for start in range(0, rows, BLOCK_ROWS)]


def _map(function: Callable[..., Result], calls: list[tuple[Any, ...]], rows: int) -> list[Result]:
    if len(calls) < 2 or rows < LONG_COLUMN or granted_cores() == 1:
        return [function(*arguments) for arguments in calls]
    with ThreadPoolExecutor(granted_cores()) as pool:
        # The context carries numpy's error settings, and the results that can be reused.
        jobs = [pool.submit(copy_context().run, function, *arguments) for arguments in calls]
        return [job.result() for job in jobs]
