"""What a stage adds to a study's results, and the files that hold it."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reproof.keyed import kept_as_text
from reproof.results import STAGE_NUMBERS, saved_name, with_text

if TYPE_CHECKING:
    import pandas as pd

    from reproof.estimate.record import Estimate
    from reproof.simulate.draws import Draws, Outcome


@dataclass
class Output:
    """The numbers, fits, draws and detail tables that one stage computed."""

    numbers: dict[str, Any] = field(default_factory=dict)
    estimates: list[Estimate] = field(default_factory=list)
    draws: dict[str, Draws] = field(default_factory=dict)
    details: dict[str, pd.DataFrame] = field(default_factory=dict)

    def add(self, name: str, outcome: Outcome) -> None:
        self.numbers |= outcome.numbers
        self.draws[name] = outcome.draws

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        text = json.dumps(self.defined_numbers, indent=0, ensure_ascii=False)
        (folder / STAGE_NUMBERS).write_text(text + "\n", encoding="utf-8")
        for estimate in self.estimates:
            estimate.write(folder)
        for name, draws in self.draws.items():
            draws.write(folder / saved_name("draws", name))
        for name, detail in self.details.items():
            safe = with_text(detail, kept_as_text)
            safe.to_csv(folder / saved_name("detail", name), index=False, lineterminator="\n")

    @property
    def defined_numbers(self) -> dict[str, float]:
        plain = {key: float(value) for key, value in self.numbers.items()}
        return {key: value for key, value in plain.items() if math.isfinite(value)}
