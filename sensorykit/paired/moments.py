"""Rough SDs by the method of moments, from which the search for the best ones starts."""

import numpy as np
from scipy.special import ndtr

from ..common.arrays import Array
from .counts import Counts
from .probability import LOG_ROOT_2PI

MOST_CORRELATION = 0.8


def rough_sds(counts: Counts, with_interaction: bool) -> Array:
    """The assessor SD and the interaction SD, as probits, from answers that have no ties.

    If two sensations have the correlation ρ, their answers have a covariance of about ρ φ₁ φ₂,
    where φ is the normal density at a product's pooled probit.
    """
    proportion, density = ndtr(counts.probits), np.exp(-0.5 * counts.probits**2 - LOG_ROOT_2PI)
    observed = _over_pairs(counts, 1 - proportion, -proportion)
    if_alike = _over_pairs(counts, density, density)
    if with_interaction:
        same_product, other_product = observed / if_alike
        correlations = np.array([other_product, same_product - max(other_product, 0)]).clip(0)
    else:
        correlations = np.array([observed.sum() / if_alike.sum(), 0]).clip(0)
    return np.asarray(np.sqrt(correlations / (1 - min(correlations.sum(), MOST_CORRELATION))))


def _over_pairs(counts: Counts, for_test: Array, for_control: Array) -> Array:
    """Sums of value × value over an assessor's pairs of answers: on one product, and on two."""
    test, control = counts.answers
    cells = test * for_test + control * for_control
    answers = (test * for_test**2 + control * for_control**2).sum()
    within = (cells**2).sum()
    return np.array([within - answers, (cells.sum(axis=1) ** 2).sum() - within])
