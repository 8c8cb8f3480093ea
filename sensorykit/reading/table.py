"""A table being read: its columns, where each row came from, and what is known so far."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..common.arrays import Codes, Mask, group_ids
from ..description import Choice, Data, Question
from ..errors import DataError, require_choice
from ..study.notes import Note, Who
from ..words import listing
from . import names
from .column import Column, letter, quote
from .grouping import joined

SHEET = "Sheet"  # the column that says which of several sheets a row is from
SET_ASIDE = "set aside: "
DESIGN = ("assessor", "product", "replicate", "session", "attribute names")


@dataclass(eq=False)
class RawTable:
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
    spread, made
        The names of the columns that were put under one another, and of those that were added.
    gone
        The labels that the description excludes, by "assessor", "product" and "attribute".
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
    made: list[str] = field(default_factory=list)
    gone: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _people: dict[str, set[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Column:
        """A column by its name, in any case."""
        found = [column for column in self.columns if column.name.casefold() == name.casefold()]
        if len(found) == 1:
            return found[0]
        by_name = {column.name: column for column in self.columns}
        return by_name[require_choice(name, by_name, "column")]

    def names(self, *roles: str) -> list[str]:
        """The names of the columns with these roles, in the order they were given them."""
        return [name for role in roles for name, given in self.roles.items() if given == role]

    def having(self, *roles: str) -> list[Column]:
        by_name = {column.name: column for column in self.columns}
        return [by_name[name] for name in self.names(*roles)]

    def labels(self, role: str) -> Column:
        """Each row's label for a role. With no column for it, all rows are of one test product."""
        if found := self.having(role):
            return joined(found)
        return Column(role, role, -1, np.array(["Test"], object), np.zeros(len(self), np.int8))

    def group(self, *roles: str) -> Codes:
        """A number for each combination of the labels with these roles."""
        found = [column.codes for column in self.having(*roles)]
        return group_ids(*found) if found else np.zeros(len(self), dtype=np.intp)

    def free(self, *meanings: str | None) -> list[Column]:
        """The columns with no role, found or stated; with `meanings`, those so headed."""
        stated = (*self.options.attributes, *self.options.keep, *self.gone["attribute"])
        taken = {name.casefold() for name in stated}
        free = [c for c in self.columns if c.name not in self.roles]
        free = [column for column in free if column.name.casefold() not in taken]
        return [c for c in free if not meanings or names.meaning(c.header) in meanings]

    def excluded_rows(self) -> Mask:
        rows = np.zeros(len(self), dtype=bool)
        for role in ("assessor", "product", "attribute names"):
            if (gone := self.gone[role.removesuffix(" names")]) and self.having(role):
                rows |= self.labels(role).where(gone.__contains__)
        return rows

    def add(self, column: Column, role: str) -> None:
        """Add a column that the source does not have."""
        self.columns = [*self.columns, column]
        self.made.append(column.name)
        self.assign(column, role)

    def assign(self, column: Column, role: str) -> None:
        self.roles[column.name] = role

    def set_aside(self, column: Column, reason: str) -> None:
        self.assign(column, SET_ASIDE + reason)

    def put(self, column: Column) -> None:
        """Replace the column of the same name."""
        self.columns = [column if c.name == column.name else c for c in self.columns]

    def keep(self, rows: Mask) -> None:
        self.columns = [column.with_codes(column.codes[rows]) for column in self.columns]
        self.rows, self.lengths = self.rows[rows], self.lengths[rows]

    def leave_out(self, rows: Mask, why: str) -> None:
        """Drop rows, and say so."""
        if rows.any() and (rows := rows & ~self.excluded_rows()).any():
            self.note(f"Left out {self.places(np.flatnonzero(rows))}: {why}.")
            self.keep(~rows)
        if not len(self):
            raise DataError("There are no rows with an assessor, a product and scores.")

    def note(self, *parts: str | Who, warning: bool = False, advice: str = "") -> None:
        self.notes.append(Note(*parts, warning=warning, advice=advice))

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
        if not rows.any() or not (rows := rows & ~self.excluded_rows()).any():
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
        name = f"{header} ({place})" if header and twice else header or place
        named.append(replace(column, name=name, header=header, position=position))
    return named
