"""The one convention of summary statistics: how quartiles are computed."""

from reproof.analyses.descriptive import descriptive_statistics
from reproof.check.hints.edits import yaml_line
from reproof.check.hints.fits import Cell
from reproof.check.hints.search import MOST_CHANCE
from reproof.check.records import Hint
from reproof.keyed import canonical
from reproof.results import Results

SUMMARY = "summary"
QUARTILES = ("/q1", "/q3")


def percentile_hints(results: Results, cells: dict[str, list[Cell]]) -> list[Hint]:
    """A hint for each summarised sample whose quartiles all match under the other rule.

    `cells` are the printed numbers, by the first two parts of their keys.
    """
    quartiles = {
        prefix: [cell for cell in own if cell.key.endswith(QUARTILES)]
        for prefix, own in cells.items()
        if prefix.startswith(f"{SUMMARY}/")
    }
    if all(cell.matched for own in quartiles.values() for cell in own):
        return []
    study = results.study
    keys = {"percentiles": "interpolate" if study.averages_percentiles else "average"}
    found = descriptive_statistics(study.model_copy(update=keys), results.frames)
    values, chance = {canonical(key): float(value) for key, value in found.items()}, 1.0
    for prefix, own in quartiles.items():
        for cell in own:
            if not cell.admits(values.get(f"{prefix}/{cell.key}", cell.computed)):
                return []
            chance *= 1 if cell.matched else cell.chance()
    line = yaml_line(keys)
    sentence = f"The quartiles match with `{line}`, for the whole study."
    if chance > MOST_CHANCE:
        sentence, line = f"The quartiles would match with `{line}`, but this may be chance.", ""
    wrong = (prefix for prefix, own in quartiles.items() if not all(c.matched for c in own))
    return [Hint(study.name, SUMMARY, p.partition("/")[2], sentence, "1", line) for p in wrong]
