"""A notebook as it is printed: tags obeyed, captions numbered, title and contents found."""

import datetime
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from babel import Locale
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from .. import languages, words
from ..errors import DataError
from ..messages import in_language, message, plural, worded
from ..show import TABLE_DATA
from . import captions, formulas, pictures
from .layout import AUDIENCES, MEDIA, PAPERS, Layout
from .nodes import (
    HEADINGS,
    Element,
    Figure,
    Formula,
    Node,
    Picture,
    Table,
    is_tag,
    notice,
    plain,
    printable,
    walk,
)
from .parsing import widgets
from .parsing.cell_outputs import OutputReader
from .parsing.markup import MarkupReader


@dataclass(frozen=True)
class Document:
    """What a writer or a template is given. The parts of the title block are plain text."""

    title: str
    subtitle: str
    kind: str  # of the study, and its `description` in one line, both from `show.subtitle`
    description: str
    author: str
    date: str
    language: str
    logo: Picture | None
    page_size: tuple[float, float]
    blocks: list[Node]
    contents: list[Element]
    is_chosen: bool  # whether tags picked the cells of a deck, so that all they say is shown
    is_clients_report: bool  # whether this is a client's copy of one of our reports
    results: list[Table]  # the tables that code made, with those of `show` that a tag hides

    @property
    def locale(self) -> Locale:
        return languages.locale(self.language)

    @property
    def language_tag(self) -> str:
        """The language as HTML and Office name it, such as "pt-BR"."""
        return str(self.locale).replace("_", "-")

    @property
    def words(self) -> dict[str, str]:
        return captions.fixed_words()

    @property
    def byline(self) -> str:
        return "  ·  ".join(filter(None, [self.author, self.date]))


def build(
    notebook: NotebookNode,
    layout: Layout | None,
    folder: Path | None,
    name: str = "Notebook",
    medium: str = "page",
) -> Document:
    """The document, with pictures looked for in `folder` and `name` as the title of last resort."""
    layout = _completed(layout or Layout(), notebook.metadata)
    with languages.using(str(layout.language)):
        return _built(notebook, layout, folder, name, medium)


def _built(
    notebook: NotebookNode, layout: Layout, folder: Path | None, name: str, medium: str
) -> Document:
    cells = _cells_for(str(layout.audience), medium, notebook)
    blocks: list[Node] = [*_unfinished(notebook, cells)]
    results: list[Table] = []
    appendix: list[Node] = [Element("appendix")] if medium == "slide" else []
    for cell in cells:
        printed = _read(cell, notebook, bool(layout.show_code), folder)
        if medium == "slide" and "slide-appendix" in tags(cell):
            appendix += printed
        elif "workbook-only" not in tags(cell):
            blocks += printed
        if cell.cell_type == "code":
            results += [node for node in walk(printed) if isinstance(node, Table)] or _hidden(cell)
    blocks += appendix
    for kind in (Table, Figure):
        captioned = [n for n in walk(blocks) if isinstance(n, kind) and n.caption]
        for number, node in enumerate(captioned, start=1):
            node.number = number
    formulas.share_definitions(n for n in walk(blocks, into_tables=True) if isinstance(n, Formula))
    title = layout.title
    if medium == "slide" and not title and (heading := _opening_heading(notebook)):
        title = plain(heading.children, formulas.as_text)  # its cell need not be in the deck
    opening = next((n for n in walk(blocks) if isinstance(n, Table) or _is_text(n)), None)
    if is_tag(opening, "h1") and title in ("", plain(opening.children, formulas.as_text)):
        title = plain(opening.children, formulas.as_text)
        blocks = [block for block in blocks if block is not opening]
    contents = _outline(blocks)
    wants_contents = notebook.metadata.get("contents", len(contents) >= 3)
    if wants_contents and Element("contents") not in blocks:
        blocks.insert(0, Element("contents"))
    about = _title_block(cells)
    title = title or (worded(message("Report")) if layout.audience == "client" else name)
    return Document(
        title=printable(title),
        kind=printable("" if about["kind"] == title else about["kind"]),
        description=printable(about["description"]),
        language=str(layout.language),
        subtitle=printable(layout.subtitle),
        author=printable(layout.author),
        date=printable(layout.date),
        logo=layout.read_logo() or _saved_logo(notebook.metadata),
        page_size=PAPERS[str(layout.paper).lower()],
        blocks=blocks,
        contents=contents,
        is_chosen=any("slide" in tags(cell) for cell in cells),
        is_clients_report=layout.audience == "client" and _is_ours(notebook),
        results=results,
    )


def tags(cell: NotebookNode) -> set[str]:
    return {re.sub("[_ ]", "-", tag.lower()) for tag in cell.metadata.get("tags", [])}


def failure(index: int, cell: NotebookNode, kind: str, text: str) -> DataError:
    """The error that stops a report. One of our own already names its cause and its remedy."""
    start = cell.source.strip().partition("\n")[0][:60]
    place = "" if kind == "DataError" else f"Cell {index + 1} ({start}) failed. {kind}: "
    return DataError(place + strip_ansi(text))


def _unfinished(notebook: NotebookNode, printed: list[NotebookNode]) -> list[Element]:
    """Refuse a notebook with a failed cell, even a hidden one, and own up to any not yet run."""
    not_run = 0
    for index, cell in enumerate(notebook.cells):
        for output in cell.get("outputs", []):
            if output["output_type"] == "error" and "raises-exception" not in tags(cell):
                error = failure(index, cell, output["ename"], output["evalue"])
                raise DataError(
                    f"{error}\nNothing was exported. Mend cell {index + 1} and run the notebook "
                    "again, or tag that cell raises-exception."
                )
    for cell in printed:
        is_printed = tags(cell).isdisjoint(["skip-execution", "remove-cell"])
        if cell.cell_type == "code" and cell.source.strip() and is_printed:
            not_run += not cell.outputs and cell.execution_count is None
    warning = plural(
        "Results may be missing: the notebook was saved with {n} cell not run.",
        "Results may be missing: the notebook was saved with {n} cells not run.",
        not_run,
    )
    return [notice(warning)] if not_run else []


def _completed(layout: Layout, metadata: Mapping[str, Any]) -> Layout:
    """The layout, with each open option taken from the notebook or else given its default."""
    ours, today = metadata.get("sensorykit", {}), datetime.date.today()
    authors = metadata.get("authors") or metadata.get("author") or []
    authors = authors if isinstance(authors, list) else [authors]
    names = [str(a.get("name", "") if isinstance(a, dict) else a) for a in authors]
    audience = layout.audience or ours.get("audience") or "all"
    language = layout.language or languages.checked(ours.get("language") or languages.current())
    source = "" if audience == "client" else ours.get("data_name", "")
    saved: dict[str, Any] = {
        "title": metadata.get("title") or "",
        "subtitle": metadata.get("subtitle", source) or "",
        "author": in_language(words.listing(names), language),
        "date": metadata.get("date", in_language(words.date(today), language)) or "",
        "paper": ours.get("paper") or "a4",
        "show_code": ours.get("show_code", False),
        "audience": audience,
        "language": language,
    }
    return replace(layout, **{k: v for k, v in saved.items() if getattr(layout, k) is None})


def _opening_heading(notebook: NotebookNode) -> Element | None:
    prose = (cell for cell in notebook.cells if cell.cell_type == "markdown")
    first = next(prose, None)
    if first is None or not tags(first).isdisjoint(["remove-cell", "for-panel", "for-client"]):
        return None
    blocks = MarkupReader().markdown(first.source)
    return next((block for block in blocks[:1] if is_tag(block, "h1")), None)


def _title_block(cells: list[NotebookNode]) -> Mapping[str, str]:
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    ours = (output.get("metadata", {}).get("sensorykit", {}) for output in outputs)
    blocks = (about["title_block"] for about in ours if "title_block" in about)
    return next(blocks, {"kind": "", "description": ""})


def _saved_logo(metadata: Mapping[str, Any]) -> Picture | None:
    source = metadata.get("sensorykit", {}).get("logo")
    logo = source and pictures.find(source, None, {})
    if isinstance(logo, Element):
        raise DataError("The logo in the notebook's metadata is damaged. Give the logo again.")
    return replace(logo, alt="Logo") if logo else None


def _is_ours(notebook: NotebookNode) -> bool:
    return "report" in notebook.metadata.get("sensorykit", {})


def _cells_for(audience: str, medium: str, notebook: NotebookNode) -> list[NotebookNode]:
    cells = [cell for cell in notebook.cells if tags(cell).isdisjoint(AUDIENCES[audience])]
    if audience == "client" and len(cells) == len(notebook.cells) and not _is_ours(notebook):
        warning = "No cell is tagged for-panel, so the client's copy holds the whole notebook."
        warnings.warn(warning, stacklevel=2)
    if medium == "slide" and any("slide" in tags(cell) for cell in notebook.cells):
        cells = [cell for cell in cells if "slide" in tags(cell)]
    return [cell for cell in cells if tags(cell).isdisjoint(MEDIA[medium])]


def _read(
    cell: NotebookNode, notebook: NotebookNode, show_code: bool, folder: Path | None
) -> list[Node]:
    tagged = tags(cell)
    marks: list[Node] = [Element(tag) for tag in ("page-break", "contents") if tag in tagged]
    if "remove-cell" in tagged:
        return marks
    reader = MarkupReader(folder, cell.get("attachments", {}))
    source = "" if "remove-input" in tagged else cell.source
    blocks: list[Node] = []
    if cell.cell_type == "markdown":
        blocks = reader.markdown(source)
    elif cell.cell_type == "raw":  # as typed, unless it is meant for some other format
        kind = cell.metadata.get("raw_mimetype") or cell.metadata.get("format") or "text/plain"
        ways = {"plain": reader.printout, "html": reader.html, "markdown": reader.markdown}
        read = ways.get(kind.removeprefix("text/"))
        blocks = read(source) if read else []
    elif show_code:
        blocks = reader.code(source, notebook.metadata.get("language_info", {}).get("name", "py"))
    if cell.cell_type == "code" and "remove-output" not in tagged:
        blocks += OutputReader(reader, widgets.WidgetState.of(notebook)).read(cell.outputs)
    captions = cell.metadata.get("caption") or []
    captions = captions if isinstance(captions, list) else [captions]
    bare = [node for node in walk(blocks) if isinstance(node, Table | Figure) and not node.caption]
    for node, caption in zip(bare, captions, strict=False):
        node.caption = str(caption or "")
    return marks + blocks


def _hidden(cell: NotebookNode) -> list[Table]:
    bundles = (output.get("data", {}) for output in cell.outputs)
    return [Table([], [], 0, unrounded=data[TABLE_DATA]) for data in bundles if TABLE_DATA in data]


def _is_text(node: Node) -> bool:
    return is_tag(node, "p", "ul", "ol", *HEADINGS) and not any(
        is_tag(child, "notice") or isinstance(child, Picture) for child in node.children[:1]
    )


def _outline(blocks: list[Node]) -> list[Element]:
    """Rank the headings from h1, aim links at them and at anchors, and return the top two ranks."""
    headings = [node for node in walk(blocks) if is_tag(node, *HEADINGS)]
    # A `#` among sections that begin with `##` is one more section, and not their parent.
    top = [heading.tag for heading in headings if heading.tag in ("h1", "h2")]
    if top[:1] == ["h2"] or top.count("h1") == 1:
        for heading in headings:
            heading.tag = max(heading.tag, "h2")
    ranks = sorted({heading.tag for heading in headings})
    places: dict[str, str] = {}
    for number, heading in enumerate(headings, start=1):
        heading.tag = HEADINGS[ranks.index(heading.tag)]
        heading.anchor = f"section-{number}"
        inside = [child for child in heading.children if is_tag(child, "anchor")]
        heading.children = [child for child in heading.children if child not in inside]
        for name in (plain(heading.children), *(anchor.anchor for anchor in inside)):
            places.setdefault(_slug(name), f"#{heading.anchor}")
    anchors = [node for node in walk(blocks) if is_tag(node, "anchor")]
    for number, anchor in enumerate(anchors, start=1):
        places[_slug(anchor.anchor)] = f"#place-{number}"
        anchor.anchor = f"place-{number}"
    for node in walk(blocks, into_tables=True):
        if isinstance(node, Element) and node.target.startswith("#"):
            node.target = places.get(_slug(unquote(node.target)), "")
    listed = (heading for heading in headings if heading.tag in HEADINGS[:2])
    return list(dropwhile(lambda heading: heading.tag != "h1", listed))


def _slug(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
