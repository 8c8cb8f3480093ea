"""Nodes written as HTML. No markup is copied from the notebook, so none of it can run or load."""

from html import escape

from .. import captions, formulas, pictures
from ..nodes import HEADINGS, Cell, Element, Figure, Formula, Node, Picture, Style, Table, printable
from . import fonts, table_layout
from .pdf import TEXT_WIDTH

_EM = 10  # the points of body text on paper, so that figures and tables grow with it on a screen
_PHONE = 0.8  # how far a figure may shrink before it scrolls
_LABELS = 105  # points: the widest column of row labels on a phone, where longer ones wrap
_PROSE = 170  # points: no number is this wide
_CLASSES = {"source": "pre", "notice": "span", "page-break": "div", "table-note": "p"}
_CLASSES |= {"anchor": "span", "answer": "div", "headline": "p", "apart": "span"}
_CLASSES |= {"subheading": "small"}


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
                image = _scrolling_figure(node, image)
            return f"<figure>{image}{_caption(node)}</figure>"
        case Formula():
            return _formula(node)
        case Table():
            return _table(node)
    return _element(node)


def _source(picture: Picture) -> str:
    is_drawing = picture.suffix == "svg"
    data = fonts.embedded(picture.data.decode()).encode() if is_drawing else picture.data
    return pictures.data_uri(data, picture.suffix)


def _image(picture: Picture, alt: str) -> str:
    size = f"width:{picture.width / _EM:.2f}em"
    return f'<img src="{_source(picture)}" alt="{escape(alt)}" style="{size}">'


def _scrolling_figure(figure: Figure, image: str) -> str:
    """The names of a figure's rows stay in view: a second copy, cut to them, lies on the first."""
    width = _PHONE * min(figure.picture.width, TEXT_WIDTH)
    if not 0 < figure.picture.row_labels < 0.5:
        return _scrolling(image, width)
    # Both copies come from one variable, or the page would hold the figure twice.
    css = f"--figure:url({_source(figure.picture)});--names:{figure.picture.row_labels:.3f}"
    css += f";--shape:{figure.picture.width / figure.picture.height:.4f}"
    css += f";--most:{figure.picture.width / _EM:.2f}rem"
    alt = escape(figure.picture.alt or figure.caption)
    return _scrolling(f'<div class="rows" role="img" aria-label="{alt}"></div>', width, css)


def _scrolling(html: str, points: float, css: str = "") -> str:
    """Something that needs this much width, and that says so and scrolls where it has less."""
    style = f"--needs:{points / _EM:.2f}rem;{css}"
    cue = escape(captions.fixed_words()["scroll"])
    scrolled = f'<div class="scroll" tabindex="0">{html}</div>'
    return f'<div class="wide" data-cue="{cue}" style="{style}">{scrolled}</div>'


def _caption(node: Figure | Table) -> str:
    label = f"<b>{write(captions.label(node))}.</b>"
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
    first, *others = part.widths
    labels = min(first, _LABELS)
    narrowest = [labels, *(0.7 * _PROSE if width > _PROSE else width for width in others)]
    widths = '<col class="labels">' + "".join(
        "<col>" if width > _PROSE else f'<col style="width:{width / _EM:.2f}rem">'
        for width in others
    )
    head, body = (
        "".join(f"<tr>{''.join(_cell(cell, tag, part.size) for cell in row)}</tr>" for row in rows)
        for rows, tag in ((part.head, "th"), (part.body, "td"))
    )
    style = f"font-size:{part.size / _EM:.3f}rem;--padding:{part.padding / _EM:.3f}rem"
    style += f";--most:{sum(part.widths) / _EM:.2f}rem"
    look = f'class="{"shaded" if part.is_shaded else "ruled"}" style="{style}"'
    table = f"<table {look}>{widths}<thead>{head}</thead><tbody>{body}</tbody></table>"
    # The row labels stay in view while the rest is scrolled.
    lengths = {"first": first, "fixed": labels, "last": narrowest[-1]}
    css = ";".join(f"--{name}:{points / _EM:.2f}rem" for name, points in lengths.items())
    return _scrolling(table, sum(narrowest), css)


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
