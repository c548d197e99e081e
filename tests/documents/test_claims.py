"""A document marks a statement whose claim has stopped holding."""

import pytest

from reproof.check.records import Claim
from reproof.documents.number_index import only_named
from reproof.errors import InputError

CLAIMS = [
    Claim("my_study", "Pay rises by 5%, at least", "", "true", ""),
    Claim("my_study", "Prices fall", "", "false", ""),
]
BODY = r"""\claim{my_study::Pay rises by 5\%, at
least}{Up}, \claim{my_study::Prices fall}{down}, \claim{secret::Not run}{unknown}."""


@pytest.fixture
def desk(desk):
    desk.write_results(claims=CLAIMS)
    return desk


def test_only_a_failed_claim_is_marked(desk):
    assert desk.text(BODY).startswith("Up, down [This statement no longer holds.], unknown.")


def test_a_theorem_called_claim_is_kept(desk):
    body = r"\begin{claim}\reproofclaim{my_study::Prices fall}{Down}\end{claim}"
    assert desk.text(body, r"\newtheorem{claim}{Claim}").startswith("Claim 1 Down [This statement")


def test_an_unknown_claim_is_located(desk):
    with pytest.raises(InputError, match=r"line 5.*did you mean 'Prices fall'"):
        desk.compile(r"\claim{my_study::Price fall}{down}")


def test_a_private_study_gives_overleaf_only_the_claims_that_are_named(results):
    results.write_results(claims=CLAIMS)
    index = (results.project.paper / "reproof-results").glob("*/numbers.tex")
    kept = only_named(next(index).read_text("utf-8"), r"\claim{my_study::Prices fall}{down}")
    assert kept == "\\entry claim@my_study::Pricesfall fails\n"
