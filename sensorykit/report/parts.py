"""What the reports of every kind of study share."""

import platform
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from math import ceil
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from .. import __version__, show
from ..show import Paragraph
from ..study import Study
from ..words import count, listing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

T = TypeVar("T")
Panels = tuple["Figure", dict[str, "Axes"]]

HALF_PAGE = 4.3  # inches. Figures up to this height leave no large gap at the foot of a page.
# Page one, in lines of text: what the shorter paper size holds under the title and the headings.
LINE, PAGE_LINES = 100, 37


@dataclass(frozen=True)
class Summary:
    """Page one in plain sentences. A pair is a bold lead-in and the rest."""

    opening: Sequence[Paragraph]
    heading: str
    findings: Sequence[Paragraph]
    cautions: Sequence[Paragraph]
    for_panel: Sequence[Paragraph] = ()  # cautions about assessors, which a client does not see

    @property
    def figure_rows(self) -> int:
        """How many rows of a map still fit on the page."""
        return max(PAGE_LINES - 4 - lines(self._paragraphs), 5)

    @property
    def _paragraphs(self) -> list[Paragraph]:
        return [*self.opening, *self.findings, *self.cautions, *self.for_panel]

    def show(self, *, for_panel: bool = True) -> None:
        """With `for_panel` false, a cell tagged `for-panel` should call `show_for_panel`."""
        show.text(*self.opening)
        for heading, items in ((self.heading, self.findings), ("Take care", self.cautions)):
            if items:
                show.text((heading, ""))
                show.bullets(items)
        if for_panel:
            self.show_for_panel()

    def show_for_panel(self) -> None:
        if self.for_panel:
            show.text(("For the panel leader.", " ".join(map(show.plain, self.for_panel))))

    def __str__(self) -> str:
        return "\n".join(map(show.plain, self._paragraphs))


def lines(paragraphs: Iterable[Paragraph]) -> int:
    return sum(ceil(len(show.plain(paragraph)) / LINE) for paragraph in paragraphs)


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
    return f"Product {label}" if len(label) == 1 or not any(map(str.isalpha, label)) else label


def design_table(study: Study) -> pd.DataFrame:
    """Who assessed what: a row each for assessors, products, attributes, servings and answers.

    It names no assessor, so that it suits a client's copy.
    """
    given = int(pd.notna(study.values).sum())
    blanks = study.values.size - given
    gaps = f"Besides {count(blanks, 'blank')}" if blanks else "None was left blank"
    rows = {
        "Assessors": (len(study.assessors), _attendance(study)),
        "Products": (len(study.products), listing(study.products, most=60)),
        **({"Control": (1, study.control)} if study.control else {}),
        **{f"Factor {name}": _levels(levels) for name, levels in study.factors.items()},
        "Attributes": (len(study.attributes), _attributes(study)),
        "Servings": (len(study.keys), f"An assessor had a product {times(study)}"),
        "Answers": (given, gaps),
    }
    return pd.DataFrame(rows.values(), pd.Index(rows, name="Item"), ["Number", "Details"])


def _attendance(study: Study) -> str:
    complete = int(study.servings.all(axis=1).sum())
    if complete == len(study.assessors):
        return "Each had every product"
    return f"{complete or 'None'} of them had every product"


def _levels(levels: Sequence[str]) -> tuple[int, str]:
    distinct = list(dict.fromkeys(levels))
    return len(distinct), listing(distinct, most=20)


def _attributes(study: Study) -> str:
    grouped = {name for members in study.groups.values() for name in members}
    parts = [f"{group}: {listing(members, most=30)}" for group, members in study.groups.items()]
    if others := [name for name in study.attributes if name not in grouped]:
        parts.append(("Others: " if parts else "") + listing(others, most=60))
    return ". ".join(parts)


def show_study(study: Study) -> None:
    """The design, and the notes and exclusions that name no assessor."""
    formats = {"Number": "{:,}".format}
    finding = f"{count(len(study.assessors), 'assessor')}, {count(len(study.products), 'product')}"
    design = design_table(study)
    show.table(design, "Who assessed what.", formats=formats, sheet="Design", finding=finding)
    show.bullets(note for note in study.notes if note not in study.assessor_notes)


def show_assessor_notes(study: Study) -> None:
    """The notes and exclusions that name an assessor. Its cell needs the tag `for-panel`."""
    show.bullets(study.assessor_notes)


def public_warnings(study: Study) -> list[str]:
    """The study's warnings that a client may read; the others are `assessor_warnings`."""
    return [warning for warning in study.warnings if warning not in study.assessor_notes]


def assessor_warnings(study: Study) -> list[str]:
    return [warning for warning in study.warnings if warning in study.assessor_notes]


def panel_pages(
    names: Sequence[str], columns: int, height: float, **layout: Any
) -> Iterator[Panels]:
    """Grids with a panel for each name, each row `height` inches tall, none over half a page.

    Yields each figure, with its axes by name. `layout` goes to `plots.panels`.
    """
    from ..plots import panels

    rows = max(int(HALF_PAGE // height), 1)
    for page in pages(names, rows * columns, row=columns):
        figure, axes = panels(len(page), columns, height, **layout)
        yield figure, dict(zip(page, axes, strict=True))


def software() -> str:
    """The versions that made the numbers."""
    libraries = [f"{name} {version(name.lower())}" for name in ("NumPy", "SciPy", "pandas")]
    used = listing([f"Python {platform.python_version()}", *libraries])
    return f"Computed by sensorykit {__version__} with {used}."
