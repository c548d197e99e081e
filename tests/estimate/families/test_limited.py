"""Limited outcomes on awkward data: boundaries, separation, empty levels and bad input."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import optimize, stats

from reproof.errors import InputError
from reproof.exhibits.labels import model_label, term_label
from reproof.tables import build_tables

MODELS = yaml.safe_load((Path(__file__).parent / "oracle/models.yaml").read_text())
PANEL = {"entity": "firm", "time": "year"}


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_two_ordered_levels_are_a_binary_model(link, firms, fit):
    found = fit(firms, "chosen ~ x", estimator=f"ordered_{link}")
    expected = fit(firms, "chosen ~ x", estimator=link)
    assert found["x/se"] == pytest.approx(expected["x/se"])
    assert found["cut1/estimate"] == pytest.approx(-expected["Intercept/estimate"])


def test_a_level_that_missing_values_empty_has_no_cut_point_or_equation(firms, fit):
    firms.loc[firms.rating == "fair", "x"] = np.nan
    ordered = fit(firms, **MODELS["ordered_logit"])
    assert "cut2/se" in ordered and "cut3/se" not in ordered
    unordered = fit(firms, "rating ~ x", estimator="multinomial")
    assert {key.partition(":")[0] for key in unordered if ":x/" in key} == {"high", "low"}


def test_a_saturated_multinomial_reproduces_the_shares(firms, results_of):
    model = {"formula": "mode ~ d", "estimator": "multinomial", "effects": "d"}
    results = results_of(firms, labels={"d": "Treated"}, models={"m": model})
    counts = pd.crosstab(firms.d, firms["mode"])
    for level, count in counts.items():
        share = count / counts.sum(axis=1)
        found = [results.numbers[f"m/all/{level}:ape:d/{name}"] for name in ("estimate", "se")]
        variance = (share * (1 - share) / counts.sum(axis=1)).sum()
        assert found == pytest.approx([share[1] - share[0], np.sqrt(variance)])
    assert term_label(results, "car:d") == "car: Treated"


def test_a_table_shows_a_prediction_for_each_level(firms, results_of):
    model = {"formula": "mode ~ d", "estimator": "multinomial", "predictions": {"p": {"d": 1}}}
    table = build_tables(results_of(firms, models={"m": model}))["estimates"]
    rows = {row.label: row.cells[0] for row in table.rows}
    for level, share in firms["mode"][firms.d == 1].value_counts(normalize=True).items():
        assert rows[f"{level}: Prediction at d = 1"].value == pytest.approx(share)


def test_the_base_and_the_equations_may_go_by_value_labels(firms, run_study, tmp_path):
    data = firms[["x"]].assign(mode=firms["mode"].map({"bus": 1, "car": 2, "train": 3}))
    names = {"mode": {1: "Bus", 2: "Car", 3: "Train"}}
    data.to_stata(tmp_path / "modes.dta", value_labels=names, write_index=False)
    model = "{formula: mode ~ x, estimator: multinomial, base: %s}"
    results = run_study(f"data: modes.dta\nmodels: {{a: {model % 'Car'}, b: {model % 2}}}", data)
    assert results.numbers["a/all/3:x/estimate"] == results.numbers["b/all/3:x/estimate"]
    assert term_label(results, "3:x") == "Train: x"


def test_counts_without_overdispersion_give_the_poisson_fit(firms, fit):
    firms["few"] = np.random.default_rng(0).binomial(3, stats.norm.cdf(firms["size"]))
    keys = {"bootstrap": {"draws": 10}, "vcov": "hc0"}
    found = fit(firms, "few ~ size", estimator="negative_binomial", **keys)
    expected = fit(firms, "few ~ size", estimator="poisson", **keys)
    for key in ("size/estimate", "size/se", "size/boot_se", "loglik", "pseudo_r2"):
        assert found[key] == pytest.approx(expected[key])
    assert found["alpha/estimate"] == 0
    assert np.isnan(found.get("alpha/se", np.nan))


@pytest.mark.parametrize(("mean", "size"), [(3, 1e9), (300, 1e9), (1e7, 2), (0.3, 0.05)])
def test_alpha_is_found_near_zero_and_for_huge_counts(mean, size, fit):
    rng = np.random.default_rng(3)
    for _ in range(6):
        y = rng.poisson(rng.gamma(size, mean / size, 2000))
        found = fit(pd.DataFrame({"y": y}), "y ~ 1", estimator="negative_binomial")

        def loss(log_alpha, y=y):
            r = np.exp(-log_alpha)
            return -stats.nbinom.logpmf(y, r, r / (r + y.mean())).sum()

        best = optimize.minimize_scalar(loss, bounds=(-14, 6), options={"xatol": 1e-8})
        assert (found["alpha/estimate"] > 0) == (y.var() > y.mean())
        if found["alpha/estimate"]:
            assert found["loglik"] == pytest.approx(-best.fun, abs=1e-3)


def test_a_tobit_with_nothing_censored_is_least_squares(firms, fit):
    found, expected = fit(firms, "y ~ x", estimator="tobit", upper=99), fit(firms, "y ~ x")
    assert found["x/estimate"] == pytest.approx(expected["x/estimate"])
    assert found["loglik"] == pytest.approx(expected["loglik"])


def test_statas_tobit_has_t_tests_and_effects_on_the_latent_outcome(firms, fit):
    found = fit(firms, **MODELS["tobit"], like="stata", cluster="firm", effects="x")
    assert found["t_critical"] == pytest.approx(stats.t.ppf(0.975, found["n"] - 2))
    assert found["ape:x/estimate"] == pytest.approx(found["x/estimate"])


def test_weights_are_sampling_weights_unless_told_otherwise(firms, fit):
    found = fit(firms.assign(w=1e4 * firms.w), **MODELS["multinomial"], weights="w")
    expected = fit(firms, **MODELS["multinomial"], weights="w", vcov="robust")
    assert found["bus:x/se"] == pytest.approx(expected["bus:x/se"])
    assert "lr_chi2" not in found


def test_a_limit_in_single_precision_is_still_the_limit(firms, fit):
    firms["y"] = firms.y.clip(lower=0.1).astype("float32").astype(float)
    found = fit(firms.dropna(subset="x"), "y ~ x", estimator="tobit", lower=0.1)
    assert found["n_left_censored"] == (firms.dropna(subset="x").y < 0.1001).sum()


def test_groups_without_variation_are_dropped_and_counted(firms, results_of):
    complete = firms.dropna(subset=["x", "d"])
    constant = complete.groupby("firm").chosen.transform("nunique") == 1
    found = results_of(firms, models={"m": MODELS["conditional_logit"]}).estimate("m")
    assert found.dropped["no variation within firm"] == constant.sum() > 0


def test_one_choice_among_the_same_alternatives_is_the_multinomial(firms, fit):
    firms = firms.dropna(subset=["mode", "x"]).reset_index()
    long = firms.merge(pd.DataFrame({"option": ["bus", "car", "train"]}), how="cross")
    long["took"] = np.where(long["mode"] == long.option, "yes", "no")
    formula = "took ~ C(option) + x:C(option)"
    found = fit(long, formula, estimator="conditional_logit", group="index", vcov="hc1")
    expected = fit(firms, "mode ~ x", estimator="multinomial", vcov="hc1")
    assert found["x:C(option)[T.car]/se"] == pytest.approx(expected["car:x/se"])
    assert found["loglik"] == pytest.approx(expected["loglik"])


def test_large_groups_do_not_overflow(fit):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"g": np.repeat([1, 2], 1500), "x": rng.normal(size=3000)})
    data["y"] = (3 * data.x + rng.logistic(size=3000) > 0).astype(int)
    found = fit(data, "y ~ x", estimator="conditional_logit", group="g")
    # With so many rows in a group, dummies have almost no incidental-parameter bias.
    expected = fit(data, "y ~ x + C(g)", estimator="logit")
    for key in ("x/estimate", "x/se"):
        assert found[key] == pytest.approx(expected[key], rel=3e-3)


def test_the_selection_equation_is_a_fit_like_any_other(firms, results_of):
    tables = {
        "both": {"columns": ["m", "m:selection"]},
        "rows": {"columns": ["m"], "rows": ["mills", {"name": "z1", "model": "m:selection"}]},
    }
    results = results_of(firms, models={"m": MODELS["heckman"]}, tables=tables)
    assert model_label(results, "m:selection") == "Selection"
    expected = results.numbers["m:selection/all/z1/estimate"]
    for table in build_tables(results).values():
        rows = {row.label: row.cells for row in table.rows}
        assert rows["z1"][-1].value == expected
        assert "Inverse Mills ratio" in rows


def test_only_selected_rows_need_the_outcomes_variables(firms, fit):
    expected = fit(firms, **MODELS["heckman"])
    firms.loc[firms.works == 0, ["wage", "d"]] = [0, np.nan]
    found = fit(firms, **MODELS["heckman"])
    for key in ("n", "mean_y", "d/se"):
        assert found[key] == expected[key]


def test_a_correlation_beyond_one_is_cut_back(firms, fit):
    firms["wage"] = np.exp(-firms.z1)
    found = fit(firms, **MODELS["heckman"] | {"formula": "sqrt(wage) ~ 1"})
    assert (found["rho"], found["sigma"]) == (1, found["mills/estimate"])


def test_a_level_and_a_regressor_may_share_a_name(firms, fit):
    rows = firms.assign(bus=firms.x, train=firms.z2)
    derived = {"one": "`bus:train`", "other": "`train:bus`"}
    found = fit(rows, "mode ~ bus + train", estimator="multinomial", base="car", derived=derived)
    assert found["one/estimate"] == found["bus:train/estimate"]
    assert found["other/estimate"] == found["train:bus/estimate"]


def test_a_heckman_draw_whose_probit_has_no_maximum_is_missing(firms, results_of):
    fit = results_of(firms, models={"m": MODELS["heckman"]}).fit("m")
    is_selected = fit.model.designs(fit.sample)["selection"].y
    drawn = fit.model.refitter(fit.sample, fit.estimate)(np.array([is_selected, is_selected**0]))
    assert np.isnan(drawn[0]).all()
    assert drawn[1] == pytest.approx(fit.estimate.coefficients)


@pytest.mark.parametrize(
    ("estimator", "keys", "cause"),
    [
        ("ordered_logit", {"formula": "rating ~ x"}, "write it as C(rating, levels=['fair',"),
        ("ordered_logit", {"formula": "y ~ x"}, "takes at most 100 categories"),
        ("ordered_logit", {"formula": "one ~ x"}, "the outcome 'one' is 1 in every row"),
        ("ordered_probit", {"formula": "f ~ x + top"}, "separation: 'top' predicts"),
        ("multinomial", {"formula": "mode ~ x + no_bus"}, "separation: 'no_bus' predicts"),
        ("multinomial", {"base": "cat"}, "did you mean 'car'"),
        ("multinomial", {"absorb": "firm"}, "does not support `absorb`; write C(x)"),
        ("negative_binomial", {"formula": "visits ~ x + never"}, "separation: 'never' predicts"),
        ("negative_binomial", {"offset": "large"}, "`offset` is too large to be in logs"),
        ("negative_binomial", {"formula": "y ~ x"}, "needs an outcome that is not negative"),
        ("ordered_logit", {"estimator": "tobit"}, "needs `lower`, `upper` or both"),
        ("tobit", {"formula": "y ~ sigma"}, "'sigma' names a parameter"),
        ("tobit", {"lower": 3}, "`lower` must be less than `upper`"),
        ("tobit", {"lower": 50, "upper": 60}, "is censored in every row"),
        ("tobit", {"formula": "visits ~ x + never"}, "separation: 'never' predicts"),
        ("liml", {"lower": 0}, "`estimator: liml` does not support `lower`"),
        ("conditional_logit", {"formula": "chosen ~ x + size"}, "'size' is absorbed"),
        ("conditional_logit", {"formula": "chosen ~ x + I(chosen * d)"}, "separation: 'I(chosen"),
        ("conditional_logit", {"formula": "f ~ x"}, "needs an outcome that is 0 or 1"),
        ("conditional_logit", {"group": "chosen"}, "does not vary within any group"),
        ("conditional_logit", {"cluster": "year"}, "'year' to be the same in all rows of each"),
        ("conditional_logit", {"weights": "w"}, "'w' to be the same in all rows of each 'firm'"),
        ("conditional_logit", {"bootstrap": "pairs"}, "`bootstrap: cluster` with `cluster: firm`"),
        ("conditional_logit", {"effects": "x"}, "does not support `effects`"),
        ("heckman", {"selection": "works ~ zz"}, "(models.m.selection): unknown column 'zz'"),
        ("heckman", {"formula": "wage ~ zz"}, "(models.m.formula): unknown column 'zz'"),
        ("heckman", {"selection": "f ~ x"}, "needs an outcome that is 0 or 1"),
        ("heckman", {"selection": "works ~ d"}, "'mills' is collinear with"),
        ("heckman", {"weights": "w"}, "does not support `weights`"),
    ],
)
def test_a_model_that_cannot_be_fitted_says_why(estimator, keys, cause, firms, results_of):
    firms = firms.assign(one=1, top=(firms.f == 3) * firms.d, never=(firms.visits == 0) * firms.d)
    firms["sigma"], firms["large"] = firms.x, 5000
    firms["no_bus"] = (firms["mode"] != "bus") * firms.d
    with pytest.raises(InputError, match=re.escape(cause)):
        results_of(firms, **PANEL, models={"m": MODELS[estimator] | keys})
