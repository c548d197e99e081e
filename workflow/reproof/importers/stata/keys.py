"""The key of each number in a table of coefficients, given the fit that its command stands for.

Keys follow from the rows' names alone, so a number gets its key whether or not it is right.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase

from reproof.data.frame import Frame
from reproof.estimate.record import Estimate
from reproof.estimate.terms import INTERCEPT, Term
from reproof.importers.stata.output import Coefficients, Line
from reproof.importers.stata.variables import TIME_OPERATORS, shifted
from reproof.keyed import canonical
from reproof.results import Results

VARIANCE = "variance"
"""The derived value that stands for a tobit's var(e.y)."""
_R2 = r"(r-sq(uared)?:? )?"
_STATISTICS = {
    r"number of obs|no\. of obs": "n",
    r"number of groups": "n_groups",
    r"number of clusters( \(.*\))?": "n_clusters",
    r"f\(.*\)": "f",
    r"prob > f": "f_p",
    r"wald chi2\(.*\)": "chi2",
    r"lr chi2\(.*\)": "lr_chi2",
    r"r-squared|centered r2": "r2",
    r"adj r-squared": "adj_r2",
    rf"{_R2}within|within r-sq\.": "within_r2",
    rf"{_R2}between": "between_r2",
    rf"{_R2}overall": "overall_r2",
    r"root mse": "sigma",
    r"residual ss": "ssr",
    r"residual df": "df_resid",
    r"model df": "df_model",
    r"pseudo r2": "pseudo_r2",
    r"log (pseudo)?likelihood": "loglik",
    r"corr\(u_i, xb\)": "effect_correlation",
    r"f test that all u_i=0: f.*": "fixed_effects/statistic",
    r"f test that all u_i=0: prob.*": "fixed_effects/p",
    r".* test of alpha=0: chibar.*": "lr_poisson/statistic",
    r".* test of alpha=0: prob.*": "lr_poisson/p",
    r"sargan statistic|hansen j statistic": "overid/statistic",
    r"selected|uncensored obs": "n_selected",
    r"uncensored": "n_uncensored",
    r"left-censored": "n_left_censored",
    r"right-censored": "n_right_censored",
}
_FIT_STATISTICS = ("sigma_u", "sigma_e", "rho", "sigma")
_OTHER_NAMES = {"_cons": INTERCEPT, "lambda": "mills", "ATT": "att"}
_OTHER_NAMES |= {"Conventional": "conventional", "Robust": "robust"}
Part = tuple[str, str | None]
"""One factor of a term: an expression, and its level if it is an indicator."""


def exponential(term: str) -> str:
    """The name of the derived value for a term's odds ratio or the like."""
    return f"exp({term})"


def table_keys(table: Coefficients, results: Results, model: str, sample: str) -> list[str]:
    """A key, or an empty text, for each number of `table.printed()`."""
    frame = results.frame(results.study.fitted_models[model].data)
    main = _stage(table, results, model, sample)
    groups: dict[tuple[str, str], list[Line]] = defaultdict(list)
    for line in table.lines:
        groups[line.equation, line.heading].append(line)
    equations = list(dict.fromkeys(equation for equation, _ in groups))
    stems: dict[int, tuple[str, str]] = {}
    for (equation, _), lines in groups.items():
        is_selection = (f"{model}:selection", sample) in results.estimates
        is_selection &= equations.index(equation) == 1
        fit = f"{model}:selection" if is_selection else main
        estimate = results.estimates.get((fit, sample))
        names = _Terms(estimate, frame, equation).of(lines) if estimate else [""] * len(lines)
        stems |= {id(x): (f"{fit}/{sample}", name) for x, name in zip(lines, names, strict=True)}
    keys = [key for line in table.lines for key in _line_keys(table, line, *stems[id(line)])]
    test = ""
    for label, _ in table.statistics:
        name = next((k for p, k in _STATISTICS.items() if re.fullmatch(p, label.lower())), "")
        test = name if name.endswith("chi2") else test
        keys.append(f"{main}/{sample}/{f'{test}_p' if label == 'Prob > chi2' else name}")
    return [key if key in results.numbers else "" for key in keys]


def _stage(table: Coefficients, results: Results, model: str, sample: str) -> str:
    """The first stage whose outcome heads the table, if there is one, and else the model."""
    operators, _, name = table.outcome.rpartition(".")
    for (fit, fitted), estimate in results.estimates.items():
        is_stage = fit.startswith(f"{model}:") and fitted == sample and "selection" not in fit
        if is_stage and _is_named(canonical(estimate.outcome), name, operators):
            return fit
    return model


def _line_keys(table: Coefficients, line: Line, fit: str, term: str) -> Iterator[str]:
    # Stata computes these intervals on the scale of logarithms, or at another level than ours.
    is_logged = table.is_exponentiated or term in ("alpha", VARIANCE)
    for column in line.values:
        if list(line.values) == ["estimate"] and line.label in _FIT_STATISTICS:
            yield f"{fit}/{line.label}"
        elif column.startswith("ci_") and (is_logged or not table.has_usual_level):
            yield ""
        elif table.is_exponentiated and column in ("estimate", "se") and "t" in line.values:
            yield f"{fit}/{exponential(term)}/{column}"
        else:
            yield f"{fit}/{term}/{column}"


def _is_named(expression: str, name: str, operators: str = "") -> bool:
    """Whether a printed name, which may be shortened with ~, stands for this expression."""
    pattern = canonical(shifted("NAME", operators)).replace("NAME", name.replace("~", "*"))
    return fnmatchcase(expression.replace("`", ""), pattern)


def _parts(term: Term) -> list[Part]:
    parts: list[Part] = []
    for component in term.components:
        text = canonical(component.variable)
        if indicator := re.fullmatch(r"I\((.+)==(\d+)\)", text):
            parts.append((indicator[1], indicator[2]))
        elif power := re.fullmatch(r"I\((.+)\*\*(\d)\)", text):
            parts += [(power[1], None)] * int(power[2])
        else:
            parts.append((text, component.level))
    return parts


class _Terms:
    """Finds the terms of one equation of a fit by the names that Stata prints for them."""

    def __init__(self, estimate: Estimate, frame: Frame, equation: str) -> None:
        self.frame, self.equation = frame, equation
        terms = [estimate.structure.get(name) or Term(name) for name in estimate.terms]
        levels = dict.fromkeys(term.equation for term in terms if term.equation)
        own = [one for one in levels if self.is_level(estimate.outcome, one, equation)]
        self.prefix = f"{own[0]}:" if len(own) == 1 else ""
        self.parts = {t.name: _parts(t) for t in terms if not levels or [t.equation] == own}

    def is_level(self, variable: str, level: str, printed: str) -> bool:
        """Whether Stata would print the level so: as its number, or its label, maybe cut short."""
        is_number = re.fullmatch(r"-?[\d.]+", level)
        label = self.frame.value_labels(variable).get(float(level), level) if is_number else level
        pattern = ".*".join(map(re.escape, re.split(r"~|\.\.$", printed)))
        spellings = (level, label.strip(), re.sub(r"\W", "_", label))
        return any(re.fullmatch(pattern, one) for one in spellings)

    def of(self, lines: list[Line]) -> list[str]:
        """The term for each of the lines under one heading, or an empty text."""
        found = [self.candidates(line, by_level=True) for line in lines]
        if lines[0].heading and not any(found) and not any(x.label[0].isdigit() for x in lines):
            # The data lack the labels that Stata printed, but it prints the levels in order.
            in_order = self.candidates(lines[0], by_level=False)
            if len(in_order) == len(lines):
                return in_order
        # Two long names may be shortened alike. They are then printed in the formula's order.
        taken: list[str] = []
        for line, names in zip(lines, found, strict=True):
            alike = sum(other.label == line.label for other in lines)
            left = [name for name in names if name not in taken]
            taken.append(left[0] if left and len(names) == alike else "")
        return taken

    def candidates(self, line: Line, by_level: bool) -> list[str]:
        label = line.label.removeprefix("/")
        if label.startswith("var(e."):
            return [VARIANCE]
        if cell := re.fullmatch(r"g(\d+) t_\d+_(\d+)", f"{self.equation} {label}"):
            # Before adoption, csdid compares neighbouring periods and not the base period.
            return [f"att:{cell[1]},{cell[2]}"] if int(cell[2]) >= int(cell[1]) else []
        for name in (label, _OTHER_NAMES.get(label, "")):
            if not line.heading and self.prefix + name in self.parts:
                return [self.prefix + name]
        printed = _printed_factors(line)
        matches = {
            name: levels
            for name, parts in self.parts.items()
            if (levels := self.matched_levels(printed, parts, by_level)) is not None
        }
        return list(matches) if by_level else sorted(matches, key=matches.__getitem__)

    def matched_levels(
        self, printed: list[tuple[str, str, str | None]], parts: list[Part], by_level: bool
    ) -> list[float] | None:
        """The term's levels in the printed order, or None if it has other factors."""
        left, levels = list(parts), []
        for operators, name, shown in printed:
            for part in left:
                expression, level = part
                if not _is_named(expression, name, operators) or (level is None) != (shown is None):
                    continue
                if not (level and shown and by_level) or self.is_level(expression, level, shown):
                    left.remove(part)
                    levels += [float(level)] if level and level.isdecimal() else []
                    break
            else:
                return None
        return None if left else levels


def _printed_factors(line: Line) -> list[tuple[str, str, str | None]]:
    """Each factor of a line: its time-series operators, its name, and its level if it has one."""
    if dummy := re.fullmatch(r"_I(\w+?)((?:_\d+){1,2})", line.label):
        # `xi` joins the first letters of two variables with an X.
        levels = dummy[2].split("_")[1:]
        names = dummy[1].split("X") if re.fullmatch(r"\w{1,3}X\w+", dummy[1]) else [dummy[1]]
        return [("", f"{n}~", level) for n, level in zip(names, [*levels, None], strict=False)]
    if line.heading and re.fullmatch(rf"(--|{TIME_OPERATORS})\.", line.label):
        return [(line.label.strip("-."), line.heading, None)]
    is_numbered = re.fullmatch(r"\d+( +\d+)+", line.label)
    shown = (line.label.split() if is_numbered else line.label.split("#")) if line.heading else []
    factors = []
    for factor in (line.heading or line.label).split("#"):
        prefix, _, name = factor.rpartition(".")
        level = re.match(r"\d+", prefix)
        operators = "".join(re.findall(r"[LFDS]\d*", prefix))
        is_indicator = shown and not prefix.startswith("c")
        shown_level = level[0] if level else shown.pop(0).strip() if is_indicator else None
        factors.append((operators, name, shown_level))
    return factors
