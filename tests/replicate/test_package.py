"""The replication package, the Overleaf zip and the report, on real builds."""

import hashlib
import re
import shutil
import subprocess

import pytest

from reproof.replicate.readme import STORAGE, ticked
from reproof.replicate.software import software_files
from reproof.spec.project import Project

SECRETS = ("Zyxwvut", "918273.645", "918,27", "91827")
PRIVATE = {
    "data/raw/payroll.csv": "name,pay,age\nZyxwvut,918273.645,50\nB,2,31\nB,3,40\nC,5,28\nC,4,33\n",
    "data/raw/payroll.yaml": """\
source: The payroll office
notes: Zyxwvut earns most
columns:
  pay: {label: Pay, description: Up to 918273.645}
""",
    "data/raw/unused.csv": "name\nZyxwvut\n",
    "workflow/scripts/extract.csv": "name\nZyxwvut\n",
    "config/studies/pay.yaml": """\
data: data/raw/payroll.csv
models:
  main: {formula: log(pay) ~ age}
  named: {formula: "log(pay) ~ 0 + C(name)"}
influence:
  age: {model: main, term: age, by: name}
values:
  top: max(pay)
tables:
  described: {kind: summary, variables: pay, by: name}
figures:
  cloud: {kind: scatter, x: age, y: pay, names: name}
""",
    "data/raw/line.yaml": "redistributable: true\nlicence: CC0\ncolumns: {y: {rounding: 0.1}}\n",
    "data/raw/other.yaml": "redistributable: true\n",
}
SECTIONS = (
    "Overview",
    "Data Availability and Provenance Statements",
    "License for Data",
    "Summary of Availability",
    "Dataset list",
    "Computational requirements",
    "Controlled Randomness",
    "Description of programs/code",
    "License for Code",
    "Instructions to Replicators",
    "List of tables/figures and programs",
)


def test_a_package_numbers_exhibits_as_the_paper_does_and_says_what_is_amiss(
    built, reproof_in, tmp_path
):
    for name in ("data/raw/line.yaml", "data/raw/other.yaml"):
        (built.root / name).write_text(PRIVATE[name])
    own = r"\begin{table}\caption{Mine}\begin{tabular}{l}a\end{tabular}\end{table}"
    built.edit("paper/sections/line.tex", "The slope", f"{own}\nThe slope")
    built.edit("data/published/line.csv", "1.99", "7.00")
    built.edit("config/studies/line.yaml", "The data}", "_The_ raw_data}")
    output = reproof_in(built.root, "package", path := tmp_path / "package.zip")
    assert "the source in data/raw/line.yaml" in output
    assert "the source and licence in data/raw/other.yaml" in output
    assert "The check fails" in output
    shutil.unpack_archive(path, tmp_path)
    readme = (tmp_path / "replication/README.md").read_text(encoding="utf-8")
    assert "| line | Table 2: " in readme
    assert "| other | Table 3: " in readme
    assert r"| Figure 1: \_The\_ raw_data |" in readme
    assert "# References" not in readme
    assert "| other | not stated | yes | none |" in readme
    assert "have not stated the licence of: data/raw/other.csv." in readme
    assert "have not stated a licence for their code" in readme
    assert "licence of your code" in output
    assert "confidential" not in readme
    available, run_time, storage = re.findall(r"- \[x\] (.*)", readme)
    assert (available, run_time) == ("All of the data are publicly available.", "under 10 minutes")
    assert storage in STORAGE
    planned = subprocess.check_output(["make", "-n", "check"], cwd=tmp_path / "replication")
    assert b"snakemake --cores 4 check" in planned


def test_a_package_holds_no_private_data_and_verifies_elsewhere(built, reproof_in, leaks, tmp_path):
    for name, text in PRIVATE.items():
        (built.root / name).write_text(text, encoding="utf-8")
    (built.root / "LICENSE.txt").write_text("CC0")
    path = tmp_path / "package.zip"
    assert "payroll.csv" in reproof_in(built.root, "package", path)
    assert "Zyxwvut" in (built.root / "results/paper.html").read_text(encoding="utf-8")
    assert leaks(path, *SECRETS) == []
    shutil.unpack_archive(path, tmp_path)

    unpacked = tmp_path / "replication"
    for line in (unpacked / "SHA256SUMS").read_text().splitlines():
        checksum, name = line.split("  ")
        assert hashlib.sha256((unpacked / name).read_bytes()).hexdigest() == checksum
    assert "\nstatsmodels==" in (unpacked / "requirements.lock").read_text()
    assert (unpacked / "workflow/reproof/cli.py").exists()
    assert "main/all/age/estimate" in (unpacked / "results/pay/numbers.csv").read_text()
    readme = (unpacked / "README.md").read_text(encoding="utf-8")
    assert all(f"# {section}\n" in readme for section in SECTIONS)
    assert "- [ ] The authors will keep the confidential data" in readme
    assert "[x]" not in readme.partition("## Computational requirements")[0]
    assert "| pay | not stated | no | data/raw/payroll.yaml |" in readme
    assert "under the terms in LICENSE.txt." in readme
    assert "README.md" not in (unpacked / "SHA256SUMS").read_text().split()
    assert "save it as data/raw/payroll.csv" in readme
    assert "Figure 1: The data | config/studies/line.yaml, workflow/scripts/line.py" in readme
    assert "- The payroll office" in readme.partition("# References\n")[2]

    output = reproof_in(unpacked, "verify")
    assert output.endswith(
        "Not verified, because their data are missing: pay.\nVerified in part.\n"
    )
    shutil.copy(built.root / "data/raw/payroll.csv", unpacked / "data/raw")
    stored = unpacked / "results/pay/numbers.csv"
    stored.write_text(stored.read_text().replace("main/all/n,5", "main/all/n,6"))
    output = reproof_in(unpacked, "verify", status=1)
    assert output.startswith("1 of")
    assert "pay: main/all/n  6 -> 5" in output
    assert "Not compared, because only the rebuild has them" in output


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")
def test_the_overleaf_zip_compiles_as_it_is(built, tmp_path):
    built.run("overleaf")
    shutil.unpack_archive(built.root / "dist/overleaf.zip", tmp_path)
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper.tex"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert (tmp_path / "paper.pdf").stat().st_size > 10_000


def test_the_report_has_the_paper_the_scorecard_and_exhibits_that_a_search_finds(built):
    built.run("--report", "report.html")
    report = (built.root / "report.html").read_text(encoding="utf-8")
    assert all(text in report for text in ("a build by reproof", "Tables", "printed number"))
    # The report's search looks at the paths alone.
    paths = set(re.findall(r'"[^"]*/report/files/([^"]*)": {', report))
    assert {"paper.html", "paper.pdf", "scorecard.html", "line/A line/cloud The data.svg"} <= paths
    assert str(built.root) not in report and "System Message" not in report
    assert "The data. Declared in config/studies/line.yaml." in report


def test_a_package_has_every_file_of_the_engine(root):
    command = ["git", "ls-files", "workflow/reproof"]
    tracked = subprocess.check_output(command, cwd=root, text=True).splitlines()
    packaged = {path.as_posix() for path in software_files(Project(root), has_withheld_data=False)}
    assert tracked and set(tracked) <= packaged


@pytest.mark.parametrize(
    ("megabytes", "boxes"),
    [(0, ["under 25 MB"]), (250, ["250 MB to 2 GB"]), (1e9, ["over 250 GB"]), (None, [])],
)
def test_only_the_range_that_was_measured_is_ticked(megabytes, boxes):
    assert [label for label, is_ticked in ticked(STORAGE, megabytes).items() if is_ticked] == boxes
