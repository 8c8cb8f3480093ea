"""How columns group the rows: whether one settles another, or crosses it by design."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import gammaln

from ..common.arrays import Codes, group_ids
from .column import Column
from .tolerance import EVIDENCE, are_slips, nearly_all

_ENOUGH_GROUPS = 6  # the sessions of a small panel; fewer often have the same scores by chance


def joined(columns: Sequence[Column]) -> Column:
    """One label from several columns."""
    if len(columns) == 1:
        return columns[0]
    group = group_ids(*(column.codes for column in columns))
    first = first_rows(group)
    texts = map(" / ".join, zip(*(column.at(first) for column in columns), strict=True))
    return Column.of(" / ".join(column.name for column in columns), texts, group)


def distinct(*keys: Codes) -> int:
    """How many combinations of `keys` occur."""
    return int(group_ids(*keys).max(initial=-1)) + 1


def repeats(*keys: Codes) -> int:
    """How many rows have the same keys as an earlier row."""
    return len(keys[0]) - distinct(*keys)


def depth(*keys: Codes) -> int:
    """The most rows that share one combination of keys."""
    return int(np.bincount(group_ids(*keys)).max())


def first_rows(group: Codes) -> Codes:
    """The first row of each group."""
    return np.unique(group, return_index=True)[1]


def follows(column: Column, key: Codes) -> bool:
    """Whether `key` settles the column's value."""
    n_keys = int(key.max()) + 1
    if column.levels > n_keys:
        return False
    value = np.zeros(n_keys, dtype=column.codes.dtype)
    value[key] = column.codes
    return bool((value[key] == column.codes).all())


def settled(column: Column, key: Codes) -> bool:
    """Whether `key` settles the column's value, in enough rows to rule out chance."""
    if not follows(column, key):
        return False
    proportions = np.bincount(column.codes) / len(key)
    return bool(-np.log(proportions @ proportions) * repeats(key) >= EVIDENCE)


def balanced(column: Column, group: Codes) -> bool:
    """Whether nearly every group holds each of the column's values equally often."""
    sizes = np.bincount(group)
    if not 1 < column.levels <= sizes.max():
        return False
    cell = group_ids(group, column.codes)
    even = np.bincount(cell)[cell] * column.levels == sizes[group]
    return nearly_all(np.bincount(group, ~even) == 0)


def same_in_each(column: Column, group: Codes) -> bool:
    """Whether many groups hold the same values in whatever order, less those of missing rows."""
    size = np.bincount(group).max()
    if not 1 < column.levels <= size:
        return False
    cell = group_ids(group, column.codes)
    first = first_rows(cell)
    times = pd.Series(np.bincount(cell)).groupby(column.codes[first])
    return bool(times.max().sum() == size and times.size().min() >= _ENOUGH_GROUPS)


def counts_through(column: Column, visit: Codes) -> bool:
    """Whether no visit has one of the numbers 1, 2, 3 ... twice, as in an order or a ranking."""
    return column.whole and min(column.distinct_values) in (0, 1) and never_twice(column, visit)


def never_twice(column: Column, group: Codes) -> bool:
    """Whether no group has a whole number twice, in enough rows to rule out chance."""
    if not column.whole or not nearly_all(column.answered):
        return False
    places, rows = max(column.distinct_values) - min(column.distinct_values) + 1, column.answered
    if places < depth(group) or not are_slips(repeats(group[rows], column.codes[rows]), len(group)):
        return False
    sizes = np.bincount(group[rows])
    log_chance = gammaln(places + 1) - gammaln(places - sizes + 1) - sizes * np.log(places)
    return bool(-log_chance.sum() >= EVIDENCE)
