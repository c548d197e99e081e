"""The report on the checks that is printed at the end of a run and when `check` fails."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from reproof.check.records import (
    REPRODUCED,
    Check,
    Claim,
    Hint,
    Remark,
    read_rows,
    tally,
    write_rows,
)
from reproof.keyed import canonical

MOST_LISTED = 20


@dataclass(frozen=True)
class Findings:
    """Everything that checking found, in one study or in several."""

    checks: list[Check]
    claims: list[Claim]
    hints: list[Hint]
    remarked: list[Remark] = field(default_factory=list)

    @classmethod
    def read(cls, folders: list[Path]) -> "Findings":
        """What `write` left in these studies' folders of results."""
        remarks = [folder / "remarks.csv" for folder in folders]
        return cls(
            [row for folder in folders for row in read_rows(folder / "checks.csv", Check)],
            [row for folder in folders for row in read_rows(folder / "claims.csv", Claim)],
            [row for folder in folders for row in read_rows(folder / "hints.csv", Hint)],
            [row for path in remarks if path.exists() for row in read_rows(path, Remark)],
        )

    def write(self, folder: Path) -> None:
        """Write one study's checks.csv, claims.csv, hints.csv and remarks.csv."""
        write_rows(folder / "checks.csv", Check, self.checks)
        write_rows(folder / "claims.csv", Claim, self.claims)
        write_rows(folder / "hints.csv", Hint, self.hints)
        write_rows(folder / "remarks.csv", Remark, self.remarked)

    def counts(self) -> list[str]:
        """The summary: the verdicts, then estimates apart from counts, then the claims."""
        lines = ["No printed numbers to check: they go in data/published/<study>.csv"]
        if self.checks:
            accepted = sum(check.verdict == "mismatch" and not check.fails for check in self.checks)
            verdicts = (
                f"{n:,} {verdict}"
                + f" ({accepted} accepted)" * (verdict == "mismatch" and accepted > 0)
                for verdict, n in tally(self.checks).items()
            )
            noun = "number" if len(self.checks) == 1 else "numbers"
            lines = [f"{len(self.checks):,} printed {noun}: {', '.join(verdicts)}"]
            lines += filter(None, [estimates_and_counts(self.checks)])
        if self.claims:
            holding = sum(not claim.fails for claim in self.claims)
            lines.append(f"{holding:,} of {len(self.claims):,} claims hold")
        return lines

    def remarks(self) -> list[str]:
        """Warnings that never fail the check, such as a label that nothing uses."""
        return [f"{one.study}: {one.remark}" for one in self.remarked]

    def explanation(self) -> list[str]:
        """Every mismatch, accepted or not, under the hint for its fit."""
        mismatches = [check for check in self.checks if check.verdict == "mismatch"]
        if not mismatches:
            return [*self.counts()[:1], "There is no mismatch to explain."]
        by_fit: dict[str, list[Check]] = defaultdict(list)
        for check in (check for check in mismatches if not check.has_wrong_stars):
            by_fit["/".join(canonical(check.key).split("/")[:2])].append(check)
        lines = []
        for hint in self.hints:
            own = by_fit.pop(canonical(f"{hint.model}/{hint.sample}"), [])
            own.sort(key=lambda check: not check.key.endswith("/n"))
            lines += [hint.sentence, *hint.remedy, *(f"  {check.discrepancy}" for check in own)]
        if left := [check for checks in by_fit.values() for check in checks]:
            lines += [
                "These numbers do not come from a fitted model, so there are no hints for them:"
            ]
        lines += [f"  {check.discrepancy}" for check in left]
        if starred := [check for check in mismatches if check.has_wrong_stars]:
            lines += ["Only the stars of these differ. `stars_from` can name another p-value:"]
            lines += [f"  {check.discrepancy}" for check in starred]
        if any(check.fails for check in self.checks):
            lines.append(
                "For each mismatch, correct the study; or use `reproof resolve` to record a result "
                "that gives the printed number (`explained_by`), or a reason (`accepted`)."
            )
        return lines

    def failures(self) -> list[str]:
        """Why `check` fails; nothing if it passes."""
        lines = [f"{check.study}: {check.discrepancy}" for check in self.checks if check.fails]
        if len(lines) > MOST_LISTED:
            more = f"… and {len(lines) - MOST_LISTED:,} more mismatches, in results/scorecard.csv"
            lines[MOST_LISTED:] = [more]
        failing = {check.study for check in self.checks if check.fails}
        hints = [hint for hint in self.hints if hint.study in failing]
        for hint in hints[:MOST_LISTED]:
            lines += [f"{hint.study}: {hint.sentence}", *hint.remedy]
        if len(hints) > MOST_LISTED:
            lines.append(f"… and {len(hints) - MOST_LISTED:,} more hints, from `reproof explain`")
        return lines + [
            f'{claim.study}: the claim "{claim.claim}" no longer holds: {claim.values}'
            for claim in self.claims
            if claim.fails
        ]


def estimates_and_counts(checks: list[Check]) -> str:
    """How many estimates are reproduced, apart from the counts, which are far easier to match.

    It is empty if no printed number is a count.
    """
    counts = [check for check in checks if check.is_count]
    estimates = [check for check in checks if not check.is_count]
    if not counts:
        return ""

    def share(group: list[Check]) -> str:
        return f"{sum(check.verdict in REPRODUCED for check in group):,} of {len(group):,}"

    of_estimates = f"{share(estimates)} estimates" if estimates else "no estimates"
    return f"Reproduced: {of_estimates}, and {share(counts)} sample sizes and other counts"
