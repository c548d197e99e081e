"""Applying a hint as it is written removes the mismatches, and no hint misleads."""

import re

import numpy as np
import pytest
import yaml

import reproof
from reproof.check.hints import fits, search
from reproof.check.hints.diagnosis import diagnose
from reproof.check.published import read_published
from reproof.check.rounding import rounding_bands
from reproof.check.verdicts import Judge, check_values
from reproof.keyed import canonical

RNG = np.random.default_rng(17)
N = 120
X, W, Z = RNG.normal(size=(3, N))
# The last twelve firms are singletons.
FIRM = np.maximum(np.arange(N) // 6, np.arange(N) - 90) * (np.arange(N) >= 108)
FIRM += np.arange(N) // 6 * (np.arange(N) < 108)
Y = 1 + X + Z - 0.3 * W + RNG.normal(size=30)[FIRM] + RNG.normal(size=N) * (1 + np.abs(X))
DATA = {"x": X + Z, "w": W, "z": Z, "firm": FIRM, "year": np.arange(N) % 6, "y": Y}
DATA |= {"pop": RNG.integers(1, 6, N), "d": (Y > 1).astype(int)}
DATA |= {f"y{i}": X + RNG.normal(size=N) * (0.2 + X**2) for i in range(40)}
STUDY = "data: data.csv\nsamples: {early: year < 4}\nmodels:\n  m: {%s}\n"
OLS, PANEL = "formula: y ~ x + w", "formula: y ~ x + w, absorb: firm"
IV, LOGIT = "formula: 'y ~ w + [x ~ z]'", "formula: d ~ x + w, estimator: logit"


def printed(results, pattern=r"/(estimate|se|p|n|r2)$", digits=5):
    keys = (key for key in results.numbers if re.search(pattern, key) and ":" not in key)
    return {key: f"{results.numbers[key]:.{0 if key.endswith('/n') else digits}f}" for key in keys}


def published(rows):
    return "key,printed,explained_by\n" + "".join(f"{k},{v}\n" for k, v in rows.items())


def merged(old, new):
    if not isinstance(old, dict) or not isinstance(new, dict):
        return new
    return old | {key: merged(old.get(key), value) for key, value in new.items()}


@pytest.fixture
def applied(run_study, reviewed):
    """The hints for a study. After applying them all, no mismatch may be left."""

    def applied(study, rows):
        hints = reviewed(run_study(study, DATA), text := published(rows)).hints
        content = yaml.safe_load(study)
        assert hints
        for hint in hints:
            content = merged(content, yaml.safe_load(hint.yaml) or {})
            for old, new in re.findall(r"replace (\S+) with ([^\s;]+)", hint.published):
                text = text.replace(old, new)
            for key, name in re.findall(r"set explained_by of (\S+) to (\w+)", hint.published):
                text = text.replace(f"{key},{rows[key]}", f"{key},{rows[key]},{name}")
        edited = yaml.safe_dump(content, sort_keys=False).replace(": null", ":")
        checks = reviewed(run_study(edited), text).checks
        assert [check.key for check in checks if check.verdict == "mismatch"] == [], hints
        return hints

    return applied


@pytest.mark.parametrize(
    ("model", "theirs", "ours", "phrase"),
    [
        (OLS, "vcov: hc3", "vcov: hc1", "`vcov: hc3`"),
        (OLS, "", "cluster: firm", "`vcov: classical`"),
        (PANEL, "cluster: firm", "vcov: hc3, singletons: drop", "`cluster: firm`"),
        (OLS, "vcov: hac, lags: 5", "vcov: hac, lags: 2", "`lags: 5`"),
        (OLS, "", "weights: pop", "without weights"),
        (OLS, "frequency: pop", "weights: pop", "`frequency: pop`"),
        (
            OLS,
            "cluster: firm, cluster_factor: G/(G-1)",
            "cluster: firm",
            "`cluster_factor: G/(G-1)`",
        ),
        (PANEL, "singletons: keep", "", "`singletons: keep`"),
        (PANEL, "like: areg, cluster: firm", "cluster: firm", "`like: stata`"),
        (PANEL, "like: xtreg, vcov: robust", "vcov: hc1", "`like: xtreg` and `vcov: robust`"),
        (IV, "like: stata, vcov: robust", "vcov: hc1", "`like: stata` and `vcov: robust`"),
        (IV, "", "like: stata", "`distribution: t` and `variance_divisor: N-K`"),
        (LOGIT, "like: stata, vcov: robust", "vcov: hc1", "`vcov: robust`"),
    ],
)
def test_a_change_of_the_model_applies(run_study, applied, model, theirs, ours, phrase):
    rows = printed(run_study(STUDY % f"{model}, {theirs}", DATA))
    rows = {key: text for key, text in rows.items() if "Intercept" not in key}
    assert phrase in applied(STUDY % f"{model}, {ours}", rows)[0].hint


@pytest.mark.parametrize("with_second_stage", [False, True])
def test_a_first_stage_gets_a_hint(run_study, applied, with_second_stage):
    """If the second stage matches as it is, the hint must leave that model alone."""
    theirs, ours = (run_study(STUDY % f"{IV}, {keys}", DATA) for keys in ("vcov: hc3", ""))
    keys = [f"m:first_stage/all/{term}/{end}" for term in "wz" for end in ("estimate", "se")]
    rows = {key: f"{theirs.numbers[key]:.5f}" for key in keys}
    (hint,) = applied(STUDY % IV, rows | (printed(ours) if with_second_stage else {}))
    assert hint.model == "m:first_stage" and "`vcov: hc3`" in hint.hint
    assert ("extends" in hint.yaml) == with_second_stage


def test_another_sample_applies_and_its_size_comes_first(run_study, applied):
    rows = printed(run_study(STUDY % f"{OLS}, samples: early", DATA))
    rows = {key.replace("early", "all"): text for key, text in rows.items()}
    rows = {"a/all/x/se": printed(run_study(STUDY % f"{OLS}, vcov: hc3"))["m/all/x/se"]} | rows
    first, second = applied((STUDY % OLS).replace("  m:", f"  a: {{{OLS}}}\n  m:"), rows)
    assert first.hint.startswith("N is 120, but 80 was printed. All ")
    assert second.model == "a"


def test_each_misreading_applies(run_study, applied):
    more = "derived: {peak: -x / (2 * I(x**2))}, effects: x"
    study = STUDY % f"formula: y ~ x + I(x**2), {more}"
    results = run_study(study, DATA)
    right = printed(results, r"(x|\)|pt)/(estimate|se)$", digits=2)
    right = {key.replace(" ", ""): text for key, text in right.items()}
    b, c = (float(right[f"m/all/{term}/estimate"]) for term in ("x", "I(x**2)"))
    number = lambda key: results.numbers[f"m/all/{key}"]  # noqa: E731
    misprints = [
        ("adjusted R²", {"r2": number("adj_r2")}),
        ("percent", {"r2": 100 * number("r2")}),
        ("one-sided", {"I(x**2)/p": number("I(x**2)/p") / 2}),
        ("rounded", {"x/t": b / float(right["m/all/x/se"]), "peak/estimate": -b / (2 * c)}),
        ("rounded", {"ape:x/estimate": b + 2 * c * DATA["x"].mean()}),
    ]
    for phrase, wrong in misprints:
        rows = right | {f"m/all/{key}": f"{value:.6f}" for key, value in wrong.items()}
        assert phrase in applied(study, rows)[0].hint


@pytest.mark.parametrize(
    ("ours", "other"),
    [
        (f"{OLS}, samples: [all, early]", "m/early/"),
        (f"{OLS}}}\n  child: {{extends: m, formula: y ~ x", "child/all/"),
    ],
)
def test_a_hint_spares_the_fits_that_share_the_model(run_study, applied, ours, other):
    rows = printed(run_study(STUDY % f"{OLS}, vcov: hc3", DATA))
    rows |= printed(run_study(STUDY % ours), f"^{other}.*/se$")
    assert "extends: m" in applied(STUDY % ours, rows)[0].yaml


def test_the_other_rule_for_quartiles_applies(run_study, applied):
    study = "data: data.csv\ntables: {t: {kind: summary, variables: [x, w]}}\n"
    rows = printed(run_study(study + "like: stata", DATA), "/(q1|q3|mean)$")
    assert applied(study, rows)[0].yaml == "percentiles: average"


def family(count, keys=""):
    outcomes = ", ".join(f"y{i}" for i in range(count))
    return STUDY % f"for_each: {{y: [{outcomes}]}}, formula: '{{y}} ~ w + z + x', {keys}"


def test_numbers_too_short_alone_are_evidence_together(run_study, reviewed, applied):
    rows = printed(run_study(family(12, "vcov: hc1"), DATA), "/x/se$", digits=2)
    (alone,) = reviewed(run_study(family(12)), published(dict([*rows.items()][:1]))).hints
    assert "may be chance" in alone.hint and "No single" not in alone.hint and not alone.yaml
    assert {hint.yaml for hint in applied(family(12), rows)} == {"models: {m: {vcov: hc1}}"}


def test_many_fits_with_random_errors_get_no_hint(run_study, reviewed):
    results, rng = run_study(family(20), DATA), np.random.default_rng(1)
    keys = printed(results, "/[xw]/se$")
    rows = {key: f"{results.numbers[key] * rng.uniform(0.5, 1.5):.2f}" for key in keys}
    assert not any(hint.yaml or hint.published for hint in reviewed(results, published(rows)).hints)


@pytest.mark.parametrize(("theirs", "most"), [("vcov: hc3", 4), ("weights: year", 4)])
def test_many_fits_are_not_all_searched(run_study, reviewed, monkeypatch, theirs, most):
    rows, calls = printed(run_study(family(40, theirs), DATA), "/(estimate|se)$"), []
    monkeypatch.setattr(search, "MOST_FRUITLESS", 5)
    results, fit_sample = run_study(family(40)), fits.fit_sample
    monkeypatch.setattr(fits, "fit_sample", lambda *a, **k: calls.append(1) or fit_sample(*a, **k))
    assert len(reviewed(results, published(rows)).hints) == 40
    assert len(calls) < most * 40


def test_a_wrong_sample_is_not_blamed_on_rounding(run_study, reviewed):
    theirs = run_study((STUDY % f"{OLS}, samples: early").replace("< 4", "> 1"), DATA)
    rows = printed(theirs, "/(estimate|se)$", digits=3)
    for key in [key for key in rows if key.endswith("/se")]:
        rows[key[:-2] + "t"] = f"{float(rows[key[:-2] + 'estimate']) / float(rows[key]):.2f}"
    text = published(rows).replace("early", "all")
    (hint,) = reviewed(run_study(STUDY % OLS), text).hints
    assert "rounded" not in hint.hint and "The coefficients differ" in hint.hint
    (hint,) = reviewed(run_study(STUDY % OLS), text + "m/all/n,79\n").hints
    assert hint.hint.startswith("N is 120, but 79 was printed.") and "sample first" in hint.hint


def test_a_wrong_constant_in_a_variable_is_not_blamed_on_a_convention(root, tmp_path):
    study = yaml.load((root / "config/studies/growth.yaml").read_bytes(), yaml.BaseLoader)
    study = {key: study[key] for key in ("data", "variables", "samples", "models")}
    study["variables"]["g_delta"] = "0.06"
    results = reproof.run(study, project=root).results
    values = [
        v for v in read_published(root / "data/published/growth.csv") if v.key in results.numbers
    ]
    bands = {canonical(key): band for key, band in rounding_bands(results).items()}
    values = [value for value in values if not value.explained_by]
    checks = check_values("growth", Judge(values, results.numbers, bands, None), tmp_path)
    with_bands = diagnose(results, values, checks, bands)
    for hints in (with_bands, diagnose(results, values, checks, {})):
        assert len(hints) > 10
        assert not [hint for hint in hints if "R²" in hint.hint or hint.yaml]
    assert "'g_delta'" in with_bands[0].hint


def test_a_number_that_was_rounded_twice(run_study, applied):
    results = run_study(STUDY % OLS, DATA)
    rows = printed(results)
    # The first number, and count of digits, for which the two digits after them are 45 to 49.
    key, digits = next(
        (key, digits)
        for key in rows
        for digits in range(2, 7)
        if key.endswith("/se") and 45 <= results.numbers[key] * 10 ** (digits + 2) % 100 < 50
    )
    rows[key] = f"{results.numbers[key] + 10**-digits / 2:.{digits}f}"
    (hint,) = applied(STUDY % OLS, rows)
    assert "rounded twice" in hint.hint
