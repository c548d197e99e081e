"""What counts as a reason for accepting a mismatch."""

import re

from reproof.errors import quoted

# These say that the mismatch is not accepted, so they need no comment.
NOT_ACCEPTED = ("", "no", "false", "0", "-", "na", "n/a", "none")
# Compared with a cell's letters alone, so that N.A., <NA> and (tbd) are among them.
PLACEHOLDERS = frozenset(
    {
        *("na", "nan", "nat", "null", "nil", "none", "nothing", "empty", "blank", "missing"),
        *("notapplicable", "notavailable", "undefined", "unknown", "unclear", "noidea", "noreason"),
        *("n", "no", "not", "notyet", "notaccepted", "rejected", "f", "false", "inf", "err"),
        *("y", "yes", "t", "true", "ok", "okay", "accept", "accepted", "reason", "placeholder"),
        *("check", "checkthis", "fix", "fixthis", "later", "pending", "open", "why"),
    }
)
# A note to oneself stays one whatever follows it, as in "TODO: ask the authors".
REMINDER = re.compile(
    r"\W*(to[- _]?do|tb[acd]|fix[- _]?me|wip|x+(?=\W*$)|xxx"
    r"|to be (added|checked|confirmed|decided|determined|done|explained|filled))(?![a-z])",
    re.IGNORECASE,
)
# #N/A, #REF!, #DIV/0! and #NAME?, in any language.
SPREADSHEET_ERROR = re.compile(r"#[^\W\d]\S*( ?[!?])?")
# The end of a citation, such as "Table 2" or "p. 14".
PLACE_IN_A_SOURCE = re.compile(
    r"(tables?|tab|figures?|fig|pages?|pp?|col|columns?|row|panel|section|chapter)[. ]*"
    r"\(?([a-z]?\.?[0-9][0-9.–-]*[a-z]?|(?<=[. ])([ivx]+|[a-z]))\)?\.?",
    re.IGNORECASE,
)


def why_no_reason(text: str) -> str:
    """Why this text under `accepted` does not count as a reason; empty if it does."""
    letters = "".join(filter(str.isalpha, text.casefold()))
    is_placeholder = (
        not letters
        or letters in PLACEHOLDERS
        or REMINDER.match(text)
        or SPREADSHEET_ERROR.fullmatch(text)
        or PLACE_IN_A_SOURCE.fullmatch(text)
    )
    advice = "say in words why the number differs"
    return f"{quoted(text)} under `accepted` is not a reason; {advice}" if is_placeholder else ""
