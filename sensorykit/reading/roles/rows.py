"""Rows that are not servings, and labels that are written once for a block of rows."""

from collections.abc import Sequence

import numpy as np

from ...common.arrays import Mask, group_ids
from ...description import Layout
from ...errors import DataError
from ...messages import message
from .. import names
from ..answers import summary_rows
from ..column import Column, is_formula_error, quote
from ..table import SHEET, RawTable
from ..tolerance import most

_LONGEST_FOOTER = 250  # rows: a summary of each product


def tidy(table: RawTable, roles: Sequence[str] = ("assessor", "product")) -> None:
    """Leave out repeated headers, summaries and remarks; then every row must have its keys."""
    if not table.having(*roles):
        return
    table.leave_out(_repeated_headers(table), message("the column names again"))
    table.leave_out(_summaries(table, table.having(*roles)), summary_rows.REASON)
    reason = message("no scores, and no assessor or no product")
    table.leave_out(_remarks(table, table.having(*roles)), reason)
    for role in roles:
        for column in table.having(role):
            complete(table, column, "product" if role == "pair" else role)


def require_one_table(table: RawTable) -> None:
    """Refuse a second table under the first, unless it only goes on with more servings."""
    keys = table.having("assessor", "product") or table.free(*names.ASSESSOR, *names.PRODUCT)
    if not keys:
        return
    again = np.flatnonzero(keys[0].holding(keys[0].header))
    if not len(again) or not 0 < (start := int(again[0])) < len(table) - 1:
        return
    if most(np.array([np.isfinite(c.numbers[start]) for c in table.columns if c.numeric])):
        return  # an assessor may be called Judge
    turns_to_text = any(
        most(np.isfinite(c.numbers[:start]))
        and most((c.answered & np.isnan(c.numbers))[start + 1 :])
        for c in table.columns
    )
    has_other_headers = any(
        c.answered[start] and np.isnan(c.numbers[start]) and c[start] != c.header
        for c in table.columns
        if c.numeric
    )
    if turns_to_text or has_other_headers or _repeats_under_a_title(table, keys, start):
        raise Layout(
            f"A second table begins at {table.places([start])}. Delete it, or move it to a sheet "
            "of its own. If it holds further attributes, put its columns beside the first table's."
        )


def _repeats_under_a_title(table: RawTable, keys: Sequence[Column], start: int) -> bool:
    """Whether the same servings come again under a title that names no replicate or session."""
    title = [column[start - 1] for column in table.columns if column[start - 1]]
    if len(title) != 1 or names.hints(title[0]) & {"replicate", "session", "day"}:
        return False
    design = table.having("replicate", "session") + table.free("replicate", "session", "day")
    serving = group_ids(*(c.codes for c in (*keys, *design, *table.free("attribute names"))))
    return most(np.isin(serving[start + 1 :], serving[:start]))


def complete(table: RawTable, column: Column, role: str) -> Column:
    """The column with a label in every row."""
    if _labels_blocks(column):
        above = np.maximum.accumulate(np.where(column.blank, 0, np.arange(len(table))))
        column = column.with_codes(column.codes[above])
        table.put(column)
        text = message(
            "In {column}, a label stands once for each block of rows, as with merged cells. Each "
            "was carried down to the next.",
            column=table.cited(column),
        )
        table.note(text)
    blank = column.blank
    if blank.any() and role in ("replicate", "session"):
        # One label for all the replicates may be their mean, which its scores will show.
        assessor = table.group("assessor")
        blank = blank & (np.bincount(assessor, ~blank) > 0)[assessor]
    problem = f"leaves the row without its {role}. Fill it in, or delete the row."
    table.refuse(column, blank | column.where(is_formula_error), problem)
    # A product can be called NA, but then it is served about as often as the others.
    served = np.bincount(column.codes)
    rare = (served < np.median(served) / 2)[column.codes] & ~column.blank
    table.refuse(column, rare & ~column.answered, f"{problem} If it is a label, spell it out.")
    return column


def _labels_blocks(column: Column) -> bool:
    """Whether labels head runs of blanks, and no label stands in two rows running."""
    blank = column.blank
    labelled = ~blank[:-1]
    twice = labelled & (column.codes[:-1] == column.codes[1:])
    return not blank[0] and most(blank[1:][labelled]) and not twice.any()


def _repeated_headers(table: RawTable) -> Mask:
    rows = np.ones(len(table), dtype=bool)
    for column in table.columns:
        if column.name != SHEET and rows.any():
            rows &= (column.texts == column.header)[column.codes]
    return rows


def _summaries(table: RawTable, keys: list[Column]) -> Mask:
    """A plain word such as Mean marks a summary anywhere; Max or SD only under the table."""
    replicates = table.having("replicate") + table.free("replicate", "session")
    incomplete = np.any([key.blank for key in keys], axis=0)
    sure = np.zeros(len(table), dtype=bool)
    for column in keys + replicates:
        marked_rows = column.where(lambda text: names.squash(text) in names.SUMMARY)
        if marked_rows.any() and table.roles.get(column.name) == "product":
            # A product can be called Average. Its scores show whether it is one.
            marked_rows &= np.any([incomplete, *(c.blank for c in replicates)], axis=0)
        sure |= marked_rows
    words = names.SUMMARY | names.MAYBE_SUMMARY
    is_summary, labelled = sure.copy(), [*keys, table.columns[0]]
    for row in range(len(table) - 1, max(len(table) - _LONGEST_FOOTER, 0), -1):
        marked = [c for c in labelled if names.squash(c[row]) in words]
        if incomplete[row] and any((c.codes == c.codes[row]).sum() == 1 for c in marked):
            is_summary[row] = True
        elif not (sure[row] or incomplete[row]):
            break
    return is_summary


def _remarks(table: RawTable, keys: list[Column]) -> Mask:
    """Rows that lack a key and hold nothing else, such as a footer."""
    rows: Mask = np.any([key.blank for key in keys], axis=0)
    for column in table.columns:
        if rows.any() and column not in keys and column.name != SHEET:
            rows &= column.blank | (column is table.columns[0] and np.isnan(column.numbers))
    return rows


def require_full_length(table: RawTable, answers: list[Column]) -> None:
    """A row that stops short may have lost any of its cells, which moves those after it."""
    last = max(answers, key=lambda column: column.position)
    short = table.lengths <= last.position
    if short.any():
        short &= np.any([column.answered for column in answers], axis=0)
    if short.any():
        row = int(short.argmax())
        raise DataError(
            f"There are only {table.lengths[row]} cells in {table.places([row])}, which ends "
            f"before the column {quote(last.name)}. Check that its scores are in the right "
            "columns, and mark each missing one with NA or an empty cell."
        )
