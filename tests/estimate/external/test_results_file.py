"""A model whose results another program wrote. oracle/tidy.R made the files."""

import math
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import reproof
from reproof.errors import InputError

FILES = Path(__file__).with_name("oracle")
WHOLE = pd.read_csv(FILES / "line_whole.csv", sep=";", decimal=",", index_col="term")
BARE = "term,estimate,std.error\n_cons,1,0.5\nmean,2,1\nNA,3,\n"


@pytest.fixture
def run(tmp_path):
    shutil.copytree(FILES, tmp_path, dirs_exist_ok=True)

    def study(path, text=None, sections=None, **keys):
        if text:
            (tmp_path / path).write_text(text)
        models = {"m": {"results": path, **keys}}
        return reproof.run({"models": models, **(sections or {})}, project=tmp_path)

    return study


@pytest.mark.parametrize("path", ["line.csv", "line_whole.csv"])
def test_intervals_are_rs_whether_or_not_the_file_has_them(run, path):
    found = run(path).coefficients("m")
    expected = WHOLE.dropna(subset="estimate").rename(index={"(Intercept)": "Intercept"})
    assert list(found.index) == list(expected.index)
    assert found.to_numpy() == pytest.approx(expected.iloc[:, :6].to_numpy(), rel=1e-10)


def test_statistics_are_reported_only_where_they_are_given(run):
    numbers = run("line_whole.csv").numbers
    assert (numbers["m/all/n"], numbers["m/all/aic"]) == (40, pytest.approx(WHOLE.AIC.iloc[0]))
    assert "m/all/n" not in run("line.csv").numbers


def test_a_z_test_gets_a_normal_interval_and_derived_values(run):
    found = run("logit.csv", derived={"odds": "exp(x)"}, tests={"one": "x = 1"})
    b, se = found.coefficients("m").loc["x", ["estimate", "se"]]
    assert found.numbers["m/all/x/ci_high"] == pytest.approx(b + 1.959963985 * se)
    assert found.numbers["m/all/odds/se"] == pytest.approx(math.exp(b) * se)
    assert found.numbers["m/all/one/statistic"] == pytest.approx(((b - 1) / se) ** 2)


def test_no_interval_is_invented_that_would_contradict_the_p_values(run):
    odds, logit = run("odds.csv").numbers, run("logit.csv").numbers
    assert odds["m/all/x/p"] == logit["m/all/x/p"]
    assert "m/all/x/ci_low" not in odds


def test_equations_and_awkward_names(run):
    assert list(run("choice.csv").coefficients("m").index)[:2] == ["b:Intercept", "b:x"]
    numbers = run("bare.csv", BARE, derived={"half": "mean / 2"}).numbers
    assert (numbers["m/all/Intercept/t"], numbers["m/all/half/se"]) == (2, 0.5)
    assert numbers["m/all/NA/estimate"] == 3 and "m/all/NA/se" not in numbers


def test_tables_figures_and_claims_need_no_data(run):
    sections = {
        "labels": {"x": "Dose", "d": "Male", "y": "Response"},
        "claims": {"Positive": "`m/all/x/estimate` > 0"},
        "figures": {"f": {"kind": "coefficients", "fits": "m"}},
    }
    found = run("line.csv", None, sections, outcome="y", errors="classical")
    table = str(next(iter(found.tables.values())))
    for text in ("Dose × Male", "Response", "are classical"):
        assert text in table
    assert found.claims == {"Positive": True} and found.figures["f"]
    assert "Dependent" not in str(next(iter(run("line.csv").tables.values())))


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        (BARE, {"derived": {"s": "mean + Intercept"}}, "'s' involves 'Intercept', 'mean', but"),
        (BARE, {"tests": {"t": ["mean", "Intercept"]}}, "'t' involves 'Intercept', 'mean', but"),
        (BARE, {"derived": {"s": "2 * NA"}}, "has no standard error"),
        (BARE, {"bootstrap": "pairs"}, "`results` does not support `bootstrap`"),
        (BARE, {"vcov": "classical"}, "does not support `vcov`"),
        (BARE, {"formula": "y ~ x"}, "does not support `formula`"),
        (BARE, {"effects": "mean"}, "does not support `effects`"),
        (BARE, {"sections": {"influence": {"i": {"model": "m", "term": "x"}}}}, "`influence`"),
        (BARE + "mean,1,1\n", {}, "own.csv: the term 'mean' occurs twice"),
        (BARE + "z,1,-1\n", {}, "negative std.error"),
        ("term,estimate,se\nx,1,1\n", {}, "lacks 'std.error'"),
        ("term,estimate,std.error\nx,1.2***,1\ny,2*,1\n", {}, "estimate"),
        ("term,estimate,std.error,nobs\nx,1,1,5\ny,1,1,6\n", {}, "one file for each fit"),
        (None, {}, "own.csv"),
    ],
)
def test_what_cannot_be_done_is_refused(run, text, keys, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        run("own.csv", text, **keys)
