"""Where the fractional models differ from logit and probit, and where they must not."""

import pytest

from reproof.errors import InputError

LINKS = pytest.mark.parametrize("link", ["logit", "probit"])


@pytest.fixture
def shares(firms):
    return firms.dropna(subset=["x", "y"]).assign(
        share=lambda rows: (rows.y / 3).clip(0.05, 1), early=lambda rows: 1 * (rows.year == 2001)
    )


@LINKS
def test_a_binary_outcome_gives_the_robust_binary_model_without_its_ratio_test(link, firms, fit):
    found = fit(firms, "chosen ~ x", estimator=f"fractional_{link}", effects="x")
    expected = fit(firms, "chosen ~ x", estimator=link, effects="x", vcov="robust")
    del expected["lr_chi2"], expected["lr_chi2_p"]
    assert found == pytest.approx(expected, rel=1e-9)


@LINKS
@pytest.mark.parametrize("end", [0, 1])
def test_a_group_at_either_end_is_refused_or_dropped(link, end, shares, fit):
    shares.loc[shares.early == 1, "share"] = end
    model = {"formula": "share ~ x + early", "estimator": f"fractional_{link}", "like": "stata"}
    with pytest.raises(InputError, match="'early' predicts 'share' perfectly"):
        fit(shares, **model)
    found = fit(shares, **model, separation="drop")
    expected = fit(shares[shares.early == 0], **model | {"formula": "share ~ x"})
    assert found["n_separated"] == shares.early.sum()
    assert found["x/se"] == pytest.approx(expected["x/se"])


def test_a_group_with_one_share_between_the_ends_is_kept(shares, fit):
    shares.loc[shares.early == 1, "share"] = 0.5
    found = fit(shares, "share ~ early", estimator="fractional_logit", separation="drop")
    assert found["n"] == len(shares)
    assert found["early/estimate"] == pytest.approx(-found["Intercept/estimate"])


@pytest.mark.parametrize("outcome", ["I(100 * share)", "I(share - 0.5)"])
def test_an_outcome_that_is_not_a_share_is_refused(outcome, shares, fit):
    with pytest.raises(InputError, match="needs an outcome that is between 0 and 1"):
        fit(shares, f"{outcome} ~ x", estimator="fractional_logit")
