"""Whether the products differ at all, by permuting or reversing each assessor's answers."""

from collections.abc import Callable

import numpy as np
from scipy.special import bdtr

from ..common import parallel
from ..common.arrays import Array
from .comparisons import Comparisons
from .estimates import centred_inverse, laplacian

_VALUES_AT_A_TIME = 250_000

Draw = Callable[[np.random.Generator, int], Array]  # this many statistics under the null


def friedman(ranks: Array, n_resamples: int, seed: int) -> tuple[float, float]:
    """Friedman's statistic, corrected for ties, and its p-value from permuting each row."""
    centred = ranks - ranks.mean(axis=1, keepdims=True)
    if not centred.any():
        return 0.0, 1.0
    n = ranks.shape[1]
    weight = (n - 1) / (centred**2).sum()
    if n == 2:  # permuting two ranks is reversing them
        return _reversal_test(centred, weight * np.eye(n), n_resamples, seed)
    # In this order, the p-value does not depend on what the assessors or products are called.
    rows = np.sort(centred, axis=1)
    rows = rows[np.lexsort(rows.T)]

    def draw(generator: np.random.Generator, size: int) -> Array:
        permuted = generator.permuted(np.broadcast_to(rows, (size, *rows.shape)), axis=2)
        return weight * (permuted.sum(axis=1) ** 2).sum(axis=1)

    statistic = weight * (centred.sum(axis=0) ** 2).sum()
    return statistic, _p_value(statistic, draw, rows.size, n_resamples, seed)


def score_test(comparisons: Comparisons, n_resamples: int, seed: int) -> tuple[float, float]:
    """The score statistic for equal δ, and its p-value from reversing whole assessors."""
    weights = centred_inverse(laplacian(comparisons.trials))
    return _reversal_test(comparisons.net_wins, weights, n_resamples, seed)


def _reversal_test(net: Array, weights: Array, n_resamples: int, seed: int) -> tuple[float, float]:
    """The statistic is u'Wu, where u sums the assessors' rows of `net`, each with either sign."""
    total = net.sum(axis=0)
    statistic = max(float(total @ weights @ total), 0.0)
    # In this order, the p-value does not depend on what the assessors or products are called.
    order = np.lexsort([(net**2).sum(axis=0), total])
    rows, copies = np.unique(net[net.any(axis=1)][:, order], axis=0, return_counts=True)
    weights = weights[np.ix_(order, order)]
    if not total.any():
        return statistic, 1.0
    if len(rows) == 1 or (len(rows) == 2 and not rows.sum(axis=0).any()):
        # One answer and its opposite, as in a preference test: this is the exact binomial test.
        fewer = copies.sum() - copies.max()
        return statistic, min(2 * float(bdtr(fewer, copies.sum(), 0.5)), 1.0)

    rows, total = rows.repeat(copies, axis=0), total[order]

    def draw(generator: np.random.Generator, size: int) -> Array:
        is_reversed = generator.integers(2, size=(size, len(rows)), dtype=bool)
        totals = total - 2 * (is_reversed.astype(float) @ rows)
        return ((totals @ weights) * totals).sum(axis=1)

    return statistic, _p_value(statistic, draw, max(rows.shape), n_resamples, seed)


def _p_value(statistic: float, draw: Draw, values_each: int, n_resamples: int, seed: int) -> float:
    generator, size = parallel.stream(seed), max(_VALUES_AT_A_TIME // values_each, 1)
    least = statistic * (1 - 1e-9)  # equal values count, whatever the rounding
    reached = sum(
        int((draw(generator, min(size, n_resamples - start)) >= least).sum())
        for start in parallel.progress(range(0, n_resamples, size), "Permuting")
    )
    return (reached + 1) / (n_resamples + 1)
