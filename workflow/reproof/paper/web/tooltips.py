"""What the page says about a number: its key, its full value, what was printed, and why."""

import html
from dataclasses import dataclass
from functools import cached_property, partial

from reproof.check.records import Check
from reproof.exhibits.labels import capitalised
from reproof.keyed import written
from reproof.paper.built import VERDICTS, BuiltStudy
from reproof.paper.checks import appendix, scorecard
from reproof.spec.config import Config
from reproof.spec.project import Project
from reproof.typeset.text import to_plain


@dataclass(frozen=True)
class Tooltips:
    """The tooltips of a paper's numbers."""

    project: Project
    config: Config
    built: dict[str, BuiltStudy]

    def attributes(self, study: str, key: str, value: float | None, tab_index: int = 0) -> str:
        """The HTML attributes of the element that holds a number."""
        if not key:
            return ""
        checks = self.built[study].checks_of(key) if study else []
        lines = [key] + ([] if value is None else [f"= {written(value)}"])
        for check in checks:
            source = f" in {to_plain(check.source_and_table)}" if check.source_and_table else ""
            lines.append(f"Printed {check.printed}{source}: {check.verdict}")
            lines += filter(None, [to_plain(self.reason(study, check))])
        worst = max((check.verdict for check in checks), key=list(VERDICTS).index, default="")
        about = html.escape("\n".join(lines)).replace("\n", "&#10;")
        return f'class="{f"keyed {worst}".strip()}" tabindex="{tab_index}" data-about="{about}"'

    def reason(self, study: str, check: Check) -> str:
        """Why a number that is not exact has its verdict."""
        sentences = []
        digits = partial(scorecard.with_extra_digits, check.printed)
        if check.verdict != "exact" and check.low and check.high:
            sentences.append(f"Band {digits(check.low)} to {digits(check.high)}.")
        if check.verdict not in ("explained", "mismatch"):
            return " ".join(sentences)
        if check.verdict == "explained":
            computation = appendix.other_computation(check, self._namers[study])
            sentences.append(f"The printed value is given by {computation}:")
        if check.explanation:
            sentences.append(f"{check.explained_by} is {digits(check.explanation)}.")
        if check.problem:
            sentences.append(f"{capitalised(check.problem)}.")
        if check.accepted:
            sentences.append(f"Accepted: {check.accepted.rstrip('.')}.")
        if check.note:
            sentences.append(f"({check.note})")
        return " ".join(sentences)

    @cached_property
    def _namers(self) -> dict[str, appendix.KeyNamer]:
        return {
            name: appendix.namer(self.project, self.config, study)
            for name, study in self.built.items()
            if any(check.verdict == "explained" for check in study.checks)
        }
