"""What a log shows of the state in which each command ran. No command is ever carried out."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from reproof.errors import InputError, quoted
from reproof.importers.stata.estimations import Panel
from reproof.importers.stata.log import Entry
from reproof.importers.stata.syntax import Command, spelled_out

LONGEST_COMMAND = 50_000
_LOADING = ("Use", "SYSUSE", "WEBUSE", "BCUSE", "FRAUSE", "IMPORT", "INSHEET", "INFILE", "INFIX")
_MAKING = ("Generate", "EGEN", "GEGEN", "CLONEVAR", "PREDICT")
_ALTERING = (
    *("REPLACE", "RECODE", "REName", "DESTRING", "TOSTRING", "ENcode", "DECode", "MVDECODE"),
    *("MVENCODE", "WINSOR", "WINSOR2", "XTILE", "IPOLATE", "RECAST"),
)
_RESHAPING = (
    *("MERge", "APpend", "JOINBY", "CROSS", "COLLAPSE", "GCOLLAPSE", "CONTRACT", "RESHAPE"),
    *("EXPAND", "SAMPLE", "BSAMPLE", "TSFILL", "FILLIN", "TSAPPEND", "STACK", "XPOSE", "INPut"),
)
_WITHOUT_RESULTS = (
    *("LOG", "CMDLOG", "SET", "CLEAR", "CLS", "CD", "PWD", "DO", "RUN", "EXIT", "END", "VERSion"),
    *("DIsplay", "LAbel", "NOTEs", "FORMat", "ORDER", "SOrt", "GSORT", "COMPRESS", "SAve", "ERASE"),
    *("Describe", "CODEBOOK", "List", "BRowse", "ASSERT", "ISID", "CONFirm", "SSC", "NET", "WHICH"),
    *("GRaph", "TWoway", "SCatter", "LINE", "HISTogram", "KDENSITY", "TSLINE", "COEFPLOT", "MKDIR"),
    *("MARGINSPLOT", "ESTSTO", "ESTADD", "ESTimates", "OUTREG", "OUTREG2", "EXPORT", "OUTSHEET"),
    *("TEMPFILE", "TEMPVAR", "TEMPNAME", "MATrix", "SCAlar", "MAcro", "PRogram", "TRANSLATE"),
    *("DROP", "KEEP", "Help", "ESTTAB", "ESTOUT", "IF", "ELSE"),
)
_MACRO = re.compile(r"\$\{(\w+)\}|\$([^\W\d]\w*)|`(\w+)'")
_ASSIGNMENT = re.compile(r"(?P<name>\w+) ?(?P<equals>= ?)?(?P<value>.*)")


class Change(NamedTuple):
    """A command that changed the data."""

    line: int
    command: str
    names: tuple[str, ...] = ()
    """The variables that it may have changed. Without any, it changed the rows."""
    is_new: bool = False
    """Whether it only added a variable."""

    def __str__(self) -> str:
        return f"{quoted(self.command)} on line {self.line}"


@dataclass(frozen=True)
class DataState:
    """The file that was last loaded, and what has been done to it since."""

    file: str = ""
    changes: tuple[Change, ...] = ()
    panel: Panel = Panel()  # noqa: RUF009 (it is immutable)

    @property
    def made(self) -> dict[str, Change]:
        return {change.names[0]: change for change in self.changes if change.is_new}

    def changes_to(self, names: list[str]) -> list[Change]:
        """The commands that changed the rows, or changed one of these variables once it existed."""
        return [
            change
            for change in self.changes
            if not change.is_new and (not change.names or set(change.names) & set(names))
        ]


@dataclass
class History:
    """Follows a log's commands in order. Of macros, it knows those that were set to plain text."""

    data: DataState = field(default_factory=DataState)
    macros: dict[str, str] = field(default_factory=dict)
    """By `$name` for a global one, and `name` for a local one."""
    preserved: DataState | None = None

    def expanded(self, text: str) -> str:
        """The command with its known macros expanded, which Stata does not do in a log."""

        def value(found: re.Match[str]) -> str:
            return self.macros.get(found[3] or f"${found[1] or found[2]}", found[0])

        for _ in range(4):
            if len(text) <= LONGEST_COMMAND:
                text = _MACRO.sub(value, text)
        return text.strip()

    def follow(self, entry: Entry) -> bool:
        """Record what a command does. False means that it is unknown, and may have results."""
        if entry.failed:
            return True
        if entry.command.startswith("pr"):
            entry = replace(entry, body=[])
        for text in entry.body:
            self._follow(Entry(entry.line, text), is_certain=False)
        return self._follow(entry, is_certain=True)

    def _follow(self, entry: Entry, is_certain: bool) -> bool:
        text = self.expanded(entry.command)
        command = Command.parse(text)
        name, words = command.name, re.findall(r"[^\W\d]\w*", command.arguments)
        change = Change(entry.line, entry.command)
        if spelled_out(name, ("GLobal", "LOCal")):
            self._assign(name, text.partition(f"{name} ")[2], is_certain)
        elif spelled_out(name, _LOADING):
            has_rows = command.condition or command.rows
            self.data = DataState(_file_stem(text), (change,) if has_rows else ())
        elif name in ("xtset", "tsset", "iis", "tis"):
            self._declare(command, words)
        elif name == "preserve":
            self.preserved = self.data
        elif name == "restore":
            self.data = self.data if "not" in command.options else self.preserved or self.data
        elif spelled_out(name, _MAKING):
            made = re.findall(r"[\w`'$]+", command.arguments.partition("=")[0])
            self._add(change._replace(names=tuple(made[-1:]) or ("",), is_new=True))
        elif made_by_option := command.take("Generate"):
            names = tuple(made_by_option.split())
            self._add(change._replace(names=names, is_new=True) if name != "merge" else change)
        elif spelled_out(name, _ALTERING):
            altered = words[:1] if name == "replace" and is_certain else words
            self._add(change._replace(names=() if _MACRO.search(text) else tuple(altered)))
        elif spelled_out(name, _RESHAPING) or _drops_rows(command):
            self._add(change)
        else:
            return not name[:1].isalpha() or bool(spelled_out(name, _WITHOUT_RESULTS))
        return True

    def _add(self, change: Change) -> None:
        self.data = replace(self.data, changes=(*self.data.changes, change))

    def _assign(self, command: str, text: str, is_certain: bool) -> None:
        if not (found := _ASSIGNMENT.match(text.lstrip("+-"))):
            return
        name, value = "$" * command.startswith("g") + found["name"], found["value"]
        is_literal = re.fullmatch(r'"[^"]*"|-?[\d.]+', value) or not found["equals"]
        if is_certain and is_literal and not value.startswith(":") and text[0] not in "+-":
            self.macros[name] = re.sub(r"""^`?"(.*)"'?$""", r"\1", value)
        else:
            self.macros.pop(name, None)

    def _declare(self, command: Command, names: list[str]) -> None:
        panel, step = self.data.panel, command.take("Delta") or "1"
        if len(names) == 2:
            panel = Panel(names[0], names[1], step)
        elif names:
            one = {"xtset": Panel(names[0]), "tsset": Panel(None, names[0], step)}
            one |= {"iis": panel._replace(entity=names[0]), "tis": panel._replace(time=names[0])}
            panel = one[command.name]
        self.data = replace(self.data, panel=panel)


def require_expanded(text: str) -> None:
    if found := re.search(r"`[^`']*'|\$\{?\w+\}?", text):
        raise InputError(f"the log does not show what the macro {found[0]} stands for")


def _drops_rows(command: Command) -> bool:
    if command.name in ("drop", "keep"):
        return bool(command.condition or command.rows)
    return command.name == "duplicates" and command.arguments.startswith("drop")


def _file_stem(text: str) -> str:
    """The name of the file that a command loads, without its folder and suffix."""
    rest = text.rpartition(" using ")[2] if " using " in text else text
    found = re.search(r'"([^"]+)"', rest) or re.search(r"(\S+?)(?: ?,| if | in |$)", rest)
    # A macro that the log does not define usually holds the folder.
    return re.sub(r"\.\w+$", "", re.split(r"[/\\}'](?!$)", found[1])[-1]) if found else ""
