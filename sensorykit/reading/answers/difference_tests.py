"""Discrimination tests: the protocol that a file names, and which answers are right."""

from collections.abc import Sequence

import numpy as np

from ...description import Choice, Question
from ...errors import DataError
from ...messages import message
from ...study import LONE_ATTRIBUTE, PROTOCOLS
from ...words import listing
from .. import aside, names
from ..column import Column, quote
from ..table import RawTable
from . import choices, scores

_MOST_SAMPLES = 4  # in one trial, as in a tetrad


def assign_protocol(table: RawTable) -> None:
    """Find the columns in which every cell names a difference test."""
    for column in table.free(None, "test details"):
        if column.is_closed and column.always(column.where(names.protocol)):
            table.assign(column, "protocol")


def set_aside_samples(table: RawTable) -> None:
    """Columns such as Sample 1 to Sample 3, of which one holds the odd sample, name no product."""
    for odd in choices.odd_samples(table)[:1]:
        headed = [c for c in table.free(None) if names.hints(c.header) & {*names.PRODUCT}]
        headed = [c for c in headed if not names.has_word(c.header, names.PICKED | names.RIGHT)]
        served = [c for c in headed if c is not odd and (c.equals(odd) & c.answered).any()]
        if len(served) > 1 and odd.mostly(np.any([c.equals(odd) for c in served], axis=0)):
            for column in served:
                table.assign(column, aside.DESIGN)


def mark_against_odd(table: RawTable) -> None:
    """Where the odd sample's code stands beside the one chosen, mark answers right or wrong."""
    columns = choices.odd_samples(table)
    if not columns:
        return
    odd, stated = columns[0], table.options.attributes + table.options.keep
    picked = [c for c in table.free() if names.has_word(c.header, names.PICKED)]
    picked = [c for c in [table[name] for name in stated] or picked if c is not odd]
    if table.options.odd and not picked:
        raise DataError("Head the column of the codes that were chosen Chosen.")
    holds_codes = odd.three_digits or not odd.numeric or odd.levels <= _MOST_SAMPLES
    if not table.options.odd and not (holds_codes and any(c.equals(odd).any() for c in picked)):
        return
    table.assign(odd, "odd")
    for column in scores.without_codes(table, picked):
        table.refuse(odd, column.answered & ~odd.answered, "should be the odd sample's code.")
        marks = np.where(column.answered, column.equals(odd), 2)
        table.put(column.with_texts(["wrong", "right", "NA"], marks))
        table.assign(column, "scores" if len(picked) == 1 else "attribute")
    table.note(message("An answer is right where it equals {column}.", column=table.cited(odd)))


def assign_answer(table: RawTable) -> None:
    """A lone column headed Correct holds the answers, and the others only describe the trial."""
    if table.options.kind not in PROTOCOLS and not table.having("protocol"):
        return
    columns = [c for c in table.free() if names.has_word(c.header, names.RIGHT)]
    columns = [column for column in columns if choices.holds_few_values(column)]
    taken = table.having("scores", "attribute") or table.options.attributes + table.options.keep
    if len(columns) == 1 and not taken:
        table.assign(columns[0], "scores")


def protocol(table: RawTable, answers: Sequence[Column]) -> str | None:
    """The test that a column names, or the header of every column of answers."""
    kind = table.options.kind
    headed = {names.protocol(c.header): c for c in answers if c.name not in table.options.keep}
    by_test = {} if None in headed else headed
    by_test |= {names.protocol(t): c for c in table.having("protocol") for t in c.texts}
    named = sorted(filter(None, by_test))
    if len(named) > 1:
        raise DataError(f"The file holds {listing(named)} tests. Give each its own file.")
    if named and kind not in (None, named[0]):
        column = by_test[named[0]]
        option = "keep" if column in answers else "ignore"
        raise Question(
            f"The kind is given as {kind}, yet {quote(column.name)} says {named[0]}.",
            Choice("the file is right", {"kind": named[0]}),
            table.adding(f"it is {kind} all the same", option, column.name),
        )
    return named[0] if named else None


def attribute_names(headers: list[str]) -> list[str]:
    """A lone header such as Correct or Result names no attribute."""
    plain = names.RIGHT | names.CHOSEN | names.PICKED | {"result", "score", "outcome"}
    if len(headers) == 1 and (names.protocol(headers[0]) or names.has_word(headers[0], plain)):
        return [LONE_ATTRIBUTE]
    return headers


def require_products(table: RawTable) -> None:
    """Which samples a trial held, or which was the odd one, would split one test into several."""
    if table.options.product:
        return
    for column in table.having("product"):
        says_odd = "odd" in names.hints(column.header)
        if column.levels > 1 and (says_odd or all(map(names.is_arrangement, column.texts))):
            raise Question(
                f"The labels in {quote(column.name)}, such as {quote(column[0])}, seem to say how "
                "a trial was served, and not which product was tested.",
                table.adding("all the rows are one test", "ignore", column.name),
                Choice("each is a test of its own", {"product": column.name}),
            )
