"""What the reports of both kinds of study share."""

import platform
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from math import ceil
from typing import TypeVar

import pandas as pd

from .. import __version__, show
from ..show import Paragraph
from ..study import Study
from ..words import count, listing

T = TypeVar("T")

# Page one, in lines of text: what the shorter paper size holds under the title and the headings.
LINE, PAGE_LINES = 104, 37


@dataclass(frozen=True)
class Summary:
    """Page one in plain sentences. A pair is a bold lead-in and the rest."""

    opening: Sequence[Paragraph]
    heading: str
    findings: Sequence[Paragraph]
    cautions: Sequence[Paragraph]

    @property
    def figure_rows(self) -> int:
        """How many rows of a map still fit on the page."""
        return max(PAGE_LINES - 4 - lines([*self.opening, *self.findings, *self.cautions]), 5)

    def show(self) -> None:
        show.text(*self.opening)
        for heading, items in ((self.heading, self.findings), ("Take care", self.cautions)):
            if items:
                show.text((heading, ""))
                show.bullets(items)

    def __str__(self) -> str:
        return "\n".join(map(show.plain, [*self.opening, *self.findings, *self.cautions]))


def lines(paragraphs: Iterable[Paragraph]) -> int:
    return sum(-(-len(show.plain(paragraph)) // LINE) for paragraph in paragraphs)


def pages(items: Sequence[T], most: int, row: int = 1) -> list[list[T]]:
    """Items in as few pages of at most `most` as will hold them, evenly filled with whole rows.

    >>> pages("ABCDE", 4), pages("ABCDE", 4, row=2)
    ([['A', 'B', 'C'], ['D', 'E']], [['A', 'B', 'C', 'D'], ['E']])
    """
    items = list(items)
    size = row * ceil(len(items) / ceil(len(items) / most) / row) if items else 1
    return [items[start : start + size] for start in range(0, len(items), size)]


def times(study: Study) -> str:
    """How often an assessor had a product: "once", "twice", "1 to 5 times"."""
    served = study.servings
    least, most = served[served > 0].min(), served.max()
    if least < most:
        return f"{least} to {most} times"
    return {1: "once", 2: "twice"}.get(most, f"{most} times")


def servings(study: Study) -> str:
    """The end of the sentence that gives the design, on who had what and how often."""
    if study.servings.all():
        return f"each product {times(study)}"
    return f"each assessor having some or all of the products {times(study)}"


def product_name(label: str) -> str:
    """A bare number or letter reads badly at the start of a line."""
    return f"Product {label}" if label.isdigit() or len(label) == 1 else label


def design_table(study: Study) -> pd.DataFrame:
    """Who assessed what: a row each for assessors, products, attributes, replicates and answers."""
    given = int(pd.notna(study.values).sum())
    blanks = study.values.size - given
    rows = {
        "Assessors": (len(study.assessors), listing(study.assessors, most=40)),
        "Products": (len(study.products), listing(study.products, most=60)),
        "Attributes": (len(study.attributes), listing(study.attributes, most=60)),
        "Servings": (len(study.keys), f"An assessor had a product {times(study)}"),
        "Answers": (
            given,
            f"Besides {count(blanks, 'blank')}" if blanks else "None was left blank",
        ),
    }
    return pd.DataFrame(rows.values(), pd.Index(rows, name="Item"), ["Number", "Details"])


def software() -> str:
    """The versions that made the numbers."""
    libraries = [f"{name} {version(name.lower())}" for name in ("NumPy", "SciPy", "pandas")]
    used = listing([f"Python {platform.python_version()}", *libraries])
    return f"Computed by sensorykit {__version__} with {used}."
