"""`reproof package`: the replication package that a journal asks for."""

import hashlib
import shutil
import stat
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from reproof.check.summary import Findings
from reproof.documents.layout import Documents
from reproof.errors import InputError
from reproof.pipeline.digests import file_digest
from reproof.pipeline.sources.own_rules import OwnRules
from reproof.replicate.builds import RECORD, Files, build, copy_into, file_mode
from reproof.replicate.compare import listing, result_files
from reproof.replicate.contents import Contents, left_out
from reproof.replicate.lineage import Lineage
from reproof.replicate.readme import readme
from reproof.replicate.software import software_files
from reproof.results import Results
from reproof.spec.config import Config, load_config
from reproof.spec.project import Project
from reproof.spec.source import provenance_path
from reproof.study.json_schema import SCHEMA_FILE
from reproof.study.record import Study, load_study

TOP = "replication"
EPOCH = (1980, 1, 1, 0, 0, 0)
# Nobody would look for these in a package, so their absence is not reported.
OF_NO_INTEREST = ("logs", "dist", "uv.lock", "results/README.md", SCHEMA_FILE.as_posix())


def package(project: Project, output: Path, studies: str | None, cores: int) -> list[str]:
    """Write the archive, and return the remarks that its author should read before submitting it.

    `studies` lists the studies to include, separated by commas. None includes them all.
    """
    settings = {"studies": studies} if studies else {}
    built, rules = build(project.root, settings, cores), OwnRules(project, settings)
    contents = Contents(project, built, Lineage(project, built, rules))
    config, paths = load_config(project.config), project.study_files()
    declared = {name: load_study(paths[name]) for name in built.chosen}
    files = contents.files()
    with tempfile.TemporaryDirectory(prefix="reproof-package-") as folder:
        # Results built where the private data are absent cannot hold a trace of them. That build
        # also shows whether the user's own rules have all that they need.
        if rules.exist or any((project.root / d.path).exists() for d in contents.private_data):
            _build_from(contents, files, Path(folder), cores)
            public, made = Path(folder, "results"), result_files(Path(folder), ["results"])
        else:
            public, made = project.results, result_files(project.root, built.made)
        files |= {"results" / path: public / path for path in made}
        files[Path("results", RECORD)] = project.build_record
        for name in filter(built.studies.__contains__, contents.private_studies):
            numbers = _shareable_csv(declared[name], project, config)
            files[Path("results", name, "numbers.csv")] = numbers.encode()
        files |= software_files(project, has_withheld_data=bool(contents.private_data))
        # The authors have still to fill in the README, so it gets no checksum.
        files[Path("SHA256SUMS")] = _checksums(files)
        files[Path("README.md")] = readme(contents, config, declared, rules.exist).encode()
        _write_archive(files, output)
    return list(_remarks(contents, Documents(project, config.documents), files, output))


def _build_from(contents: Contents, files: Files, folder: Path, cores: int) -> None:
    """Build the package's own files, as a replicator will."""
    copy_into(folder, files)
    try:
        build(folder, {}, cores)
    except InputError as error:
        advice = "A file that a rule of your own needs must be listed under its `input`."
        if contents.private_data:
            private = ", ".join(str(data.path) for data in contents.private_data)
            advice = (
                f"A package is built without the private data ({private}), so put any text that "
                f"uses their results inside \\ifstudy. {advice}"
            )
        cause = f"the package would not build, so it was not written: {error}\n{advice}"
        raise InputError(cause) from None


def _shareable_csv(study: Study, project: Project, config: Config) -> str:
    from reproof.replicate.disclosure import fitted_keys, shareable_numbers

    results = Results(study, project, config)
    return shareable_numbers(results, fitted_keys(results)).to_csv()


def _remarks(contents: Contents, documents: Documents, files: Files, output: Path) -> Iterator[str]:
    project, built = contents.project, contents.built
    for data in contents.data_sets:
        if data.is_private:
            yield f"Left out {data.path}, because {data.why_private}."
        if unstated := [key for key in ("source", "licence") if not getattr(data.provenance, key)]:
            codebook = provenance_path(data.path)
            yield f"A data editor will ask for the {' and '.join(unstated)} in {codebook}."
    if not contents.licences:
        yield "A data editor will ask for the licence of your code: put it in a file named LICENSE."
    if derived := contents.private_derived:
        yield f"Left out, because they are made from private data: {', '.join(derived)}."
    if private := contents.private_studies:
        yield (
            f"These studies use private data, so the package cannot run them, and has only "
            f"some of their numbers: {', '.join(private)}."
        )
    explained = (
        *(Path(file) for file in (*documents.styles, *documents.result_folders)),
        *(data.path for data in contents.data_sets),
        *map(Path, (*contents.lineage.inputs, *built.made, *OF_NO_INTEREST)),
        output,
    )
    if unused := left_out(project.root, set(files), set(explained)):
        yield "\n".join(["Left out, because the build does not use them:", *listing(unused)])
    if Findings.read([project.output(name) for name in built.studies]).failures():
        yield "The check fails, and will for a replicator too: see `snakemake --cores 4 check`."
    yield "Before you submit it, tick the statements about your rights in its README.md."


def _checksums(files: Files) -> bytes:
    def of(content: Path | bytes) -> str | None:
        if isinstance(content, bytes):
            return hashlib.sha256(content).hexdigest()
        return file_digest(content)

    return "".join(f"{of(files[path])}  {path.as_posix()}\n" for path in sorted(files)).encode()


def _write_archive(files: Files, output: Path) -> None:
    """The same files give the same bytes, and a failure leaves an earlier archive as it was."""
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=output.parent) as folder:
        with zipfile.ZipFile(draft := Path(folder, output.name), "w") as archive:
            for path, content in sorted(files.items()):
                entry = zipfile.ZipInfo(f"{TOP}/{path.as_posix()}", EPOCH)
                entry.compress_type = zipfile.ZIP_DEFLATED
                entry.external_attr = (stat.S_IFREG | file_mode(content)) << 16
                if isinstance(content, bytes):
                    archive.writestr(entry, content)
                    continue
                entry.file_size = content.stat().st_size
                with content.open("rb") as source, archive.open(entry, "w") as target:
                    shutil.copyfileobj(source, target)
        draft.replace(output)
