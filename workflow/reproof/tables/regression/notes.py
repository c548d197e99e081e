"""The automatic notes under a regression table: its sample, standard errors, weights and stars."""

from reproof.exhibits.fits import FitKey, declaration
from reproof.exhibits.labels import (
    column_in_sentence,
    joined_with_and,
    sample_label,
    sample_note,
    term_label,
)
from reproof.keyed import canonical
from reproof.results import Results
from reproof.spec.exhibits.tables import RegressionTable
from reproof.tables.regression.rows import RowBuilder, ShownFit

MOST_NAMED, MOST_WEIGHTS_NAMED = 8, 3
UNBROKEN = "\N{NO-BREAK SPACE}"
DROPPED = {
    "singletons": "Singleton groups are dropped.",
    "separation": "Observations that are predicted perfectly are dropped.",
}
ADJUSTMENTS = {
    "p_bonferroni": "Bonferroni",
    "p_holm": "Holm",
    "p_sidak_holm": "Šidák–Holm",
    "p_benjamini_hochberg": "Benjamini–Hochberg",
    "p_westfall_young": "Westfall–Young",
}
BENEATH = {
    "se": "Standard errors in parentheses.",
    "t": r"\(t\) statistics in parentheses.",
    "p": r"\(p\)-values in parentheses.",
    "ci": "95% confidence intervals in brackets.",
    "boot_se": "Bootstrap standard errors in parentheses.",
    "boot_ci": "95% bootstrap percentile intervals in brackets.",
    **{key: rf"{name} adjusted \(p\)-values in parentheses." for key, name in ADJUSTMENTS.items()},
}


def regression_notes(
    results: Results, spec: RegressionTable, builders: list[RowBuilder], columns: list[str]
) -> list[str]:
    below = [kind for kind in BENEATH if any(kind in builder.below for builder in builders)]
    estimated = [source for builder in builders for source in builder.estimated]
    notes = [*_sample(results, builders), *_hidden(results, builders)]
    notes += [BENEATH[kind] for kind in below]
    if spec.style == "stargazer":
        # It puts intervals in parentheses, and the table's other formats put them in brackets.
        notes = [note.replace("intervals in brackets", "intervals beneath") for note in notes]
    if estimated and (spec.stars or {"se", "t", "p", "ci"} & set(below)):
        errors = describe_errors(results, estimated, columns)
        if below == ["se"]:
            notes[-1] = f"Standard errors, in parentheses, are {errors}."
        else:
            whose = "The model’s" if any("boot" in kind for kind in below) else "The"
            notes.append(f"{whose} standard errors are {errors}.")
    notes += convention_notes(results, estimated, columns)
    notes += _tests(results, [test for builder in builders for test in builder.tested])
    return notes + stars_note(spec.stars if estimated else [], spec.stars_from)


def stars_note(levels: list[float], p_value: str = "p") -> list[str]:
    ordered = enumerate(sorted(levels, reverse=True), 1)
    legend = ", ".join(rf"{'*' * n}{UNBROKEN}\(p < {level:g}\)" for n, level in ordered)
    if p_value in ADJUSTMENTS:
        legend += f", after the {ADJUSTMENTS[p_value]} adjustment"
    return [f"{legend}."] * bool(levels)


def _tests(results: Results, tested: list[tuple[FitKey, str]]) -> list[str]:
    """Say which statistic the tests show: F or chi-squared for Wald tests, as the model has it."""
    notes = [
        (declaration(results, fit.model).test_notes.get(name.partition(":")[0]), fit)
        for fit, name in tested
    ]
    others = dict.fromkeys(note for note, _ in notes if note)
    is_f = {bool(results.estimate(*fit).df) for note, fit in notes if not note}
    kinds = " or ".join(r"\(F\)" if each else r"\(\chi^2\)" for each in sorted(is_f, reverse=True))
    if not others:
        return [rf"Tests show {kinds}, with the \(p\)-value in brackets."] * bool(tested)
    rest = [f"Other tests show {kinds}."] * bool(kinds)
    return [*others, *rest, r"A test’s \(p\)-value is in brackets."]


def _sample(results: Results, builders: list[RowBuilder]) -> list[str]:
    """Name the sample of the table, or of each panel, where no heading or title does."""
    samples = [{fit.sample for fit in builder.fits} for builder in builders]
    if all(each == samples[0] for each in samples):
        is_named = len(samples[0]) > 1 or samples[0] == {"all"}
        return [] if is_named else [sample_note(results, *samples[0])]
    return [
        _of_panel(sample_note(results, sample), builder)
        for builder, (sample, *others) in zip(builders, samples, strict=True)
        if not others and sample != "all" and sample_label(results, sample) not in builder.title
    ]


def _of_panel(note: str, builder: RowBuilder) -> str:
    """From "Sample: men." make "Sample (Panel A): men."."""
    return note.replace(":", f" ({builder.title or 'first panel'}):", 1)


def _hidden(results: Results, builders: list[RowBuilder]) -> list[str]:
    """Name the slopes that are left out, for each panel if they differ between panels."""
    shown = {key for builder in builders for key in builder.estimates_shown}
    by_panel = []
    for builder in builders:
        hidden = []
        for fit in builder.fits:
            terms = [t for t in results.estimate(*fit).terms if t != "Intercept"]
            terms = [t for t in terms if not results.terms[canonical(t)].is_detail]
            left = [term for term in terms if canonical(fit.key(term)) not in shown]
            if len(left) < len(terms):
                hidden += [term for term in left if not builder.is_fixed_effect(term)]
        by_panel.append(list(dict.fromkeys(term_label(results, term) for term in hidden)))
    if all(names == by_panel[0] for names in by_panel):
        if len(by_panel[0]) > MOST_NAMED:
            return [f"{len(by_panel[0])} further coefficients are not shown."]
        return [f"Not shown: {'; '.join(by_panel[0])}."] if by_panel[0] else []
    lists = ["; ".join(n) if len(n) <= MOST_NAMED else f"{len(n)} coefficients" for n in by_panel]
    pairs = zip(lists, builders, strict=True)
    return [_of_panel(f"Not shown: {names}.", builder) for names, builder in pairs if names]


def convention_notes(results: Results, estimated: list[ShownFit], columns: list[str]) -> list[str]:
    """Say how the fits are weighted, whose conventions they follow, and what those dropped."""
    estimates = {source: results.estimate(*source.fit) for source in estimated}
    notes = _weights(results, estimated, columns)
    if any(one.conventions for one in estimates.values()):
        followed = {source: one.conventions or "reproof" for source, one in estimates.items()}
        notes.append(f"Conventions follow {_with_places(followed, columns)}.")
    notes += [
        note for why, note in DROPPED.items() if any(why in e.dropped for e in estimates.values())
    ]
    omitted = dict.fromkeys(term for one in estimates.values() for term in one.omitted)
    if len(omitted) > MOST_NAMED:
        notes.append(f"{len(omitted)} collinear terms are omitted.")
    elif omitted:
        names = "; ".join(term_label(results, term) for term in omitted)
        notes.append(f"Omitted where collinear: {names}.")
    return notes


def _weights(results: Results, estimated: list[ShownFit], columns: list[str]) -> list[str]:
    weights = {one: declaration(results, one.fit.model).weights for one in estimated}
    names = set(filter(None, weights.values()))

    def in_words(name: str | None) -> str:
        if name and len(names) <= MOST_WEIGHTS_NAMED:
            return f"weighted by {column_in_sentence(results, name)}"
        return "weighted" if name else "unweighted"

    by_source = {one: in_words(name) for one, name in weights.items()}
    return [f"Estimates are {_with_places(by_source, columns)}."] if names else []


def describe_errors(results: Results, estimated: list[ShownFit], columns: list[str]) -> str:
    """The kind of standard error; if there are several, each with its columns or panels."""
    return _with_places({one: _kind_of_errors(results, one.fit) for one in estimated}, columns)


def _with_places(kinds: dict[ShownFit, str], columns: list[str]) -> str:
    """The description that all estimates share, or else each with its columns or panels."""
    if len(set(kinds.values())) == 1:
        return next(iter(kinds.values()))
    in_order = sorted(kinds, key=lambda source: source.column)
    by_column = [columns[s.column] if columns else f"column {s.column + 1}" for s in in_order]
    by_part = [source.part or "the first panel" for source in in_order]
    by_both = [f"{column} of {part}" for column, part in zip(by_column, by_part, strict=True)]
    for places in (by_column, by_part, by_both):
        pairs = dict.fromkeys(zip(map(kinds.get, in_order), places, strict=True))
        if len(pairs) == len(set(places)):
            break
    return "; ".join(
        f"{kind} in {joined_with_and([place for other, place in pairs if other == kind])}"
        for kind in dict.fromkeys(kind for kind, _ in pairs)
    )


def _kind_of_errors(results: Results, fit: FitKey) -> str:
    errors = results.estimate(*fit).errors
    if clusters := declaration(results, fit.model).cluster:
        labels = [column_in_sentence(results, name) for name in clusters]
        errors = errors.replace(f"by {' and '.join(clusters)}", f"by {' and '.join(labels)}")
    return errors
