"""From a text file or a workbook to grids of cells."""

import csv
import io
import re
import zipfile
import zlib
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import charset_normalizer
import numpy as np
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError

from ...common.arrays import Codes
from ...description import Choice, Question
from ...description.spelling import as_keywords
from ...errors import DataError
from ...messages import message
from ...study import limits
from ...study.notes import Note
from .. import names
from ..column import as_text, shown
from . import workbook_xml

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEPARATORS = "\t;|,"
_SPLIT_LINES = 1 / 4  # of the lines must hold a separator; the rest may be titles and remarks
_AS_OFTEN = 0.8  # a comma in a title or a footer does not make it the separator
_FORMATS = "Save the table as CSV, TSV, XLSX, XLS or ODS."


@dataclass(frozen=True, eq=False)
class Grid:
    """A sheet: `codes` has its shape and points into `texts`, where 0 is the empty cell."""

    texts: NDArray[np.object_]
    codes: Codes
    lengths: Codes
    sheet: str | None = None
    hidden: bool = False
    notes: list[Note] = field(default_factory=list)

    def row(self, index: int | np.integer) -> list[str]:
        return list(self.texts[self.codes[index]])


class _Vocabulary(dict[str, int]):
    """Numbers each cleaned text in order of appearance."""

    def __init__(self) -> None:
        super().__init__({"": 0})
        self.texts = [""]

    def __missing__(self, raw: str) -> int:
        if (text := as_text(raw)) != raw:
            code = self[raw] = self[text]
            return code
        code = self[raw] = len(self.texts)
        self.texts.append(text)
        return code


def load(data: bytes, encoding: str | None) -> list[Grid]:
    """Every sheet of a workbook, or the one grid of a text file. The content decides which."""
    if not data.strip():
        raise DataError("The file is empty. Export or save it again.")
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return _workbook(data)
    return [_delimited(data, encoding)]


def content(source: Path | BinaryIO) -> bytes:
    """The bytes of a file that is not too large."""
    if isinstance(source, Path):
        if source.is_dir():
            raise DataError("This is a folder. Give the data file inside it.")
        try:
            _require_size(source.stat().st_size)
            with source.open("rb") as file:
                return content(file)
        except FileNotFoundError:
            raise DataError(f"There is no file {source}. Check its name and folder.") from None
        except OSError as error:
            raise DataError(
                f"The file cannot be opened ({error.strerror}). Close it in other programs, "
                "and check that you may read it."
            ) from None
    data = bytearray()
    while piece := source.read(1 << 20):
        if isinstance(piece, str):
            piece = piece.encode()
        data += piece
        _require_size(len(data))
    return bytes(data)


def _require_size(size: int) -> None:
    remedy = "Split the study into several files."
    limits.require_within(np.ceil(size / 2**20), limits.FILE_MB, "MB in the file", remedy)


def _cells(rows: Iterable[list[str]], limit: int) -> tuple[NDArray[np.object_], Codes, Codes]:
    vocabulary = _Vocabulary()
    flat = array("i")
    sizes = array("i")
    rest = iter(rows)
    # A call for each row would take as long as the parsing.
    while batch := list(islice(rest, 250)):
        flat.fromlist(list(map(vocabulary.__getitem__, chain.from_iterable(batch))))
        sizes.extend(map(len, batch))
    lengths = np.asarray(sizes)
    width = int(lengths.max(initial=0))
    limits.require_within(len(lengths) * width, limit, "cells", limits.TRIM)
    codes = np.zeros((len(lengths), width), dtype=np.int32)
    codes[np.arange(width) < lengths[:, None]] = np.asarray(flat)
    return np.array(vocabulary.texts, dtype=object), codes, lengths


def _delimited(data: bytes, encoding: str | None) -> Grid:
    notes = []
    if encoding is None and (encoding := _encoding(data)) == "cp1252":
        advice = f"If letters look wrong, give {as_keywords({'encoding': 'cp1250'})} or another."
        note = message("The file was read as Western European (Windows-1252).")
        notes.append(Note(note, advice=advice))
    try:
        with io.TextIOWrapper(io.BytesIO(data), encoding, newline="") as text:
            separator = _start(text)
            _require_cells(data, separator)
            cells = _cells(_records(text, separator), limits.TEXT_CELLS)
    except (LookupError, UnicodeError):
        raise DataError(
            f"The file cannot be read with the encoding {encoding!r}. Leave the encoding out, "
            "or give another, such as utf-8, cp1250 or cp1251."
        ) from None
    return Grid(*cells, notes=notes)


def _encoding(data: bytes) -> str:
    # A table is no prose, so the library is shown next to nothing on which to judge its style.
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, steps=1, chunk_size=1
    ).best()
    if match is None:
        raise Question(
            f"This is not a workbook, nor text in Unicode or Windows-1252. {_FORMATS}",
            Choice("it is Central European text", {"encoding": "cp1250"}),
            Choice("it is Cyrillic text", {"encoding": "cp1251"}),
        )
    return match.encoding


def _start(text: io.TextIOWrapper) -> str:
    """Find the separator, and leave `text` at the first row that a spreadsheet would show."""
    lines = [text.readline(100_000).removeprefix("\ufeff") for _ in range(200)]
    if "\0\0" in "".join(lines) or re.match(r"\s*(%PDF|<\?xml|<!doctype|<html)", lines[0], re.I):
        raise DataError(f"This is not a table of text. {_FORMATS}")
    text.seek(0)
    if text.read(1) != "\ufeff":
        text.seek(0)
    if stated := re.fullmatch(r'"?sep=([^"\r\n])"?[,;\s]*', lines[0], re.IGNORECASE):
        text.readline()
        return stated[1]
    return _header_separator(lines) or _separator([re.sub('"[^"]*"', "x", line) for line in lines])


def _header_separator(lines: Sequence[str]) -> str | None:
    """The mark between an assessor's and a product's header. Spaces count in line 1 only."""
    for k, line in enumerate(lines[:20]):
        marks = _SEPARATORS + " " if k == 0 else _SEPARATORS
        for mark in marks:
            meanings = {names.meaning(cell) for cell in line.split(mark)[:100]}
            if "assessor" in meanings and meanings & set(names.PRODUCT):
                usual = np.median([other.count(mark) for other in lines if other.strip()])
                if usual >= line.count(mark):
                    return mark
    return None


def _separator(lines: Sequence[str]) -> str:
    """The mark that splits most lines. A comma comes last, as it may be a decimal comma."""
    for least in (2, 1):
        split = {mark: sum(line.count(mark) >= least for line in lines) for mark in _SEPARATORS}
        if (best := max(split.values())) > _SPLIT_LINES * sum(bool(line.strip()) for line in lines):
            return next(mark for mark in _SEPARATORS if split[mark] >= _AS_OFTEN * best)
    return " "


def _require_cells(data: bytes, separator: str) -> None:
    """Refuse from a count of separators what would take long to parse."""
    rows = max(data.count(b"\n"), data.count(b"\r"))
    cells = rows + data.count(separator.encode())
    limits.require_within(cells, limits.TEXT_CELLS, "cells", limits.TRIM)
    # Spaces also pad columns, so their number says little about the scores.
    limits.require_cells(rows, rows if separator == " " else cells)


def _records(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The rows. An unclosed quote must not swallow the rows after it into one cell."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    row = extra_lines = 0
    try:
        for row, record in enumerate(reader, start=1):
            if reader.line_num > row + extra_lines:
                extra_lines = reader.line_num - row
                if any(_holds_rows(cell, separator, len(record)) for cell in record):
                    row -= 1
                    raise csv.Error
            yield record
    except csv.Error:
        raise DataError(
            f'Row {row + 1} has a quotation mark (") that is not closed, or a cell of over '
            f"{csv.field_size_limit():,} characters. Close or remove it."
        ) from None


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    later = islice(cell.splitlines(), 1, None)
    return any(line.count(separator) >= max(width - 1, 2) for line in later)


def _workbook(data: bytes) -> list[Grid]:
    try:
        unseen = workbook_xml.survey(data) if data.startswith(_ZIP) else {}
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return list(_sheets(book, unseen))
    except PasswordError:
        raise DataError("The workbook has a password. Save a copy without it.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        if "limit" in str(error):
            raise DataError(
                f"A sheet is past the limit of {limits.WORKBOOK_CELLS:,} cells. {limits.TRIM}"
            ) from None
        raise DataError(f"The file is damaged, or is not a workbook. {_FORMATS}") from None


def _sheets(book: CalamineWorkbook, unseen: Mapping[str, list[Note]]) -> Iterator[Grid]:
    total = 0
    for about in book.sheets_metadata:
        if about.typ != type(about.typ).WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
        last_row, last_column = sheet.end or (0, 0)
        total += (last_row + 1) * (last_column + 1)
        limits.require_within(total, limits.WORKBOOK_CELLS, "cells in the workbook", limits.TRIM)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        cells = _cells(([*map(_text, row)] for row in rows), limits.WORKBOOK_CELLS)
        hidden = about.visible != type(about.visible).Visible
        yield Grid(*cells, as_text(about.name), hidden, unseen.get(about.name, []))


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    return cell.value if isinstance(cell, CellError) else shown(cell)
