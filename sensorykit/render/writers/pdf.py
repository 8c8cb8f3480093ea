"""Nodes written as Typst. Text only ever appears in string literals, so none of it can run.

The functions called here are defined in ``templates/panel_pdf``.
"""

import hashlib
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import median_low

from .. import captions, formulas, pictures
from ..nodes import (
    HEADINGS,
    Cell,
    Element,
    Figure,
    Formula,
    Node,
    Picture,
    Style,
    Table,
    is_blank,
    is_tag,
    plain,
    printable,
)
from . import table_layout

ROOM = (6.6, 8.2)  # the inches that a figure has on any paper
TEXT_WIDTH = 481  # points, between the margins of the narrowest paper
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
    "answer": "answer",
    "headline": "headline",
    "subheading": "subheading",
    "apart": "apart",
    "blockquote": "aside",
    "details": "aside",
    "summary": "lead",
    "dt": "lead",
    "dd": "indented",
}
_MARKS = {"br": "#linebreak()", "hr": "#rule()", "page-break": "#pagebreak(weak: true)"}
# A run that offers no place to break a line. Scripts from Thai on bring their own.
_LONG_WORD = re.compile(r"([!-\u0dff]{60,400}|[!-,.0-\u0dff]{22,400})")
_LETTERS_PER_EM = 1.5  # on the low side, since lines are seldom full
_MOST_UNBROKEN_LINES = 12  # in a table's cell. Three rows of such cells still fit on a page


def string(text: object) -> str:
    r"""A Typst string literal.

    >>> print(string('#lorem(9) "\\'))
    "#lorem(9) \"\\"
    """
    text = printable(text).replace("\\", "\\\\").replace('"', '\\"')
    return '"' + text.replace("\n", "\\n").replace("\t", " ") + '"'


def runs(blocks: list[Node]) -> list[list[Node]]:
    """Blocks in runs that share a page: headings, their only paragraph, and what it introduces."""
    groups: list[list[Node]] = []
    for block in blocks:
        last: list[Node] = groups[-1] if groups else [""]
        is_introduced = len(last) > 1 and is_tag(last[-1], "p") and _is_introducible(block)
        is_headed = is_tag(last[-1], "anchor", *HEADINGS) and not is_tag(block, "page-break")
        if is_introduced or is_headed:
            last.append(block)
        else:
            groups.append([block])
    return groups


def kind(run: list[Node]) -> str:
    """What ``paged``, in the template, may do with a run of blocks."""
    last = run[-1]
    if isinstance(last, Figure):
        return "float" if len(run) == 1 and last.number else "figure"
    if isinstance(last, Table):
        return "long" if len(last.body) > 100 else "table"
    return "break" if is_tag(last, "page-break") else "text"


def _is_introducible(node: Node) -> bool:
    return isinstance(node, Table) or (isinstance(node, Figure) and node.picture.height < 500)


def _warn_if_small(figure: Figure) -> None:
    """Say so if scaling a drawing to the page takes its usual text well below 7 points."""
    picture = figure.picture
    scale = min(72 * ROOM[0] / picture.width, 72 * ROOM[1] / picture.height)
    if picture.suffix != "svg" or scale > 0.9:
        return
    sizes = re.findall(rb"<text [^>]*font(?:-size)?: (?:\w+ )*?([\d.]+)px", picture.data)
    if sizes and (size := scale * median_low(map(float, sizes))) < 6.5:
        name = f"Figure {figure.number}" if figure.number else "A figure"
        warnings.warn(
            f"{name} is larger than the page, so its text is printed at {size:.0f} pt. "
            f"Keep it within {ROOM[0]} by {ROOM[1]} inches.",
            stacklevel=2,
        )


def _array(items: Iterable[str]) -> str:
    return "(" + "".join(f"{item}," for item in items) + ")"


@dataclass
class Writer:
    """Writes Typst markup, and collects the image files that the markup names."""

    files: dict[str, bytes] = field(default_factory=dict)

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
                _warn_if_small(node)
                caption = self._caption(node)
                return f"#panel-figure({self._image(node.picture, node.caption)}, {caption})"
            case Formula():
                return self._formula(node)
            case Table():
                return self._table(node)
        return self._element(node)

    def _file(self, svg: bytes) -> str:
        name = f"{hashlib.sha256(svg).hexdigest()[:20]}.svg"
        self.files[name] = svg
        return string(name)

    def _image(self, picture: Picture, alt: str = "") -> str:
        file = self._file(pictures.as_svg(picture))  # Typst takes only text files from memory
        return (
            f"(file: {file}, alt: {string(picture.alt or alt)}, "
            f"width: {picture.width:.3f}pt, height: {picture.height:.3f}pt)"
        )

    def _caption(self, node: Figure | Table) -> str:
        label = string(captions.label(node))
        return f"(label: {label}, body: [{self.write(node.caption)}])" if node.number else "none"

    def _formula(self, formula: Formula) -> str:
        drawing = formulas.draw(formula)
        if drawing is None:
            return self.write(formulas.as_typed(formula))
        if drawing.width > 1.5 * TEXT_WIDTH / 10:
            problem = "is too long for the page, and is printed small. Break it with align."
            warnings.warn(f"The formula {formula.tex.strip()[:30]}… {problem}", stacklevel=2)
        return (
            f"#formula({self._file(drawing.svg)}, {string(formula.tex)}, "
            f"{drawing.width:.3f}, {drawing.height:.3f}, {drawing.depth:.3f}, "
            f"display: {str(formula.display).lower()})"
        )

    def _element(self, element: Element) -> str:
        tag = element.tag
        if tag in _MARKS:
            return _MARKS[tag]
        if tag == "anchor":
            return f"#metadata(none)<{element.anchor}>" if element.anchor else ""
        if tag in ("ul", "ol"):
            items = (
                item for item in element.children if not is_blank([item]) or is_tag(item, "li")
            )
            call = "list(" if tag == "ul" else f"enum(start: {element.start}, "
            return f"#{call}" + ", ".join(f"[{self.write(item)}]" for item in items) + ")"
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
        if element.target.startswith("#"):
            return f"#link(<{element.target[1:]}>)[{body}]"
        if element.target:
            return f"#link({string(element.target)})[{body}]"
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
        parts = []
        for part in table_layout.fit(table, TEXT_WIDTH):
            head, body = (
                _array(self._row(row, part) for row in rows) for rows in (part.head, part.body)
            )
            widths = _array(f"{width:.2f}pt" for width in part.widths)
            parts.append(
                f"(head: {head}, body: {body}, widths: {widths}, "
                f"size: {part.size}pt, padding: {part.padding:.2f}pt, "
                f"is-shaded: {str(part.is_shaded).lower()})"
            )
        note = f"[{self.write(table.note)}]" if table.note else "none"
        return f"#panel-table({_array(parts)}, {self._caption(table)}, {note})"

    def _row(self, row: list[Cell], part: table_layout.Part) -> str:
        ems = [width / part.size for width in part.widths]
        return _array(self._cell(cell, em) for cell, em in zip(row, ems, strict=True) if cell.span)

    def _cell(self, cell: Cell, ems: float) -> str:
        body = _styled(self.write(cell.children), cell.style)
        arguments = [f"[{body}]", cell.style.align or "left"]
        if cell.span > 1:
            arguments.append(f"span: {cell.span}")
        if cell.style.fill:
            arguments.append(f'fill: rgb("{cell.style.fill}")')
        if cell.indent:
            arguments.append(f"indent: {cell.indent:.2f}pt")
        if cell.upright:
            arguments.append(f"upright: {cell.upright:.2f}pt")
        lines = plain(cell.children).split("\n")
        if sum(1 + len(line) // (_LETTERS_PER_EM * ems) for line in lines) > _MOST_UNBROKEN_LINES:
            arguments.append("prose: true")
        return f"entry({', '.join(arguments)})"


def _styled(body: str, style: Style) -> str:
    arguments = []
    if style.colour:
        arguments.append(f'fill: rgb("{style.colour}")')
    if style.bold:
        arguments.append('weight: "bold"')
    if style.italic:
        arguments.append('style: "italic"')
    return f"#text({', '.join(arguments)})[{body}]" if arguments else body
