"""A model that the study's script fits must agree with the engine's own estimators."""

import re

import numpy as np
import pytest

from reproof.errors import InputError
from reproof.tables import build_tables

SCRIPT = """
import numpy as np
import statsmodels.formula.api as smf

def line(rows, y="y"):
    rows = rows.dropna(subset=[y, "x"])
    groups = rows.firm.astype("category").cat.codes
    fit = smf.ols(f"{y} ~ x + kind", rows)
    return fit.fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)

def logit(rows):
    return smf.logit("chosen ~ x + kind", rows).fit(disp=0)

def choice(rows):
    return smf.mnlogit("f ~ x", rows).fit(disp=0)

def instrumented(rows):
    from linearmodels import IV2SLS
    rows = rows.dropna(subset="x")
    return IV2SLS.from_formula("y ~ 1 + x + [p ~ z1]", rows).fit(cov_type="robust", debiased=True)

def within(rows):
    from linearmodels import PanelOLS
    rows = rows.dropna(subset="x").set_index(["firm", "year"])
    assert rows.index.is_unique
    return PanelOLS.from_formula("y ~ x + EntityEffects", rows).fit()

def fixest(rows):
    import pyfixest
    return pyfixest.feols("y ~ x | firm", rows, vcov={"CRV1": "firm"})

def mean(rows):
    return {"coefficients": {"m": rows.y.mean()}, "covariance": rows.y.sem() ** 2, "df": 9, "r2": 1}

def means(rows, columns, scales):
    columns.append("y")
    return rows[columns].mean() * scales, np.eye(len(columns))

def pair(rows):
    return {"a": 1, "b": 2}, [[4, 1], [1, 9]]

def unfitted(rows): return smf.ols("y ~ x", rows)
def unnamed(rows): return np.ones(2), np.eye(2)
def misshapen(rows): return {"a": 1, "b": 2}, [1, 2]
def indefinite(rows): return {"a": 1, "b": 2}, [[1, 2], [2, 1]]
def undefined(rows): return {"a": 1, "b": np.nan}, np.eye(2)
def broken(rows): return rows["wage"]
"""


@pytest.fixture
def data(panel, tmp_path):
    (tmp_path / "workflow/scripts").mkdir(parents=True)
    (tmp_path / "workflow/scripts/study.py").write_text(SCRIPT)
    rows = panel.sample(frac=0.8, random_state=1)
    return rows.assign(firm="firm " + rows.firm.astype(str), x=rows.x.mask(rows.z3 > 1.5))


@pytest.mark.parametrize(
    ("function", "own", "statistic"),
    [
        ("line", {"formula": "y ~ x + kind", "cluster": "firm"}, "adj_r2"),
        ("logit", {"formula": "chosen ~ x + kind", "estimator": "logit"}, "pseudo_r2"),
        ("instrumented", {"formula": "y ~ x + [p ~ z1]", "vcov": "hc1"}, "r2"),
        ("within", {"formula": "y ~ x", "absorb": "firm"}, "within_r2"),
        ("fixest", {"formula": "y ~ x", "absorb": "firm", "cluster": "firm"}, "within_r2"),
    ],
)
def test_a_librarys_fit_is_the_engines(function, own, statistic, data, results_of):
    if function == "fixest":
        pytest.importorskip("pyfixest")
    shared = {"derived": {"square": "x ** 2"}, "tests": {"one": "x = 1"}}
    results = results_of(data, models={"f": {"function": function} | shared, "own": own | shared})
    for key in ("x/estimate", "x/p", "x/ci_low", "square/se", "one/p", "n", statistic):
        found, expected = (results.numbers[f"{model}/all/{key}"] for model in ("f", "own"))
        assert found == pytest.approx(expected, rel=1e-6, abs=0), key
    assert results.estimate("f").outcome == results.estimate("own").outcome


def test_information_criteria_are_the_librarys_or_absent(data, numbers_of):
    models = {name: {"function": name} for name in ("logit", "within")}
    models["own"] = {"formula": "y ~ x", "absorb": "firm"}
    numbers = numbers_of(data, models=models)
    assert numbers["within/all/loglik"] == pytest.approx(numbers["own/all/loglik"])
    # Its terms leave out the fixed effects, which AIC would have to count.
    assert "logit/all/aic" in numbers and "within/all/aic" not in numbers


def test_plain_numbers_and_several_equations(data, numbers_of):
    models = {name: {"function": name} for name in ("mean", "pair", "choice")}
    models["pair"]["derived"] = {"sum": "a + b"}
    numbers = numbers_of(data, models=models)
    assert numbers["pair/all/sum/se"] == pytest.approx(np.sqrt(15))
    assert numbers["mean/all/m/ci_high"] == pytest.approx(data.y.mean() + 2.262157 * data.y.sem())
    assert (numbers["mean/all/n"], numbers["mean/all/r2"]) == (len(data), 1)
    import statsmodels.formula.api as smf

    fit = smf.mnlogit("f ~ x", data).fit(disp=0)
    assert numbers["choice/all/3:x/t"] == pytest.approx(fit.tvalues.loc["x", 1])


def test_samples_parameters_and_labels(data, results_of):
    model = {"function": "line", "for_each": {"y": ["y", "q"]}, "parameters": {"y": "{y}"}}
    results = results_of(
        data,
        samples={"two": "kind != 'a'"},
        labels={"kind": "Sector", "q": "Quality"},
        models={"m": model | {"samples": "two"}},
    )
    assert results.estimate("m@q").terms == ["Intercept", "kind[T.c]", "x"]
    (table,) = build_tables(results).values()
    for text in ("Sector: c", "Quality", "are clustered"):
        assert text in repr(table)


def test_a_parameter_may_be_a_list(data, results_of):
    parameters = {"columns": ["q", "{more}"], "scales": ["1", "2", "0.5"]}
    model = {"function": "means", "parameters": parameters, "samples": ["two", "all"]}
    results = results_of(
        data, lists={"more": ["p"]}, samples={"two": "kind != 'a'"}, models={"m": model}
    )
    # The function lengthens its list, which the second fit must not see.
    estimate = results.estimate("m", "all")
    assert estimate.terms == ["q", "p", "y"]
    expected = [data.q.mean(), 2 * data.p.mean(), data.y.mean() / 2]
    assert estimate.coefficients == pytest.approx(expected)


def test_its_bootstrap_and_influence_are_those_of_least_squares(data, numbers_of):
    data, shared = data.dropna(), {"cluster": "firm", "bootstrap": {"draws": 6}}
    found, expected = (
        numbers_of(
            data,
            models={"m": model | shared},
            influence={"i": {"model": "m", "term": "x", "by": "shift"}},
        )
        for model in ({"function": "within"}, {"formula": "y ~ x", "absorb": "firm"})
    )
    for key in ("m/all/x/boot_se", "influence/i/max"):
        assert found[key] == pytest.approx(expected[key], rel=1e-8)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({"function": "unfitted"}, "not OLS; call its fit()"),
        ({"function": "unnamed"}, "the coefficients need names"),
        ({"function": "misshapen"}, "shape (2, 2)"),
        ({"function": "indefinite", "tests": {"t": "a = b"}}, "positive semi-definite"),
        ({"function": "undefined"}, "no variance for 'b'"),
        ({"function": "broken"}, "(broken): KeyError: 'wage'"),
        ({"function": "lin"}, "did you mean 'line'"),
        ({"function": "line", "cluster": "firm"}, "cluster them there"),
        ({"function": "line", "vcov": "hc1"}, "`function` does not support `vcov"),
        ({"function": "line", "weights": "w"}, "`function` does not support `weights`"),
        ({"function": "line", "effects": "x"}, "`function` does not support `effects`"),
    ],
)
def test_mistakes_are_named(model, cause, data, results_of):
    with pytest.raises(InputError, match=re.escape(cause)):
        results_of(data, models={"m": model})


def test_a_specification_curve_is_refused(data, results_of):
    curves = {"s": {"models": "m", "term": "x", "controls": ["d"]}}
    with pytest.raises(InputError, match="`function` does not support `specifications`"):
        results_of(data, models={"m": {"function": "line"}}, specifications=curves)
