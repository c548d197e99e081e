"""Drafting models for a study. A draft is added only once it has been fitted to the data."""

import re
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from reproof.data.clean import clean
from reproof.data.frame import SAMPLE_PREFIX, Frame
from reproof.errors import InputError, quoted
from reproof.estimate.estimators.base import Estimator
from reproof.estimate.estimators.registry import parse_model
from reproof.estimate.fitting import fit_sample
from reproof.expressions.formula import parse_formula
from reproof.expressions.tokens import backticked
from reproof.importers.stata.estimations import Panel, Translation, translate
from reproof.importers.stata.keys import VARIANCE, exponential
from reproof.importers.stata.output import Coefficients
from reproof.importers.stata.steps import FitName, Step
from reproof.importers.stata.study_text import Additions
from reproof.importers.stata.syntax import Command
from reproof.importers.stata.variables import Variables
from reproof.keyed import canonical
from reproof.results import Results
from reproof.spec.conventions import ConventionKeys
from reproof.spec.document import Document
from reproof.spec.names import ALL
from reproof.spec.source import DataFile
from reproof.study.record import Study

DATA_SUFFIXES = (".dta", ".csv", ".xlsx", ".xls", ".parquet", ".tsv")
ROW_NUMBER = "row_number"
LONGEST_NAME = 40
_WORDS = {"==": "", "!=": "not", ">=": "from", "<=": "to", ">": "over", "<": "under", "-": "minus"}
_IN_PLACE = re.compile(rf"exp\(.*\)|{VARIANCE}")
_NOT_OF_THE_FIT = {"formula", "extends", "samples", "data", "tests", "effects", "effects_at"}
_NOT_OF_THE_FIT |= {"predictions", "derived", "bootstrap", *ConventionKeys.model_fields}


class Drafter:
    """Collects the drafts for one study, whose `results` need only have its cleaned data."""

    def __init__(self, results: Results, loaded: set[str]) -> None:
        """`loaded` are the stems of the data files that the logs estimate from."""
        self.study, self.root = results.study, results.project.root
        self.frames = dict(results.frames)
        self.additions = Additions()
        self.panel = Panel(self.study.entity, self.study.time, f"{self.study.time_step:g}")
        self.files = {stem: file for stem in loaded if (file := self._file_called(stem))}
        self.fits: dict[Hashable, FitName] = {}
        for name, model in self.study.fitted_models.items():
            for sample in model.samples if model.formula else ():
                with self.study.at_model(name):
                    identity = self._identity(model, results.frame(model.data), sample)
                printed = tuple(one for one in model.derived if _IN_PLACE.fullmatch(one))
                self.fits.setdefault((identity, printed), FitName(name, sample))
        self._changes: dict[FitName, Hashable] = {}

    def draft(self, step: Step, comment: str) -> FitName:
        """The study's fit for a command, which is drafted unless the study has the same one."""
        command, data, output = Command.parse(step.text), step.data, "\n".join(step.entry.output)
        file = self._file(data.file)
        frame = self._frame(file)
        group = re.search(r"Group variable.*?: (\S+)", output)
        panel = data.panel if any(data.panel[:2]) else self.panel
        panel = panel._replace(entity=group[1]) if group and not panel.entity else panel
        omitted = re.findall(r"note: (\w+) omitted because of coll", output)
        found = Translation(command, Variables(frame, list(data.made)), panel, omitted)
        translate(found)

        variables, settings = dict(found.new_variables), self._time_settings(found)
        if settings.get("time") == ROW_NUMBER:
            variables[ROW_NUMBER] = "row()"
        # A copy, so that a draft that fails leaves no columns behind.
        trial = replace(frame, columns=dict(frame.columns), definitions=dict(frame.definitions))
        panel = self.panel if not settings else self._declared(found)
        trial = replace(trial, entity=panel.entity, time=panel.time, time_step=float(panel.step))
        for name, source in variables.items():
            trial.define(name, source)
        sample = self._sample(found.condition, trial)
        keys = {
            k: v[0] if isinstance(v, list) and len(v) == 1 else v for k, v in found.keys.items()
        }
        keys |= {"data": file.path.as_posix()} if file != self.study.data else {}
        keys |= {"samples": sample} if sample != ALL else {}
        model = self._model(keys, panel)
        changes = data.changes_to(found.variables.used)
        identity = self._identity(model, trial, sample)
        # The same command on changed data is another model, which the user can give its own sample.
        state = tuple(change.command for change in changes)
        fit = fit_sample(model, model.select(trial, sample), quickly=True)
        if derived := _derived(step.tables, fit.estimate.terms):
            keys["derived"] = derived
        identity = identity, tuple(derived)
        same = self.fits.get((identity, state)) or self.fits.get(identity)
        if same and self._changes.setdefault(same, state) == state:
            return same

        outcome = "_".join(re.findall(r"\w+", keys["formula"].partition("~")[0]))
        taken = [*self.study.models, *self.additions.sections["models"]]
        taken += [name for _, name, _ in self.study.analyses()]
        name = _unused(step.stored_as or outcome, taken, is_numbered=not step.stored_as)
        self.panel, self.frames[file] = panel, trial
        self.additions.settings |= settings
        self.additions.sections["variables"] |= variables
        if sample != ALL and sample not in self.study.samples:
            self.additions.sections["samples"].setdefault(sample, found.condition)
        self.additions.sections["models"][name] = keys
        notes = [f"Not repeated here: {change}" for change in changes[:3]]
        notes += [f"Not repeated here: {len(changes) - 3} more changes"] * (len(changes) > 3)
        self.additions.comments[name] = [*notes, comment]
        self.fits[identity, state] = FitName(name, sample)
        return FitName(name, sample)

    def _file_called(self, stem: str) -> DataFile | None:
        """The study's file of this name, or else the project's."""
        for source in self.study.sources:
            if source.path.stem.lower() == stem.lower():
                return source
        folders = (self.root / "data" / name for name in ("derived", "raw", "external"))
        paths = (path for folder in folders for path in sorted(folder.glob("*")))
        for path in paths:
            if path.stem.lower() == stem.lower() and path.suffix.lower() in DATA_SUFFIXES:
                return DataFile.model_validate(path.relative_to(self.root).as_posix())
        return None

    def _file(self, stem: str) -> DataFile:
        """The file for a data set that the log loads: the study's own, unless a log loads both."""
        own = self.study.data
        if own and own not in self.files.values():
            return own
        if file := self.files.get(stem) or (None if stem else own):
            return file
        if not stem:
            raise InputError("the study has no `data`; add that key to the study file")
        raise InputError(f"it uses the data set {quoted(stem)}; put that file in data/raw")

    def _frame(self, file: DataFile) -> Frame:
        if file not in self.frames:
            user = parse_model({"formula": "y ~ 1", "data": file})
            study = self.study.model_copy(update={"models": self.study.models | {"": user}})
            self.frames[file] = clean(study, self.root)[file]
        return self.frames[file]

    def _declared(self, found: Translation) -> Panel:
        entity, time = (name and found.variables.one(name) for name in found.panel[:2])
        found.variables.require_all()
        if not re.fullmatch(r"\d+\.?\d*", found.panel.step):
            raise InputError(f"delta({found.panel.step}) is not supported")
        return Panel(entity, time or ROW_NUMBER, found.panel.step)

    def _time_settings(self, found: Translation) -> dict[str, str]:
        """The study's `entity`, `time` and `time_step`, if the model needs them and it has none."""
        if not (found.needs_panel or found.variables.needs_time):
            return {}
        if found.variables.needs_time and found.panel.time in (None, ROW_NUMBER):
            raise InputError("the log has no `tsset` or `xtset`; add `time` to the study file")
        wanted = self._declared(found)
        if wanted == self.panel or (wanted.entity == self.panel.entity and not found.panel.time):
            return {}
        settings = {"entity": wanted.entity, "time": wanted.time, "time_step": wanted.step}
        given = {key: value for key, value in settings.items() if value and value != "1"}
        if self.panel.time or any(model.needs_order for model in self.study.models.values()):
            needed = " and ".join(f"`{key}: {value}`" for key, value in given.items())
            raise InputError(f"it needs {needed}, which would change the study's other models")
        return given

    def _sample(self, condition: str, frame: Frame) -> str:
        """The name of a sample with this condition. It is marked in the frame."""
        if not condition:
            return ALL
        known = self.study.samples | self.additions.sections["samples"]
        same = (name for name, source in known.items() if canonical(source) == canonical(condition))
        plain = re.sub(r" or missing\(\w+\)", "", condition)
        words = (_WORDS.get(word, word) for word in re.findall(r"[<>=!]=?|-|\w+", plain))
        spelled = "_".join(filter(None, words))
        is_short = len(spelled) <= LONGEST_NAME
        name = next(same, "") or _unused(
            spelled if is_short else "sample", [ALL, *known], not is_short
        )
        holds = frame.numbers(f"({condition})") == 1
        if not holds.any():
            raise InputError(f"no observation satisfies {quoted(condition)}")
        frame.columns[SAMPLE_PREFIX + name] = holds.astype(float)
        return name

    def _model(self, keys: dict[str, Any], panel: Panel) -> Estimator:
        try:
            model = Document.of({"models": {"draft": keys}}, "").typed(Study).models["draft"]
        except InputError as error:
            raise InputError(error.cause) from None
        return model.under(self.study.convention_keys, panel.entity)

    def _identity(self, model: Estimator, frame: Frame, sample: str) -> Hashable:
        """What two models share if they give the same fit, however they are written."""
        formula = parse_formula(model.formula)
        sides = (formula.exogenous, formula.endogenous, formula.instruments)
        terms = (frozenset(frozenset(f.name for f in term) for term in side) for side in sides)
        options = repr(model.model_dump(exclude=_NOT_OF_THE_FIT))
        rows = (model.data or self.study.data, frame.sample(sample).tobytes())
        return formula.outcome.name, *terms, options, model.conventions, rows


def _derived(tables: list[Coefficients], terms: list[str]) -> dict[str, str]:
    """Derived values for what Stata prints in place of a parameter, such as an odds ratio."""
    derived: dict[str, str] = {}
    for table in tables:
        if table.is_exponentiated:
            plain = (term for term in terms if not re.search("[/`]", term))
            derived |= {exponential(term): f"exp({backticked(term)})" for term in plain}
        if any(line.label.startswith("var(e.") for line in table.lines):
            derived[VARIANCE] = "sigma**2"
    return derived


def _unused(name: str, taken: list[str], is_numbered: bool) -> str:
    """The name, numbered if need be so that it differs from all others in more than case."""
    known = {canonical(one).lower() for one in taken}
    numbered = (f"{name}_{number}" for number in range(2 - is_numbered, len(known) + 3))
    return next(n for n in (*[name] * (not is_numbered), *numbered) if n.lower() not in known)
