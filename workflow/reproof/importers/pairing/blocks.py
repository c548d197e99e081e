"""The parts into which a table is divided for pairing.

A *group* is a column of estimates, with any columns of errors, p-values or counts beside it. A
*section* is a run of panels that show the same fits.
"""

from dataclasses import dataclass, field

from reproof.importers.table import Role

Field = tuple[int, Role]
"""Where a number stands in its entry: the position of its column in the group, and its role."""


@dataclass(eq=False)
class Entry:
    """The numbers of one row in one group, such as an estimate with its error, p-value and N."""

    row: int
    group: int
    numbers: dict[Field, int]
    """Indices of the table's numbers, from left to right and from the top down."""
    fit: int = -1
    term: int = -1
    statistics: dict[Field, int] = field(default_factory=dict)
    """The statistic in each field of its group, in rows of coefficients."""
    is_bare: bool = False
    """Whether it is a single number in a group whose estimates have errors, as N is."""
    is_named: bool = False
    """Whether the user has named its fit."""


@dataclass(eq=False)
class Block:
    """Entries that come from one fit: those of a group in one section, or a single entry."""

    group: int
    rows: frozenset[int]
    """The rows of its section, or its own row."""
    entries: list[Entry]
    is_column: bool
    fit: int = -1
    rivals: tuple[int, ...] = ()
    """Fits that would do as well. Numbers in which they differ from its own get no key."""

    @property
    def is_named(self) -> bool:
        return self.entries[0].is_named

    @property
    def numbers(self) -> list[int]:
        return [number for entry in self.entries for number in entry.numbers.values()]
