"""group() and `by=[a, b]`, against pandas."""

import numpy as np
import pandas as pd
import pytest

import reproof
from reproof.errors import InputError
from reproof.expressions.values import encode

RNG = np.random.default_rng(5)
DATA = pd.DataFrame(
    {
        "region": RNG.choice(["west", "east", "north", None], 90),
        "size": RNG.choice([-1.5, 2, 1e9, np.nan], 90),
        "day": pd.to_datetime(RNG.choice(["2020-03-01", "2019-12-31"], 90)),
        "x": RNG.normal(size=90),
        "y": RNG.normal(size=90),
    }
)


def computed(expression):
    return reproof.run({"variables": {"v": expression}}, data=DATA).data()["v"]


@pytest.mark.parametrize("keys", [["region"], ["region", "size"], ["day", "size", "region"]])
def test_groups_are_numbered_in_sorted_order_and_aggregates_run_within_them(keys):
    groups, listed = DATA.groupby(keys), ", ".join(keys)
    np.testing.assert_array_equal(computed(f"group({listed})"), groups.ngroup() + 1)
    np.testing.assert_allclose(computed(f"mean(x, by=[{listed}])"), groups.x.transform("mean"))
    centred = DATA.x - groups.x.transform("mean")
    np.testing.assert_allclose(computed(f"center(x, by=c({listed}))"), centred, atol=1e-14)


def test_an_empty_list_of_groups_is_refused():
    with pytest.raises(InputError, match="not 0"):
        computed("mean(x, by=[])")


def test_an_effect_may_hold_groups_fixed_but_not_move_rows_between_them():
    def effect(of):
        model = {"formula": "y ~ x + C(group(day, size))", "effects": of}
        return reproof.run({"models": {"m": model}}, data=DATA).numbers

    numbers = effect("x")
    assert numbers["m/all/ape:x/estimate"] == pytest.approx(numbers["m/all/x/estimate"])
    with pytest.raises(InputError, match="cannot be varied inside group"):
        effect("size")


@pytest.mark.parametrize("spacing", [0.25, 1, 3, 1_000_003, 2.0**60])
def test_identifiers_are_coded_in_sorted_order_however_far_apart(spacing):
    values = (np.random.default_rng(0).integers(300, size=1000) - 40.0) * spacing
    codes, levels = encode(values)
    expected = np.unique_inverse(values)
    assert levels == list(expected.values)
    np.testing.assert_array_equal(codes, expected.inverse_indices)
