"""Exercises are written in a section, shown at the end of its part, and answered in an appendix."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Exercise(NamedTuple):
    """`question` and `answer` are the commands that read them from the tree."""

    number: int
    section_label: str
    question: str
    answer: str


@dataclass
class Exercises:
    """The paper's exercises, numbered in the order in which the sections give them."""

    given: list[Exercise] = field(default_factory=list)
    shown: int = 0

    def questions(self) -> str:
        """The LaTeX of the questions that are not yet shown, under a heading, if there are any."""
        waiting, self.shown = self.given[self.shown :], len(self.given)
        items = [
            _item(each, f" (Section~\\ref{{{each.section_label}}}).", each.question)
            for each in waiting
        ]
        return _under("\\section*{Exercises}", items)

    def answers(self) -> str:
        items = [_item(each, ".", each.answer) for each in self.given]
        return _under("\\section{Answers to the exercises}", items)


def _item(exercise: Exercise, after_number: str, body: str) -> str:
    return f"\\noindent\\textbf{{Exercise~{exercise.number}}}{after_number} {body}"


def _under(heading: str, items: list[str]) -> str:
    return f"\\keeproom{heading}\n\n" + "\n\n\\medskip\n\n".join(items) if items else ""
