"""The answers and hints of the quiz on descriptive analysis."""

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Label, Labels, Number, choice


def juices():
    return sk.read(sk.course.practice_file("juices.csv"), control="Current")


def exercise_1() -> Exercise:
    ms = sk.profile.anova(juices()).loc["Bitter", "ms"]
    return Number(
        ms["product"] / ms["interaction"],
        "Lesson 06 says which mean square belongs in the denominator.",
        [
            (ms["product"] / ms["error"], "That is the colleague's F, against the error."),
            (ms["interaction"] / ms["error"], "That F tests the interaction."),
        ],
    )


def exercise_2() -> Exercise:
    return choice(
        "b",
        a="Is the F distribution the null distribution of this method? See lesson 08.",
        c="A large p-value is a lack of evidence for a difference. It does not show equality.",
    )


def exercise_3() -> Exercise:
    return choice(
        "b",
        a="Level is the assessor effect, and is no part of the interaction.",
        c="The MAM of lesson 07 splits the interaction in two. Which part is significant?",
    )


def exercise_4() -> Exercise:
    return Label(
        sk.profile.performance(juices()).loc["Sour", "repeatability"].idxmax(),
        "Plot the residuals by assessor, or compare their repeatability, as in lesson 06.",
    )


def exercise_5() -> Exercise:
    study = juices().select(["Sweet", "Sour"])
    met = sk.profile.wishes(study, dict.fromkeys(study.attributes, "similar:1")) == "met"
    means = sk.profile.mean_table(study)
    near = ((means - means.loc["Current"]).abs() < 1).all(axis=1).drop("Current")
    return Labels(
        set(met.index[met.all(axis=1)]),
        "Lesson 13 shows how to state action standards.",
        [(set(near.index[near]), "Their means are within one point. Are their intervals?")],
    )


def exercise_6() -> Exercise:
    verdicts = sk.profile.verdicts(sk.datasets.real_or_simulated("wine", quiet=True))
    return Number(
        (verdicts["significant"] & ~verdicts["survives"]).sum(),
        "In sk.profile.verdicts, compare the columns significant and survives.",
    )
