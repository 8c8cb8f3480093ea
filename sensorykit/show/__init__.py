"""Text, tables and figures for a report, shown in the notebook as they will be printed.

Every string is plain text and comes out as typed: none is read as Markdown, HTML or mathematics.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import DataError
from ..words import AS_TYPED
from . import grids
from .svg import as_svg

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Paragraph = str | tuple[str, str]

# The unrounded values of a table travel under this type, which only the workbook reads.
TABLE_DATA = "application/vnd.sensorykit.table+json"


def text(*paragraphs: Paragraph) -> None:
    """Show paragraphs. A ``(lead_in, rest)`` pair starts in bold."""
    if paragraphs:
        html = "".join(f"<p {AS_TYPED}>{_marked(paragraph)}</p>" for paragraph in paragraphs)
        _display({"text/html": html, "text/plain": "\n\n".join(map(plain, paragraphs))})


def bullets(items: Iterable[Paragraph]) -> None:
    """Show a list, or nothing if it is empty. A ``(lead_in, rest)`` pair starts in bold."""
    items = [items] if isinstance(items, str) else list(items)
    if items:
        html = "".join(f"<li {AS_TYPED}>{_marked(item)}</li>" for item in items)
        lines = "\n".join(f"- {plain(item)}" for item in items)
        _display({"text/html": f"<ul>{html}</ul>", "text/plain": lines})


def heading(text: str, level: int = 2) -> None:
    """Show a heading, which is listed in the contents. Level 2 is Markdown's ``##``."""
    if level not in range(1, 7):
        raise DataError(f"A heading's level must be from 1 to 6; got {level!r}.")
    html = f"<h{level} {AS_TYPED}>{escape(str(text))}</h{level}>"
    _display({"text/html": html, "text/plain": str(text)})


def table(
    frame: pd.DataFrame | pd.Series,
    caption: str,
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
    """Show a captioned table, and keep its unrounded values for the workbook.

    Parameters
    ----------
    frame
        The values. An index that only counts the rows is left out.
    decimals, formats
        Decimals of every float, and functions that print particular columns instead, such as
        ``{"p": words.p_value}``.
    shown
        Ready-made strings to print in place of `frame`. It may have another shape.
    shade
        Background colours, shaped like what is printed. An empty cell has none.
    sheet
        A short name for the table's sheet in the workbook.
    printed_sheet
        The name of a second sheet, which holds the table as it is printed, ready to paste.
    note
        Small print under the table.
    finding
        A short sentence that states what the table shows: the headline of its slide.
    """
    frame = pd.DataFrame(frame)
    printed = grids.formatted(
        frame if shown is None else pd.DataFrame(shown), decimals, formats or {}
    )
    about = {"caption": str(caption), "sheet": sheet and str(sheet), "note": note and str(note)}
    bundle = {
        "text/html": grids.as_html(printed, shade, caption, note),
        "text/plain": f"{caption}\n{grids.as_text(printed)}",
        TABLE_DATA: grids.as_data(frame) | about,
    }
    _display(bundle, finding=str(finding or ""), printed_sheet=str(printed_sheet or ""))


def figure(figure: "Figure | Axes", caption: str, *, finding: str | None = None) -> None:
    """Show a figure as a captioned vector drawing, and close it so that it appears once.

    `finding` is a short sentence that states what the figure shows: the headline of its slide.
    """
    import matplotlib.pyplot as plt

    # An array of axes, a subfigure and a seaborn grid all lead to the one figure they are on.
    whole = (figure.flat[0] if isinstance(figure, np.ndarray) else figure).figure.figure
    svg = as_svg(whole)
    plt.close(whole)
    bundle = {"image/svg+xml": svg, "text/plain": "Run the notebook to see this figure."}
    _display(bundle, caption=str(caption), finding=str(finding or ""))
    html = f"<p {AS_TYPED}><em>{escape(str(caption))}</em></p>"
    _display({"text/html": html, "text/plain": ""}, screen_only=True)


def _display(bundle: dict[str, Any], **about: Any) -> None:
    from IPython.display import display

    display(bundle, raw=True, metadata={"sensorykit": about})


def plain(paragraph: Paragraph) -> str:
    return " ".join(map(str, paragraph)) if isinstance(paragraph, tuple) else str(paragraph)


def _marked(paragraph: Paragraph) -> str:
    if not isinstance(paragraph, tuple):
        return escape(str(paragraph))
    lead_in, rest = map(str, paragraph)
    gap = "" if lead_in.endswith(" ") or re.match(r"[,.:;]? |$", rest) else " "
    return f"<strong>{escape(lead_in)}</strong>{gap}{escape(rest)}"
