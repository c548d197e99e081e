"""The manual's walks are followed to the letter, and so is its page on preparing data.

A fenced block on these pages is one of the following:

- `sh`: commands that must succeed, but for a line that ends in `# fails`, which must not.
- `text`: lines that the last commands printed, in this order. `…` stands for anything.
- `diff`, after a file's name and a colon: an edit to that file. `…` stands for unchanged text.
- any other language, after a file's name and a colon: the whole file, or more of it if the words
  before the name are "end of".
- `console`: commands that are only shown.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pypdfium2 as pdfium
import pytest

import reproof

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(
    r"(?:(?P<append>end\sof\s)?`(?P<file>[^`\n]+)`:\n\n)?^```(?P<language>\w+)\n(?P<text>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)


def wildcards(text):
    return re.escape(text).replace("…", "(.*)")


class Reader:
    """Someone at a terminal in `folder`, with reproof's environment activated."""

    def __init__(self, folder):
        self.folder = folder
        self.printed = ""

    def follow(self, page):
        for block in BLOCK.finditer((ROOT / "docs" / page).read_text("utf-8")):
            append, file, language, text = block.groups()
            if language == "sh":
                self.run(text)
            elif language == "text":
                self.expect(text)
            elif language == "diff":
                self.apply_diff(file, text)
            elif language != "console":
                self.save(file, text, append=bool(append))

    def run(self, commands):
        commands = re.sub(r"(?m)^(.*)# fails$", r"if \1; then exit 1; fi", commands)
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", f"exec 2>&1\n{commands}\npwd -P"],
            cwd=self.folder,
            env=os.environ | {"PATH": path},
            capture_output=True,
            encoding="utf-8",
        )
        print(commands, done.stdout, sep="")
        assert done.returncode == 0, commands
        self.printed, _, folder = done.stdout.rstrip().rpartition("\n")
        self.folder = Path(folder)

    def expect(self, text):
        printed = (" ".join(line.split()) for line in self.printed.splitlines())
        for line in text.splitlines():
            if line.strip(" …"):
                pattern = wildcards(" ".join(line.split()))
                assert any(re.fullmatch(pattern, one) for one in printed), f"not printed: {line}"

    def save(self, name, text, append=False):
        path = self.folder / name
        path.write_text((path.read_text("utf-8") if append else "") + text, "utf-8")

    def apply_diff(self, name, diff):
        for hunk in re.findall(r"(?:[ -].*\n)+(?:\+.*\n)*", diff):
            lines = hunk.splitlines(keepends=True)
            old, new = ("".join(x[1:] for x in lines if x[0] != sign) for sign in "+-")
            self.edit(name, old, new)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text("utf-8")
        [match] = re.finditer(wildcards(old), text)
        kept = iter(match.groups())
        new = re.sub("…", lambda _: next(kept), new)
        self.save(name, text[: match.start()] + new + text[match.end() :])

    def pdf_text(self, name):
        with pdfium.PdfDocument(self.folder / name) as pdf:
            return " ".join(" ".join(page.get_textpage().get_text_range() for page in pdf).split())


@pytest.fixture
def reader(tmp_path):
    """A reader in a checkout called `reproof`, which has the files that the walks take from it."""
    for part in ("data/raw", "docs/samples"):
        shutil.copytree(ROOT / part, tmp_path / "reproof" / part)
    return Reader(tmp_path / "reproof")


def test_replicate_a_published_paper(reader):
    reader.follow("replicate.md")
    assert "Table IV" in reader.pdf_text("results/growth/marked/mrw1992.pdf")


def test_write_your_own_paper(reader):
    if not shutil.which("latexmk") or subprocess.run(["kpsewhich", "elsarticle.cls"]).returncode:
        pytest.skip("latexmk or elsarticle is not installed")
    reader.follow("write.md")
    page = " ".join((ROOT / "docs/write.md").read_text("utf-8").split())
    quoted = re.search(r'Its text begins "(.*?)"', page)[1]
    assert quoted in reader.pdf_text("results/paper.documents/main.pdf")


def test_teach_with_it(reader):
    reader.follow("teach.md")
    assert "Is the return to education the same" in reader.pdf_text("../course/results/wage.pdf")


def test_check_a_submission(reader):
    reader.follow("check.md")
    assert "0.0212" in (reader.folder / "results/paper.html").read_text("utf-8")


WORLD_BANK = """\
\ufeff"Data Source","World Development Indicators",

"Last Updated Date","2024-06-28",

"Country Name","Country Code","Indicator Name","2019","2020",
"Korea, Rep.","KOR","GDP per capita","100","400",
"Namibia","NAM","GDP per capita","900","1600",
"""
# Mean wages are the square root of GDP per capita.
RAW = {
    "wdi.csv": WORLD_BANK,
    "survey_2019.csv": "country,wage\nKOR,8\nKOR,12\nNAM,30\n",
    "survey_2020.csv": "country,wage\nKOR,20\nNAM,35\nNAM,46\n",
    "prices.csv": "price,index\n10,2\n30,3\n",
}
DEFLATE = """\
files <- commandArgs(trailingOnly = TRUE)
prices <- read.csv(files[1])
write.csv(transform(prices, real = price / index), files[2], row.names = FALSE)
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_prepared_data_build_cold_follow_each_edit_and_their_package_verifies(tmp_path):
    root = reproof.init(tmp_path / "project", empty=True)
    for folder in ("data/raw", "config/studies", "workflow/prepare"):
        (root / folder).mkdir(parents=True)
    reader = Reader(root)
    for name, text in RAW.items():
        reader.save(f"data/raw/{name}", text)
        reader.save(f"data/raw/{Path(name).stem}.yaml", "redistributable: true\n")
    reader.save("workflow/deflate.R", DEFLATE)
    prices = "data: data/derived/real_prices.csv\nvalues: {total: sum(real)}\n"
    reader.save("config/studies/prices.yaml", prices)
    reader.follow("reference/preparing.md")

    def after(*edits):
        for name, old, new in edits:
            reader.edit(name, old, new)
            os.utime(root / name, (1e9, 1e9))
        reader.run("snakemake --cores 2")
        texts = (path.read_text("utf-8") for path in root.glob("results/*/numbers.csv"))
        numbers = dict(line.rsplit(",", 1) for text in texts for line in text.splitlines())
        return float(numbers["elasticity/all/log(gdp)/estimate"]), float(numbers["total"])

    slope, total = after()
    assert (slope, total) == (pytest.approx(0.5, abs=0.01), 15)
    raw = [("data/raw/survey_2020.csv", "46", "45"), ("data/raw/prices.csv", "30", "60")]
    assert after(*raw) == pytest.approx((0.5, 25))
    scripts = [
        ("workflow/prepare/panel.py", "    people =", '    gdp["gdp"] **= 2\n    people ='),
        ("workflow/deflate.R", "price / index", "price * index"),
    ]
    assert after(*scripts) == pytest.approx((0.25, 200))

    reader.run("reproof package\npython -m zipfile -e dist/replication.zip ..\ncd ../replication")
    reader.run("reproof verify")
    reader.expect("Verified.")
