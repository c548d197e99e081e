"""What one figure, or one model's refits, depend on. The build and `reproof watch` share this."""

import hashlib
import pickle
import re
from collections.abc import Mapping
from typing import Any

from reproof.check.rounding import DESCRIPTIVE
from reproof.data.on_demand import mentioned_in
from reproof.exhibits.reads import EVERY, Reads
from reproof.keyed import canonical
from reproof.pipeline.digests import content_digest, digest, engine_digest
from reproof.pipeline.planning.fingerprints import Declarations
from reproof.pipeline.planning.script_files import files_named
from reproof.pipeline.receipts import Digests, Receipts
from reproof.results import Results
from reproof.scripting.script import ScriptSource
from reproof.spec.cleaning import DataSections

# The keys of a study file that reach a figure only through what it reads, if at all.
READ_IN_PART = {
    *("title", "labels", "models", "values", "claims"),
    *("tables", "figures", "variables", "samples"),
}
# The keys of a figure that are set as text beside the picture.
CAPTION = {"title", "notes"}
# Through these, a script can reach any column, or any declaration, without its being noted.
ANY_COLUMN = re.compile(r"attr='(frame|frame_of|fit|data)'")
ANY_DECLARATION = re.compile(r"attr='study'")


def figure_digest(results: Results, name: str, reads: Reads, data_files: object) -> str | None:
    """A digest of what the figure read when it was last drawn, as that now stands.

    `data_files` is anything that changes when the study's data files do. The answer is None if the
    figure may have read anything.
    """
    study, project, spec = results.study, results.project, results.study.figures[name]
    declared = spec.model_dump(mode="json", exclude=CAPTION, exclude_unset=True)
    code, script_files = "", []
    if spec.kind == "script":
        script = ScriptSource.read(project.script(study.name)).used_by([name])
        code = "".join(one.code for one in (script, *script.local_modules()))
        named = (project.root / file for file in files_named(script, project))
        script_files = [content_digest(path, project.scratch) for path in named]
    if reads.others or ANY_DECLARATION.search(code):
        return None
    is_named = mentioned_in(declared)
    fitted = {study.declared_name(model) for model, _ in reads.fits}
    models = {
        model: declaration.model_dump(mode="json")
        for model, declaration in study.models.items()
        if model in fitted or is_named(model.partition("@")[0])
    }
    said = [declared, models, [sorted(asked) for asked in reads.columns.values()]]
    if ANY_COLUMN.search(code):
        said.append(study.model_dump(include={"variables", "samples"}))
    return digest(
        [engine_digest(), study.name, name, declared, code, script_files],
        results.config.model_dump(mode="json"),
        study.model_dump(mode="json", exclude=READ_IN_PART),
        # The label of a statistic comes from whichever estimator declares it.
        list(dict.fromkeys(str(model.labels) for model in study.models.values())),
        [models, data_files, _data_named(results, said)],
        [_record_digest(results.estimates.get(fit)) for fit in sorted(reads.fits)],
        [_draws_and_details(results, kept) for kept in sorted(reads.kept)],
        _entries(results.numbers, reads.numbers),
        _entries(results.labels, reads.labels),
        _entries(results.terms, reads.terms),
    )


def refits_digest(results: Results, part: str, data_files: object) -> str:
    """A digest of what decides the refits of one of `refitted_parts`."""
    study = results.study
    declared: object
    if part == DESCRIPTIVE:
        declared = {name: table.model_dump() for name, table in study.described_tables.items()}
    else:
        declared = study.fitted_models[part].model_dump()
    return digest(
        [engine_digest(), study.name, part, declared, study.convention_keys.model_dump()],
        [results.config.seed, results.config.rounding_draws],
        [_record_digest(fit) for (model, _), fit in results.estimates.items() if model == part],
        [data_files, _data_named(results, declared)],
    )


def cleaned_from(results: Results) -> Digests | None:
    """The digests of the data files; None if they or the study have changed since `clean` ran."""
    study, project = results.study, results.project
    if not study.sources:
        return {}
    output = f"results/{study.name}/data"
    fingerprint = Declarations(study, project, results.config).fingerprint("data")
    receipts = Receipts(project, {output: fingerprint})
    return receipts.upstream(output)[output].inputs if receipts.is_valid(output) else None


def _data_named(results: Results, said: object) -> list[object]:
    """How the data are read, and the definitions of the columns and samples that `said` names."""
    study, is_named = results.study, mentioned_in(said)
    reading = study.model_dump(include=DataSections.model_fields.keys() - {"variables", "samples"})
    samples = {name: text for name, text in study.samples.items() if is_named(name)}
    is_used = mentioned_in([said, samples, reading])
    found: list[object] = [study.sources, reading, samples]
    for frame in results.frames.values():
        used = frame.roots(filter(is_used, frame.definitions))
        found.append({name: text for name, text in frame.definitions.items() if name in used})
        found.append(sorted(filter(is_used, frame.faults)))
    return found


def _record_digest(record: object) -> str:
    """For comparing records that hold arrays, where `==` gives no single answer."""
    return hashlib.sha256(pickle.dumps(record)).hexdigest()


def _draws_and_details(results: Results, name: str) -> object:
    """A build has them in files, and `reproof watch` in memory."""
    if files := results.saved_files(name):
        return [content_digest(path, results.project.scratch) for path in files]
    return _record_digest([results.details.get(name), results.kept_draws.get(name)])


def _entries(values: Mapping[str, Any], names: set[str]) -> list[tuple[str, Any]]:
    wanted = set(map(canonical, names))
    return [(key, values[key]) for key in values if EVERY in names or canonical(key) in wanted]
