import datetime
import decimal
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from reproof.data.readers.read import read_data
from reproof.data.readers.typed_files import from_frame
from reproof.errors import InputError
from reproof.spec.source import DataFile

R_FILES = Path(__file__).parent / "r_files"


def read(path, **options):
    return read_data(DataFile(path=path, **options))


def values(dataset, name):
    return [None if pd.isna(value) else value for value in dataset.table[name]]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


@pytest.mark.parametrize("suffix", ["csv", "dta", "xlsx", "parquet"])
def test_every_format_gives_the_same_table(tmp_path, suffix):
    table = pd.DataFrame(
        {
            "wage": [1.234, np.nan, -2.5],
            "age": np.array([100, 30, 64], "int8"),
            "town": ["Zürich", "Oslo", None],
            "day": pd.to_datetime(["2024-01-02", None, "1950-12-31"]).as_unit("us"),
        }
    )
    path = tmp_path / f"data.{suffix}"
    if suffix == "dta":
        table.to_stata(path, write_index=False, version=118, convert_dates={"day": "td"})
    else:
        getattr(table, f"to_{suffix.replace('xlsx', 'excel')}")(path, index=False)
    expected = table.astype({"age": float, "town": "category"})
    pd.testing.assert_frame_equal(read(path).table, expected)
    assert values(read(path, missing="100"), "age") == [None, 30, 64]
    assert values(read(path, text="age"), "age") == ["100", "30", "64"]


@pytest.mark.parametrize("version", [114, 118])
def test_stata_labels_leave_numbers_as_numbers(tmp_path, version):
    path = tmp_path / "data.dta"
    dates = pd.to_datetime(["1990-04-01"] * 3)
    pd.DataFrame(
        {"educ": np.array([12, 16, 12345], "int16"), "year": dates, "quarter": dates}
    ).to_stata(
        path,
        version=version,
        write_index=False,
        byteorder="little",
        variable_labels={"educ": "Years of schooling"},
        value_labels={"educ": {12: "high school", 16: "college"}},
        convert_dates={"year": "ty", "quarter": "tq"},
    )
    dot_a = (32742).to_bytes(2, "little")
    path.write_bytes(path.read_bytes().replace((12345).to_bytes(2, "little"), dot_a))
    dataset = read(path)
    assert values(dataset, "educ") == [12, 16, None]
    assert values(dataset, "year") == [1990] * 3
    assert values(dataset, "quarter") == list(dates)
    assert dataset.labels == {"educ": "Years of schooling"}
    assert dataset.value_labels == {"educ": {12: "high school", 16: "college"}}


def test_a_sheet_as_people_keep_one(tmp_path):
    path = tmp_path / "data.xlsx"
    rows = [
        ["Table 1. Pay"],
        [],
        [None, " region ", "wage", "tenure", 2019],
        [None, "North", 1.234, 1, True],
        [None, None, "NA", "two", False],
        [],
        [None, "South", "2.5", 3, True],
        [None, "Source: a survey"],
    ]
    book = workbook(path, Notes=[["Read me"], ["Pay is hourly"]], Data=rows)
    book["Data"].merge_cells("B4:B5")
    book.save(path)
    dataset = read(path)
    assert values(dataset, "region") == ["North", "North", "South"]
    assert values(dataset, "wage") == [1.234, None, 2.5]
    assert values(dataset, "2019") == [1, 0, 1]
    assert "column 'tenure', row 5: 'two' is not a number" in str(dataset.faults["tenure"])


def test_number_cells_keep_their_value_beside_text_with_decimal_commas(tmp_path):
    workbook(tmp_path / "data.xlsx", Data=[["x", "y"], [1.234, 1], ["2,5", 2], [5.678, 3]])
    assert values(read(tmp_path / "data.xlsx"), "x") == [1.234, 2.5, 5.678]


def test_one_of_several_sheets_must_be_chosen(tmp_path):
    path = tmp_path / "data.xlsx"
    workbook(path, Men=[["x", "y"], [1, 2]], Women=[["x", "y"], [3, 4]])
    with pytest.raises(InputError, match="has the sheets 'Men', 'Women'"):
        read(path)
    with pytest.raises(InputError, match="did you mean 'Women'"):
        read(path, sheet="woman")
    assert values(read(path, sheet="Women"), "x") == [3]


def test_a_hidden_sheet_is_read_only_when_chosen(tmp_path):
    path = tmp_path / "data.xlsx"
    book = workbook(path, Shown=[["x", "y"], [1, 2]], Hidden=[["x", "y"], [3, 4]])
    book["Hidden"].sheet_state = "hidden"
    book.save(path)
    assert values(read(path), "x") == [1]
    assert values(read(path, sheet="Hidden"), "x") == [3]


def test_a_workspace_with_functions_fits_and_matrix_columns():
    dataset = read(R_FILES / "workspace.RData")
    assert values(dataset, "scaled") == [-1, 0, 1]
    assert values(dataset, "pair.2") == [4, None, 6]
    assert values(dataset, "answer") == ["yes", "NA", "no"]


def test_an_opendocument_sheet(tmp_path):
    cells = ['"string" office:string-value="x"', '"float" office:value="1.5"']
    rows = "".join(
        f"<table:table-row><table:table-cell office:value-type={cell}/></table:table-row>"
        for cell in cells
    )
    with zipfile.ZipFile(tmp_path / "data.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f'<table:table table:name="Data">{rows}</table:table>')
    assert values(read(tmp_path / "data.ods"), "x") == [1.5]


def test_parquet_types(tmp_path):
    columns = {
        "id": [2**53 + 1, None],
        "price": [decimal.Decimal("1.234"), None],
        "flag": [True, None],
        "day": [datetime.date(2024, 1, 2), None],
        "moment": pa.array([3600, None], pa.timestamp("s", "Europe/Oslo")),
        "nothing": [None, None],
        "size": pa.DictionaryArray.from_arrays([1, 0], ["small", "large"], ordered=True),
        "lists": [[1], [2, 3]],
        "ratio": [1.0, np.inf],
    }
    pq.write_table(pa.table(columns), tmp_path / "data.parquet")
    dataset = read(tmp_path / "data.parquet")
    assert dataset.table.iloc[0, :5].tolist() == [
        "9007199254740993",
        1.234,
        1,
        pd.Timestamp("2024-01-02"),
        pd.Timestamp("1970-01-01 02:00"),
    ]
    assert dataset.table.iloc[1, :6].isna().all()
    assert list(dataset.table["size"].cat.categories) == ["small", "large"]
    assert "neither numbers, text nor dates" in str(dataset.faults["lists"])
    assert "row 2: the value is infinite" in str(dataset.faults["ratio"])


def test_a_named_index_becomes_a_column(tmp_path):
    quarters = pd.period_range("1990Q2", periods=1, freq="Q", name="quarter")
    pd.DataFrame({"x": [1.0]}, quarters).to_parquet(tmp_path / "data.parquet")
    assert values(read(tmp_path / "data.parquet"), "quarter") == [pd.Timestamp("1990-04-01")]


def test_numbers_from_parquet_are_fitted_without_pandas_and_periods_stay_dates(tmp_path):
    quarters = pd.period_range("1990Q2", periods=4, freq="Q")
    columns = {"y": [1.0, 3, 2, None], "x": [1, 2, 4, 8], "g": True, "quarter": quarters}
    pd.DataFrame(columns, [7, 3, 2, 9]).to_parquet(tmp_path / "data.parquet")
    program = """
import sys, reproof, reproof.data.clean
reproof.data.clean.SMALL_FILES_BYTES = 0
study = {"data": "data.parquet", "models": {"m": {"formula": "y ~ x", "absorb": "g"}}}
print(round(reproof.run(study).numbers["m/all/x/estimate"] * 14, 9), "pandas" in sys.modules)
print(reproof.run({"data": "data.parquet", "values": {"v": "max(year(quarter))"}}).numbers["v"])
"""
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed.split() == ["3.0", "False", "1991.0"]


@pytest.mark.parametrize("name", ["people.rds", "people.csv"])
def test_what_r_saves(name):
    dataset = read(R_FILES / name)
    assert dataset.table.iloc[:, 0].tolist() == ["Ann", "Bob", "Cy"]
    assert values(dataset, "children") == [2, None, 0]
    assert values(dataset, "member") == [1, None, 0]
    assert values(dataset, "size") == ["small", None, "large"]
    assert values(dataset, "town") == ["Zürich", None, "Århus"]
    assert values(dataset, "born") == [pd.Timestamp("1990-03-01"), None, pd.Timestamp("1960-12-31")]


def test_r_keeps_what_text_cannot():
    dataset = read(R_FILES / "people.rds")
    assert values(dataset, "wage") == [10.5, None, 0.1 + 0.2]
    assert list(dataset.table["size"].cat.categories) == ["small", "large"]
    assert values(dataset, "seen")[:2] == [pd.Timestamp("2020-01-02 03:04:05"), None]
    assert values(dataset, "series") == [1, 2, 3]
    assert values(dataset, "id") == ["9007199254740993", None, "1"]
    assert values(dataset, "union") == [1, None, 0]
    assert list(dataset.faults) == ["visits"]


def test_the_data_frame_among_r_objects():
    assert values(read(R_FILES / "one.RData"), "x") == [1, 2]
    assert values(read(R_FILES / "two.rda", table="first"), "x") == [3, 1]
    with pytest.raises(InputError, match="has the data frames 'first', 'tibble'"):
        read(R_FILES / "two.rda")
    with pytest.raises(InputError, match="holds no data frame"):
        read(R_FILES / "matrix.rds")


@pytest.mark.parametrize("suffix", ["dta", "xlsx", "parquet", "rds", "sav", "sas7bdat", "xpt"])
@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n"])
def test_a_damaged_file_is_bad_input(tmp_path, suffix, content):
    path = tmp_path / f"data.{suffix}"
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"data.{suffix}: cannot be read as"):
        read(path)


def test_formats_and_options_that_do_not_apply_are_refused(tmp_path):
    (tmp_path / "data.mat").touch()
    with pytest.raises(InputError, match=r"'\.mat' are not read; use \.csv"):
        read(tmp_path / "data.mat")
    with pytest.raises(InputError, match="`sheet` does not apply to delimited text"):
        read(R_FILES / "people.csv", sheet="Data")
    with pytest.raises(InputError, match="did you mean 'town'"):
        read(R_FILES / "people.csv", text="twon")


def test_r_declared_missing_codes_labels_and_local_midnights():
    dataset = read(R_FILES / "declared.rds")
    days = [pd.Timestamp("2020-01-01"), pd.Timestamp("2020-07-01"), None]
    assert (values(dataset, "trust"), values(dataset, "income")) == ([1, None, 2], [None, 5, None])
    assert dataset.labels == {"trust": "Trust in others"}
    assert dataset.value_labels == {"trust": {1: "low"}}
    assert values(dataset, "berlin") == days
    assert "timezone: Europe/Berlin" in str(dataset.faults["zoneless"])
    assert values(read(R_FILES / "declared.rds", timezone="Europe/Berlin"), "zoneless") == days


def test_labels_survive_parquet_and_a_frame_in_memory(tmp_path):
    table = pd.DataFrame({"educ": [12.0, 16.0]})
    table.attrs = {"labels": {"educ": "Schooling"}, "value_labels": {"educ": {12.0: "school"}}}
    table.to_parquet(tmp_path / "data.parquet")
    for dataset in (read(tmp_path / "data.parquet"), from_frame(table, DataFile(path="x"))):
        assert {"labels": dataset.labels, "value_labels": dataset.value_labels} == table.attrs


@pytest.mark.parametrize("suffix", ["sav", "zsav", "xpt"])
def test_spss_and_sas(tmp_path, suffix):
    path, day = tmp_path / f"data.{suffix}", datetime.date(2024, 1, 2)
    table = pd.DataFrame({"trust": [1.0, 99.0], "town": ["Oslo", ""], "day": [day, day]})
    labels = {"trust": "Trust in others"}
    if suffix == "xpt":
        pyreadstat.write_xport(table.replace(99.0, np.nan), path, column_labels=labels)
    else:
        declared = {"missing_ranges": {"trust": [99]}, "compress": suffix == "zsav"}
        coded = {"variable_value_labels": {"trust": {1: "low"}}}
        pyreadstat.write_sav(table, path, column_labels=labels, **declared, **coded)
        assert read(path).value_labels == {"trust": {1: "low"}}
    dataset = read(path)
    assert (values(dataset, "trust"), values(dataset, "town")) == ([1, None], ["Oslo", None])
    assert (values(dataset, "day")[0], dataset.labels) == (pd.Timestamp(day), labels)
    assert list(read_data(DataFile(path=path), wanted="day".__eq__).table) == ["day"]


@pytest.mark.parametrize("unit", ["tc", "td", "tw", "tm", "tq", "th"])
def test_stata_dates_agree_with_pandas(tmp_path, unit):
    days = pd.to_datetime(["1958-12-31 00:00", "1990-07-04 12:30", None, "2024-12-30 00:00"])
    path = tmp_path / "data.dta"
    pd.DataFrame({"day": days}).to_stata(path, convert_dates={"day": unit})
    assert values(read(path), "day") == [
        None if d is pd.NaT else d for d in pd.read_stata(path).day
    ]


def test_an_old_stata_file_is_windows_1252_unless_told(tmp_path):
    path, text = tmp_path / "data.dta", "Šš".encode("cp1252").decode("latin1")
    pd.DataFrame({"firm": [text]}).to_stata(path, version=117, variable_labels={"firm": text})
    assert (values(read(path), "firm"), read(path).labels) == (["Šš"], {"firm": "Šš"})
    assert values(read(path, encoding="windows-1251"), "firm") == ["Љљ"]


def test_compressed_files(tmp_path):
    table = pd.DataFrame({"x": [1.5, 2.0], "y": [3.0, 4.0]})
    table.to_csv(tmp_path / "a.csv.gz", index=False)
    table.to_stata(tmp_path / "b.dta.gz", write_index=False)
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        for name in ("inner/DATA.CSV", "README.txt", "__MACOSX/._DATA.CSV", "Metadata_1.csv"):
            archive.writestr(name, table.to_csv(index=False) if name[0] == "i" else "about")
    for name in ("a.csv.gz", "b.dta.gz", "c.zip"):
        pd.testing.assert_frame_equal(read(tmp_path / name).table, table)
    with zipfile.ZipFile(tmp_path / "c.zip", "a") as archive:
        archive.writestr("more.csv", "x\n1\n")
    with pytest.raises(InputError, match="holds several data files"):
        read(tmp_path / "c.zip")
    (tmp_path / "a.csv.gz").write_bytes((tmp_path / "a.csv.gz").read_bytes()[:-9])
    with pytest.raises(InputError, match="cannot be read as a compressed file"):
        read(tmp_path / "a.csv.gz")


def test_a_stray_cell_far_from_the_table_is_refused_before_it_fills_the_memory(tmp_path):
    book = workbook(tmp_path / "data.xlsx", Data=[["x", "y"], [1, 2]])
    book["Data"]["XFD1000000"] = 1
    book.save(tmp_path / "data.xlsx")
    with pytest.raises(InputError, match="spans more than 20,000,000 cells"):
        read(tmp_path / "data.xlsx")
