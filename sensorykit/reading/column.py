"""Cells as text, and columns that keep each distinct text once.

Whatever the source, a cell becomes text first. So a label stays as typed, and the work of
cleaning and parsing is done once for each distinct value instead of once for each cell.
"""

import datetime
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..common.arrays import Array, Codes, Mask
from .tolerance import most

NO_ANSWER = frozenset({"", "na", "n/a", "nan", "<na>", ".", "-", "–", "—"})
_MOST_ANSWERS = 30  # more than a ballot offers for one question, however they are spelt
_SERIAL_DATES = 10_000  # a spreadsheet counts the days from 1900, and passed this in 1927
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?:\d\d"
    r"|\d\d?[-. ]+(jan|f[eé][bv]|m[aä]r|mrz|a[pvb]r|ma[iyj]|ju[nli]|a[uo][gû]|sep|o[ck]t|nov"
    r"|d[eéi][cz])[a-z]{0,6}\b).*",
    re.IGNORECASE,
)
# "6 - Like", "6. Like", "6 (like)", "6 Like" and "Like (6)"; but not "6 cm".
_NUMBER_IN_WORDS = re.compile(
    r"(?P<first>[-+−]?\d+)(?: ?[-–=:(] ?|[.)] ?| (?=[A-ZÀ-Þ]\D{3}))(?P<words>[^\W\d]\D*)"
    r"|\D+ \((?P<last>[-+−]?\d+)\)"
)


class Wrapped(str):
    """The text of a cell that had several lines. They count only where cells list terms."""

    typed: str


def as_text(cell: object) -> str:
    """A cell as its user sees it, without stray spaces or invisible characters.

    >>> as_text(" Brie  de Meaux "), as_text(7.0), as_text("007"), as_text(True)
    ('Brie de Meaux', '7', '007', 'TRUE')
    """
    if not isinstance(cell, str):
        return shown(cell)
    if cell.isascii() and cell.isprintable() and " " not in cell:
        return str(cell)
    typed = unicodedata.normalize("NFC", _INVISIBLE.sub("", as_typed(cell))).strip()
    text = " ".join(typed.split())
    if len(lines := typed.splitlines()) > 1:
        wrapped = Wrapped(text)
        wrapped.typed = "\n".join(lines)
        return wrapped
    return text


def as_typed(text: str) -> str:
    """A cell's text with any line breaks that it had."""
    return text.typed if isinstance(text, Wrapped) else text


def shown(cell: object) -> str:
    """The text of a number, a truth value or a date."""
    if isinstance(cell, (float, np.floating)):
        return str(cell).removesuffix(".0")
    if isinstance(cell, (bool, np.bool_)):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return as_text(str(cell))


def as_number(text: str) -> float:
    """The number that `text` spells, with a decimal point or comma; NaN for any other text.

    >>> as_number("4,5"), as_number("6 - Like slightly"), as_number("4-May"), as_number("5 cm")
    (4.5, 6.0, nan, nan)
    """
    try:
        number = float(text.replace(",", ".").replace("−", "-").replace("．", "."))
    except ValueError:
        match = _NUMBER_IN_WORDS.fullmatch(text)
        # "4. Mai" is what a spreadsheet made of 4.5, and "4. Marked" is a 4.
        if not match or (is_date(text) and not re.search(r" \D{6}", text)):
            return math.nan
        return as_number(match["first"] or match["last"])
    # Python also reads 1_0, inf and nan, which are no scores.
    return number if math.isfinite(number) and "_" not in text else math.nan


def is_number(text: str) -> bool:
    return not math.isnan(as_number(text))


def is_date(text: str) -> bool:
    """Whether `text` is a date or a time of day."""
    return bool(_DATE.fullmatch(text))


def quote(text: str) -> str:
    """The user's text inside a message, cut short if it is long."""
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def first_of(labels: Sequence[str] | NDArray[np.object_]) -> str:
    """The first few labels, by which a user knows them all.

    >>> first_of(["Jam A", "Jam B"]), first_of(list("ABCDE"))
    ('Jam A, Jam B', 'A, B, C, ...')
    """
    shown = [*labels[:3], "..."] if len(labels) > 4 else labels
    return ", ".join(label if len(label) <= 30 else f"{label[:27]}..." for label in shown)


def letter(position: int) -> str:
    """A spreadsheet's name for a column.

    >>> letter(0), letter(27)
    ('A', 'AB')
    """
    return (letter(position // 26 - 1) if position >= 26 else "") + chr(65 + position % 26)


@dataclass(frozen=True, eq=False)
class Column:
    """One column: its distinct texts in order of appearance, and each row's position in them.

    `header` is as typed; `name` is the same unless that is blank or used twice.
    """

    name: str
    header: str
    position: int
    texts: NDArray[np.object_]
    codes: Codes

    @classmethod
    def of(cls, name: str, texts: Iterable[str], codes: Codes, position: int = -1) -> "Column":
        """A column from `texts`, which may hold repeats and texts that no row uses."""
        merged, distinct = pd.factorize(np.fromiter(texts, dtype=object))
        return cls(name, name, position, distinct, codes).with_codes(merged[codes])

    @staticmethod
    def stacked(parts: Sequence["Column"]) -> "Column":
        """The columns under one another, with the header of the first."""
        starts = np.cumsum([0] + [part.levels for part in parts])
        codes = [part.codes + start for part, start in zip(parts, starts, strict=False)]
        return parts[0].with_texts(np.concatenate([p.texts for p in parts]), np.concatenate(codes))

    def with_texts(self, texts: Iterable[str], codes: Codes) -> "Column":
        """The column with other contents."""
        return replace(Column.of(self.name, texts, codes, self.position), header=self.header)

    def with_codes(self, codes: Codes) -> "Column":
        """The column with other rows."""
        new, used = pd.factorize(codes)
        return replace(self, texts=self.texts[used], codes=new.astype(np.int32))

    def at(self, rows: Codes) -> NDArray[np.object_]:
        return self.texts[self.codes[rows]]

    def __getitem__(self, row: int | np.integer) -> str:
        return str(self.texts[self.codes[row]])

    def where(self, test: Callable[[str], object]) -> Mask:
        """The rows whose text passes `test`."""
        return np.fromiter(map(bool, map(test, self.texts)), bool, self.levels)[self.codes]

    def holding(self, label: str) -> Mask:
        """The rows with this text, in any case."""
        return self.where(lambda text: text.casefold() == label.casefold())

    def equals(self, other: "Column") -> Mask:
        """The rows in which both columns have the same text, in any case."""
        folded = pd.factorize(np.array([t.casefold() for t in (*self.texts, *other.texts)], object))
        return np.asarray(folded[0][self.codes] == folded[0][self.levels + other.codes])

    @property
    def levels(self) -> int:
        return len(self.texts)

    @property
    def blank(self) -> Mask:
        return (self.texts == "")[self.codes]

    @cached_property
    def _plain_numbers(self) -> Array | None:
        """The distinct texts as numbers, if NumPy can read them all, which is much faster."""
        with suppress(ValueError):
            plain = self.texts.astype(float)
            if np.isfinite(plain).all() and "_" not in "".join(self.texts):
                return plain
        return None

    @cached_property
    def distinct_numbers(self) -> Array:
        """The number that each distinct text spells, or NaN."""
        if self._plain_numbers is not None:
            return self._plain_numbers
        return np.fromiter(map(as_number, self.texts), float, self.levels)

    @cached_property
    def words(self) -> list[str]:
        """The distinct texts that end in something other than a digit, as "6 - Like" does."""
        if self._plain_numbers is not None:
            return []
        return [text for text in self.texts if text and not text[-1].isdigit()]

    @cached_property
    def distinct_values(self) -> set[float]:
        return set(self.distinct_numbers[~np.isnan(self.distinct_numbers)].tolist())

    @property
    def numbers(self) -> Array:
        return self.distinct_numbers[self.codes]

    @cached_property
    def answered(self) -> Mask:
        """The rows that hold neither a blank nor a mark such as NA."""
        answered = ~np.isnan(self.distinct_numbers)
        answered[~answered] = [text.casefold() not in NO_ANSWER for text in self.texts[~answered]]
        return answered[self.codes]

    def mostly(self, rows: Mask) -> bool:
        """Whether most of the answered rows are among `rows`."""
        return most(rows[self.answered])

    def always(self, rows: Mask) -> bool:
        """Whether there are answered rows, and all are among `rows`."""
        return bool(self.answered.any() and rows[self.answered].all())

    @property
    def recurs(self) -> bool:
        """Whether it has several texts, which come twice or more on average, as labels do."""
        return 1 < self.levels <= len(self.codes) / 2

    @property
    def is_closed(self) -> bool:
        """Whether its texts are few enough to be the answers that a ballot offers."""
        return self.levels <= _MOST_ANSWERS

    @property
    def holds_dates(self) -> bool:
        """Whether any cell is a date or a time, or all the numbers are a spreadsheet's dates."""
        if self.numeric:
            return min(self.distinct_values) > _SERIAL_DATES
        return bool(self.where(is_date).any())

    @cached_property
    def numeric(self) -> bool:
        """Whether half or more of the answers are numbers."""
        return bool(self.answered.any()) and not self.mostly(np.isnan(self.numbers))

    @cached_property
    def three_digits(self) -> bool:
        """Whether every answer could be a blinding code."""
        return self.whole and all(len(f"{value:.0f}") == 3 for value in self.distinct_values)

    @cached_property
    def whole(self) -> bool:
        """Whether there are answers, and all are whole numbers."""
        return self.always((self.distinct_numbers % 1 == 0)[self.codes])


def is_formula_error(text: str) -> bool:
    return bool(re.fullmatch(r"#(N/A|NV|[A-Z/0]{3,}[!?])", text))
