"""A Snakemake logger that shows progress by study and step, and of a failure only its cause."""

import logging
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from reproof.pipeline.logs import cause_of_failure

OUR_COMMAND = "reproof job "
# How Python ends the traceback of a full disk, or of a folder that cannot be written.
SYSTEM_ERROR = re.compile(r"^(?:OS|Permission)Error: \[Errno \d+\] (.*)\s*\Z", re.MULTILINE)


@dataclass(frozen=True)
class Step:
    """A job, as the display names it."""

    study: str
    rule: str
    output: str

    @classmethod
    def of(cls, event: dict[str, Any]) -> "Step":
        wildcards, rule = event["wildcards"] or {}, str(event["rule_name"])
        study = wildcards.get("study", "")
        rule = rule.removesuffix(f"_of_{study}")
        details = [value for name, value in wildcards.items() if not study]
        return cls(study, " ".join([rule, *details]), next(iter(event["output"]), ""))

    def __str__(self) -> str:
        return f"{self.study}: {self.rule}" if self.study else self.rule


class LogHandler(LogHandlerBase):
    """A bar on a terminal, and elsewhere a line for each study.

    Any of Snakemake's own options for its output, such as `--verbose`, brings that output back.
    """

    writes_to_stream = True
    writes_to_file = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        settings = self.common_settings
        self.stream = sys.stdout if settings.stdout else sys.stderr
        asked = settings.verbose, settings.printshellcmds, settings.debug_dag, settings.quiet
        self.shows_all = any(asked)
        self.is_building = self.has_failed = False
        self.total = self.done = 0
        self.running: dict[int, Step] = {}
        # By study: the outputs that are still to come, and the steps that have not been shown.
        self.due: dict[str, list[str]] = {}
        self.finished: dict[str, list[str]] = {}
        # An error that comes before its job's failure is shown only if the job is the user's.
        self.errors: list[str] = []
        # Routine during a build, but the whole answer to an option such as --unlock.
        self.notices: list[str] = []
        self.bar: Any = None

    @property
    def has_filter(self) -> bool:
        return not self.shows_all

    def emit(self, record: logging.LogRecord) -> None:
        fields = vars(record)
        if self.shows_all:
            self._print(self.format(record))
        elif "due" in fields:
            self.due = fields["due"]
        elif "closing" in fields:
            self._end_progress()
            self._print(record.getMessage())
        else:
            self._on_event(record, fields)

    def close(self) -> None:
        self._end_progress()
        if not self.is_building:
            self._print(*self.notices)
        if not self.has_failed:
            self._print(*dict.fromkeys(self.errors))
        if self.is_building and not self.total and not self.errors:
            self._print("Nothing to be done: everything that was asked for is up to date.")
        self.is_building, self.errors, self.notices = False, [], []
        super().close()

    def _on_event(self, record: logging.LogRecord, fields: dict[str, Any]) -> None:
        match fields.get("event"):
            case LogEvent.WORKFLOW_STARTED:
                self.is_building, self.notices = True, []
            case LogEvent.RUN_INFO if not self.total:
                self.total = fields["stats"]["total"]
                if self.common_settings.dryrun:
                    self._print("A run would do this (--verbose gives the reasons):")
            case LogEvent.JOB_INFO:
                self.running[fields["jobid"]] = Step.of(fields)
                if self.common_settings.dryrun:
                    self._on_finished(fields["jobid"])
            case LogEvent.JOB_FINISHED:
                self._on_finished(fields["job_id"])
            case LogEvent.JOB_ERROR:
                self._on_failed(record, fields)
            case LogEvent.ERROR:
                system = SYSTEM_ERROR.search(record.getMessage())
                self.errors.append(f"reproof: {system[1]}" if system else record.getMessage())
            case None if record.levelno < logging.WARNING:
                self.notices.append(record.getMessage())
            case None | LogEvent.GROUP_ERROR if not self.has_failed:
                self._print(self.format(record))
        if self.running and self.stream.isatty():
            self._draw_bar()

    def _on_finished(self, job: int) -> None:
        self.done += 1
        if not (step := self.running.pop(job, None)) or step.rule in ("all", "reproof_results"):
            return
        self.finished.setdefault(step.study, []).append(step.rule)
        due = self.due.get(step.study, [])
        if step.output in due:
            due.remove(step.output)
            if not due:
                self._print_steps("", step.study)

    def _on_failed(self, record: logging.LogRecord, fields: dict[str, Any]) -> None:
        # Snakemake reports each failure again at the end.
        if step := self.running.pop(fields["jobid"], None):
            self._print_steps(step.study)
            is_ours = str(fields["shellcmd"]).startswith(OUR_COMMAND)
            if is_ours and (cause := cause_of_failure(Path(fields["log"][0]))):
                self._print(f"\nreproof: {cause}\n(from {fields['log'][0]})")
            else:
                self._print(*self.errors, self.format(record))
        self.has_failed, self.errors = True, []

    def _print_steps(self, *studies: str) -> None:
        for study in studies:
            if (rules := self.finished.pop(study, None)) and not self.bar:
                count = "" if self.common_settings.dryrun else f"[{self.done}/{self.total}] "
                self._print(f"{count}{study or 'project'}: {', '.join(dict.fromkeys(rules))}")

    def _draw_bar(self) -> None:
        if not self.bar:
            from rich import progress
            from rich.console import Console

            self.bar = progress.Progress(
                progress.BarColumn(24),
                progress.MofNCompleteColumn(),
                progress.TimeElapsedColumn(),
                progress.TextColumn("{task.description}", markup=False),
                console=Console(file=self.stream),
                transient=True,
                refresh_per_second=4,
            )
            self.bar.add_task("", total=self.total)
            self.bar.start()
        now = ", ".join(map(str, self.running.values()))[: max(self.bar.console.width - 45, 10)]
        self.bar.update(self.bar.task_ids[0], completed=self.done, description=now)

    def _end_progress(self) -> None:
        if not self.has_failed:
            self._print_steps(*sorted(self.finished, key=lambda study: not study))
        if self.bar:
            self.bar.stop()
        self.bar, self.running = None, {}

    def _print(self, *lines: str) -> None:
        for line in filter(None, lines):
            if self.bar:
                self.bar.console.out(line, highlight=False)
            else:
                print(line, file=self.stream, flush=True)
