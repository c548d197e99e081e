"""A study's `families`: p-values that allow for testing several hypotheses at once."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from reproof.analyses.base import Analysis, AnalysisResult, ResultsView, StudyView
from reproof.errors import Place, require
from reproof.spec.document import OneOrMany
from reproof.spec.exhibits.common import FitName
from reproof.spec.model import require_distinct

Method = Literal["bonferroni", "holm", "sidak_holm", "benjamini_hochberg", "westfall_young"]


class Family(Analysis):
    """Some terms of some fits, whose p-values are adjusted together."""

    stage = "bootstraps"

    fits: Annotated[OneOrMany[FitName], Field(min_length=1)]
    """The fits to include. A model's name alone stands for all its samples and
    `for_each` copies."""
    terms: Annotated[OneOrMany[str], Field(min_length=1)]
    """The coefficients, derived values, effects or tests to include from each fit that has them."""
    method: Annotated[OneOrMany[Method], Field(min_length=1)] = ["holm"]
    """The adjustments to make. Each adds the result `p_<method>` next to a term's `p`."""
    draws: int | None = Field(None, ge=2)
    """The number of bootstrap draws for `westfall_young`.
    Default: `bootstrap_draws` in config.yaml."""

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        require_distinct("terms", self.terms)
        require_distinct("method", self.method)
        if self.draws and "westfall_young" not in self.method:
            raise ValueError("`draws` applies only to `method: westfall_young`")
        return self

    def members(self, study: StudyView) -> list[tuple[str, str]]:
        """The model and the sample of each fit."""
        found, fitted = [], study.fitted_models
        for fit in self.fits:
            for name in study.models_named(fit.model):
                variants = [one for one in fitted if one.startswith(f"{name}@")]
                for model in variants if variants and name not in fitted else [name]:
                    require("model", parent := study.model_of(model), fitted)
                    for sample in [fit.sample] if fit.sample else fitted[parent].samples:
                        require(f"sample of {model}", sample, fitted[parent].samples)
                        found.append((model, sample))
        return list(dict.fromkeys(found))

    def check(self, study: StudyView, at: Place) -> None:
        with at("fits"):
            self.members(study)

    def compute(self, name: str, results: ResultsView) -> AnalysisResult:
        from reproof.analyses.families.adjust import adjusted_p_values

        return AnalysisResult(adjusted_p_values(name, self, results))
