"""A study's `specifications`: one result under every combination of some choices."""

import itertools
import math
from typing import Annotated, Self

from pydantic import Field, model_validator

from reproof.analyses.base import Analysis, AnalysisResult, ResultsView, StudyView
from reproof.errors import InputError, Place, require
from reproof.expressions.parser import parse
from reproof.keyed import under
from reproof.spec.document import OneOrMany, Shorthand
from reproof.spec.exhibits.figures import SpecificationCurve
from reproof.spec.model import Vcov
from reproof.spec.names import require_sample

MOST_SPECIFICATIONS = 100_000


class Covariance(Shorthand):
    """As a model's keys of the same names. A bare word is the `vcov`."""

    main_key = "vcov"

    vcov: Vcov | None = None
    """The type of standard errors, as in a model."""
    lags: int | None = Field(None, ge=0)
    """The number of lags for `vcov: hac`."""
    cluster: OneOrMany[str] = []
    """One or two columns to cluster by."""


class Specifications(Analysis):
    """One result, under every combination of some choices."""

    stage = "robustness"

    models: Annotated[OneOrMany[str], Field(min_length=1)]
    """The models to start from."""
    term: str
    """The coefficient, derived value or marginal effect (such as `ape:age`) to track."""
    controls: OneOrMany[str] = []
    """Optional terms to add to the formula. Every subset of them is tried."""
    samples: OneOrMany[str] = []
    """The samples to try. Default: each model's own."""
    covariances: OneOrMany[Covariance] = []
    """The types of standard errors to try. Default: each model's own."""
    variables: dict[str, Annotated[OneOrMany[str], Field(min_length=1)]] = {}
    """Alternative definitions to try, as `column: [expressions]`. Variables derived from the column
    are recomputed, but samples keep their rows."""

    @model_validator(mode="after")
    def _check_count(self) -> Self:
        sizes = [len(self.models), len(self.samples), len(self.covariances)]
        sizes += map(len, self.variables.values())
        count = 2 ** len(self.controls) * math.prod(filter(None, sizes))
        if count > MOST_SPECIFICATIONS:
            raise ValueError(
                f"these choices make too many specifications; the limit is {MOST_SPECIFICATIONS:,}"
            )
        return self

    def control_sets(self) -> list[tuple[str, ...]]:
        sizes = range(len(self.controls) + 1)
        return [chosen for size in sizes for chosen in itertools.combinations(self.controls, size)]

    def refitted_models(self) -> list[str]:
        return self.models

    def check(self, study: StudyView, at: Place) -> None:
        for model in self.models:
            require("model", model, study.fitted_models)
            if not (declared := study.fitted_models[model]).formula:
                raise InputError(declared.unsupported("`specifications`, which vary a formula"))
        for sample in self.samples:
            require_sample(sample, study.samples)
        for source in itertools.chain(*self.variables.values()):
            parse(source)

    def compute(self, name: str, results: ResultsView) -> AnalysisResult:
        from reproof.analyses.specifications.curve import curve_numbers, specification_curve

        key = f"specifications/{name}"
        curve = specification_curve(self, results.study, results.frame)
        return AnalysisResult(under(key, curve_numbers(curve)), {key: curve})

    def default_figure(self, name: str) -> SpecificationCurve:
        title = "The estimate under every specification"
        return SpecificationCurve(kind="specifications", of=name, title=title)
