"""pydantic's validation errors, reworded to say how to correct the file."""

from collections.abc import Collection
from typing import Any

from pydantic import ValidationError, ValidatorFunctionWrapHandler, WrapValidator
from pydantic_core import ErrorDetails

from reproof.errors import quoted, unknown

# Keys that users of Stata and R try: the key that does the job here, and how to write it.
FOREIGN_KEYS = {
    "robust": ("vcov", "robust"),
    "vce": ("vcov", "robust"),
    "fe": ("absorb", "COLUMN"),
    "fixed_effects": ("absorb", "COLUMN"),
    "aweight": ("weights", "COLUMN"),
    "pweight": ("weights", "COLUMN"),
    "fweight": ("frequency", "COLUMN"),
    "if": ("samples", "NAME"),
    "subset": ("samples", "NAME"),
}
# Values that they try for a key, and what to write instead.
FOREIGN_VALUES: dict[tuple[str | int, str], str] = {
    ("vcov", "cluster"): "for clustered errors, write `cluster: COLUMN` instead",
    ("estimator", "fe"): "for fixed effects, write `absorb: COLUMN` instead",
    ("estimator", "2sls"): "instruments go in the formula, as in y ~ w + [x ~ z]",
    **{
        ("estimator", theirs): f"write `estimator: {ours}`"
        for theirs, ours in {
            "regress": "ols",
            "lm": "ols",
            "qreg": "quantile",
            "re": "random_effects",
            "be": "between",
            "fd": "first_difference",
            "nbreg": "negative_binomial",
            "ologit": "ordered_logit",
            "oprobit": "ordered_probit",
            "mlogit": "multinomial",
            "clogit": "conditional_logit",
        }.items()
    },
}
# What each of pydantic's types of error expected. The fields in braces come from its context.
EXPECTED = {
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "a whole number"),
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), "a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "true or false"),
    **dict.fromkeys(("string_type", "path_type", "literal_error"), "one value here"),
    **dict.fromkeys(("model_type", "dict_type", "model_attributes_type"), "`key: value` pairs"),
    "list_type": "a list, in [ ] or with - before each item",
    "greater_than": "a number above {gt:g}",
    "greater_than_equal": "at least {ge}",
    "less_than": "a number below {lt:g}",
    "less_than_equal": "at most {le}",
}


def expecting(what: str) -> WrapValidator:
    """For `Annotated`: says in words what a value must look like, in place of pydantic's errors."""

    def validate(given: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(given)
        except ValidationError:
            raise ValueError(_expected(what, given)) from None

    return WrapValidator(validate)


def unknown_key(key: str, known: Collection[str]) -> str:
    """The message for a key that a section does not have."""
    ours, value = FOREIGN_KEYS.get(key, ("", ""))
    if ours in known:
        return f"unknown key {quoted(key)}; write `{ours}: {value}` instead"
    return unknown("key", key, known).cause


def cause_of(error: ErrorDetails) -> str:
    """The message for one validation error, chosen by pydantic's code for its type."""
    given, context = error["input"], error.get("ctx", {})
    match error["type"]:
        case "unknown_key":
            return error["msg"]
        case "value_error":
            return str(context["error"])
        case "missing":
            return f"the key {quoted(error['loc'][-1])} is missing"
        case "union_tag_not_found":
            return "the key 'kind' is missing"
        case "union_tag_invalid" if isinstance(given["kind"], str):
            return unknown("kind", context["tag"], _choices(context["expected_tags"])).cause
        case "union_tag_invalid":
            return _expected("one value for `kind`", given["kind"])
        case "literal_error" if isinstance(given, str):
            if advice := FOREIGN_VALUES.get((error["loc"][-1], given)):
                return f"unknown value {quoted(given)}; {advice}"
            return unknown("value", given, _choices(context["expected"])).cause
        case "too_short":
            return "this cannot be empty"
        case "too_long":
            return f"expected at most {context['max_length']} items, not {len(given)}"
        case kind if kind in EXPECTED:
            return _expected(EXPECTED[kind].format(**context), given)
    return error["msg"]


def _choices(listed: str) -> list[str]:
    """The values in pydantic's text "'a', 'b' or 'c'"."""
    return listed.split("'")[1::2]


def _expected(what: str, given: object) -> str:
    if given is None:
        return f"expected {what}, but it is empty"
    if isinstance(given, dict):
        # YAML reads an unquoted {name} as a mapping whose one key has no value.
        if [*given.values()] == [None]:
            return f'put quotes around a value in braces, as in "{{{str(*given)}}}"'
        return f"expected {what}, not `key: value` pairs"
    if isinstance(given, list):
        return f"expected {what}, not the list {quoted(', '.join(map(str, given)))}"
    return f"expected {what}, not {quoted(given)}"
