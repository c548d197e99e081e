"""Resolve the names in a table or figure, such as `ols` or `ols/men`, to fitted models."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from reproof.errors import InputError, listed, quoted, unknown
from reproof.exhibits.labels import model_label, sample_label
from reproof.spec.exhibits.common import FitName

if TYPE_CHECKING:
    from reproof.estimate.estimators.base import Estimator
    from reproof.results import Results

INTERVALS = {"ci": ("ci_low", "ci_high"), "boot_ci": ("boot_low", "boot_high")}


class FitKey(NamedTuple):
    """One model on one sample: the first two parts of the keys of its numbers."""

    model: str
    sample: str

    def key(self, *parts: str) -> str:
        return "/".join((*self, *parts))


def declaration(results: Results, model: str) -> Estimator:
    """The model's entry in the study file. For a first stage, that of its second stage."""
    study, name = results.study, results.study.model_of(model)
    if not (found := study.models.get(name) or study.fitted_models.get(name)):
        raise unknown("model", model, [*study.fitted_models, *study.models])
    return found


def fits_of(results: Results, name: FitName, samples: list[str] | None = None) -> list[FitKey]:
    """A fit for each copy that `for_each` made, each sample, and each quantile of a list."""
    fits = []
    for copy in results.study.models_named(name.model):
        model = declaration(results, copy)
        models = [f"{copy}@{variant}" for variant in model.variants()] or [copy]
        wanted = [name.sample] if name.sample else samples or model.samples
        fits += [checked_fit(results, model, sample) for sample in wanted for model in models]
    return fits


def one_fit(results: Results, model: str, sample: str | None) -> FitKey:
    """The model on this sample, or on its first."""
    return checked_fit(results, model, sample or declaration(results, model).samples[0])


def checked_fit(results: Results, model: str, sample: str) -> FitKey:
    """The model on this sample, which must have been fitted."""
    declared, fit = declaration(results, model), FitKey(model, sample)
    if sample not in declared.samples:
        fitted = f"{quoted(model)} is fitted on {listed(declared.samples)}"
        raise InputError(f"{fitted}, not on {quoted(sample)}")
    # Every fit has a `k`, where one that was read from a file may lack an `n`.
    if fit.key("k") not in results.numbers:
        ending = f"/{sample}/k"
        fits = [key.removesuffix(ending) for key in results.numbers if key.endswith(ending)]
        raise unknown("fit", model, fits)
    return fit


def distinguishing_labels(results: Results, fits: list[FitKey]) -> list[str]:
    """Labels that tell these fits apart: their models', their samples', or both."""
    models = [model_label(results, fit.model) for fit in fits]
    samples = [sample_label(results, fit.sample) for fit in fits]
    if len(set(samples)) == 1:
        return models
    if len(set(models)) == 1:
        return samples
    return [f"{model}, {sample}" for model, sample in zip(models, samples, strict=True)]
