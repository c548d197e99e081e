import re
import shutil
import subprocess
import zipfile

import pytest

from reproof.errors import InputError
from reproof.paper import assemble, compile_html, compile_pdf, write_overleaf_zip

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is not installed")
ENGINES = [pytest.param("pdflatex", marks=needs_tex), "typst"]
LEFT_MARGIN, RIGHT_MARGIN = 70.8, 524.5


def build(sample, engine, *studies):
    sample.assemble(*studies)
    compile_pdf(sample.project, sample.config.model_copy(update={"pdf_engine": engine}))
    return (sample.project.results / "paper.pdf").read_bytes()


def squeezed(text):
    # Poppler reads TeX's capital delta as the sign for an increment, and its raised 2 as a 2.
    return re.sub(r"\s", "", text).replace("∆", "Δ").replace("²", "2")


@pytest.fixture(scope="module", params=ENGINES)
def built(request, finished, tmp_path_factory):
    sample = finished.copy(tmp_path_factory.mktemp("pdf") / "first")
    return sample, request.param, build(sample, request.param)


@needs_poppler
def test_numbers_and_references_are_in_the_text(built):
    text = squeezed(built[0].pdf_text("-raw"))
    for said in (
        "Following Solow (1956), the return is 0.60 (printed: 0.60) on 1,388 workers",
        "= 1.49 × 10",
        "+ −1.97",
        "See Table 1, Figure 1, equations (1) and (3), Section 1.1 and Section 2.",
        "Alone, there are 2 exact of 12.",
        "The last is Table 2.",
        "By Solow, in 1956.",
        "To get the data: reproof fetch dairy",
    ):
        assert squeezed(said) in text


@needs_poppler
def test_special_characters_come_out_as_text(built):
    sample = built[0]
    text, awkward = squeezed(sample.pdf_text("-raw")), squeezed(sample.awkward)
    for before in ("", "2Odd", "Table3:", "Figure2:", "brackets.", "Doesnothold:"):
        assert before + awkward in text


@needs_poppler
def test_wide_and_long_tables_keep_every_cell_inside_the_margins(built):
    words = re.findall(r'xMin="(.*?)".*?xMax="(.*?)".*?>(.*?)<', built[0].pdf_text("-bbox"))
    assert min(float(left) for left, _, _ in words) > LEFT_MARGIN - 1
    assert max(float(right) for _, right, _ in words) < RIGHT_MARGIN + 4
    text = squeezed(built[0].pdf_text("-raw"))
    assert all(f"1002.{100 + column}" in text for column in range(20))
    assert all(f"{1000 + row}.103" in text for row in range(70))


def test_the_bytes_depend_on_neither_the_folder_nor_an_earlier_build(built, sample, finished):
    # The earlier paper has other labels, other citations and a long table with wider columns.
    sample.write("paper/sections/wages.tex", r"\subsection{Before}\label{gone} See \ref{gone}.")
    long = sample.project.output("odd one") / "tables/long.tex"
    long.write_text(long.read_text().replace("1003.100", "1003000000.100"))
    assert build(sample, built[1]) != built[2]
    shutil.copytree(finished.project.root, sample.project.root, dirs_exist_ok=True)
    assert build(sample, built[1]) == built[2]


@needs_tex
def test_a_new_number_takes_one_run_of_pdflatex_and_none_of_pandoc(sample, monkeypatch):
    sample.write("paper/sections/wages.tex", r"\tableref{main}: \result[2]{ols/all/n} rows.")
    first = build(sample, "pdflatex", "wages")
    compile_html(sample.project, sample.config)
    numbers = sample.project.output("wages") / "numbers.csv"
    numbers.write_text(numbers.read_text().replace("1388", "1399"))
    programs, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda c, **k: programs.append(c[0]) or run(c, **k))
    assert build(sample, "pdflatex", "wages") != first
    compile_html(sample.project, sample.config)
    assert programs == ["pdflatex"]
    assert "1,399.00" in (sample.project.results / "paper.html").read_text()


@needs_tex
def test_auxiliary_files_that_no_longer_compile_are_dropped(sample):
    first = build(sample, "pdflatex", "wages")
    (kept,) = sample.project.scratch.rglob("paper.aux")
    kept.write_text(r"\fromapackagethatisgone")
    assert build(sample, "pdflatex", "wages") == first


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("prose", "message"),
    [(r"A \nosuch{b}.", r"\\nosuch"), (r"$a + \nosuch$", r"\\nosuch"), (r"\end{quote}", "")],
)
def test_a_latex_error_names_the_users_line(sample, engine, prose, message):
    sample.write("paper/sections/wages.tex", f"\\showtable{{main}}\n\n{prose}\n")
    with pytest.raises(InputError, match=rf"^paper/sections/wages.tex, line 3: .*{message}"):
        build(sample, engine, "wages")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_project_with_no_paper_and_no_study_that_ran(sample, engine):
    shutil.rmtree(sample.project.paper)
    assemble(sample.project, sample.config, {}, {"dairy": ("Dairy", "put a_b.csv in place")})
    compile_pdf(sample.project, sample.config.model_copy(update={"pdf_engine": engine}))
    compile_html(sample.project, sample.config)
    assert "put a_b.csv in place" in (sample.project.results / "paper.html").read_text()
    assert (sample.project.results / "paper.pdf").read_bytes().startswith(b"%PDF")


@needs_poppler
def test_an_alphabet_that_pdflatex_lacks_goes_to_typst(sample):
    sample.write("paper/sections/wages.tex", "Слуцкий")
    build(sample, "auto", "wages")
    assert "Слуцкий" in sample.pdf_text()


def test_without_tex_typst_is_taken_unless_forbidden(sample, monkeypatch):
    monkeypatch.setenv("PATH", "")
    sample.write("paper/sections/wages.tex", "Short.")
    assert b"Typst" in build(sample, "auto", "wages")
    with pytest.raises(InputError, match="pdf_engine: pdflatex and bibtex are not both installed"):
        build(sample, "pdflatex", "wages")


@needs_tex
def test_the_overleaf_zip_compiles_alone(sample, tmp_path):
    sample.assemble()
    write_overleaf_zip(sample.project, tmp_path / "overleaf.zip")
    with zipfile.ZipFile(tmp_path / "overleaf.zip") as archive:
        archive.extractall(tmp_path / "overleaf")
    shutil.rmtree(sample.project.root)
    for command in (["pdflatex", "-interaction=batchmode", "paper"], ["bibtex", "paper"]):
        subprocess.run(command, cwd=tmp_path / "overleaf", check=True, capture_output=True)
    assert "Solow" in (tmp_path / "overleaf/paper.bbl").read_text()


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_a_quoted_question_keeps_its_marks(sample, engine):
    sample.write("paper/references.bib", "@article{a, author={A}, title={Why?}, year=1926}\n")
    sample.write("paper/sections/wages.tex", r"`Why?' asks \citet{a}.")
    build(sample, engine, "wages")
    assert "‘Why?’ asks" in sample.pdf_text()
    assert "¿" not in sample.pdf_text()


ORDINARY_LATEX = r"""
\newcommand{\E}{\operatorname{E}}
\paragraph{Lead.} \emph{One} \textbf{two} \textsc{three} {\small four} \mbox{five} ``six'' 7\%---8
\url{https://example.org/a%20b} \verb|\result{x}| \latexonly{\rule{1em}{1em}} $\E[y \mid x]$.
\noindent{nine} \input{parts/more}
\begin{enumerate}\item First \item Second\end{enumerate}
\begin{description}\item[Term] Meaning\end{description}
\begin{quote}Quoted\end{quote}
\begin{center}Centred\end{center}
\[ X = \begin{pmatrix} 1 & a \\ 1 & b \end{pmatrix}, \quad n = \text{about \result{ols/all/n}} \]
\begin{gather} a = b \label{a} \\ c = d \end{gather}
\subsection{With \result{ols/all/n} rows and $\beta$}
\begin{figure}\includegraphics[width=0.4\linewidth]{parts/line}\caption{Own}\label{own}\end{figure}
See \autoref{own} and \eqref{a}; \citealp{solow1956}.
"""


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_ordinary_latex_carries_over(sample, engine):
    sample.write("paper/sections/wages.tex", ORDINARY_LATEX)
    sample.write("paper/parts/more.tex", r"ten \result[1]{ols/all/educ/estimate}")
    for picture in (sample.project.output("wages") / "figures").glob("line.*"):
        shutil.copy(picture, sample.project.paper / "parts")
    build(sample, engine, "wages")
    compile_html(sample.project, sample.config)
    page = re.sub("<.*?>", "", (sample.project.results / "paper.html").read_text())
    for text in (sample.pdf_text("-raw"), page):
        for said in ("four five “six” 7%—8", r"\result{x}", "nine ten 0.6", "Centred", "Meaning"):
            assert squeezed(said) in squeezed(text)
        for said in (
            "about 1,388",
            "With 1,388 rows",
            "Figure 1: Own",
            "See Figure 1 and (1); Solow",
        ):
            assert squeezed(said) in squeezed(text)


@needs_poppler
@pytest.mark.parametrize("engine", ENGINES)
def test_sixty_sections_without_prose_each_keep_their_exhibits(sample, engine):
    shutil.rmtree(sample.project.paper)
    studies = {f"s{index}": f"Study number {index}." for index in range(60)}
    for name in studies:
        shutil.copytree(sample.project.output("wages"), sample.project.output(name))
        sample.write(f"config/studies/{name}.yaml", "title: A copy")
    assemble(sample.project, sample.config, studies, {})
    compile_pdf(sample.project, sample.config.model_copy(update={"pdf_engine": engine}))
    text = squeezed(sample.pdf_text("-layout"))
    for number in range(1, 60):
        caption = text.index(f"Table{number}:Returns")
        assert text.index(f"Studynumber{number}.", caption) < text.index(
            f"Table{number + 1}:Returns"
        )
