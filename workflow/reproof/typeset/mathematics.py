"""Parse the subset of TeX mathematics allowed in labels and notes, and write it in each format.

Nothing that a user typed is passed through unparsed, so a label cannot run a TeX command.
"""

import html
import json
import re
from typing import NamedTuple

from reproof.errors import InputError, quoted, unknown
from reproof.typeset.symbols import ACCENTS, COMMANDS, LETTERS, OPERATORS

TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
LONGEST_FORMULA, DEEPEST_NESTING = 2000, 20
FUNCTIONS = (
    *("ln", "log", "exp", "sin", "cos", "det", "Pr"),
    *("min", "max", "lim", "sup", "inf", "arg"),
)
SPACES = {",": 0.17, ":": 0.22, ";": 0.28, " ": 0.33, "!": -0.17, "quad": 1, "qquad": 2}
TEXT_COMMANDS = ("text", "textrm", "operatorname")
# Typst's function and the CSS for each alphabet.
ALPHABETS = {
    "mathrm": ("upright", "upright"),
    "mathit": ("italic", "italic"),
    "mathbf": ("bold", "bold"),
    "boldsymbol": ("bold", "bold"),
    "mathbb": ("bb", "bold"),
    "mathcal": ("cal", "italic"),
}
ESCAPED = "%&#$_{}"
PUNCTUATION = "+-=<>/*()[]|,.:;!?'"
COMMAND_NAMES = (
    *LETTERS,
    *OPERATORS,
    *FUNCTIONS,
    *ACCENTS,
    *TEXT_COMMANDS,
    *ALPHABETS,
    "frac",
    "sqrt",
)


class Formula(NamedTuple):
    """A piece of mathematics, written in each of the output formats."""

    latex: str
    mathml: str
    typst: str
    plain: str


def typst_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _joined(parts: list[Formula]) -> Formula:
    latex, mathml, typst, plain = zip(*parts or [Formula("", "", '""', "")], strict=True)
    # Typst would set the digits of one number apart.
    typst_text = re.sub(r"(?<=\b\d) (?=\d|\\u\{2e\} \d)|(?<=\d \\u\{2e\}) ", "", " ".join(typst))
    return Formula("".join(latex), f"<mrow>{''.join(mathml)}</mrow>", typst_text, "".join(plain))


def _symbol(latex: str, symbol: str) -> Formula:
    tag = "mn" if symbol.isdigit() or symbol == "." else "mi" if symbol.isalpha() else "mo"
    fixed = ' stretchy="false"' if symbol in "()[]{}|" else ""
    typst = symbol if symbol.isalnum() else f"\\u{{{ord(symbol):x}}}"
    return Formula(latex, f"<{tag}{fixed}>{html.escape(symbol)}</{tag}>", typst, symbol)


def _function(latex: str, name: str) -> Formula:
    mathml = f'<mo lspace="0" rspace="0.1em">{html.escape(name)}</mo>'
    return Formula(latex, mathml, f"op({typst_string(name)})", name + " ")


class _Parser:
    """A recursive-descent parser. `tokens` is a stack, with the next token last."""

    def __init__(self, source: str) -> None:
        self.tokens: list[str] = TOKEN.findall(source)[::-1]
        self.depth = 0

    def peek(self) -> str:
        while self.tokens and self.tokens[-1].isspace():
            self.tokens.pop()
        return self.tokens[-1] if self.tokens else ""

    def take(self) -> str:
        if not self.peek():
            raise InputError("a closing brace or a command's argument is missing")
        return self.tokens.pop()

    def sequence(self, end: str) -> Formula:
        parts = []
        while self.peek() != end:
            parts.append(self.scripted())
        return _joined(parts)

    def scripted(self) -> Formula:
        """An atom with its subscript and superscript, if any."""
        base = (
            Formula("{}", "<mrow></mrow>", '""', "") if self.peek() in ("^", "_") else self.atom()
        )
        scripts: dict[str, Formula] = {}
        while self.peek() in ("^", "_"):
            mark = self.take()
            if mark in scripts:
                raise InputError(f"one symbol has two {mark}; use braces to show which comes first")
            scripts[mark] = self.atom()
        if not scripts:
            return base
        given = [(mark, scripts[mark]) for mark in "_^" if mark in scripts]
        tag = "m" + "".join("sub" if mark == "_" else "sup" for mark, _ in given)
        return Formula(
            base.latex + "".join(f"{mark}{{{script.latex}}}" for mark, script in given),
            f"<{tag}>{base.mathml}{''.join(script.mathml for _, script in given)}</{tag}>",
            base.typst + "".join(f"{mark}({script.typst})" for mark, script in given),
            base.plain + "".join(mark + _bracketed(script.plain) for mark, script in given),
        )

    def atom(self) -> Formula:
        """A character, a command with its arguments, or a group in braces."""
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            raise InputError(f"braces and commands are nested more than {DEEPEST_NESTING} deep")
        token = self.take()
        if token == "{":
            group = self.sequence("}")
            self.take()
            atom = group._replace(latex=f"{{{group.latex}}}")
        else:
            atom = self.command(token[1:]) if token[0] == "\\" else _character(token)
        self.depth -= 1
        return atom

    def text_argument(self) -> str:
        """The braced argument of \\text, which is plain text."""
        if self.take() != "{" or "}" not in self.tokens:
            raise InputError("\\text and \\operatorname need their words in braces")
        text = "".join(iter(self.tokens.pop, "}"))
        if not re.fullmatch(r"[A-Za-z0-9 .,:;()/+=-]*", text):
            cause = "\\text takes only plain letters, digits and punctuation"
            raise InputError(f"{cause}; write {quoted(text)} outside \\( \\)")
        return text

    def command(self, name: str) -> Formula:
        if symbol := LETTERS.get(name) or OPERATORS.get(name):
            return _symbol(f"{COMMANDS[symbol]} ", symbol)
        if len(name) == 1 and name in ESCAPED:
            return _symbol(f"\\{name}", name)
        if name in FUNCTIONS:
            return _function(f"\\{name} ", name)
        if name in SPACES:
            width = f"{SPACES[name]}em"
            return Formula(f"\\{name} ", f'<mspace width="{width}"/>', f"#h({width})", " ")
        if name in ("left", "right", "big", "Big"):
            return self.atom()
        if name in TEXT_COMMANDS:
            text = self.text_argument()
            if name == "operatorname":
                return _function(f"\\operatorname{{{text}}}", text)
            mathml = "<mtext>" + text.replace(" ", "\u00a0") + "</mtext>"
            return Formula(f"\\text{{{text}}}", mathml, typst_string(text), text)
        if name not in COMMAND_NAMES:
            raise unknown("command", f"\\{name}", (f"\\{known}" for known in COMMAND_NAMES))
        if name == "frac":
            return _fraction(self.atom(), self.atom())
        return _one_argument_command(name, self.atom())


def _character(token: str) -> Formula:
    if token in COMMANDS:
        return _symbol(f"{COMMANDS[token]} ", token)
    if not (token.isascii() and token.isalnum()) and token not in PUNCTUATION:
        advice = f"; write \\{token} for the character" if token in ESCAPED else ""
        raise InputError(f"{quoted(token)} cannot be used here{advice}")
    symbol = {"-": "−", "*": "∗", "'": "′"}.get(token, token)
    return _symbol(COMMANDS[symbol] if token == "'" else token, symbol)


def _bracketed(plain: str) -> str:
    return plain if plain.isalnum() or len(plain) == 1 else f"({plain})"


def _fraction(top: Formula, bottom: Formula) -> Formula:
    return Formula(
        f"\\frac{{{top.latex}}}{{{bottom.latex}}}",
        f"<mfrac>{top.mathml}{bottom.mathml}</mfrac>",
        f"frac({top.typst}, {bottom.typst})",
        f"{_bracketed(top.plain)}/{_bracketed(bottom.plain)}",
    )


def _one_argument_command(name: str, inner: Formula) -> Formula:
    r"""An accent, a font command such as \mathbf, or a square root."""
    if name in ACCENTS:
        mark, function = ACCENTS[name]
        spacing = {"hat": "^", "macron": "¯", "overline": "¯", "tilde": "~"}.get(function, mark)
        mathml = f'<mover accent="true">{inner.mathml}<mo>{spacing}</mo></mover>'
        plain = inner.plain + mark
    elif name in ALPHABETS:
        function, css_class = ALPHABETS[name]
        mathml, plain = f'<mrow class="{css_class}">{inner.mathml}</mrow>', inner.plain
    else:
        function, mathml = "sqrt", f"<msqrt>{inner.mathml}</msqrt>"
        plain = "√" + _bracketed(inner.plain)
    return Formula(f"{{\\{name}{{{inner.latex}}}}}", mathml, f"{function}({inner.typst})", plain)


def parse_formula(source: str) -> Formula:
    try:
        if len(source) > LONGEST_FORMULA:
            raise InputError(f"it is longer than {LONGEST_FORMULA} characters")
        return _Parser(source).sequence("")
    except InputError as error:
        raise InputError(f"in the mathematics {quoted(source)}: {error.cause}") from None
