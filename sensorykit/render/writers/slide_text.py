"""Text on a slide: how much room it takes, and its runs, bullets and language."""

from collections.abc import Sequence
from typing import Any, TypeVar

from pptx.dml.color import RGBColor
from pptx.enum.text import PP_ALIGN
from pptx.oxml.xmlchemy import OxmlElement
from pptx.util import Pt

from . import fonts, table_layout
from .office import Paragraph
from .storyboard import drawing, spelt, words

T = TypeVar("T")

LINE = 1.22  # ems
_INDENT = 22  # points for each level of a list
_MARKS = {"strong": ("b", "1"), "em": ("i", "1"), "u": ("u", "sng"), "s": ("strike", "sngStrike")}
_MARKS |= {"sub": ("baseline", "-25000"), "sup": ("baseline", "30000"), "subheading": ("b", "0")}


def height(text: str, size: float, room: float, bold: bool = False) -> float:
    """The points that wrapped text takes in any usual font."""
    ems = max(room, size) / size / fonts.WIDEST
    return LINE * size * sum(_n_lines(line, ems, bold) for line in text.split("\n"))


def line_height(line: Paragraph, size: float, room: float) -> float:
    """With the space above it."""
    if picture := drawing(line):
        return picture.height * min(1, room / picture.width) + size
    return height(words(line), size, room - 15 - _INDENT * line.depth) + _space(line, size)


def paged(items: Sequence[T], heights: Sequence[float], room: float) -> list[list[T]]:
    """Items on as few slides as will hold them, evenly filled."""
    return [[items[n] for n in run] for run in table_layout.even_runs(heights, room)] or [[]]


def fill(frame: Any, lines: list[Paragraph], size: float) -> None:
    for n, line in enumerate(lines):
        paragraph = frame.add_paragraph() if n else frame.paragraphs[0]
        paragraph.alignment = getattr(PP_ALIGN, line.align.upper()) if line.align else None
        add(paragraph._p, "endParaRPr", sz=round(100 * size))  # or an empty cell is tall
        for look in line.runs:
            if look.content == "\n":
                paragraph.add_line_break()
                continue
            run = paragraph.add_run()
            run.text, run.font.size = spelt(look), Pt(size)
            run.font._rPr.attrib.update(_MARKS[mark] for mark in sorted(look.marks & _MARKS.keys()))
            if look.colour:
                run.font.color.rgb = RGBColor.from_string(look.colour[1:])
            if look.fill:
                add(add(run.font._rPr, "highlight"), "srgbClr", val=look.fill[1:])
            if look.marks & {"code", "pre", "source"}:
                run.font.name = "Consolas"
            if not look.target.startswith("#"):
                run.hyperlink.address = look.target or None


def fill_prose(frame: Any, lines: list[Paragraph], size: float, whole: list[Paragraph]) -> None:
    """Paragraphs and lists. A numbered list counts on from its earlier items in `whole`."""
    frame.word_wrap = True
    fill(frame, lines, size)
    earlier = whole[: next(n for n, line in enumerate(whole) if line is lines[0])]
    for n, (paragraph, line) in enumerate(zip(frame.paragraphs, lines, strict=True)):
        paragraph.space_before = Pt(_space(line, size) if n else 0)
        paragraph.level = min(max(line.depth - 1, 0), 4)
        hanging = Pt(-_INDENT if line.item_of else 0)
        paragraph._pPr.attrib.update(
            {"indent": str(hanging), "marL": str(Pt(_INDENT * line.depth))}
        )
        if line.item_of is None:
            add(paragraph._pPr, "buNone")
        elif line.item_of.tag == "ol":
            start = line.item_of.start + sum(other.item_of is line.item_of for other in earlier)
            add(paragraph._pPr, "buAutoNum", type="arabicPeriod", startAt=min(start, 32767))
        elif not frame._parent.is_placeholder:  # a placeholder has its template's bullets
            add(paragraph._pPr, "buChar", char="•")


def add(parent: Any, tag: str, **attributes: object) -> Any:
    """Append an element for which python-pptx has no call."""
    child = OxmlElement(tag if ":" in tag else f"a:{tag}")
    child.attrib.update({name: str(value) for name, value in attributes.items()})
    parent.append(child)
    return child


def _space(line: Paragraph, size: float) -> float:
    return 0 if line.tag in ("pre", "source") else size / 2


def _n_lines(text: str, ems: float, bold: bool) -> int:
    """A word that does not fit starts a line, and is cut only if it is longer than a whole one."""
    lines, used = 1, 0.0
    for word in text.split(" "):
        width = fonts.width(word, bold)
        if used and used + width > 1.001 * ems:  # a column may be exactly as wide as its text
            lines, used = lines + 1, 0
        cuts = int(width / (1.001 * ems))
        lines, used = lines + cuts, used + width - cuts * ems + fonts.width(" ", bold)
    return lines
