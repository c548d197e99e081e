"""What Snakemake needs to know of a project: its studies and preparing scripts, all validated.

Validating takes as long as a run with nothing to do. So what was learnt from a file is kept until
that file, or another that it depends on, changes.
"""

import re
import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reproof.documents.layout import Documents
from reproof.errors import InputError, located, unknown
from reproof.pipeline.digests import (
    digest,
    engine_digest,
    files_under,
    read_json,
    signature,
    write_json,
)
from reproof.pipeline.report import REPORT_FILES
from reproof.pipeline.sources.origins import Missing, PreparationPlan, Sources
from reproof.spec.project import Project, is_generated_latex

if TYPE_CHECKING:
    from reproof.spec.config import Config

RESERVED = ("paper",)


@dataclass(frozen=True)
class StepPlan:
    """One step of a study."""

    fingerprint: str
    declarations: list[str]
    """The files that the fingerprint is made from."""
    script_files: list[str]
    """The modules and other files that the study's script needs in this step."""


@dataclass(frozen=True)
class StudyPlan:
    """One study. Its paths start from the project's root."""

    title: str
    data: list[str]
    steps: dict[str, StepPlan]
    """By the step's output under results/<study>/, for the steps that the study has."""
    parts: dict[str, dict[str, int]]
    """By step, the experiments that are spread over several jobs, and over how many."""
    exhibits: dict[str, list[str]]
    """The names of its `tables` and of its `figures`."""
    table_styles: list[str]

    @property
    def script_files(self) -> list[str]:
        return sorted({file for step in self.steps.values() for file in step.script_files})

    @property
    def reads(self) -> list[str]:
        return list(dict.fromkeys([*self.data, *self.script_files]))


@dataclass(frozen=True)
class Plan:
    """One build of a project."""

    project: Project
    config: dict[str, Any]
    settings: dict[str, Any]
    """The keys of `config` that `--config` set."""
    chosen: dict[str, StudyPlan]
    """The studies asked for, in the paper's order."""
    sources: Sources

    @cached_property
    def not_run(self) -> dict[str, Missing]:
        """The chosen studies that lack their data."""
        lacking = {
            name: self.sources.withheld_from(name) or self.sources.missing(one.reads)
            for name, one in self.chosen.items()
        }
        return {name: missing for name, missing in lacking.items() if missing}

    @cached_property
    def studies(self) -> dict[str, StudyPlan]:
        """The chosen studies that can run."""
        return {name: study for name, study in self.chosen.items() if name not in self.not_run}

    @cached_property
    def data(self) -> list[str]:
        """The files that the studies which run read directly."""
        return sorted({file for study in self.studies.values() for file in study.reads})

    @cached_property
    def prose(self) -> list[str]:
        """Everything under paper/ but for hidden files, and the project's own documents."""
        own = self.documents
        written = (file for file in files_under(self.project.paper) if not is_generated_latex(file))
        files = (file.as_posix() for file in written if not own.is_by_product(file))
        return [file for file in files if "/." not in file and file not in own.sources]

    @cached_property
    def documents(self) -> Documents:
        return Documents(self.project, self.config["documents"])

    @cached_property
    def has_paper(self) -> bool:
        """Whether a build makes the built-in paper."""
        return self.documents.leave_room_for_paper()

    @property
    def papers(self) -> list[str]:
        """What a build makes to be read."""
        return ["results/paper.pdf", "results/paper.html"] * self.has_paper + [*self.documents.pdfs]

    def outputs(self, *steps: str) -> list[str]:
        """What these steps, by default all, write for each study that runs and has them."""
        return [
            f"results/{name}/{step}"
            for name, study in self.studies.items()
            for step in study.steps
            if step in steps or not steps
        ]

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        """For each job, by its first output: what it depends on besides its input files."""
        found = {output: self.sources.fingerprint(output) for output in self.sources.preparations}
        paper = digest(engine_digest(), self.config, self.prose, bool(shutil.which("pdflatex")))
        for name, study in self.studies.items():
            found |= {
                f"results/{name}/{key}": step.fingerprint for key, step in study.steps.items()
            }
            alone = digest(paper, study.title, list(study.steps))
            found |= {f"results/{name}/paper": alone, f"results/{name}.pdf": alone}
            found |= {f"results/{name}/{t}.docx": engine_digest() for t in study.exhibits["tables"]}
        titles = [(name, study.title) for name, study in self.chosen.items()]
        whole = digest(paper, titles, self.outputs(), self.not_run, self.settings, self.has_paper)
        for name in ("paper", "paper.pdf", "paper.html", "paper.docx", "build.json"):
            found[f"results/{name}"] = whole
        found[REPORT_FILES] = digest(engine_digest(), titles, self.outputs(), self.papers)
        for name in ("scorecard.csv", "tables.xlsx"):
            found[f"results/{name}"] = digest(engine_digest(), list(self.studies))
        own, declared = self.documents, list(self.project.study_files())
        for style in own.styles[:1]:
            found[style] = digest(engine_digest(), own.styles, self.outputs(), declared)
        for pdf, source in own.pdfs.items():
            found[pdf] = digest(engine_digest(), source, own.sources, self.config["date"])
        return found | {"dist/overleaf.zip": whole}


def make_plan(
    project: Project, overrides: dict[str, Any], on_edit: Callable[[], object] = lambda: None
) -> Plan:
    """`overrides` are Snakemake's `--config` values: `studies`, and any key of config.yaml.

    `on_edit` is called before each study that is new or has changed is validated.
    """
    settings = {key: value for key, value in overrides.items() if key != "studies"}
    files, kept = _study_files(project), _Kept(project, settings)
    studies = {name: _study_plan(kept.study(path, on_edit)) for name, path in files.items()}
    scripts = {project.prepared(path): kept.script(path) for path in project.preparing_scripts()}
    preparations = {path.as_posix(): PreparationPlan(**p) for path, p in scripts.items() if p}
    config = kept.config()
    kept.save()
    Documents(project, config["documents"]).require()
    placed = [name for part in config["parts"] for name in part["studies"] if name in studies]
    wanted = _wanted(overrides.get("studies"), list(dict.fromkeys([*placed, *sorted(studies)])))
    chosen = {name: studies[name] for name in wanted}
    return Plan(project, config, settings, chosen, Sources(project, preparations, settings))


class _Kept:
    """What was learnt from each file, as JSON, with the signatures of the files behind it."""

    def __init__(self, project: Project, settings: dict[str, Any]) -> None:
        self.project, self.settings, self.path = project, settings, project.scratch / "plan.json"
        self.key = digest(engine_digest(), settings, signature(project.config))
        saved = read_json(self.path)
        self.before: dict[str, Any] = saved["entries"] if saved.get("version") == self.key else {}
        self.entries: dict[str, Any] = {}

    def config(self) -> Any:
        return self._entry(self.project.config, lambda: (self._config.model_dump(mode="json"), []))

    def study(self, path: Path, on_edit: Callable[[], object]) -> Any:
        def learn() -> tuple[Any, list[Path]]:
            on_edit()
            from reproof.pipeline.planning.validation import plan_study

            plan, others = plan_study(path, self.project, self._config)
            return asdict(plan), others

        return self._entry(path, learn)

    def script(self, path: Path) -> Any:
        def learn() -> tuple[Any, list[Path]]:
            from reproof.pipeline.planning.validation import plan_preparation

            plan, others = plan_preparation(path, self.project)
            return plan and asdict(plan), others

        return self._entry(path, learn)

    def save(self) -> None:
        if self.entries != self.before:
            write_json(self.path, {"version": self.key, "entries": self.entries})

    @cached_property
    def _config(self) -> "Config":
        from reproof.spec.config import load_config

        return load_config(self.project.config, self.settings)

    def _entry(self, path: Path, learn: Callable[[], tuple[Any, list[Path]]]) -> Any:
        entry = self.before.get(str(path))
        if not entry or any(signature(Path(file)) != was for file, was in entry["files"].items()):
            # Taken first, so that the next run sees an edit that is made during the reading.
            own = signature(path)
            value, others = learn()
            files = {str(file): signature(file) for file in others} | {str(path): own}
            entry = {"files": files, "value": value}
        self.entries[str(path)] = entry
        return entry["value"]


def _study_plan(saved: dict[str, Any]) -> StudyPlan:
    steps = {name: StepPlan(**step) for name, step in saved["steps"].items()}
    return replace(StudyPlan(**saved), steps=steps)


def _study_files(project: Project) -> dict[str, Path]:
    files = project.study_files()
    for name, path in files.items():
        if name in RESERVED or not re.fullmatch(r"\w[\w-]*", name):
            rule = "a study's name has only letters, digits, _ and -, and is not 'paper'"
            raise InputError(f"{rule}; rename the file", path)
    if not files:
        raise InputError("there is no study: add a YAML file to config/studies/")
    return files


def _wanted(asked: object, known: list[str]) -> list[str]:
    if asked is None:
        return known
    given = asked if isinstance(asked, list) else str(asked).split(",")
    names = [str(name).strip() for name in given]
    for name in filter(None, names):
        if name not in known:
            with located("--config studies"):
                raise unknown("study", name, known)
    return [name for name in known if name in names]
