"""Rounding bands, for which only the models that an edit has touched are refitted."""

from reproof.check.published import read_published
from reproof.check.rounding import DESCRIPTIVE, Refits, refitted_parts, rounding_bands
from reproof.check.verdicts import Band
from reproof.data.on_demand import mentioned_in
from reproof.pipeline.reuse.inputs import refits_digest
from reproof.results import Results
from reproof.watch.steps import Steps


def needed_bands(steps: Steps, results: Results) -> dict[str, Band]:
    """The bands of the printed numbers. Those of other numbers may be missing, or too narrow."""
    study, project = results.study, results.project
    published = [
        (p.key, p.explained_by, p.stars_from) for p in read_published(project.published(study.name))
    ]
    values = [one for name, entry in study.values.items() for one in entry.each(name)]
    is_cited = mentioned_in([published, values])
    kinds = [str(table.kind) for table in study.described_tables.values()]
    refits: dict[str, Refits] = {}
    digests = {}
    for part in refitted_parts(results):
        if any(map(is_cited, kinds if part == DESCRIPTIVE else [part.partition("@")[0]])):
            digests[part] = refits_digest(results, part, steps.data_files())
        else:
            refits[part] = {}
    refits |= {part: steps.refits[key] for part, key in digests.items() if key in steps.refits}
    bands = rounding_bands(results, refits)
    steps.refits = {key: refits[part] for part, key in digests.items()}
    return bands
