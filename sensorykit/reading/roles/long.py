"""The long layout: one column names the attributes, and one holds the scores."""

import numpy as np

from ...common.arrays import Mask
from ...errors import DataError, require_choice
from ...study import limits
from ...words import listing
from .. import names
from ..answers import choices, counts
from ..column import Column, quote
from ..grouping import balanced, distinct
from ..table import RawTable
from . import rows, spread


def assign(table: RawTable) -> None:
    """Give the two columns their roles, if there are such, and keep the rows of attributes."""
    column = next(iter(table.having("attribute names")), None) or _names(table)
    if column is None:
        return
    table.assign(column, "attribute names")
    if not table.having("scores") and not counts.found(table):
        table.assign(_scores(table, column), "scores")
    column = rows.complete(table, column, "attribute")
    if wanted := [name for name in table.options.attributes if name not in table.spread]:
        for name in wanted:
            require_choice(name, list(column.texts), "attribute")
        table.leave_out(column.where(lambda text: text not in wanted), "other attributes")
    else:
        others = column.where(names.is_bookkeeping) | _open_questions(table, column)
        found = column.texts[np.unique(column.codes[others])]
        shown = ("another" if table.mentions_someone(text) else quote(text) for text in found)
        table.leave_out(others, f"no scores, but answers to {listing(shown, most=5)}")
    attributes = table[column.name].levels
    limits.require_attributes(attributes)
    limits.require_scores(distinct(table.group("assessor", "product")) * attributes)


def _unknown_answers(table: RawTable) -> list[Column]:
    return [c for c in table.free(None) if c.header and choices.could_be_answers(c)]


def _names(table: RawTable) -> Column | None:
    """A header such as Attribute; or, beside one column of scores, one that hints at that."""
    headed = list(filter(choices.could_be_answers, table.free("scores")))
    alone = bool(table.having("scores")) or len(_unknown_answers(table) + headed) == 1
    found = [column for column in table.free("attribute names") if not column.blank.all()]
    if not alone:
        found = [column for column in found if column.levels > 1 and not column.numeric]
    elif not found:
        found = [
            column
            for column in table.free()
            if "attribute names" in names.hints(column.header) or column.header in {"name", "key"}
            if not column.numeric and balanced(column, table.group("assessor", "product"))
        ]
    return min(
        found, key=lambda c: (c.levels == 1, c.numeric, c.header == "Question"), default=None
    )


def _scores(table: RawTable, attribute: Column) -> Column:
    headed = table.free("scores")
    found = (
        [c for c in headed if c.numeric] or headed or _unknown_answers(table) or table.free(None)
    )
    if len(found) != 1:
        spread.require_no_replicates(table, found)
        shown = listing((quote(column.name) for column in found), most=5) or "none"
        raise DataError(
            f"The column {quote(attribute.name)} names attributes, so one column must hold the "
            f"scores; found {shown}. Head that one Score."
        )
    return found[0]


def _open_questions(table: RawTable, attribute: Column) -> Mask:
    """Among scores on a scale, the rows of questions that are only ever answered in words."""
    for answers in table.having("scores"):
        if answers.numeric and len(answers.distinct_values) > 3:
            digits = answers.where(lambda text: any(map(str.isdigit, text)))
            scored = np.bincount(attribute.codes, digits)
            return (scored < 0.1 * np.bincount(attribute.codes, answers.answered))[attribute.codes]
    return np.zeros(len(table), dtype=bool)
