"""Staggered adoption, against R's did, DRDID, fixest and didimputation (oracle/staggered.R)."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reproof
from reproof.errors import InputError

ORACLE = Path(__file__).with_name("oracle")
FROM_R = pd.read_csv(ORACLE / "staggered.csv")
WHOLE = pd.read_csv(ORACLE / "adoption.csv").sample(frac=1, random_state=0)
WHOLE = WHOLE.assign(id="unit " + WHOLE.id.astype(str), first=WHOLE["first"].replace(0, np.nan))
UNEVEN = WHOLE.assign(y=WHOLE.y.where(WHOLE.seen == 1)).query("seen == 1 or year > 2003")
X, NOT_YET = {"formula": "y ~ x"}, {"comparison": "not_yet"}
SUNAB, IMPUTED = {"method": "sun_abraham"}, {"method": "imputation"}
MODELS = {
    "plain": (WHOLE, {}),
    "robust": (WHOLE, X | NOT_YET | {"weights": "w"}),
    "varying": (WHOLE, X | NOT_YET | {"base_period": "varying"}),
    "regression": (WHOLE, X | {"adjustment": "regression"}),
    "weighting": (WHOLE, X | {"adjustment": "weighting"}),
    "all_adopt": (WHOLE.dropna(), NOT_YET),
    "uneven": (UNEVEN, X | {"weights": "w"}),
    "sunab": (UNEVEN, SUNAB),
    "sunab_more": (UNEVEN, SUNAB | X | {"cluster": "region", "weights": "w"}),
    "sunab_last": (UNEVEN.dropna(), SUNAB | NOT_YET),
    "imputed": (UNEVEN, IMPUTED | {"pretrends": 2}),
    "imputed_more": (UNEVEN, IMPUTED | X | {"cluster": "region", "pretrends": 2}),
}


@pytest.fixture
def run(tmp_path):
    def study(data, keys, **sections):
        model = {"estimator": "did", "formula": "y ~ 1", "cohort": "first"} | keys
        models = {"m": model} | sections.pop("models", {})
        sections |= {"entity": "id", "time": "year", "models": models}
        return reproof.run(sections, data, project=tmp_path)

    return study


@pytest.mark.parametrize("name", MODELS)
def test_estimates_and_errors_are_rs(run, name):
    expected = FROM_R[FROM_R.model == name].set_index("term")[["estimate", "se"]]
    found = run(*MODELS[name]).coefficients("m").loc[expected.index, ["estimate", "se"]]
    assert len(expected) >= 3
    assert found.to_numpy() == pytest.approx(expected.to_numpy(), rel=1e-6)


def test_on_an_unbalanced_panel_the_errors_are_the_infinitesimal_jackknifes(run):
    """A cluster's influence on an estimate is the derivative in the scale of its weights."""
    keys = X | NOT_YET | {"weights": "w", "cluster": "region"}
    fit = run(UNEVEN, keys).fit("m")
    steps = 1e-5 * (fit.sample.clusters[0] == np.arange(15)[:, None])
    refit = fit.model.refitter(fit.sample, fit.estimate)
    influence = (refit(1 + steps) - refit(1 - steps)) / 2e-5
    assert influence.T @ influence == pytest.approx(fit.estimate.covariance, abs=1e-8)


def test_the_methods_agree_where_theory_says_so(run):
    """With one period before adoption and the same comparison units, there is only one contrast."""
    data = WHOLE[(WHOLE.year >= 2003) & ~WHOLE["first"].isin([2003, 2006])]
    methods = ({}, SUNAB, IMPUTED | {"comparison": "never"})
    first, *others = (run(data, keys).coefficients("m").estimate.to_dict() for keys in methods)
    assert others == [pytest.approx(first)] * 2


def test_imputation_from_the_never_treated_alone(run):
    wide = WHOLE.pivot(index="id", columns="year", values="y")
    first = WHOLE.groupby("id")["first"].first()
    gap = wide[first == 2004].mean() - wide[first.isna()].mean()
    found = run(WHOLE, IMPUTED | {"comparison": "never"}).numbers["m/all/att:2004,2005/estimate"]
    assert found == pytest.approx(gap[2005] - gap.loc[:2003].mean())


def test_tests_derived_values_the_bootstrap_and_the_table(run):
    keys = {
        "derived": {"mean": "(`att:2004,2004` + `att:2004,2005` + `att:2004,2006`) / 3"},
        "bootstrap": {"draws": 200},
    }
    found = run(WHOLE, keys)
    numbers, table = found.numbers, str(next(iter(found.tables.values())))
    assert numbers["m/all/mean/se"] == pytest.approx(numbers["m/all/cohort:2004/se"])
    error = numbers["m/all/att/boot_se_mcse"]
    assert numbers["m/all/att/boot_se"] == pytest.approx(numbers["m/all/att/se"], abs=3 * error)
    before = [t for t in found.fit("m").estimate.terms if re.match(r"att:(\d+),", t)]
    before = [f"`{t}` = 0" for t in before if t[4:8] > t[9:]]
    tested = run(WHOLE, {"tests": {"own": before}}).numbers
    assert tested["m/all/pretrend/p"] == pytest.approx(tested["m/all/own/p"])
    assert "Event time −2" in table and "Cohort" not in table and "clustered by id" in table


def test_rows_that_show_nothing_are_dropped_and_counted(run):
    data = WHOLE.dropna().replace({"first": {2003: 1990}})
    estimate = run(data, NOT_YET).fit("m").estimate
    assert estimate.dropped == {
        "a period with no comparison": (data.year == 2006).sum(),
        "a unit that is always treated": ((data["first"] == 1990) & (data.year < 2006)).sum(),
    }


def test_the_figure_of_a_did_fit_and_of_regressions(run):
    variables = {"e": "where(missing(first), -1, year - first)", "lag0": "e == 0", "lag1": "e == 1"}
    regression = {"absorb": ["id", "year"], "cluster": "id"}
    models = {
        "factor": regression | {"formula": "y ~ C(e, base=-1)"},
        "dummies": regression | {"formula": "y ~ lag0 + lag1"},
    }
    figures = {
        "m": {},
        "factor": {"term": "e"},
        "dummies": {"term": "lag{k}"},
        "listed": {"fits": "dummies", "terms": {"lag0": 0, "lag1": 1}},
    }
    figures = {name: {"kind": "event_study", "fits": name} | own for name, own in figures.items()}
    found = run(WHOLE, {}, variables=variables, models=models, figures=figures)
    terms = ["m/all/event:1", "factor/all/C(e, base=-1)[T.1]", *["dummies/all/lag1"] * 2]
    for name, term in zip(figures, terms, strict=True):
        lines = found.figures[name].figure.axes[0].lines
        points = dict(xy for line in lines if line.get_marker() == "o" for xy in line.get_xydata())
        assert (points[-1], points[1]) == (0, found.numbers[f"{term}/estimate"])


@pytest.mark.parametrize(
    ("data", "keys", "cause"),
    [
        (WHOLE.dropna(), {}, "use `comparison: not_yet`"),
        (WHOLE, {"cohort": "seen"}, "must be the same in all of a unit's rows"),
        (WHOLE.assign(first=0), {}, "no row is treated"),
        (WHOLE.assign(year=WHOLE.year - 2003, first=0), {}, "0 could also be a period"),
        (WHOLE, {"cluster": "year"}, "each unit must lie in one cluster"),
        (WHOLE, {"vcov": "hc1"}, "does not support `vcov: hc1`"),
        (WHOLE, {"absorb": "region"}, "does not support `absorb`"),
        (WHOLE, {"pretrends": 2}, "applies only to `method: imputation`"),
        (WHOLE, IMPUTED | {"pretrends": 5}, "at most 4"),
        (WHOLE, SUNAB | {"formula": "y ~ w"}, "leave 'w' unidentified"),
        (WHOLE.query("first != 2004 or year != 2003"), SUNAB, "observed in its base period"),
        (WHOLE.assign(x=WHOLE.x + 20 * WHOLE["first"].notna()), X, "the propensity score for"),
    ],
)
def test_what_cannot_be_done_is_refused(run, data, keys, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        run(data, keys)
