import csv
import shutil
from pathlib import Path

import pytest

from reproof.tables import build_tables

ORACLE = Path(__file__).with_name("oracle")


@pytest.fixture
def trial(run_study, tmp_path):
    """`trial(yaml_text)` computes a study of the simulated experiment in oracle/trial.csv."""
    shutil.copy(ORACLE / "trial.csv", tmp_path)
    return lambda text: run_study(f"data: trial.csv\n{text}")


@pytest.fixture
def table(run_study, request):
    """`table(keys, models)` builds a table with these keys, in the test module's `STUDY`."""

    def build(keys, models=""):
        text = f"{request.module.STUDY}{models}\ntables:\n  t: {keys}\n"
        return build_tables(run_study(text, request.module.DATA))["t"]

    return build


@pytest.fixture
def from_r():
    """`from_r("summary")` gives the values from oracle/trial.R whose keys start so."""
    with (ORACLE / "expected.csv").open() as file:
        values = {row["key"]: float(row["value"]) for row in csv.DictReader(file)}
    return lambda *starts: {key: value for key, value in values.items() if key.startswith(starts)}
