"""verify and diff, on real builds."""

import shutil

import pytest


@pytest.mark.not_preloaded
def test_a_rebuild_elsewhere_is_the_same_byte_for_byte(built, reproof_in):
    assert {"paper.pdf", "tables.xlsx"} <= {path.name for path in built.root.glob("results/*")}
    assert "the same, byte for byte" in reproof_in(built.root, "verify")


def test_unseeded_random_numbers_fail_verification(built, reproof_in):
    unseeded = "__import__('numpy').random.default_rng().normal"
    built.edit(
        "workflow/scripts/line.py",
        "def noise",
        f"def luck(results):\n    return {{'luck': {unseeded}()}}\n\n\ndef noise",
    )
    built.edit("workflow/scripts/line.py", 'column("y")', f'column("y") + {unseeded}(size=5)')
    built.edit("config/studies/line.yaml", "claims:", "computations: luck\nclaims:")
    built.run()
    output = reproof_in(built.root, "verify", status=1)
    assert "line: luck" in output
    assert "line/figures/cloud.svg" in output
    assert "draws random numbers" in output


def test_results_that_are_out_of_date_are_not_blamed_on_random_numbers(built, reproof_in):
    built.edit("data/raw/other.csv", "4,5", "4,6")
    output = reproof_in(built.root, "verify", status=1)
    assert "changed since its last build" in output
    assert "random" not in output


def test_numbers_that_a_package_withheld_are_no_difference(built, reproof_in, tmp_path):
    shutil.copytree(built.root / "results", stored := tmp_path / "stored")
    lines = (stored / "other/numbers.csv").read_text().splitlines(keepends=True)
    (stored / "other/numbers.csv").write_text("".join(lines[:-1]))
    output = reproof_in(built.root, "verify", "--against", stored, "--tolerance", "0")
    assert "only the rebuild has them: 1 number" in output


def test_diff_names_the_numbers_that_moved(built, reproof_in, tmp_path):
    shutil.copytree(built.root / "results", before := tmp_path / "before")
    assert reproof_in(built.root, "diff", before).startswith("0 of")
    built.edit(
        "results/other/numbers.csv", "main/all/x/estimate,1.1", "main/all/x/estimate,1.100001"
    )
    built.edit("results/other/numbers.csv", "main/all/n,4", "main/all/n,4.000000001")
    output = reproof_in(built.root, "diff", before, status=1)
    (move,) = output.splitlines()[2:]
    assert move.startswith("  other: main/all/x/estimate  1.1 -> 1.100001  (table ")
    assert "no finished build" in reproof_in(built.root, "diff", tmp_path, status=2)


def test_diff_alone_compares_with_the_last_build_that_differed(built, reproof_in):
    assert "no earlier build" in reproof_in(built.root, "diff", status=2)
    built.edit("config/studies/other.yaml", "y ~ x", "y ~ x - 1")
    built.run("results/other/numbers.csv")
    partial = reproof_in(built.root, "diff", status=1)
    assert "since the build before" in partial
    assert partial.index("x/se ") < partial.index("Not shown") < partial.index("x/t ")
    built.run("results/other/checks.csv")
    assert reproof_in(built.root, "diff", status=1) == partial


def test_a_long_diff_says_where_and_an_empty_one_is_refused(built, reproof_in, tmp_path):
    shutil.copytree(built.root / "results", before := tmp_path / "before")
    (before / "other/numbers.csv").write_text("key,value\n")
    count = len(built.rows("results/other/numbers.csv"))
    assert reproof_in(built.root, "diff", before, status=1).endswith(f"  other: main  {count}\n")
    (before / "build.json").write_text('{"studies": ["third"], "not_run": [], "config": {}}')
    assert "no study in common" in reproof_in(built.root, "diff", before, status=2)


RULES = """
rule copy:
    input: "data/raw/other.csv"
    output: "data/derived/copy.csv"
    shell: "cp {input} {output}"

rule beside:
    input: "data/derived/copy.csv"
    output: "data/beside.csv"
    shell: "cp {input} {output}; echo 5,${{STEP:-6}} >> {output}; echo >> data/raw/runs.txt"
"""


def test_verify_makes_derived_data_again_and_leaves_the_project_alone(built, reproof_in):
    with (built.root / "Snakefile").open("a") as snakefile:
        snakefile.write(RULES)
    built.edit("config/studies/other.yaml", "data/raw/other.csv", "data/beside.csv")
    built.environment["STEP"] = "7"
    built.run()
    data = [path for path in (built.root / "data").rglob("*") if path.is_file()]
    before = [(path.read_bytes(), path.stat().st_mtime_ns) for path in data]
    assert "other: main/all/x/estimate" in reproof_in(built.root, "verify", status=1)
    assert [(path.read_bytes(), path.stat().st_mtime_ns) for path in data] == before
