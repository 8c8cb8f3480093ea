"""The answers and hints of lesson 07."""

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Labels, Number, choice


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
            (set(scaling.index[scaling <= 0.2]), "Those are where scaling is taken out."),
        ],
    )


def exercise_4() -> Exercise:
    return choice(
        "b",
        a="Ten Berge does that too, even on Metallic, where the cheeses do not differ.",
        c="More significant attributes are good news only if noise does not get them as well.",
    )
