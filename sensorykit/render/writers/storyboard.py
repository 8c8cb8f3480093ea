"""What goes on which slide: the answer, then one finding to a slide, then the appendix.

Every figure and table gets a slide, and the prose around it goes to the speaker's notes. Where
cells are tagged ``slide``, their author has planned the deck, and all that they say is shown.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from .. import captions, formulas
from ..document import Document
from ..nodes import HEADINGS, Figure, Formula, Picture, Table
from . import office
from .office import Paragraph, Piece, Run

MOST_FOR_A_CLIENT = 12  # slides before the appendix
_FORMULA_SIZE = 22  # points
_SHORT_LIST = 250  # characters that can go under the figure or table before them
_SHORT_TEXT = 320  # characters that can stand above a figure or table


@dataclass(eq=False)
class Slide:
    """Text, or an exhibit with a few `lines` above it. A line may be the drawing of a formula."""

    headline: str
    lines: list[Paragraph] = field(default_factory=list)
    exhibit: Table | Figure | None = None
    remarks: list[str] = field(default_factory=list)  # small print that must be shown
    notes: list[str] = field(default_factory=list)
    is_answer: bool = False
    in_appendix: bool = False


@dataclass
class _Section:
    heading: str
    pieces: list[Piece]
    is_opening: bool
    in_appendix: bool


def plan(document: Document) -> list[Slide]:
    """The title slide and those after it, before any is split for want of room."""
    slides = [Slide(document.title)]
    for section in _sections(document):
        arranged = _as_chosen(section) if document.is_chosen else _by_findings(section)
        slides += [replace(slide, in_appendix=section.in_appendix) for slide in arranged]
    return slides if document.is_chosen else _without_lone_sentences(slides)


def shortened(slides: list[Slide], n_parts: Callable[[Slide], int], most: int) -> list[Slide]:
    """Findings move to the appendix until `most` slides are left before it, or only the answer.

    A table that needs several slides goes first, and then the last findings.
    """
    parts = {slide: n_parts(slide) for slide in slides if not slide.in_appendix}
    answer = next((n for n, slide in enumerate(parts) if slide.is_answer), 0)
    findings = [slide for slide in list(parts)[answer + 1 :] if slide.exhibit]
    for slide in sorted(
        findings, key=lambda slide: (parts[slide], slides.index(slide)), reverse=True
    ):
        if sum(parts.values()) > most:
            del parts[slide]
    return [*parts, *(replace(slide, in_appendix=True) for slide in slides if slide not in parts)]


def kept_together(lines: list[Paragraph]) -> list[list[Paragraph]]:
    """Lines in runs that share a slide: one that is all in bold heads the next."""
    runs: list[list[Paragraph]] = []
    heads = False
    for line in lines:
        if heads or (runs and drawing(line)):
            runs[-1].append(line)
        else:
            runs.append([line])
        heads = not heads and all("strong" in run.marks for run in line.runs if spelt(run).strip())
    return runs


def spelt(run: Run) -> str:
    if isinstance(run.content, Formula):
        return formulas.as_text(run.content)
    return run.content if isinstance(run.content, str) else f"[{run.content.alt}]"


def words(paragraph: Paragraph) -> str:
    return "".join(map(spelt, paragraph.runs))


def drawing(line: Paragraph) -> Picture | None:
    """The picture of a line that is a drawn formula."""
    content = line.runs[0].content if line.tag == "formula" else None
    return formulas.as_picture(content, _FORMULA_SIZE) if isinstance(content, Formula) else None


def _sections(document: Document) -> Iterator[_Section]:
    section, chapters = _Section("", [], True, False), 0
    for piece in office.flatten(document.blocks):
        if not isinstance(piece, Paragraph):
            section.pieces.append(piece)
        elif piece.tag == "appendix":
            yield section
            section = _Section("", [], False, True)
        elif piece.tag in HEADINGS:
            yield section
            chapters += piece.tag == "h1"
            is_opening = chapters <= 1 and not section.in_appendix
            section = _Section(words(piece), [], is_opening, section.in_appendix)
        else:
            chapters = max(chapters, piece.tag == "headline")  # an answer is the opening section
            section.pieces += _divided(piece)
    yield section


def _divided(paragraph: Paragraph) -> Iterator[Piece]:
    """A paragraph's lines, so that a slide may end after any, and then its pictures.

    A formula that cannot stand in a line of text is drawn on a line of its own.
    """
    lines = [replace(paragraph, runs=[])]
    further = replace(paragraph, item_of=None)
    for run in paragraph.runs:
        if isinstance(run.content, str):
            first, *others = run.content.split("\n")
            lines[-1].runs.append(replace(run, content=first))
            lines += [replace(further, runs=[replace(run, content=line)]) for line in others]
        elif isinstance(run.content, Formula) and formulas.needs_drawing(run.content):
            lines += [replace(further, runs=[run], tag="formula"), replace(further, runs=[])]
        elif isinstance(run.content, Formula):
            lines[-1].runs.append(run)
    for before, line in zip([None, *lines], lines, strict=False):
        if before and before.tag == "formula" and line.runs:  # the drawing stands for a comma
            line.runs[0] = replace(line.runs[0], content=spelt(line.runs[0]).lstrip(" ,.;"))
        if words(line).strip():
            yield line
    yield from (Figure(run.content) for run in paragraph.runs if isinstance(run.content, Picture))


def _in_order(section: _Section) -> list[Slide]:
    """A slide for each exhibit, for each answer, and for each run of text between them."""
    slides: list[Slide] = []
    for piece in section.pieces:
        last = slides[-1] if slides else None
        if not isinstance(piece, Paragraph):
            headline = piece.finding or captions.first_sentence(piece.caption)
            slides.append(Slide(headline or section.heading, exhibit=piece))
        elif piece.tag == "headline":
            slides.append(Slide(words(piece), is_answer=True))
        elif last and not last.exhibit and last.is_answer == ("answer" in piece.runs[0].marks):
            last.lines.append(piece)
        elif last and last.exhibit and _is_notice(piece):
            last.remarks.append(words(piece))
        else:
            slides.append(Slide(section.heading, [piece]))
    return slides


def _as_chosen(section: _Section) -> list[Slide]:
    """The heading is the headline, and a short text shares the slide of its exhibit."""
    slides = _in_order(section)
    shown = [slide for slide in slides if slide.exhibit]
    for text in [slide for slide in slides if shown and not slide.exhibit]:
        later = slides[slides.index(text) :]
        host = next((slide for slide in later if slide.exhibit), shown[-1])
        if _length(host.lines + text.lines) <= _SHORT_TEXT and not text.is_answer:
            host.lines += text.lines
            slides.remove(text)
    if slides and section.heading and not slides[0].is_answer:
        slides[0].headline = section.heading
    return slides


def _by_findings(section: _Section) -> list[Slide]:
    slides = _in_order(section)
    shown = [slide for slide in slides if slide.exhibit]
    kept: list[Slide] = []
    for n, slide in enumerate(slides):
        before = kept[-1] if kept else None
        if slide.exhibit and before and _introduces(before):
            kept[-1] = replace(slide, lines=before.lines)
        elif slide.exhibit or slide.is_answer or not shown or _must_be_seen(slide, section):
            kept.append(slide)
        elif before and before.exhibit and _is_short_list(slide.lines):
            before.remarks += map(words, slide.lines)
        else:  # prose goes with the exhibit that it leads up to, or else with the last
            speaker = next((later for later in slides[n:] if later.exhibit), shown[-1])
            speaker.notes += map(words, slide.lines)
    return kept


def _introduces(text: Slide) -> bool:
    return not text.exhibit and not text.is_answer and _length(text.lines) <= _SHORT_TEXT


def _must_be_seen(text: Slide, section: _Section) -> bool:
    return section.is_opening or any(_is_notice(line) or drawing(line) for line in text.lines)


def _without_lone_sentences(slides: list[Slide]) -> list[Slide]:
    """An answer heads the exhibit that follows it, and a lone sentence joins a neighbour."""
    kept = slides[:1]
    for slide in slides[1:]:
        last = kept[-1]
        is_waiting = len(kept) > 1 and not last.exhibit and (last.is_answer or _is_lone(last))
        if is_waiting and slide.exhibit and not slide.in_appendix:
            headline = last.headline if last.is_answer else slide.headline
            lines = last.lines + slide.lines
            kept[-1] = replace(slide, headline=headline, lines=lines, is_answer=last.is_answer)
        elif is_waiting and slide.is_answer and not last.is_answer:
            kept[-1] = replace(slide, lines=last.lines + slide.lines)
        elif is_waiting and not slide.exhibit and (_is_lone(last) or _is_lone(slide)):
            last.lines += _under_heading(slide, last)
        elif len(kept) == 1 or slide.is_answer or not _is_lone(slide):
            kept.append(slide)
        elif last.exhibit:
            last.remarks += map(words, slide.lines)
        else:
            last.lines += _under_heading(slide, last)
    if len(kept) == 2 and _is_lone(kept[1]) and not kept[1].is_answer:
        return [replace(kept[0], lines=kept[1].lines)]
    return kept


def _under_heading(slide: Slide, host: Slide) -> list[Paragraph]:
    heading = Paragraph([Run(slide.headline, frozenset({"strong"}))])
    return slide.lines if slide.headline in ("", host.headline) else [heading, *slide.lines]


def _is_lone(slide: Slide) -> bool:
    """Whether a slide would hold one sentence at most."""
    if slide.exhibit or len(slide.lines) > 1:
        return False
    text = "".join(map(words, slide.lines))
    if slide.is_answer or any(map(drawing, slide.lines)):
        return not text
    return not re.search(r"[?!] ", text) and captions.first_sentence(text) == text.removesuffix(".")


def _is_notice(line: Paragraph) -> bool:
    return any("notice" in run.marks for run in line.runs)


def _is_short_list(lines: list[Paragraph]) -> bool:
    return all(line.item_of for line in lines) and _length(lines) <= _SHORT_LIST


def _length(lines: list[Paragraph]) -> int:
    """Characters, counting a short line as one that is half full, and a formula as two lines."""
    return sum(160 if drawing(line) else max(len(words(line)), 50) for line in lines)
