"""The columns that could hold the assessor or the product, offered in the file's order."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ...common.arrays import Codes, group_ids
from ...description import Choice, Layout
from ...description.options import NONE
from ...errors import DataError
from ...words import listing
from .. import names
from ..answers import choices, counts
from ..column import Column, first_of, is_date, quote
from ..grouping import balanced, counts_through, follows, joined, repeats
from ..table import RawTable
from ..tolerance import ENOUGH_CASES, nearly_all
from . import spread

_ATTENDANCE = 0.7  # of a panel comes to every session, and so has the same number of rows
OTHER = {"assessor": "product", "product": "assessor"}


def holds_labels(table: RawTable, column: Column) -> bool:
    """Text that repeats; or whole numbers that come about equally often, as scores would not."""
    if not column.recurs or not nearly_all(~column.blank):
        return False
    if choices.holds_words(column) or choices.is_binary(column):
        return False
    if not column.numeric:
        if spread.holds_worded_answers(column):
            return False
        return not column.holds_dates and not choices.is_chosen_name(table, column)
    return column.whole and len(table) > ENOUGH_CASES and is_even(column)


def is_even(column: Column) -> bool:
    used = np.bincount(column.codes)
    return bool((used == np.median(used)).mean() >= _ATTENDANCE)


def row_labels(table: RawTable) -> list[Column]:
    """The columns that give each row a label of its own."""
    texts = [c for c in table.free(None) if not c.numeric and not is_date(c[0])]
    return [c for c in texts + table.free("row number") if c.levels == len(table)]


def _candidates(table: RawTable, role: str) -> list[Column]:
    """Every column that could hold the role, in the file's order."""
    meanings = (None, "site", "row number", "blinding code", "test details", *names.ASSESSOR[1:])
    columns = table.free(*meanings, *names.PRODUCT)
    if table.options.columns_are:
        return [c for c in columns if not c.numeric or not c.header or c is table.columns[0]]
    other = table.having(OTHER[role])
    columns = [c for c in columns if holds_labels(table, c)]
    return [c for c in columns if not other or not follows(c, table.group(OTHER[role]))]


def as_role(role: str, column: Column, columns: Sequence[Column], visit: Codes) -> Choice:
    """The choice of one candidate. Another that numbers each session is then the serving order."""
    settings = {role: column.name}
    if role == "product" and not column.numeric:
        orders = [c for c in columns if counts_through(c, visit) and not follows(c, column.codes)]
        settings |= {"order": orders[0].name} if orders else {}
    outcome = f"{role}s: {first_of(column.texts)}"
    return Choice(f"the {role} is {quote(column.name)}", settings, outcome)


def which_column(table: RawTable, role: str) -> Layout:
    """Offer each column that could hold the role, and each way in which the headers could."""
    columns, has_other = _candidates(table, role), bool(table.having(OTHER[role]))
    answers = [as_role(role, column, [], table.group()) for column in columns]
    if not has_other and len(columns) == 2:
        for answer, other in zip(answers, reversed(columns), strict=True):
            answer.meaning += f" and the {OTHER[role]} {quote(other.name)}"
            answer.settings = {OTHER[role]: other.name, **answer.settings}
    if has_other and role == "product" and len(columns) > 1:
        cells = table.group("assessor")
        parts = [c for c in columns if not c.numeric or balanced(c, cells)]
        if len(parts) > 1 and repeats(cells, parts[0].codes):
            together = {role: [column.name for column in parts]}
            answers.append(Choice("together they are the product", together))
    in_headers = spread.crossed(table, role)
    if in_headers and not has_other and not _any_cross(columns):
        # No two columns cross, so they describe the person of each row.
        person = {"assessor": labels[0].name} if (labels := row_labels(table)) else {}
        answers = [Choice(c.meaning, {**c.settings, **person}) for c in in_headers]
    else:
        answers += in_headers or spread.one_each(table, role)
        if role == "product" and not table.options.columns_are and _has_a_row_each(table):
            answers.append(Choice("every row is about the same product", {"product": NONE}))
    if has_other or table.options.columns_are:
        return Layout(f"No {role} column was found. {headers_hint(table, role)}", *answers)
    return Layout(
        "No header says which column is the assessor and which the product. "
        + headers_hint(table, "assessor", "product"),
        *answers,
    )


def _has_a_row_each(table: RawTable) -> bool:
    """Whether the assessors may have one row each, or one for each attribute."""
    keys = table.having("assessor") or table.free(*names.ASSESSOR)[:1]
    others = table.having("attribute names") + table.free("attribute names", "replicate")
    return not keys or not joined(keys + others).recurs


def _any_cross(columns: Sequence[Column]) -> bool:
    """Whether two of the columns cross evenly, as assessors and products do."""
    sizes = (np.bincount(group_ids(a.codes, b.codes)) for a, b in combinations(columns, 2))
    return any(np.median(cells) == cells.max() for cells in sizes)


def lacking(table: RawTable, role: str, labels: Sequence[Column]) -> DataError:
    if empty := [column for column in table.free(role) if column.blank.all()]:
        return DataError(f"The column {quote(empty[0].name)} is empty. Give each row its {role}.")
    if role == "assessor" and counts.are_given(table) and not labels:
        return DataError(
            "These are counts, and no column names the assessor. Give each assessor a row. For a "
            "whole panel's totals in a discrimination test, use the command sensorykit difference."
        )
    return which_column(table, role)


def headers_hint(table: RawTable, *roles: str) -> str:
    shown = listing(
        (quote(column.name) for column in table.columns if column.name not in table.made), most=8
    )
    remedy = "Rename the right one" if len(roles) == 1 else "Rename the right ones"
    headers = listing(quote(role.capitalize()) for role in roles)
    return f"The columns are {shown}. {remedy} {headers}, or give an option."
