"""What an analysis is: a kind of entry in a study file that validates and computes itself.

Loading a study imports every analysis's keys. So `compute` imports the numerical code itself.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol

from pydantic import Field

from reproof.errors import InputError, Place
from reproof.keyed import under
from reproof.spec.document import OneOrMany, Section
from reproof.spec.names import ALL, naming_sample, require_sample

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from reproof.data.frame import Frame
    from reproof.estimate.estimators.base import Estimator
    from reproof.estimate.postestimation.fit import Fit
    from reproof.estimate.record import Estimate
    from reproof.spec.config import Config
    from reproof.spec.conventions import ConventionKeys
    from reproof.spec.exhibits.figures import FigureSpec
    from reproof.spec.exhibits.tables import DescribingTable
    from reproof.spec.source import DataFile
    from reproof.spec.value import ValueSpec

Stage = Literal["estimates", "robustness", "bootstraps"]
FrameOf = Callable[["DataFile | None"], "Frame"]
"""Gives the cleaned data of a file or, for None, of the study's own."""


class StudyView(Protocol):
    """What analyses may read of the `Study`, which is built from them and cannot be imported."""

    @property
    def data(self) -> DataFile | None: ...
    @property
    def samples(self) -> Mapping[str, str]: ...
    @property
    def fitted_models(self) -> Mapping[str, Estimator]: ...
    @property
    def values(self) -> Mapping[str, ValueSpec]: ...
    @property
    def described_tables(self) -> Mapping[str, DescribingTable]: ...
    @property
    def convention_keys(self) -> ConventionKeys: ...
    @property
    def averages_percentiles(self) -> bool: ...
    def models_named(self, name: str) -> list[str]: ...
    def model_of(self, fitted: str) -> str: ...
    def at(self, *address: str | int) -> AbstractContextManager[None]: ...


class ResultsView(Protocol):
    """What analyses may read of a study's `Results`. Only the stage `bootstraps` has the fits."""

    @property
    def study(self) -> StudyView: ...
    @property
    def config(self) -> Config: ...
    def frame(self, source: DataFile | None = None) -> Frame: ...
    def estimate(self, model: str, sample: str | None = None) -> Estimate: ...
    def fit(self, model: str, sample: str | None = None) -> Fit: ...
    def rng(self, name: str) -> np.random.Generator: ...


@dataclass(frozen=True)
class AnalysisResult:
    """Numbers by their full keys, and named frames that figures read with `Results.detail`."""

    numbers: dict[str, Any]
    details: dict[str, pd.DataFrame] = field(default_factory=dict)


class Analysis(Section):
    """One entry of an analysis. Its fields are its keys in the study file."""

    stage: ClassVar[Stage]
    """The stage of the pipeline that computes it."""

    @abstractmethod
    def check(self, study: StudyView, at: Place) -> None:
        """Refuse what is wrong without reading any data. `at(key)` locates an error at a key."""

    @abstractmethod
    def compute(self, name: str, results: ResultsView) -> AnalysisResult:
        """The results of the entry that has this name."""

    def refitted_models(self) -> list[str]:
        """The names, among `fitted_models`, of the models whose changes must rerun this entry."""
        return []

    def default_figure(self, name: str) -> FigureSpec | None:
        """The figure to draw when the study declares none for this entry."""
        return None


class DataAnalysis(Analysis):
    """An analysis of the study's data, without a model. Its keys are `<name>/<sample>/...`."""

    stage = "estimates"

    samples: OneOrMany[str] = Field(default=[ALL], min_length=1)
    """The samples to analyse."""

    @abstractmethod
    def numbers(self, frame: Frame, sample: str) -> dict[str, Any]:
        """The results for one sample, by the last part of their keys."""

    def check(self, study: StudyView, at: Place) -> None:
        if not study.data:
            raise InputError("this needs `data`, but the study has none")
        with at("samples"):
            for sample in self.samples:
                require_sample(sample, study.samples)

    def compute(self, name: str, results: ResultsView) -> AnalysisResult:
        found: dict[str, Any] = {}
        for sample in self.samples:
            with naming_sample(sample):
                found |= under(f"{name}/{sample}", self.numbers(results.frame(), sample))
        return AnalysisResult(found)
