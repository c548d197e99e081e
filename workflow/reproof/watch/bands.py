"""Rounding bands, for which only the models that an edit has touched are refitted."""

from collections.abc import Callable
from functools import cache
from typing import Any

from reproof.check.published import read_published
from reproof.check.rounding import DESCRIPTIVE, rounding_bands
from reproof.check.verdicts import Band
from reproof.data.on_demand import mentioned_in
from reproof.pipeline.planning.figure_inputs import data_named, record_digest
from reproof.results import Results
from reproof.spec.source import provenance_path
from reproof.watch.steps import Steps

Numbers = dict[str, Any]


def needed_bands(steps: Steps, results: Results) -> dict[str, Band]:
    """The bands of the printed numbers. Those of other numbers may be missing, or too narrow."""
    study, project = results.study, results.project
    published = [
        (p.key, p.explained_by, p.stars_from) for p in read_published(project.published(study.name))
    ]
    values = [one for name, entry in study.values.items() for one in entry.each(name)]
    is_cited = mentioned_in([published, values])
    descriptions = [provenance_path(project.root / one.path) for one in study.data_files]

    @cache
    def batches_of(part: str) -> dict[int, Numbers] | None:
        """Where this part's refits are kept, or None if nothing printed depends on them."""
        declared: object
        if part == DESCRIPTIVE:
            tables = study.described_tables
            declared = [{n: t.model_dump() for n, t in tables.items()}, study.averages_percentiles]
            names = [str(table.kind) for table in tables.values()]
        else:
            declared, names = study.fitted_models[part].model_dump(), [part.partition("@")[0]]
        fits = [one for (model, _), one in results.estimates.items() if model == part]
        if not any(map(is_cited, names)):
            return None
        data = [
            steps.data_files(),
            data_named(results, declared),
            steps.files.signatures(descriptions),
        ]
        key = [declared, results.config, record_digest(fits), data]
        return steps.reuse(f"refits {part}", lambda _: key, dict, [])

    def refit(part: str, batch: int, work: Callable[[], Numbers]) -> Numbers:
        if (batches := batches_of(part)) is None:
            return {}
        if batch not in batches:
            batches[batch] = work()
        return batches[batch]

    return rounding_bands(results, refit)
