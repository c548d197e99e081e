import subprocess
import sys

import pytest

from reproof.check.published import read_published
from reproof.errors import InputError

CLEAN = 'key,printed,source,note\nm/all/x/se,(0.50),Table I,café\nm/all/n,"1,388",Table I,\n'


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "study.csv").write_text(text, encoding="utf-8", newline="")
        return read_published(tmp_path / "study.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "What the paper prints,,,\n,,,\n" + CLEAN + "\nCopied from the journal\n",
        CLEAN.replace("\n", ",\n\n"),
        CLEAN.replace("key,printed", " Key , Printed ").replace("I,\n", "I\n"),
        CLEAN.replace("m/all/n", "# Sizes, in I, II, III, IV and V, as printed\nm/all/n"),
        "key;printed;source;note\nm/all/x/se;(0,50);Table I;café\nm/all/n;1388;Table I;\n",
        "key;printed;source;note\nm/all/x/se;(0.50);Table I;café\nm/all/n;1,388;Table I;\n",
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(read, text):
    assert [(each.key, each.printed.interval, each.source, each.note) for each in read(text)] == [
        ("m/all/x/se", (0.495, 0.505), "Table I", "café"),
        ("m/all/n", (1387.5, 1388.5), "Table I", ""),
    ]


def test_optional_columns(read):
    rows = 'a,0.9,"1,000",b,a misprint\n\nc,1,500.0,,no\nd,2,,,\n'
    values = read("key,printed,draws,explained by,accepted\n" + rows)
    assert [(each.draws, each.explained_by, each.accepted, each.line) for each in values] == [
        (1000, "b", "a misprint", 2),
        (500, "", "", 4),
        (None, "", "", 5),
    ]


def test_other_values_show_a_decimal_comma(read):
    assert read("key;printed\na;1,388\nb;0,5\n")[0].printed.value == 1.388


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("key,printd\na,1\n", "line 1: unknown column 'printd'; did you mean 'printed'?"),
        ("key,source\na,b\n", "line 1: the column 'printed' is missing"),
        ("key,printed,key\na,1,b\n", "line 1: the column 'key' is repeated"),
        ("key,printed\na,1\nb,about 2\n", "line 3: 'about 2' is not a printed number"),
        ("key,printed\na,1\n\nm/all/I(x ** 2)/se,\n", "line 4: the column 'printed' is empty"),
        ("key,printed\na,1\nb,1,388\n", "line 3: has 3 cells, but the header names 2"),
        ("key,printed,source,note\na,1,388,Table I\n", "line 2: '1,388' is read as two cells"),
        ("key,printed,source\na,(0,56)\n", "line 2: '(0,56)' is read as two cells"),
        ("key,printed,note\nm/all/C(g, base=2)[T.1]/se,1\n", "is cut off at a comma; put quotes"),
        ("key;printed\na;1,388\n", "line 2: the mark in '1,388' could separate thousands"),
        ("key,printed,draws\na,1,0\n", "line 2: `draws` must be a whole number"),
    ],
)
def test_a_mistake_is_refused_with_its_line(read, text, words):
    with pytest.raises(InputError, match=r"study\.csv") as refusal:
        read(text)
    assert words in str(refusal.value)


def test_a_year_or_draws_may_follow_a_whole_number(read):
    assert read("key,printed,source\na,526,1995\n")[0].printed.value == 526
    assert read("key,printed,draws\na,5,500\n")[0].draws == 500


def test_reading_published_values_needs_no_heavy_library():
    code = "import sys, reproof.check.published; print({'numpy', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
