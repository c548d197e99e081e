import random

import pytest

from reproof.check.published import read_published
from reproof.check.stars import parse_levels
from reproof.check.verdicts import Judge, check_values
from reproof.errors import InputError
from reproof.keyed import Numbers

HEADER = "key,printed,stars,stars_from,draws,explained_by"


@pytest.fixture
def verdicts(tmp_path):
    def verdicts(p, *rows, bands=None):
        numbers = {"m/all/x/estimate": 1.5, "m/all/x/se": 0.7, "m/all/x/p": p, "m/all/n": 40}
        numbers |= {"m/all/x/boot_p": 0.06, "m/all/x/boot_p_mcse": 0.005, "m/all/boot_draws": 999}
        numbers |= {"m/all/f": 4.0, "m/all/f_p": 0.5, "o/all/x/estimate": 2.5, "o/all/x/p": 0.001}
        path = tmp_path / "published.csv"
        path.write_text("\n".join([HEADER, *rows]), encoding="utf-8")
        judge = Judge(read_published(path), Numbers(numbers), bands or {}, lambda *_: False)
        return " ".join(check.verdict for check in check_values("study", judge, path))

    return verdicts


def test_stars_follow_the_sources_levels(verdicts):
    rng = random.Random(1)
    for legend in ("0.1 0.05 0.01", "0.05 0.01 0.001", "0.05 0.01", "0.05"):
        levels = [float(level) for level in legend.split()]
        rows = [f"m/all/x/estimate,1.5{'*' * n},{legend}" for n in range(len(levels) + 1)]
        for p in (10 ** rng.uniform(-4, 0) for _ in range(25)):
            earned = sum(p < level for level in levels)
            expected = ["exact" if n == earned else "mismatch" for n in range(len(rows))]
            assert verdicts(p, *rows).split() == expected
            # So the source's own stars also pass when its legend is not given.
            assert verdicts(p, f"m/all/x/estimate,1.5{'*' * earned}") == "exact"


@pytest.mark.parametrize(("p", "most"), [(0.2, 0), (0.07, 1), (0.03, 2), (1e-9, 4)])
def test_without_levels_only_too_many_stars_are_wrong(verdicts, p, most):
    found = verdicts(p, *(f"m/all/x/estimate,1.5{'*' * n}" for n in range(5))).split()
    assert found == ["exact"] * (most + 1) + ["mismatch"] * (4 - most)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        # The stars stand on the estimate or on its error, and a sample size has none.
        (["m/all/x/estimate,1.5*,0.05", "m/all/x/se,(0.7),0.05", "m/all/n,40,0.05"], "exact " * 3),
        (["m/all/x/estimate,1.5,0.05", "m/all/x/se,(0.7)*,0.05"], "exact exact"),
        (["m/all/x/estimate,1.5,0.05", "m/all/x/se,(0.7),0.05"], "mismatch exact"),
        (["m/all/x/se,(0.7)^{***}", "m/all/x/p,0.03***", "m/all/f,4.0*"], "mismatch " * 3),
        (["m/all/x/estimate,1.5†"], "exact"),
        (["m/all/x/estimate,1.5*,0.05,m/all/x/boot_p"], "mismatch"),
        (["m/all/x/estimate,1.5,0.05,m/all/x/boot_p"], "exact"),
        (["m/all/x/estimate,1.5*,0.05,m/all/x/boot_p,999"], "simulation"),
        (["m/all/x/estimate,1.5**,0.05 0.01,m/all/x/boot_p,999"], "mismatch"),
        (["m/all/x/estimate,2.5**,0.05 0.01,,,o/all/x/estimate"], "explained"),
        (["m/all/x/estimate,2.5*,0.05 0.01,,,o/all/x/estimate"], "mismatch"),
    ],
)
def test_which_p_value_the_stars_follow(verdicts, rows, expected):
    assert verdicts(0.03, *rows) == expected.strip()


def test_stars_get_the_rounding_band_of_their_p_value(verdicts):
    row = "m/all/x/estimate,1.5*,0.05"
    assert verdicts(0.051, row, bands={"m/all/x/p": (0.049, 0.053)}) == "rounding"
    assert verdicts(0.052, row, bands={"m/all/x/p": (0.051, 0.053)}) == "mismatch"


@pytest.mark.parametrize(
    "text",
    [
        "0.1 0.05 0.01",
        ".01,.05,.10",
        "10%, 5%, 1%",
        "0,1; 0,05; 0,01",
        "*** p<0.01, ** p<0.05, * p<0.1",
    ],
)
def test_the_ways_to_write_levels(text):
    assert parse_levels(text) == (0.1, 0.05, 0.01)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("m/all/x/estimate,1.5*,10 5 1", "line 2: `stars` must give one level for each star"),
        ("m/all/x/estimate,1.5*,***", "line 2: `stars` must give"),
        ("m/all/x/estimate,1.5***,0.05 0.01", "has more stars than '0.05 0.01' has levels"),
        ("m/all/x/estimate,1.5*,,m/all/x/pp", "unknown key 'm/all/x/pp'"),
        ("m/all/x/estimate,1.5*,,m/all/n", "`stars_from` must name a p-value"),
    ],
)
def test_a_mistake_is_refused(verdicts, row, cause):
    with pytest.raises(InputError, match=cause):
        verdicts(0.03, row)


def test_what_a_person_is_told(run_study, reviewed, line):
    study = "data: data.csv\nmodels: {m: {formula: y ~ x + z}}\nvalues: {top: max(x), tiny: 0.001}"
    results = run_study(study, line)
    z, p, top = (results.numbers[key] for key in ("m/all/z/estimate", "m/all/z/p", "top"))
    rows = [f"m/all/z/estimate,{z:.3f}***,{rest}" for rest in ("", "0.1 0.05 0.01", ",tiny")]
    findings = reviewed(results, "\n".join([HEADER, *rows, f"top,{top:.2f}*"]))
    assert [failure.partition("; the stars are wrong: ")[2] for failure in findings.failures()] == [
        f"m/all/z/p is {p:.4g}, but *** needs a p-value of at most 0.01",
        f"m/all/z/p is {p:.4g}, which earns no star at the levels 0.1 0.05 0.01",
        "'tiny' under `stars_from` is a typed constant: it does not depend on the data or on a "
        "simulation",
    ]
    assert findings.explanation()[0].startswith("Only the stars of these differ")
    assert findings.remarks() == [
        "study: the stars on 'top' are not checked, as there is no p-value to compare them with; "
        "name one under `stars_from`"
    ]
