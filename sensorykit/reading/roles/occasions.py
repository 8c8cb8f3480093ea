"""When each row was served: its replicate and its session."""

import numpy as np
import pandas as pd

from ...common.arrays import Codes, group_ids, occurrence
from ...description import Choice, Layout, Question
from ...description.spelling import as_keywords
from ...messages import message
from ...words import listing, natural_order
from .. import names
from ..answers import choices
from ..column import Column, quote
from ..grouping import (
    balanced,
    depth,
    distinct,
    first_rows,
    follows,
    joined,
    repeats,
)
from ..loading.sheets import are_occasions
from ..table import SHEET, RawTable
from ..tolerance import ENOUGH_CASES, NEARLY_ALL, nearly_all
from . import rows

_CELL = ("assessor", "product", "attribute names")


def assign(table: RawTable) -> None:
    """Give the columns of replicates and of sessions their roles, by their headers."""
    cell = table.group(*_CELL)
    columns = [column for column in table.free("replicate") if not column.blank.all()][::-1]
    columns += [c for c in table.free("replicate or row number") if c.levels < len(table) / 2]
    hinted = [c for c in table.free(None) if names.hints(c.header) & {"replicate", "session"}]
    columns += [column for column in hinted if _counts_rows(column, cell)]
    if columns and not table.having("replicate"):
        table.assign(columns[0], "replicate")
    columns = [c for c in table.free("session", "day") if _holds_sessions(table, c, cell)]
    columns.sort(key=lambda c: (names.meaning(c.header) == "day", repeats(cell, c.codes)))
    if columns and not table.options.session:
        table.assign(columns[0], "session")
        # Morning and afternoon come again on every date, so a column that parts a session counts.
        for column in columns[1:]:
            if not column.blank.any() and not follows(column, table.group("assessor", "session")):
                table.assign(column, "session")
    for role in ("replicate", "session"):
        for column in table.having(role):
            rows.complete(table, column, role)
    if table.having("session") and table.having("replicate") and not table.options.session:
        _require_distinct_sessions(table)


def _require_distinct_sessions(table: RawTable) -> None:
    """Session 1 of each replicate may be different days, whose products only seem to have met.

    Where a product keeps its session, taking those as one day claims the least.
    """
    session, replicate = table.labels("session"), table.labels("replicate")
    if session.holds_dates:
        return
    if repeats(table.group(*_CELL, "replicate")):  # then the sessions are further replicates
        return
    crossed = distinct(session.codes, replicate.codes) == session.levels * replicate.levels
    either = max(distinct(table.group("assessor", role)) for role in ("session", "replicate"))
    if not crossed or distinct(table.group("assessor", "session", "replicate")) == either:
        return
    both = {"session": table.names("replicate", "session")}
    if not follows(session, table.group("product")):
        raise Question(
            f"Each {quote(session.name)} comes again in each {quote(replicate.name)}.",
            Choice("sessions are numbered anew in each replicate", both),
            Choice("a session held several replicates", {"session": table.names("session")}),
        )
    table.note(
        message("Each session is taken to have held every replicate of its products."),
        for_client=True,
        advice=f"If sessions are numbered anew in each replicate, give {as_keywords(both)}.",
    )


def _counts_rows(column: Column, cell: Codes) -> bool:
    return 1 < column.levels == depth(cell) and not repeats(cell, column.codes)


def _holds_sessions(table: RawTable, column: Column, cell: Codes) -> bool:
    if column.levels == 1:
        return False
    is_day = names.meaning(column.header) == "day"
    if not column.numeric or column.holds_dates:
        return not is_day or (is_shared(table, column) and not column.blank.any())
    # Days that do not simply count the replicates can be the age of a stored product.
    is_counted = column.distinct_values == set(range(1, column.levels + 1))
    may_be_age = 0 in column.distinct_values or repeats(cell, table.group("replicate"))
    if is_day and may_be_age and (table.having("replicate") or not is_counted):
        return False
    is_graded = any(value % 1 for value in column.distinct_values)
    if not is_graded and not names.is_also_descriptor(column.header):
        return True
    return (column.whole or not is_day) and _is_planned(table, column)


def is_shared(table: RawTable, column: Column) -> bool:
    """Days are shared by several servings, and the times at which rows were saved are not."""
    return 2 * column.levels < distinct(table.group("assessor", "product"))


def _is_planned(table: RawTable, column: Column) -> bool:
    """Whether a column follows the assessors' plan, as scores would not."""
    assessor = table.group("assessor")
    if _counts_rows(column, table.group(*_CELL)):
        return True
    in_runs = int(np.count_nonzero(np.diff(group_ids(assessor, column.codes)))) < len(table) / 2
    return (
        balanced(column, assessor)
        or follows(column, assessor)
        or (in_runs and not names.is_also_descriptor(column.header))
    )


def sessions(table: RawTable) -> Column | None:
    columns = [table[name] for name in table.options.session] or table.having("session")
    return joined(columns) if columns else None


def replicates(table: RawTable) -> Column:
    """What tells apart an assessor's rows for one product and attribute."""
    cell = table.group(*_CELL)
    sheets = [c for c in table.free(None) if c.name == SHEET and are_occasions(c.texts)]
    occasions = table.having("session") + sheets
    if table.having("replicate"):
        replicate = _stated(table, cell, occasions)
    elif repeats(cell):
        replicate = _from_repeats(table, cell, occasions)
    else:
        return _numbered(np.zeros(len(table), dtype=np.intp))
    if _name_their_assessors(replicate, table.labels("assessor")):
        table.note(message("The replicates' labels name assessors, so they became numbers."))
        pair = table.group("assessor", "product")
        serving = group_ids(pair, replicate.codes)
        return _numbered(occurrence(pair[first_rows(serving)])[serving])
    return replicate


def _name_their_assessors(replicate: Column, assessor: Column) -> bool:
    """As "Anna 1" does. Such a label would show a name where the assessors are under codes."""
    first = first_rows(replicate.codes)
    people = [{w for w in names.words_in(label) if len(w) > 1} for label in assessor.at(first)]
    labels = map(names.words_in, replicate.texts)
    return follows(assessor, replicate.codes) and any(map(set.intersection, people, labels))


def _stated(table: RawTable, cell: Codes, occasions: list[Column]) -> Column:
    """The column of replicates, with that of the sessions if it starts anew in each."""
    replicate, product = table.labels("replicate"), table.labels("product")
    if replicate.levels > 1 and follows(replicate, product.codes) and not table.options.product:
        raise Question(
            f"No label in {quote(product.name)} comes again in another {quote(replicate.name)}. "
            "If these are blinding codes, or hold the replicate, add a column of the products.",
            Choice("each is a product", {"product": table.names("product")}),
        )
    serving = group_ids(cell, replicate.codes)
    if not repeats(serving):
        return replicate
    for session in occasions:
        if not repeats(serving, session.codes):
            table.assign(session, "replicate")
            both = listing(map(table.cited, (session, replicate)))
            table.note(message("Replicates are identified by {columns}.", columns=both))
            return joined([session, replicate])
    _require_no_factor(table, serving)
    raise _repeated(table, serving)


def _from_repeats(table: RawTable, cell: Codes, occasions: list[Column]) -> Column:
    """Without a column of replicates: the sessions if they fit, or else the order of the rows."""
    order, serving = None, cell
    text = message("Rows that repeat an assessor and a product are replicates, from top to bottom.")
    if occasions:
        session = occasions[0]
        if _counts_rows(session, cell):
            table.assign(session, "replicate")
            return session
        order = pd.Index(natural_order(session.texts)).get_indexer(session.texts)[session.codes]
        text = message("Rows that repeat an assessor and a product are replicates, by session.")
        serving = group_ids(cell, session.codes)
    if repeats(serving):
        _require_no_factor(table, serving)
        if not _are_planned(table, serving) and not choices.need_no_product(table):
            raise _repeated(table, serving)
    table.note(text)
    return _numbered(occurrence(cell, order))


def _are_planned(table: RawTable, serving: Codes) -> bool:
    """A plan repeats a product for most assessors, or most products for an assessor."""
    first, is_repeated = first_rows(serving), np.bincount(serving) > 1
    keys = [column.codes[first] for column in table.having("assessor", "product")]
    return any((2 * np.bincount(key, is_repeated) > np.bincount(key)).any() for key in keys)


def _numbered(position: Codes) -> Column:
    return Column.of("replicate", map(str, range(1, int(position.max()) + 2)), position)


def _require_no_factor(table: RawTable, serving: Codes) -> None:
    """Rows that differ by design, in a column such as Temperature, are not replicates."""
    headers = (None, "time", "day", "site", "test details", "assessor details", *names.PRODUCT)
    factors, rest = [], serving
    for column in sorted(table.free(*headers), key=lambda column: column.numeric):
        if _crosses(table, column, rest):
            factors.append(column.name)
            rest = group_ids(rest, column.codes)
            if not repeats(rest):
                break
    if not factors:
        return
    first, product = table[factors[0]], [*table.names("product"), *factors]
    answers = [Choice("that is part of the product", {"product": product})]
    if not table.having("replicate"):
        answers.append(Choice("it counts the replicates", {"replicate": first.name}))
    if (first.name == SHEET or names.meaning(first.header) == "day") and not sessions(table):
        answers.append(Choice(f"each {first.name.lower()} is a session", {"session": first.name}))
    assessor = [first.name, *table.names("assessor")]
    answers.append(Choice("its assessors are other people", {"assessor": assessor}))
    scores = [column for column in table.free(None, "scores") if column.numeric]
    if not table.having("attribute names") and len({*scores} - {first}) <= 1:
        answers.append(Choice("it names the attributes", {"attribute_column": first.name}))
    raise Layout(
        f"An assessor has several rows for one product ({_first_repeat(table, serving)}), which "
        f"differ in {listing(map(quote, factors))}.",
        *answers,
    )


def _crosses(table: RawTable, column: Column, serving: Codes) -> bool:
    """Whether the column tells the rows of each serving apart, as a plan and not chance would."""
    if not column.recurs or not nearly_all(~column.blank):
        return False
    meaning = names.meaning(column.header)
    if meaning in names.PRODUCT and (table.options.product or column.three_digits):
        return meaning == "maybe product" and balanced(column, serving)
    headed = meaning is not None and not names.is_also_descriptor(column.header)
    if choices.could_be_answers(column) and not headed:
        # Scores can separate a few rows by chance, so they must do it in many.
        combinations = distinct(table.group("product"), column.codes)
        in_every_replicate = combinations <= depth(table.group("assessor", "replicate"))
        has_too_many = column.levels > depth(serving) and not in_every_replicate
        if repeats(serving) < ENOUGH_CASES or has_too_many:
            return False
    elif not column.numeric and (column.holds_dates or choices.is_chosen_name(table, column)):
        return False
    extra, left = repeats(serving), repeats(serving, column.codes)
    return extra >= 2 and (extra - left >= NEARLY_ALL * extra or balanced(column, serving))


def _first_repeat(table: RawTable, serving: Codes) -> str:
    row = int(occurrence(serving).astype(bool).argmax())
    return table.places(np.flatnonzero(serving == serving[row]))


def _repeated(table: RawTable, serving: Codes) -> Layout:
    row = int(occurrence(serving).astype(bool).argmax())
    roles = ("assessor", "product", "replicate", "attribute names")
    shown = listing(f"{c.name} {quote(c[row])}" for c in table.having(*roles))
    problem = f"The same serving is in {_first_repeat(table, serving)}: {shown}."
    if repeats(serving) > 1:
        problem += f" {repeats(serving):,} rows repeat another in all."
    rest = [column for column in table.columns if column.name not in table.roles]
    if (
        repeats(serving) > 1
        and not repeats(serving, *(c.codes for c in rest))
        and table.having("scores")
    ):
        return Layout(
            f"{problem} They are not copies, and a serving can have only one score "
            "for each attribute."
        )
    return Layout(
        f"{problem} Delete a copy, correct a label, or give each serving its own number in a "
        "column headed Replicate."
    )
