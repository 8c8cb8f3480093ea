"""The long layout: one column names the attributes, and one holds the scores."""

import numpy as np

from ...common.arrays import Mask
from ...description import Choice, Layout
from ...errors import require_choice
from ...messages import message
from ...study import limits
from ...words import listing
from .. import names
from ..answers import choices, counts, terms
from ..column import Column, quote
from ..grouping import balanced, distinct, repeats
from ..table import RawTable, typed
from ..tolerance import NEARLY_ALL
from . import rows, spread


def assign(table: RawTable) -> None:
    """Give the two columns their roles, if there are such."""
    column = next(iter(table.having("attribute names")), None) or _names(table)
    if column is None:
        return
    table.assign(column, "attribute names")
    if not table.having("scores") and not counts.are_given(table):
        table.assign(_scores(table, column), "scores")
    rows.complete(table, column, "attribute")


def keep_attributes(table: RawTable) -> None:
    """Leave out the rows of other attributes than those stated, and of open questions."""
    if not table.having("attribute names"):
        return
    column = table.labels("attribute names")
    if wanted := [name for name in table.options.attributes if name not in table.spread]:
        for name in wanted:
            require_choice(name, list(column.texts), "attribute")
        wanted += table.consumer_attributes()
        table.leave_out(column.where(lambda text: text not in wanted), message("other attributes"))
    else:
        others = column.where(names.is_bookkeeping) | _open_questions(table, column)
        questions = column.texts[np.unique(column.codes[others])]
        shown = listing((typed(text, message("a question")) for text in questions), most=5)
        table.leave_out(others, message("no scores, but answers to {questions}", questions=shown))
    attributes = table[column.name].levels
    limits.require_attributes(attributes)
    limits.require_scores(distinct(table.group("assessor", "product")) * attributes)


def _unknown_answers(table: RawTable) -> list[Column]:
    return [c for c in table.free(None) if c.header and choices.could_be_answers(c)]


def _names(table: RawTable) -> Column | None:
    """A header such as Attribute; or, beside one column of scores, one that hints at that."""
    headed = list(filter(choices.could_be_answers, table.free("scores")))
    kept = [c for c in table.columns if c.name in table.options.keep]
    alone = (
        bool(table.having("scores"))
        or _headed_as_scores(kept)
        or len(_unknown_answers(table) + headed) == 1
    )
    columns = [column for column in table.free("attribute names") if not column.blank.all()]
    if not table.free("scores"):
        # Descriptors can also head the CATA terms of each serving.
        has_rows = repeats(table.group("assessor", "product"))
        columns = [c for c in columns if c.levels == 1 or (has_rows and not terms.are_listed(c))]
    if not alone:
        columns = [column for column in columns if column.levels > 1 and not column.numeric]
    elif not columns:
        columns = [
            column
            for column in table.free()
            if "attribute names" in names.hints(column.header) or column.header in {"name", "key"}
            if not column.numeric and balanced(column, table.group("assessor", "product"))
        ]
    return min(
        columns, key=lambda c: (c.levels == 1, c.numeric, c.header == "Question"), default=None
    )


def _scores(table: RawTable, attribute: Column) -> Column:
    """The one column of scores: that which is stated, so headed, or alone in holding numbers."""
    headed = table.free("scores")
    columns = [c for c in headed if c.numeric] or headed
    # `keep` may also name an attribute, which has no column.
    rows_only = {*attribute.texts} - {column.name for column in table.columns}
    if kept := [table[name] for name in table.options.keep if name not in rows_only]:
        columns = [c for c in columns if c.numeric and not _headed_as_scores(kept)] + kept
    columns = columns or _unknown_answers(table) or table.free("rank") or table.free(None)
    if len(columns) == 1:
        return columns[0]
    spread.require_no_replicates(table, columns)
    shown = listing((quote(column.name) for column in columns), most=5) or "none"
    raise Layout(
        f"The column {quote(attribute.name)} names attributes, so one column must hold the "
        f'scores. There are {shown}. Rename the right one "Score".',
        *(
            Choice(
                f"the scores are in {quote(column.name)}",
                {
                    "keep": column.name,
                    "ignore": [
                        *table.options.ignore,
                        *(c.name for c in columns if c is not column),
                    ],
                },
            )
            for column in columns
        ),
    )


def _headed_as_scores(columns: list[Column]) -> bool:
    return any(names.meaning(column.header) == "scores" for column in columns)


def _open_questions(table: RawTable, attribute: Column) -> Mask:
    """Among scores on a scale, the rows of questions that are only ever answered in words."""
    for answers in table.having("scores"):
        if answers.numeric and not choices.holds_few_values(answers):
            digits = answers.where(lambda text: any(map(str.isdigit, text)))
            worded = np.bincount(attribute.codes, answers.answered & ~digits)
            given = np.bincount(attribute.codes, answers.answered)
            return (worded > NEARLY_ALL * given)[attribute.codes]
    return np.zeros(len(table), dtype=bool)
