"""A cache that lets the models of a study share work on the same rows, effects and columns.

A result is reused only for arguments with equal contents, so no number depends on which other
models a study has.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

import numpy as np

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
# What the latest fit used is always kept. Of older results, the cache keeps at most this much.
MOST_BYTES, MOST_CALLS = 100_000_000, 1_000
VALUES_SAMPLED = 251


class Call(NamedTuple):
    """A cached call, with the number of the last fit that used it."""

    arguments: tuple[Any, ...]
    result: Any
    fit: int


class Reuse:
    """The cache of one study's fits. The least recently used results are dropped first."""

    def __init__(self) -> None:
        self.calls: dict[Hashable, Call] = {}
        self.fit = 0

    @contextmanager
    def next_fit(self) -> Iterator[None]:
        """The `reusable` functions use this cache within the block."""
        self._trim()
        self.fit += 1
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def _trim(self) -> None:
        newest_first = sorted(self.calls.items(), key=lambda item: -item[1].fit)
        counted, older_bytes = set(), 0
        for place, (key, call) in enumerate(newest_first):
            is_older = call.fit < self.fit
            for array in _arrays([call.arguments, call.result]):
                older_bytes += array.nbytes * (is_older and id(array) not in counted)
                counted.add(id(array))
            if is_older and (older_bytes > MOST_BYTES or place > MOST_CALLS):
                del self.calls[key]


_current: ContextVar[Reuse | None] = ContextVar("reuse", default=None)


def reusable(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Cache a function whose result depends only on its positional arguments.

    Callers must not change the arguments or the result afterwards.
    """

    @wraps(function)
    def reusing(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        if (cache := _current.get()) is None:
            return function(*arguments, **keywords)
        key = function, _key(arguments)
        found = cache.calls.get(key)
        if found and _is_same(found.arguments, arguments):
            cache.calls[key] = found._replace(fit=cache.fit)
            return cast(Result, found.result)
        result = function(*arguments, **keywords)
        # Codes stay writeable, since `np.bincount` copies an array that is not.
        if isinstance(result, np.ndarray) and result.dtype.kind == "f":
            result.flags.writeable = False
        cache.calls[key] = Call(arguments, result, cache.fit)
        return result

    return reusing


def _key(value: Any) -> Hashable:
    """A key that equal arguments share. For an array it holds a sample of the values."""
    if isinstance(value, list | tuple):
        return tuple(map(_key, value))
    if isinstance(value, np.ndarray):
        positions = np.arange(VALUES_SAMPLED * bool(value.size)) * value.size // VALUES_SAMPLED
        return value.shape, value.dtype, value.flat[positions].tobytes()
    try:
        hash(value)
    except TypeError:
        return id(value)
    return cast(Hashable, value)


def _is_same(one: Any, other: Any) -> bool:
    """Whether two arguments that have the same key are equal."""
    if isinstance(one, list | tuple):
        return all(map(_is_same, one, other))
    return one is other or not isinstance(one, np.ndarray) or np.array_equal(one, other)


def _arrays(value: Any) -> Iterator[np.ndarray]:
    """The arrays that a value keeps in memory. A view keeps the whole of its base."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from _arrays(item)
    elif isinstance(value, np.ndarray):
        yield value.base if isinstance(value.base, np.ndarray) else value
