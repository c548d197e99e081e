"""What the declarations of tables and figures have in common."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from reproof.spec.document import OneOrMany, Section, Shorthand, as_list

USUAL_STARS = [0.1, 0.05, 0.01]


def _as_levels(given: Any) -> Any:
    word = str(given).lower()
    if word in ("false", "no", "off", "none"):
        return []
    return USUAL_STARS if word in ("true", "yes", "on") else as_list(given)


def as_entries(given: Any) -> Any:
    """`name: label` and `name: {settings}` are short for a list of entries."""
    if not isinstance(given, Mapping):
        return as_list(given)
    return [
        {"name": name, **(value if isinstance(value, Mapping) else {"label": value})}
        for name, value in given.items()
    ]


AdjustedP = Literal[
    "p_bonferroni", "p_holm", "p_sidak_holm", "p_benjamini_hochberg", "p_westfall_young"
]
"""The keys that a study's `families` add beside a term's `p`."""
Digits = Annotated[int, Field(ge=0, le=12)]
Stars = Annotated[
    list[Annotated[float, Field(gt=0, lt=1)]],
    Field(max_length=3),
    BeforeValidator(_as_levels, json_schema_input_type=Any),
]
"""Up to three significance levels, or `true` or `false`."""


class Reference(NamedTuple):
    """A model, a sample, or a model on a sample, that an exhibit names."""

    model: str | None
    sample: str | None = None


class FitName(Shorthand):
    """One fit: `model`, `model/sample`, or a mapping."""

    model: str
    """The model's name. One quantile is `<model>@<tau>`, and a first stage is
    `<model>:first_stage`."""
    sample: str | None = None
    """One of the model's samples."""
    label: str | None = None
    """The text shown for this fit. Default: the model's or the sample's label."""

    @classmethod
    def spelled_out(cls, text: Any) -> dict[str, Any]:
        model, _, sample = str(text).partition("/")
        return {"model": model.strip(), "sample": sample.strip() or None}

    def reference(self) -> Reference:
        return Reference(self.model, self.sample)


class Formatted(Section):
    """How the numbers of a table, row or column are rounded."""

    digits: Digits | None = None
    """The number of decimal places. Default: the table's, or to suit the size of the numbers."""
    format: str | None = None
    """One of the paper's number formats, such as `percent1` or `sig3`, instead of `digits`."""


class Starred(Section):
    """How a table of estimates marks significance."""

    stars: Stars = USUAL_STARS
    """Up to three significance levels for stars, or `false` for none."""
    stars_from: Literal["p", AdjustedP] = "p"
    """The p-value that the stars are based on. Adjusted ones come from `families`, and an estimate
    without one gets no stars."""


class Exhibit(Section):
    """The keys that every table and figure takes."""

    title: str | None = None
    """The caption, or the heading of a figure's panel."""
    notes: OneOrMany[str] = []
    """Sentences printed underneath, before the automatic notes."""

    def references(self) -> list[Reference]:
        """The models and samples named here, which are checked before any job starts."""
        return []
