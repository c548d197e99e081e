"""One run of Snakemake, as the rules see it."""

import json
import logging
import os
import secrets
import shutil
import sys
import sysconfig
import threading
import time
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reproof.errors import InputError, described
from reproof.pipeline import outcome
from reproof.pipeline.digests import read_json, write_json
from reproof.pipeline.jobs.fork_client import SOCKET_VARIABLE
from reproof.pipeline.jobs.job import OVERRIDES
from reproof.pipeline.logs import causes_of_failure
from reproof.pipeline.planning.plan import Plan, make_plan
from reproof.pipeline.receipts import Receipts
from reproof.pipeline.running.leftovers import remove_former_steps, remove_former_studies
from reproof.pipeline.running.lock import take_project
from reproof.pipeline.sources.own_rules import ASKED_ABOUT
from reproof.process import collect_seldom
from reproof.spec.project import Project

if TYPE_CHECKING:
    from reproof.pipeline.jobs.fork_server import ForkServer

# Tells a Snakemake that this run started, as on a cluster's node, which run it belongs to.
RUN_ID = "REPROOF_RUN"
LARGE_DATA_MEGABYTES, THREADS_FOR_LARGE_DATA = 50, 4
BASE_MEGABYTES = 1_000
MEGABYTES_PER_MEGABYTE_OF_DATA = 20


class Run:
    """The plan of this build, and which of its jobs must run again."""

    def __init__(self, overrides: dict[str, Any], logger: logging.Logger) -> None:
        """`overrides` are Snakemake's `--config` values."""
        self.project, self.logger, self.started = Project(), logger, time.time()
        self.overrides = overrides
        collect_seldom()
        _put_environment_on_path()
        os.environ[OVERRIDES] = json.dumps(overrides)
        # A job on a cluster must run inside its own allocation, even on the submitting machine.
        os.environ.pop(SOCKET_VARIABLE, None)
        self._server: ForkServer | None = None
        self._is_main_run = not {RUN_ID, ASKED_ABOUT} & set(os.environ)
        try:
            # While an edited study is validated, another core imports what its first jobs need.
            expect_fits = partial(self._expect, ["data", "estimates"])
            self.plan = make_plan(self.project, overrides, on_edit=cache(expect_fits))
            self.receipts = Receipts(self.project, self.plan.fingerprints)
            self.parameters = self._of_the_main_run() or self._begin()
        except (InputError, OSError) as error:
            print(f"reproof: {described(error)}", file=sys.stderr)
            sys.exit(2)

    @property
    def data_files(self) -> list[str]:
        """The inputs of the rule of that name."""
        return list(json.loads(os.environ.get(ASKED_ABOUT, "0")) or self.plan.data)

    def memory(self, files: list[str], attempt: int) -> int:
        """Megabytes to ask a cluster for, given a job's data files. Each retry asks for more."""
        return attempt * (BASE_MEGABYTES + MEGABYTES_PER_MEGABYTE_OF_DATA * _megabytes(files))

    def threads(self, files: list[str]) -> int:
        """Cores to ask for to fit these data. Small studies do better to run side by side."""
        return THREADS_FOR_LARGE_DATA if _megabytes(files) >= LARGE_DATA_MEGABYTES else 1

    def start(self) -> None:
        from reproof.data.provenance.privacy import update_gitignore

        stale = [output for output in self.parameters if not self.receipts.is_current(output)]
        studies = (s for name, s in self.plan.studies.items() if f"results/{name}/tables" in stale)
        self._expect([*stale, *(style for study in studies for style in study.table_styles)])
        try:
            update_gitignore(self.project.root)
        except OSError as error:
            self.logger.warning(f"Git may not ignore the private data: {described(error)}")
        remove_former_studies(self.project)
        due: dict[str, list[str]] = {}
        for name, study in self.plan.studies.items():
            remove_former_steps(self.project, name, study.steps)
            outputs = (f"results/{name}/{step}" for step in study.steps)
            due[name] = [output for output in outputs if not self.receipts.is_current(output)]
        # The progress display learns from this when a study is finished.
        self.logger.info("", extra={"due": due})

    def _expect(self, outputs: Iterable[str]) -> None:
        """Start importing what the jobs with these outputs need."""
        # Windows cannot fork, and on macOS the system's libraries do not survive it.
        if sys.platform == "linux" and self._is_main_run:
            from reproof.pipeline.jobs.fork_server import ForkServer

            self._server = self._server or ForkServer()
            self._server.expect(outputs)

    def report_success(self) -> None:
        _cancel_timers()
        now = Receipts(self.project, self.plan.fingerprints)
        current = [n for n in self.plan.studies if now.is_current(f"results/{n}/checks.csv")]
        plan = self._plan_now()
        lines = list(outcome.summary(plan, current))
        if ready := [name for name in self.plan.not_run if name not in plan.not_run]:
            lines.append(f"Ready to build, now that the data are here: {', '.join(ready)}")
        papers = [
            "results/paper.pdf",
            "results/paper.html",
            "results/paper.docx",
            *self.plan.documents.pdfs,
        ]
        papers += [f"results/{name}.pdf" for name in self.plan.studies]
        if built := [p for p in papers if now.is_current(p) and not self.receipts.is_current(p)]:
            lines.append(f"The paper: {(' and ' if len(built) < 3 else ', ').join(built)}")
        self.logger.info("\n".join(["", *lines]), extra={"closing": True})

    def _plan_now(self) -> Plan:
        """The plan dates from the start of the run, and `fetch` may since have brought data."""
        log = self.project.logs / "fetch.log"
        has_fetched = log.exists() and log.stat().st_mtime >= self.started
        return make_plan(self.project, self.overrides) if has_fetched else self.plan

    def report_failure(self) -> None:
        """Give the causes again, below Snakemake's own output. Our logger leaves these out."""
        for log, cause in causes_of_failure(self.project, self.started).items():
            self.logger.error(f"\nreproof: {cause}\n(from {log})")

    def _of_the_main_run(self) -> dict[str, str] | None:
        """Files change as a run goes on, and its jobs must all get the parameters that it chose."""
        saved = read_json(self.project.scratch / "run.json")
        if saved and saved["id"] == os.environ.get(RUN_ID):
            return self._parameters() | dict(saved["parameters"])
        return None

    def _parameters(self) -> dict[str, str]:
        return {output: self.receipts.parameter(output) for output in self.plan.fingerprints}

    def _begin(self) -> dict[str, str]:
        parameters = self._parameters()
        # Whether an output is current is asked again later, and must be answered as of now.
        for output in parameters:
            self.receipts.is_current(output)
        if ASKED_ABOUT not in os.environ and take_project(self.project, self.plan.settings):
            os.environ[RUN_ID] = secrets.token_hex()
            run = {"id": os.environ[RUN_ID], "parameters": parameters}
            write_json(self.project.scratch / "run.json", run)
            sources = self.plan.sources
            sources.own_rules.expose_hidden_edits(sources.unprepared(self.plan.data))
            for output in parameters:
                if not self.receipts.of(output):
                    _distrust(Path(output))
        return parameters


def _distrust(output: Path) -> None:
    """Date a result of unknown origin before its inputs.

    Snakemake compares parameters only with its own records, and otherwise goes by timestamps.
    """
    for path in (output, output / ".snakemake_timestamp"):
        if path.exists():
            os.utime(path, (1, 1))


def _cancel_timers() -> None:
    """Snakemake's limit on the rate of jobs leaves timers that would delay its exit by a second."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()


def _put_environment_on_path() -> None:
    """Let every rule, the user's too, find this environment's programs before any others."""
    programs = sysconfig.get_path("scripts")
    if shutil.which("reproof", path=programs) not in (None, shutil.which("reproof")):
        os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ.get('PATH', '')}"


def _megabytes(files: list[str]) -> int:
    return sum(Path(file).stat().st_size for file in files if Path(file).is_file()) >> 20
