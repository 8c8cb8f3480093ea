"""A table being read: its columns, where each row came from, and what is known so far."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..description import Choice, Data, Question
from ..errors import DataError, require_choice
from ..study import limits
from ..study.notes import Note, Who
from ..words import listing
from . import names
from .cells import Codes, Column, Mask, as_text, letter, quote

SET_ASIDE = "set aside: "


@dataclass(eq=False)
class Table:
    """The rows under a header.

    Attributes
    ----------
    rows
        Each row's number in the source, which `label` turns into what the user sees.
    private_label
        The same for an error message, which unlike a note may hold a person's name.
    lengths
        How many cells each row has in the source.
    roles
        By column name; the steps of reading fill it in.
    orders
        By column name, the order of an ordered Categorical.
    sheets
        The names of all the workbook's sheets, and how many of them were read.
    spread
        The headers of the columns that were put under one another.
    """

    columns: list[Column]
    rows: Codes
    lengths: Codes
    options: Data
    label: Callable[[int], str] = str
    private_label: Callable[[int], str] | None = None
    from_text: bool = False
    sheet: str | None = None
    notes: list[Note] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    orders: dict[str, list[str]] = field(default_factory=dict)
    sheets: tuple[Sequence[str], int] = ((), 0)
    spread: list[str] = field(default_factory=list)
    _people: dict[str, set[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Column:
        """A column by its name, in any case."""
        for same in (str, str.casefold):
            found = [column for column in self.columns if same(column.name) == same(name)]
            if len(found) == 1:
                return found[0]
        require_choice(name, [column.name for column in self.columns], "column")
        raise AssertionError(name)

    def having(self, *roles: str) -> list[Column]:
        """The columns with these roles, in the order they were given them."""
        by_name = {column.name: column for column in self.columns}
        return [by_name[n] for role in roles for n, given in self.roles.items() if given == role]

    def codes(self, *roles: str) -> list[Codes]:
        return [column.codes for column in self.having(*roles)]

    def free(self, *meanings: str | None) -> list[Column]:
        """The columns with no role, found or stated; with `meanings`, those so headed."""
        stated = {name.casefold() for name in self.options.attributes + self.options.keep}
        free = [c for c in self.columns if c.name not in self.roles]
        free = [column for column in free if column.name.casefold() not in stated]
        return [c for c in free if not meanings or names.meaning(c.header) in meanings]

    def assign(self, column: Column, role: str) -> None:
        self.roles[column.name] = role

    def set_aside(self, column: Column, reason: str) -> None:
        self.assign(column, SET_ASIDE + reason)

    def put(self, column: Column) -> None:
        """Replace the column of the same name."""
        self.columns = [column if c.name == column.name else c for c in self.columns]

    def leave_out(self, rows: Mask, why: str) -> None:
        """Drop rows, and say so."""
        if rows.any():
            self.note(f"Left out {self.places(np.flatnonzero(rows))}: {why}.")
            self.columns = [column.with_codes(column.codes[~rows]) for column in self.columns]
            self.rows, self.lengths = self.rows[~rows], self.lengths[~rows]
        if not len(self):
            raise DataError("There are no rows with an assessor, a product and scores.")

    def note(self, *parts: str | Who, warning: bool = False) -> None:
        self.notes.append(Note(*parts, warning=warning))

    def adding(self, meaning: str, option: str, *values: str) -> Choice:
        """The choice of adding to a list such as `ignore`, which keeps what it has."""
        return Choice(meaning, {option: [*getattr(self.options, option), *values]})

    def places(self, rows: Sequence[int] | Codes, *, private: bool = False) -> str:
        """Rows as the user finds them: "row 7", or "rows 7, 9 and 12"."""
        label = (private and self.private_label) or self.label
        shown = [label(int(self.rows[row])) for row in rows[:5]]
        more = [f"{len(rows) - 5:,} more"] if len(rows) > 5 else []
        return ("row " if len(rows) == 1 else "rows ") + listing(shown + more)

    def refuse(self, column: Column, rows: Mask, problem: str, *choices: Choice) -> None:
        """Raise for the first of `rows`, if any, naming the row, the column and the value."""
        if not rows.any():
            return
        row, others = int(rows.argmax()), int(rows.sum()) - 1
        value = quote(column[row]) if column[row] else "the empty cell"
        more = f" The column has {others:,} more like it." if others else ""
        place = self.places([row], private=True)
        raise Question(
            f"In {place}, column {quote(column.name)}, {value} {problem}{more}", *choices
        )

    def mentions_someone(self, text: str) -> bool:
        """Whether a header or a sheet's name holds an assessor's name, or a part of it."""
        words = {*names.words_in(text), names.squash(text)}
        words |= {word.removesuffix("s") for word in words}
        if names.meaning(text) not in {None, "comments", "date or time"} or text.isdecimal():
            return False
        for column in self.columns:
            role = f"{self.roles.get(column.name)} {names.meaning(column.header)}"
            if "assessor" in role and column.name not in self._people:
                self._people[column.name] = _personal_words(column)
        return any(words & people for people in self._people.values())

    def public(self, column: Column) -> str:
        """A column's name for a note, which may leave the building."""
        hidden = self.mentions_someone(column.name) or not column.header
        return f"column {letter(column.position)}" if hidden else quote(column.name)


def _personal_words(column: Column) -> set[str]:
    """Labels and their words, except those that most share, as Judge 1 and Judge 2 do."""
    labels = column.texts[np.isnan(column.distinct_numbers)]
    used = Counter(w for text in labels for w in {names.squash(text), *names.words_in(text)})
    return {word for word, n in used.items() if len(word) > 1 and n <= max(2, len(labels) / 2)}


def named_columns(
    headers: Sequence[str], columns: Iterable[Column], positions: Sequence[int]
) -> list[Column]:
    """Columns under their headers. A blank or repeated header gets a name of its own."""
    repeated = pd.Index(headers).duplicated(keep=False)
    named = []
    for header, twice, column, position in zip(headers, repeated, columns, positions, strict=True):
        place = f"column {letter(position)}"
        name = place if not header else f"{header} ({place})" if twice else header
        named.append(replace(column, name=name, header=header, position=position))
    return named


def from_frame(frame: pd.DataFrame, options: Data) -> Table:
    """A DataFrame's columns, and any named levels of its index. Rows go by their index label."""
    limits.require_columns(frame.shape[1])
    limits.require_cells(len(frame), frame.size)
    index = frame.index
    levels = [k for k, name in enumerate(index.names) if name is not None and name not in frame]
    series = [index.get_level_values(k) for k in levels] + [cells for _, cells in frame.items()]
    headers = [_header(cells.name) for cells in series]
    columns = named_columns(headers, map(_column, series), range(len(series)))
    rows = np.arange(len(frame))
    # A row's label may be a person's name, and notes cite rows.
    plain = index.is_unique and pd.api.types.is_integer_dtype(index)
    label = (lambda row: str(index[row])) if plain else (lambda row: f"iloc[{row}]")
    orders = {
        column.name: list(map(as_text, cells.dtype.categories))
        for column, cells in zip(columns, series, strict=True)
        if isinstance(cells.dtype, pd.CategoricalDtype) and cells.dtype.ordered
    }
    return Table(columns, rows, np.full(len(rows), len(columns)), options, label, orders=orders)


def _header(name: object) -> str:
    parts = name if isinstance(name, tuple) else (name,)
    return " ".join(filter(None, map(as_text, parts)))


def _column(cells: pd.Series | pd.Index) -> Column:
    if cells.dtype == object:
        cells = cells.map(as_text, na_action="ignore")
    codes, distinct = pd.factorize(cells)
    # Missing values have the code -1, and so take the last text.
    return Column.of("", [*map(as_text, distinct), ""], codes)
