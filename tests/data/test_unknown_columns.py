"""Names written as in Stata or R get advice on how to write them here."""

import pytest

from reproof.errors import InputError


@pytest.mark.parametrize("cells", ["a^b", "i.a#i.b", "a:b"])
def test_interacted_fixed_effects_are_pointed_to_group(run_study, cells):
    study = f"data: data.csv\nmodels: {{m: {{formula: y ~ x, absorb: '{cells}'}}}}"
    data = {"y": [1, 3, 2, 5], "x": [1, 2, 4, 3], "a": [1, 1, 2, 2], "b": [1, 1, 1, 1]}
    with pytest.raises(InputError, match=r"define `a_b: group\(a, b\)` under `variables`"):
        run_study(study, data).numbers["m/all/n"]
