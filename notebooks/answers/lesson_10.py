"""The answers and hints of lesson 10."""

import numpy as np
from scipy.stats import binom, f, ncf

from sensorykit.course.exercise import Exercise, Number, choice
from sensorykit.paired import psychometric


def exercise_1() -> Exercise:
    return choice(
        "a",
        b="Power is worked out by assuming that the difference is there.",
        c="False positives are kept at 5% by the test, whatever the power.",
    )


def exercise_2() -> Exercise:
    def power(difference: float) -> float:
        """From the noncentral F distribution, which the simulation follows closely."""
        shift = 12 * difference**2 / 2 / (0.5**2 + 1 / 2)
        return ncf.sf(f.isf(0.05, 3, 33), 3, 33, shift)

    return Number(
        power(0.5),
        "Call sk.power.profile([12], [2], ...) with the new difference, and read its power.",
        [(power(1.0), "That is the power for a difference of 1. Set difference=0.5.")],
        tolerance=0.05,
    )


def exercise_3() -> Exercise:
    return choice(
        "c",
        a="Replicates average out noise, but disagreement stays however often they taste.",
        b="That is better than 6 assessors. Simulate all three plans: one is better still.",
    )


def exercise_4() -> Exercise:
    sizes = [15, 25, 50, 80]
    # With one answer each, the number who choose the new shampoo is binomial.
    proportion = psychometric(0.9 / np.sqrt(1 + 0.5**2 / 2))
    enough = next(n for n in sizes if binom.sf(binom.isf(0.025, n, 0.5), n, proportion) >= 0.8)
    return Number(
        enough,
        "Call sk.power.paired([15, 25, 50, 80], [1], ...) and look for a power of 0.8.",
        [
            (n, "That is too few for 80%." if n < enough else "That works, but so would fewer.")
            for n in sizes
            if n != enough
        ],
    )
