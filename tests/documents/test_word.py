"""The paper and its tables as Word files."""

import shutil
import subprocess

import docx
import lxml.html
import pytest

from reproof.documents.word.convert import write_paper_docx, write_table_docx
from reproof.documents.word.inline_math import as_text
from reproof.paper import assemble
from reproof.spec.config import Config
from reproof.tables.record import Table
from reproof.typeset.text import to_html

PROSE = r"""The return is \result[2]{ols/all/educ/estimate}.%
\footnote{On $n = \result{ols/all/n}$ men.}
\begin{equation}\label{model} y = \frac{x}{2} \end{equation}
\begin{tabular}{ll} By & hand \end{tabular}

Equation \eqref{model} gives \tableref{main}. \showtable{main} \showfigure{line}
"""


@pytest.fixture
def paper(results):
    results.write("paper/sections/my_study.tex", PROSE)
    config = Config(title="Wages & schooling", authors=["First Author", "Second Author"])
    assemble(results.project, config, {"my_study": "Mine"}, {})
    write_paper_docx(results.project, path := results.project.results / "paper.docx")
    return path


def cells(table):
    return [[cell.text.strip() for cell in row.cells] for row in table.rows]


def test_the_paper_has_native_tables_equations_and_pictures(paper, results):
    document = docx.Document(paper)
    styled = [(p.style.name, p.text.replace("\xa0", " ")) for p in document.paragraphs]
    assert styled[:2] == [("Title", "Wages & schooling"), ("Author", "First Author, Second Author")]
    assert ("Heading 1", "1 Mine") in styled
    assert ("Image Caption", "Figure 1: A line") in styled
    assert "Equation (1) gives Table 1." in [text for _, text in styled]
    by_hand, main, tall, *wide = map(cells, document.tables)
    assert by_hand == [["By", "hand"]]
    assert main[2] == ["Row 0", "100.100", "100.101*", "100.102"]
    assert len(tall) == 72
    assert sum(len(block[0]) - 1 for block in wide) == 16
    assert len(document.inline_shapes) == 1
    assert document.element.xpath("//m:oMathPara//m:f")
    assert document.element.xpath("//w:footnoteReference")
    write_paper_docx(results.project, again := paper.with_name("again.docx"))
    assert again.read_bytes() == paper.read_bytes()


def test_libreoffice_reads_it(paper, pdf_text):
    if not (shutil.which("soffice") and shutil.which("pdftotext")):
        pytest.skip("LibreOffice or pdftotext is not installed")
    profile = f"-env:UserInstallation={(paper.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", paper.name]
    subprocess.run(command, cwd=paper.parent, capture_output=True, check=True)
    text = pdf_text(paper.with_suffix(".pdf").read_bytes())
    assert "The return is 0.60" in text
    assert "Row 69 169.100" in text


def test_one_table_keeps_the_users_text(results):
    folder = results.project.output("my_study")
    write_table_docx(Table.read(folder / "tables/main.json"), folder / "main.docx")
    document = docx.Document(folder / "main.docx")
    assert document.paragraphs[0].text.startswith('Wages: 50% & "more"; «ð» α')
    assert cells(document.tables[0])[0] == ["", "Outcome", "Outcome", "Outcome"]
    assert document.paragraphs[-1].text == "A note: this."


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        ("R^2", "<i>R</i><sup>2</sup>"),
        ("p<0.05", "<i>p</i> &lt; 0.05"),
        ("-x_{t-1}", "−<i>x</i><sub><i>t</i>−1</sub>"),
        (r"\frac{1}{2}", None),
        ("e^{x^2}", None),
    ],
)
def test_a_simple_formula_is_text(latex, expected):
    text = as_text(lxml.html.fragment_fromstring(to_html(rf"\({latex}\)")))
    assert (text and " ".join(text.split())) == expected
