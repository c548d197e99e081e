"""Engines, bibliographies, and what a compilation may read and do."""

import pytest

from reproof.errors import InputError

WORK = "@article{solow, author={Solow, R.}, title={Growth}, journal={QJE}, year=1956}\n"
BODY = r"""\today: \result[1]{my_study::ols@log_y/all/C(région)[T.Île de France]:a*b/estimate}
\showtable{my_study::main}\showfigure{my_study::line}"""


@pytest.mark.parametrize(
    ("engine", "options"),
    [
        ("pdfTeX", {}),
        ("XeTeX", {"preamble": r"\usepackage{fontspec}"}),
        ("LuaHBTeX", {"before": "% !TeX program = lualatex\n"}),
    ],
)
def test_each_engine_gives_the_same_bytes_every_time(desk, needs, pdf_text, engine, options):
    needs(*{"XeTeX": ["xelatex"], "LuaHBTeX": ["lualatex", "luaotfload.sty"]}.get(engine, []))
    first = desk.compile(BODY, **options)
    assert desk.log.startswith(f"This is {engine}")
    assert "February 29, 2020: 12.3" in pdf_text(first.pdf)
    assert "paper/reproof-results/my_study/figure-line.pdf" in first.read
    assert desk.again().pdf == first.pdf


@pytest.mark.parametrize("program", ["bibtex", "biber"])
def test_every_file_that_is_read_is_listed(desk, needs, pdf_text, program):
    needs(program, *["biblatex.sty"] * (program == "biber"))
    desk.write("shared/works.bib", WORK)
    desk.write("paper/chapters/one.tex", r"\cite{solow}\input{../results/my_study/tables/tall}")
    desk.write("paper/unused.tex", "")
    preamble, ending = {
        "bibtex": ("", r"\bibliographystyle{plain}\bibliography{../shared/works}"),
        "biber": (
            r"\usepackage{biblatex}\addbibresource{../shared/works.bib}",
            r"\printbibliography",
        ),
    }[program]
    compiled = desk.compile(r"\include{chapters/one}" + ending, preamble)
    assert "Solow" in pdf_text(compiled.pdf)
    assert [file for file in compiled.read if "reproof-results" not in file] == [
        *("paper/chapters/one.tex", "paper/main.tex"),
        *("results/my_study/tables/tall.tex", "shared/works.bib"),
    ]


def test_a_missing_or_broken_bibliography_is_named(desk):
    with pytest.raises(InputError, match=r"BibTeX.*works\.bib"):
        desk.compile(r"\cite{solow}\bibliographystyle{plain}\bibliography{works}")
    desk.write("paper/works.bib", "\n" + WORK.replace("}, title", "} title"))
    with pytest.raises(InputError, match=r"paper/works\.bib, line 2: BibTeX"):
        desk.again()


def test_no_command_is_run_and_nothing_is_written_beside_the_document(desk):
    desk.write("paper/latexmkrc", "die 'this file was run';")
    desk.write("paper/main.aux", r"\leftbyhand")
    desk.write("paper/notes.txt", "mine")
    overwrite = r"\newwrite\out\immediate\openout\out=notes.txt \immediate\closeout\out"
    assert "Shell escape 0" in desk.text(r"Shell escape \the\pdfshellescape" + overwrite)
    assert (desk.project.paper / "notes.txt").read_text() == "mine"
    assert sorted(path.name for path in desk.project.paper.glob("main.*")) == [
        "main.aux",
        "main.tex",
    ]


@pytest.mark.parametrize("exhibit", ["table{my_study::main}", "table{my_study::tall}"])
def test_a_documents_own_notes_replace_the_automatic_ones(desk, exhibit):
    own = r"[notes={Mine, on $n = \result{my_study::ols/all/n}$ rows.}]{"
    text = desk.text("\\show" + exhibit.replace("{", own))
    assert "Mine, on n = 1,388 rows." in text
    assert "A note" not in text
