"""`reproof import`: what it prints and writes, and what importing again leaves alone."""

import csv
import io
import shutil

import pytest
from tests.importers.conftest import WRITERS

from reproof.cli import main

HOURS = "  hours: {formula: hours ~ treat + age + school}\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    for name in ("study.yaml", "data.csv", "stargazer.txt", "texreg.txt"):
        shutil.copy(WRITERS / name, tmp_path)
    monkeypatch.chdir(tmp_path)

    def command(*words, status=0):
        found, printed = main([words[0], "study.yaml", *words[1:]]), capsys.readouterr()
        assert found == status, printed
        return printed.err if status else printed.out

    return command


@pytest.fixture
def published(tmp_path):
    return tmp_path / "data/published/study.csv"


def rows_of(text, **options):
    return list(csv.DictReader(io.StringIO(text), **options))


def test_print_gives_the_rows_and_writes_nothing(run, published):
    first = rows_of(run("import", "stargazer.txt", "--print"))[0]
    assert first == {
        "key": "short/all/treat/estimate",
        "printed": "0.317***",
        "source": "stargazer.txt",
        "table": "stargazer",
        "row": "Offered training",
        "column": "pay OLS (1)",
        "stars": "0.1 0.05 0.01",
    }
    assert not published.parent.exists()


def test_importing_again_adds_what_is_new_and_loses_no_edit(run, tmp_path, published):
    study = tmp_path / "study.yaml"
    whole = study.read_text()
    study.write_text(whole.replace(HOURS, ""))
    assert "column 'hours OLS (3)' matches none of" in run("import", "stargazer.txt")
    text = published.read_text()
    for old, new in (
        ("short/all/treat/se,", "long/all/treat/se,"),
        ("short/all/r2,", ","),
        ("long/all/n,240,", "long/all/n,241,"),
        ("Age in years,pay", "Age,pay"),
        ("\n", '\n# My "own" comment, kept as it is\n'),
    ):
        assert old in text
        text = text.replace(old, new, 1)
    published.write_text(text)
    assert "Added 0 rows" in run("import", "stargazer.txt")
    assert published.read_text() == text

    study.write_text(whole)
    assert "found keys for 16 of the rows already there" in run("import", "stargazer.txt")
    changed = set(published.read_text().splitlines()) - set(text.splitlines())
    assert len(changed) == 16
    assert all(line.startswith("hours/all/") for line in changed)
    assert "Added 44 rows" in run("import", "texreg.txt")


def test_a_row_that_was_typed_gains_its_place_and_keeps_its_files_style(run, published):
    published.parent.mkdir(parents=True)
    published.write_text("key;printed;accepted\nshort/all/treat/estimate;0,317;\n")
    run("import", "stargazer.txt")
    typed, *others = rows_of(published.read_text(), delimiter=";")
    assert (typed["printed"], typed["row"], len(others)) == ("0,317", "Offered training", 56)
    assert "57 printed numbers: 57 exact" in run("show", "checks")


def test_a_column_can_be_given_its_fit(run, tmp_path):
    (tmp_path / "t.csv").write_text(",(4),(5)\ntreat,0.412,0.399\n,(0.071),(0.066)\nN,198,198\n")
    rows = rows_of(run("import", "t.csv", "--fit", "5=long", "--print"))
    keys = ["long/all/treat/estimate", "long/all/treat/se", "long/all/n"]
    assert [row["key"] for row in rows if row["column"] == "(5)"] == keys
    assert not any(row["key"] for row in rows if row["column"] == "(4)")


def test_a_column_with_a_model_in_each_row_cannot_be_given_one_fit(run, tmp_path):
    table = ",Effect,SE\nShort,0.317,(0.065)\nLong,0.354,(0.053)\nOther,0.911,(0.123)\n"
    (tmp_path / "t.csv").write_text(table)
    message = run("import", "t.csv", "--fit", "Effect=long", status=2)
    assert "shows several models ('long', 'short')" in message


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--pages", "2"], "is not a PDF file, so --pages cannot apply"),
        (["--pages", "3-1"], "write pages as in 12-14,20"),
        (["--fit", "9=long"], "unknown column of stargazer '9'"),
        (["--fit", "1=lnog"], "did you mean 'long'?"),
        (["texreg.txt", "--fit", "1=long"], "could mean any of 'stargazer', 'texreg'"),
        (["absent.tex"], "absent.tex: there is no such file"),
    ],
)
def test_what_cannot_apply_is_refused(run, published, words, cause):
    assert cause in run("import", "stargazer.txt", *words, status=2)
    assert not published.exists()


def test_show_lays_the_verdicts_out_as_the_source_did(run, tmp_path):
    text = (tmp_path / "texreg.txt").read_text()
    (tmp_path / "texreg.txt").write_text(text.replace("0.317", "0.371"))
    run("import", "texreg.txt")
    lines = [line.split() for line in run("show", "checks").splitlines()]
    assert ["treat", "0.371***", "✗", "0.354***", "✓", "2.973***", "✓"] in [ln[:7] for ln in lines]
    assert ["Deviance", "315.863", "?"] in lines
    assert ["short/all/treat/estimate", "0.371***"] in [line[:2] for line in lines]


def test_show_gives_a_hint_once_for_all_the_fits_that_share_it(run, tmp_path, published):
    (tmp_path / "study.yaml").write_text(
        "data: data.csv\nsamples: {young: age < 40}\n"
        "models: {m: {formula: pay ~ treat, samples: [all, young]}}\n"
    )
    published.parent.mkdir(parents=True)
    published.write_text("key,printed\nm/all/treat/se,7.123\nm/young/treat/se,8.123\n")
    shown = run("show", "checks")
    assert shown.count("Hint for") == 1 and "Hint for m/all, m/young: " in shown


def test_the_report_counts_the_mismatches_that_the_verdicts_will(run, tmp_path):
    source = tmp_path / "stargazer.txt"
    source.write_text(source.read_text().replace("0.317***", "0.317*  "))
    assert "numbers paired, with 1 mismatch\n" in run("import", "stargazer.txt")
    assert ", 1 mismatch" in run("show", "checks")
