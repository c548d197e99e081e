"""A study's `influence`: how far one result depends on single rows or groups of rows."""

from pydantic import Field

from reproof.analyses.base import Analysis, AnalysisResult, ResultsView, StudyView
from reproof.errors import Place, require
from reproof.keyed import under
from reproof.spec.exhibits.figures import InfluencePlot
from reproof.spec.names import ALL, require_sample


class Influence(Analysis):
    """One result, with each row or each group of rows left out in turn."""

    stage = "robustness"

    model: str
    """The model to re-estimate."""
    sample: str | None = None
    """One of the model's samples. Default: its first."""
    term: str
    """The coefficient, derived value or marginal effect (such as `ape:age`) to track."""
    by: str | None = None
    """A column that identifies the units. Rows with the same value are left out together.
    Default: each row is a unit."""
    top: int = Field(10, ge=1, le=100)
    """How many of the most influential units to report and draw."""

    def refitted_models(self) -> list[str]:
        return [self.model]

    def check(self, study: StudyView, at: Place) -> None:
        require("model", self.model, study.fitted_models)
        require_sample(self.sample or ALL, study.samples)

    def compute(self, name: str, results: ResultsView) -> AnalysisResult:
        from reproof.analyses.influence.leave_one_out import influence_numbers, leave_one_out

        model = results.study.fitted_models[self.model]
        key, units = f"influence/{name}", leave_one_out(self, model, results.frame(model.data))
        return AnalysisResult(under(key, influence_numbers(self, units)), {key: units})

    def default_figure(self, name: str) -> InfluencePlot:
        title = "The estimate without each of the units that move it most"
        return InfluencePlot(kind="influence", of=name, title=title)
