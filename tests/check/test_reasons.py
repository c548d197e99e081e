import pytest

from reproof.check.published import read_published

HEADER = "key,printed,source,note,accepted"


@pytest.fixture
def read(tmp_path):
    def read(*lines):
        (tmp_path / "study.csv").write_text("\r\n".join(lines), encoding="utf-8-sig", newline="")
        return read_published(tmp_path / "study.csv")[-1]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "TODO",
        "todo: ask the authors",
        "To do",
        "TBD",
        "FIXME",
        "XXX",
        "?",
        "...",
        "#N/A",
        "#REF!",
        "#DIV/0!",
        "#NAME?",
        "#NV",
        "Err:502",
        "NaN",
        "<NA>",
        "null",
        "N.A.",
        "yes",
        "TRUE",
        "1",
        "ok",
        "x",
        "pending",
        "to be confirmed",
        "Table 2",
        "p. 14",
        "Table IV",
    ],
)
def test_a_placeholder_is_no_reason(read, text):
    value = read(HEADER, f"k,1.5,,,{text}")
    assert not value.accepted
    assert value.not_accepted.startswith(f"'{text}' under `accepted` is not a reason")


@pytest.mark.parametrize(
    "text",
    [
        "Misprint",
        "typo",
        "Table 2 has a misprint",
        "No definition gives it",
        "Todorov confirms it",
        "x is rounded in the file",
        "#3 of the erratum",
        "印刷错误",
    ],
)
def test_a_reason_is_kept(read, text):
    assert read(HEADER, f"k,1.5,,,{text}").accepted == text


@pytest.mark.parametrize(
    "row",
    [
        "k,1.5,Card, Krueger, and others",
        "k,1.5,Card (1995),see the text, second paragraph",
        "k,1.5,Card, 1995,from the working paper",
    ],
)
def test_text_that_an_unquoted_comma_pushed_along_is_no_reason(read, row):
    value = read(HEADER, 'j,1,"two\nlines",,', row)
    assert not value.accepted
    assert "unquoted comma" in value.not_accepted


@pytest.mark.parametrize(
    "lines",
    [
        ("key, printed, source, note, accepted", "k,1.5, Card, , A misprint"),
        (HEADER, "k, 1.5, Card, , A misprint"),
        (HEADER, 'k,1.5,"Card, 1995, Table 2",,A misprint'),
        (HEADER, 'k,1.5, "Card, 1995",, "A misprint"'),
        (HEADER, "k,1.5,Card, =1+1,A misprint"),
    ],
)
def test_spaces_that_are_a_habit_spill_nothing(read, lines):
    assert read(*lines).accepted == "A misprint"


def test_the_failure_says_why_the_reason_does_not_count(run_study, reviewed):
    results = run_study("data: data.csv\nvalues: {top: max(x)}", {"x": [1, 3]})
    assert reviewed(results, "key,printed,accepted\ntop,4,TODO\ntop,3,TODO\n").failures() == [
        "study: top is 3, printed as 4; 'TODO' under `accepted` is not a reason; "
        "say in words why the number differs"
    ]
