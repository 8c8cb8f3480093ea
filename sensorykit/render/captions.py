"""The fixed words around a report's content, and the short form of a caption."""

import re

from ..messages import message, worded
from .nodes import Figure, Table

# Longer than two letters. Any word of one or two, or with a stop inside it, may be one too.
_ABBREVIATIONS = {"approx", "avg", "bzw", "conc", "env", "etc", "excl", "fig", "incl", "max", "min"}
_ABBREVIATIONS |= {"mrs", "prof", "ref", "resp", "std", "temp", "vol"}


def fixed_words() -> dict[str, str]:
    """What a template prints of its own, in the current language."""
    texts = {
        "contents": message("Contents"),
        "continued": message("Continued: further columns."),
        "page": message("Page {page} of {pages}", page="{page}", pages="{pages}"),
        "scroll": message("Scroll sideways for the rest"),
    }
    return {name: worded(text) for name, text in texts.items()}


def label(node: Table | Figure) -> str:
    """Such as "Figure 3"."""
    number = str(node.number)
    if isinstance(node, Table):
        return worded(message("Table {number}", number=number))
    return worded(message("Figure {number}", number=number))


def first_sentence(caption: str) -> str:
    """A caption up to its first full stop. Where a stop may end an abbreviation, it reads on.

    >>> first_sentence("Means vs. the panel. Darker is higher."), first_sentence("St. Agur.")
    ('Means vs. the panel', 'St. Agur')
    """
    for stop in re.finditer(r"(\S+)\. (?=(\S))", caption):
        word, following = stop[1].lstrip("(").lower(), stop[2]
        is_short = word.isalpha() and len(word) <= 2
        is_abbreviation = is_short or word in _ABBREVIATIONS or re.search(r"[^\W\d]\.", word)
        if not is_abbreviation and not following.islower():
            return caption[: stop.end(1)]
    return caption.removesuffix(".")
