"""A new project, from the files that ship with reproof."""

import json
import re
import unicodedata
from importlib.metadata import distributions
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from reproof.errors import InputError, require
from reproof.pipeline.digests import files_under
from reproof.rules import ENGINE, SHIPPED
from reproof.scaffold.new_files import Content, write_new
from reproof.spec.project import Project
from reproof.spec.source import provenance_path
from reproof.study.json_schema import SCHEMA_FILE, schema_text
from reproof.study.lookup import typed_path
from reproof.study.record import load_study

EVERY_PROJECT = ("Snakefile", "profiles", ".gitignore", ".gitattributes", "results/README.md")
# What an author writes. Downloaded data and results, which may lie beside these, are never copied.
STUDY_FOLDERS = (
    *("config", "data/raw", "data/published", "paper", "workflow/prepare", "workflow/scripts"),
)
TEMPLATES = "workflow/templates"
BLANK = SHIPPED / TEMPLATES / "blank"
EXAMPLES = SHIPPED / "examples"
UNKNOWN_SOURCE = "file:///WRITE-THE-PATH-OF-THE-WHEEL-HERE/reproof.whl"


def init(
    folder: str | Path, *, blank: bool = False, empty: bool = False, example: str | None = None
) -> Path:
    """Start a project with the bundled studies, and return its folder.

    A `blank` project has one small study to edit instead, an `empty` one has no study and no data,
    and an `example` has one published paper.
    """
    root = typed_path(folder)
    files = _shipped(*EVERY_PROJECT) | _studies(blank, empty, example)
    own = _own_files(root.resolve().name) | {SCHEMA_FILE: schema_text()}
    write_new({root / path: new for path, new in (files | own).items()}, "choose another folder")
    return root


def example_names() -> list[str]:
    return sorted(folder.name for folder in EXAMPLES.iterdir() if Project(folder).config.is_file())


def _studies(blank: bool, empty: bool, example: str | None) -> dict[Path, Path]:
    if blank + empty + (example is not None) > 1:
        raise InputError("a project can be blank, empty or an example; choose one")
    if empty:
        return _shipped("config/config.yaml", "paper/paper.tex", base=BLANK)
    if example is None:
        return _blank() if blank else _shipped(*STUDY_FOLDERS)
    require("example", example, example_names())
    return _shipped(*STUDY_FOLDERS, base=EXAMPLES / example)


def _shipped(*parts: str | Path, base: Path = SHIPPED) -> dict[Path, Path]:
    return {file.relative_to(base): file for part in parts for file in files_under(base / part)}


def _blank() -> dict[Path, Path]:
    """The blank project's files, and the bundled data that its study reads."""
    blank = Project(BLANK)
    studies = map(load_study, blank.study_files().values())
    data = [source.path for study in studies for source in study.data_files]
    return _shipped(".", base=blank.root) | _shipped(*data, *map(provenance_path, data))


def _own_files(folder_name: str) -> dict[Path, Content]:
    """The new project's Makefile, README and so on. A file ending in `.in` is a template."""
    plain = unicodedata.normalize("NFKD", folder_name).encode("ascii", "ignore").decode()
    name = "-".join(re.findall("[a-z0-9]+", plain.lower()))
    blanks = {
        # A project cannot have the name of what it depends on.
        "name": f"{name}-paper" if name else "paper",
        "requirement": json.dumps(f"reproof[rd] @ {installed_from()}"),
    }
    files: dict[Path, Content] = {}
    for path, file in _shipped(".", base=SHIPPED / TEMPLATES / "project").items():
        if path.suffix == ".in":
            files[path.with_suffix("")] = Template(file.read_text("utf-8")).substitute(blanks)
        else:
            files[path] = file
    return files


def installed_from() -> str:
    """The URL that reproof was installed from. On PyPI, its name may be another package's."""
    records = (found.read_text("direct_url.json") for found in distributions(name="reproof"))
    if record := next(filter(None, records), None):
        return source_url(json.loads(record))
    return UNKNOWN_SOURCE if SHIPPED.is_relative_to(ENGINE) else SHIPPED.as_uri()


def source_url(origin: dict[str, Any]) -> str:
    """The URL for a requirement, from what an installer recorded in direct_url.json."""
    url: str = origin["url"]
    if urlsplit(url).scheme == "file":
        # A requirement ends at a space, and not every installer encodes those in a path.
        url = Path(url2pathname(urlsplit(url).path)).as_uri()
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return url + (f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else "")
