"""Limited outcomes, panels, LIML and GMM agree with R on untidy data."""

from pathlib import Path

import pandas as pd
import pytest
import yaml

MODELS = yaml.safe_load((Path(__file__).parent / "oracle/models.yaml").read_text())
PANEL = {"entity": "firm", "time": "year"}
FROM_R = pd.read_csv(Path(__file__).with_name("oracle") / "fits.csv", index_col="key")["value"]
# What each word after the estimator in a reference model's name adds to its keys.
WORDS = {
    "weighted": {"weights": "w"},
    "robust": {"vcov": "robust"},
    "hc3": {"vcov": "hc3"},
    "clustered": {"cluster": "firm"},
    "ivreg2": {"like": "ivreg2"},
    "truncated": {"mean": "truncated", "predictions": {"at_one": {"x": 1, "d": 1}}},
}
BY_GROUP = {"weighted": {"weights": "firm_w"}, "clustered": {"cluster": "region"}}
FRACTIONAL = {"vcov": "classical", "effects": ["x", "d"], "dummy_effects": "change"}
FURTHER_KEYS = {
    "ordered_logit": {"effects": "x"},
    "ordered_probit": {"effects": "x"},
    "multinomial": {"effects": "d", "dummy_effects": "change"},
    "negative_binomial": {"effects": "x"},
    "tobit": {"effects": "x", "mean": "censored"},
    "fractional_logit": FRACTIONAL,
    "fractional_probit": FRACTIONAL,
    "fractional_logit_weighted_clustered": {"effects": "x"},
    "first_difference_weighted_clustered": {"formula": "y ~ 0 + x + d"},
}


def keys_of(name, estimator):
    keys = MODELS[estimator] | FURTHER_KEYS.get(name, {})
    words = WORDS | (BY_GROUP if estimator in ("conditional_logit", "random_effects") else {})
    for word in name.removeprefix(estimator).split("_")[1:]:
        keys |= words[word]
    return keys | ({"vcov": "classical"} if name.endswith("_weighted") else {})


@pytest.mark.parametrize("estimator", MODELS)
def test_estimates_errors_statistics_and_effects(estimator, firms, numbers_of):
    expected = FROM_R[FROM_R.index.str.startswith(estimator)].to_dict()
    names = {key.partition("/")[0].removesuffix(":selection") for key in expected}
    assert len(names) > 1
    models = {name: keys_of(name, estimator) for name in sorted(names)}
    numbers = numbers_of(firms, like="stata", **PANEL, models=models)
    # R's numerical derivatives and optimisers give about seven digits.
    assert {key: numbers[key] for key in expected} == pytest.approx(expected, rel=2e-6)
