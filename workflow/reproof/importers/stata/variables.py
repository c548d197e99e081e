"""The variables that a command names, found among the data's columns as Stata would find them."""

import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from reproof.data.frame import BEFORE, Frame
from reproof.errors import InputError, listed, quoted
from reproof.expressions.tokens import backticked

TIME_OPERATORS = r"(?:[LFDSlfds]\d*)+"


class LackingVariablesError(InputError):
    """A command names variables that the data do not have."""

    def __init__(self, names: list[str]) -> None:
        super().__init__(f"the data lack {', '.join(names)}")
        self.names = names


@dataclass
class Variables:
    """Looks up the names in one command, and records which it uses and which the data lack."""

    frame: Frame
    made: list[str] = field(default_factory=list)
    """The names that earlier commands of the log gave to new variables."""
    used: list[str] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)
    needs_time: bool = False

    def __post_init__(self) -> None:
        self.columns = [name for name in self.frame.names if BEFORE not in name]

    def one(self, name: str) -> str:
        """A name in full. One that the data lack is noted, so that all such can be reported."""
        if not re.fullmatch(r"[^\W\d][\w~*?]*", name):
            raise InputError(f"{quoted(name)} is not understood as a variable")
        pattern = name.replace("~", "*") + "*" * name.isidentifier()
        known = dict.fromkeys([*self.columns, *self.made])
        found = [name] if name in known else [n for n in known if fnmatchcase(n, pattern)]
        if len(found) > 1 and set(found) & set(self.columns):
            raise InputError(f"{quoted(name)} is an ambiguous abbreviation of {listed(found)}")
        return self._noted(found if len(found) == 1 else [name])[0]

    def several(self, item: str) -> list[str]:
        """The variables of a name, a pattern such as `reg*`, or a range such as `d81-d87`."""
        if "-" in item:
            ends = [self.one(end) for end in item.split("-", 1)]
            if not set(ends) <= set(self.columns):
                return ends
            first, last = map(self.columns.index, ends)
            if first > last:
                raise InputError(
                    f"the variables of the range {quoted(item)} are out of order in the data"
                )
            return self._noted(self.columns[first : last + 1])
        if "*" in item or "?" in item:
            known = dict.fromkeys([*self.columns, *self.made])
            return self._noted([name for name in known if fnmatchcase(name, item)] or [item])
        return [self.one(item)]

    def shifted(self, name: str, operators: str) -> str:
        self.needs_time |= bool(operators)
        return shifted(name, operators)

    def require_all(self) -> None:
        if self.lacking:
            raise LackingVariablesError(list(dict.fromkeys(self.lacking)))

    def _noted(self, names: list[str]) -> list[str]:
        self.used += names
        self.lacking += [name for name in names if name not in self.columns]
        return names


def shifted(name: str, operators: str) -> str:
    """A variable under time-series operators. `L2D.x` and `DLL.x` both give `lag(diff(x), 2)`."""
    steps = [(op, int(n[:4] or 1)) for op, n in re.findall(r"([LFDS])(\d*)", operators.upper())]
    text = backticked(name)
    for operator, count in steps:
        if operator == "S" and count:
            text = f"diff({text}, {count})" if count > 1 else f"diff({text})"
    differences = sum(count for operator, count in steps if operator == "D")
    text = "diff(" * differences + text + ")" * differences
    if lag := sum(count * {"L": 1, "F": -1}.get(operator, 0) for operator, count in steps):
        periods = f", {abs(lag)}" if abs(lag) > 1 else ""
        text = f"{'lag' if lag > 0 else 'lead'}({text}{periods})"
    return text
