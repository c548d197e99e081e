"""Which columns of a large file are read at once, and reading the others when they are needed."""

import re
from collections.abc import Callable, Collection, Iterator
from fnmatch import translate
from pathlib import Path
from typing import TYPE_CHECKING

from reproof.errors import InputError
from reproof.expressions.values import Value
from reproof.spec.cleaning import DataSections
from reproof.spec.source import DataFile

if TYPE_CHECKING:
    from reproof.data.frame import Frame

# A frame is stored whole if it has few cells, or few columns and not very many cells.
FEW_CELLS, FEW_COLUMNS, MANY_CELLS = 200_000, 50, 20_000_000


def mentioned_in(content: object) -> Callable[[str], bool]:
    """Whether a column's name occurs in any key or text of `content`, or fits a pattern there.

    It searches all the text, so a new key needs no change here. A wrong answer only costs time.
    """
    text = "\n".join(_texts(content))
    words = set(re.findall(r"\w+", text))
    patterns = re.findall(r"(?<![\w*])(?:\w+\*|\*[^\W\d]\w*)(?![\w*(])", text)
    fits = re.compile("|".join(map(translate, patterns)) or "$^").match
    return lambda name: (
        name in words or bool(fits(name)) or (not name.isalnum() and _in(name, text))
    )


def _in(name: str, text: str) -> bool:
    return name in text and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text))


def _texts(content: object) -> Iterator[str]:
    if isinstance(content, dict):
        content = [*content, *content.values()]
    if isinstance(content, list | tuple):
        for item in content:
            yield from _texts(item)
    elif isinstance(content, str):
        yield content


class ColumnReader:
    """Reads a frame's columns from the study's files, joined as the frame is, and keeps them."""

    def __init__(self, study: DataSections, source: DataFile, root: Path) -> None:
        self.study, self.source, self.root = study, source, root
        self.found: dict[str, Value | InputError] = {}
        self.readings = 0
        self.signatures = self._signatures()

    def _signatures(self) -> list[tuple[int, int]]:
        paths = (self.root / each.path for each in self.study.data_files)
        return [(p.stat().st_size, p.stat().st_mtime_ns) for p in paths if p.is_file()]

    def column(self, name: str, frame: "Frame") -> Value | InputError:
        """A column or its fault. Each read scans the file, so others are read along with it."""
        if name not in self.found:
            unread = [n for n in frame.unread if n not in self.found]
            following = frame.in_groups(unread[unread.index(name) :])[0][: 4**self.readings]
            is_mentioned = mentioned_in(self.study.model_dump())
            self.found |= self.read([*following, *filter(is_mentioned, unread)], frame.size)
            self.readings += 1
        return self.found[name]

    def read(self, names: Collection[str], size: int) -> dict[str, Value | InputError]:
        """Each of these columns, or its fault, without keeping them."""
        from reproof.data.clean import read_and_join

        other = read_and_join(self.study, self.source, self.root, set(names).__contains__)
        if other.size != size or self._signatures() != self.signatures:
            cause = "has changed since the study's data were cleaned; run the study again"
            raise InputError(cause, self.source.path)
        return {name: other.faults.get(name) or other.columns[name] for name in names}

    def to_store(self, frame: "Frame") -> list[str]:
        """The file's columns to save in results/. Only the study's data sections decide them."""
        names, cells = frame.file_columns, frame.size * len(frame.file_columns)
        if cells <= FEW_CELLS or (len(names) <= FEW_COLUMNS and cells <= MANY_CELLS):
            return names
        sections = self.study.model_dump(include=set(DataSections.model_fields))
        return list(filter(mentioned_in(sections), names))
