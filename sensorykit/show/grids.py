"""A DataFrame as printed cells, as HTML, and as unrounded values for the workbook."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from .. import languages, words
from ..errors import DataError, require_choice
from ..messages import message, worded
from . import columns
from .columns import Column

REPEATED_LABEL = "#767676"


def is_number(cell: str) -> bool:
    """Whether a printed cell is a number, with whatever bound, unit or letters go with it.

    >>> [is_number(cell) for cell in ["< 0.001", "−5.3 ab", "1.2 to 3.4", "P1", "3 judges left"]]
    [True, True, True, False, False]
    """
    starts = re.match(r"[<>≤≥≈~±(\[▲▼↑↓$€£ ]*[-+−]?(\.?\d|∞|inf$)", cell)
    return (
        bool(starts)
        and "\t" not in cell
        and len(cell) <= 30
        and len(re.findall(r"[^\W\d]{3,}", cell)) <= 1
    )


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
        return worded(message("yes") if value else message("no"))
    if isinstance(value, Integral):
        return str(value).replace("-", "−")
    return worded(words.number(float(value), decimals) if isinstance(value, Real) else value)


def _stored(value: Any) -> str | float | bool | None:
    """A value as JSON and a spreadsheet can hold it; neither has infinity or NaN."""
    if _missing(value):
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) < 10**15 else str(value)
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else worded(words.number(float(value)))
    return worded(value)


@dataclass(frozen=True)
class Grid:
    """Header rows and body rows, each led by `labels` row labels."""

    head: list[list[str]]
    body: list[list[Any]]
    labels: int


def without_empty_notes(frame: pd.DataFrame) -> pd.DataFrame:
    if list(frame.columns).count("note") != 1 or len(frame.columns) == 1:
        return frame
    is_empty = all(_missing(note) or note == "" for note in frame["note"])
    return frame.drop(columns="note") if is_empty else frame


def printed(
    frame: pd.DataFrame, decimals: int, formats: Mapping[Any, Callable[[Any], str]]
) -> Grid:
    """A table as it is printed. The user's `formats` go before those of our own columns."""
    levels, described = columns.described(frame)

    def printer(name: Any, column: Column) -> Callable[[Any], str]:
        chosen = next((formats[key] for key in _keys(name) if key in formats), None)

        def text(value: Any) -> str:
            if chosen and not _missing(value):
                return _text(chosen(value))
            if column.printed and isinstance(value, Real) and not _missing(value):
                return worded(column.printed(value))
            return _printed(_term(value, column), decimals)

        return text

    labels = [lambda value, level=level: _text(_term(value, level)) for level in levels]
    cells = [printer(name, column) for name, column in zip(frame.columns, described, strict=True)]
    return _grid(frame, levels, described, [*labels, *cells])


def stored(frame: pd.DataFrame) -> Grid:
    """A table's unrounded values. In English they keep the names that Python gives them."""
    levels, described = columns.described(frame)
    if languages.current() == languages.ENGLISH:
        levels, described = ([Column(n) for n in names] for names in (frame.index.names, frame))
    converters = [
        lambda value, column=column: _stored(_term(value, column))
        for column in (*levels, *described)
    ]
    return _grid(frame, levels, described, converters)


def require_columns(frame: pd.DataFrame, names: Iterable[Any]) -> None:
    for name in names:
        require_choice(str(name), [str(key) for full in frame for key in _keys(full)], "column")


def _keys(name: Any) -> list[Any]:
    """Under two header rows, a name from either row picks every column that it heads."""
    return [name, *name] if isinstance(name, tuple) else [name]


def _term(value: Any, column: Column) -> Any:
    return column.terms.get(value, value) if column.terms and isinstance(value, str) else value


def _text(label: Any) -> str:
    """A label as text. A whole number is a label here, and gets no separator of thousands."""
    if _missing(label):
        return words.MISSING
    return worded(label) if isinstance(label, str) else str(label)


def colours(shade: pd.DataFrame | None, printed: pd.DataFrame) -> np.ndarray:
    """The style of each printed cell. Text turns white on a dark ground."""
    styles = np.full(printed.shape, "", dtype=object)
    if shade is None:
        return styles
    from matplotlib.colors import is_color_like, to_hex, to_rgb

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


def _grid(
    frame: pd.DataFrame,
    levels: list[Column],
    described: list[Column],
    converters: Sequence[Callable[[Any], Any]],
) -> Grid:
    """There is a converter for each level of the index, and then for each column."""
    labels, depth = _label_columns(frame), frame.columns.nlevels
    headings = [column.heading if depth > 1 else [column.heading] for column in described]
    head = [[""] * labels + [_text(name[row]) for name in headings] for row in range(depth)]
    head[-1][:labels] = [_text(level.heading or "") for level in levels[:labels]]
    # Iterating keeps messages, which a conversion to an array of strings would make English.
    keys = (key if len(levels) > 1 else [key] for key in frame.index)
    body = [
        [convert(value) for convert, value in zip(converters, (*key, *row), strict=True)]
        for key, row in zip(keys, frame.astype(object).to_numpy(), strict=True)
    ]
    return Grid(head, [row[len(levels) - labels :] for row in body], labels)


def _cell_html(text: str) -> str:
    """What follows a tab is set at the cell's right edge."""
    start, tab, end = map(escape, text.partition("\t"))
    apart = f' <span class="sk-apart" style="float: right; padding-left: 1em">{end}</span>'
    return start + apart if tab else start


def _heading_html(text: str) -> str:
    """A heading's second line is small print."""
    first, _, rest = map(escape, text.partition("\n"))
    small = f'<br><small class="sk-subheading" style="font-weight: normal">{rest}</small>'
    return first + small if rest else first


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
            html += f"{_heading_html(row[start])}</th>"
        html += "</tr>"
    return html


def as_html(grid: Grid, styles: np.ndarray, caption: str, note: str) -> str:
    head, body, labels = grid.head, grid.body, grid.labels
    aligns = ["left"] * labels
    aligns += [alignment(row[x] for row in body) for x in range(labels, len(head[-1]))]
    rows = ""
    for y, row in enumerate(body):
        rows += "<tr>"
        for x, cell in enumerate(row):
            repeated = y > 0 and x < labels - 1 and row[: x + 1] == body[y - 1][: x + 1]
            tag, style = ("th", "") if x < labels else ("td", styles[y, x - labels])
            style = f"; color: {REPEATED_LABEL}" if repeated else style
            rows += f'<{tag} style="text-align: {aligns[x]}{style}">{_cell_html(cell)}</{tag}>'
        rows += "</tr>"
    small_print = f'<p class="table-note"><small>{escape(note)}</small></p>' if note else ""
    title = f'<caption style="text-align: left">{escape(caption)}</caption>' if caption else ""
    return (
        f'<div {words.AS_TYPED}><table style="margin-left: 0">{title}'
        f"<thead>{_header_html(head, aligns)}</thead><tbody>{rows}</tbody></table>"
        f"{small_print}</div>"
    )


def as_text(grid: Grid) -> str:
    rows = [[" ".join(cell.split()) for cell in row] for row in grid.head + grid.body[:200]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
    return "\n".join(lines + ["..."] * (len(grid.body) > 200))
