"""A hint for each fit that differs from its source. A hint never changes a verdict."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from reproof.check.hints.edits import remedy, written_name
from reproof.check.hints.fits import Cell, Change, PrintedFit
from reproof.check.hints.percentiles import percentile_hints
from reproof.check.hints.search import Search, Trial
from reproof.check.published import PublishedValue
from reproof.check.records import Check, Hint
from reproof.check.verdicts import Band
from reproof.errors import listed
from reproof.estimate.design.columns import variable_of
from reproof.expressions.formula import Formula
from reproof.keyed import canonical
from reproof.results import Results
from reproof.spec.model import COVARIANCE_KEYS

NOUNS = {
    "se": "standard error",
    "estimate": "estimate",
    "t": "t statistic",
    "p": "p-value",
    "ci_low": "interval bound",
    "ci_high": "interval bound",
}


def diagnose(
    results: Results,
    published: Sequence[PublishedValue],
    checks: Sequence[Check],
    bands: dict[str, Band],
) -> list[Hint]:
    """For each fit with a mismatch, a hint or a statement that none was found.

    Those whose N differs come first.
    """
    cells = _cells(results, published, checks, bands)
    printed = [
        PrintedFit(results, name, sample, own)
        for name, sample in results.estimates
        if (own := cells.get(canonical(f"{name}/{sample}")))
    ]
    fits = sorted((fit for fit in printed if fit.mismatched), key=lambda f: not f.has_wrong_size)
    search, suspects, hints = Search(fits), _suspect_variables(printed), []
    breaks_others: dict[tuple[str, str], bool] = {}
    for at, fit in enumerate(fits):
        best, edit, sentences = search.best[at], ("", ""), _sizes(fit)
        if best and search.is_trusted(at):
            sentences.append(f"{_subject(best.fixed, len(fit.mismatched))} {best.phrase}.")
            if others := search.shared[best.phrase] - 1:
                sentences.append(f"That also helps {others:,} other fit{'s' * (others > 1)}.")
            if (change := (written_name(fit), best.phrase)) not in breaks_others:
                breaks_others[change] = _breaks_other_fits(best, printed, search)
            edit = remedy(fit, best.edit, best.fixed, breaks_others[change])
        elif best and best.is_complete:
            sentences.append(
                f"All the numbers would match {best.phrase}, but so few digits are printed that "
                "this may be chance."
            )
        else:
            sentences += _without_hint(fit, search.is_searched[at], suspects)
        tried = str(len(search.trials[at]))
        hints.append(
            Hint(results.study.name, fit.name, fit.sample, " ".join(sentences), tried, *edit)
        )
    return hints + percentile_hints(results, cells)


def _cells(
    results: Results,
    published: Sequence[PublishedValue],
    checks: Sequence[Check],
    bands: dict[str, Band],
) -> dict[str, list[Cell]]:
    """The printed numbers that have a verdict of their own, by `<model>/<sample>`."""
    cells: dict[str, list[Cell]] = defaultdict(list)
    for value, check in zip(published, checks, strict=True):
        key = canonical(value.key)
        if check.verdict in ("exact", "rounding", "mismatch") and key.count("/") > 1:
            model, sample, rest = key.split("/", 2)
            is_matched = check.verdict != "mismatch"
            cell = Cell(rest, value.printed, results.numbers[key], bands.get(key), is_matched)
            cells[f"{model}/{sample}"].append(cell)
    return cells


def _breaks_other_fits(trial: Trial, fits: list[PrintedFit], search: Search) -> bool:
    """Whether an edit of a model would spoil another fit that shares or inherits its keys."""
    if not (keys := trial.edit.model):
        return False
    done = {one.fit: one for each in search.trials if (one := each.get(trial.phrase))}
    # Two hints must not ask for different things in one place.
    other_edits = {one.fit: one.edit.model for one in search.best if one and one.is_complete}

    def breaks(fit: PrintedFit) -> bool:
        if other_edits.get(fit, keys) not in (keys, {}):
            return True
        change = Change(trial.phrase, trial.edit, partial(fit.refitted, keys))
        try:
            tried = done.get(fit) or Trial.of(fit, change)
        except ValueError:  # The keys do not suit a model that inherits them.
            tried = None
        fit.release()
        return not tried or tried.breaks

    return any(breaks(fit) for fit in fits if _inherits(fit, trial.fit, set(keys)))


def _inherits(fit: PrintedFit, parent: PrintedFit, keys: set[str]) -> bool:
    """Whether setting these keys in the parent's entry would set them for this fit too."""
    name, models = written_name(parent), fit.results.study.models
    if written_name(fit) == name:
        return True
    keys |= set(COVARIANCE_KEYS) if keys & set(COVARIANCE_KEYS) else set()
    if any(getattr(fit.model, key) != getattr(parent.model, key) for key in keys):
        return False
    ancestor, seen = fit.model.extends, set()
    while ancestor and ancestor.partition("@")[0] != name and ancestor not in seen:
        seen.add(ancestor)
        copies = fit.results.study.models_named(ancestor)
        ancestor = models[copies[0]].extends if copies[0] in models else None
    return bool(ancestor)


def _sizes(fit: PrintedFit) -> list[str]:
    if not fit.size or fit.size.matched:
        return []
    return [f"N is {fit.size.computed:,.0f}, but {fit.size.printed.value:,.0f} was printed."]


def _without_hint(fit: PrintedFit, is_searched: bool, suspects: list[str]) -> list[str]:
    """What can still be said where no change helps."""
    sentences = ["No single change of standard errors, weights or sample explains the mismatches."]
    if not is_searched:
        sentences = ["As so many models differ, only the changes that helped others were tried."]
    if fit.has_wrong_size:
        dropped = ", ".join(f"{n:,} for {why}" for why, n in fit.estimate.dropped.items())
        rows = f" (rows dropped: {dropped})" if dropped else ""
        sentences.append(
            f"Match the source's sample first, since every number depends on it{rows}."
        )
    elif fit.wrong_coefficients and len(fit.mismatched) > 1:
        advice = "The coefficients differ, so compare your variables and formula with the source's"
        where = f"; only the models that differ use {listed(suspects)}" if suspects else ""
        sentences.append(f"{advice}{where}.")
    return sentences


def _suspect_variables(fits: list[PrintedFit]) -> list[str]:
    """The columns that all the fits with wrong coefficients use, and no fit with right ones."""

    def columns(fit: PrintedFit) -> set[str]:
        factors = Formula.from_json(fit.estimate.formula).factors
        names = (name for factor in factors for name in variable_of(factor).names)
        return fit.results.frame(fit.model.data).roots(names)

    compared = [fit for fit in fits if fit.coefficients and fit.estimate.formula]
    wrong = [
        f for f in compared if f.wrong_coefficients and f.mismatched[1:] and not f.has_wrong_size
    ]
    right = [fit for fit in compared if not fit.mismatched]
    if len(wrong) < 2 or not right:
        return []
    return sorted(set.intersection(*map(columns, wrong)).difference(*map(columns, right)))


def _subject(fixed: list[Cell], mismatched: int) -> str:
    nouns = {NOUNS.get(cell.key.rpartition("/")[2], "number") for cell in fixed}
    noun, count = nouns.pop() if len(nouns) == 1 else "number", len(fixed)
    if count < mismatched:
        return f"Of {mismatched} mismatches, {count} {noun}{'s match' if count > 1 else ' matches'}"
    if count == 1:
        return f"The {noun} matches"
    return f"{'Both' if count == 2 else f'All {count}'} {noun}s match"
