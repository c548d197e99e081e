"""The manual's page on preparing data is run: a World Bank file, yearly surveys and an R rule."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import reproof

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
PAGE = Path(__file__).parents[1] / "docs/reference/preparing.md"
SAVED = re.compile(r"^`([^`\n]+)`:\n\n```\w+\n(.*?)^```$", re.MULTILINE | re.DOTALL)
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


def run(folder, *words):
    command = [Path(sys.executable).with_name(words[0]), *words[1:]]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_it_builds_cold_follows_each_edit_and_its_package_verifies(tmp_path):
    root = reproof.init(tmp_path / "project", blank=True)
    for path in root.glob("*/*/example.*"):
        path.unlink()
    files = {f"data/raw/{name}": text for name, text in RAW.items()}
    files |= {name.replace(".csv", ".yaml"): "redistributable: true\n" for name in files}
    files["workflow/deflate.R"] = DEFLATE
    files["config/studies/prices.yaml"] = (
        "data: data/derived/real_prices.csv\nvalues: {total: sum(real)}\n"
    )
    for name, text in [*files.items(), *SAVED.findall(PAGE.read_text("utf-8"))]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        with (root / name).open("a", encoding="utf-8") as file:
            file.write(text)

    def after(*edits):
        for name, old, new in edits:
            (root / name).write_text((root / name).read_text("utf-8").replace(old, new), "utf-8")
            os.utime(root / name, (1e9, 1e9))
        run(root, "snakemake", "--cores", "2")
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

    run(root, "reproof", "package")
    with zipfile.ZipFile(root / "dist/replication.zip") as archive:
        archive.extractall(tmp_path)
    assert run(tmp_path / "replication", "reproof", "verify").endswith("Verified.\n")
