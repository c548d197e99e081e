"""Every analysis, under its key in the study file. To add one, add a field here."""

from collections.abc import Iterator
from typing import get_args

from reproof.analyses.base import Analysis, Stage
from reproof.analyses.families import Family
from reproof.analyses.influence import Influence
from reproof.analyses.smoothers import Smoother
from reproof.analyses.specifications import Specifications
from reproof.analyses.unit_roots import UnitRoot
from reproof.spec.document import Section
from reproof.spec.names import FileName, Name


class AnalysisSections(Section):
    """The part of a `Study` that holds its analyses."""

    unit_roots: dict[Name, UnitRoot] = {}
    """Unit-root and cointegration tests."""
    smoothers: dict[Name, Smoother] = {}
    """Kernel densities and nonparametric regressions, reported as numbers."""
    specifications: dict[FileName, Specifications] = {}
    """Specification curves, which re-estimate one result under many choices."""
    influence: dict[FileName, Influence] = {}
    """Leave-one-out checks, which re-estimate one result without each unit in turn."""
    families: dict[Name, Family] = {}
    """Groups of hypotheses whose p-values are adjusted for multiple testing."""

    def analyses(self, stage: str | None = None) -> Iterator[tuple[str, str, Analysis]]:
        """The key, name and declaration of each entry, or of each that this stage computes."""
        for key, kind in ANALYSES.items():
            if stage in (None, kind.stage):
                for name, entry in getattr(self, key).items():
                    yield key, name, entry


ANALYSES: dict[str, type[Analysis]] = {
    key: get_args(field.annotation)[1] for key, field in AnalysisSections.model_fields.items()
}


def analysis_keys(stage: Stage) -> tuple[str, ...]:
    """The keys of the study file whose analyses this stage computes."""
    return tuple(key for key, kind in ANALYSES.items() if kind.stage == stage)
