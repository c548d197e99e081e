"""All the checks of one study."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from reproof.check.labels import unused_labels
from reproof.check.published import PublishedValue, read_published
from reproof.check.records import Check, Hint, Remark
from reproof.check.summary import Findings
from reproof.check.verdicts import Band, Judge, check_values
from reproof.errors import listed, quoted
from reproof.keyed import canonical
from reproof.results import Results

if TYPE_CHECKING:
    from reproof.check.dependence import Dependence


def review(results: Results, bands: dict[str, Band]) -> Findings:
    """The study's verdicts, claims, hints and remarks. `bands` are its rounding bands, by key."""
    study, file = results.study, results.project.published(results.study.name)
    published = read_published(file) if file.exists() else []

    judge = judge_of(results, published, bands)
    checks = check_values(study.name, judge, file)
    claims = []
    if study.claims:
        from reproof.check.claims import check_claims

        claims = check_claims(study, results.numbers)
    remarks = [Remark(study.name, remark) for remark in _remarks(results, judge)]
    return Findings(checks, claims, _hints(results, published, checks, judge.bands), remarks)


def judge_of(results: Results, published: list[PublishedValue], bands: dict[str, Band]) -> Judge:
    """The judge of these rows against the study's results."""

    @cache
    def dependence() -> "Dependence":
        from reproof.check.dependence import Dependence

        return Dependence(results)

    def is_constant(key: str, tolerance: float) -> bool:
        return dependence().is_constant(key, tolerance)

    bands = {canonical(key): band for key, band in bands.items()}
    return Judge(published, results.numbers, bands, is_constant)


def _hints(
    results: Results, published: list[PublishedValue], checks: list[Check], bands: dict[str, Band]
) -> list[Hint]:
    # Hints compare numbers alone, so a number that has only its stars wrong counts as a match.
    checks = [one._replace(verdict="exact") if one.has_wrong_stars else one for one in checks]
    models = {*map(canonical, results.study.fitted_models), "summary"}
    mismatched = (canonical(check.key) for check in checks if check.verdict == "mismatch")
    if not any(re.split("[/:]", key)[0] in models for key in mismatched):
        return []
    from reproof.check.hints.diagnosis import diagnose

    return diagnose(results, published, checks, bands)


def _remarks(results: Results, judge: Judge) -> Iterator[str]:
    for name, nearest in unused_labels(results).items():
        advice = f"; did you mean {quoted(nearest)}?" if nearest else ""
        yield f"nothing uses the label for {quoted(name)}{advice}"
    starred = (value for value in judge.published if value.key and value.printed.stars)
    if keys := [value.key for value in starred if not judge.p_value_key(value)]:
        yield (
            f"the stars on {listed(keys)} are not checked, as there is no p-value to compare them "
            "with; name one under `stars_from`"
        )
