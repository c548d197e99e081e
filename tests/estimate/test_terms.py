"""Terms and outcomes as users of formulaic and R write them."""

import numpy as np
import pandas as pd
import pytest

from reproof.errors import InputError


def test_orthogonal_polynomials_are_rs(panel, fit):
    found = fit(panel, "y ~ poly(x, 3)")
    # From R 4.2.2: lm(y ~ poly(x, 3)).
    assert [found[f"poly(x, 3)[{degree}]/estimate"] for degree in (1, 2, 3)] == pytest.approx(
        [18.820108135427, -0.231510246995, 2.621934314880], rel=1e-9
    )


@pytest.mark.parametrize("term", ["poly(x, degree=2)", "poly(x, 2, raw=True)"])
def test_effects_follow_a_polynomial(panel, fit, term):
    keys = {"effects": "x", "frequency": "f"}
    found, plain = (fit(panel, f"y ~ {t} * d", **keys) for t in (term, "(x + I(x**2))"))
    for key in ("ape:x/estimate", "ape:x/se", "r2"):
        assert found[key] == pytest.approx(plain[key])


@pytest.mark.parametrize(
    "factor",
    [
        "C(kind, levels=['c', 'unused', 'a', 'b'])",
        "C(kind, contrasts=contr.treatment('c'))",
        "C(kind, contr.treatment, levels=['c', 'b', 'a'])",
    ],
)
def test_ways_to_choose_the_reference_level(panel, fit, factor):
    means = panel.groupby("kind").y.mean()
    assert fit(panel, f"y ~ {factor}")[f"{factor}[T.a]/estimate"] == pytest.approx(
        means["a"] - means["c"]
    )


@pytest.mark.parametrize(
    "term",
    [
        "power(x, 3)",
        "square(x)",
        "maximum(x, 0)",
        "minimum(x, 0)",
        "arcsinh(x)",
        "sin(x)",
        "cos(x)",
    ],
)
def test_numpys_functions_under_either_name(panel, fit, term):
    found = fit(panel, f"y ~ np.{term}", derived={"slope": term})
    values = panel.eval(f"@np.{term}", engine="python")
    assert found["slope/estimate"] == pytest.approx(np.polyfit(values, panel.y, 1)[0])


def test_logit_explains_the_second_of_two_categories(panel, results_of):
    data = panel.assign(works=np.where(panel.chosen, "yes", "no"))
    results = results_of(data, models={"m": {"formula": "works ~ x", "estimator": "logit"}})
    # From R 4.2.2: glm(factor(works) ~ x, binomial).
    assert results.numbers["m/all/x/estimate"] == pytest.approx(0.721456095747, rel=1e-9)
    assert results.estimate("m", "all").outcome == "works[yes]"


def test_a_column_may_keep_its_backticks_in_an_option(panel, fit):
    data = panel.rename(columns={"x": "log pay", "firm": "firm id"})
    found = fit(data, "y ~ `log pay`", effects="`log pay`", cluster="`firm id`")
    assert found["ape:log pay/se"] == pytest.approx(fit(panel, "y ~ x", cluster="firm")["x/se"])


def test_a_constant_alone_explains_exactly_nothing(panel, fit):
    found = fit(panel, "y ~ 1")
    assert found["r2"] == found["adj_r2"] == 0
    assert fit(panel, "chosen ~ 1", estimator="probit")["pseudo_r2"] == 0


@pytest.mark.parametrize("seed", range(6))
def test_f_is_the_test_of_all_slopes_where_two_way_clusters_are_mended(fit, seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(100, 3)) + 2, columns=["y", "x", "z"])
    data = data.assign(firm=np.arange(100) // 20, year=np.arange(100) % 5)
    found = fit(data, "y ~ x", cluster=["firm", "year"])
    assert found["f"] == pytest.approx(found["x/t"] ** 2)


@pytest.mark.parametrize(
    ("formula", "keys", "cause"),
    [
        ("y ~ x + C(x > 99)", {}, "is '0' in every row, so it is collinear"),
        ("y ~ C(kind, levels=['a', 'B', 'c'])", {}, "`levels` of kind lack 'b'"),
        ("y ~ C(kind, contr.sum)", {}, "'contr.sum' is not supported"),
        ("y ~ poly(d, 2)", {}, "too few values"),
        ("y ~ poly(x, 2.5)", {}, "takes a degree"),
        ("y ~ x + [p ~ y]", {}, "both the outcome"),
        ("kind ~ x", {"estimator": "logit"}, r"I\(kind == 'c'\)"),
        ("y ~ sqrt(visits)", {"effects": "visits"}, "undefined"),
        ("y ~ I(visits ** 0.9)", {"effects": "visits"}, "undefined"),
        (
            "y ~ x",
            {"vcov": "hac", "lags": 2, "study": {"time": "every_fifth"}},
            "no two rows one period apart; set `time_step`",
        ),
    ],
)
def test_refusal(panel, fit, formula, keys, cause):
    with pytest.raises(InputError, match=cause):
        fit(panel.assign(every_fifth=5 * panel.period), formula, **keys)
