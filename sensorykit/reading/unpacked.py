"""Refusing a zipped workbook that would not fit in memory, before it is loaded.

A sheet is loaded as a full rectangle, so one stray cell far from the table can cost gigabytes.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO

import numpy as np

from ..study import limits

_DECLARED = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_FILLED = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)([ />][^<]*)")
_ODS_REPEATS = re.compile(rb'repeated="(\d{1,12})"')


def require_small_enough(data: bytes) -> None:
    """Raise if an XLSX or ODS file unpacks to too much, or has a sheet of too many cells."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = np.ceil(sum(member.file_size for member in archive.infolist()) / 2**20)
        remedy = "Save the sheet with the scores as CSV."
        limits.require_within(size, limits.UNPACKED_MB, "MB in the unpacked workbook", remedy)
        for name in archive.namelist():
            if name == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as sheet:
                    for area in (_ods_areas if name == "content.xml" else _xlsx_areas)(sheet):
                        limits.require_within(
                            area, limits.WORKBOOK_CELLS, "cells in a sheet", limits.TRIM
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
            times = int(found[1]) if (found := _ODS_REPEATS.search(rest)) else 1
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
