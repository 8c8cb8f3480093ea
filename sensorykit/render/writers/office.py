"""What Word and PowerPoint share: flat paragraphs of styled runs, and files that hide nothing."""

import datetime
import io
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from ...errors import DataError
from ..document import Document
from ..nodes import (
    Element,
    Figure,
    Formula,
    Node,
    Picture,
    Style,
    Table,
    is_block,
    is_tag,
    printable,
    walk,
)


@dataclass(frozen=True)
class Run:
    """Text of one look, or a picture or formula. `marks` are the tags around it, such as ``em``."""

    content: str | Picture | Formula = ""
    marks: frozenset[str] = frozenset()
    colour: str = ""
    fill: str = ""
    target: str = ""


@dataclass(frozen=True)
class Paragraph:
    """`tag` is that of the nearest block that gives it a look. A list's item knows its list."""

    runs: list[Run] = field(default_factory=list)
    tag: str = "p"
    align: str = ""
    depth: int = 0  # how many lists it lies in
    item_of: Element | None = None
    anchors: tuple[str, ...] = ()


Piece = Paragraph | Table | Figure


def flatten(nodes: list[Node], style: Style | None = None) -> list[Piece]:
    """Nested blocks as a plain sequence of paragraphs, tables and figures."""
    style = style or Style()
    return list(
        _pieces(nodes, Paragraph(align=style.align), _styled(Run(), replace(style, fill="")))
    )


def has_tab(paragraph: Paragraph) -> bool:
    """Whether part of a cell's line is to be set at its right edge."""
    return any("apart" in run.marks for run in paragraph.runs)


def in_cell(nodes: list[Node], style: Style) -> list[Paragraph]:
    """A cell's paragraphs, of which it has at least one. A table in it becomes its cells' lines."""
    paragraphs = []
    for piece in flatten(nodes, style):
        if isinstance(piece, Table):
            cells = (cell for row in piece.head + piece.body for cell in row if cell.children)
            paragraphs += [line for cell in cells for line in in_cell(cell.children, style)]
        else:
            paragraphs.append(
                Paragraph([Run(piece.picture)]) if isinstance(piece, Figure) else piece
            )
    return paragraphs or [Paragraph()]


def _pieces(nodes: list[Node], outer: Paragraph, look: Run) -> Iterator[Piece]:
    for has_blocks, group in groupby(nodes, lambda node: any(map(is_block, walk([node])))):
        if has_blocks:
            for node in group:
                yield from _block(node, outer, look)
            continue
        inline = list(group)
        anchors = [node.anchor for node in walk(inline) if is_tag(node, "anchor")]
        yield replace(outer, runs=list(_runs(inline, look)), anchors=(*outer.anchors, *anchors))


def _block(node: Node, outer: Paragraph, look: Run) -> Iterator[Piece]:
    if isinstance(node, Table | Figure):
        yield node
    elif isinstance(node, Formula):
        yield replace(outer, runs=[Run(node)], align="center")
    elif is_tag(node, "ul", "ol"):
        for item in (child for child in node.children if not isinstance(child, str)):
            pieces = list(_pieces([item], replace(outer, depth=outer.depth + 1), look))
            if pieces and isinstance(pieces[0], Paragraph) and pieces[0].item_of is None:
                pieces[0] = replace(pieces[0], item_of=node)
            yield from pieces
    elif is_tag(node, "hr", "page-break", "contents", "appendix"):
        yield Paragraph(tag=node.tag)
    elif isinstance(node, Element):
        has_a_look = is_block(node) and node.tag not in ("p", "div", "li", "dd", "dt", "summary")
        inner = replace(
            outer,
            tag=node.tag if has_a_look else outer.tag,
            align=node.style.align or outer.align,
            anchors=(node.anchor,) if node.anchor else (),
        )
        yield from _pieces(node.children, inner, _inside(node, look))


def _runs(nodes: list[Node], look: Run) -> Iterator[Run]:
    for node in nodes:
        if is_tag(node, "br"):
            yield replace(look, content="\n")
        elif isinstance(node, Element):
            if node.tag == "apart":
                yield replace(look, content="\t")
            yield from _runs(node.children, _inside(node, look))
        elif isinstance(node, str | Picture | Formula):
            yield replace(look, content=printable(node) if isinstance(node, str) else node)


def _inside(element: Element, look: Run) -> Run:
    mark = {"summary": "strong", "dt": "strong", "notice": "em"}.get(element.tag, element.tag)
    look = replace(
        look, marks=look.marks | {mark, element.tag}, target=element.target or look.target
    )
    return _styled(look, element.style)


def _styled(look: Run, style: Style) -> Run:
    marks = {mark for mark, is_set in (("strong", style.bold), ("em", style.italic)) if is_set}
    colour, fill = style.colour or look.colour, style.fill or look.fill
    return replace(look, marks=look.marks | marks, colour=colour, fill=fill)


def opened(library: Callable[[Any], Any], template: Path) -> Any:
    try:
        return library(io.BytesIO(template.read_bytes()))
    except (OSError, BadZipFile, KeyError, ValueError):
        raise DataError(
            f"The template {template} cannot be read. Open it in Office, and save it as an "
            f"ordinary {template.suffix} file."
        ) from None


def keep_only(relations: Any, kinds: Collection[str]) -> None:
    """Drop a template's other parts, such as comments, which may name people or places."""
    for key, relation in list(relations.items()):
        if relation.reltype.rpartition("/")[2] not in kinds:
            relations.pop(key)


def saved(file: Any, document: Document) -> bytes:
    """The file, whose properties hold the printed title and author and nothing of its template."""
    package = file.part.package
    keep_only(getattr(package, "rels", None) or package._rels, {"officeDocument"})
    xml_parts = [part._element for part in package.iter_parts() if hasattr(part, "_element")]
    for xml in xml_parts:
        # Office describes a logo by the path that it was inserted from.
        for element in xml.iter("{*}cNvPr", "{*}docPr"):
            for name in ("descr", "name"):
                if re.match(r"([A-Za-z]:|file:|\\)[\\/]|/\w", element.get(name, "")):
                    element.set(name, "")
    properties = package.core_properties
    properties.title = document.title[:255]
    properties.language = document.language_tag
    properties.author = document.author[:255]
    properties.last_modified_by, properties.comments = "", "Written by sensorykit"
    properties.created = properties.modified = datetime.datetime.now(datetime.UTC)
    content = io.BytesIO()
    file.save(content)
    return content.getvalue()
