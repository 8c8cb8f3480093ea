"""A DataFrame as printed cells, as HTML, and as unrounded values for the workbook."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from .. import words
from ..errors import DataError, require_choice

REPEATED_LABEL = "#767676"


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


def formatted(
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


def as_html(
    printed: pd.DataFrame, shade: pd.DataFrame | None, caption: str, note: str | None
) -> str:
    styles = _colours(shade, printed)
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
        f'<div {words.AS_TYPED}><table style="margin-left: 0">'
        f'<caption style="text-align: left">{escape(str(caption))}</caption>'
        f"<thead>{_header_html(head, aligns)}</thead><tbody>{rows}</tbody></table>"
        f"{small_print}</div>"
    )


def as_text(printed: pd.DataFrame) -> str:
    return str(printed.to_string(index=bool(_label_columns(printed)), max_rows=200))


def as_data(frame: pd.DataFrame) -> dict[str, Any]:
    head, body = _grid(frame, _stored)
    return {"head": head, "body": body, "labels": _label_columns(frame)}
