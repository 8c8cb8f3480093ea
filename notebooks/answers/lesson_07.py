"""The answers and hints of lesson 07."""

import numpy as np

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Labels, Number, choice, formula


def exercise_1() -> Exercise:
    return choice(
        "c",
        a="Standardising divides by an SD, and an SD is never negative.",
        b="The adjusted MAM counts a negative slope as disagreement, and changes no score.",
    )


def exercise_2() -> Exercise:
    study = sk.datasets.simulated_cheese().select("Bitter")
    raw, right = (
        sk.profile.anova(scores).loc[("Bitter", "product"), "F"]
        for scores in (study, sk.profile.correct(study, "standardise"))
    )
    return Number(
        right,
        'Pass the result of sk.profile.correct(cheese, "standardise") to sk.profile.anova.',
        [(raw, "That is the raw F. Correcting gives a new study: analyse that one.")],
    )


def exercise_3() -> Exercise:
    scaling = sk.profile.mam(sk.datasets.simulated_cheese()).xs("scaling", level="effect")[
        "p_value"
    ]
    return Labels(
        set(scaling.index[scaling > 0.2]),
        "In sk.profile.mam, look at the p-value of the scaling row of each attribute.",
        [
            (set(scaling.index[scaling > 0.05]), "The threshold here is 0.2, not 0.05."),
            (set(scaling.index[scaling <= 0.2]), "Those are where scaling is removed."),
        ],
    )


def exercise_4() -> Exercise:
    return choice(
        "b",
        a="Ten Berge does that too, even on Metallic, where the cheeses do not differ.",
        c="More significant attributes are good news only if noise does not get them as well.",
    )


def exercise_5() -> Exercise:
    cases = [
        ([2.0, 5.0, 8.0], [4.0, 5.0, 6.0]),
        ([7.0, 7.5, 9.0, 8.0], [3.0, 5.0, 7.0, 6.0]),
        ([6.0, 4.0, 1.0], [2.0, 4.5, 7.0]),
    ]
    return formula(
        lambda assessor, panel: np.polyfit(panel, assessor, 1)[0],
        [tuple(map(np.array, case)) for case in cases],
        "Centre both arrays. The slope is (assessor @ panel) / (panel @ panel).",
        [
            (lambda a, p: (a @ p) / (p @ p), "Subtract each array's own mean first."),
            (lambda a, p: np.polyfit(a, p, 1)[0], "Divide by the panel's sum of squares."),
            (lambda a, p: np.corrcoef(a, p)[0, 1], "That is the correlation, and not the slope."),
            (lambda a, p: a.std() / p.std(), "That is the ratio of the SDs, which includes noise."),
        ],
    )
