"""The two columns that hold the products of a trial."""

import re
from itertools import combinations

import numpy as np

from ...description import Choice, Layout
from ...errors import DataError
from ...messages import message
from .. import aside, names
from ..answers import choices, scores
from ..column import Column, quote
from ..table import RawTable
from ..tolerance import are_slips, nearly_all
from . import labels, other_columns, spread

_MOST_COLUMNS = 40
_SIDES = re.compile(r"(.*?)[ _.-]*([ab12])", re.IGNORECASE)


def _are_sides(one: Column, other: Column) -> bool:
    """As Winner and Loser are."""
    has = names.has_word
    return any(
        has(one.header, first) and has(other.header, second) for first, second in names.SIDES
    )


def _headed_as_pair(one: Column, other: Column) -> bool:
    """As two sides, or as Sample A and Sample B are."""
    if _are_sides(one, other):
        return True
    first, second = _SIDES.fullmatch(one.header), _SIDES.fullmatch(other.header)
    if not first or not second or first[1] != second[1]:
        return False
    return (first[2] + second[2]).lower() in ("ab", "12")


def _face_each_other(one: Column, other: Column) -> bool:
    """Whether two columns draw on the same labels, and next to never have the same in a row."""
    first, second = ({text.casefold() for text in c.texts if text} for c in (one, other))
    if 2 * len(first & second) < max(min(len(first), len(second)), 1):
        return False
    same = int((one.equals(other) & one.answered).sum())
    return not same or (not one.numeric and are_slips(same, len(one.codes)))


def _are_a_pair(one: Column, other: Column) -> bool:
    """Names need not be headed as a pair. Numbers must be, since they could be scores."""
    is_headed = _headed_as_pair(one, other)
    if one.numeric or other.numeric:
        n = len({*one.texts, *other.texts})
        like_labels = one.three_digits or 2 < n <= len(one.codes) / 2 + 2
        return is_headed and like_labels and _face_each_other(one, other)
    if is_headed:
        says_so = bool(names.hints(one.header) & {*names.PRODUCT}) or _are_sides(one, other)
        return says_so or 1 in (one.levels, other.levels) or _face_each_other(one, other)
    return len({*one.texts, *other.texts}) > 2 and _face_each_other(one, other)


def candidates(table: RawTable) -> list[tuple[Column, Column]]:
    """Each two columns that could hold the products of a trial, with a winner first."""
    columns = table.having("product") + table.free(None, "control", *names.PRODUCT)
    columns = sorted(columns, key=lambda column: column.position)[:_MOST_COLUMNS]
    columns = [c for c in columns if c.whole or not (c.numeric or choices.holds_words(c))]
    columns = [column for column in columns if nearly_all(column.answered)]
    pairs = [(b, a) if _headed_as_pair(b, a) else (a, b) for a, b in combinations(columns, 2)]
    return [pair for pair in pairs if _are_a_pair(*pair)]


def as_choices(table: RawTable) -> list[Choice]:
    """The choices that read the table as pairs."""
    return [
        Choice(
            f"each row compares {quote(one.name)} with {quote(other.name)}",
            {"kind": "pairs", "pair": [one.name, other.name]},
        )
        for one, other in candidates(table)
    ]


def require_none(table: RawTable) -> None:
    """Ask before a table of pairs is read as one with a single product in each row."""
    options = table.options
    if options.kind or options.control or options.product or options.columns_are:
        return
    if table.having("protocol") or choices.odd_samples(table):
        return
    headed = table.free("product", "sample")
    pairs = candidates(table)
    in_pairs = {column for pair in pairs for column in pair}
    if not in_pairs.issuperset(headed):
        return
    numbers = [c for c in table.free(None, *names.PRODUCT) if c.whole and c not in in_pairs]
    # With a third such column, the three are ranks or the samples of a triangle.
    if any(_face_each_other(column, pair[0]) for pair in pairs for column in numbers):
        return
    if pairs:
        one, other = pairs[0]
        products = [c for c in (one, other) if c.levels > 1]
        raise Layout(
            f"The columns {quote(one.name)} and {quote(other.name)} each seem to hold a product.",
            *as_choices(table),
            *(
                Choice(f"only {quote(c.name)} is the product", {"product": c.name})
                for c in products
            ),
            *(spread.one_each(table, "product") if one.numeric else []),
        )
    if not table.free(*names.PRODUCT) and (preferred := _preferred(table)):
        raise Layout(
            f"The column {quote(preferred.name)} seems to name the product that was chosen, and "
            "no header names the product.",
            Choice("each row is a choice between two products", {"kind": "pairs"}),
            Choice("it is the product that was assessed", {"product": preferred.name}),
        )


def _preferred(table: RawTable) -> Column | None:
    """A column such as Preferred, with the names of two products."""
    for column in table.free(None, "scores"):
        if names.has_word(column.header, names.PREFERRED) and not choices.holds_words(column):
            named = column.answered & ~choices.among(column, names.NO_DIFFERENCE)
            are_names = column.three_digits or not column.numeric
            if (
                are_names
                and len({text.casefold() for text in column.at(np.flatnonzero(named))}) == 2
            ):
                return column
    return None


def _stated(table: RawTable) -> list[Column]:
    if len(table.options.pair) != 2:
        raise DataError('The option pair takes two columns, as in pair=["First", "Second"].')
    return [table[name] for name in table.options.pair]


def assign(table: RawTable) -> None:
    """Give the two columns their role: as stated or headed, or as no other two can hold it."""
    pairs = [_stated(table)] if table.options.pair else [*map(list, candidates(table))]
    # Where the first product always won, the column of choices faces the second too.
    pairs = [pair for pair in pairs if _headed_as_pair(*pair)] or pairs
    if len(pairs) != 1:
        raise Layout(
            "State the two columns that hold the products of each trial, as in "
            'pair=["First", "Second"].',
            *as_choices(table),
        )
    for column in pairs[0]:
        table.roles.pop(column.name, None)
        table.assign(column, "pair")


def respelled(table: RawTable) -> list[Column]:
    """The two columns, with one spelling for labels that differ only in case or spacing."""
    pair = table.having("pair")
    both = Column.stacked(pair)
    both = labels.joined_spellings(table, "product", both, labels.same_but_for_case(both))
    for column, codes in zip(pair, np.split(both.codes, 2), strict=True):
        table.put(column.with_texts(both.texts, codes))
    return table.having("pair")


def answers(table: RawTable) -> list[Column]:
    """The columns that could hold the choice between the two products, or counts of it."""
    options, (first, second) = table.options, table.having("pair")
    if options.attributes and not table.having("attribute names"):
        return [table[name] for name in options.attributes]
    columns = []
    for column in [c for c in table.columns if c.name not in table.roles]:
        names_one = column.mostly(column.equals(first) | column.equals(second))
        could_be = names_one or column.numeric or choices.holds_answers(table, column)
        could_be = could_be or column.mostly(choices.among(column, names.SIDE_WORDS))
        reason = other_columns.reason_for(column) or (None if could_be else aside.TEXT)
        if reason and column.name not in options.keep:
            table.assign(column, reason)
        else:
            columns.append(column)
    return columns


def mark_against_codes(table: RawTable) -> None:
    """Where a paired ballot gives the code that was chosen, tell the test product's by its row."""
    if not table.options.pair:
        return
    test, control = _stated(table)
    for column in (test, control):
        table.assign(column, "pair")
    table.refuse(control, control.equals(test) & test.answered, "is also the test product's code.")
    stated = [table[name] for name in (*table.options.attributes, *table.options.keep)]
    columns = [c for c in table.free(None, "scores") if (c.equals(test) | c.equals(control)).any()]
    for column in scores.without_codes(table, stated + columns):
        cases = [~column.answered, column.equals(test), column.equals(control)]
        cases.append(choices.among(column, names.NO_DIFFERENCE))
        problem = f"is not this row's {quote(test.name)} or {quote(control.name)}. Correct it."
        table.refuse(column, ~np.any(cases, axis=0), problem)
        marks = np.select(cases, [0, 1, 2, 3])
        table.put(column.with_texts(["NA", "test", "control", "same"], marks))
    text = message(
        "The test product was chosen where an answer equals {column}.", column=table.cited(test)
    )
    table.note(text)
