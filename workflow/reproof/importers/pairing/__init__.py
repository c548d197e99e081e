"""Pairing a table's numbers with a study's keys, by the structure of both.

A key names a fit, a term and a statistic. `layout` finds which cells share a fit, `assignment`
which term and statistic each row and column stands for, and `fits` the fit of each block of cells.
A number then takes the key of its place, whether or not its value agrees.

Throughout, a score or evidence is a log likelihood ratio against chance (see `scoring`).
"""
