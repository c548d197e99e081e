import json

import numpy as np
import pytest

from reproof.errors import InputError
from reproof.expressions.formula import Formula, parse_formula


def names(terms):
    return [":".join(factor.name for factor in term) or "1" for term in terms]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("y ~ a * b", ["1", "a", "b", "a:b"]),
        ("y ~ a * b - b", ["1", "a", "a:b"]),
        ("y ~ (a + b + c)**2 - 1", ["a", "b", "c", "a:b", "a:c", "b:c"]),
        ("y ~ 0 + a:b + c", ["c", "a:b"]),
        ("y ~ I(a**2) + I(a ** 2) + {a/b}", ["1", "I(a ** 2)", "a / b"]),
        ('y ~ C(g, base="a)")', ["1", "C(g, base='a)')"]),
        (
            "y ~ `a b` + lambda + log(`a b`) + gdp.pc",
            ["1", "a b", "lambda", "log(`a b`)", "gdp.pc"],
        ),
        ("y ~ I((a+b)^2) + I(a+b^2)", ["1", "I((a+b)^2)", "I(a + b ^ 2)"]),
    ],
)
def test_terms_and_their_names(source, expected):
    assert names(parse_formula(source).exogenous) == expected


def test_a_bracket_holds_the_endogenous_regressors_and_excluded_instruments():
    formula = parse_formula("y ~ w + y_hat + [x + x:w ~ z + z:w + w]")
    assert names(formula.exogenous) == ["1", "w", "y_hat"]
    assert names(formula.endogenous) == ["x", "x:w"]
    assert names(formula.instruments) == ["z", "z:w"]


@pytest.mark.parametrize(
    ("expression", "compute"),
    [
        ("(a + b)^2", lambda a, b: (a + b) ** 2),
        ("(a / 10)^2", lambda a, b: (a / 10) ** 2),
        ("(-a)^2", lambda a, b: a**2),
        ("a^(b / 4)", lambda a, b: a ** (b / 4)),
        ("(a^2)^3", lambda a, b: a**6),
        ("a > 2 & b > 2", lambda a, b: (a > 2) & (b > 2)),
        ("((a > 4) | (b > 4)) == 0", lambda a, b: (a <= 4) & (b <= 4)),
        ("!(a %in% c(1, 2))", lambda a, b: a > 2),
    ],
)
def test_an_expression_means_the_same_inside_a_formula(run_study, expression, compute):
    a, b, y = np.random.default_rng(0).integers(1, 7, (3, 30)).astype(float)
    study = f"data: data.csv\nmodels:\n  m:\n    formula: y ~ I({expression})"
    numbers = run_study(study, {"a": a, "b": b, "y": y}).numbers
    slope = np.polyfit(1.0 * compute(a, b), y, 1)[0]
    assert numbers[f"m/all/I({expression})/estimate"] == pytest.approx(slope)


@pytest.mark.parametrize(
    ("factor", "levels"),
    [
        ("C(g, base=2) = 0", ["C(g, base=2)[T.0] = 0", "C(g, base=2)[T.1] = 0"]),
        ("C(g, base=2):x", ["x:C(g, base=2)[T.0]", "x:C(g, base=2)[T.1]"]),
        ("side = 1", ["side[T.left] = 1", "side[T.right] = 1"]),
    ],
)
def test_a_factor_in_a_test_stands_for_all_its_levels(run_study, factor, levels):
    rng = np.random.default_rng(0)
    data = {"x": rng.normal(size=40), "y": rng.normal(size=40), "g": rng.integers(0, 3, 40)}
    data["side"] = rng.choice(["centre", "left", "right"], 40)
    study = "data: data.csv\nmodels:\n  m:\n    formula: y ~ x * C(g, base=2) + side\n"
    numbers = run_study(study + f"    tests: {{short: '{factor}', long: {levels}}}", data).numbers
    assert numbers["m/all/short/statistic"] == pytest.approx(numbers["m/all/long/statistic"])


def test_a_thousand_regressors_can_be_listed():
    assert len(parse_formula("y ~ " + " + ".join(f"x{i}" for i in range(1000))).exogenous) == 1001


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("y ~ x + x^2", r"write I\(x\*\*2\)"),
        ("y ~ x + log(x)**2", r"write I\(log\(x\)\*\*2\)"),
        ("y ~ x * x", r"write a square as I\(x\*\*2\)"),
        ("y ~ x - z", r"I\(x - z\)"),
        ("y ~ 2 * x", r"inside I\(\)"),
        ("y ~ x | state", "under `absorb`"),
        ("y ~ x z", r"join terms with \+"),
        ("y ~ x, z", r"join terms with \+"),
        ("y ~ x / 100", r"inside I\(\)"),
        ("y ~ x + 5", r"inside I\(\)"),
        ("y ~ x ~ z", "has one ~"),
        ("y ~ (a + b)**2 +", "each operator has its operands"),
        ("y ~ 0 + (a + b", "check its brackets"),
        ("y ~ .", "by name"),
        ("y ~", "needs an outcome"),
        ("y + z ~ x", "one outcome"),
        ("y ~ x + y", "both the outcome and a regressor"),
        ("y ~ log(x", "not closed"),
        ("y ~ x + [x ~ z]", "both endogenous and exogenous"),
        ("y ~ [a ~ z] + [b ~ w]", "in one bracket"),
        ("y ~ y_hat + [a ~ z]:w", "inside the bracket"),
        ("y ~ [a ~ [b ~ c]]", "must be added to the regressors"),
        ("[a ~ b] ~ x", "must be added to the regressors"),
        ("y ~ print(x)", "unknown function"),
    ],
)
def test_what_would_be_dropped_or_misread_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        parse_formula(source)


def test_a_formula_is_the_same_after_an_estimate_has_kept_it():
    formula = parse_formula("log(`a b`) ~ `c d` * C(g, base=2) + {x^2} + I((x + 1)^2) + [e ~ z:w]")
    assert Formula.from_json(json.loads(json.dumps(formula.to_json()))) == formula


@pytest.mark.parametrize("source", ["y ~ 1", "y ~ b + a", "log(y) ~ C(g)+I(x^2) + `a b`"])
def test_a_plain_sum_is_what_formulaic_makes_of_it(source):
    assert parse_formula(source) == parse_formula(f"{source} + 1")
