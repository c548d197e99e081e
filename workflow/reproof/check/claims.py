"""Whether the statements that a study's prose relies on still hold."""

from reproof.analyses.values import KeyScope
from reproof.check.records import Claim
from reproof.errors import InputError, quoted
from reproof.expressions.parser import COMPARISONS, parse
from reproof.keyed import Numbers
from reproof.study.record import Study

CONDITIONS = (*COMPARISONS, "and", "or", "not", "in", "not in")


def check_claims(study: Study, numbers: Numbers) -> list[Claim]:
    claims, every = [], KeyScope.of(numbers).numbers
    for statement, condition in study.claims.items():
        with study.at("claims", statement):
            tree, scope = parse(condition), KeyScope(every)
            if tree.kind != "operator" or tree.value not in CONDITIONS or not tree.names:
                raise InputError(
                    f"{quoted(condition)} is not a condition; compare one of the study's keys with "
                    "something, as in `ols/all/x/p` < 0.05"
                )
            holds = "true" if scope.single(condition) == 1 else "false"
        values = "; ".join(f"{key} = {value:.6g}" for key, value in scope.used.items())
        claims.append(Claim(study.name, statement, " ".join(condition.split()), holds, values))
    return claims
