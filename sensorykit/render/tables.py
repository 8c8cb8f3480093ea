"""An HTML table, from Markdown, pandas or anywhere else, as a rectangular grid."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, groupby, takewhile

from bs4 import Tag

from ..show import alignment, is_number
from .nodes import Cell, Node, Style, Table, is_blank, plain
from .styles import is_hidden, style_of

_TAILED = re.compile(r"([<>≤≥ ]*[-+−]?(?:[\d.,]*\d|∞)%?)( .*|\D*)")


def read(table: Tag, contents: Callable[[Tag], list[Node]]) -> Table:
    """The table, with each cell read by `contents`."""
    rows = [
        row
        for section in table.find_all(["thead", "tbody", "tfoot"], recursive=False)
        for row in section.find_all("tr", recursive=False)
        if not is_hidden(row)
    ]
    grid = _grid(rows, contents)
    n_head = len(list(takewhile(_is_header, rows)))
    head, body = _folded(grid[:n_head]), grid[n_head:]
    width = len(grid[0]) if grid else 0
    labels = len(list(takewhile(lambda x: any(row[x].is_label for row in body), range(width))))
    for x in range(width):
        column = (plain(row[x].children) for row in body if row[x].span == 1)
        align = "left" if x < labels else alignment(column)
        for cell in (row[x] for row in (*head, *body)):
            if not cell.style.align:
                cell.style = replace(cell.style, align="center" if cell.span > 1 else align)
    caption = table.find("caption", recursive=False)
    return Table(head, body, labels, plain(contents(caption)) if isinstance(caption, Tag) else "")


def tails(table: Table) -> dict[tuple[int, int], tuple[str, str]]:
    """Cells such as ``5.32 ab`` or ``1.2 (0.4, 2.0)``, split after the number that is to line up.

    The keys are (row, column) in the body. Once one column has such tails they cover every
    column of numbers, so that all can be centred alike under their headers.
    """
    found: dict[tuple[int, int], tuple[str, str]] = {}
    tailed = False
    for x, column in enumerate(zip(*table.body, strict=True)):
        if any(cell.style.align != "right" or cell.span != 1 for cell in column):
            continue
        texts = [plain(cell.children) for cell in column]
        if any(cell.children not in ([], [text]) for cell, text in zip(column, texts, strict=True)):
            continue
        matches = zip(map(_TAILED.fullmatch, texts), texts, strict=True)
        split = [(match[1], match[2]) if match else (text, "") for match, text in matches]
        if max(map(len, texts)) <= 30:
            tailed |= len({tail for _, tail in split}) > 1
            found |= {(y, x): parts for y, parts in enumerate(split)}
    return found if tailed else {}


def parts(table: Table, room: float) -> list[Table]:
    """The table in even runs of columns about `room` characters wide, each with the row labels."""
    widths = [_least_width(table, x) for x in range(len((table.head + table.body)[0]))]
    labels = max(table.labels, 1)
    room = max(room - sum(widths[:labels]), room / 3)

    def pack(limit: float) -> list[list[int]]:
        runs: list[list[int]] = [[]]
        for x in range(labels, len(widths)):
            if runs[-1] and sum(widths[column] for column in (*runs[-1], x)) > limit:
                runs.append([])
            runs[-1].append(x)
        return runs

    fewest = len(pack(room))
    runs = next(runs for n in range(25, 51) if len(runs := pack(room * n / 50)) == fewest)
    return [
        replace(
            table,
            head=[_cut(row, [*range(labels), *run]) for row in table.head],
            body=[_cut(row, [*range(labels), *run]) for row in table.body],
        )
        for run in runs
    ]


def stays_whole(cell: Cell) -> bool:
    """Whether a body cell is never wrapped: a number, or a word or two."""
    text = plain(cell.children)
    return is_number(text) or len(text) <= 12


def _least_width(table: Table, x: int) -> float:
    def width(cell: Cell, whole: bool) -> float:
        text = plain(cell.children)
        return len(text) if whole else max([min(len(text) / 2.5, 18), *map(len, text.split())])

    head = [1.1 * width(row[x], False) for row in table.head if row[x].span == 1]
    body = [width(row[x], stays_whole(row[x])) for row in table.body if row[x].span == 1]
    return max([0, *head, *body]) + 1.5


def _cut(row: list[Cell], columns: list[int]) -> list[Cell]:
    """A row's cells in these columns, with their spans cut to them."""
    owners = list(accumulate((x if cell.span else 0 for x, cell in enumerate(row)), max))
    cells = []
    for owner, covered in groupby(owners[x] for x in columns):
        span = len(list(covered))
        cells += [replace(row[owner], span=span), *[Cell(span=0)] * (span - 1)]
    return cells


def _cells(row: Tag) -> list[Tag]:
    return [cell for cell in row.find_all(["th", "td"], recursive=False) if not is_hidden(cell)]


def _is_header(row: Tag) -> bool:
    in_head = row.parent is not None and row.parent.name == "thead"
    return in_head or all(cell.name == "th" for cell in _cells(row))


def _span(cell: Tag, name: str) -> int:
    value = str(cell.get(name, ""))
    return min(max(int(value), 1), 1000) if value.isdecimal() else 1


def _grid(rows: list[Tag], contents: Callable[[Tag], list[Node]]) -> list[list[Cell]]:
    """A cell that spans rows becomes one cell with blanks under it, which any page can break."""
    places: list[dict[int, Cell]] = [{} for _ in rows]
    for y, row in enumerate(rows):
        x = 0
        row_style = Style()
        for outer in (*reversed(row.find_parents(limit=2)), row):
            row_style = style_of(outer, row_style)
        row_style = replace(row_style, align="")  # pandas aligns whole rows; we go by column
        for tag in _cells(row):
            while x in places[y]:
                x += 1
            span, style, is_label = (
                _span(tag, "colspan"),
                style_of(tag, row_style),
                tag.name == "th",
            )
            for line in places[y : y + _span(tag, "rowspan")]:
                for step in range(span):
                    line[x + step] = Cell([], style, 0 if step else span, is_label)
            places[y][x].children = contents(tag)
    width = max((max(line, default=-1) for line in places), default=-1) + 1
    return [[line.get(x) or Cell() for x in range(width)] for line in places]


def _folded(head: list[list[Cell]]) -> list[list[Cell]]:
    """Pandas puts the index's name on a header row of its own; lift it where there is room."""
    head = [row for row in head if not all(is_blank(cell.children) for cell in row)]
    if len(head) < 2:
        return head
    pairs = [
        (above, below, is_blank(below.children)) for above, below in zip(*head[-2:], strict=True)
    ]
    if all(blank or (is_blank(above.children) and above.span == 1) for above, _, blank in pairs):
        return [*head[:-2], [above if blank else below for above, below, blank in pairs]]
    return head
