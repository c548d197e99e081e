"""Bringing data files into a project: their copies, their codebooks and drafts of studies."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, overload

from reproof.data.dataset import Dataset
from reproof.data.provenance.checksum import checksum
from reproof.data.provenance.privacy import same_stem, update_gitignore, why_private
from reproof.data.readers.read import read_data
from reproof.errors import InputError, quoted
from reproof.pipeline.planning.plan import RESERVED
from reproof.scaffold.drafts import draft_codebook, draft_study
from reproof.scaffold.new_files import Content, write_new
from reproof.spec.document import Document
from reproof.spec.project import Project
from reproof.spec.source import DataFile, data_stem, load_provenance, provenance_path
from reproof.study.json_schema import SCHEMA_FILE
from reproof.study.lookup import outside_project, typed_path

SETTING = re.compile(
    rf"`(?:data: \{{path: …, )?({'|'.join(DataFile.model_fields)}): \[?([^`]*?)\]?\}}?`"
)
LARGE_FILE_BYTES, COLUMNS_OF_A_LARGE_FILE = 100_000_000, 20
PUBLISHED_HEADER = "key,printed,source,note\n"


class Added(NamedTuple):
    """What `add` wrote for one data file. Without a study, `study` and `published` are None."""

    data: Path
    codebook: Path
    study: Path | None
    published: Path | None
    rows: int
    columns: int
    faults: list[str]
    """Why some columns cannot be used as they are."""
    skipped: list[str]
    """Which lines of the file were left out, and why."""
    is_codebook_draft: bool
    """False if the file came with a codebook, or had one already."""


@overload
def add(file: str | Path, **options: Any) -> Added: ...
@overload
def add(file: list[str] | list[Path], **options: Any) -> list[Added]: ...


def add(
    file: str | Path | Sequence[str | Path],
    *,
    name: str | None = None,
    project: str | Path = ".",
    study: bool = True,
    **options: Any,
) -> Added | list[Added]:
    """Copy a data file into the project, write its codebook, and draft a study of it.

    Given a list of files, it adds all of them or none, and returns a list. With `study=False` it
    drafts no study. `options` are those of a study's `data`, such as `sheet` or `missing`.
    """
    is_single = not isinstance(file, list | tuple)
    given: Any = [file] if is_single else file
    originals, where = list(dict.fromkeys(map(typed_path, given))), Project(typed_path(project))
    if not where.config.parent.is_dir():
        raise outside_project(where)
    if name is not None and len(originals) > 1:
        raise InputError(
            "--name works with one file only; leave it out, or add the files one at a time"
        )
    files: dict[Path, Content] = {}
    added = []
    for original in originals:
        one, new = _plan(original, name, where, study, options)
        if clash := next((path for path in new if path in files), None):
            advice = "add this one separately, and choose another name with --name"
            raise InputError(f"two of these files would both write {clash}; {advice}", original)
        added.append(one)
        files |= new
    # An original that lies inside the project is as private as its copy.
    private = [_inside(where, path) for path in (*originals, *(one.data for one in added))]
    write_new(
        files,
        "choose another name with --name",
        then=lambda: update_gitignore(where.root, filter(None, private)),
    )
    return added[0] if is_single else added


def tracked_private_files(project: Project, paths: list[Path]) -> list[str]:
    """The private files among these that Git already tracks, which .gitignore cannot hide."""
    inside = filter(None, (_inside(project, path) for path in paths))
    private = [file.as_posix() for file in inside if why_private(project.root, file)]
    if not private or not shutil.which("git"):
        return []
    command = ["git", "--literal-pathspecs", "ls-files", "-z", "--", *private]
    listing = subprocess.run(command, cwd=project.root, capture_output=True, encoding="utf-8")
    return [name for name in listing.stdout.split("\0") if name]


def _plan(
    original: Path,
    given_name: str | None,
    project: Project,
    with_study: bool,
    options: dict[str, Any],
) -> tuple[Added, dict[Path, Content]]:
    """For one data file, the summary of what will be added and the files to write."""
    name = _file_name(given_name, original, with_study)
    dataset = _read(Document.of({"path": original, **options}, "reproof add").typed(DataFile))
    copy = Path("data/raw", name + original.name.removeprefix(data_stem(original)).lower())
    inside = _inside(project, original)
    # A file that is already in its place keeps it.
    if inside and given_name is None and inside.is_relative_to("data/raw"):
        copy = inside
    data = project.root / copy
    files: dict[Path, Content] = {} if data.resolve() == original.resolve() else {data: original}
    codebook = provenance_path(data)
    if files or not codebook.exists():
        digest = checksum(original)
        files[codebook] = _own_codebook(original, copy, digest) or draft_codebook(dataset, digest)
    described = None if files else load_provenance(data)
    is_described = described and (described.file or described.sha256 == checksum(data))
    if (others := same_stem(data)) and not is_described:
        cause = f"would share {codebook} with {others[0]}; choose another name with --name"
        raise InputError(cause, original)
    study = published = None
    if with_study:
        study = project.study_files().get(name, project.root / f"config/studies/{name}.yaml")
        published = project.published(name)
        schema = f"# yaml-language-server: $schema=../{SCHEMA_FILE.name}\n"
        source = {"path": copy.as_posix(), **options} if options else copy.as_posix()
        draft = draft_study(name, source, dataset)
        files[study] = schema + draft if (project.root / SCHEMA_FILE).exists() else draft
        files[published] = PUBLISHED_HEADER
    faults = [str(fault) for fault in dataset.faults.values()]
    size = dataset.size, len(dataset.names)
    is_draft = isinstance(files.get(codebook), str)
    return Added(data, codebook, study, published, *size, faults, dataset.skipped, is_draft), files


def _own_codebook(original: Path, copy: Path, digest: str) -> Path | None:
    """The YAML that came with a data file, if its checksum shows that it describes that file."""
    found = load_provenance(original)
    is_its_own = found and found.sha256 == digest and found.file in (None, copy.name)
    return provenance_path(original) if is_its_own else None


def _inside(project: Project, path: Path) -> Path | None:
    """The path from the project's root, if it is in the project. A link keeps its own name."""
    for whole in (path.absolute(), path.parent.resolve() / path.name):
        for root in (project.root.absolute(), project.root.resolve()):
            if whole.is_relative_to(root) and ".." not in whole.relative_to(root).parts:
                return whole.relative_to(root)
    return None


def _read(source: DataFile) -> Dataset:
    try:
        if not source.path.is_file() or source.path.stat().st_size <= LARGE_FILE_BYTES:
            return read_data(source)
        # A draft uses only the first columns, and all of them might not fit in memory.
        first = read_data(source, wanted=lambda name: False).names[:COLUMNS_OF_A_LARGE_FILE]
        return read_data(source, wanted=first.__contains__)
    except InputError as error:
        # There is no study file yet, so a message that suggests a key must suggest an option.
        error.cause = SETTING.sub(lambda m: f"`--{m[1].replace('_', '-')} {m[2]}`", error.cause)
        raise


def _file_name(given: str | None, file: Path, is_study: bool) -> str:
    name = "_".join(re.findall(r"\w[\w-]*", data_stem(file).lower() if given is None else given))
    if given is not None and name != given:
        raise InputError(f"the name {quoted(given)} may have only letters, digits, _ and -")
    if not name or (is_study and name.lower() in RESERVED):
        kind = "study" if is_study else "file"
        raise InputError(f"a {kind} cannot be called {quoted(name)}; give a name with --name", file)
    return name
