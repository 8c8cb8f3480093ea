"""A table being read: its columns, where each row came from, and what is known so far."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..common.arrays import Codes, Mask, group_ids
from ..description import Choice, Data, Question
from ..description.options import NONE
from ..errors import DataError, require_choice
from ..messages import Text, in_language, message, plural
from ..study.notes import Mention, Note
from ..words import listing
from . import names
from .column import Column, letter, quote
from .grouping import joined

SHEET = "Sheet"  # the column that says which of several sheets a row is from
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
    middles
        The value for "just right" of each attribute whose answers show it in words.
    is_study_frame
        Whether the table is one that `Study.to_frame` made.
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
    middles: dict[str, float] = field(default_factory=dict)
    is_study_frame: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Column:
        """A column by its name, in any case."""
        alike = [column for column in self.columns if column.name.casefold() == name.casefold()]
        if len(alike) == 1:
            return alike[0]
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
        if columns := self.having(role):
            return joined(columns)
        return Column(role, role, -1, np.array(["Test"], object), np.zeros(len(self), np.int8))

    def group(self, *roles: str) -> Codes:
        """A number for each combination of the labels with these roles."""
        keys = [column.codes for column in self.having(*roles)]
        return group_ids(*keys) if keys else np.zeros(len(self), dtype=np.intp)

    def free(self, *meanings: str | None) -> list[Column]:
        """The columns with no role, found or stated; with `meanings`, those so headed."""
        stated = (*self.options.attributes, *self.options.keep, *self.gone["attribute"])
        stated += self.consumer_attributes()
        taken = {name.casefold() for name in stated}
        free = [c for c in self.columns if c.name not in self.roles]
        free = [column for column in free if column.name.casefold() not in taken]
        return [c for c in free if not meanings or names.meaning(c.header) in meanings]

    def consumer_attributes(self) -> tuple[str, ...]:
        """The attributes that the options `liking` and `jar` name."""
        liking = self.options.liking
        return (*self.options.jar, *([liking] if liking and liking != NONE else []))

    def attributes(self, test: Callable[[Column], bool]) -> Iterator[tuple[str, Column, Mask]]:
        """Each possible attribute in a column that passes `test`: its name, column and rows.

        The table may change between one and the next.
        """
        if not self.having("attribute names"):
            free, stated = self.free(), self.having("scores", "attribute")
            others = [c for c in self.columns if c.name not in self.roles and c not in free]
            columns = (
                stated
                + others
                + ([] if self.having("scores") else self.free(None, "scores", "attribute names"))
            )
            for column in sorted(filter(test, columns), key=lambda column: column.position):
                name = column.header if column.name in self.made else column.name
                yield name, self[column.name], np.ones(len(self), dtype=bool)
            return
        for column in filter(test, self.having("scores")):
            for name in self.labels("attribute names").texts:
                attribute = self.labels("attribute names")
                yield name, self[column.name], (attribute.texts == name)[attribute.codes]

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

    def put(self, column: Column) -> None:
        """Replace the column of the same name."""
        self.columns = [column if c.name == column.name else c for c in self.columns]

    def reword(self, column: Column, rows: Mask, new: Mapping[str, str]) -> None:
        """Replace these texts in these rows of a column."""
        texts = [*column.texts, *(new.get(text, text) for text in column.texts)]
        self.put(column.with_texts(texts, column.codes + rows * column.levels))

    def keep(self, rows: Mask | Codes) -> None:
        self.columns = [column.with_codes(column.codes[rows]) for column in self.columns]
        self.rows, self.lengths = self.rows[rows], self.lengths[rows]

    def leave_out(self, rows: Mask, reason: str) -> None:
        """Drop rows, and say so."""
        if rows.any() and (rows := rows & ~self.excluded_rows()).any():
            self.note_left_out(np.flatnonzero(rows), reason)
            self.keep(~rows)
        if not len(self):
            raise DataError("There are no rows with an assessor, a product and scores.")

    def note_left_out(self, rows: Codes, reason: str) -> None:
        text = plural(
            "Row {rows} was left out: {reason}.",
            "Rows {rows} were left out: {reason}.",
            len(rows),
            rows=self._listed(rows, self.label),
            reason=reason,
        )
        self.note(text)

    def note(
        self, text: str, *, warning: bool = False, advice: str = "", for_client: bool = False
    ) -> None:
        self.notes.append(Note(text, warning=warning, advice=advice, for_client=for_client))

    def adding(self, meaning: str, option: str, *values: str) -> Choice:
        """The choice of adding to a list such as `ignore`, which keeps what it has."""
        return Choice(meaning, {option: [*getattr(self.options, option), *values]})

    def places(self, rows: Sequence[int] | Codes) -> str:
        """Rows as the user finds them, for an error: "row 7", or "rows 7, 9 and 12"."""
        listed = self._listed(rows, self.private_label or self.label)
        return f"row {listed}" if len(rows) == 1 else f"rows {listed}"

    def _listed(self, rows: Sequence[int] | Codes, label: Callable[[int], str]) -> str:
        shown = [label(int(self.rows[row])) for row in rows[:6]]
        return listing(shown + [""] * (len(rows) - len(shown)), most=5)

    def refuse(self, column: Column, rows: Mask, problem: str, *choices: Choice) -> None:
        """Raise for the first of `rows`, if any, naming the row, the column and the value."""
        if not rows.any() or not (rows := rows & ~self.excluded_rows()).any():
            return
        row, others = int(rows.argmax()), int(rows.sum()) - 1
        value = quote(column[row]) if column[row] else "the empty cell"
        more = f" The column has {others:,} more like it." if others else ""
        place = self.places([row])
        raise Question(
            f"In {place}, column {quote(column.name)}, {value} {problem}{more}", *choices
        )

    def cited(self, column: Column) -> str:
        """A column for a note: by its header, or under codes by its place."""
        place = message("column {letter}", letter=letter(column.position))
        if names.is_known(column.header):
            return quote(column.name)
        return typed(column.name, place) if column.header else place


def typed(text: str, place: str) -> Text:
    """Text from the file in a note. It may hold a name, so under codes its `place` is given."""
    return Text(_typed_or_place, {"text": Mention(text), "place": place}, None)


def _typed_or_place(language: str | None, text: str, place: str) -> str:
    return quote(text) if isinstance(text, Mention) else in_language(place, language)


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
