"""One entry under a study's `values`."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field, model_validator

from reproof.spec.document import OneOrMany, Shorthand
from reproof.spec.names import ALL
from reproof.spec.source import DataFile


class ValueSpec(Shorthand):
    """One number, from aggregates of the data and other numbers (their keys in backticks)."""

    main_key = "value"

    value: str
    """An expression in aggregates of the data and result keys in backticks. `{sample}` in it stands
    for the sample's name."""
    sample: str = ALL
    """The sample that aggregates such as `mean(x)` are computed on."""
    samples: OneOrMany[str] = Field(default=[])
    """Several samples, instead of `sample`. The result keys are then `<name>/<sample>`."""
    frequency: str | None = None
    """A column of frequency weights (Stata's `fweight`)."""
    weights: str | None = None
    """A column of analytic or sampling weights. A weighted `sum` does not rescale them."""
    data: DataFile | None = None
    """Another data file. Default: the study's."""

    @model_validator(mode="after")
    def _one_way_to_name_samples(self) -> Self:
        if self.samples and "sample" in self.model_fields_set:
            raise ValueError("give `sample` or `samples`, not both")
        return self

    def each(self, name: str) -> Iterator[tuple[str, str, str]]:
        """The key, expression and sample of each number that this entry stands for."""
        for sample in self.samples or [self.sample]:
            key = f"{name}/{sample}" if self.samples else name
            yield key, self.value.replace("{sample}", sample), sample
