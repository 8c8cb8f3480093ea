"""The printed Markdown of a template, which is translated paragraph by paragraph."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..messages import in_language, message

if TYPE_CHECKING:
    from nbformat import NotebookNode

# A heading without its marks, or else lines up to the next blank line or heading.
_PARAGRAPH = re.compile(r"^(#+ +)(.+)|^()(?!#+ )(\S.*(?:\n(?!#+ ) *\S.*)*)", re.MULTILINE)


def paragraphs(notebook: "NotebookNode") -> list[str]:
    """The headings and paragraphs that a notebook prints, as a catalogue lists them.

    Braces are doubled, as in any message. A paragraph that is only a formula is left out.
    """
    texts = (text for cell in _printed(notebook) for text in paragraphs_in(cell.source))
    return list(dict.fromkeys(map(_as_message, texts)))


def paragraphs_in(markdown: str) -> list[str]:
    """The headings and paragraphs of one cell, as they are typed.

    >>> paragraphs_in("## Methods\\nThe model is\\n\\n$$y = x$$")
    ['Methods', 'The model is']
    """
    texts = (match[2] or match[4] for match in _PARAGRAPH.finditer(markdown))
    return [text for text in texts if _has_words(text)]


def translated(text: str, language: str) -> str:
    """A heading or a paragraph in a language. One that no catalogue lists stays as it is."""
    return in_language(message(_as_message(text)), language)


def translate(notebook: "NotebookNode", language: str) -> None:
    """Put a notebook's printed English Markdown into a language."""
    reword(notebook, lambda text: translated(text, language))


def reword(notebook: "NotebookNode", change: Callable[[str], str]) -> None:
    """Apply `change` to each heading and paragraph that a notebook prints."""

    def changed(match: re.Match[str]) -> str:
        marks, text = match[1] or "", match[2] or match[4]
        return marks + (change(text) if _has_words(text) else text)

    for cell in _printed(notebook):
        cell.source = _PARAGRAPH.sub(changed, cell.source)


def _printed(notebook: "NotebookNode") -> list["NotebookNode"]:
    cells = (cell for cell in notebook.cells if cell.cell_type == "markdown")
    return [cell for cell in cells if "remove-cell" not in cell.metadata.get("tags", ())]


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, re.sub(r"(?s)\$\$.*?\$\$|&\w+;", "", text)))


def _as_message(text: str) -> str:
    return text.strip().replace("{", "{{").replace("}", "}}")
