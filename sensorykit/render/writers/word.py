"""The document as a Word file. Its look is all in the styles of ``templates/panel_docx``."""

import io
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor
from docx.table import _Cell

from .. import captions, formulas
from ..document import Document
from ..nodes import (
    HEADINGS,
    Cell,
    Element,
    Figure,
    Formula,
    Node,
    Picture,
    Table,
    plain,
    printable,
    walk,
)
from . import compiler, fonts, office, table_layout
from .office import Paragraph, Piece, Run
from .table_layout import Part
from .word_template import add, prepared

_STYLES = {tag: f"Heading {tag[1]}" for tag in HEADINGS} | {"hr": "Rule", "table-note": "Note"}
_STYLES |= {"blockquote": "Quote", "details": "Quote", "pre": "Code", "source": "Code"}
_STYLES |= {"answer": "Answer", "headline": "Answer Headline"}
_CHARACTER_STYLES = {"code": "Inline Code", "subheading": "Column Note"}
_MARKS = {"strong": "bold", "em": "italic", "u": "underline", "s": "strike"}
_MARKS |= {"sub": "subscript", "sup": "superscript"}
_FORMULA_SIZE = 10.5


def write(document: Document, template: Path | None) -> bytes:
    """`template` gives the styles, the page, the header and the footer. Its text is left out."""
    file, styles = prepared(document, template)
    # Our own font is as narrow as the PDF's, so room for a wider one is not worth a split table.
    stretches = [fonts.WIDEST] if template else [fonts.WIDEST, 1.02]
    writer = _Writer(file, document, styles, stretches)
    if logo := document.logo:
        scale = min(120 / logo.width, 44 / logo.height)
        writer.picture(writer.paragraph("Logo").add_run(), logo, scale)
    subtitles = [("Subtitle", text) for text in (document.subtitle, document.description)]
    for style, text in [("Study Kind", document.kind), ("Title", document.title), *subtitles]:
        if text:
            writer.paragraph(style, text)
    writer.paragraph("Byline", document.byline)
    writer.blocks(document.blocks)
    return office.saved(file, document)


class _Writer:
    def __init__(
        self, file: Any, document: Document, styles: dict[str, str], stretches: list[float]
    ) -> None:
        self.file, self.contents, page = file, document.contents, file.sections[-1]
        self.styles, self.stretches = styles, stretches
        self.width = (page.page_width - page.left_margin - page.right_margin) / Pt(1)
        self.height = (page.page_height - page.top_margin - page.bottom_margin) / Pt(1)
        nodes = [document.logo, *walk(document.blocks, into_tables=True)]
        self.pixels = compiler.as_pixels(filter(None, map(_picture_of, nodes)))
        self.lists: dict[int, int] = {}
        self.bookmarks, self.starts_page = count(1), False

    def paragraph(self, style: str, text: str = "", place: Any = None) -> Any:
        paragraph = (place or self.file).add_paragraph(printable(text))
        paragraph._p.style = self.styles[style]
        paragraph.paragraph_format.page_break_before = self.starts_page or None
        self.starts_page = False
        return paragraph

    def blocks(self, nodes: list[Node]) -> None:
        # python-docx searches the whole body at each addition, so what is written waits outside.
        body, written = self.file.element.body, []
        pieces = office.flatten(nodes)
        for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
            self.piece(piece, following)
            written += body[:-1]
            del body[:-1]
        body[:0] = written
        for number, picture in enumerate(body.xpath(".//wp:docPr"), start=1):
            picture.id, picture.name = number, f"Picture {number}"

    def piece(self, piece: Piece, following: Piece | None) -> None:
        if isinstance(piece, Table):
            self.table(piece)
        elif isinstance(piece, Figure):
            self.figure(piece)
        elif piece.tag == "page-break":
            self.starts_page = True
        elif piece.tag == "contents":
            self.list_contents()
        else:
            is_introduction = isinstance(following, Table | Figure) and not piece.depth
            style = _STYLES.get(piece.tag, "List Paragraph" if piece.depth else "Body Text")
            paragraph = self.fill(self.paragraph(style), piece)
            paragraph.paragraph_format.keep_with_next = is_introduction or None

    def fill(self, paragraph: Any, piece: Paragraph, size: float | None = None) -> Any:
        if piece.align:
            paragraph.alignment = getattr(WD_ALIGN_PARAGRAPH, piece.align.upper())
        if piece.item_of:
            numbering = paragraph._p.get_or_add_pPr().get_or_add_numPr()
            numbering.get_or_add_ilvl().val = 0
            numbering.get_or_add_numId().val = self.numbering(piece.item_of, piece.depth)
        for anchor in piece.anchors:
            number = next(self.bookmarks)
            add(paragraph._p, "bookmarkStart", id=number, name=_bookmark(anchor))
            add(paragraph._p, "bookmarkEnd", id=number)
        for run in piece.runs:
            self.run(paragraph, run, size)
        return paragraph

    def run(self, paragraph: Any, look: Run, size: float | None) -> None:
        run, content = paragraph.add_run(), look.content
        if picture := _picture_of(content):
            self.picture(run, picture)
            if isinstance(content, Formula) and (drawing := formulas.draw(content)):
                lowered = round(-2 * _FORMULA_SIZE * drawing.depth)
                add(run._r.get_or_add_rPr(), "position", val=lowered)
            return
        run.text = content.tex if isinstance(content, Formula) else content
        for mark in look.marks & _CHARACTER_STYLES.keys():
            run._r.style = self.styles[_CHARACTER_STYLES[mark]]
        if "subheading" in look.marks:
            run.font.bold = False
        if look.target:
            run._r.style = self.styles["Hyperlink"]
        if look.fill or "mark" in look.marks:
            add(run._r.get_or_add_rPr(), "shd", val="clear", fill=look.fill[1:] or "ffff00")
        if look.colour:
            run.font.color.rgb = RGBColor.from_string(look.colour[1:])
        if size:
            run.font.size = Pt(size)
        for mark in look.marks & _MARKS.keys():
            setattr(run.font, _MARKS[mark], True)
        if look.target.startswith("#"):
            add(paragraph._p, "hyperlink", anchor=_bookmark(look.target[1:])).append(run._r)
        elif look.target:
            link = add(paragraph._p, "hyperlink")
            address = paragraph.part.relate_to(look.target, RELATIONSHIP_TYPE.HYPERLINK, True)
            link.set(qn("r:id"), address)
            link.append(run._r)

    def picture(self, run: Any, picture: Picture, scale: float = 1, alt: str = "") -> None:
        scale = min(scale, self.width / picture.width, (self.height - 80) / picture.height)
        size = Pt(scale * picture.width), Pt(scale * picture.height)
        shape = run.add_picture(io.BytesIO(self.pixels[picture]), *size)
        shape._inline.attrib.update({"distL": "0", "distR": "0"})
        shape._inline.docPr.set("descr", printable(picture.alt or alt))

    def numbering(self, items: Element, depth: int) -> int:
        """Word's number for a list, which is defined when its first item is met."""
        if id(items) not in self.lists:
            definitions = self.file.part.numbering_part.element
            taken = definitions.xpath("w:abstractNum/@w:abstractNumId")
            number = max(map(int, taken), default=0) + 1
            definition = add(definitions, "abstractNum", abstractNumId=number)
            level = add(definition, "lvl", ilvl=0)
            add(level, "start", val=items.start)
            add(level, "numFmt", val="bullet" if items.tag == "ul" else "decimal")
            add(level, "lvlText", val="•" if items.tag == "ul" else "%1.")
            add(add(level, "pPr"), "ind", left=360 * depth, hanging=320)
            self.lists[id(items)] = definitions.add_num(number).numId
            definitions.find(qn("w:num")).addprevious(definition)
        return self.lists[id(items)]

    def list_contents(self) -> None:
        """Links to the headings, in a field to which Word adds the pages when it is updated."""
        if self.contents:
            self.paragraph("TOC Heading", captions.fixed_words()["contents"])
        for heading in self.contents:
            paragraph = self.paragraph(f"toc {heading.tag[1]}")
            look = paragraph.paragraph_format
            is_last = heading is self.contents[-1]
            look.keep_with_next = not is_last and len(self.contents) <= 30
            look.space_after = Pt(12) if is_last else None
            if heading is self.contents[0]:
                add(paragraph.add_run()._r, "fldChar", fldCharType="begin")
                add(paragraph.add_run()._r, "instrText").text = 'TOC \\o "1-2" \\h \\z'
                add(paragraph.add_run()._r, "fldChar", fldCharType="separate")
            words = printable(plain(heading.children, formulas.as_text))
            self.run(paragraph, Run(words, target=f"#{heading.anchor}"), None)
            if is_last:
                add(paragraph.add_run()._r, "fldChar", fldCharType="end")

    def caption(self, node: Table | Figure, continued: bool = False) -> Any:
        kind, paragraph = type(node).__name__, self.paragraph("Caption")
        label = f"{captions.label(node)}. ".partition(str(node.number))
        before, number, after = map(paragraph.add_run, label)
        before._r.style = number._r.style = after._r.style = self.styles["Strong"]
        if not continued:
            field = add(paragraph._p, "fldSimple", instr=f"SEQ {kind} \\* ARABIC")
            field.append(number._r)
            after._r.addprevious(field)
        text = captions.fixed_words()["continued"] if continued else node.caption
        paragraph.add_run(printable(text))
        return paragraph

    def figure(self, figure: Figure) -> None:
        paragraph = self.paragraph("Figure")
        self.picture(paragraph.add_run(), figure.picture, alt=figure.caption)
        if figure.number:
            paragraph.paragraph_format.keep_with_next = True
            self.caption(figure)

    def table(self, table: Table) -> None:
        options = (table_layout.fit(table, self.width, stretch=by) for by in self.stretches)
        parts = min(options, key=len)
        for n, part in enumerate(parts):
            if table.number or n or self.starts_page:  # Word joins tables that touch
                above = self.caption(table, n > 0) if table.number else self.paragraph("Table Text")
                above.paragraph_format.keep_with_next = True
            rows = part.head + part.body
            grid = self.file.add_table(len(rows), len(part.widths))
            grid._tbl.tblStyle_val, grid.autofit = self.styles["Report Table"], False
            margins = add(grid._tbl.tblPr, "tblCellMar")
            grid._tbl.tblPr.find(qn("w:tblLook")).addprevious(margins)
            for side in ("left", "right"):
                add(margins, side, w=round(20 * part.padding), type="dxa")
            for column, width in zip(grid.columns, part.widths, strict=True):
                column.width = Pt(width)
            for y, (row, cells) in enumerate(zip(grid.rows, rows, strict=True)):
                is_head = y < len(part.head)
                # A short table stays whole, and a long one keeps its first and last rows together.
                is_tied = len(rows) <= 18 or not 3 < y < len(rows) - 3
                if y == len(rows) - 1:
                    is_tied = bool(table.note) and n == len(parts) - 1
                if upright := max(cell.upright for cell in cells):
                    row.height = Pt(upright + 12)
                if all(len(plain(cell.children)) < 200 for cell in cells):
                    add(row._tr.get_or_add_trPr(), "cantSplit")
                if is_head:
                    add(row._tr.get_or_add_trPr(), "tblHeader")
                for x, (place, cell) in enumerate(zip(row._tr.tc_lst, cells, strict=True)):
                    place.width = Pt(sum(part.widths[x : x + cell.span]))
                    self.cell(_Cell(place, grid), cell, part, is_head, is_tied)
        self.paragraph("Note", table.note)

    def cell(self, place: Any, cell: Cell, part: Part, is_head: bool, is_tied: bool) -> None:
        if not cell.span:
            place._tc.getparent().remove(place._tc)
            return
        place._tc.grid_span = cell.span
        if part.is_shaded:
            borders = add(place._tc.get_or_add_tcPr(), "tcBorders")
            for side in ("top", "left", "bottom", "right"):
                add(borders, side, val="single", sz=10, color="FFFFFF")
        if cell.style.fill:
            add(place._tc.get_or_add_tcPr(), "shd", val="clear", fill=cell.style.fill[1:])
        if cell.upright:
            add(place._tc.get_or_add_tcPr(), "textDirection", val="btLr")
        if is_head:
            add(place._tc.get_or_add_tcPr(), "vAlign", val="center" if cell.upright else "bottom")
        place._tc.clear_content()
        style = replace(cell.style, align="left") if cell.upright else cell.style
        for piece in office.in_cell(cell.children, style):
            paragraph = self.paragraph("Table Heading" if is_head else "Table Text", place=place)
            look = self.fill(paragraph, piece, part.size).paragraph_format
            look.left_indent = Pt(cell.indent) or None
            look.keep_with_next = is_tied or None
            if office.has_tab(piece):
                look.tab_stops.add_tab_stop(
                    place.width - Pt(2 * part.padding), WD_TAB_ALIGNMENT.RIGHT
                )


def _bookmark(anchor: str) -> str:
    return anchor.replace("-", "_")


def _picture_of(node: Node | None) -> Picture | None:
    if isinstance(node, Formula):
        return formulas.as_picture(node, _FORMULA_SIZE)
    if isinstance(node, Figure):
        return node.picture
    return node if isinstance(node, Picture) else None
