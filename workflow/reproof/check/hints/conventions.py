"""The usual ways in which a source's model differs from a study's, as changes to try."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from math import prod
from typing import Any, get_args

from pydantic import ValidationError

from reproof.check.hints.edits import yaml_line
from reproof.check.hints.fits import Change, Edit, PrintedFit
from reproof.data.frame import SAMPLE_PREFIX
from reproof.spec.conventions import ConventionKeys, Program, small_option
from reproof.spec.model import inherit
from reproof.spec.names import ALL

HAC_LAGS = range(1, 13)
WEIGHT_WORDS = ("weight", "wgt", "wt", "pop", "freq")
MOST_COLUMNS = 5
MOST_SAMPLES = 12
BEYOND_CHANCE = 1e-4
# These decide whether a model can be fitted at all, or belong to the whole study.
_NOT_TRIED = ("like", "collinear", "separation", "percentiles")
_FACTORS = ("cluster_factor", "robust_factor", "variance_divisor")
Keys = dict[str, Any]


def refitting_changes(fit: PrintedFit) -> Iterator[Change]:
    """Each change of the model or its sample that could help. The likelier come first."""
    if not fit.model.needs_data:
        return
    wrong, printed = len(fit.wrong_coefficients), fit.coefficients
    # No covariance moves a coefficient, and no weight or sample leaves them all as they are.
    are_right = not wrong and prod(cell.chance() for cell in printed) < BEYOND_CHANCE
    candidates = [*(() if 2 * wrong > len(printed) else _covariances(fit))]
    candidates += [*_switches(fit), *_programs(fit)]
    if fit.has_wrong_size or not are_right:
        candidates += _weights(fit)
    seen = [_effective_settings(fit.model)]
    for keys in candidates:
        try:
            # As the study file would be read, so that the edit is sure to be accepted.
            own = fit.model.model_dump(exclude_unset=True)
            type(fit.model).model_validate(inherit(own, keys))
        except ValidationError:
            continue
        if (settings := _effective_settings(fit.model.changed(**keys))) not in seen:
            seen.append(settings)
            lines = [f"`{yaml_line({key: value})}`" for key, value in keys.items() if value]
            phrase = f"with {' and '.join(lines)}" if lines else "without weights"
            yield Change(phrase, Edit(model=keys), partial(fit.refitted, keys))
    for sample in _samples(fit) if fit.has_wrong_size or not are_right else ():
        refit = partial(fit.refitted, {}, sample)
        yield Change(f"on the sample `{sample}`", Edit(sample=sample), refit)


def _effective_settings(model: Any) -> tuple[Any, ...]:
    """The settings that decide a model's numbers, so that equivalent changes are tried once."""
    options = model.vcov, model.lags, model.cluster, model.weights, model.frequency
    # These two commands print statistics of their own.
    return *options, model.conventions, model.program in ("xtreg", "ivreg2") and model.program


def _covariances(fit: PrintedFit) -> Iterator[Keys]:
    model, study = fit.model, fit.results.study
    for vcov in ("classical", "hc1", "robust", "hc0", "hc3", "hc2"):
        yield {"vcov": vcov}
    others = [name for one in study.models.values() for name in (*one.cluster, *one.absorb)]
    texts = islice(fit.results.frame(model.data).text_columns(), MOST_COLUMNS)
    own = [*model.absorb, *filter(None, (study.entity, study.time))]
    for name in dict.fromkeys([*own, *list(dict.fromkeys(others))[:MOST_COLUMNS], *texts]):
        yield {"cluster": name}
    if len(model.absorb) == 2:
        yield {"cluster": model.absorb}
    for lags in HAC_LAGS if (study.time and not study.entity) or model.vcov == "hac" else ():
        yield {"vcov": "hac", "lags": lags}


def _switches(fit: PrintedFit) -> Iterator[Keys]:
    """Stata's `small`, each other value of each switch, and the normal beside each factor."""
    model, with_normal = fit.model, []
    if model.has_instruments and model.conventions.distribution == "normal":
        yield small_option(bool(model.cluster), model.vcov == "robust")
    for switch, declared in ConventionKeys.model_fields.items():
        values = () if switch in _NOT_TRIED else get_args(get_args(declared.annotation)[0])
        for value in values:
            yield {switch: value}
            if switch in _FACTORS:
                with_normal.append({switch: value, "distribution": "normal"})
    yield from with_normal
    if model.vcov == "hc1" and not model.cluster:
        yield {"vcov": "robust", "robust_factor": "N/(N-1)"}


def _programs(fit: PrintedFit) -> Iterator[Keys]:
    """Each program's conventions, with the model's covariance and with what it calls robust."""
    programs = get_args(Program)
    # xtreg clusters its robust errors unasked, which another program would not.
    cluster = fit.model.cluster if fit.model.conventions.robust_is_clustered else None
    yield from (
        {"like": program} | ({"cluster": cluster} if cluster else {}) for program in programs
    )
    if not fit.model.cluster and not fit.wrong_coefficients:
        yield from ({"like": program, "vcov": "robust"} for program in programs)


def _weights(fit: PrintedFit) -> Iterator[Keys]:
    model, models = fit.model, fit.results.study.models.values()
    neither = {key: None for key in ("weights", "frequency") if getattr(model, key)}
    yield neither
    used = dict.fromkeys(name for one in models for name in (one.weights, one.frequency) if name)
    names = fit.results.frame(model.data).names
    likely = [name for name in names if any(word in name.lower() for word in WEIGHT_WORDS)]
    for name in dict.fromkeys([*list(used)[:MOST_COLUMNS], *likely[:MOST_COLUMNS]]):
        yield neither | {"weights": name}
        if name == model.weights or fit.has_wrong_size:
            yield neither | {"frequency": name}


def _samples(fit: PrintedFit) -> list[str]:
    """The study's other samples; of many, those whose rows come nearest to the printed N."""
    frame = fit.results.frame(fit.model.data)
    names = [name for name in (ALL, *fit.results.study.samples) if name != fit.sample]
    if fit.size and len(names) > MOST_SAMPLES:
        printed, has_rows = fit.size.printed.value, frame.columns.keys()
        sizes = {
            n: frame.sample(n).sum() for n in names if n == ALL or SAMPLE_PREFIX + n in has_rows
        }
        names = sorted(sizes, key=lambda name: (sizes[name] < printed, abs(sizes[name] - printed)))
    return names[:MOST_SAMPLES]
