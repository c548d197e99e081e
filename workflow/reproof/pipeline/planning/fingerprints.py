"""The steps that a study has, and a fingerprint of the declarations that each step uses.

A study file, its script and its data's descriptions each serve several steps. So a step depends on
its own sections of them and not on the whole files, and a new label refits nothing. Which step
reads which other's results is stated only in the rules.
"""

from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from reproof.analyses.registry import analysis_keys
from reproof.compute.collect import stages_of
from reproof.importers.sources import sources_named
from reproof.pipeline.digests import digest, engine_digest, file_digest
from reproof.pipeline.planning.script_files import files_named, model_files
from reproof.scripting.script import ScriptSource
from reproof.spec.cleaning import DataSections
from reproof.spec.config import Config
from reproof.spec.project import Project
from reproof.spec.simulation import Bootstrap, Simulation
from reproof.spec.source import Provenance, load_provenance, provenance_path
from reproof.study.record import Study
from reproof.study.validate import script_functions

# A script is handed `results.config`, and may read any of these.
SCRIPT_SETTINGS = {"seed", "replications", "bootstrap_draws", "rounding_draws"}
# The keys of a summary table that change only its look, and none of its numbers.
LAYOUT_KEYS = {"title", "notes", "digits", "statistics", "groups"}


class Uses(NamedTuple):
    """The declarations that a step uses whole."""

    keys: tuple[str, ...] = ()
    """Keys of the study file."""
    settings: tuple[str, ...] = ()
    """Keys of config.yaml."""
    script: str = ""
    """The key of the study file whose functions, in the study's script, the step calls."""


# By the step's output under results/<study>/.
USES = {
    "data": Uses(tuple(DataSections.model_fields)),
    "estimates": Uses(analysis_keys("estimates"), script="models"),
    "robustness": Uses(analysis_keys("robustness"), script="models"),
    "bootstraps": Uses(
        ("models", "forecasts", *analysis_keys("bootstraps")), ("seed", "bootstrap_draws"), "models"
    ),
    "simulations": Uses(("simulations",), ("seed", "replications"), "simulations"),
    "numbers.csv": Uses(("values", "computations"), script="computations"),
    "bands.csv": Uses((), ("seed", "rounding_draws")),
    # The checks name any label that nothing uses.
    "checks.csv": Uses(("claims", "labels", "tables", "figures")),
    "marked": Uses(),
    "tables": Uses(("title", "labels", "tables")),
    "figures": Uses(("title", "labels", "figures"), script="figures"),
}


class Declarations:
    """One study's declarations, as its steps use them."""

    def __init__(self, study: Study, project: Project, config: Config) -> None:
        self.study, self.project, self.config = study, project, config
        self.script_files = cache(self._script_files)
        self._script = cache(self._script_used)

    @cached_property
    def steps(self) -> list[str]:
        study = self.study
        has_bands = self.project.published(study.name).exists() and any(self._codebook("rounding"))
        return [
            *["data"] * bool(study.sources),
            *stages_of(study),
            "numbers.csv",
            *["bands.csv"] * has_bands,
            "checks.csv",
            *["marked"] * bool(self._printed_sources),
            "tables",
            *["figures"] * bool(study.figures),
        ]

    def fingerprint(self, step: str) -> str:
        uses = USES[step]
        return digest(
            engine_digest(),
            self.study.model_dump(mode="json", include=set(uses.keys)),
            self.config.model_dump(include=set(uses.settings)),
            None if step == "data" else self.study.convention_keys.model_dump(),
            self._parts_used(step),
            self._code(step),
        )

    def files(self, step: str) -> list[Path]:
        """The files that the step's fingerprint is made from."""
        paths = [self.study.file, *[self.project.config] * bool(USES[step].settings)]
        if step in ("data", "bands.csv", "tables", "figures"):
            paths += map(provenance_path, self._data_paths)
        if step == "marked":
            paths += [*self._printed_sources, *map(provenance_path, self._printed_sources)]
        if script := self._script(step):
            paths.append(script.path)
        return [path for path in paths if path.is_file()]

    def _script_files(self, step: str) -> list[str]:
        """The modules that the step's part of the script imports, and the files that it names."""
        script = self._script(step)
        own = f"{self.project.output(self.study.name).as_posix()}/"
        named = files_named(script, self.project) if script else []
        read = model_files(self.study, self.project) if step == "estimates" else []
        return [*(path for path in named if not path.startswith(own)), *read]

    def parts(self) -> dict[str, dict[str, int]]:
        """By step, the experiments that are spread over several jobs, and over how many."""
        bootstraps = {
            name: spec
            for name, (model, _) in self.study.bootstrapped.items()
            if (spec := self.study.fitted_models[model].bootstrap)
        }

        def spread(specs: Mapping[str, Bootstrap | Simulation]) -> dict[str, int]:
            counts = {name: spec.job_count(self.config) for name, spec in specs.items()}
            return {name: count for name, count in counts.items() if count > 1}

        return {"bootstraps": spread(bootstraps), "simulations": spread(self.study.simulations)}

    def _parts_used(self, step: str) -> Any:
        """What the step uses of keys that it does not use whole, and of the data's descriptions."""
        study = self.study
        match step:
            case "data":
                return study.sources, [description.sha256 for description in self._descriptions]
            case "estimates":
                return self._fits(list(study.models))
            case "robustness":
                refitted = (name for *_, one in study.analyses() for name in one.refitted_models())
                return self._fits(sorted(set(map(study.declared_name, refitted))))
            case "numbers.csv":
                described = study.described_tables.values()
                return stages_of(study), [t.model_dump(exclude=LAYOUT_KEYS) for t in described]
            case "bands.csv":
                return self._codebook("rounding")
            case "checks.csv":
                script = self.project.script(study.name)
                code = script.read_bytes() if script.is_file() else b""
                scripted = [name for name in study.labels if name.encode() in code]
                has_published = self.project.published(study.name).exists()
                return has_published, "bands.csv" in self.steps, scripted
            case "marked":
                return [(file.name, file_digest(file)) for file in self.files(step)[1:]]
            case "tables" | "figures":
                # Leaving a key out can differ from giving its default: `tables: {}` asks for none.
                as_written = study.model_dump(mode="json", include={str(step)}, exclude_unset=True)
                return as_written, self._codebook("label"), study.file.name
        return None

    def _fits(self, models: list[str]) -> dict[str, Any]:
        """A new bootstrap refits nothing."""
        declared = self.study.models
        return {n: declared[n].model_dump(mode="json", exclude={"bootstrap"}) for n in models}

    def _code(self, step: str) -> Any:
        if not (script := self._script(step)):
            return None
        if step in ("estimates", "robustness", "bootstraps", "simulations"):
            return script.code, self.script_files(step)
        # The other functions are handed all the results. Few of them read labels, and the rest
        # should not run again for a new one.
        reads_labels = any("label" in one.code for one in (script, *script.local_modules()))
        labels = (self.study.labels, self._codebook("label")) if reads_labels else None
        settings = self.config.model_dump(include=SCRIPT_SETTINGS)
        return script.code, self.script_files(step), settings, labels

    def _script_used(self, step: str) -> ScriptSource | None:
        """The part of the study's script that the step runs."""
        named = script_functions(self.study).items()
        functions = [name for (key, _), name in named if key == USES[step].script]
        return self._whole_script.used_by(functions) if functions else None

    @cached_property
    def _whole_script(self) -> ScriptSource:
        return ScriptSource.read(self.project.script(self.study.name))

    @cached_property
    def _printed_sources(self) -> list[Path]:
        """The imported PDF files that are here. Without them, the numbers are still checked."""
        return [path for path in sources_named(self.project, self.study.name) if path.is_file()]

    @property
    def _data_paths(self) -> list[Path]:
        return [self.project.root / source.path for source in self.study.data_files]

    @cached_property
    def _descriptions(self) -> list[Provenance]:
        return [load_provenance(path) or Provenance() for path in self._data_paths]

    def _codebook(self, field: str) -> list[dict[str, Any]]:
        """For each data file, this field of the columns that have it."""
        return [
            {name: value for name, entry in one.columns.items() if (value := getattr(entry, field))}
            for one in self._descriptions
        ]
