"""Small studies under cases/, each with the numbers that must come out or the words of a refusal.

In refuse.txt, each line is text that the message must contain (a|b: either).
"""

import csv
from pathlib import Path

import pytest

from reproof.errors import InputError
from reproof.pipeline.in_memory import compute
from reproof.spec.project import Project
from reproof.study.record import load_study

CASES = sorted(study.parent for study in Path(__file__).with_name("cases").glob("*/study.yaml"))


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def cases_with(file):
    chosen = [case for case in CASES if (case / file).exists()]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case.name)


def test_each_case_has_an_answer_or_a_refusal_and_not_both():
    assert [
        c.name for c in CASES if (c / "expect.csv").exists() == (c / "refuse.txt").exists()
    ] == []


@cases_with("refuse.txt")
def test_refusal(case):
    with pytest.raises(InputError) as caught:
        compute(load_study(case / "study.yaml"), Project(case))
    message = str(caught.value).replace(str(case), "").lower()
    for line in lines(case / "refuse.txt"):
        assert any(word in message for word in line.lower().split("|")), message


@cases_with("expect.csv")
def test_answer(case):
    numbers = compute(load_study(case / "study.yaml"), Project(case)).numbers
    for row in csv.DictReader(lines(case / "expect.csv")):
        value, tolerance = float(row["value"]), float(row["rtol"])
        expected = pytest.approx(value, rel=tolerance, abs=0 if value else tolerance)
        assert numbers[row["key"]] == expected, row["key"]
