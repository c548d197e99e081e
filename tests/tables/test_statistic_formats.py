"""The decimal places of the statistics at the foot of a table."""

import pytest

from reproof.keyed import Numbers
from reproof.tables.cells import statistic_format


@pytest.mark.parametrize(
    ("name", "value", "decimals"),
    [("r2", 0.0062, "3"), ("within_r2", 0.0013, "3"), ("r2", 0.0002, "4"), ("sigma", 0.0062, "4")],
)
def test_r_squared_has_more_places_only_if_it_would_print_as_zero(name, value, decimals):
    assert statistic_format(Numbers({f"m/all/{name}": value}), f"m/all/{name}") == decimals
