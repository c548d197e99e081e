"""A number takes the key of its place, right or wrong; and an equal value alone pairs nothing."""

import csv
import json
import random
from collections import Counter
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tests.importers.conftest import typeset

import reproof
from reproof.check.printed import Printed
from reproof.importers.importing import catalogue_of
from reproof.importers.pairing.pair import pair
from reproof.importers.readers.read import read_tables
from reproof.tables import build_tables
from reproof.tables.output.render import write_table
from reproof.tables.record import Table

CASES = sorted(path for path in (Path(__file__).parent / "cases").iterdir() if path.is_dir())


def paired(path, results):
    """Each printed value with the study's value for its key, since two keys may be the same N."""
    catalogue = catalogue_of(results)
    return Counter(
        (number.printed.digits, value_of(key, results))
        for table in read_tables(path)
        for number, key in zip(table.numbers, pair(table, catalogue), strict=True)
    )


def value_of(key, results):
    return f"{results.numbers[key]:.9g}" if key else None


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_each_number_gets_the_key_that_it_was_printed_from(case):
    """truth.csv has the keys. Some numbers are wrong on purpose, and some belong to no model."""
    results = reproof.run("study.yaml", project=case).results
    with (case / "truth.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    truth = Counter((Printed.parse(r["printed"]).digits, value_of(r["key"], results)) for r in rows)
    assert paired(next(case.glob("source.*")), results) == truth


def with_errors(table, rng):
    """The table with one number in twelve changed in its last digit or its sign."""

    def change(cell):
        if "shown" in cell and rng.random() < 1 / 12:
            shown = cell["shown"]
            digit = str((int(shown[-1]) + rng.randint(2, 8)) % 10)
            is_signed = cell["key"].endswith("/estimate") and shown[0].isdigit()
            cell["shown"] = f"-{shown}" if is_signed and rng.random() < 0.5 else shown[:-1] + digit
        return cell

    return Table.from_json(json.dumps(json.loads(table.to_json(), object_hook=change)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("suffix", ["html", "tex", "pdf"])
@pytest.mark.parametrize(
    ("study", "name"),
    [("growth", "table1"), ("growth", "table2"), ("growth", "table4"), ("growth", "table6")],
)
def test_errors_planted_in_the_projects_own_tables_are_all_found(
    bundled, tmp_path, study, name, suffix, seed
):
    results = bundled(study)
    table = with_errors(build_tables(results)[name], random.Random(f"{name}{suffix}{seed}"))
    write_table(table, tmp_path, "t")
    if suffix == "pdf":
        typeset(tmp_path / "t.pdf", (tmp_path / "t.typ").read_text(encoding="utf-8"))
    truth = Counter(
        (Printed.parse(number.shown).digits, value_of(number.key, results))
        for number in table.numbers()
    )
    assert paired(tmp_path / f"t.{suffix}", results) == truth


def keys_of(read, results, text, named=None):
    (table,) = read("t.csv", text)
    return pair(table, catalogue_of(results), named)


def test_a_lone_equal_value_pairs_nothing(read, training):
    estimate = training.numbers["long/all/treat/estimate"]
    text = f",(1)\nRain,{estimate:.5f}\n,(0.913)\nHeat,7.771\n,(1.214)\nObservations,240\n"
    assert keys_of(read, training, text) == [""] * 5


def test_a_column_of_another_sample_is_paired_only_once_it_is_named(read, training):
    text = ",(1)\ntreat,0.412\n,(0.071)\nConstant,3.391\n,(0.050)\nObservations,198\n"
    assert keys_of(read, training, text) == [""] * 5
    ends = ["treat/estimate", "treat/se", "Intercept/estimate", "Intercept/se", "n"]
    assert keys_of(read, training, text, {0: "short/all"}) == [f"short/all/{end}" for end in ends]


def test_errors_that_all_differ_are_paired_but_p_values_of_another_kind_are_not(read, training):
    text, expected = ",(1)\n", []
    for term, adjusted in (("treat", 0.411), ("age", 0.652), ("school", 0.237)):
        estimate, se = (training.numbers[f"hours/all/{term}/{end}"] for end in ("estimate", "se"))
        text += f"Effect of {term[::-1]},{estimate:.3f}\n,({1.3 * se:.3f})\n,[{adjusted}]\n"
        expected += [f"hours/all/{term}/estimate", f"hours/all/{term}/se", ""]
    assert keys_of(read, training, text) == expected


def test_numbers_that_are_all_slightly_off_are_paired(read, training):
    """As when the data were distributed with fewer digits than the authors had."""
    terms, ends = ("Intercept", "treat", "age", "school"), ("estimate", "se")
    keys = [f"hours/all/{term}/{end}" for term in terms for end in ends]
    near = [
        f"{training.numbers[key] * (1.004 if at % 3 else 0.993):.5f}" for at, key in enumerate(keys)
    ]
    text = ",(1)\n" + "".join(
        f"Row {'ABCD'[i]},{near[2 * i]}\n,({near[2 * i + 1]})\n" for i in range(4)
    )
    assert keys_of(read, training, text) == keys


def test_a_row_of_control_means_beneath_the_fits(read, training):
    columns = (("short", "pay"), ("hours", "hours"))
    rows = {
        "Offered": "{}/all/treat/estimate",
        "": "{}/all/treat/se",
        "R2": "{}/all/r2",
        "Control mean": "summary/all:treat=0/{1}/mean",
    }
    keys = [[key.format(*column) for column in columns] for key in rows.values()]
    text = ",(1),(2)\n" + "".join(
        f"{label},{training.numbers[a]:.3f},{training.numbers[b]:.3f}\n"
        for label, (a, b) in zip(rows, keys, strict=True)
    )
    assert keys_of(read, training, text) == [key for row in keys for key in row]


@pytest.fixture(scope="module")
def five_outcomes():
    """Five outcomes of different sizes, each with its mean and two regressions on d."""
    rng = np.random.default_rng(4)
    d, x = rng.integers(0, 2, 400), rng.normal(size=400)
    noise = rng.normal(size=(5, 400)) * (1 + x**2)
    data = {f"y{i}": size * (2 + 0.3 * d + noise[i]) for i, size in enumerate((1, 4, 9, 30, 70))}
    family = {"for_each": {"y": list(data)}, "formula": "{y} ~ d"}
    study = {
        "models": {"robust": family | {"vcov": "hc1"}, "usual": family},
        "tables": {"s": {"kind": "summary", "variables": list(data)}},
    }
    return reproof.run(study, pd.DataFrame(data | {"d": d})).results


@pytest.mark.parametrize("is_transposed", [False, True])
@pytest.mark.parametrize(
    "columns",
    [
        {"Mean": "summary/all/y{}/mean", "SD": "summary/all/y{}/sd"},
        {"Effect": "robust@y{}/all/d/estimate", "SE": "robust@y{}/all/d/se"},
    ],
)
def test_two_exchanged_numbers_never_get_each_others_keys(
    read, five_outcomes, columns, is_transposed
):
    """With each other's keys they would both be `exact`, and the error would be hidden."""
    keys = np.array([[key.format(i) for key in columns.values()] for i in range(5)])
    for column, (first, second) in product(range(2), combinations(range(5), 2)):
        cells = np.array([[f"{five_outcomes.numbers[key]:.4f}" for key in row] for row in keys])
        cells[[first, second], column] = cells[[second, first], column]
        grid = np.array([["", *columns], *([f"Case {'ABCDE'[i]}", *cells[i]] for i in range(5))])
        text = "\n".join(map(",".join, grid.T if is_transposed else grid))
        found = np.array(keys_of(read, five_outcomes, text))
        found = found.reshape(2, 5).T if is_transposed else found.reshape(5, 2)
        for given, right in zip(found.flat, keys.flat, strict=True):
            assert not given or value_of(given, five_outcomes) == value_of(right, five_outcomes)
        assert (found != "").sum() >= 6


def test_brackets_hold_p_values_if_the_notes_say_so(read, training):
    text, expected = ",(1)\n", []
    for term in ("treat", "age", "school"):
        estimate, se = (training.numbers[f"hours/all/{term}/{end}"] for end in ("estimate", "se"))
        text += f"{term},{estimate:.3f}\n,({1.3 * se:.3f})\n"
        expected += [f"hours/all/{term}/se"]
    found = keys_of(read, training, text + "Notes: p-values in parentheses.\n")
    assert all(found[::2]) and not set(found) & set(expected)


@pytest.mark.parametrize("is_transposed", [False, True])
def test_a_robustness_check_may_measure_the_treatment_in_another_way(read, is_transposed):
    """Its estimate and R² print like the baseline's, and only its error tells them apart."""
    rng = np.random.default_rng(1)
    data = pd.DataFrame(rng.normal(size=(200, 4)), columns=["d", "x", "z", "e"])
    data = data.assign(y=0.403 * data.d + data.x + data.e, other=data.d + 0.02 * data.z)
    samples = {"high": "z > 0", "low": "z < 0.5", "wide": "abs(x) > 0.3"}
    models = {
        "base": {"formula": "y ~ d + x", "samples": ["all", *samples]},
        "measure": {"formula": "y ~ other + x"},
    }
    results = reproof.run({"samples": samples, "models": models}, data).results
    fits = [("measure/all", "other"), *((f"base/{sample}", "d") for sample in samples)]
    keys = np.array([[f"{f}/{t}/estimate", f"{f}/{t}/se", f"{f}/n", f"{f}/r2"] for f, t in fits])
    forms = ("{:.2f}", "({:.4f})", "{:.0f}", "{:.2f}")
    grid = np.array(
        [["Check", "Coef.", "Std. Err.", "N", "R2"]]
        + [
            [
                f"Case {name}",
                *(f.format(results.numbers[k]) for f, k in zip(forms, row, strict=True)),
            ]
            for name, row in zip("ABCD", keys, strict=True)
        ]
    )
    baseline = [results.numbers[f"base/all/d/{end}"] for end in ("estimate", "se")]
    assert grid[1, 1] == forms[0].format(baseline[0]) and grid[1, 2] != forms[1].format(baseline[1])
    text = "\n".join(map(",".join, grid.T if is_transposed else grid))
    found = keys_of(read, results, text)
    assert found == list((keys.T if is_transposed else keys).flat)


def test_a_fit_that_is_printed_twice_with_an_error_keeps_its_keys(read, training):
    terms, ends = ("treat", "age", "school"), ("estimate", "se")
    keys = [f"hours/all/{term}/{end}" for term in terms for end in ends]
    shown = [f"{training.numbers[key] + (key == keys[0]):.3f}" for key in keys]
    text = ",(1),(2)\n" + "".join(
        f"{term},{estimate},{estimate}\n,({se}),({se})\n"
        for term, estimate, se in zip(terms, shown[::2], shown[1::2], strict=True)
    )
    assert set(keys_of(read, training, text)) - {""} == set(keys)
