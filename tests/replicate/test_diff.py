"""Which build is the one before, and which of its numbers lead."""

import json

import pytest

from reproof.pipeline.previous_build import remember_numbers
from reproof.spec.project import Project


@pytest.fixture
def build(tmp_path):
    """`build(a=1)` leaves that number in the study a, as a run would; None removes its file."""
    project = Project(tmp_path)
    (tmp_path / "config/studies").mkdir(parents=True)
    for name in ("Snakefile", "config/studies/a.yaml", "config/studies/b.yaml"):
        (tmp_path / name).touch()

    def build(**numbers):
        remember_numbers(project)
        for study, value in numbers.items():
            project.output(study).mkdir(parents=True, exist_ok=True)
            file = project.output(study) / "numbers.csv"
            file.unlink(missing_ok=True)
            if value:
                file.write_text(f"key,value\nhidden,{value**3}\nI(x ** 2),{value}\n")

    return build


def test_builds_that_change_no_number_are_passed_over(build, reproof_in, tmp_path):
    build(a=1, b=5)
    assert "no earlier build" in reproof_in(tmp_path, "diff", status=2)
    for numbers in ({"a": 2}, {}, {"a": 2, "b": 5}, {"a": None, "b": None}, {"b": 5}, {"a": 2}):
        build(**numbers)
        output = reproof_in(tmp_path, "diff", status=1)
        assert output.startswith("2 of 4 numbers") and "a: I(x ** 2)  1 -> 2" in output
    build(b=6)
    output = reproof_in(tmp_path, "diff", status=1)
    assert output.startswith("2 of 4 numbers") and "b: I(x ** 2)  5 -> 6" in output


def test_a_number_of_the_prose_leads_one_that_moved_further(build, reproof_in, tmp_path):
    build(a=1)
    build(a=2)
    (tmp_path / "results/paper").mkdir()
    manifest = {"numbers": [["a", "I(x^2)", 2, "2.0"]]}
    (tmp_path / "results/paper/manifest.json").write_text(json.dumps(manifest))
    assert reproof_in(tmp_path, "diff", status=1).splitlines()[1:] == [
        "Shown in tables or prose (1):",
        "  a: I(x ** 2)  1 -> 2  (prose)",
        "Not shown in tables or prose (1):",
        "  a: hidden  1 -> 8",
    ]


def test_the_users_own_documents_count_as_prose(build, reproof_in, tmp_path):
    build(a=1)
    build(a=2)
    (tmp_path / "talk.tex").write_text(r"It is \result[2]{a::hidden}. % \result{a::I(x^2)}")
    (tmp_path / "results/build.json").write_text('{"read": ["talk.tex"]}')
    output = reproof_in(tmp_path, "diff", status=1)
    assert "a: hidden  1 -> 8  (prose)" in output and output.count("(prose)") == 1
