"""The files behind a table or a figure: those of the keys, fits and columns that it uses."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reproof.analyses.base import DataAnalysis
from reproof.data.on_demand import mentioned_in
from reproof.exhibits.reads import EVERY, Reads, noting_reads
from reproof.expressions.parser import parse
from reproof.keyed import canonical
from reproof.scripting.script import ScriptSource
from reproof.spec.document import Section
from reproof.spec.exhibits.tables import DataTable
from reproof.spec.source import DataFile
from reproof.spec.value import ValueSpec

if TYPE_CHECKING:
    from reproof.results import Results

# These keys of a declaration hold words for readers, which may happen to include a column's name.
PROSE = {"title", "notes", "label", "labels", "x_label", "y_label"}


@dataclass
class Origin:
    """Data files, by their paths from the project's root, and whether the script has a part."""

    files: set[str] = field(default_factory=set)
    is_scripted: bool = False


def _combined(origins: Iterable[Origin]) -> Origin:
    parts = list(origins)
    return Origin({f for one in parts for f in one.files}, any(one.is_scripted for one in parts))


def _values_in(declared: Any) -> list[Any]:
    """All the values in a section of the study file, except titles, labels and notes."""
    if isinstance(declared, Section):
        given = sorted(declared.model_fields_set - PROSE)
        return _values_in([getattr(declared, key) for key in given])
    if isinstance(declared, dict):
        return _values_in([*declared, *declared.values()])
    if isinstance(declared, list | tuple):
        return [value for item in declared for value in _values_in(item)]
    return [declared]


class Origins:
    """Follows one study's keys, fits and columns back to its files."""

    def __init__(self, results: Results) -> None:
        self.results, self.study = results, results.study
        self._known: dict[str, Origin] = {}
        self._strings = cache(lambda function: self._script.used_by([function]).strings)

    def of_keys(self, keys: Iterable[str]) -> Origin:
        return _combined(self._of_key(canonical(key)) for key in keys if key)

    def of_figure(self, name: str, reads: Reads) -> Origin:
        spec = self.study.figures[name]
        if spec.kind == "script":
            return self._of_call(name, reads)
        return self._of_reads(reads, _values_in(spec))

    def _of_call(self, function: str, reads: Reads) -> Origin:
        """A function of the script, with the results that it read when it ran."""
        read = self._of_reads(reads, self._strings(function))
        return _combined([self._of_function(function), read])

    def _of_reads(self, reads: Reads, mentions: list[Any]) -> Origin:
        """The origin of all that was read. `mentions` are texts that may name columns."""
        study, fitted = self.study, {self.study.model_of(model) for model, _ in reads.fits}
        if "estimates" in reads.others:
            fitted = set(study.fitted_models)
        columns = {s: {EVERY} for s in study.sources} if "frames" in reads.others else reads.columns
        keys = (key for key in reads.numbers if key in self.results.numbers)
        return _combined(
            [
                self.of_keys([*keys, *(f"{name}/" for name in reads.kept)]),
                *(self._of_model(name, mentions) for name in fitted),
                *(
                    self._of_columns(source, [*asked, *mentions])
                    for source, asked in columns.items()
                ),
            ]
        )

    def _of_key(self, key: str) -> Origin:
        if key not in self._known:
            # A computation may pass over all the numbers, which by now include its own.
            self._known[key] = Origin()
            self._known[key] = self._traced(key)
        return self._known[key]

    def _traced(self, key: str) -> Origin:
        """A key that cannot be traced is attributed to all of the study's data files."""
        if key in self._values:
            return self._of_value(key)
        owners = [start for start in self._owners if key.startswith(start)]
        if owners:
            return self._owners[max(owners, key=len)](key)
        if len(self.study.data_files) > 1 and key in self._computed:
            return self._of_call(*self._computed[key])
        every = Origin({file.path.as_posix() for file in self.study.data_files})
        return _combined([every, *map(self._of_function, self.study.computations)])

    @cached_property
    def _owners(self) -> dict[str, Callable[[str], Origin]]:
        """For each prefix of keys, such as a model's name, the function that finds their origin."""
        study = self.study
        found: dict[str, Callable[[str], Origin]] = {}

        def own(start: str, trace: Callable[..., Origin], *arguments: Any) -> None:
            found[canonical(start)] = lambda key: trace(*arguments)

        for name in study.fitted_models:
            for start in (f"{name}/", f"{name}:"):
                own(start, self._of_model, name)
        for name, simulation in study.simulations.items():
            own(f"{name}/", self._of_function, simulation.function or name)
        for name, forecast in study.forecasts.items():
            own(f"{name}/", self._of_model, forecast.model, _values_in(forecast))
        for section, name, analysis in study.analyses():
            for start in (f"{name}/", f"{section}/{name}/"):
                if canonical(start) not in found:
                    own(start, self._of_analysis, analysis)
        for name, table in study.described_tables.items():
            if isinstance(table, DataTable):
                found[f"{table.kind}/"] = self._of_statistic
                continue
            for start, panel in table.keyed_panels(name).items():
                own(f"{start}/", self._of_columns, panel.data, _values_in(table))
        return found

    def _of_statistic(self, key: str) -> Origin:
        """A summary statistic or a correlation, whose key names its sample and its columns."""
        tables = (one for one in self.study.described_tables.values() if isinstance(one, DataTable))
        return self._of_columns(None, [key, *(w for t in tables for w in (t.weights, t.frequency))])

    def _of_model(self, name: str, more_mentions: Iterable[Any] = ()) -> Origin:
        model = self.study.models.get(name) or self.study.fitted_models[name]
        parts = [Origin({Path(path).as_posix() for path in model.input_files()})]
        if function := model.script_function():
            parts.append(self._of_function(function))
            more_mentions = [*more_mentions, *self._strings(function)]
        if model.needs_data:
            parts.append(self._of_columns(model.data, [*_values_in(model), *more_mentions]))
        return _combined(parts)

    def _of_analysis(self, analysis: Any) -> Origin:
        mentions = _values_in(analysis)
        if isinstance(analysis, DataAnalysis):
            return self._of_columns(None, mentions)
        is_named, models = mentioned_in(mentions), self.study.fitted_models
        named = [name for name in models if is_named(name.partition("@")[0])]
        return _combined(self._of_model(name, mentions) for name in named or models)

    @cached_property
    def _values(self) -> dict[str, tuple[ValueSpec, str, str]]:
        return {
            canonical(key): (entry, expression, sample)
            for name, entry in self.study.values.items()
            for key, expression, sample in entry.each(name)
        }

    def _of_value(self, key: str) -> Origin:
        (entry, expression, sample), order = self._values[key], list(self._values)
        later = order[order.index(key) :]
        names = set(parse(expression).names)
        # A value can use only those before it, so any later name is a column's.
        keys = {n for n in names if n in self.results.numbers and canonical(n) not in later}
        parts = [self.of_keys(keys)]
        if columns := names - keys:
            mentions = [*columns, sample, entry.weights, entry.frequency]
            parts.append(self._of_columns(entry.data, mentions))
        return _combined(parts)

    @cached_property
    def _computed(self) -> dict[str, tuple[str, Reads]]:
        """For each key of a computation, its function and what that reads, found by running it."""
        found = {}
        for name in self.study.computations:
            noted, reads = noting_reads(self.results)
            for key in self.results.function(name)(noted):
                found[canonical(str(key))] = name, reads
        return found

    def _of_columns(self, source: DataFile | None, mentions: list[Any]) -> Origin:
        """A data file, with those joined to it that supply any column named in `mentions`."""
        study = self.study
        if not (source := source or study.data):
            return Origin()
        files = {source.path.as_posix()}
        if source != study.data or not study.join:
            return Origin(files)
        frame, is_named = self.results.frame(), mentioned_in(mentions)
        conditions = [text for name, text in study.samples.items() if is_named(name)]
        is_used = mentioned_in([mentions, conditions, study.time, study.entity])
        used = frame.roots(name for name in frame.names if EVERY in mentions or is_used(name))
        for index, join in reversed(list(enumerate(study.join))):
            supplied = (n for n, at in frame.joined_by.items() if at == index)
            if join.multiply or any(frame.as_read(name) in used for name in supplied):
                files.add(join.data.path.as_posix())
                # Its keys may come from an earlier join.
                used |= set(map(frame.as_read, filter(mentioned_in(join.on), frame.file_columns)))
        return Origin(files)

    def _of_function(self, name: str) -> Origin:
        """A function of the script, with any data file whose path it spells out."""
        paths = (text for text in self._strings(name) if text.startswith("data/"))
        return Origin({p for p in paths if (self.results.project.root / p).is_file()}, True)

    @cached_property
    def _script(self) -> ScriptSource:
        return ScriptSource.read(self.results.project.script(self.study.name))
