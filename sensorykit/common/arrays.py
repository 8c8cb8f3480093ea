"""The kinds of array that the package passes round, and rows numbered by their group."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Codes = NDArray[np.integer]  # each row's label, as a number from 0


def group_ids(*keys: np.ndarray) -> Codes:
    """Number the distinct combinations of `keys` from 0, in order of appearance.

    >>> group_ids(np.array(["b", "a", "b", "b"]), np.array([0, 0, 0, 1])).tolist()
    [0, 1, 0, 2]
    """
    combined = np.zeros(len(keys[0]), dtype=np.int64)
    for key in keys:
        codes = key if key.dtype.kind in "iu" else pd.factorize(key)[0]
        if combined.max(initial=0) >= 2**31:  # the next product could overflow
            combined = pd.factorize(combined)[0]
        combined = combined * (int(codes.max(initial=0)) + 1) + codes
    return pd.factorize(combined)[0]


def occurrence(group: Codes, order: Codes | None = None) -> Codes:
    """Each row's position, from 0, within its group: by `order`, then from top to bottom."""
    rows = np.lexsort([group] if order is None else [order, group])
    position = np.empty(len(group), dtype=np.intp)
    position[rows] = np.arange(len(group)) - np.searchsorted(group[rows], group[rows])
    return position


def linked(first: Codes, second: Codes) -> Codes:
    """Number the groups of rows that a chain of shared values, in either column, joins.

    >>> linked(np.array([0, 1, 1, 2]), np.array([0, 0, 1, 2])).tolist()
    [0, 0, 0, 1]
    """
    from scipy.sparse import coo_array, csgraph  # slow to load, and the reader seldom needs it

    size = first.max() + second.max() + 2
    graph = coo_array((np.ones(len(first)), (first, size - 1 - second)), (size, size))
    return group_ids(csgraph.connected_components(graph, directed=False)[1][first])


def ranks(codes: Codes) -> Codes:
    """Number the distinct values from 0, in rising order.

    >>> ranks(np.array([7, 2, 7])).tolist()
    [1, 0, 1]
    """
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]


def indicators(codes: Codes) -> Array:
    """A column for each level, with 1 in the rows that have it."""
    return (codes[:, None] == np.arange(codes.max() + 1)).astype(float)
