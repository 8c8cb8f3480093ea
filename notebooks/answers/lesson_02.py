"""The answers and hints of lesson 02."""

import numpy as np
from scipy.stats import norm

from sensorykit.course.exercise import Exercise, Number, choice, formula
from sensorykit.paired import inverse_psychometric, psychometric


def exercise_1() -> Exercise:
    return Number(
        psychometric(1.5),
        "Use the psychometric function, which goes from a d-prime to a proportion.",
        [
            (norm.cdf(1.5), "Both sensations vary, so divide the d-prime by √2 before taking Φ."),
            (norm.cdf(1.5 * np.sqrt(2)), "On the way to a proportion, divide by √2."),
        ],
    )


def exercise_2() -> Exercise:
    return Number(
        inverse_psychometric(12 / 60),
        "First find the proportion of choices for the new recipe, then go back along the curve.",
        [
            (norm.ppf(12 / 60), "One step is missing: multiply by √2."),
            (norm.ppf(12 / 60) / np.sqrt(2), "On the way to a d-prime, multiply by √2."),
            (12 / 60, "That is the proportion. Now turn it into a d-prime."),
        ],
    )


def exercise_3() -> Exercise:
    return choice(
        "b",
        a="A d-prime of 4 would also give 10 out of 10 nearly every time. Could you tell?",
        c="Ten out of ten is strong evidence about the direction. What does it leave open?",
    )


def exercise_4() -> Exercise:
    probability = 0.025 ** (1 / 10)
    return Number(
        inverse_psychometric(probability),
        "Ten choices out of ten have the probability p ** 10. Set that to 0.025 and find p.",
        [
            (probability, "That is the smallest plausible probability. Now convert it."),
            (inverse_psychometric(1 - probability), "This product was always chosen, not never."),
            (inverse_psychometric(0.05 ** (1 / 10)), "That is for 5%. The limit is at 2.5%."),
            (np.inf, "That is the estimate. The question asks for the finite limit."),
        ],
        tolerance=0.01,
    )


def exercise_5() -> Exercise:
    return formula(
        lambda chosen, trials: inverse_psychometric(chosen / trials),
        [(31, 44), (12, 60), (20, 40), (9, 10)],
        "Divide chosen by trials, take stats.norm.ppf of that, and multiply by np.sqrt(2).",
        [
            (lambda x, n: norm.ppf(x / n), "One step is missing: multiply by √2."),
            (lambda x, n: norm.ppf(x / n) / np.sqrt(2), "Multiply by √2, and do not divide."),
            (lambda x, n: x / n, "That is the proportion. Now turn it into a d-prime."),
            (lambda x, n: np.sqrt(2) * norm.cdf(x / n), "Use stats.norm.ppf, the inverse of cdf."),
            (lambda x, n: inverse_psychometric(31 / 44), "Use the arguments, not fixed numbers."),
        ],
    )
