"""What each file of a build was made from, through preparing scripts and the user's own rules."""

import os
from collections.abc import Iterable
from pathlib import Path

from reproof.data.provenance.privacy import DERIVED
from reproof.pipeline.digests import files_under
from reproof.pipeline.sources.origins import description_of
from reproof.pipeline.sources.own_rules import UNKNOWN, OwnRules
from reproof.replicate.builds import Built
from reproof.spec.project import Project


class Lineage:
    """The dependency graph of a project's last build. Paths are relative to its root."""

    def __init__(self, project: Project, built: Built, rules: OwnRules) -> None:
        self.project, self.built, self.rules = project, built, rules
        # The record follows only the studies' data. Rules may also make pictures, text or slides.
        made = rules.lineage_of_everything(built.read) | built.derived
        self.inputs = {
            file: self._files([one for one in inputs if one != UNKNOWN])
            for file, inputs in made.items()
            if not self._is_result_of_reproof(file) and not file.startswith(".snakemake/")
        }
        """For each file that a preparing script or a user's rule makes, its direct inputs."""

    @property
    def sources(self) -> list[str]:
        """Every input of the build that no rule or script makes, including absent data files."""
        reads = (file for files in self.built.reads.values() for file in files)
        # A rule may name a file that has not been downloaded yet, and only its YAML was read.
        named = (f for f in self.rules.named_paths if description_of(f) in self.built.read)
        found = self.with_ancestors([*self.built.read, *reads, *named, *self.inputs])
        return [file for file in found if not self.is_made(file) and not self._is_awaited(file)]

    def is_made(self, file: str) -> bool:
        folders = (folder.as_posix() for folder in Path(file).parents)
        return self._is_result_of_reproof(file) or any(f in self.inputs for f in (file, *folders))

    def with_ancestors(self, files: Iterable[str]) -> list[str]:
        """These files, and everything that they were made from, directly or indirectly."""
        found: set[str] = set()
        pending = list(files)
        while pending:
            if (file := pending.pop()) not in found:
                found.add(file)
                pending += self._direct_inputs(file)
        return sorted(found)

    def _is_awaited(self, file: str) -> bool:
        """Whether this derived file has not been made, because its raw data are absent."""
        return file.startswith(DERIVED) and not (self.project.root / file).exists()

    def _direct_inputs(self, file: str) -> list[str]:
        if self._is_result_of_reproof(file):
            owner = Path(file).parts[1].removesuffix(".pdf")
            # The paper, the scorecard and the workbook draw on every study.
            studies = [owner] if owner in self.built.reads else self.built.studies
            return [one for study in studies for one in self.built.reads[study]]
        holders = (file, *(folder.as_posix() for folder in Path(file).parents))
        return [one for holder in holders for one in self.inputs.get(holder, ())]

    def _is_result_of_reproof(self, file: str) -> bool:
        of_studies = (f"results/{study}.pdf" for study in self.built.studies)
        return any(Path(file).is_relative_to(made) for made in (*self.built.made, *of_studies))

    def _files(self, inputs: list[str]) -> list[str]:
        """A rule's inputs as relative paths, with each folder replaced by its files."""
        root, files = self.project.root, []
        for name in inputs:
            for path in files_under(root / name) if (root / name).is_dir() else [root / name]:
                if path == root / name or not path.name.startswith("."):
                    files.append(Path(os.path.relpath(path, root)).as_posix())
        return files
