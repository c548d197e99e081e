"""Each outcome under one name, in a row for each employee, file and period of follow-up.

The public files share no identifier, so they are stacked, and never matched row by row.
"""

import pandas as pd

INPUTS = {
    "claims": "data/external/claims.dta",
    "records": "data/external/firm_admin.dta",
    "marathon": "data/external/marathon.dta",
    "surveys": "data/external/online_surveys.dta",
}
# How the names of each period's columns end.
ENDINGS = {
    "first_year": "_0816_0717|_0717|_2017|_yr1",
    "longer_run": "_0816_0119|_0119|(?<!_0816)_0718|_2018|_yr2",
}
BASELINE = "_0715_0716|_0815_0716|(?<!_1015)_0716|_2014_2016|_yr0"


def prepare(claims, records, marathon, surveys):
    files = (claims, records, marathon, surveys)
    parts = [in_period(file, period) for period in ENDINGS for file in files]
    return pd.concat(parts, ignore_index=True)


def in_period(file, period):
    """Nobody in the control group could take part, so a missing participation is a zero."""
    outcomes = renamed(file.drop(columns="hra_c_yr1"), ENDINGS[period], "")
    return outcomes.join(renamed(file, BASELINE, "_before")).assign(
        period=period, treat=file["treat"], participant=file["hra_c_yr1"].fillna(0)
    )


def renamed(file, endings, new_ending):
    """The columns whose names have one of these endings, with the new ending in its place."""
    pattern = f"(?:{endings})$"
    columns = file.filter(regex=pattern)
    return columns.set_axis(columns.columns.str.replace(pattern, new_ending, regex=True), axis=1)
