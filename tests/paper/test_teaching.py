"""Numbered statements, exercises and guarded sentences, in all three outputs."""

import html
import re
import shutil

import pytest

from reproof.errors import InputError
from reproof.paper import compile_html, compile_pdf
from reproof.paper.assembly import assemble_study

FRAME = r"""\documentclass{article}
\usepackage{reproof}
\usepackage{amsthm}
\newtheorem{assumption}{Assumption}
\begin{document}
\showstudies
\appendix
\showanswers
\end{document}
"""
WAGES = r"""\exercise{How many workers?}{There are \result{ols/all/n}.}
\subsection{Theory}
\begin{assumption}Workers differ.\end{assumption}
\begin{assumption}[Exogeneity]\label{exogeneity}
Schooling is random:\begin{equation}\label{mean}x = 0.\end{equation}
\end{assumption}
\label{theory}
\begin{proof}By luck.\end{proof}
See Assumption~\ref{exogeneity}, equation~\eqref{mean} and Section~\ref{theory}.
\claim{Schooling pays}{It pays}. \claim{A line}{It is small}.
"""
OUTPUTS = ["html", "typst", *["pdflatex"] * bool(shutil.which("pdflatex"))]


def text_of(sample, output):
    if output == "html":
        compile_html(sample.project, sample.config)
        page = (sample.project.results / "paper.html").read_text(encoding="utf-8")
        text = html.unescape(re.sub(r"<[^>]*>", "", page.partition("</nav>")[2]))
    else:
        compile_pdf(sample.project, sample.config.model_copy(update={"pdf_engine": output}))
        text = sample.pdf_text("-raw")
    return " ".join(text.split())


@pytest.mark.parametrize("output", OUTPUTS)
def test_statements_exercises_and_claims_read_alike(sample, output):
    if output != "html" and not shutil.which("pdftotext"):
        pytest.skip("poppler is not installed")
    sample.write("paper/paper.tex", FRAME)
    sample.write("paper/sections/wages.tex", WAGES)
    sample.write("paper/sections/odd one.tex", r"\exercise{And why?}{Because.}")
    sample.assemble()
    text = text_of(sample, output)
    in_order = [
        "Assumption 2 (Exogeneity).",
        "See Assumption 2, equation (1) and Section 1.1.",
        "It pays. It is small [This statement no longer holds.].",
        "Exercise 1 (Section 1). How many workers?",
        "Other studies",
        "Exercise 2 (Section 2). And why?",
        "Answers to the exercises",
        "Exercise 1. There are 1,388.",
        "Exercise 2. Because.",
    ]
    places = [text.lower().index(passage.lower()) for passage in in_order]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("prose", "message"),
    [
        ("\\exercise{One\ntwo}{\\result{nothing}}", "line 3: unknown key 'nothing'"),
        (r"\claim{Schooling pay}{x}", "line 2: .*did you mean 'Schooling pays'"),
        (r"\exercise{Only a question}", "line 2: .*needs 2 arguments"),
    ],
)
def test_a_fault_is_named_with_its_line(sample, prose, message):
    sample.write("paper/sections/wages.tex", f"First line.\n{prose}\n")
    with pytest.raises(InputError, match=f"sections/wages.tex, {message}"):
        sample.assemble()


@pytest.mark.parametrize(
    ("line", "has_answers"), [(r"\showanswers", True), (r"% \showanswers", False), ("", False)]
)
def test_a_handout_has_answers_only_if_the_paper_has(sample, line, has_answers):
    sample.write("paper/paper.tex", FRAME.replace(r"\showanswers", line))
    sample.write("paper/sections/wages.tex", r"\exercise{And why?}{Because of luck.}")
    assemble_study(sample.project, sample.config, "wages")
    files = (sample.project.results / "wages/paper").rglob("*.tex")
    text = "".join(file.read_text("utf-8") for file in files)
    assert "And why?" in text
    assert bool(re.search(r"\\input\{exercises/answer-1", text)) == has_answers


def test_answers_before_their_questions_are_refused(sample):
    sample.write("paper/paper.tex", FRAME.replace(r"\showstudies", r"\showanswers\showstudies"))
    with pytest.raises(InputError, match="must come after"):
        sample.assemble()
