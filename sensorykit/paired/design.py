"""One attribute's counts, and what they leave it possible to estimate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import ndtri, xlogy

from ..study import Array

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Counts:
    """Times chosen and trials, as assessors × products arrays. A gap is a cell with no trials."""

    chosen: Array
    trials: Array

    def only(self, products: Mask) -> "Counts":
        return Counts(self.chosen[:, products], self.trials[:, products])

    def once_per_cell(self) -> "Counts":
        """Each cell's share of choices, with the weight of a single answer."""
        return Counts(self.chosen / np.maximum(self.trials, 1), np.minimum(self.trials, 1))

    @cached_property
    def probits(self) -> Array:
        """Each product's pooled estimate: ±inf if always or never chosen, NaN if not assessed."""
        with np.errstate(invalid="ignore"):
            return ndtri(self.chosen.sum(axis=0) / self.trials.sum(axis=0))

    @property
    def assessed(self) -> Mask:
        return ~np.isnan(self.probits)

    @property
    def finite(self) -> Mask:
        return np.isfinite(self.probits)

    @property
    def panel(self) -> int:
        """The number of assessors with an answer."""
        return int(self.trials.any(axis=1).sum())

    @property
    def unanimous_cells(self) -> bool:
        """Whether nobody ever gave one product two different answers."""
        return bool(((self.chosen == 0) | (self.chosen == self.trials)).all())

    @cached_property
    def patterns(self) -> tuple[csr_array, NDArray[np.intp]]:
        """The distinct cells, and each cell's row among them.

        A row counts the 1s that the cell holds for each product, then the 0s.
        """
        n_products = self.trials.shape[1]
        # A complex number is a pair that NumPy can sort quickly.
        pairs, pair = np.unique(self.chosen + 1j * (self.trials - self.chosen), return_inverse=True)
        distinct, place = np.unique(pair * n_products + np.arange(n_products), return_inverse=True)
        pair, product = np.divmod(distinct, n_products)
        tallies = np.column_stack([pairs.real[pair], pairs.imag[pair]]).ravel()
        columns = (product[:, None] + [0, n_products]).ravel()
        return csr_array((tallies, columns, np.arange(0, len(tallies) + 1, 2))), place


def binomial_loglik(chosen: Array, trials: Array) -> Array:
    """The greatest log-likelihood of 0/1 answers that have one probability per last-axis entry."""
    rest = trials - chosen
    return (xlogy(chosen, chosen) + xlogy(rest, rest) - xlogy(trials, trials)).sum(axis=-1)


def why_no_variation(counts: Counts) -> str:
    """Why there is nothing to analyse, or an empty string."""
    if not counts.trials.any():
        return "There are no answers for this attribute."
    if not counts.chosen.any():
        return "The control was chosen every time, so the answers do not vary."
    if (counts.chosen == counts.trials).all():
        return "The test product was chosen every time, so the answers do not vary."
    return ""


def why_no_assessor_effect(counts: Counts) -> str:
    """Why the assessor SD cannot be estimated, or an empty string."""
    informative = counts.only(counts.finite)
    if not counts.finite.any():
        cause = "no product got a mix of answers"
    elif informative.panel < 2:
        cause = "there is only one assessor"
    elif informative.trials.sum(axis=1).max() < 2:
        cause = "each assessor gave only one answer" + _proviso(counts)
    else:
        return ""
    return f"Differences between assessors cannot be estimated: {cause}."


def why_no_interaction(counts: Counts) -> str:
    """Why the interaction SD cannot be estimated, or an empty string."""
    if reason := why_no_assessor_effect(counts):
        return reason
    trials = counts.trials[:, counts.finite]
    if trials.max() < 2:
        return (
            "The assessor-by-product interaction cannot be estimated: each assessor judged each "
            f"product only once{_proviso(counts)}."
        )
    if (trials > 0).sum(axis=1).max() < 2:
        return (
            f"Each assessor judged only one test product{_proviso(counts)}, so the assessor "
            "effect and the assessor-by-product interaction are one thing."
        )
    return ""


def _proviso(counts: Counts) -> str:
    return " (leaving aside those never or always chosen)" * bool(np.isinf(counts.probits).any())
