"""A notebook's tables as an Excel workbook."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from ... import languages
from ...errors import DataError
from ...messages import message, worded
from ...words import MISSING
from .. import captions, document
from ..layout import Layout
from ..nodes import Cell, Table, plain

Value = str | float | bool | None
_CONTENTS = [message("Sheet"), message("In the report"), message("Caption"), message("Note")]
# No leading zero and at most 15 digits, so that a code such as 007 stays text.
_NUMBER = re.compile(r"[-−]?(0|[1-9]\d{0,14})(\.\d+)?(e[-+]\d{1,2})?")


@dataclass
class Sheet:
    head: list[list[str]]
    body: list[list[Value]]
    labels: int
    caption: str
    sheet: str | None = None
    note: str | None = None
    number: int | None = None


def to_workbook(notebook: NotebookNode, layout: Layout | None = None) -> bytes:
    """Every table on a sheet of its own, after a sheet of contents.

    Tables from `show.table` are unrounded, and are included even if a tag keeps them off the
    pages. Other tables in the printed outputs go in as shown.

    Parameters
    ----------
    notebook : NotebookNode
        A notebook with its outputs, as `execute` returns it.
    layout : Layout, optional
        Its audience decides which tables are included.

    Returns
    -------
    bytes
        The content of an ``.xlsx`` file.

    See Also
    --------
    to_pdf : The report itself.

    Examples
    --------
    >>> import sensorykit as sk
    >>> from nbformat.v4 import new_notebook
    >>> sk.render.to_workbook(new_notebook())[:2]
    b'PK'
    """
    built = document.build(notebook, layout, None, medium="workbook")
    with languages.using(built.language):
        return _written([sheet for table in built.results for sheet in _sheets(table)])


def _written(sheets: list[Sheet]) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"comments": "Written by sensorykit"})
        head = book.add_format(
            {"bold": True, "bottom": 1, "text_wrap": True, "bg_color": "#eaf0f6"}
        )
        first, *names = _names([captions.fixed_words()["contents"], *map(_name, sheets)])
        contents = book.add_worksheet(first)
        entries: list[list[Value]] = []
        for sheet, name in zip(sheets, names, strict=True):
            _fill(book.add_worksheet(name), sheet, head)
            place = captions.label(Table([], [], 0, number=sheet.number)) if sheet.number else None
            entries.append([name, place, sheet.caption, sheet.note])
        headers = [worded(heading) for heading in _CONTENTS]
        _fill(contents, Sheet([headers], entries, labels=0, caption=""), head)
        contents.set_column(2, 3, 70, book.add_format({"text_wrap": True, "valign": "top"}))
        for row, (entry, *_) in enumerate(entries, start=1):
            quoted = str(entry).replace("'", "''")
            contents.write_url(row, 0, f"internal:'{quoted}'!A1", string=entry)
    return file.getvalue()


def _sheets(table: Table) -> Iterator[Sheet]:
    if table.unrounded is None:
        yield _as_printed(table, _value)
    else:
        yield Sheet(**table.unrounded, number=table.number)
    if table.printed_sheet:
        yield _as_printed(table, lambda cell: plain(cell.children))


def _as_printed(table: Table, value: Callable[[Cell], Value]) -> Sheet:
    head = [[plain(cell.children).strip() for cell in row] for row in table.head]
    body = [[value(cell) for cell in row] for row in table.body]
    name, note = table.printed_sheet, table.note
    return Sheet(head, body, table.labels, table.caption, name, note, table.number)


def _value(cell: Cell) -> Value:
    text = plain(cell.children).strip()
    if cell.is_label:
        return text
    if text in ("", "NaN", "nan", "<NA>", "NaT", MISSING):
        return None
    return float(text.replace("−", "-")) if _NUMBER.fullmatch(text) else text


def _name(sheet: Sheet) -> str:
    return sheet.sheet or captions.first_sentence(sheet.caption)


def _names(titles: list[str]) -> Iterator[str]:
    """Names that Excel accepts: distinct, at most 31 characters, and free of its own signs."""
    taken = {"history"}
    for position, title in enumerate(titles):
        wanted = re.sub(r"[\[\]:*?/\\\s\x00-\x1f]+", " ", title)
        # Excel counts in UTF-16.
        stem = wanted.strip(" '").encode("utf-16-le")[:62].decode("utf-16-le", "ignore")
        if stem != wanted.strip(" '"):  # a name that is cut short ends with a whole word
            stem = stem.rpartition(" ")[0] or stem
        name = stem = stem.strip(" '.") or worded(message("Sheet {number}", number=position))
        copy = 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem[: -6 if len(stem) > 25 else None]} ({copy})"
        taken.add(name.casefold())
        yield name


def _fill(page: Worksheet, sheet: Sheet, head_format: Any) -> None:
    """Write the grid from A1, so that the sheet can be sorted, filtered and read by a program."""
    rows: list[list[Any]] = [*sheet.head, *sheet.body]
    for y, row in enumerate(rows):
        for x, value in enumerate(row):
            if _write(page, y, x, value, head_format if y < len(sheet.head) else None):
                raise DataError(
                    f"The table {sheet.caption!r} does not fit in Excel, which holds 1,048,576 "
                    "rows, 16,384 columns and 32,767 characters in a cell. Save it with to_csv."
                )
    for x, column in enumerate(zip(*rows, strict=True)):
        longest = max(len(value) if isinstance(value, str) else 10 for value in column)
        page.set_column(x, x, min(max(longest, 8), 48) + 2)
    page.freeze_panes(len(sheet.head), sheet.labels)


def _write(page: Worksheet, y: int, x: int, value: Value, style: Any) -> int:
    """Write a value as its own type, never as a formula or link, and return the error code."""
    if value is None or value == "":
        return page.write_blank(y, x, None, style)
    if isinstance(value, str):
        if value.startswith("<r>") and value.endswith("</r>"):  # XlsxWriter takes this for its XML
            return page.write_rich_string(y, x, value[0], value[1], value[2:])
        return page.write_string(y, x, value, style)
    if isinstance(value, bool):
        return page.write_boolean(y, x, value, style)
    return page.write_number(y, x, value, style)
