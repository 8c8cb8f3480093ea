"""Finding the header among title rows, and the table under it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...common.arrays import Codes
from ...description import Data, Layout
from ...errors import DataError
from ...messages import message, plural
from ...study import limits
from .. import names
from ..column import NO_ANSWER, Column, is_number
from ..table import RawTable, named_columns
from ..tolerance import ENOUGH_CASES, most
from .files import Grid

_SEARCHED = 100  # rows
_FULL_ROW = 0.7  # of the usual width: a header may lack a few names, and a title lacks most
_NUMBERED = 1 / 3  # of a row's cells: with more numbers than this, it is a row of data


def keys_named(cells: Sequence[str], options: Data) -> int:
    """How many of the assessor and the product these cells name: 0, 1 or 2."""
    meanings = {names.meaning(cell) for cell in cells if cell}
    typed = {cell.casefold() for cell in cells}
    return sum(
        bool(meanings & set(known)) or any(name.casefold() in typed for name in given)
        for known, given in [(names.ASSESSOR, options.assessor), (names.PRODUCT, options.product)]
    )


def header_row(grid: Grid, options: Data) -> int | None:
    """The row that names the most keys; failing that, the first that spans the table."""
    rows = np.flatnonzero(grid.codes.any(axis=1))[:_SEARCHED]
    if not len(rows):
        return None
    widths = np.count_nonzero(grid.codes[rows], axis=1)
    usual = np.median(widths[len(widths) // 2 :])

    def merit(k: int) -> tuple[int, int]:
        cells = [cell for cell in grid.row(rows[k]) if cell][:200]
        keys = keys_named(cells, options)
        words = sum(not is_number(cell) for cell in cells) if keys else 0
        if keys == 2 or (keys and words == len(cells) >= max(usual / 2, 2)):
            return keys, words
        return 0, int(widths[k] >= _FULL_ROW * usual)

    return int(rows[max(range(len(rows)), key=merit)])


def from_grid(grid: Grid, options: Data) -> RawTable:
    """The table in a grid, without title rows, empty rows and empty columns."""
    top = header_row(grid, options)
    if top is None:
        raise DataError("There is nothing in the table. Export or save it again.")
    limits.require_columns(int(grid.codes.any(axis=0).sum()))
    headers, filled = grid.row(top), np.asarray(grid.codes.any(axis=1))
    numbered = sum(map(is_number, headers)) > _NUMBERED * sum(map(bool, headers))
    if numbered and not keys_named(headers, options) and not _labels_columns(headers, options):
        raise Layout(
            f"Row {top + 1} holds numbers where the column names should be. Add a row above the "
            "data that names the columns, such as Assessor, Product, Replicate, Sweet, Sour."
        )
    body = top + 1 + np.flatnonzero(filled[top + 1 :])
    table = RawTable([], body + 1, grid.lengths[body], options, sheet=grid.sheet)
    table.from_text = grid.sheet is None
    table.notes += grid.notes
    if not len(body):
        return _with_columns(table, grid, headers, body)
    if top and _begins_above(grid.row(top - 1), headers, grid.codes[body[:_SEARCHED]]):
        headers = _joined(grid.row(top - 1), headers)
        table.note(_two_header_rows(top, top + 1))
        filled[top - 1] = False
    if titles := int(filled[:top].sum()):
        text = plural(
            "{n} row above the column names in row {row} was left out.",
            "{n} rows above the column names in row {row} were left out.",
            titles,
            row=top + 1,
        )
        table.note(text)
    below = grid.row(body[0])
    if keys_named(below, options) and not below[-1] and all(map(_is_key, filter(None, below))):
        # A pivot table names its keys in a row of their own.
        headers = [key or header for header, key in zip(headers, below, strict=True)]
        body = body[1:]
        table.rows = table.rows[1:]
        table.lengths = table.lengths[1:]
    for _ in range(2):
        if not _is_second_header(grid, headers, body):
            break
        below = grid.row(body[0])
        if _repeats(headers) or any(b and not h for h, b in zip(headers, below, strict=True)):
            headers = _joined(headers, below)
            table.note(_two_header_rows(top + 1, body[0] + 1))
        else:
            table.note_left_out(np.zeros(1, np.intp), message("units or labels, and no scores"))
        body = body[1:]
        table.rows, table.lengths = table.rows[1:], table.lengths[1:]
    width = int(grid.lengths[top])
    if _has_row_names(grid, width, body):
        headers, width = ["", *headers[:-1]], width + 1
    _require_no_overflow(table, grid.codes[body], headers, width)
    return _with_columns(table, grid, headers, body)


def _two_header_rows(upper: int, lower: int) -> str:
    return message("Rows {upper} and {lower} together name the columns.", upper=upper, lower=lower)


def _labels_columns(numbers: Sequence[str], options: Data) -> bool:
    """Whether a row of numbers labels assessors or products: each once, after an empty corner."""
    labels = [cell for cell in numbers if cell]
    return (not numbers[0] or bool(options.columns_are)) and len(set(labels)) == len(labels)


def _with_columns(table: RawTable, grid: Grid, headers: list[str], body: Codes) -> RawTable:
    cells = grid.codes[body]
    used = np.flatnonzero(cells.any(axis=0) | np.array([bool(h) for h in headers])).tolist()
    whole = Column("", "", 0, grid.texts, body)
    columns = (whole.with_codes(cells[:, k]) for k in used)
    return replace(table, columns=named_columns([headers[k] for k in used], columns, used))


def _is_key(header: str) -> bool:
    return names.meaning(header) in ("assessor", "product", "sample", "replicate", "session")


def _repeats(headers: Sequence[str]) -> bool:
    return bool(pd.Index([h for h in headers if h and not names.meaning(h)]).has_duplicates)


def _begins_above(upper: Sequence[str], headers: Sequence[str], cells: Codes) -> bool:
    """Whether the row above names groups of columns, or all but the keys, as in a pivot table."""
    only_keys = all(names.meaning(header) for header in headers if header)
    unnamed = [k for k, header in enumerate(headers) if k and not header and cells[:, k].any()]
    pivoted = only_keys and any(upper[k] for k in unnamed)
    return pivoted or (any(upper[1:]) and _repeats(headers))


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """Names from two rows, where a group's name stands once above its columns."""
    joined, group = [], ""
    for above, below in zip(upper, lower, strict=True):
        group = "" if names.meaning(above) else above or group
        alone = not below or names.meaning(below)
        joined.append((below or above) if alone else f"{group} {below}".strip())
    return joined


def _is_second_header(grid: Grid, headers: Sequence[str], body: Codes) -> bool:
    """Whether the first row holds units, or the questions in full, and no answers."""
    keys = [k for k, h in enumerate(headers) if names.meaning(h) in names.ASSESSOR + names.PRODUCT]
    if len(body) < 2:
        return False
    first, second = grid.row(body[0]), grid.row(body[1])
    has_answers = any(second[k] for k in keys) if keys else any(map(is_number, grid.row(body[-1])))
    if any(map(is_number, first)) or not has_answers:
        return False
    if keys and all(first[k] in {"", "-"} or first[k][0] in "([" for k in keys):
        return True
    # No cell of such a row, not even its assessor or product, comes again in its column.
    cells = grid.codes[body[:_SEARCHED]]
    again = (cells[1:] == cells[0]).any(axis=0)
    named = [k for k, header in enumerate(headers) if header]
    is_unlike = not any(again[k] or first[k].casefold() in NO_ANSWER for k in named)
    return is_unlike and len(body) > ENOUGH_CASES


def _has_row_names(grid: Grid, width: int, body: Codes) -> bool:
    """R writes a name before every row, and no header for it."""
    if not len(body) or (grid.lengths[body] != width + 1).any():
        return False
    return bool(grid.codes[body, width].any()) and pd.Index(grid.codes[body, 0]).is_unique


def _require_no_overflow(table: RawTable, cells: Codes, headers: Sequence[str], width: int) -> None:
    """A row with a separator too many has its later cells in the wrong columns."""
    longer = table.lengths > width
    if not longer.any():
        return
    last = max(k for k, header in enumerate(headers) if header)
    spilled = cells[:, last + 1 :].any(axis=1)
    if most(cells[:, last] == 0) and not longer.all():
        spilled |= cells[:, last] != 0
    if (longer & spilled).any():
        row = int((longer & spilled).argmax())
        raise DataError(
            f"There are {table.lengths[row]} cells in {table.places([row])}, and {width} column "
            "names. A decimal comma or a comma in a label may have split a cell: put that cell "
            "in quotes, or save the file with semicolons or as a workbook."
        )
