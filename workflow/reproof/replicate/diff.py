"""`reproof diff`: the numbers that differ between two builds, and where the paper shows them."""

import csv
import json
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from reproof.errors import InputError
from reproof.keyed import Numbers, canonical
from reproof.pipeline.previous_build import last_two
from reproof.replicate.builds import RECORD, Built, require_project
from reproof.replicate.compare import MOST_LISTED, listing, moved_numbers
from reproof.spec.project import Project
from reproof.tables.record import Table

RESULT = re.compile(r"\\result(?:\[[^]]*\])?\{([^{}:]+)::([^{}]+)\}")


def diff(old: Path | None, new: Path, tolerance: float, list_all: bool) -> tuple[list[str], bool]:
    """The lines of the report, and whether any number moved.

    Without `old`, the project at `new` is compared with its own previous build.
    """
    if old:
        builds = Built.at(old), Built.at(new)
        before, after = (built.numbers for built in builds)
        names, folders = (str(old), str(new)), [built.results for built in builds]
    else:
        before, after = _last_two_builds(project := Project(new))
        names, folders = ("the build before", "this build"), [project.results]
    shared = [study for study in before if study in after]
    if not shared:
        raise InputError(f"has no study in common with {names[1]}", names[0])
    moves = moved_numbers(before, after, shared, tolerance)
    count, most = sum(len(after[study]) for study in shared), None if list_all else MOST_LISTED
    summary = f"{len(moves):,} of {count:,} numbers moved by more than {tolerance:g}"
    lines = [summary + ("" if old else " since the build before") + (":" if moves else ".")]

    studies = list(dict.fromkeys(move.study for move in moves))
    places = {key: at for folder in folders for key, at in _places_shown(folder, studies).items()}
    located = [(move, places.get((move.study, canonical(move.key)))) for move in moves]
    if shown := [f"{move}  ({', '.join(where)})" for move, where in located if where]:
        lines += [f"Shown in tables or prose ({len(shown):,}):", *listing(shown, most)]
    if others := [move for move, where in located if not where]:
        lines += [f"Not shown in tables or prose ({len(others):,}):", *listing(others, most)]
    if most and len(moves) > most:
        counts = Counter(f"{move.study}: {move.key.partition('/')[0]}" for move in moves)
        lines.append("How many moved in each model (--all lists every number):")
        lines += listing([f"{model}  {count:,}" for model, count in counts.most_common()])
    for name, numbers in zip(names, (before, after), strict=True):
        if alone := [study for study in numbers if study not in shared]:
            lines.append(f"Studies that are only in {name}: {', '.join(alone)}")
    return lines, bool(moves)


def _last_two_builds(project: Project) -> list[dict[str, Numbers]]:
    """Each study's numbers in the last build that gave different ones, and in the present one."""
    require_project(project.root)
    builds = last_two(project)
    if not builds[0]:
        raise InputError(
            "there is no earlier build with different numbers to compare with; edit a study and "
            "build again, or name a build, as in `reproof diff submitted.zip`"
        )
    return [{study: _parse(text) for study, text in texts.items()} for texts in builds]


def _parse(numbers_csv: str) -> Numbers:
    _header, *rows = csv.reader(numbers_csv.splitlines(keepends=True))
    return Numbers({key.strip(): float(value) for key, value in rows})


def _places_shown(results: Any, studies: list[str]) -> dict[tuple[str, str], list[str]]:
    """For each study and canonical key, the places that show the number: tables, or "prose".

    `results` is the folder results/, on the disk or in a zip file.
    """
    places: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for study in studies:
        folder = results / study / "tables"
        for file in sorted(folder.iterdir(), key=str) if folder.exists() else ():
            if file.suffix == ".json" and file.stem != "index":
                for number in Table.from_json(file.read_text(encoding="utf-8")).numbers():
                    places[study, canonical(number.key)][f"table {file.stem}"] = None
    for folder in (results, *(results / study for study in studies)):
        if (manifest := folder / "paper/manifest.json").exists():
            for study, key, *_ in json.loads(manifest.read_bytes())["numbers"]:
                places[study, canonical(key)]["prose"] = None
    record = results / RECORD
    sources = json.loads(record.read_bytes()).get("read", []) if record.exists() else []
    # The user's own documents have no manifest, so their source is searched instead.
    for file in (results.parent / name for name in sources if name.endswith(".tex")):
        text = file.read_bytes().decode(errors="replace") if file.exists() else ""
        for study, key in RESULT.findall(re.sub(r"(?<!\\)%.*", "", text)):
            places[study, canonical(key.replace("\\", ""))]["prose"] = None
    return {number: list(found) for number, found in places.items()}
