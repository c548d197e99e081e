"""One small table in every format reads as the same record; and what cannot be read says why."""

import subprocess

import openpyxl
import pytest
from pypdf import PdfWriter
from tests.importers.conftest import cells, typeset

from reproof.errors import InputError
from reproof.importers.readers.read import read_tables
from reproof.paper.output.pandoc import pandoc_program

ROWS = [
    ["", "(1)", "(2)"],
    ["Years of school", "0.075***", "-0.130"],
    ["", "(0.003)", "(0.050)"],
    ["Union member", "", "1,200.5*"],
    ["", "", "(640.0)"],
    ["Controls", "No", "Yes"],
    ["Observations", "3,010", "3,010"],
]
EXPECTED = {
    ("Years of school", "(1)"): ["0.075***", "(0.003)"],
    ("Years of school", "(2)"): ["-0.130", "(0.050)"],
    ("Union member", "(2)"): ["1,200.5*", "(640.0)"],
    ("Observations", "(1)"): ["3,010"],
    ("Observations", "(2)"): ["3,010"],
}
HTML = (
    "<table>"
    + "".join("<tr><td>" + "</td><td>".join(row) + "</td></tr>" for row in ROWS)
    + "</table>"
)
TYPST = "table(columns: 3, stroke: none, align: (left, right, right), {})".format(
    ", ".join(f'"{cell}"' for row in ROWS for cell in row)
)
PROSE = "Of 360 farms, 87.5 percent answered in 2019, and the estimate of 0.125 is like 0.13. " * 14


def joined(between, start="", end=""):
    return "\n".join(start + between.join(row) + end for row in ROWS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("quoted.csv", joined('","', '"', '"')),
        ("esttab.csv", joined('",="', '="', '"')),
        ("semicolons.csv", "\ufeff" + joined(";", end="\r")),
        ("commas.csv", joined(";").translate(str.maketrans(".,", ",."))),
        ("outreg2.xls", joined("\t")),
        ("aligned.txt", "\n".join(f"{a:18}{b:>12}{c:>12}" for a, b, c in ROWS)),
        ("pipes.md", joined(" | ", "| ", " |")),
        ("page.html", HTML),
        ("fragment.tex", joined(" & ", end=r" \\")),
        (
            "texsave.tex",
            r"\begin{tabularx}{\linewidth}{lCC}"
            + joined("&", end=r"\tabularnewline ")
            + r"\end{tabularx}",
        ),
    ],
)
def test_a_table_reads_alike_in_every_text_format(read, name, text):
    (table,) = read(name, text)
    found = {place: [n.replace(",", "") for n in texts] for place, texts in cells(table).items()}
    assert found == {
        place: [n.replace(",", "") for n in texts] for place, texts in EXPECTED.items()
    }


def test_a_word_document(tmp_path):
    command = [pandoc_program(), "--from=html", f"--output={tmp_path / 't.docx'}"]
    subprocess.run(command, input=HTML.encode(), check=True)
    assert cells(read_tables(tmp_path / "t.docx")[0]) == EXPECTED


def test_a_workbook_gives_the_digits_that_its_cells_display(tmp_path):
    book = openpyxl.Workbook()
    for row in (["", "OLS"], ["Age", 0.49996], ["", -0.05], ["Share", 0.1234], ["N", 3010]):
        book.active.append(row)
    for row, shown in enumerate(('0.000"**"', "0.00_);(0.00)", "0.0%", "#,##0"), start=2):
        book.active.cell(row, 2).number_format = shown
    book.save(tmp_path / "t.xlsx")
    (table,) = read_tables(tmp_path / "t.xlsx")
    assert [n.printed.text for n in table.numbers] == ["0.500**", "(0.05)", "12.3%", "3,010"]


def test_latex_macros_spanners_and_included_files(read, tmp_path):
    (tmp_path / "body.tex").write_text(r"Age & $-$0.5\sym{**} & \phantom{0}\n \\ % & 9.9 \\")
    (table,) = read(
        "paper.tex",
        r"""\renewcommand\thetable{A2}\newcommand{\n}{1.25}
        \begin{table}\caption{Wages}\begin{tabular}{l*{2}{D{.}{.}{3}}}\toprule
        & \multicolumn{2}{c}{Men} \\ \cmidrule(lr){2-3} & {OLS} & {IV} \\[1ex]
        \input{body}
        \end{tabular} $^{*}p<0.1$, $^{**}p<0.05$\end{table}""",
    )
    assert (table.name, table.stars) == ("Table A2", (0.1, 0.05))
    assert cells(table) == {("Age", "Men OLS"): ["-0.5**"], ("Age", "Men IV"): ["1.25"]}


def test_latex_includes_nothing_from_outside_its_folder(tmp_path):
    (tmp_path / "other.tex").write_text(r"Secret & 9.9 \\")
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper/t.tex").write_text(r"Age & 0.5 \\ \input{../other} Pay & 0.7 \\")
    (table,) = read_tables(tmp_path / "paper/t.tex")
    assert [number.printed.text for number in table.numbers] == ["0.5", "0.7"]


@pytest.mark.parametrize(
    "source",
    [
        f"#figure({TYPST}, caption: [Wages])",
        f"#set page(columns: 2)\n#set par(justify: true)\n{PROSE * 5}\n\n#{TYPST}\n\n{PROSE}",
        f"#set page(columns: 2)\n{PROSE}\n\n#{TYPST}\n\n{PROSE * 6}",
        f"#rotate(-90deg, reflow: true, {TYPST})",
        f"#rotate(90deg, reflow: true, {TYPST})",
        f'#set page(height: 5.2cm, margin: 1.2cm, numbering: "1")\nTable 1: Wages\n\n#{TYPST}',
    ],
    ids=["alone", "right column", "left column", "turned left", "turned right", "two pages"],
)
def test_a_table_in_a_pdf(tmp_path, source):
    (table,) = read_tables(typeset(tmp_path / "paper.pdf", source))
    assert cells(table) == EXPECTED


def test_only_the_pages_asked_for_are_read(tmp_path):
    pdf = typeset(tmp_path / "paper.pdf", f"#{TYPST}#pagebreak(){PROSE}#pagebreak()#{TYPST}")
    assert [table.numbers[0].page for table in read_tables(pdf)] == [1, 3]
    assert [table.numbers[0].page for table in read_tables(pdf, [2, 3])] == [3]
    with pytest.raises(InputError, match="has no page 4; it ends at page 3"):
        read_tables(pdf, [4])


def test_the_axes_of_a_figure_are_no_table(tmp_path):
    from matplotlib.figure import Figure

    figure = Figure()
    for axes in figure.subplots(2, 2).flat:
        axes.plot([0, 1], [0.2, 0.9])
        axes.set(xlabel="Share of farms", ylabel="Yield")
    figure.savefig(tmp_path / "figure.pdf")
    with pytest.raises(InputError, match="has no table of numbers"):
        read_tables(tmp_path / "figure.pdf")


@pytest.mark.parametrize("password", ["secret", ""])
def test_an_encrypted_pdf_is_refused(tmp_path, password):
    writer = PdfWriter(clone_from=typeset(tmp_path / "paper.pdf", f"#{TYPST}"))
    writer.encrypt(password, "owner", algorithm="RC4-128")
    writer.write(tmp_path / "locked.pdf")
    with pytest.raises(InputError, match="is encrypted"):
        read_tables(tmp_path / "locked.pdf")


@pytest.mark.parametrize(("pages", "cause"), [(2, "probably a scan"), (501, "choose some with")])
def test_a_pdf_without_text_or_with_too_many_pages_is_refused(tmp_path, pages, cause):
    writer = PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(100, 100)
    writer.write(tmp_path / "scan.pdf")
    with pytest.raises(InputError, match=cause):
        read_tables(tmp_path / "scan.pdf")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.pdf", b"<html>Not found</html>", "is not a PDF file"),
        ("t.xlsx", b"a,b", "is not an Excel workbook"),
        ("t.docx", b"a,b", "is not a .docx file"),
        ("t.png", b"", "type of file cannot be imported"),
        ("t.csv", "Age,–0.5".encode("cp1252"), "is not text in UTF-8"),
        ("t.tex", rb"\begin{tabular}{ll} a & 1.5", "has no matching"),
        ("t.html", b"", "has no table of numbers"),
        ("t.csv", b"a,1.5,2.5\n" * 20_000, "if it is a data set"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_by_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_tables(tmp_path / name)


def test_a_minus_sign_with_the_code_of_a_two_is_known_by_its_shape(tmp_path):
    """Some journals' fonts are encoded so. Here the font's own map of characters is changed."""
    writer = PdfWriter(clone_from=typeset(tmp_path / "t.pdf", f"#{TYPST}".replace("-0.", "−0.")))
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        characters = font["/ToUnicode"].get_object()
        assert b"<2212>" in characters.get_data()
        characters.set_data(characters.get_data().replace(b"<2212>", b"<0032>"))
    writer.write(tmp_path / "paper.pdf")
    assert cells(read_tables(tmp_path / "paper.pdf")[0]) == EXPECTED


def test_a_cell_that_cannot_be_read_is_named(read):
    (table,) = read("t.csv", ",(1),(2)\nAge,0.5,about 0.7\nPay,0.1,0.2\nTax,0.3,0.4\n")
    assert table.unread == ("about 0.7",)


def test_a_raised_star_between_spaces_stays_in_its_legend(tmp_path):
    one, two, three = (
        f"#super(typographic: false, baseline: -0.4em)[{'∗' * n}]" for n in (1, 2, 3)
    )
    legend = f"Notes. {three}, {two}, and {one} mark the 1%, 5%, and 10% levels."
    (table,) = read_tables(typeset(tmp_path / "t.pdf", f"#{TYPST}\n{legend}"))
    assert table.stars == (0.1, 0.05, 0.01)


def test_intervals_close_together_are_read_although_some_are_unbounded(tmp_path):
    rows = [
        ["", "(1)", "(2)", "(3)", "(4)"],
        ["Price", "-0.21", "-0.32", "-0.43", "-0.54"],
        ["", "[-0.41, -0.11]", "[-∞, +∞]", "[-∞, -0.13]", "[-0.94, ∞]"],
        ["Observations", "60", "60", "60", "45"],
    ]
    texts = ", ".join(f'"{cell}"' for row in rows for cell in row)
    source = f"#table(columns: 5, stroke: none, align: center, inset: (x: 2.5pt), {texts})"
    (table,) = read_tables(typeset(tmp_path / "t.pdf", source))
    assert [row.label for row in table.rows] == ["Price", "Observations"]
    ends = [(n.column, n.role.name, n.printed.text) for n in table.numbers if n.role.name]
    assert ends == [
        (0, "lower", "-0.41"),
        (0, "upper", "-0.11"),
        (2, "upper", "-0.13"),
        (3, "lower", "-0.94"),
    ]


def test_wrapped_labels_and_centred_titles_stay_in_their_places(read):
    (table,) = read(
        "t.csv",
        ",(1),(2)\n,Second stage\nPrice,0.12,0.34\nRegion fixed,No,Yes\neffects\nF,4.5,6.7\n"
        ',First stage\n"Rain in May,",1.25,2.75\nJune and July\nWind,3.25,1.75\n',
    )
    assert table.columns == [("(1)",), ("(2)",)]
    assert [(row.heading, row.label) for row in table.rows] == [
        ("Second stage", "Price"),
        ("Second stage", "F"),
        ("First stage", "Rain in May, June and July"),
        ("First stage", "Wind"),
    ]


def test_a_table_whose_last_column_is_text(tmp_path):
    texts = '"Age", "0.125", "1.50", "census", "Number of farms", "0.750", "2.25", "survey"'
    source = f"Table 1: Means\n#table(columns: 4, stroke: none, inset: 9pt, {texts})"
    (table,) = read_tables(typeset(tmp_path / "t.pdf", source))
    assert [n.printed.text for n in table.numbers] == ["0.125", "1.50", "0.750", "2.25"]
