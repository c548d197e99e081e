"""Every check of a study that needs no data, so that a mistake stops a run before any job."""

from functools import partial

from reproof.analyses.base import DataAnalysis
from reproof.errors import InputError, quoted, require
from reproof.expressions.formula import parse_formula
from reproof.expressions.parser import parse
from reproof.expressions.restrictions import parse_restrictions
from reproof.keyed import canonical
from reproof.scripting.script import ScriptSource
from reproof.spec.names import ALL, require_sample
from reproof.spec.project import Project
from reproof.study.record import Study


def validate(study: Study, project: Project) -> None:
    """Raise the first fault in the study's names, expressions, references or formulas."""
    _check_expressions(study)
    _check_names(study)
    _check_analyses(study)
    _check_exhibits(study)
    _check_script(study, project)
    _check_formulas(study)


def script_functions(study: Study) -> dict[tuple[str, str], str]:
    """The functions that the study's script must have, by the key that names each."""
    figures = [name for name, figure in study.figures.items() if figure.kind == "script"]
    fits = {("models", name): model.script_function() for name, model in study.models.items()}
    return {
        **{address: function for address, function in fits.items() if function},
        **{("simulations", name): s.function or name for name, s in study.simulations.items()},
        **{("computations", name): name for name in study.computations},
        **{("figures", name): name for name in figures},
    }


def _check_expressions(study: Study) -> None:
    for section in ("variables", "samples", "claims"):
        for name, source in getattr(study, section).items():
            with study.at(section, name):
                parse(source)
    for name, value in study.values.items():
        for _, source, sample in value.each(name):
            with study.at("values", name):
                parse(source)
                require_sample(sample, study.samples)
    for name, model in study.models.items():
        for derived, source in model.derived.items():
            with study.at("models", name, "derived", derived):
                parse(source)
        for test, sources in model.tests.items():
            with study.at("models", name, "tests", test):
                for source in sources:
                    parse_restrictions(source)


def _check_names(study: Study) -> None:
    if ALL in study.samples:
        with study.at("samples", ALL):
            raise InputError("the sample 'all' always holds every row; choose another name")
    for section in ("models", "samples"):
        seen: dict[str, str] = {}
        for name in getattr(study, section):
            # Keys ignore spaces, and some file systems ignore case.
            if (other := seen.setdefault(canonical(name).lower(), name)) != name:
                with study.at(section, name):
                    raise InputError(
                        f"{quoted(name)} differs from {quoted(other)} only in case or spaces; "
                        "rename one"
                    )
    for key in ("join", "variables", "samples", "time"):
        if getattr(study, key) and not (study.data if key == "join" else study.sources):
            with study.at(key):
                raise InputError(f"`{key}` needs `data`, but the study has none")
    if study.entity and not study.time:
        with study.at("entity"):
            raise InputError(
                "`entity` needs `time` too, as the two declare a panel; "
                "for fixed effects, use a model's `absorb`"
            )
    for name, model in study.models.items():
        with study.at("models", name):
            if model.needs_data and not (model.data or study.data):
                raise InputError("a model needs `data`, its own or the study's")
        with study.at("models", name, "samples"):
            for sample in model.samples:
                require_sample(sample, study.samples)


def _check_analyses(study: Study) -> None:
    taken = set(study.models)
    for key, name, analysis in study.analyses():
        with study.at(key, name):
            # Their keys start with their names, as a model's do.
            if isinstance(analysis, DataAnalysis):
                if name in taken:
                    raise InputError(
                        f"the name {quoted(name)} is already that of a model or another analysis; "
                        "choose another"
                    )
                taken.add(name)
            analysis.check(study, partial(study.at, key, name))
            for model in map(study.fitted_models.__getitem__, analysis.refitted_models()):
                if not model.needs_data:
                    raise InputError(model.unsupported(f"`{key}`, which refits it"))


def _check_exhibits(study: Study) -> None:
    for section in ("forecasts", "tables", "figures"):
        for name, exhibit in getattr(study, section).items():
            for model, sample in exhibit.references():
                with study.at(section, name):
                    if model:
                        names = [*map(study.declared_name, study.models_named(model))]
                        require("model", names[0], study.models)
                    if sample and model:
                        fitted = [one for name in names for one in study.models[name].samples]
                        require(f"sample of {model}", sample, fitted)
                    elif sample:
                        require_sample(sample, study.samples)


def _check_script(study: Study, project: Project) -> None:
    if not (wanted := script_functions(study)):
        return
    with study.at(*next(iter(wanted))):
        script = ScriptSource.read(project.script(study.name))
    for address, function in wanted.items():
        with study.at(*address):
            require(f"function of {script.path.name}", function, script.names)


def _check_formulas(study: Study) -> None:
    # Last, since formulaic takes longer to import than all the other checks take to run.
    for name, model in study.models.items():
        for key, formula in model.formulas().items():
            with study.at("models", name, key):
                parse_formula(formula)
