import pytest

from reproof.data.provenance.verify import verify
from reproof.errors import InputError, unknown
from reproof.expressions.signatures import FUNCTIONS
from reproof.keyed import unknown_key
from reproof.spelling import nearest

KEYS = [f"{m}/all/{t}/{s}" for m in ("ols", "iv") for t in "abcdefg" for s in ("estimate", "se")]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("lgo", "log"),
        ("SQRT", "sqrt"),
        ("meadian", "median"),
        ("quantil", "quantile"),
        ("normalcdf", "normal_cdf"),
        ("normal.cdf", "normal_cdf"),
        ("skew", "skewness"),
        ("variance", "var"),
    ],
)
def test_a_slip_or_an_abbreviation_gets_the_name_that_was_meant(typed, meant):
    assert nearest(typed, FUNCTIONS) == [meant]


@pytest.mark.parametrize("typed", ["upper", "lower", "trim", "rank", "mode", "substr", "q", ""])
def test_another_word_gets_no_proposal(typed):
    assert nearest(typed, FUNCTIONS) == []
    assert "choose from" in unknown("function", typed, FUNCTIONS).cause


@pytest.mark.parametrize(("typed", "known"), [("2021", "2020"), ("income_sq", "income")])
def test_another_number_or_a_derived_name_gets_no_proposal(typed, known):
    assert nearest(typed, [known]) == []


def test_names_that_are_equally_near_are_all_proposed():
    assert "did you mean 'x1' or 'x2'?" in unknown("column", "x3", ["y", "x1", "x2"]).cause
    many = ["id", *(f"wave{i}" for i in range(5))]
    assert "choose from 'wave0', 'wave1'" in unknown("column", "wave", many).cause


def test_what_two_keys_share_does_not_make_them_alike():
    assert "did you mean 'iv/all/g/estimate'?" in unknown_key("iv/al/g/estimat", KEYS).cause
    assert "choose from 'iv/all/a/se', 'iv/all/b/se'" in unknown_key("iv/all/age/se", KEYS).cause


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("survey_*.csv", "is a pattern, but one data file is expected"),
        ("survey_201?.csv", "is a pattern, but one data file is expected"),
        ("rates.dta", "did you mean 'rates.csv'?"),
        ("ratse.csv", "did you mean 'rates.csv'?"),
        ("sales.csv", "choose from 'rates.csv'"),
    ],
)
def test_an_absent_data_file_gets_advice_that_fits(tmp_path, typed, advice):
    for name in ("rates.csv", "survey_2018.csv", "survey_2019.csv"):
        (tmp_path / name).touch()
    with pytest.raises(InputError) as raised:
        verify(tmp_path / typed, None)
    assert advice in raised.value.cause
