"""What a user of Stata or R would write is refused with what to write here."""

import re

import pytest

from reproof.errors import InputError

PANEL = {"y": [1, 3, 2, 7], "x": [1, 2, 4, 3], "id": [1, 1, 2, 2], "t": [1980, 1990, 1980, 1990]}


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        ("formula: y ~ x, vcov: cluster", "write `cluster: COLUMN`"),
        ("formula: y ~ x, estimator: fe", "write `absorb: COLUMN`"),
        ("formula: y ~ x, absorb: id t", "write [id, t]"),
        ("formula: y ~ x, samples: t > 1982", "name the condition under the study's `samples`"),
        ("formula: y ~ c.x##c.x", "a square as I(x**2)"),
        ("formula: y ~ (x = t)", "write instruments as [x ~ z]"),
        ("formula: y ~ lag(x)", "set `time_step` to 10"),
        ("formula: y ~ x, data: [a.csv, b.csv]", "one value here, not the list"),
        ("formula: y ~ x, robust: true", "write `vcov: robust`"),
        ("formula: y ~ x, aweight: x", "write `weights: COLUMN`"),
        ("formula: y ~ x, estimator: regress", "write `estimator: ols`"),
        ("formula: y ~ x, lags: 1", "for a lagged regressor, write lag(x)"),
    ],
)
def test_the_message_says_what_to_write(run_study, model, advice):
    with pytest.raises(InputError, match=re.escape(advice)):
        run_study(f"data: data.csv\ntime: t\nentity: id\nmodels: {{m: {{{model}}}}}", PANEL)
