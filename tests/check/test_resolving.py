"""`reproof resolve` changes only the mismatches that it names, and only for a sound reason."""

import pytest

from reproof.cli import main

STUDY = """\
data: data.csv
samples: {low: x < 4}
models:
  m: {formula: y ~ x, samples: [all, low]}
values:
  doubled: {value: "2 * `m/{sample}/x/estimate`", samples: [all, low]}
  typed: 1.6 + 0 * mean(x)
"""
# By hand, the slope is 4/5 in all four rows, and 1 in the first three.
PUBLISHED = "key;printed\n# Table 1\nm/all/x/estimate;1.60\nm/all/n;4\nm/low/x/estimate;2.00\n"


@pytest.fixture
def published(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.yaml").write_text(STUDY)
    (tmp_path / "data.csv").write_text("x,y\n1,1\n2,4\n3,3\n4,4\n")
    path = tmp_path / "data/published/s.csv"
    path.parent.mkdir(parents=True)
    path.write_text(PUBLISHED)
    return path


def test_a_placeholder_gives_each_sample_its_explanation(published):
    words = ["m/{sample}/x/estimate", "--explained-by", "doubled/{sample}"]
    assert main(["resolve", "s.yaml", *words]) == 0
    assert published.read_text() == (
        "key;printed;explained_by\n# Table 1\nm/all/x/estimate;1.60;doubled/all\n"
        "m/all/n;4;\nm/low/x/estimate;2.00;doubled/low\n"
    )


def test_accepting_a_fit_leaves_its_exact_numbers_checked(published):
    assert main(["resolve", "s.yaml", "m/all", "--accept", "Older data; see the note"]) == 0
    assert published.read_text() == (
        'key;printed;accepted\n# Table 1\nm/all/x/estimate;1.60;"Older data; see the note"\n'
        "m/all/n;4;\nm/low/x/estimate;2.00;\n"
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["m", "--explained-by", "doubled/all"], "does not explain m/low/x/estimate: it is 1.6"),
        (["m/all", "--explained-by", "typed"], "is a typed constant"),
        (["m/all", "--explained-by", "doubled/al"], "doubled/all"),
        (["m/all/n", "--accept", "Older data"], "has no mismatch"),
        (["m/all", "m/lo", "--accept", "Older data"], "m/lo"),
        (["m/all", "--accept", "TODO"], "is not a reason"),
        (["m/all", "--accept", ""], "is not a reason"),
        (["m/all"], "is required"),
    ],
)
def test_what_does_not_hold_is_refused_and_nothing_is_written(published, capsys, words, cause):
    assert main(["resolve", "s.yaml", *words]) == 2
    assert cause in capsys.readouterr().err
    assert published.read_text() == PUBLISHED
