"""The numbers of a log get their keys by name. The logs show statsmodels' fits."""

import re

import numpy as np
import pytest
import statsmodels.formula.api as smf

import reproof

RULE = "-" * 78
INNER_RULE = f"{'-' * 13}+{'-' * 64}"


def shown(value):
    return re.sub(r"^(-?)0\.", r"\1.", f"{value:.6g}")


def output(command, fit, rows, statistics, title="Coef.", odds=False):
    """`rows` are labels, each with its term, a remark in brackets, or nothing for a heading."""
    lines = [f". {command}", ""]
    lines += [f"{'':48}{label:<16}= {value:>10}" for label, value in statistics.items()]
    heading = f"{title:>11}   Std. Err.      t    P>|t|     [95% Conf. Interval]"
    lines += ["", RULE, f"{fit.model.endog_names:>12} |{heading}", INNER_RULE]
    for label, term in rows:
        cells = term
        if term in fit.params:
            b, se, (low, high) = fit.params[term], fit.bse[term], fit.conf_int().loc[term]
            if odds:
                b, se, low, high = np.exp(b), np.exp(b) * se, np.exp(low), np.exp(high)
            cells = f"{shown(b):>11}{shown(se):>11}{fit.tvalues[term]:9.2f}{fit.pvalues[term]:8.3f}"
            cells += f"{shown(low):>13}{shown(high):>12}"
        lines.append(f"{label:>12} |{cells}")
    return "\n".join([*lines, RULE, "", ""])


@pytest.fixture(scope="module")
def log(firms):
    data = firms.assign(lagged=firms.groupby("firm").x.shift())
    formula = "sales ~ C(region) * w + I(w**2) + lagged + a_very_long_variable_name"
    fit = smf.ols(formula, data[~(data["size"] <= 2)]).fit(cov_type="HC1", use_t=True)
    rows = [
        *(("region", ""), ("North ", "          0  (base)"), ("South ", "C(region)[T.2]")),
        *(("Far away .. ", "C(region)[T.3]"), ("", ""), ("w", "w"), ("", ""), ("region#c.w", "")),
        *(("South ", "C(region)[T.2]:w"), ("Far away .. ", "C(region)[T.3]:w"), ("", "")),
        *(("c.w#c.w", "I(w ** 2)"), ("", ""), ("x", ""), ("L1.", "lagged"), ("", "")),
        *(("a_very_lon~e", "a_very_long_variable_name"), ("_cons", "Intercept")),
    ]
    statistics = {"Number of obs": int(fit.nobs), "F(8, 150)": f"{fit.fvalue:.2f}"}
    statistics |= {"R-squared": f"{fit.rsquared:.4f}", "Root MSE": shown(fit.scale**0.5)}
    command = "reg sales region##c.w c.w#c.w l.x a_very* if size > 2, r"
    text = ". xtset firm year\n\n" + output(command, fit, rows, statistics)
    fit = smf.logit("exports ~ x + C(region)", firms).fit(disp=False)
    rows = [("x", "x"), ("_Iregion_2", "C(region)[T.2]"), ("_Iregion_3", "C(region)[T.3]")]
    statistics = {"LR chi2(3)": f"{fit.llr:.2f}", "Prob > chi2": f"{fit.llr_pvalue:.4f}"}
    return text + output(
        "xi: logistic exports x i.region", fit, rows, statistics, "Odds Ratio", True
    )


def as_smcl(log):
    text = log.replace(INNER_RULE, "{txt}{hline 13}{c +}{hline 64}").replace(RULE, "{hline 78}")
    text = re.sub(
        r"(?m)^( *)(\S.*?|) \|", lambda m: f"{{space {len(m[1])}}}{m[2]} {{c |}}{{res}}", text
    )
    return "{smcl}\n" + re.sub(r"(?m)^\. ", "{com}. ", text).replace(" " * 48, "{txt}{col 49}")


@pytest.mark.parametrize("name", ["run.log", "run.smcl", "run.txt"])
def test_every_number_is_keyed_and_reproduced(importing, log, name):
    importing(as_smcl(log) if "smcl" in name else log.replace("\n", "\r\n"), name=name)
    checks = reproof.run("s").checks
    # Only the intervals of odds ratios have no key.
    assert checks.verdict.value_counts().to_dict() == {"exact": 72, "unchecked": 6}


def test_a_wrong_number_gets_its_key(importing, log):
    report = importing(re.sub(r"(L1\. \|) +\S+", r"\1   9.87654", log))
    assert "with 1 mismatch" in report
    (row,) = (row for row in importing.rows if row["printed"] == "9.87654")
    assert row["key"] == "sales_1/size_over_2/lag(x)/estimate"


def test_labels_that_the_data_lack_are_taken_in_order(importing, log, firms):
    firms.to_stata("data/raw/firms.dta", write_index=False)
    assert "72 of 78 numbers paired\n" in importing(log)


def test_importing_again_keys_what_has_become_possible(importing, firms):
    def regression(name, values):
        fit = smf.ols(f"sales ~ {name}", firms.assign(**{name: values})).fit()
        rows = [(name, name), ("_cons", "Intercept")]
        return output(f"reg sales {name}", fit, rows, {"Number of obs": 240})

    # The two fits share most of their numbers, and must not be taken for each other.
    log = regression("x", firms.x) + regression("tenths", firms.x * 10)
    assert "13 of 26 numbers paired\n" in importing(log)
    importing.study.write_text("variables: {tenths: 10 * x}\n" + importing.study.read_text())
    assert "Added 0 rows" in importing(log)
    assert set(reproof.run("s").checks.verdict) == {"exact"}


def test_a_table_from_a_loop_is_paired_with_the_studys_own_model(importing, firms):
    fit = smf.ols("sales ~ x + w", firms).fit()
    rows = [("x", "x"), ("w", "w"), ("_cons", "Intercept")]
    loop = "foreach y in sales {\n  2. reg `y' x w\n  3. }"
    importing.study.write_text(
        importing.study.read_text() + "models: {m: {formula: sales ~ x + w}}"
    )
    report = importing(output(loop, fit, rows, {"Number of obs": 240}))
    assert "loops are not interpreted" in report
    assert "19 of 19 numbers paired\n" in report
