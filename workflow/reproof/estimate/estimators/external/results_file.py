"""A model whose results another program wrote to a CSV file, in the layout of R's broom."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
import scipy
from pydantic import model_validator

from reproof.data.frame import Frame
from reproof.errors import InputError, Place, listed, located, nowhere, quoted
from reproof.estimate.design.sample import Sample
from reproof.estimate.estimators.external.common import ExternalEstimator, foreign_terms
from reproof.estimate.estimators.separate_errors import with_separate_errors
from reproof.estimate.postestimation.inference import Inference
from reproof.estimate.record import Estimate
from reproof.expressions.formula import Formula
from reproof.expressions.values import Array
from reproof.spec.names import ALL
from reproof.spec.source import DataFile

if TYPE_CHECKING:
    import pandas as pd

REQUIRED = ("term", "estimate", "std.error")
EQUATION = "y.level"
# The columns of broom's tidy() and glance(), with the keys that they become.
OF_A_TERM = {"statistic": "t", "p.value": "p", "conf.low": "ci_low", "conf.high": "ci_high"}
OF_THE_FIT = {
    "nobs": "n",
    "df.residual": "df_resid",
    "r.squared": "r2",
    "adj.r.squared": "adj_r2",
    "within.r.squared": "within_r2",
    "pseudo.r.squared": "pseudo_r2",
    "sigma": "sigma",
    "logLik": "loglik",
    "AIC": "aic",
    "BIC": "bic",
}
NUMERIC = (*REQUIRED[1:], "df", *OF_A_TERM, *OF_THE_FIT)


class ResultsFile(ExternalEstimator):
    """Any estimator of any program: a rule of the user's writes its coefficients and errors."""

    estimator: Literal["results"] = "results"
    results: DataFile
    """A CSV file with the columns term, estimate and std.error, as R's broom writes them."""

    options = ()
    needs_data = False

    @model_validator(mode="after")
    def _refuse_keys_that_need_data(self) -> Self:
        self.refuse("data", "bootstrap")
        if self.samples != [ALL]:
            self.refuse("samples")
        return self

    def input_files(self) -> list[Path]:
        return [self.results.path]

    def select(
        self, frame: Frame, sample: str, at: Place = nowhere, formula: Formula | None = None
    ) -> Sample:
        if sample != ALL:
            raise InputError(self.unsupported("`samples`"))
        return Sample(frame=frame, rows=np.empty(0, int))

    def fit(self, sample: Sample) -> Estimate:
        root = self.workspace.project.root
        with located(root / self.results.path):
            table = _read(self.results, root)
            terms = foreign_terms(table["term"], table.get(EQUATION, ()))
            statistics = {key: _single(table, name) for name, key in OF_THE_FIT.items()}
        estimates, errors = (table[name].to_numpy() for name in REQUIRED[1:])
        df, explains_p_values = _distribution(table)
        for name, key in OF_A_TERM.items():
            keys = [f"{term.name}/{key}" for term in terms]
            if name in table:
                statistics |= dict(zip(keys, table[name], strict=True))
            elif name.startswith("conf.") and not explains_p_values:
                # The p-values are a bootstrap's, say, and the usual interval would contradict them.
                statistics |= dict.fromkeys(keys, np.nan)
        found = with_separate_errors(self, sample, terms, estimates, errors, statistics)
        return self.described(replace(found, df=df))


def _read(source: DataFile, root: Path) -> pd.DataFrame:
    """The rows that have an estimate. R leaves it out for a term that it dropped as collinear."""
    from reproof.data.readers.read import read_data

    is_spreadsheet = source.path.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx")
    # A term may well be called "mean" or "total".
    source = source.model_copy(update={"totals": "keep"}) if is_spreadsheet else source
    dataset = read_data(source, root)
    if lacking := [name for name in REQUIRED if name not in dataset.names]:
        raise InputError(
            f"a results file needs the columns term, estimate and std.error, and this one lacks "
            f"{listed(lacking)}"
        )
    for name in dataset.faults.keys() & {*NUMERIC, EQUATION} - {"term"}:
        raise dataset.faults[name]
    # Names that look like numbers or dates must stay as they are written.
    names = tuple(name for name in ("term", EQUATION) if name in dataset.names)
    table = read_data(source.model_copy(update={"text": names}), root).table
    for name in filter(table.__contains__, NUMERIC):
        if table[name].dtype.kind != "f":
            raise InputError(f"{quoted(name)} must hold numbers: {listed(table[name].dropna())}")
    table = table[table["estimate"].notna()]
    if table.empty or table["term"].isna().any():
        raise InputError(
            "the file has no estimate" if table.empty else "a row has an estimate without a term"
        )
    if (table["std.error"] < 0).any():
        raise InputError("a row has a negative std.error")
    if "p.value" in table and not table["p.value"].dropna().between(0, 1).all():
        raise InputError("a row has a p.value that is not between 0 and 1")
    return table


def _single(table: pd.DataFrame, name: str) -> float:
    """A statistic of the whole fit, given in one row or repeated in all; NaN if it is absent."""
    values = table[name].dropna().unique() if name in table else []
    if len(values) > 1:
        raise InputError(f"{quoted(name)} differs between rows; write one file for each fit")
    return float(values[0]) if len(values) else np.nan


def _distribution(table: pd.DataFrame) -> tuple[float | None, bool]:
    """The degrees of freedom of t, or None for the normal; and whether they give the p-values.

    broom's tidy() does not write them, so without a column `df` they are solved from its p-values.
    """
    stated = table["df"].dropna().unique() if "df" in table else []
    candidates = [float(df) if df < np.inf else None for df in stated] if len(stated) == 1 else []
    if "p.value" not in table:
        if len(stated) > 1:
            raise InputError("`df` differs between terms, so the file needs a column p.value")
        return next(iter(candidates), None), True
    estimates, errors, p = (table[name].to_numpy() for name in (*REQUIRED[1:], "p.value"))
    if not candidates:
        t = Inference(estimates, errors, None).t
        solved: Array = scipy.special.stdtridf(p / 2, -np.abs(t))
        usable = np.sort(solved[(p > 0) & (solved >= 0.5) & (solved < 1e7)])
        candidates = [None, *np.unique(np.round(usable)).clip(1).tolist()]
    gaps = [Inference(estimates, errors, df).p - p for df in candidates]
    with np.errstate(all="ignore"):
        best = int(np.argmin([np.nansum(np.abs(gap / p)[p > 0]) for gap in gaps]))
    # The file's numbers may have been rounded to three decimals.
    return candidates[best], not (np.abs(gaps[best]) > 0.002).any()
