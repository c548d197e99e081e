import numpy as np
import pytest

from reproof.check.published import read_published
from reproof.check.records import Check, read_rows, write_rows
from reproof.check.review import review
from reproof.check.rounding import rounding_bands
from reproof.check.verdicts import Judge, check_values
from reproof.errors import InputError
from reproof.keyed import Numbers

NUMBERS = Numbers(
    {
        "a / b": 1.234,
        "other": 2.0,
        "mc/all/x/mean": 0.5,
        "mc/all/x/mean_mcse": 0.01,
        "mc/replications": 3000,
    }
)


def verdicts(tmp_path, *rows):
    path = tmp_path / "published.csv"
    path.write_text("\n".join(["key,printed,draws,explained_by,accepted", *rows]), encoding="utf-8")
    judge = Judge(read_published(path), NUMBERS, {"a/b": (1.2, 1.3)}, lambda key, tolerance: False)
    return check_values("study", judge, path)


@pytest.mark.parametrize(
    ("row", "verdict"),
    [
        ("a/b,1.23,,,", "exact"),
        ("a/b,1.230,,,", "rounding"),
        ("a/b,1.30,,,", "rounding"),
        ("a/b,1.31,,,", "mismatch"),
        ("a/b,2.0,,other,", "explained"),
        ("a/b,2.1,,other,", "mismatch"),
        ("other,1.25,,a/b,", "explained"),
        ("a/b,1.23,,other,", "exact"),
        ("a/b,9,,,A misprint", "mismatch"),
        # The two simulations differ with an error of 0.01 * sqrt(1 + 3), and z is 2.576.
        ("mc/all/x/mean,0.5510,1000,,", "simulation"),
        ("mc/all/x/mean,0.5520,1000,,", "mismatch"),
        ("mc/all/x/mean,0.5100,,,", "mismatch"),
    ],
)
def test_the_first_verdict_that_applies_is_given(tmp_path, row, verdict):
    assert verdicts(tmp_path, row)[0].verdict == verdict


def test_the_level_is_divided_among_the_simulated_cells(tmp_path):
    # With two cells z is 2.807.
    found = verdicts(tmp_path, "mc/all/x/mean,0.5560,1000,,", "mc/all/x/mean,0.5570,1000,,")
    assert [check.verdict for check in found] == ["simulation", "mismatch"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("othr,1,,,", "line 2: unknown key 'othr'; did you mean 'other'"),
        ("other,2,,othr,", "line 2: unknown key 'othr'"),
        ("other,2,1000,,", "no Monte Carlo error"),
    ],
)
def test_a_row_that_cannot_be_scored_is_refused(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        verdicts(tmp_path, row)


def test_users_text_stays_text_in_a_spreadsheet(tmp_path):
    check = Check("s", "k", "-1.97***", "-1.97", "exact", "=1+1", "@x", *[""] * 5)
    write_rows(tmp_path / "checks.csv", Check, [check])
    assert ",-1.97***,-1.97,exact, =1+1, @x," in (tmp_path / "checks.csv").read_text()
    assert read_rows(tmp_path / "checks.csv", Check) == [check]


def test_a_rounding_band_matches_its_closed_form(run_study, tmp_path):
    rng = np.random.default_rng(1)
    x = rng.normal(size=200)
    (tmp_path / "data.yaml").write_text("columns: {y: {rounding: 0.5}}")
    results = run_study(
        "data: data.csv\nvariables: {y: 10 * y}\nmodels: {m: {formula: y ~ x}}\n"
        "values: {mean: mean(y)}",
        {"x": x, "y": np.round(2 * (x + rng.normal(size=200))) / 2},
    )
    bands, noise = rounding_bands(results), 5 / np.sqrt(12)
    for key, sd in {
        "m/all/x/estimate": noise / np.sqrt(200 * x.var()),
        "mean": noise / np.sqrt(200),
    }.items():
        deviations = (np.array(bands[key]) - results.numbers[key]) / sd
        assert deviations == pytest.approx([-2.576, 2.576], abs=0.3)
    assert "m/all/n" not in bands


def test_claims_are_conditions_on_the_numbers(run_study):
    study = "data: data.csv\nvalues: {top: max(x)}\nclaims:\n"
    results = run_study(study + "  High: top > 2\n  Low: top < 2", {"x": [1, 3]})
    found = [(claim.claim, claim.holds, claim.values) for claim in review(results, {}).claims]
    assert found == [("High", "true", "top = 3"), ("Low", "false", "top = 3")]
    for idle in ("top", "1 < 2"):
        with pytest.raises(InputError, match="is not a condition"):
            review(run_study(f"{study}  Idle: {idle}"), {})


def test_a_statistic_of_ones_own_gets_its_p_value(run_study):
    numbers = run_study("values:\n  a: chi2_tail(3, 2)\n  b: f_tail(3, 2, 10)").numbers
    # With two degrees of freedom both tails have closed forms.
    assert (numbers["a"], numbers["b"]) == pytest.approx((np.exp(-1.5), 1.6**-5))
    study = "data: data.csv\nmodels: {m: {formula: y ~ 1, derived: {p: 'chi2_tail(Intercept, 2)'}}}"
    numbers = run_study(study, {"y": [2, 4]}).numbers
    assert numbers["m/all/p/estimate"] == pytest.approx(np.exp(-1.5))
    assert "m/all/p/se" not in numbers
