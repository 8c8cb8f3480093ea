"""The tree that every cell and output is read into. A `str` in it is always plain text."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, TypeAlias, TypeGuard

from ..messages import worded

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
HTML_BLOCKS = {*HEADINGS, "p", "div", "ul", "ol", "li", "blockquote", "pre", "hr", "dt", "dd"}
HTML_BLOCKS |= {"details", "summary"}
BLOCKS = HTML_BLOCKS | {"source", "table-note", "contents", "page-break", "answer", "headline"}
BLOCKS |= {"appendix"}


@dataclass(frozen=True)
class Style:
    """The little of CSS that is kept. Colours are ``#rrggbb``."""

    colour: str = ""
    fill: str = ""
    bold: bool = False
    italic: bool = False
    align: str = ""


@dataclass
class Element:
    """A paragraph, list, link and so on, named by its HTML tag.

    Our own tags are ``source`` (code), ``notice`` (says what could not be printed), ``anchor``
    (a place that links lead to), ``table-note``, ``contents``, ``page-break``, ``appendix`` (where
    that of a deck begins), ``answer`` (a box, which opens with its ``headline``), ``subheading``
    (of a column) and ``apart`` (at a cell's right edge).
    """

    tag: str
    children: list["Node"] = field(default_factory=list)
    style: Style = Style()
    target: str = ""  # where a link leads
    anchor: str = ""  # the name by which links find it
    start: int = 1  # a numbered list's first number


@dataclass(frozen=True)
class Picture:
    """An image that is known to decode, with its natural size in points."""

    data: bytes = field(repr=False)
    suffix: str
    width: float
    height: float
    alt: str = ""
    row_labels: float = 0  # the part of its width, from the left, that names its rows


@dataclass
class Formula:
    tex: str
    display: bool
    definitions: str = ""  # the commands that earlier formulas define


@dataclass
class Figure:
    picture: Picture
    caption: str = ""
    finding: str = ""
    number: int | None = None


@dataclass
class Cell:
    """One place in a table's grid. A span of 0 marks a place that its left neighbour covers."""

    children: list["Node"] = field(default_factory=list)
    style: Style = Style()
    span: int = 1
    is_label: bool = False
    indent: float = 0  # points, which line its number up with those above and below
    upright: float = 0  # the length in points of a header that is turned to read upwards


@dataclass
class Table:
    """A rectangular grid whose first `labels` columns name the rows."""

    head: list[list[Cell]]
    body: list[list[Cell]]
    labels: int
    caption: str = ""
    note: str = ""
    finding: str = ""
    number: int | None = None
    unrounded: Mapping[str, Any] | None = field(default=None, repr=False)  # for the workbook alone
    printed_sheet: str = ""


Node: TypeAlias = str | Element | Picture | Formula | Figure | Table


def walk(nodes: Iterable[Node], *, into_tables: bool = False) -> Iterator[Node]:
    """Every node in reading order."""
    for node in nodes:
        yield node
        if isinstance(node, Element):
            yield from walk(node.children, into_tables=into_tables)
        elif isinstance(node, Table) and into_tables:
            for row in node.head + node.body:
                yield from walk((part for cell in row for part in cell.children), into_tables=True)


def plain(nodes: Iterable[Node], spell: Callable[[Formula], str] = attrgetter("tex")) -> str:
    """The words of some nodes, with a formula as its source or as `spell` has it."""
    parts = []
    for node in walk(nodes):
        if isinstance(node, str):
            parts.append(node)
        elif isinstance(node, Formula):
            parts.append(spell(node))
        elif isinstance(node, Element) and node.tag == "br":
            parts.append("\n")
    return "".join(parts)


def printable(text: object) -> str:
    """Text without the control characters that Typst and Office files refuse."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "", str(text))


def is_block(node: Node) -> bool:
    if isinstance(node, Element):
        return node.tag in BLOCKS
    return isinstance(node, Table | Figure) or (isinstance(node, Formula) and node.display)


def is_tag(node: object, *tags: str) -> TypeGuard[Element]:
    return isinstance(node, Element) and node.tag in tags


def is_blank(nodes: Iterable[Node]) -> bool:
    """Whether some nodes would put no ink on the page."""
    return all(
        not node.strip()
        if isinstance(node, str)
        else isinstance(node, Element) and node.tag != "hr"
        for node in walk(nodes)
    )


class Noticed(UserWarning):
    """A warning that the page carries too."""


def notice(text: str) -> Element:
    """A paragraph that tells the reader what is missing, and a warning that tells the author."""
    warnings.warn(str(text), Noticed, stacklevel=2)
    return Element("p", [Element("notice", [worded(text)])])
