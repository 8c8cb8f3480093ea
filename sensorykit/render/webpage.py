"""Nodes written as HTML. No markup is copied from the notebook, so none of it can run or load."""

from dataclasses import replace
from html import escape

from . import fonts, formulas, pictures, tables
from .nodes import HEADINGS, Cell, Element, Figure, Formula, Node, Picture, Style, Table

_TABLE_WIDTH = 110  # characters across the page
_CLASSES = {"source": "pre", "notice": "span", "page-break": "div", "table-note": "p"}


def write(node: Node | list[Node]) -> str:
    match node:
        case list():
            return "".join(map(write, node))
        case str():
            return escape(node.encode(errors="replace").decode(), quote=False)
        case Picture():
            return _image(node, node.alt)
        case Figure():
            image = _image(node.picture, node.picture.alt or node.caption)
            return f"<figure>{image}{_caption('Figure', node)}</figure>"
        case Formula():
            return _formula(node)
        case Table():
            return _table(node)
    return _element(node)


def _image(picture: Picture, alt: str) -> str:
    data = fonts.embedded(picture.data) if picture.suffix == "svg" else picture.data
    source = pictures.data_uri(data, picture.suffix)
    # An em is the body text's 10.5 pt on paper, so a figure grows with the text on a screen.
    return f'<img src="{source}" alt="{escape(alt)}" style="width:{picture.width / 10.5:.2f}em">'


def _caption(kind: str, node: Figure | Table) -> str:
    label = f"<b>{kind} {node.number}.</b> " if node.number else ""
    return node.caption and f"<figcaption>{label}{write(node.caption)}</figcaption>"


def _formula(formula: Formula) -> str:
    drawing = formulas.draw(formula)
    if drawing is None:
        return write(Element("source" if formula.display else "code", [formula.tex.strip()]))
    return (
        f'<img class="formula{" display" * formula.display}" alt="{escape(formula.tex.strip())}" '
        f'src="{pictures.data_uri(drawing.svg, "svg")}" '
        f'style="width:{drawing.width:.3f}em;vertical-align:{-drawing.depth:.3f}em">'
    )


def _style(style: Style) -> str:
    css = {
        "color": style.colour,
        "background": style.fill,
        "font-weight": "bold" * style.bold,
        "font-style": "italic" * style.italic,
        "text-align": style.align,
    }
    text = ";".join(f"{name}:{value}" for name, value in css.items() if value)
    return text and f' style="{text}"'


def _element(element: Element) -> str:
    tag, attributes = element.tag, _style(element.style)
    if tag in ("br", "hr"):
        return f"<{tag}>"
    if tag in _CLASSES:
        tag, attributes = _CLASSES[tag], f' class="{tag}"{attributes}'
    elif tag in HEADINGS:  # h1 is the title's
        tag = f"h{min(int(tag[1]) + 1, 6)}"
        attributes += element.anchor and f' id="{element.anchor}"'
    elif element.target:
        attributes += f' href="{escape(element.target)}"'
    elif element.start != 1:
        attributes += f' start="{element.start}"'
    return f"<{tag}{attributes}>{write(element.children)}</{tag}>"


def _table(table: Table) -> str:
    grids = "".join(map(_grid, tables.parts(table, _TABLE_WIDTH)))
    note = table.note and f'<p class="table-note">{write(table.note)}</p>'
    return f'<figure class="table">{_caption("Table", table)}{grids}{note}</figure>'


def _grid(table: Table) -> str:
    tails = tables.tails(table)
    room: dict[int, tuple[int, int]] = {}
    for (_, x), (number, tail) in tails.items():
        before, after = room.get(x, (0, 0))
        room[x] = max(before, len(number)), max(after, len(tail))

    def centred(cell: Cell, x: int) -> Cell:
        return replace(cell, style=replace(cell.style, align="center")) if x in room else cell

    def body_cell(cell: Cell, y: int, x: int) -> str:
        content = write(cell.children)
        if x in room:
            content = "".join(
                f'<span class="{name}" style="width:{width}ch">{write(text)}</span>'
                for name, width, text in zip(("number", "tail"), room[x], tails[y, x], strict=True)
            )
        return _cell(centred(cell, x), "th" if x < table.labels else "td", content)

    def head_cell(cell: Cell, x: int) -> str:
        return _cell(centred(cell, x), "th", write(cell.children))

    head = "".join(
        f"<tr>{''.join(head_cell(cell, x) for x, cell in enumerate(row))}</tr>"
        for row in table.head
    )
    body = "".join(
        f"<tr>{''.join(body_cell(cell, y, x) for x, cell in enumerate(row))}</tr>"
        for y, row in enumerate(table.body)
    )
    return f'<div class="scroll"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>'


def _cell(cell: Cell, tag: str, content: str) -> str:
    if not cell.span:
        return ""
    attributes = f' colspan="{cell.span}"' * (cell.span > 1)
    attributes += ' class="whole"' * tables.stays_whole(cell)
    return f"<{tag}{attributes}{_style(cell.style)}>{content}</{tag}>"
