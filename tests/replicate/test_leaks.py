"""A package holds what its build read and made, and no trace of private data."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

SECRET = "Zyxwvut"
ROWS = "name,pay,age\n" + "".join(f"{SECRET}{i},{900 + i * i % 17},{25 + i}\n" for i in range(12))
PUBLIC = "redistributable: true\n"
STUDY = "data: {}\nmodels: {{main: {{formula: pay ~ age}}}}\n"


def write(checkout, files):
    for name, text in files.items():
        (checkout.root / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout.root / name).write_text(text, encoding="utf-8")


@pytest.fixture
def project(built):
    """The small project, with its own two data files marked public."""
    codebook = (built.root / "data/raw/line.yaml").read_text()
    write(built, {"data/raw/line.yaml": PUBLIC + codebook, "data/raw/other.yaml": PUBLIC})
    return built


def add_rules(checkout, rules, *targets):
    checkout.edit("Snakefile", "EVERYTHING,", f"EVERYTHING,\n        {list(targets)},")
    with (checkout.root / "Snakefile").open("a") as snakefile:
        snakefile.write(rules)


def names_in(path):
    with zipfile.ZipFile(path) as archive:
        return {name.removeprefix("replication/") for name in archive.namelist()}


def make(folder, *targets):
    """Run the package's Makefile on its own engine, with this environment for its .venv."""
    if not (folder / ".venv").exists():
        (folder / ".venv").symlink_to(Path(sys.executable).parents[1])
    environment = os.environ | {"PYTHONPATH": str(folder / "workflow"), "PATH": os.defpath}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [shutil.which("make"), "CORES=2", *targets]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_what_the_build_did_not_use_is_left_out_and_named(project, reproof_in, leaks, tmp_path):
    strays = [
        *("workflow/scratch/rows.jsonl", "workflow/scripts/unused.py", "paper/rows.html"),
        *("paper/old.tex", "config/rows.yaml", "results/failed/data/pay.csv", "results/rows.tex"),
        *("results/line/rows.txt", "data/derived/old.csv", "notes.md"),
    ]
    write(project, {name: f"# {ROWS}".replace("\n", " ") for name in strays})
    write(project, {"results/line/tables/rows.tex": ROWS, "paper/note.tex": "A note.\n"})
    for suffix in ("pdf", "svg"):
        figure = project.root / f"results/line/figures/cloud.{suffix}"
        shutil.copy(figure, project.root / f"paper/logo.{suffix}")
    project.edit("paper/sections/line.tex", "The", r"\input{note}\includegraphics{logo} The")
    output = reproof_in(project.root, "package", path := tmp_path / "package.zip")
    assert leaks(path, SECRET) == []
    assert {"paper/note.tex", "paper/logo.pdf", "paper/logo.svg"} <= names_in(path)
    listed = output.partition("Left out, because the build does not use them:\n")[2]
    named = [line.strip() for line in listed.splitlines() if line.startswith("  ")]
    assert [stray for stray in strays if not stray.startswith(tuple(named))] == []
    assert [name for name in named if not any(stray.startswith(name) for stray in strays)] == []


def test_a_licence_that_could_be_another_files_is_refused(project, reproof_in, tmp_path):
    write(project, {"data/raw/other.tsv": ROWS.replace(",", "\t")})
    output = reproof_in(project.root, "package", tmp_path / "package.zip", status=2)
    assert "could just as well describe other.tsv; add `file: NAME`" in output


CHAIN = {
    "data/raw/pay_1.csv": ROWS,
    "data/raw/pay_1.yaml": "redistributable: false\n",
    "data/raw/other.yaml": PUBLIC + "file: other.csv\n",
    "data/raw/other.tsv": ROWS.replace(",", "\t"),
    "data/raw/factor.txt": "3\n",
    "data/raw/factor.yaml": PUBLIC,
    "workflow/scripts/weights.json": f'{{"{SECRET}": 2}}',
    "workflow/prepare/all.py": (
        'import pandas as pd\n\nINPUTS = {"waves": "data/raw/pay_*.csv"}\n\n\n'
        "def prepare(waves):\n    return pd.concat(waves.values())\n"
    ),
    "config/studies/stem.yaml": "data: data/raw/other.tsv\n",
    "config/studies/copied.yaml": STUDY.format("data/derived/copy.parquet"),
    "config/studies/untraced.yaml": "data: data/derived/untraced.csv\n",
    "config/studies/opened.yaml": "computations: extra\n",
    "workflow/scripts/opened.py": (
        "import json\n\n\ndef extra(results):\n"
        "    return json.load(open('workflow/scripts/' + 'weights' + '.json'))\n"
    ),
    "config/studies/other.yaml": (
        "data: data/derived/sorted.csv\nmodels: {main: {formula: y ~ x}}\ncomputations: extra\n"
    ),
    "workflow/scripts/other.py": (
        "from helper import scaled\n\n\ndef extra(results):\n"
        "    return {'factor': scaled(open('data/raw/factor.txt').read())}\n"
    ),
    "workflow/scripts/helper.py": "def scaled(text):\n    return 2 * float(text)\n",
    "workflow/rules/clean.smk": """
rule sort:
    input: "data/raw/other.csv"
    output: "data/derived/sorted.csv"
    log: "logs/sort.log"
    shell: "tools/sort.py {input} > {output} 2> {log}"
""",
    "tools/sort.py": (
        "#!/usr/bin/env python\nimport sys\n\nimport pandas as pd\n\n"
        "pd.read_csv(sys.argv[1]).sort_values('y').to_csv(sys.stdout, index=False)\n"
    ),
}
RULES = """
include: "workflow/rules/clean.smk"

rule copy:
    input: "data/derived/all.parquet"
    output: "data/derived/copy.parquet"
    shell: "cp {input} {output}"

rule untraced:
    output: "data/derived/untraced.csv"
    shell: "cp ELSEWHERE {output}"

rule listing:
    input: "results/copied/data"
    output: "paper/listing.tex"
    shell: "cat {input}/*.csv > {output}"
"""


def test_what_is_derived_from_private_data_is_private(project, reproof_in, leaks, tmp_path):
    write(project, CHAIN)
    (project.root / "tools/sort.py").chmod(0o755)
    (elsewhere := tmp_path / "elsewhere.csv").write_text(ROWS)
    add_rules(project, RULES.replace("ELSEWHERE", str(elsewhere)), "paper/listing.tex")
    output = reproof_in(project.root, "package", path := tmp_path / "package.zip")
    assert leaks(path, SECRET) == []
    assert (
        "Left out data/raw/other.tsv, because data/raw/other.yaml describes another file" in output
    )
    assert "sort.log" not in output
    assert "Left out workflow/scripts/weights.json, because" in output
    assert "Left out data/derived/untraced.csv, because its rule lists no data file" in output
    assert "data/derived/all.parquet, data/derived/copy.parquet, paper/listing.tex" in output
    assert "some of their numbers: copied, opened, stem, untraced." in output
    assert "data/raw/pay_1.csv" in (project.root / ".gitignore").read_text()
    names = names_in(path)
    assert {"data/raw/other.csv", "data/raw/factor.txt", "workflow/prepare/all.py"} <= names
    assert not [name for name in names if name.startswith("data/derived/") and ".yaml" not in name]

    shutil.unpack_archive(path, tmp_path)
    # Unlike unzip, Python does not restore permissions.
    with zipfile.ZipFile(path) as archive:
        mode = archive.getinfo("replication/tools/sort.py").external_attr >> 16
    (unpacked := tmp_path / "replication").joinpath("tools/sort.py").chmod(mode)
    assert (
        "| data/derived/sorted.csv | data/raw/other.csv |" in (unpacked / "README.md").read_text()
    )
    assert "put data/raw/pay_1.csv in place" in make(unpacked, "all", "check")
    shutil.copy(project.root / "data/raw/pay_1.csv", unpacked / "data/raw")
    output = reproof_in(unpacked, "verify", "--against", path)
    assert output.endswith(
        "because their data are missing: opened, stem, untraced.\nVerified in part.\n"
    )


def test_a_package_that_would_not_build_is_not_written(project, reproof_in, tmp_path):
    write(project, {"tools/lookup.csv": "x,y\n9,9\n"})
    rule = (
        '\nrule joined:\n    input: "data/raw/other.csv"\n    output: "data/derived/joined.csv"\n'
    )
    add_rules(
        project, rule + '    shell: "cp {input} {output}; tail -n 1 tools/*.csv >> {output}"\n'
    )
    project.edit("config/studies/other.yaml", "data/raw/other.csv", "data/derived/joined.csv")
    output = reproof_in(project.root, "package", path := tmp_path / "package.zip", status=2)
    assert "the package would not build" in output
    assert "listed under its `input`" in output
    assert not path.exists()
