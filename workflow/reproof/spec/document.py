"""YAML files, read strictly into typed records that remember their lines."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from reproof.errors import InputError, located, quoted
from reproof.spec.messages import cause_of, unknown_key
from reproof.spec.yaml_errors import syntax_error

LARGEST_FILE = 2_000_000
MOST_VALUES = 200_000
MOST_CHARACTERS = 10_000_000
DEEPEST_NESTING = 30
NULLS = ("", "~")

Address = tuple[str | int, ...]
T = TypeVar("T")
RecordType = TypeVar("RecordType", bound=BaseModel)


def as_list(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


# A list, which may be written as its only item.
OneOrMany = Annotated[list[T], BeforeValidator(as_list, json_schema_input_type=Any)]


class Section(BaseModel):
    """A mapping in a YAML file. An unknown key is refused, with the nearest known one."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        for key in given:
            if key not in cls.model_fields:
                context = {"key": key, "cause": unknown_key(str(key), cls.model_fields)}
                raise PydanticCustomError("unknown_key", "{cause}", context)
        return {key: value for key, value in given.items() if value is not None}


class Shorthand(Section):
    """A mapping that may be written as the value of its main key alone."""

    main_key: ClassVar[str]

    @classmethod
    def spelled_out(cls, text: Any) -> dict[str, Any]:
        """The mapping that the short form stands for."""
        return {cls.main_key: text}

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, given: Any) -> Any:
        return given if isinstance(given, Mapping | Section) else cls.spelled_out(given)


@dataclass
class Document:
    """A YAML file's content. Every scalar stays text until a typed field asks for more.

    So `no`, `2019` and `0.50` are never changed on their way to a name or a label.
    """

    file: Path | str
    content: Any = None
    lines: dict[Address, int] = field(default_factory=dict)
    _values: int = field(default=0, init=False)
    _characters: int = field(default=0, init=False)

    @classmethod
    def read(cls, path: Path) -> "Document":
        try:
            if path.stat().st_size > LARGEST_FILE:
                raise InputError(
                    f"the file is larger than the limit of {LARGEST_FILE:,} bytes", path
                )
            return cls.parse(path.read_bytes(), path)
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", path) from None

    @classmethod
    def parse(cls, text: bytes | str, file: Path | str) -> "Document":
        document = cls(file)
        try:
            document._check_events(text)
            root = yaml.compose(text, Loader=yaml.CBaseLoader)
        except yaml.MarkedYAMLError as error:
            raise syntax_error(error, text, file) from None
        except yaml.YAMLError:
            cause = "the file is not UTF-8 text, or has control characters; save it as UTF-8"
            raise InputError(cause, file) from None
        document.content = document._to_python(root, ()) if root else {}
        return document

    @classmethod
    def of(cls, content: Mapping[str, Any], file: str) -> "Document":
        """A document from Python values, converted to text as a file's scalars would be."""
        document = cls(file)
        document.content = document._to_python(_as_node(content), ())
        return document

    def at(self, *address: str | int) -> AbstractContextManager[None]:
        """Locate any `InputError` raised inside at this path of keys."""
        return located(self.file, self.place(address))

    def place(self, address: Address) -> str:
        """The line and dotted keys of an address, as messages show them."""
        found: Address = ()
        for step in address:
            # pydantic adds the names of union members, which are no keys of the file.
            if (*found, step) in self.lines:
                found += (step,)
        keys = ".".join(str(step) for step in found if isinstance(step, str))
        return f"line {self.lines[found]} ({keys})" if self.lines.get(found) else keys

    def typed(self, record: type[RecordType]) -> RecordType:
        """Validate the content as this record, and raise its first fault as an `InputError`."""
        try:
            return record.model_validate(self.content)
        except ValidationError as invalid:
            # A misspelled key is the cause of the others, such as that key's being missing.
            errors = invalid.errors()
            error = next((one for one in errors if one["type"] == "unknown_key"), errors[0])
            address = error["loc"]
            if error["type"] == "unknown_key":
                address += (error["ctx"]["key"],)
            raise InputError(cause_of(error), self.file, self.place(address)) from None

    def _check_events(self, text: bytes | str) -> None:
        """Refuse deep nesting and tags, before the file is composed into a tree."""
        depth = 0
        for event in yaml.parse(text, Loader=yaml.CBaseLoader):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            # The composer recurses in C, where too deep a file would crash the process.
            if depth > DEEPEST_NESTING:
                cause = f"the file is nested deeper than the limit of {DEEPEST_NESTING} levels"
                raise InputError(cause, self.file)
            # YAML would take the ! of `! missing(x)` for a tag, and drop it.
            if getattr(event, "tag", None) and event.start_mark:
                cause = "put quotes around a value that starts with !, or write `not`"
                raise InputError(cause, self.file, f"line {event.start_mark.line + 1}")

    def _to_python(self, node: yaml.Node, address: Address) -> Any:
        self._count(node, address)
        if isinstance(node, yaml.ScalarNode):
            return None if not node.style and node.value in NULLS else node.value
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, address)
        for index, item in enumerate(node.value):
            self.lines[(*address, index)] = item.start_mark.line + 1
        return [self._to_python(item, (*address, index)) for index, item in enumerate(node.value)]

    def _count(self, node: yaml.Node, address: Address) -> None:
        """Refuse a small file whose aliases expand to a huge one."""
        self._values += 1
        self._characters += len(node.value) + len(str(address[-1:]))
        for count, limit, unit in (
            (self._values, MOST_VALUES, "values"),
            (self._characters, MOST_CHARACTERS, "characters"),
            (len(address), DEEPEST_NESTING, "levels"),
        ):
            if count > limit:
                cause = f"with its aliases expanded, the file exceeds the limit of {limit:,} {unit}"
                raise InputError(cause, self.file)

    def _mapping(self, node: yaml.MappingNode, address: Address) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                cause = "a key must be plain text; put quotes around text with { } or [ ]"
                raise InputError(cause, self.file, f"line {line}")
            if key.value in own:
                first = self.lines[(*address, key.value)]
                cause = f"the key {quoted(key.value)} is repeated (first on line {first})"
                raise InputError(cause, self.file, f"line {line}")
            self.lines[(*address, key.value)] = line
            own[key.value] = self._to_python(value, (*address, key.value))
        for other in as_list(own.pop("<<", [])):
            if not isinstance(other, dict):
                cause = "<< must be followed by an alias such as *defaults, or `key: value` pairs"
                raise InputError(cause, self.file, self.place((*address, "<<")))
            merged = other | merged
        return merged | own


def _as_node(value: Any) -> yaml.Node:
    nowhere: Any = yaml.Mark("", 0, -1, 0, None, 0)
    if isinstance(value, Mapping):
        pairs = [(_as_node(key), _as_node(item)) for key, item in value.items()]
        return yaml.MappingNode("", pairs, nowhere)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return yaml.SequenceNode("", [*map(_as_node, value)], nowhere)
    return yaml.ScalarNode("", "" if value is None else str(value), nowhere)
