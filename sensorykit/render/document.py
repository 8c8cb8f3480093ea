"""A notebook as it is printed: tags obeyed, captions numbered, title and contents found."""

import datetime
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode

from ..words import listing
from . import formulas, terminal
from .layout import AUDIENCES, PAPERS, Layout
from .markup import Reader
from .nodes import HEADINGS, Element, Figure, Formula, Node, Picture, Table, plain, walk
from .outputs import WIDGET_STATE, Outputs


@dataclass(frozen=True)
class Document:
    """What a template is given. The four parts of the title block are plain text."""

    title: str
    subtitle: str
    author: str
    date: str
    logo: Picture | None
    page_size: tuple[float, float]
    blocks: list[Node]
    contents: list[Element]


def build(notebook: NotebookNode, layout: Layout, folder: Path | None, name: str) -> Document:
    """The document, with pictures looked for in `folder` and `name` as the title of last resort."""
    notebook = for_audience(notebook, layout)
    blocks = [block for cell in read_cells(notebook, layout.show_code, folder) for block in cell]
    formulas.share_definitions(n for n in walk(blocks, into_tables=True) if isinstance(n, Formula))
    metadata = notebook.metadata
    title = layout.title or str(metadata.get("title") or "")
    first = next((block for block in _headings(blocks) if block.tag == "h1"), None)
    if first and title in ("", plain(first.children)):
        title = plain(first.children, formulas.as_text)
        blocks = [block for block in blocks if block is not first]
    contents = _outline(blocks)
    if len(contents) >= 3 and Element("contents") not in blocks:
        blocks.insert(0, Element("contents"))
    today = datetime.date.today()

    def chosen(option: str | None, otherwise: object) -> str:
        return str(otherwise or "") if option is None else str(option)

    return Document(
        title=title or name,
        subtitle=chosen(layout.subtitle, metadata.get("subtitle")),
        author=chosen(layout.author, _authors(metadata)),
        date=chosen(layout.date, metadata.get("date", f"{today.day} {today:%B %Y}")),
        logo=layout.read_logo(),
        page_size=PAPERS[layout.paper.lower()],
        blocks=blocks,
        contents=contents,
    )


def for_audience(notebook: NotebookNode, layout: Layout | None) -> NotebookNode:
    """The notebook without the cells that are meant for another audience."""
    unwanted = AUDIENCES[layout.audience if layout else "all"]
    cells = [cell for cell in notebook.cells if unwanted not in _tags(cell)]
    return NotebookNode({**notebook, "cells": cells})


def _tags(cell: NotebookNode) -> set[str]:
    return {tag.replace("_", "-") for tag in cell.metadata.get("tags", [])}


def read_cells(notebook: NotebookNode, show_code: bool, folder: Path | None) -> list[list[Node]]:
    """The printed blocks of each cell, with captioned tables and figures numbered throughout."""
    cells = [_cell(cell, notebook.metadata, show_code, folder) for cell in notebook.cells]
    counts: Counter[type] = Counter()
    for node in walk(block for cell in cells for block in cell):
        if isinstance(node, Table | Figure) and node.caption:
            counts[type(node)] += 1
            node.number = counts[type(node)]
    return cells


def _cell(
    cell: NotebookNode, metadata: Mapping[str, Any], show_code: bool, folder: Path | None
) -> list[Node]:
    tags = _tags(cell)
    marks: list[Node] = [Element(tag) for tag in ("page-break", "contents") if tag in tags]
    if "remove-cell" in tags:
        return marks
    reader, source = Reader(folder, cell.get("attachments", {})), "".join(cell.source)
    blocks: list[Node] = []
    if cell.cell_type == "code":
        if show_code and source.strip() and "remove-input" not in tags:
            language = metadata.get("language_info", {}).get("name", "python")
            blocks.append(terminal.highlighted(source, language))
        if "remove-output" not in tags:
            widgets = metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
            blocks += Outputs(reader, widgets).read(cell.outputs)
    elif "remove-input" not in tags:
        blocks = reader.markdown(source) if cell.cell_type == "markdown" else _raw(cell, reader)
    captions = cell.metadata.get("caption") or []
    bare = [node for node in walk(blocks) if isinstance(node, Table | Figure) and not node.caption]
    for node, caption in zip(
        bare, captions if isinstance(captions, list) else [captions], strict=False
    ):
        node.caption = str(caption or "")
    return marks + blocks


def _raw(cell: NotebookNode, reader: Reader) -> list[Node]:
    """A raw cell is printed as typed, unless it says that it is meant for some other format."""
    kind = cell.metadata.get("raw_mimetype") or cell.metadata.get("format") or "text/plain"
    read = {
        "text/plain": terminal.screen,
        "text/html": reader.html,
        "text/markdown": reader.markdown,
    }
    return read[kind]("".join(cell.source)) if kind in read else []


def _authors(metadata: Mapping[str, Any]) -> str:
    authors = metadata.get("authors") or metadata.get("author") or []
    authors = authors if isinstance(authors, list) else [authors]
    return listing(str(who.get("name", "") if isinstance(who, dict) else who) for who in authors)


def _headings(blocks: list[Node]) -> list[Element]:
    return [node for node in walk(blocks) if isinstance(node, Element) and node.tag in HEADINGS]


def _outline(blocks: list[Node]) -> list[Element]:
    """Rank the headings from h1, name them, aim links at them, and return the top two ranks."""
    headings = _headings(blocks)
    ranks = sorted({heading.tag for heading in headings})
    anchors: dict[str, str] = {}
    for number, heading in enumerate(headings, start=1):
        heading.tag, heading.anchor = HEADINGS[ranks.index(heading.tag)], f"section-{number}"
        anchors.setdefault(_slug(plain(heading.children)), f"#{heading.anchor}")
    for node in walk(blocks, into_tables=True):
        if isinstance(node, Element) and node.target.startswith("#"):
            node.target = anchors.get(_slug(unquote(node.target)), "")
    return [heading for heading in headings if heading.tag in HEADINGS[:2]]


def _slug(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
