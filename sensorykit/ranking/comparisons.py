"""Who was put before whom: the form that pairs and rankings have in common."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, shortest_path

from ..common.arrays import Array, Codes, Mask
from ..study import TIE, limits


@dataclass(frozen=True, eq=False)
class Comparisons:
    """The comparisons of two products on one attribute.

    Attributes
    ----------
    products
        The positions in the study of the products that were compared. The others are left out.
    assessor, first, second
        For each comparison: its assessor, numbered from 0, and two positions in `products`.
    outcome
        1 if the first product had more of the attribute, 0 if the second, and `TIE` if neither.
    """

    products: Codes
    assessor: Codes
    first: Codes
    second: Codes
    outcome: Array

    @classmethod
    def within(cls, block: Codes, assessor: Codes, product: Codes, value: Array) -> "Comparisons":
        """Every two servings of a block, of which the one with the higher value wins."""
        rows = np.flatnonzero(np.isfinite(value))
        rows = rows[np.argsort(block[rows], kind="stable")]
        sizes = np.bincount(block[rows])
        remedy = "Split the study, or complete the rankings."
        limits.require_within(float(sizes @ (sizes - 1)) / 2, limits.DENSE_CELLS, "pairs", remedy)
        servings = [np.empty((2, 0), dtype=np.intp)]
        for apart in range(1, sizes.max(initial=0)):
            pairs = np.array([rows[:-apart], rows[apart:]])
            servings.append(pairs[:, block[pairs[0]] == block[pairs[1]]])
        one, other = both = np.hstack(servings)
        products, positions = np.unique(product[both], return_inverse=True)
        first, second = positions.reshape(2, -1)
        outcome = (np.sign(value[one] - value[other]) + 1) / 2
        return cls(
            products, np.unique(assessor[one], return_inverse=True)[1], first, second, outcome
        )

    @property
    def panel(self) -> int:
        """The number of assessors who compared anything."""
        return int(self.assessor.max(initial=-1)) + 1

    @cached_property
    def by_assessor(self) -> csr_array:
        """A row for each assessor, which is their table of `wins`, flattened."""
        n = len(self.products)
        cells = np.concatenate([self.first * n + self.second, self.second * n + self.first])
        points = np.concatenate([self.outcome, 1 - self.outcome])
        tables = csr_array((points, (np.tile(self.assessor, 2), cells)), shape=(self.panel, n * n))
        tables.eliminate_zeros()
        return tables

    @cached_property
    def wins(self) -> Array:
        """How often the row's product beat the column's. A tie counts half each way."""
        return self._table(self.outcome) + self._table(1 - self.outcome).T

    @cached_property
    def ties(self) -> Array:
        ties = self._table(self.outcome == TIE)
        return ties + ties.T

    @property
    def trials(self) -> Array:
        return self.wins + self.wins.T

    @property
    def net_wins(self) -> Array:
        """Assessors × products: wins minus losses."""
        net = np.zeros((self.panel, len(self.products)))
        np.add.at(net, (self.assessor, self.first), 2 * self.outcome - 1)
        np.add.at(net, (self.assessor, self.second), 1 - 2 * self.outcome)
        return net

    @cached_property
    def groups(self) -> list[Codes]:
        """The sets of products that comparisons link, as positions in the study."""
        n, group = connected_components(self.trials, directed=False)
        return [self.products[group == k] for k in range(n)]

    @cached_property
    def chains(self) -> Mask:
        """Whether the row's product beat the column's, or beat one that did, and so on.

        Without such a chain, nothing limits how far the column's product may lie above the row's.
        """
        return np.asarray(np.isfinite(shortest_path(self.wins, unweighted=True)))

    def _table(self, weights: Array | Mask) -> Array:
        n = len(self.products)
        return np.bincount(self.first * n + self.second, weights, n * n).reshape(n, n).astype(float)
