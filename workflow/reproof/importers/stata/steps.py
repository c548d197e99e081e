"""The commands of a Stata log that have results, each with the state of the data when it ran."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from reproof.errors import InputError, quoted
from reproof.importers.stata.estimations import COMMANDS
from reproof.importers.stata.history import Change, DataState, History
from reproof.importers.stata.log import Entry, read_log
from reproof.importers.stata.output import Coefficients, coefficient_tables
from reproof.importers.stata.syntax import Command, spelled_out

LONGEST_TITLE = 200
# Their output is read as any other table in plain text is.
_TABULATING = ("SUmmarize", "TABSTAT", "TTEST", "ESTTAB", "ESTOUT", "ETABLE")
_STORED = re.compile(r"\b(?:eststo|est\w* sto\w*) (?!clear|drop|dir)(\w+)(?![\w`$])")
_CONTROL = re.compile(r"[^\S ]|[\x00-\x1f\x7f-\x9f]")


class FitName(NamedTuple):
    """A model of the study, and one of its samples."""

    model: str
    sample: str


@dataclass
class Step:
    """A command of a log that estimates something or prints results."""

    entry: Entry
    text: str
    """The command, with the macros expanded that the log defines."""
    title: str
    """The `table` of its published rows. Unlike a line number, it survives additions to the log."""
    data: DataState
    tables: list[Coefficients]
    is_estimation: bool
    stored_as: str = ""
    """The name that `eststo` or `estimates store` gave it."""
    fit: FitName | None = None


@dataclass
class Log:
    """A log's steps, and what the user should know about the rest of it."""

    path: Path
    steps: list[Step] = field(default_factory=list)
    not_understood: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """The lines of other commands, by name."""
    notes: list[tuple[int, str]] = field(default_factory=list)
    lacking: dict[str, Change | None] = field(default_factory=dict)
    """The variables that the data lack, each with the command that made it."""

    @classmethod
    def read(cls, path: Path) -> "Log":
        log, history, seen = cls(path), History(), Counter[str]()
        for entry in read_log(path):
            text = history.expanded(entry.command)
            command = Command.parse(text)
            tables = coefficient_tables(entry.output)
            is_known = bool(spelled_out(command.name, COMMANDS) and command.arguments)
            # A command in a branch that was not taken is echoed too, but prints nothing.
            has_run = not entry.failed and (command.is_silent or any(entry.output))
            if is_known and entry.failed:
                log.notes.append((entry.line, f"{quoted(entry.command)} failed in Stata"))
            if (is_known and has_run) or tables or spelled_out(command.name, _TABULATING):
                title = _CONTROL.sub(" ", entry.command)[:LONGEST_TITLE].strip()
                seen[title] += 1
                title += f" ({seen[title]})" * (seen[title] > 1)
                step = Step(entry, text, title, history.data, tables, is_known and has_run)
                log.steps.append(step)
            elif not is_known and not history.follow(entry):
                log.not_understood[command.name].append(entry.line)
            if tables and entry.body:
                history.follow(entry)
            if stored := _STORED.search(text):
                for last in [step for step in log.steps if step.is_estimation or step.tables][-1:]:
                    last.stored_as = last.stored_as or stored[1]
        if not log.steps:
            raise InputError("has no estimation command and no table of results", path)
        return log
