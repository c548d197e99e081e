"""Writes docs/reference/keys.md, the reference of keys. Run it with `make keys`.

The headings and examples come from key_reference.md beside this file. There, a line such as
`@keys Join` is replaced by a table of that class's fields, and `@estimators` by a table of what
each estimator supports. A field's description is its docstring, which may end with "Default: ...".
"""

import datetime
import re
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from reproof.estimate.estimators.registry import ESTIMATORS, estimator_class
from reproof.spec.config import Config
from reproof.spec.conventions import LINEAR_CONVENTIONS, ConventionKeys
from reproof.spec.document import Section
from reproof.spec.source import Provenance
from reproof.study.json_schema import REPEATABLE, descriptions
from reproof.study.record import Study

TEMPLATE = Path(__file__).with_suffix(".md")
PAGE = Path(__file__).parents[1] / "docs/reference/keys.md"
SCALARS = {
    str: "text",
    int: "integer",
    float: "number",
    bool: "true or false",
    Path: "path",
    datetime.date: "date",
}

Links = dict[type[Section], str]
"""For each class that has a table of its own, a Markdown link to the heading above that table."""


def page_text() -> str:
    template = TEMPLATE.read_text("utf-8")
    classes = {section.__name__: section for section in every_section()}
    links: Links = {}
    for heading, body in re.findall(r"(?ms)^##+ ([^\n]+)(.*?)(?=^##|\Z)", template):
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        for name in re.findall(r"(?m)^@keys (\w+)$", body):
            links[classes[name]] = f"[{heading}](#{anchor})"
    for section in used_sections():
        if section not in links and (keys := own_keys(section, links)):
            raise SystemExit(
                f"{TEMPLATE.name} needs an example and the line `@keys {section.__name__}`, "
                f"to list {', '.join(keys)}"
            )
    text = re.sub(r"(?m)^@keys (\w+)$", lambda line: key_table(classes[line[1]], links), template)
    return text.replace("@estimators", estimator_table(links))


def used_sections() -> set[type[Section]]:
    """The class of each mapping that can occur in a study, config.yaml or a data description."""
    found: set[type[Section]] = set()
    waiting: list[Any] = [Study, Config, Provenance, *map(estimator_class, ESTIMATORS)]
    while waiting:
        annotation = waiting.pop()
        waiting += get_args(annotation)
        if is_section(annotation) and annotation not in found:
            found.add(annotation)
            waiting += [field.annotation for field in annotation.model_fields.values()]
    return found


def every_section() -> set[type[Section]]:
    """The used classes and their bases, which hold the keys that several kinds share."""
    return {base for section in used_sections() for base in section.__mro__ if is_section(base)}


def is_section(annotation: Any) -> bool:
    is_class = isinstance(annotation, type) and not get_origin(annotation)
    return is_class and issubclass(annotation, Section)


def listed_bases(section: type[Section], links: Links) -> list[type[Section]]:
    return [base for base in section.__mro__[1:] if base in links]


def own_keys(section: type[Section], links: Links) -> dict[str, FieldInfo]:
    """The fields that no base's table lists, except `kind` or `estimator` with its one value."""
    shared = {item for base in listed_bases(section, links) for item in descriptions(base).items()}
    return {
        key: field
        for key, field in section.model_fields.items()
        if (key, descriptions(section).get(key)) not in shared
        and not (get_origin(field.annotation) is Literal and len(get_args(field.annotation)) == 1)
    }


def key_table(section: type[Section], links: Links) -> str:
    rows = []
    for key, field in own_keys(section, links).items():
        if not (description := descriptions(section).get(key)):
            raise SystemExit(f"{section.__name__}.{key} needs a docstring")
        meaning, _, default = description.partition(" Default: ")
        value = value_type(field.annotation, links) + bounds(field.metadata)
        if section is ConventionKeys and hasattr(LINEAR_CONVENTIONS, key):
            default = f"`{getattr(LINEAR_CONVENTIONS, key)}`"
        rows.append([f"`{key}`", value, default.removesuffix(".") or default_of(field), meaning])
    more = [links[base] for base in listed_bases(section, links)]
    more += ["[`for_each`](#for_each)"] if issubclass(section, REPEATABLE) else []
    main_key = getattr(section, "main_key", None)
    notes = [f"If you need only `{main_key}`, you can write just its value."] if main_key else []
    notes += [f"It also takes the keys under: {', '.join(more)}."] if more else []
    return f"{table(['Key', 'Value', 'Default', 'Meaning'], rows)}\n\n{' '.join(notes)}".strip()


def value_type(annotation: Any, links: Links) -> str:
    """A type annotation in the words of someone who writes YAML."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        constraints = [one for extra in arguments[1:] for one in getattr(extra, "metadata", [])]
        return value_type(arguments[0], links) + bounds(constraints)
    if origin is Literal:
        # Sorted, because `typing` caches equal types and so their order depends on imports.
        return ", ".join(f"`{choice}`" for choice in sorted(arguments))
    if origin in (Union, UnionType):
        members = [member for member in arguments if member is not NoneType]
        if all(map(is_section, members)):
            # The kinds of tables or figures are described by the base that they share.
            bases = members[0].__mro__
            members = [next(b for b in bases if all(issubclass(one, b) for one in members))]
        return ", ".join(sorted(value_type(member, links) for member in members))
    if origin is tuple and ... not in arguments:
        return f"{len(arguments)} numbers"
    if origin in (list, tuple):
        item = value_type(arguments[0], links)
        return f"list of {item}" if item[0] in "[`" else f"{item}, or a list"
    if origin is dict:
        item = value_type(arguments[1], links)
        return f"mapping of {item}" if item[0] in "[`" else "mapping"
    if is_section(annotation):
        link = next(links[base] for base in annotation.__mro__ if base in links)
        return link[:2].lower() + link[2:]
    return SCALARS[annotation]


def bounds(constraints: list[Any]) -> str:
    """The range of a number that is limited at both ends."""
    limits = {
        name: getattr(one, name)
        for one in constraints
        for name in ("ge", "le", "gt", "lt")
        if hasattr(one, name)
    }
    if {"ge", "le"} <= limits.keys():
        return " from {ge} to {le}".format(**limits)
    return " between {gt} and {lt}".format(**limits) if {"gt", "lt"} <= limits.keys() else ""


def default_of(field: FieldInfo) -> str:
    if field.is_required():
        return "**required**"
    default = field.get_default(call_default_factory=True)
    if default in (None, "", [], (), {}):
        return ""
    if isinstance(default, list):
        items = ", ".join(map(str, default))
        return f"`[{items}]`" if len(default) > 1 else f"`{items}`"
    return f"`{str(default).lower() if isinstance(default, bool) else default}`"


def estimator_table(links: Links) -> str:
    rows = []
    for name in ESTIMATORS:
        estimator = estimator_class(name)
        # The heading is linked only where the estimator has keys of its own.
        own = re.sub(r"\[.*\]", f"[`{name}`]", links.get(estimator, f"`{name}`"))
        options = [one if one == "instruments" else f"`{one}`" for one in estimator.options]
        vcovs = [f"`{vcov}`" for vcov in estimator.vcov_choices() if vcov != "classical"]
        rows.append([own, ", ".join(options), ", ".join(vcovs)])
    return table(["`estimator`", "Supports", "Choices of `vcov` besides `classical`"], rows)


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


if __name__ == "__main__":
    PAGE.write_text(page_text(), "utf-8", newline="\n")
