"""Read the project's .bib files, which may list the same work more than once."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from reproof.errors import InputError, quoted
from reproof.paper.prose.scanner import read_source

ENTRY = re.compile(
    r"^[ \t]*@(?!comment|string|preamble)\w+\s*[{(]\s*([^\s,]+)\s*,.*?(?=^[ \t]*@|\Z)",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
IDENTITY = re.compile(r"\b(title|year)\s*=(.*?)(?=,\s*\w+\s*=|\}\s*$)", re.S | re.I | re.M)


@dataclass
class Bibliography:
    """The works read so far. A key may be repeated only for the same title and year."""

    works: dict[str, tuple[Path, dict[str, str]]] = field(default_factory=dict)
    """For each key, the file that gave it first, and the work's title and year."""

    def read(self, path: Path) -> str:
        """The file's text, with repeated entries blanked out, since BibTeX refuses them."""
        text = read_source(path)

        def once(entry: re.Match[str]) -> str:
            key, place = entry[1], f"line {text.count(chr(10), 0, entry.start()) + 1}"
            body = re.sub(r"\\.|^\s*%.*", "", entry[0], flags=re.MULTILINE)
            if body.count("{") != body.count("}"):
                raise InputError(f"the braces of {quoted(key)} do not balance", path, place)
            work = {
                name.lower(): re.sub(r"\W", "", value.lower())
                for name, value in IDENTITY.findall(entry[0])
            }
            if key not in self.works:
                self.works[key] = (path, work)
                return entry[0]
            first, known = self.works[key]
            if work != known:
                cause = f"{first} uses the key {quoted(key)} for a work with another title or year"
                raise InputError(f"{cause}; rename one of them", path, place)
            return "\n" * entry[0].count("\n")

        return ENTRY.sub(once, text)
