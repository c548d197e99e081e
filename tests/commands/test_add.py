import gzip
import hashlib
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import reproof
from reproof.data.provenance.privacy import update_gitignore, why_private
from reproof.spec.source import load_provenance


def test_a_stata_file_brings_its_labels_and_is_private_by_default(project, command, tmp_path):
    original = tmp_path / "My Survey (v2).DTA"
    labels = {"wage": "Wage: $ an hour # 1976", "no": "null"}
    frame = pd.DataFrame({"id": [1, 2, 3], "wage": [4.0, 5, 9], "no": [1, 0, 1]})
    frame.to_stata(original, write_index=False, variable_labels=labels)
    assert command("add", original).status == 0
    copy = Path("data/raw/my_survey_v2.dta")
    assert copy.read_bytes() == original.read_bytes()
    provenance = load_provenance(copy)
    assert provenance.sha256 == hashlib.sha256(copy.read_bytes()).hexdigest()
    assert not provenance.redistributable
    assert {name: entry.label for name, entry in provenance.columns.items()} == labels | {
        "id": None
    }
    drafted = reproof.run("my_survey_v2")
    assert drafted.numbers["first/all/Intercept/estimate"] == pytest.approx(6)
    assert labels["wage"] in str(drafted.tables["summary"])
    assert drafted.checks.empty


@pytest.mark.parametrize(
    ("beside", "is_kept"),
    [
        ("sha256: '{digest}'", True),
        ("title: No checksum", False),
        ("sha256: '{digest}'\nfile: pay.csv", False),
    ],
)
def test_a_codebook_comes_along_only_if_it_has_the_checksum(project, tmp_path, beside, is_kept):
    original = tmp_path / "pay.csv"
    original.write_text("x,y\n1,2\n3,5\n")
    digest = hashlib.sha256(original.read_bytes()).hexdigest()
    text = beside.format(digest=digest)
    (tmp_path / "pay.yaml").write_text(f"redistributable: true\n{text}\n")
    added = reproof.add(original, name="renamed")
    assert load_provenance(added.data).redistributable == is_kept
    assert ("renamed.csv" not in Path(".gitignore").read_text()) == is_kept


@pytest.mark.parametrize(
    "content",
    [
        'GDP per head,2019,on,"a: b, [c]",é/h,GDPperhead\n5,2,3,4,5,1\n1,3,5,7,2,3\n4,1,1,1,1,8\n',
        "name,city\nAda,Rome\nBo,Oslo\n",
        "x,y\n1,2\n",
        "x,x,y,z\n1,2,3,1\n4,5,7,2\n2,2,2,word\n",
        "x;y\n1,5;.\n2,25;3\n",
    ],
)
def test_the_draft_runs_as_it_is(project, command, tmp_path, content):
    (tmp_path / "odd.csv").write_text(content, encoding="utf-8")
    assert command("add", tmp_path / "odd.csv").status == 0
    assert command("show", "odd").status == 0
    assert command("show", "odd", "data").status == 0


def test_the_draft_of_a_panel_describes_neither_its_units_nor_its_years(project, tmp_path):
    rows = range(40)
    panel = {
        "nr": [13 + 4 * (row // 4) for row in rows],
        "Year": [1980 + row % 4 for row in rows],
        "firm_id": [row % 7 for row in rows],
        "treated": [int(row >= 20) for row in rows],
        "paid": [row % 3 for row in rows],
    }
    pd.DataFrame(panel).to_csv(tmp_path / "panel.csv", index=False)
    assert "variables: [treated, paid]" in reproof.add(tmp_path / "panel.csv").study.read_text()


def test_options_settle_an_ambiguous_file_and_reach_the_study(project, command, refused, tmp_path):
    with pd.ExcelWriter(book := tmp_path / "book.xlsx") as writer:
        for sheet, values in {"Old": [1, 5, 2], "New": [2, -99, 6]}.items():
            pd.DataFrame({"x": values, "y": 1}).to_excel(writer, sheet_name=sheet, index=False)
    assert "`--sheet NAME`" in refused("add", book)
    assert command("add", book, "--name", "new", "--sheet", "New", "--missing=-99").status == 0
    assert reproof.run("new").numbers["summary/all/x/mean"] == 4


def test_a_file_that_is_already_in_place_stays(project, command):
    Path("data/raw/mine.csv").write_text("x,y\n3,2\n1,5\n")
    assert command("add", "data/raw/mine.csv").status == 0
    assert load_provenance(Path("data/raw/mine.csv")).sha256


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("absent.csv", [], "absent.csv"),
        ("my paper", [], "is a folder"),
        ("notes.docx", [], "are not read"),
        ("broken.dta", [], "cannot be read as Stata data"),
        ("example.csv", [], "config/studies/example.yaml: already exists"),
        ("wage.tsv", [], "would share data/raw/wage.yaml with data/raw/wage.csv"),
        ("paper.csv", [], "give a name with --name"),
        ("good.csv", ["--name", "../up"], "only letters"),
        ("good.csv", ["--decimal", "coma"], "did you mean 'comma'?"),
    ],
)
def test_nothing_is_written_for_bad_input(project, refused, tmp_path, file, options, message):
    if file not in ("absent.csv", "my paper"):
        (tmp_path / file).write_text("x,y\n3,2\n1,5\n")
    assert message in refused("add", tmp_path / file, *options)


def test_outside_a_project_it_points_to_init(tmp_path, monkeypatch, refused):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text("x,y\n3,2\n1,5\n")
    assert "reproof init" in refused("add", "mine.csv")


@pytest.fixture
def waves(tmp_path):
    for number in (1, 2):
        (tmp_path / f"Wave {number}.csv").write_text(f"x,y\n3,2\n1,{number}\n")
    return sorted(tmp_path.glob("Wave*"))


def test_several_files_are_added_with_or_without_studies(project, command, waves):
    assert command("add", *waves, "--no-study").status == 0
    assert all(load_provenance(Path(f"data/raw/wave_{n}.csv")).sha256 for n in (1, 2))
    assert not [*Path("config/studies").glob("wave*"), *Path("data/published").glob("wave*")]
    added = reproof.add(["data/raw/wave_1.csv", "data/raw/wave_2.csv"])
    assert [reproof.run(one.study).numbers["summary/all/y/mean"] for one in added[:1]] == [1.5]
    assert added[1].study == Path("config/studies/wave_2.yaml")


def test_several_files_are_added_together_or_not_at_all(project, refused, waves, tmp_path):
    (tmp_path / "wave_1.tsv").write_text("x\ty\n3\t2\n1\t5\n")
    assert "absent.csv" in refused("add", *waves, tmp_path / "absent.csv")
    assert "data/raw/wave_1.yaml" in refused("add", *waves, tmp_path / "wave_1.tsv")
    assert "--name works with one file only" in refused("add", *waves, "--name", "both")


def stageable():
    subprocess.run(["git", "init", "--quiet"], check=True)
    command = ["git", "ls-files", "-z", "--others", "--exclude-standard"]
    return subprocess.check_output(command, encoding="utf-8").split("\0")


@pytest.mark.parametrize("gitignore", [None, b"/results/*\r\n/logs/", b"/data/derived/\n"])
def test_private_data_stay_out_of_git_until_they_are_marked(project, command, gitignore):
    Path(".gitignore").write_bytes(gitignore) if gitignore else Path(".gitignore").unlink()
    Path("data/derived").mkdir()
    private = ["pay [2020].csv", "data/raw/earlier.csv", "data/derived/all.csv"]
    for name in private:
        Path(name).write_text("x,y\n3,2\n1,5\n")
    Path("data/raw/earlier.yaml").write_text("redistributable: false\n")
    assert command("add", private[0]).status == 0
    assert not {*private, "data/raw/pay_2020.csv"} & set(stageable())
    assert {"data/raw/pay_2020.yaml", "data/raw/wage.csv"} <= set(stageable())
    assert Path(".gitignore").read_bytes().startswith(gitignore or b"")

    codebook = Path("data/raw/pay_2020.yaml")
    codebook.write_text(codebook.read_text().replace(": false", ": true"))
    update_gitignore(Path())
    assert "data/raw/pay_2020.csv" in stageable()
    assert not set(private) & set(stageable())


def test_a_private_file_that_git_already_tracks_is_named(project, command):
    Path("data/raw/Mine.csv").write_text("x,y\n3,2\n1,5\n")
    subprocess.run("git init --quiet && git add --all", shell=True, check=True)
    assert "`git rm --cached data/raw/Mine.csv`" in command("add", "data/raw/Mine.csv").out


def test_a_yaml_file_licenses_one_file(project, refused):
    def public():
        return [
            f.suffix for f in sorted(Path("data/raw").glob("d.?sv")) if not why_private(project, f)
        ]

    Path("data/raw/d.csv").write_text("x,y\n3,2\n1,5\n")
    Path("data/raw/d.pdf").write_text("Its questionnaire")
    Path("data/raw/d.yaml").write_text("redistributable: true\n")
    assert public() == [".csv"]
    Path("data/raw/d.tsv").write_text("name\tpay\nA\t2\nB\t3\n")
    assert public() == []
    assert "would share data/raw/d.yaml" in refused("add", "data/raw/d.tsv")
    digest = hashlib.sha256(Path("data/raw/d.csv").read_bytes()).hexdigest()
    for line in ("file: d.csv", f"sha256: {digest}"):
        Path("data/raw/d.yaml").write_text(f"redistributable: true\n{line}\n")
        assert public() == [".csv"]


def test_add_and_show_list_the_lines_skipped_in_a_compressed_file(project, command, tmp_path):
    text = b"Pay by town\n\ntown,pay\nOslo,1\nRome,4\nTotal,5\n"
    (tmp_path / "Pay.csv.gz").write_bytes(gzip.compress(text))
    added = command("add", tmp_path / "Pay.csv.gz").out
    assert load_provenance(Path("data/raw/pay.csv.gz")).sha256
    for output in (added, command("show", "pay").out, command("show", "pay", "data").out):
        assert "pay.csv.gz: skipped lines 1-2: above the header" in output
        assert "pay.csv.gz: skipped line 6: totals" in output
