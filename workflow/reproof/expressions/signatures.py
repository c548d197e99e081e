"""The functions that an expression may call, and the arguments that each takes."""

from reproof.errors import InputError, quoted, require

MOST_ARGUMENTS = 100
# name: (fewest, most) arguments
ELEMENTWISE = {
    **dict.fromkeys(("I", "log", "ln", "log10", "log2", "log1p", "exp", "sqrt", "asinh"), (1, 1)),
    **dict.fromkeys(("abs", "floor", "ceil", "normal_cdf", "normal_quantile"), (1, 1)),
    **dict.fromkeys(("missing", "year", "quarter", "month"), (1, 1)),
    **dict.fromkeys(("sin", "cos", "square", "arcsinh"), (1, 1)),
    **dict.fromkeys(("power", "minimum", "maximum"), (2, 2)),
    "pi": (0, 0),
    "round": (1, 2),
    "t_quantile": (2, 2),
    "chi2_tail": (2, 2),
    "f_tail": (3, 3),
    "where": (2, 3),
    "ifelse": (2, 3),
}
AGGREGATES = {
    **dict.fromkeys(("mean", "sum", "count", "sd", "var", "median", "skewness"), (1, 1)),
    **dict.fromkeys(("quantile", "cov", "corr"), (2, 2)),
    **dict.fromkeys(("min", "max"), (1, MOST_ARGUMENTS)),
}
STANDARDISERS = {"center": (1, 1), "scale": (1, 1)}
SHIFTS = dict.fromkeys(("lag", "lead", "diff"), (1, 2))
CATEGORICAL = {"C": (1, 2), "poly": (1, 2), "contr.treatment": (0, 1), "Treatment": (0, 1)}
NUMBERING = {"row": (0, 0), "group": (1, MOST_ARGUMENTS)}
FUNCTIONS = ELEMENTWISE | AGGREGATES | STANDARDISERS | SHIFTS | CATEGORICAL | NUMBERING

KEYWORDS = {
    **dict.fromkeys([*AGGREGATES, *STANDARDISERS], ("by",)),
    **dict.fromkeys(("contr.treatment", "Treatment"), ("base", "reference")),
    "C": ("base", "reference", "contrasts", "levels"),
    "poly": ("degree", "raw"),
}

# What Stata and R call things that have another form here.
TRANSLATIONS = {
    **dict.fromkeys(("factor", "as.factor"), "C(x)"),
    **dict.fromkeys(("is.na", "mi"), "missing(x)"),
    **dict.fromkeys(("L", "l"), "lag(x)"),
    **dict.fromkeys(("D", "d"), "diff(x)"),
    **dict.fromkeys(("pnorm", "normal"), "normal_cdf(x)"),
    **dict.fromkeys(("qnorm", "invnormal"), "normal_quantile(p)"),
    "cond": "where(condition, a, b)",
    "inlist": "x in [1, 2]",
    "inrange": "1 <= x <= 2",
    "mod": "x % y",
    "Q": "the name in backticks",
    "standardize": "scale(x)",
    "as.numeric": "I(x > 0), since a comparison is already 0 or 1",
    "pmin": "min(x, y)",
    "pmax": "max(x, y)",
    "total": "sum(x)",
    "interaction": "group(a, b)",
    "ave": "mean(x, by=group)",
}


def evaluation_count(function: str) -> int:
    """How many times a call of this function evaluates its arguments."""
    return {"diff": 2, "group": 2, "center": 2, "scale": 3}.get(function, 1)


def depth_cost(function: str) -> int:
    """How many levels of depth a call counts for. Functions across rows recurse further."""
    return 3 if function in (*AGGREGATES, *STANDARDISERS, *SHIFTS, *NUMBERING) else 1


def check_call(function: str, arguments: int, keywords: list[str]) -> None:
    """Refuse an unknown function, a wrong number of arguments, or a wrong keyword."""
    if function in TRANSLATIONS:
        raise InputError(f"unknown function {quoted(function)}; write {TRANSLATIONS[function]}")
    require("function", function, FUNCTIONS)
    fewest, most = FUNCTIONS[function]
    if not fewest <= arguments <= most:
        wanted = str(fewest) if fewest == most else f"{fewest} to {most}"
        raise InputError(f"{function}() takes {wanted} argument(s), not {arguments}")
    for keyword in keywords:
        if keywords.count(keyword) > 1:
            raise InputError(f"{function}() is given {quoted(keyword)} twice")
        if keyword == "na.rm":
            raise InputError("missing values are always left out, so remove `na.rm`")
        if keyword not in KEYWORDS.get(function, ()):
            raise InputError(
                f"{function}() has no argument {quoted(keyword)}; to test for equality, write =="
            )
