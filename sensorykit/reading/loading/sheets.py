"""Choosing the sheet that holds the scores, or stacking several."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from ...description import Choice, Data, Question
from ...errors import DataError, require_choice
from ...messages import message
from ...words import listing
from .. import names
from ..column import Column, quote
from ..table import SHEET, RawTable, typed
from .files import Grid
from .header import from_grid, header_row, keys_named

ALL = "*"
_ROWS = 10_000_000


def read(grids: Sequence[Grid], options: Data) -> RawTable:
    chosen = _choose(grids, options)
    table = from_grid(chosen[0], options) if len(chosen) == 1 else _stack(chosen, options)
    table.sheets = [str(grid.sheet) for grid in grids], len(chosen)
    return table


def _choose(grids: Sequence[Grid], options: Data) -> list[Grid]:
    """The sheets to read. The user must choose among several, unless they are replicates."""
    sheets = [str(grid.sheet) for grid in grids]
    if options.sheet not in {None, ALL}:
        if grids and grids[0].sheet is None:
            raise DataError("This is a text file, which has no sheets. Leave out the sheet.")
        return [grids[_position(str(options.sheet), sheets)]]
    if len(grids) == 1:
        return list(grids)
    fitting = likely(grids, options)
    if not fitting:
        raise DataError("There is nothing in the workbook. Export or save it again.")
    titles = [str(grid.sheet) for grid in fitting]
    if options.sheet == ALL or (len(fitting) > 1 and are_occasions(titles)):
        # A sheet with a slip in one header must be refused, and not left out.
        return [
            grid for grid in grids if grid in fitting or _all_but_alike(grid, fitting[0], options)
        ]
    if len(fitting) == 1:
        return fitting
    answers = [Choice(f"the study is on {quote(title)}", {"sheet": title}) for title in titles]
    parts = Choice("they are parts of one study, such as a sheet for each assessor", {"sheet": ALL})
    shown = listing(map(quote, titles), most=6)
    raise Question(f"The sheets {shown} could each hold the scores. Choose one.", *answers, parts)


def are_occasions(titles: Iterable[str]) -> bool:
    """Whether sheets are named like Rep 1 and Rep 2."""
    stems = {names.meaning(re.sub(r"\d+$", "", title)) for title in titles}
    return stems in ({"replicate"}, {"session"})


def likely(grids: Sequence[Grid], options: Data) -> list[Grid]:
    """The sheets that look most like scores: keys and other columns in the header, and visible."""
    merits = {}
    for grid in grids:
        if headers := _headers(grid, options):
            more = any(names.meaning(header) in {None, "scores"} for header in headers)
            keys = keys_named(headers, options)
            merits[grid] = (more and keys > 0, keys, len(headers) > 2, not grid.hidden)
    best = max(merits.values(), default=None)
    return [grid for grid, merit in merits.items() if merit == best]


def _all_but_alike(grid: Grid, model: Grid, options: Data) -> bool:
    headers, wanted = set(_headers(grid, options)), set(_headers(model, options))
    return not grid.hidden and len(headers) == len(wanted) > 2 and len(headers - wanted) == 1


def _headers(grid: Grid, options: Data) -> list[str]:
    top = header_row(grid, options)
    return [] if top is None else [cell for cell in grid.row(top) if cell]


def _position(wanted: str, sheets: Sequence[str]) -> int:
    folded = [sheet.casefold() for sheet in sheets]
    if wanted.casefold() in folded:
        return folded.index(wanted.casefold())
    if wanted.isdecimal():
        if not 1 <= int(wanted) <= len(sheets):
            raise DataError(f"There is no sheet {wanted}. They count from 1 to {len(sheets)}.")
        return int(wanted) - 1
    return sheets.index(require_choice(wanted, sheets, "sheet"))


def _stack(grids: Sequence[Grid], options: Data) -> RawTable:
    """One table from sheets with the same columns, with each row's sheet as a further column."""
    tables = [from_grid(grid, options) for grid in grids]
    first = tables[0]
    headers = {column.name.casefold() for column in first.columns}
    for table in tables:
        if odd := headers ^ {column.name.casefold() for column in table.columns}:
            raise Question(
                f"The sheets {quote(str(first.sheet))} and {quote(str(table.sheet))} differ in "
                f"their columns: {listing(map(quote, sorted(odd)), most=4)}. Give them the same "
                "columns.",
                Choice("the first is the whole study", {"sheet": str(first.sheet)}),
            )
    columns = [Column.stacked([table[column.name] for table in tables]) for column in first.columns]
    origin = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    if SHEET.casefold() not in headers:
        sheets = [str(grid.sheet) for grid in grids]
        columns.append(Column.of(SHEET, sheets, origin, columns[-1].position + 1))
    rows = origin * _ROWS + np.concatenate([table.rows for table in tables])
    stacked = RawTable(
        columns,
        rows,
        np.full(len(rows), _ROWS),
        options,
        # A sheet goes by its place, as its name may be a person's and notes cite rows.
        label=_row_of_sheet,
        private_label=lambda row: f"{row % _ROWS} of sheet {quote(str(grids[row // _ROWS].sheet))}",
    )
    notes = {str(note): note for table in tables for note in table.notes}
    for note in list(notes.values())[:8]:
        stacked.note(message("In one or more sheets: {note}", note=note.text))
    return stacked


def _row_of_sheet(number: int) -> str:
    return message("{row} of data sheet {sheet}", row=number % _ROWS, sheet=number // _ROWS + 1)


def remark(table: RawTable) -> None:
    """Say which sheets were read, if there was a choice."""
    sheets, n = table.sheets
    if n > 1:
        table.note(
            message(
                "{n} of the workbook's {total} sheets were read as one table.",
                n=n,
                total=len(sheets),
            )
        )
    elif len(sheets) > 1:
        sheet = typed(str(table.sheet), str(sheets.index(str(table.sheet)) + 1))
        text = message(
            "Of the workbook's {total} sheets, only sheet {sheet} was read.",
            total=len(sheets),
            sheet=sheet,
        )
        table.note(text)
