"""The project's files that go into its package: all that the build read, except private data."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import yaml

from reproof.data.provenance.privacy import DERIVED, is_ambiguous, why_private
from reproof.errors import InputError
from reproof.pipeline.digests import file_digest, files_under
from reproof.pipeline.sources.own_rules import is_code
from reproof.pipeline.sources.withheld import withheld_text
from reproof.replicate.builds import Built, Files
from reproof.replicate.lineage import Lineage
from reproof.spec.project import Project, is_generated_latex
from reproof.spec.source import Provenance, load_provenance, provenance_path

# These are included although no rule reads them.
LICENCES = ("LICEN[CS]E", "LICEN[CS]E.*")
ALWAYS_INCLUDED = ("profiles/*/config*.yaml", *LICENCES, "CITATION.cff", ".gitattributes")
# Apart from code and these kinds of file, whatever a build reads counts as data.
TEX_SUFFIXES = {".tex", ".bib", ".sty", ".cls", ".bst"}
PICTURE_SUFFIXES = {".pdf", ".png", ".jpg", ".jpeg", ".svg", ".eps"}
SETTINGS_SUFFIXES = {".yaml", ".yml", ".toml"}
# A codebook's descriptions and notes may quote the data, so only these keys are copied.
CITATION = {"file", "title", "authors", "source", "package", "version", "licence", "url"}


@dataclass(frozen=True)
class DataSet:
    """A data file that the build starts from."""

    path: Path
    """Relative to the project's root."""
    provenance: Provenance
    checksum: str | None
    studies: list[str]
    """The studies that read it, or that read a file derived from it."""
    why_private: str

    @property
    def is_private(self) -> bool:
        return bool(self.why_private)

    @property
    def codebook(self) -> Path | None:
        """The data file's YAML, if the package's copy of it describes at least one column."""
        is_described = any(
            entry.label or (entry.description and not self.is_private)
            for entry in self.provenance.columns.values()
        )
        return provenance_path(self.path) if is_described else None

    def citation(self) -> str:
        """The YAML to publish for private data: enough to obtain the file and to recognise it."""
        keys = self.provenance.model_dump(include=CITATION, exclude_defaults=True)
        keys |= {"redistributable": False, "sha256": self.checksum}
        columns = {
            name: entry.model_dump(include={"label", "rounding"}, exclude_none=True)
            for name, entry in self.provenance.columns.items()
        }
        return str(yaml.safe_dump(keys | {"columns": columns}, sort_keys=False, allow_unicode=True))


class Contents:
    """The source files of one build, divided into data and the authors' own work."""

    def __init__(self, project: Project, built: Built, lineage: Lineage) -> None:
        self.project, self.built, self.lineage = project, built, lineage
        self._sources = [Path(file) for file in lineage.sources]
        for path in self._sources:
            if path.is_absolute() or ".." in path.parts:
                raise InputError(
                    "the build reads this file, but it is outside the project; copy it into the "
                    "project, for example with `reproof add`, and use the copy",
                    path,
                )
        self._needed_by = {
            name: set(lineage.with_ancestors(built.reads[name])) for name in built.chosen
        }

    @cached_property
    def data_sets(self) -> list[DataSet]:
        """The raw data files, and the outputs of any rule that declares no data as its input."""
        raw = [p for p in self._sources if self._is_data(p) and not self._is_only_mentioned(p)]
        # Such a rule may read anything, so what it makes needs a licence of its own.
        untraced = [
            Path(file)
            for file, inputs in self.lineage.inputs.items()
            if not any(self.lineage.is_made(one) or Path(one) in raw for one in inputs)
            and not any(one.startswith("workflow/prepare/") for one in inputs)
            and self._is_data(Path(file))
            and any(file in needed for needed in self._needed_by.values())
        ]
        return [self._data_set(path) for path in (*raw, *untraced)]

    @cached_property
    def private_data(self) -> list[DataSet]:
        return [data for data in self.data_sets if data.is_private]

    @property
    def private_studies(self) -> list[str]:
        users = {name for data in self.private_data for name in data.studies}
        return [name for name in self.built.chosen if name in users]

    @cached_property
    def derived(self) -> dict[str, list[str]]:
        """For each generated file that a study needs, its direct inputs."""
        needed = set().union(*self._needed_by.values())
        needed -= {data.path.as_posix() for data in self.private_data}
        return {file: inputs for file, inputs in self.lineage.inputs.items() if file in needed}

    @property
    def private_derived(self) -> list[str]:
        """The generated files that are made from private data."""
        private = {data.path.as_posix() for data in self.private_data}
        made = (file for file in sorted(self.lineage.inputs) if file not in private)
        return [file for file in made if private.intersection(self.lineage.with_ancestors([file]))]

    @property
    def licences(self) -> list[str]:
        """The licence files for the authors' own code and text."""
        files = (file for pattern in LICENCES for file in self.project.root.glob(pattern))
        return sorted(file.name for file in files if file.is_file())

    def files(self) -> Files:
        """The project's files that go into the package, apart from its results."""
        root = self.project.root
        withheld = {data.checksum for data in self.private_data if data.checksum}
        public = [data.path for data in self.data_sets if not data.is_private]
        always = (
            file.relative_to(root) for pattern in ALWAYS_INCLUDED for file in root.glob(pattern)
        )
        written = [path for path in self._sources if not self._is_data(path)]
        files: Files = {}
        for path in (*written, *self._copied_into_paper(), *always, *public):
            for one in (path, provenance_path(path)) if path in public else (path,):
                is_wanted = (root / one).is_file() and not self.lineage.is_made(one.as_posix())
                if is_wanted and withheld and file_digest(root / one) in withheld:
                    raise InputError("is a copy of private data, but the package needs it", one)
                if is_wanted:
                    files[one] = root / one
        described = set(map(provenance_path, public))
        sharing = Counter(provenance_path(data.path) for data in self.private_data)
        for data in self.private_data:
            if (description := provenance_path(data.path)) not in (*described, data.path):
                # One checksum would make the build refuse the other files with this stem.
                cited = data if sharing[description] == 1 else replace(data, checksum=None)
                files[description] = cited.citation().encode()
        if self.private_data:
            users = {data.path.as_posix(): data.studies for data in self.private_data}
            files[Project().withheld] = withheld_text(users).encode()
        return files

    def _is_data(self, path: Path) -> bool:
        suffix, folder = path.suffix.lower(), path.parts[0]
        if path.name == "Snakefile" or suffix in TEX_SUFFIXES:
            return False
        if path in map(Project().published, self.built.chosen):
            return False
        if suffix in SETTINGS_SUFFIXES:
            return folder == "data" and path not in self._descriptions
        is_dump = folder == "data" and suffix == ".sql"
        is_picture = folder == "paper" and suffix in PICTURE_SUFFIXES
        return is_dump or not (is_code(path.name) or is_picture or path in self._prose)

    def _is_only_mentioned(self, path: Path) -> bool:
        """Whether a rule names the file without reading it as data, such as its own log."""
        is_raw = path.parts[0] == "data" and not path.is_relative_to(DERIVED)
        is_described = (self.project.root / provenance_path(path)).is_file()
        return not (is_raw or is_described or path in self._inputs)

    @cached_property
    def _inputs(self) -> set[Path]:
        """What studies, their scripts, preparing scripts and rules take as input."""
        groups = (*self.lineage.inputs.values(), *self._needed_by.values())
        return {Path(file) for files in groups for file in files}

    @cached_property
    def _descriptions(self) -> set[Path]:
        files = (*self._sources, *map(Path, self.lineage.inputs))
        return {provenance_path(path) for path in files if path.suffix != ".yaml"}

    @cached_property
    def _prose(self) -> set[Path]:
        """The files that the paper's LaTeX reads, except data files that it plots."""
        read = (path for path in map(Path, self.built.text) if path.parts[0] != "data")
        return {
            path
            for path in read
            if path.suffix.lower() in PICTURE_SUFFIXES
            or not (self.project.root / provenance_path(path)).is_file()
        }

    def _data_set(self, path: Path) -> DataSet:
        root, file = self.project.root, path.as_posix()
        studies = [name for name, needed in self._needed_by.items() if file in needed]
        if path.suffix == ".yaml":
            reason = "a YAML file cannot have a codebook; if it is public, move it to config/"
            return DataSet(path, Provenance(), file_digest(root / path), studies, reason)
        reason = why_private(root, path)
        if is_ambiguous(root / path):
            raise InputError(f"cannot tell whether this file is private: {reason}", path)
        if reason and self.lineage.is_made(file):
            reason = f"its rule lists no data file under `input`, and {reason}"
        provenance = load_provenance(root / path) or Provenance()
        checksum = file_digest(root / path) or provenance.sha256
        return DataSet(path, provenance, checksum, studies, reason)

    def _copied_into_paper(self) -> Iterator[Path]:
        """The pictures and style files in paper/ that the build copied into results/paper/."""
        copies = {file_digest(file) for file in files_under(self.project.results / "paper")}
        for file in files_under(self.project.paper) if self.built.has_paper else ():
            if (
                not is_generated_latex(file.relative_to(self.project.root))
                and file.suffix.lower() in PICTURE_SUFFIXES | TEX_SUFFIXES
                and file_digest(file) in copies
            ):
                yield file.relative_to(self.project.root)


def left_out(root: Path, included: set[Path], unnamed: set[Path]) -> list[str]:
    """The project's files that are not included. A folder that is wholly left out is named once.

    Hidden files are not named, and nor is anything in `unnamed`.
    """
    folders = {folder for path in (*included, *unnamed) for folder in path.parents}

    def under(folder: Path) -> Iterator[str]:
        for entry in sorted((root / folder).iterdir()):
            path = folder / entry.name
            if path in included or path in unnamed or entry.name.startswith((".", "__pycache__")):
                continue
            if entry.is_dir() and path in folders:
                yield from under(path)
            elif entry.is_file() or (entry.is_dir() and any(entry.iterdir())):
                yield path.as_posix() + "/" * entry.is_dir()

    return list(under(Path()))
