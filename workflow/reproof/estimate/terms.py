"""What each estimated quantity is made of, so that labels need not be read from its name."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

INTERCEPT = "Intercept"


class Component(NamedTuple):
    """One factor of a term: a number, a level of a categorical variable, or a polynomial."""

    name: str
    """As it appears in the term's name, such as `C(region)[T.2]`."""
    factor: str
    """As the formula has it, such as `C(region, base=2)`."""
    variable: str
    """The column or expression inside any C() or poly()."""
    level: str | None = None
    degree: int | None = None

    @classmethod
    def plain(cls, name: str) -> "Component":
        """A column or an expression that enters as a number."""
        return cls(name, name, name)


@dataclass(frozen=True)
class Term:
    """A coefficient, an ancillary parameter, an outcome or an average partial effect."""

    name: str
    """As it appears in keys."""
    components: tuple[Component, ...] = ()
    """The factors of its product. The intercept and ancillary parameters have none."""
    label: str = ""
    """What tables call a parameter that has no components, such as "Cut point 1"."""
    equation: str = ""
    """In a model of several equations, the one that it belongs to."""
    is_effect: bool = False
    is_detail: bool = False
    """Whether tables and figures hide it unless asked, like one cohort's effect in one period."""

    @property
    def factor(self) -> str:
        """The name that stands for all of its levels or degrees: `C(g)` for `C(g)[T.2]`."""
        return self.components[0].factor if len(self.components) == 1 else self.name

    @property
    def category(self) -> str | None:
        """The variable of which this term is the dummy for one level, if it is one."""
        is_dummy = len(self.components) == 1 and self.components[0].level is not None
        return self.components[0].variable if is_dummy else None

    def in_equation(self, equation: str) -> "Term":
        """The same term in one of several equations, named `<equation>:<term>`."""
        return (
            replace(self, name=f"{equation}:{self.name}", equation=equation) if equation else self
        )

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Term":
        components = tuple(Component(*one) for one in saved["components"])
        return replace(cls(**saved), components=components)
