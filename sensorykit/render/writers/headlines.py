"""The headlines of a deck, of which no two are alike."""

from collections.abc import Iterator
from itertools import count

from ...messages import message, worded
from ...words import series
from .. import captions
from ..nodes import Cell, plain
from .storyboard import Slide
from .table_layout import Part


class Headlines:
    """Gives each slide the best headline that no earlier slide has."""

    def __init__(self, title: str) -> None:
        self._taken = {title}

    def of(self, slide: Slide, extent: str = "") -> str:
        """`extent` says which rows or columns of a table the slide continues with."""
        headline = next(text for text in _candidates(slide, extent) if text not in self._taken)
        self._taken.add(headline)
        return headline


def extent(part: Part, first: Part, labels: int) -> str:
    """The rows and columns in which a later part of a table differs from its first."""
    rows = [row[0] for row in part.body]
    columns = part.head[-1][max(labels, 1) :] if part.head else []
    spans = []
    if _texts(rows) != _texts([row[0] for row in first.body]):
        spans.append(_span(rows))
    if columns and _texts(part.head[-1]) != _texts(first.head[-1]):
        spans.append(_span(columns))
    return series(spans)


def _candidates(slide: Slide, extent: str) -> Iterator[str]:
    subject = captions.first_sentence(slide.exhibit.caption) if slide.exhibit else ""
    wanted = [subject, slide.headline] if slide.in_appendix else [slide.headline, subject]
    subject = subject or slide.headline
    if extent:
        wanted = [message("{subject} ({extent})", subject=subject, extent=extent)]
    for text in filter(None, wanted):
        yield _placed(text, slide)
    if not subject:
        subject = worded(message("Appendix") if slide.in_appendix else message("Overview"))
        yield subject
    for number in count(2):
        yield _placed(message("{subject} (part {number})", subject=subject, number=number), slide)


def _placed(headline: str, slide: Slide) -> str:
    text = worded(headline).removesuffix(".")
    if slide.in_appendix and not text.startswith(worded(message("Appendix"))):
        return worded(message("Appendix: {title}", title=text))
    return text


def _texts(cells: list[Cell]) -> list[str]:
    return [plain(cell.children).partition("\n")[0][:40] for cell in cells]


def _span(cells: list[Cell]) -> str:
    first, last = _texts([cells[0], cells[-1]])
    return first if first == last else worded(message("{low} to {high}", low=first, high=last))
