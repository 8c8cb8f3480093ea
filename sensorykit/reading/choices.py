"""Paired answers in each of their forms: 0 and 1, words, the chosen product's name, or counts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..errors import DataError
from ..study import Array
from ..words import listing
from . import names, scores
from .cells import Column, Mask, as_text
from .options import Options, option, quote
from .patterns import is_row_number
from .table import Table

_WORDS = names.YES | names.NO | names.NO_DIFFERENCE
_FORCED = (
    "The model is for forced choices, where the assessor must pick one of two, so such an answer "
    "is neither 0 nor 1."
)


def _among(column: Column, words: frozenset[str]) -> Mask:
    return column.where(lambda text: names.squash(text) in words) & column.answered


def holds_words(column: Column) -> bool:
    """Whether most answers are words such as yes, no, test and control."""
    if column.levels > 30 or column.share(_among(column, _WORDS)) <= 0.5:
        return False
    # Alone, a T, an F or a C is more likely a label, such as a sex.
    sure = (names.YES | names.NO | {"nodifference", "nopreference"}) - {"t", "f", "c"}
    both = _among(column, names.YES).any() and _among(column, names.NO).any()
    return bool(both or _among(column, sure).any())


def holds_two_answers(column: Column) -> bool:
    """Whether the column holds paired answers, as words or as 0 and 1."""
    if column.levels > 30:
        return False
    return holds_words(column) or bool(np.isin(column.numbers[column.answered], (0, 1)).all())


def nearly_binary(values: Array) -> bool:
    """Whether all is 0 or 1 but for what may be a slip, or one code such as 9."""
    values = values[~np.isnan(values)]
    odd = values[(values != 0) & (values != 1)]
    if not ((values == 0).any() and (values == 1).any()):
        return False
    one_code = len(np.unique(odd)) == 1 and len(odd) <= len(values) / 3
    return one_code or len(odd) <= 0.02 * len(values)


def _own_product(column: Column, product: Column) -> Mask:
    folded = pd.factorize(np.array([t.casefold() for t in (*column.texts, *product.texts)]))[0]
    return np.asarray(folded[column.codes] == folded[column.levels + product.codes])


def _is(column: Column, label: str) -> Mask:
    return column.where(lambda text: text.casefold() == label.casefold())


def names_products(column: Column, product: Column, control: str | None) -> bool:
    """Whether the answers are the row's own product, or else the control."""
    if column.levels > product.levels + 10 or (column.numeric and not column.whole):
        return False
    own = _own_product(column, product)
    if control and _is(column, control).any():
        share = column.share(own | _is(column, control))
        return share == 1 if column.numeric and holds_two_answers(column) else share > 0.5
    if control and column.share(own) == 1:
        return True
    other = _commonest(column, ~own)
    if other is None or other in product.texts or not own.any():
        return False
    share = column.share(own | _is(column, other))
    # Scores may well equal a product's number, so numbers must fit in full and be long.
    return share == 1 and len(other) > 2 if column.numeric else share > 0.8


def _commonest(column: Column, rows: Mask) -> str | None:
    codes = column.codes[rows & column.answered]
    return str(column.texts[np.bincount(codes).argmax()]) if len(codes) else None


def stated_control(table: Table, product: Column) -> str | None:
    """The one name in a column headed Control, if answers use it."""
    for stated in table.free("control"):
        if stated.levels == 1 and stated[0] and not stated.numeric:
            answers = [c for c in table.free(None, "scores") if _is(c, stated[0]).any()]
            if any(c.levels > 1 and names_products(c, product, stated[0]) for c in answers):
                return stated[0]
    return None


def read(
    table: Table, columns: Sequence[Column], product: Column, options: Options
) -> tuple[Array, bool]:
    """Rows × columns of answers, and whether they are paired comparisons."""
    named = [c for c in columns if names_products(c, product, options.control)]
    worded = [c for c in columns if c not in named and holds_words(c)]
    if options.kind == "profile":
        named = []
    if named and not options.control:
        other = str(_commonest(named[0], ~_own_product(named[0], product)))
        if not holds_words(named[0]) and names.squash(other) not in names.NO:
            raise DataError(
                f"The column {quote(named[0].name)} seems to name the product that was chosen. "
                f"Say which one is the control, as in {option('control', other)}."
            )
    plain = [column for column in columns if column not in named + worded]
    if options.paired or named or worded or all(_mostly_binary(column) for column in plain):
        for column in plain:
            _refuse_no_difference(table, column, _among(column, names.NO_DIFFERENCE))
    values = dict(zip(plain, scores.numbers(table, plain, options).T, strict=True))
    values |= {
        c: _from_words(table, c, product, options.control, c in named) for c in named + worded
    }
    if named or worded:
        ones = "the test product's name" if named else "yes, or test"
        table.note(f"Answers in words were read as 1 for {ones}, and 0 for the other answer.")
    matrix = np.column_stack([values[column] for column in columns])
    return matrix, _is_paired(table, columns, matrix, options, bool(named))


def _mostly_binary(column: Column) -> bool:
    return (
        column.levels <= 30
        and np.isin(column.distinct_numbers, (0, 1)).sum()
        == np.isfinite(column.distinct_numbers).sum()
    )


def _from_words(
    table: Table, column: Column, product: Column, control: str | None, named: bool
) -> Array:
    zero, one = _among(column, names.NO), _among(column, names.YES)
    if named:
        own = _own_product(column, product)
        is_control = _is(column, control) if control else zero
        problem = "is both the product and the control, so the choice cannot be told. Give the "
        table.refuse(column, own & is_control, problem + "two samples different names.")
        zero, one = is_control, own
        expected = f"this row's product nor the control{f', {quote(control)}' if control else ''}"
    else:
        zero, one = zero | (column.numbers == 0), one | (column.numbers == 1)
        expected = "yes (or test, or 1) nor no (or control, or 0)"
    other = column.answered & ~zero & ~one
    _refuse_no_difference(
        table, column, other & (_among(column, names.NO_DIFFERENCE) | (column.numbers == 0.5))
    )
    table.refuse(column, other, f"is neither {expected}. Correct the cell, or empty it.")
    return np.where(one, 1.0, np.where(zero, 0.0, np.nan))


def _refuse_no_difference(table: Table, column: Column, rows: Mask) -> None:
    if rows.any():
        remedy = f"To leave these answers out, give {option('missing', column[rows.argmax()])}."
        table.refuse(column, rows, f'is a "no difference" answer. {_FORCED} {remedy}')


def _is_paired(
    table: Table, columns: Sequence[Column], values: Array, options: Options, named: bool
) -> bool:
    """Paired when every answer is 0 or 1. A study that is nearly so must not pass for a profile."""
    if options.kind == "profile":
        return False
    odd = ~np.isnan(values) & (values != 0) & (values != 1)
    if not odd.any():
        return True
    binary = ~odd.any(axis=0) & (values == 0).any(axis=0) & (values == 1).any(axis=0)
    stated = options.paired or named
    coded = any(np.isin(values[~np.isnan(values)], pair).all() for pair in [(1, 2), (-1, 1)])
    if not (stated or coded or binary.mean() > 0.5 or nearly_binary(values)):
        return False
    k = int(odd.any(axis=0).argmax())
    column = columns[k]
    if (values[odd[:, k], k] == 0.5).all():
        _refuse_no_difference(table, column, odd[:, k])
    remedies = "Write 1 where the test product was chosen and 0 where the control was."
    if not coded and column.share(odd[:, k]) < 0.5:
        code = option("missing", column[odd[:, k].argmax()])
        remedies += f' For a code that means "no difference" or no answer, give {code}.'
    if len(columns) > 1:
        remedies += (
            f" To leave the column out, list the others with {option('attributes', 'NAME')}."
        )
    if not stated:
        remedies += f" If these are scores on a scale, give {option('kind', 'profile')}."
    opening = "is not 0 or 1" + (". " if stated else ", yet the answers look like paired choices. ")
    table.refuse(column, odd[:, k], opening + remedies)
    return True


def trials_column(table: Table, options: Options) -> Column | None:
    """The column that says out of how many trials, if the answers are counts."""
    if options.kind == "profile":
        return None
    free = {names.squash(c.header): c for c in table.free() if c.name not in options.attributes}
    has_chosen = any(names.squash(column.header) in names.CHOSEN for column in table.columns)
    for word, column in free.items():
        if word in names.TRIALS:
            return column
        if word not in names.MAYBE_TRIALS or is_row_number(column, np.inf):
            continue
        if has_chosen or options.paired or _caps(table, column):
            return column
    return None


def _caps(table: Table, total: Column) -> bool:
    """Whether the other columns are counts out of `total`. A varying Total may be a sum."""
    others = [c for c in table.free(None) if c.numeric and c is not total]
    most = 1 if names.squash(total.header) == "total" else max(len(table) / 4, 1)
    if not others or not total.whole or total.levels > most:
        return False
    return all(column.whole and not (column.numbers > total.numbers).any() for column in others)


def find_trials(table: Table, options: Options) -> list[Column]:
    """Give their role to columns of trials: one for all attributes, or such as "Sweet trials"."""
    shared = trials_column(table, options) or _two_tallies(table, options)
    found = [shared] if shared else []
    if not shared and options.kind != "profile":
        found = [c for c in table.free() if c.whole and _stem(c.header, names.TRIALS)]
    for column in found:
        table.assign(column, "trials")
    for column in table.free() if found else []:
        if names.squash(column.header) in names.NO_DIFFERENCE and np.nansum(column.numbers):
            raise DataError(
                f'The column {quote(column.name)} counts "no difference" answers. {_FORCED} To '
                "leave them out, take them off the trials and delete the column."
            )
    chosen = [c for c in table.free() if names.squash(c.header) in names.CHOSEN]
    if (
        shared
        and len(chosen) == 1
        and not (options.attributes and not table.having("attribute names"))
    ):
        table.assign(chosen[0], "scores")
    return found


def _two_tallies(table: Table, options: Options) -> Column | None:
    """Counts headed Test and Control, or Yes and No. The second becomes their sum, the trials."""
    free = [(names.squash(c.header), c) for c in table.free() if len(c.header) > 1]
    yes = [c for word, c in free if word in names.YES | names.CHOSEN]
    no = [c for word, c in free if word in names.NO | {"notchosen"}]
    if options.kind == "profile" or len(yes) != 1 or len(no) != 1:
        return None
    others = [c for word, c in free if word not in names.NO_DIFFERENCE and c not in yes + no]
    others = [c for c in others if c.numeric and not names.meaning(c.header)]
    if others or not (yes[0].whole and no[0].whole) or is_row_number(no[0], np.inf):
        return None
    codes, sums = pd.factorize(yes[0].numbers + no[0].numbers)
    table.put(no[0].with_texts([*map(as_text, sums), ""], codes))
    table.assign(yes[0], "scores")
    table.note(f"The trials are the sum of {table.public(yes[0])} and {table.public(no[0])}.")
    return table[no[0].name]


def _stem(header: str, words: frozenset[str]) -> str | None:
    """The attribute in a header such as "Sweet trials" or "chosen_Sweet"."""
    parts = header.replace("_", " ").split()
    kept = [part for part in parts if names.squash(part) not in words]
    return " ".join(kept) if 0 < len(kept) < len(parts) else None


def read_counts(
    table: Table, columns: Sequence[Column], options: Options
) -> tuple[list[str], Array, Array]:
    """The attributes' names, the times chosen and the trials."""
    found = table.having("trials")
    by_stem = {_stem(column.header, names.TRIALS): column for column in found}
    shared = None in by_stem
    attributes = [c.name if shared else _stem(c.header, names.CHOSEN) or c.name for c in columns]
    if not shared and (lacking := [name for name in attributes if name not in by_stem]):
        raise DataError(
            f"There is no column of trials for {listing(map(quote, lacking), most=4)}. Add one, "
            f"such as {quote(lacking[0] + ' trials')}."
        )
    totals = [found[0] if shared else by_stem[name] for name in attributes]
    chosen, trials = (scores.numbers(table, part, options) for part in (columns, totals))
    otherwise = f"If these are scores on a scale, give {option('kind', 'profile')}."
    for column, total, x, n in zip(columns, totals, chosen.T, trials.T, strict=True):
        given = ~np.isnan(x)
        whole = f"is not a count. Write a whole number from 0 up. {otherwise}"
        table.refuse(column, given & ((x < 0) | (x % 1 != 0)), whole)
        table.refuse(total, given & ((n < 0) | (n % 1 != 0)), whole)
        table.refuse(column, x > n, f"is more than {quote(total.name)}. Correct it. {otherwise}")
    surely = options.paired or table.having("scores")
    if shared and not surely and names.squash(found[0].header) in names.MAYBE_TRIALS:
        table.note(
            f"Read as paired counts out of {table.public(found[0])}. {otherwise}", warning=True
        )
    table.note("The answers are counts, so the order of each assessor's trials is not known.")
    return attributes, chosen, np.where(np.isnan(chosen), np.nan, trials)
