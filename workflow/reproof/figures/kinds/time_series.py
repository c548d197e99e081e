"""Figures of kind `line`: one or more series over time."""

import numpy as np
from matplotlib.axes import Axes

from reproof.errors import InputError, quoted
from reproof.exhibits.labels import term_label
from reproof.figures.drawing import annotation, marks
from reproof.figures.selection import require_positive, selection
from reproof.results import Results
from reproof.spec.exhibits.plots import TimeSeries


def time_series(results: Results, axes: Axes, spec: TimeSeries) -> None:
    if not (time := spec.x or results.study.time):
        raise InputError("a figure of kind `line` needs `x`, unless the study declares `time`")
    rows = selection(results, spec).complete(time, spec.by)
    x = rows.positions(time)
    for expression in spec.y:
        y = rows.numbers(expression)
        require_positive(spec, x, y)
        for group, members in rows.groups(results, spec.by):
            order = np.flatnonzero(members)[np.argsort(x[members], kind="stable")]
            if not np.diff(x[order]).all():
                advice = "use `by` to draw a line for each unit, or choose a sample with one series"
                raise InputError(f"{quoted(time)} has repeated values; {advice}")
            parts = (term_label(results, expression) if spec.y[1:] else None, group)
            marks.line(axes, x[order], y[order], ", ".join(filter(None, parts)) or None)
    y_label = "" if spec.y[1:] else term_label(results, spec.y[0])
    annotation.labels(axes, term_label(results, time), y_label)
