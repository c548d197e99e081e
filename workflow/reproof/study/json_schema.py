"""The JSON Schema of a study file, for editors.

It is pydantic's, widened by the short forms that the study model accepts, and by the way in which
editors read YAML: to them `0.05` is a number and an empty value is null.
"""

import ast
import inspect
import json
from collections.abc import Callable, Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from reproof.analyses.base import Analysis
from reproof.estimate.estimators.registry import ESTIMATORS, estimator_class
from reproof.spec.document import Section
from reproof.spec.exhibits.common import Exhibit, FitName
from reproof.spec.exhibits.tables import Entry, PanelSpec, RowSpec
from reproof.spec.model import Model
from reproof.study.record import Study

SCHEMA_FILE = Path("config/study.schema.json")
SCALAR = {"type": ["string", "number", "boolean"]}
NULL = {"type": "null"}
# `for_each` is written out before a study is validated, so no record has a field for it.
REPEATABLE = (Model, Analysis, Exhibit, FitName, RowSpec, PanelSpec, Entry)
FOR_EACH = {
    "type": ["object", "null"],
    "description": "Repeats this entry for every combination of choices, which replace `{name}`.",
}


def schema_text() -> str:
    schema = Study.model_json_schema(schema_generator=_ForEditors)
    model = schema["$defs"]["Model"]
    model["properties"]["estimator"]["anyOf"] = [{"enum": [*ESTIMATORS]}, NULL]
    for estimator in map(estimator_class, ESTIMATORS):
        own = estimator.model_json_schema(schema_generator=_ForEditors)
        schema["$defs"] |= own.get("$defs", {})
        for key in [key for key in own["properties"] if key not in Model.model_fields]:
            # Several estimators may have a key of one name, each with its own values.
            new, known = own["properties"][key], model["properties"].get(key)
            model["properties"][key] = new if known in (None, new) else {"anyOf": [known, new]}
    # A model may take its formula from the one that it extends, or be fitted elsewhere.
    exempt = [{"required": [key]} for key in ("extends", "function", "results")]
    model["if"] = {"not": {"anyOf": exempt}}
    model["then"] = {"required": model.pop("required")}
    # With `for_each`, a placeholder may stand where a number or one of a few words belongs.
    keys = {"enum": [*model["properties"]]}
    repeated = {"type": "object", "required": ["for_each"], "propertyNames": keys}
    entries = schema["properties"]["models"]["anyOf"][0]
    entries["additionalProperties"] = {"anyOf": [entries["additionalProperties"], repeated]}
    heading = {"$schema": _ForEditors.schema_dialect, "title": "A reproof study"}
    return json.dumps(heading | schema | heading, indent=1, ensure_ascii=False) + "\n"


def _read_as(validator: Callable[[Any], Any], given: Any) -> Any:
    try:
        return validator(given)
    except (ValueError, TypeError):
        return None


@cache
def descriptions(section: type[Section]) -> dict[str, str]:
    """The docstring of each field, inherited ones too.

    pydantic can read them itself, but it would do so in every job, and slowly.
    """
    found: dict[str, str] = {}
    for base in reversed(section.__bases__):
        found |= descriptions(base) if issubclass(base, Section) else {}
    definition: Any = ast.parse(inspect.getsource(section)).body[0]
    for pair in pairwise(definition.body):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = " ".join(text.split())
    return found


class _ForEditors(GenerateJsonSchema):
    def model_schema(self, schema: Any) -> JsonSchemaValue:
        described = super().model_schema(schema)
        for name, text in descriptions(schema["cls"]).items():
            if name in described["properties"]:
                described["properties"][name]["description"] = text
        if issubclass(schema["cls"], REPEATABLE):
            described["properties"]["for_each"] = FOR_EACH
        return described

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        return super().str_schema(schema) | SCALAR

    def tagged_union_schema(self, schema: Any) -> JsonSchemaValue:
        return {"anyOf": [self.generate_inner(choice) for choice in schema["choices"].values()]}

    def model_field_schema(self, schema: Any) -> JsonSchemaValue:
        described = super().model_field_schema(schema)
        if schema["schema"]["type"] != "default":
            return described
        default = {"default": described.pop("default")} if "default" in described else {}
        choices = described["anyOf"] if described.keys() == {"anyOf"} else [described]
        return default | {"anyOf": [*(c for c in choices if c != NULL), NULL]}

    def function_before_schema(self, schema: Any) -> JsonSchemaValue:
        """The short forms are found by trying them on the validator, so none is listed twice."""
        full, validator = self.generate_inner(schema["schema"]), schema["function"]["function"]
        word = _read_as(validator, "word")
        if full.get("type") == "array" and isinstance(word, list | tuple):
            forms = [full, full["items"] | {"not": {"type": "array"}}]
            if _read_as(validator, {"name": "label"}) == [{"name": "name", "label": "label"}]:
                forms.append({"type": "object", "additionalProperties": full["items"]})
            if _read_as(validator, "false") == []:
                forms.append({"enum": [True, False, "yes", "no", "on", "off", "none"]})
            return {"anyOf": forms}
        also = [*SCALAR["type"], "array"] if isinstance(word, Mapping) else []
        also += ["null"] if isinstance(_read_as(validator, None), Mapping) else []
        if not also:
            return full
        if "properties" in full:
            return full | {"type": ["object", *also]}
        return {"anyOf": [full, {"type": also}]}
