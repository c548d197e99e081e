"""Translating one estimation command into the keys of a model."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from reproof.errors import InputError, quoted
from reproof.expressions.parser import parse
from reproof.expressions.tokens import backticked
from reproof.expressions.values import encode, is_missing, level_name, take
from reproof.importers.stata.conditions import number_expression, sample_condition
from reproof.importers.stata.factors import Term, parse_terms, without_xi, written_terms
from reproof.importers.stata.syntax import Command, spelled_out
from reproof.importers.stata.variables import Variables
from reproof.spec.conventions import small_option

# Options that change what is shown or saved, or how the maximum is searched for.
_WITHOUT_EFFECT = (
    *("Level", "Beta", "NOHEader", "NOTABle", "NOLOg", "LOG", "NOCI", "NOPValues", "NOOMITted"),
    *("VSQUISH", "NOEMPTYcells", "BASElevels", "ALLBASElevels", "NOFVLABel", "FVWRAP", "CFORMAT"),
    *("PFORMAT", "SFORMAT", "NOLSTRETCH", "COEFLegend", "OR", "IRr", "RRr", "EForm", "COEF"),
    *("FIRST", "FFIRST", "SAVEFIRST", "SAVEFPrefix", "RF", "SAVERF", "NOID", "ENDOG", "ORTHOG"),
    *("ITERate", "DIFficult", "TECHnique", "TOLerance", "NOFOOTnote", "RESiduals", "Verbose"),
    *("COMPACT", "POOLsize", "NOSAMPle", "THETA", "NONEST", "PLUS", "ALL", "D", "DEPname"),
)
_HARMLESS_PREFIXES = re.compile(r"(xi|_?eststo|vers\w*)\b")


class Panel(NamedTuple):
    """What `xtset` or `tsset` declared."""

    entity: str | None = None
    time: str | None = None
    step: str = "1"


@dataclass
class Translation:
    """A command that is being translated. Each option is removed from it once it is dealt with."""

    command: Command
    variables: Variables
    panel: Panel
    omitted: list[str]
    """The variables that Stata omitted as collinear."""
    keys: dict[str, Any] = field(default_factory=dict)
    condition: str = ""
    new_variables: dict[str, str] = field(default_factory=dict)
    """Derived columns that the model needs, such as the groups of `absorb(a#b)`."""
    needs_panel: bool = False
    has_constant: bool = True

    def column(self, text: str) -> str:
        """The name of a column for a variable, or for the groups of `a#b`."""
        return self.groups(self.single(text))

    def groups(self, term: Term) -> str:
        parts = [factor.expression for factor in term]
        return self.named(f"group({', '.join(parts)})" if parts[1:] else parts[0])

    def columns(self, text: str) -> list[str]:
        """The columns for a list of variables. A `name=`, which saves an effect, is ignored."""
        terms = parse_terms(re.sub(r"\w+ ?= ?", "", text.partition(",")[0]), self.variables)
        if any(f.is_categorical is False or f.level for term in terms for f in term):
            raise InputError(
                f"only fixed effects can be absorbed, not the slopes in {quoted(text)}"
            )
        return list(map(self.groups, terms))

    def single(self, text: str) -> Term:
        if len(terms := parse_terms(text, self.variables)) != 1:
            raise InputError(f"{quoted(text)} is not one variable")
        return terms[0]

    def named(self, expression: str) -> str:
        """A column that holds this expression: itself, one of the study's, or a new one."""
        if (node := parse(expression)).kind == "name":
            return str(node.value)
        defined = self.variables.frame.definitions
        if same := [name for name, source in defined.items() if source == expression]:
            return same[0]
        name = "_".join(re.findall(r"\w+", expression.replace("1 /", "inverse")))
        name = name if name.isidentifier() else f"weight_{name}"
        while name in self.variables.columns:
            name += "_"
        self.new_variables[name] = expression
        return name

    def entity(self) -> str:
        if not (name := self.command.take("I") or self.panel.entity):
            raise InputError("the log has no `xtset`; add `entity` to the study file")
        self.panel = self.panel._replace(entity=self.variables.one(name))
        return self.variables.one(name)

    def levels(self, expression: str) -> dict[str, int]:
        """An expression's values in the rows that have every variable, with their counts."""
        self.variables.require_all()
        frame = self.variables.frame
        kept = frame.numbers(self.condition) == 1 if self.condition else np.ones(frame.size, bool)
        for name in {*self.variables.used} - {*parse(self.condition or "1").names}:
            kept &= ~is_missing(frame.named(name))
        values = frame.evaluate(parse(expression))
        codes, found = encode(take(values, np.flatnonzero(kept & ~is_missing(values)), frame.size))
        if not found:
            raise InputError("every observation in its sample has a missing value")
        return dict(zip(map(level_name, found), np.bincount(codes).tolist(), strict=True))

    def formula(self, text: str, outcome: str = "") -> str:
        """The formula for `y x1 x2 (endogenous = instruments)`."""
        if any(prefix.startswith("xi") for prefix in self.command.prefixes):
            text = without_xi(text)
        sides = ["", ""]
        if bracket := re.search(
            r"(?<![.#])\(((?:[^()=]|\([^()]*\))*)=((?:[^()]|\([^()]*\))*)\)", text
        ):
            sides, text = [bracket[1], bracket[2]], text.replace(bracket[0], " ")
        exogenous, endogenous, instruments = (
            parse_terms(t, self.variables) for t in (text, *sides)
        )
        if not outcome:
            if not exogenous or len(exogenous[0]) != 1:
                raise InputError("it has no dependent variable")
            outcome = exogenous.pop(0)[0].expression
        # Of collinear terms the last is dropped, so those that Stata dropped go last.
        exogenous.sort(key=lambda term: len(term) == 1 and term[0].expression in self.omitted)
        # A regressor that is also listed as an instrument is exogenous.
        instruments = [term for term in instruments if term not in exogenous]

        def written(terms: list[Term], others: list[Term]) -> list[str]:
            return written_terms(terms, others, self.levels, self.has_constant)

        right = written(exogenous, endogenous) or ["1"]
        if endogenous:
            inside = (" + ".join(written(terms, exogenous)) for terms in (endogenous, instruments))
            right.append(f"[{' ~ '.join(inside)}]")
        return f"{outcome} ~ {' + '.join(right)}{'' if self.has_constant else ' - 1'}"

    def number(self, *names: str) -> str | None:
        text = self.command.take(*names)
        if text and not re.fullmatch(r"-?(\d+\.?\d*|\.\d+)", text):
            raise InputError(f"{names[0].lower()}({text}) is not a number")
        return text


def translate(translation: Translation) -> None:
    """Fill in the model's keys and its sample's condition, or raise an `InputError`."""
    command, variables = translation.command, translation.variables
    if prefixes := [one for one in command.prefixes if not _HARMLESS_PREFIXES.match(one)]:
        raise InputError(f"the prefix {quoted(prefixes[0])} is not supported")
    name = spelled_out(command.name, COMMANDS) or ""
    keys, read_options = next(entry for known, entry in COMMANDS.items() if known.lower() == name)
    translation.keys = {"formula": "", "like": "stata"} | keys
    translation.has_constant = command.take("NOCONStant", "NOConstant") is None
    time = translation.panel.time
    translation.condition = sample_condition(command.condition, command.rows, variables, time)
    _covariance(translation)
    _weights(translation)
    if read_options:
        read_options(translation)
    while command.take(*_WITHOUT_EFFECT) is not None:
        pass
    if command.options:
        raise InputError(f"the option {quoted(next(iter(command.options)))} is not supported")
    translation.keys["formula"] = translation.formula(command.arguments)
    variables.require_all()
    if translation.keys.get("estimator") == "multinomial" and "base" not in translation.keys:
        counts = translation.levels(translation.keys["formula"].partition(" ~")[0])
        translation.keys["base"] = max(counts, key=counts.__getitem__)


def _covariance(translation: Translation) -> None:
    command, keys = translation.command, translation.keys
    kind, _, rest = (command.take("VCE") or "").partition(" ")
    if command.take("Robust") is not None or (kind and spelled_out(kind, ["Robust"])):
        keys["vcov"] = "robust"
    elif kind in ("hc0", "hc1", "hc2", "hc3") and not rest:
        keys["vcov"] = kind
    elif kind and spelled_out(kind, ("UNadjusted", "OLS", "OIM", "CONVENTIONAL", "IID")):
        keys |= {"vcov": "classical"} if command.arguments.startswith("gmm ") else {}
    elif (
        kind
        and not spelled_out(kind, ("CLuster", "NNCLUSTER"))
        and f"{kind}{rest}" not in ("nn", "nn3")
    ):
        raise InputError(f"vce({f'{kind} {rest}'.strip()}) is not supported")
    for other in ("hc2", "hc3"):
        if command.take(other.upper()) is not None:
            keys["vcov"] = other
    if cluster := command.take("CLuster") or (rest if "cl" in kind else ""):
        keys.pop("vcov", None)
        keys["cluster"] = translation.columns(cluster)


def _weights(translation: Translation) -> None:
    if not translation.command.weight:
        return
    (given, expression), keys = translation.command.weight, translation.keys
    kind = spelled_out(given, ("AWeights", "PWeights", "FWeights", "FREQuency", "Weights"))
    if not kind:
        raise InputError(f"weights of the kind {quoted(given)} are not supported")
    if kind == "weights":
        kind = "aweights" if keys.get("estimator") in (None, "quantile", "tobit") else "fweights"
    column = translation.named(number_expression(expression, translation.variables))
    keys["frequency" if kind.startswith("f") else "weights"] = column
    if kind == "pweights" and "cluster" not in keys:
        keys.setdefault("vcov", "robust")


def _absorbing(translation: Translation) -> None:
    command, keys = translation.command, translation.keys
    command.take("NOAbsorb")
    if absorbed := command.take("Absorb"):
        keys["absorb"] = translation.columns(absorbed)
    elif keys["like"] == "areg":
        raise InputError("it lacks the option absorb()")
    if command.take("KEEPSINgletons") is not None and absorbed:
        keys["singletons"] = "keep"
    if keys["like"] == "reghdfe" and absorbed and not translation.has_constant:
        # The effects still hold a constant: the option only keeps it out of the table.
        translation.has_constant = True
        keys["absorbed_constant"] = "omit"
    if keys.get("estimator") == "poisson":
        _counting(translation)
        if "cluster" not in keys:
            keys["vcov"] = "robust"


def _counting(translation: Translation) -> None:
    if exposure := translation.command.take("Exposure"):
        logarithm = f"log({backticked(translation.column(exposure))})"
        translation.keys["offset"] = translation.named(logarithm)
    elif offset := translation.command.take("OFFset"):
        translation.keys["offset"] = translation.column(offset)


def _newey(translation: Translation) -> None:
    translation.keys |= {"vcov": "hac", "lags": translation.command.require("LAG")}
    translation.variables.needs_time = True


def _instrumenting(translation: Translation) -> None:
    command, keys = translation.command, translation.keys
    method = "2sls"
    if command.name == "ivregress":
        method, _, command.arguments = command.arguments.partition(" ")
    elif command.take("LIML") is not None:
        method = "liml"
    if method not in ("2sls", "liml", "gmm"):
        raise InputError(f"the estimator {quoted(method)} is not supported")
    if method != "2sls":
        keys["estimator"] = method
    if command.take("SMALL") is not None or command.name == "ivreg":
        keys |= small_option("cluster" in keys, keys.get("vcov") == "robust" or method == "gmm")


def _fractional(translation: Translation) -> None:
    command = translation.command
    link, _, command.arguments = command.arguments.partition(" ")
    if link not in ("logit", "probit"):
        raise InputError(f"the model {quoted(link)} is not supported")
    translation.keys["estimator"] = f"fractional_{link}"


def _panel(translation: Translation) -> None:
    command, keys, entity = translation.command, translation.keys, translation.entity()
    if command.take("FE") is None:
        if command.name != "xtreg":
            raise InputError(f"{command.name} is supported only with the option fe")
        command.take("RE")
        keys["estimator"] = "random_effects" if command.take("BE") is None else "between"
        translation.needs_panel = True
    elif keys.get("estimator") == "conditional_logit":
        keys["group"] = entity
    else:
        keys["absorb"] = entity
    _counting(translation)


def _quantile(translation: Translation) -> None:
    tau = float(translation.number("Quantile") or 0.5)
    translation.keys["tau"] = f"{tau / 100 if tau >= 1 else tau:g}"


def _multinomial(translation: Translation) -> None:
    if base := translation.number("Baseoutcome"):
        translation.keys["base"] = base


def _conditional(translation: Translation) -> None:
    translation.keys["group"] = translation.column(translation.command.require("GRoup", "STRata"))


def _tobit(translation: Translation) -> None:
    for option, key, end in (("LL", "lower", 0), ("UL", "upper", -1)):
        if (limit := translation.number(option)) is not None:
            # Without a number, the limit is the outcome's smallest or largest value.
            (term, *_) = parse_terms(translation.command.arguments, translation.variables)
            translation.keys[key] = limit or list(translation.levels(term[0].expression))[end]


def _heckman(translation: Translation) -> None:
    command = translation.command
    if command.take("TWOstep") is None:
        raise InputError("heckman is supported only with the option twostep")
    command.take("Mills")
    command.arguments = command.arguments.replace("=", " ")
    indicator, _, regressors = command.require("SELect").rpartition("=")
    outcome = translation.single(indicator or command.arguments.partition(" ")[0])[0].expression
    selected = outcome if indicator else f"I(not missing({outcome}))"
    translation.keys["selection"] = translation.formula(regressors, selected)


def _discontinuity(translation: Translation) -> None:
    command, keys = translation.command, translation.keys
    outcome, _, running = command.arguments.partition(" ")
    command.arguments = f"{outcome} {command.take('COVS') or ''}"
    keys |= {"running": translation.column(running), "cutoff": translation.number("C") or "0"}
    for option, key in (("P", "order"), ("DERIV", "derivative"), ("BWSELECT", "bandwidth_rule")):
        if given := command.take(option):
            keys[key] = given
    for option, key in (("H", "bandwidth"), ("B", "bias_bandwidth")):
        if given := command.take(option):
            keys[key] = given.split()
    for option, key in (("FUZZY", "fuzzy"), ("WEIGHTS", "weights")):
        if given := command.take(option):
            keys[key] = translation.column(given)
    if kernel := command.take("KERnel"):
        keys["kernel"] = spelled_out(kernel, ("TRIangular", "UNIform", "EPAnechnikov")) or kernel


def _staggered(translation: Translation) -> None:
    command, keys = translation.command, translation.keys
    entity, time = (translation.column(command.require(name)) for name in ("Ivar", "Time"))
    translation.panel, translation.needs_panel = Panel(entity, time), True
    keys["cohort"] = translation.column(command.require("Gvar"))
    if command.take("NOTYET") is not None:
        keys["comparison"] = "not_yet"
    if (method := command.take("METHOD")) not in (None, "dripw") and " " in command.arguments:
        raise InputError(f"method({method}) is not supported")
    for shown in ("AGG", "LONG2"):
        command.take(shown)


COMMANDS: dict[str, tuple[dict[str, str], Callable[[Translation], None] | None]] = {
    "REGress": ({}, None),
    "NEWEY": ({}, _newey),
    "AREG": ({"like": "areg"}, _absorbing),
    "REGHDFE": ({"like": "reghdfe"}, _absorbing),
    "IVREGHDFE": ({"like": "reghdfe"}, _absorbing),
    "PPMLHDFE": ({"like": "reghdfe", "estimator": "poisson"}, _absorbing),
    "XTREG": ({"like": "xtreg"}, _panel),
    "XTIVREG": ({"like": "xtreg"}, _panel),
    "XTPOISSON": ({"like": "xtreg", "estimator": "poisson"}, _panel),
    "XTLOGIT": ({"estimator": "conditional_logit"}, _panel),
    "IVREGRESS": ({}, _instrumenting),
    "IVREG": ({}, _instrumenting),
    "IVREG2": ({"like": "ivreg2"}, _instrumenting),
    "LOGIT": ({"estimator": "logit"}, None),
    "LOGISTIC": ({"estimator": "logit"}, None),
    "PROBit": ({"estimator": "probit"}, None),
    "FRACREG": ({"estimator": "fractional_logit"}, _fractional),
    "POISSON": ({"estimator": "poisson"}, _counting),
    "NBREG": ({"estimator": "negative_binomial"}, _counting),
    "OLOGit": ({"estimator": "ordered_logit"}, None),
    "OPROBit": ({"estimator": "ordered_probit"}, None),
    "MLOGit": ({"estimator": "multinomial"}, _multinomial),
    "CLOGit": ({"estimator": "conditional_logit"}, _conditional),
    "TOBit": ({"estimator": "tobit"}, _tobit),
    "HECKMAN": ({"estimator": "heckman"}, _heckman),
    "QREG": ({"estimator": "quantile", "like": "reproof"}, _quantile),
    "RDROBUST": ({"estimator": "rd"}, _discontinuity),
    "CSDID": ({"estimator": "did"}, _staggered),
}
"""For each estimation command, the keys that it always gives, and what reads its own options."""
