"""A table on slides: split into parts that fit, and drawn as a table that can be edited."""

from dataclasses import replace
from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR
from pptx.util import Pt

from ..nodes import Cell, Table
from . import fonts, office, slide_text, table_layout
from .slide_text import add
from .storyboard import words
from .table_layout import Part

_SIZES = (18, 16, 14, 12)  # points. Whatever would need smaller type is split between slides.
_PLAIN = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's "No Style, No Grid"


def parts(table: Table, width: float, height: float) -> list[Part]:
    """The table on as few slides as possible, in the largest type that needs no more of them."""
    options = []
    for size in _SIZES:
        runs = table_layout.fit(table, width, [size] * 3, can_turn=False, stretch=fonts.WIDEST)
        options.append([part for run in runs for part in _split(run, height)])
    return min(options, key=len)


def draw(slide: Any, part: Part, left: float, top: float, room: float) -> None:
    rows = part.head + part.body
    place = map(Pt, (left, top, sum(part.widths), len(rows)))
    grid = slide.shapes.add_table(len(rows), len(part.widths), *place).table
    grid.first_row, grid.horz_banding = bool(part.head), False
    grid._tbl.xpath(".//a:tableStyleId")[0].text = _PLAIN
    heights = [_row_height(cells, part) for cells in rows]
    air = min(max(room - sum(heights), 0) / len(rows), 14)
    for column, width in zip(grid.columns, part.widths, strict=True):
        column.width = Pt(width)
    for y, cells in enumerate(rows):
        grid.rows[y].height = Pt(heights[y] + air)
        for x, cell in enumerate(cells):
            box = grid.cell(y, x)
            if cell.span > 1:
                box.merge(grid.cell(y, x + cell.span - 1))
            _fill(box, cell, part, sum(part.widths[x : x + cell.span]), y < len(part.head))


def _fill(box: Any, cell: Cell, part: Part, width: float, is_head: bool) -> None:
    box.margin_left, box.margin_right = Pt(part.padding + cell.indent), Pt(part.padding)
    box.margin_top = box.margin_bottom = Pt(2)
    box.vertical_anchor = MSO_ANCHOR.BOTTOM if is_head else MSO_ANCHOR.MIDDLE
    _rule(box._tc.get_or_add_tcPr(), part.is_shaded, is_head)
    if cell.style.fill:
        box.fill.solid()
        box.fill.fore_color.rgb = RGBColor.from_string(cell.style.fill[1:])
    lines = office.in_cell(cell.children, replace(cell.style, bold=cell.style.bold or is_head))
    slide_text.fill(box.text_frame, lines, part.size)
    for paragraph, line in zip(box.text_frame.paragraphs, lines, strict=True):
        if office.has_tab(line):
            edge = Pt(width - 2 * part.padding - 1)
            add(add(paragraph._pPr, "tabLst"), "tab", pos=edge, algn="r")


def _rule(cell: Any, is_shaded: bool, is_head: bool) -> None:
    """The lines round a cell, in the colours of the deck's theme."""
    colour = "bg1" if is_shaded else "accent1" if is_head else "bg2"
    for side in "LRTB" if is_shaded else "B":
        add(add(add(cell, f"ln{side}", w=Pt(1.5)), "solidFill"), "schemeClr", val=colour)


def _row_height(cells: list[Cell], part: Part) -> float:
    heights = [slide_text.LINE * part.size]
    is_bold = any(cells is row for row in part.head)
    for x, cell in enumerate(cells):
        room = sum(part.widths[x : x + cell.span]) - 2 * part.padding
        texts = map(words, office.in_cell(cell.children, cell.style))
        heights.append(sum(slide_text.height(text, part.size, room, is_bold) for text in texts))
    return max(heights) + 5


def _split(part: Part, room: float) -> list[Part]:
    room -= sum(_row_height(row, part) for row in part.head)
    heights = [_row_height(row, part) for row in part.body]
    return [replace(part, body=rows) for rows in slide_text.paged(part.body, heights, room)]
