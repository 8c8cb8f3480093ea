"""Nodes written as HTML. No markup is copied from the notebook, so none of it can run or load."""

from html import escape

from .. import formulas, pictures
from ..nodes import HEADINGS, Cell, Element, Figure, Formula, Node, Picture, Style, Table, printable
from . import fonts, table_layout
from .pdf import TEXT_WIDTH

_EM = 9  # the points of body text on paper, so that figures and tables grow with it on a screen
_PROSE = 170  # points: no number is this wide
_CLASSES = {"source": "pre", "notice": "span", "page-break": "div", "table-note": "p"}
_CLASSES["anchor"] = "span"


def write(node: Node | list[Node]) -> str:
    match node:
        case list():
            return "".join(map(write, node))
        case str():
            return escape(printable(node), quote=False)
        case Picture():
            return _image(node, node.alt)
        case Figure():
            image = _image(node.picture, node.picture.alt or node.caption)
            if b"</text>" in node.picture.data:  # its text must stay readable on a phone
                image = _scrolling(image, 0.72 * min(node.picture.width, TEXT_WIDTH))
            return f"<figure>{image}{_caption(node)}</figure>"
        case Formula():
            return _formula(node)
        case Table():
            return _table(node)
    return _element(node)


def _image(picture: Picture, alt: str) -> str:
    data = (
        fonts.embedded(picture.data.decode()).encode() if picture.suffix == "svg" else picture.data
    )
    source = pictures.data_uri(data, picture.suffix)
    return f'<img src="{source}" alt="{escape(alt)}" style="width:{picture.width / _EM:.2f}em">'


def _scrolling(html: str, points: float, css: str = "") -> str:
    """Something that needs this much width, and that says so and scrolls where it has less."""
    style = f"--needs:{points / _EM:.2f}rem;{css}"
    return f'<div class="wide" style="{style}"><div class="scroll" tabindex="0">{html}</div></div>'


def _caption(node: Figure | Table) -> str:
    label = f"<b>{type(node).__name__} {node.number}.</b>"
    return f"<figcaption>{label} {write(node.caption)}</figcaption>" if node.caption else ""


def _formula(formula: Formula) -> str:
    drawing = formulas.draw(formula)
    if drawing is None:
        return write(formulas.as_typed(formula))
    kind = "formula display" if formula.display else "formula"
    return (
        f'<img class="{kind}" alt="{escape(formula.tex.strip())}" '
        f'src="{pictures.data_uri(drawing.svg, "svg")}" '
        f'style="width:{drawing.width:.3f}em;vertical-align:{-drawing.depth:.3f}em">'
    )


def _style(style: Style, indent: str = "") -> str:
    css = {
        "text-indent": indent,
        "color": style.colour,
        "background": style.fill,
        "font-weight": "bold" if style.bold else "",
        "font-style": "italic" if style.italic else "",
        "text-align": style.align,
    }
    text = ";".join(f"{name}:{value}" for name, value in css.items() if value)
    return f' style="{text}"' if text else ""


def _element(element: Element) -> str:
    tag, attributes = element.tag, _style(element.style)
    if tag in ("br", "hr"):
        return f"<{tag}>"
    if tag in _CLASSES:
        tag, attributes = _CLASSES[tag], f' class="{tag}"{attributes}'
    elif tag in HEADINGS:  # h1 is the title's
        tag = f"h{min(int(tag[1]) + 1, 6)}"
    elif tag == "details":  # or it would be missing from a printed copy
        attributes += " open"
    elif element.target:
        attributes += f' href="{escape(element.target)}"'
    elif element.start != 1:
        attributes += f' start="{element.start}"'
    if element.anchor:
        attributes += f' id="{escape(element.anchor)}"'
    return f"<{tag}{attributes}>{write(element.children)}</{tag}>"


def _table(table: Table) -> str:
    grids = "".join(map(_grid, table_layout.fit(table, TEXT_WIDTH)))
    note = f'<p class="table-note">{write(table.note)}</p>' if table.note else ""
    return f'<figure class="table">{_caption(table)}{grids}{note}</figure>'


def _grid(part: table_layout.Part) -> str:
    # A column of sentences takes whatever a narrow screen leaves, and wraps further.
    widths = "".join(
        "<col>" if width > _PROSE else f'<col style="width:{width / _EM:.2f}rem">'
        for width in part.widths
    )
    least = sum(_PROSE / 2 if width > _PROSE else width for width in part.widths)
    head, body = (
        "".join(f"<tr>{''.join(_cell(cell, tag, part.size) for cell in row)}</tr>" for row in rows)
        for rows, tag in ((part.head, "th"), (part.body, "td"))
    )
    style = f"font-size:{part.size / _EM:.3f}rem;--padding:{part.padding / _EM:.3f}rem"
    style += f";--most:{sum(part.widths) / _EM:.2f}rem"
    table = f'<table style="{style}">{widths}<thead>{head}</thead><tbody>{body}</tbody></table>'
    # A narrow column of labels stays in view while the rest is scrolled.
    fixed = part.widths[0] if part.widths[0] < 100 else 0
    css = f"--fixed:{fixed / _EM:.2f}rem;--last:{part.widths[-1] / _EM:.2f}rem"
    return _scrolling(table, least, css + (";--labels:sticky" if fixed else ""))


def _cell(cell: Cell, tag: str, size: float) -> str:
    if not cell.span:
        return ""
    tag, content = "th" if cell.is_label else tag, write(cell.children)
    if cell.upright:
        content = (
            f'<span class="upright" style="height:{cell.upright / size:.2f}em">{content}</span>'
        )
    span = f' colspan="{cell.span}"' if cell.span > 1 else ""
    indent = f"{cell.indent / size:.2f}em" if cell.indent else ""
    return f"<{tag}{span}{_style(cell.style, indent)}>{content}</{tag}>"
