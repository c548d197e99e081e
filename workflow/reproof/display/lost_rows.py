"""The observations and terms that each fit dropped, for `reproof show`."""

from itertools import zip_longest

from rich.console import Group, RenderableType

from reproof.display.terminal import listing, plain
from reproof.errors import listed
from reproof.estimate.record import Estimate
from reproof.results import Results


def lost_rows(results: Results) -> list[RenderableType]:
    """A table of what was dropped and why. Fits that dropped the same things share a row."""
    fits: dict[tuple[str, ...], list[str]] = {}
    for (model, sample), estimate in results.estimates.items():
        if model in results.study.fitted_models and (losses := _losses(estimate)):
            n = f"{estimate.statistics.get('n', 0):,.0f}"
            fits.setdefault((n, *losses), []).append(f"{model}/{sample}")
    rows = [
        [*map(plain, row)]
        for (n, *losses), names in fits.items()
        for row in zip_longest([_named(names)], [n], losses, fillvalue="")
    ]
    heading = plain("Left out of the fits", "bold")
    return [Group(heading, listing(("fit", "n", "left out"), rows, ("n",)))] if rows else []


def _named(fits: list[str]) -> str:
    return ", ".join(fits) if len(fits) <= 3 else f"{fits[0]} and {len(fits) - 1:,} more"


def _losses(estimate: Estimate) -> list[str]:
    lines = [
        f"{count:,} {'row' if count == 1 else 'rows'}: {cause}"
        for cause, count in estimate.dropped.items()
    ]
    lines += [
        f"every row in {lost:,} of the {total:,} groups of {name}"
        for name, (lost, total) in estimate.lost_groups.items()
    ]
    terms = {
        "collinear terms": estimate.omitted,
        "standard errors that would be zero": estimate.degenerate,
    }
    return lines + [f"{what}: {listed(names)}" for what, names in terms.items() if names]
