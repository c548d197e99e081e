"""Which rows below the header of a text file or sheet are observations.

A row is skipped only on firm evidence, and is then reported. A row in doubt is refused. The
evidence comes from the first columns alone, so the same rows are kept whichever columns are read.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reproof.data.readers.cells import Context, Mask, matches, option
from reproof.data.readers.columns import convert
from reproof.data.readers.numerals import looks_numeric
from reproof.data.readers.rows import COMMENT, NOTE, NOTE_WORDS, Row, count_notes, tidy
from reproof.errors import InputError, quoted
from reproof.expressions.values import Array

COLUMNS_EXAMINED, ROWS_SAMPLED, RANGES_LISTED = 12, 100, 20
TOTAL = r"(?i)\s*(?:(?:grand |overall |sub-? ?)?total[se]?|sum(?:me)?|totaal|(?:ins)?gesamt):?\s*"
PERHAPS_TOTAL = rf"{TOTAL}|\s*(?:(?:sub)?total\W.*|.*\W(?:sub)?total|all(?: .*)?)\s*"
STATISTIC = (
    r"(?i)\s*(?:mean|average|avg\.?|median|min(?:imum)?|max(?:imum)?|std\.? ?dev\.?|sd):?\s*"
)
# Unlike a name, it starts like a note or has several words in lower case.
PROSE = re.compile(rf"(?i:{NOTE_WORDS})\b|\W?\w\W+\w|.*(?: (?!and |the |of )[a-z]+\b.*){{2}}")
NO_ANSWER = re.compile(r"refused|unknown|missing|none|no answer|not \w+|don.t know", re.I)
EUROSTAT_STUBS = ("TIME", "GEO (Labels)", "GEO (Codes)")
# A total of rounded entries is not quite their sum.
ROUNDING = 0.005
# Among fewer distinct values, one may be the sum of the others by chance.
FEWEST_SUMMED = 5
# Longer tables come from programs, which label their totals.
MOST_SUMMED = 50_000


@dataclass
class Grid:
    """The rows below a header. A column is text, unless all its cells were read as numbers."""

    header: Row
    columns: dict[int, pa.ChunkedArray]
    """By position: the first `COLUMNS_EXAMINED`, and any others that were asked for."""
    lines: Array
    filled: Array
    """How many cells of each row hold something, counting no further than 3."""
    repeats_header: Mask
    unit: str
    """What a person counts to find a row: "line" or "row"."""
    context: Context
    skipped: dict[str, list[int]] = field(default_factory=dict)
    """The lines that were left out, by reason."""

    def __post_init__(self) -> None:
        self.kept = np.ones(len(self.lines), bool)
        self.starts_with_text = pa.types.is_string(self.columns[0].type)
        self.examined = range(min(len(self.header.cells), COLUMNS_EXAMINED))

    def find_observations(self) -> Mask:
        source, blank = self.context.source, self.filled == 0
        self.skipped["above the header"] = [*range(1, self.header.line)]
        self._skip(blank, "blank")
        if source.rows:
            self._keep_ranges(source.row_ranges)
        elif self.kept.any() and len(self.header.filled) + len(self.header.cells) > 2:
            self._skip_notes()
            self._skip_descriptions()
            self._refuse_further_tables(np.append(False, blank[:-1]) & self.kept)
            self._skip(self.repeats_header, "the header again")
        if source.totals == "drop" or not (source.totals or source.rows):
            self._skip_totals(on_request=bool(source.totals))
        return self.kept

    def report(self) -> list[str]:
        """A sentence for each reason to skip rows."""
        sentences = []
        for reason, lines in self.skipped.items():
            if ranges := _ranges(lines):
                more = f", … ({len(lines):,} in all)" * (len(ranges) > RANGES_LISTED)
                where = f"{self.unit}{'s' * (len(lines) > 1)} {', '.join(ranges[:RANGES_LISTED])}"
                sentences.append(f"skipped {where}{more}: {reason}")
        return sentences

    def _skip(self, rows: Array, reason: str) -> None:
        lines = self.lines[rows][self.kept[rows]].tolist()
        self.skipped[reason] = sorted(self.skipped.get(reason, []) + lines)
        self.kept[rows] = False

    def _text(self, at: int, positions: Array | None = None) -> pa.ChunkedArray:
        column = self.columns[at] if positions is None else self.columns[at].take(positions)
        return column.cast(pa.string()).fill_null("NA")

    def _first_cells(self, test: Callable[..., pa.ChunkedArray], text: str) -> Mask:
        """Whether each row's first cell passes a test against this text. No number does."""
        if not self.starts_with_text:
            return np.zeros_like(self.kept)
        return np.array(test(self.columns[0], text).fill_null(False))

    def _rows(self, positions: Array) -> list[Row]:
        columns = (self._text(at, positions) for at in self.examined)
        cells = zip(*(column.to_pylist() for column in columns), strict=True)
        rows = list(map(Row, self.lines[positions].tolist(), map(list, cells)))
        for row, count in zip(rows, self.filled[positions], strict=True):
            # Whatever lies beyond the columns examined counts as data.
            row.cells.extend(["0"] * (count - len(row.filled)))
        return rows

    def _words(self, row: Row) -> list[str]:
        """The row's words in columns of numbers, except those that the study calls missing."""
        return [w for w in row.words_in(self.numeric) if w not in self.context.source.missing]

    def _is_complete(self, row: Row) -> bool:
        return all(looks_numeric(row.cells[at]) for at in self.numeric)

    def _doubt(self, at: int, cause: str, advice: str) -> InputError:
        [row] = self._rows(np.array([at]))
        cause = f"the row {quoted(', '.join(row.filled[:3]))} {cause}; {advice}"
        return InputError(cause, place=f"{self.unit} {row.line}")

    def _ending_before(self, at: int) -> str:
        first, *_, last = self.lines[:at][self.kept[:at]][[0, -1]]
        shorter = option(f"rows: {first}-{last}")
        return f"write {shorter} for the rows above it, or `rows: {first}-` for every row"

    @cached_property
    def numeric(self) -> list[int]:
        """The columns in which most cells look like numbers."""
        kept = np.flatnonzero(self.kept)
        rows = self._rows(kept[:: len(kept) // ROWS_SAMPLED + 1])
        rows = [row for row in rows if any(map(looks_numeric, row.cells))]
        return [
            at
            for at in self.examined
            if sum(looks_numeric(r.cells[at]) - len(r.words_in([at])) for r in rows) > 0
        ]

    def _keep_ranges(self, ranges: Iterable[tuple[int, float]]) -> None:
        chosen = np.zeros_like(self.kept)
        for first, last in ranges:
            if first <= self.header.line:
                advice = f"the header is on {self.unit} {self.header.line}, so start below it"
                raise InputError(f"`rows` counts from the top of the file; {advice}")
            chosen |= (self.lines >= first) & (self.lines <= last)
        above = self.kept[~np.logical_or.accumulate(chosen)]
        if not self.context.source.header and above.sum() > 2 and not above.all():
            raise InputError("`rows` may be in a later table than the first; give its `header` too")
        self._skip(~chosen, "outside `rows`")

    def _skip_notes(self) -> None:
        commented = np.flatnonzero(self._first_cells(pc.starts_with, "# "))
        for at, row in zip(commented.tolist(), self._rows(commented), strict=True):
            if self.numeric and self._is_complete(row):
                raise self._doubt(at, "may be a comment", "choose the observations with `rows`")
        self._skip(commented, "comments")
        lone = np.flatnonzero(self.kept & (self.filled == 1))
        self._skip(lone[matches(self._text(0, lone), r"[-=_*~`]{3,}|\x1a")], "ruled lines")
        tail = np.flatnonzero(self.kept)[-ROWS_SAMPLED:]
        # Numbered by position, so that only a blank row leaves a gap, and a tall cell does not.
        rows = list(map(Row, tail.tolist(), (row.cells for row in self._rows(tail))))
        notes = count_notes(rows, self.numeric)
        for row in rows[len(rows) - notes :]:
            if len(self.numeric) > 1 and self._is_complete(row):
                raise self._doubt(row.line, "may be a note", self._ending_before(row.line))
        self._skip(tail[len(tail) - notes :], "notes below the table")
        for at, row in zip(tail[1 : len(tail) - notes][::-1], rows[-notes - 1 :: -1], strict=False):
            if not row.is_text(self.numeric):
                break
            is_prose = len(row.filled) == 1 and PROSE.match(row.filled[0])
            if is_prose or any(" " in cell for cell in self._words(row)):
                raise self._doubt(at, "may be a note or an observation", self._ending_before(at))

    def _skip_descriptions(self) -> None:
        """A second header row, of descriptions or units, has words where others have numbers."""
        while len(top := np.flatnonzero(self.kept & ~self.repeats_header)[:2]) > 1:
            row = self._rows(top)[0]
            words = self._words(row)
            # Eurostat names the first column on a row of its own.
            is_stub = len(row.filled) == 1 < len(self.numeric) and row.cells[0] in EUROSTAT_STUBS
            numbering = [cell.strip("()[]") for cell in row.filled]
            is_numbering = numbering == [*map(str, range(1, len(numbering) + 1))] and (
                row.filled[-1][0] in "([" or len(numbering) > max(len(self.numeric), 2)
            )
            has_numbers = any(map(looks_numeric, row.cells))
            if not is_numbering and (has_numbers or not (words or is_stub)):
                return
            names = [tidy(self.header.cells[at]) for at in self.numeric]
            is_firm = len(set(words)) > 1 and all(names[1:]) and len(set(names)) == len(names)
            if not (is_firm or is_stub) or any(map(NO_ANSWER.fullmatch, words)):
                below = option(f"rows: {self.lines[top[1]]}-")
                advice = f"write {below}, or `header: {row.line}` if these are the names"
                raise self._doubt(top[0], "may describe the columns", advice)
            self._skip(top[:1], "descriptions of the columns")

    def _refuse_further_tables(self, follows_blank: Mask) -> None:
        """A title or a header within the table starts another table, or a section of this one."""
        kept, name = np.flatnonzero(self.kept), self.header.cells[0].strip()
        if 2 * follows_blank.sum() > len(kept) > 2:
            follows_blank[:] = False  # The file is double-spaced.
        suspects = follows_blank | self.repeats_header
        if name:
            suspects |= self._first_cells(pc.equal, name) & self.kept
        suspects |= self.kept & (self.filled == 1)
        suspects[kept[:1]] = False
        positions = np.flatnonzero(suspects)
        for at, row in zip(positions.tolist(), self._rows(positions), strict=True):
            is_set_apart, is_text = follows_blank[at], row.is_text(self.numeric)
            if self.repeats_header[at]:
                is_heading = bool(follows_blank[max(at - 3, 0) : at + 1].any())
            elif name and row.cells[0].strip() == name and self.header.has_numbers:
                is_heading = True
            elif len(row.filled) == 1 and not is_set_apart:
                is_note = NOTE.match(row.filled[0]) or COMMENT.match(row.filled[0])
                is_heading = is_text and bool(is_note or self.repeats_header[at + 1 : at + 2].any())
            else:
                is_heading = is_text or (len(row.filled) == 1 and len(self.examined) > 2)
            if is_heading:
                raise self._doubt(at, "may start another table", self._ending_before(at))
        # A few short rows below the only blank row may be a legend that holds numbers.
        if len(gaps := np.flatnonzero(follows_blank[kept[1:]])) == 1:
            above, below = np.split(self.filled[kept], gaps + 1)
            at = kept[gaps[0] + 1]
            if below.max() < above.min() and not self._labelled(PERHAPS_TOTAL)[at]:
                raise self._doubt(at, "may start a note or a table", self._ending_before(at))

    def _labelled(self, pattern: str) -> Mask:
        found = [matches(words.dictionary, pattern)[words.indices] for words in self.labels]
        return np.asarray(self.kept & np.any(found, axis=0))

    @cached_property
    def labels(self) -> list[pa.DictionaryArray]:
        """The columns that may label a row: those of text, and the first if it has any."""
        has_text = (
            self.starts_with_text
            and (pc.max(pc.ascii_ltrim_whitespace(self.columns[0])).as_py() or "") >= "A"
        )
        chosen = (at for at in self.examined if at not in self.numeric or (at == 0 and has_text))
        return [self._text(at).dictionary_encode().combine_chunks() for at in chosen]

    @cached_property
    def amounts(self) -> Array:
        """The columns of numbers, with NaN for any other cell; shape (rows, columns)."""
        found = [np.full(len(self.kept), np.nan)]
        for at in self.numeric:
            is_number = self.kept & ~matches(text := self._text(at), r".*\pL\pL.*")
            with suppress(InputError):
                values = convert("", pc.if_else(is_number, text, None), self.context)
                if isinstance(values, np.ndarray) and values.dtype == float:
                    found.append(values)
        return np.column_stack(found)

    def _skip_totals(self, on_request: bool) -> None:
        if (kept := np.flatnonzero(self.kept)).size < 3:
            return
        totals, statistics = self._labelled(PERHAPS_TOTAL), self._labelled(STATISTIC)
        if statistics.any():
            statistics[1:] |= statistics[:-1] & self._labelled(r"(?i)n|obs\w*\.?|count")[1:]
        ordinary = self.kept & ~totals & ~statistics
        if ordinary.any() and not statistics[: np.flatnonzero(ordinary)[-1]].any():
            for at in np.flatnonzero(statistics).tolist():
                self._judge_statistic(at, self.amounts[ordinary], on_request)
        elif statistics.any():
            self._judge_runs(statistics, on_request, of_means=True)
        if totals.any():
            self._judge_totals(totals, on_request)
        unlabelled = self.kept & ~self._labelled(r".*\S.*")
        if self.labels and 1 < unlabelled.sum() < len(kept) / 2 < MOST_SUMMED:
            self._judge_runs(unlabelled, on_request)
        kept = np.flatnonzero(self.kept)
        if FEWEST_SUMMED < len(kept) <= MOST_SUMMED:
            self._judge_sums(kept[-1], kept[:-1])
            self._judge_sums(kept[0], kept[1:])

    def _judge_statistic(self, at: int, body: Array, on_request: bool) -> None:
        """A last row called Average is an observation if it lies outside the others' range."""
        known = ~np.isnan(self.amounts[at]) & ~np.isnan(body).all(axis=0)
        row, body = self.amounts[at, known], body[:, known]
        low, high = np.nanmin(body, axis=0), np.nanmax(body, axis=0)
        is_mean = np.isclose(row, np.nanmean(body, axis=0), rtol=ROUNDING, atol=0)[low < high]
        if on_request or (is_mean.all() and (is_mean.size > 1 or (row % 1).any())):
            self._skip(np.array([at]), "summaries of the other rows")
        elif ((low <= row) & (row <= high)).all() or not self.kept[at - 1]:
            raise self._doubt(at, "may be an observation or a summary of the others", KEEP_OR_DROP)

    def _agreement(self, chosen: Mask, of_means: bool = False) -> Mask:
        """Whether each chosen row is the sum or mean of the run above, the run below or the rest.

        The shape is (3, chosen rows, columns).
        """
        parts = np.nan_to_num(self.amounts * (self.kept & ~chosen)[:, None])
        starts = np.append(0, np.flatnonzero(chosen) + 1)

        def summed(values: Array) -> Array:
            runs = np.add.reduceat(np.vstack([0 * values[:1], values]), starts)
            return np.array([runs[:-1], runs[1:], 0 * runs[1:] + runs.sum(axis=0)])

        sums, counts = summed(parts), summed((parts != 0).astype(float))
        expected = sums / np.maximum(counts, 1) if of_means else sums
        # A whole number, such as a constant year, is too easily a mean.
        is_telling = (counts > 1) & (expected % 1 != 0 if of_means else expected != 0)
        agrees = np.isclose(self.amounts[chosen], expected, ROUNDING, 0) & is_telling
        # With both signs, a sum in one of many columns may equal a single value by chance.
        is_widespread = 2 * agrees.sum(axis=2, keepdims=True) > len(self.numeric)
        return np.asarray(agrees & (is_widespread | (parts >= 0).all(axis=0)))

    def _judge_runs(self, chosen: Mask, on_request: bool, of_means: bool = False) -> None:
        """Subtotals and group means may be the very rows that a study wants, so it must say."""
        agrees = np.asarray(self._agreement(chosen, of_means).any(axis=0))
        if agrees.mean(axis=0).max() >= 0.5:
            confirmed = np.flatnonzero(chosen)[agrees.any(axis=1)]
            if not on_request:
                cause = f"is {'a mean' if of_means else 'a total'} of other rows"
                raise self._doubt(confirmed[0], cause, KEEP_OR_DROP)
            self._skip(confirmed, "totals")

    def _judge_totals(self, totals: Mask, on_request: bool) -> None:
        plain = self._labelled(TOTAL)
        is_at_end = totals.sum() == 1 and plain[np.flatnonzero(self.kept)[[0, -1]]].any()
        is_empty = np.isnan(self.amounts[totals]).all()
        is_firm = is_at_end and (is_empty or self._agreement(totals)[2].any())
        if not is_firm:
            self._judge_runs(totals, on_request)
        if is_firm or on_request:
            self._skip(plain, "totals")
        elif plain.any() and not self._is_a_level(plain):
            cause = "is labelled as a total, but is not the sum of the others"
            raise self._doubt(int(plain.argmax()), cause, KEEP_OR_DROP)

    def _is_a_level(self, totals: Mask) -> bool:
        """Whether Total is one of several labels that all recur, like Men, Women and Total."""
        first = int(totals.argmax())
        labels = next(each for each in self.labels if re.fullmatch(TOTAL, each[first].as_py()))
        return bool(totals.sum() > 1 and 2 * len(labels.dictionary) <= self.kept.sum())

    def _judge_sums(self, at: int, others: Array) -> None:
        """A first or last row that holds the exact sum of a column, whatever it is called."""
        body = self.amounts[others]
        is_sum = np.isclose(self.amounts[at], np.nansum(body, axis=0), rtol=1e-9, atol=0)
        telling = [c for c in body.T[is_sum] if len(np.unique(c[c != 0])) > FEWEST_SUMMED]
        if len(telling) > 1 and is_sum.sum() == len(self._rows(np.array([at]))[0].filled):
            self._skip(np.array([at]), "totals")
        elif len(telling) > max(len(self.numeric) / 2, 1) or any(
            np.nanmin(c) >= 0 for c in telling
        ):
            first, last = self.lines[others[[0, -1]]]
            advice = f"write {option(f'rows: {first}-{last}')} to leave it out, or `totals: keep`"
            raise self._doubt(at, "holds the total of the other rows", advice)


KEEP_OR_DROP = f"write {option('totals: drop')} or `totals: keep`"


def _ranges(lines: list[int]) -> list[str]:
    """Sorted numbers as runs, such as 1-3 and 7."""
    starts = [n for at, n in enumerate(lines) if not at or lines[at - 1] != n - 1]
    ends = [n for at, n in enumerate(lines, 1) if at == len(lines) or lines[at] != n + 1]
    return [f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True)]
