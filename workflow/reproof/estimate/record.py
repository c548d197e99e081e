"""The record of a fit, which is saved as JSON at full precision."""

import json
import math
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from reproof.estimate.terms import Component, Term
from reproof.expressions.values import Array

ARRAYS = ("coefficients", "covariance", "correlation_root")
# A standard error below this share of its parts' is rounding error.
CANCELLED = 1e-13


@dataclass(frozen=True)
class Estimate:
    """A fit's coefficients, covariance and statistics. In a batch, they have leading axes."""

    estimator: str
    outcome: str
    terms: list[str]
    coefficients: Array
    covariance: Array
    correlation_root: Array
    """R such that R R' holds the coefficients' correlations. Tests from R are more accurate."""
    df: float | None
    """The degrees of freedom of t and F; None for the normal and chi-squared."""
    errors: str
    """The kind of standard error, in words that complete "standard errors are ..."."""
    statistics: dict[str, Any]
    """Fit statistics, by the last part of their keys."""
    absorbed: list[str] = field(default_factory=list)
    dropped: dict[str, int] = field(default_factory=dict)
    """How many of the sample's rows each cause dropped."""
    lost_groups: dict[str, list[int]] = field(default_factory=dict)
    """By column, how many groups lost every row, and how many the sample had."""
    omitted: list[str] = field(default_factory=list)
    """The terms that were dropped as collinear."""
    conventions: str = ""
    """The program that the fit follows, and any other switch; empty for the manual's own."""
    formula: dict[str, Any] = field(default_factory=dict)
    """The terms that the model's formula expands to, each a list of factors."""
    structure: dict[str, Term] = field(default_factory=dict)
    """What the outcome, each term and each partial effect is made of, by its name."""
    stages: dict[str, "Estimate"] = field(default_factory=dict)
    """Further fits, such as `first_stage`. Each is saved as the model `<model>:<stage>`."""
    model: str = ""
    sample: str = ""

    @property
    def root(self) -> Array:
        """R such that R R' is the covariance."""
        return (
            np.sqrt(self.covariance.diagonal(axis1=-2, axis2=-1))[..., None] * self.correlation_root
        )

    @property
    def degenerate(self) -> list[str]:
        """The terms that have no standard error, since their robust variance is exactly zero."""
        if self.covariance.ndim > 2 or self.statistics.get("ssr") == 0:
            return []
        return [self.terms[j] for j in np.flatnonzero(self.covariance.diagonal() == 0)]

    def root_of(self, jacobian: Array) -> Array:
        """As `root`, for functions with these gradients (..., q, terms).

        A function whose variance cancels gets exactly zero, and not rounding error.
        """
        root = jacobian @ self.root
        size = np.matvec(np.abs(jacobian), np.linalg.norm(self.root, axis=-1))
        return np.asarray(root * ~(np.linalg.norm(root, axis=-1) < CANCELLED * size)[..., None])

    def with_statistics(self, statistics: dict[str, Any]) -> "Estimate":
        """A copy with these statistics added, in place of any that have the same keys."""
        return replace(self, statistics=self.statistics | statistics)

    def with_outcome(self, name: str) -> "Estimate":
        """A copy whose outcome is this column, for a fit that has no design to name it."""
        structure = {name: Term(name, (Component.plain(name),))} | self.structure
        return replace(self, outcome=name, structure=structure)

    def write(self, folder: Path) -> None:
        content = vars(self) | {
            **{name: _plain(getattr(self, name)) for name in ARRAYS},
            "statistics": {k: float(v) for k, v in self.statistics.items() if math.isfinite(v)},
            "structure": [asdict(term) for term in self.structure.values()],
        }
        del content["stages"]
        text = json.dumps(content, indent=1, ensure_ascii=False)
        (folder / file_name(self.model, self.sample)).write_text(text + "\n", encoding="utf-8")

    @classmethod
    def read(cls, path: Path) -> "Estimate":
        content = json.loads(path.read_bytes())
        arrays = {name: np.array(content[name], float) for name in ARRAYS}
        terms = map(Term.from_json, content["structure"])
        return cls(**content | arrays | {"structure": {term.name: term for term in terms}})


def _plain(values: Array) -> Any:
    return np.where(np.isfinite(values), values, np.array(None)).tolist()


def file_name(model: str, sample: str) -> str:
    """The name of a fit's JSON file, with any unsafe characters escaped."""
    return f"{quote(model, safe='@')}.{quote(sample, safe='').replace('.', '%2E')}.json"
