"""What an estimator declares and computes.

An estimator is a subclass of `Estimator`, or of `MatrixEstimator` if it works on `y`, `x` and `z`.
Its fields are its keys in the study file, so an instance is one model of a study. It must declare
`options`, `covariances` and `small_sample` (see `Model`) and a fit. Whatever else it leaves out is
refused by name when a study asks for it.

Validating a study imports this module, so it imports numpy only inside functions.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, TypeVar

from pydantic import PrivateAttr, model_validator

from reproof.errors import InputError, Place, nowhere
from reproof.spec.conventions import ConventionKeys
from reproof.spec.model import VARIATION, Model

if TYPE_CHECKING:
    from reproof.data.frame import Frame
    from reproof.estimate.design.matrices import Design
    from reproof.estimate.design.sample import Sample
    from reproof.estimate.postestimation.response import Response
    from reproof.estimate.record import Estimate
    from reproof.expressions.formula import Formula
    from reproof.expressions.values import Array
    from reproof.spec.project import Project

Refit = Callable[["Array"], "Array"]
"""Maps how often each row is drawn (draws, n) to coefficients (draws, terms), or to NaN."""
Other = TypeVar("Other", bound="Estimator")


class Workspace(Protocol):
    """What an estimator may need besides the data: the project's files and the study's script."""

    project: Project

    def function(self, name: str) -> Callable[..., Any]: ...


class Estimator(Model):
    """An estimator that takes the sample's rows, as `sample.to_pandas()` gives them."""

    labels: ClassVar[dict[str, str]] = {}
    """What tables call its own statistics, tests and stages, by their keys.

    A key that ends in `:{}` stands for a family, and what follows the colon fills its label's {}.
    """
    test_notes: ClassVar[dict[str, str]] = {}
    """For each of its tests that is not a Wald test, a note that says what a table shows."""

    needs_data: ClassVar[bool] = True
    """False if its results come from a file. It then has no rows, and cannot be refitted."""
    supported_switches: ClassVar[tuple[str, ...] | None] = None
    """If its method fixes its conventions, the switches that still apply. None allows them all."""
    reports_base_event: ClassVar[bool] = False
    """Whether its terms `event:<k>` have no base period but that of the statistic `base_event`."""

    refits_in_batches: ClassVar[bool] = False
    """Whether `refitter` solves many draws at once. On small samples it is then given more."""

    _workspace: Workspace | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _refuse_unsupported_keys(self) -> Self:
        self.refuse(*(key for key in self.switches if key not in self.switches_in_force))
        if type(self).response is Estimator.response:
            self.refuse("effects", "effects_at", "predictions")
        return self

    def refuse(self, *keys: str) -> None:
        """For use in a validator: refuse any of these keys that the model sets."""
        for key in keys:
            if key in self.model_fields_set and getattr(self, key):
                raise ValueError(self.unsupported(f"`{key}`"))

    @property
    def switches_in_force(self) -> dict[str, Any]:
        switches, supported = super().switches_in_force, self.supported_switches
        return {k: v for k, v in switches.items() if supported is None or k in supported}

    def attach(self, workspace: Workspace) -> None:
        """Make `workspace` available. The study's results do this before anything is fitted."""
        self._workspace = workspace

    @property
    def workspace(self) -> Workspace:
        assert self._workspace is not None
        return self._workspace

    def changed(self, **keys: Any) -> Self:
        found = super().changed(**keys)
        found._workspace = self._workspace
        return found

    def auxiliary(self, estimator: type[Other], **keys: Any) -> Other:
        """A model of another estimator, with this one's weights, covariance and conventions."""
        shared = {"vcov", "lags", "cluster", "weights", "frequency", *ConventionKeys.model_fields}
        keys = self.model_dump(include=shared, exclude_unset=True) | keys
        # The study's `like` may have a command for the other estimator, and none for this one.
        keys["like"] = self.program or "reproof"
        return estimator.model_validate(keys, context=VARIATION).under(self._study, self._entity)

    def script_function(self) -> str | None:
        """The function of the study's script that the fit calls. An edit to it refits."""
        return None

    def input_files(self) -> list[Path]:
        """The files that the fit reads, from the project's root. They become the rule's inputs."""
        return []

    def select(
        self, frame: Frame, sample: str, at: Place = nowhere, formula: Formula | None = None
    ) -> Sample:
        """The rows to fit. Override this to drop further rows, with `Sample.take`."""
        from reproof.estimate.design.sample import select_sample

        return select_sample(self, frame, sample, at, formula)

    @abstractmethod
    def fit(self, sample: Sample) -> Estimate:
        """The reported fit, made by `make_estimate`. It raises `InputError` if there is none."""

    def fit_quickly(self, sample: Sample) -> Estimate:
        """The same numbers as `fit`, for robustness checks and hints, which fit many times."""
        return self.fit(sample)

    def response(self, design: Design, estimate: Estimate) -> Response | dict[str, Response] | None:
        """The mean outcome as a function of `x`, or one such function for each outcome level.

        Without one, there are no residuals, predictions, partial effects or forecasts.
        """
        return None

    def refitter(self, sample: Sample, estimate: Estimate) -> Refit:
        """How the bootstrap refits a resample. `refit_on_copies` suits most estimators."""
        raise InputError(self.unsupported("`bootstrap`"))

    def designs(self, sample: Sample) -> dict[str, Design]:
        """The design of the fit, under the key "", and that of each stage that has its own rows.

        `reproof package` inspects them to decide whether a fit on confidential data may be shared.
        """
        from reproof.estimate.design.matrices import Design

        return {"": sample} if isinstance(sample, Design) else {}

    def details(self, sample: Sample, estimate: Estimate) -> dict[str, dict[str, Array]]:
        """Tables to save beside the estimate, by name, each as columns of equal length."""
        return {}


class MatrixEstimator(Estimator):
    """An estimator that takes a `Design`: the formula's matrices, checked to have full rank."""

    def select(
        self, frame: Frame, sample: str, at: Place = nowhere, formula: Formula | None = None
    ) -> Design:
        from reproof.estimate.design.collinear import fitted_design

        return fitted_design(self, super().select(frame, sample, at, formula))

    def fit(self, sample: Sample) -> Estimate:
        from reproof.estimate.design.rank import require_identified

        require_identified(design := self.design(sample), self.has_own_constant)
        return self.fit_design(design)

    @abstractmethod
    def fit_design(self, design: Design) -> Estimate:
        """The reported fit. Its first terms are usually `design.structure`."""

    @staticmethod
    def design(sample: Sample) -> Design:
        """The sample that `select` returned, with its type narrowed to `Design`."""
        from reproof.estimate.design.matrices import Design

        assert isinstance(sample, Design)
        return sample
