"""How a study presents itself, in a terminal and in a notebook."""

from html import escape
from typing import TYPE_CHECKING

from .words import count

if TYPE_CHECKING:
    from .study import Study


def as_text(study: "Study") -> str:
    return f"{count(len(study.assessors), 'assessor')}, {count(len(study.products), 'product')}"


def as_html(study: "Study") -> str:
    return f"<p>{escape(as_text(study))}</p>"
