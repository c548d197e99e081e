"""Adding entries to the text of a study file, so that every comment and edit in it stays."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from reproof.errors import InputError
from reproof.spec.document import Document
from reproof.study.record import Study

SECTIONS = ("variables", "samples", "models")


class _Dumper(yaml.SafeDumper):
    """A study's scalars are all text, so only an empty one or a `~` needs quotes for its type."""

    yaml_implicit_resolvers: dict[Any, Any] = {}


_Dumper.add_representer(
    list, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True)
)


def as_yaml(content: dict[str, Any], is_flow: bool = False) -> str:
    style: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 10**6}
    text: str = yaml.dump(content, Dumper=_Dumper, default_flow_style=is_flow, **style)
    return text.strip()[1:-1] if is_flow else text


@dataclass
class Additions:
    """What an import adds to a study."""

    settings: dict[str, str] = field(default_factory=dict)
    """Keys of the study itself, such as `time`."""
    sections: dict[str, dict[str, Any]] = field(default_factory=lambda: {s: {} for s in SECTIONS})
    comments: dict[str, list[str]] = field(default_factory=dict)
    """The lines above each model."""

    def added_to(self, text: str, file: Path) -> str:
        """The study file's text with these entries at the ends of their sections."""
        expected = Document.parse(text, file).content | self.settings
        newline = "\r\n" if "\r\n" in text else "\n"
        if self.settings:
            text = _inserted(text, None, [([], {k: v}) for k, v in self.settings.items()], newline)
        for section, entries in self.sections.items():
            if entries:
                expected[section] = (expected.get(section) or {}) | entries
                comments = self.comments if section == "models" else {}
                items = [(comments.get(name, []), {name: one}) for name, one in entries.items()]
                text = _inserted(text, section, items, newline)
        try:
            is_faithful = Document.parse(text, file).content == expected
        except InputError:
            is_faithful = False
        if not is_faithful:
            advice = "copy them from the output of `--print`, and import again"
            raise InputError(
                f"the drafted models cannot be inserted into this file; {advice}", file
            )
        return text


@dataclass(frozen=True)
class DraftedStudy:
    """A study file's text with its drafts, which has not been written yet."""

    file: Path
    text: str
    additions: Additions

    @property
    def study(self) -> Study:
        return Study.from_document(Document.parse(self.text, self.file))

    def preview(self) -> list[str]:
        drafts = self.additions.added_to("", self.file).strip()
        return [f"Without --print, this would be added to {self.file}:", drafts] if drafts else []

    def write(self) -> list[str]:
        """Replace the file in one step, and say what was added."""
        if not (count := len(self.additions.sections["models"])):
            return []
        target = self.file.resolve()
        draft = target.with_name(f".{target.name}")
        draft.write_bytes(self.text.encode())
        draft.chmod(target.stat().st_mode)
        draft.replace(target)
        return [f"Added {count:,} model{'s' * (count > 1)} to {self.file}."]


def study_text(file: Path) -> str:
    """A study file's text with its own line endings, so that it can be written back unchanged."""
    try:
        return file.read_bytes().decode("utf-8")
    except UnicodeError:
        raise InputError("is not text in UTF-8; save it as UTF-8", file) from None


def _inserted(
    text: str, section: str | None, items: list[tuple[list[str], dict[str, Any]]], newline: str
) -> str:
    """`items` are entries, each with its comment. Without a section they are the study's own."""
    root: Any = yaml.compose(text, Loader=yaml.BaseLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    node: Any = (
        next((value for key, value in pairs if key.value == section), None) if section else root
    )
    is_flow = bool(getattr(node or root, "flow_style", False))
    margin = " " * pairs[0][0].start_mark.column if pairs else ""
    has_entries = isinstance(node, yaml.MappingNode) and bool(node.value)
    indent = " " * node.value[0][0].start_mark.column if node and has_entries else margin + "  "
    indent = "  " if is_flow else indent if section else margin
    lines = []
    for comments, entry in items:
        lines += [f"# {comment}" for comment in comments]
        lines += [as_yaml(entry, True) + ","] if is_flow else as_yaml(entry).splitlines()
    block = "".join(f"{indent}{line}{newline}" for line in lines)
    if is_flow:
        block = block if node else f"  {section}: {{{newline}{block}  }},{newline}"
        mapping = node or root
        end = mapping.value[-1][1].end_mark.index if mapping.value else mapping.end_mark.index - 1
        comma = "," * bool(mapping.value)
        return f"{text[:end]}{comma}{newline}{block.rstrip().removesuffix(',')}{text[end:]}"
    text += newline * (bool(text) and not text.endswith("\n"))
    if node is None or not section:
        heading = f"{newline * bool(text)}{margin}{section}:{newline}" if section else ""
        return text + heading + block
    if isinstance(node, yaml.ScalarNode) and node.value:
        text = text[: node.start_mark.index] + " " * len(node.value) + text[node.end_mark.index :]
    following = [
        key.start_mark.index for key, _ in pairs if key.start_mark.index > node.start_mark.index
    ]
    before = text[: following[0] - len(margin)] if following else text
    # Blank lines and unindented comments belong to the next section.
    kept = before.splitlines(keepends=True)
    while re.match(rf"\s*$|{margin}#", kept[-1]):
        kept.pop()
    end = sum(map(len, kept))
    return text[:end] + block + text[end:]
