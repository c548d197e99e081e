import html
import json
import random
from xml.etree import ElementTree

import pytest
import typst

from reproof.errors import InputError
from reproof.typeset.mathematics import COMMAND_NAMES
from reproof.typeset.text import slug, to_html, to_latex, to_matplotlib, to_plain, to_typst


def test_latex_specials_are_text():
    assert to_latex(r"5% & \input{x}") == r"5\% \& \textbackslash{}input\{x\}"
    assert to_latex("α ≤ x₁₂") == r"\ensuremath{\alpha} \ensuremath{\leq} x\textsubscript{12}"
    assert to_latex("β̂, Nguyễn") == r"\ensuremath{\hat{\beta}}, Nguy\~{\^{e}}n"


def test_apostrophes_curl_and_quotation_marks_stay():
    assert html.unescape(to_html("Theil's 'as is' authors' X'X")) == "Theil’s 'as is' authors’ X'X"


def test_random_text_comes_back_from_html_and_typst():
    rng = random.Random(2)
    texts = ["".join(rng.choices('%&_#$\\{}<>~^"`[]*@/-=+aα', k=12)) for _ in range(100)]
    assert [ElementTree.fromstring(f"<p>{to_html(text)}</p>").text for text in texts] == texts
    source = "#metadata((" + ",".join(f"[{to_typst(text)}].text" for text in texts) + "))<t>"
    compiler = typst.Compiler(source.encode(), ignore_system_fonts=True)
    assert json.loads(compiler.query("<t>", field="value", one=True)) == texts


@pytest.mark.parametrize(
    "formula",
    [r"\input{x}", r"\def\a{b}", "^^5cinput", r"\text{\input x}", "a%b", "}{", "{a", "x^2^3", "$"],
)
def test_mathematics_runs_nothing(formula):
    with pytest.raises(InputError, match="in the mathematics"):
        to_latex(rf"\({formula}\)")


def test_deep_mathematics_is_refused():
    with pytest.raises(InputError, match="nested"):
        to_latex(r"\(" + "{" * 900 + "}" * 900 + r"\)")


def test_every_command_is_set_by_typst_and_matplotlib():
    from matplotlib.mathtext import MathTextParser

    for name in COMMAND_NAMES:
        text = rf"\(\{name}{{A}}{{b}}_1^2\)"
        assert ElementTree.fromstring(to_html(text)).tag == "math"
        assert MathTextParser("path").parse(to_matplotlib(text)).width > 0
    marks = to_matplotlib(r"\(a\,\:\;\ \!\quad\%\&\#\$\_\{\}x'|<>*[]\text{a b}\left(\right)\)")
    assert MathTextParser("path").parse(marks).width > 0
    source = " ".join(to_typst(rf"\(\{name}{{A}}{{b}}_1^2\)") for name in COMMAND_NAMES)
    assert typst.compile(source.encode(), ignore_system_fonts=True).startswith(b"%PDF")


def test_dollars_start_no_mathematics_in_figures():
    assert to_matplotlib(r"$5 to $6, \(x^2\)") == r"\$5 to \$6, $x^{2}$"


def test_plain_mathematics():
    assert to_plain(r"Implied \(\alpha / (1 - \alpha)\)") == "Implied α/(1−α)"


def test_slugs_keep_names_apart():
    names = ["a b", "a-b", "a_b", "a-20-b", "a/b", "é"]
    assert len(set(map(slug, names))) == len(names)
