"""The filters of the page's list of checks, and the links from the scorecard's counts to them."""

import re

from reproof.check.records import Check
from reproof.paper.built import VERDICTS, counted_under
from reproof.tables.output.render import table_html
from reproof.tables.record import Number, Table
from reproof.typeset.text import slug

CHECKS, CLAIMS = "all-cells", "all-claims"
# The label of each choice under "Verdict". All but `inexact` are counts of the scorecard.
FILTERS = {
    **{verdict: verdict for verdict in VERDICTS},
    "inexact": "not exact",
    "accepted": "accepted",
    "reproduced": "reproduced",
    "total": "checked",
    "estimates": "estimates",
    "counts": "counts",
    "estimates_reproduced": "reproduced estimates",
    "counts_reproduced": "reproduced counts",
}


def filters_passed(check: Check) -> list[str]:
    names = [name for name in counted_under(check) if name in FILTERS]
    return names if check.verdict == "exact" else [*names, "inexact"]


def link_attributes(count: str, study: str = "") -> str:
    """The attributes of a link to the rows behind one of the scorecard's counts, if it has any."""
    if count in ("claims", "claims_holding"):
        return f'href="#{f"claims-{slug(study)}" if study else CLAIMS}"'
    if count not in (*FILTERS, "printed"):
        return ""
    verdict = count if count in FILTERS else ""
    return f'href="#{CHECKS}" data-study="{slug(study) if study else ""}" data-verdict="{verdict}"'


def scorecard_html(table: Table) -> str:
    """The scorecard's table, with each count as a link. Its keys are <study>::scorecard/<count>."""

    def attributes(number: Number) -> str:
        study, _, count = number.key.rpartition("::scorecard/")
        return link_attributes(count, study) if number.value else ""

    # A row's last cell is text, such as "3 of 4", so its study comes from the row's numbers.
    studies = iter(
        first.key.rpartition("::")[0] if isinstance(first := row.cells[0], Number) else ""
        for row in table.rows
        if "\xa0of\xa0" in str(row.cells[-1])
    )
    text = table_html(table, attributes, captioned=False, styled=False)
    text = re.sub(r"<span (href=[^>]*)>([^<]*)</span>", r"<a \1>\2</a>", text)
    return re.sub(
        "(?<=>)[0-9]+\xa0of\xa0[0-9]+(?=</td>)",
        lambda cell: f"<a {link_attributes('claims', next(studies))}>{cell[0]}</a>",
        text,
    )
