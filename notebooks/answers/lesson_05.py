"""The answers and hints of lesson 05."""

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Label, Number, choice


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
        [(str(table["dprime"].idxmin()), "That assessor leans most towards the control.")],
    )


def exercise_4() -> Exercise:
    wanted = {"Thickness": "more", "Absorption": "more"}
    met = sk.paired.wishes(sk.datasets.skin_cream(), wanted) == "met"
    thick, absorbed = (met.index[met[wish]] for wish in met)
    return Label(
        str(met.all(axis=1).idxmax()),
        'Give sk.paired.wishes two wishes of "more", and find the row that meets both.',
        [(cream, "It is thicker. Look at its absorption.") for cream in thick.difference(absorbed)]
        + [
            (cream, "It is absorbed more, but is not clearly thicker.")
            for cream in absorbed.difference(thick)
        ],
    )
