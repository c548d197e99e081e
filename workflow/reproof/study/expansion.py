"""Writing out a study file's abbreviations: `extends`, `for_each` and named `lists`.

This works on the document, before it is validated, so the rest of the engine sees only ordinary
models, tables and figures. Each copy keeps the lines of the entry that it came from.
"""

import itertools
import math
import re
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from reproof.analyses.registry import ANALYSES
from reproof.errors import InputError, quoted, require
from reproof.expressions.tokens import backticked, normalised
from reproof.spec.document import MOST_CHARACTERS, Address, Document, as_list
from reproof.spec.model import inherit
from reproof.spec.names import is_pattern
from reproof.study.placeholders import PLACEHOLDER, as_sum, bare, filled, only_placeholder

MOST_COPIES = 5_000
# In `for_each`, the key `w of y` gives w a value for each choice of y, and makes no further copies.
PAIRING = " of "
# Tables and values fill these placeholders themselves.
RESERVED = ("row", "column", "panel", "model", "sample", "key")
# Under these keys a value is a formula or an expression, or words that a reader sees.
FORMULAS = {"formula", "selection", "controls"}
ALGEBRA = {*FORMULAS, "derived", "tests", "variables"}
WORDING = {"title", "label", "spanner", "notes", "heading"}

ColumnsOf = Callable[[Any], list[str]]
"""Gives the columns of a `data` entry as written or, for None, of the study's own data."""


class Choice(NamedTuple):
    """One of the options of a `for_each` variable."""

    name: str
    items: list[str]
    """What takes the placeholder's place: one value, several or none."""


Choices = Mapping[str, Choice]


class Expansion:
    """Expands a study file. The results are `document` and the `families` of repeated models.

    Without `columns_of`, a pattern such as `reg_*` stays, as if it were one column's name.
    Anything of the wrong shape is passed on, for validation to refuse.
    """

    def __init__(self, written: Document, columns_of: ColumnsOf | None = None) -> None:
        self.written, self.columns_of = written, columns_of
        self.document = Document(written.file, written.content, dict(written.lines))
        self.families: dict[str, list[tuple[str, ...]]] = {}
        """For each model with `for_each`, the names of the choices of each of its copies."""
        self._data: Any = None
        self._used: set[str] = set()
        self._copies = self._characters = 0
        if not isinstance(written.content, dict):
            return
        self._labels = _mapping(written.content.get("labels"))
        self._lists = self._read_lists(_mapping(written.content.get("lists")))
        content = self.document.content = dict(written.content)
        if self._lists:
            content["lists"] = self._lists
        for section in (*ANALYSES, "tables", "figures", "models"):
            if isinstance(entries := content.get(section), dict):
                content[section] = self._section(section, entries)

    def _read_lists(self, lists: dict[str, Any]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name, given in lists.items():
            with self.written.at("lists", name):
                if name in RESERVED or not name.isidentifier():
                    raise InputError(f"{quoted(name)} cannot name a list; choose another word")
                items = found.setdefault(name, [])
                for item in [] if given is None else as_list(given):
                    if earlier := only_placeholder(item):
                        require("earlier list", earlier, found.keys() - {name})
                    items += found[earlier] if earlier else [_text(item)]
        return found

    def _section(self, section: str, entries: dict[str, Any]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        parents: dict[str, Any] = {}
        for name, keys in entries.items():
            address = (section, name)
            if section == "models" and isinstance(keys, dict):
                if isinstance(parent := keys.get("extends"), str):
                    with self.written.at(*address, "extends"):
                        require("earlier model", parent, parents)
                    keys = inherit(parents[parent], keys)
                parents[name] = keys
            self._data = _mapping(keys).get("data") if section == "models" else None
            for names, choices, own in self._repeat(keys, address, {}):
                full = ("@" if section == "models" else "-").join((name, *names))
                if names and (full in entries or full in found):
                    with self.written.at(*address, "for_each"):
                        raise InputError(f"`for_each` makes {quoted(full)}, and that name is taken")
                found[full] = self._fill(own, address, (section, full), choices)
                if names and section == "models":
                    self.families.setdefault(name, []).append(names)
                    parents[full] = found[full]
        return found

    def _repeat(
        self, entry: Any, address: Address, outer: Choices
    ) -> Iterator[tuple[tuple[str, ...], Choices, Any]]:
        """For each combination of the entry's `for_each`: its names, its choices, and the entry."""
        if "foreach" in _mapping(entry):
            with self.written.at(*address, "foreach"):
                raise InputError("unknown key 'foreach'; did you mean 'for_each'?")
        if "for_each" not in _mapping(entry):
            yield (), outer, entry
            return
        own = {key: value for key, value in entry.items() if key != "for_each"}
        with self.written.at(*address, "for_each"):
            variables = entry["for_each"] or {}
            if not isinstance(variables, dict):
                raise InputError("expected names with their choices, as in {y: [wage, hours]}")
            options = {
                key: self._options(key, given)
                for key, given in variables.items()
                if PAIRING not in key
            }
            pairs = [
                self._pairing(key, given, options)
                for key, given in variables.items()
                if PAIRING in key
            ]
            self._copies += math.prod(map(len, options.values()))
            if self._copies > MOST_COPIES:
                raise InputError(f"`for_each` goes past the limit of {MOST_COPIES:,} copies")
        declared = {key.partition(PAIRING)[0]: key for key in variables}
        self._used -= declared.keys()
        for combination in itertools.product(*options.values()):
            chosen = dict(zip(options, combination, strict=True))
            paired = {name: values[chosen[leader].name] for name, leader, values in pairs}
            yield tuple(choice.name for choice in combination), {**outer, **chosen, **paired}, own
        # By now the caller has filled every copy.
        for name in sorted(declared.keys() - self._used):
            with self.written.at(*address, "for_each", declared[name]):
                raise InputError(
                    f"nothing here uses {{{name}}}; use it, or remove it from `for_each`"
                )

    def _pairing(
        self, key: str, given: Any, options: Mapping[str, list[Choice]]
    ) -> tuple[str, str, Choices]:
        """For the key `w of y`: the names w and y, and the value of w for each choice of y."""
        name, _, leader = key.partition(PAIRING)
        require("`for_each` variable", leader, options)
        if name in options or not isinstance(given, dict):
            raise InputError(
                f"{quoted(key)} needs a new name, and values for choices of {leader}, "
                "as in `w of y: {spending: months}`"
            )
        values = {choice.name: Choice("", []) for choice in options[leader]}
        for choice, items in self._options(name, given):
            require(f"choice of {leader}", choice, values)
            values[choice] = Choice(", ".join(map(bare, items)), items)
        return name, leader, values

    def _options(self, variable: str, given: Any) -> list[Choice]:
        if not variable.isidentifier() or variable in self._lists:
            raise InputError(
                f"{quoted(variable)} cannot name a `for_each` variable; use a single word that "
                "is not the name of a list"
            )
        if isinstance(given, dict) and not only_placeholder(given):
            options = [
                Choice(name, [] if value in (None, "") else [*map(_text, as_list(value))])
                for name, value in given.items()
            ]
        else:
            items: list[str] = []
            for item in [] if given is None else map(_text, as_list(given)):
                if name := only_placeholder(item):
                    require("list", name, self._lists)
                items += dict.fromkeys(self._lists[name]) if name else [item]
            if pattern := next(filter(is_pattern, items), None):
                cause = f"`for_each` cannot run over the pattern {quoted(pattern)}"
                raise InputError(f"{cause}, since names are needed before any data are read")
            options = [Choice(bare(item), [item]) for item in items]
        names = [option.name for option in options]
        if not names or len(set(names)) < len(names):
            raise InputError(f"{quoted(variable)} needs at least one choice, and none twice")
        for name in names:
            if re.search("[@/`]", name) or name.strip() in ("", "*"):
                advice = f"name the choices, as in {{{variable}: {{first: ..., second: ...}}}}"
                raise InputError(
                    f"{quoted(name)} cannot be part of a model's or table's name; {advice}"
                )
        return options

    def _fill(self, value: Any, old: Address, new: Address, choices: Choices) -> Any:
        """A copy of the value that stood at `old` and now stands at `new`, with no placeholders."""
        if old in self.written.lines:
            self.document.lines[new] = self.written.lines[old]
        if (items := self._items(value, old, choices)) is not None:
            return items[0] if len(items) == 1 else items or None
        if isinstance(value, str):
            return self._fill_text(value, old, choices)
        if isinstance(value, dict):
            keys = {key: self._fill_text(key, old[:2], choices) for key in value}
            return {
                key: self._fill(value[was], (*old, was), (*new, key), choices)
                for was, key in keys.items()
            }
        if not isinstance(value, list):
            return value
        found: list[Any] = []
        for index, item in enumerate(value):
            at = (*old, index)
            if (items := self._items(item, at, choices)) is not None:
                found += items
                continue
            for _, inner, own in self._repeat(item, at, choices):
                found.append(self._fill(own, at, (*new, len(found)), inner))
        return found

    def _items(self, value: Any, address: Address, choices: Choices) -> list[str] | None:
        """What a value stands for if it is just a placeholder, outside formulas and wording."""
        name = only_placeholder(value)
        if not name or (name not in choices and name not in self._lists):
            return None
        if address[-1] in ("formula", "selection") or WORDING.intersection(address[2:]):
            return [self._fill_text(f"{{{name}}}", address, choices)]
        with self.written.at(*address):
            items = self._stands_for(name, choices)
        needs_backticks = {"controls", "derived", "tests"}.intersection(address[2:])
        return items if needs_backticks else [*map(bare, items)]

    def _fill_text(self, text: str, address: Address, choices: Choices) -> str:
        is_algebra, values = bool(ALGEBRA.intersection(address[2:])), {}
        with self.written.at(*address):
            for name in PLACEHOLDER.findall(text):
                if name in choices and WORDING.intersection(address[2:]):
                    self._used.add(name)
                    values[name] = str(self._labels.get(choices[name].name) or choices[name].name)
                elif name in choices or (is_algebra and name in self._lists):
                    items = self._stands_for(name, choices)
                    if items[1:] and not FORMULAS.intersection(address[2:]):
                        raise InputError(
                            f"{{{name}}} is a list, so here it must stand alone, with no other text"
                        )
                    values[name] = as_sum(items, name, text)
            text = filled(text, values, is_algebra)
            self._characters += len(text)
            if self._characters > MOST_CHARACTERS:
                raise InputError(f"the study expands past {MOST_CHARACTERS:,} characters")
        return text

    def _stands_for(self, name: str, choices: Choices) -> list[str]:
        """The items of a choice or a list, spelled as in a formula, with patterns matched."""
        if name not in choices:
            matches = (self._match(item) for item in self._lists[name])
            return list(dict.fromkeys(itertools.chain.from_iterable(matches)))
        self._used.add(name)
        items = []
        for item in choices[name].items:
            lists = [inner for inner in PLACEHOLDER.findall(item) if inner in self._lists]
            if only_placeholder(item) in lists:
                items += self._stands_for(lists[0], {})
            else:
                sums = {one: as_sum(self._stands_for(one, {}), one, item) for one in lists}
                items.append(filled(item, sums, is_algebra=True))
        return items

    def _match(self, item: str) -> list[str]:
        if not is_pattern(item):
            return [item]
        if not self.columns_of:
            return [f"`{item}`"]
        columns = self.columns_of(self._data)
        if not (matches := [name for name in columns if fnmatchcase(name, normalised(item))]):
            raise InputError(f"no column matches the pattern {quoted(item)}")
        return [*map(backticked, matches)]


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(item: Any) -> str:
    if name := only_placeholder(item):
        return f"{{{name}}}"
    if not isinstance(item, str):
        raise InputError("expected text, or a list of text")
    return item
