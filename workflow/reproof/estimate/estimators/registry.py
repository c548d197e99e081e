"""The estimators by name. One is imported only when a study uses it."""

import pkgutil
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import PlainValidator, SerializeAsAny, create_model

from reproof.estimate.estimators.base import Estimator
from reproof.spec.model import Model

ESTIMATORS = {
    "ols": "reproof.estimate.estimators.ols:LeastSquares",
    "quantile": "reproof.estimate.estimators.quantile:Quantile",
    "logit": "reproof.estimate.estimators.glm.binary:Logit",
    "probit": "reproof.estimate.estimators.glm.binary:Probit",
    "fractional_logit": "reproof.estimate.estimators.glm.fractional:FractionalLogit",
    "fractional_probit": "reproof.estimate.estimators.glm.fractional:FractionalProbit",
    "poisson": "reproof.estimate.estimators.glm.poisson:Poisson",
    "negative_binomial": "reproof.estimate.estimators.limited.negative_binomial:NegativeBinomial",
    "ordered_logit": "reproof.estimate.estimators.limited.ordered:OrderedLogit",
    "ordered_probit": "reproof.estimate.estimators.limited.ordered:OrderedProbit",
    "multinomial": "reproof.estimate.estimators.limited.multinomial:Multinomial",
    "conditional_logit": "reproof.estimate.estimators.limited.conditional_logit:ConditionalLogit",
    "tobit": "reproof.estimate.estimators.limited.tobit:Tobit",
    "heckman": "reproof.estimate.estimators.limited.heckman:Heckman",
    "random_effects": "reproof.estimate.estimators.panel.random_effects:RandomEffects",
    "between": "reproof.estimate.estimators.panel.between:Between",
    "first_difference": "reproof.estimate.estimators.panel.first_difference:FirstDifference",
    "liml": "reproof.estimate.estimators.instruments.liml:LimitedInformation",
    "gmm": "reproof.estimate.estimators.instruments.gmm:TwoStepGmm",
    "frontier": "reproof.estimate.estimators.frontier:StochasticFrontier",
    "did": "reproof.estimate.estimators.causal.staggered:StaggeredAdoption",
    "rd": "reproof.estimate.estimators.causal.discontinuity:Discontinuity",
    "function": "reproof.estimate.estimators.external.function:ScriptFunction",
    "results": "reproof.estimate.estimators.external.results_file:ResultsFile",
}
DEFAULT = "ols"
DECLARATIONS = ("options", "covariances", "small_sample")


def estimator_class(name: str) -> type[Estimator]:
    found: type[Estimator] = pkgutil.resolve_name(ESTIMATORS[name])
    if lacking := [declared for declared in DECLARATIONS if not hasattr(found, declared)]:
        raise TypeError(f"the estimator {name!r} must declare {', '.join(lacking)}")
    return found


def parse_model(given: Any) -> Estimator:
    """A model's keys as an instance of its estimator. It raises pydantic's `ValidationError`.

    Without `estimator`, a key that is itself an estimator's name chooses that estimator.
    """
    if isinstance(given, Estimator):
        return given
    if not isinstance(given, Mapping):
        return estimator_class(DEFAULT).model_validate(given)
    name = given.get("estimator") or next((key for key in ESTIMATORS if given.get(key)), DEFAULT)
    if not isinstance(name, str) or name not in ESTIMATORS:
        # Let pydantic raise the error, so that it gets the key's line and the usual advice.
        choices: Any = Literal[*ESTIMATORS]
        create_model("Model", estimator=(choices, ...)).model_validate({"estimator": name})
    chosen, keys = estimator_class(name), dict(given)
    for key in [key for key in keys if key not in chosen.model_fields]:
        is_another_estimators = any(key in estimator_class(one).model_fields for one in ESTIMATORS)
        # An empty value is how a model drops a key that it inherits from another estimator.
        if is_another_estimators and keys.pop(key) not in (None, "", [], {}):
            raise ValueError(f"`estimator: {name}` does not support `{key}`")
    return chosen.model_validate(keys)


AnyModel = Annotated[
    Estimator, PlainValidator(parse_model, json_schema_input_type=Model), SerializeAsAny()
]
"""The type of an entry under a study's `models`."""
