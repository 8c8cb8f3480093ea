"""The answers and hints of lesson 05. Exercises 3 and 4 are asked in lesson 05b."""

from scipy.stats import chi2

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Label, Number, choice, formula


def exercise_1() -> Exercise:
    return choice(
        "c",
        a="The simpler model gives all creams one d-prime, but that need not be 0.",
        b="The test says that some differ. It does not say that every pair does.",
    )


def exercise_2() -> Exercise:
    glm, mixed = (
        sk.paired.fit(sk.datasets.skin_cream(), "Greasy 5 min", model=model).loglik
        for model in ("glm", "assessor")
    )
    return Number(
        2 * (mixed - glm),
        'Compare the log-likelihoods of the models "assessor" and "glm".',
        [
            (mixed - glm, "That is the gain in log-likelihood. The statistic is twice that."),
            (0.0, 'That is the interaction test. Compare "assessor" with "glm".'),
        ],
        tolerance=0.2,  # log-likelihoods are shown with one decimal
    )


def exercise_3() -> Exercise:
    table = sk.paired.fit(sk.datasets.skin_cream(), "Sticky 0 min", model="assessor").assessors
    return Label(
        str(table["dprime"].idxmax()),
        "Find the highest d-prime in the fit's table of assessors.",
        [(str(table["dprime"].idxmin()), "That assessor chose the control most.")],
    )


def exercise_4() -> Exercise:
    standards = {"Thickness": "more", "Absorption": "more"}
    met = sk.paired.wishes(sk.datasets.skin_cream(), standards) == "met"
    thick, absorbed = (met.index[met[attribute]] for attribute in met)
    return Label(
        str(met.all(axis=1).idxmax()),
        'Give sk.paired.wishes two standards of "more", and find the row that meets both.',
        [(cream, "It is thicker. Look at its absorption.") for cream in thick.difference(absorbed)]
        + [
            (cream, "It is absorbed more, but is not significantly thicker.")
            for cream in absorbed.difference(thick)
        ],
    )


def exercise_5() -> Exercise:
    return formula(
        lambda larger, smaller, df: chi2.sf(2 * (larger - smaller), df),
        [(-100.0, -101.92, 1), (-150.0, -156.0, 7), (-80.3, -80.4, 1), (-42.0, -45.0, 2)],
        "Double the gain in log-likelihood, and give that and df to stats.chi2.sf.",
        [
            (lambda a, b, df: chi2.sf(a - b, df), "The statistic is twice the gain."),
            (lambda a, b, df: 2 * (a - b), "That is the statistic. Turn it into a p-value."),
            (lambda a, b, df: chi2.sf(2 * (a - b), 1), "Use the argument df, and not always 1."),
            (lambda a, b, df: chi2.cdf(2 * (a - b), df), "Use sf, for the area beyond the value."),
            (lambda a, b, df: 1.0, "Take the larger model's log-likelihood minus the smaller's."),
        ],
    )
