import shutil

import pytest

from reproof.errors import InputError
from reproof.paper import assemble


def tree_text(sample, name):
    return (sample.project.results / "paper" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("prose", "message"),
    [
        (r"\result{ols/all/educ/estimat}", "did you mean 'ols/all/educ/estimate'"),
        (r"\result[percnt]{ols/all/n}", "did you mean 'percent'"),
        (r"\result{scorecard/exactt}", "did you mean 'scorecard/exact'"),
        (r"\result{wagess::x}", "did you mean 'wages'"),
        (r"\result", "needs 1 argument"),
        (r"\printed{ols/all/educ/t}", "unknown published key"),
        (r"\showtable{mian}", "did you mean 'main'"),
        (r"\showtable{main}\showtable{main}", "already shown"),
        (r"\figureref{main}", "unknown figure"),
        (r"\label{model}\eqref{modle}", "did you mean 'model'"),
        (r"\label{a}\label{a}", "also on line 3"),
        (r"\citet{solow1965}", "did you mean 'solow1956'"),
        (r"\studyref{wage}", "did you mean 'wages'"),
        (r"\input{../results/wages/numbers.csv}", "no file .* in paper/"),
        (r"\emph{open", "never closed"),
        ("a rise of 5% in wages", "hide the rest of the line"),
        (r"\today", "write the date"),
    ],
)
def test_a_fault_in_prose_is_named_with_its_line(sample, prose, message):
    sample.write("paper/sections/wages.tex", f"\\ifstudy{{x}}{{one\n}}{{two}}\n{prose}\n")
    with pytest.raises(InputError, match=rf"sections/wages.tex, line 3: .*{message}"):
        sample.assemble()
    assert not (sample.project.results / "paper").exists()


def test_lines_keep_their_numbers_and_paragraphs(sample):
    prose = "\\ifstudy{x}{a\n\nb}{c\nd}\n\\ifstudy{x}{e}{}\n\\result[1]{ols/all/\n educ/se} last"
    sample.write("paper/sections/wages.tex", prose)
    sample.assemble()
    lines = tree_text(sample, "sections/wages.tex").split("\n")
    assert len(lines) == 7
    assert all(lines)
    assert (lines[2], lines[6]) == ("{}c", "{} last")


def test_a_subset_builds_but_cannot_quote_what_it_lacks(sample):
    sample.write("paper/sections/odd one.tex", "")
    sample.assemble("wages")
    assert r"the study \texttt{odd one}" in tree_text(sample, "sections/wages.tex")
    sample.write("paper/sections/wages.tex", r"\result{odd one::ols/all/n}")
    sample.assemble()
    assert "{1,388}" in tree_text(sample, "sections/wages.tex")
    with pytest.raises(InputError, match=r"not in this build; put this inside \\ifstudy"):
        sample.assemble("wages")


def test_one_key_for_two_works_is_refused(sample):
    sample.write("paper/sections/wages.bib", "\n@book{solow1956, title={Other}, year=1970}\n")
    with pytest.raises(
        InputError, match=r"wages\.bib, line 2: .* key 'solow1956' for a work with another"
    ):
        sample.assemble()


def test_the_appendix_lists_what_is_not_exact(sample):
    sample.assemble("wages", "odd one")
    banded = tree_text(sample, "generated/banded-wages.tex")
    assert "0.598" not in banded
    assert "Table 1, least squares: within rounding" in banded
    assert "Schooling, standard error & 0.03 & 0.0234 & 0.0210 & 0.0270" in banded
    differing = tree_text(sample, "generated/differing-wages.tex")
    for said in ("computation: all the rows", "Text, observations", "accepted: digits swapped"):
        assert said in differing
    assert "ols/" not in banded + differing
    appendix = tree_text(sample, "generated/appendix.tex")
    assert "Does not hold" in appendix
    assert "vcov: hc1" in appendix
    assert "No single change" not in appendix, "the fit's only mismatch is accepted"


def test_files_of_a_study_left_out_are_removed(sample):
    sample.assemble()
    shutil.rmtree(sample.project.paper)
    assemble(sample.project, sample.config, {}, {})
    assert not list((sample.project.results / "paper").rglob("*.pdf"))
