"""The answers and hints of lesson 02."""

import numpy as np
from scipy.stats import norm

from sensorykit.course.exercise import Exercise, Number, choice
from sensorykit.paired import inverse_psychometric, psychometric


def exercise_1() -> Exercise:
    return Number(
        psychometric(1.5),
        "Use the psychometric function, which goes from a d-prime to a share.",
        [
            (norm.cdf(1.5), "Both sensations vary, so divide the d-prime by √2 before taking Φ."),
            (norm.cdf(1.5 * np.sqrt(2)), "On the way to a share, divide by √2."),
        ],
    )


def exercise_2() -> Exercise:
    return Number(
        inverse_psychometric(12 / 60),
        "First find the share of choices for the new recipe, then go back along the curve.",
        [
            (norm.ppf(12 / 60), "One step is missing: multiply by √2."),
            (norm.ppf(12 / 60) / np.sqrt(2), "On the way to a d-prime, multiply by √2."),
            (12 / 60, "That is the share. Now turn it into a d-prime."),
        ],
    )


def exercise_3() -> Exercise:
    return choice(
        "b",
        a="A d-prime of 4 would also give 10 out of 10 nearly every time. Could you tell?",
        c="Ten out of ten is strong evidence about the direction. What does it leave open?",
    )


def exercise_4() -> Exercise:
    chance = 0.025 ** (1 / 10)
    return Number(
        inverse_psychometric(chance),
        "Ten choices out of ten have the chance p ** 10. Set that to 0.025 and find p.",
        [
            (chance, "That is the smallest plausible chance. Now turn it into a d-prime."),
            (inverse_psychometric(1 - chance), "This product was always chosen, not never."),
            (inverse_psychometric(0.05 ** (1 / 10)), "That is for 5%. The limit is at 2.5%."),
            (np.inf, "That is the estimate. The question asks for the finite limit."),
        ],
        tolerance=0.01,
    )
