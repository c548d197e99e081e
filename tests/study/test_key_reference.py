"""The generated reference of keys is complete and up to date."""

import json
import re
import runpy

import pytest

from reproof.spec.cleaning import Join
from reproof.spec.config import Config
from reproof.spec.source import Provenance
from reproof.study.json_schema import descriptions, schema_text


@pytest.fixture(scope="module")
def generator(root):
    return runpy.run_path(str(root / "tools/key_reference.py"))


def test_the_page_is_up_to_date(generator):
    is_current = generator["PAGE"].read_text("utf-8") == generator["page_text"]()
    assert is_current, "run `make keys`"


def test_every_key_that_editors_know_is_on_the_page(generator):
    study = json.loads(schema_text())
    schemas = [study, Config.model_json_schema(), Provenance.model_json_schema()]
    sections = [part for schema in schemas for part in (schema, *schema["$defs"].values())]
    keys = {key for section in sections for key in section.get("properties", ())}
    rows = set(re.findall(r"(?m)^\| `(\w+)` \|", generator["page_text"]()))
    assert keys - rows == {"kind", "for_each"}  # these two have headings instead


def test_a_key_without_a_description_stops_the_generator(generator, monkeypatch):
    monkeypatch.delitem(descriptions(Join), "multiply")
    with pytest.raises(SystemExit, match=r"Join\.multiply needs a docstring"):
        generator["page_text"]()


def test_every_table_of_keys_follows_an_example(generator):
    sections = generator["TEMPLATE"].read_text("utf-8").split("\n##")
    with_keys = [section for section in sections if "\n@keys" in section]
    assert with_keys
    assert [section for section in with_keys if "```yaml" not in section] == []
