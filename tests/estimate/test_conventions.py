"""`like` and its switches, against R. oracle/conventions.R made the data and the values."""

import csv
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from rich.console import Console

from reproof.display.lost_rows import lost_rows
from reproof.errors import InputError
from reproof.tables import build_tables

ORACLE = Path(__file__).with_name("oracle")
LINE, IV = "y ~ x + d", "y ~ x + [p ~ z1 + z2]"
TWO = ["firm", "year"]
COUNTS = {"estimator": "poisson", "formula": "visits ~ x + d", "offset": "size"}
FIXEST = {
    "ols": {"formula": LINE, "absorb": [*TWO, "era"], "weights": "w"},
    "iv": {"formula": IV, "absorb": TWO, "weights": "w"},
    "poisson": COUNTS | {"absorb": TWO, "weights": "w"},
    "exposure": COUNTS | {"weights": "w"},
    "logit": {"estimator": "logit", "formula": "chosen ~ x + d", "weights": "w"},
    "probit": {"estimator": "probit", "formula": "chosen ~ x + d"},
}
COVARIANCES = {
    "classical": {},
    "robust": {"vcov": "robust"},
    "cluster": {"cluster": "region"},
    "twoway": {"cluster": TWO},
}
MODELS = {
    **{
        f"fixest_{kind}_{errors}": {"like": "fixest"} | keys | covariance
        for kind, keys in FIXEST.items()
        for errors, covariance in COVARIANCES.items()
    },
    "regress": {"formula": LINE, "weights": "w", "vcov": "robust"},
    "regress_twoway": {"formula": LINE, "weights": "w", "cluster": TWO},
    "areg": {"formula": LINE, "weights": "w", "absorb": "firm", "cluster": "firm"},
    "xtreg": {"like": "xtreg", "formula": LINE, "absorb": "firm"},
    "xtreg_robust": {"like": "xtreg", "formula": LINE, "absorb": "firm", "vcov": "robust"},
    "ivregress": {"formula": IV},
    "ivregress_cluster": {"formula": IV, "cluster": "firm"},
    "ivreg2": {"like": "ivreg2", "formula": IV, "vcov": "robust"},
    "logit": FIXEST["logit"] | {"effects": "d"},
    "ppmlhdfe": COUNTS | {"like": "reghdfe", "absorb": TWO},
    "ppmlhdfe_cluster": COUNTS | {"like": "reghdfe", "absorb": TWO, "cluster": "region"},
    "poisson_hc3": COUNTS | {"like": "reproof", "absorb": TWO, "vcov": "hc3"},
}

FROM_R = defaultdict(dict)
for row in csv.DictReader((ORACLE / "conventions.csv").read_text().splitlines()):
    FROM_R[row["key"].split("/")[0]][row["key"]] = float(row["value"])


@pytest.fixture
def ragged():
    return pd.read_csv(ORACLE / "ragged.csv").dropna(subset="w")


@pytest.mark.parametrize("name", MODELS)
def test_matches_r(name, ragged, numbers_of):
    numbers = numbers_of(ragged, like="stata", models={name: MODELS[name]})
    assert FROM_R[name]
    # R's likelihood fits take their covariance from the weights of the last step but one.
    tolerance = 1e-6 if "estimator" in MODELS[name] else 1e-8
    for key, expected in FROM_R[name].items():
        allowed = tolerance * (100 if key.endswith("/p") else 1)
        assert numbers[key] == pytest.approx(expected, rel=allowed, abs=0), key


def test_singletons_are_dropped_repeatedly_and_counted(ragged, fit):
    dropped, kept = (fit(ragged, LINE, absorb=TWO, **keys) for keys in ({}, {"singletons": "keep"}))
    assert (dropped["n_singletons"], kept["n"] - dropped["n"]) == (3, 3)
    assert dropped["x/estimate"] == pytest.approx(kept["x/estimate"])


def test_a_row_with_a_frequency_is_no_singleton(ragged, fit):
    ragged["f"] = np.where(ragged.firm == "firm 21", 2, 1)
    repeated = fit(ragged.loc[ragged.index.repeat(ragged.f)], LINE, absorb=TWO, cluster="firm")
    counted = fit(ragged, LINE, absorb=TWO, cluster="firm", frequency="f")
    for key in ("n", "n_clusters", "x/se"):
        assert counted[key] == pytest.approx(repeated[key])


def test_switches_compose_a_preset_and_the_model_s_come_first(ragged, numbers_of):
    switches = {"distribution": "normal", "cluster_factor": "none"}
    models = {
        "preset": {"formula": IV, "cluster": "firm", "like": "stata", "distribution": "normal"},
        "by_hand": {"formula": IV, "cluster": "firm", **switches},
        "inherited": {"formula": IV, "cluster": "firm", "like": "stata"},
    }
    found = numbers_of(ragged, distribution="t", models=models)
    assert found["by_hand/all/p/p"] == pytest.approx(found["preset/all/p/p"])
    assert found["inherited/all/p/se"] == pytest.approx(found["preset/all/p/se"])
    assert found["inherited/all/p/p"] > found["preset/all/p/p"]


def test_a_study_s_command_gives_way_to_stata_s_own(ragged, results_of):
    models = {"within": {"formula": LINE, "absorb": "firm"}, "choice": FIXEST["probit"]}
    results = results_of(ragged, like="areg", models=models)
    assert [results.estimate(name).conventions for name in models] == ["Stata’s areg", "Stata"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"like": "areg"}, "has no command for this model"),
        ({"singletons": "keep"}, "`singletons` needs `absorb`"),
        (
            {"like": "xtreg", "absorb": "firm", "vcov": "robust", "bootstrap": "pairs"},
            "resamples single rows",
        ),
        ({"cluster_factor": "none"}, "needs `cluster`"),
        ({"separation": "drop"}, "needs a logit"),
        ({"percentiles": "average"}, "to the whole study"),
        ({"absorb": "size"}, "no row is left|too few"),
    ],
)
def test_what_cannot_apply_is_refused(keys, message, ragged, fit):
    with pytest.raises(InputError, match=message):
        fit(ragged.drop_duplicates("size"), LINE, **keys)


@pytest.mark.parametrize(
    ("formula", "keys", "omitted"),
    [
        ("y ~ x + d + both + z1", {}, ["both"]),
        ("y ~ x + region + d + C(one) + z1", {"absorb": "firm"}, ["region", "C(one)[1]"]),
        ("y ~ x + d + [p ~ z1 + both + z2]", {}, ["both"]),
        ("chosen ~ x + d + both + z1", {"estimator": "logit"}, ["both"]),
        ("visits ~ x + region + d", {"estimator": "poisson", "absorb": TWO}, ["region"]),
    ],
)
def test_stata_drops_the_later_collinear_term(formula, keys, omitted, ragged, results_of):
    ragged = ragged.assign(both=(ragged.x / 3 + ragged.d).astype("float32"), one=1)
    plain = formula.replace(" + both", "").replace(" + region", "").replace(" + C(one)", "")
    models = {"full": {"formula": formula, **keys}, "plain": {"formula": plain, **keys}}
    results = results_of(ragged, like="stata", models=models)
    full, plain = (results.estimate(name) for name in models)
    assert (full.omitted, full.terms) == (omitted, plain.terms)
    np.testing.assert_allclose(full.covariance, plain.covariance, rtol=1e-7)


def test_logit_like_stata_drops_the_levels_that_predict_perfectly(ragged, fit):
    ragged.loc[ragged["shift"] == 3, "chosen"] = 1
    ragged.loc[ragged["shift"] == 1, "chosen"] = 0
    keys = {"formula": "chosen ~ x + C(shift)", "estimator": "logit"}
    found = fit(ragged, like="stata", **keys)
    expected = fit(ragged[~ragged["shift"].isin([1, 3])], **keys)
    assert found["n_separated"] == ragged.dropna()["shift"].isin([1, 3]).sum()
    for key in ("n", "x/estimate", "x/se", "loglik"):
        assert found[key] == pytest.approx(expected[key])


@pytest.mark.parametrize("keys", [{}, {"estimator": "poisson"}])
@pytest.mark.parametrize("method", ["cluster", "pairs"])
def test_the_constant_changes_no_slope_s_bootstrap(keys, method, ragged, fit):
    keys = keys | {"absorb": TWO, "bootstrap": {"method": method, "draws": 20}}
    keys |= {"cluster": "region"} if method == "cluster" else {}
    plain = fit(ragged, "visits ~ x + d", **keys)
    reported = fit(ragged, "visits ~ x + d", absorbed_constant="report", **keys)
    for key in ("x/se", "x/boot_se", "d/boot_se"):
        assert reported[key] == pytest.approx(plain[key])
    assert reported["Intercept/boot_se"] > 0


@pytest.mark.parametrize("estimator", ["ols", "poisson"])
@pytest.mark.parametrize(
    ("formula", "absorb"), [("visits ~ x + z1", TWO), ("visits ~ x + C(firm) + C(year)", [])]
)
def test_two_clusters_with_effects_are_refused(estimator, formula, absorb, panel, fit):
    with pytest.raises(InputError, match="2 clusters are too few"):
        data = panel[panel.firm < 3].assign(visits=panel.visits + 1)
        fit(data, formula, absorb=absorb, cluster="firm", estimator=estimator)


def test_errors_that_are_zero_are_refused(panel, fit):
    panel = panel.assign(treated=1 * (panel.firm > 10), after=1 * (panel.year > 2006))
    with pytest.raises(InputError, match="scores cancel within each of the 4 clusters"):
        fit(
            panel.assign(cell=2 * panel.treated + panel.after),
            "y ~ treated * after",
            cluster="cell",
        )
    alone = panel.assign(first=1 * (panel.period == 1))
    with pytest.raises(InputError, match="fitted exactly"):
        fit(alone, "y ~ 0 + first", vcov="robust")


def test_a_term_whose_variance_is_zero_has_no_error(panel, fit):
    panel["treated"] = 1 * ((panel.firm > 10) & (panel.year > 2006))
    found = fit(panel, "y ~ treated + C(firm) + C(year)", cluster="firm")
    assert found["treated/se"] > 0 and "C(firm)[T.2]/estimate" in found
    assert not {f"C(firm)[T.2]/{key}" for key in ("se", "p", "ci_low")} & found.keys()


def test_percentiles_like_stata_are_r_s_type_2(panel, numbers_of):
    sections = {
        "tables": {"t": {"kind": "summary", "variables": ["x"]}},
        "values": {"top": "quantile(x, 0.9)", "total": "sum(x)"},
    }
    found = numbers_of(panel, like="stata", **sections)
    expected = np.quantile(panel.x, [0.25, 0.9], method="averaged_inverted_cdf")
    assert [found["summary/all/x/q1"], found["top"]] == pytest.approx(expected)
    assert [found["total"], found["summary/all/x/sd"]] == pytest.approx(
        [panel.x.sum(), panel.x.std()]
    )


def test_qreg_gives_every_row_the_density_at_the_mean(panel, fit):
    keys = {"formula": "y ~ x", "estimator": "quantile"}
    n, normal = len(panel), 1.959963984540054
    width = (normal**2 * 1.5 / (2 * np.pi) / n) ** (1 / 3)
    low, high = (fit(panel, tau=0.5 + step, **keys) for step in (-width, width))
    gap = [high[f"{term}/estimate"] - low[f"{term}/estimate"] for term in ("Intercept", "x")]
    sparsity = (gap[0] + gap[1] * panel.x.mean()) / (2 * width)
    expected = sparsity / 2 / np.sqrt(n * panel.x.var(ddof=0))
    assert fit(panel, like="stata", **keys)["x/se"] == pytest.approx(expected)
    assert fit(panel, like="stata", vcov="robust", **keys)["x/se"] == fit(panel, **keys)["x/se"]


def test_reghdfe_and_ivreghdfe_count_nested_effects_in_their_own_ways(ragged, fit):
    keys = {"absorb": [*TWO, "era"], "cluster": "region"}
    plain, reghdfe = (fit(ragged, LINE, like=like, **keys) for like in ("fixest", "reghdfe"))
    # Only the firms are nested. Each four-year period links its own years and eras.
    used = ragged.dropna().query("firm < 'firm 21'")
    levels, periods = used.year.nunique() + used.era.nunique(), (used.year // 4).nunique()
    n, ours, theirs = len(used), 2 + levels - periods, 2 + levels - 1
    assert reghdfe["x/se"] == pytest.approx(plain["x/se"] * np.sqrt((n - theirs) / (n - ours)))
    plain, reghdfe = (fit(ragged, IV, like=like, **keys) for like in ("fixest", "reghdfe"))
    assert reghdfe["x/se"] == pytest.approx(plain["x/se"] * np.sqrt((n - theirs) / (n - ours + 1)))
    assert "Intercept/estimate" not in reghdfe and reghdfe["r2"] == reghdfe["within_r2"]


def test_readers_are_told_the_conventions_and_what_was_lost(ragged, results_of):
    models = {
        "a": {"formula": "y ~ x + since + region", "absorb": TWO, "like": "reghdfe"},
        "b": {"formula": LINE, "distribution": "normal"},
    }
    # Firms that never adopt have no date, so this is missing for all of them.
    ragged["adopted"] = (2003 + ragged.region).where(ragged.region < 6)
    results = results_of(ragged, variables={"since": "year >= adopted"}, models=models)
    notes = " ".join(next(iter(build_tables(results).values())).notes)
    assert "follow Stata’s reghdfe in (1); reproof (distribution: normal) in (2)" in notes
    assert "Omitted where collinear: region." in notes
    console = Console(width=120, record=True)
    console.print(*lost_rows(results))
    shown = console.export_text()
    assert f"{ragged.dropna(subset='x').adopted.isna().sum()} rows: missing since" in shown
    assert "every row in 10 of the 22 groups of firm" in shown
