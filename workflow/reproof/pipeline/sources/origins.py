"""Where data files come from: preparing scripts, the user's own rules, downloads, or the user."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from reproof.errors import InputError, located
from reproof.pipeline.digests import digest
from reproof.pipeline.receipts import Receipt, digest_now
from reproof.pipeline.sources.own_rules import OwnRules, is_code
from reproof.pipeline.sources.withheld import read_withheld
from reproof.prepare.patterns import is_pattern, matching
from reproof.spec.project import Project

FETCH_COMMAND = "snakemake --cores 1 fetch"
DOWNLOADED = re.compile(r"(.*/)?external/[^/]+")
PREPARED = re.compile(r"data/derived/([^/]+)\.parquet")


@dataclass(frozen=True)
class PreparationPlan:
    """One preparing script. Its paths start from the project's root."""

    script: str
    inputs: dict[str, str]
    """For each argument, a path or a pattern."""
    script_files: list[str]
    """The modules that it imports, and any other files that it names."""
    fingerprint: str


@dataclass(frozen=True)
class Missing:
    """Why a study cannot run."""

    remedy: str
    is_expected: bool
    """Whether the data only wait to be downloaded, or were left out of a replication package."""


class Sources:
    """The origin of each data file. Paths start from the project's root."""

    def __init__(
        self, project: Project, preparations: dict[str, PreparationPlan], settings: dict[str, Any]
    ) -> None:
        self.project, self.preparations = project, preparations
        self.own_rules = OwnRules(project, settings)

    def arguments(self, prepared: str) -> dict[str, list[str]]:
        """The files behind each argument of the script that makes this file."""
        plan, root = self.preparations[prepared], self.project.root

        def expanded(path: str) -> list[str]:
            if not is_pattern(path, root):
                return [path]
            expected = [*self.preparations, *self._withheld, *self._downloads(path)]
            return [file for file in matching(path, root, expected) if file != prepared]

        with located(plan.script, "INPUTS"):
            return {name: expanded(path) for name, path in plan.inputs.items()}

    def inputs(self, prepared: str) -> list[str]:
        """Every file but the script itself that goes into this prepared file."""
        data = [file for files in self.arguments(prepared).values() for file in files]
        return list(dict.fromkeys([*data, *self.preparations[prepared].script_files]))

    def descriptions(self, prepared: str) -> list[str]:
        """The YAML files beside its inputs, whose labels it takes."""
        return [path for path in map(description_of, self.inputs(prepared)) if self._exists(path)]

    def fingerprint(self, prepared: str) -> str:
        try:
            files = self.inputs(prepared), self.descriptions(prepared)
        except InputError:
            # Such a script is refused only once something needs it.
            return ""
        return digest(self.preparations[prepared].fingerprint, files)

    def upstream(self, files: Iterable[str], above: tuple[str, ...] = ()) -> list[str]:
        """These files, each after all that preparing scripts make it from."""
        found: list[str] = []
        for file in files:
            if file in above:
                chain = " -> ".join([*above[above.index(file) :], file])
                script = self.preparations[file].script
                raise InputError(f"these files are made from each other: {chain}", script)
            if file in self.preparations:
                found += self.upstream(self.inputs(file), (*above, file))
            found.append(file)
        return list(dict.fromkeys(found))

    def unprepared(self, files: Iterable[str]) -> list[str]:
        """The files behind these that no preparing script makes."""
        return [file for file in self.upstream(files) if file not in self.preparations]

    def lineage(self, files: list[str]) -> dict[str, list[str]]:
        """For each generated file behind these, the files that it is made from."""
        by_rules = self.own_rules.lineage(self.unprepared(files))
        behind = self.upstream([*files, *(file for each in by_rules.values() for file in each)])
        return by_rules | self.made_by_scripts(behind)

    def made_by_scripts(self, files: list[str]) -> dict[str, list[str]]:
        """For each of these files that a preparing script makes, its inputs and that script."""
        prepared = [file for file in files if file in self.preparations]
        return {file: [*self.inputs(file), self.preparations[file].script] for file in prepared}

    def downloads(self, files: list[str]) -> list[str]:
        """What `fetch` must get for these files. The user's rules may need any that they name."""
        named = [*self.unprepared(files), *self.own_rules.named_paths]
        return [file for file in dict.fromkeys(named) if DOWNLOADED.fullmatch(file)]

    def missing(self, files: list[str]) -> Missing | None:
        """What keeps a study of these files from running. A file that a rule can make is fine."""
        absent = [file for file in self.unprepared(files) if not self._is_usable(file)]
        lacking = [found for file in absent if (found := self._lack_of(file))]
        if not lacking:
            return None
        remedy = " and ".join(dict.fromkeys(one.remedy for one in lacking))
        return Missing(remedy, all(one.is_expected for one in lacking))

    def are_private(self, files: list[str]) -> bool:
        """Whether any of these files is, or is made from, data that may not be passed on."""
        from reproof.data.provenance.privacy import why_private

        made = self.lineage(files)
        behind = {*files, *(file for inputs in made.values() for file in inputs)} - set(made)
        return any(why_private(self.project.root, Path(f)) for f in behind if not is_code(f))

    def withheld_from(self, study: str) -> Missing | None:
        """In a replication package, the private data that this study still lacks."""
        absent = [
            f for f, names in self._withheld.items() if study in names and not self._exists(f)
        ]
        remedies = (
            FETCH_COMMAND if DOWNLOADED.fullmatch(f) else f"put {f} in place" for f in absent
        )
        return Missing(" and ".join(dict.fromkeys(remedies)), True) if absent else None

    def refuse_left_over(self, file: str) -> None:
        """Refuse a prepared file whose script is gone, or never was, unless a rule makes it."""
        prepared = PREPARED.fullmatch(file)
        if prepared and not self._is_usable(file) and not self.own_rules.can_make(file):
            raise InputError(
                f"nothing makes it: there is no workflow/prepare/{prepared[1]}.py", file
            )

    def _lack_of(self, file: str) -> Missing | None:
        from_rules = [f for f in self.own_rules.named_paths if not self._exists(f)]
        if DOWNLOADED.fullmatch(file):
            missing = Missing(FETCH_COMMAND, True)
        elif file in self._withheld or self._is_private(file):
            missing = Missing(f"put {file} in place", file in self._withheld)
        elif file.startswith("data/derived") and any(map(DOWNLOADED.fullmatch, from_rules)):
            missing = Missing(FETCH_COMMAND, True)
        elif file.startswith("data/derived") and (
            private := [*filter(self._is_private, from_rules)]
        ):
            missing = Missing(" and ".join(f"put {one} in place" for one in private), False)
        else:
            self._refuse_unless_generated(file)
            return None
        return None if self.own_rules.can_make(file) else missing

    def _refuse_unless_generated(self, file: str) -> None:
        """Where a rule may make the file, Snakemake says which input is missing, if any is."""
        self.refuse_left_over(file)
        if not self.own_rules.exist and not file.startswith("results/"):
            from reproof.data.provenance.verify import verify

            verify(self.project.root / file, None)

    def _is_usable(self, file: str) -> bool:
        """Whether it exists, and was not left behind by a preparing script that is gone."""
        receipt = Receipt.read(self.project, file) if PREPARED.fullmatch(file) else None
        is_left_over = receipt and receipt.outputs[file] == digest_now(self.project, file)
        return self._exists(file) and not is_left_over

    def _is_private(self, file: str) -> bool:
        from reproof.spec.source import load_provenance

        description = load_provenance(self.project.root / file)
        return description is not None and not description.redistributable

    def _exists(self, file: str) -> bool:
        return (self.project.root / file).is_file()

    def _downloads(self, pattern: str) -> list[str]:
        """For a pattern in data/external/, the described files that `fetch` would put there."""
        if not DOWNLOADED.fullmatch(pattern):
            return []
        from reproof.spec.source import load_provenance

        wanted, root = Path(pattern), self.project.root
        described = root.glob(description_of(pattern))
        files = (wanted.with_name(path.stem + wanted.suffix) for path in described)
        return [f.as_posix() for f in files if (one := load_provenance(root / f)) and one.url]

    @cached_property
    def _withheld(self) -> dict[str, list[str]]:
        return read_withheld(self.project)


def description_of(file: str) -> str:
    from reproof.spec.source import provenance_path

    return provenance_path(Path(file)).as_posix()
