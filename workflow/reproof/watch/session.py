"""One study, brought up to date part by part: its tables, its verdicts, then its figures."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from reproof.check.review import review
from reproof.check.summary import Findings
from reproof.display.lost_rows import lost_rows
from reproof.display.show import checks_shown
from reproof.display.terminal import plain, render_table, screen_width
from reproof.pipeline import in_memory
from reproof.pipeline.planning.fingerprints import Declarations
from reproof.spec.config import load_config
from reproof.spec.project import Project
from reproof.study.record import load_study
from reproof.tables import build_tables
from reproof.tables.output.render import table_html
from reproof.tables.record import Table
from reproof.watch.bands import needed_bands
from reproof.watch.figures import picture
from reproof.watch.files import WatchedFiles
from reproof.watch.page import as_printed, figure_html
from reproof.watch.steps import Steps


class Part(NamedTuple):
    """A table, a figure, the notes on the data or the verdicts, for the page and the terminal."""

    name: str
    html: str
    text: str


class Session:
    """A study's files, and what has been computed from them so far."""

    def __init__(self, study_file: Path, project: Project, every_check: bool = False) -> None:
        self.study_file, self.project, self.every_check = study_file, project, every_check
        self.files = WatchedFiles(project)
        self.steps = Steps(project, self.files)
        self._last_parts: dict[str, tuple[object, Part]] = {}

    def update(self) -> Generator[Part, None, None]:
        """Each part as soon as it is ready, from the files as they stand."""
        self.files.signatures([self.study_file])
        self.steps.start_update()
        try:
            yield from self._parts()
        finally:
            self.steps.end_update(self.study_file)

    def _parts(self) -> Iterator[Part]:
        study = load_study(self.study_file)
        declared = Declarations(study, self.project, load_config(self.project.config))
        run = partial(self.steps.run, declared)
        results = in_memory.compute(study, self.project, run)
        # Draws that this study no longer makes must not be found among an old build's results.
        results.folder = self.project.scratch / "nothing"
        for name, table in build_tables(results).items():
            yield self._laid_out(f"table {name}", table, _table_shown)
        skipped = [plain(line) for frame in results.frames.values() for line in frame.skipped]
        if notes := [*lost_rows(results), *skipped]:
            yield Part("notes", *as_printed(notes))

        has_bands = "bands.csv" in declared.steps
        bands = run("bands.csv", partial(needed_bands, self.steps, results)) if has_bands else {}
        findings = run("checks.csv", partial(review, results, bands))
        if findings.checks or findings.claims:
            yield self._laid_out("verdicts", findings, self._verdicts_shown)

        for name, spec in results.study.figures.items():
            address = picture(self.steps, declared, results, name)
            yield Part(f"figure {name}", figure_html(address, spec.title or name, spec.notes), "")

    def _laid_out(self, name: str, content: object, show: Callable[[Any], tuple[str, str]]) -> Part:
        """Laying a part out takes longer than computing it, so an unchanged one is reused."""
        key = content, screen_width()
        if name not in self._last_parts or self._last_parts[name][0] != key:
            self._last_parts[name] = key, Part(name, *show(content))
        return self._last_parts[name][1]

    def _verdicts_shown(self, findings: Findings) -> tuple[str, str]:
        return as_printed(list(checks_shown(findings, self.every_check)))


def _table_shown(table: Table) -> tuple[str, str]:
    return table_html(table, styled=False), as_printed([render_table(table, screen_width())])[1]
