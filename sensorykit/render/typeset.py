"""Nodes written as Typst. Text only ever appears in string literals, so none of it can run.

The functions called here are defined in ``templates/panel_pdf``.
"""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from .. import legibility
from ..errors import DataError
from ..show import is_number
from . import formulas, tables
from .nodes import HEADINGS, Cell, Element, Figure, Formula, Node, Picture, Style, Table, plain

MAX_CELLS = 50_000  # about 80 pages of numbers, for which Typst needs 2 GB
_CALLS = {
    "strong": "strong",
    "em": "emph",
    "u": "underline",
    "s": "strike",
    "sub": "sub",
    "sup": "super",
    "mark": "highlight",
    "small": "small-print",
    "code": "inline-code",
    "notice": "notice",
    "blockquote": "aside",
    "details": "aside",
    "summary": "lead",
    "dt": "lead",
    "dd": "indented",
}
_MARKS = {"br": "#linebreak()", "hr": "#rule()", "page-break": "#pagebreak(weak: true)"}
# A run that offers no place to break a line. Scripts from Thai on bring their own.
_LONG_WORD = re.compile(r"([!-\u0dff]{60,400}|[!-,.0-\u0dff]{22,400})")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def string(text: object) -> str:
    r"""A Typst string literal.

    >>> print(string('#lorem(9) "\\'))
    "#lorem(9) \"\\"
    """
    text = _CONTROL.sub("", str(text)).replace("\\", "\\\\").replace('"', '\\"')
    return '"' + text.replace("\n", "\\n").replace("\t", " ") + '"'


def is_introduction(node: Node, before: object, after: object) -> bool:
    """Whether this is a heading's only paragraph, before a table or figure with room for both."""
    return (
        isinstance(node, Element)
        and node.tag == "p"
        and isinstance(before, Element)
        and before.tag in HEADINGS
        and (isinstance(after, Table) or (isinstance(after, Figure) and after.picture.height < 500))
    )


def _array(items: Iterable[str]) -> str:
    return "(" + "".join(f"{item}," for item in items) + ")"


@dataclass
class Writer:
    """Writes Typst markup, and collects the image files that the markup names."""

    files: dict[str, bytes] = field(default_factory=dict)
    cells: int = 0

    def write(self, node: Node | list[Node]) -> str:
        match node:
            case list():
                return "".join(map(self.write, node))
            case str():
                return "".join(
                    f"#long-word({string(part)})" if index % 2 else f"#{string(part)}"
                    for index, part in enumerate(_LONG_WORD.split(node))
                    if part
                )
            case Picture():
                return f"#picture({self._image(node)})"
            case Figure():
                legibility.warn_if_small(node)
                caption = self._caption("Figure", node)
                return f"#panel-figure({self._image(node.picture, node.caption)}, {caption})"
            case Formula():
                return self._formula(node)
            case Table():
                return self._table(node)
        return self._element(node)

    def _file(self, data: bytes, suffix: str) -> str:
        name = f"{hashlib.sha256(data).hexdigest()[:20]}.{suffix}"
        self.files[name] = data
        return string(name)

    def _image(self, picture: Picture, alt: str = "") -> str:
        file = self._file(picture.data, picture.suffix)
        return (
            f"(file: {file}, alt: {string(picture.alt or alt)}, "
            f"width: {picture.width:.3f}pt, height: {picture.height:.3f}pt)"
        )

    def _caption(self, kind: str, node: Figure | Table) -> str:
        if node.number is None:
            return f"(label: none, body: [{self.write(node.caption)}])" if node.caption else "none"
        return f'(label: "{kind} {node.number}", body: [{self.write(node.caption)}])'

    def _formula(self, formula: Formula) -> str:
        drawing = formulas.draw(formula)
        if drawing is None:
            return self.write(
                Element("source" if formula.display else "code", [formula.tex.strip()])
            )
        return (
            f"#formula({self._file(drawing.svg, 'svg')}, {string(formula.tex)}, "
            f"{drawing.width:.3f}, {drawing.height:.3f}, {drawing.depth:.3f}, "
            f"display: {str(formula.display).lower()})"
        )

    def _element(self, element: Element) -> str:
        tag = element.tag
        if tag in _MARKS:
            return _MARKS[tag]
        if tag in ("ul", "ol"):
            items = (item for item in element.children if not isinstance(item, str) or item.strip())
            call = "list(" if tag == "ul" else f"enum(start: {element.start}, "
            return f"#{call}{', '.join(f'[{self.write(item)}]' for item in items)})"
        if tag in ("pre", "source"):
            return self._monospaced(element)
        body = _styled(self.write(element.children), element.style)
        if tag in ("p", "div"):
            return self._paragraph(element, body)
        if element.style.fill:
            body = f'#highlight(fill: rgb("{element.style.fill}"))[{body}]'
        if tag in HEADINGS:
            label = f"<{element.anchor}>" if element.anchor else ""
            return f"#heading(level: {tag[1]}, outlined: {str(bool(label)).lower()})[{body}]{label}"
        if element.target:
            inside = element.target.startswith("#")
            return (
                f"#link({f'<{element.target[1:]}>' if inside else string(element.target)})[{body}]"
            )
        return f"#{_CALLS[tag]}[{body}]" if tag in _CALLS else body

    def _monospaced(self, element: Element) -> str:
        lines = plain(element.children).split("\n")
        # An empty box lets a line of code with no spaces break between two tokens.
        joint = "#box()" if any(len(word) > 60 for line in lines for word in line.split()) else ""
        body = joint.join(map(self.write, element.children))
        call = "printout" if element.tag == "pre" else "source-code"
        return f"#{call}({len(lines)}, {max(map(len, lines))})[{body}]"

    def _paragraph(self, element: Element, body: str) -> str:
        style = element.style
        if style.align:
            body = f"#align({style.align})[{body}]"
        if style.fill:
            return f'#block(width: 100%, inset: 6pt, fill: rgb("{style.fill}"))[{body}]'
        words = plain(element.children)
        if words.endswith(":") and len(words) < 400:  # it introduces what follows
            return f"#block(sticky: true)[{body}]"
        return f"#parbreak(){body}#parbreak()"

    def _table(self, table: Table) -> str:
        self.cells += sum(map(len, table.body))
        if self.cells > MAX_CELLS:
            raise DataError(
                f"The tables have over {MAX_CELLS:,} cells, too many for a PDF. Show part of the "
                "largest with .head(), tag its cell remove-output, or make the HTML report."
            )
        tails = tables.tails(table)
        head = (_array(self._cell(cell, None, fixed=False) for cell in row) for row in table.head)
        body = (
            _array(
                self._cell(cell, tails.get((y, x)), fixed=is_number(plain(cell.children)))
                for x, cell in enumerate(row)
            )
            for y, row in enumerate(table.body)
        )
        note = f"[{self.write(table.note)}]" if table.note else "none"
        return (
            f"#panel-table({_array(head)}, {_array(body)}, labels: {table.labels}, note: {note}, "
            f"caption: {self._caption('Table', table)})"
        )

    def _cell(self, cell: Cell, parts: tuple[str, str] | None, *, fixed: bool) -> str:
        def content(nodes: Node | list[Node]) -> str:
            return f"[{_styled(self.write(nodes), cell.style)}]"

        options = [content(parts[0] if parts else cell.children), cell.style.align or "left"]
        if parts:
            options.append(f"tail: {content(parts[1])}")
        if cell.span != 1:
            options.append(f"span: {cell.span}")
        if cell.style.fill:
            options.append(f'fill: rgb("{cell.style.fill}")')
        if len(plain(cell.children)) > 200:
            options.append("prose: true")
        if fixed or parts:
            options.append("fixed: true")
        return f"entry({', '.join(options)})"


def _styled(body: str, style: Style) -> str:
    options = [f'fill: rgb("{style.colour}")'] if style.colour else []
    options += ['weight: "bold"'] * style.bold + ['style: "italic"'] * style.italic
    return f"#text({', '.join(options)})[{body}]" if options else body
