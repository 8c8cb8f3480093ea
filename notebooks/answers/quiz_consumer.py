"""The answers and hints of the quiz on consumer tests."""

import pandas as pd

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Label, Number, choice

PATH = sk.course.practice_file("crisps.csv")


def exercise_1() -> Exercise:
    return Label(
        pd.read_csv(PATH).groupby("Product")["Liking"].mean().idxmax(),
        "Read the file as in lesson 15, with liking= and jar=, and look at the letters.",
    )


def exercise_2() -> Exercise:
    return choice(
        "b",
        a="A shared letter is a lack of evidence for a difference. It does not show equality.",
        c="The letters are about liking. Two different tastes can be liked equally.",
    )


def exercise_3() -> Exercise:
    oily = pd.read_csv(PATH).query("Product == 'Baked'")["Oily"]
    return Number(
        (oily < 3).mean(),
        "Count the answers below the middle of the scale, as in lesson 15.",
        [
            ((oily == 2).mean(), "Both 1 and 2 mean too little."),
            (oily.mean(), "That is the mean, and JAR answers should not be averaged."),
        ],
    )


def exercise_4() -> Exercise:
    crisps = sk.read(PATH, liking="Liking", jar=["Salty", "Oily", "Hard"])
    return Label(
        sk.consumer.changes(crisps).query("product == 'Baked'")["attribute"].iloc[0],
        "Draw the penalty plot of Baked, as in lesson 15.",
        [
            ("Oily", "Many complain of that. Do they like the crisps any less?"),
            ("Salty", "Its penalty is large, but how many consumers complain of it?"),
        ],
    )


def exercise_5() -> Exercise:
    return choice(
        "a",
        b="Friedman's test makes no such assumption.",
        c="That is true only if the highest rank went to the most liked product.",
    )


def exercise_6() -> Exercise:
    wines = sk.datasets.real_or_simulated("wine_liking", quiet=True)
    leaders = sk.profile.means(wines)["letters"].str.contains("a").sum()
    return Number(
        leaders - 1,
        "Look at the letters in sk.profile.means.",
        [(leaders, "Do not count the wine with the highest mean itself.")],
    )


def exercise_7() -> Exercise:
    scale = sk.ranking.scale(sk.datasets.real_or_simulated("tone_mapping", quiet=True))
    last = set(scale.loc[scale["value"].idxmin(), "letters"])
    return Number(
        sum(last.isdisjoint(letters) for letters in scale["letters"]),
        "In sk.ranking.scale, count the versions that share no letter with the lowest one.",
    )
