"""How a study file is read, and what a mistake in it is told."""

import pytest

from reproof.errors import InputError
from reproof.spec.document import Document
from reproof.spec.project import Project
from reproof.study.record import Study
from reproof.study.validate import validate

START = "data: data.csv\nsamples:\n  young: x < 3\nmodels:\n  ols:\n    formula: y ~ x\n"
DATA = {"x": [1, 2, 3, 4], "y": [2, 1, 5, 4], "state": [1, 1, 2, 2]}


def read(text):
    study = Study.from_document(Document.parse(text, "study.yaml"))
    validate(study, Project())
    return study


def test_names_and_labels_stay_as_they_are_written():
    study = read("data: d.csv\nsamples: {no: x < 1, 2019: x > 1}\nlabels: {010: 0.50, null: off}")
    assert list(study.samples) == ["no", "2019"]
    assert study.labels == {"010": "0.50", "null": "off"}


def test_a_file_from_windows_reads_the_same():
    saved = b"\xef\xbb\xbf" + START.replace("\n", "\r\n").encode()
    assert read(saved).model_dump() == read(START).model_dump()


def test_extends_takes_every_key_that_a_model_does_not_set():
    models = read(
        START + "    vcov: hc3\n    weights: w\n"
        "  clustered: {extends: ols, cluster: state}\n"
        "  plain: {extends: clustered, formula: y ~ z, vcov: classical, weights: }\n"
    ).models
    found = [(m.formula, m.vcov, m.cluster, m.weights) for m in models.values()]
    assert found == [
        ("y ~ x", "hc3", [], "w"),
        ("y ~ x", "classical", ["state"], "w"),
        ("y ~ z", "classical", [], None),
    ]


def test_a_bootstrap_can_be_switched_on_from_python():
    content = {"data": "d.csv", "models": {"m": {"formula": "y ~ x", "bootstrap": True}}}
    assert Study.from_document(Document.of(content, "<study>")).models["m"].bootstrap


def test_merged_keys_give_way_to_earlier_ones_and_to_a_mapping_s_own():
    text = "a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2, s: 2}\nc: {s: 3, <<: [*a, *b]}"
    assert Document.parse(text, "f").content["c"] == {"p": "1", "q": "1", "r": "2", "s": "3"}


@pytest.mark.parametrize(
    ("more", "line", "message"),
    [
        ("    clustre: state", 7, "unknown key 'clustre'; did you mean 'cluster'?"),
        ("    vcov: HC1", 7, "did you mean 'hc1'?"),
        ("  iv: {formula: y ~ [x ~ z]}", 7, "put quotes around a value with brackets"),
        ("    samples: [all, yuong]", 7, "did you mean 'young'?"),
        ("    cluster: stat", 7, "unknown column 'stat'; did you mean 'state'?"),
        ("    formula: y ~ 1", 7, "'formula' is repeated (first on line 6)"),
        ("    tau: 0.5", 5, "does not support `tau`"),
        ("  iv:\n    extends: osl", 8, "did you mean 'ols'?"),
        ("  iv:\n    vcov: hc1", 7, "'formula' is missing"),
        ("  OLS: {formula: y ~ x}", 7, "differs from 'ols' only in case"),
        ("\tvcov: hc1", 7, "indent with spaces"),
        ("values:\n  v: `ols/all/n` / 2", 8, "quotes around a value that starts with `"),
        ("title: Wages: a study", 7, "quotes around a value that contains a colon"),
        ('title: "\\(x\\)"', 7, "single quotes around text with a backslash"),
        ("title: * marks significance", 7, "a value that starts with *"),
        ("  iv:\n    formula: {y} ~ x", 8, "quotes around a value that starts with {"),
        ("title: 'Wages\nlabels: {}", 7, "the quotation mark ' is never closed"),
        ("title: 'Wages' in 1976", 7, "one pair of quotes around the whole value"),
        ("    absorb: [state\ntitle: Wages", 8, "the [ on line 7 may not be closed"),
        ("    vcov hc1\ntitle: Wages", 7, "expected `key: value`"),
        ("---\ntitle: Wages", 7, "starts a second document"),
        ("title: {y}", 7, 'quotes around a value in braces, as in "{y}"'),
        ("variables:\n  a = log(x)", 7, "expected `key: value` pairs, not 'a = log(x)'"),
        ("    cluster: [a, b, c]", 7, "expected at most 2 items, not 3"),
        ("    samples: []", 7, "cannot be empty"),
        ("figures: {f: {kind: line, y: y, x_range: [1]}}", 7, "expected two numbers"),
        ("figures: {f: {kind: histogram, bootstrap: x}}", 7, "expected <model>/<sample>/<term>"),
        ("   vcov: hc1", 7, "check the indentation"),
        ("    vcov: hac\n    lags: two", 8, "expected a whole number, not 'two'"),
        ("    vcov: hac\n    lags: -1", 8, "expected at least 0, not '-1'"),
        ("modles: {}", 7, "did you mean 'models'?"),
        ("variables:\n  a: x\n  b: log(z)", 9, "unknown column 'z'"),
        ("variables:\n  a: ! missing(x)", 8, "put quotes around a value that starts with !"),
        ("variables:\n  a: !x & y", 8, "put quotes around a value that starts with !"),
        ("tables:\n  t: {columns: ols/young}", 8, "unknown sample of ols 'young'"),
        ("unit_roots:\n  u: {series: y, samples: yong}", 8, "did you mean 'young'?"),
        ("smoothers:\n  ols: {method: density, x: x}", 8, "'ols' is already that of a model"),
        ("computations: [f]", 7, "there is no such file"),
    ],
)
def test_a_mistake_is_told_with_its_file_line_and_nearest_name(run_study, more, line, message):
    with pytest.raises(InputError) as caught:
        run_study(START + more, DATA)
    assert f"study.yaml, line {line}" in str(caught.value)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("condition", "message"), [("x > 9", "is empty"), ("x", "not a condition")]
)
def test_a_sample_is_a_condition_that_some_row_meets(run_study, condition, message):
    with pytest.raises(InputError, match=message):
        run_study(START.replace("x < 3", condition), DATA)
