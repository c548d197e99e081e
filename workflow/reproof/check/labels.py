"""Names under a study's `labels` that nothing uses, which are usually misspellings."""

import json
import re

from reproof.errors import InputError
from reproof.keyed import canonical
from reproof.results import Results
from reproof.spec.names import ALL
from reproof.spelling import nearest


def unused_labels(results: Results) -> dict[str, str]:
    """Each name under `labels` that nothing uses, with the nearest name in use ("" if none).

    A name is in use if it occurs in a key, elsewhere in the study file or in the study's script, or
    if it is a column of the data or a level of one.
    """
    study = results.study
    if not study.labels:
        return {}
    text = _text_that_names_things(results)
    doubtful = [name for name in study.labels if name != ALL and not _occurs(name, text)]
    if not doubtful:
        return {}
    # Loading the data is the only costly step, and most studies never get here.
    columns = {name for frame in results.frames.values() for name in frame.names}
    known = sorted(columns | set(re.findall(r"\w+", text)))
    return {
        name: "".join(nearest(name, known)[:1])
        for name in doubtful
        if name not in columns and not _is_level(results, name)
    }


def _text_that_names_things(results: Results) -> str:
    """The keys, the study's sections and its script, one string to a line."""
    study, script = results.study, results.project.script(results.study.name)
    sections = study.model_dump(mode="json", exclude={"labels"}, exclude_defaults=True)
    strings = [*results.numbers, *_strings_in(sections)]
    if script.is_file():
        strings += script.read_text(encoding="utf-8", errors="replace").splitlines()
    return "\n".join(strings).replace("^", "**")


def _strings_in(content: object) -> list[str]:
    """The keys and values of nested sections, less what is written for readers."""
    if isinstance(content, dict):
        prose = ("title", "notes", "note", "label", "x_label", "y_label")
        parts = [part for item in content.items() if item[0] not in prose for part in item]
        return _strings_in(parts)
    if isinstance(content, list):
        return [string for part in content for string in _strings_in(part)]
    return [content if isinstance(content, str) else json.dumps(content)]


def _occurs(name: str, text: str) -> bool:
    """Whether the name stands whole in the text, however either is spaced."""
    spaced = " *".join(map(re.escape, canonical(name)))
    return re.search(rf"(?<!\w){spaced}(?!\w)", text) is not None


def _is_level(results: Results, name: str) -> bool:
    """Whether the name is `<column>=<level>`, for a level that the column or expression has."""
    from reproof.expressions.values import encode, level_name

    for equals in re.finditer("=", name):
        column, level = name[: equals.start()].strip(), name[equals.end() :].strip()
        for frame in results.frames.values():
            try:
                levels = encode(frame.evaluate(frame.expression(column)))[1]
            except InputError:
                continue
            if level in (*map(level_name, levels), "True", "False"):
                return True
    return False
