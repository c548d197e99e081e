"""The one exception that users see: bad input, with its file, place and cause."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from reproof.spelling import nearest

NAMES_LISTED = 8
NAMES_PROPOSED = 3
LONGEST_QUOTE = 60


class InputError(Exception):
    """A fault in the user's input. It ends a command with status 2 and no traceback."""

    def __init__(self, cause: str, file: Path | str | None = None, place: str = "") -> None:
        super().__init__(cause)
        self.cause, self.file, self.place = cause, file, place

    def __str__(self) -> str:
        where = ", ".join(str(part) for part in (self.file, self.place) if part)
        return f"{where}: {self.cause}" if where else self.cause


@contextmanager
def located(file: Path | str | None, place: str = "") -> Iterator[None]:
    """Give this file and place to any `InputError` raised inside that has no file yet."""
    try:
        yield
    except InputError as error:
        if error.file is None:
            error.file, error.place = file, ", ".join(filter(None, (place, error.place)))
        raise


Place = Callable[..., AbstractContextManager[None]]
"""Called with keys of a study file, gives a context that locates errors at those keys."""


def nowhere(*keys: str | int) -> AbstractContextManager[None]:
    """The `Place` for code that has no study file to point at."""
    return nullcontext()


def quoted(text: object) -> str:
    """The user's text in quotes, shortened so that it cannot bury the rest of a message."""
    whole = str(text)
    return f"'{whole}'" if len(whole) <= LONGEST_QUOTE else f"'{whole[:LONGEST_QUOTE]}…'"


def listed(names: Iterable[object]) -> str:
    """The first few names, quoted and separated by commas."""
    shown = [quoted(name) for name in names]
    more = f" and {len(shown) - NAMES_LISTED} more" if len(shown) > NAMES_LISTED else ""
    return ", ".join(shown[:NAMES_LISTED]) + more


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with a suggestion if it looks like a typo."""
    names = list(dict.fromkeys(known))
    near = nearest(name, names)
    if 0 < len(near) <= NAMES_PROPOSED:
        advice = f"did you mean {' or '.join(map(quoted, near))}?"
    else:
        choices = dict.fromkeys([*near, *names])
        advice = f"choose from {listed(choices)}" if choices else "there are none to choose from"
    return InputError(f"unknown {kind} {quoted(name)}; {advice}")


def require(kind: str, name: str, known: Collection[str]) -> None:
    """Refuse a name that is not among the known ones."""
    if name not in known:
        raise unknown(kind, name, known)


def described(error: InputError | OSError | MemoryError) -> str:
    """The message for bad input, a file that cannot be read or written, or a lack of memory."""
    if isinstance(error, OSError):
        return str(InputError(error.strerror or str(error), error.filename))
    return "there is not enough memory for this" if isinstance(error, MemoryError) else str(error)
