"""The document as a PowerPoint deck, laid out as `storyboard` plans it."""

import copy
import io
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, takewhile
from math import ceil
from operator import is_not
from pathlib import Path
from typing import Any, TypeVar

import pptx
from pptx.dml.color import RGBColor
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml.xmlchemy import OxmlElement
from pptx.util import Pt

from ...common.folders import TEMPLATES
from ...errors import DataError
from ..document import Document
from ..nodes import Cell, Figure, Picture, Table, printable
from . import compiler, fonts, office, storyboard, table_layout
from .office import Paragraph, Run
from .storyboard import Exhibit, Text, spelt, words

T = TypeVar("T")

_OURS = TEMPLATES / "panel_pptx" / "index.pptx"
_KEPT = {"slideMaster", "theme", "font", "presProps", "tableStyles"}
_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
_BODIES = (PP_PLACEHOLDER.OBJECT, PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.SUBTITLE)
_FOOTERS = (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
_MARKS = {"strong": ("b", "1"), "em": ("i", "1"), "u": ("u", "sng"), "s": ("strike", "sngStrike")}
_MARKS |= {"sub": ("baseline", "-25000"), "sup": ("baseline", "30000")}
# Points. Whatever would need smaller type is split between slides.
_TEXT, _TABLE, _SMALL = (18, 16, 14), (14, 12, 11), 11
_LINE = 1.22
_RULED = "{B301B821-A1FF-4177-AEE7-76D212191A09}"  # PowerPoint's Medium Style 1, in theme colours


def write(document: Document, template: Path | None) -> bytes:
    """`template` gives the size, the theme and the layouts. Its own slides are left out."""
    file = office.opened(pptx.Presentation, template or _OURS)
    unwanted = "p:sldIdLst/* | p:extLst | p:custShowLst | p:custDataLst | p:notesMasterIdLst"
    for element in file.element.xpath(f"{unwanted} | p:handoutMasterIdLst"):
        element.getparent().remove(element)
    office.keep_only(file.part.rels, _KEPT)
    slides = storyboard.plan(document)
    shown = (slide.node for slide in slides if isinstance(slide, Exhibit))
    pictures = [node.picture for node in shown if isinstance(node, Figure)]
    deck = _Deck(file, [*filter(None, [document.logo]), *pictures])
    deck.title(document)
    for slide in slides:
        if isinstance(slide, Text):
            deck.text(slide.heading, slide.lines)
        elif isinstance(slide.node, Table):
            deck.table(slide.node, slide)
        else:
            deck.figure(slide.node.picture, slide)
    return office.saved(file, document)


def _height(text: str, size: float, room: float, bold: bool = False) -> float:
    """The points that wrapped text takes, allowing for the ragged ends of its lines."""
    widths = (size * fonts.width(line, bold) / max(room, size) for line in text.split("\n"))
    return _LINE * size * sum(1 if width <= 1 else ceil(1.1 * width) for width in widths)


def _paged(items: Sequence[T], heights: Sequence[float], room: float) -> list[list[T]]:
    """Items on as few slides as will hold them, evenly filled."""
    return [[items[n] for n in run] for run in table_layout.even_runs(heights, room)] or [[]]


def _placeholders(layout: Any, kinds: Sequence[Any]) -> list[Any]:
    return [shape for shape in layout.placeholders if shape.placeholder_format.type in kinds]


class _Deck:
    def __init__(self, file: Any, pictures: list[Picture]) -> None:
        self.file, self.pixels = file, compiler.as_pixels(pictures)
        titled = [layout for layout in file.slide_layouts if _placeholders(layout, _TITLES)]
        usable = [layout for layout in titled if len(_placeholders(layout, _BODIES)) == 1]
        if not usable:
            raise DataError("The template needs a layout with a title and one box for content.")
        self.opening = next((x for x in titled if _placeholders(x, _TITLES[1:])), titled[0])
        self.ordinary = max(usable, key=_suitability)
        (body,) = _placeholders(self.ordinary, _BODIES)
        box = (body.left, body.top, body.width, body.height)
        self.left, self.top, self.width, self.height = (length / Pt(1) for length in box)

    def slide(self, headline: str, layout: Any = None) -> Any:
        slide = self.file.slides.add_slide(layout or self.ordinary)
        title = slide.shapes.title
        title.text = printable(headline)
        # The template's own size serves, unless the headline would then run out of its box.
        inherited = "p:txStyles/p:titleStyle/a:lvl1pPr/a:defRPr/@sz"
        own = slide.slide_layout.element.xpath("//p:sp[.//p:ph[contains(@type, 'itle')]][1]//@sz")
        sizes = [
            *filter(str.isdigit, own),
            *slide.slide_layout.slide_master.element.xpath(inherited),
        ]
        usual = size = int([*sizes, 2400][0]) // 100
        while size > 12 and _height(headline, size, title.width.pt - 15, True) > title.height.pt:
            size -= 1
        for run in (run for line in title.text_frame.paragraphs for run in line.runs):
            run.font.size = Pt(size) if size < usual else None
        for n, box in enumerate(_placeholders(slide.slide_layout, _FOOTERS)):
            footer = copy.deepcopy(box.element)  # a layout's own is not shown on its slides
            footer.xpath(".//p:cNvPr")[0].set("id", str(900 + n))
            if box.text.strip():
                slide.shapes.element.append(footer)
        return slide

    def title(self, document: Document) -> None:
        slide = self.slide(document.title, self.opening)
        lines = "\n".join(filter(None, [document.subtitle, document.byline]))
        for n, box in enumerate(_placeholders(slide, _BODIES)):
            box.text = lines
            if n or not lines:
                box.element.getparent().remove(box.element)
        if logo := document.logo:
            scale = min(200 / logo.width, 70 / logo.height)
            self.picture(slide, logo, scale, self.left + self.width - scale * logo.width, 30)

    def text(self, heading: str, lines: list[Paragraph]) -> None:
        options, runs = {}, storyboard.kept_together(lines)
        for size in _TEXT:  # smaller type is worth it if it saves a slide
            heights = [
                sum(_height(words(line), size, self.width - 40) + 8 for line in run) for run in runs
            ]
            options[size] = [[*chain(*page)] for page in _paged(runs, heights, self.height - 10)]
        size = min(options, key=lambda size: len(options[size]))
        for n, page in enumerate(options[size]):
            (box,) = _placeholders(self.slide(f"{heading} (continued)" if n else heading), _BODIES)
            self.fill(box.text_frame, page, size)
            for paragraph, line in zip(box.text_frame.paragraphs, page, strict=True):
                paragraph.space_before = Pt(0 if line.tag in ("pre", "source") else 8)
                paragraph.level = min(max(line.depth - 1, 0), 4)
                if line.item_of is None:
                    _add(paragraph._pPr, "buNone")
                    paragraph._pPr.attrib.update({"indent": "0", "marL": str(Pt(20 * line.depth))})
                elif line.item_of.tag == "ol":
                    before = takewhile(partial(is_not, page[0]), lines)
                    start = line.item_of.start + sum(x.item_of is line.item_of for x in before)
                    _add(
                        paragraph._pPr, "buAutoNum", type="arabicPeriod", startAt=min(start, 32767)
                    )

    def fill(self, frame: Any, lines: list[Paragraph], size: float) -> None:
        for n, line in enumerate(lines):
            paragraph = frame.add_paragraph() if n else frame.paragraphs[0]
            paragraph.alignment = getattr(PP_ALIGN, line.align.upper()) if line.align else None
            _add(paragraph._p, "endParaRPr", sz=round(100 * size))  # or an empty cell is tall
            for look in line.runs:
                if look.content == "\n":
                    paragraph.add_line_break()
                    continue
                run = paragraph.add_run()
                run.text, run.font.size = spelt(look), Pt(size)
                run.font._rPr.attrib.update(_MARKS[mark] for mark in look.marks & _MARKS.keys())
                if look.colour:
                    run.font.color.rgb = RGBColor.from_string(look.colour[1:])
                if look.fill:
                    _add(_add(run.font._rPr, "highlight"), "srgbClr", val=look.fill[1:])
                if look.marks & {"code", "pre", "source"}:
                    run.font.name = "Consolas"
                if not look.target.startswith("#"):
                    run.hyperlink.address = look.target or None

    def exhibit(self, exhibit: Exhibit, part: str = "") -> Any:
        """A slide with small print at its foot, and room above for a figure or a table."""
        slide = self.slide(exhibit.headline + part)
        (body,) = _placeholders(slide, _BODIES)
        body.element.getparent().remove(body.element)
        if lines := [Paragraph([Run(printable(text))]) for text in exhibit.small_print if text]:
            room = self.room(exhibit)
            place = (self.left, self.top + room, self.width, self.height - room)
            frame = slide.shapes.add_textbox(*map(Pt, place)).text_frame
            frame.word_wrap = True
            self.fill(frame, lines, _SMALL)
        if exhibit.notes:
            slide.notes_slide.notes_text_frame.text = "\n".join(exhibit.notes)
        return slide

    def room(self, exhibit: Exhibit) -> float:
        """The height that is left above the small print."""
        heights = [_height(text, _SMALL, self.width - 15) for text in exhibit.small_print if text]
        return max(self.height - sum(heights) - 8, self.height / 2) if heights else self.height

    def picture(self, slide: Any, picture: Picture, scale: float, left: float, top: float) -> None:
        place = (left, top, scale * picture.width, scale * picture.height)
        shape = slide.shapes.add_picture(io.BytesIO(self.pixels[picture]), *map(Pt, place))
        shape.element.xpath(".//p:cNvPr")[0].set("descr", printable(picture.alt))

    def figure(self, picture: Picture, exhibit: Exhibit) -> None:
        room = self.room(exhibit)
        scale = min(self.width / picture.width, room / picture.height, 2)
        left = self.left + (self.width - scale * picture.width) / 2
        self.picture(self.exhibit(exhibit), picture, scale, left, self.top)

    def table(self, table: Table, exhibit: Exhibit) -> None:
        room = self.room(exhibit) - 4
        options = []
        for n in range(len(_TABLE)):  # smaller type is worth it if it saves a slide
            sizes = [min(size, _TABLE[n]) for size in _TABLE]
            parts = table_layout.fit(table, self.width, sizes, can_turn=False)
            options.append([page for part in parts for page in _split(part, room)])
        pages = min(options, key=len)
        for n, part in enumerate(pages, start=1):
            slide = self.exhibit(exhibit, f" ({n} of {len(pages)})" if len(pages) > 1 else "")
            self.grid(slide, part, room)

    def grid(self, slide: Any, part: table_layout.Part, room: float) -> None:
        rows = part.head + part.body
        place = map(Pt, (self.left, self.top, sum(part.widths), len(rows)))
        grid = slide.shapes.add_table(len(rows), len(part.widths), *place).table
        grid.first_row, grid.horz_banding = bool(part.head), False
        grid._tbl.xpath(".//a:tableStyleId")[0].text = _RULED
        heights = [_row_height(cells, part) for cells in rows]
        air = min(max(room - sum(heights), 0) / len(rows), 10)
        for column, width in zip(grid.columns, part.widths, strict=True):
            column.width = Pt(width)
        for y, cells in enumerate(rows):
            grid.rows[y].height = Pt(heights[y] + air)
            for x, cell in enumerate(cells):
                box, is_head = grid.cell(y, x), y < len(part.head)
                if cell.span > 1:
                    box.merge(grid.cell(y, x + cell.span - 1))
                box.margin_left, box.margin_right = Pt(part.padding + cell.indent), Pt(part.padding)
                box.margin_top = box.margin_bottom = Pt(2)
                box.vertical_anchor = MSO_ANCHOR.BOTTOM if is_head else MSO_ANCHOR.MIDDLE
                if cell.style.fill:
                    box.fill.solid()
                    box.fill.fore_color.rgb = RGBColor.from_string(cell.style.fill[1:])
                style = replace(cell.style, bold=cell.style.bold or is_head)
                self.fill(box.text_frame, office.in_cell(cell.children, style), part.size)


def _suitability(layout: Any) -> tuple[bool, int]:
    """The best layout for a finding takes any content, and has the most room for it."""
    (body,) = _placeholders(layout, _BODIES)
    is_plain = len(layout.placeholders) <= 5 and body.placeholder_format.type == _BODIES[0]
    return is_plain, (body.width or 0) * (body.height or 0)


def _row_height(cells: list[Cell], part: table_layout.Part) -> float:
    heights = [_LINE * part.size]
    for x, cell in enumerate(cells):
        room = sum(part.widths[x : x + cell.span]) - 2 * part.padding
        lines = office.in_cell(cell.children, cell.style)
        is_bold = any(cells is row for row in part.head)
        heights.append(sum(_height(words(line), part.size, room, is_bold) for line in lines))
    return max(heights) + 5


def _split(part: table_layout.Part, room: float) -> list[table_layout.Part]:
    room -= sum(_row_height(row, part) for row in part.head)
    heights = [_row_height(row, part) for row in part.body]
    return [replace(part, body=rows) for rows in _paged(part.body, heights, room)]


def _add(parent: Any, tag: str, **attributes: object) -> Any:
    """Append an element for which python-pptx has no call."""
    child = OxmlElement(f"a:{tag}")
    child.attrib.update({name: str(value) for name, value in attributes.items()})
    parent.append(child)
    return child
