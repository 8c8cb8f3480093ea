"""Tests and limits for a proportion of right answers, when assessors may answer more than once.

Counts come as assessors × products, and results as one value for each product.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincinv, stdtrit

from ..common.arrays import Array


def at_least(right: ArrayLike, trials: ArrayLike, chance: ArrayLike) -> Array:
    """The binomial chance of this many right answers or more. The counts need not be whole."""
    right, trials = np.asarray(right, dtype=float), np.asarray(trials, dtype=float)
    tail = np.where(right > 0, betainc(right, trials - right + 1, chance), 1)
    return np.where(trials > 0, tail, np.nan)


def at_most(right: ArrayLike, trials: ArrayLike, chance: ArrayLike) -> Array:
    return at_least(np.subtract(trials, right), trials, np.subtract(1, chance))


def critical(trials: ArrayLike, chance: float, alpha: float) -> Array:
    """The fewest right answers for which `at_least` is within `alpha`; trials + 1 if none is."""
    trials = np.asarray(trials, dtype=float)
    too_few, enough = np.zeros_like(trials), trials + 1
    while (enough - too_few > 1).any():  # bisection, of all the panels at once
        middle = (too_few + enough) // 2
        is_enough = at_least(middle, trials, chance) <= alpha * (1 + 1e-12)
        too_few, enough = np.where(is_enough, too_few, middle), np.where(is_enough, middle, enough)
    return enough


def pooled(correct: Array, trials: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return correct.sum(axis=0) / trials.sum(axis=0)


def influences(correct: Array, trials: Array) -> Array:
    """How far each assessor moves each pooled proportion. Their squares add up to its variance."""
    with np.errstate(invalid="ignore"):
        return (correct - pooled(correct, trials) * trials) / trials.sum(axis=0)


def effective_trials(correct: Array, trials: Array, level: float) -> Array:
    """How many independent trials the answers are worth, after Korn and Graubard (1998).

    At most the trials, if all assessors are alike. At least the assessors, if each only repeats
    one answer; fewer where some of them weigh more than others. A lone assessor's trials all count,
    since the result is then about that person.
    """
    proportion = pooled(correct, trials)
    total = trials.sum(axis=0)
    panel = (trials > 0).sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        # Each assessor pulls the pooled proportion their way, which hides part of their deviation.
        variance = (influences(correct, trials) ** 2 / (1 - trials / total)).sum(axis=0)
        small_panel = stdtrit(total - 1, (1 + level) / 2) / stdtrit(panel - 1, (1 + level) / 2)
        worth = proportion * (1 - proportion) / variance * small_panel**2
        fewest = total**2 / (trials**2).sum(axis=0)
    return np.where(panel > 1, np.minimum(np.fmax(worth, fewest), total), total)


def limits(proportion: Array, trials: Array, level: float) -> tuple[Array, Array]:
    """Clopper and Pearson's limits."""
    right, wrong, tail = proportion * trials, (1 - proportion) * trials, (1 - level) / 2
    lower = np.where(proportion == 0, 0, betaincinv(right, wrong + 1, tail))
    upper = np.where(proportion == 1, 1, betaincinv(right + 1, wrong, 1 - tail))
    return lower, upper
