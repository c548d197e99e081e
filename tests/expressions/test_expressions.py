"""Expressions, against what R and Stata give."""

import itertools
import math

import numpy as np
import pytest

from reproof.data.frame import Frame
from reproof.errors import InputError
from reproof.expressions.parser import parse
from reproof.expressions.tokens import backticked
from reproof.expressions.values import Text

NA = math.nan


@pytest.fixture
def frame():
    days = ["1990-01-31", "1990-04-01", "NaT", "1991-12-31"]
    columns = {
        "x": np.array([1.0, 2.0, NA, 4.0]),
        "g": np.array([1.0, 1.0, 2.0, NA]),
        "a b": np.array([5.0, 6.0, 7.0, 8.0]),
        "café": np.ones(4),
        "region": Text(np.array([0, 1, -1, 0]), ("north", "−south")),
        "day": np.array(days, dtype="datetime64[s]"),
    }
    return Frame(4, columns, level_labels={"g": {1.0: "low", 2.0: "high"}})


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("2 + 3 * 4", 14),
        ("2 * 3 ^ 2", 18),
        ("1 + 2 ^ 2", 5),
        ("-2 ^ 2", -4),
        ("2 ^ 3 ^ 2", 512),
        ("2 ^ -1 * 4", 2),
        ("10 - 4 - 3", 3),
        ("12 / 3 / 2", 2),
        ("−7 // 2", -4),
        ("-7 %% 3", 2),
        ("1 < 2 < 2", 0),
        ("(3 > 2) > 1", 0),
        ("3 > 2 > 1", 1),
        ("1 > 0 & 2 > 1", 1),
        ("1 | 0 & 0", 1),
        ("!1 == 2", 1),
        ("not 0 and 0", 0),
        ("1 ~= 2", 1),
        ("2 + 1 in [3]", 1),
        ("3 not in c(1, 2)", 1),
        ("TRUE + True", 2),
        ("1e-2 * .5", 0.005),
        ("round(1234.567, -2)", 1200),
        ("normal_quantile(normal_cdf(1.5))", 1.5),
        ("t_quantile(0.975, 10)", 2.228138852),
        ("2 * pi()", math.tau),
        ("log(0)", NA),
        ("1 / (1 / 0)", NA),
        ("(-8) ^ 0.5", NA),
    ],
)
def test_precedence_and_arithmetic(frame, source, expected):
    np.testing.assert_allclose(frame.evaluate(parse(source)), [expected] * 4)


def test_logic_has_three_values_as_in_r():
    left, right = np.array([*itertools.product([0, 1, NA], repeat=2)]).T
    frame = Frame(9, {"p": left, "q": right})
    for source, expected in {
        "p and q": [0, 0, 0, 0, 1, NA, 0, NA, NA],
        "p or q": [0, 1, NA, 1, 1, 1, NA, 1, NA],
        "not q": [1, 0, NA] * 3,
        "p == q": [1, 0, NA, 0, 1, NA, NA, NA, NA],
    }.items():
        np.testing.assert_array_equal(frame.evaluate(parse(source)), expected, source)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x > 1", [0, 1, NA, 1]),
        ("x != 1", [0, 1, NA, 1]),
        ("x not in [1, 4]", [0, 1, NA, 0]),
        ("x ^ 0", [1, 1, NA, 1]),
        ("max(x, 2)", [2, 2, NA, 4]),
        ("min(2, x)", [1, 2, NA, 2]),
        ("where(x > 1, 1, 0)", [0, 1, NA, 1]),
        ("where(missing(x), 0, x)", [1, 2, 0, 4]),
        ("where(x < 4, x)", [1, 2, NA, NA]),
        ("missing(where(x > 1, region))", [1, 0, 1, 0]),
        ("`a b` - cafe\u0301", [4, 5, 6, 7]),
        ("region != '−south'", [1, 0, NA, 1]),
        ("g == 'high'", [0, 0, 1, NA]),
        ("day >= '1990-04-01'", [0, 1, NA, 1]),
        ("100 * year(day) + 10 * quarter(day) + month(day)", [199011, 199024, NA, 199152]),
        ("day - day", [0, 0, NA, 0]),
        ("x - mean(x)", [-4 / 3, -1 / 3, NA, 5 / 3]),
        ("mean(x, by=g)", [1.5, 1.5, NA, NA]),
        ("count(x, by=region)", [2, 1, NA, 2]),
        ("quantile(x, 0.25)", [1.5] * 4),
        ("scale(x)", np.array([-4, -1, NA, 5]) / math.sqrt(21)),
        ("cov(x, `a b`)", [7 / 3] * 4),
        ("row()", [1, 2, 3, 4]),
    ],
)
def test_columns_with_missing_values(frame, source, expected):
    np.testing.assert_allclose(frame.evaluate(parse(source)), expected)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1", "compare with =="),
        ("x < .", r"missing\(x\)"),
        ("is.na(x)", r"write missing\(x\)"),
        ("mean(x, na.rm=TRUE)", "always left out"),
        ("lgo(x)", "did you mean 'log'"),
        ("i.g", r"write C\(g\)"),
        ("regoin", "did you mean 'region'"),
        ("region == 'North'", "did you mean 'north'"),
        ("region + 1", "holds text"),
        ("a b", "backticks"),
        ("log(x, 10)", "takes 1 argument"),
        ("round(x, 0.1)", "not a unit"),
        ("day < '19901231'", "write dates as in 1990-12-31"),
        ("day <= '1990'", "write dates as in 1990-12-31"),
        ("day < 1990-12-31", "holds dates"),
        ("open('file')", "unknown function"),
        ("x.sum()", "unknown function"),
        ("(x", "ends too soon"),
    ],
)
def test_what_would_mislead_is_refused(frame, source, message):
    with pytest.raises(InputError, match=message):
        frame.evaluate(parse(source))


@pytest.mark.parametrize("name", ["x", "a b", "in", "TRUE", "2019", "gdp.pc", "é", "a-b", "c"])
def test_any_name_can_be_spelled(name):
    assert parse(backticked(name)).names == [name]


def test_a_change_reaches_a_column_through_its_redefinition(frame):
    frame.define("y", "x + 1")
    frame.define("x", "10 * x")
    frame.define("z", "x + y")
    np.testing.assert_array_equal(frame.named("z"), [12, 23, NA, 45])
    np.testing.assert_array_equal(frame.redrawn({"x (before)": np.ones(4)}).named("z"), [12] * 4)


def test_a_change_passes_down_a_long_chain_of_definitions(frame):
    frame.define("v0", "x")
    for step in range(500):
        frame.define(f"v{step + 1}", f"v{step} + 1")
    np.testing.assert_array_equal(frame.redrawn({"x": np.zeros(4)}).named("v500"), [500] * 4)
