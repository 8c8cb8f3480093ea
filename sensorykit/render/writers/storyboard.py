"""What goes on which slide: the summary, and then one finding to a slide.

Every figure and table gets a slide. A section's prose goes to the speaker's notes, unless the
section is the first, has a list or a notice, or has no figure or table to speak for it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from .. import formulas
from ..document import Document
from ..nodes import HEADINGS, Figure, Formula, Picture, Table
from . import office
from .office import Paragraph, Piece, Run

_SHORT_LIST = 250  # characters that can go under the figure or table before them
_SHORT_SECTIONS = 500  # characters that can share a slide


@dataclass
class Text:
    heading: str
    lines: list[Paragraph]
    is_summary: bool = False


@dataclass
class Exhibit:
    node: Table | Figure
    headline: str
    small_print: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def plan(document: Document) -> list[Text | Exhibit]:
    """The slides after the title, before any is split for want of room."""
    slides = (slide for section in _sections(document) for slide in _slides(*section))
    groups: list[list[Text] | Exhibit] = []
    for slide in slides:
        last = groups[-1] if groups else None
        if isinstance(slide, Exhibit):
            groups.append(slide)
        elif isinstance(last, list) and _can_share([*last, slide]):
            last.append(slide)
        else:
            groups.append([slide])
    return [_joined(group) if isinstance(group, list) else group for group in groups]


def kept_together(lines: list[Paragraph]) -> list[list[Paragraph]]:
    """Lines in runs that share a slide: one that is all in bold heads the next."""
    runs: list[list[Paragraph]] = []
    heads = False
    for line in lines:
        if heads:
            runs[-1].append(line)
        else:
            runs.append([line])
        heads = not heads and all("strong" in run.marks for run in line.runs if spelt(run).strip())
    return runs


def spelt(run: Run) -> str:
    if isinstance(run.content, Formula):
        return formulas.as_text(run.content)
    return run.content if isinstance(run.content, str) else f"[{run.content.alt or 'picture'}]"


def words(paragraph: Paragraph) -> str:
    return "".join(map(spelt, paragraph.runs))


def _sections(document: Document) -> Iterator[tuple[str, list[Piece], bool]]:
    """Each heading, what lies under it, and whether that belongs to the opening section."""
    pieces: list[Piece] = []
    heading, chapters = document.title, 0
    for piece in office.flatten(document.blocks):
        if not isinstance(piece, Paragraph):
            pieces.append(piece)
        elif piece.tag in HEADINGS:
            yield heading, pieces, chapters <= 1
            heading, pieces, chapters = words(piece), [], chapters + (piece.tag == "h1")
        else:
            pieces += _divided(piece)
    yield heading, pieces, chapters <= 1


def _divided(paragraph: Paragraph) -> Iterator[Piece]:
    """A paragraph's lines, so that a slide may end after any; then its pictures and equation."""
    lines: list[list[Run]] = [[]]
    drawn = []
    for run in paragraph.runs:
        if isinstance(run.content, str):
            first, *others = run.content.split("\n")
            lines[-1].append(replace(run, content=first))
            lines += [[replace(run, content=line)] for line in others]
        elif isinstance(run.content, Picture):
            drawn.append(Figure(run.content))
        elif run.content.display and (picture := formulas.as_picture(run.content, 11)):
            drawn.append(Figure(picture))
        else:
            lines[-1].append(run)
    for n, runs in enumerate(lines):
        if words(line := replace(paragraph, runs=runs)).strip():
            yield replace(line, item_of=None) if n else line
    yield from drawn


def _slides(heading: str, pieces: list[Piece], is_summary: bool) -> list[Text | Exhibit]:
    slides: list[Text | Exhibit] = []
    for piece in pieces:
        last = slides[-1] if slides else None
        if not isinstance(piece, Paragraph):
            slides.append(_exhibit(piece, heading))
        elif isinstance(last, Text):
            last.lines.append(piece)
        elif last and _is_notice(piece):
            last.small_print.append(words(piece))
        else:
            slides.append(Text(heading, [piece], is_summary))
    if is_summary:
        return slides
    match slides:
        case [*_, Exhibit() as exhibit, Text(lines=lines)] if _is_short_list(lines):
            exhibit.small_print += map(words, lines)
            slides.pop()
    exhibits = [slide for slide in slides if isinstance(slide, Exhibit)]
    prose = [line for slide in slides if isinstance(slide, Text) for line in slide.lines]
    if not exhibits or any(line.item_of or _is_notice(line) for line in prose):
        return slides
    speaker = exhibits[-1]  # prose goes with the exhibit that it leads up to, or else the last
    for slide in reversed(slides):
        if isinstance(slide, Exhibit):
            speaker = slide
        else:
            speaker.notes[:0] = map(words, slide.lines)
    return [*exhibits]


def _exhibit(node: Table | Figure, heading: str) -> Exhibit:
    headline = node.finding or re.split(r"\.(?: |$)", node.caption)[0] or heading
    rest = "" if node.caption == headline else node.caption.removeprefix(f"{headline}.")
    note = node.note if isinstance(node, Table) else ""
    return Exhibit(node, headline, [f"{rest} {note}".strip()])


def _is_notice(line: Paragraph) -> bool:
    return any("notice" in run.marks for run in line.runs)


def _is_short_list(lines: list[Paragraph]) -> bool:
    return all(line.item_of for line in lines) and _length(lines) <= _SHORT_LIST


def _length(lines: list[Paragraph]) -> int:
    """Characters, counting a short line as one that is half full."""
    return sum(max(len(words(line)), 50) for line in lines)


def _can_share(texts: list[Text]) -> bool:
    is_short = sum(_length(text.lines) for text in texts) <= _SHORT_SECTIONS
    return is_short and len(texts) <= 3 and not any(text.is_summary for text in texts)


def _joined(texts: list[Text]) -> Text:
    """Sections on one slide, each under its heading in bold."""
    if len(texts) == 1:
        return texts[0]
    lines = []
    for text in texts:
        lines += [Paragraph([Run(text.heading, frozenset({"strong"}))]), *text.lines]
    return Text(" · ".join(text.heading for text in texts), lines)
