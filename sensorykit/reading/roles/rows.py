"""Rows that are not servings, and labels that are written once for a block of rows."""

import numpy as np

from ...common.arrays import Mask
from ...errors import DataError
from .. import names
from ..column import Column, is_formula_error, quote
from ..table import SHEET, RawTable


def tidy(table: RawTable) -> None:
    """Leave out repeated headers, summaries and remarks; then every row must have its keys."""
    if not table.having("assessor", "product"):
        return
    table.leave_out(_repeated_headers(table), "the column names again")
    table.leave_out(_summaries(table), "a summary, such as a mean or a total")
    table.leave_out(_remarks(table), "no scores, and no assessor or no product")
    for role in ("assessor", "product"):
        for column in table.having(role):
            complete(table, column, role)


def complete(table: RawTable, column: Column, role: str) -> Column:
    """The column with a label in every row."""
    if _labels_blocks(column):
        above = np.maximum.accumulate(np.where(column.blank, 0, np.arange(len(table))))
        column = column.with_codes(column.codes[above])
        table.put(column)
        table.note(
            f"The column {table.public(column)} is filled in once for each block of rows, as "
            "with merged cells. Each label was carried down to the next."
        )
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
    if blank[0] or blank.mean() < 1 / 3:
        return False
    labelled = ~blank[:-1]
    twice = labelled & (column.codes[:-1] == column.codes[1:])
    return bool(blank[1:][labelled].mean() >= 0.75 and not twice.any())


def _repeated_headers(table: RawTable) -> Mask:
    rows = np.ones(len(table), dtype=bool)
    for column in table.columns:
        if column.name != SHEET and rows.any():
            rows &= (column.texts == column.header)[column.codes]
    return rows


def _summaries(table: RawTable) -> Mask:
    """A plain word such as Mean marks a summary anywhere; Max or SD only under the table."""
    keys = table.having("assessor", "product")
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
    found, labelled = sure.copy(), [*keys, table.columns[0]]
    for row in range(len(table) - 1, max(len(table) - 250, 0), -1):
        marked = [c for c in labelled if names.squash(c[row]) in words]
        if incomplete[row] and any((c.codes == c.codes[row]).sum() == 1 for c in marked):
            found[row] = True
        elif not (sure[row] or incomplete[row]):
            break
    return found


def _remarks(table: RawTable) -> Mask:
    """Rows that lack a key and hold nothing else, such as a footer."""
    keys = table.having("assessor", "product")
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
