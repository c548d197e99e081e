"""A change reruns what depends on it, and nothing else, whatever its timestamp."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

import reproof

PAPER = {"paper", "pdf", "html", "record_build", "report_files"}
CHECKS = {"check_study:line", "scorecard", *PAPER}
EXHIBITS = {"tables:line", "figures:line", "workbook", *PAPER}
NUMBERS = {"numbers:line", "bands:line", *EXHIBITS, *CHECKS}
STUDY = "config/studies/line.yaml"
SCRIPT = "workflow/scripts/line.py"


def test_a_run_ends_with_the_verdicts_and_the_paper(first_build):
    closing = "\n".join(first_build[1].splitlines()[-8:])
    assert "1 printed number: 1 exact" in closing
    assert "1 of 1 claims hold" in closing
    assert "results/paper.pdf and results/paper.html" in closing


def test_a_run_prints_a_line_for_each_study_and_little_else(first_build):
    lines = first_build[1].splitlines()
    assert len(lines) < 12
    assert sum("] other: clean, estimate, numbers" in line for line in lines) == 1


def test_nothing_is_due_after_a_build_or_a_touch(built):
    for path in built.root.glob("[cdpw]*/**/*"):
        path.touch()
    assert built.due() == set()


@pytest.mark.parametrize(
    ("file", "old", "new", "due"),
    [
        ("data/raw/line.csv", "10.1", "10.2", {"clean:line", "estimate:line", *NUMBERS}),
        (STUDY, "y ~ x}", "y ~ x, vcov: hc1}", {"estimate:line", *NUMBERS}),
        (STUDY, "Dose", "Amount", EXHIBITS | CHECKS),
        (STUDY, "> 0", "> 1", CHECKS),
        (STUDY, "title: A line", "# A comment\ntitle: A line", set()),
        ("data/raw/line.yaml", "Response", "Effect", EXHIBITS),
        ("data/raw/line.yaml", "0.1", "0.2", {"bands:line", *CHECKS}),
        ("data/published/line.csv", "1.99", "1.98", CHECKS),
        ("paper/sections/line.tex", "The slope", "Its slope", PAPER),
        ("config/config.yaml", "A small", "A little", PAPER),
        (
            "config/config.yaml",
            "replications: 200",
            "replications: 300",
            {"simulate:line", *NUMBERS},
        ),
        (SCRIPT, "10)", "20)", {"simulate:line", *NUMBERS}),
        (SCRIPT, '"Dose"', '"Amount"', {"figures:line", *PAPER}),
    ],
)
def test_an_edit_reruns_exactly_what_depends_on_it(built, file, old, new, due):
    built.edit(file, old, new)
    assert built.due() == due


def test_older_data_reach_the_paper(built):
    built.edit("data/raw/line.csv", "10.1", "15.1")
    built.run()
    assert built.number("line", "main/all/x/estimate") == pytest.approx(2.99)
    assert "2.99" in (built.root / "results/paper.html").read_text(encoding="utf-8")
    # A mismatch does not stop the paper; it fails the check.
    assert "main/all/x/estimate is 2.99, printed as 1.99" in built.run("check", status=1)


def test_an_upgrade_of_the_engine_rebuilds_everything(built, tmp_path):
    engine = Path(reproof.__path__[0])
    shutil.copytree(engine.parent, tmp_path / "workflow")
    built.environment["PYTHONPATH"] = str(tmp_path / "workflow")
    assert built.due() == set()
    with (tmp_path / "workflow/reproof/keyed.py").open("a", encoding="utf-8") as file:
        file.write("\nCHANGED = True\n")
    assert {"clean:line", "estimate:other", "simulate:line", *NUMBERS} <= built.due()


def test_results_without_snakemakes_records_are_not_trusted(built):
    shutil.rmtree(built.root / ".snakemake")
    assert {"clean:line", "simulate:line", "estimate:other", *NUMBERS} <= built.due()


def test_choosing_other_studies_rebuilds_only_the_paper(built):
    assert built.due("--config", "studies=line") == {"scorecard", "workbook", *PAPER}


def test_a_failed_job_shows_its_cause_and_leaves_nothing_trusted(built):
    built.edit(STUDY, "y ~ x}", "y ~ xx}")
    output = built.run(status=1)
    assert "line.yaml, line 5 (models.main.formula): unknown column 'xx'" in output
    assert len(output.splitlines()) < 8
    assert not (built.root / "results/line/estimates").exists()
    # Asked for the paper alone, Snakemake would not miss a file that only lies on the way to it.
    assert "estimate:line" in built.due("results/paper.pdf")


@pytest.mark.not_preloaded
def test_a_live_run_refuses_another_and_a_killed_one_is_mended(built):
    stall = "def noise(rng, size):\n    open('started', 'w'); __import__('time').sleep(60)\n"
    built.edit(SCRIPT, "def noise(rng, size):\n", stall)
    process = built.start(start_new_session=True)
    while not (built.root / "started").exists() and process.poll() is None:
        time.sleep(0.05)
    assert "lock" in built.run(status=1)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    # What a job might have written before it was killed.
    (built.root / "results/line/simulations").mkdir(exist_ok=True)
    built.edit(SCRIPT, stall, "def noise(rng, size):\n")
    assert "line: simulate" in built.run("results/line/simulations")


@pytest.mark.parametrize(
    ("file", "old", "new", "redone"),
    [
        (STUDY, "> 0", "> 5", CHECKS),
        ("paper/sections/line.tex", "The slope", "Its slope", PAPER),
    ],
)
def test_an_edit_during_a_run_is_not_trusted_once_it_is_undone(built, file, old, new, redone):
    edit = f"p = Path({file!r}); p.write_text(p.read_text().replace({old!r}, {new!r}))"
    start = "def noise(rng, size):\n"
    built.edit(SCRIPT, start, f"from pathlib import Path\n\n\n{start}    {edit}\n")
    built.run()
    assert new in (built.root / file).read_text(encoding="utf-8")
    built.edit(file, new, old)
    assert redone <= built.due()


def test_every_study_is_validated_before_any_job(unbuilt):
    unbuilt.edit("config/studies/other.yaml", "formula", "formla")
    output = unbuilt.run("--config", "studies=line", status=2)
    assert "other.yaml, line 2" in output
    assert "did you mean 'formula'" in output
    assert "Traceback" not in output
    assert not (unbuilt.root / "results").exists()


@pytest.mark.parametrize(("setting", "advice"), [("studies=lime", "'line'"), ("sead=1", "'seed'")])
def test_a_misspelled_setting_is_refused(unbuilt, setting, advice):
    assert f"did you mean {advice}" in unbuilt.run("--config", setting, status=2)


def test_raw_data_that_fail_their_checksum_are_refused(unbuilt):
    unbuilt.edit("data/raw/line.yaml", "columns:", f"sha256: {'ab' * 32}\ncolumns:")
    assert "checksum" in unbuilt.run("results/line/data", status=1)


def test_an_unknown_key_in_the_prose_fails_the_build(built):
    built.edit("paper/sections/line.tex", "x/estimate", "x/estimat")
    assert "did you mean 'main/all/x/estimate'" in built.run(status=1)


def test_a_claim_that_stops_holding_fails_the_check(built):
    built.run("check")
    built.edit(STUDY, "> 0", "> 5")
    output = built.run("check", status=1)
    assert 'the claim "The slope is positive" no longer holds: main/all/x/estimate = 1.99' in output


def test_the_command_prints_the_pipelines_numbers(built, monkeypatch):
    from reproof.pipeline.in_memory import compute
    from reproof.spec.project import Project
    from reproof.study.record import load_study

    monkeypatch.chdir(built.root)
    printed = compute(load_study(built.root / STUDY), Project()).numbers.to_csv()
    assert printed == (built.root / "results/line/numbers.csv").read_text(encoding="utf-8")


def test_a_result_that_was_edited_by_hand_is_made_again(built):
    built.edit("data/published/line.csv", "1.99", "7.77")
    built.edit("results/line/numbers.csv", "main/all/x/estimate,1.99", "main/all/x/estimate,7.77")
    assert "is 1.99, printed as 7.77" in built.run("check", status=1)


def test_a_dry_run_names_the_studies_and_changes_nothing(built):
    built.edit("data/raw/other.csv", "4,5", "4,6")
    lines = built.run("-n", "--config", "title=Another").splitlines()
    assert [line.split(",")[0] for line in lines if line.startswith(("line", "other"))] == [
        "other: clean"
    ]
    built.edit("data/raw/other.csv", "4,6", "4,5")
    assert built.due() == set()


def test_a_deleted_figure_and_a_deleted_study_leave_no_result(built):
    built.edit(STUDY, "figures:\n  cloud: {kind: script, title: The data}\n", "")
    (built.root / "config/studies/other.yaml").unlink()
    built.run("results/paper.html")
    assert "The data" not in (built.root / "results/paper.html").read_text(encoding="utf-8")
    assert not (built.root / "results/line/figures").exists()
    assert not (built.root / "results/other").exists()


def test_prose_in_a_linked_folder_is_followed(built):
    (built.root / "paper/sections").rename(built.root / "elsewhere")
    (built.root / "paper/sections").symlink_to(built.root / "elsewhere")
    assert built.due() == set()
    built.edit("elsewhere/line.tex", "The slope", "Its slope")
    assert built.due() == PAPER


def test_a_partial_build_counts_no_verdict_that_is_out_of_date(built):
    built.edit("data/raw/line.csv", "10.1", "15.1")
    output = built.run("results/line/tables/estimates.tex")
    assert "2.990" in (built.root / "results/line/tables/estimates.tex").read_text("utf-8")
    assert "not up to date: line" in output
    assert "1 exact" not in output
    assert "The paper" not in output


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is not installed")
def test_one_study_is_a_paper_of_its_own_and_leaves_the_whole_alone(built):
    assert "The paper: results/line.pdf" in built.run("results/line.pdf")
    text = subprocess.check_output(["pdftotext", built.root / "results/line.pdf", "-"], text=True)
    assert text.startswith("A line")
    assert "The slope is 1.99" in text
    assert "other" not in text
    assert built.due() == set()
