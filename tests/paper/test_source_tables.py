import pytest

from reproof.check.records import Check
from reproof.paper.checks.source_tables import source_tables

BLANK = Check(*[""] * len(Check._fields))._replace(source="A (1990)", table="2", verdict="exact")


def cell(row, column, printed, **more):
    return BLANK._replace(row=row, column=column, printed=printed, **more)


def laid_out(*checks):
    (table,) = source_tables(list(checks), lambda key: ("", "The other formula"))
    return table, [[row.label, *map(str, row.cells)] for row in table.rows]


def test_our_value_stands_beside_each_number_that_differs():
    table, rows = laid_out(
        cell("Size", "(1)", "0.50**"),
        cell("Size", "(1)", "0.12"),
        cell("Size", "(2)", "-1.97", verdict="rounding", computed="-1.98977"),
        cell("Size", "(2)", "[0.56]", verdict="explained", computed="0.91", explained_by="x"),
        cell("Age", "(2)", "3.1", verdict="mismatch", computed="1.32", accepted="A misprint"),
        cell("Fit", "(2)", "0.4", verdict="unchecked", note="from one draw"),
        cell("", "", "7", verdict="mismatch", computed="8"),
    )
    assert table.title == "A (1990), Table 2"
    assert table.header[0].cells == ["Printed", "Printed", "Ours"]
    assert [(each.text, each.span) for each in table.spanners[0]] == [("(1)", 1), ("(2)", 2)]
    assert rows == [
        ["Size", "0.50**", "−1.97", "−1.99"],
        ["", "(0.12)", "[0.56]", "[0.91]†"],
        ["Age", "", "3.1", "1.3‡"],
        ["Fit", "", "0.4", "–"],
    ]
    assert table.notes[-3:] == [
        "†\xa0The printed value is given by the other formula.",
        "‡\xa0Mismatch, accepted: A misprint.",
        "Fit: from one draw.",
    ]


@pytest.mark.parametrize("by_column", [False, True])
def test_a_label_that_returns_starts_a_new_row_in_either_order_of_the_file(by_column):
    labels = ["Constant", "Slope", "Constant"]
    checks = [cell(row, column, f"{i}.{column}") for i, row in enumerate(labels) for column in "12"]
    _, rows = laid_out(*sorted(checks, key=lambda check: by_column * check.column))
    assert rows == [["Constant", "0.1", "0.2"], ["Slope", "1.1", "1.2"], ["Constant", "2.1", "2.2"]]


@pytest.mark.parametrize(
    ("printed", "computed", "ours"),
    [
        ("12.5%", "0.1312", "13.1%"),
        ("0,56", "0.6149", "0.61"),
        ("1,388", "1389", "1,389"),
        ("1.49e-12", "2.5e-12", "2.50\xa0×\xa010⁻¹²"),
        ("<0.001", "0.0213", "0.021"),
    ],
)
def test_our_value_has_the_printed_digits(printed, computed, ours):
    _, rows = laid_out(cell("Size", "", printed, verdict="rounding", computed=computed))
    assert rows[0][2].split() == ours.split()


def test_a_number_keeps_its_own_braces():
    _, rows = laid_out(cell("Size", "(1)", "0.50"), cell("Size", "(1)", "{0.025}"))
    assert rows == [["Size", "0.50"], ["", "{0.025}"]]


def test_only_a_standard_error_is_put_in_parentheses():
    def fit(column, **printed):
        keyed = ((f"m/all/{'x/' * (name != 'n')}{name}", text) for name, text in printed.items())
        return [cell("Size", column, text, key=key, computed="0.7") for key, text in keyed]

    first = fit("(1)", estimate="0.5", se="0.1", p="0.02", n="1,200")
    second = fit("(2)", estimate="0.4", ci_low="0.7", ci_high="0.9", n="900")
    second[2] = second[2]._replace(verdict="mismatch", computed="0.83")
    assert laid_out(*first, *second)[1] == [
        ["Size", "0.5", "0.4", ""],
        ["", "(0.1)", "[0.7, 0.9]", "[0.7, 0.8‡]"],
        ["", "0.02", "", ""],
        ["\xa0\xa0\xa0\\(N\\)", "1,200", "900", ""],
    ]


def test_a_column_that_the_first_row_lacks_keeps_its_place():
    table, _ = laid_out(cell("Age", "(2)", "1"), cell("N", "(1)", "2"), cell("N", "(2)", "3"))
    assert table.header[0].cells == ["(1)", "(2)"]


def test_each_reason_has_a_mark_of_its_own():
    reasons = {"Age": "A misprint", "Size": "Older data", "Fit": "A misprint"}
    table, rows = laid_out(
        *(
            cell(row, "(1)", "3.1", verdict="mismatch", computed="1.32", accepted=reason)
            for row, reason in reasons.items()
        )
    )
    assert [row[-1] for row in rows] == ["1.3‡a", "1.3‡b", "1.3‡a"]
    assert table.notes == [
        "‡a\xa0Mismatch, accepted: A misprint.",
        "‡b\xa0Mismatch, accepted: older data.",
    ]
