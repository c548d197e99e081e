r"""\result, as TeX works it out."""

import io
import math
import random
import re

import pytest

from reproof.errors import InputError
from reproof.keyed import Numbers
from reproof.typeset.formats import RAISED, STYLES, format_number

EDGES = (
    *(0, 1, -1, 0.5, 1.5, 2.5, 0.125, 2.675, 1.005, 0.145, 0.285, 999.5, 999999.9995, 0.99951),
    *(9.995, 0.001, 0.00099999, 1e-5, 9.9999e-6, 1e-7, -0.0004, 1e15, 9.99999999999e14, 1e13),
    *(123456789.123, -1234.5, 1e-300, 1.5e300, math.inf, -math.inf),
)
AWKWARD = (
    r"\result[2]{my_study::ols/all/I(x^2)/estimate} "
    r"\result[1]{my_study::ols@log_y/all/C(région)[T.Île de France]:a*b/estimate} "
    r"\result[p2]{my\_study::ols/all/share_\% \& \#1; why?!/p}"
)
SHOWN = "−1.97 12.3 <0.01"
# The number as plain characters, written to the transcript.
SAY = r"""
\newcommand\say[2]{{\def\ReproofNumber##1{##1}\def\ReproofMinus{-}\def\ReproofLess{<}%
\def\ReproofPercent{pc}\def\ReproofInfinity{inf}\def\ReproofPower##1{e##1}%
\typeout{SAID \result[#1]{my_study::#2}}}}"""


def test_tex_prints_the_digits_that_python_does(desk):
    draw = random.Random(1)
    values = [*EDGES, *(round(draw.gauss(0, 1), 3) * 10 ** draw.randint(-8, 9) for _ in range(40))]
    desk.write_results({f"v{index}": value for index, value in enumerate(values)})
    stored = Numbers.read(desk.project.output("my_study") / "numbers.csv")
    styles = ["", *STYLES, *(f"{s}{n}" for s in ("", *STYLES) for n in (0, 1, 2, 3, 4, 15))]
    modifiers = ["", "", ",abs", ", signed", ",plain", ",plain,signed"]
    cases = [(style + draw.choice(modifiers), key) for key in stored for style in styles]
    desk.write("paper/cases.tex", "\n".join(f"\\say{{{spec}}}{{{key}}}%" for spec, key in cases))
    desk.compile(r"x\input{cases}", SAY)
    lowered = {raised: plain for plain, raised in RAISED.items()}
    plainly = str.maketrans({"−": "-", "%": "pc", "∞": "inf"} | lowered)
    said = [re.sub("[{}]", "", line) for line in re.findall("^SAID (.*)", desk.log, re.M)]
    expected = [
        format_number(stored[key], spec).replace(" × 10", "e").translate(plainly)
        for spec, key in cases
    ]
    assert dict(zip(cases, said, strict=True)) == dict(zip(cases, expected, strict=True))


@pytest.mark.parametrize("language", ["english", "french", "ngerman", "spanish"])
def test_any_key_works_anywhere(desk, needs, pdf_text, language):
    from pypdf import PdfReader

    needs(f"{language}.ldf")
    body = rf"""
\pagestyle{{headings}}\tableofcontents\listoftables
\section{{Heading {AWKWARD}}} Text {AWKWARD}. $a = {AWKWARD.replace("} ", "}~")}$
\begin{{table}}[h]\caption{{Caption {AWKWARD}}}
\begin{{tabular}}{{ll}}Cell & {AWKWARD}\end{{tabular}}\end{{table}}
\MakeUppercase{{Upper {AWKWARD}}}
\newcommand\size[1]{{\result{{\study::#1/all/n}}}}\def\study{{my_study}} \par Macro \size{{ols}}
\showtable{{my_study::main}}"""
    preamble = rf"\usepackage[T1]{{fontenc}}\usepackage{{lmodern}}\usepackage[{language}]{{babel}}"
    pdf = desk.compile(body, preamble + r"\usepackage{hyperref}").pdf
    text = pdf_text(pdf)
    for place, times in {"Heading": 2, "Text": 1, "a =": 1, "Caption": 2, "Cell": 1}.items():
        assert text.count(f"{place} {SHOWN}") == times, text
    assert f"UPPER {SHOWN}" in text
    assert "Macro 1,388" in text
    assert "100.100" in text
    assert PdfReader(io.BytesIO(pdf)).outline[0].title == "Heading -1.97 12.3 <0.01"
    assert "Token not allowed" not in desk.log


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            r"\result{my_study::ols/all/edu/estimate}",
            "unknown key 'my_study::ols/all/edu/estimate'; did you mean 'ols/all/educ/estimate'?",
        ),
        (r"\result{ols/all/n}", "unknown key 'ols/all/n'; name its study too"),
        (r"\result{my_stud::ols/all/n}", "unknown study 'my_stud'; did you mean 'my_study'?"),
        (r"\result[precent1]{my_study::ols/all/n}", "unknown number format 'precent'"),
        (r"\result[2,sig3]{my_study::ols/all/n}", "give one format"),
        (r"\showtable{my_study::mian}", "unknown table 'my_study::mian'; did you mean 'main'?"),
        (r"\nonesuch", r"undefined macro \nonesuch"),
    ],
)
def test_an_error_is_shown_at_the_users_line(desk, call, message):
    desk.write("paper/parts/one.tex", f"First.\n{call}\nLast.\n")
    with pytest.raises(InputError) as caught:
        desk.compile(r"\input{parts/one}")
    assert str(caught.value).startswith("paper/parts/one.tex, line 2: ")
    assert message in str(caught.value)


def test_an_unknown_key_in_a_frame_is_found_before_the_frames_end(desk, needs):
    needs("beamer.cls")
    with pytest.raises(InputError, match=r"main.tex, line 6: unknown key 'my_study::none'"):
        desk.compile(
            "\\begin{frame}\n\\result{my_study::none}\n\nMore\n\\end{frame}", "", "{beamer}"
        )
    assert "Error: Unknown key 'my_study::none'" in desk.log


def test_a_study_that_was_not_run_is_marked(desk):
    body = r"""Is \result{secret::n}. \showtable{secret::main} \tableref{secret::main}
\ifstudy{my_study}{Here}{No}, \ifstudy{my_study, secret}{Both}{Alone}."""
    text = desk.text(body)
    assert "Is ??." in text
    assert "The study secret was not run" in text
    assert "Table 1 Here, Alone." in text
