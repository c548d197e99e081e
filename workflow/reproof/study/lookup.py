"""Finding a study's file from the name or path that a user gave."""

from os.path import expanduser
from pathlib import Path

from reproof.errors import InputError, unknown
from reproof.spec.project import Project
from reproof.study.record import Study, load_study

SUFFIXES = (".yaml", ".yml")


def typed_path(given: str | Path) -> Path:
    """The path with ~ expanded, since in a notebook no shell has done that."""
    return Path(expanduser(given))  # noqa: PTH111 (pathlib's raises on a name such as ~draft)


def outside_project(project: Project) -> InputError:
    """The error for a command that was run in the wrong folder."""
    here = project.root.resolve()
    above = (folder for folder in here.parents if Project(folder).config.is_file())
    if root := next(above, None):
        return InputError(f"is inside a project; run this in {root}", here)
    advice = "go to a project's folder, or start one with `reproof init DIR --blank`"
    return InputError(f"is not a project; {advice}", here)


def find_study(given: str | Path, project: Project) -> Study:
    return load_study(study_path(given, project))


def study_path(given: str | Path, project: Project) -> Path:
    """The file of a study, given its name or else its path from the project's root."""
    files, path = project.study_files(), project.root / typed_path(given)
    if str(given) in files:
        return files[str(given)]
    if path.is_dir():
        raise InputError("is a folder; give a study's name or its YAML file", given)
    if path.exists():
        return path
    if path.suffix in SUFFIXES or Path(given).name != str(given):
        advice = f"; did you mean {files[path.stem]}?" if path.stem in files else ""
        raise InputError(f"there is no such file{advice}", given)
    if not files and not project.config.exists():
        raise outside_project(project)
    if not files:
        raise InputError("there is no study yet; `reproof add FILE` drafts one")
    raise unknown("study", str(given), files)
