"""A study's checks in one process, as the rules `bands` and `check_study` make them."""

from reproof.check.review import review
from reproof.check.summary import Findings
from reproof.check.verdicts import Band
from reproof.results import Results


def findings_of(results: Results) -> Findings:
    has_published = results.project.published(results.study.name).exists()
    return review(results, bands_of(results) if has_published else {})


def bands_of(results: Results) -> dict[str, Band]:
    """The rounding bands, of which a study without data has none."""
    if not results.study.sources:
        return {}
    from reproof.check.rounding import rounding_bands

    return rounding_bands(results)
