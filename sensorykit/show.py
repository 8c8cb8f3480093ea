"""Text, tables and figures for a report, shown in the notebook as they will be printed.

Every string is plain text and comes out as typed: none is read as Markdown, HTML or mathematics.
"""

import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from . import words
from .errors import DataError, require_choice

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Paragraph = str | tuple[str, str]

# The unrounded values of a table travel under this type, which only the workbook reads.
TABLE_DATA = "application/vnd.sensorykit.table+json"
REPEATED_LABEL = "#767676"
_AS_TYPED = f'{words.NO_MATHS} style="white-space: pre-wrap"'


def text(*paragraphs: Paragraph) -> None:
    """Show paragraphs. A ``(lead_in, rest)`` pair starts in bold."""
    if paragraphs:
        html = "".join(f"<p {_AS_TYPED}>{_marked(paragraph)}</p>" for paragraph in paragraphs)
        _display({"text/html": html, "text/plain": "\n\n".join(map(plain, paragraphs))})


def bullets(items: Iterable[Paragraph]) -> None:
    """Show a list, or nothing if it is empty. A ``(lead_in, rest)`` pair starts in bold."""
    items = [items] if isinstance(items, str) else list(items)
    if items:
        html = "".join(f"<li {_AS_TYPED}>{_marked(item)}</li>" for item in items)
        lines = "\n".join(f"- {plain(item)}" for item in items)
        _display({"text/html": f"<ul>{html}</ul>", "text/plain": lines})


def heading(text: str, level: int = 2) -> None:
    """Show a heading, which is listed in the contents. Level 2 is Markdown's ``##``."""
    if level not in range(1, 7):
        raise DataError(f"A heading's level must be from 1 to 6; got {level!r}.")
    html = f"<h{level} {_AS_TYPED}>{escape(str(text))}</h{level}>"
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
    printed = _formatted(frame if shown is None else pd.DataFrame(shown), decimals, formats or {})
    html = _table_html(printed, _colours(shade, printed), caption, note)
    as_text = printed.to_string(index=bool(_label_columns(printed)), max_rows=200)
    head, body = _grid(frame, _stored)
    data = {"head": head, "body": body, "labels": _label_columns(frame)}
    _display(
        {
            "text/html": html,
            "text/plain": f"{caption}\n{as_text}",
            TABLE_DATA: data
            | {"caption": str(caption), "sheet": sheet and str(sheet), "note": note and str(note)},
        },
        finding=str(finding or ""),
        printed_sheet=str(printed_sheet or ""),
    )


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
    html = f"<p {_AS_TYPED}><em>{escape(str(caption))}</em></p>"
    _display({"text/html": html, "text/plain": ""}, screen_only=True)


def as_svg(figure: "Figure") -> str:
    """A figure as SVG. Its text stays text, unless it is in fonts that a reader may not have."""
    import matplotlib

    def saved(text_as: str) -> str:
        file = io.StringIO()
        with matplotlib.rc_context({"svg.fonttype": text_as, "svg.hashsalt": "sensorykit"}):
            figure.savefig(file, format="svg", dpi=200, bbox_inches=inked)
        return file.getvalue()

    with _laid_out(figure):
        inked = figure.get_tightbbox().padded(0.03)
        svg = saved("none")
        fonts = set(re.findall(r"font-family: '?([^',;\"]+)", svg))
        return svg if fonts <= {"DejaVu Sans"} else saved("path")


@contextmanager
def _laid_out(figure: "Figure") -> Iterator[None]:
    """A figure with its layout settled, which spares `savefig` from drawing it twice."""
    from matplotlib.backends.backend_svg import FigureCanvasSVG

    canvas, dpi, engine = figure.canvas, figure.dpi, figure.get_layout_engine()
    try:
        FigureCanvasSVG(figure)  # text is measured as it will be drawn
        figure.set_dpi(72)
        if engine is not None:
            engine.execute(figure)
            figure.set_layout_engine(None)
        yield
    finally:
        figure.set_dpi(dpi)
        figure.set_canvas(canvas)
        if engine is not None:
            figure.set_layout_engine(engine)


def is_number(cell: str) -> bool:
    """Whether a printed cell is a number, with whatever bound, unit or letters go with it.

    >>> [is_number(cell) for cell in ["< 0.001", "−5.3 ab", "1.2 to 3.4", "P1", "3 judges left"]]
    [True, True, True, False, False]
    """
    starts = re.match(r"[<>≤≥≈~±(\[▲▼↑↓$€£ ]*[-+−]?(\.?\d|∞|inf$)", cell)
    return bool(starts) and len(cell) <= 30 and len(re.findall(r"[^\W\d]{3,}", cell)) <= 1


def alignment(column: Iterable[str]) -> str:
    """Where a column of printed cells sits: numbers on the right, words on the left."""
    cells = [cell for cell in column if cell]
    known = [cell for cell in cells if cell not in (words.MISSING, "NaN", "nan", "<NA>", "...")]
    return "right" if cells and 2 * sum(map(is_number, known)) >= len(known) else "left"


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


def _missing(value: Any) -> bool:
    return pd.isna(value) is True or value is pd.NaT


def _printed(value: Any, decimals: int) -> str:
    if _missing(value):
        return words.MISSING
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return str(value).replace("-", "−")
    return words.number(float(value), decimals) if isinstance(value, Real) else str(value)


def _stored(value: Any) -> str | float | bool | None:
    """A value as JSON and a spreadsheet can hold it; neither has infinity or NaN."""
    if _missing(value):
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) < 10**15 else str(value)
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else words.number(float(value))
    return str(value)


def _formatted(
    frame: pd.DataFrame, decimals: int, formats: Mapping[Any, Callable[[Any], str]]
) -> pd.DataFrame:
    # Under two header rows, a name from either row picks every column that it heads.
    names = [[name, *name] if isinstance(name, tuple) else [name] for name in frame.columns]
    for name in formats:
        require_choice(str(name), [str(key) for keys in names for key in keys], "column")
    chosen = [next((formats[key] for key in keys if key in formats), None) for keys in names]
    rows = [
        [
            str(how(value)) if how and not _missing(value) else _printed(value, decimals)
            for how, value in zip(chosen, row, strict=True)
        ]
        for row in frame.astype(object).to_numpy()
    ]
    return pd.DataFrame(rows, index=frame.index, columns=frame.columns, dtype=object)


def _colours(shade: pd.DataFrame | None, printed: pd.DataFrame) -> np.ndarray:
    """The style of each printed cell. Text turns white on a dark ground."""
    from matplotlib.colors import is_color_like, to_hex, to_rgb

    styles = np.full(printed.shape, "", dtype=object)
    if shade is None:
        return styles
    if shade.shape != printed.shape:
        raise DataError(f"shade has shape {shade.shape}; give it the table's, {printed.shape}.")
    for axis, (ours, theirs) in enumerate(zip(printed.axes, shade.axes, strict=True)):
        if ours.is_unique and set(ours) == set(theirs):
            shade = shade.reindex(ours, axis=axis)
    for place, colour in np.ndenumerate(shade.to_numpy(dtype=object)):
        if _missing(colour) or colour == "":
            continue
        if not is_color_like(colour):
            raise DataError(f"shade holds {colour!r}, which is no colour. Use one like '#dbe9f6'.")
        ink = "#ffffff" if np.dot(to_rgb(colour), [0.299, 0.587, 0.114]) < 0.47 else "#222222"
        styles[place] = f"; background-color: {to_hex(colour)}; color: {ink}"
    return styles


def _label_columns(frame: pd.DataFrame) -> int:
    index = frame.index
    counts_rows = index.names == [None] and set(index) == set(range(len(index)))
    return 0 if counts_rows else index.nlevels


def _grid(frame: pd.DataFrame, convert: Callable[[Any], Any]) -> tuple[list[list], list[list]]:
    """The header rows and the body rows of a frame, each led by its row labels."""
    labels = _label_columns(frame)
    names = ["" if name is None else str(name) for name in frame.index.names][:labels]
    head = [
        [""] * labels + [str(name) for name in frame.columns.get_level_values(level)]
        for level in range(frame.columns.nlevels)
    ]
    head[-1][:labels] = names
    keys = frame.index.to_frame().astype(object).to_numpy()[:, :labels]
    rows = zip(keys, frame.astype(object).to_numpy(), strict=True)
    return head, [[convert(value) for value in (*key, *row)] for key, row in rows]


def _header_html(head: Sequence[list[str]], aligns: Sequence[str]) -> str:
    """Header rows, in which a group's name spans its columns."""
    html = ""
    for level, row in enumerate(head, start=1):
        groups = list(zip(*head[:level], strict=True))
        starts = [
            x for x in range(len(row)) if level == len(head) or not x or groups[x] != groups[x - 1]
        ]
        html += "<tr>"
        for start, stop in zip(starts, [*starts[1:], len(row)], strict=False):
            align = aligns[start] if stop - start == 1 else "center"
            html += f'<th colspan="{stop - start}" style="text-align: {align}">'
            html += f"{escape(row[start])}</th>"
        html += "</tr>"
    return html


def _table_html(printed: pd.DataFrame, styles: np.ndarray, caption: str, note: str | None) -> str:
    head, body = _grid(printed, lambda value: words.MISSING if _missing(value) else str(value))
    labels = _label_columns(printed)
    aligns = ["left"] * labels + [alignment(column) for column in printed.to_numpy().T]
    rows = ""
    for y, row in enumerate(body):
        rows += "<tr>"
        for x, cell in enumerate(row):
            repeated = y > 0 and x < labels - 1 and row[: x + 1] == body[y - 1][: x + 1]
            tag, style = ("th", "") if x < labels else ("td", styles[y, x - labels])
            style = f"; color: {REPEATED_LABEL}" if repeated else style
            rows += f'<{tag} style="text-align: {aligns[x]}{style}">{escape(cell)}</{tag}>'
        rows += "</tr>"
    small_print = f'<p class="table-note"><small>{escape(str(note))}</small></p>' if note else ""
    return (
        f'<div {_AS_TYPED}><table style="margin-left: 0">'
        f'<caption style="text-align: left">{escape(str(caption))}</caption>'
        f"<thead>{_header_html(head, aligns)}</thead><tbody>{rows}</tbody></table>"
        f"{small_print}</div>"
    )
