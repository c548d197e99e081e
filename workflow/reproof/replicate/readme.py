"""A package's README, in the sections of the Social Science Data Editors' template."""

import json
import math
import os
import platform
import re
import shutil
import subprocess
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from reproof.check.summary import Findings
from reproof.documents.number_index import tex_name
from reproof.documents.reuse import numbers_in
from reproof.paper.tree import Manifest, tree_folder
from reproof.pipeline.digests import LIBRARIES, files_under
from reproof.pipeline.logs import FINISHED
from reproof.pipeline.sources.own_rules import is_code
from reproof.replicate.contents import Contents
from reproof.replicate.software import installed_versions
from reproof.spec.config import Config
from reproof.spec.project import Project
from reproof.study.record import Study

TEMPLATE = Path(__file__).with_name("README.md.jinja")
# An underscore inside a word marks nothing, and a path is easier to copy without the backslash.
MARKUP = re.compile(r"[\\`*{}\[\]<>|$#&~]|(?<![^\W_])_|_(?![^\W_])")
CAPTION = re.compile(
    r'class="exhibit" id="([^"]+)".*?<figcaption><b>[^<]*?([\w.]+):</b>', re.DOTALL
)
# The template's ranges, each with its upper end, in hours and in megabytes.
RUN_TIMES = {
    "under 10 minutes": 1 / 6,
    "10 to 60 minutes": 1,
    "1 to 2 hours": 2,
    "2 to 8 hours": 8,
    "8 to 24 hours": 24,
    "1 to 3 days": 3 * 24,
    "3 to 14 days": 14 * 24,
    "over 14 days": math.inf,
}
STORAGE = {
    "under 25 MB": 25,
    "25 to 250 MB": 250,
    "250 MB to 2 GB": 2_000,
    "2 to 25 GB": 25_000,
    "25 to 250 GB": 250_000,
    "over 250 GB": math.inf,
}


def readme(
    contents: Contents, config: Config, studies: dict[str, Study], has_own_rules: bool
) -> str:
    """The README's Markdown. `studies` are all those in the package, whether they ran or not.

    A box is ticked only for what the project's files state or the build measured.
    """
    project, ran = contents.project, contents.built.studies
    environment = Environment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["text"] = _as_text
    main = {"snakemake", *(name.replace("_", "-") for name in LIBRARIES)}
    seconds, megabytes = _run_times(contents), _sizes(contents)
    all_ran = len(ran) == len(studies)
    is_timed = all_ran and not has_own_rules and all(seconds[name] for name in ran)
    has_all_data = all((project.root / data.path).exists() for data in contents.data_sets)
    exhibits = [one for name in ran for one in _exhibits(project.output(name))]
    findings = Findings.read([project.output(name) for name in ran])
    return environment.from_string(TEMPLATE.read_text("utf-8")).render(
        config=config,
        private=contents.private_studies,
        derived=contents.derived,
        own_code=[f for f in contents.built.read if is_code(f) and not f.endswith((".py", ".smk"))],
        data_sets=contents.data_sets,
        has_published=bool(findings.checks),
        verdicts=findings.counts() if findings.checks else findings.counts()[1:],
        exhibits=_numbered(contents, config, exhibits),
        papers=[file for file in contents.built.made if file.endswith(".pdf")],
        random={name: uses for name, s in studies.items() if (uses := _draws(s, config))},
        versions={n: v for n, v in installed_versions(project).items() if n in main},
        python=platform.python_version(),
        tex=_tex_version(config),
        machine=f"{platform.system()} on {platform.machine()}, with {os.cpu_count()} cores",
        seconds=seconds,
        megabytes=megabytes,
        is_timed=is_timed,
        run_time=ticked(RUN_TIMES, sum(seconds.values()) / 3600 if is_timed else None),
        storage=ticked(STORAGE, sum(megabytes.values()) if has_all_data else None),
        licences=contents.licences,
        box=lambda is_ticked: "[x]" if is_ticked else "[ ]",
    )


def ticked(ranges: dict[str, float], measured: float | None) -> dict[str, bool]:
    """For each range, whether the measurement falls in it. Without one, none is ticked."""
    above = [label for label, end in ranges.items() if measured is not None and measured < end]
    return {label: label in above[:1] for label in ranges}


def _run_times(contents: Contents) -> dict[str, float]:
    """The run time in the logs, in seconds, for each study and for the shared steps."""
    logs = contents.project.logs
    by_study = {name: _seconds(logs / name) for name in contents.built.studies}
    return by_study | {"the paper and shared steps": _seconds(logs) + _seconds(logs / "documents")}


def _sizes(contents: Contents) -> dict[str, float]:
    """Megabytes of the raw and derived data, the results and the installed Python packages."""
    project = contents.project

    def of(paths: Iterable[Path | str]) -> float:
        files = (file for path in paths for file in files_under(project.root / path))
        return sum(file.stat().st_size for file in files) / 1e6

    installed = (
        file for name in installed_versions(project) for file in metadata.files(name) or ()
    )
    return {
        "data": of({*(data.path for data in contents.data_sets), *map(Path, contents.derived)}),
        "results": of(contents.built.made),
        "software": sum(file.size or 0 for file in installed) / 1e6,
    }


def _as_text(text: object) -> str:
    """The user's text, escaped for Markdown and for a table's cell."""
    return MARKUP.sub(r"\\\g<0>", " ".join(str(text).split()))


def _seconds(logs: Path) -> float:
    texts = (log.read_text(encoding="utf-8", errors="replace") for log in logs.glob("*.log"))
    found = (re.search(rf"^{FINISHED}([\d.]+) s$", text, re.MULTILINE) for text in texts)
    return sum(float(match[1]) for match in found if match)


def _exhibits(folder: Path) -> list[dict[str, Any]]:
    return [
        entry | {"study": folder.name, "kind": kind, "file": f"{kind}s/{entry['name']}.{suffix}"}
        for kind, suffix in (("table", "tex"), ("figure", "pdf"))
        if (index := folder / f"{kind}s/index.json").exists()
        for entry in json.loads(index.read_bytes())
    ]


def _numbered(
    contents: Contents, config: Config, exhibits: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    """Give each exhibit a `heading` such as "Table 2", and sort them as the papers show them."""
    project = contents.project
    papers = {f"{Path(file).stem}.pdf": numbers_in(project, file) for file in config.documents}
    if contents.built.has_paper:
        papers["results/paper.pdf"] = _numbers_in_built_in_paper(project)
    order = list(dict.fromkeys(name for numbers in papers.values() for name in numbers))
    by_position = []
    for one in exhibits:
        name = _exhibit_name(one["kind"], one["study"], one["name"])
        kind = one["kind"].capitalize()
        places = [
            f"{kind} {numbers[name]}" + f" of {paper}" * (len(papers) > 1)
            for paper, numbers in papers.items()
            if name in numbers
        ]
        position = kind == "Figure", order.index(name) if places else len(order)
        by_position.append((position, one | {"heading": ", ".join(places) or kind}))
    return [one for _, one in sorted(by_position, key=lambda pair: pair[0])]


def _exhibit_name(kind: str, study: str, name: str) -> str:
    return f"{kind} {tex_name(f'{study}::{name}')}"


def _numbers_in_built_in_paper(project: Project) -> dict[str, str]:
    """They are read from the finished paper, since its text may have tables of its own."""
    placed = Manifest.read(tree_folder(project)).exhibits.values()
    names = {each.label: _exhibit_name(each.kind, each.study, each.name) for each in placed}
    captions = CAPTION.findall((project.results / "paper.html").read_text("utf-8"))
    return {names[label]: number for label, number in captions if label in names}


def _draws(study: Study, config: Config) -> list[str]:
    """A description of each part of the study that uses random numbers."""
    simulated = (
        f"{name} ({spec.replication_count(config):,} replications)"
        for name, spec in study.simulations.items()
    )
    resampled = (
        f"the bootstrap of {name} ({model.bootstrap.draw_count(config):,} draws)"
        for name, model in study.models.items()
        if model.bootstrap
    )
    return [*simulated, *resampled]


def _tex_version(config: Config) -> str | None:
    if (config.pdf_engine == "typst" and not config.documents) or not shutil.which("pdflatex"):
        return None
    return subprocess.check_output(["pdflatex", "--version"], text=True).splitlines()[0]
