"""First drafts of a data file's codebook and of a study, for the user to complete."""

import re
from typing import Any

import pandas as pd
import yaml

from reproof.data.dataset import Dataset
from reproof.expressions.tokens import backticked

MOST_DESCRIBED = 12
IDENTIFIER = re.compile(r"(.*_)?id|year", re.IGNORECASE)
# A column with this many whole numbers in ascending order is taken to be an identifier.
SORTED_ON_PURPOSE = 30

CODEBOOK = """\
title:
authors:
source:                   # the publication, or the address, that the file came from
licence:
redistributable: false    # true lets Git and a replication package include the file
sha256: "{sha256}"

# `label` names a column in tables and figures. A column may also have a `description`, and
# `rounding`, the unit to which its measurements were rounded, such as 0.1.
{columns}"""

STUDY = """\
{heading}
# entity: state            # in a panel; with `time`, it orders lag() and diff()
# time: year
# variables:               # derived columns, in order
#   log_y: log(y)
# samples:                 # `all` always exists
#   young: age < 30
"""

MODELS = """
models:
  # This only estimates a mean. Write your own: y ~ x + I(x**2) + C(group) + [price ~ instrument]
  first:
    {formula}
    # samples: [all, young]
    # vcov: hc1            # robust errors; or `cluster: state`
    # absorb: [state, year]

tables:
  summary:
    kind: summary
    title: Summary statistics
    {variables}
  estimates:               # every model, side by side
    title: Estimates
"""


def as_yaml(content: dict[str, Any], **style: Any) -> str:
    text: str = yaml.safe_dump(content, allow_unicode=True, sort_keys=False, width=10**6, **style)
    return text.replace("label: null\n", "label:\n")


def draft_codebook(dataset: Dataset, sha256: str) -> str:
    """A data file's YAML, with its checksum and the labels that the file itself holds."""
    columns = {name: {"label": dataset.labels.get(name)} for name in dataset.names}
    return CODEBOOK.format(sha256=sha256, columns=as_yaml({"columns": columns}))


def draft_study(name: str, data: object, dataset: Dataset) -> str:
    """A study file that builds without changes. `data` is what goes under its key `data`."""
    title = name.replace("_", " ")
    draft = STUDY.format(heading=as_yaml({"title": title[0].upper() + title[1:], "data": data}))
    if not (columns := _worth_describing(dataset)):
        return draft
    formula = as_yaml({"formula": f"{backticked(columns[0])} ~ 1"})
    variables = as_yaml({"variables": columns}, default_flow_style=None)
    return draft + MODELS.format(formula=formula.strip(), variables=variables.strip())


def _worth_describing(dataset: Dataset) -> list[str]:
    """The first numeric columns that vary, leaving out identifiers and years."""
    found: dict[str, str] = {}
    for name, values in dataset.table.select_dtypes("number").items():
        is_identifier = IDENTIFIER.fullmatch(str(name)) or _looks_like_identifier(values)
        if values.min() < values.max() and not is_identifier and "`" not in str(name):
            # Keys ignore spaces.
            found.setdefault(str(name).replace(" ", ""), str(name))
        if len(found) == MOST_DESCRIBED:
            break
    return list(found.values())


def _looks_like_identifier(values: pd.Series) -> bool:
    if len(values) > 2 and (values.diff()[1:] == 1).all() and values[0] in (0, 1):
        return True
    is_sorted = len(values) >= SORTED_ON_PURPOSE and values.is_monotonic_increasing
    return bool(is_sorted and (values % 1 == 0).all() and values.nunique() > 2)
