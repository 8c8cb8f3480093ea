"""The document as a PowerPoint deck, laid out as `storyboard` plans it."""

import copy
import io
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn
from pptx.util import Pt

from ...common.folders import TEMPLATES
from ...errors import DataError
from .. import captions
from ..document import Document
from ..nodes import Figure, Picture, Table, printable
from . import compiler, headlines, office, slide_tables, slide_text, storyboard
from .office import Paragraph, Run
from .storyboard import Slide, drawing, words

_OURS = TEMPLATES / "panel_pptx" / "index.pptx"
_KEPT = {"slideMaster", "theme", "font", "presProps", "tableStyles"}
_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
_BODIES = (PP_PLACEHOLDER.OBJECT, PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.SUBTITLE)
_FOOTERS = (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
# Points. Whatever would need smaller type is split between slides.
_TEXT, _ABOVE_EXHIBIT, _SMALL = (22, 20, 18, 16), (18, 16, 14), 12
_ZOOM = 1.5  # of a figure, whose small type of 8 points is then 12
_DPI = 260


def write(document: Document, template: Path | None) -> bytes:
    """`template` gives the size, the theme and the layouts. Its own slides are left out."""
    file = office.opened(pptx.Presentation, template or _OURS)
    unwanted = "p:sldIdLst/* | p:extLst | p:custShowLst | p:custDataLst | p:notesMasterIdLst"
    for element in file.element.xpath(f"{unwanted} | p:handoutMasterIdLst"):
        element.getparent().remove(element)
    office.keep_only(file.part.rels, _KEPT)
    opening, *slides = storyboard.plan(document)
    pictures = [slide.exhibit.picture for slide in slides if isinstance(slide.exhibit, Figure)]
    drawn = [drawing(line) for slide in slides for line in slide.lines]
    deck = _Deck(file, document.title, [*filter(None, [document.logo, *pictures, *drawn])])
    if document.is_clients_report and not document.is_chosen:
        slides = storyboard.shortened(slides, deck.n_parts, storyboard.MOST_FOR_A_CLIENT - 1)
    deck.title(document, opening)
    for slide in slides:
        if isinstance(slide.exhibit, Table):
            deck.table(slide.exhibit, slide)
        elif isinstance(slide.exhibit, Figure):
            deck.figure(slide.exhibit.picture, slide)
        else:
            deck.text(slide)
    for page in file.slides:
        for run in page.element.xpath(".//a:r"):
            run.get_or_add_rPr().set("lang", document.language_tag)
    _declare_notes(file)
    return office.saved(file, document)


def _declare_notes(file: Any) -> None:
    """python-pptx adds a master for the notes and does not list it, which Keynote needs."""
    for key, relation in file.part.rels.items():
        if relation.reltype == RELATIONSHIP_TYPE.NOTES_MASTER:
            masters = slide_text.add(file.element, "p:notesMasterIdLst")
            slide_text.add(masters, "p:notesMasterId").set(qn("r:id"), key)
            file.element.sldMasterIdLst.addnext(masters)


def _placeholders(layout: Any, kinds: Sequence[Any]) -> list[Any]:
    return [shape for shape in layout.placeholders if shape.placeholder_format.type in kinds]


def _suitability(layout: Any) -> tuple[bool, int]:
    """The best layout for a finding takes any content, and has the most room for it."""
    (body,) = _placeholders(layout, _BODIES)
    is_plain = len(layout.placeholders) <= 5 and body.placeholder_format.type == _BODIES[0]
    return is_plain, (body.width or 0) * (body.height or 0)


def _legend(exhibit: Table | Figure, headline: str) -> str:
    """An exhibit's caption and note, less what its headline has said."""
    first = captions.first_sentence(exhibit.caption)
    rest = (
        exhibit.caption.removeprefix(first).lstrip(". ") if first in headline else exhibit.caption
    )
    return f"{rest} {exhibit.note if isinstance(exhibit, Table) else ''}".strip()


class _Deck:
    def __init__(self, file: Any, title: str, pictures: list[Picture]) -> None:
        self.file, self.pixels = file, compiler.as_pixels(pictures, _DPI)
        self.headlines = headlines.Headlines(title)
        titled = [layout for layout in file.slide_layouts if _placeholders(layout, _TITLES)]
        usable = [layout for layout in titled if len(_placeholders(layout, _BODIES)) == 1]
        if not usable:
            raise DataError("The template needs a layout with a title and one box for content.")
        self.opening = next((x for x in titled if _placeholders(x, _TITLES[1:])), titled[0])
        self.ordinary = max(usable, key=_suitability)
        (body,) = _placeholders(self.ordinary, _BODIES)
        box = (body.left, body.top, body.width, body.height)
        self.left, self.top, self.width, self.height = (length / Pt(1) for length in box)

    def page(self, headline: str, layout: Any = None) -> Any:
        page = self.file.slides.add_slide(layout or self.ordinary)
        title = page.shapes.title
        title.text = printable(headline)
        # The template's own size serves, unless the headline would then run out of its box.
        of_layout = "//p:sp[.//p:ph[contains(@type, 'itle')]][1]//@sz"
        of_master = "p:txStyles/p:titleStyle/a:lvl1pPr/a:defRPr/@sz"
        sizes = [
            *filter(str.isdigit, page.slide_layout.element.xpath(of_layout)),
            *page.slide_layout.slide_master.element.xpath(of_master),
        ]
        usual = size = int([*sizes, 2400][0]) // 100
        room = title.width.pt - 15
        while size > 12 and slide_text.height(headline, size, room, True) > title.height.pt:
            size -= 1
        for run in (run for line in title.text_frame.paragraphs for run in line.runs):
            run.font.size = Pt(size) if size < usual else None
        for n, box in enumerate(_placeholders(page.slide_layout, _FOOTERS)):
            footer = copy.deepcopy(box.element)  # a layout's own is not shown on its slides
            footer.xpath(".//p:cNvPr")[0].set("id", str(900 + n))
            if box.text.strip():
                page.shapes.element.append(footer)
        return page

    def title(self, document: Document, slide: Slide) -> None:
        page = self.page(document.title, self.opening)
        about = [document.kind, document.subtitle, document.description, document.byline]
        lines = "\n".join(filter(None, [*map(words, slide.lines), *about]))
        for n, box in enumerate(_placeholders(page, _BODIES)):
            box.text = lines
            if n or not lines:
                box.element.getparent().remove(box.element)
        if logo := document.logo:
            scale = min(200 / logo.width, 70 / logo.height)
            self.picture(page, logo, scale, self.left + self.width - scale * logo.width, 30)

    def n_parts(self, slide: Slide) -> int:
        """How many slides a planned one becomes."""
        if isinstance(slide.exhibit, Table):
            return len(slide_tables.parts(slide.exhibit, *self.room_for(slide.exhibit, slide)))
        return 1 if slide.exhibit else len(self.paged(slide)[1])

    def text(self, slide: Slide) -> None:
        size, parts = self.paged(slide)
        for part in parts:
            page = self.page(self.headlines.of(slide))
            self.flow(page, [*chain(*part)], size, slide.lines, self.height)

    def paged(self, slide: Slide) -> tuple[int, list[list[list[Paragraph]]]]:
        """The type size of a text, and the runs of lines on each of its slides."""
        options, runs = {}, storyboard.kept_together(slide.lines)
        for size in _TEXT:  # smaller type is worth it if it saves a slide
            heights = [self.needs(run, size) for run in runs]
            options[size] = slide_text.paged(runs, heights, self.height - 10)
        size = min(options, key=lambda size: len(options[size]))
        return size, options[size]

    def needs(self, lines: list[Paragraph], size: float) -> float:
        return sum(slide_text.line_height(line, size, self.width) for line in lines)

    def flow(
        self, page: Any, lines: list[Paragraph], size: float, whole: list[Paragraph], room: float
    ) -> None:
        """Text from the top of a slide down, with its formulas drawn in between."""
        top, unused = self.top, _placeholders(page, _BODIES)
        groups = [list(group) for _, group in groupby(lines, drawing)]
        for group in groups:
            height = self.needs(group, size) if len(groups) > 1 else room
            if picture := drawing(group[0]):
                scale = min(1, self.width / picture.width)
                left = self.left + (self.width - scale * picture.width) / 2
                self.picture(page, picture, scale, left, top + size / 2)
            else:
                place = [*map(Pt, (self.left, top, self.width, height))]
                box = unused.pop() if unused else page.shapes.add_textbox(*place)
                if height != self.height:
                    box.left, box.top, box.width, box.height = place
                slide_text.fill_prose(box.text_frame, group, size, whole)
            top += height
        for box in unused:
            box.element.getparent().remove(box.element)

    def above(self, slide: Slide, spare: float) -> tuple[float, float]:
        """The type size and the height of an exhibit's lines, within `spare` if that can be."""
        fitting = (size for size in _ABOVE_EXHIBIT if self.needs(slide.lines, size) <= spare)
        size = next(fitting, _ABOVE_EXHIBIT[-1])
        return size, min(self.needs(slide.lines, size), self.height / 2)

    def below(self, texts: list[str]) -> float:
        """The height of the small print."""
        heights = [slide_text.height(text, _SMALL, self.width - 15) for text in texts if text]
        return min(sum(heights) + 8, self.height / 3) if heights else 0

    def small_print(self, page: Any, texts: list[str], notes: list[str]) -> None:
        if height := self.below(texts):
            place = (self.left, self.top + self.height - height, self.width, height)
            frame = page.shapes.add_textbox(*map(Pt, place)).text_frame
            frame.word_wrap, frame.vertical_anchor = True, MSO_ANCHOR.BOTTOM
            lines = [Paragraph([Run(printable(text))]) for text in texts if text]
            slide_text.fill(frame, lines, _SMALL)
        if notes:
            page.notes_slide.notes_text_frame.text = printable("\n".join(notes))

    def picture(self, page: Any, picture: Picture, scale: float, left: float, top: float) -> Any:
        place = (left, top, scale * picture.width, scale * picture.height)
        shape = page.shapes.add_picture(io.BytesIO(self.pixels[picture]), *map(Pt, place))
        shape.element.xpath(".//p:cNvPr")[0].set("descr", printable(picture.alt))
        return shape

    def figure(self, picture: Picture, slide: Slide) -> None:
        assert slide.exhibit is not None
        headline = self.headlines.of(slide)
        wanted = picture.height * min(_ZOOM, self.width / picture.width)
        size, above = self.above(slide, self.height - wanted - self.below(slide.remarks))
        legend = _legend(slide.exhibit, headline)
        texts, notes = [legend, *slide.remarks], slide.notes
        if slide.is_answer and above + wanted > self.height - self.below(slide.remarks):
            # The figure's type would fall below 12 points, so the speaker gives the details.
            notes, slide, above = [*map(words, slide.lines), *notes], replace(slide, lines=[]), 0
        if above and above + wanted + self.below(texts) > self.height:  # the figure comes first
            texts, notes = slide.remarks, [legend, *notes]
        room = self.height - above - self.below(texts)
        scale = min(self.width / picture.width, room / picture.height, 2)
        page = self.page(headline)
        self.flow(page, slide.lines, size, slide.lines, above)
        self.small_print(page, texts, notes)
        left = self.left + (self.width - scale * picture.width) / 2
        top = self.top + above + (room - scale * picture.height) / 3
        shape = self.picture(page, picture, scale, left, top)
        shape.element.xpath(".//p:cNvPr")[0].set("descr", printable(picture.alt or headline))

    def above_table(self, slide: Slide) -> tuple[float, float]:
        size, above = self.above(slide, self.height / 5)
        return size, above + 10 if above else 0

    def room_for(self, table: Table, slide: Slide) -> tuple[float, float]:
        """The width and the height that a slide's text leaves for its table."""
        below = self.below([_legend(table, ""), *slide.remarks])
        return self.width - 14, self.height - self.above_table(slide)[1] - below - 4

    def table(self, table: Table, slide: Slide) -> None:
        size, above = self.above_table(slide)
        width, room = self.room_for(table, slide)
        parts = slide_tables.parts(table, width, room)
        first = parts[0]
        for part in parts:
            extent = "" if part is first else headlines.extent(part, first, table.labels)
            headline = self.headlines.of(slide, extent)
            page, lines = self.page(headline), slide.lines if part is first else []
            self.flow(page, lines, size, lines, above)
            texts = [_legend(table, headline), *slide.remarks]
            self.small_print(page, texts, slide.notes if part is first else [])
            slide_tables.draw(page, part, self.left + 7, self.top + (above if lines else 0), room)
