"""Stata's tables of coefficients, with the statistics above and below them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from reproof.check.printed import Printed
from reproof.importers.table import PrintedNumber, PrintedTable, Role, Row

COLUMNS = {"estimate": "Estimate", "se": "Std. err.", "t": "t", "p": "p-value"}
COLUMNS |= {"ci_low": "Lower CI", "ci_high": "Upper CI", "beta": "Beta"}
_NUMBER = r"-?(?:\d{1,3}(?:,\d{3})+|\d+)?\.?\d+(?:e[-+]\d{1,3})?"
_HEADING = re.compile(r"(?P<outcome>[^|]*)\|(?P<title>.*?)std\. ?err\.(?P<rest>.*)", re.IGNORECASE)
_RULE = re.compile(r" *[-+]{20,}")
_STATISTIC = re.compile(
    r"\b(?P<label>[A-Za-z](?:[^\s=(]|\([^()]*\)| (?! )){0,60}?) *= *"
    rf"(?P<value>{_NUMBER})(?!\S)"
)
_CLUSTERS = re.compile(r"adjusted for ([\d,]+) clusters")
_ANOVA = re.compile(rf" *(Model|Residual|Total) \| +({_NUMBER}) +({_NUMBER}) +({_NUMBER})")
_DIAGNOSTIC = re.compile(
    rf"(Sargan statistic|Hansen J statistic|\w+ ?identification test).*: +({_NUMBER})$"
)
_TEST = re.compile(r"(F test that all u_i=0|(?:LR|Likelihood-ratio) test of alpha=0): ")


class Line(NamedTuple):
    """One row of a table of coefficients."""

    label: str
    values: dict[str, str]
    """The printed numbers, by their keys in `COLUMNS`."""
    heading: str = ""
    """Above a level or a lag, the variable or interaction that it belongs to."""
    equation: str = ""


@dataclass
class Coefficients:
    """One table, with its statistics as labels and printed numbers."""

    outcome: str
    title: str
    """What heads the first column of numbers, such as `Coef.` or `Odds ratio`."""
    has_usual_level: bool
    lines: list[Line] = field(default_factory=list)
    statistics: list[tuple[str, str]] = field(default_factory=list)

    @property
    def is_exponentiated(self) -> bool:
        return bool(re.search(r"ratio|IRR|RRR|exp\(b\)", self.title, re.IGNORECASE))

    def printed(self, name: str) -> PrintedTable:
        """The table's numbers line by line, and then the statistics, which are in column 0."""
        labels = [" ".join(filter(None, (x.equation, x.heading, x.label))) for x in self.lines]
        cells = [line.values for line in self.lines] + [{"estimate": v} for _, v in self.statistics]
        numbers = [
            PrintedNumber(Printed.parse(text), row, list(COLUMNS).index(column), Role())
            for row, values in enumerate(cells)
            for column, text in values.items()
        ]
        rows = [Row(label) for label in (*labels, *(label for label, _ in self.statistics))]
        return PrintedTable(name, rows, [(heading,) for heading in COLUMNS.values()], numbers)


def coefficient_tables(output: list[str]) -> list[Coefficients]:
    """Every such table in a command's output. A statistic belongs to the table after it."""
    tables: list[Coefficients] = []
    at = start = 0
    while at < len(output):
        heading, at = _HEADING.match(output[at]), at + 1
        if not heading or not re.search(r"\b[tz]\b|interval", heading["rest"], re.IGNORECASE):
            continue
        if "Obs" in heading["title"]:
            continue
        rest, end = heading["rest"], at
        while end < len(output) and ("|" in output[end] or "-+-" in output[end]):
            end += 1
        table = Coefficients(heading["outcome"].strip(), heading["title"].strip(), "[95%" in rest)
        columns = ["estimate", "se", *(["t", "p"] if "P>" in rest else [])]
        columns += ["beta"] if "Beta" in rest else ["ci_low", "ci_high"]
        table.lines = list(_lines(output[at:end], columns))
        table.statistics = list(_statistics(output[start:at]))
        # The lines under the closing rule, up to a blank one, still belong to this table.
        start = end
        while start < len(output) and output[start].strip():
            start += 1
        following = (n for n in range(end, start) if _HEADING.match(output[n]))
        start = end if next(following, None) else start
        table.statistics += _statistics(output[end:start])
        tables += [table] if table.lines else []
        at = end
    return tables


def _lines(texts: list[str], columns: list[str]) -> Iterator[Line]:
    heading = equation = ""
    follows_rule = False
    for text, following in zip(texts, [*texts[1:], ""], strict=True):
        left, _, right = text.partition("|")
        label, words = left.strip(), re.sub(r"\(fraction.*", "", right).split()
        if _RULE.match(text) or not label:
            heading, follows_rule = "", bool(_RULE.match(text))
            equation = "" if follows_rule else equation
            continue
        # An equation's name is set flush left. So is a long variable's, but levels follow that.
        is_first = follows_rule and not left.startswith(" ") and not label.endswith("#")
        if not words and is_first and (left.endswith("  ") or not _is_level(following)):
            equation = label
        elif not words:
            # A long interaction is broken after a #.
            heading = heading + label if heading.endswith("#") else label
        elif re.fullmatch(_NUMBER + "|-", words[0]) and "(" not in right.partition("(fraction")[0]:
            if heading.endswith("#"):
                label, heading = heading + label, ""
            if not _is_level(text):
                heading = ""
            lacks_test = len(words) == 4 and "beta" not in columns
            names = [name for name in columns if not (lacks_test and name in ("t", "p"))]
            values = {c: w for c, w in zip(names, words, strict=False) if re.fullmatch(_NUMBER, w)}
            yield Line(label, values, heading, equation)
        follows_rule = False


def _is_level(text: str) -> bool:
    """Levels end a space further left than names do, and lags end in a full stop."""
    return bool(re.match(r" *(\d[^|]*|\S[^|]*[ .] )\|", text))


def _statistics(texts: list[str]) -> Iterator[tuple[str, str]]:
    for text in texts:
        if re.match(r"Iteration|note:|rescale|initial|alternative|\(?[Ww]arning", text.strip()):
            continue
        if anova := _ANOVA.match(text):
            for name, value in zip(("SS", "df", "MS"), anova.groups()[1:], strict=True):
                yield f"{anova[1]} {name}", value
            text = text[anova.end() :]
        if clusters := _CLUSTERS.search(text):
            yield "Number of clusters", clusters[1]
        if diagnostic := _DIAGNOSTIC.match(text):
            yield diagnostic[1], diagnostic[2]
        test = _TEST.match(text)
        for found in _STATISTIC.finditer(text, test.end() if test else 0):
            label = " ".join(found["label"].split())
            yield f"{test[1]}: {label}" if test else label, found["value"]
