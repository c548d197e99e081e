from pathlib import Path

import pandas as pd
import pytest
import yaml

from reproof.pipeline.in_memory import compute
from reproof.spec.project import Project
from reproof.study.record import load_study


@pytest.fixture
def panel():
    return pd.read_csv(Path(__file__).with_name("oracle") / "panel.csv")


@pytest.fixture
def results_of(tmp_path):
    """Build a study of these sections on this data frame."""

    def build(data, **sections):
        data.to_csv(tmp_path / "data.csv", index=False)
        study = tmp_path / "study.yaml"
        study.write_text(yaml.safe_dump({"data": "data.csv", **sections}, sort_keys=False))
        return compute(load_study(study), Project(tmp_path))

    return build


@pytest.fixture
def numbers_of(results_of):
    return lambda data, **sections: results_of(data, **sections).numbers


@pytest.fixture
def fit(numbers_of):
    """One model's numbers, by the part of the key after the sample."""

    def numbers(data, formula, study=None, **keys):
        found = numbers_of(data, **study or {}, models={"m": {"formula": formula, **keys}})
        return {key.removeprefix("m/all/"): value for key, value in found.items()}

    return numbers
