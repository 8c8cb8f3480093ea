"""Text, tables and figures for a report, shown in the notebook as they will be printed.

Every string is plain text and comes out as typed: none is read as Markdown, HTML or mathematics.
A message, such as a result's note, is worded in the language that `sk.use_language` chose.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import DataError
from ..messages import worded
from ..words import AS_TYPED
from . import grids
from .svg import as_svg

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = ["answer", "bullets", "figure", "heading", "subtitle", "table", "text"]

Paragraph = str | tuple[str, str]

# The unrounded values of a table travel under this type, which only the workbook reads.
TABLE_DATA = "application/vnd.sensorykit.table+json"


def subtitle(text: str, *, kind: str = "") -> None:
    """Describe the study in one line, which is printed under the title and on the title slide.

    Parameters
    ----------
    text : str
        The line.
    kind : str, optional
        The kind of study. It is printed small above the title, unless it is the title.

    See Also
    --------
    answer : What follows the title.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.show.subtitle("4 products · 12 assessors", kind="Descriptive analysis")
    4 products · 12 assessors
    """
    html = f"<p {AS_TYPED}>{escape(plain(text))}</p>"
    about = {"description": plain(text), "kind": plain(kind)}
    _display({"text/html": html, "text/plain": plain(text)}, screen_only=True, title_block=about)


def answer(headline: str, *details: Paragraph) -> None:
    """Show a study's answer in a box. In a deck it is the headline of the next table or figure.

    Parameters
    ----------
    headline : str
        The answer, in one sentence.
    *details : str or (str, str)
        A few sentences that complete it. They are run together as one paragraph.

    See Also
    --------
    text : Ordinary paragraphs.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.show.answer("B matches the control.", "No attribute differs by more than 0.5.")
    B matches the control.
    No attribute differs by more than 0.5.
    """
    box = "background: #e9f0f7; color: #222222; border-left: 4px solid #17466e; padding: 0.7em 1em"
    large = "color: #17466e; font-size: 1.3em; font-weight: bold; margin: 0"
    html = f'<p class="sk-headline" style="{large}">{escape(plain(headline))}</p>'
    if details := tuple(filter(None, details)):
        html += f'<p style="margin: 0.3em 0 0">{" ".join(map(_marked, details))}</p>'
    html = f'<div {AS_TYPED}><div class="sk-answer" style="{box}">{html}</div></div>'
    _display({"text/html": html, "text/plain": "\n".join(map(plain, (headline, *details)))})


def text(*paragraphs: Paragraph) -> None:
    """Show paragraphs of plain text.

    Parameters
    ----------
    *paragraphs : str or (str, str)
        Each is a paragraph. A ``(lead_in, rest)`` pair starts in bold.

    See Also
    --------
    bullets : A list.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.show.text(("Salt", "separates the products."))
    Salt separates the products.
    """
    if paragraphs:
        html = "".join(f"<p {AS_TYPED}>{_marked(paragraph)}</p>" for paragraph in paragraphs)
        _display({"text/html": html, "text/plain": "\n\n".join(map(plain, paragraphs))})


def bullets(items: Iterable[Paragraph]) -> None:
    """Show a bulleted list, or nothing if it is empty.

    Parameters
    ----------
    items : list of str or (str, str)
        Each is a bullet, and so is a single string. A ``(lead_in, rest)`` pair starts in bold.

    See Also
    --------
    text : Paragraphs.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.show.bullets(["Twelve assessors", "Two replicates"])
    - Twelve assessors
    - Two replicates
    """
    items = [items] if isinstance(items, str) else list(items)
    if items:
        html = "".join(f"<li {AS_TYPED}>{_marked(item)}</li>" for item in items)
        lines = "\n".join(f"- {plain(item)}" for item in items)
        _display({"text/html": f"<ul>{html}</ul>", "text/plain": lines})


def heading(text: str, level: int = 2) -> None:
    """Show a heading, which is listed in the report's contents.

    Parameters
    ----------
    text : str
        The heading.
    level : int, default 2
        From 1 to 6. Level 2 is Markdown's ``##``.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.show.heading("Findings")
    Findings
    """
    if level not in range(1, 7):
        raise DataError(f"A heading's level must be from 1 to 6; got {level!r}.")
    html = f"<h{level} {AS_TYPED}>{escape(plain(text))}</h{level}>"
    _display({"text/html": html, "text/plain": plain(text)})


def table(
    frame: pd.DataFrame | pd.Series,
    caption: str = "",
    *,
    decimals: int = 2,
    formats: Mapping[Any, Callable[[Any], str]] | None = None,
    shown: pd.DataFrame | None = None,
    shade: pd.DataFrame | None = None,
    sheet: str | None = None,
    printed_sheet: str | None = None,
    note: str | None = None,
    finding: str | None = None,
) -> None:
    """Show a table, and keep its unrounded values for the workbook.

    Any result of sensorykit needs no options: its columns get readable headings, p-values,
    degrees of freedom and proportions are printed as a journal prints them, and an empty column
    of notes is left out. Your own labels are printed as they are.

    Parameters
    ----------
    frame : DataFrame or Series
        The values. An index that only counts the rows is left out.
    caption : str, optional
        A table with a caption is numbered.
    decimals : int, default 2
        Decimals of the numbers that have no format of their own.
    formats : dict, optional
        Functions that print particular columns, such as ``{"Price": "{:.2f} EUR".format}``.
    shown : DataFrame, optional
        Ready-made strings to print in place of `frame`. It may have another shape.
    shade : DataFrame, optional
        Background colours, shaped like what is printed. An empty cell has none.
    sheet : str, optional
        A short name for the table's sheet in the workbook.
    printed_sheet : str, optional
        The name of a second sheet, which holds the table as it is printed, ready to paste.
    note : str, optional
        Small print under the table.
    finding : str, optional
        A short sentence that states what the table shows: the headline of its slide.

    See Also
    --------
    figure : The same for a plot.

    Notes
    -----
    The second line of a column's name is printed small. In a cell, whatever follows a tab is set
    at the right edge.

    Examples
    --------
    >>> import sensorykit as sk
    >>> import pandas as pd
    >>> tests = pd.DataFrame({"F": [12.318], "df": [3.0], "p_value": [0.00002]}, index=["Salt"])
    >>> sk.show.table(tests, "Tests of the product effect")
    Tests of the product effect
              F  df        p
    Salt  12.32   3  < 0.001
    """
    frame = pd.DataFrame(frame)
    cells = frame if shown is None else pd.DataFrame(shown)
    grids.require_columns(cells, formats or {})
    styles = grids.colours(shade, cells)
    if shade is None:
        cells = grids.without_empty_notes(cells)
    printed = grids.printed(cells, decimals, formats or {})
    caption, note = plain(caption or ""), plain(note or "")
    about = {"caption": caption, "sheet": sheet and plain(sheet), "note": note or None}
    bundle = {
        "text/html": grids.as_html(printed, styles, caption, note),
        "text/plain": "\n".join(filter(None, [caption, grids.as_text(printed)])),
        TABLE_DATA: vars(grids.stored(frame)) | about,
    }
    _display(bundle, finding=plain(finding or ""), printed_sheet=plain(printed_sheet or ""))


def figure(figure: "Figure | Axes", caption: str = "", *, finding: str | None = None) -> None:
    """Show a figure as a vector drawing, and close it so that it appears once.

    Parameters
    ----------
    figure : Figure or Axes
        What a plotting function returned. An array of axes or a seaborn grid will do too.
    caption : str, optional
        A figure with a caption is numbered.
    finding : str, optional
        A short sentence that states what the figure shows: the headline of its slide.

    See Also
    --------
    table : The same for a table.

    Examples
    --------
    >>> import sensorykit as sk
    >>> import pandas as pd
    >>> means = pd.Series({"A": 4.1, "B": 6.3})
    >>> sk.show.figure(means.plot.barh(), "Mean saltiness", finding="B is saltier")
    Run the notebook to see this figure.
    Mean saltiness
    """
    import matplotlib.pyplot as plt

    # An array of axes, a subfigure and a seaborn grid all lead to the one figure they are on.
    whole = (figure.flat[0] if isinstance(figure, np.ndarray) else figure).figure.figure
    svg = as_svg(whole)
    plt.close(whole)
    bundle = {"image/svg+xml": svg, "text/plain": "Run the notebook to see this figure."}
    caption = plain(caption or "")
    _display(bundle, caption=caption, finding=plain(finding or ""))
    if caption:
        html = f"<p {AS_TYPED}><em>{escape(caption)}</em></p>"
        _display({"text/html": html, "text/plain": caption}, screen_only=True)


@dataclass(frozen=True, repr=False)
class _Output:
    """A notebook shows the richest form in the bundle, and a script prints its plain text."""

    bundle: dict[str, Any]
    metadata: dict[str, Any]

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.bundle, self.metadata

    def __repr__(self) -> str:
        return self.bundle["text/plain"]


def _display(bundle: dict[str, Any], **about: Any) -> None:
    from IPython.display import display

    display(_Output(bundle, {"sensorykit": about}))


def plain(paragraph: Paragraph) -> str:
    """A paragraph as one string, in the current language."""
    parts = paragraph if isinstance(paragraph, tuple) else [paragraph]
    return " ".join(worded(part) if isinstance(part, str) else str(part) for part in parts)


def _marked(paragraph: Paragraph) -> str:
    if not isinstance(paragraph, tuple):
        return escape(plain(paragraph))
    lead_in, rest = map(plain, paragraph)
    gap = "" if lead_in.endswith(" ") or re.match(r"[,.:;]? |$", rest) else " "
    return f"<strong>{escape(lead_in)}</strong>{gap}{escape(rest)}"
