"""Markdown, HTML and LaTeX read into nodes. Whatever is not named here does not get through."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, NavigableString, PageElement, Tag
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from . import pictures, styles, tables, terminal
from .nodes import (
    HEADINGS,
    Element,
    Figure,
    Formula,
    Node,
    Picture,
    Style,
    Table,
    is_blank,
    plain,
    walk,
)

BLOCKS = {*HEADINGS, "p", "div", "ul", "ol", "li", "blockquote", "pre", "hr", "details", "summary"}
BLOCKS |= {"dt", "dd", "source"}
_INLINE = {"span", "a", "strong", "em", "u", "s", "sub", "sup", "small", "mark", "code", "br"}
_SYNONYMS = (
    {"b": "strong", "ins": "u", "del": "s", "strike": "s", "figcaption": "p"}
    | dict.fromkeys(["i", "cite", "var", "dfn"], "em")
    | dict.fromkeys(["kbd", "samp", "tt"], "code")
    | dict.fromkeys(["center", "section", "article", "figure", "dl", "header", "footer"], "div")
)
_UNPRINTED = {"script", "style", "template", "noscript", "button", "select", "input", "title"}
_EMBEDDED = {"iframe", "video", "audio", "canvas", "object", "embed"}
_ENVIRONMENT = r"\\begin\{(?P<name>[a-zA-Z]+\*?)\}.+?\\end\{(?P=name)\}"
_MATH = re.compile(
    rf"\$\$(.+?)\$\$|\\\[(.+?)\\\]|\$(?P<dollar>.+?)\$|\\\((?P<round>.+?)\\\)|{_ENVIRONMENT}",
    re.DOTALL,
)
# Jupyter's other ways to write a formula: \\(x\\), \\[x\\], and $ x^2 $ where it cannot be a price.
_LOOSE = re.compile(
    r"\\\\\((.+?)\\\\\)|\\\\\[(?P<square>.+?)\\\\\]"
    r"|(?<![\d$])\$( [^\W\d] |(?=[^$]*[\\^_=])(?: [^$]+|[^$\d][^$]* ))(?<!\\)\$(?![\d$])",
    re.DOTALL,
)


def _formula_html(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    token = tokens[index]
    kind = "inline" if token.type == "math_inline" else "display"
    html = f'<span data-formula="{kind}">{escape(token.content)}</span>'
    return f"<p>{html}</p>" if token.block else html


def _loose_formula(state: Any, silent: bool) -> bool:
    found = _LOOSE.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        token = state.push("math_inline_double" if found["square"] else "math_inline", "math", 0)
        token.content = found[found.lastindex or 0]
    state.pos = found.end()
    return True


def _bars_kept(row: re.Match[str]) -> str:
    """A table's row in which the bar of ``$P(A|B)$`` does not end a cell."""
    formula = r"(?<![\d\\])\$(?![\s\d])[^$]+(?<!\s)\$(?!\d)"
    return re.sub(formula, lambda found: found[0].replace("|", r"\|"), row[0])


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(amsmath_plugin).use(tasklists_plugin)
    parser.inline.ruler.before("escape", "loose_formula", _loose_formula)
    parser.use(
        dollarmath_plugin,
        allow_space=False,  # with these two, "$5 and $6" is no formula
        allow_digits=False,
        allow_labels=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(kind, _formula_html)
    # Display mathematics may follow a line of text with no blank line between them.
    rules = parser.block.ruler
    math_block = dict(zip(rules.get_active_rules(), rules.getRules(""), strict=True))["math_block"]

    def interrupting(state: Any, start: int, end: int, silent: bool) -> bool:
        line = state.src[state.bMarks[start] : state.eMarks[start]].strip()
        if silent:
            return line == "$$" and state.getLines(state.line, start, 0, False).count("$$") % 2 == 0
        # A line that closes its own formula is left to the inline rule, whatever follows on it.
        return line.count("$$") == 1 and math_block(state, start, end, silent)

    rules.at("math_block", interrupting, {"alt": ["paragraph"]})
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # `Reader` sifts them
    return parser


_MARKDOWN = _parser()


@dataclass(frozen=True)
class Reader:
    """Reads one cell's markup, finding its pictures in `folder` and `attachments`."""

    folder: Path | None = None
    attachments: Mapping[str, Any] = field(default_factory=dict)

    def markdown(self, source: str) -> list[Node]:
        return self.html(_MARKDOWN.render(re.sub(r"(?m)^\|.*", _bars_kept, source)))

    def html(self, source: str) -> list[Node]:
        soup = BeautifulSoup(f"<!doctype html><body>{source}", "html5lib")
        styles.inline_sheets(soup)
        return _blocks(self._children(soup.find_all("body")[0]))

    def latex(self, source: str) -> list[Node]:
        """An output of formulas, or of text with formulas in it."""
        nodes: list[Node] = []
        source, done = source.strip(), 0
        for found in _MATH.finditer(source):
            inline = found["dollar"] or found["round"]
            formula = Formula(
                inline or found[1] or found[2] or found[0], not inline or found[0] == source
            )
            nodes += [re.sub(r"\s+", " ", source[done : found.start()]), formula]
            done = found.end()
        return _blocks([*nodes, source[done:]])

    def _children(self, tag: Tag, as_typed: bool = False) -> list[Node]:
        as_typed = as_typed or styles.declarations(tag).get("white-space", "").startswith("pre")
        nodes = [node for child in tag.children for node in self._read(child, as_typed)]
        inline = _SYNONYMS.get(tag.name, tag.name) in _INLINE or tag.name == "font"
        return nodes if as_typed or inline else _trimmed(nodes)

    def _read(self, tag: PageElement, as_typed: bool) -> list[Node]:
        if type(tag) is NavigableString:
            return _lines(str(tag)) if as_typed else [re.sub(r"[ \t\r\n\f]+", " ", tag)]
        if isinstance(tag, Tag) and "task-list-item-checkbox" in tag.get_attribute_list("class"):
            return ["☑" if tag.has_attr("checked") else "☐"]
        if not isinstance(tag, Tag) or tag.name in _UNPRINTED or styles.is_hidden(tag):
            return []
        if tag.has_attr("data-formula"):
            return [Formula(tag.get_text(), tag["data-formula"] == "display")]
        if tag.name in _EMBEDDED:
            return [Element("notice", ["Embedded content is not printed; see the notebook."])]
        if tag.name in ("img", "svg"):
            return [self._picture(tag)]
        if tag.name == "table":
            table = tables.read(tag, lambda cell: self._children(cell, as_typed))
            return [table] if table.head or table.body else []
        if tag.name == "pre":
            language = re.search(r'<code class="language-([^" ]+)', str(tag))
            return [terminal.highlighted(tag.get_text(), language[1] if language else "text")]
        return self._element(tag, as_typed)

    def _element(self, tag: Tag, as_typed: bool) -> list[Node]:
        name = _SYNONYMS.get(tag.name, tag.name)
        name = name if name in (BLOCKS | _INLINE) - {"source"} else "span"
        element = Element(name, self._children(tag, as_typed), styles.style_of(tag))
        if element.style.colour and name in BLOCKS:  # it was chosen to suit a background
            for part in walk(element.children):
                if isinstance(part, Element) and part.tag in HEADINGS and not part.style.colour:
                    part.style = replace(part.style, colour=element.style.colour)
        classes = tag.get_attribute_list("class")
        if "table-note" in classes:
            element.tag = "table-note"
        elif "alert" in classes:  # Jupyter's coloured boxes
            element.tag = "blockquote"
        elif name == "a" and re.match(r"(https?://|mailto:|#).", str(tag.get("href"))):
            element.target = str(tag["href"])
        elif name == "ol" and str(tag.get("start")).isdecimal():
            element.start = min(int(str(tag["start"])), 10**9)
        elif name in ("span", "a") and element.style == Style():
            return element.children
        return [element]

    def _picture(self, tag: Tag) -> Node:
        source = str(tag.get("src", ""))
        if tag.name == "svg":
            tag.attrs |= {"xmlns": pictures.SVG}
            if "xmlns:xlink" not in map(str, tag.attrs):
                tag["xmlns:xlink"] = "http://www.w3.org/1999/xlink"
            source = pictures.data_uri(str(tag).encode(), "svg")
        found = pictures.find(source, self.folder, self.attachments)
        if not isinstance(found, Picture):
            return found
        size = {**tag.attrs, **styles.declarations(tag)}
        alt = str(tag.get("alt", ""))
        found = replace(found, alt="" if re.search(r"\.\w{3,4}$", alt) else alt)  # not a file name
        picture = pictures.resized(found, size.get("width"), size.get("height"))
        return Figure(picture, str(tag["title"])) if _is_captioned(tag) else picture


def _is_captioned(image: Tag) -> bool:
    """Whether this is ``![](file "A caption")`` in a paragraph of its own."""
    return image.has_attr("title") and image.parent is not None and len(image.parent.contents) == 1


def _lines(text: str) -> list[Node]:
    return [Element("br") if part == "\n" else part for part in re.split("(\n)", text) if part]


def is_block(node: Node) -> bool:
    if isinstance(node, Element):
        return node.tag in BLOCKS or node.tag == "table-note"
    return isinstance(node, Table | Figure) or (isinstance(node, Formula) and node.display)


def _trimmed(nodes: list[Node]) -> list[Node]:
    """Without the spaces that a browser ignores: at either end of a line, and doubled ones."""

    def ends_line(index: int) -> bool:
        if not 0 <= index < len(nodes):
            return True
        return is_block(nodes[index]) or nodes[index] == Element("br")

    kept: list[Node] = []
    for index, node in enumerate(nodes):
        if isinstance(node, str):
            after_space = not kept or (isinstance(kept[-1], str) and kept[-1].endswith(" "))
            node = node.lstrip(" ") if after_space or ends_line(index - 1) else node
            node = node.rstrip(" ") if ends_line(index + 1) else node
        if node != "":
            kept.append(node)
    return kept


def _blocks(nodes: list[Node]) -> list[Node]:
    """A flat run of blocks: wrappers opened, loose text in paragraphs, lone pictures as figures."""
    runs: list[list[Node]] = [[]]
    for node in nodes:
        if is_block(node):
            runs += [[node], []]
        else:
            runs[-1].append(node)
    blocks: list[Node] = []
    for run in (run for run in runs if not is_blank(run)):
        node = run[0] if is_block(run[0]) else Element("p", _trimmed(run))
        if not isinstance(node, Element):
            blocks.append(node)
        elif node.tag == "table-note" and blocks and isinstance(blocks[-1], Table):
            blocks[-1].note = plain(node.children)
        elif node.tag in ("p", "div") and [*map(type, node.children)] == [Picture]:
            blocks += [Figure(child) for child in node.children if isinstance(child, Picture)]
        elif node.style == Style() and (
            node.tag == "div" or (node.tag == "p" and any(map(is_block, node.children)))
        ):
            blocks += _blocks(node.children)
        else:
            blocks.append(node)
    return blocks
