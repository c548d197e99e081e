"""The models that commands give, and what happens to the study file."""

from pathlib import Path

import pytest
import yaml

import reproof

ROBUST, PANEL = {"vcov": "robust"}, "xtset firm year"
COMMANDS = {
    "reg sales x w, r": {"formula": "sales ~ x + w", "like": "stata", **ROBUST},
    "regress sal x-w a_very, vce(cl firm) nocons": {
        "formula": "sales ~ x + z + w + a_very_long_variable_name - 1",
        "cluster": "firm",
    },
    "reg sales c.x##c.x ib2.region": {"formula": "sales ~ x + I(x**2) + C(region, base=2)"},
    "reg sales ib(last).region##c.(x w)": {
        "formula": "sales ~ C(region, base=3) + x + w + C(region, base=3):x + C(region, base=3):w"
    },
    "reg sales union##region": {"formula": "sales ~ C(union) + C(region) + C(union):C(region)"},
    "reg sales union#exports": {
        "formula": "sales ~ I(union == 0):I(exports == 1) + I(union == 1):I(exports == 0)"
        " + I(union == 1):I(exports == 1)"
    },
    "reg sales i.region, nocons": {"formula": "sales ~ I(region == 2) + I(region == 3) - 1"},
    "reg sales ibn.region, nocons": {"formula": "sales ~ C(region) - 1"},
    "reg sales x 1.union#c.x": {"formula": "sales ~ x + I(union == 1):x"},
    "reg D.sales L(1/2).x LD.w F.z": {
        "formula": "diff(sales) ~ lag(x) + lag(x, 2) + lag(diff(w)) + lead(z)"
    },
    "xi: reg sales i.union*x": {"formula": "sales ~ C(union) + x + C(union):x"},
    "reg sales x [aw=pop]": {"weights": "pop"},
    "reg sales x [pw = 1/pop] if union": {"weights": "inverse_pop", **ROBUST},
    "logit exports x [fweight=pop]": {"estimator": "logit", "frequency": "pop"},
    "eststo m1: areg sales x, a(firm) vce(hc1)": {"like": "areg", "absorb": "firm"},
    "reghdfe sales x, absorb(firm i.region#i.year) cluster(firm year)": {
        "like": "reghdfe",
        "absorb": ["firm", "group_region_year"],
        "cluster": ["firm", "year"],
    },
    "xtreg sales x, fe robust": {"like": "xtreg", "absorb": "firm", **ROBUST},
    "xtreg sales x": {"like": "xtreg", "estimator": "random_effects"},
    "xtreg sales x, be": {"estimator": "between"},
    "newey sales x, lag(2)": {"vcov": "hac", "lags": "2"},
    "ivregress 2sls sales w (x = z), small": {
        "formula": "sales ~ w + [x ~ z]",
        "distribution": "t",
    },
    "ivregress liml sales (x=z w)": {"estimator": "liml", "formula": "sales ~ 1 + [x ~ z + w]"},
    "ivreg2 sales (x = z) w, robust first": {"like": "ivreg2", **ROBUST},
    "ppmlhdfe patents x, a(firm)": {"estimator": "poisson", "like": "reghdfe", **ROBUST},
    "poisson patents x, exposure(pop) nolog": {"estimator": "poisson", "offset": "log_pop"},
    "fracreg probit exports x": {"estimator": "fractional_probit"},
    "nbreg patents x": {"estimator": "negative_binomial"},
    "oprobit pop x": {"estimator": "ordered_probit"},
    "mlogit pop x if year > 2011, b(2)": {"estimator": "multinomial", "base": "2"},
    "clogit exports x, group(firm)": {"estimator": "conditional_logit", "group": "firm"},
    "tobit patents x, ll": {"estimator": "tobit", "lower": "0"},
    "heckman size x, select(x w) two": {"selection": "I(not missing(size)) ~ x + w"},
    "xtpoisson patents x, fe r": {"estimator": "poisson", "like": "xtreg", "absorb": "firm"},
    "xtivreg sales (x = z), fe": {"like": "xtreg", "absorb": "firm"},
    "ivreghdfe sales (x = z) w, a(firm)": {"like": "reghdfe", "formula": "sales ~ w + [x ~ z]"},
    "ivregress gmm sales (x = z w)": {"estimator": "gmm"},
    "csdid sales, i(firm) t(year) g(start) notyet": {"cohort": "start", "comparison": "not_yet"},
    "qreg sales x, q(25)": {"estimator": "quantile", "tau": "0.25"},
    "rdrobust sales x, c(0.1) kernel(uni)": {"running": "x", "cutoff": "0.1", "kernel": "uniform"},
}


def quietly(*commands):
    return "".join(f". qui {command}\n\n" for command in commands)


def models(importing):
    return yaml.load(importing.study.read_bytes(), yaml.BaseLoader).get("models", {})


def test_each_command_gives_its_model_once(importing):
    report = importing(log := quietly(PANEL, *COMMANDS))
    assert "no model was drafted" not in report
    for (command, expected), draft in zip(
        COMMANDS.items(), models(importing).values(), strict=True
    ):
        assert expected.items() <= draft.items(), command
    assert "m1" in models(importing)
    text = importing.study.read_text()
    importing(log)
    assert importing.study.read_text() == text


def test_a_sample_has_statas_rows(importing, firms):
    importing(quietly("reg sales x if size > 5", "reg sales x if !(size == 3) in 1/100"))
    sizes = [n for key, n in reproof.run("s").numbers.items() if key.endswith("/n")]
    assert sizes == [(~(firms["size"] <= 5)).sum(), (firms["size"][:100] != 3).sum()]


def test_lines_are_joined_and_macros_expanded(importing):
    wrapped = (
        "qui reg sales x if year > 2010 & year < 2017 & firm != 3 & firm != 4 & union == 1, robust"
    )
    importing(
        f'{"-" * 79}\n. global controls "w z"\n\n. {wrapped[:77]}\n> {wrapped[77:]}\n\n'
        ". qui reg sales /// the outcome\n> x /* and more\n> */ $controls // no more\n\n"
        ". * qui reg sales z\n. #delimit ;\ndelimiter now ;\n. qui reg sales\n> w\n> z;\n\n"
    )
    drafts = list(models(importing).values())
    assert [one["formula"][8:] for one in drafts] == ["x", "x + w + z", "w + z"]
    assert drafts[0]["vcov"] == "robust"


def test_what_is_not_drafted_is_named(importing):
    refused = {
        "reg lsales x age": "the data lack lsales, age",
        "reg sales x, vce(bootstrap)": "vce(bootstrap) is not supported",
        "reg sales x, hascons": "the option 'hascons'",
        "svy: reg sales x": "the prefix 'svy'",
        "reg sales $controls": "the macro $controls",
        "reg sales `v'": "the macro `v'",
        "reg sales L.x": "add `time` to the study file",
        "reg sales x if year == 1900": "no observation",
        "reghdfe sales x, a(firm#c.year)": "slopes",
    }
    loop = ". local v x\n\n. foreach i in 1 2 {\n  2. local v w\n  3. qui reg sales z\n  4. }\n\n"
    report = importing(loop + quietly("gen lsales = log(sales)", "psmatch2 union x", *refused))
    for command, cause in refused.items():
        assert any(command in line and cause in line for line in report.splitlines()), command
    assert "lsales, made by 'qui gen lsales = log(sales)' on line 8" in report
    assert "'psmatch2' is not supported" in report
    assert not models(importing)


def test_changes_to_the_data_are_reported_and_keep_models_apart(importing):
    fit = "reg sales x"
    report = importing(quietly(fit, "preserve", "drop if union", fit, "restore", "gen v = 1", fit))
    assert "changed before this line, by 'qui drop if union' on line 5" in report
    assert "line 13: the data were restored" in report
    assert list(models(importing)) == ["sales_1", "sales_2"]
    assert "# Not repeated here: 'qui drop if union'" in importing.study.read_text()


def test_each_model_takes_the_file_that_was_loaded(importing, firms):
    firms[:50].to_csv("data/raw/early.csv", index=False)
    loads = ['use "${root}firms.dta", clear', "import delimited using C:\\d\\early.csv", "use late"]
    report = importing(quietly(*(command for load in loads for command in (load, "reg sales x"))))
    assert [one.get("data") for one in models(importing).values()] == [None, "data/raw/early.csv"]
    assert "'late'; put that file in data/raw" in report


@pytest.mark.parametrize(
    "text",
    [
        "# Mine\ndata: data/raw/firms.dta # the firms",
        "data: data/raw/firms.dta\nmodels: ~ # none yet\nsamples:\n\n# The end\ntitle: T\n",
        "\ufeffmodels:\r\n    a:\r\n        formula: >\r\n          w ~ x\r\n"
        "\r\n# D\r\ndata: data/raw/firms.dta\r\n",
        "data: data/raw/firms.dta\nsamples: {}\nmodels: {a: {formula: w ~ x},} # one\n",
        "{data: data/raw/firms.dta, models: {a: {formula: w ~ x}}}",
        "---\n  models:\n    a: &a {formula: w ~ x}\n    b: *a\n  data: data/raw/firms.dta\n",
    ],
)
def test_the_study_file_only_gains_text(importing, text):
    importing.study.write_bytes(text.encode())
    importing(quietly(PANEL, "reg sales L.x if union == 1", "reg sales w"))
    after = iter(importing.study.read_bytes().decode())
    assert all(character in after for character in text.replace(": ~", ":"))
    assert reproof.run("s").numbers["sales_2/all/n"] == 240


def test_an_edited_draft_stays_and_the_studys_own_model_is_used(importing):
    own = "like: stata\nmodels:\n  mine: {formula: sales ~ w + x}\n"
    importing.study.write_text(importing.study.read_text() + own)
    importing(log := quietly("reg sales x w", "reg sales z"))
    assert list(models(importing)) == ["mine", "sales_1"]
    edited = importing.study.read_text().replace("sales_1", "short").replace("~ z", "~ z + pop")
    importing.study.write_text(edited)
    importing(quietly("reg patents z") + log)
    assert importing.study.read_text().startswith(edited)
    assert list(models(importing)) == ["mine", "short", "patents_1"]


def test_print_writes_nothing(importing):
    def files():
        return {p: p.read_bytes() for p in Path().rglob("*") if p.is_file() and p.suffix != ".log"}

    before = files()
    assert "formula: sales ~ x" in importing(quietly("reg sales x"), "--print")
    assert files() == before


def test_another_kind_of_log_is_refused(importing):
    assert "is not a Stata log" in importing("This is pdfTeX\n", status=2)
    assert "has no estimation" in importing(". display 1\n1\n", status=2)
    assert "--pages" in importing(quietly("reg sales x"), "--pages", "1", status=2)
