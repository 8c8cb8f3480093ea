"""Markdown, HTML and LaTeX read into nodes. Whatever is not named here does not get through."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from typing import Any
from uuid import uuid4

from bs4 import BeautifulSoup, NavigableString, PageElement, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.tasklists import tasklists_plugin
from nbconvert.filters import ansi2html
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from ...messages import message, worded
from .. import pictures
from ..nodes import (
    BLOCKS,
    HEADINGS,
    HTML_BLOCKS,
    Element,
    Figure,
    Formula,
    Node,
    Picture,
    Style,
    Table,
    is_blank,
    is_block,
    is_tag,
    plain,
    walk,
)
from . import html_tables, styles

_INLINE = {"span", "a", "strong", "em", "u", "s", "sub", "sup", "small", "mark", "code", "br"}
_SYNONYMS = (
    {"b": "strong", "ins": "u", "del": "s", "strike": "s", "figcaption": "p"}
    | dict.fromkeys(["i", "cite", "var", "dfn"], "em")
    | dict.fromkeys(["kbd", "samp", "tt"], "code")
    | dict.fromkeys(["center", "section", "article", "figure", "dl", "header", "footer"], "div")
)
_OUR_CLASSES = {"sk-answer": "answer", "sk-headline": "headline", "table-note": "table-note"}
_OUR_CLASSES |= {"sk-apart": "apart", "sk-subheading": "subheading"}
_UNPRINTED = {"script", "style", "template", "noscript", "button", "select", "input", "title"}
_EMBEDDED = {"iframe", "video", "audio", "canvas", "object", "embed"}
_ANSI = {"red": "#b3261e", "green": "#00704f", "yellow": "#8a6500", "blue": "#00639b"}
_ANSI |= {"magenta": "#8e3b8a", "cyan": "#00747a"}
_ANSI_SHEET = ".ansi-bold {font-weight: bold}" + "".join(
    f".ansi-{name}-fg, .ansi-{name}-intense-fg {{color: {ink}}}" for name, ink in _ANSI.items()
)
# As in Jupyter, formulas are lifted out before Markdown is read, and so are found in HTML too.
_FORMULA = re.compile(
    r"""(?P<text> (?P<fence>```+|~~~+) .*? (?P=fence) | (?P<ticks>`+) (?:(?!\n\s*\n).)*? (?P=ticks)
                | <(?P<tag>code|pre|script)\b .*? </(?P=tag)> | \\\$ | \\\\(?=\$) )
    | \$\$ (?P<display> (?:(?!\n\s*\n).)+? ) \$\$
    | \\\\\[ (?P<square> .+? ) \\\\\]
    | \\\\\( (?P<round> .+? ) \\\\\)
    | (?P<environment> \\begin\{(?P<name>[a-zA-Z]+\*?)\} .+? \\end\{(?P=name)\} )
    # Dollars beside a digit, or with a space inside and no sign of mathematics, are prices.
    | (?<!\d) \$ (?! [ ] (?![^\W\d][ ]\$ | [^$]*[\\^_=]) | \d[^$]*\s\$ )
      (?! [^$\\^_=]{4,}\s\$ ) (?P<inline> (?:\\.|(?!\n\s*\n|</\w)[^$\\`])+ ) \$ (?!\d)""",
    re.DOTALL | re.VERBOSE,
)
_LIFTED = f"formula{uuid4().hex}n"  # a word that no text holds


def _highlighted(code: str, language: str, _: str = "") -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return escape(code)
    return highlight(code, lexer, HtmlFormatter(nowrap=True, noclasses=True, style="default"))


_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(tasklists_plugin)
_MARKDOWN.validateLink = lambda url: True  # type: ignore[method-assign]  # `MarkupReader` sifts them
_MARKDOWN.options["highlight"] = _highlighted


def _with_formulas(source: str, to_html: Callable[[str], str]) -> str:
    """The HTML of some text, whose formulas `to_html` never sees."""
    formulas: list[re.Match[str]] = []

    def lift(match: re.Match[str]) -> str:
        if match["text"]:
            return match[0]
        formulas.append(match)
        return f"{_LIFTED}{len(formulas) - 1}x"

    def put_back(place: re.Match[str]) -> str:
        if place[1] is None:  # in code or in a tag's attributes it stays as typed
            return re.sub(rf"{_LIFTED}(\d+)x", lambda n: escape(formulas[int(n[1])][0]), place[0])
        match = formulas[int(place[1])]
        kind = "inline" if match.lastgroup in ("inline", "round") else "display"
        tex = re.sub(r"\n *> ?", "\n", match[match.lastgroup or 0])  # it may stand in a quotation
        return f'<span data-formula="{kind}">{escape(tex)}</span>'

    html = to_html(_FORMULA.sub(lift, source))
    return re.sub(rf"(?s){_LIFTED}(\d+)x|<pre.*?</pre>|<[^>]*>", put_back, html)


@dataclass(frozen=True)
class MarkupReader:
    """Reads one cell's markup, finding its pictures in `folder` and `attachments`."""

    folder: Path | None = None
    attachments: Mapping[str, Any] = field(default_factory=dict)

    def markdown(self, source: str) -> list[Node]:
        return self.html(_with_formulas(source, _MARKDOWN.render))

    def html(self, source: str) -> list[Node]:
        soup = BeautifulSoup(f"<!doctype html><body>{source}", "html5lib")
        styles.inline_sheets(soup)
        return _blocks(self._children(soup.find_all("body")[0]))

    def latex(self, source: str) -> list[Node]:
        """An output of formulas, or of text with formulas in it."""
        source = re.sub(r"(?<!\\)\\[][()]", r"\\\g<0>", source.strip())
        source = re.sub(r"^\$([^$]+)\$$", r"$$\1$$", source)  # alone, it is set apart
        return self.html(_with_formulas(source, escape))

    def code(self, source: str, language: str) -> list[Node]:
        return self.html(f"<pre>{_highlighted(source, language)}</pre>")

    def printout(self, text: str) -> list[Node]:
        """Monospaced text in its ANSI colours."""
        text = re.sub(r"^\s*\n", "", text).rstrip().expandtabs()
        if "\x1b" not in text:
            return [Element("pre", [text])] if text else []
        blocks = self.html(f"<style>{_ANSI_SHEET}</style><pre>{ansi2html(text)}</pre>")
        return [replace(block, tag="pre") for block in blocks if is_tag(block, "source")]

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
            return [
                Element(
                    "notice",
                    [worded(message("Embedded content is not printed; see the notebook."))],
                )
            ]
        if tag.name in ("img", "svg"):
            return [self._picture(tag)]
        if tag.name == "table":
            table = html_tables.read(tag, lambda cell: self._children(cell, as_typed))
            return [table, *html_tables.left_out(tag)] if table.head or table.body else []
        if tag.name == "pre":
            for code in tag.find_all("code"):
                code.unwrap()
            nodes = self._children(tag, as_typed=True)
            while nodes and is_blank(nodes[-1:]):
                nodes.pop()
            return [Element("source", nodes)]
        nodes = self._element(tag, as_typed)
        # A table's labels are printed again in each of its parts, so a link cannot lead there.
        if (name := tag.get("id") or tag.get("name")) and not tag.find_parent("table"):
            nodes.insert(0, Element("anchor", anchor=str(name)))
        return nodes

    def _element(self, tag: Tag, as_typed: bool) -> list[Node]:
        name = _SYNONYMS.get(tag.name, tag.name)
        name = name if name in HTML_BLOCKS | _INLINE else "span"
        element = Element(name, self._children(tag, as_typed), styles.style_of(tag))
        if element.style.colour and name in BLOCKS:  # it was chosen to suit a background
            for part in walk(element.children):
                if is_tag(part, *HEADINGS) and not part.style.colour:
                    part.style = replace(part.style, colour=element.style.colour)
        classes = tag.get_attribute_list("class")
        if ours := _OUR_CLASSES.keys() & classes:  # its look is the template's
            element.tag, element.style = _OUR_CLASSES[ours.pop()], Style()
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
        picture = pictures.find(source, self.folder, self.attachments)
        if not isinstance(picture, Picture):
            return picture
        size = {**tag.attrs, **styles.declarations(tag)}
        alt = str(tag.get("alt", ""))
        picture = replace(
            picture, alt="" if re.search(r"\.\w{3,4}$", alt) else alt
        )  # not a file name
        picture = pictures.resized(picture, size.get("width"), size.get("height"))
        return Figure(picture, str(tag["title"])) if _is_captioned(tag) else picture


def _is_captioned(image: Tag) -> bool:
    """Whether this is ``![](file "A caption")`` in a paragraph of its own."""
    return image.has_attr("title") and image.parent is not None and len(image.parent.contents) == 1


def _lines(text: str) -> list[Node]:
    return [Element("br") if part == "\n" else part for part in re.split("(\n)", text) if part]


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
    for run in runs:
        if is_blank(run):
            blocks += [node for node in walk(run) if is_tag(node, "anchor")]
            continue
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
