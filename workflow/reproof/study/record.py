"""A study file, as a typed record."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field, PrivateAttr

from reproof.analyses.registry import AnalysisSections
from reproof.errors import InputError, require
from reproof.estimate.estimators.base import Estimator
from reproof.estimate.estimators.registry import AnyModel
from reproof.spec.cleaning import DataSections
from reproof.spec.conventions import STATA_COMMANDS, ConventionKeys
from reproof.spec.document import Document, OneOrMany
from reproof.spec.exhibits.figures import FigureSpec
from reproof.spec.exhibits.tables import DescribingTable, TableSpec
from reproof.spec.model import Model
from reproof.spec.names import FileName, Name
from reproof.spec.simulation import Forecast, Simulation
from reproof.spec.source import DataFile
from reproof.spec.value import ValueSpec
from reproof.study.expansion import ColumnsOf, Expansion

if TYPE_CHECKING:
    from reproof.data.frame import Frame


class Study(ConventionKeys, AnalysisSections, DataSections):
    """One study file: its data, models, analyses, simulations and exhibits."""

    title: str = ""
    """The heading of the study's section in the paper."""
    labels: dict[str, str] = Field(default_factory=dict)
    """The text to show in tables and figures for a column, term, model, sample, derived value or
    test. `region=2` labels one level of a column."""
    models: dict[Name, AnyModel] = Field(default_factory=dict)
    """The models to fit, each under a name."""
    simulations: dict[FileName, Simulation] = Field(default_factory=dict)
    """Monte Carlo experiments, each run by a function in the study's script."""
    forecasts: dict[FileName, Forecast] = Field(default_factory=dict)
    """Out-of-sample forecasts from the models."""
    computations: OneOrMany[str] = Field(default=[])
    """Functions in the study's script that compute more numbers. Each takes the study's results and
    returns a dict of numbers by result key."""
    values: dict[str, ValueSpec] = Field(default_factory=dict)
    """More numbers, computed in order from the data and other results."""
    claims: dict[str, str] = Field(default_factory=dict)
    """Statements that the paper relies on, as `statement: condition`. The check fails if a
    condition is false."""
    tables: dict[FileName, TableSpec] = Field(default_factory=dict)
    """The tables, each under its file name. Default: one table of all fits."""
    figures: dict[FileName, FigureSpec] = Field(default_factory=dict)
    """The figures, each under its file name."""

    _written: Document = PrivateAttr()
    _families: dict[str, list[tuple[str, ...]]] = PrivateAttr(default_factory=dict)

    @classmethod
    def from_document(
        cls, document: Document, in_memory: Any = None, columns_of: ColumnsOf | None = None
    ) -> "Study":
        expansion = Expansion(document, columns_of)
        study = expansion.document.typed(cls)
        study._written, study._document = document, expansion.document
        study._families = expansion.families
        if study.data and in_memory is not None:
            study.in_memory[study.data] = in_memory
        for name, model in study.models.items():
            model = study.models[name] = model.under(study.convention_keys, study.entity)
            if model.cluster and model.bootstrap and model.bootstrap.method == "pairs":
                with study.at("models", name, "bootstrap"):
                    raise InputError(
                        "with this `like`, robust errors are clustered by entity, but "
                        "`bootstrap: pairs` resamples single rows; write `bootstrap: cluster`, "
                        "and name the entity column under `cluster`"
                    )
        study._add_default_figures()
        return study

    def with_patterns_matched(self, frames: Mapping[DataFile, "Frame"]) -> "Study":
        """The study with each pattern in its lists replaced by the cleaned data's columns."""
        from reproof.data.frame import BEFORE

        def columns_of(written: Any) -> list[str]:
            if not (source := DataFile.model_validate(written) if written else self.data):
                return []
            # An unusable column must match too, so that its fault is reported.
            names = dict.fromkeys([*frames[source].names, *frames[source].unusable])
            return [name for name in names if BEFORE not in name]

        study = self.from_document(self._written, columns_of=columns_of)
        study.in_memory.update(self.in_memory)
        return study

    def _add_default_figures(self) -> None:
        """Add the figure of each analysis that has one, unless a declared figure draws it."""
        drawn = {(f.kind, getattr(f, "of", None) or name) for name, f in self.figures.items()}
        for _, name, analysis in self.analyses():
            if (figure := analysis.default_figure(name)) and (figure.kind, name) not in drawn:
                self.figures.setdefault(f"{name}-{figure.kind}", figure)

    @property
    def convention_keys(self) -> ConventionKeys:
        """The study's `like` and switches, apart from its other keys."""
        return ConventionKeys(**{key: getattr(self, key) for key in ConventionKeys.model_fields})

    @property
    def averages_percentiles(self) -> bool:
        """Whether summary tables and values take percentiles as Stata's summarize does."""
        return self.percentiles == "average" if self.percentiles else self.like in STATA_COMMANDS

    @property
    def sources(self) -> list[DataFile]:
        """The files that become cleaned data: the study's own, then any others."""
        users: list[Model | ValueSpec] = [*self.models.values(), *self.values.values()]
        named = [self.data, *(user.data for user in users)]
        named += [p.data for t in self.tables.values() if t.kind == "balance" for p in t.panels]
        return list(dict.fromkeys(source for source in named if source))

    @property
    def fitted_models(self) -> Mapping[str, Estimator]:
        """The models as they are fitted and keyed: a list of quantiles is one model for each."""
        return _FittedModels(self.models)

    @property
    def described_tables(self) -> dict[str, DescribingTable]:
        """The tables that describe the data, and so add numbers of their own."""
        return {name: t for name, t in self.tables.items() if isinstance(t, DescribingTable)}

    @property
    def bootstrapped(self) -> dict[str, tuple[str, str]]:
        """The model and sample of each fit with a bootstrap, by a name that is safe anywhere.

        It becomes part of a log's name, where Slurm reads a % as a pattern.
        """
        resampled = ((n, model) for n, model in self.fitted_models.items() if model.bootstrap)
        fits = [(name, sample) for name, model in resampled for sample in model.samples]
        return {f"fit{index}": fit for index, fit in enumerate(fits, start=1)}

    def models_named(self, name: str) -> list[str]:
        """The models that a name selects: just itself, unless it names a model with `for_each`.

        `itt` selects every copy, `itt@pay` those whose first choice is `pay`, and `itt@*@long`
        those whose second is `long`. A quantile or a stage after that is added to each.
        """
        stem, stage, rest = name.replace("`", "").partition(":")
        family, *asked = stem.split("@")
        if family not in self._families or self.declared_name(name) in self.models:
            return [name]
        copies = self._families[family]
        for place, choice in enumerate(asked[: len(copies[0])]):
            if choice != "*":
                require(f"choice of {family}", choice, [names[place] for names in copies])
                copies = [names for names in copies if names[place] == choice]
        return ["@".join((family, *names, *asked[len(names) :])) + stage + rest for names in copies]

    def choices(self, model: str) -> tuple[str, ...]:
        """The names of the `for_each` choices that made this model; none for any other model."""
        family, *names = model.split("@")
        return tuple(names) if tuple(names) in self._families.get(family, ()) else ()

    def declared_name(self, fitted: str) -> str:
        """The key under `models` of a fit's name, which may add `@<variant>` and `:<stage>`."""
        return next((name for name in _shortened(fitted, "@:") if name in self.models), fitted)

    def model_of(self, fitted: str) -> str:
        """The key under `fitted_models` of a fit's name, which may add `:<stage>`."""
        models = self.fitted_models
        return next((name for name in _shortened(fitted, ":") if name in models), fitted)

    def at_model(self, name: str, *address: str | int) -> AbstractContextManager[None]:
        """As `at`, for a name from `fitted_models`."""
        return self.at("models", self.declared_name(name), *address)


class _FittedModels(Mapping[str, Estimator]):
    """A view of the declared models, so that looking one up does not list them all."""

    def __init__(self, declared: dict[str, Estimator]) -> None:
        self.declared = declared

    def __getitem__(self, name: str) -> Estimator:
        if name in self.declared and not self.declared[name].variants():
            return self.declared[name]
        parent, _, variant = name.rpartition("@")
        return self.declared[parent].variants()[variant]

    def __iter__(self) -> Iterator[str]:
        for name, model in self.declared.items():
            yield from [f"{name}@{variant}" for variant in model.variants()] or [name]

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _shortened(name: str, marks: str) -> list[str]:
    """The name, and then what comes before each of these marks in it, longest first."""
    return [name, *(name[:end] for end in reversed(range(len(name))) if name[end] in marks)]


def load_study(path: Path) -> Study:
    return Study.from_document(Document.read(path))
