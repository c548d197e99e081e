"""A document is compiled again when, and only when, something that it uses has changed."""

import datetime

import pytest

from reproof.documents.layout import Documents
from reproof.documents.reuse import compile_if_changed, numbers_in

NUMBERS = {"ols/all/x/estimate": 1.5, "ols/all/z/estimate": 2.5, "iv/all/x/estimate": 3.5}


@pytest.fixture
def build(desk, pdf_text):
    """`build(numbers)` gives the PDF's text, or None if TeX did not run."""

    def run(numbers, day=1):
        desk.write_results(NUMBERS | numbers)
        log = desk.project.logs / "documents/main.latex.log"
        log.unlink(missing_ok=True)
        documents = Documents(desk.project, ["paper/main.tex"])
        pdf = compile_if_changed(documents, "paper/main.tex", datetime.date(2020, 2, day)).pdf
        return pdf_text(pdf) if log.exists() else None

    return run


def write(desk, body):
    preamble = r"\documentclass{article}\usepackage{reproof-results}"
    desk.write("paper/main.tex", rf"{preamble}\begin{{document}}{body}\end{{document}}")


def test_only_what_is_shown_or_read_counts(desk, build):
    write(desk, r"\result[1]{my_study::ols/all/x/estimate} \input{more}")
    desk.write("paper/more.tex", r"\today")
    assert build({}).startswith("1.5 February 1")
    assert build({"ols/all/z/estimate": 9.5, "new/all/n": 5}) is None
    assert build({"ols/all/x/estimate": 7.5}).startswith("7.5 February 1")
    assert build({"ols/all/x/estimate": 7.5}, day=2).startswith("7.5 February 2")
    desk.write("paper/more.tex", "Edited")
    assert build({"ols/all/x/estimate": 7.5}, day=2).startswith("7.5 Edited")


@pytest.mark.parametrize(
    ("body", "shows_iv"),
    [
        (r"\newcommand\slope[1]{\result[1]{my_study::ols/all/#1/estimate}}\slope{z}", False),
        (r"\let\r\result\def\s{my_study}\r[1]{\s::ols/all/z/estimate}", True),
    ],
)
def test_a_key_that_a_macro_completes_is_followed(desk, build, body, shows_iv):
    write(desk, body)
    assert build({}).startswith("2.5")
    assert (build({"iv/all/x/estimate": 9.5}) is not None) == shows_iv
    assert build({"iv/all/x/estimate": 9.5, "ols/all/z/estimate": 8.5}).startswith("8.5")


def test_the_exhibits_numbers_are_kept_while_the_document_is_reused(desk, build):
    write(
        desk,
        r"\begin{table}\caption{Mine}\end{table} \showtable{my_study::tall}"
        r"\showtable*{my_study::main} \showfigure{my_study::line}"
        r"\renewcommand\thetable{A.\arabic{table}} \showtable{my_study::wide one}",
    )
    assert "Table A.3: Wide" in build({})
    assert build({}) is None
    assert numbers_in(desk.project, "paper/main.tex") == {
        "table my_study::tall": "2",
        "figure my_study::line": "1",
        "table my_study::wideone": "A.3",
    }
