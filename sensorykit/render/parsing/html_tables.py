"""An HTML table, from Markdown, pandas or anywhere else, as a rectangular grid."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from bs4 import Tag

from ...messages import message
from ...show.grids import REPEATED_LABEL, alignment
from ..nodes import Cell, Node, Style, Table, is_blank, notice, plain
from .styles import declarations, is_hidden, style_of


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


def left_out(table: Tag) -> list[Node]:
    """A notice of the bars and borders with which a pandas Styler marks values."""
    if not str(table.get("id")).startswith("T_"):
        return []
    looks = [declarations(cell) for cell in table.find_all(["tr", "th", "td"])]
    has_bars = any("gradient" in css.get("background", "") for css in looks)
    has_borders = any(name.startswith(("border", "outline")) for css in looks for name in css)
    if has_bars or has_borders:
        return [notice(message("The bars or borders in this table are not printed."))]
    return []


def _cells(row: Tag) -> list[Tag]:
    return [cell for cell in row.find_all(["th", "td"], recursive=False) if not is_hidden(cell)]


def _is_header(row: Tag) -> bool:
    in_head = row.parent is not None and row.parent.name == "thead"
    return in_head or all(cell.name == "th" for cell in _cells(row))


def _span(cell: Tag, name: str) -> int:
    value = str(cell.get(name, ""))
    return min(max(int(value), 1), 1000) if value.isdecimal() else 1


def _grid(rows: list[Tag], contents: Callable[[Tag], list[Node]]) -> list[list[Cell]]:
    """A label that spans rows is repeated in each, so that a page may break anywhere."""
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
            span, style = _span(tag, "colspan"), style_of(tag, row_style)
            is_label = tag.name == "th"
            for line in places[y : y + _span(tag, "rowspan")]:
                for step in range(span):
                    line[x + step] = Cell([], style, 0 if step else span, is_label)
            places[y][x].children = contents(tag)
            if is_label and not _is_header(row):
                for line in places[y + 1 : y + _span(tag, "rowspan")]:
                    line[x].children = places[y][x].children
                    line[x].style = style if style.fill else replace(style, colour=REPEATED_LABEL)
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
