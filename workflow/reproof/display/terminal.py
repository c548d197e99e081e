"""Tables as text. Users' text reaches rich only as `Text`, so none of it is read as markup."""

import io
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from reproof.tables.output.layout import number_parts, padded
from reproof.tables.record import Cell, Number, Table, over_each_column
from reproof.typeset.text import to_plain

RULES = box.Box(" ── \n    \n ── \n    \n ── \n ── \n    \n ── \n")
# Control characters in data would be commands to the terminal.
CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")
GAP, LABELS_WRAP_AT, HEADINGS_WRAP_AT, NARROWEST_NOTES = 2, 36, 14, 60
PAGE_WIDTH = 100


def plain(text: object, style: str = "") -> Text:
    """Text for rich, without markup or control characters."""
    return Text(str(text).translate(CONTROLS), style)


def screen_width() -> int:
    console = Console()
    return console.width if console.is_terminal else PAGE_WIDTH


def print_all(parts: Iterable[RenderableType]) -> None:
    """Print the parts with a blank line between each two."""
    spaced = [piece for part in parts for piece in (Text(), part)][1:]
    Console(width=screen_width()).print(Group(*spaced))


def as_text(table: Table) -> str:
    text = io.StringIO()
    Console(file=text, width=PAGE_WIDTH, force_jupyter=False).print(render_table(table, PAGE_WIDTH))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def render_table(table: Table, line_width: int) -> Group:
    """The table for a terminal. Columns that do not fit continue below, so no number is cut."""
    table = padded(table)
    headings = [[to_plain(row.label) for row in table.header]]
    over_all = [plain(to_plain(row[0].text)) for row in table.spanners if len(row) == 1]
    lines = [over_each_column(row) for row in table.spanners if row[1:]]
    lines += [row.cells for row in table.header]
    headings += [[to_plain(str(line[j])) for line in lines] for j in range(table.width)]
    columns = [[to_plain(row.label) for row in table.rows]]
    columns += [_aligned([row.cells[j] for row in table.rows]) for j in range(table.width)]
    titles = [to_plain(panel.title) for panel in table.panels]
    widths = [_width(*pair) for pair in zip(headings, columns, strict=True)]
    widths[0] = min(max(widths[0], *map(len, titles), 0), LABELS_WRAP_AT, line_width // 2)
    blocks = [
        _rich_table(table, [(headings[j], columns[j], widths[j]) for j in (0, *block)])
        for block in column_blocks(widths, line_width)
    ]
    notes = RichTable.grid()
    notes.add_column(width=min(max(sum(widths) + GAP * len(widths), NARROWEST_NOTES), line_width))
    notes.add_row(plain(to_plain(" ".join(table.notes)), "dim"))
    return Group(
        plain(to_plain(table.title), "bold"), *over_all, *blocks, *[notes] * bool(table.notes)
    )


def _aligned(cells: list[Cell]) -> list[str]:
    """Numbers padded so that their decimal points line up."""
    whole = {i: len(number_parts(c)[0]) for i, c in enumerate(cells) if isinstance(c, Number)}
    texts = [str(cell) if i in whole else to_plain(str(cell)) for i, cell in enumerate(cells)]
    before = max(whole.values(), default=0)
    after = max((len(texts[i]) - size for i, size in whole.items()), default=0)
    return [
        (" " * (before - whole[i]) + text).ljust(before + after) if i in whole else text
        for i, text in enumerate(texts)
    ]


def _width(heading: list[str], cells: list[str]) -> int:
    words = (len(word) for text in heading for word in text.split())
    lines = (min(len(text), HEADINGS_WRAP_AT) for text in heading)
    return min(max(1, *words, *lines, *map(len, cells)), LABELS_WRAP_AT)


def column_blocks(widths: list[int], line_width: int) -> list[list[int]]:
    """The indices of the columns after the first, in groups that fit the line beside the first."""
    blocks: list[list[int]] = [[]]
    for j in range(1, len(widths)):
        if blocks[-1] and sum(widths[i] + GAP for i in (0, *blocks[-1], j)) + 1 > line_width:
            blocks.append([])
        blocks[-1].append(j)
    return blocks


def _rich_table(table: Table, columns: list[tuple[list[str], list[str], int]]) -> RichTable:
    block = _with_rules()
    for index, (heading, _, width) in enumerate(columns):
        lines = Text("\n", justify="center" if index else "left").join(
            map(plain, filter(None, heading))
        )
        block.add_column(lines, width=width, overflow="fold")
    # Centred here, since rich would strip the padding that lines the points up.
    centred = ([text.center(width) for text in texts] for _, texts, width in columns[1:])
    cells = zip(columns[0][1], *centred, strict=True)
    for panel in table.panels:
        block.add_section()
        if panel.title:
            block.add_row(plain(to_plain(panel.title), "italic"))
        for row in panel.rows:
            if row.rule_above:
                block.add_section()
            block.add_row(*map(plain, next(cells)))
    return block


def _with_rules() -> RichTable:
    return RichTable(box=RULES, padding=(0, GAP - 1, 0, 0), pad_edge=False)


def listing(
    header: Sequence[str], rows: Iterable[Sequence[Text]], numeric: Sequence[str]
) -> RichTable:
    """Plain rows under a header. The `numeric` columns are flush right, and never wrap."""
    block = _with_rules()
    for name in header:
        right = name in numeric
        block.add_column(
            plain(name), justify="right" if right else "left", no_wrap=right, overflow="fold"
        )
    for row in rows:
        block.add_row(*row)
    return block
