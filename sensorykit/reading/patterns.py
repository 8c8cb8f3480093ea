"""Patterns that a design leaves in a column, and that scores would not show by chance."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import gammaln

from .cells import Codes, Column, Mask

# A pattern counts once scores would show it by chance less than once in exp(EVIDENCE) tries.
EVIDENCE = 10


def groups(*keys: Codes) -> Codes:
    """Number the distinct combinations of `keys`, in order of appearance."""
    combined = np.zeros(len(keys[0]), dtype=np.int64)
    for key in keys:
        combined = pd.factorize(combined * (int(key.max(initial=0)) + 1) + key)[0]
    return combined


def distinct(*keys: Codes) -> int:
    """How many combinations of `keys` occur."""
    return int(groups(*keys).max(initial=-1)) + 1


def repeats(*keys: Codes) -> int:
    """How many rows have the same keys as an earlier row."""
    return len(keys[0]) - distinct(*keys)


def first_rows(group: Codes) -> Codes:
    """The first row of each group."""
    return np.unique(group, return_index=True)[1]


def occurrence(group: Codes, order: Codes | None = None) -> Codes:
    """Each row's position, from 0, within its group: by `order`, then from top to bottom."""
    rows = np.lexsort([group] if order is None else [order, group])
    position = np.empty(len(group), dtype=np.intp)
    position[rows] = np.arange(len(group)) - np.searchsorted(group[rows], group[rows])
    return position


def follows(column: Column, key: Codes) -> bool:
    """Whether `key` settles the column's value."""
    n_keys = int(key.max()) + 1
    if column.levels > n_keys:
        return False
    value = np.zeros(n_keys, dtype=column.codes.dtype)
    value[key] = column.codes
    return bool((value[key] == column.codes).all())


def balanced(column: Column, group: Codes) -> bool:
    """Whether nearly every group holds each of the column's values equally often."""
    sizes = np.bincount(group)
    if not 1 < column.levels <= sizes.max():
        return False
    cell = groups(group, column.codes)
    even = np.bincount(cell)[cell] * column.levels == sizes[group]
    return bool((np.bincount(group, ~even) == 0).mean() >= 0.9)


def _never_twice(column: Column, rows: Mask, group: Codes, choices: int) -> bool:
    """Whether no group holds a value twice, in enough rows to rule out chance."""
    sizes = np.bincount(group[rows])
    if not rows.any() or sizes.max() > choices:
        return False
    log_chance = gammaln(choices + 1) - gammaln(choices - sizes + 1) - sizes * np.log(choices)
    slips = repeats(group[rows], column.codes[rows])
    return bool(-log_chance.sum() >= EVIDENCE + 5 * slips and slips <= 0.02 * rows.sum())


def is_serving_order(column: Column, sittings: Sequence[Codes]) -> bool:
    """Whether the column counts 1, 2, 3 ... through each sitting of an assessor."""
    if not column.whole or column.answered.mean() < 0.9:
        return False
    low, high = np.nanmin(column.distinct_numbers), np.nanmax(column.distinct_numbers)
    choices = int(high - low + 1)
    if low not in (0, 1) or high < 2:
        return False
    return any(
        choices <= np.bincount(sitting).max()
        and (
            _never_twice(column, column.answered, sitting, choices)
            or (len(sitting) >= 40 and sitting.max() >= 3 and balanced(column, sitting))
        )
        for sitting in sittings
    )


def is_previous_product(column: Column, product: Column, sittings: Sequence[Codes]) -> bool:
    """Whether the column names other products, each at most once in a sitting."""
    if column.levels > product.levels + 2:
        return False
    position = pd.Index(product.texts).get_indexer(column.texts)
    named = position[column.codes] >= 0
    if (position < 0).sum() > 1 or named.mean() < 0.45:
        return False
    if (position[column.codes] == product.codes).mean() > 0.02:
        return False
    return any(_never_twice(column, named, sitting, product.levels) for sitting in sittings)


def is_row_number(column: Column, scale: float) -> bool:
    """Whether every row has its own whole number: counted up, or far beyond the scale."""
    n = len(column.codes)
    if column.levels < n or n < 6 or not column.whole or not column.answered.all():
        return False
    numbers = column.numbers
    steps = np.diff(numbers)
    if (steps == 1).all() or n < 12:
        return bool((steps == 1).all())
    shuffled = np.ptp(numbers) < n or (n >= 24 and np.ptp(numbers) < 1.5 * n)
    return bool(shuffled or (steps > 0).all() or np.median(numbers) > max(100, 3 * scale))


def has_three_digits(column: Column) -> bool:
    """Whether every answer could be a blinding code."""
    numbers = column.numbers[column.answered]
    return column.whole and bool(((numbers >= 100) & (numbers <= 999)).all())
