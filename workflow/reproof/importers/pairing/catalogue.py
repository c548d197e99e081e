"""A study's keys, each taken apart into a fit, a term and a statistic."""

import math
import re
from collections.abc import Container, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]

WHOLE_FIT = 0
"""The index of the empty term, under which statistics such as n and r2 are filed."""
_PART = re.compile(r"(?:[^/(\[]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\[[^\]]*\]|[(\[])+")


class Catalogue:
    """A study's keys as arrays of indices, in which -1 stands for none.

    A *subject* is one term of one fit, or the fit as a whole. With a statistic, it makes a key.

    `fits` describes each `<model>/<sample>` by any features that tell fits apart, such as its
    outcome and regressors. Other keys are filed in the same way: `summary/all` counts as a fit, a
    variable as its term, and each of the study's `values` as a term with the statistic `value`.
    """

    def __init__(
        self,
        numbers: Mapping[str, float],
        labels: Mapping[str, str],
        fits: Mapping[str, Mapping[str, str]],
    ) -> None:
        self.labels = labels
        self.keys = [key for key, value in numbers.items() if math.isfinite(value)]
        self.values: Floats = np.array([*(numbers[key] for key in self.keys), np.nan])
        parts = [_parts(key, fits) for key in self.keys]
        self.fits, fit = _coded(part[0] for part in parts)
        self.terms, term = _coded(["", *(part[1] for part in parts)])
        self.statistics, self.statistic_of = _coded(part[2] for part in parts)
        self.statistic_index = {name: at for at, name in enumerate(self.statistics)}

        exists = np.zeros((len(self.fits) + 1, len(self.terms) + 1), dtype=bool)
        exists[fit, term[1:]] = exists[:-1, WHOLE_FIT] = True
        self.fit_of, self.term_of = np.nonzero(exists)
        """The fit and the term of each subject. Subjects are in the order of their fits."""
        self.subjects: Indices = np.full(exists.shape, -1)
        """Shape (fits + 1, terms + 1): the last row and column, all -1, serve the index -1."""
        self.subjects[exists] = np.arange(len(self.fit_of))
        self.subject_of = self.subjects[fit, term[1:]]
        self.whole_fit_of = self.subjects[self.fit_of, WHOLE_FIT]

        own = np.full((len(self.fit_of) + 1, len(self.statistics) + 1), -1)
        own[self.subject_of, self.statistic_of] = np.arange(len(self.keys))
        self.own_keys: Indices = own
        """Shape (subjects + 1, statistics + 1)."""
        self.key_at: Indices = np.where(own < 0, own[[*self.whole_fit_of, -1]], own)
        """The same, but a term also answers for its fit's statistics, as in `0.12 (0.05) N=360`."""
        self.own_values, self.value_at = self.values[own], self.values[self.key_at]

        self.by_size = np.argsort(np.abs(self.values[:-1]))
        self.sizes = np.abs(self.values[self.by_size])
        variables = set(self.terms)
        self.features = [_features(name, fits.get(name), variables) for name in self.fits]
        self.outcomes = [features.get("outcome", "") for features in self.features]
        self.feature_values = {
            feature: np.array([each.get(feature, "") for each in self.features])
            for feature in dict.fromkeys(name for each in self.features for name in each)
        }

    def parts(self, key: int) -> tuple[int, int, int]:
        """The indices of a key's fit, term and statistic."""
        subject = self.subject_of[key]
        return int(self.fit_of[subject]), int(self.term_of[subject]), int(self.statistic_of[key])

    def statistic_name(self, key: int) -> str:
        return str(self.statistics[self.statistic_of[key]])

    def statistics_called(self, names: Iterable[str]) -> list[int]:
        """The indices of these statistics, leaving out any that the study lacks."""
        return [self.statistic_index[name] for name in names if name in self.statistic_index]


def _parts(key: str, fits: Container[str]) -> tuple[str, str, str]:
    """A key's fit, term and statistic. A slash inside brackets does not separate parts."""
    parts = _PART.findall(key) if "(" in key or "[" in key else key.split("/")
    if (fit := "/".join(parts[:2])) in fits and len(parts) > 2:
        return fit, "/".join(parts[2:-1]), parts[-1]
    if len(parts) < 3:
        return "/".join(["values", *parts[1:]]), parts[0], "value"
    return "/".join(parts[:-2]), parts[-2], parts[-1]


def _coded(names: Iterable[str]) -> tuple[list[str], Indices]:
    codes: dict[str, int] = {}
    indices = [codes.setdefault(name, len(codes)) for name in names]
    return list(codes), np.array(indices, dtype=np.intp)


def _features(fit: str, described: Mapping[str, str] | None, variables: set[str]) -> dict[str, str]:
    if described is None:
        # Such as `summary/all`, or `balance/baseline/age`, whose last part is its outcome.
        *path, last = fit.split("/")
        features = {f"path {at}": part for at, part in enumerate(path)}
        return features | {"outcome" if last in variables else "sample": last}
    model, _, sample = fit.partition("/")
    parts = {f"part {at}": part for at, part in enumerate(model.split("@")) if "@" in model}
    return {"model": model, "sample": sample, **parts, **described}
