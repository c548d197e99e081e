"""One study's results, as tables, figures, scripts and notebooks read them."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reproof.errors import InputError, listed, quoted, require, unknown
from reproof.keyed import Numbers, canonical
from reproof.scripting.script import ScriptSource
from reproof.spec.config import Config
from reproof.spec.names import ALL
from reproof.spec.project import Project
from reproof.spec.source import DataFile, load_provenance
from reproof.study.record import Study

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from reproof.data.frame import Frame
    from reproof.estimate.estimators.base import Estimator
    from reproof.estimate.postestimation.fit import Fit
    from reproof.estimate.record import Estimate
    from reproof.estimate.terms import Term
    from reproof.expressions.values import Array
    from reproof.simulate.draws import Draws

STAGE_NUMBERS = "numbers.json"


class Results:
    """A study's numbers, fits, data and draws. Each is read from results/<study>/ on first use."""

    def __init__(self, study: Study, project: Project, config: Config) -> None:
        self.study, self.project, self.config = study, project, config
        self.folder = project.output(study.name)
        self.kept_draws: dict[str, Draws] = {}
        self.details: dict[str, pd.DataFrame] = {}
        self._fits: dict[tuple[str, str], Fit] = {}
        for model in study.models.values():
            model.attach(self)

    @cached_property
    def numbers(self) -> Numbers:
        """Every keyed number of the study."""
        return Numbers.read(self.folder / "numbers.csv")

    def data(self, sample: str = ALL) -> pd.DataFrame:
        """The cleaned data, with the derived variables."""
        from reproof.data.store import to_pandas

        return to_pandas(self.frame())[self.frame().sample(sample)].reset_index(drop=True)

    def column(self, expression: str, sample: str = ALL) -> Array:
        """A column, or any expression in the columns, on the sample's rows."""
        from reproof.expressions.values import Text

        frame = self.frame()
        values = frame.evaluate(frame.expression(expression))
        return (values.strings if isinstance(values, Text) else values)[frame.sample(sample)]

    def estimate(self, model: str, sample: str | None = None) -> Estimate:
        """A model's saved estimate. The sample may be left out if the model has only one."""
        samples = [fitted for name, fitted in self.estimates if name == model]
        if not samples:
            raise unknown("model", model, (name for name, _ in self.estimates))
        if sample is None and len(samples) > 1 and ALL not in samples:
            raise InputError(f"{quoted(model)} has several samples; name one of {listed(samples)}")
        sample = sample or (ALL if ALL in samples else samples[0])
        require(f"sample of {model}", sample, samples)
        return self.estimates[model, sample]

    def fit(self, model: str, sample: str | None = None) -> Fit:
        """An estimate together with its data, for residuals, predictions and partial effects."""
        from reproof.estimate.postestimation.fit import Fit
        from reproof.expressions.formula import Formula

        estimate = self.estimate(model, sample)
        if (key := (model, estimate.sample)) not in self._fits:
            if model not in (models := self.study.fitted_models):
                raise InputError(
                    f"{quoted(model)} is a stage of another fit, and has no residuals or "
                    "predictions; declare it under `models` to get them"
                )
            frame = self.frame_of(models[model])
            formula = Formula.from_json(estimate.formula) if estimate.formula else None
            selected = models[model].select(frame, estimate.sample, formula=formula)
            self._fits[key] = Fit(estimate, selected, models[model])
        return self._fits[key]

    def draws(self, experiment: str, quantity: str, /, **cell: object) -> Array:
        """A simulated quantity's draws in one cell, or, for `<model>/<sample>`, a bootstrap's."""
        from reproof.simulate.draws import Draws

        if experiment not in self.kept_draws:
            self.kept_draws[experiment] = Draws.read(self._saved("draws", experiment))
        return self.kept_draws[experiment].select(quantity, **cell)

    def grid(self, experiment: str) -> dict[str, list[Any]]:
        """The values that each of a simulation's parameters takes."""
        require("simulation", experiment, self.study.simulations)
        spec = self.study.simulations[experiment]
        return spec.grid | {name: [value] for name, value in spec.parameters.items()}

    def detail(self, name: str) -> pd.DataFrame:
        """A named frame that a step kept for figures, such as a forecast's path."""
        import pandas as pd

        if name not in self.details:
            path = self._saved("detail", name)
            saved = pd.read_csv(path, keep_default_na=False, na_values=[""])
            self.details[name] = with_text(saved, str.strip)
        return self.details[name].copy()

    def rng(self, name: str) -> np.random.Generator:
        """A random number generator, seeded by this name, that is the same in every build."""
        from reproof.simulate.streams import stream

        return stream(self.config.seed, self.study.name, "script", name)

    def label(self, name: str) -> str:
        """What readers call a column, term, model or sample, or the level `<column>=<level>`."""
        return self.labels.get(name, name)

    def function(self, name: str) -> Callable[..., Any]:
        """A function of the study's script."""
        found: Callable[..., Any] | None = getattr(self._script, name, None)
        if not callable(found):
            raise unknown("function", name, vars(self._script))
        return found

    def frame(self, source: DataFile | None = None) -> Frame:
        if not (source := source or self.study.data):
            raise InputError("this needs data, but the study has no `data` key", self.study.file)
        return self.frames[source]

    def frame_of(self, model: Estimator) -> Frame:
        """The data that a model is fitted on: none at all, if its results come from a file."""
        from reproof.data.frame import Frame

        return self.frame(model.data) if model.needs_data else Frame(0, {})

    @cached_property
    def frames(self) -> dict[DataFile, Frame]:
        from reproof.data.on_demand import ColumnReader
        from reproof.data.store import read_frame

        return {
            source: read_frame(path, ColumnReader(self.study, source, self.project.root))
            for source, path in self.cleaned_files.items()
        }

    @property
    def cleaned_files(self) -> dict[DataFile, Path]:
        files: dict[DataFile, Path] = {}
        for position, source in enumerate(self.study.sources, start=1):
            stem = source.stem
            is_taken = any(stem == earlier.stem for earlier in files)
            name = f"{stem}-{position}" if is_taken else stem
            files[source] = self.folder / f"data/{name}.csv"
        return files

    @cached_property
    def estimates(self) -> dict[tuple[str, str], Estimate]:
        """By model and sample, in the study's order."""
        from reproof.estimate.record import Estimate

        paths = (p for p in self.folder.glob("estimates/*.json") if p.name != STAGE_NUMBERS)
        saved = {(found.model, found.sample): found for found in map(Estimate.read, sorted(paths))}
        owners = {key: self.study.model_of(key[0]) for key in saved}
        return {
            key: saved[key]
            for name, model in self.study.fitted_models.items()
            for sample in model.samples
            for key in sorted(saved)
            if key[1] == sample and owners[key] == name
        }

    @cached_property
    def terms(self) -> dict[str, Term]:
        """What each outcome, term and effect of the study's fits is made of, by canonical name."""
        fits = self.estimates.values() if self.study.models else ()
        every = [term for estimate in fits for term in estimate.structure.values()]
        # A regressor comes last, and so wins over a parameter of the same name in another model.
        every.sort(key=lambda term: bool(term.components))
        return {canonical(term.name): term for term in every}

    @cached_property
    def labels(self) -> dict[str, str]:
        """The study's labels, then those of the data's YAML, then the data file's own."""
        labels: dict[str, str] = {}
        for own in self._file_labels()[::-1]:
            labels |= own["labels"]
            for name, levels in own["level_labels"].items():
                labels |= {f"{name}={float(code):.15g}": text for code, text in levels.items()}
        for source in self.study.data_files[::-1]:
            if provenance := load_provenance(self.project.root / source.path):
                renamed = {old for j in self.study.join if j.data == source for old in j.rename}
                named = provenance.columns.items()
                labels |= {n: entry.label for n, entry in named if entry.label and n not in renamed}
        # A variable that replaces a column no longer means what the column's label says.
        for name in self.study.variables:
            labels.pop(name, None)
        return labels | self.study.labels

    def _file_labels(self) -> list[dict[str, Any]]:
        """Each data file's own labels, without the cost of loading the data for them."""
        if "frames" in vars(self):
            return [vars(frame) for frame in self.frames.values()]
        return [
            json.loads(p.with_suffix(".json").read_bytes()) for p in self.cleaned_files.values()
        ]

    def saved_files(self, name: str) -> list[Path]:
        """The files that hold the draws and the detail of this name."""
        names = (saved_name(kind, name) for kind in ("draws", "detail"))
        return [path for file in names for path in sorted(self.folder.glob(f"*/{file}"))]

    @cached_property
    def _script(self) -> object:
        return ScriptSource.read(self.project.script(self.study.name)).run()

    def _saved(self, kind: str, name: str) -> Path:
        if path := next(self.folder.glob(f"*/{saved_name(kind, name)}"), None):
            return path
        stems = (
            path.name.removesuffix(f".{kind}.csv") for path in self.folder.glob(f"*/*.{kind}.csv")
        )
        raise unknown(f"name of {kind}", name, [*stems, *self.kept_draws, *self.details])


def with_text(frame: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    """The frame with every cell of text changed."""
    texts = frame.select_dtypes("str")
    return frame.assign(**{name: texts[name].map(change, na_action="ignore") for name in texts})


def saved_name(kind: str, name: str) -> str:
    """The file name under which `draws` or a `detail` is saved, with unsafe characters escaped."""
    from urllib.parse import quote

    return f"{quote(name, safe='@/').replace('/', '.')}.{kind}.csv"
