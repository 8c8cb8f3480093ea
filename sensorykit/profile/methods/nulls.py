"""Data sets in which the products do not differ, such as (5) and (6) of Großmann et al."""

from collections import Counter
from itertools import permutations
from math import factorial
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from ...common.arrays import Array, Codes, Mask
from ..cells import Attribute, Cells, Design

PERMUTATIONS = ("cells", "restricted", "unrestricted")
SCHEMES = (*PERMUTATIONS, "simulated_equal", "simulated_unequal")
MOST_TRAINED, MOST_TABULATED = 50, 1_000_000  # assessors on a trained panel; values in `Orders`


class Orders(NamedTuple):
    """Every order of each assessor's values, where there are many assessors and few products.

    Looking one up stands for `Null._permuted`, in a quarter of the time.

    Attributes
    ----------
    table
        J × (distinct assessors × J!): each column is one assessor's values in one order.
    starts
        Each assessor's first column.
    """

    table: Array
    starts: Codes

    @classmethod
    def of(cls, values: Array, filled: Mask) -> "Orders | None":
        """From each assessor's sorted values and their places; None if that is too many."""
        _, first, which = np.unique(
            np.c_[np.nan_to_num(values), filled], axis=0, return_index=True, return_inverse=True
        )
        n = values.shape[1]
        if len(first) * n * factorial(n) > MOST_TABULATED:
            return None
        orders = np.array(list(permutations(range(n))))
        table = np.zeros((n, len(first), len(orders)))
        for k, assessor in enumerate(first):
            # Without the missing values, each order of the others still comes equally often.
            present = orders[orders < filled[assessor].sum()].reshape(len(orders), -1)
            table[filled[assessor], k] = values[assessor, present.T]
        return cls(table.reshape(n, -1), which * len(orders))

    def looked_up(self, picks: Codes) -> Array:
        """B × I × J. The assessors vary fastest in memory, since here they outnumber the draws."""
        return self.table.take(self.starts + picks, axis=1).transpose(1, 2, 0)


class Null:
    """Draws batches of one attribute under a scheme.

    Assessors, products and values are sorted first. A permutation has no use for their order, and
    one seed then gives one answer however the assessors and products are labelled.

    Most of the work is `randomise`. Attributes with the same `layout` get the same random numbers
    from it, so one call serves them all.
    """

    def __init__(self, data: Attribute, scheme: str) -> None:
        self.scheme, cells = scheme, data.cells
        # No attribute's draws may depend on which others are in the file. All take the same
        # permutations, and simulated ones follow from the attribute's scores.
        self.stream = 0 if scheme in PERMUTATIONS else crc32(np.sort(data.scores, None).tobytes())
        products = np.lexsort([cells.effects[0].round(8), data.design.counts.sum(axis=0)])
        counts = data.design.counts[:, products]
        centred = np.where(counts > 0, cells.centred[0][:, products], np.nan)
        profiles = np.sort(np.nan_to_num(centred, nan=np.inf), axis=1)
        traits = np.column_stack(
            [profiles, cells.within[0], np.nanmean(data.standard, axis=(1, 2)), counts > 0]
        )
        order = np.lexsort(traits.round(8).T[::-1])
        self.design = Design(counts[order])
        self.sums = cells.between[:, order], cells.within[:, order], cells.total[:, order]
        observed = (centred if scheme == "cells" else data.standard[:, products])[order]
        self.observed, self.filled = observed, np.isfinite(observed)
        groups = observed.reshape(1 if scheme == "unrestricted" else len(observed), -1)
        self.groups = np.sort(groups, axis=1)
        tabulate = scheme == "cells" and self.design.n_assessors > MOST_TRAINED
        self.orders = Orders.of(self.groups, self.filled) if tabulate else None
        self.lengths = np.isfinite(self.groups).sum(axis=1)
        self.layout = (self.stream, self.filled.shape, self.lengths.tobytes(), self.orders is None)

    def randomise(self, size: int, rng: np.random.Generator) -> np.ndarray:
        """The random part of `size` data sets: orders to look up, shuffled positions, or noise."""
        if self.orders:
            orders = factorial(self.design.n_products)
            return rng.integers(orders, size=(size, self.design.n_assessors), dtype="u4")
        if self.scheme in PERMUTATIONS:
            return self._shuffled_positions(size, rng)
        # No F depends on the scores' mean or on a common SD, so those are left at 0 and 1.
        noise = rng.standard_normal((*self.filled.shape, size))
        if self.scheme == "simulated_unequal":
            noise *= rng.uniform(0.1, 1, (len(noise), 1, 1, size))
        return noise

    def data_sets(self, random: np.ndarray) -> Cells:
        """The batch that these numbers from `randomise` stand for."""
        if self.orders:
            return Cells(self.design, self.orders.looked_up(random), *self.sums)
        if self.scheme == "cells":
            return Cells(self.design, self._permuted(random), *self.sums)
        if self.scheme in PERMUTATIONS:
            return Cells.from_scores(self.design, self._permuted(random))
        return Cells.from_scores(self.design, np.moveaxis(random * self.filled[..., None], -1, 0))

    def _shuffled_positions(self, size: int, rng: np.random.Generator) -> Codes:
        """Values × B: each group's positions in the flattened `groups`, in random order."""
        positions = np.arange(self.groups.size).reshape(self.groups.shape)
        shuffled = np.empty((self.lengths.sum(), size), dtype=np.intp)
        for length in np.unique(self.lengths):
            alike = self.lengths == length
            copies = np.repeat(positions[alike, None, :length], size, axis=1)
            rng.permuted(copies, axis=2, out=copies)
            shuffled[alike.repeat(self.lengths)] = copies.transpose(0, 2, 1).reshape(-1, size)
        return shuffled

    def _permuted(self, positions: Codes) -> Array:
        """The values at these positions in the filled places, and 0 elsewhere."""
        values = self.groups.take(positions)
        if self.filled.all():
            batch = values.reshape(*self.filled.shape, -1)
        else:
            batch = np.zeros((*self.filled.shape, positions.shape[1]))
            batch[self.filled] = values
        return np.moveaxis(batch, -1, 0)

    def smallest_p(self) -> float:
        """The chance that a permutation returns the observed data, up to the products' names.

        No p-value can be lower. Five assessors and two products give 2 / 2⁵ = 1 / 16.
        """
        if self.scheme not in PERMUTATIONS:
            return float(np.finfo(float).tiny)
        shape = self.design.counts.shape
        cells = np.sort(self.observed.reshape(*shape, -1), axis=2).round(8)
        # Permutations that give the same table: equal values swap, and so do a cell's replicates.
        log_p = _log_ties(self.groups.round(8)) - _log_orders(self.groups)
        rows = cells.reshape(-1, cells.shape[2])
        log_p += _log_orders(rows) - _log_ties(rows)
        # Products with the same missing values may swap names, unless their scores are the same.
        columns = np.nan_to_num(cells, nan=np.inf).transpose(1, 0, 2).reshape(shape[1], -1) + 0.0
        log_p += _log_repeats(np.isfinite(columns)) - _log_repeats(columns)
        return float(np.clip(np.exp(log_p), np.finfo(float).tiny, 1))


def _log_orders(rows: Array) -> float:
    """The log of the number of ways to order the values within every row."""
    return float(gammaln(np.isfinite(rows).sum(axis=1) + 1).sum())


def _log_ties(rows: Array) -> float:
    """The log of the number of those ways that leave sorted rows as they are."""
    position = np.arange(rows.shape[1])
    starts = np.where(np.diff(rows, axis=1, prepend=np.nan) == 0, 0, position)
    return float(np.log(position - np.maximum.accumulate(starts, axis=1) + 1).sum())


def _log_repeats(rows: NDArray[np.generic]) -> float:
    """The log of the number of ways to swap identical rows."""
    counts = np.array(list(Counter(row.tobytes() for row in rows).values()))
    return float(gammaln(counts + 1).sum())
