"""The answers and hints of lesson 09."""

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Number, Written, choice


def exercise_1() -> Exercise:
    return choice(
        "b",
        a="Sharing a letter means that no difference was shown. Is that proof of none?",
        c="Products differ significantly only when they have no letter in common.",
    )


def yoghurts():
    return sk.read(sk.course.practice_file(), missing=99)


def exercise_2() -> Exercise:
    right = sk.profile.mean_table(yoghurts())["Sweet"]
    plain = yoghurts().to_frame().groupby("product")["Sweet"].mean()
    return Number(
        right["Current"] - right["Oat"],
        "Take Current minus Oat, from sk.profile.pairwise or sk.profile.mean_table.",
        [
            (
                plain["Current"] - plain["Oat"],
                "Plain averages ignore that T06 missed Oat. Use the package's means.",
            )
        ],
    )


def exercise_3() -> Exercise:
    study = yoghurts()
    rest = study.without(assessors=["T04"])
    return Number(
        sk.profile.mean_table(rest).loc["Oat", "Sour"],
        'Leave T04 out with study.without, and pick .loc["Oat", "Sour"] from its mean_table.',
        [
            (
                sk.profile.mean_table(study).loc["Oat", "Sour"],
                "That still includes T04. Analyse the new study, not the old one.",
            )
        ],
    )


def exercise_4() -> Exercise:
    return choice(
        "c",
        a="The panel was not asked what it liked, and a p-value does not give a size.",
        b="No difference was shown in thickness, which is not the same as none being there.",
    )


def exercise_5() -> Exercise:
    row = sk.profile.pairwise(yoghurts(), products=["Current", "Low fat"]).loc["Thick"].iloc[0]
    return Written(
        f"Low fat is {row['difference']:.2f} points thinner than Current "
        f"(95% interval {row['lower']:.1f} to {row['upper']:.1f}).",
        [
            "Does it say in words which yoghurt is the thinner?",
            "Does it give the size in points, and both limits of the interval?",
            "Does it avoid “better” and “worse”? The panel scored thickness, and not liking.",
        ],
    )
