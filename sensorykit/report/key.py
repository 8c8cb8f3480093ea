"""The key to the assessors' codes, for the analyst's screen."""

from html import escape

import ipywidgets as ui

from ..study import Study
from ..words import NO_MATHS


class _Unsaved(ui.HTML):
    """A notebook saves what a widget calls itself, which is usually all that it holds."""

    def __repr__(self) -> str:
        return "Run this cell to see the key to the assessors' codes."


def show_key(study: Study) -> ui.HTML:
    """Each code beside its label, as a widget: it is on the screen, and not in the saved file."""
    rows = "".join(f"<li>{code}: {escape(label)}</li>" for code, label in study.key().items())
    return _Unsaved(f"<div {NO_MATHS}>The key, which is not in the report:<ul>{rows}</ul></div>")
