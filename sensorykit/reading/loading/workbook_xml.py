"""A look into a zipped workbook before it is loaded: its size, and what its user cannot see.

A sheet is loaded as a full rectangle, so one stray cell far from the table can cost gigabytes.
"""

import html
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO

import numpy as np

from ...messages import message
from ...study import limits
from ...study.notes import Note

_DECLARED = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_FILLED = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)([ />][^<]*)")
_ODS_REPEATS = re.compile(rb'repeated="(\d{1,12})"')
_NO_VALUE = rb"(?:</f>|<f [^<>]*/>)(?:<v ?/>|<v></v>)?</c>"
_UNSEEN = {
    message("The sheet has hidden rows. They were read like the others."): (
        rb'<(?:x:)?row [^>]*hidden="[1t]|-row [^>]*visibility="[cf]'
    ),
    message("The sheet has hidden columns. They were read like the others."): (
        rb'<(?:x:)?col [^>]*hidden="[1t]|-column [^>]*visibility="[cf]'
    ),
    message(
        "Some formulas have no saved value, and count as empty cells. Open the workbook in a "
        "spreadsheet and save it, to have them worked out."
    ): _NO_VALUE,
}


def survey(data: bytes) -> dict[str, list[Note]]:
    """Notes on each sheet of an XLSX or ODS file. Raise if it unpacks to too much."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = np.ceil(sum(member.file_size for member in archive.infolist()) / 2**20)
        remedy = "Save the sheet with the scores as CSV."
        limits.require_within(size, limits.UNPACKED_MB, "MB in the unpacked workbook", remedy)
        by_sheet: dict[str, set[str]] = {}
        for part, name in _sheet_parts(archive).items():
            with archive.open(part) as sheet:
                for area in (_ods_areas if part == "content.xml" else _xlsx_areas)(sheet):
                    limits.require_within(
                        area, limits.WORKBOOK_CELLS, "cells in a sheet", limits.TRIM
                    )
                sheet.seek(0)
                for title, text in _unseen(_pieces(sheet), name):
                    by_sheet.setdefault(html.unescape(title), set()).add(text)
    return {name: [Note(text) for text in sorted(texts)] for name, texts in by_sheet.items()}


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The members that hold sheets, with the sheets' names. An ODS file has one for all."""
    members = archive.namelist()
    parts = {m: "" for m in members if re.fullmatch(r"content\.xml|xl/worksheets/[^/]+\.xml", m)}
    lists = ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    xml = "".join(archive.read(m).decode(errors="replace") for m in lists if m in members)
    tags = re.findall(r"<(?:\w+:)?(?:sheet|Relationship) [^>]*>", xml)
    entries = [dict(re.findall(r'(\w{1,20})="([^"]*)"', tag)) for tag in tags]
    names = {entry.get("id"): entry["name"] for entry in entries if "name" in entry}
    for entry in entries:
        part = "xl/" + entry.get("Target", "").removeprefix("/xl/")
        if part in parts:
            parts[part] = names.get(entry.get("Id"), "")
    return parts


def _unseen(pieces: Iterable[bytes], sheet: str) -> Iterator[tuple[str, str]]:
    """Pairs of a sheet's name and a sentence. In ODS the sheets follow one another."""
    for piece in pieces:
        for k, part in enumerate(re.split(rb'<table:table [^>]*?table:name="([^"]*)"', piece)):
            if k % 2:
                sheet = part.decode(errors="replace")
            elif any(word in part for word in (b"hidden=", b"visibility=", b"<f")):
                yield from (
                    (sheet, text) for text, sign in _UNSEEN.items() if re.search(sign, part)
                )


def _pieces(sheet: IO[bytes]) -> Iterator[bytes]:
    """The XML a megabyte at a time, cut between tags."""
    rest = b""
    while piece := sheet.read(1 << 20):
        whole, mark, last = (rest + piece).rpartition(b"<")
        yield whole
        rest = mark + last[:4096]
    yield rest


def _xlsx_areas(sheet: IO[bytes]) -> Iterator[int]:
    """The area of the filled cells so far. The declared area also counts formatted, empty ones."""
    height = width = 0
    for k, piece in enumerate(_pieces(sheet)):
        declared = None if k else _DECLARED.search(piece)
        if declared and _column(declared[1]) * int(declared[2]) <= limits.WORKBOOK_CELLS:
            return
        if cells := _FILLED.findall(piece):
            width = max(width, *map(_column, {letters for letters, _ in cells}))
            height = max(height, *map(int, {row for _, row in cells}))
            yield height * width


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**k for k, letter in enumerate(reversed(letters)))


def _ods_areas(sheet: IO[bytes]) -> Iterator[int]:
    """The same for ODS, which gives no addresses but says how often a row or a cell repeats."""
    row = column = width = 0
    for piece in _pieces(sheet):
        area = 0
        for tag, rest in _ODS_TAG.findall(piece):
            times = int(match[1]) if (match := _ODS_REPEATS.search(rest)) else 1
            if not tag:
                row = width = 0
            elif tag == b"-row":
                row, column = row + times, 0
            else:
                column += times
                if b"value-type" in rest:
                    width = max(width, column)
                    area = max(area, row * width)
        yield area
